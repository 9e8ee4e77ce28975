"""Everything on the canvas that is costly to compute. It is made in the worker."""

import dataclasses
from dataclasses import dataclass, replace

import numpy as np

from svmstudio.analysis.field import (
    CELL_PIXELS,
    NO_CURVE,
    Curves,
    Field,
    Surface,
    grid_nodes,
    shade,
    straight_line,
    trace_contours,
    vertical_lines,
)
from svmstudio.analysis.frontier import frontier_only, graph_unit, inside_and_frontier, inside_stripes
from svmstudio.analysis.grid_values import GridValues
from svmstudio.analysis.margin_contours import MarginPoints, field_and_contours
from svmstudio.analysis.projection import Anchor, Layout, drawn_features, feature_positions, layout_of
from svmstudio.analysis.regions import Regions
from svmstudio.analysis.viewport import Viewport
from svmstudio.core.arrays import Mask, Matrix, Vector
from svmstudio.core.baselines import discriminant, logistic_regression
from svmstudio.core.dataset import Dataset
from svmstudio.core.decision import DecisionFunction
from svmstudio.core.findings import State
from svmstudio.core.model import Solution
from svmstudio.project.project import Project
from svmstudio.project.samples import SAMPLES
from svmstudio.project.view import Layer

# Cells grow up to this many pixels where a field would exceed the kernel's `grid_budget`, so that a drag stays live.
COARSEST_CELL = 16
# At most this many free support vectors get grid lines of their own.
MOST_EXTRA_LINES = 400
# In a drag none do, if those in view times the terms of f pass this number.
MOST_LINE_WORK_IN_DRAG = 100_000


@dataclass(frozen=True, eq=False)
class Drawing:
    field: Field | None = None
    curves: Curves | None = None
    graph: Matrix = dataclasses.field(default_factory=lambda: NO_CURVE)
    """f against the only feature of a classifier."""
    extras: dict[str, Matrix] = dataclasses.field(default_factory=dict)
    """Further curves: the pinned boundary, and the layers of the same names."""
    share: Field | None = None
    """The selected support vector's term of f, scaled to its own largest value in view."""
    regions: Regions | None = None
    """The whole model of several classes, which has no field and no margins."""


def margin_drawing(layout: Layout, viewport: Viewport, epsilon: float) -> Drawing:
    """Return the straight lines of the margin and residual views, which are the same for every model."""
    if layout is Layout.RESIDUAL:
        left, right, _, _ = viewport.window
        return Drawing(curves=Curves(*(np.array([[left, at], [right, at]]) for at in (0, epsilon, -epsilon))))
    across, _ = grid_nodes(viewport, 2)
    lines = (vertical_lines(np.array([level]), viewport) for level in (0.0, 1.0, -1.0))
    return Drawing(_stripes(across, across, viewport), Curves(*lines))


def frontier_drawing(solution: Solution, viewport: Viewport) -> Drawing:
    """Return the margin view of novelty detection, in which the frontier is a straight line."""
    across, _ = grid_nodes(viewport, 2)
    frontier = vertical_lines(np.zeros(1), viewport)
    return Drawing(inside_stripes(across, across, solution, viewport), frontier_only(frontier))


class DrawingBuilder:
    """Draws one project in one viewport, in a layout that shows features."""

    def __init__(
        self, project: Project, viewport: Viewport, anchor: Anchor, grid_values: GridValues | None = None
    ) -> None:
        """`grid_values` is given only in a drag, and has f from its last frame."""
        self._project = project
        self._viewport = viewport
        self._anchor = anchor
        self._in_drag = grid_values is not None
        self._grid_values = grid_values or GridValues()
        self._layout = layout_of(project.data, project.view)
        self._features = drawn_features(project.data, project.view)

    def draw(self, solution: Solution | None, pinned: Solution | None) -> Drawing:
        """Return the drawing of a solution, with the pinned solution's boundary among its extra curves."""
        # Far outside the data a polynomial may overflow. Such values are clipped before they are drawn.
        with np.errstate(all="ignore"):
            extras = self._reference_curves()
            if pinned and pinned.norm != 0:
                extras["pinned"] = self._boundary(pinned.function)
            return replace(self._model_drawing(solution) if solution else Drawing(), extras=extras)

    def _model_drawing(self, solution: Solution) -> Drawing:
        data = self._project.data
        function = solution.function
        on_margin = feature_positions(data, self._project.view)[_is_on_margin(solution)]
        if self._layout is Layout.CURVE:
            graph = self._graph(function, on_margin)
            tube = np.array([0, solution.cost_form.tube])
            return Drawing(curves=Curves(graph, graph + tube, graph - tube))
        if data.task == "novelty":
            drawing = self._novelty_drawing(solution, on_margin)
        elif self._layout is Layout.LINE:
            graph = self._graph(function, on_margin)
            even = self._graph(function, NO_CURVE)
            curves = Curves(*(vertical_lines(_crossings(graph, level), self._viewport) for level in (0, 1, -1)))
            drawing = Drawing(_stripes(even[:, 0], even[:, 1], self._viewport), curves, graph)
        else:
            shaded, curves = field_and_contours(
                self._model_surface(function),
                self._viewport,
                self._margin_points(solution),
                self._cell_pixels(function),
            )
            drawing = Drawing(shaded, curves, share=self._share(solution))
        return replace(drawing, curves=None) if solution.norm == 0 else drawing

    def _novelty_drawing(self, solution: Solution, on_frontier: Matrix) -> Drawing:
        function = solution.function
        viewport = self._viewport
        if self._layout is Layout.LINE:
            graph = self._graph(function, on_frontier)
            even = self._graph(function, NO_CURVE)
            inside = inside_stripes(even[:, 0], even[:, 1], solution, viewport)
            frontier = vertical_lines(_crossings(graph, 0), viewport)
            return Drawing(inside, frontier_only(frontier), graph / (1, graph_unit(solution)))
        points = self._margin_points(solution)
        cell = self._cell_pixels(function)
        inside, curves = inside_and_frontier(self._model_surface(function), solution, viewport, points, cell)
        return Drawing(inside, curves, share=self._share(solution))

    def _margin_points(self, solution: Solution) -> MarginPoints:
        data = self._project.data
        places = feature_positions(data, self._project.view)
        # In a slice the points lie off the plane, so the contours need not pass through them.
        rows = np.flatnonzero(_is_on_margin(solution) & (data.p == 2))
        rows = rows[self._viewport.holds(places[rows])]
        is_too_slow = self._in_drag and len(rows) * len(solution.function.rows) > MOST_LINE_WORK_IN_DRAG
        return MarginPoints(places[rows], solution.f[rows], 0 if is_too_slow else MOST_EXTRA_LINES)

    def _cell_pixels(self, function: DecisionFunction) -> float:
        budget = function.settings.kernel.grid_budget
        work = self._viewport.width * self._viewport.height * len(function.rows)
        # In whole pixels, the grid stays the same while support vectors come and go.
        return float(np.clip(np.rint(np.sqrt(work / budget)), CELL_PIXELS, COARSEST_CELL))

    def _model_surface(self, function: DecisionFunction) -> Surface:
        self._grid_values.show(function, (self._features[0], self._features[1]), self._anchor.x)
        return self._grid_values

    def _surface(self, function: DecisionFunction) -> Surface:
        axes = (self._features[0], self._features[1])
        return lambda across, up: function.on_grid(across, up, axes, self._anchor.x)

    def _graph(self, function: DecisionFunction, on_margin: Matrix) -> Matrix:
        across = np.union1d(grid_nodes(self._viewport, 2)[0], on_margin[:, 0])
        return np.column_stack([across, function(self._anchor.points_along(self._features[0], across))])

    def _boundary(self, function: DecisionFunction) -> Matrix:
        if self._layout is Layout.PLANE:
            across, up = grid_nodes(self._viewport, self._cell_pixels(function))
            return trace_contours(across, up, self._surface(function)(across, up), (0,))[0]
        graph = self._graph(function, NO_CURVE)
        return graph if self._layout is Layout.CURVE else vertical_lines(_crossings(graph, 0), self._viewport)

    def _share(self, solution: Solution) -> Field | None:
        view = self._project.view
        function = solution.function
        if "share" not in view.layers or len(view.selection) != 1:
            return None
        chosen = np.isin(function.rows, self._project.data.rows_of(view.selection))
        if not chosen.any():
            return None
        across, up = grid_nodes(self._viewport)
        term = self._surface(function.restricted_to(chosen))(across, up)
        return shade(across, up, 4 * term / (np.abs(term).max() or 1), flat_sides=False)

    def _reference_curves(self) -> dict[str, Matrix]:
        data = self._project.data
        view = self._project.view
        found: dict[str, Matrix] = {}
        if data.p != len(self._features) or data.is_multiclass:
            return found
        truth = SAMPLES[view.truth].truth if view.truth in SAMPLES and "truth" in view.layers else None
        across, up = grid_nodes(self._viewport)
        if truth and self._layout is Layout.CURVE:
            found["truth"] = np.column_stack([across, truth(across[:, None])])
        if self._layout is not Layout.PLANE:
            return found
        if truth:
            grid = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)[:, self._features]
            found["truth"] = trace_contours(across, up, truth(grid).reshape(len(up), len(across)), (0,))[0]
        return found | self._baselines(data.training, view.layers)

    def _baselines(self, data: Dataset, layers: frozenset[Layer]) -> dict[str, Matrix]:
        methods = {"logistic": logistic_regression, "lda": discriminant}
        wanted = [name for name in methods if name in layers and len(set(data.targets.tolist())) == 2]
        return {
            name: straight_line(*methods[name](data.columns(tuple(self._features)), data.targets), self._viewport)
            for name in wanted
        }


def _is_on_margin(solution: Solution) -> Mask:
    return np.isin(solution.states, (State.FREE, State.TOUCHING))


def _stripes(across: Vector, f: Vector, viewport: Viewport) -> Field:
    """Return the field of an f that varies only across."""
    return shade(across, np.array(viewport.window[2:]), np.vstack([f, f]))


def _crossings(graph: Matrix, level: float) -> Vector:
    """Return where a graph crosses a level, by linear interpolation."""
    x = graph[:, 0]
    gap = graph[:, 1] - level
    at = np.flatnonzero((gap[:-1] < 0) != (gap[1:] < 0))
    return np.asarray(x[at] + (x[at + 1] - x[at]) * gap[at] / (gap[at] - gap[at + 1]))
