"""Gives the painting of a window its own turn of the event loop."""

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QTimer
from PySide6.QtWidgets import QWidget

DELAY_MS = 1


def delay_next_paint(widget: QWidget) -> None:
    """Have the widget's window take in the waiting keys and clicks before it next paints.

    Qt paints first. After work that has taken a frame or two, such as building a view, the two would be one long pause.
    """
    window = widget.window()
    if window.isVisible():
        window.installEventFilter(_PaintDelay(window))


class _PaintDelay(QObject):
    def eventFilter(self, window: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.UpdateRequest:
            return False
        window.removeEventFilter(self)
        self.deleteLater()
        QTimer.singleShot(
            DELAY_MS, window, lambda: QCoreApplication.postEvent(window, QEvent(QEvent.Type.UpdateRequest))
        )
        return True
