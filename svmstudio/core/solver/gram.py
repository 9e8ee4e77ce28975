"""The kernel matrix of one set of points. It is never built whole: rows are computed on demand and cached."""

import math
from collections.abc import Callable

import numpy as np

from svmstudio.core.arrays import Indices, Mask, Matrix, Vector
from svmstudio.core.gauss import GaussTransform
from svmstudio.core.kernels import EPSILON, FEW_COORDINATES, SAFE_REACH, Kernel, Lifted, Rows, centre_of, chunks
from svmstudio.core.reductions import exact_sum, largest
from svmstudio.core.solver.row_cache import RowCache

# Below this many entries of K, the fast transform's fixed costs outweigh what it saves. Above, it must still win by
# this factor, because rows that are cached serve again.
LEAST_TRANSFORMED, CLEAR_WIN = 80_000, 1.3
# β is summed in longer floats where its terms are this much larger than it is.
CANCELLATION = 100.0
# A larger block than this is computed in pieces, and only on one side of its diagonal.
LARGEST_SIMPLE_BLOCK = 500
# With up to this many features, X(Xᵀa) is quicker than cached rows of the linear kernel.
FEW_FEATURES = 48
# Extended precision is some twenty times slower. This many multiplications take about half a second.
MOST_EXTENDED_WORK = 60_000_000
# 1/2048 on x86, and 1 where the platform has no longer float.
EXTENDED_GAIN = float(np.finfo(np.longdouble).eps) / EPSILON
# Kernel values up to the square of this leave room for the sums that they enter.
LARGEST_SIZE = 1e125


def double_centred(block: Matrix) -> Matrix:
    """Return K as it acts on vectors that sum to 0, which is all of it that an SVM with an intercept can see."""
    centred: Matrix = block - block.mean(axis=0)
    centred -= centred.mean(axis=1, keepdims=True)
    return centred


class Gram:
    """The linear kernel is taken about `centre`. With Σa = 0 that shifts K·a by a constant, which β₀ absorbs."""

    def __init__(self, kernel: Kernel, points: Matrix, poll: Callable[[], None], centre: Vector | None = None) -> None:
        """`poll` is called between the pieces of a long product, and may raise to abandon it."""
        self.kernel, self.poll = kernel, poll
        self.centre = centre_of(points) if centre is None and kernel.name in ("linear", "rbf") else centre
        self._through_weights = kernel.name == "linear" and points.shape[1] <= FEW_FEATURES
        self._place(points)
        self._cache = RowCache(len(points))

    def _place(self, points: Matrix) -> None:
        self.points, self._lifted = points, Lifted(self.kernel, points, self.centre)
        self._gauss: GaussTransform | None = None
        self.sizes = np.ones(len(points))
        """|Kᵢⱼ| is at most sizes[i]·sizes[j]."""
        self._error_growth = 1 + min(self._lifted.reach, SAFE_REACH)
        if self.kernel.name != "rbf":
            squares = np.einsum("ij,ij->i", self._lifted.coordinates, self._lifted.coordinates)
            if self.kernel.name != "linear":
                squares = self.kernel.gamma * squares + abs(self.kernel.coef0)
            if self.kernel.name == "poly":
                squares, self._error_growth = squares**self.kernel.degree, self.kernel.degree
            elif self.kernel.name != "linear":
                squares = np.minimum(squares, 1) if self.kernel.name == "sigmoid" else self.sizes
            self.sizes = np.sqrt(squares)

    def __len__(self) -> int:
        return len(self.points)

    @property
    def overflows(self) -> bool:
        return not (largest(self.sizes) < LARGEST_SIZE and math.isfinite(self.points.sum()))

    @property
    def keeps_costly_rows(self) -> bool:
        """Whether rows are dear to compute and all fit in the cache, so that none should be computed twice."""
        return not self._through_weights and self.points.shape[1] > 2 and self._cache.holds_all

    def taking(self, rows: Indices) -> "Gram":
        return Gram(self.kernel, self.points[rows], self.poll, self.centre)

    def block(self, rows: Indices) -> Matrix:
        """Return a new array of K among these rows."""
        cheap = self.points.shape[1] <= FEW_COORDINATES and self._lifted.reach <= SAFE_REACH
        # Gathering from the cache pays where entries are dear or the block is large, unless most rows are missing.
        fewest = max(len(self) // 8, 64) if cheap else 16
        worthwhile = not self._through_weights and fewest < len(rows) <= self._cache.capacity
        if worthwhile and len(self._cache.missing(rows)) * len(self) <= 4 * len(rows) ** 2:
            self._fill(rows)
            return self._cache.block(rows)
        if len(rows) <= LARGEST_SIMPLE_BLOCK:
            return self._lifted.against(self._lifted, rows, rows)
        among, block = Lifted(self.kernel, self.points[rows], self.centre), np.empty((len(rows), len(rows)))
        for part in chunks(len(rows), len(rows) // 4):
            self.poll()
            block[part, : part.stop] = among.against(among, part, slice(part.stop))
            block[: part.start, part] = block[part, : part.start].T
        return block

    @property
    def has_quick_product(self) -> bool:
        """Whether `product` is quicker than multiplying by all of K in memory."""
        # An entry that is in memory costs about a tenth of computing one.
        return self._through_weights or bool(self._transform_quicker_than(len(self) // 10, len(self)))

    def rows(self, rows: Rows) -> Matrix:
        return self._lifted.against(self._lifted, rows)

    def times(self, rows: Indices, a: Vector) -> Vector:
        """Return K[:, rows]·a by the quickest route. The rows are distinct."""
        if self._through_weights:
            return self._lifted.coordinates @ (a @ self._lifted.coordinates[rows])
        if missing := len(self._cache.missing(rows)):
            if gauss := self._transform_quicker_than(missing, len(rows)):
                return gauss.times(rows, a, self.poll)
            if len(rows) > self._cache.capacity:
                return self._uncached_times(rows, a)
            self._fill(rows)
        return self._cache.times(rows, a)

    def product(self, a: Vector) -> Vector:
        """Return K·a."""
        rows = a.nonzero()[0]
        if self.kernel.name == "linear":
            return self._lifted.coordinates @ (a[rows] @ self._lifted.coordinates[rows])
        return self.times(rows, a[rows])

    def careful_product(self, a: Vector, training: Mask, needed: float) -> tuple[Vector, float]:
        """Return K·a and how far rounding may have moved it, in extended precision if that would exceed `needed`."""
        rounding, rows = self.rounding(a, training), a.nonzero()[0]
        work = len(self) * (self.points.shape[1] + 16) * (1 if self.kernel.name == "linear" else len(rows))
        tilt = 0.0
        if rounding and self.kernel.name == "linear":
            # Floats cannot make Σa exactly 0, and what is left makes K·a depend on the centre.
            tilt = rounding / EPSILON * abs(exact_sum(a)) / float(np.abs(a).sum())
        if rounding <= needed or work > MOST_EXTENDED_WORK:
            return self.product(a), rounding + tilt
        lifted = Lifted(self.kernel, self.points.astype(np.longdouble), self.centre)
        if self.kernel.name == "linear":
            product = lifted.coordinates @ (a[rows] @ lifted.coordinates[rows])
        else:
            product = np.zeros(len(self), np.longdouble)
            for part in chunks(len(rows), len(self)):
                self.poll()
                product += a[rows[part]] @ lifted.against(lifted, rows[part])
        return product.astype(np.float64), rounding * EXTENDED_GAIN + tilt

    def weights(self, a: Vector) -> Vector:
        """Return β = Σaᵢxᵢ for the linear kernel, with longer floats where its terms may cancel by many digits."""
        rows = a.nonzero()[0]
        weights: Vector = a[rows] @ self._lifted.coordinates[rows]
        if np.abs(a) @ self.sizes > CANCELLATION * np.linalg.norm(weights):
            lifted = Lifted(self.kernel, self.points[rows].astype(np.longdouble), self.centre)
            weights = (a[rows] @ lifted.coordinates).astype(np.float64)
        return weights

    def size(self, training: Mask) -> float:
        """Return the greatest length of a training point in the feature space."""
        return 1.0 if self.kernel.name == "rbf" else largest(self.sizes * training)

    def rounding(self, a: Vector, training: Mask) -> float:
        """Return how far rounding may move an entry of K·a: in the sum, and at random in each term."""
        terms = np.abs(a) * self.sizes
        return EPSILON * self.size(training) * (float(terms.sum()) + self._error_growth * math.sqrt(terms @ terms))

    def edit(self, points: Matrix, changed: Indices, source: Indices | None, wanted: Mask) -> Matrix:
        """Take on `points`, keeping what was computed, and return the rows of K for those that `changed`.

        `source` gives each point's old row, or is None if no row came or went. `wanted` marks old rows to keep cached.
        """
        self._place(points)
        if source is not None:
            self._cache.reorder(source, wanted)
        if not len(changed):
            return np.empty((0, len(self)))
        rows = self.rows(changed)
        self._cache.replace(changed, rows)
        return rows

    def _transform_quicker_than(self, count: int, rows: int) -> GaussTransform | None:
        """Return the fast transform, if its product with so many rows beats computing `count` rows of K."""
        if self.kernel.name != "rbf" or self.points.shape[1] > 2 or count * len(self) < LEAST_TRANSFORMED:
            return None
        self._gauss = self._gauss or GaussTransform(self.points, self.kernel.gamma)
        return self._gauss if CLEAR_WIN * self._gauss.cost_in_rows(rows) < count else None

    def _chunk_width(self, width: int) -> int:
        """With many features, a taller matrix product gains more than staying in the processor's cache does."""
        return width // min(1 + int(self.points.shape[1]) // FEW_COORDINATES, 16)

    def _fill(self, rows: Indices) -> None:
        def compute(some: Indices, out: Matrix) -> None:
            self.poll()
            self._lifted.against(self._lifted, some, out=out)

        self._cache.fill(rows, compute, self._chunk_width(len(self)))

    def _uncached_times(self, rows: Indices, a: Vector) -> Vector:
        among, product = Lifted(self.kernel, self.points[rows], self.centre), np.empty(len(self))
        for part in chunks(len(self), self._chunk_width(len(rows))):
            self.poll()
            product[part] = self._lifted.against(among, part) @ a
        return product
