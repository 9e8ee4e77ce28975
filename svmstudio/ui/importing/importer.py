"""One import, from the first read to the opened project. All the reading happens in a process of its own."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from svmstudio.core.errors import StudioError
from svmstudio.files.readers.parsing.text import EncodingError
from svmstudio.files.readers.preview import ImportOptions, ImportPreview, without_option_hints
from svmstudio.files.readers.table import ReadOptions
from svmstudio.project.project import Project
from svmstudio.ui.documents.dialogs import ask_data_file
from svmstudio.ui.importing.dialog import ImportDialog
from svmstudio.ui.progress import WaitDialog
from svmstudio.ui.runner import Runner
from svmstudio.ui.window import Window
from svmstudio.worker.importing import DataSource, import_project, preview_import

# A shorter read shows no progress dialog, which would only flash.
_PROGRESS_DELAY_MS = 700
_OPEN_DELAY_MS = 10


class Importer(QObject):
    """Opens a clean file at once, and asks about any other in an ImportDialog."""

    ended = Signal()

    def __init__(self, window: Window, source: DataSource) -> None:
        super().__init__(window)
        self._window = window
        self._source = source
        self._name = (
            source.name if isinstance(source, Path) else "the pasted cells" if isinstance(source, str) else "the points"
        )
        self._runner = Runner(self)
        self._notice = ""
        self.dialog: ImportDialog | None = None
        self.waiting = WaitDialog(window, window.session.theme, "Opening", f"Reading {self._name}…")
        self.waiting.rejected.connect(self.end)
        self._progress_timer = QTimer(self, singleShot=True, interval=_PROGRESS_DELAY_MS)
        self._progress_timer.timeout.connect(self.waiting.open)
        self._progress_timer.start()

    def start(self) -> None:
        if isinstance(self._source, Path):
            self._window.documents.remember_folder_of(self._source)
        self._request_preview(ReadOptions(), ImportOptions())

    def end(self) -> None:
        """Stop reading, and close the dialogs."""
        self._hide_progress()
        self._runner.close()
        if self.dialog:
            self.dialog.hide()
            self.dialog.deleteLater()
        self.waiting.deleteLater()
        self.setParent(None)
        self.deleteLater()
        self.ended.emit()

    def _request_preview(self, reading: ReadOptions, options: ImportOptions) -> None:
        self._runner.submit(
            preview_import,
            self._source,
            reading,
            options,
            done=self._show_preview,
            failed=self._show_failure,
            progress=self._show_progress,
        )

    def _request_project(self, reading: ReadOptions, options: ImportOptions) -> None:
        self._runner.submit(
            import_project,
            self._source,
            reading,
            options,
            done=self._open,
            failed=self._show_failure,
            progress=self._show_progress,
        )

    def _show_progress(self, share: float) -> None:
        (self.dialog or self.waiting).meter.show_share(share)

    def _show_preview(self, preview: ImportPreview) -> None:
        self._notice = f"{preview.summary}. {' '.join(preview.notes[:1])}"
        if preview.is_clean and not self.dialog:
            self._request_project(ReadOptions(), ImportOptions())
        elif not self._runner.busy:
            self._opened_dialog().show_preview(preview)

    def _show_failure(self, error: StudioError) -> None:
        message = without_option_hints(str(error))
        if self._runner.busy:
            return
        if self.dialog or isinstance(error, EncodingError):
            self._opened_dialog().show_failure(message)
        else:
            self.end()
            self._window.warn("The data could not be opened", message)

    def _open(self, project: Project) -> None:
        self.end()
        self._replace_work(project)

    def _replace_work(self, project: Project) -> None:
        if isinstance(self._source, Path):
            self._window.documents.replace(project, self._notice, source=self._source)
        else:
            self._window.documents.replace_with_unsaved(project, self._notice)

    def _opened_dialog(self) -> ImportDialog:
        """Return the dialog, which is opened on the first call."""
        if not self.dialog:
            self._hide_progress()
            self.dialog = self._make_dialog()
            self.dialog.changed.connect(self._request_preview)
            self.dialog.confirmed.connect(self._request_project)
            self.dialog.rejected.connect(self.end)
            ask = partial(ask_data_file, self.dialog, "Choose the labels", self.dialog.choose_labels_file)
            self.dialog.labels_file_asked.connect(ask)
            # Building it and painting it each take most of a frame, so they get a turn of the event loop each.
            QTimer.singleShot(_OPEN_DELAY_MS, self, self.dialog.open)
        return self.dialog

    def _make_dialog(self) -> ImportDialog:
        return ImportDialog(self._window, f"Import {self._name}", self._window.session.theme)

    def _hide_progress(self) -> None:
        self._progress_timer.stop()
        self.waiting.hide()
