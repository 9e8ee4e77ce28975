"""Text where there is little room."""

from collections.abc import Iterable

from PySide6.QtGui import QFont, QFontMetricsF

from svmstudio.ui.theme import PROJECTED_TEXT_PX, Theme


def small_size(theme: Theme) -> float:
    """Return the size for crowded text. On a projector nothing is smaller than the rest."""
    return 0.85 if theme.text_px < PROJECTED_TEXT_PX else 1


def first_fitting(texts: Iterable[str], font: QFont, width: float) -> str:
    """Return the first of these texts that fits the width, or ""."""
    return next((text for text in texts if QFontMetricsF(font).horizontalAdvance(text) <= width), "")
