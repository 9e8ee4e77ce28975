"""A grid of points on which f is evaluated for drawing: two features vary, and the others are fixed."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from svmstudio.core.arrays import Matrix, Vector
from svmstudio.core.expression.nodes import DOT, MANHATTAN_DISTANCE, SQUARED_DISTANCE, PairMeasure

_TERMS: dict[PairMeasure, Callable[[Matrix, Matrix], Matrix]] = {
    DOT: np.multiply,
    SQUARED_DISTANCE: lambda x, z: (x - z) ** 2,
    MANHATTAN_DISTANCE: lambda x, z: np.abs(x - z),
}


@dataclass(frozen=True, eq=False)
class GridPairs:
    """Every pair of a grid point and a support vector, in the fitted space."""

    across: Vector
    up: Vector
    axes: tuple[int, int]
    """The features that vary across and up."""
    through: Vector
    """A point that gives the other features their values."""
    support: Matrix

    def parts(self, measure: PairMeasure) -> tuple[Matrix, Matrix, Vector]:
        """Return the measure's three terms: by grid column, by grid row, and from the fixed features.

        Their shapes are (across, support), (up, support) and (support,).
        """
        term = _TERMS[measure]
        fixed = np.delete(np.arange(len(self.through)), self.axes)
        by_column = term(self.across[:, None], self.support[:, self.axes[0]])
        by_row = term(self.up[:, None], self.support[:, self.axes[1]])
        return by_column, by_row, term(self.through[fixed], self.support[:, fixed]).sum(axis=1)
