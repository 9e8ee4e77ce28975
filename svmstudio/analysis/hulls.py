"""The classes' convex hulls in the plane, with their closest pair of points or a point in both."""

from dataclasses import dataclass

import numpy as np

from svmstudio.core.arrays import Matrix, Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.model import Machine


@dataclass(frozen=True, eq=False)
class Hulls:
    negative: Matrix
    positive: Matrix
    closest: Matrix | None
    """One point of each hull, as near to each other as any two."""
    shared: Vector | None
    """A point in both hulls."""
    witness: Vector | None
    """The weights on rows that give that point, at most four of them above 0."""


def hulls_of(data: Dataset, hard_margin: Machine) -> Hulls:
    """Return the hulls of the training rows, given their linear hard-margin machine."""
    closest = None
    shared = None
    witness = hard_margin.witness
    if witness is not None:
        shared = _class_means(data, witness).mean(axis=0)
    elif hard_margin.solved and hard_margin.solution:
        closest = _class_means(data, hard_margin.solution.mu)
    negative, positive = (_convex_hull(data.points((data.targets == label) & ~data.test)) for label in (-1, 1))
    return Hulls(negative, positive, closest, shared, witness)


def _class_means(data: Dataset, weights: Vector) -> Matrix:
    return np.array([np.average(data.points(), axis=0, weights=weights * (data.targets == label)) for label in (-1, 1)])


def _convex_hull(points: Matrix) -> Matrix:
    """Return the hull's vertices in order, with the first repeated at the end."""
    from scipy.spatial import ConvexHull

    points = np.unique(points, axis=0)
    if len(points) > 3:
        # The option QJ perturbs the input, which lets Qhull take collinear points. We keep the original points.
        spread = np.ptp(points, axis=0)
        points = points[ConvexHull((points - points[0]) / np.where(spread, spread, 1), qhull_options="QJ").vertices]
    return np.vstack([points, points[:1]])
