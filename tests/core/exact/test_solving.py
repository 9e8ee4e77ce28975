import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from scipy.sparse import csr_array

from svmstudio.core.dataset import Dataset
from svmstudio.core.exact.problem import MOST_POINTS, ExactProblem
from svmstudio.core.exact.rationals import Surd, as_typed
from svmstudio.core.exact.solving import hull_overlap, solve_exactly
from svmstudio.core.fitting import fit_machine
from svmstudio.core.formulations.epsilon_svr import EpsilonSVR
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.core.scaling import Scaling
from svmstudio.core.settings import Settings
from tests.core.exact.problems import HARD, PAIR, SOFT, STRAY, XOR, linear, points, random_problem
from tests.extensions import RationalQuadratic


def solved(data, settings):
    return solve_exactly(data, settings, fit_machine(data, settings).solution)


def written(values):
    return " ".join(map(str, values))


@pytest.mark.parametrize(
    ("rows", "settings", "mu", "weights", "intercept"),
    [
        ([[1, 1, -1], [4, 5, 1]], HARD, "2/25 2/25", "6/25 8/25", "-39/25"),
        (XOR, replace(HARD, kernel=Polynomial(1, 2, 1)), "1/8 1/8 1/8 1/8", "", "0"),
        (XOR, replace(HARD, feature_map="quadratic"), "1/8 1/8 1/8 1/8", "", "0"),
        (STRAY, linear(cost=2), "7/4 7/4 3/2 2", "1 0", "-1"),
        ([[3, 0, 1], [3, 2, 1], [1, 0, -1], [1, 2, -1]], HARD, "1/4 1/4 1/4 1/4", "1 0", "-2"),
        ([[-1, 0, 1], [1, 0, 1], [0, 0, -1]], SOFT, "1/2 1/2 1", "0 0", "1"),
        ([[100000001, 0, -1], [100000003, 0, 1]], SOFT, "1/2 1/2", "1 0", "-100000002"),
        ([[0, 0, -1], [1 / 3, 0, 1]], HARD, "18 18", "6 0", "-1"),
        (PAIR, linear(cost=1 / 3), "1/3 1/3", "2/3 0", "-4/3"),
        (PAIR, linear(slack_exponent=2), "2/5 2/5", "4/5 0", "-8/5"),
        (PAIR, linear(trade_off="budget", budget=0.5), "3/8 3/8", "3/4 0", "-3/2"),
        (PAIR, linear(cost=0.1, class_weights=(3, 1)), "1/10 1/10", "1/5 0", "-6/5"),
    ],
)
def test_known_answers(rows, settings, mu, weights, intercept):
    exact = solved(points(rows), settings)
    assert (written(exact.mu), written(exact.weights or ()), str(exact.intercept)) == (mu, weights, intercept)


def test_decimals_are_taken_as_typed():
    exact = solved(points([[0.3858, 0.4687, 1], [0.4871, 0.611, -1]]), HARD)
    assert exact.mu[0] == 2 / (Fraction("0.1013") ** 2 + Fraction("0.1423") ** 2)


@pytest.mark.parametrize(
    ("value", "meant"),
    [(0.1, "1/10"), (2 / 3, "2/3"), (0.1 + 0.2, "3/10"), (1 / (2 * 0.7), "5/7"), (0.3333, "0.3333"), (1e22, "1e22"),
     (math.pi, repr(math.pi)), (123456789.12345679, "123456789.12345679")],
)  # fmt: skip
def test_the_number_that_a_float_stands_for(value, meant):
    assert as_typed(value) == Fraction(meant)


def test_an_interval_gives_its_midpoint_and_a_width_its_surd():
    exact = solved(points(PAIR), linear(cost=0.25))
    assert (written(exact.intercept_interval), exact.intercept) == ("-3/2 -1/2", -1)
    assert solved(points([[0, 0, -1], [2, 2, 1]]), HARD).width == Surd(Fraction(2), 2)


def test_regression():
    exact = solved(
        points([[0, 0], [1, 1.1], [2, 2]], task="regress"), Settings(Linear(), EpsilonSVR(cost=10, epsilon=0.25))
    )
    assert (written(exact.mu), written(exact.weights), str(exact.intercept)) == ("-3/8 0 3/8", "3/4", "1/4")


@pytest.mark.parametrize("kind", ["range", "standard"])
def test_scaling_is_derived_exactly_and_undone_in_the_weights(kind):
    data = points([[100.0, -1], [100.1, 1], [100.3, 1]])
    exact = solved(data, replace(HARD, scaling=Scaling.derived(kind, data.x)))
    assert (exact.weights, exact.intercept) == ((20,), -2001)


def test_a_held_out_row_keeps_its_place():
    data = replace(points([[2, 0, 1], *PAIR]), test=np.array([True, False, False]))
    assert written(solved(data, HARD).mu) == "0 1/2 1/2"


@pytest.mark.parametrize("mu", [[0, 0, 0, 0], [2, 2, 2, 2], [2, 0, 0.3, 0]])
def test_a_wrong_active_set_is_repaired(mu):
    data = points(STRAY)
    settings = linear(cost=2)
    misled = replace(fit_machine(data, settings).solution, mu=np.array(mu, float))
    assert written(solve_exactly(data, settings, misled).mu) == "7/4 7/4 3/2 2"


def test_a_near_tie_that_floats_cannot_see_is_settled_exactly():
    data = points([[3, 0, 1], [3.00000000000001, 2, 1], [1, 0, -1], [1, 2, -1]])
    assert written(solved(data, HARD).mu) == "1/2 0 1/2 0"


@pytest.mark.parametrize("settings", [Settings(), linear(slack_exponent=1.5)])
def test_an_irrational_problem_has_no_exact_answer(settings):
    assert solved(points(STRAY), settings) is None


def test_a_kernel_is_solved_exactly_from_its_expression_alone():
    # The points are 2 apart, so K₁₂ = 1/(1 + 0.4) and μ = 1/(1 − K₁₂).
    assert written(solved(points(PAIR), replace(HARD, kernel=RationalQuadratic(0.1))).mu) == "7/2 7/2"
    assert solved(points(PAIR), replace(HARD, kernel=RationalQuadratic(0.1, tail=1.5))) is None


@pytest.mark.parametrize("kernel_class", [*KERNELS.values(), RationalQuadratic])
@pytest.mark.parametrize("scale_kind", ["none", "standard"])
def test_the_kernel_in_fractions_is_the_kernel_in_floats(kernel_class, scale_kind):
    data = points(STRAY)
    settings = Settings(kernel_class().with_gamma(0.3), scaling=Scaling.derived(scale_kind, data.x))
    space = ExactProblem.of(data, settings, 1).space
    fitted = settings.fitted_space(data.x)
    rows = np.array([space.kernel_row(i) for i in range(len(data))], float)
    assert rows == pytest.approx(settings.kernel.matrix(fitted, fitted), abs=1e-12)
    assert (solved(data, settings) is not None) == settings.kernel.is_rational


def test_sparse_points_give_the_same_fractions():
    data = points(STRAY)
    assert solved(replace(data, x=csr_array(data.x)), SOFT).mu == solved(data, SOFT).mu


def test_there_is_no_answer_past_the_limits():
    rng = np.random.default_rng(0)
    many = Dataset.of_targets(rng.integers(0, 9, (MOST_POINTS + 1, 2)), rng.choice([-1, 1], MOST_POINTS + 1))
    assert solved(many, SOFT) is None
    clicked = Dataset.of_targets(rng.uniform(-1, 1, (30, 2)), rng.choice([-1, 1], 30))
    assert solved(clicked, Settings(Polynomial(1, 9, 1))) is None


def test_overlapping_hulls_are_proved_and_separate_ones_are_not():
    assert written(hull_overlap(ExactProblem.of(points(XOR), HARD, math.inf))) == "1/2 1/2 1/2 1/2"
    assert hull_overlap(ExactProblem.of(points(PAIR), HARD, math.inf)) is None


@pytest.mark.parametrize("seed", range(150))
def test_the_fractions_agree_with_the_solver(seed):
    data, settings = random_problem(np.random.default_rng(seed))
    machine = fit_machine(data, settings)
    if not machine.solved:
        assert data.task == "regress" or hull_overlap(ExactProblem.of(data, settings, math.inf))
        return
    solution = machine.solution
    exact = solve_exactly(data, settings, machine.solution)
    assert exact.multipliers.primal_objective == exact.multipliers.dual_objective
    assert [*map(float, exact.mu)] == pytest.approx(solution.mu, rel=1e-4, abs=1e-5)
    assert [*map(float, exact.intercept_interval)] == pytest.approx(solution.intercept_interval, rel=1e-5, abs=1e-5)
    if exact.weights:
        assert [*map(float, exact.weights)] == pytest.approx(solution.weights, rel=1e-5, abs=1e-5)
