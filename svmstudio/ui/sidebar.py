"""The column to the right of the canvas: the verdict, above the Solution panel or a further view."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QHBoxLayout, QMenu, QStackedLayout, QTabBar, QToolButton, QVBoxLayout, QWidget

from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.pages.page import Page
from svmstudio.ui.pages.registry import PAGES, page_class
from svmstudio.ui.panels.solution import SolutionPanel
from svmstudio.ui.panels.verdict import VerdictPanel
from svmstudio.ui.session import Session


class Sidebar(QWidget):
    front_changed = Signal()
    """Another page, or the Solution panel, came to the front."""
    page_made = Signal(Page)

    def __init__(self, session: Session, canvas: Canvas, explore: QMenu) -> None:
        super().__init__()
        self._session = session
        self._canvas = canvas
        self._pages: dict[str, Page] = {}
        self._recent = ""
        self._replacement: QWidget | None = None
        self.verdict = VerdictPanel(session, canvas)
        self.solution = SolutionPanel(session)
        self.tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.tabs.setAccessibleName("Views")
        self.tabs.addTab("Solution")
        self.tabs.currentChanged.connect(self._turn_to_tab)
        more = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        more.setText("Explore ▾")
        more.setMenu(explore)
        self.navigation = QWidget()
        row = QHBoxLayout(self.navigation)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.tabs, 1)
        row.addWidget(more)
        self._stack = QStackedLayout()
        self._stack.addWidget(self.solution)
        column = QVBoxLayout(self)
        column.setContentsMargins(10, 8, 10, 6)
        column.setSpacing(3)
        column.addWidget(self.verdict)
        column.addWidget(self.navigation)
        column.addLayout(self._stack, 1)
        # With no least height of its own, a page, even a closed one, could push the window off a small screen.
        self.setMinimumSize(330, 240)
        session.changed.connect(self._follow)

    @property
    def page(self) -> Page | None:
        """The further view that is in front."""
        return self._pages.get(self._session.project.view.page or "")

    def replace_solution_panel(self, widget: QWidget | None) -> None:
        """Show this widget wherever the Solution panel would be. None brings that panel back."""
        self._replacement = widget
        if widget and self._stack.indexOf(widget) < 0:
            self._stack.addWidget(widget)
        self._follow()

    def _turn_to_tab(self, index: int) -> None:
        self._session.navigate(page=self._recent if index else None)

    def _follow(self) -> None:
        name = self._session.project.view.page
        if name in PAGES and name not in self._pages:
            self._pages[name] = page_class(name)(self._session, self._canvas)
            self._stack.addWidget(self._pages[name])
            self.page_made.emit(self._pages[name])
        front = self.page or self._replacement or self.solution
        if self._stack.currentWidget() is front:
            return
        with QSignalBlocker(self.tabs):
            if name in PAGES:
                self._recent = name
                if self.tabs.count() == 1:
                    self.tabs.addTab("")
                self.tabs.setTabText(1, PAGES[name].title)
            self.tabs.setCurrentIndex(name in PAGES)
        self._stack.setCurrentWidget(front)
        self.front_changed.emit()
