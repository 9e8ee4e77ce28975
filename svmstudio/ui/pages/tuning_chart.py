"""The scores of a search: a heat map over two parameters, or a curve over one. The values are evenly spaced."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QMouseEvent, QResizeEvent

from svmstudio.analysis.pages.tuning import search_table, value_texts
from svmstudio.analysis.report_table import ReportTable
from svmstudio.analysis.score_wording import score_text
from svmstudio.core.arrays import Matrix
from svmstudio.core.numbers import show
from svmstudio.core.tuning.axes import SearchAxis
from svmstudio.core.tuning.grid import TIE, Cell, Search
from svmstudio.ui.charts.axis import UNLIMITED
from svmstudio.ui.charts.chart import Ticks
from svmstudio.ui.charts.header import ChartHeader, LegendKey
from svmstudio.ui.charts.marks import DASHED, Marker, Stroke
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.charts.text_fitting import first_fitting, small_size
from svmstudio.ui.pages.page_chart import CellChart
from svmstudio.ui.pages.score_scale import ScoreScale, draw_guess, draw_spreads, guess_key
from svmstudio.ui.theme import Theme

_ANGLES = np.linspace(0, 2 * np.pi, 41)
CELL_OVAL = 0.47 * np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
"""Marks the present model. It fits in a cell, and so crosses no number when a cell is applied."""


@dataclass(frozen=True)
class GridSlice:
    """The cells that the chart shows: all the values of one or two axes, at one value of each other axis."""

    search: Search
    axes: tuple[int, ...]
    """Across, and then up if there are two."""
    other_axes: tuple[int, ...]
    """The further axes that have several values."""
    corner: Cell
    """The first of the cells."""

    @classmethod
    def of(cls, search: Search, through: Cell | None) -> Self:
        shape = search.grid.shape
        varied = tuple(k for k, count in enumerate(shape) if count > 1) or (0,)
        corner = tuple(through[k] if through and k in varied[2:] else 0 for k in range(len(shape)))
        return cls(search, varied[:2], varied[2:], corner)

    @property
    def is_map(self) -> bool:
        return len(self.axes) == 2

    @property
    def shape(self) -> tuple[int, int]:
        across, *up = (self.search.grid.shape[k] for k in self.axes)
        return across, up[0] if up else 1

    def cell(self, column: int, row: int) -> Cell:
        places = dict(zip(self.axes, (column, row), strict=False))
        return tuple(places.get(k, place) for k, place in enumerate(self.corner))

    def place_of(self, position: tuple[float, ...] | None) -> tuple[float, float] | None:
        """Return the column and the row of a cell, or of a position between cells. None if it is in another slice."""
        if not position or any(abs(position[k] - at) > 1e-6 for k, at in enumerate(self.corner) if k not in self.axes):
            return None
        return position[self.axes[0]], position[self.axes[1]] if self.is_map else 0


class TuningChart(CellChart):
    chosen = Signal(object)
    pointed = Signal()
    """`cell` changed."""

    def __init__(self, theme: Theme) -> None:
        self.cell: Cell | None = None
        """Under the pointer, or reached with the arrow keys."""
        self._slice: GridSlice | None = None
        self._scale: ScoreScale | None = None
        self._present: tuple[float, float] | None = None
        self._message = ""
        self._shown: object = None
        self._numbers: dict[tuple[Cell, float, int], str] = {}
        super().__init__(theme, "Cross-validated scores. The arrow keys move among them, and Enter applies one")

    def show_search(
        self, shown: GridSlice | None, header: ChartHeader, message: str, present: tuple[float, ...] | None
    ) -> None:
        """Show the scores or, without any, the message. `present` is the present model's position on each axis."""
        state = shown, header, message, present, self.theme
        if state == self._shown:
            return
        last = self._slice
        if shown != last:
            self._numbers.clear()
        if not (shown and last and (shown.search.grid, shown.corner) == (last.search.grid, last.corner)):
            self.cell = None
        self._shown = state
        self._slice = shown
        self._message = message
        self._present = self._on_grid(shown.place_of(present)) if shown else None
        self._scale = None
        self.up.logarithmic = False
        self.up.limits = UNLIMITED
        if shown:
            columns, rows = shown.shape
            if not shown.is_map:
                scores, spreads = self._curve(shown)
                self._scale = ScoreScale.covering(shown.search.score, scores, spreads, shown.search.baseline)
                self._scale.apply(self.up)
            self.set_window((-0.5, columns - 0.5, *(self._scale.ends(0.2) if self._scale else (-0.5, rows - 0.5))))
            header = ChartHeader(header.heading, header.warning, self._keys(shown, is_off_grid=bool(present)))
        self.set_header(header)
        self._name_axes()
        self.redraw()

    def report_table(self) -> ReportTable | None:
        return search_table(self._slice.search) if self._slice and not self.faded else None

    def draw_contents(self, sketch: Sketch) -> None:
        shown = self._slice
        if not shown:
            sketch.message(self._message)
            return
        if self._scale:
            self._draw_curve(sketch, shown, self._scale)
        else:
            self._draw_map(sketch, shown)
        if (place := shown.place_of(self.cell)) and not sketch.vector:
            sketch.curve(self._corners(place), Stroke(self.theme.ink, 1.2, (3, 3)))

    def step(self, across: int, up: int) -> None:
        if shown := self._slice:
            place = shown.place_of(self.cell)
            moved = np.add(place, (across, up)) if place else shown.place_of(shown.search.best) or (0, 0)
            self._point_at(shown.cell(*np.clip(moved, 0, np.subtract(shown.shape, 1)).astype(int).tolist()))

    def press(self) -> None:
        best = self._slice.search.best if self._slice else None
        if cell := self.cell or best:
            self.chosen.emit(cell)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        # A click beside the cells must not apply the best one, as Enter does.
        if self.mapping.rect.contains(event.position()):
            super().mousePressEvent(event)

    def hover(self, pixel: QPointF) -> None:
        shown = self._slice
        if shown and self.mapping.rect.contains(pixel):
            place = np.clip(self.units_at(pixel).round(), 0, np.subtract(shown.shape, 1))
            self._point_at(shown.cell(*place.astype(int).tolist()))
        else:
            self._point_at(None)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._slice:
            self._name_axes()

    def _on_grid(self, place: tuple[float, float] | None) -> tuple[float, float] | None:
        shape = self._slice.shape if self._slice else (0, 0)
        return (
            place if place and all(-0.5 <= at <= count - 0.5 for at, count in zip(place, shape, strict=True)) else None
        )

    def _name_axes(self) -> None:
        """Name as many of the values as there is room for."""
        if not (shown := self._slice):
            self.set_axes("", "", ((), ()))
            return
        metrics = QFontMetricsF(self.theme.font())
        across, *up = (shown.search.grid.axes[k] for k in shown.axes)
        widest = max(map(metrics.horizontalAdvance, value_texts(across))) + 6
        ticks_across = _ticks(across, (self.width() - 6 * self.theme.text_px) / widest)
        if self._scale:
            self.set_axes(_axis_title(across), self._scale.title, (ticks_across, None))
        else:
            ticks_up = _ticks(up[0], (self.height() - 7 * self.theme.text_px) / metrics.height())
            self.set_axes(_axis_title(across), _axis_title(up[0]), (ticks_across, ticks_up))

    def _keys(self, shown: GridSlice, *, is_off_grid: bool) -> tuple[LegendKey, ...]:
        theme = self.theme
        present = "present, not shown" if is_off_grid and not self._present else "present model"
        if self._scale:
            spread = [LegendKey("± SD", Stroke(theme.tint(theme.accent, 0.4), 2))]
            return (
                LegendKey("best", self._best_ring()),
                *(spread if shown.search.validation.method == "folds" else ()),
                LegendKey(present, Stroke(theme.ink, 1.5, DASHED)),
                guess_key(theme, shown.search.score, shown.search.baseline, self._scale),
            )
        return (
            LegendKey("better", Marker("square", 13, self._shade(1))),
            LegendKey("best", Marker("square", 13, stroke=Stroke(theme.ink, 2.4))),
            LegendKey(present, Marker("circle", 12, stroke=Stroke(theme.negative, 2.4))),
            guess_key(theme, shown.search.score, shown.search.baseline, None),
        )

    def _best_ring(self) -> Marker:
        return Marker("circle", 16, stroke=Stroke(self.theme.ink, 2))

    def _shade(self, rank: float) -> str:
        """Return the colour of a cell whose rank runs from 0 for the worst to 1 for the best."""
        return self.theme.tint(self.theme.accent, 0.06 + 0.6 * rank**2)

    def _draw_map(self, sketch: Sketch, shown: GridSlice) -> None:
        theme = self.theme
        search = shown.search
        merits = search.merits
        painter = sketch.painter
        # Shades go by rank: the good scores lie close together, and a few very bad ones would flatten them.
        distinct = np.unique(merits[np.isfinite(merits)])
        ranks = np.searchsorted(distinct, merits - TIE * np.abs(merits)) / max(len(distinct) - 1, 1)
        columns, rows = shown.shape
        xs = [round(sketch.mapping.to_pixels((edge - 0.5, 0))[0, 0]) for edge in range(columns + 1)]
        ys = [round(sketch.mapping.to_pixels((0, edge - 0.5))[0, 1]) for edge in range(rows + 1)]
        boxes = {
            shown.cell(i, j): QRectF(xs[i], ys[j + 1], xs[i + 1] - xs[i], ys[j] - ys[j + 1])
            for i, j in np.ndindex(shown.shape)
        }
        for cell, box in boxes.items():
            painter.fillRect(box, QColor(theme.panel if math.isnan(merits[cell]) else self._shade(float(ranks[cell]))))
        width = sketch.mapping.rect.width() / columns
        if self._present:
            sketch.curve(self._present + CELL_OVAL, Stroke(theme.negative, 2.4))
        painter.setFont(theme.font(small_size(theme)))
        painter.setPen(QColor(theme.ink))
        has_room = sketch.mapping.rect.height() / rows >= theme.text_px * small_size(theme)
        for cell, box in boxes.items():
            if has_room and (search.unsolved[cell] or not math.isnan(merits[cell])):
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, self._number(search, cell, width))
        for place in filter(None, map(shown.place_of, search.top_cells)):
            is_best = place == shown.place_of(search.best)
            sketch.curve(self._corners(place), Stroke(theme.ink, 2.4 if is_best else 0.7))

    def _number(self, search: Search, cell: Cell, width: float) -> str:
        """Return the score with as many digits as fit, or nothing if none do."""
        key = cell, width, self.theme.text_px
        if key not in self._numbers:
            score = search.score
            value = float(search.scores[cell])
            whole = score_text(score, value).removesuffix("%")
            shorter = [show(100 * value, 2)] if score.is_percentage else [whole.removeprefix("0"), show(value, 2)]
            texts = whole, *shorter, show(value, 1) if score.is_error else "", ""
            self._numbers[key] = first_fitting(texts, self.theme.font(small_size(self.theme)), width - 7)
        return self._numbers[key]

    @staticmethod
    def _curve(shown: GridSlice) -> Matrix:
        """Return a row of the scores across the chart, and a row of their standard deviations."""
        cells = [shown.cell(column, 0) for column in range(shown.shape[0])]
        return np.array([(shown.search.scores[cell], shown.search.spread(cell)) for cell in cells]).T

    def _draw_curve(self, sketch: Sketch, shown: GridSlice, scale: ScoreScale) -> None:
        theme = self.theme
        search = shown.search
        scores, spreads = self._curve(shown)
        columns = np.arange(len(scores), dtype=np.float64)
        points = np.column_stack([columns, scale.positions(scores)])
        _, _, bottom, top = sketch.mapping.window
        draw_guess(sketch, scale, search.baseline)
        if self._present:
            sketch.curve([(self._present[0], bottom), (self._present[0], top)], Stroke(theme.ink, 1.5, DASHED))
        draw_spreads(sketch, scale, columns, scores, spreads, theme.accent)
        sketch.curve(points, Stroke(theme.accent, 2))
        sketch.markers(points, Marker("circle", 9, theme.accent))
        width = sketch.mapping.rect.width() / len(points)
        for column in range(len(scores)):
            cell = shown.cell(column, 0)
            if (search.unsolved[cell] or np.isfinite(scores[column])) and (text := self._number(search, cell, width)):
                sketch.text((column, top), text, anchor=(0.5, 0), offset=(0, 3), size=small_size(theme), backed=True)
        if best := shown.place_of(search.best):
            sketch.markers(points[int(best[0])], self._best_ring())

    def _corners(self, place: tuple[float, float]) -> Matrix:
        left = place[0] - 0.5
        bottom, top = self.mapping.window[2:] if self._scale else (place[1] - 0.5, place[1] + 0.5)
        return np.array([(left, bottom), (left + 1, bottom), (left + 1, top), (left, top), (left, bottom)])

    def _point_at(self, cell: Cell | None) -> None:
        if cell != self.cell:
            self.cell = cell
            self.pointed.emit()
            self.redraw()


def _axis_title(axis: SearchAxis) -> str:
    title = axis.parameter.title
    return title[0].lower() + title[1:]


def _ticks(axis: SearchAxis, room: float) -> Ticks:
    """Return every value's tick, or every second's and so on, so that there are no more than there is room for."""
    return list(enumerate(value_texts(axis)))[:: math.ceil(len(axis.values) / max(room, 1))]
