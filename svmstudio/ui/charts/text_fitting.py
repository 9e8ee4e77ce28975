"""Text where there is little room."""

import re
from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontMetricsF

from svmstudio.ui.theme import PROJECTED_TEXT_PX, Theme

_NUMBER = re.compile(r"[−+-]?\d(?:[\d.,]|e[−+-]?\d)*%?")


def small_size(theme: Theme) -> float:
    """Return the size for crowded text. On a projector nothing is smaller than the rest."""
    return 0.85 if theme.text_px < PROJECTED_TEXT_PX else 1


def shortened(text: str, font: QFont, width: float) -> str:
    """Return the text, cut with an ellipsis if it is too wide. A number is shown whole or not at all."""
    elided = QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideRight, width)
    if elided == text:
        return text
    kept = len(elided.removesuffix("…"))
    cut = next((number.start() for number in _NUMBER.finditer(text) if number.start() < kept <= number.end()), kept)
    return f"{text[:cut]}…"


def first_fitting(texts: Iterable[str], font: QFont, width: float) -> str:
    """Return the first of these texts that fits the width, or ""."""
    return next((text for text in texts if QFontMetricsF(font).horizontalAdvance(text) <= width), "")
