"""k-fold cross-validation over a grid of settings."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmstudio.core.arrays import Mask, Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.defaults import gamma_follows, learnt_from_training
from svmstudio.core.features import Features
from svmstudio.core.metrics import predicted_classes
from svmstudio.core.multiclass import Sides, count_votes, machine_sides
from svmstudio.core.settings import Settings
from svmstudio.core.tuning.grid import Grid, Search
from svmstudio.core.tuning.scores import USUAL_SCORES
from svmstudio.core.tuning.splits import fold_numbers
from svmstudio.core.tuning.sweep import ParameterSweep
from svmstudio.core.tuning.time_limit import TimeLimit


def cross_validate(
    data: Dataset, settings: Settings, grid: Grid, folds: int, seed: int, cancelled: Callable[[], bool] | None = None
) -> Iterator[Search]:
    """Yield the search at the start and after every fit. Unless it is cancelled, the last one is complete.

    Each fold has its own `learnt_from_training`, and its own balanced class weights. Held-out rows play no part.
    Several classes are scored by the class that their machines vote for.
    """
    numbers = fold_numbers(data, folds, seed)
    training = data.training
    score = USUAL_SCORES[data.task]
    machines = machine_sides(training, settings) if data.is_multiclass else []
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
        return Search(grid, numbers, score, scores.mean(axis=2), unsolved.copy(), progress, tuple(gammas))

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
                sweep = ParameterSweep(replace(fold_data, test=training.test), learnt, time_limit)
            last = fold_data.x, learnt
            columns = [column for column in grid.simplest_first if not unsolved[column, row]]
            values = [grid.values[column] for column in columns]
            fits = [sweep.over(values, part, sides) for sides in machines] or [sweep.over(values, part)]
            for column in columns:
                decision_values = _next_of_each(fits, part, time_limit)
                if time_limit.cancelled:
                    return
                value = np.nan
                if decision_values:
                    value = score.of(training.y[part], _predictions(decision_values, training, machines))
                if np.isfinite(value):
                    scores[column, row, fold] = value
                else:
                    unsolved[column, row] = True
                yield snapshot()


def _next_of_each(fits: list[Iterator[Vector | None]], part: Mask, time_limit: TimeLimit) -> list[Vector]:
    """Advance each machine's sweep. Return their f at the rows of `part`, or nothing if one has no solution."""
    found = []
    for machine_fits in fits:
        time_limit.renew()
        f = next(machine_fits)
        if time_limit.cancelled:
            break
        if f is not None and np.isfinite(f[part]).all():
            found.append(f[part])
    return found if len(found) == len(fits) else []


def _predictions(decision_values: list[Vector], data: Dataset, machines: list[Sides]) -> NDArray[Any]:
    """Return the predicted classes or values, from each machine's f."""
    if machines:
        return count_votes(np.column_stack(decision_values), machines, len(data.class_names)).winners
    return decision_values[0] if data.task == "regress" else predicted_classes(decision_values[0])
