"""The KKT conditions: a line with their status, which unfolds to each condition and its residual."""

from PySide6.QtCore import QRect
from PySide6.QtWidgets import QGridLayout, QWidget

from svmstudio.analysis.class_wording import shown_conditions, shown_model_title, shown_violation
from svmstudio.analysis.frame import Frame
from svmstudio.analysis.report_table import ReportCell, ReportTable
from svmstudio.core.numbers import show
from svmstudio.ui.fold import FoldButton
from svmstudio.ui.panels.solution_text import LEFT, RIGHT, SolutionText, TextCell
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import tooltip

TIP = "The Karush–Kuhn–Tucker conditions. Where all hold and the problem is convex, the solution is optimal."


class ConditionsPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.button = FoldButton(session, "KKT conditions")
        self.button.setToolTip(tooltip(TIP))
        self.status = ConditionMarks(session, "Status of the KKT conditions")
        self.residuals = ConditionResiduals(session, "The KKT conditions and their residuals")
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(0)
        grid.addWidget(self.button, 0, 0)
        grid.addWidget(self.status, 0, 1)
        grid.addWidget(self.residuals, 1, 0, 1, 2)
        grid.setColumnStretch(1, 1)
        self.residuals.hide()
        self.button.toggled.connect(self.residuals.setVisible)
        session.paced.connect(self._follow)

    def _follow(self) -> None:
        if not self._session.in_gesture:
            self.button.setEnabled(shown_violation(self._session.frame) is not None)


class ConditionMarks(SolutionText):
    """A tick or a cross for each condition, and how many hold."""

    def add_cells(self, frame: Frame) -> None:
        theme = self.session.theme
        conditions = shown_conditions(frame)
        if not conditions:
            return
        holding = sum(condition.holds for condition in conditions)
        box = QRect(0, 0, self.width(), self.line_height)
        for index, condition in enumerate(conditions):
            mark, colour = ("✓", theme.good) if condition.holds else ("✗", theme.bad)
            place = QRect((index + 1) * theme.text_px, 0, theme.text_px, self.line_height)
            tip = self.session.say(f"{condition.name}: {condition.formula}")
            self.cells.append(TextCell(place, mark, colour, LEFT, tip, bold=True))
        if holding == len(conditions):
            self.cells.append(TextCell(box, "all hold", theme.good, RIGHT, TIP))
        else:
            self.cells.append(TextCell(box, f"{holding} of {len(conditions)} hold", theme.bad, RIGHT, TIP))
        self.bottom = self.line_height


class ConditionResiduals(SolutionText):
    def report_table(self) -> ReportTable:
        say = self.session.say
        rows: list[list[ReportCell]] = [
            [say(each.name), say(each.formula), each.residual, "holds" if each.holds else "fails"]
            for each in shown_conditions(self.session.frame)
        ]
        title = f"The KKT conditions. {shown_model_title(self.session.project)}"
        return ReportTable(title, ["condition", "required", "residual", "result"], rows)

    def add_cells(self, frame: Frame) -> None:
        theme = self.session.theme
        line = self.line_height
        for condition in shown_conditions(frame):
            box = QRect(0, self.bottom, self.width(), line)
            tip = f"{self.session.say(condition.name)}. {condition.remark}"
            colour = theme.ink if condition.holds else theme.bad
            self.cells += [
                TextCell(box.adjusted(line + 4, 0, 0, 0), self.session.say(condition.formula), colour, LEFT, tip),
                TextCell(box, f"residual {show(condition.residual, 1)}", theme.faint, RIGHT),
            ]
            self.bottom += line
