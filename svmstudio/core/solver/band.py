"""K as a band matrix, which it is for a narrow kernel once the rows are sorted by one feature."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.linalg import blas, lapack

from svmstudio.core import features
from svmstudio.core.arrays import Indices, Matrix, Vector
from svmstudio.core.solver.gram import Gram

# With fewer rows, or a band over this share of them, a full factor is as quick.
FEWEST_ROWS = 400
WIDEST_SHARE = 0.45
# With more rows than this the other way is to iterate, and even a wide band is quicker.
MANY_ROWS = 1000
WIDEST_SHARE_OF_MANY = 0.95
# A factor takes rows × width² multiplications, and this many take about 50 ms.
MOST_WORK = 3e9
# The band is computed this many rows at a time.
STRIP = 64


@dataclass(frozen=True, eq=False)
class BandLayout:
    order: Indices
    """The rows' places, sorted by the feature."""
    width: int
    """K is negligible between rows that are further apart than this in that order."""

    @classmethod
    def of(cls, gram: Gram, rows: Indices) -> Self | None:
        """Return the layout of K among these rows, or None if its band is too wide to help."""
        reach = gram.kernel.reach
        if reach == np.inf or len(rows) < FEWEST_ROWS or features.is_sparse(gram.points):
            return None
        points = features.dense(gram.points)
        values = points[rows, points[rows[:: len(rows) // 64]].std(axis=0).argmax()]
        order = values.argsort()
        values = values[order]
        width = int((np.searchsorted(values, values + reach, side="right") - np.arange(len(rows))).max()) - 1
        share = WIDEST_SHARE_OF_MANY if len(rows) > MANY_ROWS else WIDEST_SHARE
        is_narrow = width <= share * len(rows) and len(rows) * width**2 <= MOST_WORK
        return cls(order, width) if is_narrow else None


class KernelBand:
    """K among some rows. Vectors go in and come out in the order of those rows.

    Every entry is lowered by K's value at the kernel's reach, but not below 0. Merely to cut K off at the band's edge
    would treat two points that nearly coincide differently, by more than the little that tells them apart.
    """

    def __init__(self, gram: Gram, rows: Indices, layout: BandLayout) -> None:
        self.order = layout.order
        self.width = layout.width
        among = gram.taking(rows[layout.order])
        at_reach = gram.kernel.matrix(np.zeros((1, 1)), np.full((1, 1), gram.kernel.reach)).item()
        self.entries = np.empty((len(rows), self.width + 1))
        """Each sorted row's entries, from the diagonal on. Its transpose is LAPACK's storage of a lower band."""
        for start in range(0, len(rows), STRIP):
            gram.poll()
            count = min(STRIP, len(rows) - start)
            values = among.rows(slice(start, start + count), slice(start, start + count + self.width))
            padded = np.zeros((count, count + self.width))
            padded[:, : values.shape[1]] = values
            windows = sliding_window_view(padded, self.width + 1, axis=1)
            self.entries[start : start + count] = np.maximum(windows.diagonal().T - at_reach, 0)

    def times(self, d: Vector) -> Vector:
        product = np.empty(len(d))
        product[self.order] = blas.dsbmv(self.width, 1.0, self.entries.T, d[self.order], lower=True)
        return product


class BandFactor:
    """The `Factor` of a band with an addition to its diagonal."""

    def __init__(self, band: KernelBand, addition: Vector) -> None:
        self._order = band.order
        entries = band.entries.copy()
        entries[:, 0] += addition[band.order]
        self._lower, failed = lapack.dpbtrf(entries.T, lower=True, overwrite_ab=True)
        self.is_usable = not failed

    def forward(self, rows: Matrix) -> Matrix:
        solved: Matrix = lapack.dtbtrs(self._lower, rows[:, self._order].T, uplo="L")[0].T
        return solved

    def backward(self, z: Vector) -> Vector:
        step = np.empty(len(z))
        step[self._order] = lapack.dtbtrs(self._lower, z, uplo="L", trans="T")[0].ravel()
        return step
