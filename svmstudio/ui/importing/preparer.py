"""Prepare data: the import dialog again, on the open points. What it gives is one undo step."""

from dataclasses import replace

from svmstudio.files.readers.preparing import PreparedProject
from svmstudio.files.readers.preview import ImportOptions
from svmstudio.files.readers.table import ReadOptions
from svmstudio.ui.importing.dialog import ImportDialog
from svmstudio.ui.importing.importer import Importer
from svmstudio.ui.window import Window
from svmstudio.worker.importing import prepare_project, present_options

TITLE = "Prepare data"


class Preparer(Importer):
    def __init__(self, window: Window) -> None:
        self._data = window.session.committed.data
        super().__init__(window, self._data)
        self._options = ImportOptions()
        # The dialog is about these points. While it is open they cannot change, but before that they can.
        window.session.change_committed.connect(self._end_if_outdated)

    def start(self) -> None:
        self._runner.submit(present_options, self._data, done=self._begin, failed=self._show_failure)

    def _begin(self, options: ImportOptions) -> None:
        self._options = options
        self._opened_dialog()
        self._request_preview(ReadOptions(), options)

    def _end_if_outdated(self) -> None:
        if self._window.session.committed.data is not self._data:
            self.end()

    def _make_dialog(self) -> ImportDialog:
        return ImportDialog(self._window, TITLE, self._window.session.theme, self._options)

    def _request_project(self, reading: ReadOptions, options: ImportOptions) -> None:
        if (reading, options) == (ReadOptions(), self._options):
            self.end()
            return
        project = self._window.session.committed
        self._runner.submit(prepare_project, project, reading, options, done=self._apply, failed=self._show_failure)

    def _apply(self, prepared: PreparedProject) -> None:
        session = self._window.session
        session.change_committed.disconnect(self._end_if_outdated)
        self.end()
        # The scenes are those that the window has, not their copies from the other process.
        session.commit(replace(prepared.project, scenes=session.committed.scenes), TITLE)
        session.noticed.emit(" ".join([*prepared.warnings, self._notice]))
