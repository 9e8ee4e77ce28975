"""A scene's question: the prompt, a field or choices for the answer, and the mark."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLineEdit, QPushButton, QVBoxLayout, QWidget

from svmstudio.analysis import scenes
from svmstudio.analysis.frame import FrameStatus
from svmstudio.analysis.questions import answer_in_words, asked_problem, mark, show_answer, value_of
from svmstudio.core.errors import DataError, StudioError
from svmstudio.lessons.notation import scene_in_notation
from svmstudio.project.scenes import CHOICE_LETTERS, Question
from svmstudio.ui.scenes.choice_list import QUESTION_SIZE, QUESTION_SIZE_ALONE, ChoiceList
from svmstudio.ui.scenes.text import SceneText
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import label, set_style_property, tooltip

# In text heights: the field's width, and the least in which it stands beside the prompt.
FIELD_WIDTH = 7
ONE_ROW_WIDTH = 38


class QuestionForm(QWidget):
    """It appears with the scene's last step."""

    finished = Signal()
    """The question needs the keyboard no longer."""
    answered = Signal()
    """It was answered correctly, or given up, so the solution need not stay hidden."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self.is_answered = False
        self._is_told = False
        """The answer was given away, so it follows any change to the model."""
        self._question: Question | None = None
        self._scene = 0
        self._size = QUESTION_SIZE
        self._was_hidden = False
        self._marked_for: object = None
        self._waiting: Callable[[], None] | None = None
        """What to do once the solve has ended."""
        self.prompt = SceneText(session, bold=True, size=QUESTION_SIZE)
        self.feedback = label(wrap=True)
        self.explanation = SceneText(session, size=QUESTION_SIZE)
        self.feedback.setAccessibleName("Mark")
        self.choices = ChoiceList(session)
        self.field = QLineEdit(placeholderText="Answer (Q)", maxLength=60)
        self.field.setAccessibleName("Your answer")
        self.field.setToolTip(
            tooltip("A whole number, a fraction or a decimal. A decimal is checked to the digits that you type.")
        )
        self.check = QPushButton("Check")
        self.tell = QPushButton("Show answer")
        self.choices.chosen.connect(self._choose)
        self.field.returnPressed.connect(self._check)
        self.check.clicked.connect(self._check)
        self.tell.clicked.connect(self.tell_answer)
        self.entry = QWidget()
        """The row in which a number is typed."""
        row = QHBoxLayout(self.entry)
        row.setContentsMargins(0, 0, 0, 0)
        for widget in (self.field, self.check, self.tell):
            row.addWidget(widget)
        row.addStretch()
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(5)
        self._asking = QBoxLayout(QBoxLayout.Direction.TopToBottom)
        self._asking.addWidget(self.prompt, 1)
        self._asking.addWidget(self.entry)
        column.addLayout(self._asking)
        for part in (self.choices, self.feedback, self.explanation):
            column.addWidget(part)
        session.refreshed.connect(self._follow)
        session.restyled.connect(self._restyle)
        session.opened.connect(self.ask_again)
        self.hide()
        self._restyle()
        self._follow()

    def take_keyboard(self) -> None:
        (self.choices if self.choices.isVisible() else self.field).setFocus(Qt.FocusReason.ShortcutFocusReason)

    def tell_answer(self) -> None:
        if self._question:
            self.is_answered = True
            self._is_told = True
            self.answered.emit()
            self.finished.emit()
            self._state_answer()

    def ask_again(self) -> None:
        self.is_answered = False
        self._is_told = False
        self._waiting = None
        self.field.clear()
        self.choices.show_marks({})
        self._show_feedback("")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.finished.emit()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_wide = self.width() >= ONE_ROW_WIDTH * self._session.theme.text_px
        self._asking.setDirection(QBoxLayout.Direction.LeftToRight if is_wide else QBoxLayout.Direction.TopToBottom)

    def _restyle(self) -> None:
        text_px = self._session.theme.text_px
        self.field.setMaximumWidth(FIELD_WIDTH * text_px)
        self.feedback.setStyleSheet(f"font-weight: 600; font-size: {round(self._size * text_px)}px")

    def _set_size(self, size: float) -> None:
        if size != self._size:
            self._size = size
            for part in (self.prompt, self.choices, self.explanation):
                part.set_size(size)
            self._restyle()

    def _follow(self) -> None:
        project = self._session.project
        scene = scenes.current(project)
        question = scene_in_notation(scene, project).question if scene and not scenes.steps_left(project) else None
        self._set_size(QUESTION_SIZE_ALONE if scene and scenes.shown_layout(project) == "text" else QUESTION_SIZE)
        is_hidden = self._session.frame.is_hidden
        hidden_again = is_hidden and not self._was_hidden
        self._was_hidden = is_hidden
        if (project.scene, question) != (self._scene, self._question) or (hidden_again and self.is_answered):
            self._scene = project.scene
            self._pose(question)
        view = project.view
        marked_for = (project.data, project.settings, view.candidates, view.probe, view.machine, view.shown_steps)
        # The mark of a number holds for one model only.
        if question and not question.choices and marked_for != self._marked_for:
            self.is_answered = self._is_told
            self._waiting = self._state_answer if self._is_told else None
            self._show_feedback("")
        self._marked_for = marked_for
        if self._waiting and not self._session.in_gesture:
            self._waiting()

    def _pose(self, question: Question | None) -> None:
        self._question = question
        self.prompt.show_markdown(question.prompt if question else "")
        self.choices.show_choices(question.choices if question else ())
        self.ask_again()
        self.setVisible(question is not None)

    def _must_wait(self, then: Callable[[], None]) -> bool:
        """Return whether the model is still being solved, in which case `then` is called later."""
        self._waiting = then if self._session.frame.revealed().status is FrameStatus.UPDATING else None
        return self._waiting is not None

    def _choose(self, index: int) -> None:
        if not self._question or self.is_answered:
            return
        if index == self._question.correct:
            self.choices.show_marks({index: "good"})
            self._accept("Right.")
        else:
            self.choices.show_marks({index: "bad"})
            self._show_feedback(f"✗ Not {CHOICE_LETTERS[index]}. Try again.", "bad")

    def _check(self) -> None:
        if not self._question or self._must_wait(self._check):
            return
        try:
            if not self.field.text().strip():
                raise DataError("Type your answer first.")
            result = mark(self.field.text(), self._question.quantity, *asked_problem(self._session.frame.revealed()))
        except StudioError as error:
            self._show_feedback(str(error), "warning")
            return
        if result.is_right:
            self._accept(result.words)
        else:
            self._show_feedback(f"✗ {result.words}{self._change_warning()}", "bad")
            self.field.selectAll()

    def _accept(self, words: str) -> None:
        self.is_answered = True
        self.answered.emit()
        self.finished.emit()
        self._show_feedback(f"✓ {words}{self._change_warning()}", "good")

    def _state_answer(self) -> None:
        question = self._question
        if question and question.choices:
            self.choices.show_marks({question.correct: "good"})
            self._show_feedback(answer_in_words(question, self._session.frame), "good")
        elif question and not self._must_wait(self._state_answer):
            try:
                value = value_of(question.quantity, *asked_problem(self._session.frame.revealed()))
            except StudioError as error:
                self._show_feedback(str(error), "warning")
            else:
                self._show_feedback(f"It is {show_answer(value)}.{self._change_warning()}", "good")

    def _is_as_written(self) -> bool:
        """Return whether the explanation holds. That of a choice does not depend on the model on show."""
        return bool(self._question and self._question.choices) or scenes.poses_same_problem(self._session.project)

    def _change_warning(self) -> str:
        return "" if self._is_as_written() else " This answer is for the model as you have changed it."

    def _show_feedback(self, text: str, role: str | None = None) -> None:
        question = self._question
        explanation = question.explanation if question and role == "good" and self._is_as_written() else ""
        set_style_property(self.feedback, "role", role)
        self.feedback.setText(self._session.say(text))
        self.feedback.setVisible(bool(text))
        self.explanation.show_markdown(explanation)
        self.explanation.setVisible(bool(explanation))
        self.entry.setVisible(bool(question and not question.choices) and not self._is_told)
