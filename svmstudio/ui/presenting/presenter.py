"""Turns the window into a presentation, and back."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QByteArray, QEvent, QObject, Qt
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

from svmstudio.ui.presenting.bare_workspace import BareWorkspace
from svmstudio.ui.presenting.control_strip import ControlStrip
from svmstudio.ui.presenting.themes import MOST_ENLARGEMENT, presentation_theme, text_px_for
from svmstudio.ui.presenting.toast import Toast
from svmstudio.ui.theme import PROJECTED_TEXT_PX, Theme
from svmstudio.ui.window import Window

TEXT_STEP = 1.1


@dataclass
class _SavedLayout:
    """How the window was, and the widgets that exist only while presenting."""

    theme: Theme
    geometry: QByteArray
    hidden: list[QWidget]
    added: list[QWidget]


class Presenter(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._session = window.session
        self._saved: _SavedLayout | None = None
        self._display_name: str | None = None
        self._text_steps = 0
        self._session.restyled.connect(self._apply_theme)
        self._session.staged.connect(self._apply_theme)

    @property
    def is_on(self) -> bool:
        return self._saved is not None

    @property
    def display(self) -> QScreen:
        """The display that was chosen, while it is connected, and otherwise the one that the window is on."""
        return next((s for s in QGuiApplication.screens() if s.name() == self._display_name), self._window.screen())

    def toggle(self) -> None:
        if not self.leave():
            self._enter()

    def present_on(self, screen: QScreen) -> None:
        self.leave()
        self._display_name = screen.name()
        self._enter()
        self._window.commands.refresh()

    def leave(self) -> bool:
        """Put everything back as it was, and return whether there was a presentation to leave."""
        window = self._window
        saved = self._saved
        if not saved:
            return False
        self._saved = None
        window.removeEventFilter(self)
        for widget in saved.added:
            widget.hide()
            widget.deleteLater()
        self._session.restyle(saved.theme)
        for widget in saved.hidden:
            widget.show()
        window.showNormal()
        window.restoreGeometry(saved.geometry)
        BareWorkspace.of(window).ask(self, is_wanted=False)
        window.workspace.main_part.setFocus()
        window.commands.refresh()
        return True

    def resize_text(self, steps: int) -> None:
        before = self._text_px()
        self._text_steps += steps
        if self._text_px() == before:
            self._text_steps -= steps
            self._session.noticed.emit(f"The text is as {'large' if steps > 0 else 'small'} as it goes.")
        self._apply_theme()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Close:
            # The layout that is remembered for the next run must be the ordinary one.
            self.leave()
        return False

    def _enter(self) -> None:
        window = self._window
        session = self._session
        display = self.display
        hidden: list[QWidget] = [widget for widget in (window.menuBar(), window.status) if not widget.isHidden()]
        saved = _SavedLayout(session.theme, window.saveGeometry(), hidden, added=[])
        self._saved = saved
        for widget in hidden:
            widget.hide()
        if display is not window.screen():
            window.showNormal()
            window.setScreen(display)
            window.move(display.geometry().topLeft())
        self._apply_theme()
        strip = ControlStrip(window)
        saved.added += [strip, Toast(session, window.workspace)]
        window.central_layout.insertWidget(0, strip)
        BareWorkspace.of(window).ask(self, is_wanted=True)
        window.installEventFilter(self)
        window.showFullScreen()
        window.workspace.main_part.setFocus()

    def _usual_text_px(self) -> int:
        is_on_paper = self._window.testAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        return text_px_for(self._window.size() if is_on_paper else self.display.size())

    def _text_px(self) -> int:
        usual = self._usual_text_px()
        return round(min(max(usual * TEXT_STEP**self._text_steps, PROJECTED_TEXT_PX), usual * MOST_ENLARGEMENT))

    def _apply_theme(self) -> None:
        """Keep the presentation theme on. A switch between light and dark also applies after the presentation."""
        saved = self._saved
        theme = self._session.theme
        if not saved:
            return
        if theme.is_dark != saved.theme.is_dark:
            saved.theme = replace(theme, scale=saved.theme.scale, text_px=saved.theme.text_px, caption_scale=1)
        project = self._session.project
        asked = self._text_px()
        # In a scene, larger type is for the words. In the charts it would take the room of their pictures.
        size = min(asked, self._usual_text_px()) if project.scenes else asked
        wanted = replace(presentation_theme(saved.theme, size), caption_scale=asked / size).for_project(project)
        if theme != wanted:
            self._session.restyle(wanted)
