"""Reduced convex hulls in the plane: all weighted means of some points in which no point weighs over a cap."""

import numpy as np

from svmstudio.core.arrays import Matrix, Vector, chunks

# However far the view is zoomed in, an edge is split only if it is off by this part of the points' spread.
FINEST = 1e-6


def reduced_hull(points: Matrix, cap: float, pixel: Vector) -> Matrix:
    """Return the hull's vertices anticlockwise, with the first repeated at the end. `cap` is at least 1/len(points).

    Each vertex is the hull's farthest point in some direction. Starting from four of them, each edge is split at the
    farthest point beyond it, until none is beyond by a tenth of a `pixel`, which is a size across and a size up.
    """
    centre = points.mean(axis=0)
    unit = np.maximum(pixel / 10, FINEST * np.ptp(points, axis=0))
    scaled = (points - centre) / unit
    vertices = _farthest(scaled, cap, np.array([(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)]))
    unchecked = np.arange(len(vertices))
    while len(unchecked):
        starts = vertices[unchecked]
        along = vertices[(unchecked + 1) % len(vertices)] - starts
        outwards = np.column_stack([along[:, 1], -along[:, 0]])
        found = _farthest(scaled, cap, outwards)
        lengths = np.hypot(*along.T)
        is_beyond = (((found - starts) * outwards).sum(axis=1) > lengths) & (lengths > FINEST)
        split = unchecked[is_beyond]
        vertices = np.insert(vertices, split + 1, found[is_beyond], axis=0)
        moved = split + np.arange(len(split))
        unchecked = np.column_stack([moved, moved + 1]).ravel()
    return np.asarray(np.vstack([vertices, vertices[:1]]) * unit + centre)


def point_in_both(first: Matrix, second: Matrix, pixel: Vector) -> Vector | None:
    """Return a point amid the overlap of two hulls, or None if they are over half a pixel apart."""
    from scipy.optimize import nnls

    origin = first[0]
    size = np.maximum(np.ptp(np.vstack([first, second]), axis=0), pixel)
    first, second = ((outline - origin) / size for outline in (first, second))
    # Weights on the vertices, which sum to 1 in each hull and give the same point.
    owners = np.repeat(np.eye(2), [len(first), len(second)], axis=1)
    weights, _ = nnls(np.vstack([np.vstack([first, -second]).T, owners]), np.array([0.0, 0.0, 1.0, 1.0]))
    ends = [
        np.average(outline, axis=0, weights=own)
        for outline, own in zip((first, second), np.split(weights, [len(first)]), strict=True)
    ]
    if np.hypot(*((ends[0] - ends[1]) * size / pixel)) > 0.5:
        return None
    shared = np.vstack([ends[0], _strictly_inside(first, second), _strictly_inside(second, first)])
    return np.asarray(shared.mean(axis=0) * size + origin)


def _farthest(points: Matrix, cap: float, directions: Matrix) -> Matrix:
    """Return the hull's farthest point in each direction: the farthest points weigh `cap`, and the next the rest."""
    full = min(int(1 / cap), len(points) - 1)
    weights = np.append(np.full(full, cap), 1 - full * cap)
    found = np.empty_like(directions)
    for part in chunks(len(directions), len(points)):
        rows = np.argpartition(-directions[part] @ points.T, full, axis=1)[:, : full + 1]
        found[part] = np.column_stack([points[:, axis][rows] @ weights for axis in (0, 1)])
    return found


def _strictly_inside(points: Matrix, outline: Matrix) -> Matrix:
    along = np.diff(outline, axis=0)
    is_edge = np.hypot(*along.T) > FINEST
    inwards = np.column_stack([-along[is_edge, 1], along[is_edge, 0]])
    depths = points @ inwards.T - (outline[:-1][is_edge] * inwards).sum(axis=1)
    return np.asarray(points[(depths > FINEST**2).all(axis=1) & is_edge.any()])
