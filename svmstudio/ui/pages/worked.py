"""The worked solution of the open problem, step by step."""

import re
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QFontMetricsF, QResizeEvent, QTextCursor
from PySide6.QtWidgets import QFrame, QHBoxLayout, QMenu, QPushButton, QTextBrowser, QVBoxLayout

from svmstudio.analysis.worked.document import Worksheet
from svmstudio.analysis.worked.sheets import check_size
from svmstudio.core.errors import StudioError
from svmstudio.core.model import Model
from svmstudio.files.writers.sheets.rich_text import TextColumn, to_rich_text
from svmstudio.project.project import Project
from svmstudio.project.view import View
from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.pages.page import Page
from svmstudio.ui.pages.parts import UPDATING
from svmstudio.ui.runner import Runner
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import button, label
from svmstudio.worker import homework

WIDTH_STEP = 32
# Setting a long sheet all at once would pause the window.
CHARACTERS_A_TURN = 40_000
# A cut before a table changes nothing, whereas a paragraph that begins a piece would lose its margins.
_PIECE = re.compile(rf".{{1,{CHARACTERS_A_TURN}}}(?=<table|\Z)|.+?(?=<table|\Z)", re.DOTALL)


class WorkedPage(Page):
    """While the answer is hidden, it shows the questions instead."""

    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(session, canvas)
        self._runner = Runner(self)
        self._asked: tuple[Project, bool] | None = None
        self._sheet: Worksheet | None = None
        self._refusal = ""
        self._hidden = session.frame.is_hidden
        self._laid_out: object = None
        self._unset: list[str] = []
        self._scrolled = 0
        self._turn = QTimer(self, singleShot=True)
        self._turn.timeout.connect(self._set_further)
        self.note = label(role="faint", wrap=True)
        self.steps = QTextBrowser(openLinks=False)
        self.steps.setAccessibleName("Worked solution")
        self.steps.setFrameShape(QFrame.Shape.NoFrame)
        self.steps.document().setDocumentMargin(10)
        self.steps.setUndoRedoEnabled(False)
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
        column.addWidget(self.steps, 1)
        column.addLayout(row)
        session.opened.connect(self._forget)
        session.changed.connect(self._follow_hiding)

    def follow(self) -> None:
        frame = self.session.frame
        view = self.session.project.view
        problem = Project(frame.project.data, frame.project.settings, View(notation=view.notation))
        wanted = problem, bool(frame.model and frame.model.solved)
        ready = not self.session.in_gesture and (self._hidden or self.session.is_settled)
        if ready and wanted != self._asked:
            self._asked = wanted
            self._ask(problem, frame.model)
        self._lay_out()
        behind = self._runner.busy or bool(self._unset) or not self._asked or self._asked[0] != problem
        self.note.setText(UPDATING if behind else "Answer hidden" if self._hidden else "")
        self.steps.setEnabled(not behind)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def _follow_hiding(self) -> None:
        """Drop the steps the moment that the answer is hidden, even while the page is out of sight."""
        if self.session.frame.is_hidden != self._hidden:
            self._hidden = not self._hidden
            self._forget()

    def _ask(self, problem: Project, model: Model | None) -> None:
        self._runner.cancel()
        try:
            # Refused here, so that large data is not sent to a process only to be turned away.
            check_size(problem.data)
        except StudioError as error:
            self._sheet = None
            self._refusal = str(error)
        else:
            self._runner.submit(homework.work_through, problem, model, done=self._receive, failed=self._receive)

    def _forget(self) -> None:
        self._runner.cancel()
        self._asked = None
        self._sheet = None
        self._refusal = ""
        self._lay_out()

    def _receive(self, result: Worksheet | StudioError) -> None:
        self._sheet, self._refusal = (result, "") if isinstance(result, Worksheet) else (None, str(result))
        self.follow()

    def _lay_out(self) -> None:
        theme = self.session.theme
        digit = QFontMetricsF(theme.font()).horizontalAdvance("0")
        # In steps, so that dragging the splitter does not set the whole sheet again at every pixel.
        width = max(self.width() // WIDTH_STEP - 1, 1) * WIDTH_STEP
        column = TextColumn(width, theme.text_px, digit, theme.text_px, theme.faint)
        layout = self._sheet, self._refusal, column
        if layout == self._laid_out:
            return
        if not self._unset:
            self._scrolled = self.steps.verticalScrollBar().value()
        self._laid_out = layout
        self._unset = []
        if self._sheet:
            self._unset = [piece.strip() for piece in _PIECE.findall(to_rich_text(self._sheet, column))]
        self.steps.setPlainText(self._refusal)
        if len(self._unset) == 1:
            self.steps.setHtml(self._unset.pop())
        self._end_turn()

    def _set_further(self) -> None:
        piece = self._unset.pop(0)
        cursor = QTextCursor(self.steps.document())
        if self.steps.document().isEmpty():
            self.steps.setHtml(piece)
        else:
            cursor.movePosition(QTextCursor.MoveOperation.End)
            cursor.insertHtml(piece)
        self._end_turn()
        self.follow_if_visible()

    def _end_turn(self) -> None:
        """The old picture stays until all is set, so that the text does not jump."""
        self.steps.setUpdatesEnabled(not self._unset)
        if self._unset:
            self._turn.start()
        else:
            self._turn.stop()
            self.steps.verticalScrollBar().setValue(self._scrolled)
