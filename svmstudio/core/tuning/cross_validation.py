"""Scores a grid of settings by k folds, by leave-one-out or on a validation set."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from svmstudio.core.dataset import Dataset
from svmstudio.core.defaults import gamma_follows
from svmstudio.core.kernels.base import GAMMA
from svmstudio.core.settings import Settings
from svmstudio.core.tuning.axes import stored_name
from svmstudio.core.tuning.fold_fits import FoldFits
from svmstudio.core.tuning.grid import Grid, Search
from svmstudio.core.tuning.validation import Folds, Validation


def cross_validate(
    data: Dataset, settings: Settings, grid: Grid, validation: Validation, cancelled: Callable[[], bool] | None = None
) -> Iterator[Search]:
    """Yield the search at the start and after every fit. Unless it is cancelled, the last one is complete.

    Each fold has its own `learnt_from_training`, and its own balanced class weights. Test rows play no part, unless
    they are the validation set. Several classes are scored by the class that their machines vote for.
    """
    if settings.kernel.formula:
        settings.check_kernel_values(settings.fitted_space(data.training.x), data.training.ids)
    searches_gamma = any(stored_name(settings, axis.parameter) == GAMMA.name for axis in grid.axes)
    derives_gamma = not searches_gamma and gamma_follows(settings, data)
    folds = Folds(data, replace(settings, gamma_is_derived=derives_gamma), validation)
    fits = FoldFits(folds, grid, cancelled)
    scores = np.full((*grid.shape, len(folds.scored_parts())), np.nan)
    unsolved = np.zeros(grid.shape, bool)
    search = Search(grid, validation, folds.numbers, folds.score, folds.baseline, scores.copy(), unsolved.copy(), 0.0)
    yield search
    for result in fits.results():
        if result:
            score = folds.score.of(result.predictions) if result.predictions else np.nan
            if np.isfinite(score):
                scores[(*result.cell, result.part)] = score
            else:
                unsolved[result.cell] = True
            gammas = tuple(gamma for _, gamma in sorted(fits.gammas.items()))
            search = replace(search, fold_scores=scores.copy(), unsolved=unsolved.copy(), fold_gammas=gammas)
        yield replace(search, progress=fits.progress)
