"""Steps through scenes and lessons. Every step within a project can be undone."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from svmstudio.analysis import scenes
from svmstudio.core.errors import StudioError
from svmstudio.lessons.catalogue import build_lesson
from svmstudio.project.project import Project
from svmstudio.ui.window import Window


class ScenePlayer(QObject):
    leaving = Signal()
    """The scene is about to change: anything still being typed must be committed to this one."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._session = window.session

    def go_to(self, index: int, step: int = 0) -> None:
        self.finish_editing()
        before = self._session.project
        self._session.commit(scenes.stepped(before, index, step), f"Go to scene {index + 1}")
        if scenes.is_changed(before):
            self._session.noticed.emit(f"Your changes are kept with scene {before.scene + 1}.")

    def apply(self, text: str, change: Callable[[Project], Project]) -> None:
        self.finish_editing()
        self._session.edit(text, change)

    def capture(self) -> None:
        self.apply("Capture scene", scenes.captured)
        self._session.noticed.emit(f"Captured as scene {self._session.project.scene + 1}.")

    def start_lesson(self, name: str | None, then: Callable[[], object] | None = None) -> None:
        if name is None:
            return
        self.finish_editing()
        try:
            lesson = build_lesson(name)
        except StudioError as error:
            self._window.warn("Lessons", f"{error}\n\nInstalling SVM Studio again will bring the lessons back.")
            return
        self._window.documents.visit(lesson, then)

    def finish_editing(self) -> None:
        window = self._window
        session = self._session
        self.leaving.emit()
        # A field commits what was typed when it loses the focus. On the canvas, the one-letter keys work again too.
        window.canvas.setFocus()
        if session.in_gesture:
            session.commit(session.project, "Edit")
