"""Every system shows the fonts that we ship, and they have every symbol that we write."""

import ast
from pathlib import Path

import pytest
from PySide6.QtGui import QFontInfo, QFontMetricsF, QRawFont
from PySide6.QtWidgets import QWidget

import svmstudio
from svmstudio.ui.fonts import FONT_FOLDER, TEXT_FAMILY
from svmstudio.ui.theme import LIGHT

# These list what users may type or have in their files, and show none of it.
ONLY_READ = {"usual_names.py", "cells.py", "tokens.py"}


@pytest.fixture(scope="module")
def symbols():
    """Each character beyond ASCII in a string of the source, with a file that has it."""
    return {
        character: path.name
        for path in Path(svmstudio.__file__).parent.rglob("*.py")
        if path.name not in ONLY_READ
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
        for character in node.value
        if not character.isascii() and character.isprintable()
    }


@pytest.mark.parametrize("style", ["", "-Bold", "-Oblique", "-BoldOblique"])
def test_the_font_has_every_symbol_of_our_strings(qapp, symbols, style):
    font = QRawFont(str(FONT_FOLDER / f"DejaVuSans{style}.ttf"), 13)
    assert {"β", "μ", "₀", "≤"} <= symbols.keys()
    assert {symbol: file for symbol, file in symbols.items() if not font.supportsCharacter(ord(symbol))} == {}


def test_every_widget_has_the_font(user):
    widgets = user.window.findChildren(QWidget)
    for widget in widgets:
        widget.ensurePolished()
    assert {widget.font().family() for widget in widgets} == {TEXT_FAMILY}


@pytest.mark.parametrize(("bold", "width"), [(False, 281.8), (True, 317.3)])
def test_text_has_the_same_size_on_every_system(qapp, bold, width):
    font = LIGHT.font(13 / LIGHT.text_px, bold=bold)
    metrics = QFontMetricsF(font)
    assert QFontInfo(font).family() == TEXT_FAMILY
    assert metrics.horizontalAdvance("The margin is widest, β₀ = −1.25 with illicit") == pytest.approx(width, abs=0.5)
    assert metrics.height() == pytest.approx(15.1, abs=0.2)
