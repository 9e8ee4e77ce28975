"""f over the viewport: a shaded field and the curves on it.

A curve is an array of (across, up) rows, in which a row of NaN breaks the curve.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from svmstudio.analysis.viewport import Viewport
from svmstudio.core.arrays import Matrix, Vector
from svmstudio.project.view import Extent

Surface = Callable[[Vector, Vector], Matrix]
"""f on a grid: from the values across and the values up, to an array of shape (up, across)."""

NO_CURVE: Matrix = np.empty((0, 2))
TONES = 127
BAND_STEPS = 16
CELL_PIXELS = 5
# Kernel values below 4e-44 are taken as 0, so an f below this part of the largest one may have the wrong sign.
UNDERFLOWED = 1e-36
# Each round of thinning moves a curve by at most this share of a cell: a third of a pixel in all.
THINNING_ROUNDS = 4
THINNING_CELLS = 0.016
# Overflowing kernels are clipped to this, which is far beyond any level that is drawn.
CEILING = 1e150


@dataclass(frozen=True, eq=False)
class Field:
    window: Extent
    shades: NDArray[np.uint16]
    """From the top row down: tone · BAND_STEPS + the share of the cell that lies within the margin."""


@dataclass(frozen=True, eq=False)
class Curves:
    """In a classifier the boundary, H₊₁ and H₋₁. In regression the fit and the edges of its tube."""

    middle: Matrix
    upper: Matrix
    lower: Matrix


def grid_nodes(viewport: Viewport, cell: float = CELL_PIXELS) -> tuple[Vector, Vector]:
    """Return the values across and up of a grid over the viewport, whose cells are about `cell` pixels wide."""
    left, right, bottom, top = viewport.window
    columns, rows = (max(int(size / cell), 2) + 1 for size in (viewport.width, viewport.height))
    return np.linspace(left, right, columns), np.linspace(bottom, top, rows)


def shade(across: Vector, up: Vector, f: Matrix, *, flat_sides: bool = True) -> Field:
    """Return the field whose cells are centred on these evenly spaced nodes.

    With `flat_sides`, the tone steps at f = 0, so that the predicted class is plain even where f is small.
    """
    has_value = ~np.isnan(f)
    f = finite(f).clip(-1e6, 1e6).astype(np.float32)
    slope = np.hypot(*np.gradient(f)) + np.float32(1e-6)
    # Edges are antialiased by their distance in cells, or they would show as steps once the image is enlarged.
    band = np.clip(0.5 + (1 - np.abs(f)) / slope, 0, 1)
    tone = np.tanh(f / 2)
    if flat_sides:
        tone = 0.3 * np.clip(2 * f / slope, -1, 1) + 0.7 * tone
    return field_of(across, up, tone, band * has_value)


def field_of(across: Vector, up: Vector, tone: Matrix, band: Matrix) -> Field:
    """Return the field with these tones, from −1 to 1, and these shares of each cell within the margin."""
    codes = np.rint((tone + 1) * (TONES // 2)) * BAND_STEPS + np.rint(band * (BAND_STEPS - 1))
    return Field(cell_window(across, up), codes[::-1].astype(np.uint16))


def cell_window(across: Vector, up: Vector) -> Extent:
    """Return what is covered by cells that are centred on these evenly spaced nodes."""
    dx = (across[1] - across[0]) / 2
    dy = (up[1] - up[0]) / 2
    return across[0] - dx, across[-1] + dx, up[0] - dy, up[-1] + dy


def trace_contours(
    across: Vector, up: Vector, f: Matrix, levels: tuple[float, ...], moved_nodes: tuple[Matrix, Matrix] | None = None
) -> list[Matrix]:
    """Return the curve f = level for each level. If some nodes are off the grid's lines, give every node's place."""
    import contourpy

    # Where a typed formula has no value, there is no curve.
    known = np.ma.masked_where(np.isnan(f), _without_underflow(finite(f)), copy=False)
    tracer = contourpy.contour_generator(*(moved_nodes or (across, up)), known, line_type="ChunkCombinedNan")
    found = (tracer.lines(level)[0][0] for level in levels)
    cell = np.array([np.diff(across).max(), np.diff(up).max()])
    return [NO_CURVE if lines is None else thinned(np.asarray(lines, dtype=np.float64), cell) for lines in found]


def _without_underflow(f: Matrix) -> Matrix:
    """Return f, masked over the cells where it is so small that terms which underflowed could change its sign."""
    sizes = np.abs(f)
    is_tiny = sizes < UNDERFLOWED * min(sizes.max(), 1.0)
    if not is_tiny.any():
        return f
    is_lost = np.pad(is_tiny[:-1, :-1] & is_tiny[1:, :-1] & is_tiny[:-1, 1:] & is_tiny[1:, 1:], 1)
    return np.ma.masked_array(f, is_lost[:-1, :-1] | is_lost[1:, :-1] | is_lost[:-1, 1:] | is_lost[1:, 1:])


def vertical_lines(places: Vector, viewport: Viewport) -> Matrix:
    """Return vertical lines across the whole viewport."""
    _, _, bottom, top = viewport.window
    return np.column_stack([np.repeat(places, 3), np.tile([bottom, top, np.nan], len(places))])


def straight_line(weights: Vector, intercept: float, viewport: Viewport) -> Matrix:
    """Return the line intercept + weights·x = 0, long enough to cross the viewport."""
    left, right, bottom, top = viewport.window
    centre = np.array([left + right, bottom + top]) / 2
    size = np.array([right - left, top - bottom])
    # In units of the window's sides, where the geometry is well conditioned at any aspect.
    normal = weights * size
    length = float(np.hypot(*normal))
    if not 0 < length < np.inf:
        return NO_CURVE
    normal = normal / length
    foot = -normal * (intercept + weights @ centre) / length
    along = np.array([-normal[1], normal[0]])
    return np.asarray(centre + size * np.array([foot - along, foot + along]))


def thinned(curve: Matrix, cell: Vector) -> Matrix:
    """Return the curve without the points that lie on the chord between their neighbours. It draws much faster."""
    # NumPy is several times faster along the long axis.
    columns = np.ascontiguousarray(curve.T)
    for _ in range(THINNING_ROUNDS):
        before = columns[:, :-2:2]
        chord_x, chord_y = (columns[:, 2::2] - before) / cell[:, None]
        arm_x, arm_y = (columns[:, 1:-1:2] - before) / cell[:, None]
        squared_length = chord_x**2 + chord_y**2
        along = chord_x * arm_x + chord_y * arm_y
        is_near = (chord_x * arm_y - chord_y * arm_x) ** 2 < THINNING_CELLS**2 * squared_length
        redundant = is_near & (along >= 0) & (along <= squared_length)
        is_kept = np.ones(columns.shape[1], bool)
        is_kept[1:-1:2] = ~redundant
        columns = columns.compress(is_kept, axis=1)
    return np.ascontiguousarray(columns.T)


def finite(f: Matrix) -> Matrix:
    """Return f with any overflow clipped."""
    return f if np.abs(f).max() < CEILING else np.nan_to_num(f).clip(-CEILING, CEILING)
