"""K among the rows of the last working set, which shares most of its rows with the next."""

from collections.abc import Callable

import numpy as np

from svmstudio.core.arrays import Indices, Matrix

# A block of this many rows takes 32 MB.
MOST_KEPT_ROWS = 2000


class BlockCache:
    """It serves where an entry of K is costly, but whole rows of K are never needed."""

    def __init__(self) -> None:
        self._rows: Indices = np.empty(0, np.int64)
        self._block: Matrix = np.empty((0, 0))

    def block(self, rows: Indices, entries: Callable[[Indices, Indices], Matrix]) -> Matrix:
        """Return a new array of K among these rows. `entries` computes K between two sets of rows."""
        new = rows[~np.isin(rows, self._rows)]
        if 2 * len(new) > len(rows):
            block: Matrix = entries(rows, rows)
        else:
            order = np.argsort(self._rows)
            places = order[np.searchsorted(self._rows, rows, sorter=order).clip(max=len(order) - 1)]
            block = np.asarray(self._block[np.ix_(places, places)])
            if not len(new):
                return block
            is_new = self._rows[places] != rows
            block[is_new] = entries(new, rows)
            block[:, is_new] = block[is_new].T
        self._rows = rows
        self._block = block
        return block.copy()
