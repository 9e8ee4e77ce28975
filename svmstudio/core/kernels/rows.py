"""Points that are prepared for computing rows and blocks of the kernel matrix K."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Protocol, Self

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import ALL, Indices, Mask, Matrix, Rows, Vector, chunks
from svmstudio.core.expression.nodes import DOT, MANHATTAN_DISTANCE, SQUARED_DISTANCE, Expression, PairMeasure
from svmstudio.core.features import Features
from svmstudio.core.kernels.extended import extended_kernel_product
from svmstudio.core.reductions import largest

Poll = Callable[[], None]
"""It is called between the pieces of a long calculation, and may raise to abandon it."""
Measures = Callable[[PairMeasure], Matrix]
"""It gives a new array of the inner products, or of the distances, of many pairs of points."""

# With up to this many values in a row, an entry of K is quicker to compute than to fetch from a cache.
FEW_COORDINATES = 8
# A formula's rounding error, in units of the last digit, where its kernel gives no better estimate.
USUAL_ERROR_GROWTH = 32.0

MEASURES = {
    DOT: features.inner_products,
    SQUARED_DISTANCE: features.squared_distances,
    MANHATTAN_DISTANCE: features.manhattan_distances,
}


class KernelFunction(Protocol):
    """What the rows need of their kernel."""

    @property
    def is_definite(self) -> bool | None: ...

    @property
    def expression(self) -> Expression: ...

    @property
    def values(self) -> dict[str, float]: ...

    def of_measures(self, measures: Measures) -> Matrix: ...


class FastProduct(Protocol):
    def times(self, rows: Indices, a: Vector, poll: Poll) -> Vector:
        """Return K[:, rows]·a."""


class KernelRows:
    """This class computes everything from the kernel's formula. A kernel may bring a quicker subclass."""

    has_weights = False
    """Whether K·a is X(Xᵀa), so that `times` needs no entry of K."""

    def __init__(self, kernel: Any, points: Features, centre: Vector | None) -> None:
        """Rows that are to meet in `against` must have the same `centre`."""
        self.kernel: KernelFunction = kernel
        self.points = points
        self.centre = centre

    def __len__(self) -> int:
        return int(self.points.shape[0])

    def taking(self, rows: Rows) -> Self:
        return type(self)(self.kernel, features.take_rows(self.points, rows), self.centre)

    def against(self, other: Self, rows: Rows = ALL, columns: Rows = ALL, out: Matrix | None = None) -> Matrix:
        """Return K between these points' `rows` and the other's `columns`. It is written into `out`, if given."""
        left = features.take_rows(self.points, rows)
        right = features.take_rows(other.points, columns)
        return stored_in(out, self.kernel.of_measures(lambda measure: MEASURES[measure](left, right)))

    def times(self, rows: Indices, a: Vector, poll: Poll) -> Vector:
        """Return K[:, rows]·a, without keeping any entry of K."""
        among = self.taking(rows)
        product = np.empty(len(self))
        for part in chunks(len(self), self.chunk_width(len(rows))):
            poll()
            product[part] = self.against(among, part) @ a
        return product

    def extended_times(self, rows: Indices, a: Vector, poll: Poll) -> Vector | None:
        """Return K[:, rows]·a in extended precision, or None where that cannot be had."""
        return extended_kernel_product(self.formula, self.kernel.values, self.points, rows, a, poll)

    @property
    def formula(self) -> Expression:
        return self.kernel.expression

    def weights(self, a: Vector) -> Vector | None:
        """Return β = Σaᵢ(xᵢ − centre), or None unless `has_weights`."""
        return None

    def fast_product(self, missing: int, count: int) -> FastProduct | None:
        """Return a method whose product with `count` rows is quicker than computing `missing` rows of K, if any."""
        return None

    def chunk_width(self, width: int) -> int:
        """Return the width to give `chunks`. With many features, a taller product gains more than the cache does."""
        return width // min(1 + features.values_per_row(self.points) // FEW_COORDINATES, 16)

    @property
    def is_cheap(self) -> bool:
        """Whether an entry of K is quicker to compute than to fetch from a cache."""
        return not features.is_sparse(self.points) and self.points.shape[1] <= FEW_COORDINATES

    @property
    def error_growth(self) -> float:
        """How many units in its last digit an entry of K may be off by."""
        return USUAL_ERROR_GROWTH

    @cached_property
    def sizes(self) -> Vector:
        """A size for each point, such that |Kᵢⱼ| ≤ sizes[i]·sizes[j]. For a definite kernel it is √Kᵢᵢ."""
        squares = np.empty(len(self))
        if self.kernel.is_definite:
            norms = features.squared_norms(self.points)
            squares[:] = self.kernel.of_measures(lambda measure: norms.copy() if measure == DOT else 0 * norms)
        else:
            for part in chunks(len(self), len(self)):
                squares[part] = np.abs(self.against(self, part)).max(axis=1)
        return np.sqrt(squares)

    def largest_size(self, chosen: Mask) -> float:
        return largest(self.sizes * chosen)


def stored_in(out: Matrix | None, values: Matrix) -> Matrix:
    """Return the values, after copying them into `out` if there is one."""
    if out is not None:
        out[:] = values
    return values


def centre_of(points: Features) -> Vector:
    """Return a place amid the points that a few distant ones do not move: each feature's median in a sample.

    For sparse points it is the origin, so that they stay sparse.
    """
    if features.is_sparse(points) or not points.shape[0]:
        return np.zeros(points.shape[1])
    sample = np.sort(features.dense(points)[:: 1 + points.shape[0] // 64], axis=0)
    middle: Vector = sample[len(sample) // 2]
    return middle
