import itertools
from dataclasses import replace

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_score
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC, SVR

from svmstudio.core.dataset import Dataset
from svmstudio.core.defaults import rederived
from svmstudio.core.errors import DataError
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.formulations.epsilon_svr import EpsilonSVR
from svmstudio.core.kernels.base import GAMMA
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.point_tags import PointTags
from svmstudio.core.settings import Settings
from svmstudio.core.solver.gram import Gram
from svmstudio.core.tuning import time_limit
from svmstudio.core.tuning.axes import usual_axis
from svmstudio.core.tuning.cross_validation import cross_validate
from svmstudio.core.tuning.grid import Search
from svmstudio.core.tuning.scores import ACCURACY
from svmstudio.core.tuning.splits import holding_out
from svmstudio.core.tuning.validation import Validation
from svmstudio.project.project import Project
from svmstudio.project.samples import SAMPLES
from svmstudio.project.searched import grid_of, with_tuning
from tests.grids import grid_for, searched

VALUES = {"cost": (0.3, 3.0, 30.0), "gamma": (0.2, 2.0)}
GRID = grid_for(Settings(), **VALUES)
MOONS = SAMPLES["moons"].generate(83, 0.6)
SCALERS = {"none": "passthrough", "standard": StandardScaler(), "range": MinMaxScaler((-1, 1))}


def finished(data, settings, values=VALUES):
    return searched(data, settings, values, folds=4, seed=2)


def peer_scores(data, search, scale, model, scoring=None):
    choices = {"svm__C": VALUES["cost"], "svm__gamma": VALUES["gamma"]}
    pipeline = Pipeline([("scale", SCALERS[scale]), ("svm", model)])
    peer = GridSearchCV(pipeline, choices, cv=PredefinedSplit(search.folds), scoring=scoring, refit=False)
    return peer.fit(data.x, data.targets).cv_results_["mean_test_score"].reshape(GRID.shape)


@pytest.mark.parametrize("scale", SCALERS)
@pytest.mark.parametrize(
    ("data", "settings", "model"),
    [
        (MOONS, Settings(), SVC()),
        (MOONS, Settings(Polynomial(degree=2, coef0=1), CSVC(hard_margin=True)), SVC(kernel="poly", degree=2, coef0=1)),
        (SAMPLES["imbalanced"].generate(), Settings(RBF(), CSVC(balanced=True)), SVC(class_weight="balanced")),
        (MOONS, Settings(RBF(), CSVC(class_weights=(1, 4), trade_off="budget")), SVC(class_weight={-1: 1, 1: 4})),
    ],
)
def test_accuracies_agree_with_scikit_learn_on_the_same_folds(data, settings, model, scale):
    search = finished(data, rederived(settings, data, scale))
    assert search.scores == pytest.approx(peer_scores(data, search, scale, model.set_params(tol=1e-6)))


@pytest.mark.parametrize("scale", SCALERS)
def test_squared_errors_agree_with_scikit_learn_on_the_same_folds(scale):
    data = SAMPLES["wave"].generate()
    search = finished(data, rederived(Settings(RBF(), EpsilonSVR()), data, scale))
    expected = -peer_scores(data, search, scale, SVR(tol=1e-7), "neg_mean_squared_error")
    assert search.scores == pytest.approx(expected, rel=1e-3)
    assert search.scores[search.best] == search.scores.min()


def test_held_out_rows_play_no_part():
    split = holding_out(MOONS, 0.3, seed=0)
    spoilt = split.moving(np.flatnonzero(split.test), 1e6)
    searches = []
    for data in (spoilt, split.training):
        settings = rederived(Settings(), data, "standard")
        searches.append(finished(data, settings, {"cost": [1], "gamma": usual_axis(data, settings, GAMMA).values}))
    assert searches[0].grid == searches[1].grid
    assert np.array_equal(searches[0].scores, searches[1].scores)


def test_cells_stream_with_their_final_scores_and_cancel_ends_the_search():
    *earlier, last = cross_validate(MOONS, Settings(), GRID, Validation(4))
    assert {int(np.isfinite(search.scores).sum()) for search in earlier} == set(range(7))
    assert all(np.all(np.isnan(search.scores) | (search.scores == last.scores)) for search in earlier)
    assert last.progress == 1
    polls = itertools.count()
    *_, cut = cross_validate(MOONS, Settings(), GRID, Validation(4), cancelled=lambda: next(polls) > 30)
    assert cut.progress < 1
    assert not cut.unsolved.any()


def test_a_cell_that_cannot_be_solved_has_no_score():
    search = finished(MOONS, Settings(Polynomial(degree=9, coef0=1)), {"cost": [1], "gamma": (0.01, 1e6, 1e60)})
    assert search.unsolved.tolist() == np.isnan(search.scores).tolist() == [[False, True, True]]
    assert (search.best, search.progress) == ((0, 0), 1)


def test_a_solve_that_runs_out_of_time_is_given_up(monkeypatch):
    monkeypatch.setattr(time_limit, "SECONDS", -1e3)
    search = finished(MOONS, Settings())
    assert search.unsolved.all()
    assert (search.best, search.progress) == (None, 1)


def scored(scores):
    scores = np.array(scores)
    return Search(GRID, Validation(), np.zeros(0), ACCURACY, 0.5, scores[..., None], np.zeros(scores.shape, bool), 1.0)


def test_ties_go_to_the_smaller_cost_and_then_the_smaller_gamma():
    assert scored([[0.1, 0.3], [0.1 + 0.2, 0.3], [0.3, 0.2]]).best == (0, 1)
    assert scored([[0.1, np.nan], [0.3, 0.1 + 0.2], [0.3, 0.2]]).best == (1, 0)


def test_a_score_that_still_rises_at_the_edge_says_which_way_to_move_the_grid():
    assert scored([[0.1, 0.1], [0.2, 0.1], [0.3, 0.2]]).improving_edge == (1, -1)
    assert scored([[0.3, 0.3], [0.3, 0.3], [0.3, 0.3]]).improving_edge == (0, 0)


def test_the_usual_grid():
    costs, gammas = grid_of(Project(MOONS, Settings(RBF(77), CSVC(cost=77)))).axes
    assert costs.values[::9] == pytest.approx([1e-2, 1e3])
    assert gammas.values[::9] == pytest.approx(np.array([1e-2, 1e2]) / (2 * MOONS.x.var()))
    assert grid_of(Project(MOONS, Settings(Linear()))).shape == (10,)
    prices = Project.opening(Dataset.of_targets([[0], [1]], [1e5, 3e5], task="regress"))
    assert grid_of(with_tuning(prices, shift=(1, 0))).axes[0].values[::9] == pytest.approx([1e4, 1e9])


@pytest.mark.parametrize(
    ("score", "theirs", "theirs_of_several"),
    [
        ("balanced-accuracy", "balanced_accuracy", "balanced_accuracy"),
        ("f1", "f1", "f1_macro"),
        ("auc", "roc_auc", None),
    ],
)
def test_the_other_scores_their_spreads_and_the_guess_agree_with_scikit_learn(score, theirs, theirs_of_several):
    def mean_area(model, x, y):
        return roc_auc_score(np.eye(3)[y], model.decision_function(x))

    three = SAMPLES["three_clusters"].generate(60, 2.5)
    for data, scoring in ((SAMPLES["imbalanced"].generate(90, 2), theirs), (three, theirs_of_several or mean_area)):
        search = searched(data, Settings(RBF(0.5)), {"cost": [2]}, folds=3, score=score)
        folds = PredefinedSplit(search.folds)
        expected = cross_val_score(SVC(C=2, gamma=0.5, tol=1e-8), data.x, data.y, cv=folds, scoring=scoring)
        assert (search.scores[0], search.spread((0,))) == pytest.approx((expected.mean(), expected.std(ddof=1)))
        guess = DummyClassifier(strategy="constant", constant=np.bincount(data.y).argmax())
        guessed = 0.5 if score == "auc" else cross_val_score(guess, data.x, data.y, cv=folds, scoring=scoring).mean()
        assert search.baseline == pytest.approx(guessed)


def test_any_parameters_can_be_searched_together():
    data = SAMPLES["wave"].generate(30)
    settings = Settings(Polynomial(gamma=0.1, coef0=1), EpsilonSVR())
    search = searched(data, settings, {"cost": (2, 0.5), "degree": (1, 3), "epsilon": (0.3, 0.05)}, folds=3)
    for cell in np.ndindex(2, 2, 2):
        cost, degree, epsilon = (axis.values[place] for axis, place in zip(search.grid.axes, cell, strict=True))
        peer = SVR(kernel="poly", gamma=0.1, coef0=1, C=cost, degree=degree, epsilon=epsilon, tol=1e-8)
        errors = cross_val_score(
            peer, data.x, data.y, cv=PredefinedSplit(search.folds), scoring="neg_mean_squared_error"
        )
        assert search.scores[cell] == pytest.approx(-errors.mean(), rel=1e-4)


def test_a_validation_set_scores_and_teaches_nothing_and_other_test_points_play_no_part():
    split = holding_out(MOONS, 0.3, seed=0)
    data = split.adding([[1e6, 0]] * 5, 1, test=True)
    data = replace(data, test_files=PointTags.of({"other.csv": data.ids[-5:]}))
    search = searched(data, rederived(Settings(), data, "standard"), {"cost": [3], "sigma": [0.5]}, method="set")
    peer = make_pipeline(StandardScaler(), SVC(C=3, gamma=2)).fit(split.training.x, split.training.y)
    assert search.scores[0, 0] == peer.score(split.x[split.test], split.y[split.test])
    with pytest.raises(DataError, match="AUC needs points of both classes"):
        searched(data, Settings(), {}, method="set", source="other.csv", score="auc")
    with pytest.raises(DataError, match="no validation set"):
        searched(MOONS, Settings(), {}, method="set")


def test_folds_and_costs_share_one_kernel_matrix_for_each_gamma(monkeypatch):
    made = []
    make = Gram.of
    monkeypatch.setattr(Gram, "of", lambda kernel, *rest, **more: made.append(kernel) or make(kernel, *rest, **more))
    for method in ("folds", "loo"):
        searched(SAMPLES["three_clusters"].generate(24), Settings(), VALUES, method=method)
    assert made == [RBF(0.2), RBF(2)] * 2
