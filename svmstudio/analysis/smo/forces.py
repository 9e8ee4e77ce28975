"""The support vectors' forces μyβ/‖β‖ on a linear boundary, and their torques."""

from dataclasses import dataclass

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import Indices, Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.model import Solution


@dataclass(frozen=True, eq=False)
class Forces:
    """The class +1 comes first, and within a class the points are in their order along the boundary."""

    ids: Indices
    forces: Vector
    """Along β."""
    torques: Vector | None
    """Anticlockwise, about the middle of the support vectors. None unless the fitted space is a plane."""


def forces_of(data: Dataset, solution: Solution) -> Forces | None:
    """Return the forces in the fitted space, or None unless there is a linear boundary."""
    function = solution.function
    if not (function.settings.kernel.is_linear and function.plane and solution.norm):
        return None
    forces = function.coefficients
    along = np.zeros(len(forces))
    is_plane = function.support.shape[1] == 2
    if is_plane:
        points = features.dense(function.support)
        across, up = function.plane.weights / solution.norm
        along = (points - (points.min(axis=0) + points.max(axis=0)) / 2) @ np.array([up, -across])
    order = np.lexsort((along, forces < 0))
    return Forces(data.ids[function.rows[order]], forces[order], (forces * along)[order] if is_plane else None)


def running_sums(terms: Vector) -> Vector:
    """Return 0 and then the sum after each term, with 0 for what is only rounding."""
    sums = np.concatenate([[0.0], np.cumsum(terms)])
    return np.where(np.abs(sums) > 1e-9 * np.abs(terms).sum(), sums, 0.0)
