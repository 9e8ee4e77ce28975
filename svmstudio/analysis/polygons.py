"""Many polygons at once, as an array of shape (polygons, corners, coordinates). A corner may be repeated."""

import numpy as np

from svmstudio.core.arrays import Matrix, Vector


def clipped(polygons: Matrix, normal: Vector, offset: float) -> Matrix:
    """Return the part of each polygon where offset + ⟨x, normal⟩ ≥ 0, without those that have none.

    This is the Sutherland–Hodgman step. A polygon with fewer corners than the others repeats its last one.
    """
    with np.errstate(all="ignore"):
        level = polygons @ normal + offset
        is_kept = (level >= 0).any(axis=1)
        polygons = polygons[is_kept]
        level = level[is_kept]
        if not (level < 0).any():
            return polygons
        next_corners = np.roll(polygons, -1, axis=1)
        next_level = np.roll(level, -1, axis=1)
        crossings = polygons + (next_corners - polygons) * (level / (level - next_level))[..., None]
    corners = np.stack([polygons, crossings], axis=2).reshape(len(polygons), -1, polygons.shape[2])
    kept = np.stack([level >= 0, (level >= 0) != (next_level >= 0)], axis=2).reshape(len(polygons), -1)
    counts = kept.sum(axis=1)
    order = np.argsort(~kept, axis=1, kind="stable")
    padded = np.minimum(np.arange(counts.max()), counts[:, None] - 1)
    return np.take_along_axis(corners, np.take_along_axis(order, padded, axis=1)[..., None], axis=1)
