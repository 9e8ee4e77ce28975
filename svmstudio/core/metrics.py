"""How well decision values agree with labels, or predictions with targets. Here a label y is −1 or +1."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from svmstudio.core.arrays import Indices, Mask, Vector
from svmstudio.core.kkt import ON_MARGIN


def is_predicted_positive(f: Vector) -> Mask:
    """Return where the predicted class is +1. That includes f = 0."""
    return f >= 0


def predicted_classes(f: Vector) -> Indices:
    """Return the index of the predicted class."""
    return is_predicted_positive(f).astype(np.int64)


def predicted_signs(f: Vector) -> Vector:
    """Return the predicted class as −1 or +1."""
    return np.where(is_predicted_positive(f), 1.0, -1.0)


@dataclass(frozen=True)
class Confusion:
    true_positives: int
    false_negatives: int
    false_positives: int
    true_negatives: int

    @classmethod
    def of(cls, y: Vector, f: Vector) -> Self:
        signs = predicted_signs(f)
        return cls(*(int(np.sum((y == actual) & (signs == sign))) for actual in (1, -1) for sign in (1, -1)))

    @property
    def correct(self) -> int:
        return self.true_positives + self.true_negatives

    @property
    def total(self) -> int:
        return self.correct + self.false_positives + self.false_negatives

    @property
    def accuracy(self) -> float | None:
        return _share(self.correct, self.total)

    @property
    def true_positive_rate(self) -> float | None:
        return _share(self.true_positives, self.true_positives + self.false_negatives)

    @property
    def false_positive_rate(self) -> float | None:
        return _share(self.false_positives, self.false_positives + self.true_negatives)


@dataclass(frozen=True, eq=False)
class ConfusionMatrix:
    """For any number of classes. The scores have an entry for each class, which is NaN where it would be 0/0."""

    counts: Indices
    """By actual class, and then by predicted class."""

    @classmethod
    def of(cls, actual: Indices, predicted: Indices, class_count: int) -> Self:
        cells = np.bincount(actual * class_count + predicted, minlength=class_count**2)
        return cls(cells.reshape(class_count, class_count))

    @property
    def actual_counts(self) -> Indices:
        totals: Indices = self.counts.sum(axis=1)
        return totals

    @property
    def accuracy(self) -> float | None:
        return _share(int(self.counts.trace()), int(self.counts.sum()))

    @property
    def precision(self) -> Vector:
        return self._right_over(self.counts.sum(axis=0))

    @property
    def recall(self) -> Vector:
        return self._right_over(self.actual_counts)

    @property
    def f1(self) -> Vector:
        return 2 * self._right_over(self.actual_counts + self.counts.sum(axis=0))

    def _right_over(self, totals: Indices) -> Vector:
        with np.errstate(invalid="ignore"):
            return self.counts.diagonal() / totals


@dataclass(frozen=True, eq=False)
class Roc:
    """The rates as the threshold on f falls. Points that tie make one diagonal step."""

    false_positive_rates: Vector
    true_positive_rates: Vector
    area: float


def roc(y: Vector, f: Vector, resolution: float = 0.0) -> Roc | None:
    """Return the ROC curve, or None unless both classes are present.

    Neighbouring values of f within `resolution` tie. Free support vectors all have f = ±1 but for rounding, and
    their order must not depend on it.
    """
    if not (np.any(y > 0) and np.any(y < 0)):
        return None
    order = np.argsort(-f)
    ends = np.append(np.flatnonzero(-np.diff(f[order]) > resolution), len(f) - 1)

    def rates(label: int) -> Vector:
        shares: Vector = np.append(0, np.cumsum(y[order] == label)[ends]) / np.sum(y == label)
        return shares

    false_rates = rates(-1)
    true_rates = rates(1)
    return Roc(false_rates, true_rates, float(np.diff(false_rates) @ (true_rates[1:] + true_rates[:-1]) / 2))


def roc_of_solution(targets: Vector, f: Vector) -> Roc | None:
    """Return the ROC curve on which values of f that differ only by the solver's rounding tie."""
    largest = float(np.abs(f).max(initial=0))
    return roc(targets, f, ON_MARGIN * min(largest, 1))


@dataclass(frozen=True)
class RegressionErrors:
    count: int
    root_mean_squared: float
    mean_absolute: float
    r_squared: float | None
    """The share of the targets' variance that is explained, or None where they do not vary."""


def regression_errors(y: Vector, f: Vector) -> RegressionErrors | None:
    """Return the sizes of the residuals, or None where there are no rows."""
    if not len(y):
        return None
    squared = float(np.mean((y - f) ** 2))
    variance = float(y.var()) if np.ptp(y) else 0.0
    explained = 1 - squared / variance if variance else None
    return RegressionErrors(len(y), math.sqrt(squared), float(np.mean(np.abs(y - f))), explained)


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None
