"""The page "Your own line": add and type lines, and see how they fare beside the optimum."""

from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QCheckBox, QGridLayout, QHBoxLayout, QPushButton, QToolButton, QWidget

from svmstudio.analysis.frame import Frame
from svmstudio.analysis.pages import own_line
from svmstudio.analysis.shown_problem import ShownProblem
from svmstudio.core.errors import SettingError
from svmstudio.core.numbers import parse_list, show
from svmstudio.project.editing import choose_kernel
from svmstudio.project.project import Project
from svmstudio.project.view import Candidate
from svmstudio.ui.canvas.candidate_handles import with_line
from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.layers import LayerBox
from svmstudio.ui.pages.own_line_table import ScoreTable
from svmstudio.ui.pages.page import Page
from svmstudio.ui.pages.parts import is_updating, scrolling_column
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import NumberEntry, TextEntry, label, tooltip

LINES = 2
# Where new lines run, in shares of the window. They know nothing of the answer.
STARTS = (((0.42, 0.0), (0.62, 1.0)), ((0.62, 0.0), (0.3, 1.0)))
HOW = "Drag a round handle to turn a line, the hollow diamond to slide it, and the solid one to set its band."
INVITATION = "Which line would you draw between the classes? Add one and drag it, or type its β and β₀."
NEEDS = "A line of your own needs two classes and exactly two features. Open such an example, or fit on two features."


class LineRow(QWidget):
    """One line's coefficients. Typing into the row of a line that is not there yet adds it."""

    def __init__(self, session: Session, index: int) -> None:
        super().__init__()
        self._session = session
        self._index = index
        name = own_line.line_name(index)
        self._symbols = label(), label()
        self.weights = TextEntry(f"Weights of line {name}", self._enter_weights, "The two weights, such as 1 -2.")
        self.intercept = NumberEntry(f"Intercept of line {name}", self._enter_intercept, "The constant term of f.")
        self.widened = QCheckBox("Widen")
        self.widened.setAccessibleName(f"Widen the band of line {name} to the nearest point")
        self.widened.setToolTip(tooltip("Scale the line so that its band just reaches the nearest point."))
        self.widened.clicked.connect(self._widen)
        self.remove = QToolButton()
        self.remove.setText("✕")
        self.remove.setAccessibleName(f"Remove line {name}")
        self.remove.setToolTip(self.remove.accessibleName())
        self.remove.clicked.connect(lambda: self._set(None, "Remove line"))
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(label(name, "heading"))
        for symbol, entry, stretch in zip(self._symbols, (self.weights, self.intercept), (2, 1), strict=True):
            entry.refused.connect(session.noticed)
            row.addWidget(symbol)
            row.addWidget(entry, stretch)
        row.addWidget(self.widened)
        row.addWidget(self.remove)

    def follow(self) -> None:
        line = self._in_force()
        for symbol, text in zip(self._symbols, ("β", "β₀"), strict=True):
            symbol.setText(self._session.say(text))
        self.weights.show_text("  ".join(map(show, line.weights)) if line else "")
        self.weights.setPlaceholderText("such as 1 −2")
        self.intercept.show_text(show(line.intercept) if line else "")
        self.widened.setChecked(bool(line and line.widened))
        for widget in (self.intercept, self.widened, self.remove):
            widget.setEnabled(line is not None)

    def _in_force(self) -> Candidate | None:
        project = self._session.project
        if self._index >= len(project.view.candidates):
            return None
        line = project.view.candidates[self._index]
        band = own_line.band_of(line, project.data)
        try:
            return own_line.as_candidate(band.weights, band.intercept, widened=line.widened)
        except SettingError:
            return line

    def _enter_weights(self, text: str) -> None:
        first, second = parse_list(text, 2)
        line = self._in_force()
        if not (first or second):
            raise SettingError(self._session.say("β = 0 is no line. Make one of the two numbers other than 0."))
        self._set(Candidate((first, second), line.intercept if line else 0.0, widened=False), "Type line")

    def _enter_intercept(self, value: float) -> None:
        if line := self._in_force():
            self._set(Candidate(line.weights, value, widened=False), "Type line")

    def _widen(self, widened: bool) -> None:
        if line := self._in_force():
            self._set(replace(line, widened=widened), "Set the line's band")

    def _set(self, line: Candidate | None, text: str) -> None:
        self._session.commit(with_line(self._session.project, self._index, line), text)


class OwnLinePage(Page):
    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(session, canvas)
        self._shown: object = None
        self.rows = [LineRow(session, index) for index in range(LINES)]
        self.add = QPushButton("Add a line")
        self.linear = QPushButton("Use the linear kernel")
        self.add.clicked.connect(lambda: session.edit("Add line", self._with_new_line))
        self.linear.clicked.connect(lambda: session.edit("Change kernel", lambda p: choose_kernel(p, "linear")))
        self.table = ScoreTable(session)
        self.verdict = label(wrap=True)
        self.caveat = label(role="warning", wrap=True)
        self._hint = label(role="faint", wrap=True)
        self._rivals = QWidget()
        rivals = QGridLayout(self._rivals)
        rivals.setContentsMargins(0, 0, 0, 0)
        rivals.addWidget(label("Other methods' lines", "heading"), 0, 0, 1, 2)
        rivals.addWidget(LayerBox(session, "logistic", "Logistic regression", "Every point pulls on its line."), 1, 0)
        tip = "Linear discriminant analysis: its line comes from the classes' means and spread."
        rivals.addWidget(LayerBox(session, "lda", "LDA", tip), 1, 1)
        moral = "Drag a point that is far from the boundary: these move, while the SVM stays still."
        rivals.addWidget(label(moral, "faint", wrap=True), 2, 0, 1, 2)
        buttons = QHBoxLayout()
        buttons.addWidget(self.add)
        buttons.addWidget(self.linear)
        buttons.addStretch()
        column = scrolling_column(self)
        column.addLayout(buttons)
        parts: list[QWidget] = [*self.rows, self.table, self.verdict, self.caveat, self._hint]
        for widget in parts:
            column.addWidget(widget)
        column.addStretch()
        column.addWidget(self._rivals)

    def follow(self) -> None:
        session = self.session
        project = self.session.project
        problem = session.frame.problem
        view = project.view
        shown = problem, project.data, view.candidates, view.notation, view.projection, session.theme
        self.table.updating = is_updating(session)
        self.table.redraw()
        if shown == self._shown:
            return
        self._shown = shown
        applies = (project.data.p, project.data.task) == (2, "classify")
        count = len(view.candidates)
        for widget in (self.add, self.table, self._hint, self._rivals):
            widget.setVisible(applies)
        self.add.setEnabled(count < LINES)
        self.linear.setVisible(applies and not problem.settings.is_plain_linear)
        for index, row in enumerate(self.rows):
            row.setVisible(applies and index <= count)
            row.follow()
        lines = [
            own_line.score_line(own_line.line_name(index), line, problem)
            for index, line in enumerate(view.candidates[:LINES])
        ]
        optimum = own_line.score_optimum(problem)
        self.table.show_scores(problem, lines, optimum)
        sentences = " ".join(own_line.judgement(lines, optimum)) if lines else INVITATION
        self.verdict.setText(session.say(sentences) if applies else NEEDS)
        self._hint.setText(HOW * bool(lines))
        self.caveat.setText(self._caveats(problem) * applies)
        self.caveat.setVisible(bool(self.caveat.text()))

    def _caveats(self, problem: ShownProblem) -> str:
        view = self.session.project.view
        caveats = {
            "The optimum is not a line: its width and objective belong to another space, so they are left out. "
            "Your lines are scored as a linear SVM would score them.": not problem.settings.is_plain_linear,
            "Widths and objectives are measured on the scaled features, as the fit measures them, not on the axes.": (
                problem.settings.scaling.kind != "none"
            ),
            "The margin view cannot show your lines.": view.candidates and view.projection == "margin",
            "Only the first two lines are scored.": len(view.candidates) > LINES,
        }
        return " ".join(text for text, applies in caveats.items() if applies)

    def _with_new_line(self, project: Project) -> Project:
        if project.view.projection != "features":
            project = project.with_view(projection="features", window=None)
        count = len(project.view.candidates)
        left, right, bottom, top = Frame(project).window
        ends = (left, bottom) + np.array(STARTS[count]) * (right - left, top - bottom)
        return with_line(project, count, own_line.line_through(ends[:, np.argsort(project.view.axes)], project.data))
