"""The tiles of the grid of pairs, all in one chart."""

import math

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QFontMetricsF

from svmstudio.analysis.pages.pairs import PICTURE_SIZE, MachineGrid, MachineTile
from svmstudio.core.multiclass import Sides
from svmstudio.ui.charts.header import ChartHeader, LegendKey
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.charts.text_fitting import first_fitting, small_size
from svmstudio.ui.pages.page_chart import CellChart
from svmstudio.ui.pages.small_picture import draw_border, draw_picture, support_marker, wrong_marker
from svmstudio.ui.theme import Theme
from svmstudio.ui.widgets import tooltip

# In units of the text size: a tile's least width, the gap between pictures, and a line of text.
LEAST_WIDTH = 7.5
GAP = 0.5
LINE = 1.3
ASPECT = PICTURE_SIZE[1] / PICTURE_SIZE[0]


class PairsChart(CellChart):
    """The tiles are as large as lets them all be seen. If that is too small, the chart grows and the page scrolls."""

    chosen = Signal(object)
    """The sides of the machine that was clicked."""
    stepped_to = Signal(QPointF, int)
    """The arrow keys reached the tile with this centre and half-height, in pixels."""

    def __init__(self, theme: Theme) -> None:
        self.grid: MachineGrid | None = None
        self._message = ""
        self._chosen: Sides | None = None
        self._pointed: int | None = None
        self._shown: object = None
        self._page_height = 0
        self._columns = 1
        super().__init__(theme, "The machines. The arrow keys move among them, and Enter chooses one", axes=False)

    def show_grid(self, grid: MachineGrid | None, message: str, chosen: Sides | None, *, is_updating: bool) -> None:
        """Show the tiles or, without any, the message."""
        shown = grid, "" if grid else message, chosen, is_updating, self.theme
        if shown == self._shown:
            return
        self._shown = shown
        if not (grid and self.grid and len(grid.tiles) == len(self.grid.tiles)):
            self._pointed = None
        self.grid = grid
        self._message = message
        self._chosen = chosen
        self.updating = is_updating and grid is not None
        keys = (
            LegendKey("support vector", support_marker(self.theme, 7)),
            LegendKey("training error", wrong_marker(self.theme, 6)),
        )
        self._header = ChartHeader(grid.heading, keys=keys) if grid else ChartHeader()
        self.setAccessibleDescription(". ".join(map(_description, grid.tiles)) if grid else message)
        self._lay_out()

    def fit_height(self, page_height: int) -> None:
        """Size the tiles for a page of this height."""
        self._page_height = page_height
        self._lay_out()

    def tile_boxes(self) -> list[QRectF]:
        """Return each tile's area, in pixels."""
        if not self.grid:
            return []
        rect = self.mapping.rect
        width = rect.width() / self._columns
        height = self._tile_height(self._columns)
        top = rect.top() + self._explanation_height()
        places = (divmod(index, self._columns) for index in range(len(self.grid.tiles)))
        return [QRectF(rect.left() + column * width, top + row * height, width, height) for row, column in places]

    def draw_contents(self, sketch: Sketch) -> None:
        if not self.grid:
            sketch.message(self._message)
            return
        sketch.painter.setFont(self.theme.font(small_size(self.theme)))
        sketch.painter.setPen(self.theme.faint)
        sketch.painter.drawText(
            sketch.mapping.rect.adjusted(6, 0, -6, 0), Qt.TextFlag.TextWordWrap, self.grid.explanation
        )
        in_sight = QRectF(self.viewport().visibleRegion().boundingRect())
        for index, (tile, box) in enumerate(zip(self.grid.tiles, self.tile_boxes(), strict=True)):
            if sketch.vector or box.intersects(in_sight):
                self._draw_tile(sketch, tile, box, is_pointed=index == self._pointed)

    def step(self, across: int, up: int) -> None:
        if boxes := self.tile_boxes():
            target = 0 if self._pointed is None else self._pointed + across - up * self._columns
            if 0 <= target < len(boxes):
                self._point_at(target)
                self.stepped_to.emit(boxes[target].center(), round(boxes[target].height() / 2) + 8)

    def press(self) -> None:
        if self.grid and self._pointed is not None:
            self.chosen.emit(self.grid.tiles[self._pointed].sides)

    def hover(self, pixel: QPointF) -> None:
        self._point_at(next((index for index, box in enumerate(self.tile_boxes()) if box.contains(pixel)), None))

    def _point_at(self, index: int | None) -> None:
        if index == self._pointed:
            return
        self._pointed = index
        tile = self.grid.tiles[index] if self.grid and index is not None else None
        self.setToolTip(tooltip(f"{_description(tile)}. Click to choose it, and again to go back.") if tile else "")
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if tile else Qt.CursorShape.ArrowCursor)
        self.redraw()

    def _draw_tile(self, sketch: Sketch, tile: MachineTile, box: QRectF, *, is_pointed: bool) -> None:
        theme = self.theme
        pixels = sketch.in_pixels()
        line = LINE * theme.text_px
        gap = GAP * theme.text_px
        size = small_size(theme)
        width = box.width() - gap
        room = QRectF(box.topLeft() + QPointF(gap / 2, line), QSizeF(width, width * ASPECT))
        is_chosen = tile.sides == self._chosen
        title = QFontMetricsF(theme.font(size, bold=True)).elidedText(tile.title, Qt.TextElideMode.ElideMiddle, width)
        title_colour = theme.accent if is_chosen else None
        pixels.text((box.center().x(), room.top() - 1), title, title_colour, anchor=(0.5, 1), size=size, bold=True)
        if tile.picture:
            draw_picture(sketch, room, tile.picture, with_support=True)
        draw_border(sketch, room, is_chosen=is_chosen, is_focused=is_pointed)
        result = first_fitting(tile.results, theme.font(size), box.width() - 2)
        result_colour = theme.warning if tile.needs_attention else theme.faint
        pixels.text((box.center().x(), room.bottom() + 1), result, result_colour, anchor=(0.5, 0), size=size)

    def _tile_height(self, columns: int) -> float:
        text = self.theme.text_px
        return (self.mapping.rect.width() / columns - GAP * text) * ASPECT + 2 * LINE * text

    def _explanation_height(self) -> float:
        metrics = QFontMetricsF(self.theme.font(small_size(self.theme)))
        room = QRectF(0, 0, self.mapping.rect.width() - 12, 1000)
        return (
            metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, self.grid.explanation if self.grid else "").height()
            + 3
        )

    def _lay_out(self) -> None:
        super()._lay_out()
        count = len(self.grid.tiles) if self.grid else 0
        around = self.mapping.rect.top() + self._explanation_height() + 4
        most = max(int(self.mapping.rect.width() / (LEAST_WIDTH * self.theme.text_px)), 1)
        heights = {
            columns: around + math.ceil(count / columns) * self._tile_height(columns) for columns in range(1, most + 1)
        }
        self._columns = next((columns for columns, height in heights.items() if height < self._page_height - 6), most)
        self.setMinimumHeight(max(round(heights[self._columns]), 100))


def _description(tile: MachineTile) -> str:
    return f"{tile.title}: {tile.results[0]}"
