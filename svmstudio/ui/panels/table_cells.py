"""Paints the cells of the table of multipliers."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter

from svmstudio.core.arrays import Indices
from svmstudio.core.numbers import show, show_fixed
from svmstudio.ui.charts.marks import class_marker, look_marker
from svmstudio.ui.panels.table_columns import TableColumn
from svmstudio.ui.theme import Theme

INSET = 5
MARKER_ROOM = 13
# A column whose numbers are too wide is rounded to the first of these numbers of decimals that fits.
FEWER_DECIMALS = (2, 1, 0)
LEAST_DIGITS = 3


class CellText(NamedTuple):
    text: str
    width: int
    """In pixels, with the cell's inset."""


def cell_texts(metrics: QFontMetrics, column: TableColumn, rows: Indices, room: int) -> list[CellText]:
    """Return the texts of these rows. None is cut short, so the column must grow if one is wider than `room`."""
    values = column.values[rows].tolist()
    usual = ["" if math.isnan(value) else column.text(value) for value in values]
    if column.class_looks:
        # A class's name is the one thing that is cut short. Its marker and its tooltip still tell which it is.
        width = room - metrics.height() - INSET
        return [CellText(metrics.elidedText(text, Qt.TextElideMode.ElideRight, width), 0) for text in usual]
    texts = _measured(metrics, usual)
    for decimals in FEWER_DECIMALS if column.look == "number" else ():
        if all(text.width <= room for text in texts):
            break
        rounded = [_rounded(value, decimals) for value in values]
        texts = _measured(metrics, [min(pair, key=len) for pair in zip(usual, rounded, strict=True)])
    return texts


def _measured(metrics: QFontMetrics, texts: list[str]) -> list[CellText]:
    widths = {text: metrics.horizontalAdvance(text) + INSET for text in set(texts)}
    return [CellText(text, widths[text]) for text in texts]


def _rounded(value: float, decimals: int) -> str:
    """Return the value with these decimals, or with more if that would leave too few significant digits."""
    has_enough_digits = abs(value) >= 10.0 ** (LEAST_DIGITS - 1 - decimals)
    return show_fixed(value, decimals) if has_enough_digits else show(value, LEAST_DIGITS)


def paint_column(
    painter: QPainter, theme: Theme, cell: QRect, column: TableColumn, rows: Indices, texts: list[CellText]
) -> None:
    """Paint these rows of the data, from `cell` downwards."""
    values = column.values[rows].tolist()
    height = cell.height()
    if column.bar_classes is not None:
        _paint_bars(painter, theme, cell, column, rows)
    if column.look == "class" or column.class_looks:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for offset, value in enumerate(values):
            if math.isnan(value):
                continue
            looks = column.class_looks
            marker = look_marker(theme, looks[int(value)], 9) if looks else class_marker(theme, value, 9)
            marker.prepare(painter, theme.scale)
            marker.draw(painter, cell.left() + 9 * theme.scale, cell.top() + (offset + 0.5) * height, theme.scale)
    metrics = painter.fontMetrics()
    ink = QColor(theme.ink)
    faint = QColor(theme.faint)
    is_word = column.look == "word" and not column.class_looks
    baseline = cell.top() + (height - metrics.height()) // 2 + metrics.ascent()
    left = cell.left() + (round(MARKER_ROOM * theme.scale) if column.class_looks else 0)
    right = cell.right()
    for offset, (value, (text, width)) in enumerate(zip(values, texts, strict=True)):
        painter.setPen(faint if (text == "0" and not column.class_looks) or (is_word and not value) else ink)
        painter.drawText(
            left + INSET if column.is_left_aligned else right + 1 - width, baseline + offset * height, text
        )


def _paint_bars(painter: QPainter, theme: Theme, cell: QRect, column: TableColumn, rows: Indices) -> None:
    assert column.bar_classes is not None
    sizes = np.nan_to_num(np.abs(column.values))
    lengths = sizes[rows] * (cell.width() - 6) / (sizes.max(initial=0) or 1)
    for offset in np.flatnonzero(lengths).tolist():
        colour = QColor(theme.of_class(column.bar_classes[rows[offset]]))
        colour.setAlphaF(0.35)
        top = cell.top() + offset * cell.height() + 3
        painter.fillRect(QRectF(cell.left() + 4, top, max(lengths[offset], 1), cell.height() - 6), colour)
