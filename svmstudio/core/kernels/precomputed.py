"""A kernel that is given as the matrix K of the training rows. Its points have one feature: the row's index in K."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.linalg import lapack

from svmstudio.core import features
from svmstudio.core.arrays import ALL, MACHINE_EPSILON, Indices, Matrix, Rows, Vector
from svmstudio.core.errors import DataError
from svmstudio.core.features import Features
from svmstudio.core.kernels.base import Kernel
from svmstudio.core.kernels.rows import KernelRows, Poll, stored_in
from svmstudio.core.numbers import show

# Kᵢⱼ and Kⱼᵢ may differ by this part of the largest entry, as they do when K was computed in single precision.
MOST_ASYMMETRY = 1e-5
# To prove a matrix of this many rows positive semi-definite takes a second or two, and that grows with the cube.
MOST_FACTORED = 5000
# K is compared with its transpose in strips of this many rows.
STRIP_ROWS = 128


class GivenMatrix:
    """A symmetric K, and what is known of it."""

    def __init__(self, k: Matrix) -> None:
        """Raise a DataError unless the square matrix is symmetric but for rounding. It is never written to."""
        self.entries = np.ascontiguousarray(_symmetric(k))
        self.is_definite = len(k) <= MOST_FACTORED and _is_semi_definite(self.entries)
        if self.is_definite:
            squares = np.abs(self.entries.diagonal())
        else:
            squares = np.maximum(self.entries.max(axis=1), -self.entries.min(axis=1))
        self.sizes: Vector = np.sqrt(squares)

    def release(self) -> None:
        """Let go of the entries once fitting is over, so that a model does not hold n² numbers."""
        self.entries = np.empty((0, 0))


@dataclass(frozen=True)
class Precomputed(Kernel):
    """It has no formula, so it is not in the registry, and it can be neither drawn nor saved."""

    given: GivenMatrix

    name = "precomputed"
    title = "Precomputed"
    adjective = "precomputed"
    gamma_rule = ""

    @property
    def is_definite(self) -> bool | None:
        return self.given.is_definite or None

    def prepare(self, points: Features, centre: Vector | None) -> KernelRows:
        return PrecomputedRows(self, points, centre)


class PrecomputedRows(KernelRows):
    def __init__(self, kernel: Precomputed, points: Features, centre: Vector | None) -> None:
        super().__init__(kernel, points, centre)
        self._given = kernel.given
        self._indices = features.dense(points)[:, 0].astype(np.int64)

    def against(self, other: Self, rows: Rows = ALL, columns: Rows = ALL, out: Matrix | None = None) -> Matrix:
        entries = self._given.entries
        return stored_in(out, entries.take(self._indices[rows, None] * len(entries) + other._indices[columns]))

    def extended_times(self, rows: Indices, a: Vector, poll: Poll) -> None:
        """The entries have no more digits than a float."""

    @property
    def is_cheap(self) -> bool:
        return False

    @property
    def error_growth(self) -> float:
        return 1.0

    @cached_property
    def sizes(self) -> Vector:
        return self._given.sizes[self._indices]


def _symmetric(k: Matrix) -> Matrix:
    """Return K itself, or its mean with its transpose where rounding made the two differ."""
    strips = [slice(start, start + STRIP_ROWS) for start in range(0, len(k), STRIP_ROWS)]
    asymmetry = max(float(np.abs(k[strip, : strip.stop] - k[: strip.stop, strip].T).max()) for strip in strips)
    if asymmetry > MOST_ASYMMETRY * max(k.max(), -k.min()):
        i, j = np.unravel_index(np.abs(k - k.T).argmax(), k.shape)
        raise DataError(
            f"A kernel matrix must be symmetric, but K[{i}, {j}] is {show(k[i, j], 6)} "
            f"and K[{j}, {i}] is {show(k[j, i], 6)}."
        )
    if not asymmetry:
        return k
    mean = k + k.T
    mean /= 2
    return mean


def _is_semi_definite(k: Matrix) -> bool:
    """Return whether K has a Cholesky factor once its diagonal is raised by what rounding may have taken off it."""
    raised = k.copy()
    raised.flat[:: len(k) + 1] += 8 * MACHINE_EPSILON * len(k) * (float(k.diagonal().max()) or 1.0)
    return bool(lapack.dpotrf(raised.T, overwrite_a=True, clean=False)[1] == 0)
