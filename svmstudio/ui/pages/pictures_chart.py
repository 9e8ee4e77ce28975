"""The support vectors as images, by class and by multiplier, with β as an image above them."""

import math

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QKeyEvent, QMouseEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QScrollBar

from svmstudio.analysis.class_wording import machine_title
from svmstudio.analysis.pages.pictures import support_columns, weight_image
from svmstudio.analysis.shown_problem import ShownProblem
from svmstudio.analysis.wording import class_title
from svmstudio.core.arrays import Indices
from svmstudio.core.multiclass import Sides
from svmstudio.core.numbers import show
from svmstudio.ui.charts.header import ChartHeader
from svmstudio.ui.charts.marks import class_marker
from svmstudio.ui.charts.point_images import PointImages, draw_image
from svmstudio.ui.charts.ramp import ramp
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.charts.text_fitting import shortened
from svmstudio.ui.pages.page_chart import SessionChart
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import ARROWS, tooltip

# In units of the text size: a tile's least width, its caption's height, and the least and the greatest height
# of the strip above the tiles.
TILE = 4.3
CAPTION = 1.6
STRIP = 6.0
TALLEST_STRIP = 13.0
# The width kept for the words beside an image in the strip.
STRIP_WORDS = 7.0
LEAST_ACROSS = 3
SIDE_TITLES = {"regress": {1: "Above", -1: "Below"}, "novelty": {1: "On the frontier", -1: "Novel"}}


class PictureChart(SessionChart):
    """Two blocks of tiles, one for each class, under a strip with β and the selected point."""

    def __init__(self, session: Session, scroller: QScrollBar) -> None:
        super().__init__(session, "The support vectors as images")
        self.setToolTip(tooltip("Click an image, or move with the arrow keys, to select its point."))
        self.scroller = scroller
        self.scroller.setAccessibleName("Rows of images")
        self.scroller.valueChanged.connect(self._update_header)
        self._problem = session.frame.binary.problem
        self._images: PointImages | None = None
        self._selection: tuple[int, ...] = ()
        self.columns: dict[int, Indices] = {}
        """The support vectors' rows, for the sides +1 and −1."""
        self._message = ""

    def show_problem(self, problem: ShownProblem, message: str) -> None:
        """Show the support vectors or, if there are none to show, the message."""
        self._message = message
        data = problem.data
        selection = self.session.project.view.selection
        if problem != self._problem or not self.columns:
            self.columns = support_columns(problem) if data.image_shape else {}
            self._images = PointImages(data) if self.columns else None
        self._problem = problem
        self._update_scroller()
        if selection != self._selection and (found := self._selected_tile()):
            line = found[1] // self._tiles_across
            first = self.scroller.value()
            self.scroller.setValue(min(max(first, line - self._lines_in_view + 1), line))
        self._selection = selection

    def tiles(self) -> list[tuple[int, QRectF]]:
        """Return the row and the area of each image in sight."""
        rect = self.mapping.rect
        text = self.theme.text_px
        across = self._tiles_across
        found = []
        step = self._tile_pitch
        first = self.scroller.value() * across
        for side, rows in self.columns.items():
            left = rect.left() + text / 2 if side > 0 else rect.center().x() + text / 2
            for index, row in enumerate(rows[first : first + across * self._lines_in_view].tolist()):
                top = rect.top() + (self._strip + CAPTION) * text + index // across * (self._tile_size + CAPTION * text)
                found.append(
                    (
                        row,
                        QRectF(
                            left + (index % across + 0.5) * step - self._tile_size / 2,
                            top,
                            self._tile_size,
                            self._tile_size,
                        ),
                    )
                )
        return found

    def draw_contents(self, sketch: Sketch) -> None:
        problem = self._problem
        theme = self.theme
        pixels = sketch.in_pixels()
        rect = sketch.mapping.rect
        data = problem.data
        text = theme.text_px
        if not (self._images and problem.solution):
            sketch.message(self._message)
            return
        selected = data.rows_of(self.session.project.view.selection)
        mu = np.abs(problem.solution.mu)
        for side, rows in self.columns.items():
            name = class_title(data, side) if data.task == "classify" else SIDE_TITLES[data.task][side]
            place = (rect.left() if side > 0 else rect.center().x()) + text, rect.top() + (self._strip + 0.6) * text
            pixels.markers(place, class_marker(theme, side))
            title = self._title(name, len(rows), rect.width() / 2 - 3 * text)
            pixels.text(place, title, anchor=(0, 0.5), offset=(11, 0), bold=True)
        for row, box in self.tiles():
            draw_image(pixels, box, self._images.colours(row, theme), chosen=row in selected)
            pixels.text((box.center().x(), box.bottom() + 1), show(mu[row], 2), theme.faint, anchor=(0.5, 0))
        box = QRectF(rect.left() + text / 2, rect.top() + 3, (self._strip - 1) * text, (self._strip - 1) * text)
        weights = weight_image(problem)
        if weights is None:
            self._draw_caption(pixels, box.translated(-box.width(), 0), "β is an image for", "a linear kernel only.")
        else:
            draw_image(pixels, box, ramp(weights, theme.of_class(-1), theme.paper, theme.of_class(1)))
            self._draw_caption(pixels, box, "Weights β", f"{theme.sides[1].colour} > 0", f"{theme.sides[0].colour} < 0")
        if len(selected) == 1:
            row = int(selected[0])
            box = box.translated(rect.width() / 2, 0)
            draw_image(pixels, box, self._images.colours(row, theme), chosen=True)
            figures = f"μ = {show(mu[row], 3)}", f"f = {show(problem.solution.f[row], 3)}"
            self._draw_caption(pixels, box, f"Point {data.ids[row]}", *figures)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        rows = [row for row, box in self.tiles() if box.contains(event.position())]
        self.select(int(self._problem.data.ids[rows[0]]) if rows else None, event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in ARROWS or not any(map(len, self.columns.values())):
            event.ignore()
            return
        right, up = ARROWS[Qt.Key(event.key())]
        across = self._tiles_across
        # With no tile selected, start one step before the first, so that any arrow selects that.
        side, index = self._selected_tile() or (1, -right + up * across)
        line = index // across - up
        place = index % across + right
        # A step over the inner edge of one block enters the other.
        if (side, place) in ((1, across), (-1, -1)) and self._selected_tile():
            side = -side
            place = place % across
        rows = self.columns[side]
        row = rows[min(max(line * across + place, 0), len(rows) - 1)]
        self.session.navigate(selection=(int(self._problem.data.ids[row]),))

    def wheelEvent(self, event: QWheelEvent) -> None:
        QApplication.sendEvent(self.scroller, event)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        # pyqtgraph resizes the widget before the constructor has set `columns`.
        if "columns" in self.__dict__:
            self._update_scroller()

    @property
    def _tiles_across(self) -> int:
        """The fewest across at which every image is in sight, so that the images grow with their space."""
        text = self.theme.text_px
        width = self.mapping.rect.width() / 2 - text
        height = self.mapping.rect.height() - (STRIP + CAPTION) * text
        most = max(int(width / (TILE * text)), 1)
        count = max(map(len, self.columns.values()), default=0)
        for across in range(min(LEAST_ACROSS, most), most):
            if math.ceil(count / across) * (width / across + CAPTION * text) <= height:
                return across
        return most

    @property
    def _strip(self) -> float:
        """The strip's height, in units of the text size. It takes what the tiles leave, so that β's image is large."""
        text = self.theme.text_px
        rect = self.mapping.rect
        spare = (rect.height() - self._lines_needed * (self._tile_size + CAPTION * text)) / text - CAPTION
        return max(min(spare, TALLEST_STRIP, rect.width() / 2 / text - STRIP_WORDS), STRIP)

    @property
    def _lines_needed(self) -> int:
        return math.ceil(max(map(len, self.columns.values()), default=0) / self._tiles_across)

    @property
    def _tile_pitch(self) -> float:
        return (self.mapping.rect.width() / 2 - self.theme.text_px) / self._tiles_across

    @property
    def _tile_size(self) -> float:
        return max(self._tile_pitch - 0.6 * self.theme.text_px, 1)

    @property
    def _lines_in_view(self) -> int:
        text = self.theme.text_px
        return max(int((self.mapping.rect.height() - (STRIP + CAPTION) * text) / (self._tile_size + CAPTION * text)), 1)

    def _update_scroller(self) -> None:
        needed = self._lines_needed
        # The header takes room from the tiles, and counts those in view, so it is set both before and after.
        self._update_header()
        self.scroller.setRange(0, max(needed - self._lines_in_view, 0))
        self.scroller.setPageStep(self._lines_in_view)
        self.scroller.setVisible(needed > self._lines_in_view)
        self._update_header()

    def _update_header(self) -> None:
        shown = len(self.tiles())
        total = sum(map(len, self.columns.values()))
        count = f"{shown} of {total:,}" if shown < total else f"{total:,}"
        heading = f"{count} support vectors, each with its μ" if total else ""
        heading = self.session.say(heading)
        if heading and self.session.project.data.is_multiclass:
            heading = f"The machine {machine_title(self._problem.data, Sides(0, 1))}: {heading}"
        self.set_header(ChartHeader(heading))
        self.redraw()

    def _selected_tile(self) -> tuple[int, int] | None:
        """Return the side and the rank of the first selected support vector."""
        selected = self._problem.data.rows_of(self.session.project.view.selection)
        for side, rows in self.columns.items():
            ranks = np.flatnonzero(np.isin(rows, selected))
            if len(ranks):
                return side, int(ranks[0])
        return None

    def _draw_caption(self, pixels: Sketch, box: QRectF, *lines: str) -> None:
        text = self.theme.text_px
        for index, line in enumerate(lines):
            place = box.right() + text / 2, box.center().y() + (index - (len(lines) - 1) / 2) * 1.35 * text
            pixels.text(place, self.session.say(line), self.theme.faint if index else None, anchor=(0, 0.5))

    def _title(self, name: str, count: int, width: float) -> str:
        """Return a column's title. Where there is too little room the name is shortened, and never the count."""
        font = self.theme.font(bold=True)
        ending = f" × {count:,}"
        return shortened(name, font, width - QFontMetricsF(font).horizontalAdvance(ending)) + ending
