"""Steps through scenes and lessons. Every step within a project can be undone."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from svmstudio.analysis import scenes
from svmstudio.core.errors import StudioError
from svmstudio.lessons.catalogue import LESSONS, build_lesson
from svmstudio.project.project import Project
from svmstudio.ui.runner import Runner
from svmstudio.ui.window import Window
from svmstudio.worker import jobs


class ScenePlayer(QObject):
    leaving = Signal()
    """The scene is about to change: anything still being typed must be committed to this one."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._session = window.session
        self._runner = Runner(self)
        self._session.opened.connect(self._runner.cancel)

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
        window = self._window
        self.fetch_lesson(
            name,
            lambda lesson: window.documents.visit(lesson, then),
            lambda error: window.warn(
                "Lessons", f"{error}\n\nInstalling SVM Studio again will bring the lessons back."
            ),
        )

    def fetch_lesson(self, name: str, done: Callable[[Project], object], failed: Callable[[Exception], object]) -> None:
        """Build a lesson, in a worker if that would pause the window. One that was still being built is dropped."""
        self._runner.cancel()
        if LESSONS[name].counts_words:
            self._session.noticed.emit("Counting the words…")
            self._runner.submit(jobs.call, build_lesson, name, done=done, failed=failed)
            return
        try:
            lesson = build_lesson(name)
        except StudioError as error:
            failed(error)
        else:
            done(lesson)

    def finish_editing(self) -> None:
        window = self._window
        session = self._session
        self.leaving.emit()
        # A field commits what was typed when it loses the focus. On the canvas, the one-letter keys work again too.
        window.canvas.setFocus()
        if session.in_gesture:
            session.commit(session.project, "Edit")
