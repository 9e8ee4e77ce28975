"""Each quick start is feasible, and near enough to the optimum to be worth having."""

import itertools
from dataclasses import replace

import numpy as np
import pytest

from svmstudio.core import features
from svmstudio.core.dataset import Dataset
from svmstudio.core.fitting import fit
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.formulations.epsilon_svr import EpsilonSVR
from svmstudio.core.formulations.nu_svc import NuClassification
from svmstudio.core.formulations.nu_svr import NuRegression
from svmstudio.core.formulations.one_class import OneClass
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.kkt import is_balanced
from svmstudio.core.settings import Settings
from svmstudio.core.solver import gram as gram_module
from svmstudio.core.solver import row_cache
from svmstudio.core.solver.control import Cancelled, SolveControl
from svmstudio.core.solver.gram import Gram
from svmstudio.core.solver.starts import pairs
from svmstudio.core.solver.starts.cold import cold_start
from svmstudio.core.solver.starts.interior import interior_start
from svmstudio.core.solver.starts.pairs import pair_start
from svmstudio.core.solver.starts.repeats import MergedProblem
from svmstudio.core.solver.state import SolverState
from tests.core.fitting import stress
from tests.core.fitting.recheck import model_faults

FORMULATIONS = [
    CSVC(),
    CSVC(class_weights=(0.1, 0.7)),
    EpsilonSVR(),
    NuClassification(0.7),
    NuRegression(),
    OneClass(nu=0.3),
]


def table(formulation, *, rounded=False):
    rng = np.random.default_rng(0)
    x = rng.normal(2, 1, (700, 3))
    y = x @ [1, -1, 0.5] - 1 + rng.normal(size=len(x))
    if rounded:
        x = x.round()
    if rounded or formulation.task == "classify":
        y = np.sign(y)
    data = Dataset.unlabelled(x) if formulation.task == "novelty" else Dataset.of_targets(x, y, task=formulation.task)
    return replace(data, test=np.arange(len(x)) % 5 == 0)


def problem(kernel, formulation, data):
    dual = formulation.dual(data)
    points = data.x if dual.rows is None else data.x[dual.rows]
    return Gram.of(kernel, points, lambda: None, sums_to_zero=dual.sums_to_zero), dual


def assert_near_optimum(state, violation):
    assert np.all((state.dual.low <= state.a) & (state.a <= state.dual.high))
    assert is_balanced(state.dual, state.a)
    assert state.u == pytest.approx(state.gram.product(state.a), abs=1e-8)
    assert state.violation() <= violation * state.dual.unit


@pytest.mark.parametrize("formulation", FORMULATIONS)
def test_the_interior_point_start(formulation):
    state = interior_start(*problem(Linear(), formulation, table(formulation)))
    assert_near_optimum(state, 0.2 * (1 if formulation.task != "novelty" else np.abs(state.u).max()))
    assert np.count_nonzero(state.free()) < 12


@pytest.mark.parametrize("formulation", FORMULATIONS[:3])
def test_the_start_from_pairs(formulation):
    assert_near_optimum(pair_start(*problem(RBF(0.3), formulation, table(formulation)), SolveControl()), 0.05)


@pytest.fixture
def short_shortlists(monkeypatch):
    """Make the table of 700 rows count as one whose K is costly, and too large for the cache."""
    monkeypatch.setattr(row_cache, "CACHE_BYTES", 8 * 300**2)
    monkeypatch.setattr(gram_module, "LEAST_VALUES_OF_COSTLY_ROW", 0)
    monkeypatch.setattr(gram_module, "LEAST_UNCACHED_ENTRIES", 0)
    monkeypatch.setattr(pairs, "FEWEST_ROWS_FOR_SHORTLISTS", 0)
    monkeypatch.setattr(pairs, "FIRST_SHORTLIST_SIZE", 100)
    monkeypatch.setattr(pairs, "SHORTLIST_SIZE", 300)


@pytest.mark.parametrize("formulation", FORMULATIONS[:3])
def test_shortlists_alone_come_near_the_optimum(formulation, short_shortlists):
    data = table(formulation)
    gram, dual = problem(RBF(0.3), formulation, data)
    state = SolverState.at(gram, dual, np.zeros(len(gram)))
    pairs._approach_by_shortlists(state, SolveControl())
    settings = Settings(RBF(0.3), formulation)
    model = fit(data, settings)
    assert not model_faults(data, settings, model)
    assert_near_optimum(state, 3)
    assert dual.gain(state.a) - state.a @ state.u / 2 > 0.97 * model.machines[0].solution.dual_objective


@pytest.mark.parametrize("polls", [0, 3, 8, 12])
def test_a_start_that_is_cancelled_among_shortlists_is_whole(polls, short_shortlists):
    counter = itertools.count()
    control = SolveControl(lambda: next(counter) == polls)
    gram, dual = problem(RBF(0.3), CSVC(), table(CSVC()))
    gram.poll = control.poll
    with pytest.raises(Cancelled) as cancelled:
        pair_start(gram, dual, control)
    assert cancelled.value.state.gram is gram
    assert_near_optimum(cancelled.value.state, np.inf)


def test_a_product_that_is_needed_once_uses_the_cache_and_adds_nothing_to_it(short_shortlists):
    gram, _ = problem(RBF(0.3), CSVC(), table(CSVC()))
    rows = np.arange(0, 700, 7)
    a = np.random.default_rng(0).normal(size=len(rows))
    gram.times(rows[::3], a[::3])
    assert gram.times_once(rows, a) == pytest.approx(a @ gram.rows(rows), abs=1e-12)
    assert len(gram._cache.missing(rows)) == len(rows) - len(rows[::3])


def test_pairs_also_start_a_problem_whose_repeats_are_merged():
    merged = MergedProblem.of(*problem(RBF(0.3), CSVC(cost=0.2), table(CSVC(), rounded=True)))
    assert_near_optimum(pair_start(merged.gram, merged.dual, SolveControl()), 0.05)


def test_pairs_give_up_on_an_ill_conditioned_problem():
    formulation = CSVC(cost=1e6)
    assert pair_start(*problem(RBF(0.3), formulation, table(formulation)), SolveControl()) is None


@pytest.mark.parametrize("formulation", FORMULATIONS)
def test_repeated_rows_are_solved_as_one(formulation):
    data = table(formulation, rounded=True)
    gram, dual = problem(RBF(0.3), formulation, data)
    assert len(MergedProblem.of(gram, dual).gram) < len(gram) / 3
    assert_near_optimum(cold_start(gram, dual, SolveControl()), 1e-8)
    settings = Settings(RBF(0.3), formulation)
    model = fit(data, settings)
    assert model.solved
    assert not model_faults(data, settings, model)


def test_rows_that_differ_below_the_rounding_of_their_sum_are_not_repeats():
    groups = features.duplicate_groups(np.array([[1e20, 1], [1e20, 2], [1e20, 1]]))
    assert groups[0] == groups[2] != groups[1]


def test_wide_points_have_all_of_k_computed_at_once():
    x = np.random.default_rng(0).normal(size=(300, 5100))
    gram = Gram.of(Linear(), x, lambda: None, sums_to_zero=False)
    gram.compute_all_if_wide()
    assert np.allclose(gram.block(np.arange(300)), x @ x.T)


@pytest.mark.parametrize("seed", range(stress.FIRST_LARGE_SEED, stress.FIRST_LARGE_SEED + 20))
def test_larger_random_problems(seed):
    assert not stress.outcome(seed, is_varied=seed % 2)[1]
