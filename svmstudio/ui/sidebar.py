"""The panel to the right of the canvas: the verdict, above the Solution panel or a further view."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QStackedLayout, QVBoxLayout, QWidget

from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.pages.page import Page
from svmstudio.ui.pages.registry import PAGES, VIEWS, page_class
from svmstudio.ui.paint_delay import delay_next_paint
from svmstudio.ui.panels.machines import MachineChoice
from svmstudio.ui.panels.solution import SolutionPanel
from svmstudio.ui.panels.verdict import VerdictPanel
from svmstudio.ui.probability_summary import ProbabilitySummary
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import label


class Sidebar(QWidget):
    front_changed = Signal()
    """Another view came to the front."""
    page_made = Signal(Page)

    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__()
        self._session = session
        self._canvas = canvas
        self._pages: dict[str, Page] = {}
        self._replacement: QWidget | None = None
        self.view_id = "multipliers"
        """The key in VIEWS of the view that is in front."""
        self.verdict = VerdictPanel(session, canvas)
        self.machines = MachineChoice(session, self)
        self.probabilities = ProbabilitySummary(session)
        self.solution = SolutionPanel(session)
        self.title = label(VIEWS[self.view_id].title, "title")
        self.header = QWidget()
        self.header_row = QHBoxLayout(self.header)
        """Holds the title. Buttons can follow it."""
        self.header_row.setContentsMargins(0, 0, 0, 0)
        self.header_row.setSpacing(0)
        self.header_row.addWidget(self.title, 1)
        self._stack = QStackedLayout()
        column = QVBoxLayout(self)
        column.setContentsMargins(10, 8, 10, 6)
        column.setSpacing(3)
        column.addWidget(self.machines)
        column.addWidget(self.verdict)
        column.addWidget(self.probabilities)
        column.addWidget(self.header)
        column.addLayout(self._stack, 1)
        # A stack shows its first widget at once. Before the stack has a parent, that would open a window.
        self._stack.addWidget(self.solution)
        # With no least height of its own, a page, even a closed one, could push the window off a small screen.
        self.setMinimumSize(330, 240)
        session.changed.connect(self._follow)
        self.solution.columns_changed.connect(self._follow)

    @property
    def page(self) -> Page | None:
        """The further view that is in front."""
        return self._pages.get(self._session.project.view.page or "")

    def bring_to_front(self, view_id: str) -> None:
        self._session.navigate(page=view_id if view_id in PAGES else None)
        if view_id not in PAGES and view_id != self.view_id:
            self.solution.show_columns("coordinates" if view_id == "points" else "multipliers")

    def replace_solution_panel(self, widget: QWidget | None) -> None:
        """Show this widget wherever the Solution panel would be. None brings that panel back."""
        self._replacement = widget
        if widget and self._stack.indexOf(widget) < 0:
            self._stack.addWidget(widget)
        self._follow()

    def _follow(self) -> None:
        name = self._session.project.view.page
        if name in PAGES and name not in self._pages:
            self._pages[name] = page_class(name)(self._session, self._canvas)
            self._stack.addWidget(self._pages[name])
            self.page_made.emit(self._pages[name])
        front = self.page or self._replacement or self.solution
        table_id = "points" if self.solution.table.source.column_set == "coordinates" else "multipliers"
        view_id = name if name in PAGES else table_id
        shows_votes = view_id == "multipliers" and self._session.frame.shows_whole_model
        self.title.setText("Votes of the machines" if shows_votes else VIEWS[view_id].title)
        if self._stack.currentWidget() is not front or view_id != self.view_id:
            self.view_id = view_id
            delay_next_paint(self)
            self._stack.setCurrentWidget(front)
            self.front_changed.emit()
