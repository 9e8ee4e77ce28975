"""k-fold cross-validation over a grid of settings."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from svmstudio.core.arrays import Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.defaults import gamma_follows, learnt_from_training
from svmstudio.core.features import Features
from svmstudio.core.metrics import predicted_signs
from svmstudio.core.settings import Settings
from svmstudio.core.tuning.cost_sweep import CostSweep
from svmstudio.core.tuning.grid import Grid, Search
from svmstudio.core.tuning.splits import fold_numbers
from svmstudio.core.tuning.time_limit import TimeLimit


def cross_validate(
    data: Dataset, settings: Settings, grid: Grid, folds: int, seed: int, cancelled: Callable[[], bool] | None = None
) -> Iterator[Search]:
    """Yield the search at the start and after every fit. Unless it is cancelled, the last one is complete.

    Each fold has its own `learnt_from_training`, and its own balanced class weights. Held-out rows play no part.
    """
    numbers = fold_numbers(data, folds, seed)
    training = data.training
    regression = data.task == "regress"
    parts = [numbers[~data.test] == fold for fold in range(folds)]
    fold_settings = replace(
        settings, gamma_is_derived=not grid.gammas and gamma_follows(settings, data), scaling_is_automatic=False
    )
    scores = np.full((*grid.shape, folds), np.nan)
    unsolved = np.zeros(grid.shape, bool)
    gammas: list[float] = []
    time_limit = TimeLimit(len(training), cancelled)

    def snapshot() -> Search:
        finished = np.count_nonzero(~np.isnan(scores) | unsolved[..., None])
        progress = finished / scores.size
        return Search(grid, numbers, regression, scores.mean(axis=2), unsolved.copy(), progress, tuple(gammas))

    yield snapshot()
    for row in range(grid.shape[1]):
        last: tuple[Features, Settings] | None = None
        for fold, part in enumerate(parts):
            fold_data, learnt = learnt_from_training(replace(training, test=part), fold_settings)
            learnt = grid.settings_at((0, row), learnt)
            if fold_settings.gamma_is_derived and learnt.kernel.gamma_rule and learnt.gamma:
                gammas.append(learnt.gamma)
            # Folds that learn nothing different all see one kernel matrix, and share its rows.
            if last is None or fold_data.x is not last[0] or learnt != last[1]:
                sweep = CostSweep(replace(fold_data, test=training.test), learnt, time_limit)
            last = fold_data.x, learnt
            columns = np.flatnonzero(~unsolved[:, row])
            fits = sweep.over_costs([grid.costs[column] for column in columns], part)
            for column in columns:
                time_limit.renew()
                # Once a solve runs out of time the sweep ends, which also gives up the larger, harder costs.
                f = next(fits, None)
                if time_limit.cancelled:
                    return
                score = np.nan if f is None else _score(training.targets[part], f[part], regression)
                if np.isfinite(score):
                    scores[column, row, fold] = score
                else:
                    unsolved[column, row] = True
                yield snapshot()


def _score(y: Vector, f: Vector, regression: bool) -> float:
    """Return the mean squared error or the accuracy, or NaN if f overflowed."""
    if not np.isfinite(f).all():
        return np.nan
    with np.errstate(over="ignore"):
        return float(np.mean((y - f) ** 2 if regression else predicted_signs(f) == y))
