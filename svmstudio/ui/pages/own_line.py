"""The page "Your own line": add and type lines, and compare them with the optimum."""

import numpy as np
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QPushButton, QWidget

from svmstudio.analysis.frame import Frame
from svmstudio.analysis.pages import own_line
from svmstudio.analysis.shown_problem import ShownProblem
from svmstudio.analysis.wording import equivalent_values
from svmstudio.core.kernels.linear import Linear
from svmstudio.project.editing import choose_kernel
from svmstudio.project.machines import binary_project
from svmstudio.project.project import Project
from svmstudio.ui.canvas.candidate_handles import with_line
from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.layers import LayerBox
from svmstudio.ui.pages.machine_note import MachineNote
from svmstudio.ui.pages.own_line_row import LineRow
from svmstudio.ui.pages.own_line_table import ScoreTable
from svmstudio.ui.pages.page import Page, is_updating, scrolling_column
from svmstudio.ui.pages.registry import PAGES
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import label

MOST_LINES = 2
# Where new lines run, in shares of the window. They do not depend on the solution, which may be hidden.
NEW_LINE_ENDS = (((0.42, 0.0), (0.62, 1.0)), ((0.62, 0.0), (0.3, 1.0)))
HANDLES_HINT = (
    "With the Point or Select tool, drag a round handle to turn a line, the hollow diamond to slide it, "
    "and the solid one to set its margin."
)
INVITATION = "Which line would you draw between the classes? Add one and drag it, or type its β and β₀."
DOES_NOT_APPLY = (
    "A line of your own needs two classes and exactly two features. Open such an example, or fit on two features."
)


class OwnLinePage(Page):
    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(session, canvas)
        self._shown: object = None
        self.rows = [LineRow(session, index) for index in range(MOST_LINES)]
        self.add = QPushButton("Add a line")
        self.linear = QPushButton("Use the linear kernel")
        self.add.clicked.connect(lambda: session.edit("Add line", self._with_new_line))
        self.linear.clicked.connect(lambda: session.edit("Change kernel", lambda p: choose_kernel(p, Linear)))
        self.table = ScoreTable(session)
        self.verdict = label(wrap=True)
        self.caveat = label(role="warning", wrap=True)
        self._hint = label(role="faint", wrap=True)
        self._other_methods = QWidget()
        methods = QGridLayout(self._other_methods)
        methods.setContentsMargins(0, 0, 0, 0)
        methods.addWidget(label("Other methods' lines", "heading"), 0, 0, 1, 2)
        methods.addWidget(
            LayerBox(session, "logistic", "Logistic regression", "Its line depends on every point."), 1, 0
        )
        tip = "Linear discriminant analysis: its line comes from the classes' means and spread."
        methods.addWidget(LayerBox(session, "lda", "LDA", tip), 1, 1)
        remark = "Move a point that is far from the boundary: these lines move, while the SVM stays still."
        methods.addWidget(label(remark, "faint", wrap=True), 2, 0, 1, 2)
        buttons = QHBoxLayout()
        buttons.addWidget(self.add)
        buttons.addWidget(self.linear)
        buttons.addStretch()
        column = scrolling_column(self)
        column.addWidget(MachineNote(session))
        column.addLayout(buttons)
        parts: list[QWidget] = [*self.rows, self.table, self.verdict, self.caveat, self._hint]
        for widget in parts:
            column.addWidget(widget)
        column.addStretch()
        column.addWidget(self._other_methods)

    def follow(self) -> None:
        session = self.session
        project = session.frame.binary.project
        problem = session.frame.binary.problem
        view = project.view
        shown = problem, project.data, view.candidates, view.notation, view.projection, session.theme
        self.table.updating = is_updating(session)
        self.table.redraw()
        if shown == self._shown:
            return
        self._shown = shown
        applies = PAGES["own_line"].applies(project)
        count = len(view.candidates)
        for widget in (self.add, self.table, self._hint, self._other_methods):
            widget.setVisible(applies)
        self.add.setEnabled(count < MOST_LINES)
        self.linear.setVisible(applies and not problem.settings.is_plain_linear)
        for index, row in enumerate(self.rows):
            row.setVisible(applies and index <= count)
            row.follow()
        lines = [
            own_line.score_line(own_line.line_name(index), line, problem)
            for index, line in enumerate(view.candidates[:MOST_LINES])
        ]
        optimum = own_line.score_optimum(problem)
        self.table.show_scores(problem, lines, optimum)
        sentences = " ".join(own_line.judgement(lines, optimum)) if lines else INVITATION
        self.verdict.setText(session.say(sentences) if applies else DOES_NOT_APPLY)
        self._hint.setText(HANDLES_HINT if lines and session.frame.is_editable else "")
        self.caveat.setText(self._caveats(problem) if applies else "")
        self.caveat.setVisible(bool(self.caveat.text()))

    def _caveats(self, problem: ShownProblem) -> str:
        view = self.session.project.view
        caveats = []
        if not problem.settings.is_plain_linear:
            caveats.append(
                "The optimum is not a line: its width and objective belong to another space, so they are left out. "
                "Your lines are scored as a linear SVM would score them."
            )
        if problem.settings.scaling.kind != "none":
            caveats.append(
                "Widths and objectives are measured on the scaled features, as the fit measures them, not on the axes."
            )
        if problem.solution and (values := equivalent_values(problem.solution)):
            caveats.append(f"The objectives are those of the equivalent problem, with {values}.")
        if view.candidates and view.projection == "margin":
            caveats.append("The margin view cannot show your lines.")
        if len(view.candidates) > MOST_LINES:
            caveats.append("Only the first two lines are scored.")
        return " ".join(caveats)

    def _with_new_line(self, project: Project) -> Project:
        if project.view.projection != "features":
            project = project.with_view(projection="features", window=None)
        count = len(project.view.candidates)
        left, right, bottom, top = Frame(project).window
        ends = (left, bottom) + np.array(NEW_LINE_ENDS[count]) * (right - left, top - bottom)
        line = own_line.line_through(ends[:, np.argsort(project.view.axes)], binary_project(project).data)
        return with_line(project, count, line)
