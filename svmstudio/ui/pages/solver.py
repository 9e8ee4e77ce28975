"""The page "The solver's steps": its working sets, its QPs and its error falling, beside SMO's."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSizePolicy

from svmstudio.analysis.class_wording import model_title
from svmstudio.analysis.frame import Frame
from svmstudio.analysis.pages.solver import (
    SolverStory,
    qp_sentence,
    qp_table,
    solver_story,
    start_sentence,
    steps_table,
)
from svmstudio.core.smo.rules import RULES, PairRule
from svmstudio.project.project import Project
from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.canvas.styles import point_size
from svmstudio.ui.charts.marks import Marker, Stroke
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.pages.machine_note import MachineNote
from svmstudio.ui.pages.report_view import ReportView
from svmstudio.ui.pages.solver_chart import ErrorChart
from svmstudio.ui.pages.study import StudyPage
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import Choice, label

# A problem of up to this many points is solved again after every edit, without the user pressing Run.
MOST_POINTS_FOLLOWED = 1000
MOST_ROWS_SHOWN = 4


class SolverPage(StudyPage[SolverStory]):
    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(session, canvas, solver_story)
        self._shown: object = None
        self._entry = 0
        rules = [(rule, f"Beside SMO: {entry.title.lower()}") for rule, entry in RULES.items()]
        self.rule = Choice[PairRule]("SMO's pairs", rules, self._choose_rule, "How SMO chooses its pairs.")
        self.chart = ErrorChart(session.theme)
        self.start = label(role="faint", wrap=True)
        self.steps = ReportView(session, "The solver's steps")
        self.steps.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.note = label(role="faint", wrap=True)
        self.qp = ReportView(session, "The chosen step's QP")
        self.chart.step_chosen.connect(self._choose_step)
        self.steps.selectionModel().currentRowChanged.connect(lambda index: self.choose_entry(index.row()))
        self.controls.addWidget(self.rule)
        self.column.insertWidget(0, MachineNote(session))
        for widget, stretch in ((self.chart, 5), (self.start, 0), (self.steps, 0), (self.note, 0), (self.qp, 3)):
            self.column.addWidget(widget, stretch)
        self.setFocusProxy(self.steps)
        canvas.overlays.append(self._mark_working_set)

    @property
    def subject(self) -> Project:
        return self.session.frame.binary.project

    @property
    def topic(self) -> object:
        committed = self.session.committed
        problem = committed.data, committed.settings, committed.view.smo.rule
        return super().topic, committed.view.machine, problem if len(committed.data) <= MOST_POINTS_FOLLOWED else None

    def dependencies(self, project: Project) -> object:
        return project.settings, project.view.smo.rule

    def model_name(self) -> str:
        return model_title(self.studied, of_machine=False) if self.studied else ""

    def show_result(self) -> None:
        story = self.result
        self.rule.show_value(self.subject.view.smo.rule)
        shown = story, self.warning, self.message, self.session.theme, self.session.notation
        if shown == self._shown:
            return
        self._shown = shown
        warning = self.warning or (self.session.say(story.outcome or story.why_no_smo) if story else "")
        self.chart.show_story(story, warning, self.message)
        self.start.setText(self.session.say(start_sentence(story)) if story else "")
        self.steps.show_table(steps_table(story) if story else None)
        self._fit_steps_table()
        self.choose_entry(self._entry)

    def choose_entry(self, index: int) -> None:
        """Show one row's QP, and mark its step in the chart and its working set on the canvas."""
        story = self.result
        has_steps = bool(story and story.steps)
        for widget in (self.steps, self.note):
            widget.setVisible(has_steps)
        self.canvas.redraw()
        if not (story and has_steps):
            self.qp.hide()
            return
        index = min(max(index, 0), len(story.entries) - 1)
        self._entry = index
        step, qp, _ = story.entries[index]
        self.chart.chosen = step
        self.chart.redraw()
        with QSignalBlocker(self.steps.selectionModel()):
            self.steps.selectRow(index)
        self.steps.scrollTo(self.steps.currentIndex())
        self.steps.viewport().update()
        self.note.setText(self.session.say(f"Step {step + 1}: {qp_sentence(qp)}"))
        self.qp.show_table(qp_table(qp, story.points[step]) if qp else None)
        self.qp.show()

    def _fit_steps_table(self) -> None:
        """The room that a short table has no rows for goes to the chart."""
        table = self.steps
        rows = min(table.source.rowCount(), MOST_ROWS_SHOWN) * table.verticalHeader().defaultSectionSize()
        table.setFixedHeight(table.horizontalHeader().sizeHint().height() + rows + 2 * table.frameWidth())

    def _choose_step(self, step: int) -> None:
        if (story := self.result) and story.steps:
            self.choose_entry(story.entry_of(step))

    def _choose_rule(self, rule: PairRule) -> None:
        project = self.session.project
        self.session.commit(project.with_view(smo=replace(project.view.smo, rule=rule)), "Change how pairs are chosen")

    def _mark_working_set(self, sketch: Sketch, frame: Frame) -> None:
        story = self.usable if self.isVisible() else None
        if not (story and self.chart.chosen < len(story.points)):
            return
        theme = sketch.theme
        rows = frame.project.data.rows_of(story.points[self.chart.chosen])
        size = point_size(len(frame.positions)) * 2 + 5
        sketch.markers(frame.positions[rows], Marker("diamond", size, stroke=Stroke(theme.accent, 1.8)))
        corner = sketch.mapping.rect.left() + 6, sketch.mapping.rect.top() + 6
        text = f"◇ The working set of step {self.chart.chosen + 1}"
        sketch.in_pixels().text(corner, text, theme.accent, anchor=(0, 0), backed=True)
