"""The solution's figures, the notes on it, and each KKT condition with its residual."""

from dataclasses import dataclass

from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtGui import QColor, QFontMetrics, QHelpEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QToolTip, QWidget

from svmstudio.analysis.facts import facts_of
from svmstudio.analysis.messages import note_sentences
from svmstudio.core.dataset import Dataset
from svmstudio.core.model import Solution
from svmstudio.core.numbers import show
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import tooltip

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
WRAPPED = Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextWordWrap
RIGHT_WRAPPED = RIGHT | Qt.TextFlag.TextWordWrap
GUTTER = 16


@dataclass(frozen=True)
class TextCell:
    box: QRect
    text: str
    colour: str
    flags: int
    tip: str = ""
    bold: bool = False


class Evidence(QWidget):
    """It paints its own text: thirty labels that change on every frame of a drag would cost a layout each time."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.cells: list[TextCell] = []
        self._shown: object = None
        self._bottom = 0
        self.setAccessibleName("The solution and its KKT conditions")
        session.refreshed.connect(self._follow)
        session.restyled.connect(self._follow)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._session.theme
        plain = theme.font()
        bold = theme.font(bold=True)
        with QPainter(self) as painter:
            painter.setOpacity(0.4 if self._session.is_slow and self._session.frame.is_behind else 1)
            for cell in self.cells:
                painter.setFont(bold if cell.bold else plain)
                painter.setPen(QColor(cell.colour))
                painter.drawText(cell.box, cell.flags, cell.text)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._follow()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            tip = next((cell.tip for cell in self.cells if cell.box.contains(event.pos())), "")
            QToolTip.showText(event.globalPos(), tooltip(self._session.say(tip)), self)
            return True
        return super().event(event)

    def _follow(self) -> None:
        session = self._session
        frame = self._session.frame
        shown = (frame.solution, self.width(), session.theme, frame.project.view.notation, session.is_slow)
        if shown == self._shown:
            return
        self._shown = shown
        self.cells = []
        self._bottom = 0
        if frame.solution:
            self._add_facts(frame.analysed_data, frame.solution)
            self._add_conditions(frame.solution)
        if not session.in_gesture:
            self.setAccessibleDescription(" ".join(cell.text for cell in self.cells))
        # The table below must not jump about while a point is dragged.
        self.setFixedHeight(max(self._bottom, self.height()) if session.in_gesture else self._bottom)
        self.update()

    def _add_facts(self, data: Dataset, solution: Solution) -> None:
        theme = self._session.theme
        say = self._session.say
        width = self.width()
        metrics = QFontMetrics(theme.font())
        line = self._line_height()
        half = (width - GUTTER) // 2
        facts = facts_of(data, solution)
        pairs_fit = all(
            metrics.horizontalAdvance(f"{fact.name} {fact.value}") <= half for fact in facts if not fact.wide
        )
        on_right = False
        for fact in facts:
            has_own_line = fact.wide or not pairs_fit
            box = QRect(width - half if on_right else 0, self._bottom, width if has_own_line else half, line)
            value_box = box.adjusted(metrics.horizontalAdvance(f"{say(fact.name)} "), 0, 0, 0)
            if has_own_line:
                text_height = metrics.boundingRect(value_box, RIGHT_WRAPPED, fact.value).height()
                value_box.setHeight(line + text_height - metrics.height())
            self.cells += [
                TextCell(box, say(fact.name), theme.faint, LEFT, fact.meaning),
                TextCell(value_box, fact.value, theme.ink, RIGHT_WRAPPED),
            ]
            on_right = not (on_right or has_own_line)
            if not on_right:
                self._bottom += value_box.height()
        for note in note_sentences(solution):
            box = metrics.boundingRect(QRect(0, self._bottom + 4, width, 1000), WRAPPED, say(note))
            self.cells.append(TextCell(QRect(0, box.top(), width, box.height()), say(note), theme.warning, WRAPPED))
            self._bottom = box.bottom() + 1

    def _add_conditions(self, solution: Solution) -> None:
        theme = self._session.theme
        line = self._line_height()
        width = self.width()
        box = QRect(0, self._bottom + 6, width, line)
        tip = "The Karush–Kuhn–Tucker conditions. Where all hold and the problem is convex, the solution is optimal."
        self.cells += [
            TextCell(box, "KKT conditions", theme.faint, LEFT, tip, True),
            TextCell(box, "residual", theme.faint, RIGHT),
        ]
        for condition in solution.conditions:
            box = box.translated(0, line)
            mark, colour = ("✓", theme.good) if condition.holds else ("✗", theme.bad)
            self.cells += [
                TextCell(box, mark, colour, LEFT, f"{condition.name}. {condition.remark}", bold=True),
                TextCell(box.adjusted(line, 0, 0, 0), self._session.say(condition.formula), theme.ink, LEFT),
                TextCell(box, show(condition.residual, 1), theme.faint, RIGHT),
            ]
        self._bottom = box.bottom() + 1

    def _line_height(self) -> int:
        return round(self._session.theme.text_px * 1.42)
