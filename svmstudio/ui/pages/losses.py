"""The Losses page: the hinge and its relatives with the points on it, and the objective as loss plus penalty."""

import numpy as np

from svmstudio.analysis.shown_problem import ShownProblem
from svmstudio.core.numbers import show
from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.pages.losses_chart import LossChart, SplitChart
from svmstudio.ui.pages.machine_note import MachineNote
from svmstudio.ui.pages.page import Page, is_updating, scrolling_column
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import label

PLACES_AND_REMARKS = {
    "classify": ("y·f", "The hinge is 0 beyond y·f = 1, so those points are not support vectors."),
    "regress": ("y − f", "Points inside the tube cost nothing, so they are not support vectors."),
    "novelty": ("f", "Points inside the frontier cost nothing, so they are not support vectors."),
}


class LossesPage(Page):
    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(session, canvas)
        self._shown: object = None
        self.chart = LossChart(session)
        self.bar = SplitChart(session)
        self.remark = label(role="faint", wrap=True)
        self.chart.setMinimumHeight(260)
        column = scrolling_column(self)
        column.addWidget(MachineNote(session))
        column.addWidget(self.chart, 1)
        column.addWidget(self.bar)
        column.addWidget(self.remark)

    def follow(self) -> None:
        session = self.session
        problem = self.session.frame.binary.problem
        shown = problem, session.theme, session.project.view.notation
        if shown != self._shown:
            self._shown = shown
            self.chart.show_problem(problem)
            self.bar.show_problem(problem)
        self.chart.updating = is_updating(session)
        self.chart.redraw()
        self.bar.redraw()
        self.remark.setText(self._remark(problem))

    def _remark(self, problem: ShownProblem) -> str:
        rows = problem.data.rows_of(self.session.project.view.selection)
        name, remark = PLACES_AND_REMARKS[problem.data.task]
        if len(rows) == 1 and np.isfinite(self.chart.points[rows[0], 0]) and problem.solution:
            place = self.chart.points[rows[0], 0]
            loss = problem.solution.slack[rows[0]] ** problem.cost_form.exponent
            return f"Point {problem.data.ids[rows[0]]} has {name} = {show(place)}, so its loss is {show(loss)}."
        return remark
