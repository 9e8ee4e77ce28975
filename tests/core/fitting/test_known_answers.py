"""Problems small enough to solve on paper."""

import math
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from svmstudio.analysis.messages import verdict_sentence
from svmstudio.core.dataset import Dataset
from svmstudio.core.findings import Case, State, Verdict
from svmstudio.core.fitting import fit_machine
from svmstudio.core.kernels.logistic import Logistic
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.kernels.sigmoid import Sigmoid
from svmstudio.core.machine.fitter import cost_of_hard_margin
from svmstudio.core.scaling import Scaling
from tests.core.fitting.problems import HARD, LINEAR, at, classes, cloud, note, solved
from tests.core.fitting.recheck import faults

XOR = classes([(-1, 1), (1, -1)], [(-1, -1), (1, 1)])
SHARED_PLACE = classes([(1, 1), (3, 1)], [(1, 1), (-1, 1)])


def test_two_points_are_as_far_apart_as_the_margin_is_wide():
    solution = solved(classes([(4, 5)], [(1, 1)]), at(HARD))
    assert solution.mu == approx([2 / 25, 2 / 25])
    assert solution.weights == approx([6 / 25, 8 / 25])
    assert (solution.intercept, solution.width) == approx((-39 / 25, 5))
    assert solution.mu_unique
    assert solution.notes == ()


def test_only_the_closest_pair_of_eight_points_supports_the_margin():
    """Tan, Steinbach and Kumar, Introduction to Data Mining, example 5.5."""
    positive = [(0.3858, 0.4687), (0.1763, 0.0579), (0.4057, 0.3529), (0.2146, 0.0099)]
    negative = [(0.4871, 0.611), (0.9218, 0.4103), (0.7382, 0.8936), (0.9355, 0.8132)]
    solution = solved(classes(positive, negative), at(HARD))
    assert list(np.flatnonzero(solution.mu)) == [0, 4]
    assert solution.mu[0] == approx(2 / math.dist(positive[0], negative[0]) ** 2)


def test_a_quadratic_kernel_separates_xor():
    solution = solved(XOR, at(HARD, Polynomial(1, 2, 1)))
    assert solution.mu == approx([1 / 8] * 4)
    assert (solution.intercept, solution.dual_objective) == approx((0, 1 / 4))


@pytest.mark.parametrize(("data", "kernel"), [(XOR, LINEAR), (SHARED_PLACE, RBF()), (cloud(0, 300), LINEAR)])
def test_overlapping_hulls_are_refused_with_a_point_in_both(data, kernel):
    machine = fit_machine(data, at(HARD, kernel))
    assert (machine.verdict, machine.solution) == (Verdict.NOT_SEPARABLE, None)
    assert machine.witness is not None
    assert faults(data, at(HARD, kernel), machine) == []


def test_a_gap_of_a_thousandth_is_still_a_hard_margin():
    data = classes([(0.0005, 0), (0.0005, 1), (1, 0.5)], [(-0.0005, 0.3), (-1, 0.5)])
    assert solved(data, at(HARD)).width == approx(1e-3)


def test_without_a_free_support_vector_the_intercept_is_an_interval():
    solution = solved(classes([(3, 0)], [(1, 0)]), at(0.25))
    assert list(solution.mu) == [0.25, 0.25]
    assert solution.intercept_interval == approx((-1.5, -0.5))
    assert (solution.intercept, solution.dual_objective) == approx((-1, 3 / 8))
    assert "from −1.5 to −0.5" in note(solution, Case.INTERCEPT_INTERVAL)


def test_a_point_deep_in_the_other_class_is_at_the_bound():
    solution = solved(classes([(2, 0), (-1, 0)], [(0, 1), (0, -1)]), at(2))
    assert solution.mu == approx([1.5, 2, 1.75, 1.75])
    assert list(solution.states) == [State.FREE, State.MISCLASSIFIED, State.FREE, State.FREE]
    assert list(solution.slack) == [0, approx(3), 0, 0]
    assert list(solution.weights) == [approx(1), 0]
    assert (solution.intercept, solution.primal_objective) == approx((-1, 6.5))
    assert (solution.n_support, solution.n_bound, solution.errors) == (4, 1, 1)


@pytest.mark.parametrize(
    ("data", "cost", "mu"),
    [
        (classes([(3, 0), (3, 2)], [(1, 0), (1, 2)]), HARD, [1 / 4] * 4),
        (classes([(3, 2), (2, 3)], [(0, 0), (1, 0), (0, 1)]), 1, [1 / 8, 1 / 8, 0, 1 / 8, 1 / 8]),
        (classes([(2, 2), (4, 4), (3, 4), (1, 4)], [(2, 1), (4, 3), (4, 1)]), HARD, [2.5, 1.5, 0, 0, 1.5, 2.5, 0]),
    ],
)
def test_where_multipliers_can_trade_the_least_norm_is_shown(data, cost, mu):
    solution = solved(data, at(cost))
    assert solution.mu == approx(mu, abs=0, rel=1e-9)
    assert solution.mu_unique is False
    assert "4 points" in note(solution, Case.MU_NOT_UNIQUE)


def test_duplicates_share_their_weight_equally_under_rbf():
    solution = solved(classes([(0, 0)] * 3, [(2, 0)]), at(10, RBF(0.5)))
    whole = 1 / (1 - math.exp(-2))
    assert solution.mu == approx([whole / 3] * 3 + [whole])
    assert solution.mu_unique is False


def test_a_point_on_the_margin_that_is_not_needed_has_exactly_zero():
    solution = solved(classes([(2, 2)], [(0, 0), (1, -1)]), at(HARD))
    assert list(solution.mu) == [approx(0.25), approx(0.25), 0]
    assert solution.states[2] == State.TOUCHING
    assert solution.mu_unique


def test_a_small_cost_misclassifies_separable_points():
    data = classes([(0.5, 0), (1, 0)], [(0, 0)])
    solution = solved(data, at(1))
    assert (list(solution.mu), solution.errors) == ([1, 0, 1], 1)
    assert solution.intercept_interval == approx((0.5, 0.75))
    assert "from C = 8." in note(solution, Case.SEPARABLE_BUT_MISCLASSIFIED)
    assert solved(data, at(8)).f == approx(solved(data, at(HARD)).f)


def test_the_cost_of_the_hard_margin_is_the_least_over_all_its_multipliers():
    data = classes([(1, 0), (1, 1), (1, 2), (1, 5)], [(-1, 0), (-1, 1), (-1, 2), (-1, -1)])
    cost, hard = cost_of_hard_margin(data, at(1)), solved(data, at(HARD))
    assert cost < 0.99 * hard.mu.max()
    assert solved(data, at(cost * 1.000001)).f == approx(hard.f)
    assert solved(data, at(cost * 0.99)).slack.sum() > 1e-4


def test_multipliers_are_not_rounded_to_zero_for_being_small():
    solution = solved(classes([(1e4, 0), (2e4, 5e3)], [(0, 0)]), at(1))
    assert solution.mu == approx([2e-8, 0, 2e-8], abs=0, rel=1e-9)


def test_data_far_from_the_origin_loses_no_digits():
    data = classes([(1e8 + 3, 0)], [(1e8 + 1, 0)])
    solution = solved(data, at(1))
    assert solution.mu == approx([0.5, 0.5])
    assert solution.function(data.x) == approx([1, -1], abs=1e-12)


@pytest.mark.parametrize("cost", [1e8, 1e9, 1e10, 1e11])
def test_huge_multipliers_that_cancel_leave_the_small_ones_exact(cost):
    solution = solved(classes([(0.3, 0.7), (2, 1)], [(0.3, 0.7), (-1, -2)]), at(cost))
    assert solution.mu == approx([cost, 1 / 9, cost, 1 / 9], rel=1e-8)


def test_a_place_with_both_labels_puts_both_at_the_bound():
    solution = solved(SHARED_PLACE, at(1))
    assert list(solution.mu) == [1, approx(1 / 8), 1, approx(1 / 8)]
    assert solution.intercept == approx(-0.5)
    # Both lie on the boundary, where the class is +1.
    assert (solution.f[0], solution.errors) == (0, 1)


@pytest.mark.parametrize(
    ("data", "kernel", "intercept"),
    [(classes([(-1, 0), (1, 0)], [(0, 0)]), LINEAR, 1), (classes([(2, 2)], [(2, 2)]), RBF(), 0)],
)
def test_a_constant_f_has_no_boundary_and_no_width(data, kernel, intercept):
    solution = solved(data, at(1, kernel))
    assert (solution.norm, solution.width, solution.intercept) == (0, None, intercept)
    assert list(solution.function(np.array([[1e6, -3.0]]))) == [intercept]
    assert "no boundary" in note(solution, Case.ZERO_WEIGHTS)


def test_a_tiny_beta_is_not_mistaken_for_zero():
    solution = solved(classes([(1e-6, 0)], [(-1e-6, 0)]), at(1e-6))
    assert solution.weights == approx([2e-12, 0], abs=0, rel=1e-9)


def test_the_logistic_kernel_on_two_points():
    solution = solved(classes([(1, 0)], [(-1, 0)]), at(10, Logistic()))
    assert solution.mu == approx([1 / math.tanh(0.5)] * 2)


def test_an_indefinite_kernel_gives_a_kkt_point_and_no_width():
    solution = solved(classes([(2, 0)], [(1, 0)]), at(1, Sigmoid()), Verdict.STATIONARY)
    assert (list(solution.mu), solution.width) == ([1, 1], None)
    assert "not positive semi-definite" in note(solution, Case.INDEFINITE)


def test_an_indefinite_kernel_without_a_cost_offers_no_false_witness():
    machine = fit_machine(classes([(2, 0)], [(1, 0)]), at(HARD, Sigmoid()))
    assert (machine.verdict, machine.witness) == (Verdict.STOPPED, None)


def test_scaled_weights_give_f_from_the_datas_own_units():
    data = cloud(1)
    data = replace(data, x=data.x * [1000, 0.01] + [5e4, -3])
    solution = solved(data, at(1, scaling=Scaling.derived("standard", data.x)))
    assert data.x @ solution.weights + solution.intercept == approx(solution.f)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (Dataset.empty(), "no points yet"),
        (Dataset.empty("regress"), "no points yet"),
        (classes([(0, 0), (1, 1)], []), "add one of class −1"),
        (replace(XOR, test=XOR.targets > 0), "add one of class +1"),
        (replace(XOR, test=np.ones(4, bool)), "held out"),
    ],
)
def test_too_few_points_say_what_to_add(data, words):
    machine = fit_machine(data, at(1, task=data.task))
    assert machine.verdict is Verdict.NEEDS_POINTS
    assert words in verdict_sentence(machine)
