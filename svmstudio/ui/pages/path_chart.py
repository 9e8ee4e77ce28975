"""The charts against log C: the multipliers, the width, and the counts."""

import math

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QMouseEvent

from svmstudio.analysis.pages.path import PathCurves
from svmstudio.core.arrays import Indices, Matrix, Vector
from svmstudio.core.numbers import show
from svmstudio.core.tuning.path import CostPath
from svmstudio.ui.charts.axis import UNLIMITED
from svmstudio.ui.charts.chart import Ticks
from svmstudio.ui.charts.marks import DASHED, Marker, Stroke
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.pages.page_chart import StudyChart
from svmstudio.ui.theme import Theme

# With few curves each can be bold. With many, one-pixel lines are also several times quicker to draw.
FEW_CURVES = 50
MOST_HIGHLIGHTED = 40
MOST_NAMED = 4
PICK_PIXELS = 12


class PathChart(StudyChart):
    """One of the stacked charts. Its mouse signals carry log₁₀ C."""

    padding = 0.08
    """The room above and below the curves, as a share of their range."""
    grabbed = Signal(float)
    dragged = Signal(float)
    dropped = Signal()
    stepped = Signal(int, int)
    pressed = Signal()
    focus_lost = Signal()

    def __init__(self, theme: Theme, name: str) -> None:
        self.curves: PathCurves | None = None
        self.cost: float | None = None
        self.message = ""
        super().__init__(theme, f"{name} against C. Left and Right move C; Up and Down go from change to change")
        self.across.logarithmic = True
        self.viewport().setCursor(Qt.CursorShape.SplitHCursor)

    def heights(self, path: CostPath) -> Vector:
        """Prepare to draw this path, and return the heights that the window must hold."""
        raise NotImplementedError

    def draw_path(self, sketch: Sketch, curves: PathCurves) -> None:
        raise NotImplementedError

    def ticks(self, low: float, high: float) -> Ticks | None:
        """Return the ticks for heights in this range, or None to let the axis choose them."""
        return None

    def show_curves(self, curves: PathCurves | None, across: str, up: str) -> None:
        self.curves = curves
        if not curves:
            self.set_axes("", "", ((), ()))
            return
        heights = self.heights(curves.path)
        heights = heights[np.isfinite(heights)]
        low, high = (float(heights.min()), float(heights.max())) if len(heights) else (0.0, 1.0)
        pad = max(self.padding * (high - low), 1e-3 * abs(high)) or 1
        left, right = np.log10(curves.path.costs[[0, -1]]).tolist()
        self.set_window((left, right, low - pad, high + pad))
        self.set_axes(across, up, (None, self.ticks(low, high)))

    def position_of(self, cost: float) -> float:
        """Return log₁₀ C, or the chart's edge if it lies beyond that."""
        left, right, _, _ = self.mapping.window
        return min(max(math.log10(cost), left), right)

    def align_axis(self, width: float) -> None:
        """Make the left axis this wide, so that a C lies at the same place in every chart."""
        self.up.setWidth(width)
        self._lay_out()

    def draw_contents(self, sketch: Sketch) -> None:
        if not self.curves:
            sketch.message(self.message)
            return
        theme = self.theme
        left, right, bottom, top = sketch.mapping.window
        if hard_cost := self.curves.path.hard_cost:
            edge = min(math.log10(hard_cost), right)
            sketch.polygon([(edge, bottom), (right, bottom), (right, top), (edge, top)], theme.good, 0.13)
        self.draw_path(sketch, self.curves)
        if self.cost and not self.faded:
            at = self.position_of(self.cost)
            # A C beyond the chart is shown at its edge, by a broken line.
            stroke = Stroke(theme.accent, 2.6 if self.hasFocus() else 1.8, None if left < at < right else DASHED)
            sketch.segments((at, bottom), (at, top), stroke)

    def step(self, across: int, up: int) -> None:
        self.stepped.emit(across, up)

    def press(self) -> None:
        self.pressed.emit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.focus_lost.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.grabbed.emit(float(self.units_at(event.position())[0]))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.dragged.emit(float(self.units_at(event.position())[0]))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.dropped.emit()


class MultiplierChart(PathChart):
    picked = Signal(int)
    """A curve was chosen. The argument is its point's number."""

    def __init__(self, theme: Theme) -> None:
        self.relative = True
        """Whether heights are μ/C. Otherwise they are log μ."""
        self.selected: Indices = np.empty(0, np.int64)
        self._weights: Vector = np.empty(0)
        super().__init__(theme, "Every multiplier")

    def heights(self, path: CostPath) -> Vector:
        self.up.logarithmic = not self.relative
        self.up.limits = _share_limits(path) if self.relative else UNLIMITED
        self._weights = path.settings.cost_form.row_weights(path.data)
        extremes = np.array([path.shares.min(axis=1), path.shares.max(axis=1)], dtype=np.float64)
        if self.relative:
            return np.append(extremes, 0)
        sizes = np.abs(extremes).max(axis=0) * path.costs * self._weights.max()
        return np.asarray(np.log10(np.append(sizes[sizes > 0], path.costs[0] * self._weights.min() / 3)))

    def draw_path(self, sketch: Sketch, curves: PathCurves) -> None:
        theme = self.theme
        path = curves.path
        self._draw_shared_lines(sketch, path)
        starts = self._placed(curves.starts, curves.rows)
        ends = self._placed(curves.ends, curves.rows)
        signs = (
            path.data.targets[curves.rows] if path.data.task == "classify" else curves.starts[:, 1] + curves.ends[:, 1]
        )
        few = len(path.data) <= FEW_CURVES
        strength = 1 if few else 0.7
        if len(self.selected):
            strength = 0.35
        for sign in (-1, 1):
            colour = theme.tint(theme.of_class(sign), strength)
            own = signs * sign > 0
            sketch.segments(starts[own], ends[own], Stroke(colour, 1.4 if few else 1 / theme.scale))
        self._draw_change_ticks(sketch, path)
        for row in self.selected[:MOST_HIGHLIGHTED].tolist():
            self._draw_selected(sketch, path, row)
        if self.cost and not self.faded:
            _, _, _, top = sketch.mapping.window
            place = (self.position_of(self.cost), top)
            text = f"C = {show(self.cost, 3)}"
            sketch.text(place, text, theme.accent, anchor=(0, 0), offset=(4, 0), bold=True, backed=True)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        picking = event.button() == Qt.MouseButton.RightButton or event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if not picking:
            super().mousePressEvent(event)
        elif self.curves and len(self.curves.rows):
            self._pick(self.curves, (event.position().x(), event.position().y()))

    def _pick(self, curves: PathCurves, pointer: tuple[float, float]) -> None:
        """Send `picked` for the segment nearest to this pixel, if it is within reach."""
        starts = self.mapping.to_pixels(self._placed(curves.starts, curves.rows))
        spans = self.mapping.to_pixels(self._placed(curves.ends, curves.rows)) - starts
        along = ((pointer - starts) * spans).sum(axis=1) / np.maximum((spans**2).sum(axis=1), 1e-9)
        nearest = starts + spans * along.clip(0, 1)[:, None]
        distances = np.hypot(*(nearest - pointer).T)
        if distances.min() <= PICK_PIXELS:
            self.picked.emit(int(curves.path.data.ids[curves.rows[distances.argmin()]]))

    def _draw_change_ticks(self, sketch: Sketch, path: CostPath) -> None:
        """Mark each change of state with a short tick on the bottom edge."""
        if not path.changes:
            return
        edge = sketch.mapping.rect.bottom()
        bottom, top = sketch.mapping.to_units([(0, edge), (0, edge - 6)])[:, 1]
        positions = np.log10([change.cost for change in path.changes])
        starts = np.column_stack([positions, np.full(len(positions), bottom)])
        ends = np.column_stack([positions, np.full(len(positions), top)])
        sketch.segments(starts, ends, Stroke(self.theme.faint, 1 / self.theme.scale))

    def _draw_shared_lines(self, sketch: Sketch, path: CostPath) -> None:
        """Draw once the lines that many multipliers share: 0, and each bound.

        Only k = 1 has bounds. The logarithmic axis shows |μ|, so it has neither 0 nor a negative bound.
        """
        shares = [0] if self.relative else []
        if path.settings.cost_form.slack_exponent == 1:
            shares.append(1)
            if self.relative and path.data.task == "regress":
                shares.append(-1)
        for row in {int(self._weights.argmin()), int(self._weights.argmax())}:
            for share in shares:
                ends = np.column_stack([path.costs[[0, -1]], (share, share)])
                sketch.curve(self._placed(ends, row), Stroke(self.theme.faint, 1.4))

    def _draw_selected(self, sketch: Sketch, path: CostPath, row: int) -> None:
        theme = self.theme
        curve = self._placed(path.share_curve(row), row)
        sketch.curve(curve, Stroke(theme.ink, 2.2))
        marks = [(change.cost, change.share) for change in path.changes_by_row.get(row, ())]
        corners = self._placed(np.array(marks).reshape(-1, 2), row)
        sketch.markers(corners, Marker("circle", 8, theme.paper, Stroke(theme.ink, 2)))
        if len(self.selected) <= MOST_NAMED:
            place = corners.mean(axis=0) if len(corners) else curve[len(curve) // 2]
            place = curve[np.abs(curve[:, 0] - place[0]).argmin()]
            sketch.text(place, f"#{path.data.ids[row]}", anchor=(0, 1), offset=(5, -3), bold=True, backed=True)

    def _placed(self, points: Matrix, rows: Indices | int) -> Matrix:
        """Convert pairs (C, μ/C) to chart coordinates. On the logarithmic axis, 0 lies just under the chart."""
        cost, share = points.T
        if self.relative:
            return np.column_stack([np.log10(cost), share])
        floor = 10.0 ** self.mapping.window[2] / 1.5
        return np.column_stack(
            [np.log10(cost), np.log10(np.maximum(np.abs(share) * cost * self._weights[rows], floor))]
        )


def _share_limits(path: CostPath) -> tuple[float, float]:
    """Return the least and the most that μ/C can be. Only k = 1 bounds it, and only regression gives it a sign."""
    most = 1 if path.settings.cost_form.slack_exponent == 1 else math.inf
    return -most if path.data.task == "regress" else 0, most


class WidthChart(PathChart):
    padding = 0.2

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "The margin's width")

    def ticks(self, low: float, high: float) -> Ticks:
        known = self.curves and np.isfinite(self.curves.path.widths).any()
        return [(height, show(10.0**height, 2)) for height in (low, high)] if known else []

    def heights(self, path: CostPath) -> Vector:
        return np.log10(path.widths)

    def draw_path(self, sketch: Sketch, curves: PathCurves) -> None:
        path = curves.path
        sketch.curve(np.log10(np.column_stack([path.costs, path.widths])), Stroke(self.theme.ink, 2))
        if path.progress == 1 and np.isnan(path.widths).all():
            sketch.message("There is no width.")


class CountChart(PathChart):
    padding = 0.15

    def __init__(self, theme: Theme) -> None:
        self._counts: Matrix = np.empty((0, 3))
        super().__init__(theme, "The numbers of support vectors and of errors")

    def ticks(self, low: float, high: float) -> Ticks:
        return [(count, f"{count:.0f}") for count in (low, high)]

    def strokes(self) -> tuple[Stroke, Stroke]:
        """Return the styles of the support vectors and of the errors."""
        return Stroke(self.theme.ink, 2), Stroke(self.theme.bad, 1.4)

    def heights(self, path: CostPath) -> Vector:
        self._counts = path.counts()
        self._counts[:, 0] = np.log10(self._counts[:, 0])
        return np.append(self._counts[:, 1:], (0, min(4, len(path.data))))

    def draw_path(self, sketch: Sketch, curves: PathCurves) -> None:
        for column, stroke in enumerate(self.strokes(), 1):
            sketch.curve(self._counts[:, (0, column)], stroke)
