"""A grid of points on which f is evaluated for drawing: two features vary, and the others are fixed."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import Matrix, Vector
from svmstudio.core.expression.nodes import DOT, MANHATTAN_DISTANCE, SQUARED_DISTANCE, PairMeasure
from svmstudio.core.features import Features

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
    support: Features

    def parts(self, measure: PairMeasure) -> tuple[Matrix, Matrix, Vector]:
        """Return the measure's three terms: by grid column, by grid row, and from the fixed features.

        Their shapes are (across, support), (up, support) and (support,).
        """
        return self.parts_of_sum(_TERMS[measure])

    def parts_of_sum(self, term: Callable[[Matrix, Matrix], Matrix]) -> tuple[Matrix, Matrix, Vector]:
        """Return the `parts` of any sum over the features, given its term for a grid point and a support vector."""
        across, up = features.dense(features.take_columns(self.support, self.axes)).T
        return term(self.across[:, None], across), term(self.up[:, None], up), self._fixed_part(term)

    def _fixed_part(self, term: Callable[[Matrix, Matrix], Matrix]) -> Vector:
        fixed = np.delete(np.arange(len(self.through)), self.axes)
        through = self.through[fixed]
        support = self.support[:, fixed]
        if isinstance(support, np.ndarray):
            return np.asarray(term(through, support).sum(axis=1))
        # The sum for a support vector of zeros is corrected where each one is not 0.
        at_zero = term(through, np.zeros(1))
        support.data = term(through[support.indices], support.data) - at_zero[support.indices]
        return np.asarray(support.sum(axis=1) + at_zero.sum())
