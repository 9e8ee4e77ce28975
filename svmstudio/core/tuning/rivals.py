"""The predictions of logistic regression and of LDA, on a split and over folds."""

from collections.abc import Callable, Iterator

import numpy as np

from svmstudio.core import features
from svmstudio.core.baselines import class_discriminants, class_log_odds
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import DataError
from svmstudio.core.solver.control import Cancelled, SolveControl
from svmstudio.core.tuning.recipe import LearningMethod
from svmstudio.core.tuning.scores import RowPredictions
from svmstudio.core.tuning.time_limit import TimeLimit
from svmstudio.core.tuning.validation import Folds


def rival_predictions(method: LearningMethod, data: Dataset, cancelled: Callable[[], bool] | None) -> RowPredictions:
    """Fit the training rows, and return the predictions at all the rows. Raise a DataError where there are none."""
    from scipy.special import log_softmax

    present, classes = np.unique(data.y[~data.test], return_inverse=True)
    if data.task != "classify" or len(present) < 2:
        raise DataError("It needs training points of at least two classes.")
    x = data.x
    if features.is_sparse(x):
        x = features.take_columns(x, np.flatnonzero(features.non_zero_counts(features.take_rows(x, ~data.test))))
    fit = class_log_odds if method == "logistic" else class_discriminants
    try:
        with np.errstate(all="ignore"):
            poll = SolveControl(TimeLimit(len(data) * (len(present) - 1), cancelled)).poll
            weights, intercepts = fit(features.take_rows(x, ~data.test), classes, poll)
            values = np.asarray(x @ weights + intercepts)
    except Cancelled:
        raise DataError("It took too long, and was given up.") from None
    except np.linalg.LinAlgError:
        raise DataError("Its equations have no solution on these points.") from None
    if not np.isfinite(values).all():
        raise DataError("Its values overflow on these points.")
    # Of two classes, the log-odds rank the rows, since they do not round to a tie where a probability is near 1.
    ranked = values - values[:, ::-1] if len(present) == 2 else log_softmax(values, axis=1)
    ranking = np.full((len(data), len(data.class_names)), -np.inf)
    ranking[:, present] = ranked
    return RowPredictions(data.task, data.y, present[values.argmax(axis=1)], ranking)


def rival_folds(method: LearningMethod, folds: Folds, cancelled: Callable[[], bool] | None) -> Iterator[RowPredictions]:
    """Yield each fold's predictions, from a fit that has learnt nothing from the fold."""
    for fold in range(folds.count):
        yield rival_predictions(method, folds.learnt(fold)[0], cancelled).taking(folds.part(fold))
