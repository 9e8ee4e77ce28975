"""K·a for the RBF kernel on one or two features, in time proportional to n and to full precision.

A Gaussian is the convolution of two narrower ones: exp(−(s − t)²) = (2/√π) ∫ exp(−2(s − z)²) exp(−2(t − z)²) dz.
The trapezoid rule on that integral converges so fast that a few dozen nodes z reproduce it to the last bit. Each
feature's factor of K is then B·Bᵀ for a thin matrix B of Gaussians, and K·a is two small matrix products.
"""

import math

import numpy as np

from svmstudio.core.arrays import Indices, Matrix, Vector, chunks
from svmstudio.core.kernels.exponential import UNDERFLOW
from svmstudio.core.kernels.rows import Poll

# The rule's relative error is 2·exp(−π²/(4·spacing²)), here 1e-17.
SPACING = 0.25
# The integrand is below exp(−4·overhang²), here 2e-16, this far beyond the outermost point.
OVERHANG = 3.0
# One Gaussian in each run of nodes takes an exp, and the rest one multiplication each. A longer run would lose digits.
RUN = 6
# Keeps exp(s − z) within the range of a float.
MOST_NODES = 1500
# The time for one Gaussian, and for one term of a matrix product, in units of the time for one entry of K.
GAUSSIAN_COST = 0.3
TERM_COST = 0.014


class GaussTransform:
    """Works with s = √γ·(x − the middle of its range), one row for each feature."""

    def __init__(self, x: Matrix, gamma: float) -> None:
        points = np.ascontiguousarray(x.T)
        middle = (points.min(axis=1, keepdims=True) + points.max(axis=1, keepdims=True)) / 2
        points = (points - middle) * math.sqrt(gamma)
        self._points = points
        self._first = np.floor((points.min(axis=1) - OVERHANG) / SPACING).tolist()
        self._runs = np.ceil(((points.max(axis=1) + OVERHANG) / SPACING + 1 - self._first) / RUN).tolist()

    def cost_in_rows(self, count: int) -> float:
        """Return how many rows of K could be computed in the time of a product with `count` of them."""
        nodes = [RUN * runs for runs in self._runs]
        if not max(nodes) <= MOST_NODES:
            return math.inf
        return float((GAUSSIAN_COST * sum(nodes) + TERM_COST * math.prod(nodes)) * (1 + count / self._points.shape[1]))

    def times(self, rows: Indices, a: Vector, poll: Poll) -> Vector:
        """Return K[:, rows]·a."""
        width = int(RUN * sum(self._runs)) // 2
        on_nodes: Matrix | float = 0.0
        for part in chunks(len(rows), width):
            poll()
            first, second = self._gaussians(self._points.take(rows[part], axis=1))
            on_nodes = on_nodes + (second * a[part]) @ first.T
        # The rule's weight, times the factors that `_gaussians` leaves out.
        weights = 2 * SPACING / math.sqrt(math.pi) * np.exp(-4 * (SPACING * np.arange(RUN)) ** 2)
        across, *up = (np.repeat(weights, int(runs)) for runs in self._runs)
        on_nodes = on_nodes * (np.outer(up[0], across) if up else across)
        product = np.empty(self._points.shape[1])
        for part in chunks(len(product), width):
            poll()
            first, second = self._gaussians(self._points[:, part])
            product[part] = np.einsum("ji,ji->i", on_nodes @ first, second)
        return product

    def _gaussians(self, points: Matrix) -> list[Matrix]:
        """Return exp(−2(s − z)²) by node and point, for two features. A lone feature is paired with ones.

        With t = s − z at the start of a run, the value k nodes on is exp(−2t²)·exp(4·spacing·t)ᵏ·exp(−2(k·spacing)²).
        """
        both = []
        for values, first, runs in zip(points, self._first, self._runs, strict=True):
            starts = (first + RUN * np.arange(runs))[:, None] * SPACING
            exponent = -2 * (values - starts) ** 2
            ratio = np.exp(-4 * SPACING * starts) * np.exp(4 * SPACING * values)
            gaussians = np.empty((RUN, *ratio.shape))
            np.multiply(np.exp(np.maximum(exponent, UNDERFLOW)), exponent > UNDERFLOW, out=gaussians[0])
            for k in range(1, RUN):
                np.multiply(gaussians[k - 1], ratio, out=gaussians[k])
            both.append(gaussians.reshape(-1, len(values)))
        return [*both, np.ones((1, points.shape[1]))][:2]
