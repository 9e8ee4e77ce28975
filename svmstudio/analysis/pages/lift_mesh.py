"""A lift as shapes in the cube [−1, 1]³, which can be drawn from any direction. The floor is the cube's bottom."""

from dataclasses import dataclass, replace

import numpy as np

from svmstudio.analysis.field import CEILING, trace_contours
from svmstudio.analysis.pages.lift import Lift, lift_of
from svmstudio.analysis.pages.mapped_space import mapped_dimension
from svmstudio.analysis.polygons import clipped
from svmstudio.analysis.shown_problem import ShownProblem
from svmstudio.core.arrays import Matrix, Vector
from svmstudio.core.kernels.base import Kernel
from svmstudio.project.view import Extent

# The surface has CELLS² facets. Its wireframe and its cut are traced FINER times as closely.
CELLS = 26
FINER = 4
NODES = CELLS * FINER + 1
# The cube grows by at most this share of the points' heights to take in the surface, which is cut off beyond.
HEADROOM = 0.3
NO_POLYGONS = np.empty((0, 4, 3))
NO_LINES = np.empty((0, 3))


@dataclass(frozen=True, eq=False)
class SurfacePart:
    """The part of the surface on one side of the plane."""

    facets: Matrix
    """Polygons, of shape (facets, corners, 3)."""
    wireframe: Matrix
    """Line segments, of shape (points, 3), separated by rows of NaN."""


@dataclass(frozen=True, eq=False)
class LiftMesh:
    problem: ShownProblem
    lift: Lift
    bounds: Matrix
    """The least and the greatest of each coordinate, of shape (3, 2). They map to the cube's faces."""
    points: Matrix
    plane: Vector
    """(a, b, c, d) with a unit normal. It is (0, 0, 0, 1) where there is no plane."""
    plane_outlines: dict[int, Matrix]
    """The outlines of the plane (key 0) and of its margins (keys +1 and −1), if they meet the cube."""
    surface_parts: dict[int, SurfacePart]
    """By side of the plane, +1 and −1. Empty if there is no surface."""
    cut: Matrix
    """Where the plane meets the surface."""
    curves: Matrix
    """The parts of the lift's curves that lie in the cube."""


def effort_of(problem: ShownProblem) -> float:
    """Return roughly how many elementwise operations the surface and the map take. The rest of a mesh is quick."""
    function = problem.solution.function if problem.solution else None
    terms = len(function.rows) if function and not function.plane and problem.data.p <= 2 else 0
    kernel = problem.settings.kernel
    # These kernels compute a grid as a few matrix products, where the others evaluate every node.
    has_fast_grid = kernel.grid_budget > Kernel.grid_budget or kernel.polynomial_weights() is not None
    return terms * NODES * (10 if has_fast_grid else NODES) + len(problem.data) * mapped_dimension(problem) ** 2


def lift_mesh(problem: ShownProblem, exact: bool, axes: tuple[int, int] | None, window: Extent | None) -> LiftMesh:
    """Lift the problem as `lift_of` does, and scale the points, the plane and the surface into the cube."""
    with np.errstate(all="ignore"):
        lift = lift_of(problem, exact, axes, window)
        margin = problem.cost_form.tube if problem.data.task == "regress" else 1.0
        grid = np.linspace(*lift.floor[:2], NODES), np.linspace(*lift.floor[2:], NODES)
        heights = lift.surface(*grid) if lift.surface else None
        if heights is not None and np.isnan(heights).any():
            # A surface with holes, where a typed formula has no value, is left out.
            heights = None
        bounds = np.array([lift.floor[:2], lift.floor[2:], _height_range(lift, heights)])
        centre = bounds.mean(axis=1)
        half = (bounds[:, 1] - bounds[:, 0]) / 2
        plane = np.array([0.0, 0.0, 0.0, 1.0])
        plane_outlines = {}
        length = 0.0 if lift.plane is None else float(np.hypot.reduce(lift.plane[:3] * half))
        if lift.plane is not None and 0 < length < np.inf:
            plane = np.append(lift.plane[:3] * half, lift.plane[3] + lift.plane[:3] @ centre) / length
            levels = (0,) if problem.data.task == "novelty" else (0, 1, -1)
            outlines = {level: _cross_section(plane[:3], plane[3] - level * margin / length) for level in levels}
            plane_outlines = {level: outline[0] for level, outline in outlines.items() if len(outline)}
        surface_parts = dict[int, SurfacePart]()
        cut = NO_LINES
        if heights is not None:
            surface_parts, cut = _split_surface(((heights - centre[2]) / half[2]).clip(-CEILING, CEILING), plane)
        points = (lift.points - centre) / half
        points[~np.isfinite(points)] = np.nan
        curves = NO_LINES if lift.curves is None else (lift.curves - centre) / half
        curves = np.where((np.abs(curves) <= 1).all(axis=1, keepdims=True), curves, np.nan)
    lift = replace(lift, surface=None)
    return LiftMesh(problem, lift, bounds, points, plane, plane_outlines, surface_parts, cut, curves)


def _height_range(lift: Lift, surface: Matrix | None) -> tuple[float, float]:
    """Return the heights that the cube's bottom and top stand for."""
    heights = lift.points[np.isfinite(lift.points[:, 2]), 2]
    if not lift.names[2] or not len(heights):
        return 0.0, 1.0
    low = float(heights.min())
    high = float(heights.max())
    if lift.plane is not None and lift.plane[2] and not lift.plane[:2].any():
        # A level plane stays in sight, even where every point is on one side of it.
        level = float(-lift.plane[3] / lift.plane[2])
        low = min(low, level)
        high = max(high, level)
    span = max(high - low, 1e-9 * max(abs(low), abs(high))) or 1.0
    if surface is not None:
        low = float(np.clip(surface.min(), low - HEADROOM * span, low))
        high = float(np.clip(surface.max(), high, high + HEADROOM * span))
    # The gap below keeps the lowest points clear of their shadows.
    return low - 0.22 * span, high + 0.02 * span


def _cross_section(normal: Vector, offset: float) -> Matrix:
    """Return the polygon, if there is one, in which a plane with a unit normal meets the cube."""
    if not abs(offset) < 2:
        return NO_POLYGONS
    first, second = np.linalg.svd(normal[None])[2][1:]
    # Start with a square in the plane that is larger than the cube, and clip it by each face.
    corners = 2 * np.array([first + second, first - second, -first - second, second - first]) - offset * normal
    polygon: Matrix = corners[None]
    for face in np.vstack([np.eye(3), -np.eye(3)]):
        polygon = clipped(polygon, face, 1)
    return polygon


def _split_surface(heights: Matrix, plane: Vector) -> tuple[dict[int, SurfacePart], Matrix]:
    """Return the surface's parts on each side of the plane, and the curve in which the two meet."""
    ticks = np.linspace(-1, 1, NODES)
    up = np.array([0.0, 0.0, 1.0])
    nodes = np.stack([*np.meshgrid(ticks, ticks), heights], axis=-1)
    coarse = nodes[::FINER, ::FINER]
    facets = np.stack([coarse[:-1, :-1], coarse[:-1, 1:], coarse[1:, 1:], coarse[1:, :-1]], axis=2).reshape(-1, 4, 3)
    grid_lines = np.concatenate([nodes[:: 2 * FINER, ::2], nodes.swapaxes(0, 1)[:: 2 * FINER, ::2]])
    # A segment is a polygon of two corners, so it is clipped the same way.
    segments = np.stack([grid_lines[:, :-1], grid_lines[:, 1:]], axis=2).reshape(-1, 2, 3)
    facets, segments = (clipped(clipped(shapes, up, 1), -up, 1) for shapes in (facets, segments))
    surface_parts = {}
    for side in (1, -1):
        kept = clipped(segments, side * plane[:3], side * plane[3])
        lines = np.concatenate([kept, np.full((len(kept), 1, 3), np.nan)], axis=1).reshape(-1, 3)
        surface_parts[side] = SurfacePart(clipped(facets, side * plane[:3], side * plane[3]), lines)
    across, along = trace_contours(ticks, ticks, nodes @ plane[:3] + plane[3], (0,))[0].T
    levels = heights.clip(-2, 2)
    if abs(plane[2]) > 0.05:
        rise = -(plane[0] * across + plane[1] * along + plane[3]) / plane[2]
    else:
        # An upright plane does not decide the height, so the nearest node's is taken.
        column, row = (np.rint((np.nan_to_num(at) + 1) / 2 * (NODES - 1)).astype(int) for at in (across, along))
        rise = levels[row, column]
    return surface_parts, np.column_stack([across, along, rise])
