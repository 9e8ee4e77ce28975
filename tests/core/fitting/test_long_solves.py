"""Large problems, and ending a solve early."""

import itertools
import pickle
import subprocess
import sys
import warnings
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from svmstudio.core.findings import Verdict
from svmstudio.core.fitting import fit, fit_machine
from svmstudio.core.kernels.laplacian import Laplacian
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.machine.fitter import MachineFitter
from svmstudio.core.settings import Settings
from svmstudio.core.solver import block, control, qp, row_cache, step
from svmstudio.core.solver.band import BandFactor
from svmstudio.core.solver.block import KernelBlock
from svmstudio.core.solver.gram import Gram
from svmstudio.core.solver.solve import solve
from svmstudio.core.solver.state import Outcome, SolverState
from svmstudio.core.tuning.sweep import ParameterSweep
from svmstudio.project.samples import SAMPLES
from tests.core.fitting.problems import DEFINITE_KERNELS, LINEAR, at, cloud, solved, wave

GAUSSIAN = at(3, RBF())


def assert_optimal(data, settings, machine):
    """The hinge loss's conditions, with f from the decision function: the full recheck needs all of K."""
    assert machine.verdict is Verdict.OPTIMAL
    mu, margins = machine.solution.mu, data.targets * machine.solution.function(data.x)
    assert abs(mu @ data.targets) < 1e-11 * mu.sum()
    assert margins[mu < settings.cost_form.cost].min() > 1 - 2e-8
    assert margins[mu > 0].max() < 1 + 2e-8


@pytest.mark.parametrize(
    ("count", "p", "settings"),
    [
        pytest.param(8000, 2, at(1), id="shortlists"),
        pytest.param(4000, 2, GAUSSIAN, id="fast transform"),
        pytest.param(700, 2, at(10, RBF(40)), id="one factor"),
        pytest.param(2200, 2, at(10, RBF(300)), id="neighbourhoods"),
        pytest.param(1800, 30, at(10, RBF(0.04)), id="conjugate gradients"),
    ],
)
def test_each_route_for_large_problems_reaches_the_optimum_and_follows_edits(count, p, settings):
    data, fitter = cloud(0, count, p), MachineFitter()
    machine = fitter.fit(data, settings)
    assert_optimal(data, settings, machine)
    rows = np.flatnonzero(machine.solution.mu)[:3]
    data = data.moving(rows[:1], data.x[rows[0]] + 0.1).without(rows[1:]).adding(np.zeros(p), 1)
    assert_optimal(data, settings, fitter.fit(data, settings, commit=False))


def test_thousands_of_ill_conditioned_free_multipliers_are_not_given_up():
    data = cloud(0, 2500, 5)
    data, settings = replace(data, y=np.random.default_rng(0).permutation(data.y)), at(300, RBF(0.3))
    assert_optimal(data, settings, fit_machine(data, settings))


def test_an_exponent_needs_no_matrix_of_its_thousands_of_support_vectors(monkeypatch):
    monkeypatch.setattr(block, "LARGEST_MATRIX", 1000)
    assert solved(cloud(1, 1500), at(0.001, Polynomial(1, 2, 1), slack_exponent=2)).n_support > 1000


def test_a_cache_too_small_for_the_support_vectors_changes_nothing(monkeypatch):
    data = cloud(1, 300, 5)
    roomy = solved(data, GAUSSIAN)
    monkeypatch.setattr(row_cache, "CACHE_BYTES", 8 * 300 * 50)
    assert solved(data, GAUSSIAN).f == approx(roomy.f, abs=1e-8)


@pytest.mark.parametrize("polls", [0, 3, 12, 25])
def test_a_cancelled_solve_says_so_and_resumes(polls):
    data, fitter, count = cloud(2, 900), MachineFitter(), itertools.count()
    stopped = fitter.fit(data, GAUSSIAN, should_stop=lambda: next(count) >= polls)
    assert (stopped.verdict, stopped.can_resume) == (Verdict.STOPPED, True)
    assert fitter.fit(data, GAUSSIAN).solution.f == approx(fit_machine(data, GAUSSIAN).solution.f, abs=1e-8)


def test_time_limits_give_feasible_previews_that_lead_to_the_optimum():
    data, fitter, objectives = cloud(3, 400), MachineFitter(), []
    while (machine := fitter.fit(data, GAUSSIAN, commit=False, time_limit=0)).verdict is Verdict.PREVIEW:
        assert all(condition.holds for condition in machine.solution.conditions[:2])
        objectives.append(machine.solution.dual_objective)
    assert len(objectives) > 3
    assert objectives == sorted(objectives)
    assert_optimal(data, GAUSSIAN, machine)


def test_progress_shows_previews_that_later_steps_do_not_alter(monkeypatch):
    monkeypatch.setattr(control, "PROGRESS_SECONDS", 0)
    previews = []
    final = MachineFitter().fit(cloud(3, 400), GAUSSIAN, on_progress=previews.append)
    assert {machine.verdict for machine in previews} == {Verdict.PREVIEW}
    assert previews[0].solution.n_support < previews[-1].solution.n_support
    assert previews[-1].solution.violation < 0.1 < previews[0].solution.violation
    assert final.solved


@pytest.mark.parametrize(("scale", "degree"), [(1e5, 3), (1e90, 20)])
def test_a_polynomial_on_huge_values_stops(scale, degree):
    data = cloud(4, 200)
    machine = fit_machine(replace(data, x=(data.x + 3) * scale), at(1, Polynomial(1, degree, 1)))
    assert (machine.verdict, machine.solution) == (Verdict.STOPPED, None)


@pytest.mark.parametrize("size", [1e-150, 1e99])
@pytest.mark.parametrize(("cost", "exponent"), [(1e-300, 1), (1e300, 1), (1, 1e30), (1e-300, 5)])
def test_the_ends_of_the_number_range_give_a_verdict_and_no_warning(size, cost, exponent):
    data = wave(0, 6)
    with warnings.catch_warnings(action="error"):
        machine = fit_machine(
            replace(data, y=data.targets * size), at(cost, GAUSSIAN.kernel, slack_exponent=exponent, epsilon=0)
        )
    assert machine.solved or machine.verdict is Verdict.STOPPED


def test_where_rounding_sets_the_limit_the_verdict_says_so():
    data = cloud(4, 100)
    solved(replace(data, x=data.x * 1e4), at(100), Verdict.OPTIMAL_TO_ROUNDING)


@pytest.mark.parametrize("backend", qp.BACKENDS)
def test_each_backend_solves_a_known_problem(backend):
    assert qp.backend_works(backend)


def test_piqp_takes_over_where_daqp_fails(monkeypatch):
    expected = solved(cloud(5), GAUSSIAN)

    def without_daqp(hessian, box, violation, backend="daqp"):
        return None if backend == "daqp" else qp.solve_box(hessian, box, violation, backend)

    monkeypatch.setattr(step, "solve_box", without_daqp)
    assert solved(cloud(5), GAUSSIAN).f == approx(expected.f, abs=1e-7)


@pytest.mark.parametrize("kernel", DEFINITE_KERNELS)
@pytest.mark.parametrize("data", [cloud(6, 60), wave(6, 60)], ids=["classes", "targets"])
def test_a_sweep_over_costs_equals_separate_fits(data, kernel):
    sweep, costs = ParameterSweep(data, at(1, kernel, data.task)), [0.01, 1, 100]
    for fold in range(2):
        held_out = np.arange(60) % 3 == fold
        formulations = [at(cost, kernel, data.task).formulation for cost in costs]
        for cost, model in zip(costs, sweep.over(formulations, held_out), strict=True):
            assert model.f[:, 0] == approx(
                solved(replace(data, test=held_out), at(cost, kernel, data.task)).f, abs=1e-6
            )


def test_a_sweep_gives_none_where_it_cannot_fit():
    data = cloud(6)
    assert ParameterSweep(data, at(1, LINEAR)).fit(at(1).formulation, data.targets > 0) is None
    assert ParameterSweep(data, at(1, LINEAR), lambda: True).fit(at(1).formulation, data.test) is None


def test_the_window_can_unpickle_a_model_without_loading_the_solver():
    program = (
        "import pickle, sys; pickle.load(sys.stdin.buffer); sys.exit(bool({'scipy', 'qpsolvers'} & set(sys.modules)))"
    )
    subprocess.run([sys.executable, "-c", program], input=pickle.dumps(fit(cloud(7), GAUSSIAN)), check=True)


@pytest.mark.parametrize("sample", ["imbalanced", "outlier"])
@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("degree", [7, 9, 10])
def test_balancing_the_sum_does_not_spoil_a_polynomial_of_high_degree(sample, seed, degree):
    assert fit_machine(SAMPLES[sample].generate(seed=seed), at(1, Polynomial(1, degree))).solved


def test_a_multiplier_that_misses_its_bound_by_the_rounding_of_the_sum_does_not_stall_the_solve():
    data = cloud(0, 3000)
    settings = at(0.001, RBF(0.2))
    best = fit_machine(data, settings).solution
    a = best.mu * data.targets
    a[np.argmax((a == -0.001) * best.slack)] += 5e-16
    dual = settings.formulation.dual(data)
    gram = Gram.of(settings.kernel, data.x, lambda: None, sums_to_zero=True)
    state, outcome = solve(gram, dual, SolverState.at(gram, dual, a), control.SolveControl(), commit=False)
    assert outcome is Outcome.CONVERGED
    assert np.abs(state.a) == approx(best.mu, abs=1e-12)


@pytest.mark.parametrize(("kernel", "error"), [(RBF(300.0), 1e-12), (Laplacian(200.0), 2e-5)])
def test_a_narrow_kernel_is_factored_as_a_band(kernel, error):
    data = cloud(3, 700)
    gram = Gram.of(kernel, data.x, lambda: None, sums_to_zero=True)
    rows = np.arange(50, 700)
    band = KernelBlock(gram, rows).band
    d = np.random.default_rng(0).normal(size=len(rows))
    assert band.times(d) == pytest.approx(gram.block(rows) @ d, abs=error)
    factor = BandFactor(band, np.full(len(rows), 0.5))
    assert factor.backward(factor.forward((band.times(d) + 0.5 * d)[None])[0]) == pytest.approx(d)
    settings = Settings(kernel)
    assert_optimal(data, settings, MachineFitter().fit(data, settings))


def test_a_band_tells_apart_points_that_nearly_coincide():
    moons = SAMPLES["moons"].generate(1500, 0.8)
    data = replace(moons, x=moons.x.round(1) + np.random.default_rng(0).normal(0, 1e-8, moons.x.shape))
    gram = Gram.of(Laplacian(10.0), data.x, lambda: None, sums_to_zero=True)
    band = KernelBlock(gram, np.arange(len(data))).band
    assert BandFactor(band, np.zeros(len(data))).is_usable
