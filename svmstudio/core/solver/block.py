"""The part of K that one step works with."""

import numpy as np
from scipy.linalg import blas

from svmstudio.core.arrays import Indices, Matrix, Vector
from svmstudio.core.solver.band import BandLayout, KernelBand
from svmstudio.core.solver.gram import Gram, double_centred

# Above this many rows, conjugate gradients are tried before any factor, and they may need no matrix at all.
ITERATIVE_ABOVE = 1000
# A matrix and its factor take 256 MB at this size.
LARGEST_MATRIX = 4000
# Nyström's approximation samples this many rows, and drops the eigenvalues that are below this part of the largest.
NYSTROM_ROWS = 100
NYSTROM_RANK = 1e-11


class KernelBlock:
    """K among the working rows, and the Hessian of a step: K made convex, with an addition to its diagonal."""

    def __init__(self, gram: Gram, rows: Indices) -> None:
        self._gram = gram
        self._rows = rows
        self._convex: Matrix | None = None
        self._indefinite: Matrix | None = None
        self._operator: Gram | None = None
        layout = BandLayout.of(gram, rows)
        self.band = KernelBand(gram, rows, layout) if layout else None
        self.is_iterative = not layout and len(rows) > ITERATIVE_ABOVE and bool(gram.kernel.is_definite)
        self.fits_in_memory = bool(layout) or len(rows) <= LARGEST_MATRIX
        if layout:
            self.diagonal = gram.sizes[rows] ** 2
        elif self.is_iterative:
            self.diagonal = gram.sizes[rows] ** 2
            if not (self.fits_in_memory and gram.keeps_costly_rows):
                part = gram.taking(rows)
                self._operator = part if not self.fits_in_memory or part.has_quick_product else None
        else:
            self._convex = gram.block(rows)
            if not gram.kernel.is_definite:
                self._indefinite = self._convex
                self._convex = _convexified(self._convex)
            self.diagonal = self._convex.diagonal().copy()

    def hessian(self, addition: Vector | float) -> Matrix:
        """Return the convex block with this addition to its diagonal. The next call overwrites it."""
        if self._convex is None:
            self._convex = self._gram.block(self._rows)
        self._convex.ravel()[:: len(self._rows) + 1] = self.diagonal + addition
        return self._convex

    def nystrom_factor(self) -> Matrix:
        """Return a thin U whose UUᵀ agrees with K on an even sample of the rows (Nyström's approximation)."""
        sample = np.arange(0, len(self._rows), len(self._rows) // NYSTROM_ROWS)
        rows = self.hessian(0.0)[sample] if self._operator is None else self._operator.rows(sample)
        values, vectors = np.linalg.eigh(rows[:, sample])
        kept = values >= NYSTROM_RANK * max(values[-1], 1e-300)
        kept[-1] = True
        factor: Matrix = rows.T @ (vectors[:, kept] / np.sqrt(np.maximum(values[kept], 1e-300)))
        return factor

    def times(self, d: Vector) -> Vector:
        """Return K·d, with a K that is not made convex. A band's is approximate: see `KernelBand`."""
        if self.band:
            return self.band.times(d)
        if self._indefinite is not None:
            return self._indefinite @ d
        if self._operator is not None:
            return self._operator.product(d)
        # A symmetric product reads only half of the matrix.
        product: Vector = blas.dsymv(1.0, self.hessian(0.0).T, d, lower=True)
        return product


def _convexified(kernel: Matrix) -> Matrix:
    """Return the nearest block that is convex on Σd = 0. The gradient stays the true one, so KKT points are kept."""
    values, vectors = np.linalg.eigh(double_centred(kernel))
    convex: Matrix = (vectors * np.maximum(values, 0)) @ vectors.T + np.abs(values).max() / len(values)
    return convex
