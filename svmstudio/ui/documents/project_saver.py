"""Writes a document to its project file, without ever replacing another program's changes unasked."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from svmstudio.core.errors import SaveError, StudioError
from svmstudio.files.project.project_file import write_project
from svmstudio.ui.documents.dialogs import ask, show_warning
from svmstudio.ui.documents.document import Document, FileStamp, stamp_of
from svmstudio.ui.documents.file_queue import FileQueue
from svmstudio.ui.documents.preferences import remember_file


class _ChangedOnDiskError(SaveError):
    pass


class ProjectSaver(QObject):
    saved = Signal(Path)

    def __init__(self, window: QWidget, files: FileQueue) -> None:
        super().__init__(window)
        self._window = window
        self._files = files

    def write(
        self,
        document: Document,
        path: Path,
        expected: FileStamp,
        then: Callable[[], object],
        save_elsewhere: Callable[[], object],
    ) -> None:
        """Save, unless the file is no longer the `expected` one. With None, whatever is there is replaced."""
        project = document.project

        def write() -> FileStamp:
            if expected and stamp_of(path) not in (expected, None):
                raise _ChangedOnDiskError(f"“{path.name}” has been changed by another window or program.")
            write_project(path, project)
            remember_file(path)
            return stamp_of(path)

        def finish(stamp: FileStamp) -> None:
            document.path = path
            document.stamp = stamp
            document.saved = project
            document.had_changed = False
            self.saved.emit(path)
            then()

        def fail(error: StudioError) -> None:
            if isinstance(error, _ChangedOnDiskError):
                ask(
                    self._window,
                    "Save",
                    f"{error}\n\nReplacing it would lose those changes.",
                    safe=("Save &as…", save_elsewhere),
                    destructive=("&Replace it", partial(self.write, document, path, None, then, save_elsewhere)),
                )
            else:
                show_warning(self._window, "Save", f"{error}\n\nYour work is still open.")

        self._files.submit(write, finish, fail)
