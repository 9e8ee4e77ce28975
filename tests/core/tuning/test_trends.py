from dataclasses import replace

import numpy as np
import pytest

from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.settings import Settings
from svmstudio.core.solver import step
from svmstudio.core.tuning import sweep, trends
from svmstudio.core.tuning.sweep import ParameterSweep
from svmstudio.core.tuning.trends import Trends
from svmstudio.project.samples import SAMPLES

MOONS = SAMPLES["moons"].generate(600, 0.6)
COSTS = [CSVC().with_cost(cost) for cost in (0.03, 0.1, 0.3, 1, 3)]
FOLDS = np.arange(len(MOONS)) % 5


@pytest.fixture
def second_fold(monkeypatch):
    """Return a function that gives the second fold's f and its number of steps, after the first fold of some data."""
    steps = []
    take = step._WorkingSetStep.take
    monkeypatch.setattr(step._WorkingSetStep, "take", lambda *arguments: steps.append(1) or take(*arguments))

    def run(first_data):
        known = Trends()
        if first_data:
            list(ParameterSweep(first_data, Settings(RBF(0.1))).over(COSTS, FOLDS == 0, known))
        steps.clear()
        return [model.f for model in ParameterSweep(MOONS, Settings(RBF(0.1))).over(COSTS, FOLDS == 1, known)], len(
            steps
        )

    return run


def test_smo_and_the_last_fold_each_save_steps_and_change_no_solution(second_fold, monkeypatch):
    with_smo = second_fold(None)
    monkeypatch.setattr(sweep, "pair_start_from", lambda last, _: last)
    plain_f, plain_steps = second_fold(None)
    for f, steps in (with_smo, second_fold(MOONS)):
        assert np.allclose(f, plain_f, rtol=0, atol=1e-6)
        assert steps < plain_steps


def test_a_misleading_fold_changes_no_solution(second_fold):
    assert np.allclose(second_fold(replace(MOONS, y=1 - MOONS.y))[0], second_fold(None)[0], rtol=0, atol=1e-6)


def test_trends_keep_to_their_memory(monkeypatch):
    monkeypatch.setattr(trends, "MOST_VALUES", len(MOONS))
    known = Trends()
    (model,) = ParameterSweep(MOONS, Settings(RBF(0.1))).over(COSTS[:1], FOLDS == 0)
    for key in "ab":
        known.add(key, None, model.machines[0].state)
    assert known.take("a")
    assert not known.take("b")
