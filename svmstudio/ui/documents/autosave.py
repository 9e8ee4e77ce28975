"""Keeps a copy of a document on disk, for as long as it has unsaved changes."""

from concurrent.futures import Future, wait
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from svmstudio.core.errors import StudioError
from svmstudio.core.features import stored_values
from svmstudio.project.project import Project
from svmstudio.ui.documents.autosave_slot import AutosaveSlot
from svmstudio.ui.documents.dialogs import file_stem
from svmstudio.ui.documents.document import Document, differs
from svmstudio.ui.documents.file_queue import FileQueue

DELAY_MS = 1000
# Large data takes long to pack, so it waits a further second for each million values.
VALUES_PER_MS = 1000
# How long a rescue or a quit waits for the disk.
TIMEOUT_SECONDS = 20


class Autosave(QObject):
    failed = Signal(str)
    """Sent once for each run of failures."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._slots: dict[Document, AutosaveSlot] = {}
        self._kept: dict[Document, Project] = {}
        """What each slot holds, or is about to."""
        self._failing = False
        # A queue of its own, so that a slow save to a network folder does not hold it up.
        self._queue = FileQueue(self)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._write_when_free)

    def follow(self, documents: list[Document]) -> None:
        """Keep copies of these documents, and of no others. Further edits do not delay the next copy."""
        changed = [document for document in documents if document.has_changed]
        for document in self._slots.keys() - changed:
            self._discard(document)
        for document in changed:
            if document not in self._slots:
                self._slots[document] = AutosaveSlot()
        if changed and not self._timer.isActive():
            self._timer.start(DELAY_MS + stored_values(changed[0].project.data.x).size // VALUES_PER_MS)

    def take_over(self, document: Document, slot: AutosaveSlot) -> None:
        """Reuse the slot that the document was recovered from, so that it is never without a copy."""
        self._slots[document] = slot
        self._kept[document] = document.project

    def rescue(self) -> bool:
        """Write the copies now, and return whether that succeeded."""
        self._kept.clear()
        done, late = wait(self._write(), TIMEOUT_SECONDS)
        return not late and not any(future.exception() for future in done)

    def close(self) -> None:
        """Remove the copies: the work was saved, or the user discarded it."""
        wait([self._discard(document) for document in list(self._slots)], TIMEOUT_SECONDS)

    def _discard(self, document: Document) -> Future[None]:
        self._kept.pop(document, None)
        return self._queue.submit(self._slots.pop(document).discard, lambda _: None, self._fail)

    def _write_when_free(self) -> None:
        if self._queue.busy:
            self._timer.start()
        else:
            self._write()

    def _write(self) -> list[Future[Path]]:
        writes = []
        for document, slot in self._slots.items():
            if document not in self._kept or differs(document.project, self._kept[document]):
                self._kept[document] = document.project
                write = partial(slot.write, file_stem(document.name), document.project)
                writes.append(self._queue.submit(write, self._succeed, self._fail))
        return writes

    def _succeed(self, _: Path) -> None:
        self._failing = False

    def _fail(self, error: StudioError) -> None:
        self._kept.clear()
        if not self._failing:
            self.failed.emit(f"Autosave is not working, so save your work yourself. {error}")
        self._failing = True
