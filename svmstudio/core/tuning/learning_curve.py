"""A model's training and validation scores as the number of training points grows."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from svmstudio.core.arrays import Indices, Mask, Matrix
from svmstudio.core.dataset import Dataset
from svmstudio.core.settings import Settings
from svmstudio.core.tuning.scores import Score
from svmstudio.core.tuning.validation import Folds, Validation
from svmstudio.core.two_cores import process_helper, shared_results

SIZE_SHARES = (0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1.0)


@dataclass(frozen=True, eq=False)
class LearningCurve:
    validation: Validation
    score: Score
    baseline: float
    sizes: Indices
    """How many points were trained on."""
    training: Matrix
    """By size and fold: the score on those points. NaN where there is no solution, or none yet."""
    validated: Matrix
    """Likewise, on the fold."""
    progress: float


def learning_curve(
    data: Dataset, settings: Settings, validation: Validation, cancelled: Callable[[], bool] | None = None
) -> Iterator[LearningCurve]:
    """Yield the curve at the start and after every fit. Leave-one-out has no curve of its own, and takes the folds.

    The smaller training sets are parts of the larger, and keep the classes' shares. Each learns its own scaling.
    """
    if validation.method == "loo":
        validation = replace(validation, method="folds")
    folds = Folds(data, replace(settings, gamma_is_derived=False), validation)
    parts = folds.scored_parts()
    orders = [_growing_order(folds.data, ~part, validation.seed) for part in parts]
    largest = min(map(len, orders))
    least = 2 if data.task == "regress" else max(len(np.unique(folds.data.y[orders[0]])), 2)
    sizes = np.unique(np.round(largest * np.array(SIZE_SHARES)).clip(min(least, largest))).astype(np.int64)
    scores = np.full((2, len(sizes), len(parts)), np.nan)

    def so_far(progress: float) -> LearningCurve:
        training, validated = scores.copy()
        return LearningCurve(validation, folds.score, folds.baseline, sizes, training, validated, progress)

    yield so_far(0)
    is_done = np.zeros(scores.shape[1:], bool)
    work = partial(_scores_of_size, folds, orders, sizes)
    with closing(shared_results(work, range(len(sizes)), process_helper(), cancelled)) as results:
        for place, fold, found in results:
            if cancelled and cancelled():
                return
            scores[:, place, fold] = found
            is_done[place, fold] = True
            yield so_far(float(is_done.mean()))


def _scores_of_size(
    folds: Folds, orders: list[Indices], sizes: Indices, place: int, cancelled: Callable[[], bool]
) -> Iterator[tuple[int, int, list[float]]]:
    """Yield the place among the sizes, each fold, and its training and its validated score."""
    # The window imports this module for its values alone, and should not wait for the solver to load.
    from svmstudio.core.tuning.sweep import ParameterSweep

    sweep = None
    for fold, part in enumerate(folds.scored_parts()):
        unused = np.ones(len(folds.data), bool)
        unused[orders[fold][: sizes[place]]] = False
        learnt = folds.learnt_without(unused)
        sweep = sweep if sweep and sweep.suits(*learnt) else ParameterSweep(*learnt, cancelled)
        model = sweep.fit(folds.settings.formulation, unused)
        scored = [rows.nonzero()[0] for rows in (~unused, part)]
        yield place, fold, [folds.score.of(model.predictions(folds.data, rows)) if model else np.nan for rows in scored]


def _growing_order(data: Dataset, available: Mask, seed: int) -> Indices:
    """Return these rows shuffled so that one of each class comes first, and any start has the classes' shares."""
    rows = np.random.default_rng(seed).permutation(np.flatnonzero(available))
    if data.task == "regress":
        return rows
    shares = np.empty(len(rows))
    for label in np.unique(data.y[rows]):
        members = data.y[rows] == label
        shares[members] = np.linspace(0, 1, members.sum(), endpoint=False)
    return rows[np.argsort(shares, kind="stable")]
