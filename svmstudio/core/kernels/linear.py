"""The linear kernel, ⟨x, x′⟩."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, Self

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import ALL, Indices, Matrix, Rows, Vector
from svmstudio.core.expression.nodes import DOT
from svmstudio.core.features import Features
from svmstudio.core.kernels.base import Kernel
from svmstudio.core.kernels.extended import extended_linear_product, extended_weights
from svmstudio.core.kernels.rows import KernelRows, Poll, centre_of, stored_in

# β is summed in extended precision where its terms are this much larger than it is.
CANCELLATION = 100.0
# A product with more than this share of the sparse rows is quicker with all of them than with a copy of some.
COPIED_SHARE = 0.2


@dataclass(frozen=True)
class Linear(Kernel):
    name = "linear"
    title = "Linear"
    adjective = "linear"
    expression = DOT
    is_linear = True
    grid_budget = math.inf
    gamma_rule = ""
    sklearn_name = "linear"

    @property
    def is_definite(self) -> bool:
        return True

    def centre_for(self, points: Features) -> Vector:
        """Where Σa = 0, moving the origin shifts K·a by a constant, which β₀ absorbs."""
        return centre_of(points)

    def prepare(self, points: Features, centre: Vector | None) -> KernelRows:
        return (SparseLinearRows if features.is_sparse(points) else LinearRows)(self, points, centre)

    def polynomial_weights(self, as_fraction: Callable[[float], Fraction] = Fraction) -> tuple[Fraction, ...]:
        return Fraction(0), Fraction(1)


class LinearRows(KernelRows):
    has_weights = True

    def __init__(self, kernel: Linear, points: Features, centre: Vector | None) -> None:
        super().__init__(kernel, points, centre)
        self._centred = points if centre is None or features.is_sparse(points) else features.dense(points) - centre

    def against(self, other: Self, rows: Rows = ALL, columns: Rows = ALL, out: Matrix | None = None) -> Matrix:
        left = features.take_rows(self._centred, rows)
        right = left if other is self and columns is rows else features.take_rows(other._centred, columns)
        return stored_in(out, features.inner_products(left, right))

    def times(self, rows: Indices, a: Vector, poll: Poll) -> Vector:
        product: Vector = self._centred @ (a @ features.take_rows(self._centred, rows))
        return product

    def extended_times(self, rows: Indices, a: Vector, poll: Poll) -> Vector | None:
        return extended_linear_product(self.points, self.centre, rows, a)

    def weights(self, a: Vector) -> Vector:
        rows = a.nonzero()[0]
        weights: Vector = a[rows] @ features.take_rows(self._centred, rows)
        if np.abs(a) @ self.sizes > CANCELLATION * np.linalg.norm(weights):
            weights = extended_weights(features.take_rows(self.points, rows), self.centre, a[rows]).high
        return weights

    @property
    def error_growth(self) -> float:
        return 1.0

    @cached_property
    def sizes(self) -> Vector:
        return np.sqrt(features.squared_norms(self._centred))


class SparseLinearRows(LinearRows):
    def times(self, rows: Indices, a: Vector, poll: Poll) -> Vector:
        x, transposed = self._narrow
        if len(rows) <= COPIED_SHARE * len(self):
            return np.asarray(x @ (a @ features.take_rows(x, rows)))
        every = np.zeros(len(self))
        every[rows] = a
        return np.asarray(x @ (transposed @ every))

    @cached_property
    def _narrow(self) -> tuple[Features, Any]:
        """The rows and their transpose. Where most features are empty, those are left out."""
        is_wide = self.points.shape[1] > features.stored_values(self.points).size
        x = features.without_empty_columns(self.points) if is_wide else self.points
        return x, x.T
