"""Opens the speaker's view on the display that the room does not see."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QGuiApplication, QScreen

from svmstudio.ui.presenting.presenter import Presenter
from svmstudio.ui.scenes.clicker import Clicker
from svmstudio.ui.window import Window

if TYPE_CHECKING:
    from svmstudio.ui.scenes.speaker_view import SpeakerView


class SpeakerDisplay(QObject):
    """The view shows answers, so it must not land on the projector. The primary display is taken for the speaker's."""

    def __init__(self, window: Window, clicker: Clicker) -> None:
        super().__init__(window)
        self._window = window
        self._clicker = clicker
        self._view: SpeakerView | None = None
        self._was_offered = False
        """It has been open in this presentation, so it does not open by itself again."""
        self._is_moving = False
        """The presentation is going to another display, and the view is to open on the one that it leaves."""
        # Queued, since the window goes to its display only after the signal.
        window.commands["present"].toggled.connect(self._follow_presenting, Qt.ConnectionType.QueuedConnection)
        window.session.opened.connect(self._offer)

    @property
    def is_open(self) -> bool:
        return self._view is not None and self._view.isVisible()

    def toggle(self) -> None:
        if self.is_open:
            self._close()
        elif self._other_display() and self._is_on_primary_display():
            self._swap_displays()
        else:
            self._open()

    def _other_display(self) -> QScreen | None:
        """Return a display that is free during a presentation: the primary one if it is."""
        screens = (QGuiApplication.primaryScreen(), *QGuiApplication.screens())
        free = (screen for screen in screens if screen is not self._window.screen())
        return next(free, None) if self._window.commands["present"].isChecked() else None

    def _is_on_primary_display(self) -> bool:
        return self._window.screen() is QGuiApplication.primaryScreen()

    def _swap_displays(self) -> None:
        presenter = self._window.findChild(Presenter)
        if presenter and (display := self._other_display()):
            self._close()
            self._is_moving = True
            presenter.present_on(display)

    def _open(self) -> None:
        from svmstudio.ui.scenes.speaker_view import SpeakerView

        if not self._view:
            self._view = SpeakerView(self._window, self._clicker)
            self._view.swap.clicked.connect(self._swap_displays)
        display = self._other_display()
        self._was_offered = True
        self._view.swap.setVisible(display is not None)
        if display:
            self._view.setScreen(display)
            self._view.setGeometry(display.availableGeometry())
            self._view.showMaximized()
        else:
            self._view.showNormal()
        self._window.commands.refresh()

    def _close(self) -> None:
        if self._view:
            self._view.hide()

    def _follow_presenting(self, is_on: bool) -> None:
        """A view that was open is closed first, so that it is never left over the room's picture."""
        self._was_offered = False
        self._close()
        if is_on and self._is_moving:
            self._is_moving = False
            self._open()
        elif is_on:
            if self._view:
                self._view.restart_clock()
            self._offer()

    def _offer(self) -> None:
        """Open the view, once in a presentation of scenes, if the primary display is free."""
        is_free = self._other_display() is QGuiApplication.primaryScreen()
        is_on_paper = self._window.testAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        if is_free and self._window.session.project.scenes and not (self._was_offered or is_on_paper):
            self._open()
