"""The form for one scene: its title and steps, and tabs for its words, layout, labels, question and notes."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QCheckBox, QFormLayout, QHBoxLayout, QLineEdit, QTabWidget, QVBoxLayout, QWidget

from svmstudio.analysis import scenes
from svmstudio.project.project import Project
from svmstudio.project.scenes import Scene
from svmstudio.ui.scenes.label_editor import LabelEditor
from svmstudio.ui.scenes.layout_editor import LayoutEditor
from svmstudio.ui.scenes.markdown_field import MarkdownField, NumberButton, first_slip
from svmstudio.ui.scenes.question_editor import QuestionEditor
from svmstudio.ui.scenes.text import scene_typesetter
from svmstudio.ui.widgets import Choice, TextEntry, button, label
from svmstudio.ui.window import Window

HOW_TO_WRITE = r"**bold**   *italic*   - a list   $\beta_0$   $$x^2$$"
LONGEST_STEP_NAME = 30


class SceneForm(QWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()
        session = window.session
        self._session = session
        self.title = TextEntry("Title", lambda text: self._revise("Rename scene", title=text.strip()))
        self.step = Choice[int]("Step", (), self._go_to_step, "Each click adds a step's words and labels to the scene.")
        tip = "The step also keeps any change that you have made to the points, the model or the view."
        self.add_step = button("Add a step", tip, partial(self._apply, "Add step", scenes.with_new_step))
        self.delete_step = button("Delete step", "", partial(self._apply, "Delete step", scenes.without_step))
        step_row = QHBoxLayout()
        step_row.addWidget(self.step, 1)
        for each in (self.add_step, self.delete_step):
            each.setAutoDefault(False)
            step_row.addWidget(each)
        self.caption = MarkdownField("Caption", "What this step says", self._enter_caption)
        self.suggestion = MarkdownField(
            "The thing to try",
            "Shown below the caption, at the last step",
            lambda text: self._revise_text(suggestion=text),
        )
        self.notes = MarkdownField(
            "Speaker notes", "Only the speaker sees these", lambda text: self._revise_text(notes=text)
        )
        self.follows_notation = QCheckBox("Follow the reader's choice of &notation")
        self.follows_notation.clicked.connect(lambda on: self._revise("Follow the notation", follows_notation=on))
        self.slip = label(role="warning", wrap=True)
        self.layout_tab = LayoutEditor(window, self._revise)
        self.labels = LabelEditor(session)
        self.question = QuestionEditor(session)
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.tabBar().setAccessibleName("Parts of the scene")
        self.tabs.addTab(self._words_tab(), "Words")
        self.tabs.addTab(self.layout_tab, "Layout")
        self.tabs.addTab(self.labels, "Labels")
        self.tabs.addTab(self.question, "Question")
        self.tabs.addTab(self.notes, "Notes")
        for tab in (self.layout_tab, self.labels, self.question):
            tab.installEventFilter(self)
        form = QFormLayout()
        form.addRow("&Title", self.title)
        form.addRow("Step", step_row)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(form)
        column.addWidget(self.tabs, 1)
        column.addWidget(self.slip)
        session.refreshed.connect(self._follow)
        scene_typesetter(session).arrived.connect(self._follow)
        self._follow()

    def finish(self) -> None:
        """Commit whatever is still being typed."""
        for field in (self.caption, self.suggestion, self.notes):
            field.finish()
        for entry in self.findChildren(QLineEdit):
            if entry.isModified():
                entry.editingFinished.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # A field that is hidden drops what was typed, and a click on another tab does not take the focus first.
        if event.type() == QEvent.Type.Hide:
            self.finish()
        return False

    def _words_tab(self) -> QWidget:
        tools = QHBoxLayout()
        tools.addWidget(label(HOW_TO_WRITE, "faint", wrap=True), 1)
        tools.addWidget(NumberButton(self._session, self._insert))
        tab = QWidget()
        column = QVBoxLayout(tab)
        column.addWidget(self.caption, 3)
        column.addLayout(tools)
        column.addWidget(label("The thing to try"))
        column.addWidget(self.suggestion, 1)
        column.addWidget(self.follows_notation)
        self.suggestion.setMinimumHeight(3 * self._session.theme.text_px)
        return tab

    def _insert(self, written: str) -> None:
        self.caption.insertPlainText(written)
        self.caption.finish()
        self.caption.setFocus()

    def _apply(self, text: str, change: Callable[[Project], Project]) -> None:
        self.finish()
        self._session.edit(text, change)

    def _go_to_step(self, step: int) -> None:
        self._apply(f"Go to step {step + 1}", lambda project: scenes.at_step(project, step))

    def _revise(self, text: str, **changes: Any) -> None:
        if self._session.project.scenes:
            self._session.edit(text, lambda project: scenes.revised(project, **changes))

    def _revise_text(self, **changes: str) -> None:
        self._revise("Edit the scene's words", **changes)

    def _enter_caption(self, text: str) -> None:
        if self._session.project.scenes:
            self._session.edit("Edit caption", lambda project: scenes.revised_step(project, caption=text))

    def _follow(self) -> None:
        project = self._session.project
        scene = scenes.current(project)
        step = scenes.current_step(project)
        if self._session.in_gesture:
            return
        self.setEnabled(scene is not None)
        self.title.show_text(scene.title if scene else "")
        self.caption.show_text(step.caption if step else "", (project.scene, project.step))
        self.suggestion.show_text(scene.suggestion if scene else "", project.scene)
        self.notes.show_text(scene.notes if scene else "", project.scene)
        self.follows_notation.setChecked(bool(scene and scene.follows_notation))
        captions = [scene.caption, *(each.caption for each in scene.steps)] if scene else []
        self.step.set_options(
            (index, f"{index + 1} of {len(captions)}   {' '.join(caption[:LONGEST_STEP_NAME].split())}")
            for index, caption in enumerate(captions)
        )
        self.step.show_value(project.step)
        self.delete_step.setEnabled(project.step > 0)
        self.slip.setText(first_slip(self._session, *_texts_to_check(scene, project.step)) if scene else "")
        self.slip.setVisible(bool(self.slip.text()))
        self.layout_tab.follow()
        self.labels.follow()


def _texts_to_check(scene: Scene, step: int) -> list[str]:
    """Return all the Markdown that goes with this step."""
    question = None if step < len(scene.steps) else scene.question
    asked = [question.prompt, *question.choices, question.explanation] if question else []
    return [scene.words_at(step), scene.suggestion, *asked, scene.notes]
