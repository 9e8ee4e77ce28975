"""What must hold for any data: symmetries, and independence of history."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy.optimize import linprog

from svmstudio.analysis.messages import note_sentences
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import SettingError
from svmstudio.core.findings import State
from svmstudio.core.fitting import fit_machine
from svmstudio.core.kernels.sigmoid import Sigmoid
from svmstudio.core.machine.fitter import MachineFitter
from svmstudio.core.scaling import Scaling
from tests.core.fitting import stress
from tests.core.fitting.problems import DEFINITE_KERNELS, at, cloud, solved, wave
from tests.core.fitting.recheck import faults

each_kernel = pytest.mark.parametrize("kernel", DEFINITE_KERNELS, ids=lambda kernel: kernel.name)
each_seed = pytest.mark.parametrize("seed", range(4))


def problem(seed, kernel):
    data = cloud(seed)
    return data, at(10.0 ** (seed - 1), kernel, scaling=Scaling.derived("standard", data.x))


@each_kernel
@each_seed
def test_row_order_does_not_change_f(kernel, seed):
    data, settings = problem(seed, kernel)
    order = np.random.default_rng(seed).permutation(len(data))
    assert solved(Dataset.of_targets(data.x[order], data.targets[order]), settings).f == approx(
        solved(data, settings).f[order], abs=1e-7
    )


@each_kernel
@each_seed
def test_removing_points_that_support_nothing_does_not_change_f(kernel, seed):
    data, settings = problem(seed + 1, kernel)
    solution = solved(data, settings)
    idle = np.flatnonzero(solution.mu == 0)
    assert State.FREE in solution.states
    for rows in (idle[:1], idle):
        assert solved(data.without(rows), settings).function(data.x) == approx(solution.f, abs=1e-6)


@each_kernel
@each_seed
def test_swapping_the_labels_negates_f(kernel, seed):
    data, settings = problem(seed, kernel)
    assert solved(replace(data, y=1 - data.y), settings).f == approx(-solved(data, settings).f, abs=1e-7)


def edited(data, settings, rng, snap):
    """Return the problem after one random edit. Snapped points make ties and duplicates common."""
    row, kernel = rng.integers(len(data), size=1), settings.kernel
    place = np.round(rng.normal(0, 1.5, 2)) if snap else rng.normal(size=2)
    data_edits = [
        data.moving(row, place),
        data.moving(row, place),
        data.adding(place, rng.choice([0, 1])),
        data.without(row if len(data) > 4 else row[:0]),
        data.without(np.array([len(data) - 1])).adding(place, 1),
        data.labelling(row, 1 - data.y[row]),
        replace(data, test=rng.random(len(data)) < 0.15),
    ]
    changes = [
        {"cost": 10 ** rng.uniform(-2, 3)},
        {"cost": 2.0 ** rng.integers(-3, 4)},
        {"gamma": float(np.clip((settings.gamma or 1) * 2 ** rng.normal(), 0.1, 3))},
        {"hard_margin": rng.random() < 0.3},
        {"slack_exponent": rng.choice([1, 1, 1, 1.5, 2])},
        {"balanced": rng.random() < 0.3, "epsilon": rng.choice([0, 0.1, 0.5])},
        {"trade_off": "budget" if rng.random() < 0.2 else "cost", "budget": len(data) * rng.uniform(0.3, 1)},
    ]
    if rng.random() < 0.65:
        return data_edits[rng.integers(len(data_edits))], settings
    change = changes[rng.integers(len(changes))]
    if "gamma" in change:
        return data, replace(settings, kernel=kernel.with_gamma(change["gamma"]))
    applicable = {name: value for name, value in change.items() if hasattr(settings.formulation, name)}
    return data, settings.with_formulation_values(**applicable)


@pytest.mark.parametrize("kernel", [*DEFINITE_KERNELS, Sigmoid(0.5)], ids=lambda kernel: kernel.name)
@each_seed
def test_a_warm_fit_after_any_edits_equals_a_cold_one(kernel, seed):
    rng, snap, fitter = np.random.default_rng(seed), seed % 2, MachineFitter()
    data, settings = (
        (wave if seed % 4 > 1 else cloud)(seed, 16),
        at(1, kernel, "regress" if seed % 4 > 1 else "classify"),
    )
    data = replace(data, x=np.round(data.x), y=np.round(data.y)) if snap else data
    for _ in range(40):
        (data, settings), commit = edited(data, settings, rng, snap), rng.random() < 0.5
        try:
            warm = fitter.fit(data, settings, commit=commit)
        except SettingError:
            with pytest.raises(SettingError, match="budget"):
                fit_machine(data, settings)
            continue
        assert faults(data, settings, warm) == []
        if commit:
            cold = fit_machine(data, settings)
            assert warm.verdict is cold.verdict
            if cold.solved:
                assert warm.solution.f == approx(cold.solution.f, abs=1e-6)
                assert warm.solution.mu == approx(cold.solution.mu, abs=1e-6 * np.abs(cold.solution.mu).max())
                assert list(warm.solution.states) == list(cold.solution.states)
                assert note_sentences(warm.solution) == note_sentences(cold.solution)


@pytest.mark.parametrize("seed", range(40))
def test_uniqueness_agrees_with_linear_programming(seed):
    rng = np.random.default_rng(seed)
    data = Dataset.of_targets(rng.integers(-2, 3, (9, 2)), [1, -1, *rng.choice([-1, 1], 7)])
    solution = solved(data, at(2.0 ** rng.integers(-2, 3)))
    # Every optimal μ has the same β, the same Σμ and Σμy = 0.
    kept = np.vstack([data.x.T * data.targets, data.targets, np.ones(9)])
    direction, bounds = rng.normal(size=9), (0, solution.cost)
    ends = [linprog(sign * direction, A_eq=kept, b_eq=kept @ solution.mu, bounds=bounds).x for sign in (1, -1)]
    assert solution.mu_unique == np.allclose(*ends, atol=1e-6)
    nearest = linprog(solution.mu, A_eq=kept, b_eq=kept @ solution.mu, bounds=bounds)
    assert nearest.fun == approx(solution.mu @ solution.mu)


# Each of these once had a wrong verdict.
FOUND = (63, 384, 447, 1645, 1698, 2310, 2415, 4805, 5033, 9972, 11965, 16520)
FOUND_VARIED = (8933, 12251)


def test_no_random_problem_with_a_nu_one_class_or_several_classes_is_misjudged():
    seeds = (*range(200), *FOUND_VARIED)
    outcomes = {seed: stress.outcome(seed, stress.other_kernel_for(seed), is_varied=True) for seed in seeds}
    assert {seed: found for seed, (_, found) in outcomes.items() if found} == {}
    assert sum(verdict == "optimal" for verdict, _ in outcomes.values()) > 90


def test_no_random_or_degenerate_problem_is_misjudged():
    outcomes = {seed: stress.outcome(seed, stress.other_kernel_for(seed)) for seed in range(300)}
    outcomes |= {seed: stress.outcome(seed) for seed in FOUND}
    assert {seed: found for seed, (_, found) in outcomes.items() if found} == {}
    assert sum(verdict == "stopped" for verdict, _ in outcomes.values()) < 25
