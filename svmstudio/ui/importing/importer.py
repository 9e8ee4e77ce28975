"""One import, from the first read to the opened project. All the reading happens in a process of its own."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from svmstudio.core.errors import StudioError
from svmstudio.files.readers.parsing.text import EncodingError
from svmstudio.files.readers.preview import ImportOptions, ImportPreview, without_option_hints
from svmstudio.files.readers.table import ReadOptions
from svmstudio.project.project import Project
from svmstudio.ui.importing.dialog import ImportDialog
from svmstudio.ui.progress import WaitDialog
from svmstudio.ui.runner import Runner
from svmstudio.ui.window import Window
from svmstudio.worker import importing

# A read that is over by then shows no progress, which would only flash.
PATIENCE_MS = 700
_BREATH_MS = 10


class Importer(QObject):
    def __init__(self, window: Window, source: importing.Source) -> None:
        super().__init__(window)
        self._window, self._source = window, source
        self._name = source.name if isinstance(source, Path) else "the pasted cells"
        self._runner = Runner(self)
        self._note = ""
        self.dialog: ImportDialog | None = None
        self.waiting = WaitDialog(window, window.session.theme, "Opening", f"Reading {self._name}…")
        self.waiting.rejected.connect(self.end)
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._patience.timeout.connect(self.waiting.open)
        self._patience.start()
        self._look(ReadOptions(), ImportOptions())

    def end(self) -> None:
        """Stop reading, and take away the dialogs."""
        self._stop_waiting()
        self._runner.close()
        if self.dialog:
            self.dialog.hide()
            self.dialog.deleteLater()
        self.waiting.deleteLater()
        self.setParent(None)
        self.deleteLater()

    def _look(self, reading: ReadOptions, wishes: ImportOptions) -> None:
        arguments = self._source, reading, wishes
        self._runner.submit(importing.look, *arguments, done=self._show, failed=self._fail, progress=self._advance)

    def _take(self, reading: ReadOptions, wishes: ImportOptions) -> None:
        arguments = self._source, reading, wishes
        self._runner.submit(importing.take, *arguments, done=self._open, failed=self._fail, progress=self._advance)

    def _advance(self, share: float) -> None:
        (self.dialog or self.waiting).meter.show_share(share)

    def _show(self, preview: ImportPreview) -> None:
        self._note = f"{preview.summary}. {' '.join(preview.notes[:1])}"
        if preview.is_clean and not self.dialog:
            self._take(ReadOptions(), ImportOptions())
        elif not self._runner.busy:
            self._ask().show_preview(preview)

    def _fail(self, error: StudioError) -> None:
        message = without_option_hints(str(error))
        if self._runner.busy:
            return
        if self.dialog or isinstance(error, EncodingError):
            self._ask().show_failure(message)
        else:
            self.end()
            self._window.warn("The data could not be opened", message)

    def _open(self, project: Project) -> None:
        self.end()
        notice = partial(self._window.session.noticed.emit, self._note)
        self._window.documents.replace(project, notice, source=self._source if isinstance(self._source, Path) else None)

    def _ask(self) -> ImportDialog:
        if not self.dialog:
            self._stop_waiting()
            self.dialog = ImportDialog(self._window, self._name, self._window.session.theme)
            self.dialog.changed.connect(self._look)
            self.dialog.confirmed.connect(self._take)
            self.dialog.rejected.connect(self.end)
            # Building it and painting it each take most of a frame, so they get a turn of the event loop each.
            QTimer.singleShot(_BREATH_MS, self, self.dialog.open)
        return self.dialog

    def _stop_waiting(self) -> None:
        self._patience.stop()
        self.waiting.hide()
