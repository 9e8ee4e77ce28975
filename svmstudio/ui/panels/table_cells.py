"""Paints the cells of the table of multipliers."""

import math

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from svmstudio.core.arrays import Indices
from svmstudio.ui.charts.marks import class_marker
from svmstudio.ui.panels.table_columns import TableColumn
from svmstudio.ui.theme import Theme

INSET = 5


def paint_column(painter: QPainter, theme: Theme, cell: QRect, column: TableColumn, rows: Indices) -> None:
    """Paint these rows of the data, from `cell` downwards."""
    values = column.values[rows].tolist()
    height = cell.height()
    if column.bar_classes is not None:
        _paint_bars(painter, theme, cell, column, rows)
    if column.look == "class":
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for offset, value in enumerate(values):
            marker = class_marker(theme, value, 9)
            marker.prepare(painter, theme.scale)
            marker.draw(painter, cell.left() + 9 * theme.scale, cell.top() + (offset + 0.5) * height, theme.scale)
    metrics = painter.fontMetrics()
    ink = QColor(theme.ink)
    faint = QColor(theme.faint)
    is_word = column.look == "word"
    baseline = cell.top() + (height - metrics.height()) // 2 + metrics.ascent()
    left = cell.left()
    right = cell.right()
    widths: dict[str, int] = {}
    for offset, value in enumerate(values):
        if math.isnan(value):
            continue
        text = column.text(value)
        if text not in widths:
            widths[text] = metrics.horizontalAdvance(text)
        width = widths[text]
        if width > cell.width() - INSET:
            # A number that is cut short would read as another number.
            text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, cell.width() - INSET)
            width = metrics.horizontalAdvance(text)
        painter.setPen(faint if text == "0" or (is_word and not value) else ink)
        painter.drawText(left + INSET if is_word else right + 1 - INSET - width, baseline + offset * height, text)


def _paint_bars(painter: QPainter, theme: Theme, cell: QRect, column: TableColumn, rows: Indices) -> None:
    assert column.bar_classes is not None
    sizes = np.nan_to_num(np.abs(column.values))
    lengths = sizes[rows] * (cell.width() - 6) / (sizes.max(initial=0) or 1)
    for offset in np.flatnonzero(lengths).tolist():
        colour = QColor(theme.of_class(column.bar_classes[rows[offset]]))
        colour.setAlphaF(0.35)
        top = cell.top() + offset * cell.height() + 3
        painter.fillRect(QRectF(cell.left() + 4, top, max(lengths[offset], 1), cell.height() - 6), colour)
