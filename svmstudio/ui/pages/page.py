"""The base of the further views."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QScrollArea, QVBoxLayout, QWidget

from svmstudio.analysis.class_wording import model_title
from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.canvas.error_marks import ErrorMarks
from svmstudio.ui.charts.chart import Chart
from svmstudio.ui.session import Session


class Page(QWidget):
    """A page is made when it is first opened, and follows the session only while it is in sight.

    Its focus proxy, if it sets one, gets the keyboard when the user opens it.
    It does not know the window: to run a command or to ask for a file, it sends a signal.
    """

    command_asked = Signal(str)
    """The name of a command to run."""
    data_file_asked = Signal(str, object)
    """A title, and what to call with the chosen path."""
    folder_asked = Signal(str, object)
    """The same, for a folder."""
    destination_asked = Signal(str, object, object, str)
    """A title, the kinds of file, what to call with the chosen path, and an ending for the offered name."""

    shows_one_machine = True
    """Whether, of several classes, it shows one machine and not the whole model."""

    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__()
        self.session = session
        self.canvas = canvas
        session.paced.connect(self.follow_if_visible)
        session.restyled.connect(self.restyle)

    def follow(self) -> None:
        """Show `session.frame`. This is called for every frame of a drag, so leave out what has not changed."""
        raise NotImplementedError

    def can_advance(self, by: int) -> bool:
        """Return whether the page has a step of its own for a click forwards (1) or back (−1)."""
        return False

    def advance(self, by: int) -> None:
        """Take the step that `can_advance` has promised."""
        raise NotImplementedError

    def introduce(self) -> None:
        """Play the page's animation, if it has one. A click forwards has brought the page, or a new model to it."""

    def charts(self) -> list[Chart]:
        """Return what is exported as this page's figure, laid out as on screen."""
        return [chart for chart in self.findChildren(Chart) if chart.isVisibleTo(self)]

    def model_name(self) -> str:
        """Return the caption that names the model in exported charts and tables, or "" if they name several."""
        return model_title(self.session.project, of_machine=self.shows_one_machine)

    def canvas_marks(self) -> ErrorMarks | None:
        """Return the marks that this page has put on the canvas, which exported figures show too."""
        return None

    def showEvent(self, event: QShowEvent) -> None:
        self.follow()

    def follow_if_visible(self) -> None:
        if self.isVisible():
            self.follow()

    def restyle(self) -> None:
        for chart in self.findChildren(Chart):
            chart.restyle(self.session.theme)
        self.follow_if_visible()


def is_updating(session: Session) -> bool:
    """Return whether the solution on show may be behind the project.

    This holds all through a drag of points or settings, because a mark that came and went would flicker.
    """
    committed = session.committed
    is_dragged = committed.data is not session.project.data or committed.settings is not session.project.settings
    return session.frame.binary.solution is not None and (session.frame.is_behind or is_dragged)


def scrolling_column(page: QWidget) -> QVBoxLayout:
    """Fill a page with a column that scrolls where there is too little room."""
    area = QScrollArea(widgetResizable=True)
    body = QWidget()
    outer = QVBoxLayout(page)
    column = QVBoxLayout(body)
    outer.setContentsMargins(0, 0, 0, 0)
    column.setContentsMargins(0, 4, 0, 0)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(body)
    outer.addWidget(area)
    return column
