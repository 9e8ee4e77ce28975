"""A scene's question: the prompt, a field for the answer, and the mark."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout, QLineEdit, QPushButton, QWidget

from svmstudio.analysis import scenes
from svmstudio.analysis.questions import asked_problem, mark, show_answer, value_of
from svmstudio.core.errors import DataError, StudioError
from svmstudio.lessons.notation import scene_in_notation
from svmstudio.project.scenes import Question
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import label, set_style_property, tooltip

FIELD_WIDTH = 7


class QuestionForm(QWidget):
    finished = Signal()
    """The question needs the keyboard no longer."""
    answered = Signal()
    """It was answered correctly, or given up, so the solution need not stay hidden."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self._question: Question | None = None
        self._marked_for: object = None
        self._waiting = False
        """An answer was entered before the solve had ended."""
        self.prompt = label(wrap=True)
        self.feedback = label(wrap=True)
        self.prompt.setStyleSheet("font-weight: 600")
        self.feedback.setAccessibleName("Mark")
        self.field = QLineEdit(placeholderText="Answer (Q)", maxLength=60)
        self.field.setAccessibleName("Your answer")
        self.field.setToolTip(
            tooltip("A whole number, a fraction or a decimal. A decimal is judged as far as it goes.")
        )
        self.check = QPushButton("Check")
        self.tell = QPushButton("Tell me")
        self.field.returnPressed.connect(self._check)
        self.check.clicked.connect(self._check)
        self.tell.clicked.connect(self._tell_answer)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(3)
        for column, widget in enumerate((self.prompt, self.field, self.check, self.tell)):
            grid.addWidget(widget, 0, column)
        grid.addWidget(self.feedback, 1, 0, 1, 4)
        grid.setColumnStretch(0, 1)
        session.refreshed.connect(self._follow)
        session.restyled.connect(self._restyle)
        self._restyle()
        self._follow()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.finished.emit()
        else:
            super().keyPressEvent(event)

    def _restyle(self) -> None:
        self.field.setFixedWidth(FIELD_WIDTH * self._session.theme.text_px)

    def _follow(self) -> None:
        project = self._session.project
        scene = scenes.current(project)
        question = scene_in_notation(scene, project).question if scene else None
        marked_for = (
            project.scene,
            question,
            project.data,
            project.settings,
            project.view.candidates,
            project.view.probe,
            project.view.machine,
            project.view.shown_steps,
        )
        hidden_again = self._session.frame.is_hidden and self.feedback.property("role") == "good"
        # A mark holds for one model only, and a right one would give away an answer that has been hidden since.
        if marked_for != self._marked_for or hidden_again:
            self._marked_for = marked_for
            self._waiting = False
            if question != self._question or hidden_again:
                self.field.clear()
            self._question = question
            self.prompt.setText(question.prompt if question else "")
            self.setVisible(question is not None)
            self._show_feedback("")
        if self._waiting and not self._session.frame.is_behind:
            self._check()

    def _check(self) -> None:
        self._waiting = self._session.frame.is_behind
        if self._waiting or not self._question:
            return
        try:
            if not self.field.text().strip():
                raise DataError("Type your answer first.")
            result = mark(self.field.text(), self._question.quantity, *asked_problem(self._session.frame.revealed()))
        except StudioError as error:
            self._show_feedback(str(error), "warning")
            return
        if result.is_right:
            self._conclude(f"✓ {result.words}")
        else:
            self._show_feedback(f"✗ {result.words}{self._change_warning()}", "bad")
            self.field.selectAll()

    def _tell_answer(self) -> None:
        if self._question:
            try:
                value = value_of(self._question.quantity, *asked_problem(self._session.frame.revealed()))
            except StudioError as error:
                self._show_feedback(str(error), "warning")
                return
            self._conclude(f"It is {show_answer(value)}.")

    def _conclude(self, words: str) -> None:
        project = self._session.project
        explanation = self._question.explanation if self._question and scenes.poses_same_problem(project) else ""
        self.answered.emit()
        self.finished.emit()
        self._show_feedback(f"{words}{self._change_warning()} {explanation}".strip(), "good")

    def _change_warning(self) -> str:
        same = scenes.poses_same_problem(self._session.project)
        return "" if same else " This goes by the model as you have changed it."

    def _show_feedback(self, text: str, role: str | None = None) -> None:
        set_style_property(self.feedback, "role", role)
        self.feedback.setText(text)
        self.feedback.setVisible(bool(text))
