"""A kernel matrix that the user computed: the check that it is symmetric, and the proof that it is definite."""

import hashlib
import math
from collections import deque
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import blas, lapack

from svmstudio.core.arrays import MACHINE_EPSILON, Matrix, Vector
from svmstudio.core.errors import DataError
from svmstudio.core.numbers import show

# Kᵢⱼ and Kⱼᵢ may differ by this part of the largest entry, as they do when K was computed in single precision.
MOST_ASYMMETRY = 1e-5
# Rounding may have moved an entry by this many units in its last digit.
ROUNDED_UNITS = 8
# To prove a matrix of this many rows positive semi-definite takes a minute on one core, and that grows with the cube.
MOST_FACTORED = 20_000
# K is compared with its transpose in strips of this many rows, and factored in strips of this many.
COMPARED_ROWS = 128
FACTORED_ROWS = 256
SINGLE_EPSILON = float(np.finfo(np.float32).eps)

_PROVED: deque[bytes] = deque(maxlen=256)
"""Digests of the last matrices that were proved definite. A grid search fits each fold's K once for every C."""


class GivenMatrix:
    """A symmetric K, and what is known of it."""

    def __init__(self, k: NDArray[np.floating[Any]]) -> None:
        """Raise a DataError unless the square matrix is symmetric but for rounding. It is never written to."""
        self.entries = _symmetric(np.ascontiguousarray(k, dtype=np.float64))
        count = len(k)
        unit = ROUNDED_UNITS * (float(k.diagonal().max()) or 1.0)
        self.is_definite = _is_semi_definite(self.entries, unit * MACHINE_EPSILON * count)
        # Independent errors in the entries move an eigenvalue by about √n times as much as they move an entry.
        self.is_definite_but_for_rounding = self.is_definite or (
            k.dtype == np.float32 and _is_semi_definite(self.entries, unit * SINGLE_EPSILON * math.sqrt(count))
        )
        """Whether K is as near to definite as its own precision allows. A K of low rank in float32 is no nearer."""
        if self.is_definite:
            squares = np.abs(self.entries.diagonal())
        else:
            squares = np.maximum(self.entries.max(axis=1), -self.entries.min(axis=1))
        self.sizes: Vector = np.sqrt(squares)

    def release(self) -> None:
        """Let go of the entries once fitting is over, so that a model does not hold n² numbers."""
        self.entries = np.empty((0, 0))


def _symmetric(k: Matrix) -> Matrix:
    """Return K itself, or its mean with its transpose where the two differ by more than their last digits."""
    strips = [slice(start, start + COMPARED_ROWS) for start in range(0, len(k), COMPARED_ROWS)]
    asymmetry = max(float(np.abs(k[strip, : strip.stop].T - k[: strip.stop, strip]).max()) for strip in strips)
    if asymmetry <= ROUNDED_UNITS * MACHINE_EPSILON * np.abs(k.diagonal()).min():
        return k
    if asymmetry > MOST_ASYMMETRY * max(k.max(), -k.min()):
        i, j = np.unravel_index(np.abs(k - k.T).argmax(), k.shape)
        raise DataError(
            f"A kernel matrix must be symmetric, but K[{i}, {j}] is {show(k[i, j], 6)} "
            f"and K[{j}, {i}] is {show(k[j, i], 6)}."
        )
    mean = k + k.T
    mean /= 2
    return mean


def _is_semi_definite(k: Matrix, allowance: float) -> bool:
    """Return whether it is proved that no eigenvalue of K is below −allowance."""
    if len(k) > MOST_FACTORED:
        return False
    # Matrices that differ by more than rounding differ in their products with a random vector, which read K just once.
    probe = np.random.default_rng(0).uniform(1, 2, len(k))
    digest = hashlib.sha256(np.append(k @ probe, allowance).tobytes()).digest()
    if digest in _PROVED.copy():
        return True
    if is_proved := _has_cholesky_factor(k, allowance):
        _PROVED.append(digest)
    return is_proved


def _has_cholesky_factor(k: Matrix, addition: float) -> bool:
    """Return whether K is RᵀR once this is added to its diagonal.

    R is found a strip of rows at a time. Unlike one call of LAPACK, that takes half of K's memory and heeds Ctrl+C.
    """
    strips: list[Matrix] = []
    for start in range(0, len(k), FACTORED_ROWS):
        strip = np.array(k[start : start + FACTORED_ROWS, start:], order="F")
        height, width = strip.shape
        strip[np.diag_indices(height)] += addition
        for earlier in strips:
            above = earlier[:, -width:]
            strip = blas.dgemm(-1.0, above[:, :height], above, 1.0, strip, trans_a=True, overwrite_c=True)
        corner, failed = lapack.dpotrf(strip[:, :height])
        if failed or not np.isfinite(corner).all():
            return False
        strips.append(blas.dtrsm(1.0, corner, strip, trans_a=True, overwrite_b=True))
    return True
