"""K·a for a narrow RBF kernel on one or two features, where each point reaches only its neighbours and K is sparse."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from svmstudio.core.arrays import Indices, Matrix, Vector
from svmstudio.core.kernels.rows import Poll

# Entries of K below e to this power, 4e-18, are left out: they are far below the rounding of a sum.
NEGLIGIBLE = -40.0
# Finding and storing a pair takes about as long as computing this many entries of K, and 40 bytes meanwhile.
PAIR_COST = 20
MOST_PAIRS = 6_000_000


class NeighbourProduct:
    def __init__(self, x: Matrix, gamma: float) -> None:
        self._x = x
        self._gamma = gamma
        self._reach = math.sqrt(-NEGLIGIBLE / gamma)
        self._upper: Any = None
        """K above its diagonal, once it is needed."""

    def cost_in_rows(self) -> float:
        """Return how many rows of K could be computed in the time of the next product. The first finds the pairs."""
        if self._upper is not None:
            return self._pair_count / len(self._x)
        return PAIR_COST * self._pair_count / len(self._x) if self._pair_count <= MOST_PAIRS else math.inf

    def times(self, rows: Indices, a: Vector, poll: Poll) -> Vector:
        """Return K[:, rows]·a."""
        poll()
        if self._upper is None:
            self._upper = self._find_pairs()
        whole = np.zeros(len(self._x))
        whole[rows] = a
        product: Vector = whole + self._upper @ whole + self._upper.T @ whole
        return product

    @cached_property
    def _pair_count(self) -> float:
        """An estimate, from how many points share each cell of a grid. Unlike a sample, it cannot miss a crowd."""
        cells = np.floor(self._x / self._reach)
        counts = np.unique(cells[:, 0] + 1j * cells[:, -1], return_counts=True)[1]
        cells_in_reach = math.pi if self._x.shape[1] == 2 else 2
        return cells_in_reach * float(counts @ (counts - 1)) / 2

    def _find_pairs(self) -> Any:
        from scipy.sparse import coo_array
        from scipy.spatial import KDTree

        pairs = KDTree(self._x).query_pairs(self._reach, output_type="ndarray")
        i, j = pairs.T.astype(np.int32, order="C")
        squared_distances = sum((feature[i] - feature[j]) ** 2 for feature in np.ascontiguousarray(self._x.T))
        return coo_array((np.exp(-self._gamma * squared_distances), (i, j)), shape=(len(self._x),) * 2)
