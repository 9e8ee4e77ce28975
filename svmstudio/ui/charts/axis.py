"""A pyqtgraph axis that writes numbers as the rest of the product does, and exports as plain vectors."""

import math
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from svmstudio.analysis.viewport import tick_step
from svmstudio.core.numbers import show
from svmstudio.ui.charts.pyqtgraph_internals import fixed_tick_texts
from svmstudio.ui.charts.text_fitting import shortened
from svmstudio.ui.theme import Theme

UNLIMITED = (-math.inf, math.inf)
NOT_NEGATIVE = (0.0, math.inf)


class Axis(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, orientation: str, theme: Theme) -> None:
        super().__init__(orientation)
        self.title = ""
        self.logarithmic = False
        """Positions are log₁₀ of the values that are written."""
        self.limits = UNLIMITED
        """The least and the most that the quantity can be. The plot's padding beyond them has no ticks."""
        self.room_for = ""
        """A left axis is wide enough for this number too, so that charts above each other can line up."""
        self._specs: Any = None
        self.picture: bool | None = None
        self._theme = theme
        self.setStyle(tickLength=4, maxTickLevel=0, maxTextLevel=0, tickTextOffset=3, hideOverlappingLabels=False)
        self.enableAutoSIPrefix(False)

    def updateAutoSIPrefix(self) -> None:
        """Do nothing. pyqtgraph would lay out its own title again, which is slow, and that title is never shown."""

    def restyle(self, theme: Theme) -> None:
        self._theme = theme
        self.setStyle(tickFont=theme.font())
        self.make_room()

    def make_room(self) -> None:
        """Size the axis for its title and, on the left, for its widest number."""
        metrics = QFontMetricsF(self._theme.font())
        title = metrics.height() + 3 if self.title else 0
        if self.orientation == "bottom":
            self.setHeight(math.ceil(metrics.height() + 8 + title))
        else:
            low, high = self.range
            ((spacing, values),) = self.tickValues(low, high, 400)
            texts = fixed_tick_texts(self) or ["−0.0", *self.tickStrings(values, 1, spacing)]
            self.setWidth(math.ceil(max(map(metrics.horizontalAdvance, [*texts, self.room_for])) + 11 + title))
        self.picture = None
        self.update()

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        """Return one level of ticks, as (spacing, values), far enough apart for their labels."""
        low, high = sorted((low, high))
        # Labels get longer as the range narrows relative to its distance from 0.
        digits = 4 + max(math.log10(max(abs(low), abs(high), 1e-300) / ((high - low) or 1)), 0)
        room = self._theme.text_px * (1.3 * digits if self.orientation == "bottom" else 4)
        least = (high - low) * room / max(size, room) or 1
        spacing = tick_step(least)
        if self.logarithmic and high - low >= 1.5:
            spacing = max(spacing, 1)
        low = max(low, self.limits[0])
        high = min(high, self.limits[1])
        return [(spacing, [k * spacing for k in range(math.ceil(low / spacing), math.floor(high / spacing) + 1)])]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self.logarithmic:
            return [show(10.0 ** min(value, 300), 2) for value in values]
        size = max([spacing, *map(abs, values)])
        return [show(value, math.ceil(math.log10(size / spacing)) + 2) for value in values]

    def paint(self, painter: QPainter, *_: object) -> None:
        theme = self._theme
        painter.setFont(theme.font())
        # pyqtgraph clears `picture` whenever the ticks change. A QPicture itself would export at the wrong size.
        if self.picture is None:
            self._specs = self.generateDrawSpecs(painter)
            self.picture = True
        if self._specs is None:
            return
        _, ticks, texts = self._specs
        painter.setPen(QPen(QColor(theme.rule), 1))
        for _, start, end in ticks:
            painter.drawLine(start, end)
        painter.setPen(QColor(theme.faint))
        for rect, flags, text in texts:
            painter.drawText(rect, int(flags), text)
        self._paint_title(painter)

    def _paint_title(self, painter: QPainter) -> None:
        metrics = QFontMetricsF(painter.font())
        size = self.size()
        painter.setPen(QColor(self._theme.ink))
        if self.orientation == "bottom":
            box = QRectF(0, size.height() - metrics.height() - 1, size.width(), metrics.height())
        else:
            painter.rotate(-90)
            box = QRectF(-size.height(), 1, size.height(), metrics.height())
        title = shortened(" ".join(self.title.split()), painter.font(), box.width())
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, title)
