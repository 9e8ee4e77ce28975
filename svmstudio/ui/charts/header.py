"""The heading and the legend, which stand above the plot so that they never cover a point."""

import re
from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QLinearGradient, QPainter

from svmstudio.ui.charts.marks import Marker, Stroke
from svmstudio.ui.charts.sketch import Mapping, Sketch
from svmstudio.ui.charts.text_fitting import shortened
from svmstudio.ui.theme import Theme

SWATCH = 22
GAP = 12
MARGIN = 10


@dataclass(frozen=True)
class ColourRamp:
    """A legend's bar, in which these colours are evenly spaced from left to right."""

    colours: tuple[str, ...]

    def draw(self, painter: QPainter, box: QRectF, outline: str) -> None:
        gradient = QLinearGradient(box.topLeft(), box.topRight())
        for index, colour in enumerate(self.colours):
            gradient.setColorAt(index / (len(self.colours) - 1), QColor(colour))
        painter.setPen(QColor(outline))
        painter.setBrush(gradient)
        painter.drawRect(box)


@dataclass(frozen=True)
class LegendKey:
    """One entry of a legend."""

    text: str
    style: Marker | Stroke | ColourRamp


@dataclass(frozen=True)
class ChartHeader:
    heading: str = ""
    """It takes further lines if it has to, broken at a comma where there is one."""
    warning: str = ""
    """It is wrapped, and never shortened."""
    keys: tuple[LegendKey, ...] = ()

    def height(self, theme: Theme, width: float) -> float:
        places = self._key_places(theme, width)
        rows = places[-1][1] + 1 if places else 0
        lines = len(self._heading_lines(theme, width)) + rows
        return MARGIN / 2 + _line_height(theme) * lines + self._warning_height(theme, width) + 3

    def draw(self, sketch: Sketch, width: float) -> None:
        theme = sketch.theme
        painter = sketch.painter
        top = MARGIN / 2
        line = _line_height(sketch.theme)
        box = QRectF(0, 0, width, self.height(theme, width))
        pixels = Sketch(painter, Mapping((0, 1, 0, 1), box), theme, vector=True).in_pixels()
        for text in self._heading_lines(theme, width):
            pixels.text((MARGIN, top + line / 2), text, anchor=(0, 0.5), bold=True)
            top += line
        if self.warning:
            height = self._warning_height(theme, width)
            painter.setFont(theme.font())
            painter.setPen(QColor(theme.warning))
            painter.drawText(
                QRectF(MARGIN, top + 2, width - 2 * MARGIN, height), Qt.TextFlag.TextWordWrap, self.warning
            )
            top += height
        for key, (left, row) in zip(self.keys, self._key_places(theme, width), strict=True):
            y = top + (row + 0.5) * line
            swatch = _swatch_width(key, theme)
            if isinstance(key.style, Marker):
                pixels.markers((left + key.style.size * theme.scale / 2, y), key.style)
            elif isinstance(key.style, ColourRamp):
                key.style.draw(painter, QRectF(left, y - line / 4, swatch - 5 * theme.scale, line / 2), theme.rule)
            else:
                pixels.curve([(left, y), (left + swatch - 5 * theme.scale, y)], key.style)
            pixels.text((left + swatch, y), _elided_text(key, theme, width), theme.faint, anchor=(0, 0.5))

    def _heading_lines(self, theme: Theme, width: float) -> list[str]:
        metrics = QFontMetricsF(theme.font(bold=True))

        def fits(text: str) -> bool:
            # Short numbers are measured at one width, or the plot would jump as a slider changes their digits.
            padded = re.sub(r"= [\d.]{1,5}(?=,|$)", "= 0.000", text)
            return metrics.horizontalAdvance(padded) <= width - 2 * MARGIN

        lines: list[str] = []
        # The comma in an inner product ⟨x, x′⟩ ends no clause.
        for clause in filter(None, re.split(r"(?<=,) (?![^⟨]*⟩)", self.heading)):
            for piece in [clause] if fits(clause) else clause.split():
                if lines and fits(f"{lines[-1]} {piece}"):
                    lines[-1] += f" {piece}"
                else:
                    lines.append(piece)
        return lines

    def _warning_height(self, theme: Theme, width: float) -> float:
        room = QRectF(0, 0, width - 2 * MARGIN, 1000)
        wrapped = QFontMetricsF(theme.font()).boundingRect(room, Qt.TextFlag.TextWordWrap, self.warning)
        return wrapped.height() + 4 if self.warning else 0

    def _key_places(self, theme: Theme, width: float) -> list[tuple[float, int]]:
        """Return the left edge and the row of each legend key."""
        metrics = QFontMetricsF(theme.font())
        left = float(MARGIN)
        row = 0
        places = []
        for key in self.keys:
            needed = _swatch_width(key, theme) + metrics.horizontalAdvance(_elided_text(key, theme, width))
            if left > MARGIN and left + needed > width - MARGIN:
                left = MARGIN
                row = row + 1
            places.append((left, row))
            left += needed + GAP * theme.scale
        return places


def _line_height(theme: Theme) -> float:
    return round(theme.text_px * 1.55)


def _swatch_width(key: LegendKey, theme: Theme) -> float:
    if isinstance(key.style, ColourRamp):
        return 2 * SWATCH * theme.scale
    return (key.style.size + 5 if isinstance(key.style, Marker) else SWATCH + 2) * theme.scale


def _elided_text(key: LegendKey, theme: Theme, width: float) -> str:
    return shortened(key.text, theme.font(), width - 2 * MARGIN - _swatch_width(key, theme))
