"""K or H as a heat map. Choosing a cell selects its two points."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QKeyEvent, QMouseEvent

from svmstudio.analysis.pages.gram import KernelMatrix
from svmstudio.analysis.report_table import ReportTable
from svmstudio.analysis.wording import class_title, kernel_formula
from svmstudio.core.arrays import Matrix
from svmstudio.core.numbers import show, show_fixed
from svmstudio.ui.charts.header import ChartHeader, LegendKey
from svmstudio.ui.charts.marks import Marker, Stroke, class_marker
from svmstudio.ui.charts.ramp import ramp
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.pages.page_chart import SessionChart
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import ARROWS, tooltip

# Numbers are tried in matrices up to this size, and written if they fit.
MOST_NUMBERED = 16
# The rows and columns of at most this many selected points are outlined.
MOST_OUTLINED = 6
# The largest entry is shaded with this share of the full colour.
STRENGTH = 0.85


class GramChart(SessionChart):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "The kernel matrix as a heat map")
        self.setToolTip(tooltip("Click a cell, or move with the arrow keys, to select its two points."))
        self.matrix: KernelMatrix | None = None
        self.values: Matrix = np.empty((0, 0))
        self._message = ""
        self._largest = 1.0
        self._cell = (0, 0)

    def show_matrix(self, matrix: KernelMatrix | None, *, signed: bool, message: str) -> None:
        self.matrix = matrix if matrix and len(matrix.ids) else None
        self._message = message
        if self.matrix:
            self.values = self.matrix.h if signed else self.matrix.k
        else:
            self.values = np.empty((0, 0))
        self._largest = float(np.abs(self.values).max(where=np.isfinite(self.values), initial=0)) or 1.0
        self.set_header(self._header_of(self.matrix, signed=signed) if self.matrix else ChartHeader())
        self.redraw()

    def report_table(self) -> ReportTable | None:
        if not self.matrix:
            return None
        ids = self.matrix.ids.tolist()
        rows = [[point, *values] for point, values in zip(ids, self.values.tolist(), strict=True)]
        return ReportTable(self.heading, ["point", *map(str, ids)], rows)

    @property
    def grid(self) -> QRectF:
        """The cells' area. They are square, unless wider ones make room for numbers."""
        text = self.theme.text_px
        count = max(len(self.values), 1)
        digits = len(str(self.matrix.ids.max())) if self.matrix else 1
        room = self.mapping.rect.adjusted((0.65 * digits + 1.6) * text, 2 * text, -text / 2, -text / 2)
        height = max(min(room.height(), room.width(), 4.5 * text * count), 1)
        width = min(room.width(), 4.5 * text * count) if count <= MOST_NUMBERED else height
        return QRectF(room.center().x() - width / 2, room.top(), max(width, 1), height)

    def numbers(self) -> list[str]:
        """Return the cells' texts row by row, as exactly as they fit; none if they do not."""
        count = len(self.values)
        grid = self.grid
        metrics = QFontMetricsF(self.theme.font())
        if count > MOST_NUMBERED or grid.height() < count * self.theme.text_px:
            return []
        values = self.values.ravel().tolist()
        whole = bool(np.all(self.values == np.rint(self.values)))
        may_drop_decimals = 10 <= self._largest < 100 and not whole
        precisions = (3, 2, 1, 0) if may_drop_decimals else (3, 2, 1)
        for digits in precisions:
            if whole or not 0.1 <= self._largest < 100:
                texts = [show(value, 6 if whole and self._largest < 1e6 else digits) for value in values]
            else:
                texts = [show_fixed(value, digits) for value in values]
            if max(map(metrics.horizontalAdvance, texts), default=0) + 4 <= grid.width() / max(count, 1):
                return texts
        return []

    def draw_contents(self, sketch: Sketch) -> None:
        if not self.matrix:
            sketch.message(self._message)
            return
        theme = self.theme
        grid = self.grid
        pixels = sketch.in_pixels()
        count = len(self.values)
        levels = self.values.clip(-self._largest, self._largest) / self._largest
        colours = ramp(levels * STRENGTH, theme.good, theme.paper, theme.accent)
        pixels.image(colours, (grid.left(), grid.right(), grid.bottom(), grid.top()))
        pixels.curve(self._outline(0, count, 0, count), Stroke(theme.rule, 1))
        for index, text in enumerate(self.numbers()):
            row, column = divmod(index, count)
            colour = theme.paper if abs(levels[row, column]) > 0.75 else theme.ink
            pixels.text(self._corner(row + 0.5, column + 0.5), text, colour)
        self._draw_edges(pixels, self.matrix)
        self._draw_selection(pixels, self._selected_indices(self.matrix))

    def _draw_selection(self, pixels: Sketch, selected: list[int]) -> None:
        theme = self.theme
        count = len(self.values)
        if len(selected) <= MOST_OUTLINED:
            for index in selected:
                for box in ((index, index + 1, 0, count), (0, count, index, index + 1)):
                    pixels.curve(self._outline(*box), Stroke(theme.tint(theme.ink, 0.6), 0.8))
        if len(selected) == 2:
            for row, column in (selected, selected[::-1]):
                pixels.curve(self._outline(row, row + 1, column, column + 1), Stroke(theme.ink, 2.4))
        ticks = np.array([(self._corner(index + 0.5, 0), self._corner(0, index + 0.5)) for index in selected])
        pixels.markers(ticks, Marker("diamond", 7, theme.ink))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        grid = self.grid
        count = len(self.values)
        if self.matrix and grid.contains(event.position()):
            place: QPointF = event.position() - grid.topLeft()
            self._choose(int(place.y() / grid.height() * count), int(place.x() / grid.width() * count))
        else:
            self.select(None, event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.matrix or event.key() not in ARROWS:
            event.ignore()
            return
        right, up = ARROWS[Qt.Key(event.key())]
        selected = self._selected_indices(self.matrix)
        row, column = self._cell if set(self._cell) == set(selected) or not selected else (selected[0], selected[-1])
        self._choose(row - up, column + right)

    def _selected_indices(self, matrix: KernelMatrix) -> list[int]:
        return [int(index) for index in np.flatnonzero(np.isin(matrix.ids, self.session.project.view.selection))]

    def _choose(self, row: int, column: int) -> None:
        if self.matrix:
            last = len(self.values) - 1
            self._cell = min(max(row, 0), last), min(max(column, 0), last)
            self.session.navigate(selection=tuple(sorted(set(self.matrix.ids[list(self._cell)].tolist()))))

    def _corner(self, row: float, column: float) -> tuple[float, float]:
        grid = self.grid
        count = len(self.values)
        return grid.left() + grid.width() * column / count, grid.top() + grid.height() * row / count

    def _outline(self, top: int, bottom: int, left: int, right: int) -> list[tuple[float, float]]:
        corners = ((top, left), (top, right), (bottom, right), (bottom, left), (top, left))
        return [self._corner(row, column) for row, column in corners]

    def _draw_edges(self, pixels: Sketch, matrix: KernelMatrix) -> None:
        """Mark each row's and column's class, and number them where there is room."""
        theme = self.theme
        grid = self.grid
        count = len(matrix.ids)
        gap = 5 * self.theme.scale
        positives = int(np.count_nonzero(matrix.targets > 0))
        for label, start, end in ((1, 0, positives), (-1, positives, count)):
            if start < end and self.session.project.data.task == "classify":
                left, top = self._corner(start, start)
                right, bottom = self._corner(end, end)
                starts = (left + 2, grid.top() - gap), (grid.left() - gap, top + 2)
                ends = (right - 2, grid.top() - gap), (grid.left() - gap, bottom - 2)
                pixels.segments(starts, ends, Stroke(theme.of_class(label), 3.5))
        metrics = QFontMetricsF(theme.font())
        if theme.text_px * count <= grid.height():
            fits_across = metrics.horizontalAdvance(str(matrix.ids.max())) + 2 <= grid.width() / count
            for index, point in enumerate(map(str, matrix.ids)):
                pixels.text(self._corner(index + 0.5, 0), point, theme.faint, anchor=(1, 0.5), offset=(-10, 0))
                if fits_across:
                    pixels.text(self._corner(0, index + 0.5), point, theme.faint, anchor=(0.5, 1), offset=(0, -8))

    def _header_of(self, matrix: KernelMatrix, *, signed: bool) -> ChartHeader:
        theme = self.theme
        data = self.session.frame.binary.project.data
        shares = (-1, 0, 1) if (self.values < 0).any() else (0, 0.5, 1)
        labels = (1, -1) if data.task == "classify" else ()
        keys = [LegendKey(f"class {class_title(data, label)}", class_marker(theme, label)) for label in labels]
        for share in shares:
            colour = theme.tint(theme.accent if share > 0 else theme.good, STRENGTH * abs(share))
            keys.append(LegendKey(show(share * self._largest, 3), Marker("square", 14, colour, Stroke(theme.rule, 1))))
        warnings = []
        if len(matrix.ids) < matrix.training_count:
            warnings.append(f"A random {len(matrix.ids)} of the {matrix.training_count:,} training points.")
        if not np.isfinite(self.values).all():
            warnings.append("Some entries overflow.")
        settings = matrix.settings
        kernel = kernel_formula(settings.kernel) if settings.feature_map == "none" else "⟨h(x), h(x′)⟩"
        heading = f"H = y·y′·{kernel}" if signed else f"K = {kernel}"
        if settings.scaling.kind != "none":
            heading += ", x scaled"
        return ChartHeader(heading, " ".join(warnings), tuple(keys))
