"""Moves the focus in reading order. Qt's own tab order is that of creation, and many widgets are created late."""

from collections.abc import Iterator
from functools import cmp_to_key

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget


def move_focus(window: QWidget, *, forward: bool) -> None:
    stops = list(_stops(window))
    if not stops:
        # Qt moves the focus on when its widget is hidden, and between two layouts nothing may be in sight.
        return
    if not forward:
        stops.reverse()
    focus = window.focusWidget()
    here = next((index for index, stop in enumerate(stops) if focus and stop.isAncestorOf(focus)), -1)
    reason = Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason
    stops[(here + 1) % len(stops)].setFocus(reason)


def _stops(parent: QWidget) -> Iterator[QWidget]:
    children = parent.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    usable = (child for child in children if child.isVisible() and child.isEnabled() and not child.isWindow())
    for child in sorted(usable, key=cmp_to_key(_compare)):
        if child.focusPolicy() & Qt.FocusPolicy.TabFocus:
            yield child
        else:
            yield from _stops(child)


def _compare(first: QWidget, second: QWidget) -> int:
    a = first.geometry()
    b = second.geometry()
    in_one_row = a.top() <= b.bottom() and b.top() <= a.bottom()
    return a.left() - b.left() if in_one_row else a.top() - b.top()
