"""Leave-one-out must equal a cold fit without each point, whatever shortcuts it takes."""

from dataclasses import replace

import numpy as np
import pytest

from svmstudio.core.dataset import Dataset
from svmstudio.core.defaults import learnt_from_training, rederived
from svmstudio.core.errors import DataError
from svmstudio.core.fitting import fit
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.formulations.epsilon_svr import EpsilonSVR
from svmstudio.core.formulations.nu_svc import NuClassification
from svmstudio.core.formulations.nu_svr import NuRegression
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.kernels.sigmoid import Sigmoid
from svmstudio.core.settings import Settings
from svmstudio.core.tuning.capacity import squared_radius
from svmstudio.core.tuning.fold_fits import FoldFits
from svmstudio.core.tuning.fold_task import FoldTask, task_steps
from svmstudio.core.tuning.grid import Grid
from svmstudio.core.tuning.scores import RowPredictions
from svmstudio.core.tuning.validation import Folds, Validation
from svmstudio.project.samples import SAMPLES
from tests.grids import searched
from tests.texts import text_project

MOONS = SAMPLES["moons"].generate(25, 0.6)
THREE = SAMPLES["three_clusters"].generate(22, 1.5)
WAVE = SAMPLES["wave"].generate(20)
TEXTS = text_project()
SOFT = Settings(RBF(0.5), CSVC(cost=10))
CASES = {
    "soft": (MOONS, SOFT, True),
    "hard": (MOONS, Settings(RBF(2), CSVC(hard_margin=True)), True),
    "squared slack": (MOONS, SOFT.with_formulation_values(slack_exponent=2), True),
    "weights": (MOONS, SOFT.with_formulation_values(class_weights=(1, 3)), True),
    "budget": (MOONS, SOFT.with_formulation_values(trade_off="budget", budget=4), True),
    "one-vs-one": (THREE, SOFT, True),
    "one-vs-rest": (THREE, replace(SOFT, multiclass="ovr"), True),
    "tube": (WAVE, Settings(RBF(0.5), EpsilonSVR(epsilon=0.3)), True),
    "none free": (SAMPLES["moons"].generate(12).without([0]), Settings(Linear(), CSVC(cost=1e-2)), False),
    "balanced": (THREE, SOFT.with_formulation_values(balanced=True), False),
    "nu": (MOONS, Settings(RBF(0.5), NuClassification(0.43)), False),
    "nu regression": (WAVE, Settings(RBF(0.5), NuRegression(nu=0.33)), False),
    "scaled": (MOONS, rederived(SOFT, MOONS, "standard"), False),
    "derived gamma": (MOONS, rederived(replace(SOFT, gamma_is_derived=True), MOONS), False),
    "indefinite": (MOONS, Settings(Sigmoid(0.3)), False),
    "texts": (TEXTS.data, TEXTS.settings, False),
}


@pytest.mark.parametrize("name", CASES)
def test_it_equals_cold_fits_and_refits_only_the_support_vectors_where_that_is_exact(name):
    data, settings, has_shortcut = CASES[name]
    fits = FoldFits(Folds(data, settings, Validation(method="loo")), Grid())
    (result,) = filter(None, fits.results())
    f = []
    for row in range(len(data)):
        fold_data, learnt = learnt_from_training(replace(data, test=np.arange(len(data)) == row), settings)
        model = fit(fold_data, learnt, diagnose=False)
        f.append(np.atleast_1d(model.decision_function(fold_data.x)[row]))
    expected = RowPredictions.of(data, np.array(f), model.sides)
    assert result.predictions.ranking == pytest.approx(expected.ranking, abs=1e-5)
    assert result.predictions.predicted == pytest.approx(expected.predicted, abs=1e-5)
    support = fit(data, settings, diagnose=False).support_count
    assert fits.refitted == (support if has_shortcut else len(data))
    assert support < len(data) or not has_shortcut


def test_a_lone_point_of_a_class_is_named_and_a_missing_hard_margin_has_no_score():
    with pytest.raises(DataError, match="has 1 training point, fewer than the 2 that leave-one-out needs"):
        searched(Dataset.of([[0], [1], [2]], [0, 0, 1]), Settings(), {}, method="loo")
    assert searched(MOONS, Settings(Linear(), CSVC(hard_margin=True)), {}, method="loo").unsolved


@pytest.mark.parametrize(
    ("points", "kernel", "expected"),
    [
        ([[100, 0], [106, 0], [103, 1], [104, -2]], Linear(), 9),
        ([[0, 0], [2, 0], [1, 3**0.5], [1, 1]], Linear(), 4 / 3),
        ([[0, 0], [1, 0]], RBF(1), (1 - np.exp(-1)) / 2),
        ([[1, 1], [1, 1]], Linear(), 0),
    ],
)
def test_the_smallest_ball(points, kernel, expected):
    data = Dataset.of(points, np.arange(len(points)) % 2).adding([1e3, 1e3], 0, test=True)
    assert squared_radius(data, Settings(kernel)) == pytest.approx(expected, abs=1e-9)


def test_no_further_row_is_left_out_once_no_model_is_left_to_score(monkeypatch):
    """Such work would yield no step, so it would show no progress and heed no Cancel."""
    data = Dataset.of([[0], [1], [4], [5], [6], [7], [8], [9]], [0, 0, 1, 1, 1, 1, 1, 1])
    # This ν needs both points of the smaller class.
    folds = Folds(data, rederived(Settings(RBF(), NuClassification(0.4)), data, "standard"), Validation(method="loo"))
    asked = []
    monkeypatch.setattr(folds, "learnt", lambda fold: asked.append(fold) or Folds.learnt(folds, fold))
    steps = task_steps(folds, Grid(), FoldTask(0, [()], range(len(data))), lambda: False)
    assert [step.result.predictions for step in steps if step.result] == [None]
    assert asked == [0]
