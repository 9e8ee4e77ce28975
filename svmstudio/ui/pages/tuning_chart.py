"""Cross-validated scores: a heat map over C or ν and γ, or a curve over C or ν alone."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent

from svmstudio.analysis.pages.tuning import score_text
from svmstudio.core.arrays import Matrix, Vector
from svmstudio.core.numbers import show
from svmstudio.core.tuning.grid import TIE, Cell, Grid, Search
from svmstudio.ui.charts.axis import NOT_NEGATIVE, UNLIMITED
from svmstudio.ui.charts.chart import Ticks
from svmstudio.ui.charts.header import ChartHeader, LegendKey
from svmstudio.ui.charts.marks import DASHED, Marker, Stroke
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.charts.text_fitting import first_fitting, small_size
from svmstudio.ui.pages.page_chart import StudyChart
from svmstudio.ui.theme import Theme


class TuningChart(StudyChart):
    chosen = Signal(object)
    pointed = Signal()
    """`cell` changed."""

    def __init__(self, theme: Theme) -> None:
        self.cell: Cell | None = None
        """Under the pointer, or reached with the arrow keys."""
        self._search: Search | None = None
        self._present: tuple[float, float] | None = None
        self._message = ""
        self._shown: object = None
        self._numbers: dict[tuple[Cell, float, int], str] = {}
        super().__init__(theme, "Cross-validated scores. The arrow keys move among them, and Enter applies one")
        self.setMouseTracking(True)

    def show_search(
        self, search: Search | None, header: ChartHeader, message: str, present: tuple[float, float] | None
    ) -> None:
        """Show the scores or, without any, the message. `present` is the C or ν and the γ of the present model."""
        shown = search, header, message, present, self.theme
        if shown == self._shown:
            return
        if search is not self._search:
            self._numbers.clear()
        self._shown = shown
        if not search or not self._search or search.grid != self._search.grid:
            self.cell = None
        self._search = search
        self._message = message
        self._present = present
        self.across.logarithmic = bool(search and search.grid.is_over_cost)
        self.up.logarithmic = bool(search and (search.grid.gammas or _spans_decades(search)))
        self.up.limits = _score_limits(search) if search and not self.up.logarithmic else UNLIMITED
        if search:
            across = _edges(_columns(search.grid))
            up = _edges(np.log10(search.grid.gammas)) if search.grid.gammas else _height_range(search)
            self.set_window((across[0], across[-1], up[0], up[-1]))
            unit = "" if search.score.is_error else ", %"
            title = search.grid.parameter.title
            up_title = "kernel scale γ" if search.grid.gammas else f"mean {search.score.name}{unit}"
            self.set_axes(title[0].lower() + title[1:], up_title, (_column_ticks(search.grid), None))
            header = ChartHeader(header.heading, header.warning, self._keys(search))
        else:
            self.set_axes("", "", ((), ()))
        self.set_header(header)
        self.redraw()

    def draw_contents(self, sketch: Sketch) -> None:
        search = self._search
        theme = self.theme
        if not search:
            sketch.message(self._message)
            return
        if search.grid.gammas:
            self._draw_map(sketch, search)
        else:
            self._draw_curve(sketch, search)
        if self.cell and not sketch.vector:
            sketch.curve(self._corners(search, self.cell), Stroke(theme.ink, 1.2, (3, 3)))

    def step(self, across: int, up: int) -> None:
        if search := self._search:
            first = search.best or (0, 0)
            moved = np.add(self.cell, (across, up)) if self.cell else first
            column, row = np.clip(moved, 0, np.subtract(search.grid.shape, 1)).tolist()
            self._point_at((column, row))

    def press(self) -> None:
        best = self._search.best if self._search else None
        if cell := self.cell or best:
            self.chosen.emit(cell)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(self._cell_at(event))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._point_at(self._cell_at(event))
        if self.cell and event.button() == Qt.MouseButton.LeftButton:
            self.press()

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def _keys(self, search: Search) -> tuple[LegendKey, ...]:
        theme = self.theme
        off_grid = ", off the grid" if self._present and any(search.grid.shift_to(*self._present)) else ""
        if not search.grid.gammas:
            return LegendKey("best", self._best_ring()), LegendKey(
                f"present {search.grid.parameter.symbol}{off_grid}", Stroke(theme.ink, 1.5, DASHED)
            )
        return (
            LegendKey("better", Marker("square", 13, self._shade(1))),
            LegendKey("worse", Marker("square", 13, self._shade(0), Stroke(theme.rule, 1))),
            LegendKey("best", Marker("square", 13, stroke=Stroke(theme.ink, 2.4))),
            LegendKey(f"present{off_grid or ' model'}", Marker("circle", 12, stroke=Stroke(theme.negative, 2.4))),
        )

    def _best_ring(self) -> Marker:
        return Marker("circle", 16, stroke=Stroke(self.theme.ink, 2))

    def _shade(self, rank: float) -> str:
        """Return the colour of a cell whose rank runs from 0 for the worst to 1 for the best."""
        return self.theme.tint(self.theme.accent, 0.06 + 0.6 * rank**2)

    def _draw_map(self, sketch: Sketch, search: Search) -> None:
        theme = self.theme
        merits = search.merits
        painter = sketch.painter
        # Shades go by rank: the good scores lie close together, and a few very bad ones would flatten them.
        distinct = np.unique(merits[np.isfinite(merits)])
        ranks = np.searchsorted(distinct, merits - TIE * np.abs(merits)) / max(len(distinct) - 1, 1)
        xs = [round(sketch.mapping.to_pixels((edge, 0))[0, 0]) for edge in _edges(_columns(search.grid))]
        ys = [round(sketch.mapping.to_pixels((0, edge))[0, 1]) for edge in _edges(np.log10(search.grid.gammas))]
        boxes = {
            (i, j): QRectF(xs[i], ys[j + 1], xs[i + 1] - xs[i], ys[j] - ys[j + 1]) for i, j in np.ndindex(merits.shape)
        }
        for cell, box in boxes.items():
            painter.fillRect(box, QColor(theme.panel if math.isnan(merits[cell]) else self._shade(float(ranks[cell]))))
        width = sketch.mapping.rect.width() / len(search.grid.values)
        if self._present:
            # As large as a cell, so that the number of an applied cell stays legible.
            size = min(round(width / theme.scale) - 5, 44)
            place = _position(search.grid, self._present[0]), math.log10(self._present[1])
            sketch.markers(place, Marker("circle", size, stroke=Stroke(theme.negative, 2.4)))
        painter.setFont(theme.font(small_size(theme)))
        painter.setPen(QColor(theme.ink))
        for cell, box in boxes.items():
            if search.unsolved[cell] or not math.isnan(merits[cell]):
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, self._number(search, cell, width))
        if search.best:
            sketch.curve(self._corners(search, search.best), Stroke(theme.ink, 2.4))

    def _number(self, search: Search, cell: Cell, width: float) -> str:
        """Return the score with as many digits as fit."""
        key = cell, width, self.theme.text_px
        if key not in self._numbers:
            score = float(search.scores[cell]) * (1 if search.score.is_error else 100)
            shortest = show(score, 1) if search.score.is_error else ""
            texts = score_text(search, cell).removesuffix("%"), show(score, 2), shortest
            self._numbers[key] = first_fitting(texts, self.theme.font(small_size(self.theme)), width - 7)
        return self._numbers[key]

    def _draw_curve(self, sketch: Sketch, search: Search) -> None:
        theme = self.theme
        points = np.column_stack([_columns(search.grid), _heights(search)])
        left, right, bottom, top = sketch.mapping.window
        for limit in self.up.limits:
            if bottom < limit < top:
                sketch.segments((left, limit), (right, limit), Stroke(theme.rule, 1))
        if self._present:
            ends = [(_position(search.grid, self._present[0]), height) for height in sketch.mapping.window[2:]]
            sketch.curve(ends, Stroke(theme.ink, 1.5, DASHED))
        sketch.curve(points, Stroke(theme.accent, 2))
        sketch.markers(points, Marker("circle", 9, theme.accent))
        width = sketch.mapping.rect.width() / len(points)
        for column in np.flatnonzero(np.isfinite(points[:, 1]) | search.unsolved[:, 0]).tolist():
            place = (points[column, 0], sketch.mapping.window[3])
            text = self._number(search, (column, 0), width)
            sketch.text(place, text, anchor=(0.5, 0), offset=(0, 3), size=small_size(theme), backed=True)
        if search.best:
            sketch.markers(points[search.best[0]], self._best_ring())

    def _corners(self, search: Search, cell: Cell) -> Matrix:
        left, right = _edges(_columns(search.grid))[cell[0] : cell[0] + 2]
        bottom, top = (
            _edges(np.log10(search.grid.gammas))[cell[1] : cell[1] + 2] if search.grid.gammas else _height_range(search)
        )
        return np.array([(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)])

    def _cell_at(self, event: QMouseEvent) -> Cell | None:
        if not self._search or not self.mapping.rect.contains(event.position()):
            return None
        grid = self._search.grid
        across, up = self.units_at(event.position())
        row = int(np.abs(np.log10(grid.gammas) - up).argmin()) if grid.gammas else 0
        return int(np.abs(_columns(grid) - across).argmin()), row

    def _point_at(self, cell: Cell | None) -> None:
        if cell != self.cell:
            self.cell = cell
            self.pointed.emit()
            self.redraw()


def _position(grid: Grid, value: float) -> float:
    """Return a value's place across the chart. C is on a logarithmic axis, and the values of ν are evenly spaced."""
    if grid.is_over_cost:
        return math.log10(value)
    count = len(grid.values)
    return float(np.interp(value, (0, *grid.values, 1), (-0.5, *range(count), count - 0.5)))


def _columns(grid: Grid) -> Vector:
    return np.array([_position(grid, value) for value in grid.values])


def _column_ticks(grid: Grid) -> Ticks | None:
    return None if grid.is_over_cost else [(column, show(value, 2)) for column, value in enumerate(grid.values)]


def _edges(centres: Vector) -> list[float]:
    """Return the borders between evenly spaced cells."""
    step = float(centres[-1] - centres[0]) / (len(centres) - 1)
    return [float(centres[0]) + step * (index - 0.5) for index in range(len(centres) + 1)]


def _spans_decades(search: Search) -> bool:
    """Return whether the errors differ enough to need a logarithmic axis."""
    known = search.scores[np.isfinite(search.scores)]
    return search.score.is_error and len(known) > 0 and 0 < 30 * known.min() < known.max()


def _score_limits(search: Search) -> tuple[float, float]:
    return NOT_NEGATIVE if search.score.is_error else (0, 100)


def _heights(search: Search) -> Vector:
    scores = search.scores[:, 0]
    return np.log10(scores) if _spans_decades(search) else scores * (1 if search.score.is_error else 100)


def _height_range(search: Search) -> list[float]:
    """Return the bottom and top of the chart without γ, with room at the top for the numbers."""
    heights = _heights(search)
    heights = heights[np.isfinite(heights)]
    low, high = (float(heights.min()), float(heights.max())) if len(heights) else (50.0, 100.0)
    pad = max(0.15 * (high - low), 0.02 * abs(high)) or 1
    bottom = low - pad / 2
    return [bottom, high + 0.22 * (high - bottom)]
