"""L_D as a function of two or three multipliers, with all the others held."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from svmstudio.analysis.field import trace_contours
from svmstudio.analysis.polygons import clipped
from svmstudio.analysis.viewport import tick_step
from svmstudio.core.arrays import Matrix, Vector
from svmstudio.core.smo.solver import TakenStep
from svmstudio.core.smo.step import SmoPair

GRID_NODES = 60
CONTOUR_COUNT = 9
# The plane is shown to this many times the largest multiplier of interest, or to the bounds if they are nearer.
REACH = 1.5
# Bounds within this factor of that are shown too.
NEAR_BOUNDS = 3.0
NO_PATH = np.empty((0, 2))


@dataclass(frozen=True, eq=False)
class DualPlane:
    """The axes are the first two multipliers.

    With three, Σμy = 0 gives the third, and the feasible region is a polygon. With two, it is a segment.
    """

    ids: tuple[int, ...]
    labels: tuple[int, ...]
    mu: Vector
    bounds: Vector
    """Infinite where there is none."""
    objective: float
    gradient: Vector
    curvature: Matrix
    """L_D = objective + gradientᵀd − ½dᵀ·curvature·d, where d is the change along the axes."""
    path: Matrix
    """The places since another multiplier last moved. They all lie in this plane."""
    earlier_path: Matrix
    """The two multipliers before that, when L_D had other contours."""

    @classmethod
    def of_two(cls, ids: tuple[int, ...], pair: SmoPair[float], objective: float, path: Matrix = NO_PATH) -> Self:
        cross = pair.i.label * pair.j.label * pair.k_ij
        gradient = np.array([-point.label * point.error for point in (pair.i, pair.j)])
        curvature = np.array([[pair.k_ii, cross], [cross, pair.k_jj]])
        return cls(ids, *_of_points([pair]), objective, gradient, curvature, path, NO_PATH)

    @classmethod
    def of_three(
        cls, ids: tuple[int, ...], pairs: Sequence[SmoPair[float]], objective: float, steps: Sequence[TakenStep]
    ) -> Self:
        """`pairs` are those of the points 1 and 2, 3 and 1, and 3 and 2. `steps` led to their multipliers."""
        between, first, second = pairs
        cross = between.i.label * between.j.label * (first.eta + second.eta - between.eta) / 2
        gradient = np.array([first.slope, second.slope])
        curvature = np.array([[first.eta, cross], [cross, second.eta]])
        paths = paths_of((between.i.row, between.j.row, first.i.row), steps)
        return cls(ids, *_of_points(pairs), objective, gradient, curvature, *paths)

    def at(self, places: Matrix) -> Vector:
        """Return L_D at places whose last axis holds the two multipliers."""
        change = places - self.mu[:2]
        values: Vector = self.objective + change @ self.gradient - ((change @ self.curvature) * change).sum(axis=-1) / 2
        return values

    def extent(self, wanted: Matrix = NO_PATH) -> Vector:
        """Return how far to show each axis: the whole box, unless the path, the top and `wanted` fill little of it."""
        places = [self.mu[None, :2], self.path, self.earlier_path, wanted]
        if len(self.ids) == 3:
            places.append(self.mu[:2] + np.linalg.lstsq(self.curvature, self.gradient, rcond=1e-9)[0][None])
        reach = REACH * float(np.vstack(places).max()) or min(float(self.bounds.min()), 1.0)
        reach = tick_step(reach / 10) * math.ceil(reach / tick_step(reach / 10))
        return np.where(self.bounds[:2] <= NEAR_BOUNDS * reach, self.bounds[:2], reach)

    def region(self, extent: Vector) -> Matrix:
        """Return the corners of the feasible region, or the two ends of the feasible segment, as far as `extent`."""
        far_corner = np.minimum(extent, self.bounds[:2])
        if len(self.ids) == 2:
            direction = np.array([-self.labels[0] * self.labels[1], 1.0])
            moves = np.sort([-self.mu * direction, (far_corner - self.mu) * direction], axis=0)
            ends: Matrix = self.mu + np.outer([moves[0].max(), moves[1].min()], direction)
            return ends
        polygons = np.array([[(0, 0), (1, 0), (1, 1), (0, 1)]]) * far_corner
        normal = -self.labels[2] * np.array(self.labels[:2], dtype=np.float64)
        third_at_origin = self.mu[2] - float(normal @ self.mu[:2])
        # The allowance keeps a region that is only a point or a segment from being lost to rounding.
        allowance = 1e-12 * float(extent.max())
        polygons = clipped(polygons, normal, third_at_origin + allowance)
        if math.isfinite(self.bounds[2]):
            polygons = clipped(polygons, -normal, self.bounds[2] - third_at_origin + allowance)
        return polygons.reshape(-1, 2)

    def contours(self, corner: Vector, far_corner: Vector) -> list[tuple[float, Matrix]]:
        """Return levels of L_D, from the highest, with their curves over a rectangle."""
        across, up = (np.linspace(low, high, GRID_NODES) for low, high in zip(corner, far_corner, strict=True))
        values = self.at(np.stack(np.meshgrid(across, up), axis=-1))
        if not 0 < np.ptp(values) < math.inf:
            return []
        # L_D is flat at its top, so levels at even steps of √(top − L_D) are about evenly spaced curves.
        depths = np.linspace(0.05, 0.85, CONTOUR_COUNT) ** 2
        even = values.max() - np.ptp(values) * depths
        # Each is moved to a round number, by a small part of the way to the next.
        units = 10 ** np.floor(np.log10(np.ptp(values) * np.gradient(depths) / 2))
        levels = (np.floor(even / units + 0.25) * units).tolist()
        return list(zip(levels, trace_contours(across, up, values, tuple(levels)), strict=True))


def _of_points(pairs: Sequence[SmoPair[float]]) -> tuple[tuple[int, ...], Vector, Vector]:
    """Return the labels, multipliers and bounds of the distinct points of these pairs."""
    points = {point.row: point for pair in pairs for point in (pair.i, pair.j)}.values()
    bounds = [math.inf if point.bound is None else point.bound for point in points]
    return tuple(point.label for point in points), np.array([point.mu for point in points]), np.array(bounds)


def paths_of(rows: tuple[int, ...], steps: Sequence[TakenStep]) -> tuple[Matrix, Matrix]:
    """Return the first two rows' multipliers since a step last moved any other row, and those before."""
    first, second = rows[:2]
    places = [(0.0, 0.0)]
    start = 0
    for step in steps:
        moved = {step.i: step.mu_i, step.j: step.mu_j}
        if first in moved or second in moved:
            places.append((moved.get(first, places[-1][0]), moved.get(second, places[-1][1])))
        if step.i not in rows or step.j not in rows:
            start = len(places) - 1
    return np.array(places[start:]), np.array(places[: start + 1])
