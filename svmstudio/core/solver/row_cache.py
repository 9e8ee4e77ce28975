"""A bounded store of rows of K."""

from collections.abc import Callable

import numpy as np

from svmstudio.core.arrays import Indices, Mask, Matrix, Vector, chunks

CACHE_BYTES = 256 * 2**20
# With more points than this, only a few hundred rows fit in any case. Keeping fewer is no slower, and leaves memory
# for the points' other arrays.
MANY_POINTS = 60_000
CACHE_BYTES_WITH_MANY_POINTS = 160 * 2**20


class RowCache:
    """Rows are written one after another, and when there is no room left it starts again."""

    def __init__(self, size: int) -> None:
        self._memory = np.empty(0)
        self._lay_out(size, needed=False)

    def _lay_out(self, size: int, *, needed: bool) -> None:
        """Start empty, for rows of this length. Memory is taken once `needed`, and kept while it holds half enough."""
        room = CACHE_BYTES_WITH_MANY_POINTS if size > MANY_POINTS else CACHE_BYTES
        most = max(min(size, room // (8 * size)), 1)
        held = len(self._memory) // size
        if 2 * held < most:
            held = most if needed else 0
            self._memory = np.empty(held * size)
        self.capacity = held or most
        self.holds_all = most == size
        self._rows = self._memory[: held * size].reshape(-1, size)
        self._slots = np.full(size, -1)
        """Where each row of K is in `_rows`, or −1."""
        self._used = 0

    def shrink(self, sharers: int) -> None:
        """Give the memory back if it is more than this cache's part, where so many caches share CACHE_BYTES."""
        if self._used * len(self._slots) * 8 * sharers > CACHE_BYTES:
            self._memory = np.empty(0)
            self._lay_out(len(self._slots), needed=False)

    def missing(self, rows: Indices) -> Indices:
        return rows[self._slots[rows] < 0]

    def fill(self, rows: Indices, compute: Callable[[Indices, Matrix], object], chunk_width: int) -> None:
        """Make all these rows present, which are no more than `capacity`. `compute` writes rows into an array."""
        if not len(self._rows):
            self._lay_out(len(self._slots), needed=True)
        missing = self.missing(rows)
        if self._used + len(missing) > self.capacity:
            self._slots[:] = -1
            self._used = 0
            missing = rows
        for part in chunks(len(missing), chunk_width):
            end = self._used + part.stop - part.start
            compute(missing[part], self._rows[self._used : end])
            self._slots[missing[part]] = np.arange(self._used, end)
            self._used = end

    def fill_all(self, compute: Callable[[Matrix], object]) -> None:
        """Make every row present, where `holds_all`. `compute` writes all of K into an array."""
        size = len(self._slots)
        if self._used < size:
            self._memory = np.empty(size * size)
            self._lay_out(size, needed=True)
            compute(self._rows)
            self._slots = np.arange(size)
            self._used = size

    def times(self, rows: Indices, a: Vector) -> Vector:
        """Return K[:, rows]·a for rows that are all present."""
        slots = self._slots[rows]
        # Gathering copies each row, so once they are a good part of the store it is quicker to read it all in place.
        if 3 * len(rows) >= self._used:
            spread = np.zeros(self._used)
            spread[slots] = a
            return spread @ self._rows[: self._used]
        product = np.zeros(len(self._slots))
        for part in chunks(len(rows), len(product)):
            product += a[part] @ self._rows[slots[part]]
        return product

    def block(self, rows: Indices) -> Matrix:
        """Return K among these rows, which are all present."""
        slots = self._slots[rows]
        size = len(self._slots)
        if 8 * len(rows) < size:
            places: Indices = slots[:, None] * size + rows
            return self._memory.take(places)
        block = np.empty((len(rows), len(rows)))
        for part in chunks(len(rows), size):
            self._rows[slots[part]].take(rows, axis=1, out=block[part], mode="clip")
        return block

    def reorder(self, source: Indices, wanted: Mask) -> None:
        """Follow the points to new rows, each from its `source`. That is a copy, so only `wanted` old rows are kept."""
        slots = np.where(wanted, self._slots, -1)[source]
        kept = ((slots >= 0) & (source >= 0)).nonzero()[0]
        old = self._rows[slots[kept]]
        self._lay_out(len(source), needed=len(kept) > 0)
        self._used = min(len(kept), self.capacity)
        old[: self._used].take(source, axis=1, out=self._rows[: self._used], mode="clip")
        self._slots[kept[: self._used]] = np.arange(self._used)

    def replace(self, rows: Indices, values: Matrix) -> None:
        """Take in new values for these rows of K, which are also its columns."""
        cached = (self._slots >= 0).nonzero()[0]
        self._rows[self._slots[cached, None], rows] = values[:, cached].T
        slots = self._slots[rows]
        self._rows[slots[slots >= 0]] = values[slots >= 0]
