"""The undo stack. Its steps can be taken out and put back, so that each document keeps its own."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject, QSignalBlocker
from PySide6.QtGui import QUndoCommand, QUndoStack

from svmstudio.project.project import Project

UNDO_STEPS = 500

ShowStep = Callable[[Project, Project], None]
"""Takes the project from the first state to the second."""


@dataclass(frozen=True)
class UndoStep:
    text: str
    before: Project
    after: Project


@dataclass(frozen=True)
class UndoHistory:
    steps: tuple[UndoStep, ...] = ()
    done: int = 0
    """How many of the steps have not been undone."""


NO_HISTORY = UndoHistory()


class _StepCommand(QUndoCommand):
    def __init__(self, step: UndoStep, show: ShowStep) -> None:
        super().__init__(step.text)
        self._step = step
        self._show = show

    def undo(self) -> None:
        self._show(self._step.after, self._step.before)

    def redo(self) -> None:
        self._show(self._step.before, self._step.after)


class UndoStack(QUndoStack):
    def __init__(self, parent: QObject, show: ShowStep) -> None:
        super().__init__(parent)
        self.setUndoLimit(UNDO_STEPS)
        self._show = show
        self._steps: list[UndoStep] = []
        self._is_recording = False

    def record(self, text: str, before: Project, after: Project) -> None:
        """Add a step that has already been made."""
        step = UndoStep(text, before, after)
        self._steps = [*self._steps[: self.index()], step][-UNDO_STEPS:]
        self._is_recording = True
        self.push(_StepCommand(step, self._apply))
        self._is_recording = False

    def snapshot(self) -> UndoHistory:
        return UndoHistory(tuple(self._steps), self.index())

    def restore(self, history: UndoHistory) -> None:
        """Replace the steps, and leave the project as it is."""
        self._steps = list(history.steps)
        self._is_recording = True
        with QSignalBlocker(self):
            self.clear()
            for step in history.steps:
                self.push(_StepCommand(step, self._apply))
            self.setIndex(history.done)
        self._is_recording = False
        self.indexChanged.emit(history.done)
        self.undoTextChanged.emit(self.undoText())
        self.redoTextChanged.emit(self.redoText())

    def _apply(self, source: Project, target: Project) -> None:
        # Qt carries out each command as it is pushed.
        if not self._is_recording:
            self._show(source, target)
