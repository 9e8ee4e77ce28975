"""Cross-validation of several classes, of the ν forms and of novelty detection."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import make_blobs
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC, NuSVC, NuSVR, OneClassSVM

from svmstudio.core.dataset import NOVELTY_CLASSES, Dataset
from svmstudio.core.errors import DataError
from svmstudio.core.fitting import fit
from svmstudio.core.formulations import nu_svc, nu_svr
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.formulations.nu import NU
from svmstudio.core.formulations.one_class import OneClass
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.settings import Settings
from svmstudio.core.tuning.axes import usual_axis, with_tuned
from svmstudio.core.tuning.splits import holding_out
from svmstudio.project.samples import SAMPLES
from tests.grids import searched

X, Y = make_blobs([30, 18, 24, 12], cluster_std=2.5, random_state=3)
BLOBS = Dataset.of(X / 3, Y, class_names=tuple("abcd"))
MOONS = SAMPLES["moons"].generate(83, 0.6)
RNG = np.random.default_rng(0)
CLOUD = Dataset.of(
    np.vstack([RNG.normal(size=(61, 2)), RNG.uniform(-5, 5, (10, 2))]),
    [1] * 61 + [0] * 10,
    task="novelty",
    class_names=NOVELTY_CLASSES,
)
COSTS = {"cost": (0.3, 3.0, 30.0), "gamma": (0.4, 2.0)}
NUS = {"nu": (0.31, 0.37, 0.43), "gamma": (0.4, 2.0)}
NU_SVC = Settings(RBF(), nu_svc.NuClassification())
TOL = {"tol": 1e-8}


def finished(data, settings, grid):
    return searched(data, settings, grid, folds=4, seed=2)


@pytest.mark.parametrize(
    ("data", "settings", "grid", "peer"),
    [
        (BLOBS, Settings(), COSTS, lambda c, gamma: SVC(C=c, gamma=gamma, **TOL)),
        (
            BLOBS,
            Settings(RBF(), CSVC(balanced=True)),
            COSTS,
            lambda c, gamma: SVC(C=c, gamma=gamma, class_weight="balanced", **TOL),
        ),
        (BLOBS, Settings(multiclass="ovr"), COSTS, lambda c, gamma: OneVsRestClassifier(SVC(C=c, gamma=gamma, **TOL))),
        (BLOBS, NU_SVC, NUS, lambda nu, gamma: NuSVC(nu=nu, gamma=gamma, **TOL)),
        (MOONS, NU_SVC, NUS, lambda nu, gamma: NuSVC(nu=nu, gamma=gamma, **TOL)),
        (
            SAMPLES["wave"].generate(),
            Settings(RBF(), nu_svr.NuRegression(nu=0.33)),
            COSTS,
            lambda c, gamma: NuSVR(C=c, nu=0.33, gamma=gamma, **TOL),
        ),
        (CLOUD, Settings(RBF(), OneClass()), NUS, lambda nu, gamma: OneClassSVM(nu=nu, gamma=gamma, **TOL)),
    ],
)
def test_scores_agree_with_scikit_learn_on_the_same_folds(data, settings, grid, peer):
    search = finished(data, settings, grid)
    scoring = {"classify": "accuracy", "regress": "neg_mean_squared_error", "novelty": "balanced_accuracy"}[data.task]
    y = data.y if data.is_multiclass else data.targets
    folds = PredefinedSplit(search.folds)
    expected = [
        [cross_val_score(peer(value, gamma), data.x, y, cv=folds, scoring=scoring).mean() for gamma in grid["gamma"]]
        for value in search.grid.axes[0].values
    ]
    assert search.merits == pytest.approx(np.array(expected), rel=1e-3)
    assert type(search.grid.settings_at(search.best, settings).formulation) is type(settings.formulation)


@pytest.mark.parametrize(("rule", "greatest"), [("ovo", 2 * 12 / 42), ("ovr", 2 * 12 / 84)])
def test_the_values_of_nu_span_what_every_machine_allows(rule, greatest):
    settings = replace(NU_SVC, multiclass=rule)
    values = usual_axis(BLOBS, settings, NU, 3).values
    assert values[::9] == pytest.approx([0.01 * greatest, 0.9 * greatest], rel=0.02)
    assert fit(BLOBS, with_tuned(settings, values[9])).solved


def test_a_nu_that_gives_no_boundary_has_no_score_and_ties_go_to_the_larger_nu():
    settings = Settings(Linear(), nu_svc.NuClassification())
    search = finished(MOONS, settings, {"nu": (0.01, 0.7, 1.0)})
    assert search.unsolved.tolist() == [True, False, True]
    assert replace(search, fold_scores=np.full((3, 1), 0.9)).best == (2,)


def test_an_empty_class_is_ignored_and_a_small_one_is_named():
    with_empty = replace(BLOBS, y=BLOBS.y + 1, class_names=tuple("zabcd"))
    assert np.array_equal(finished(with_empty, Settings(), COSTS).scores, finished(BLOBS, Settings(), COSTS).scores)
    with pytest.raises(DataError, match="Class z has 1 training point,"):
        finished(with_empty.adding([0, 0], 0), Settings(), COSTS)


def test_novelty_needs_labels_and_holds_out_a_share_of_each():
    with pytest.raises(DataError, match="labelled novel"):
        finished(Dataset.unlabelled(CLOUD.x), Settings(RBF(), OneClass()), NUS)
    split = holding_out(CLOUD, 0.3, seed=0)
    assert np.bincount(split.y[split.test]).tolist() == [3, 18]
