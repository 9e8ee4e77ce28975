"""Keys as this system's users know them. What Qt calls Ctrl is ⌘ on a Mac."""

import sys

from PySide6.QtGui import QKeySequence

CTRL = "⌘" if sys.platform == "darwin" else "Ctrl"
"""The key's name where it is held during a click or a drag."""


def key_name(keys: QKeySequence | str) -> str:
    """Return a shortcut as the menus show it, such as Ctrl+Shift+C or ⇧⌘C."""
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)
