"""Cross-validation beside scikit-learn's: the same folds and grid, in CPU time on one core."""

from collections import deque
from functools import partial

import numpy as np
from sklearn.model_selection import GridSearchCV, LeaveOneOut, PredefinedSplit, cross_val_score
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from svmstudio.core.tuning.cross_validation import cross_validate
from svmstudio.core.tuning.grid import Grid
from svmstudio.core.tuning.validation import Validation
from svmstudio.project.project import Project
from svmstudio.project.searched import grid_of
from tests.benchmarks.rows import Row
from tests.benchmarks.solver import GAUSSIAN, SEEDS, moons, timed

FOLDS = 5
# SVC stops at a KKT violation of 1e-3, so in the odd cell it puts a few points on the other side.
AGREEING_CELLS = 0.85


def ratio(count, seed):
    data = moons(count, seed)
    grid = grid_of(Project(data, GAUSSIAN))
    ours, (search,) = timed(deque, cross_validate(data, GAUSSIAN, grid, Validation(FOLDS, seed)), maxlen=1)
    costs, gammas = (axis.values for axis in grid.axes)
    peer = GridSearchCV(SVC(), {"C": costs, "gamma": gammas}, cv=PredefinedSplit(search.folds), refit=False)
    theirs, _ = timed(peer.fit, data.x, data.targets)
    assert not search.unsolved.any()
    assert np.isclose(search.scores.ravel(), peer.cv_results_["mean_test_score"]).mean() >= AGREEING_CELLS
    return ours / theirs


def leave_one_out_ratio(count, seed):
    data = moons(count, seed)
    ours, (search,) = timed(deque, cross_validate(data, GAUSSIAN, Grid(), Validation(method="loo")), maxlen=1)
    peer = SVC(C=GAUSSIAN.formulation.cost, gamma=GAUSSIAN.gamma)
    theirs, scores = timed(cross_val_score, peer, data.x, data.targets, cv=LeaveOneOut())
    assert abs(search.scores - scores.mean()) <= 2 / count
    return ours / theirs


def summary(measure, count):
    with threadpool_limits(1):
        ratios = [measure(count, seed) for seed in SEEDS]
    return f"{np.median(ratios):.2g}× ({min(ratios):.2g}–{max(ratios):.2g})"


def rows(_data_folder):
    for count in (200, 1000):
        work = f"10 × 10 grid, {FOLDS} folds: moons, {count:,}"
        yield Row(work, "≤ 0.25× GridSearchCV", partial(summary, ratio, count))
    work = "Leave-one-out of one model: moons, 1,000"
    yield Row(work, "≤ 0.02× cross_val_score", partial(summary, leave_one_out_ratio, 1000))
