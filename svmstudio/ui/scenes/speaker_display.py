"""Opens the speaker's view on the display that the room does not see."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QGuiApplication, QScreen

from svmstudio.ui.scenes.clicker import Clicker
from svmstudio.ui.window import Window

if TYPE_CHECKING:
    from svmstudio.ui.scenes.speaker_view import SpeakerView


class SpeakerDisplay(QObject):
    """With a second display, the view opens by itself once in each presentation of scenes, and closes with it."""

    def __init__(self, window: Window, clicker: Clicker) -> None:
        super().__init__(window)
        self._window = window
        self._clicker = clicker
        self._view: SpeakerView | None = None
        self._was_offered = False
        # Queued, since the window goes to its display only after the signal.
        window.commands["present"].toggled.connect(self._follow_presenting, Qt.ConnectionType.QueuedConnection)
        window.session.opened.connect(self._offer)

    @property
    def is_open(self) -> bool:
        return self._view is not None and self._view.isVisible()

    def toggle(self) -> None:
        if self.is_open:
            self._close()
        else:
            self._open()

    def _other_display(self) -> QScreen | None:
        return next((screen for screen in QGuiApplication.screens() if screen is not self._window.screen()), None)

    def _open(self) -> None:
        from svmstudio.ui.scenes.speaker_view import SpeakerView

        self._view = self._view or SpeakerView(self._window, self._clicker)
        if display := self._other_display():
            self._view.setScreen(display)
            self._view.setGeometry(display.availableGeometry())
            self._view.showMaximized()
        else:
            self._view.showNormal()
        self._window.commands.refresh()

    def _close(self) -> None:
        if self._view:
            self._view.hide()

    def _follow_presenting(self) -> None:
        """A view that was open is closed first, so that it is never left over the room's picture."""
        self._was_offered = False
        self._close()
        if self._view:
            self._view.restart_clock()
        self._offer()

    def _offer(self) -> None:
        window = self._window
        is_presenting = window.commands["present"].isChecked() and bool(window.session.project.scenes)
        is_on_paper = window.testAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        if is_presenting and self._other_display() and not (self._was_offered or is_on_paper):
            self._was_offered = True
            self._open()
