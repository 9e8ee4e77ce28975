"""Looks over a window for small type and for text that is cut off."""

from unittest import mock

from PySide6.QtCore import QEvent, QObject, QPoint, QRect
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QComboBox, QLabel, QLineEdit, QScrollArea, QWidget

from svmstudio.ui.theme import Theme
from tests.driver import pause, wait_until

WIDGETS_WITH_TEXT = (QLabel, QAbstractButton, QComboBox, QLineEdit, QAbstractItemView)


class LayoutEvents(QObject):
    """Counts the layout requests and resizes that reach the widgets it is installed on."""

    count = 0

    def eventFilter(self, watched, event):
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self.count += 1
        return False


def finish_layout(window):
    """Run the event loop until a whole turn passes in which nothing is laid out.

    Qt lays a widget out by a posted event, which posts another to its parent. So a new label takes several turns to
    get its room, and a settled session says nothing about how many of them have passed.
    """
    events = LayoutEvents()
    for widget in (window, *in_sight(window)):
        widget.installEventFilter(events)

    def turn_is_quiet():
        events.count = 0
        pause(0)
        return events.count == 0

    wait_until(turn_is_quiet, every_ms=0)


def present(user, width, height):
    """Start presenting, as on a display of this size."""
    user.keys("F5")
    wait_until(user.window.isFullScreen)
    user.window.resize(width, height)
    user.settle()
    finish_layout(user.window)


def in_sight(window):
    return [widget for widget in window.findChildren(QWidget) if widget.isVisible() and widget.window() is window]


def small_type(window, least=18):
    """Return the widgets, and the sizes of painted text, that are under so many pixels."""
    with mock.patch.object(Theme, "font", autospec=True, side_effect=Theme.font) as font:
        window.grab()
    painted = {Theme.font(*call.args, **call.kwargs).pixelSize() for call in font.call_args_list}
    widgets = [w for w in in_sight(window) if isinstance(w, WIDGETS_WITH_TEXT) and w.fontInfo().pixelSize() < least]
    return [*map(_name, widgets), *(f"painted at {size} px" for size in painted if size < least)]


def clipped(window):
    """Return the labels and buttons that have less room than their words need. A page may scroll downwards."""
    finish_layout(window)
    found = []
    for widget in in_sight(window):
        if isinstance(widget, QLabel | QAbstractButton) and widget.text():
            wraps = isinstance(widget, QLabel) and widget.wordWrap()
            short = widget.height() < (
                widget.heightForWidth(widget.width()) if wraps else widget.fontMetrics().height()
            )
            narrow = not wraps and widget.width() < widget.sizeHint().width()
            if short or narrow or _overhangs(widget, window):
                found.append(_name(widget))
    return found


def _overhangs(widget, window):
    parent = widget.parentWidget()
    while parent:
        box = QRect(widget.mapTo(parent, QPoint()), widget.size())
        scrolls = isinstance(parent.parentWidget(), QScrollArea) and window.sidebar.isAncestorOf(parent)
        if box.left() < 0 or box.right() >= parent.width():
            return True
        if scrolls:
            return False
        if not parent.rect().contains(box):
            return True
        parent = parent.parentWidget()
    return False


def _name(widget):
    return f"{type(widget).__name__} {widget.text()[:40] if hasattr(widget, 'text') else widget.accessibleName()}"
