"""The form for one scene's words, controls and question."""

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
from svmstudio.core.formulations.registry import FORMULATIONS
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.project.scenes import Control, Scene, control_ids
from svmstudio.ui.scenes.question_editor import QuestionEditor
from svmstudio.ui.widgets import TextEntry, label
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
        self.question = QuestionEditor(session)
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow("&Title", self.title)
        form.addRow("C&aption", self.caption)
        form.addRow("Controls", boxes)
        form.addRow(
            "", label("These are offered when presenting. With none ticked, all that apply are.", "faint", wrap=True)
        )
        form.addRow(self.question)
        session.refreshed.connect(self._follow)
        self._follow()

    @property
    def _scene(self) -> Scene | None:
        return scenes.current(self._session.project)

    def finish(self) -> None:
        """Commit whatever is still being typed."""
        if self._typing.isActive():
            self._commit_caption()
        if self.title.isModified():
            self.title.editingFinished.emit()
        self.question.finish()

    def _revise(self, text: str, **changes: Any) -> None:
        if self._scene:
            self._session.edit(text, lambda project: scenes.revised(project, **changes))

    def _commit_caption(self) -> None:
        self._typing.stop()
        self._revise("Edit caption", caption=self.caption.toPlainText())

    def _commit_controls(self) -> None:
        self._revise("Choose controls", controls=tuple(name for name, box in self.controls.items() if box.isChecked()))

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
