import itertools

import numpy as np
import pytest

from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import DataError
from svmstudio.core.findings import State
from svmstudio.core.fitting import fit_machine
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.formulations.epsilon_svr import EpsilonSVR
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.kernels.sigmoid import Sigmoid
from svmstudio.core.settings import Settings
from svmstudio.core.tuning import path_tracing
from svmstudio.core.tuning.path_tracing import trace_path
from svmstudio.core.tuning.splits import holding_out
from svmstudio.project.samples import SAMPLES

LINEAR = Settings(Linear())
MOONS = SAMPLES["moons"].generate(24, 0.7)
SQUARE = Dataset.of_targets([[0, 0], [0, 1], [1, 0], [1, 1]], [-1, -1, 1, 1])
CASES = {
    "linear": (SAMPLES["overlapping"].generate(20, 1.3), LINEAR),
    "rbf, held out": (holding_out(MOONS, 0.2, 0), Settings()),
    "weighted": (MOONS, Settings(Polynomial(degree=2), CSVC(class_weights=(1, 2.5)))),
    "squared slack": (MOONS, Settings(Linear(), CSVC(slack_exponent=2))),
    "regression": (SAMPLES["wave"].generate(15), Settings(RBF(), EpsilonSVR())),
    "duplicates": (MOONS.adding(MOONS.x[:6], MOONS.y[:6]), LINEAR),
    "not unique": (SQUARE, LINEAR),
}


def traced(data, settings):
    *_, path = trace_path(data, settings)
    return path


@pytest.mark.parametrize("name", CASES)
def test_the_path_agrees_with_cold_solves(name):
    data, settings = CASES[name]
    path = traced(data, settings)
    assert (path.progress, path.unsolved) == (1, 0)
    for step in range(0, len(path.costs), 16):
        cold = fit_machine(path.data, settings.with_cost(path.costs[step])).solution
        assert path.shares[step] == pytest.approx(cold.mu / cold.bounds, abs=1e-5)
        assert path.widths[step] == pytest.approx(cold.width, rel=1e-6)
        assert (path.support[step], path.errors[step]) == (cold.n_support, cold.errors)

    # Replaying the changes gives the states just before and after each of them, and at costs between.
    marks = np.array([change.cost for change in path.changes])
    probes = np.concatenate([marks[::3] * 1.0003, marks[1::3] / 1.0003, np.geomspace(*path.costs[[1, -2]], 9)])
    for cost in (cost for cost in probes if np.abs(marks / cost - 1).min() > 2e-4):
        cold = fit_machine(path.data, settings.with_cost(cost)).solution
        states = {change.row: change.before for change in reversed(path.changes)}
        states |= {change.row: change.after for change in path.changes if change.cost < cost}
        assert states == {row: cold.states[row] if cold.mu[row] else State.OUTSIDE for row in states}
        counts = path.counts()
        assert counts[np.searchsorted(counts[:, 0], cost), 1:].tolist() == [cold.n_support, cold.errors]


def test_a_change_is_placed_exactly():
    # The hard margin has μ = 2/d² for two points a distance d apart.
    path = traced(Dataset.of_targets([[0], [3]], [-1, 1]), LINEAR)
    assert [(change.before, change.after) for change in path.changes] == [(State.BOUND, State.FREE)] * 2
    assert [path.hard_cost, path.changes[0].cost] == pytest.approx([2 / 9, 2 / 9], rel=1e-7)
    assert [2 / 9, 1] in [pytest.approx(corner) for corner in path.share_curve(0).tolist()]


@pytest.mark.parametrize(
    ("data", "settings"),
    [
        (SAMPLES["outlier"].generate(), Settings(Linear(), CSVC(class_weights=(3, 0.5)))),
        (SQUARE.adding([[0, 0.9], [1, 0.8]], [0, 1]), LINEAR),
        (SAMPLES["line"].generate(12, 0.05), Settings(Linear(), EpsilonSVR(epsilon=0.3))),
    ],
)
def test_slack_ends_exactly_where_the_hard_margin_is_marked(data, settings):
    cost = traced(data, settings).hard_cost
    below, above = (fit_machine(data, settings.with_cost(cost * factor)).solution for factor in (0.999, 1.001))
    assert above.slack.max() < 1e-8 < below.slack.max()


def test_no_hard_margin_is_claimed_where_there_is_none():
    assert traced(*CASES["linear"]).hard_cost is None
    assert traced(SQUARE, Settings(Linear(), CSVC(slack_exponent=2))).hard_cost is None


def test_changes_are_left_out_for_an_indefinite_kernel_and_for_many_points(monkeypatch):
    assert traced(MOONS, Settings(Sigmoid())).changes is None
    monkeypatch.setattr(path_tracing, "MOST_LOCATED", 10)
    path = traced(MOONS, LINEAR)
    assert (path.changes, path.progress, path.unsolved) == (None, 1, 0)


def test_cancel_ends_the_path_early():
    polls = itertools.count()
    *_, path = trace_path(MOONS, LINEAR, cancelled=lambda: next(polls) > 50)
    assert 0 < path.progress < 1


def test_one_class_has_no_path():
    with pytest.raises(DataError, match="too few"):
        traced(Dataset.of_targets([[0], [1]], [1, 1]), LINEAR)
