"""The underlined letters by which the keyboard chooses from a menu."""

from collections import defaultdict

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu


def test_no_two_entries_of_a_menu_share_a_letter(user):
    entries = defaultdict(list)
    for menu in [user.window.menuBar(), *user.window.menuBar().findChildren(QMenu)]:
        for action in menu.actions():
            if letter := QKeySequence.mnemonic(action.text()).toString():
                entries[menu, letter].append(action.text())
    assert len(entries) > 40
    assert [texts for texts in entries.values() if len(texts) > 1] == []
