"""Finds the widgets that show a table, and gives each table and chart a menu on right-click."""

from collections.abc import Callable
from typing import Protocol, runtime_checkable

from PySide6.QtCore import QEvent, QObject, QPoint
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QWidget

from svmstudio.analysis.report_table import ReportTable
from svmstudio.ui.window import Window


@runtime_checkable
class TableSource(Protocol):
    """A widget that shows a table. With this one method, the table can be copied and saved."""

    def report_table(self) -> ReportTable | None:
        """Return what is on show, or None if that is nothing. Its rows may be read on another thread."""


def source_around(widget: QWidget | None) -> TableSource | None:
    """Return the table that this widget is, or is a part of."""
    while widget is not None and not isinstance(widget, TableSource):
        widget = widget.parentWidget()
    return widget


def sources_in_use(window: Window) -> list[TableSource]:
    """Return the table that has the keyboard, or else those in the open view."""
    if focused := source_around(window.focusWidget()):
        return [focused]
    shown = (widget for widget in window.sidebar.findChildren(QWidget) if widget.isVisible())
    return [widget for widget in shown if isinstance(widget, TableSource)]


class RightClicks(QObject):
    """Calls `show_menu` for a right-click, or the menu key, on a widget that does not handle it."""

    def __init__(self, panel: QWidget, show_menu: Callable[[QWidget, QPoint], bool]) -> None:
        """`show_menu` returns whether the widget has a menu."""
        super().__init__(panel)
        self._panel = panel
        self._show_menu = show_menu
        panel.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QContextMenuEvent):
            return False
        is_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        widget = self._panel.focusWidget() if is_key else self._panel.childAt(event.pos())
        return widget is not None and self._show_menu(widget, event.globalPos())
