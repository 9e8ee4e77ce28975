from dataclasses import replace

import numpy as np
import pytest

from svmstudio.core.errors import StudioError
from svmstudio.core.exact.checking import check_hyperplane, check_multipliers, check_width
from svmstudio.core.exact.solving import solve_exactly
from svmstudio.core.fitting import fit_machine
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.formulations.epsilon_svr import EpsilonSVR
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.core.settings import Settings
from tests.core.exact.problems import HARD, PAIR, STRAY, XOR, linear, points, random_problem

SQUARE = [[3, 0, 1], [3, 2, 1], [1, 0, -1], [1, 2, -1]]
DIAGONAL = [[0, 0, -1], [2, 2, 1]]
THIRDS = [[0, 0, -1], [3, 0, 1], [5, 0, 1]]
RESCALED = "Correct boundary, at another scale"
GAUSSIAN = Settings(RBF(0.5), CSVC(cost=10))


def judge_mu(rows, settings, typed):
    data = points(rows)
    return check_multipliers(data, settings, fit_machine(data, settings), typed.split())


def judge_line(rows, settings, typed):
    data = points(rows)
    (*weights, intercept) = typed.split()
    return check_hyperplane(data, settings, fit_machine(data, settings), weights, intercept)


@pytest.mark.parametrize(
    ("rows", "settings", "typed", "headline"),
    [
        (SQUARE, HARD, "1/4 1/4 1/4 1/4", "Correct"),
        (SQUARE, HARD, "1/2 0 1/2 0", "Correct"),
        (SQUARE, HARD, "0.33 0,17 0.333 1/6", "Correct"),
        (SQUARE, HARD, "1/2 0 0 1/2", "Primal feasibility fails at point 2"),
        (SQUARE, HARD, "1/2 0 −1/2 0", "Dual feasibility fails at point 3"),
        (SQUARE, HARD, "1/2 0 1/4 0", "Stationarity fails"),
        (SQUARE, HARD, "1 0 1 0", "Complementary slackness fails at point 3"),
        (SQUARE, HARD, "0 0 0 0", "Primal feasibility fails at point 1"),
        (THIRDS, HARD, "0.2 0.222 0", "Correct"),
        ([[0, 0, -1], [0.03, 0, 1]], HARD, "2.222e3 2.2e3", "Correct"),
        (THIRDS, HARD, "0.20 0.20 0", "Primal feasibility fails at point 2"),
        (THIRDS, HARD, "0.223 0.223 0", "Complementary slackness fails at point 2"),
        (STRAY, linear(cost=2), "7/4 7/4 3/2 2", "Correct"),
        (STRAY, linear(cost=2), "2 2 1 3", "Dual feasibility fails at point 4"),
        (STRAY, linear(cost=2), "1/4 1/4 1/2 0", "Complementary slackness fails at point 4"),
        (PAIR, linear(cost=1 / 3), "0.33 0.33", "Correct"),
        (PAIR, linear(slack_exponent=2), "2/5 2/5", "Correct"),
        (PAIR, linear(slack_exponent=2), "1/2 1/2", "Stationarity fails at point 2"),
        (XOR, HARD, "1 1 1 1", "Primal feasibility fails at point 2"),
        ([[0, 0, 1], [2, 0, -1]], GAUSSIAN, "1.157 1.16", "Correct"),
        ([[0, 0, 1], [2, 0, -1]], GAUSSIAN, "1.150 1.150", "Complementary slackness fails at point 2"),
        ([[0, 0, 1], [2, 0, -1], [2, 0, -1]], GAUSSIAN, "1.157 0.157 1", "Correct"),
    ],
)
def test_multipliers(rows, settings, typed, headline):
    judgement = judge_mu(rows, settings, typed)
    assert (judgement.headline, judgement.correct) == (headline, headline.startswith("Correct"))


@pytest.mark.parametrize(
    ("rows", "settings", "typed", "headline"),
    [
        (SQUARE, HARD, "1 0 -2", "Correct"),
        (SQUARE, HARD, "2 0 -4", RESCALED),
        (SQUARE, HARD, "0.5 0 -1", RESCALED),
        (SQUARE, HARD, "-1 0 2", RESCALED),
        (SQUARE, HARD, "-3 0 6", RESCALED),
        (SQUARE, HARD, "1 0 -3/2", "Primal feasibility fails at point 3"),
        (SQUARE, HARD, "2 0 -3", "Complementary slackness fails at point 1"),
        (SQUARE, HARD, "2 1 -5", "Stationarity fails"),
        (SQUARE, HARD, "0 0 0", "Primal feasibility fails at point 1"),
        (THIRDS, HARD, "0.67 0 -1", "Correct"),
        (THIRDS, HARD, "0.6700 0 -1", "Complementary slackness fails at point 2"),
        (THIRDS, HARD, "1.33 0 -2", RESCALED),
        (PAIR, linear(cost=0.25), "1/2 0 -3/2", "Correct"),
        (PAIR, linear(cost=0.25), "1/2 0 -0.6", "Correct"),
        (PAIR, linear(cost=0.25), "1 0 -5/2", RESCALED),
        (PAIR, linear(cost=0.25), "1/2 0 -2", "Complementary slackness fails at point 2"),
        ([[0, 0, -1], [2, 0, 1], [3, 1, 1]], HARD, "1 -1 -1", "Dual feasibility fails at point 3"),
    ],
)
def test_hyperplanes(rows, settings, typed, headline):
    judgement = judge_line(rows, settings, typed)
    assert (judgement.headline, judgement.correct) == (headline, headline.startswith("Correct"))


@pytest.mark.parametrize(
    ("typed", "factor"),
    [
        ("2 2 -4", "¼"),
        ("-3 -3 6", "−⅙"),
        ("1/√2 1/sqrt(2) -√2", "√2/2"),
        ("0.71 0.71 -1.41", "about 0.708"),
        ("0.1 0.1 -0.2", "5"),
        ("√2/8 √2/8 -√2/4", "2√2"),
    ],
)
def test_the_right_boundary_at_any_scale_is_right_and_is_told_the_canonical_one(typed, factor):
    judgement = judge_line(DIAGONAL, HARD, typed)
    assert judgement.correct
    assert f"Multiply yours by {factor} for the canonical scale" in judgement.reason
    assert ("side of class −1" in judgement.reason) == typed.startswith("-")


@pytest.mark.parametrize("typed", ["0.1 0.1 -0.3", "0.1 0.2 -0.3", "1 1 -2.1", "0 0 0", "0.0 0.0 -0.1"])
def test_few_digits_at_a_small_scale_do_not_pass_for_the_right_boundary(typed):
    assert not judge_line(DIAGONAL, HARD, typed).correct


def test_a_regression_at_another_scale_is_wrong():
    data = points([[0, 1], [1, 3]], task="regress")
    settings = Settings(HARD.kernel, EpsilonSVR(epsilon=0, hard_margin=True))
    judgement = check_hyperplane(data, settings, fit_machine(data, settings), ["4"], "2")
    assert (judgement.correct, judgement.headline) == (False, "The scale is wrong")


@pytest.mark.parametrize(
    ("rows", "settings", "typed", "headline"),
    [
        (DIAGONAL, HARD, "2*sqrt(2)", "Correct"),
        (DIAGONAL, HARD, "√8", "Correct"),
        (DIAGONAL, HARD, "2.83", "Correct"),
        (DIAGONAL, HARD, "3", "That is not the width"),
        (DIAGONAL, HARD, "-2√2", "That is not the width"),
        (DIAGONAL, HARD, "√2", "That is half the width"),
        (DIAGONAL, HARD, "1.41", "That is half the width"),
        (DIAGONAL, HARD, "4√2", "That is twice the width"),
        (DIAGONAL, HARD, "1/√2", "That is ‖β‖"),
        (DIAGONAL, HARD, "4", "That is 2/‖β‖²"),
        (XOR, HARD, "1", "No number is right"),
        (XOR, linear(), "1", "No number is right"),
        ([[0, 0, 1], [2, 0, -1]], GAUSSIAN, "sqrt(2-2*exp(-2))", "Correct"),
    ],
)
def test_widths(rows, settings, typed, headline):
    judgement = check_width(points(rows), settings, fit_machine(points(rows), settings), typed)
    assert (judgement.headline, judgement.correct) == (headline, headline == "Correct")


def test_a_violation_is_named_by_point_number_and_quotes_the_answers_own_numbers():
    data = replace(points(THIRDS), ids=np.array([4, 7, 9]))
    judgement = check_multipliers(data, HARD, fit_machine(data, HARD), ["1/9", "1/9", "0"])
    assert judgement.point == 7
    assert judgement.reason == "Your μ gives β₀ = −1 (from point 4). Then y·f = 0 here, but it must be at least 1."
    assert judgement.function(data.x) == pytest.approx([-1, 0, 2 / 3])


@pytest.mark.parametrize("name", KERNELS)
def test_multipliers_are_judged_for_every_kernel(name):
    settings = Settings(KERNELS[name]().with_gamma(0.5), CSVC(cost=2))
    mu = fit_machine(points(STRAY), settings).solution.mu
    assert judge_mu(STRAY, settings, " ".join(f"{value:.4f}" for value in mu)).correct
    assert not judge_mu(STRAY, settings, " ".join(f"{value / 2:.4f}" for value in mu)).correct


def test_a_point_just_inside_the_margin_is_not_quoted_as_on_it():
    assert "y·f = 1 − 3e−8," in judge_line(PAIR, HARD, "99999999/100000000 0 -2").reason


@pytest.mark.parametrize(
    ("judge", "rows", "settings", "typed", "cause"),
    [
        (judge_mu, PAIR, HARD, "half 1/2", "not a number"),
        (judge_mu, PAIR, HARD, "1e300 1", "too large"),
        (judge_mu, PAIR[:1], HARD, "1", "no solution"),
        (judge_line, PAIR, GAUSSIAN, "1 0 -2", "Type μ"),
    ],
)
def test_what_cannot_be_judged_says_why(judge, rows, settings, typed, cause):
    with pytest.raises(StudioError, match=cause):
        judge(rows, settings, typed)


@pytest.mark.parametrize("seed", range(80))
def test_the_answer_passes_exactly_and_rounded_but_not_when_changed(seed):
    data, settings = random_problem(np.random.default_rng(seed))
    machine = fit_machine(data, settings)
    if not machine.solved:
        assert not check_multipliers(data, settings, machine, ["1"] * len(data)).correct
        return
    exact = solve_exactly(data, settings, machine.solution)
    for write, passes in [(str, True), (lambda v: f"{float(v):.2f}", True), (lambda v: str(3 * v + 1), False)]:
        assert check_multipliers(data, settings, machine, [*map(write, exact.mu)]).correct == passes
        if settings.is_plain_linear:
            judgement = check_hyperplane(data, settings, machine, [*map(write, exact.weights)], write(exact.intercept))
            assert judgement.correct == passes


def test_zeros_are_no_rounding_of_a_small_answer():
    far_apart = [[0, 0, -1], [100, 0, 1]]
    assert not judge_mu(far_apart, HARD, "0.00 0.00").correct
    assert not judge_line(far_apart, HARD, "0.0 0.0 -1.0").correct
    assert judge_line(far_apart, HARD, "0.02 0.0 -1.0").correct
    assert judge_line(XOR, linear(cost=1), "0.0 0.0 0.0").correct
