"""Cross-validation beside scikit-learn's GridSearchCV: the same folds and grid, in CPU time on one core."""

from collections import deque

import numpy as np
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from svmstudio.core.tuning.cross_validation import cross_validate
from svmstudio.core.tuning.grid import Grid
from tests.benchmarks.rows import Row
from tests.benchmarks.solver import GAUSSIAN, SEEDS, moons, timed

FOLDS = 5
# SVC stops at a KKT error of 1e-3, so in the odd cell it puts a few points on the other side.
AGREEING_CELLS = 0.85


def ratio(count, seed):
    data = moons(count, seed)
    grid = Grid.suited_to(data, GAUSSIAN)
    ours, (search,) = timed(deque, cross_validate(data, GAUSSIAN, grid, FOLDS, seed), maxlen=1)
    peer = GridSearchCV(SVC(), {"C": grid.values, "gamma": grid.gammas}, cv=PredefinedSplit(search.folds), refit=False)
    theirs, _ = timed(peer.fit, data.x, data.targets)
    assert not search.unsolved.any()
    assert np.isclose(search.scores.ravel(), peer.cv_results_["mean_test_score"]).mean() >= AGREEING_CELLS
    return ours / theirs


def rows(data_folder):
    for count in (200, 1000):
        with threadpool_limits(1):
            ratios = [ratio(count, seed) for seed in SEEDS]
        work = f"10 × 10 grid, {FOLDS} folds: moons, {count:,}"
        yield Row(work, "≤ 0.5× GridSearchCV", f"{np.median(ratios):.2f}× ({min(ratios):.2f}–{max(ratios):.2f})")
