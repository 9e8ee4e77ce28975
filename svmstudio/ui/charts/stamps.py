"""Puts many copies of a marker on screen quickly, each on its nearest whole pixel."""

from functools import lru_cache
from math import ceil

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QPainter, QPixmap

from svmstudio.core.arrays import Indices, Vector
from svmstudio.ui.charts.marks import Marker
from svmstudio.ui.charts.pyqtgraph_internals import draw_pixmap_fragments
from svmstudio.ui.charts.shapes import LONGEST_REACH, OUTLINES

# From this many copies on, writing their pixels with NumPy is faster than asking Qt to draw each.
MANY_COPIES = 2500
FAINTEST_ALPHA = 40
FORMAT = QImage.Format.Format_ARGB32_Premultiplied


def stamp_all(painter: QPainter, marker: Marker, scale: float, x: Vector, y: Vector) -> None:
    density = painter.device().devicePixelRatioF()
    pixmap = _stamp(marker, scale * density)
    columns, rows = (np.rint(values * density).astype(np.int64) for values in (x, y))
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    draw = _draw_with_numpy if len(x) >= MANY_COPIES else _draw_with_qt
    draw(painter, pixmap, columns, rows, density)
    painter.restore()


def _draw_with_qt(painter: QPainter, pixmap: QPixmap, columns: Indices, rows: Indices, density: float) -> None:
    table = np.empty((len(rows), 10))
    table[:, 0] = columns / density
    table[:, 1] = rows / density
    table[:, 2:] = (0, 0, pixmap.width(), pixmap.height(), 1 / density, 1 / density, 0, 1)
    draw_pixmap_fragments(painter, table, pixmap)


def _draw_with_numpy(painter: QPainter, pixmap: QPixmap, columns: Indices, rows: Indices, density: float) -> None:
    """Write one pixel of the stamp at a time for all copies, the faintest first, so that the most opaque stays."""
    side = pixmap.width()
    source = pixmap.toImage().convertToFormat(FORMAT)
    stamp = np.frombuffer(source.constBits(), np.uint32)
    left = int(columns.min())
    top = int(rows.min())
    width = int(columns.max()) - left + side
    height = int(rows.max()) - top + side
    occupied = np.zeros(width * height, bool)
    occupied[(rows - top) * width + columns - left] = True
    corners = np.flatnonzero(occupied)
    layer = np.zeros(width * height, np.uint32)
    for pixel in np.argsort(stamp).tolist():
        if stamp[pixel] >> 24 >= FAINTEST_ALPHA:
            layer[pixel // side * width + pixel % side :][corners] = stamp[pixel]
    image = QImage(layer.data, width, height, 4 * width, FORMAT)
    image.setDevicePixelRatio(density)
    painter.drawImage(QPointF(left - side / 2, top - side / 2) / density, image)


@lru_cache(maxsize=256)
def _stamp(marker: Marker, scale: float) -> QPixmap:
    """Return the marker as an image, with its centre in the middle."""
    size = marker.size * LONGEST_REACH if marker.shape in OUTLINES else marker.size
    half = ceil((size + (marker.stroke.width if marker.stroke else 0)) * scale / 2) + 1
    pixmap = QPixmap(2 * half, 2 * half)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        marker.prepare(painter, scale)
        marker.draw(painter, half, half, scale)
    return pixmap
