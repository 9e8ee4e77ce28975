"""The worked solution of the open problem, step by step."""

from dataclasses import replace
from functools import partial

from PySide6.QtGui import QFontMetricsF, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QMenu, QPushButton, QVBoxLayout

from svmstudio.analysis.class_wording import binary_title
from svmstudio.analysis.frame import FrameStatus
from svmstudio.analysis.worked.document import Worksheet
from svmstudio.analysis.worked.new_point import new_point_of
from svmstudio.analysis.worked.sheets import answer_sheet, check_size, question_sheet
from svmstudio.core.arithmetic import parse_list
from svmstudio.core.errors import StudioError
from svmstudio.core.model import Machine
from svmstudio.core.numbers import show
from svmstudio.files.writers.sheets.rich_text import TextColumn
from svmstudio.project.machines import binary_project
from svmstudio.project.project import Project
from svmstudio.project.sheet_questions import ON_THE_KERNEL, SOLVING, QuestionName, SheetQuestions
from svmstudio.project.view import View
from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.pages.job import PageJob
from svmstudio.ui.pages.machine_note import MachineNote
from svmstudio.ui.pages.page import Page
from svmstudio.ui.pages.page_chart import UPDATING
from svmstudio.ui.pages.smo_steps_entry import SmoStepsEntry
from svmstudio.ui.pages.worked_browser import WorksheetBrowser
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import Choice, TextEntry, button, label

# The sheet's width changes in steps of this many pixels, so that dragging the splitter seldom lays it out again.
WIDTH_STEP = 32
TOPICS: dict[tuple[QuestionName, ...], str] = {
    SOLVING: "Solve the SVM",
    ("smo",): "Steps of SMO",
    ON_THE_KERNEL: "Kernel values and validity",
    ("multipliers", "function", "classify"): "Classify a new point",
}


class WorkedPage(Page):
    """While the answer is hidden, it shows the questions instead."""

    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(session, canvas)
        self._job: PageJob[Worksheet] = PageJob(self)
        self._asked_for: tuple[Project, FrameStatus] | None = None
        """Panning the canvas brings a new fit of the same problem, so the machine is no part of this."""
        self._size_refusal = ""
        self.topic: Choice[tuple[QuestionName, ...]] = Choice(
            "Questions", (), self._choose_topic, "Which questions are worked here, and asked on the exported sheets."
        )
        self.smo_steps = SmoStepsEntry(lambda: session.project.view.questions, self._set_questions)
        self.new_point = TextEntry("The new point", self._set_new_point, "Type its coordinates, or drag the probe.")
        self.note = label(role="faint", wrap=True)
        self.steps = WorksheetBrowser()
        self.steps.loaded.connect(self.follow_if_visible)
        exercise = button("New exercise…", "", partial(self.command_asked.emit, "new_exercise"))
        export = QPushButton("Export")
        sheets = QMenu(export)
        sheets.addAction("Question sheet…", lambda: self.command_asked.emit("export_questions"))
        sheets.addAction("Answer sheet…", lambda: self.command_asked.emit("export_answers"))
        sheets.addAction("Assignment with a key…", lambda: self.command_asked.emit("export_assignment"))
        export.setMenu(sheets)
        row = QHBoxLayout()
        row.addWidget(self.note, 1)
        row.addWidget(exercise)
        row.addWidget(export)
        choices = QHBoxLayout()
        choices.addWidget(self.topic, 2)
        self._titles = {self.smo_steps: label("Steps or pairs"), self.new_point: label("at")}
        for field, title in self._titles.items():
            choices.addWidget(title)
            choices.addWidget(field, 1)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 4, 0, 0)
        column.addWidget(MachineNote(session))
        column.addLayout(choices)
        column.addWidget(self.steps, 1)
        column.addLayout(row)
        session.opened.connect(self._forget)
        # The steps must go the moment that the answer is hidden, even while the page is out of sight.
        self._job.changed.connect(self._show_sheet)

    def follow(self) -> None:
        frame = self.session.frame.binary
        project = frame.project
        questions = self.session.project.view.questions
        probe = self.session.project.view.probe if "classify" in questions.asked else None
        view = View(notation=project.view.notation, probe=probe, questions=questions)
        problem = Project(project.data, project.settings, view, binary_title(self.session.project))
        wanted = (problem, frame.status)
        is_ready = not self.session.in_gesture and (frame.is_hidden or self.session.is_settled)
        if is_ready and wanted != self._asked_for:
            self._asked_for = wanted
            self._ask(problem, frame.machine)
        self._show_choices(problem)
        self._show_sheet()
        is_behind = self._job.busy or self.steps.is_loading or wanted != self._asked_for
        if is_behind:
            self.note.setText(UPDATING)
        else:
            self.note.setText("Answer hidden" if frame.is_hidden else "")
        self.steps.setEnabled(not is_behind)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_sheet()

    def _show_choices(self, problem: Project) -> None:
        asked = problem.view.questions.asked
        self.topic.set_options((TOPICS if asked in TOPICS else TOPICS | {asked: "This project’s questions"}).items())
        self.topic.show_value(asked)
        self.smo_steps.setVisible("smo" in asked)
        self.smo_steps.show_questions()
        has_point = "classify" in asked and not _size_refusal(problem)
        self.new_point.setVisible(has_point)
        for field, title in self._titles.items():
            title.setVisible(not field.isHidden())
        if has_point:
            self.new_point.show_text("  ".join(show(value, 6) for value in new_point_of(problem)))

    def _choose_topic(self, asked: tuple[QuestionName, ...]) -> None:
        """Ask these questions. A new point is put on the canvas as the probe, where it can be dragged."""
        project = self.session.project
        problem = binary_project(project)
        probe = new_point_of(problem) if "classify" in asked and not _size_refusal(problem) else project.view.probe
        questions = replace(project.view.questions, asked=asked)
        self.session.commit(project.with_view(questions=questions, probe=probe), "Choose the questions")

    def _set_questions(self, questions: SheetQuestions) -> None:
        self.session.commit(self.session.project.with_view(questions=questions), "Choose the steps of SMO")

    def _set_new_point(self, text: str) -> None:
        project = self.session.project
        self.session.commit(project.with_view(probe=tuple(parse_list(text, project.data.p))), "Move the probe")

    def _ask(self, problem: Project, machine: Machine | None) -> None:
        """Ask for the worked solution, or with no machine for the questions."""
        # Checked here, so that large data is not sent to a process only to be refused.
        self._size_refusal = _size_refusal(problem)
        if self._size_refusal:
            self._job.forget()
            return
        self._job.cancel()
        if machine:
            self._job.ask(answer_sheet, problem, machine, reveals_answer=True)
        else:
            self._job.ask(question_sheet, problem)

    def _forget(self) -> None:
        self._asked_for = None
        self._size_refusal = ""
        self._show_sheet()

    def _show_sheet(self) -> None:
        theme = self.session.theme
        digit_width = QFontMetricsF(theme.font()).horizontalAdvance("0")
        width = max(self.width() // WIDTH_STEP - 1, 1) * WIDTH_STEP
        column = TextColumn(width, theme.text_px, digit_width, theme.text_px, theme.faint)
        self.steps.show_content(self._job.result or self._size_refusal or self._job.failure, column)


def _size_refusal(problem: Project) -> str:
    try:
        check_size(problem)
    except StudioError as error:
        return str(error)
    return ""
