"""A page with tabs, each of which is a study of its own."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHBoxLayout, QStackedLayout, QTabBar, QVBoxLayout

from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.canvas.error_marks import ErrorMarks
from svmstudio.ui.pages.page import Page
from svmstudio.ui.pages.study import StudyPage
from svmstudio.ui.paint_delay import delay_next_paint
from svmstudio.ui.session import Session
from svmstudio.ui.view_controls import ViewControls
from svmstudio.ui.widgets import tooltip

Tabs = Mapping[str, tuple[str, str, Callable[[Session, Canvas], StudyPage[Any]]]]
"""Each tab's title, tooltip and class, by its id. That is saved in projects, so it never changes."""


class TabbedPage(Page):
    """A tab is made when it is first chosen, and keeps its result while another is in front."""

    def __init__(self, session: Session, canvas: Canvas, tabs: Tabs) -> None:
        super().__init__(session, canvas)
        self._ids = list(tabs)
        self._classes = [kind for _, _, kind in tabs.values()]
        self._made: dict[int, StudyPage[Any]] = {}
        self.bar = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.bar.setElideMode(Qt.TextElideMode.ElideRight)
        self.bar.setAccessibleName("Parts of this view")
        for title, tip, _ in tabs.values():
            self.bar.setTabToolTip(self.bar.addTab(title), tooltip(tip))
        self.bar.currentChanged.connect(self._choose)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        self._top = QHBoxLayout()
        """The tabs, and beside them the front one's Run button."""
        self._top.addWidget(ViewControls(session, self.bar), 1)
        column.addLayout(self._top)
        self._stack = QStackedLayout()
        column.addLayout(self._stack, 1)
        self.follow()

    @property
    def front(self) -> StudyPage[Any]:
        return self._made[self.bar.currentIndex()]

    def model_name(self) -> str:
        return self.front.model_name()

    def canvas_marks(self) -> ErrorMarks | None:
        return self.front.canvas_marks()

    def follow(self) -> None:
        tab = self.session.project.view.tab or self._ids[0]
        # The id of another page's tab leaves this page as it was.
        index = self._ids.index(tab) if tab in self._ids else self.bar.currentIndex()
        if index not in self._made:
            delay_next_paint(self)
            page = self._made[index] = self._classes[index](self.session, self.canvas)
            page.command_asked.connect(self.command_asked)
            page.data_file_asked.connect(self.data_file_asked)
            page.destination_asked.connect(self.destination_asked)
            self._top.addWidget(page.run_button)
            self._stack.addWidget(page)
        with QSignalBlocker(self.bar):
            self.bar.setCurrentIndex(index)
        self._stack.setCurrentWidget(self.front)
        for page in self._made.values():
            page.run_button.setVisible(page is self.front and page.offers_run)
        if self.focusProxy() is not self.front:
            self.setFocusProxy(self.front)

    def _choose(self, index: int) -> None:
        self.session.navigate(tab=self._ids[index])
