"""Turns the window into a presentation, and back."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QByteArray, QEvent, QObject, Qt
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

from svmstudio.core.findings import Verdict
from svmstudio.ui.presenting.control_strip import ControlStrip
from svmstudio.ui.presenting.support_list import SupportList
from svmstudio.ui.presenting.themes import MOST_ENLARGEMENT, presentation_theme, text_px_for
from svmstudio.ui.presenting.toast import Toast
from svmstudio.ui.theme import PROJECTED_TEXT_PX, Theme
from svmstudio.ui.window import Window

# The sidebar's width: in text heights for the list of multipliers, and as a share of the window for a page.
LIST_WIDTH = 18.5
MOST_LIST_SHARE = 0.42
PAGE_SHARE = 0.48
TEXT_STEP = 1.1


@dataclass
class _SavedLayout:
    """How the window was, and the widgets that exist only while presenting."""

    theme: Theme
    geometry: QByteArray
    had_sidebar: bool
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
        self._session.refreshed.connect(self._shorten_verdict)
        window.workspace.rearranged.connect(self._size_sidebar)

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
        for watched in (window, window.splitter):
            watched.removeEventFilter(self)
        window.sidebar.replace_solution_panel(None)
        for widget in saved.added:
            widget.hide()
            widget.deleteLater()
        self._session.restyle(saved.theme)
        for widget in (*saved.hidden, window.sidebar.verdict.sentence):
            widget.show()
        window.showNormal()
        window.restoreGeometry(saved.geometry)
        window.workspace.show_sidebar(saved.had_sidebar or bool(window.sidebar.page) or window.canvas.isHidden())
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
        self._size_sidebar()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._size_sidebar()
        elif event.type() == QEvent.Type.Close:
            # The layout that is remembered for the next run must be the ordinary one.
            self.leave()
        return False

    def _enter(self) -> None:
        window = self._window
        session = self._session
        display = self.display
        ordinary_parts = (
            window.menuBar(),
            window.toolbar,
            window.status,
            window.model_panel,
            window.sidebar.header,
            window.workspace.switcher,
        )
        hidden = [widget for widget in ordinary_parts if not widget.isHidden()]
        saved = _SavedLayout(session.theme, window.saveGeometry(), not window.sidebar.isHidden(), hidden, added=[])
        self._saved = saved
        for widget in hidden:
            widget.hide()
        if display is not window.screen():
            window.showNormal()
            window.setScreen(display)
            window.move(display.geometry().topLeft())
        self._apply_theme()
        strip = ControlStrip(window)
        support_list = SupportList(session)
        saved.added += [strip, support_list, Toast(session, window.workspace)]
        window.central_layout.insertWidget(0, strip)
        window.sidebar.replace_solution_panel(support_list)
        self._shorten_verdict()
        for watched in (window, window.splitter):
            watched.installEventFilter(self)
        window.showFullScreen()
        window.workspace.show_sidebar(True)
        window.workspace.main_part.setFocus()

    def _text_px(self) -> int:
        is_on_paper = self._window.testAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        usual = text_px_for(self._window.size() if is_on_paper else self.display.size())
        return round(min(max(usual * TEXT_STEP**self._text_steps, PROJECTED_TEXT_PX), usual * MOST_ENLARGEMENT))

    def _apply_theme(self) -> None:
        """Keep the presentation theme on. A switch between light and dark also applies after the presentation."""
        saved = self._saved
        theme = self._session.theme
        if not saved:
            return
        if theme.is_dark != saved.theme.is_dark:
            saved.theme = replace(theme, scale=saved.theme.scale, text_px=saved.theme.text_px)
        if theme != (wanted := presentation_theme(saved.theme, self._text_px()).for_project(self._session.project)):
            self._session.restyle(wanted)

    def _size_sidebar(self) -> None:
        window = self._window
        if self._saved and not window.canvas.isHidden():
            width = window.splitter.width()
            list_width = min(LIST_WIDTH * self._session.theme.text_px, MOST_LIST_SHARE * width)
            right = round(PAGE_SHARE * width if window.sidebar.page else list_width)
            window.splitter.setSizes([0, width - right - 1, right])

    def _shorten_verdict(self) -> None:
        """Leave out the verdict's sentence where its badge says all."""
        if self._saved:
            session = self._session
            machine = session.frame.machine
            badge_is_enough = machine is None or machine.verdict in (Verdict.OPTIMAL, Verdict.PREVIEW)
            badge_is_enough = badge_is_enough or session.frame.is_unfinished
            self._window.sidebar.verdict.sentence.setVisible(session.is_slow or not badge_is_enough)
