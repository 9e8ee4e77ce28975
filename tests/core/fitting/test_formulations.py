"""Exponents, budgets, weights, explicit maps and regression, against the primal and against scikit-learn."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy.optimize import linprog, minimize
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC, SVR

from svmstudio.analysis.messages import verdict_sentence
from svmstudio.core.errors import SettingError
from svmstudio.core.findings import Case, State, Verdict
from svmstudio.core.fitting import fit_machine
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.kernels.rbf import RBF
from tests.core.fitting.problems import DEFINITE_KERNELS, HARD, LINEAR, at, classes, cloud, note, solved, targets, wave

PAIR = classes([(3, 0)], [(1, 0)])
THREE = targets([0, 1, 2], [0, 1.1, 2])


def peer_options(kernel):
    own = {"kernel": partial(pairwise_kernels, metric=kernel.name, **kernel.values)}
    return {"tol": 1e-7, **({"kernel": kernel.sklearn_name, **kernel.values} if kernel.sklearn_name else own)}


def within(budget, kernel=LINEAR, **others):
    return at(1, kernel, trade_off="budget", budget=budget, **others)


@pytest.mark.parametrize("exponent", [1.5, 2, 3])
@pytest.mark.parametrize("data", [cloud(0, 12), wave(0, 12)], ids=["classes", "targets"])
def test_an_exponent_minimises_its_primal(data, exponent):
    def primal(plane):
        f = data.x @ plane[:2] + plane[2]
        short = np.abs(data.targets - f) - 0.1 if data.task == "regress" else 1 - data.targets * f
        return plane[:2] @ plane[:2] / 2 + 2 * (np.maximum(short, 0) ** exponent).sum()

    solution, best = (
        solved(data, at(2, task=data.task, slack_exponent=exponent)),
        minimize(primal, np.zeros(3), tol=1e-10),
    )
    assert [*solution.weights, solution.intercept] == approx(best.x, abs=1e-5)
    assert [solution.primal_objective, solution.dual_objective] == approx([best.fun] * 2)
    assert np.abs(solution.mu) == approx(exponent * 2 * solution.slack ** (exponent - 1), abs=1e-6)
    assert (solution.n_bound, solution.mu_unique) == (0, True)


@pytest.mark.parametrize("exponent", [1.001, 1.01, 10, 30])
@pytest.mark.parametrize("cost", [1e-4, 1, 1e3])
def test_extreme_exponents_are_solved(exponent, cost):
    assert solved(cloud(3), at(cost, RBF(), slack_exponent=exponent)).violation <= 1e-8


@pytest.mark.parametrize(
    ("data", "settings", "formula"),
    [
        (PAIR, at(1), "(C − μᵢ)ξᵢ = 0"),
        (PAIR, at(1, class_weights=(1, 2)), "0 ≤ μᵢ ≤ Cᵢ"),
        (PAIR, at(HARD), "μᵢ(yᵢf(xᵢ) − 1) = 0"),
        (PAIR, at(1, slack_exponent=2), "μᵢ = kCξᵢᵏ⁻¹"),
        (THREE, at(1, task="regress"), "Σ(μᵢ − μᵢ*) = 0"),
    ],
)
def test_each_formulation_lists_its_own_conditions(data, settings, formula):
    assert formula in [condition.formula for condition in solved(data, settings).conditions]


def test_a_budget_finds_the_cost_that_spends_it():
    solution = solved(PAIR, within(0.5))
    assert (solution.cost, solution.slack.sum(), solution.width) == approx((3 / 8, 0.5, 8 / 3))


@pytest.mark.parametrize("kernel", DEFINITE_KERNELS)
@pytest.mark.parametrize("data", [cloud(2), wave(2)], ids=["classes", "targets"])
def test_a_budget_of_some_costs_slack_gives_that_costs_model(data, kernel):
    by_cost = solved(data, at(0.3, kernel, data.task))
    assert solved(data, within(by_cost.slack.sum(), kernel, task=data.task)).f == approx(by_cost.f, abs=1e-5)


def test_a_budget_is_refused_just_below_the_least_slack_and_met_just_above():
    data = cloud(4)
    margins = data.targets[:, None] * np.column_stack([data.x, np.ones(len(data))])
    bounds = [(None, None)] * 3 + [(0, None)] * len(data)
    constraints = -np.hstack([margins, np.eye(len(data))])
    least = linprog([0] * 3 + [1] * len(data), constraints, -np.ones(len(data)), bounds=bounds).fun
    assert solved(data, within(least * 1.0001)).slack.sum() == approx(least * 1.0001)
    with pytest.raises(SettingError, match=f"budget.*{least:.4g}"):
        fit_machine(data, within(least * 0.9999))


@pytest.mark.parametrize("budget", [0, 0.4])
def test_no_small_budget_parts_two_points_in_one_place(budget):
    with pytest.raises(SettingError, match="budget"):
        fit_machine(classes([(1, 1)], [(1, 1)]), within(budget))


def test_the_ends_of_the_budget_are_the_hard_margin_and_no_boundary():
    assert solved(PAIR, within(0)).cost == HARD
    assert "budget is so large" in note(solved(PAIR, within(2)), Case.ZERO_WEIGHTS_BY_BUDGET)


@pytest.mark.parametrize("kernel", DEFINITE_KERNELS)
@pytest.mark.parametrize(
    ("options", "weights"),
    [({}, None), ({"class_weights": (3, 0.5)}, {-1: 3, 1: 0.5}), ({"balanced": True}, "balanced")],
)
def test_classes_agree_with_libsvm(kernel, options, weights):
    data = cloud(5, 120)
    peer = SVC(C=2, class_weight=weights, **peer_options(kernel)).fit(data.x, data.targets)
    assert solved(data, at(2, kernel, **options)).f == approx(peer.decision_function(data.x), abs=1e-3)


@pytest.mark.parametrize("kernel", DEFINITE_KERNELS)
@pytest.mark.parametrize("epsilon", [0, 0.2])
def test_regression_agrees_with_libsvm(kernel, epsilon):
    data = wave(6, 80)
    peer = SVR(C=0.7, epsilon=epsilon, **peer_options(kernel)).fit(data.x, data.targets)
    assert solved(data, at(0.7, kernel, epsilon=epsilon)).f == approx(peer.predict(data.x), abs=1e-3)


@pytest.mark.parametrize("cost", [10, HARD])
def test_regression_takes_the_flattest_line_that_the_tube_allows(cost):
    solution = solved(THREE, at(cost, epsilon=0.25))
    assert (*solution.weights, solution.intercept) == approx((0.75, 0.25))
    assert list(solution.mu) == [approx(-3 / 8), 0, approx(3 / 8)]
    assert list(solution.states) == [State.FREE, State.OUTSIDE, State.FREE]


def test_a_hard_tube_that_no_line_fits_says_so():
    machine = fit_machine(THREE, at(HARD, epsilon=0.01))
    assert machine.verdict is Verdict.NOT_SEPARABLE
    assert "within ε = 0.01" in verdict_sentence(machine)


def test_a_tube_around_everything_needs_no_support_vector():
    solution = solved(THREE, at(1, RBF(), epsilon=5))
    assert solution.n_support == 0
    assert solution.intercept_interval == approx((-3, 5))
    assert solution.function(THREE.x) == approx([1, 1, 1])


def test_regression_does_not_depend_on_the_targets_units():
    data, kernel = wave(7), RBF()
    large = solved(replace(data, y=1e7 * data.targets + 1e9), at(1e7, kernel, epsilon=1e6))
    assert (large.f - 1e9) / 1e7 == approx(solved(data, at(1, kernel, epsilon=0.1)).f, abs=1e-7)


def test_the_quadratic_map_is_the_quadratic_kernel():
    data = cloud(8)
    assert solved(data, at(1, feature_map="quadratic")).f == approx(solved(data, at(1, Polynomial(1, 2, 1))).f)


def test_a_map_of_too_many_features_is_refused():
    with pytest.raises(SettingError, match="at most 20 features"):
        fit_machine(cloud(0, 5, 21), at(1, feature_map="squares"))


@pytest.mark.parametrize("kernel", DEFINITE_KERNELS)
def test_held_out_rows_are_predicted_and_never_fitted(kernel):
    data = replace(cloud(9), test=np.arange(40) % 4 == 3)
    solution, alone = solved(data, at(1, kernel, balanced=True)), solved(data.training, at(1, kernel, balanced=True))
    assert solution.f == approx(alone.function(data.x), abs=1e-8)
    assert solution.errors == alone.errors
    assert set(solution.states[data.test]) == {State.HELD_OUT}
    assert not solution.slack[data.test].any()
