"""The middle of the window: the Model panel, the canvas, the open view and the view switcher, and their widths."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QSplitter, QWidget

from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.panels.model import ModelPanel
from svmstudio.ui.panels.verdict import VerdictBadge
from svmstudio.ui.session import Session
from svmstudio.ui.sidebar import Sidebar
from svmstudio.ui.switcher import ViewSwitcher

MODEL_WIDTH = 232
SOLUTION_WIDTH = 366
PAGE_SHARE = 0.41


class Workspace(QWidget):
    rearranged = Signal()
    """A panel or the canvas was shown or hidden, or another view came to the front."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.canvas = Canvas(session)
        self.model_panel = ModelPanel(session)
        self.sidebar = Sidebar(session, self.canvas)
        self.switcher = ViewSwitcher(session, VerdictBadge(self.sidebar.verdict))
        self.panel_widths = (MODEL_WIDTH, SOLUTION_WIDTH)
        """Of the Model panel and the Solution panel, as the user last set them."""
        self._page_share = PAGE_SHARE
        self._shown = (session.project.view.page, session.project.view.fills_window)
        self.splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        for stretch, part in ((0, self.model_panel), (1, self.canvas), (0, self.sidebar)):
            self.splitter.addWidget(part)
            self.splitter.setStretchFactor(self.splitter.count() - 1, stretch)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(0)
        row.addWidget(self.splitter, 1)
        row.addWidget(self.switcher)
        self.switcher.mark(self.sidebar.view_id)
        self.switcher.chosen.connect(self.open_view)
        self.switcher.badge.clicked.connect(lambda: self.show_sidebar(True))
        self.splitter.splitterMoved.connect(self._remember_widths)
        self.sidebar.front_changed.connect(self.arrange)
        self.canvas.tool_chosen.connect(lambda: session.navigate(fills_window=False))
        session.changed.connect(self._follow)

    @property
    def main_part(self) -> QWidget:
        """The canvas, or the view that has taken its place."""
        return self.sidebar if self.canvas.isHidden() else self.canvas

    def open_view(self, view_id: str) -> None:
        """Show a view, and give it the keyboard if it has a use for it."""
        self.sidebar.bring_to_front(view_id)
        self.show_sidebar(True)
        page = self.sidebar.page
        proxy = page.focusProxy() if page else None
        (proxy or self.main_part).setFocus()

    def show_model_panel(self, shown: bool) -> None:
        self.model_panel.setVisible(shown)
        self.arrange()

    def show_sidebar(self, shown: bool) -> None:
        """Open or close the right panel. A page closes with it, and the canvas comes back."""
        if not shown:
            self._session.navigate(page=None, fills_window=False)
        self.sidebar.setVisible(shown)
        self.arrange()

    def arrange(self) -> None:
        """Give each part that is in sight its width."""
        self.switcher.mark(None if self.sidebar.isHidden() else self.sidebar.view_id)
        model_width, solution_width = self.panel_widths
        left = 0 if self.model_panel.isHidden() else model_width
        rest = self.splitter.width() - left - 2 * self.splitter.handleWidth()
        if self.canvas.isHidden():
            right = rest
        elif self.sidebar.isHidden():
            right = 0
        else:
            wanted = round(self.width() * self._page_share) if self.sidebar.page else solution_width
            right = min(wanted, rest - self.canvas.minimumWidth())
        self.splitter.setSizes([left, rest - right, right])
        self.rearranged.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()

    def _remember_widths(self) -> None:
        if self._session.theme.scale != 1 or self.switcher.isHidden():
            return
        left, middle, right = self.splitter.sizes()
        model_width, solution_width = self.panel_widths
        if middle and right and self.sidebar.page:
            self._page_share = right / self.width()
        elif middle and right:
            solution_width = right
        self.panel_widths = (left or model_width, solution_width)

    def _follow(self) -> None:
        """Open the right panel whenever a project, a scene or a command asks for a view."""
        view = self._session.project.view
        shown = (view.page, view.fills_window)
        if shown != self._shown:
            self._shown = shown
            had_focus = self.window().focusWidget() is self.main_part
            self.canvas.setVisible(not view.fills_window)
            if view.page or view.fills_window:
                self.sidebar.show()
            if had_focus:
                self.main_part.setFocus()
            self.arrange()
