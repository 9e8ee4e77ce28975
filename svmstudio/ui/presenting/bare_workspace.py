"""The workspace without its panels, as a presentation or a scene shows it."""

from dataclasses import dataclass

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QWidget

from svmstudio.analysis import scenes
from svmstudio.core.findings import Verdict
from svmstudio.ui.presenting.support_list import SupportList
from svmstudio.ui.window import Window

# The sidebar's width: in text heights for the list of multipliers, and as a share of the window for a page.
LIST_WIDTH = 18.5
MOST_LIST_SHARE = 0.42
PAGE_SHARE = 0.48
SCENE_PAGE_SHARE = 0.52


@dataclass
class _SetAside:
    had_sidebar: bool
    hidden: list[QWidget]
    support_list: SupportList


class BareWorkspace(QObject):
    """The panels are away for as long as anything asks for that, and then come back as they were."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._session = window.session
        self._askers: set[QObject] = set()
        self._set_aside: _SetAside | None = None
        self._session.changed.connect(self._follow_layout)
        self._session.paced.connect(self._shorten_verdict)
        self._session.restyled.connect(self._size_sidebar)
        window.workspace.rearranged.connect(self._arrange)
        window.splitter.installEventFilter(self)

    @classmethod
    def of(cls, window: Window) -> "BareWorkspace":
        return window.findChild(cls) or cls(window)

    def ask(self, asker: QObject, *, is_wanted: bool) -> None:
        self._askers = self._askers | {asker} if is_wanted else self._askers - {asker}
        if self._askers and not self._set_aside:
            self._put_panels_away()
        elif self._set_aside and not self._askers:
            self._bring_panels_back(self._set_aside)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._size_sidebar()
        return False

    def _put_panels_away(self) -> None:
        window = self._window
        self._set_aside = _SetAside(not window.sidebar.isHidden(), [], SupportList(self._session))
        window.sidebar.replace_solution_panel(self._set_aside.support_list)
        window.workspace.arrange()
        self._shorten_verdict()

    def _bring_panels_back(self, set_aside: _SetAside) -> None:
        window = self._window
        sidebar = window.sidebar
        self._set_aside = None
        sidebar.replace_solution_panel(None)
        set_aside.support_list.hide()
        set_aside.support_list.deleteLater()
        for widget in (*set_aside.hidden, sidebar.verdict, sidebar.verdict.sentence):
            widget.show()
        window.workspace.show_sidebar(set_aside.had_sidebar or bool(sidebar.page) or window.canvas.isHidden())

    @property
    def _wants_sidebar(self) -> bool:
        project = self._session.project
        return not project.scenes or scenes.shown_layout(project) in ("view", "both")

    def _follow_layout(self) -> None:
        sidebar = self._window.sidebar
        has_scenes = bool(self._session.project.scenes)
        if self._set_aside and (sidebar.isHidden() == self._wants_sidebar or sidebar.verdict.isHidden() != has_scenes):
            self._window.workspace.arrange()

    def _arrange(self) -> None:
        window = self._window
        if not self._set_aside:
            return
        for widget in (window.toolbar, window.model_panel, window.sidebar.header, window.workspace.switcher):
            if not widget.isHidden():
                widget.hide()
                self._set_aside.hidden.append(widget)
        window.sidebar.setVisible(self._wants_sidebar)
        # A scene shows the verdict among its readouts, if at all.
        window.sidebar.verdict.setVisible(not self._session.project.scenes)
        self._size_sidebar()

    def _size_sidebar(self) -> None:
        window = self._window
        if self._set_aside and not (window.canvas.isHidden() or window.sidebar.isHidden()):
            width = window.splitter.width()
            list_width = min(LIST_WIDTH * self._session.theme.text_px, MOST_LIST_SHARE * width)
            share = SCENE_PAGE_SHARE if self._session.project.scenes else PAGE_SHARE
            right = round(share * width if window.sidebar.page else list_width)
            window.splitter.setSizes([0, width - right - 1, right])

    def _shorten_verdict(self) -> None:
        """Leave out the verdict's sentence where its badge says all."""
        if self._set_aside:
            session = self._session
            machine = session.frame.machine
            badge_is_enough = machine is None or machine.verdict in (Verdict.OPTIMAL, Verdict.PREVIEW)
            badge_is_enough = badge_is_enough or session.frame.is_unfinished
            self._window.sidebar.verdict.sentence.setVisible(session.is_slow or not badge_is_enough)
