"""`show`: the window, in a process of its own, and the way to fetch what is in it."""

import os
from contextlib import suppress
from threading import Condition, Lock, Thread
from typing import Any, get_args

from svmstudio.api.errors import plain_errors
from svmstudio.api.projects import StudioProject, load, points_of
from svmstudio.api.qt_process import QtProcess
from svmstudio.api.subjects import AnyModel, check_unweighted, project_of
from svmstudio.api.tables import RawRows, table_to_fit
from svmstudio.core.dataset import Dataset, Task
from svmstudio.core.errors import SettingError, StudioError
from svmstudio.files.readers.choices import ColumnChoices, default_features
from svmstudio.files.readers.classes import is_quantity
from svmstudio.project.project import Project

# Waits are made in steps of so many seconds, because on Windows Ctrl+C cannot end an endless one.
_WAIT_STEP = 0.2


class StudioWindow:
    """An open window. It outlives the notebook, so that a restart loses no work."""

    def __init__(self, project: Project) -> None:
        self._process = QtProcess("window")
        try:
            self._process.send(project)
            self._process.receive()
        except BaseException as error:
            printed = self._process.finish(kills=True)
            if isinstance(error, StudioError):
                raise RuntimeError(f"{error} In Python, figure(model) needs no display either.") from None
            if isinstance(error, EOFError):
                raise RuntimeError(f"The window could not be started.\n{printed}") from None
            raise
        self._changed = Condition()
        self._sending = Lock()
        self._project = project
        self._fetched: StudioProject | None = None
        self._asked = 0
        self._answered = 0
        self._has_ended = False
        self._failure: str | None = None
        """What the process printed, if it ended without handing over its project."""
        Thread(target=self._listen, daemon=True).start()

    def __repr__(self) -> str:
        return f"<SVM Studio window, {'open' if self.is_open else 'closed'}>"

    @property
    def is_open(self) -> bool:
        return not self._has_ended

    def fetch(self) -> StudioProject:
        """Return the points, settings and model that the window has now, or had when it was closed."""
        with self._sending:
            self._asked += 1
            wanted = self._asked
            self._process.send("fetch")
        self._wait_for_answer(wanted)
        if self._failure is not None:
            raise RuntimeError(
                "The window ended unexpectedly. Open SVM Studio again, and it offers any unsaved work.\n"
                + self._failure
            )
        if self._fetched is None or self._fetched._project != self._project:
            self._fetched = StudioProject(self._project)
        return self._fetched

    def wait(self) -> StudioProject:
        """Wait until the window is closed, and then `fetch`."""
        self._wait_for_answer(None)
        return self.fetch()

    def close(self) -> None:
        """Close the window. `fetch` still works, and File ▸ Reopen closed work has any changes."""
        with self._sending:
            self._process.send("close")
        self._wait_for_answer(None)

    def _wait_for_answer(self, number: int | None) -> None:
        """Wait for the answer to the fetch of this number, or else for the end."""
        with self._changed:
            while not (self._has_ended or (number is not None and self._answered >= number)):
                self._changed.wait(_WAIT_STEP)

    def _listen(self) -> None:
        has_last_project = False
        with suppress(EOFError):
            while True:
                has_last_project, project = self._process.receive()
                with self._changed:
                    self._project = project
                    self._answered += 1
                    self._changed.notify_all()
        printed = self._process.finish()
        with self._changed:
            self._failure = None if has_last_project else printed
            self._has_ended = True
            self._changed.notify_all()


def show(X: AnyModel | RawRows = None, y: Any = None, *, task: Task | None = None) -> StudioWindow:
    """Open the window on a model, a project, a file or points, and return at once. With nothing, the canvas is blank.

    `y` holds the classes or the values, or names a column of X. The `task` is "classify", "regress" or "novelty". It
    is "novelty" where there is no y, and "regress" where y holds measurements.
    """
    is_file = isinstance(X, str | os.PathLike)
    is_model = hasattr(X, "predict") or hasattr(X, "fit")
    if (is_file or is_model) and (y is not None or task is not None):
        raise TypeError("A model or a file has its own data. Give it alone, or give the points: show(X, y).")
    if task not in (None, *get_args(Task)):
        raise ValueError(f"The task must be one of {get_args(Task)}, and {task!r} is not.")
    with plain_errors():
        if is_file or is_model:
            project = project_of(load(X) if is_file else X)
            check_unweighted(project, "Open the points with show(X, y), or draw it with figure(model).")
        elif X is None:
            project = Project.opening(Dataset.empty(task or "classify"))
        else:
            project = Project.opening(_points(X, y, task))
    return StudioWindow(project)


def _points(X: RawRows, y: Any, task: Task | None) -> Dataset:
    table, label = table_to_fit(X, y)
    if label is None and task not in (None, "novelty"):
        raise SettingError("Only novelty detection does without y.")
    task = task or ("novelty" if label is None else "regress" if is_quantity(table.columns[label]) else "classify")
    others = tuple(j for j in range(len(table.columns)) if j != label)
    # An X holds only features. A whole table has them chosen as a file has, since some columns may name its rows.
    is_whole_table = isinstance(y, str) or (y is None and any(column.kind == "text" for column in table.columns))
    chosen = default_features(table, label) if is_whole_table else others
    return points_of(table, ColumnChoices(task, label, chosen, all_classes=True))
