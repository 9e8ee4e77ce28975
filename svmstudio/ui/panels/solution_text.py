"""The base of the widgets that paint a solution's numbers as text."""

from dataclasses import dataclass

from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QToolTip, QWidget

from svmstudio.analysis.frame import Frame
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import tooltip

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
WRAPPED = Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextWordWrap
RIGHT_WRAPPED = RIGHT | Qt.TextFlag.TextWordWrap


@dataclass(frozen=True)
class TextCell:
    box: QRect
    text: str
    colour: str
    flags: int
    tip: str = ""
    bold: bool = False


class SolutionText(QWidget):
    """It paints its own text: thirty labels that change on every frame of a drag would cost a layout each time."""

    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self.session = session
        self.cells: list[TextCell] = []
        self._shown: object = None
        self.bottom = 0
        self.setAccessibleName(name)
        session.paced.connect(self._follow)
        session.restyled.connect(self._follow)

    @property
    def line_height(self) -> int:
        return round(self.session.theme.text_px * 1.42)

    def add_cells(self, frame: Frame) -> None:
        """Add to `cells`, and move `bottom` below them."""
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self.session.theme
        plain = theme.font()
        bold = theme.font(bold=True)
        with QPainter(self) as painter:
            painter.setOpacity(0.4 if self.session.is_slow and self.session.frame.is_behind else 1)
            for cell in self.cells:
                painter.setFont(bold if cell.bold else plain)
                painter.setPen(QColor(cell.colour))
                painter.drawText(cell.box, cell.flags, cell.text)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._follow()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            tip = next((cell.tip for cell in self.cells if cell.box.contains(event.pos())), "")
            QToolTip.showText(event.globalPos(), tooltip(tip), self)
            return True
        return super().event(event)

    def _follow(self) -> None:
        session = self.session
        if session.in_gesture and not self.isVisible():
            return
        frame = self.session.frame
        solved = frame.model if frame.shows_whole_model else frame.shown.solution
        shown = (solved, self.width(), session.theme, frame.project.view.notation, session.is_slow)
        if self.isHidden():
            self.cells = []
            self._shown = None
        if self.isHidden() or shown == self._shown:
            return
        self._shown = shown
        self.cells = []
        self.bottom = 0
        if solved:
            self.add_cells(frame)
        if not session.in_gesture:
            self.setAccessibleDescription(" ".join(cell.text for cell in self.cells))
        # The table must not jump about while a point is dragged.
        self.setFixedHeight(max(self.bottom, self.height()) if session.in_gesture else self.bottom)
        self.update()
