"""Draws the small picture of a model in a tile."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF, Qt

from svmstudio.analysis.pages.small_picture import Picture
from svmstudio.ui.canvas.class_layers import fill_regions, outline_regions
from svmstudio.ui.canvas.styles import extra_stroke, field_colours
from svmstudio.ui.charts.marks import Marker, Stroke, look_marker
from svmstudio.ui.charts.sketch import Mapping, Sketch
from svmstudio.ui.theme import Theme

MARGIN_DASH = (3, 3)


def truth_stroke(theme: Theme) -> Stroke:
    return Stroke(extra_stroke(theme, "truth").colour, 1.8, (0.5, 3.2))


def support_marker(theme: Theme, size: float) -> Marker:
    return Marker("circle", size + 3, stroke=Stroke(theme.tint(theme.ink, 0.75), 0.8))


def wrong_marker(theme: Theme, size: float) -> Marker:
    return Marker("cross", size + 1, stroke=Stroke(theme.ink, 1.4))


def draw_picture(tile: Sketch, room: QRectF, picture: Picture, *, with_support: bool = False) -> None:
    """Draw the picture in this part of a chart. `with_support` adds the margins, the support vectors and the errors."""
    theme = replace(tile.theme, sides=picture.looks) if len(picture.looks) == 2 else tile.theme
    tile.painter.save()
    tile.painter.setClipRect(room, Qt.ClipOperation.IntersectClip)
    sketch = Sketch(tile.painter, Mapping(picture.viewport.window, room), theme, vector=tile.vector)
    drawing = picture.drawing
    if drawing.regions:
        fill_regions(sketch, drawing.regions, picture.looks)
    elif drawing.field:
        colours = field_colours(theme, field=True, band=with_support)
        sketch.image(colours[drawing.field.shades], drawing.field.window, smooth=True)
    elif drawing.curves:
        sketch.polygon(np.vstack([drawing.curves.upper, drawing.curves.lower[::-1]]), theme.positive, 0.16)
    size = round(np.clip(0.32 * room.width() / theme.scale / len(picture.classes) ** 0.5, 2, 5))
    _draw_points(sketch, picture, size)
    if "truth" in drawing.extras:
        sketch.curve(drawing.extras["truth"], truth_stroke(theme))
    if drawing.regions:
        outline_regions(sketch, drawing.regions, width=1.2)
    if drawing.curves:
        sketch.curve(drawing.curves.middle, Stroke(theme.ink, 1.4))
    if drawing.curves and with_support:
        for margin in (drawing.curves.upper, drawing.curves.lower):
            sketch.curve(margin, Stroke(theme.tint(theme.ink, 0.5), 1 / theme.scale, MARGIN_DASH))
        sketch.markers(picture.positions[picture.is_support], support_marker(theme, size))
    # A projection of several classes has no boundary, so only the crosses tell one model from another.
    if with_support or not (drawing.regions or drawing.field or drawing.curves):
        sketch.markers(picture.positions[picture.is_wrong], wrong_marker(theme, size))
    tile.painter.restore()


def draw_border(tile: Sketch, room: QRectF, *, is_chosen: bool, is_focused: bool) -> None:
    theme = tile.theme
    extra_width = 1 if is_focused and not tile.vector else 0
    if is_chosen:
        stroke = Stroke(theme.accent, 2.2 + extra_width)
    else:
        stroke = Stroke(theme.ink if extra_width else theme.rule, 1 + extra_width)
    tile.painter.setPen(stroke.pen(theme.scale))
    tile.painter.setBrush(Qt.BrushStyle.NoBrush)
    tile.painter.drawRect(room)


def _draw_points(sketch: Sketch, picture: Picture, size: int) -> None:
    for index, look in enumerate(picture.looks):
        for held_out in (True, False):
            marker = look_marker(sketch.theme, look, size + 1 if held_out else size, hollow=held_out)
            sketch.markers(picture.positions[(picture.classes == index) & (picture.test == held_out)], marker)
