"""Steps through scenes and lessons. Every step within a project can be undone."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from svmstudio.analysis import scenes
from svmstudio.core.errors import StudioError
from svmstudio.lessons.catalogue import build_lesson, lesson_after
from svmstudio.project.project import Project
from svmstudio.ui.window import Window


class ScenePlayer(QObject):
    leaving = Signal()
    """The scene is about to change: anything still being typed must be committed to this one."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._session = window.session

    def step(self, by: int) -> None:
        project = self._session.project
        page = self._window.sidebar.page
        if page and page.isVisible() and page.advance(by):
            return
        if 0 <= project.scene + by < len(project.scenes):
            self.go_to(project.scene + by)
        elif not project.scenes:
            self._session.noticed.emit("There are no scenes here. Capture some, or start a lesson.")
        elif by > 0 and lesson_after(project):
            self._session.noticed.emit("That was the last scene. Ctrl+Page Down starts the next lesson.")
        else:
            self._session.noticed.emit(f"This is the {'last' if by > 0 else 'first'} scene.")

    def go_to(self, index: int) -> None:
        self._finish_editing()
        before = self._session.project
        self._session.commit(scenes.stepped(before, index), f"Go to scene {index + 1}")
        if scenes.is_changed(before):
            self._session.noticed.emit(f"Your changes are kept with scene {before.scene + 1}.")

    def apply(self, text: str, change: Callable[[Project], Project]) -> None:
        self._finish_editing()
        self._session.edit(text, change)

    def capture(self) -> None:
        self.apply("Capture scene", scenes.captured)
        self._session.noticed.emit(f"Captured as scene {self._session.project.scene + 1}.")

    def start_lesson(self, name: str | None) -> None:
        if name is None:
            return
        self._finish_editing()
        try:
            lesson = build_lesson(name)
        except StudioError as error:
            self._window.warn("Lessons", f"{error}\n\nInstalling SVM Studio again will bring the lessons back.")
            return
        self._window.documents.visit(lesson)

    def _finish_editing(self) -> None:
        window = self._window
        session = self._session
        self.leaving.emit()
        # A field commits what was typed when it loses the focus. On the canvas, the one-letter keys work again too.
        window.canvas.setFocus()
        if session.in_gesture:
            session.commit(session.project, "Edit")
