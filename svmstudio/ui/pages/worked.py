"""The worked solution of the open problem, step by step."""

from functools import partial

from PySide6.QtGui import QFontMetricsF, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QMenu, QPushButton, QVBoxLayout

from svmstudio.analysis.class_wording import binary_title
from svmstudio.analysis.frame import FrameStatus
from svmstudio.analysis.worked.document import Worksheet
from svmstudio.analysis.worked.sheets import answer_sheet, check_size, question_sheet
from svmstudio.core.errors import StudioError
from svmstudio.core.model import Machine
from svmstudio.files.writers.sheets.rich_text import TextColumn
from svmstudio.project.project import Project
from svmstudio.project.view import View
from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.pages.job import PageJob
from svmstudio.ui.pages.machine_note import MachineNote
from svmstudio.ui.pages.page import Page
from svmstudio.ui.pages.page_chart import UPDATING
from svmstudio.ui.pages.worked_browser import WorksheetBrowser
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import button, label

# The sheet's width changes in steps of this many pixels, so that dragging the splitter seldom lays it out again.
WIDTH_STEP = 32


class WorkedPage(Page):
    """While the answer is hidden, it shows the questions instead."""

    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(session, canvas)
        self._job: PageJob[Worksheet] = PageJob(self)
        self._asked_for: tuple[Project, FrameStatus] | None = None
        """Panning the canvas brings a new fit of the same problem, so the machine is no part of this."""
        self._size_refusal = ""
        self.note = label(role="faint", wrap=True)
        self.steps = WorksheetBrowser()
        self.steps.loaded.connect(self.follow_if_visible)
        exercise = button("New exercise…", "", partial(self.command_asked.emit, "new_exercise"))
        export = QPushButton("Export")
        sheets = QMenu(export)
        sheets.addAction("Question sheet…", lambda: self.command_asked.emit("export_questions"))
        sheets.addAction("Answer sheet…", lambda: self.command_asked.emit("export_answers"))
        export.setMenu(sheets)
        row = QHBoxLayout()
        row.addWidget(self.note, 1)
        row.addWidget(exercise)
        row.addWidget(export)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 4, 0, 0)
        column.addWidget(MachineNote(session))
        column.addWidget(self.steps, 1)
        column.addLayout(row)
        session.opened.connect(self._forget)
        # The steps must go the moment that the answer is hidden, even while the page is out of sight.
        self._job.changed.connect(self._show_sheet)

    def follow(self) -> None:
        frame = self.session.frame.binary
        project = frame.project
        problem = Project(
            project.data, project.settings, View(notation=project.view.notation), binary_title(self.session.project)
        )
        wanted = (problem, frame.status)
        is_ready = not self.session.in_gesture and (frame.is_hidden or self.session.is_settled)
        if is_ready and wanted != self._asked_for:
            self._asked_for = wanted
            self._ask(problem, frame.machine)
        self._show_sheet()
        is_behind = self._job.busy or self.steps.is_loading or wanted != self._asked_for
        if is_behind:
            self.note.setText(UPDATING)
        else:
            self.note.setText("Answer hidden" if frame.is_hidden else "")
        self.steps.setEnabled(not is_behind)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_sheet()

    def _ask(self, problem: Project, machine: Machine | None) -> None:
        """Ask for the worked solution, or with no machine for the questions."""
        try:
            # Checked here, so that large data is not sent to a process only to be refused.
            check_size(problem.data)
        except StudioError as error:
            self._job.forget()
            self._size_refusal = str(error)
            return
        self._size_refusal = ""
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
