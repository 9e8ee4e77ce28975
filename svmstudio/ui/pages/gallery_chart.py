"""The gallery's charts: a tile for each model, and the caption."""

import re
from collections.abc import Iterable

from PySide6.QtCore import QEvent, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QSizePolicy

from svmstudio.analysis.pages.gallery import PICTURE_SIZE, Tile
from svmstudio.core.numbers import show
from svmstudio.ui.charts.marks import Marker, Stroke
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.charts.text_fitting import first_fitting, small_size
from svmstudio.ui.pages.page_chart import PageChart, StudyChart
from svmstudio.ui.pages.small_picture import draw_border, draw_picture
from svmstudio.ui.theme import Theme


class TileChart(StudyChart):
    chosen = Signal()
    kept = Signal()
    """The user asked to keep the model, or no longer to keep it."""
    stepped = Signal(int, int)

    def __init__(self, theme: Theme) -> None:
        self.tile: Tile | None = None
        self.is_present = False
        """Whether this is the model on the canvas."""
        self.is_kept = False
        self.offers_keeping = True
        self._keep_box = QRectF()
        self.drawn: object = None
        """What the last redraw was for, so that a drag on the canvas does not repaint every tile."""
        super().__init__(theme, "A model of the gallery", axes=False)
        self.setMinimumWidth(60)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def draw_contents(self, sketch: Sketch) -> None:
        if not self.tile:
            return
        theme = self.theme
        tile = self.tile
        rect = sketch.mapping.rect
        line = theme.text_px * 1.15
        room = rect.adjusted(1, 2.15 * line, -1, -1.15 * line)
        size = QSizeF(*PICTURE_SIZE).scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
        room = QRectF(room.center().x() - size.width() / 2, room.top(), size.width(), size.height())
        self._write(sketch, rect.top() + line / 2, _titles(tile), theme.accent if self.is_present else None, bold=True)
        self._write(sketch, rect.top() + 1.55 * line, _constants(tile), theme.faint)
        self._write(sketch, room.bottom() + 0.65 * line, _results(tile), None if tile.picture else theme.warning)
        if tile.picture:
            draw_picture(sketch, room, tile.picture)
        draw_border(sketch, room, is_chosen=self.is_present, is_focused=self.hasFocus())
        self._keep_box = (
            QRectF(room.right() - line - 5, room.top(), line + 5, line + 5) if self.offers_keeping else QRectF()
        )
        if self.offers_keeping and not sketch.vector:
            place = self._keep_box.center().toTuple()
            fill, ink = (theme.accent, theme.paper) if self.is_kept else (theme.paper, theme.faint)
            sketch.in_pixels().markers(place, Marker("circle", line / theme.scale, fill, Stroke(theme.faint, 1)))
            sketch.in_pixels().text(place, "✓" if self.is_kept else "+", ink, size=small_size(theme), bold=True)

    def step(self, across: int, up: int) -> None:
        self.stepped.emit(across, up)

    def press(self) -> None:
        self.chosen.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            (self.kept if self._keep_box.contains(event.position()) else self.chosen).emit()

    def event(self, event: QEvent) -> bool:
        # Elsewhere in the window + zooms the canvas.
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Plus:
            event.accept()
            if event.type() == QEvent.Type.KeyPress:
                self.kept.emit()
            return True
        return super().event(event)

    def _write(
        self, sketch: Sketch, height: float, wordings: Iterable[str], colour: str | None, *, bold: bool = False
    ) -> None:
        """Write the first of the wordings that fits, centred at this height."""
        rect = sketch.mapping.rect
        size = 1 if bold else small_size(self.theme)
        text = first_fitting(wordings, self.theme.font(size, bold=bold), rect.width())
        sketch.in_pixels().text((rect.center().x(), height), text, colour, size=size, bold=bold)


def _titles(tile: Tile) -> list[str]:
    """Return the tile's title and its abbreviations."""
    title = tile.preset.title
    return [title, title.removeprefix("RBF, ").removesuffix(" RBF"), title.replace("Degree", "d =")]


def _constants(tile: Tile) -> list[str]:
    """Return C or ν, and γ, and then only the one that the title is about."""
    settings = tile.preset.settings
    parameter = settings.formulation.tuned_parameter
    tuned = f"{parameter.symbol} {show(settings.formulation.values[parameter.name], 2)}"
    if settings.gamma is None:
        return [tuned]
    gamma = f"γ {show(settings.gamma, 2)}"
    return [f"{tuned}, {gamma}", tuned if parameter.symbol in tile.preset.title else gamma]


def _results(tile: Tile) -> list[str]:
    """Return the scores, then without percent signs, then without decimals."""
    star = "*" if tile.stationary else ""
    return [text + star for text in (tile.result, tile.result.replace("%", ""), re.sub(r"\.\d%| ", "", tile.result))]


class GalleryCaption(PageChart):
    """The text beside the tiles. It is a chart so that it is exported with them."""

    def __init__(self, theme: Theme) -> None:
        self.text = ""
        self.alone = True
        """There are no tiles, so the text is a message that fills the page."""
        super().__init__(theme, "About the gallery", axes=False)
        self.setMinimumHeight(70)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def draw_contents(self, sketch: Sketch) -> None:
        if self.alone:
            sketch.message(self.text)
            return
        sketch.painter.setFont(self.theme.font(small_size(self.theme)))
        sketch.painter.setPen(self.theme.faint)
        room = sketch.mapping.rect.adjusted(6, 0, 0, 0)
        sentences = self.text.split("\n")
        # The last sentences are dropped until the rest fit.
        while sketch.painter.boundingRect(room, Qt.TextFlag.TextWordWrap, " ".join(sentences)).height() > room.height():
            if not sentences:
                return
            sentences.pop()
        sketch.painter.drawText(room, Qt.TextFlag.TextWordWrap, " ".join(sentences))
