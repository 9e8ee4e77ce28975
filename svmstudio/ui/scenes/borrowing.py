"""The dialog that takes scenes from a built-in lesson, or from a saved one."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QHBoxLayout, QListWidget, QListWidgetItem, QVBoxLayout

from svmstudio.analysis.lesson_writing import with_scenes_added
from svmstudio.core.errors import StudioError
from svmstudio.files.project.project_file import SUFFIX
from svmstudio.lessons.catalogue import LESSONS
from svmstudio.lessons.notation import scene_in_notation
from svmstudio.project.project import Project
from svmstudio.project.scenes import Scene
from svmstudio.ui.documents.dialogs import ask_source
from svmstudio.ui.scenes.player import ScenePlayer
from svmstudio.ui.widgets import Choice, button, label
from svmstudio.ui.window import Window
from svmstudio.worker.projects import read_project_isolated


class BorrowDialog(QDialog):
    def __init__(self, window: Window, player: ScenePlayer) -> None:
        super().__init__(window)
        self.setWindowTitle("Add scenes from another lesson")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._window = window
        self._player = player
        self._scenes: tuple[Scene, ...] = ()
        self._files: dict[str, Project] = {}
        self._is_open = True
        self.lesson = Choice[str]("Lesson", self._sources(), self._choose)
        self.file = button("From a file…", "Take scenes from a lesson that you have saved.", self._ask_for_file)
        self.file.setAutoDefault(False)
        self.list = QListWidget()
        self.list.setAccessibleName("Scenes to add")
        self.list.itemChanged.connect(self._count_ticked)
        self.problem = label(role="bad", wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.add = buttons.addButton("Add", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self._add)
        buttons.rejected.connect(self.reject)
        top = QHBoxLayout()
        top.addWidget(self.lesson, 1)
        top.addWidget(self.file)
        column = QVBoxLayout(self)
        column.addLayout(top)
        column.addWidget(label("Tick the scenes to add. They go after the present one.", "faint", wrap=True))
        column.addWidget(self.list)
        column.addWidget(self.problem)
        column.addWidget(buttons)
        self.resize(QSize(38, 28) * window.session.theme.text_px)
        self._choose(self.lesson.value)

    def done(self, result: int) -> None:
        self._is_open = False
        super().done(result)

    def _sources(self) -> list[tuple[str, str]]:
        built_in = [(name, f"{number}.  {lesson.title}") for number, (name, lesson) in enumerate(LESSONS.items(), 1)]
        return [*((path, Path(path).name) for path in self._files), *built_in]

    def _choose(self, source: str) -> None:
        def show(scenes: tuple[Scene, ...], problem: str = "This project has no scenes.") -> None:
            if self._is_open and self.lesson.value == source:
                self._list(scenes, "" if scenes else problem)

        if source in self._files:
            show(self._files[source].scenes)
        else:
            self._list((), "")
            self._player.fetch_lesson(source, lambda lesson: show(lesson.scenes), lambda error: show((), str(error)))

    def _ask_for_file(self) -> None:
        ask_source(self, "Choose a lesson", [f"Projects (*{SUFFIX})"], self._read)

    def _read(self, path: Path) -> None:
        def show(lesson: Project) -> None:
            if self._is_open:
                self._files[str(path)] = lesson
                self.lesson.set_options(self._sources())
                self.lesson.show_value(str(path))
                self._choose(str(path))

        def explain(error: StudioError) -> None:
            if self._is_open:
                self._list(self._scenes, str(error))

        self._window.documents.files.submit(partial(read_project_isolated, path), show, explain)

    def _list(self, scenes: tuple[Scene, ...], problem: str) -> None:
        self._scenes = scenes
        self.list.clear()
        for number, scene in enumerate(scenes, 1):
            item = QListWidgetItem(f"{number}.  {scene_in_notation(scene, self._window.session.project).shown_title}")
            item.setCheckState(Qt.CheckState.Unchecked)
            self.list.addItem(item)
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        self._count_ticked()

    def _ticked(self) -> list[Scene]:
        return [
            self._scenes[row]
            for row in range(self.list.count())
            if self.list.item(row).checkState() == Qt.CheckState.Checked
        ]

    def _count_ticked(self) -> None:
        self.add.setEnabled(bool(self._ticked()))

    def _add(self) -> None:
        ticked = self._ticked()
        self.accept()
        self._player.apply("Add scenes", lambda project: with_scenes_added(project, ticked))
