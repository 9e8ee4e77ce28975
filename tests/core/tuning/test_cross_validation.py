import itertools
from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC, SVR

from svmstudio.core.dataset import Dataset
from svmstudio.core.defaults import rederived
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.formulations.epsilon_svr import EpsilonSVR
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.settings import Settings
from svmstudio.core.tuning import time_limit
from svmstudio.core.tuning.cross_validation import cross_validate
from svmstudio.core.tuning.grid import Grid, Search
from svmstudio.core.tuning.scores import ACCURACY
from svmstudio.core.tuning.splits import holding_out
from svmstudio.project.samples import SAMPLES

GRID = Grid((0.3, 3.0, 30.0), (0.2, 2.0))
MOONS = SAMPLES["moons"].generate(83, 0.6)
SCALERS = {"none": "passthrough", "standard": StandardScaler(), "range": MinMaxScaler((-1, 1))}


def finished(data, settings, grid=GRID):
    *_, search = cross_validate(data, settings, grid, 4, seed=2)
    return search


def peer_scores(data, search, scale, model, scoring=None):
    choices = {"svm__C": GRID.values, "svm__gamma": GRID.gammas}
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
        searches.append(finished(data, settings, replace(Grid.suited_to(data, settings), values=(1.0,))))
    assert searches[0].grid == searches[1].grid
    assert np.array_equal(searches[0].scores, searches[1].scores)


def test_cells_stream_with_their_final_scores_and_cancel_ends_the_search():
    *earlier, last = cross_validate(MOONS, Settings(), GRID, 4, 0)
    assert {int(np.isfinite(search.scores).sum()) for search in earlier} == set(range(6))
    assert all(np.all(np.isnan(search.scores) | (search.scores == last.scores)) for search in earlier)
    assert last.progress == 1
    polls = itertools.count()
    *_, cut = cross_validate(MOONS, Settings(), GRID, 4, 0, cancelled=lambda: next(polls) > 30)
    assert cut.progress < 1
    assert not cut.unsolved.any()


def test_a_cell_that_cannot_be_solved_has_no_score():
    search = finished(MOONS, Settings(Polynomial(degree=9, coef0=1)), Grid((1.0,), (0.01, 1e6, 1e60)))
    assert search.unsolved.tolist() == np.isnan(search.scores).tolist() == [[False, True, True]]
    assert (search.best, search.progress) == ((0, 0), 1)


def test_a_solve_that_runs_out_of_time_is_given_up(monkeypatch):
    monkeypatch.setattr(time_limit, "SECONDS", -1e3)
    search = finished(MOONS, Settings())
    assert search.unsolved.all()
    assert (search.best, search.progress) == (None, 1)


def scored(scores):
    scores = np.array(scores)
    return Search(GRID, np.zeros(0), ACCURACY, scores, np.zeros(scores.shape, bool), 1.0)


def test_ties_go_to_the_smaller_cost_and_then_the_smaller_gamma():
    assert scored([[0.1, 0.3], [0.1 + 0.2, 0.3], [0.3, 0.2]]).best == (0, 1)
    assert scored([[0.1, np.nan], [0.3, 0.1 + 0.2], [0.3, 0.2]]).best == (1, 0)


def test_a_score_that_still_rises_at_the_edge_says_which_way_to_move_the_grid():
    assert scored([[0.1, 0.1], [0.2, 0.1], [0.3, 0.2]]).improving_edge == (1, -1)
    assert scored([[0.3, 0.3], [0.3, 0.3], [0.3, 0.3]]).improving_edge == (0, 0)


def test_the_usual_grid():
    grid = Grid.suited_to(MOONS, Settings(RBF(77), CSVC(cost=77)))
    assert grid.shape == (10, 10)
    assert grid.values[::9] == pytest.approx([1e-2, 1e3])
    assert grid.gammas[::9] == pytest.approx(np.array([1e-2, 1e2]) / (2 * MOONS.x.var()))
    assert Grid.suited_to(MOONS, Settings(Linear())).shape == (10, 1)
    prices = Dataset.of_targets([[0], [1]], [1e5, 3e5], task="regress")
    assert Grid.suited_to(prices, Settings(), shift=(1, 0)).values[::9] == pytest.approx([1e4, 1e9])
