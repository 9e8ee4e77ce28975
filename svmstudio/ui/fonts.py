"""The fonts that ship with the application, so that text takes the same room on every system."""

from PySide6.QtGui import QFont, QFontDatabase

from svmstudio.resources import RESOURCES

FONT_FOLDER = RESOURCES / "fonts"
TEXT_FAMILY = "DejaVu Sans"
CODE_FAMILY = "DejaVu Sans Mono"


def load_fonts() -> None:
    """Make the fonts known to Qt. A letter that they lack, such as a Chinese one, comes from the system's fonts."""
    for path in sorted(FONT_FOLDER.glob("*.ttf")):
        QFontDatabase.addApplicationFont(str(path))


def text_font() -> QFont:
    font = QFont(TEXT_FAMILY)
    # Full hinting, the default on Windows, rounds each letter's width to whole pixels, so lines would break elsewhere.
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return font
