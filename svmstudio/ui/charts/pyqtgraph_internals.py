"""The only uses of pyqtgraph's private names, which a new release of it may change."""

from typing import Any

import pyqtgraph as pg
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF
from PySide6.QtGui import QPainter, QPixmap

from svmstudio.core.arrays import Matrix


def draw_lines(painter: QPainter, segments: Matrix) -> None:
    """Draw rows of (x₁, y₁, x₂, y₂) in one call, without making a Python object for each."""
    lines = _primitives(QLineF, segments)
    painter.drawLines(*lines.drawargs())


def draw_pixmap_fragments(painter: QPainter, table: Matrix, pixmap: QPixmap) -> None:
    """Draw copies of a pixmap in one call. Each row holds the ten fields of a QPainter.PixmapFragment."""
    fragments = _primitives(QPainter.PixmapFragment, table)
    painter.drawPixmapFragments(*fragments.drawargs(), pixmap)  # type: ignore[call-arg]


def fixed_tick_texts(axis: pg.AxisItem) -> list[str]:
    """Return the texts that were given to `setTicks`, if any."""
    return [text for _, text in axis._tickLevels[0]] if axis._tickLevels else []


def _primitives(kind: type, rows: Matrix) -> Any:
    """The result owns the memory that its `drawargs` points to, so it must outlive the drawing call."""
    primitives = PrimitiveArray(kind, rows.shape[1])
    primitives.resize(len(rows))
    primitives.ndarray()[:] = rows
    return primitives
