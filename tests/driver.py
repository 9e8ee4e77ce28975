"""Uses the window as a person would, with real mouse and key events."""

import time

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QPointF, Qt, QTimer
from PySide6.QtGui import QKeySequence, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from svmstudio.ui.runner import Runner
from svmstudio.ui.trade_off_menu import TradeOffMenu

LEFT = Qt.MouseButton.LeftButton
RIGHT = Qt.MouseButton.RightButton
NO_KEYS = Qt.KeyboardModifier.NoModifier


def pause(milliseconds):
    """Run the event loop. QTest.qWait would hold the interpreter and starve the runner's thread."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def wait_until(condition, seconds=60, every_ms=2):
    while not condition():
        assert seconds > 0, "timed out"
        before = time.monotonic()
        pause(every_ms)
        # A run that was suspended has not been waiting all that time.
        seconds -= min(time.monotonic() - before, 1)


def dispose(window):
    """End a window now. Outside an event loop, `deleteLater` alone would leave it to the garbage collector."""
    window.shut_down()
    window.hide()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def send_mouse(widget, kind, pixel, button=LEFT, keys=NO_KEYS, held=None):
    """Send a mouse event at a fractional pixel, which QTest cannot."""
    position = QPointF(*map(float, pixel))
    changed = Qt.MouseButton.NoButton if kind == QEvent.Type.MouseMove else button
    if held is None:
        held = Qt.MouseButton.NoButton if kind == QEvent.Type.MouseButtonRelease else button
    QApplication.sendEvent(widget, QMouseEvent(kind, position, widget.mapToGlobal(position), changed, held, keys))


class User:
    def __init__(self, window):
        self.window = window
        self.session = window.session
        self.canvas = window.canvas

    @property
    def project(self):
        return self.session.project

    @property
    def solution(self):
        return self.settle().solution

    def settle(self):
        """Wait until the project is solved and no page has work under way, and return the frame."""
        pause(0)
        wait_until(lambda: self.session.is_settled and not any(r.busy for r in self.window.findChildren(Runner)))
        return self.session.frame

    def open(self, project):
        self.session.open(project)
        return self.settle()

    def page(self, name, tab=""):
        """Open a page and return it, or its tab if it has tabs."""
        self.session.navigate(page=name, tab=tab)
        self.settle()
        return getattr(self.window.sidebar.page, "front", self.window.sidebar.page)

    def command(self, name):
        action = self.window.commands[name]
        assert action.isEnabled(), f"{name} is disabled"
        action.trigger()

    def paste(self, text, command="paste"):
        QApplication.clipboard().setText(text)
        self.command(command)

    def keys(self, sequence, widget=None):
        """Press a shortcut such as "Ctrl+Z" in the widget that has the focus."""
        QTest.keySequence(widget or self.window.focusWidget() or self.window, QKeySequence(sequence))

    def type(self, field, text):
        field.setFocus()
        field.selectAll()
        field.insert(text)
        QTest.keyClick(field, Qt.Key.Key_Return)

    def choose_form(self, words):
        """Choose the form of the trade-off whose title holds these words, from the Model panel's drop-down."""
        menu = next(each for each in self.window.findChildren(TradeOffMenu) if each.isVisible()).menu()
        menu.aboutToShow.emit()
        next(action for action in menu.actions() if words in action.text()).trigger()

    def pixel(self, place):
        return self.canvas.mapping.to_pixels(place)[0]

    def press(self, place, button=LEFT, keys=NO_KEYS):
        send_mouse(self.canvas.viewport(), QEvent.Type.MouseButtonPress, self.pixel(place), button, keys)

    def move(self, place, button=LEFT):
        send_mouse(self.canvas.viewport(), QEvent.Type.MouseMove, self.pixel(place), button)

    def hover(self, place):
        self.move(place, Qt.MouseButton.NoButton)
        pause(0)

    def release(self, place, button=LEFT):
        send_mouse(self.canvas.viewport(), QEvent.Type.MouseButtonRelease, self.pixel(place), button)

    def click(self, place, button=LEFT, keys=NO_KEYS):
        self.press(place, button, keys)
        self.release(place, button)

    def drag(self, start, end, steps=5, keys=NO_KEYS):
        """Drag between two places in the axes' units."""
        path = np.linspace(self.pixel(start), self.pixel(end), steps + 1)
        viewport = self.canvas.viewport()
        send_mouse(viewport, QEvent.Type.MouseButtonPress, path[0], keys=keys)
        for pixel in path[1:]:
            send_mouse(viewport, QEvent.Type.MouseMove, pixel, keys=keys)
            pause(0)
        send_mouse(viewport, QEvent.Type.MouseButtonRelease, path[-1])

    def screenshot(self, path):
        pause(0)
        self.window.grab().save(str(path))
