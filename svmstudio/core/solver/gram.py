"""The kernel matrix of one set of points. It is never built whole: rows are computed on demand and cached."""

import math
from typing import Self

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import ALL, CHUNK_ENTRIES, MACHINE_EPSILON, Indices, Mask, Matrix, Rows, Vector, chunks
from svmstudio.core.features import Features
from svmstudio.core.kernels.base import Kernel
from svmstudio.core.kernels.extended import EXTENDED_GAIN
from svmstudio.core.kernels.rows import KernelRows, Poll
from svmstudio.core.reductions import exact_sum, largest
from svmstudio.core.solver.block_cache import MOST_KEPT_ROWS, BlockCache
from svmstudio.core.solver.row_cache import RowCache

# A larger block than this is computed in pieces, and only on one side of its diagonal.
LARGEST_SIMPLE_BLOCK = 500
# Each batch of rows of K reads all the points. With more values than this, they leave the processor's cache.
MOST_VALUES_READ_OFTEN = 1_500_000
# A row of K is costly if the points have this many values in all.
LEAST_VALUES_OF_COSTLY_ROW = 150_000
# With up to this many values in a row, X(Xᵀa) is quicker than cached rows of the linear kernel.
FEW_FEATURES = 48
# Rows that are needed only once are cached all the same, unless they have this many entries.
LEAST_UNCACHED_ENTRIES = 500_000
# Kernel values up to the square of this leave room for the sums that they enter.
LARGEST_SIZE = 1e125


def double_centred(block: Matrix) -> Matrix:
    """Return K as it acts on vectors that sum to 0, which is all of it that an SVM with an intercept can see."""
    centred: Matrix = block - block.mean(axis=0)
    centred -= centred.mean(axis=1, keepdims=True)
    return centred


class Gram:
    def __init__(self, kernel: Kernel, points: Features, poll: Poll, centre: Vector | None) -> None:
        self.kernel = kernel
        self.poll = poll
        self.centre = centre
        self.rows_in_whole: Indices | None = None
        """For a part that `taking` made, its points' rows in the whole problem."""
        self._prepared = kernel.prepare(points, centre)
        self._cache = RowCache(len(self._prepared))
        self._blocks = BlockCache()
        self.is_sparse_and_linear = self._prepared.has_weights and features.is_sparse(points)
        is_narrow = self._prepared.has_weights and points.shape[1] <= FEW_FEATURES
        self._needs_no_cache = is_narrow or self.is_sparse_and_linear

    @classmethod
    def of(cls, kernel: Kernel, points: Features, poll: Poll, *, sums_to_zero: bool) -> Self:
        """Return K of these points. The linear kernel is taken about their centre, unless Σa is not to be 0."""
        keeps_origin = kernel.is_linear and not sums_to_zero
        return cls(kernel, points, poll, np.zeros(points.shape[1]) if keeps_origin else kernel.centre_for(points))

    def __len__(self) -> int:
        return len(self._prepared)

    @property
    def points(self) -> Features:
        return self._prepared.points

    @property
    def sizes(self) -> Vector:
        """|Kᵢⱼ| is at most sizes[i]·sizes[j]."""
        return self._prepared.sizes

    def largest_size(self, training: Mask) -> float:
        """Return the greatest length of a training point in the feature space."""
        return self._prepared.largest_size(training)

    def typical_entry(self, training: Mask) -> float:
        """Return the size of a typical entry on K's diagonal, which a few distant points do not decide."""
        return float(np.median(self.sizes[training]) or self.largest_size(training) or 1.0) ** 2

    @property
    def overflows(self) -> bool:
        return not (largest(self.sizes) < LARGEST_SIZE and math.isfinite(features.stored_values(self.points).sum()))

    @property
    def keeps_costly_rows(self) -> bool:
        """Whether rows are costly to compute and all fit in the cache, so that none should be computed twice."""
        return not self._needs_no_cache and self.points.shape[1] > 2 and self._cache.holds_all

    @property
    def loses_costly_rows(self) -> bool:
        """Whether rows are costly to compute and do not all fit in the cache, so that few should be asked for."""
        is_costly = len(self) * features.values_per_row(self.points) >= LEAST_VALUES_OF_COSTLY_ROW
        return is_costly and not (self._needs_no_cache or self._cache.holds_all)

    @property
    def has_quick_product(self) -> bool:
        """Whether `product` is quicker than multiplying by all of K in memory."""
        # An entry that is in memory costs about a tenth of computing one.
        return self._needs_no_cache or self._prepared.fast_product(len(self) // 10, len(self)) is not None

    def compute_all_if_wide(self) -> None:
        """Cache all of K where the points are sparse, or too many bytes, for rows to be computed a few at a time."""
        is_wide = features.is_sparse(self.points) or self.points.size > MOST_VALUES_READ_OFTEN
        if is_wide and self._cache.holds_all and not self._needs_no_cache:
            self._cache.fill_all(lambda out: self._symmetric_block(self._prepared, out))

    def shrink_cache(self, sharers: int) -> None:
        self._cache.shrink(sharers)

    def taking(self, rows: Indices) -> "Gram":
        part = Gram(self.kernel, features.take_rows(self.points, rows), self.poll, self.centre)
        part.rows_in_whole = rows if self.rows_in_whole is None else self.rows_in_whole[rows]
        return part

    def rows(self, rows: Rows, columns: Rows = ALL) -> Matrix:
        return self._prepared.against(self._prepared, rows, columns)

    def squared_distances(self, rows: Indices, columns: Indices) -> Matrix:
        """Return ‖x − x′‖² between these points."""
        return features.squared_distances(*(features.take_rows(self.points, chosen) for chosen in (rows, columns)))

    def block(self, rows: Indices) -> Matrix:
        """Return a new array of K among these rows."""
        if self.is_sparse_and_linear and 0 < len(rows) <= MOST_KEPT_ROWS:
            return self._blocks.block(rows, self.rows)
        # Gathering from the cache pays where entries are costly or the block is large, unless most rows are missing.
        fewest = max(len(self) // 8, 64) if self._prepared.is_cheap else 16
        worthwhile = not self._needs_no_cache and fewest < len(rows) <= self._cache.capacity
        if worthwhile and len(self._cache.missing(rows)) * len(self) <= 4 * len(rows) ** 2:
            self._fill(rows)
            return self._cache.block(rows)
        if len(rows) <= LARGEST_SIMPLE_BLOCK:
            return self._prepared.against(self._prepared, rows, rows)
        return self._symmetric_block(self._prepared.taking(rows), np.empty((len(rows), len(rows))))

    def _symmetric_block(self, among: KernelRows, block: Matrix) -> Matrix:
        for part in chunks(len(among), CHUNK_ENTRIES // 256):
            self.poll()
            block[part, : part.stop] = among.against(among, part, slice(part.stop))
            block[: part.start, part] = block[part, : part.start].T
        return block

    def times(self, rows: Indices, a: Vector) -> Vector:
        """Return K[:, rows]·a by the quickest route. The rows are distinct."""
        if self._needs_no_cache:
            return self._prepared.times(rows, a, self.poll)
        if missing := len(self._cache.missing(rows)):
            if fast := self._prepared.fast_product(missing, len(rows)):
                return fast.times(rows, a, self.poll)
            if len(rows) > self._cache.capacity:
                return self._prepared.times(rows, a, self.poll)
            self._fill(rows)
        return self._cache.times(rows, a)

    def times_once(self, rows: Indices, a: Vector) -> Vector:
        """Return K[:, rows]·a where the rows may not be needed again. To cache them takes half as long again."""
        if self._prepared.has_weights:
            return self._prepared.times(rows, a, self.poll)
        missing = self._cache.missing(rows)
        if len(missing) * len(self) < LEAST_UNCACHED_ENTRIES or self._prepared.fast_product(len(missing), len(rows)):
            return self.times(rows, a)
        is_missing = np.isin(rows, missing)
        cached = self._cache.times(rows[~is_missing], a[~is_missing])
        return cached + self._prepared.times(missing, a[is_missing], self.poll)

    def product(self, a: Vector) -> Vector:
        """Return K·a."""
        rows = a.nonzero()[0]
        if self._prepared.has_weights:
            return self._prepared.times(rows, a[rows], self.poll)
        return self.times(rows, a[rows])

    def careful_product(self, a: Vector, training: Mask, needed: float) -> tuple[Vector, float]:
        """Return K·a and how far rounding may have moved it, in extended precision if that would exceed `needed`."""
        rounding = self.rounding(a, training)
        rows = a.nonzero()[0]
        centring_error = 0.0
        if rounding and self._prepared.has_weights and self.centre is not None and self.centre.any():
            # Floats cannot make Σa exactly 0, and what is left makes K·a depend on the centre.
            centring_error = rounding / MACHINE_EPSILON * abs(exact_sum(a)) / float(np.abs(a).sum())
        product = self._prepared.extended_times(rows, a[rows], self.poll) if rounding > needed else None
        if product is None or not np.isfinite(product).all():
            return self.times_once(rows, a[rows]), rounding + centring_error
        return product, rounding * EXTENDED_GAIN + centring_error

    def weights(self, a: Vector) -> Vector | None:
        """Return β = Σaᵢ(xᵢ − centre), or None unless the kernel is linear."""
        return self._prepared.weights(a)

    def rounding(self, a: Vector, training: Mask) -> float:
        """Return how far rounding may move an entry of K·a: in the sum, and at random in each term."""
        terms = np.abs(a) * self.sizes
        random_part = self._prepared.error_growth * math.sqrt(terms @ terms)
        return MACHINE_EPSILON * self.largest_size(training) * (float(terms.sum()) + random_part)

    def edit(self, points: Features, changed: Indices, source: Indices | None, wanted: Mask) -> Matrix:
        """Change to these points, keeping what was computed, and return the rows of K for those that `changed`.

        `source` gives each point's old row, or is None if no row came or went. `wanted` marks old rows to keep cached.
        """
        self._prepared = self.kernel.prepare(points, self.centre)
        self._blocks = BlockCache()
        if source is not None:
            self._cache.reorder(source, wanted)
        if not len(changed):
            return np.empty((0, len(self)))
        rows = self.rows(changed)
        self._cache.replace(changed, rows)
        return rows

    def _fill(self, rows: Indices) -> None:
        def compute(some: Indices, out: Matrix) -> None:
            self.poll()
            self._prepared.against(self._prepared, some, out=out)

        self._cache.fill(rows, compute, self._prepared.chunk_width(len(self)))
