"""The field and its three contours, with margins that pass through the free support vectors.

The grid's nearest node is moved onto each such point, where f is known already. Where f bends too much within a cell,
grid lines are first added through the point. That shows more detail, but needs f along the whole of each line.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from svmstudio.analysis.field import Curves, Field, Surface, finite, grid_nodes, shade, trace_contours
from svmstudio.analysis.viewport import Viewport
from svmstudio.core.arrays import Indices, Mask, Matrix, Vector

# A contour that would miss a free support vector by more than this gets grid lines through that point.
MISS_PIXELS = 0.25
# A point is drawn as on a margin if |f| is this close to 1.
NEAR_MARGIN = 1e-6
# Its |f| is then taken as this, so that rounding cannot draw a line between two peaks that only touch the margin.
JUST_INSIDE = 1 - 1e-12


@dataclass(frozen=True, eq=False)
class MarginPoints:
    """The points in view that the margins should pass through."""

    places: Matrix
    f: Vector
    """It is ±1, unless the solve is unfinished."""
    most_lines: int
    """How many of the points may get grid lines of their own."""


def field_and_contours(
    surface: Surface,
    viewport: Viewport,
    points: MarginPoints,
    cell: float,
    shading: Callable[[Vector, Vector, Matrix], Field] = shade,
) -> tuple[Field, Curves]:
    """Return the field and the contours f = 0, 1 and −1, from cells that are about `cell` pixels wide."""
    across, up = grid_nodes(viewport, cell)
    f = surface(across, up)
    field = shading(across, up, f)
    missed = _missed(points.places, across, up, finite(f), cell)[: points.most_lines]
    if len(missed):
        across = np.union1d(across, missed[:, 0])
        up = np.union1d(up, missed[:, 1])
        f = surface(across, up)
    return field, _contours_through(points, across, up, f)


def _contours_through(points: MarginPoints, across: Vector, up: Vector, f: Matrix) -> Curves:
    """Return the contours of the grid with a node moved onto each point. `f` is overwritten."""
    sides = np.sign(points.f)
    is_on_margin = np.abs(np.abs(points.f) - 1) <= NEAR_MARGIN
    rows, columns, has_node = _nodes_for(points.places, across, up)
    moved = rows[has_node], columns[has_node]
    x, y = np.meshgrid(across, up)
    x[moved], y[moved] = points.places[has_node].T
    f[moved] = np.where(is_on_margin, JUST_INSIDE * sides, points.f)[has_node]
    middle, upper, lower = trace_contours(across, up, f, (0, 1, -1), moved_nodes=(x, y))
    # A contour reaches a node only if f is beyond the margin at a neighbour. Otherwise the point is drawn as a dot.
    neighbours = f[[rows, rows, rows - 1, rows + 1], [columns - 1, columns + 1, columns, columns]]
    is_dot = is_on_margin & ~(has_node & (sides * neighbours > 1).any(axis=0))
    return Curves(
        middle,
        _with_dots(upper, points.places[is_dot & (sides > 0)]),
        _with_dots(lower, points.places[is_dot & (sides < 0)]),
    )


def _nodes_for(places: Matrix, across: Vector, up: Vector) -> tuple[Indices, Indices, Mask]:
    """Return the row and the column of a corner of each point's cell, and whether the point has that node to itself.

    A point takes the nearest corner, or the next nearest if a nearer point has taken that.
    """
    column, off_column = _two_nearest_lines(places[:, 0], across)
    row, off_row = _two_nearest_lines(places[:, 1], up)
    is_beside = off_column > off_row
    first_choice = row[0] * len(across) + column[0]
    second_choice = np.where(is_beside, row[0], row[1]) * len(across) + np.where(is_beside, column[1], column[0])
    nearest_first = np.argsort(np.maximum(off_column, off_row))
    has_node = _is_first_at_node(first_choice, nearest_first)
    nodes = np.where(has_node, first_choice, second_choice)
    has_node = _is_first_at_node(nodes, np.argsort(~has_node, kind="stable"))
    rows, columns = np.divmod(nodes, len(across))
    return rows, columns, has_node


def _two_nearest_lines(values: Vector, lines: Vector) -> tuple[Indices, Vector]:
    """Return the nearer and the farther line round each value, as two rows, and its distance from the nearer in cells.

    The first and the last line are never given, so that the grid keeps its outline.
    """
    place = np.interp(values, lines, np.arange(len(lines)))
    nearer = np.rint(place)
    both = np.array([nearer, nearer + np.sign(place - nearer)], np.int64)
    return both.clip(1, len(lines) - 2), np.abs(place - nearer)


def _is_first_at_node(nodes: Indices, order: Indices) -> Mask:
    """Return which points are the first, in this order, to ask for their node."""
    is_first = np.zeros(len(nodes), bool)
    is_first[order[np.unique(nodes[order], return_index=True)[1]]] = True
    return is_first


def _with_dots(curve: Matrix, dots: Matrix) -> Matrix:
    return np.vstack([curve, np.hstack([np.full_like(dots, np.nan), dots, dots]).reshape(-1, 2)])


def _missed(points: Matrix, across: Vector, up: Vector, f: Matrix, cell: float) -> Matrix:
    """Return the points that interpolating in this grid would not put on a margin, worst first."""
    # (i, j) is each point's cell, (u, v) its place within that cell, and a to d are f at the corners.
    u = (points[:, 0] - across[0]) / (across[1] - across[0])
    v = (points[:, 1] - up[0]) / (up[1] - up[0])
    i = u.astype(int).clip(0, len(across) - 2)
    j = v.astype(int).clip(0, len(up) - 2)
    u = u - i
    v = v - j
    a = f[j, i]
    b = f[j, i + 1]
    c = f[j + 1, i]
    d = f[j + 1, i + 1]
    guess = (a * (1 - u) + b * u) * (1 - v) + (c * (1 - u) + d * u) * v
    slope = np.hypot(b - a + d - c, c - a + d - b) / (2 * cell)
    # Within a cell the contour is a chord, which strays from the interpolant by up to a quarter of its twist.
    miss = (np.abs(np.abs(guess) - 1) + np.abs(a - b - c + d) / 4) / (slope + 1e-12)
    # The slope implies a crossing nearby only if the cell's corners lie on both sides of the level.
    corners = np.abs([a, b, c, d])
    miss[(corners.max(axis=0) < 1) | (corners.min(axis=0) > 1)] += cell
    worst = np.argsort(-miss)
    return np.asarray(points[worst[miss[worst] > MISS_PIXELS]])
