"""The form for one scene's words, controls and question."""

import re
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QGridLayout,
    QPlainTextEdit,
    QWidget,
)

from svmstudio.analysis import scenes
from svmstudio.analysis.frame import FrameStatus
from svmstudio.analysis.questions import QUANTITIES, asked_problem, parse_quantity, show_answer, value_of
from svmstudio.core.errors import StudioError
from svmstudio.core.formulations.registry import FORMULATIONS
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.project.scenes import Control, Question, Scene, control_ids
from svmstudio.ui.widgets import Choice, TextEntry, label, set_style_property
from svmstudio.ui.window import Window

# Any other control stands for a parameter, and has that parameter's title.
FIXED_CONTROL_TITLES: dict[Control, str] = {
    "tools": "Point tools",
    "kernel": "Kernel",
    "formula": "Typed kernel",
    "feature_map": "Feature map",
    "hard_margin": "Hard margin",
    "slack_exponent": "Exponent k",
    "scaling": "Scaling",
}
# A pause in typing this long ends one undo step of the caption.
TYPING_PAUSE_MS = 800


def _control_title(name: Control) -> str:
    if name in FIXED_CONTROL_TITLES:
        return FIXED_CONTROL_TITLES[name]
    parameters = (kind.parameter(name) for kind in (*KERNELS.values(), *FORMULATIONS.values()))
    return next(parameter.title for parameter in parameters if parameter)


class SceneForm(QWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()
        session = window.session
        self._session = session
        self.title = TextEntry("Title", lambda text: self._revise("Rename scene", title=text.strip()))
        self.caption = QPlainTextEdit(tabChangesFocus=True, undoRedoEnabled=False)
        self.caption.setAccessibleName("Caption")
        self._shown_caption: object = None
        self._typing = QTimer(self, singleShot=True, interval=TYPING_PAUSE_MS)
        self._typing.timeout.connect(self._commit_caption)
        self.caption.textChanged.connect(self._typing.start)
        self.controls = {name: QCheckBox(_control_title(name)) for name in control_ids()}
        boxes = QGridLayout()
        for place, box in enumerate(self.controls.values()):
            box.clicked.connect(self._commit_controls)
            boxes.addWidget(box, place // 3, place % 3)
        options = [(None, "Nothing"), *((name, quantity.title) for name, quantity in QUANTITIES.items())]
        self.quantity = Choice[str | None]("What the question asks for", options, self._ask_for)
        self.points = TextEntry(
            "Point numbers", self._commit_points, "The numbers of the points, with spaces between them."
        )
        self.prompt = TextEntry("Question", lambda text: self._revise_question(prompt=text.strip()))
        tip = "Shown once the question has been answered."
        self.explanation = TextEntry("Explanation", lambda text: self._revise_question(explanation=text.strip()), tip)
        self.answer = label(wrap=True)
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow("&Title", self.title)
        form.addRow("C&aption", self.caption)
        form.addRow("Controls", boxes)
        form.addRow(
            "", label("These are offered when presenting. With none ticked, all that apply are.", "faint", wrap=True)
        )
        form.addRow("Ask &for", self.quantity)
        form.addRow("P&oints", self.points)
        form.addRow("&Question", self.prompt)
        form.addRow("E&xplanation", self.explanation)
        form.addRow("", self.answer)
        session.refreshed.connect(self._follow)
        self._follow()

    @property
    def _scene(self) -> Scene | None:
        return scenes.current(self._session.project)

    def finish(self) -> None:
        """Commit whatever is still being typed."""
        if self._typing.isActive():
            self._commit_caption()
        for entry in (self.title, self.points, self.prompt, self.explanation):
            if entry.isModified():
                entry.editingFinished.emit()

    def _revise(self, text: str, **changes: Any) -> None:
        if self._scene:
            self._session.edit(text, lambda project: scenes.revised(project, **changes))

    def _revise_question(self, **changes: str) -> None:
        if self._scene and self._scene.question:
            self._revise("Edit question", question=replace(self._scene.question, **changes))

    def _commit_caption(self) -> None:
        self._typing.stop()
        self._revise("Edit caption", caption=self.caption.toPlainText())

    def _commit_controls(self) -> None:
        self._revise("Choose controls", controls=tuple(name for name, box in self.controls.items() if box.isChecked()))

    def _commit_points(self, text: str) -> None:
        self._set_question(*parse_quantity(f"{self.quantity.value} {text.replace(',', ' ')}"))

    def _ask_for(self, name: str | None) -> None:
        if name is None:
            self._revise("Remove question", question=None)
            return
        project = self._session.project
        suggested_points = [*project.view.selection, *project.data.ids[:2].tolist(), 1, 2]
        self._set_question(name, suggested_points[: QUANTITIES[name].points])

    def _set_question(self, name: str, numbers: list[int]) -> None:
        """Ask for this quantity. The prompt is generated from it, unless the author has written one."""
        scene = self._scene
        question = scene.question if scene and scene.question else Question("", "")
        title = QUANTITIES[name].title
        points = f" ({' and '.join(map(str, numbers))})" if numbers else ""
        is_generated = not question.prompt or any(
            re.fullmatch(re.escape(quantity.title) + r"( \(\d+( and \d+)?\))?\?", question.prompt)
            for quantity in QUANTITIES.values()
        )
        prompt = f"{title}{points}?" if is_generated else question.prompt
        self._revise(
            "Ask a question", question=replace(question, prompt=prompt, quantity=" ".join([name, *map(str, numbers)]))
        )

    def _follow(self) -> None:
        scene = self._scene
        project = self._session.project
        if self._session.in_gesture:
            return
        self.setEnabled(scene is not None)
        self.title.show_text(scene.title if scene else "")
        caption = scene.caption if scene else ""
        if self._shown_caption != (project.scene, caption):
            self._shown_caption = project.scene, caption
            if caption != self.caption.toPlainText():
                self.caption.setPlainText(caption)
            self._typing.stop()
        for name, box in self.controls.items():
            box.setChecked(scene is not None and name in scene.controls)
        self._show_question(scene.question if scene else None)

    def _show_question(self, question: Question | None) -> None:
        name, _, numbers = question.quantity.partition(" ") if question else (None, "", "")
        self.quantity.show_value(name)
        self.points.show_text(numbers)
        self.points.setEnabled(name in QUANTITIES and QUANTITIES[name].points > 0)
        self.prompt.show_text(question.prompt if question else "")
        self.explanation.show_text(question.explanation if question else "")
        for entry in (self.prompt, self.explanation):
            entry.setEnabled(question is not None)
        frame = self._session.frame
        role = "faint"
        words = "The answer is read from the model." if question else ""
        if question and (frame.status is FrameStatus.CURRENT or frame.is_unfinished):
            try:
                value = value_of(question.quantity, *asked_problem(frame))
                words = f"The model on show gives {show_answer(value)}."
            except StudioError as error:
                words = str(error)
                role = "warning"
        self.answer.setText(words)
        set_style_property(self.answer, "role", role)
