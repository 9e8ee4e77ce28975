"""The base of the further views."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.charts.chart import Chart
from svmstudio.ui.session import Session


class Page(QWidget):
    """A page is made when it is first opened, and follows the session only while it is in sight.

    Its focus proxy, if it sets one, gets the keyboard when the user opens it.
    It does not know the window, and asks for what it needs of that by signal.
    """

    command_asked = Signal(str)
    """The name of a command to run."""
    data_file_asked = Signal(str, object)
    """A title, and what to call with the chosen path."""
    destination_asked = Signal(str, object, object, str)
    """A title, the kinds of file, what to call with the chosen path, and an ending for the offered name."""

    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__()
        self.session = session
        self.canvas = canvas
        session.refreshed.connect(self.follow_if_visible)
        session.restyled.connect(self._restyle)

    def follow(self) -> None:
        """Show `session.frame`. This is called for every frame of a drag, so leave out what has not changed."""
        raise NotImplementedError

    def charts(self) -> list[Chart]:
        """Return what is exported as this page's figure, laid out as on screen."""
        return [chart for chart in self.findChildren(Chart) if chart.isVisibleTo(self)]

    def showEvent(self, event: QShowEvent) -> None:
        self.follow()

    def follow_if_visible(self) -> None:
        if self.isVisible():
            self.follow()

    def _restyle(self) -> None:
        for chart in self.findChildren(Chart):
            chart.restyle(self.session.theme)
        self.follow_if_visible()
