"""A large halo round the pointer, with f(x) beside it."""

from PySide6.QtCore import QObject

from svmstudio.analysis.frame import Frame
from svmstudio.analysis.probing import value_at
from svmstudio.core.numbers import show_fixed
from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.charts.marks import Marker, Stroke
from svmstudio.ui.charts.sketch import Sketch

HALO_SIZE = 46


class PointerHighlight(QObject):
    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        self.is_on = False
        canvas.overlays.append(self._draw)

    def toggle(self) -> None:
        self.is_on = not self.is_on
        self._canvas.redraw()

    def _draw(self, sketch: Sketch, frame: Frame) -> None:
        pixel = self._canvas.pointer
        accent = sketch.theme.accent
        pixels = sketch.in_pixels()
        if not self.is_on or pixel is None:
            return
        sketch.painter.setOpacity(0.22)
        pixels.markers(pixel, Marker("circle", HALO_SIZE, accent))
        sketch.painter.setOpacity(1)
        pixels.markers(pixel, Marker("circle", HALO_SIZE, stroke=Stroke(accent, 2.5)))
        f = value_at(frame, sketch.mapping.to_units(pixel)[0])
        if f is not None:
            text = f"f = {show_fixed(f, 2)}"
            pixels.text(pixel, text, accent, anchor=(0, 0.5), offset=(HALO_SIZE / 2 + 5, 0), bold=True, backed=True)
