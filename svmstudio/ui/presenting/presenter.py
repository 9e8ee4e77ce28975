"""Turns the window into a presentation, and back."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QByteArray, QEvent, QObject, QTimer
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

from svmstudio.core.model import Verdict
from svmstudio.ui.presenting.control_strip import ControlStrip
from svmstudio.ui.presenting.support_list import SupportList
from svmstudio.ui.presenting.themes import MOST_ENLARGEMENT, projected, text_px_for
from svmstudio.ui.presenting.toast import Toast
from svmstudio.ui.theme import PROJECTED_TEXT_PX, Theme
from svmstudio.ui.window import Window

# The sidebar's width: in text heights for the list of multipliers, and as a share of the window for a page.
LIST_WIDTH, MOST_LIST_SHARE, PAGE_SHARE = 18.5, 0.42, 0.48
TEXT_STEP = 1.1


@dataclass
class _Desk:
    """How the window was, and the widgets that exist only while presenting."""

    theme: Theme
    geometry: QByteArray
    sizes: list[int]
    hidden: list[QWidget]
    added: list[QWidget]


class Presenter(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window, self._session = window, window.session
        self._desk: _Desk | None = None
        self._chosen: str | None = None
        self._text_steps = 0
        self._session.restyled.connect(self._keep_contrast)
        self._session.refreshed.connect(self._shorten_verdict)
        window.sidebar.front_changed.connect(self._divide)

    @property
    def is_on(self) -> bool:
        return self._desk is not None

    @property
    def display(self) -> QScreen:
        """The display that was chosen, while it is connected, and otherwise the one that the window is on."""
        return next((s for s in QGuiApplication.screens() if s.name() == self._chosen), self._window.screen())

    def toggle(self) -> None:
        if not self.leave():
            self._enter()

    def present_on(self, screen: QScreen) -> None:
        self.leave()
        self._chosen = screen.name()
        self._enter()
        self._window.commands.refresh()

    def leave(self) -> bool:
        """Put everything back as it was, and return whether there was a presentation to leave."""
        window, desk = self._window, self._desk
        if not desk:
            return False
        self._desk = None
        for watched in (window, window.splitter):
            watched.removeEventFilter(self)
        window.sidebar.replace_solution_panel(None)
        for widget in desk.added:
            widget.hide()
            widget.deleteLater()
        self._session.restyle(desk.theme)
        for widget in (*desk.hidden, window.sidebar.verdict.sentence):
            widget.show()
        window.showNormal()
        window.restoreGeometry(desk.geometry)
        window.splitter.setSizes(desk.sizes)
        # The window manager gives the old size back a moment later.
        QTimer.singleShot(100, self, lambda: None if self.is_on else window.splitter.setSizes(desk.sizes))
        window.canvas.setFocus()
        window.commands.refresh()
        return True

    def resize_text(self, steps: int) -> None:
        before = self._text_px()
        self._text_steps += steps
        if self._text_px() == before:
            self._text_steps -= steps
            self._session.noticed.emit(f"The text is as {'large' if steps > 0 else 'small'} as it goes.")
        self._keep_contrast()
        self._divide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._divide()
        elif event.type() == QEvent.Type.Close:
            # The layout that is remembered for the next run is the desk's.
            self.leave()
        return False

    def _enter(self) -> None:
        window, session, display = self._window, self._session, self.display
        chrome = (window.menuBar(), window.toolbar, window.status, window.model_panel, window.sidebar.navigation)
        hidden = [widget for widget in chrome if not widget.isHidden()]
        self._desk = desk = _Desk(session.theme, window.saveGeometry(), window.splitter.sizes(), hidden, [])
        for widget in hidden:
            widget.hide()
        if display is not window.screen():
            window.showNormal()
            window.setScreen(display)
            window.move(display.geometry().topLeft())
        self._keep_contrast()
        strip, multipliers = ControlStrip(window), SupportList(session)
        desk.added += [strip, multipliers, Toast(session, window.canvas)]
        window.stage.insertWidget(0, strip)
        window.sidebar.replace_solution_panel(multipliers)
        self._shorten_verdict()
        for watched in (window, window.splitter):
            watched.installEventFilter(self)
        window.showFullScreen()
        self._divide()
        window.canvas.setFocus()

    def _text_px(self) -> int:
        usual = text_px_for(self.display.size())
        return round(min(max(usual * TEXT_STEP**self._text_steps, PROJECTED_TEXT_PX), usual * MOST_ENLARGEMENT))

    def _keep_contrast(self) -> None:
        """Hold the presenting theme. A switch between light and dark carries over to the desk."""
        desk, theme = self._desk, self._session.theme
        if not desk:
            return
        if theme.is_dark != desk.theme.is_dark:
            desk.theme = replace(theme, scale=desk.theme.scale, text_px=desk.theme.text_px)
        if theme != (wanted := projected(desk.theme, self._text_px())):
            self._session.restyle(wanted)

    def _divide(self) -> None:
        window = self._window
        if self._desk:
            width = window.splitter.width()
            listed = min(LIST_WIDTH * self._session.theme.text_px, MOST_LIST_SHARE * width)
            right = round(PAGE_SHARE * width if window.sidebar.page else listed)
            window.splitter.setSizes([0, width - right - 1, right])

    def _shorten_verdict(self) -> None:
        """Leave out the verdict's sentence where its badge says all."""
        if self._desk:
            session = self._session
            model = session.frame.model
            plain = model is None or model.verdict in (Verdict.OPTIMAL, Verdict.PREVIEW)
            self._window.sidebar.verdict.sentence.setVisible(session.is_slow or not plain)
