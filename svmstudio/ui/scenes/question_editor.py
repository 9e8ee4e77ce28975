"""The form for a scene's question, which warns when the scene shows the answer."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QFormLayout, QHBoxLayout, QRadioButton, QVBoxLayout, QWidget

from svmstudio.analysis import scenes
from svmstudio.analysis.frame import FrameStatus
from svmstudio.analysis.giveaways import giveaways, is_cured_by_hiding, with_answer_hidden
from svmstudio.analysis.questions import QUANTITIES, asked_problem, parse_quantity, show_answer, value_of
from svmstudio.core.errors import SettingError, StudioError
from svmstudio.project.scenes import CHOICE_LETTERS, Question
from svmstudio.ui.scenes.markdown_field import suggested_points
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import Choice, TextEntry, button, label, set_style_property, tooltip

MULTIPLE_CHOICE = "choices"
FIRST_CHOICES = ("Yes", "No")


class QuestionEditor(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.quantity = Choice[str | None]("What the question asks for", (), self._ask_for)
        self.points = TextEntry(
            "Point numbers", self._commit_points, "The numbers of the points, with spaces between them."
        )
        self.prompt = TextEntry("Question", lambda text: self._revise(prompt=text.strip()))
        self.choices = [
            TextEntry(f"Choice {letter}", partial(self._commit_choice, index), "Empty a choice to remove it.")
            for index, letter in enumerate(CHOICE_LETTERS)
        ]
        self.right = [QRadioButton(letter) for letter in CHOICE_LETTERS]
        tip = "Shown once the question has been answered."
        self.explanation = TextEntry("Explanation", lambda text: self._revise(explanation=text.strip()), tip)
        self.answer = label(wrap=True)
        self.warning = label(role="warning", wrap=True)
        self.hide_button = button("Hide the solution", "The scene starts hidden, and a click reveals it.", self._hide)
        self.hide_button.setAutoDefault(False)
        self._form = QFormLayout()
        column = QVBoxLayout(self)
        column.addLayout(self._form)
        column.addStretch()
        self._form.addRow("Ask &for", self.quantity)
        self._form.addRow("P&oints", self.points)
        self._form.addRow("&Question", self.prompt)
        for index, (radio, entry) in enumerate(zip(self.right, self.choices, strict=True)):
            radio.setAccessibleName(f"{radio.text()} is right")
            radio.setToolTip(tooltip("Mark this as the right answer."))
            radio.clicked.connect(lambda _=False, index=index: self._revise(correct=index))
            entry.setPlaceholderText("Another choice")
            self._form.addRow(radio, entry)
        self._form.addRow("E&xplanation", self.explanation)
        self._form.addRow("", self.answer)
        row = QHBoxLayout()
        row.addWidget(self.warning, 1)
        row.addWidget(self.hide_button)
        self._form.addRow("", row)
        session.refreshed.connect(self._follow)
        self._follow()

    @property
    def _question(self) -> Question | None:
        scene = scenes.current(self._session.project)
        return scene.question if scene else None

    def _set(self, text: str, question: Question | None) -> None:
        if self._session.project.scenes:
            self._session.edit(text, lambda project: scenes.revised(project, question=question))

    def _revise(self, **changes: Any) -> None:
        if self._question:
            self._set("Edit question", replace(self._question, **changes))

    def _hide(self) -> None:
        self._session.edit("Hide the solution", with_answer_hidden)

    def _commit_points(self, text: str) -> None:
        self._ask_for_quantity(*parse_quantity(f"{self.quantity.value} {text.replace(',', ' ')}"))

    def _commit_choice(self, index: int, text: str) -> None:
        if not (question := self._question):
            return
        typed = (text.strip(),) if text.strip() else ()
        if not typed and index == question.correct:
            raise SettingError("This is the right answer. Mark another before you remove it.")
        correct = question.correct - (not typed and index < question.correct)
        self._revise(choices=(*question.choices[:index], *typed, *question.choices[index + 1 :]), correct=correct)

    def _ask_for(self, name: str | None) -> None:
        if name is None:
            self._set("Remove question", None)
        elif name == MULTIPLE_CHOICE:
            self._ask("Which is right?", choices=FIRST_CHOICES)
        else:
            self._ask_for_quantity(name, suggested_points(self._session.project, QUANTITIES[name].points))

    def _ask_for_quantity(self, name: str, numbers: Sequence[int]) -> None:
        points = f" ({' and '.join(map(str, numbers))})" if numbers else ""
        prompt = f"{self._session.say(QUANTITIES[name].title)}{points}?"
        self._ask(prompt, quantity=" ".join([name, *map(str, numbers)]))

    def _ask(self, usual_prompt: str, quantity: str = "", choices: tuple[str, ...] = ()) -> None:
        """Ask another kind of question. The prompt and the explanation stay if the author has written them."""
        earlier = self._question or Question("")
        titles = ["Which is right", *(each.title for each in QUANTITIES.values())]
        usual = "|".join(re.escape(words) for title in titles for words in (title, self._session.say(title)))
        is_generated = not earlier.prompt or re.fullmatch(rf"({usual})( \(\d+( and \d+)?\))?\?", earlier.prompt)
        prompt = usual_prompt if is_generated else earlier.prompt
        self._set("Ask a question", Question(prompt, quantity, earlier.explanation, choices))

    def _follow(self) -> None:
        if self._session.in_gesture:
            return
        question = self._question
        choices = question.choices if question else ()
        name, _, numbers = question.quantity.partition(" ") if question else (None, "", "")
        quantities = [(name, self._session.say(quantity.title)) for name, quantity in QUANTITIES.items()]
        self.quantity.set_options([(None, "Nothing"), (MULTIPLE_CHOICE, "One of several choices"), *quantities])
        self.quantity.show_value(MULTIPLE_CHOICE if choices else name)
        self.points.show_text(numbers)
        self._form.setRowVisible(self.points, name in QUANTITIES and QUANTITIES[name].points > 0)
        self.prompt.show_text(question.prompt if question else "")
        self.explanation.show_text(question.explanation if question else "")
        for entry in (self.prompt, self.explanation):
            self._form.setRowVisible(entry, question is not None)
        for index, (radio, entry) in enumerate(zip(self.right, self.choices, strict=True)):
            entry.show_text(choices[index] if index < len(choices) else "")
            radio.setEnabled(index < len(choices))
            self._form.setRowVisible(entry, bool(choices) and index <= len(choices))
        if question:
            self.right[question.correct].setChecked(True)
        self._show_answer(question)
        self._show_warning()

    def _show_answer(self, question: Question | None) -> None:
        frame = self._session.frame
        role = "faint"
        words = "The answer is read from the model." if question else ""
        if question and question.choices:
            words = "Mark the right answer by its letter."
        elif question and (frame.status is FrameStatus.CURRENT or frame.is_unfinished):
            try:
                value = value_of(question.quantity, *asked_problem(frame))
                words = f"The model on show gives {show_answer(value)}."
            except StudioError as error:
                words = self._session.say(str(error))
                role = "warning"
        self.answer.setText(words)
        set_style_property(self.answer, "role", role)

    def _show_warning(self) -> None:
        frame = self._session.frame
        places = giveaways(frame)
        self.warning.setText(f"The answer is on screen: see {' and '.join(places)}." if places else "")
        self.hide_button.setVisible(bool(places) and is_cured_by_hiding(frame))
