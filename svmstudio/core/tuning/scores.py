"""The scores by which models are compared, and what a model predicted for some rows."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from svmstudio.core.arrays import ALL, Indices, Mask, Matrix, Rows
from svmstudio.core.dataset import Dataset, Task
from svmstudio.core.metrics import ConfusionMatrix, Roc, predicted_classes, roc_of_solution
from svmstudio.core.multiclass import Sides, class_scores, count_votes


@dataclass(frozen=True, eq=False)
class RowPredictions:
    """The actual and the predicted classes or values of some rows."""

    task: Task
    actual: NDArray[Any]
    predicted: NDArray[Any]
    ranking: Matrix
    """By row and class: a number that is higher the likelier the class. In regression it has no columns."""

    @classmethod
    def of(cls, data: Dataset, f: Matrix, machines: Sequence[Sides] = (), rows: Rows = ALL) -> Self:
        """Return the predictions at these rows. f is at all the rows, in one column or one for each machine."""
        f = f[rows]
        actual = data.y[rows]
        if machines:
            arguments = f, list(machines), len(data.class_names)
            return cls(data.task, actual, count_votes(*arguments).winners, class_scores(*arguments))
        if data.task == "regress":
            return cls(data.task, actual, f[:, 0], f[:, :0])
        return cls(data.task, actual, predicted_classes(f[:, 0]), f * (-1.0, 1.0))

    @classmethod
    def guessed(cls, data: Dataset) -> Self:
        """Return the `constant_guess` at all the rows."""
        ranking = np.zeros((len(data), 0 if data.task == "regress" else len(data.class_names)))
        return cls(data.task, data.y, np.full(len(data), constant_guess(data)), ranking)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        arrays = zip(*((part.actual, part.predicted, part.ranking) for part in parts), strict=True)
        return cls(parts[0].task, *map(np.concatenate, arrays))

    def taking(self, rows: Indices | Mask) -> Self:
        return type(self)(self.task, self.actual[rows], self.predicted[rows], self.ranking[rows])

    @property
    def sought_classes(self) -> list[int]:
        """The classes that F1 and the ROC curve are about: +1, or novel, or else each of several."""
        count = self.ranking.shape[1]
        return [0 if self.task == "novelty" else 1] if count == 2 else list(range(count))

    def curves(self) -> list[Roc]:
        """Return the ROC curve of each sought class against all the others, if both occur."""
        # A class that the model never saw ranks −∞ at every row.
        ranking = np.nan_to_num(self.ranking, neginf=0.0)
        found = (roc_of_solution(2.0 * (self.actual == each) - 1, ranking[:, each]) for each in self.sought_classes)
        return [curve for curve in found if curve]


def constant_guess(data: Dataset) -> float:
    """Return the best guess without features: the commonest training class, the mean target, or "normal"."""
    labels = data.y[~data.test]
    if data.task == "regress":
        return float(labels.mean()) if len(labels) else 0.0
    return 1 if data.task == "novelty" else int(np.bincount(labels, minlength=1).argmax())


def guess_errors(data: Dataset) -> int:
    """Return how many training points are misclassified by always guessing the commonest class."""
    return int(np.count_nonzero(data.y[~data.test] != constant_guess(data)))


@dataclass(frozen=True)
class Score:
    key: str
    """It is saved in projects, and is a value of --score."""
    name: str
    of: Callable[[RowPredictions], float]
    """NaN where the rows do not define it."""
    is_error: bool = False
    """An error is better when it is lower. Any other score is a share from 0 to 1, and better when it is higher."""
    is_percentage: bool = False
    """Whether it is written as one."""


def _mean(values: "Sequence[float] | NDArray[Any]") -> float:
    """Return the mean of the values that are not NaN, or NaN if there are none."""
    known = np.asarray(values, np.float64)
    known = known[~np.isnan(known)]
    return float(known.mean()) if len(known) else math.nan


def _confusion(rows: RowPredictions) -> ConfusionMatrix:
    return ConfusionMatrix.of(rows.actual, rows.predicted, rows.ranking.shape[1])


def _accuracy(rows: RowPredictions) -> float:
    return np.count_nonzero(rows.actual == rows.predicted) / len(rows.actual) if len(rows.actual) else math.nan


def _balanced_accuracy(rows: RowPredictions) -> float:
    return _mean(_confusion(rows).recall)


def _f1(rows: RowPredictions) -> float:
    return _mean(_confusion(rows).f1[rows.sought_classes])


def _area(rows: RowPredictions) -> float:
    return _mean([curve.area for curve in rows.curves()])


def _squared_error(rows: RowPredictions) -> float:
    with np.errstate(over="ignore"):
        return _mean((rows.actual - rows.predicted) ** 2)


def _absolute_error(rows: RowPredictions) -> float:
    return _mean(np.abs(rows.actual - rows.predicted))


def _share_flagged(rows: RowPredictions) -> float:
    return _mean(rows.predicted == 0)


ACCURACY = Score("accuracy", "accuracy", _accuracy, is_percentage=True)
BALANCED_ACCURACY = Score("balanced-accuracy", "balanced accuracy", _balanced_accuracy, is_percentage=True)
F1 = Score("f1", "F1", _f1)
AUC = Score("auc", "AUC", _area)
SQUARED_ERROR = Score("squared-error", "squared error", _squared_error, is_error=True)
ABSOLUTE_ERROR = Score("absolute-error", "absolute error", _absolute_error, is_error=True)
SHARE_FLAGGED = Score("flagged", "share flagged as novel", _share_flagged, is_percentage=True)
"""All that can be said of novelty detection without labels. No search is scored by it."""

SCORES: dict[Task, tuple[Score, ...]] = {
    "classify": (ACCURACY, BALANCED_ACCURACY, F1, AUC),
    "regress": (SQUARED_ERROR, ABSOLUTE_ERROR),
    # Novel rows are rare, so plain accuracy would favour a model that flags nothing.
    "novelty": (BALANCED_ACCURACY, ACCURACY, F1, AUC),
}
"""The scores of each task, with the usual one first."""
SCORE_KEYS = tuple(dict.fromkeys(score.key for scores in SCORES.values() for score in scores))


def score_for(task: Task, key: str) -> Score:
    """Return the score with this key, or the task's usual one if it has no such score."""
    return next((score for score in SCORES[task] if score.key == key), SCORES[task][0])
