"""The classes' convex hulls in the plane, with their closest pair of points or a point in both."""

from dataclasses import dataclass

import numpy as np

from svmstudio.analysis.reduced_hulls import point_in_both, reduced_hull
from svmstudio.core.arrays import Matrix, Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.formulations.nu_svc import greatest_nu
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
    whole: tuple[Matrix, ...] = ()
    """Where the hulls are reduced ones, the ordinary hulls round them: of class −1, and of class +1."""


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


def reduced_hulls_of(data: Dataset, nu: float, machine: Machine, pixel: Vector) -> Hulls | None:
    """Return the hulls in which no point weighs over 2/(νn), given the ν-SVC machine. None if that ν is impossible.

    `pixel` is a pixel's size in each feature.
    """
    classes = [data.points((data.targets == label) & ~data.test) for label in (-1, 1)]
    if not all(map(len, classes)) or nu > greatest_nu(data) * (1 + 1e-12):
        return None
    cap = min(2 / (nu * sum(map(len, classes))), 1.0)
    negative, positive = (reduced_hull(points, cap, pixel) for points in classes)
    closest = _class_means(data, machine.solution.mu) if machine.solved and machine.solution else None
    shared = point_in_both(negative, positive, pixel) if closest is None else None
    return Hulls(negative, positive, closest, shared, None, tuple(map(_convex_hull, classes)))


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
