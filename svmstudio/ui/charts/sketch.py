"""Draws arrays in a chart's own units: quickly on screen, and as plain vectors for export."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter

from svmstudio.analysis.viewport import Viewport
from svmstudio.core.arrays import Matrix
from svmstudio.project.view import Extent
from svmstudio.ui.charts.marks import Marker, Stroke
from svmstudio.ui.charts.pyqtgraph_internals import draw_lines
from svmstudio.ui.charts.segments import dashes, visible_segments
from svmstudio.ui.charts.stamps import stamp_all
from svmstudio.ui.theme import Theme

# Shapes are cut to this far outside the plot, since Qt's rasteriser fails on huge coordinates.
OVERHANG = 40
FAR = 1e6
MANY_SEGMENTS = 30
WIDEST_FINE_STROKE = 4


@dataclass(frozen=True)
class Mapping:
    """Converts between a chart's units and the widget's pixels."""

    window: Extent
    rect: QRectF

    @cached_property
    def viewport(self) -> Viewport:
        return Viewport(self.window, max(round(self.rect.width()), 2), max(round(self.rect.height()), 2))

    @cached_property
    def of_pixels(self) -> "Mapping":
        """The mapping of the same plot whose units are pixels."""
        rect = self.rect
        return Mapping((rect.left(), rect.right(), rect.bottom(), rect.top()), rect)

    def to_pixels(self, points: ArrayLike) -> Matrix:
        origin, corner, factor = self._parts
        # NumPy is several times faster along the long axis.
        columns = np.array(np.asarray(points, dtype=np.float64).reshape(-1, 2).T, order="C")
        columns -= origin[:, None]
        columns *= factor[:, None]
        columns += corner[:, None]
        return columns.T

    def to_units(self, pixels: ArrayLike) -> Matrix:
        origin, corner, factor = self._parts
        return np.asarray((np.asarray(pixels, dtype=np.float64).reshape(-1, 2) - corner) / factor + origin)

    @cached_property
    def _parts(self) -> Matrix:
        """The origin in units, the same corner in pixels, and the pixels per unit."""
        left, right, bottom, top = self.window
        rect = self.rect
        factor = (max(rect.width(), 1) / (right - left), -max(rect.height(), 1) / (top - bottom))
        return np.array([(left, bottom), (rect.left(), rect.bottom()), factor])


class Sketch:
    """Points are rows of (across, up) in the chart's units. `in_pixels()` gives a sketch that takes pixels."""

    def __init__(self, painter: QPainter, mapping: Mapping, theme: Theme, *, vector: bool) -> None:
        # Otherwise a class name in Hebrew or Arabic would turn the "+1" before it into "1+".
        painter.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        self.painter = painter
        self.mapping = mapping
        self.theme = theme
        self.vector = vector
        self.written: list[QRectF] = []
        """The box of each text so far, in pixels."""
        box = mapping.rect.adjusted(-OVERHANG, -OVERHANG, OVERHANG, OVERHANG)
        self._box = box.left(), box.top(), box.right(), box.bottom()

    def in_pixels(self) -> "Sketch":
        pixels = Sketch(self.painter, self.mapping.of_pixels, self.theme, vector=self.vector)
        pixels.written = self.written
        return pixels

    def curve(self, points: ArrayLike, stroke: Stroke) -> None:
        """Join the points. A row of NaN breaks the curve."""
        if not np.size(points):
            return
        segments = visible_segments(self.mapping.to_pixels(points), self._box)
        scale = self.theme.scale
        if not len(segments):
            return
        self.painter.setBrush(Qt.BrushStyle.NoBrush)
        if self.vector:
            self.painter.setPen(stroke.pen(scale))
            breaks = np.flatnonzero(np.abs(segments[1:, :2] - segments[:-1, 2:]).max(axis=1) > 1e-6) + 1
            for run in np.split(segments, breaks):
                self.painter.drawPolyline([QPointF(*point) for point in [run[0, :2], *run[:, 2:].tolist()]])
            return
        if stroke.dash:
            segments = dashes(segments, stroke.dash[0] * scale, stroke.dash[1] * scale)
        pen = Stroke(stroke.colour, stroke.width).pen(scale)
        is_fine_curve = len(segments) >= MANY_SEGMENTS and stroke.width <= WIDEST_FINE_STROKE
        if stroke.dash[0] > stroke.width if stroke.dash else is_fine_curve:
            # Qt strokes square ends several times faster, and on a long dash or within a curve they look the same.
            pen.setCapStyle(Qt.PenCapStyle.SquareCap)
        self.painter.setPen(pen)
        draw_lines(self.painter, segments)

    def segments(self, starts: ArrayLike, ends: ArrayLike, stroke: Stroke) -> None:
        """Join each start to its end."""
        a, b = (np.asarray(points, dtype=np.float64).reshape(-1, 2) for points in (starts, ends))
        self.curve(np.hstack([a, b, np.full_like(a, np.nan)]), stroke)

    def arrow(self, start: ArrayLike, end: ArrayLike, stroke: Stroke, *, both_ends: bool = False) -> None:
        self.segments(start, end, stroke)
        tail, tip = self.mapping.to_pixels(np.array([start, end]))
        length = float(np.hypot(*(tip - tail)))
        if not 0 < length < np.inf:
            return
        along = (tip - tail) / length * min(9 * self.theme.scale, length / 3)
        side = np.array([-along[1], along[0]]) * 0.42
        heads = [(tip, -along), (tail, along)] if both_ends else [(tip, -along)]
        for point, back in heads:
            self.in_pixels().curve([point + back + side, point, point + back - side], stroke)

    def polygon(self, points: ArrayLike, colour: str, opacity: float = 1.0) -> None:
        pixels = np.nan_to_num(self.mapping.to_pixels(points)).clip(-FAR, FAR)
        fill = QColor(colour)
        fill.setAlphaF(opacity)
        self.painter.fillPath(pg.arrayToQPath(pixels[:, 0], pixels[:, 1]), fill)

    def area(self, outlines: Matrix, colour: str) -> None:
        """Fill closed curves by the even-odd rule. A row of NaN parts one curve from the next."""
        pixels = self.mapping.to_pixels(outlines).clip(-FAR, FAR)
        self.painter.save()
        # Smoothed edges would leave a seam between neighbouring areas, and take several times as long.
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self.painter.fillPath(pg.arrayToQPath(pixels[:, 0], pixels[:, 1], connect="finite"), QColor(colour))
        self.painter.restore()

    def markers(self, points: ArrayLike, marker: Marker) -> None:
        if not np.size(points):
            return
        x, y = self.mapping.to_pixels(points).T
        scale = self.theme.scale
        left, top, right, bottom = self._box
        seen = (x >= left) & (x <= right) & (y >= top) & (y <= bottom)
        x = x[seen]
        y = y[seen]
        if self.vector:
            marker.prepare(self.painter, scale)
            for place in zip(x.tolist(), y.tolist(), strict=True):
                marker.draw(self.painter, *place, scale)
        elif len(x):
            stamp_all(self.painter, marker, scale, x, y)

    def image(self, colours: NDArray[np.uint32], window: Extent, *, smooth: bool = False) -> None:
        """Stretch 0xffRRGGBB values, the top row first, over a window."""
        colours = np.ascontiguousarray(colours, dtype=np.uint32)
        rows, columns = colours.shape
        (left, top), (right, bottom) = self.mapping.to_pixels([(window[0], window[3]), (window[1], window[2])])
        target = QRectF(left, top, right - left, bottom - top)
        if not colours.size or max(target.width(), target.height()) > FAR:
            return
        image = QImage(colours.data, columns, rows, 4 * columns, QImage.Format.Format_RGB32)
        if self.painter.testRenderHint(QPainter.RenderHint.LosslessImageRendering):
            # The image is embedded in a document. Viewers differ in how they enlarge one, so it is enlarged here.
            mode = Qt.TransformationMode.SmoothTransformation if smooth else Qt.TransformationMode.FastTransformation
            size = (target.size() * 2).toSize().boundedTo((self.mapping.rect.size() * 4).toSize())
            image = image.scaled(size, Qt.AspectRatioMode.IgnoreAspectRatio, mode).copy()
        self.painter.save()
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
        self.painter.drawImage(target, image)
        self.painter.restore()

    def text(
        self,
        point: ArrayLike,
        text: str,
        colour: str | None = None,
        *,
        anchor: tuple[float, float] = (0.5, 0.5),
        offset: tuple[float, float] = (0, 0),
        size: float = 1.0,
        bold: bool = False,
        backed: bool = False,
    ) -> QRectF:
        """Write one line of plain text, and return its box in pixels.

        `anchor` is the spot of that box which goes on the point: (0, 0) is its top left. A `backed` text has a
        patch of the background colour behind it, and is kept inside the plot.
        """
        ((x, y),) = self.mapping.to_pixels(point)
        left, top, right, bottom = self._box
        if not (left <= x <= right and top <= y <= bottom):
            return QRectF()
        font = self.theme.font(size, bold=bold)
        scale = self.theme.scale
        metrics = QFontMetricsF(font)
        pad = 4 * scale if backed else 0
        width = metrics.horizontalAdvance(text) + 2 * pad
        height = metrics.height() + pad / 2
        box = QRectF(
            x + offset[0] * scale - anchor[0] * width, y + offset[1] * scale - anchor[1] * height, width, height
        )
        if backed:
            rect = self.mapping.rect
            box.moveLeft(max(min(box.left(), rect.right() - width - 2), rect.left() + 2))
            box.moveTop(max(min(box.top(), rect.bottom() - height - 2), rect.top() + 2))
            patch = QColor(self.theme.paper)
            patch.setAlphaF(0.88)
            self.painter.setPen(Qt.PenStyle.NoPen)
            self.painter.setBrush(patch)
            self.painter.drawRoundedRect(box, pad, pad)
        self.painter.setFont(font)
        self.painter.setPen(QColor(colour or self.theme.ink))
        self.painter.drawText(QPointF(box.left() + pad, box.top() + pad / 4 + metrics.ascent()), text)
        self.written.append(box)
        return box

    def message(self, text: str, *, upper_half: bool = False) -> None:
        """Write a wrapped sentence in the middle of the plot, or of its upper half."""
        self.painter.setFont(self.theme.font(1.1))
        self.painter.setPen(QColor(self.theme.faint))
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        rect = self.mapping.rect
        self.painter.drawText(rect.adjusted(24, 0, -24, -rect.height() / 2 if upper_half else 0), flags, text)
