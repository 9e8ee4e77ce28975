"""The gallery's charts: a tile for each model, and the caption."""

import re
from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QSizePolicy

from svmstudio.analysis.pages.gallery import PICTURE_SIZE, Picture, Tile
from svmstudio.core.numbers import show
from svmstudio.ui.canvas.styles import extra_stroke, field_colours
from svmstudio.ui.charts.marks import Stroke, class_marker
from svmstudio.ui.charts.sketch import Mapping, Sketch
from svmstudio.ui.charts.text_fitting import first_fitting, small_size
from svmstudio.ui.pages.page_chart import PageChart, StudyChart
from svmstudio.ui.theme import Theme


class TileChart(StudyChart):
    chosen = Signal()
    stepped = Signal(int, int)

    def __init__(self, theme: Theme) -> None:
        self.tile: Tile | None = None
        self.is_present = False
        """Whether this is the model on the canvas."""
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
            sketch.painter.save()
            sketch.painter.setClipRect(room, Qt.ClipOperation.IntersectClip)
            mapping = Mapping(tile.picture.viewport.window, room)
            self._draw_picture(Sketch(sketch.painter, mapping, theme, vector=sketch.vector), tile.picture)
            sketch.painter.restore()
        border = self._border(is_focused=self.hasFocus() and not sketch.vector)
        sketch.painter.setPen(border.pen(theme.scale))
        sketch.painter.setBrush(Qt.BrushStyle.NoBrush)
        sketch.painter.drawRect(room)

    def step(self, across: int, up: int) -> None:
        self.stepped.emit(across, up)

    def press(self) -> None:
        self.chosen.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.press()

    def _border(self, *, is_focused: bool) -> Stroke:
        extra_width = 1 if is_focused else 0
        if self.is_present:
            return Stroke(self.theme.accent, 2.2 + extra_width)
        return Stroke(self.theme.ink if is_focused else self.theme.rule, 1 + extra_width)

    def _write(
        self, sketch: Sketch, height: float, wordings: Iterable[str], colour: str | None, *, bold: bool = False
    ) -> None:
        """Write the first of the wordings that fits, centred at this height."""
        rect = sketch.mapping.rect
        size = 1 if bold else small_size(self.theme)
        text = first_fitting(wordings, self.theme.font(size, bold=bold), rect.width())
        sketch.in_pixels().text((rect.center().x(), height), text, colour, size=size, bold=bold)

    def _draw_picture(self, sketch: Sketch, picture: Picture) -> None:
        theme = self.theme
        drawing = picture.drawing
        if drawing.field:
            sketch.image(
                field_colours(theme, field=True, band=False)[drawing.field.shades], drawing.field.window, smooth=True
            )
        elif drawing.curves:
            sketch.polygon(np.vstack([drawing.curves.upper, drawing.curves.lower[::-1]]), theme.positive, 0.16)
        size = round(np.clip(0.32 * sketch.mapping.rect.width() / theme.scale / len(picture.labels) ** 0.5, 2, 5))
        for label in (-1, 1):
            for held_out in (True, False):
                rows = (picture.labels == label) & (picture.test == held_out)
                marker = class_marker(theme, label, size + 1 if held_out else size, hollow=held_out)
                sketch.markers(picture.positions[rows], marker)
        if "truth" in drawing.extras:
            sketch.curve(drawing.extras["truth"], truth_stroke(theme))
        if drawing.curves:
            sketch.curve(drawing.curves.middle, Stroke(theme.ink, 1.4))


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


def truth_stroke(theme: Theme) -> Stroke:
    return Stroke(extra_stroke(theme, "truth").colour, 1.8, (0.5, 3.2))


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
