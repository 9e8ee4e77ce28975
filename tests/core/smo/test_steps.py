from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from svmstudio.core import kkt
from svmstudio.core.errors import SettingError
from svmstudio.core.exact.problem import ExactProblem
from svmstudio.core.formulations.nu_svc import NuClassification
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.core.settings import Settings
from svmstudio.core.smo.exact import ExactSteps, after_step, exact_pair, exact_start
from svmstudio.core.smo.primal import best_primal
from svmstudio.core.smo.rules import RULES
from svmstudio.core.smo.solver import SmoSolver
from tests.core.fitting.problems import DEFINITE_KERNELS, HARD, at, classes, cloud, solved, wave

FIVE = classes([(2, 2), (3, 1), (1, 0)], [(0, 1), (2, 1)])
VARIANTS = {
    "soft": {"cost": 2},
    "hard": {"cost": HARD},
    "weighted": {"cost": 0.7, "class_weights": (3.0, 0.5)},
    "squared": {"cost": 2, "slack_exponent": 2},
}


def dual_objective(data, settings, mu):
    a = mu * data.targets
    value = mu.sum() - a @ settings.kernel.matrix(data.x, data.x) @ a / 2
    return value - (mu @ mu / (4 * settings.cost_form.cost) if settings.cost_form.exponent == 2 else 0)


def played(data, settings, rule="gain"):
    solver = SmoSolver(data, settings)
    while solver.take_next(rule, kkt.OPTIMAL):
        pass
    return solver


@pytest.mark.parametrize("kernel", KERNELS.values(), ids=KERNELS)
@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_every_step_keeps_mu_feasible_and_never_lowers_the_dual(kernel, variant):
    data = cloud(3, 12)
    data = replace(data, x=np.vstack([data.x[:-2], data.x[:2]]))
    settings = at(kernel=kernel(), **variant)
    solver = SmoSolver(data, settings)
    random = np.random.default_rng(0)
    before = 0.0
    for _ in range(40):
        pair = solver.pair(*random.choice(12, 2, replace=False).tolist())
        if pair.best is None:
            continue
        solver.take(pair, pair.best)
        mu = solver.mu
        after = dual_objective(data, settings, mu)
        assert np.all((solver.dual.low <= solver.state.a) & (solver.state.a <= solver.dual.high))
        assert abs(mu @ data.targets) <= 1e-11 * mu.sum()
        assert after >= before - 1e-9 * abs(before)
        assert solver.dual_objective == pytest.approx(after, rel=1e-7)
        before = after
    assert before > 0


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(
    "settings",
    [*(at(1, kernel) for kernel in DEFINITE_KERNELS), *(at(kernel=RBF(4), **each) for each in VARIANTS.values())],
)
def test_playing_ends_at_the_solvers_f_with_primal_and_dual_on_either_side(settings, rule):
    data = cloud(1, 14)
    solution = solved(data, settings)
    solver = SmoSolver(data, settings)
    while solver.take_next(rule, kkt.OPTIMAL):
        primal = best_primal(solver.dual, solver.state.a, solver.state.u)
        assert solver.dual_objective - 1e-9 <= solution.dual_objective <= primal.objective + 1e-9
    assert solver.state.u + primal.intercept == pytest.approx(solution.f, abs=1e-6)
    assert primal.objective == pytest.approx(solution.primal_objective, rel=1e-6)


def test_held_out_points_keep_no_multiplier():
    data = replace(cloud(2, 20), test=np.arange(20) % 4 == 3)
    solver = played(data, at(1, RBF(1)))
    assert solver.mu == pytest.approx(solved(data, at(1, RBF(1))).mu, abs=1e-6)


def test_two_steps_in_fractions():
    state = exact_start(ExactProblem.of(FIVE, at(0.75), 0.75))
    first = exact_pair(state, 0, 3)
    assert (first.i.error, first.j.error, first.eta, first.low, first.high) == (-1, 1, 5, 0, Fraction(3, 4))
    assert (first.best, first.is_clipped) == (Fraction(2, 5), False)
    state = after_step(state, first, first.best)
    second = exact_pair(state, 2, 4)
    assert (second.i.error, second.j.error, second.eta) == (Fraction(-1, 5), 3, 2)
    assert (second.top, second.best, second.is_clipped) == (Fraction(8, 5), Fraction(3, 4), True)
    assert after_step(state, second, second.best).dual_objective == Fraction(2, 5) + Fraction(147, 80)


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_fractions_follow_the_floats(variant):
    data = replace(classes([(2, 2), (3, 1), (9, 9), (1, 0)], [(0, 1), (2, 1)]), test=np.arange(6) == 2)
    solver = SmoSolver(data, at(**variant))
    exact = ExactSteps(data, at(**variant))
    with np.errstate(all="ignore"):
        for _ in range(3):
            pair = solver.next_pair("worst", 0)
            written = solver.about_origin(pair, solver.state)
            in_fractions = exact.pair(exact.state_after(solver.steps), pair.i.row, pair.j.row)
            for name in ("k_ii", "k_ij", "eta", "low", "top"):
                assert getattr(written, name) == pytest.approx(float(getattr(in_fractions, name)))
            assert written.j.error == pytest.approx(float(in_fractions.j.error))
            solver.take(pair, pair.best)


def test_a_flat_segment_takes_its_better_end_or_has_no_maximum():
    data = classes([(1, 1), (4, 4)], [(1, 1)])
    assert SmoSolver(data, at(3)).pair(0, 2).best == 3
    assert SmoSolver(data, at(HARD)).pair(0, 2).best is None


def test_data_far_from_the_origin_converges():
    data = cloud(4, 20)
    far = replace(data, x=data.x + 1e7)
    assert played(far, at(1)).dual_objective == pytest.approx(solved(data, at(1)).dual_objective, rel=1e-6)


@pytest.mark.parametrize(
    ("data", "settings", "cause"),
    [
        (wave(0), at(1, epsilon=0.1), "regression"),
        (FIVE, Settings(formulation=NuClassification()), "set by ν"),
        (FIVE, at(1, trade_off="budget"), "budget"),
        (FIVE, at(1, slack_exponent=1.5), "exponent"),
        (classes([(0, 0)], []), at(1), "both classes"),
    ],
)
def test_other_problems_are_refused_with_their_cause(data, settings, cause):
    with pytest.raises(SettingError, match=cause):
        SmoSolver(data, settings)
