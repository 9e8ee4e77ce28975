"""From decision values to probabilities: Platt's sigmoid for each machine, and how several are combined."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from svmstudio.core.arrays import Indices, Matrix, Vector, chunks
from svmstudio.core.baselines import logistic_regression
from svmstudio.core.kkt import NEGLIGIBLE_F
from svmstudio.core.multiclass import Sides

TWO_CLASSES = Sides(0, 1)
# Pairwise probabilities stay this far from 0 and 1, as in LIBSVM, so that coupling has one solution.
LEAST_PAIRWISE = 1e-7


@dataclass(frozen=True)
class PlattSigmoid:
    """P(y = +1 | x) = 1 / (1 + exp(A·f + B)). A is negative where a larger f makes +1 more likely."""

    a: float
    b: float

    @classmethod
    def fitted(cls, f: Vector, y: Vector) -> Self:
        """Return the sigmoid of greatest likelihood for labels y of ±1.

        Platt's smoothed targets (n₊ + 1)/(n₊ + 2) and 1/(n₋ + 2) stand for 1 and 0. They keep A finite where f
        separates the classes.
        """
        positives = np.count_nonzero(y > 0)
        negatives = len(y) - positives
        targets = np.where(y > 0, (positives + 1) / (positives + 2), 1 / (negatives + 2))
        varies = np.ptp(f) > NEGLIGIBLE_F * np.abs(f).max()
        values = f if varies else np.zeros(len(f))
        weights, intercept = logistic_regression(values[:, None], 2 * targets - 1)
        return cls(-float(weights[0]), -intercept)

    def __call__(self, f: Vector) -> Vector:
        return np.exp(self.log_probability(f))

    def log_probability(self, f: Vector) -> Vector:
        with np.errstate(all="ignore"):
            logarithm: Vector = -np.logaddexp(0, self.a * f + self.b)
        return logarithm

    def f_at(self, probability: float) -> float | None:
        """Return the f that has this probability, which is between 0 and 1. None if every f has the same one."""
        return (float(np.log(1 / probability - 1)) - self.b) / self.a if self.a else None


@dataclass(frozen=True)
class Threshold:
    """The rule that predicts +1 wherever its probability is at least `level`."""

    sigmoid: PlattSigmoid
    level: float

    def classes(self, f: Vector) -> Indices:
        """Return the index of the predicted class."""
        return (self.sigmoid(f) >= self.level).astype(np.int64)


@dataclass(frozen=True, eq=False)
class Calibration:
    """A sigmoid for each machine of a classifier."""

    sigmoids: tuple[PlattSigmoid, ...]
    sides: tuple[Sides, ...]
    class_count: int
    folds: int
    validation_f: Matrix
    """By training row and machine: f from the model of the folds that leave this row out."""

    def of_machine(self, sides: Sides) -> "Calibration":
        """Return one machine's own calibration, whose two classes are its sides."""
        index = self.sides.index(sides)
        return Calibration((self.sigmoids[index],), (TWO_CLASSES,), 2, self.folds, self.validation_f[:, index, None])

    def probabilities(self, f: Matrix) -> Matrix:
        """Return a row for each point and a column for each class, from the model's decision values.

        A class with no training point has probability 0.
        """
        columns = zip(self.sigmoids, f.reshape(len(f), len(self.sigmoids)).T, strict=True)
        logarithms = np.column_stack([sigmoid.log_probability(values) for sigmoid, values in columns])
        present = sorted({side for sides in self.sides for side in sides if side is not None})
        result = np.zeros((len(f), self.class_count))
        if self.sides[0].negative is None:
            shares = np.exp(logarithms - logarithms.max(axis=1, keepdims=True))
            result[:, present] = shares / shares.sum(axis=1, keepdims=True)
        elif len(present) == 2:
            result[:, present] = np.column_stack([-np.expm1(logarithms), np.exp(logarithms)])
        else:
            for part in chunks(len(f), len(present) ** 2):
                result[part, present] = coupled(np.exp(logarithms[part]), len(present))
        return result


def coupled(pairwise: Matrix, class_count: int) -> Matrix:
    """Return the classes' probabilities by pairwise coupling: the second method of Wu, Lin and Weng (2004).

    `pairwise` has a column for each pair (0, 1), (0, 2), …, (1, 2), …, with the probability of the later class. With
    rᵢⱼ = P(i | i or j), p minimises Σ(rⱼᵢpᵢ − rᵢⱼpⱼ)² = 2pᵀQp subject to Σp = 1. So (Q + 11ᵀ)p is a multiple of 1.
    """
    earlier, later = np.triu_indices(class_count, 1)
    r = np.zeros((len(pairwise), class_count, class_count))
    r[:, later, earlier] = pairwise.clip(LEAST_PAIRWISE, 1 - LEAST_PAIRWISE)
    r[:, earlier, later] = 1 - r[:, later, earlier]
    q = -r * r.transpose(0, 2, 1)
    diagonal = np.arange(class_count)
    q[:, diagonal, diagonal] = np.einsum("nji,nji->ni", r, r)
    p = np.linalg.solve(q + 1, np.ones((len(q), class_count, 1)))[:, :, 0].clip(min=0)
    shares: Matrix = p / p.sum(axis=1, keepdims=True)
    return shares
