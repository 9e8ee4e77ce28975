"""One model of the gallery."""

import re
from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from svmstudio.analysis.pages.gallery import PICTURE_SIZE, Picture, Tile
from svmstudio.core.numbers import show
from svmstudio.ui.canvas.styles import extra_stroke, field_colours
from svmstudio.ui.charts.marks import Stroke, class_marker
from svmstudio.ui.charts.sketch import Mapping, Sketch
from svmstudio.ui.charts.text_fitting import first_fitting, small_size
from svmstudio.ui.pages.study import StudyChart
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
        settings = self.tile.exhibit.settings
        rect = sketch.mapping.rect
        line = theme.text_px * 1.15
        cost = f"C {show(settings.cost, 2)}"
        gamma = f"γ {show(settings.kernel.gamma, 2)}"
        room = rect.adjusted(1, 2.15 * line, -1, -1.15 * line)
        size = QSizeF(*PICTURE_SIZE).scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
        room = QRectF(room.center().x() - size.width() / 2, room.top(), size.width(), size.height())
        title = tile.exhibit.title
        star = "*" * tile.stationary
        titles = title, title.removeprefix("RBF, ").removesuffix(" RBF"), title.replace("Degree", "d =")
        self._write(sketch, rect.top() + line / 2, titles, theme.accent if self.is_present else None, bold=True)
        constants = (
            (cost,) if settings.kernel.name == "linear" else (f"{cost}, {gamma}", cost if "C" in title else gamma)
        )
        self._write(sketch, rect.top() + 1.55 * line, constants, theme.faint)
        results = (
            text + star for text in (tile.result, tile.result.replace("%", ""), re.sub(r"\.\d%| ", "", tile.result))
        )
        self._write(sketch, room.bottom() + 0.65 * line, results, None if tile.picture else theme.warning)
        if tile.picture:
            sketch.painter.save()
            sketch.painter.setClipRect(room, Qt.ClipOperation.IntersectClip)
            mapping = Mapping(tile.picture.viewport.window, room)
            self._draw_picture(Sketch(sketch.painter, mapping, theme, vector=sketch.vector), tile.picture)
            sketch.painter.restore()
        focused = self.hasFocus() and not sketch.vector
        colour = theme.accent if self.is_present else theme.ink if focused else theme.rule
        border = Stroke(colour, 1 + 1.2 * self.is_present + focused)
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

    def _write(
        self, sketch: Sketch, height: float, wordings: Iterable[str], colour: str | None, *, bold: bool = False
    ) -> None:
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
                sketch.markers(picture.positions[rows], class_marker(theme, label, size + held_out, hollow=held_out))
        if "truth" in drawing.extras:
            sketch.curve(drawing.extras["truth"], truth_stroke(theme))
        if drawing.curves:
            sketch.curve(drawing.curves.middle, Stroke(theme.ink, 1.4))


def truth_stroke(theme: Theme) -> Stroke:
    return Stroke(extra_stroke(theme, "truth").colour, 1.8, (0.5, 3.2))
