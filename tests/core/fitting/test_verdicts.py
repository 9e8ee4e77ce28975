"""The KKT check must be able to say no, and the verdict must listen to it."""

import math
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from svmstudio.core import kkt
from svmstudio.core.findings import Reason, Verdict
from svmstudio.core.fitting import fit_machine
from svmstudio.core.formulations.nu_svc import NuClassification
from svmstudio.core.groups import violation_of
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.kernels.sigmoid import Sigmoid
from svmstudio.core.kkt import Check, check_kkt
from svmstudio.core.machine import fitter, verdicts, warm_solver
from svmstudio.core.machine.solution import StatedProblem
from svmstudio.core.settings import Settings
from svmstudio.core.solver.control import SolveControl
from svmstudio.core.solver.gram import Gram
from svmstudio.core.solver.solve import Solved, solve
from svmstudio.core.solver.state import Outcome, SolverState
from svmstudio.core.tuning import sweep
from tests.core.fitting.problems import DEFINITE_KERNELS, HARD, at, classes, cloud, solved, targets, wave

# With a hard margin, a = (½, −½) and f = x − 2.
PAIR = classes([(3,)], [(1,)])


def state_at(data, settings, a):
    gram = Gram.of(settings.kernel, data.x, lambda: None, sums_to_zero=True)
    return SolverState.at(gram, settings.formulation.dual(data), np.array(a, float))


def optimum(data, settings):
    return settings.cost_form.coefficients(data, solved(data, settings).mu)


def report_at(data, settings, a, intercepts=None):
    a = np.array(a, float)
    u = settings.kernel.matrix(data.x, data.x) @ a
    return check_kkt(settings.formulation.dual(data), a, u, kkt.OPTIMAL, intercepts)


def failed(report):
    return {residual.check: residual.value for residual in report.residuals if not residual.holds}


def judged(state, settings, data=PAIR):
    """Return the machine when the solver claims to have converged."""
    return verdicts.judge(state, Outcome.CONVERGED, StatedProblem(data, settings, settings.cost_form))


@pytest.mark.parametrize(
    ("settings", "a", "expected"),
    [
        (at(HARD), [0.5, -0.5], {}),
        (at(0.25), [0.25, -0.25], {}),
        (at(HARD), [0.25, -0.25], {Check.HARD_FEASIBILITY: 0.5, Check.GAP: 0.25}),
        (at(HARD), [1, -1], {Check.HARD_SLACKNESS: 1, Check.GAP: 2}),
        (at(2), [1, -1], {Check.SOFT_SLACKNESS: 1, Check.GAP: 2}),
        (at(2), [0.25, -0.25], {Check.SLACK_AT_BOUND: 0.5, Check.GAP: 1.75}),
        (at(0.4), [0.5, -0.5], {Check.BOX: 0.1}),
        (at(0.25, slack_exponent=2), [0.25, -0.25], {}),
        (at(1, slack_exponent=2), [0.25, -0.25], {Check.SLACK_POWER: 0.375, Check.GAP: 0.28125}),
        (at(1, slack_exponent=2), [0, 0], {Check.SLACK_POWER: 1, Check.GAP: 2}),
    ],
)
def test_each_condition_fails_by_the_amount_that_hand_arithmetic_gives(settings, a, expected):
    report = report_at(PAIR, settings, a)
    assert failed(report) == approx(expected)
    assert report.holds == (not expected)


def test_a_wrong_sign_and_a_wrong_sum_are_found():
    assert failed(report_at(PAIR, at(HARD), [-0.5, 0.5]))[Check.SIGN] == 0.5
    assert failed(report_at(PAIR, at(HARD), [0.5, -0.5 + 1e-10]))[Check.BALANCE] == approx(1e-10, rel=1e-4)


@pytest.mark.parametrize(("error", "holds"), [(2e-9, True), (2e-8, False)])
def test_the_gap_is_allowed_only_what_the_tolerance_on_f_explains(error, holds):
    # Scaling a by 1 + e makes the gap e, and the tolerance of 1e-8 on f explains 2e-8.
    report = report_at(PAIR, at(HARD), [0.5 + error, -0.5 - error])
    assert (Check.GAP not in failed(report)) == holds


@pytest.mark.parametrize("kernel", DEFINITE_KERNELS, ids=lambda kernel: kernel.name)
@pytest.mark.parametrize("exponent", [1, 2])
@pytest.mark.parametrize("data", [cloud(0), wave(0)], ids=["classes", "targets"])
def test_the_check_accepts_the_optimum_and_rejects_each_corruption(data, kernel, exponent):
    settings = at(2, kernel, data.task, slack_exponent=exponent)
    best = optimum(data, settings)
    report = report_at(data, settings, best)
    assert report.holds
    for shift in (1e-6, -1e-6):
        moved = report_at(data, settings, best, [report.intercepts[0] + shift])
        assert (moved.holds, moved.violation) == (False, approx(1e-6, rel=0.05))
    assert not report_at(data, settings, best * (1 - 1e-5)).holds
    for row in range(len(data)):
        a = best.copy()
        a[row] += 1e-4
        assert Check.BALANCE in failed(report_at(data, settings, a))
        # Taking as much from another row keeps Σa = 0, so only the finer conditions can object.
        a[np.argmax((best > 0) & (np.arange(len(data)) != row))] -= 1e-4
        assert set(failed(report_at(data, settings, a))) - {Check.GAP}
        assert Check.BALANCE not in failed(report_at(data, settings, a))


@pytest.mark.parametrize("kernel", [RBF(), Sigmoid(0.5)], ids=lambda kernel: kernel.name)
@pytest.mark.parametrize("settings", [at(2), at(HARD), at(2, slack_exponent=2)], ids=["cost", "hard", "squared"])
def test_any_one_failed_condition_denies_a_solved_verdict(monkeypatch, settings, kernel):
    settings = replace(settings, kernel=kernel)
    data = classes([(3, 1), (2, 2)], [(-1, 0), (0, -2)])
    conditions = fit_machine(data, settings).solution.conditions
    assert fit_machine(data, settings).solved
    for failing in range(len(conditions)):

        def check_with_a_failure(*arguments, failing=failing):
            report = check_kkt(*arguments)
            residuals = list(report.residuals)
            residuals[failing] = residuals[failing]._replace(value=math.inf)
            return replace(report, residuals=tuple(residuals))

        monkeypatch.setattr(kkt, "check_kkt", check_with_a_failure)
        assert fit_machine(data, settings).verdict is Verdict.STOPPED


@pytest.mark.parametrize(
    ("settings", "a", "verdict"),
    [
        (at(HARD), [0.5, -0.5], Verdict.OPTIMAL),
        (at(HARD), [0.5 + 2e-9, -0.5 - 2e-9], Verdict.OPTIMAL),
        (at(HARD), [0.5 + 3e-9, -0.5 - 3e-9], Verdict.STOPPED),
        (at(HARD), [0.5, -0.5 + 1e-10], Verdict.STOPPED),
        (at(0.4), [0.5, -0.5], Verdict.STOPPED),
        (at(HARD), [math.nan, math.nan], Verdict.STOPPED),
    ],
    ids=["exact", "8e-9 off", "1.2e-8 off", "wrong sum", "outside the box", "not a number"],
)
def test_the_verdict_does_not_trust_the_solver(settings, a, verdict):
    with np.errstate(all="ignore"):
        assert judged(state_at(PAIR, settings, a), settings).verdict is verdict


@pytest.mark.parametrize(
    ("drift", "verdict"), [(1e-9, Verdict.OPTIMAL), (1e-6, Verdict.OPTIMAL_TO_ROUNDING), (1e-2, Verdict.STOPPED)]
)
def test_a_small_violation_counts_only_as_far_as_it_can_be_trusted(drift, verdict):
    state = state_at(PAIR, at(HARD), [0.5, -0.5])
    state.drift = drift
    assert judged(state, at(HARD)).verdict is verdict


def test_an_indefinite_kernel_is_never_optimal_even_to_rounding():
    data = classes([(2, 0)], [(1, 0)])
    settings = at(1, Sigmoid())
    state = state_at(data, settings, [1, -1])
    assert judged(state, settings, data).verdict is Verdict.STATIONARY
    data = cloud(0)
    state = state_at(data, settings, data.targets * fit_machine(data, settings).solution.mu)
    state.drift = 1e-6
    assert judged(state, settings, data).verdict is Verdict.STOPPED


def test_definiteness_is_claimed_only_where_every_point_was_tested(monkeypatch):
    data = cloud(0, 60, 200)
    settings = at(1, Sigmoid(1e-4))
    assert fit_machine(data, settings).verdict is Verdict.OPTIMAL
    monkeypatch.setattr(verdicts, "MOST_TESTED", 50)
    assert fit_machine(data, settings).finding.reason is Reason.PERHAPS_INDEFINITE


@pytest.mark.parametrize("a", [[0.4, -0.4], [0.5, -0.5 + 1e-10]], ids=["not optimal", "wrong sum"])
def test_cross_validation_scores_no_unchecked_multipliers(monkeypatch, a):
    monkeypatch.setattr(sweep, "solve", lambda *_, **__: sweep.Solved(state_at(PAIR, at(1), a), Outcome.CONVERGED))
    assert sweep.ParameterSweep(PAIR, at(1)).fit(at(1).formulation, PAIR.test) is None


@pytest.mark.parametrize(
    ("settings", "optimal", "direction", "check"),
    [
        (at(HARD), 0.5, -1, Check.HARD_FEASIBILITY),
        (at(HARD), 0.5, 1, Check.HARD_SLACKNESS),
        (at(2), 0.5, 1, Check.SOFT_SLACKNESS),
        (at(2), 0.5, -1, Check.SLACK_AT_BOUND),
        (at(0.25, slack_exponent=2), 0.25, 1, Check.SLACK_POWER),
    ],
)
def test_each_condition_on_f_has_the_stated_tolerance(settings, optimal, direction, check):
    near, far = (optimal + direction * error for error in (2e-9, 6e-9))
    assert check not in failed(report_at(PAIR, settings, [near, -near]))
    assert check in failed(report_at(PAIR, settings, [far, -far]))


def test_in_regression_the_tolerance_is_in_the_targets_units():
    data = targets([-1, 1], [-1e-6, 1e-6])
    near, far = (5e-7 * (1 - error) for error in (5e-9, 2e-8))
    assert report_at(data, at(HARD, epsilon=0), [-near, near]).holds
    assert not report_at(data, at(HARD, epsilon=0), [-far, far]).holds


@pytest.mark.parametrize("a", [[0.25 + 1e-16, -0.25], [0.25, -0.25 - 1e-16]], ids=["above", "below"])
def test_the_box_allows_no_rounding(a):
    assert list(failed(report_at(PAIR, at(0.25), a))) == [Check.BOX]


def test_what_is_not_a_number_does_not_hold():
    assert not kkt.Residual(Check.GAP, math.nan, 1).holds
    assert math.isnan(violation_of([(0, 1), (math.nan, 1)]))


def test_optimal_to_rounding_states_the_error_that_it_allows():
    state = state_at(PAIR, at(HARD), [0.5, -0.5])
    state.drift = 1e-6
    assert judged(state, at(HARD)).finding.numbers == approx((1e-6,), rel=1e-3)


def test_an_intercept_too_large_to_resolve_the_tolerance_is_not_optimal():
    state = state_at(PAIR, at(HARD), [0.5, -0.5])
    state.u += 2.0**32
    assert verdicts.accepted_tolerance(state) > kkt.OPTIMAL


def test_a_committed_verdict_does_not_rest_on_the_solvers_running_total():
    # With this false K·a, multipliers that are not optimal look so.
    state = state_at(PAIR, at(HARD), [0.25, -0.25])
    state.u *= 2
    assert state.violation() == 0
    assert solve(state.gram, state.dual, state, SolveControl(), commit=True).state.a == approx([0.5, -0.5])


def test_multipliers_of_least_norm_are_shown_only_if_they_pass_the_check(monkeypatch):
    monkeypatch.setattr(fitter, "least_norm", lambda state: (False, state_at(PAIR, at(HARD), [0.499, -0.499])))
    solution = solved(PAIR, at(HARD))
    assert (list(solution.mu), solution.mu_unique) == (approx([0.5, 0.5]), None)


def test_a_formulations_own_dual_is_checked_as_well_as_its_cost_form(monkeypatch):
    def stalled(gram, dual, start, control, *, commit):
        reached = solve(gram, dual, start, control, commit=commit)
        if len(dual.groups.totals) > 1:
            reached = Solved(SolverState.at(gram, dual, reached.state.a * 0.99), Outcome.CONVERGED)
        return reached

    settings = Settings(RBF(), NuClassification())
    assert fit_machine(cloud(0), settings).solved
    monkeypatch.setattr(warm_solver, "solve", stalled)
    assert fit_machine(cloud(0), settings).verdict is Verdict.STOPPED
