"""What the kernels exp(−γ·distance) have in common."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from svmstudio.core.arrays import Mask, Matrix, Vector
from svmstudio.core.expression.nodes import PairMeasure
from svmstudio.core.features import Features
from svmstudio.core.kernels.base import GAMMA, Kernel
from svmstudio.core.kernels.grid import GridPairs
from svmstudio.core.kernels.rows import KernelRows, Measures

# Values below e to this power, 4e-44, are taken as 0: exp is slow near underflow, and so is all that follows it.
UNDERFLOW = -100.0


@dataclass(frozen=True)
class ExponentialKernel(Kernel):
    gamma: float = 1.0

    distance: ClassVar[PairMeasure]
    parameters = (GAMMA,)
    is_strictly_definite = True
    is_local = True
    grid_budget = 4e9

    @property
    def is_definite(self) -> bool:
        return True

    def of_measures(self, measures: Measures) -> Matrix:
        return self._of_distances(measures(self.distance))

    def prepare(self, points: Features, centre: Vector | None) -> KernelRows:
        return ExponentialRows(self, points, centre)

    def on_grid(self, pairs: GridPairs, coefficients: Vector) -> Matrix:
        """K is a product of one factor for each feature, so a whole grid is one matrix product."""
        by_column, by_row, fixed = map(self._of_distances, pairs.parts(self.distance))
        return (by_row * (coefficients * fixed)) @ by_column.T

    def _of_distances(self, distances: Matrix) -> Matrix:
        values: Matrix = -self.gamma * distances
        if values.min(initial=0) > UNDERFLOW:
            return np.exp(values, out=values)
        matters = values > UNDERFLOW
        np.exp(np.maximum(values, UNDERFLOW, out=values), out=values)
        values *= matters
        return values


class ExponentialRows(KernelRows):
    """Every point has length 1 in the feature space."""

    @cached_property
    def sizes(self) -> Vector:
        return np.ones(len(self))

    def largest_size(self, chosen: Mask) -> float:
        return 1.0
