"""Blanks the screen, so that the room looks at the speaker."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from svmstudio.ui.window import Window


class BlankScreen(QWidget):
    """A black cover over the whole window. Any key or click lifts it, and does nothing else."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self.setAccessibleName("Blank screen. Press any key to go on")
        self.setCursor(Qt.CursorShape.BlankCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.hide()

    def toggle(self) -> None:
        if self.isVisible():
            self.lift()
            return
        self._window.installEventFilter(self)
        self.setGeometry(self._window.rect())
        self.show()
        self.raise_()
        self.setFocus()

    def lift(self) -> None:
        if self.isVisible():
            self._window.removeEventFilter(self)
            self._window.workspace.main_part.setFocus()
            self.hide()
            self._window.commands.refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.setGeometry(self._window.rect())
        return False

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride:
            # No command may change what cannot be seen.
            event.accept()
            return True
        return super().event(event)

    def focusNextPrevChild(self, forward: bool, /) -> bool:
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.isAutoRepeat():
            self.lift()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.lift()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), Qt.GlobalColor.black)
