"""Keeps a copy of each open document on disk, and turns it into closed work when the document is closed."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, QTimer, Signal

from svmstudio.core.errors import StudioError
from svmstudio.core.features import stored_values
from svmstudio.project.project import Project
from svmstudio.ui.documents.autosave_slot import AutosaveSlot
from svmstudio.ui.documents.closed_work import ClosedWork, WorkNote, closed_folder, list_closed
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
        self.is_failing = False
        """Whether the last copy could not be written."""
        self._slots: dict[Document, AutosaveSlot] = {}
        self._kept: dict[Document, tuple[WorkNote, Project]] = {}
        """What each slot holds, or is about to."""
        self._closed_folders: WeakKeyDictionary[Document, Path] = WeakKeyDictionary()
        self._set_aside = ""
        """The name of the slot of the work that is waiting for a lesson to end."""
        # A queue of its own, so that a slow save to a network folder does not hold it up.
        self._queue = FileQueue(self)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._write_when_free)

    def follow(self, shown: Document, aside: Document | None) -> None:
        """Keep copies of these documents, and of no others. Further edits do not delay the next copy."""
        documents = [each for each in (aside, shown) if each and each.is_work]
        for document in self._slots.keys() - documents:
            self.discard(document)
        for document in documents:
            self._slot_of(document)
        self._set_aside = self._slots[aside].name if aside in self._slots else ""
        if documents and not self._timer.isActive():
            self._timer.start(DELAY_MS + stored_values(shown.project.data.x).size // VALUES_PER_MS)

    def take_over(self, document: Document, slot: AutosaveSlot) -> None:
        """Reuse the slot that the document was recovered from, so that it is never without a copy."""
        self._slots[document] = slot

    def note_reopening(self, document: Document, folder: Path) -> None:
        """Have the closed work in this folder removed once the document is open and has a copy of its own."""
        self._closed_folders[document] = folder

    def closed_folder_of(self, document: Document) -> Path | None:
        return self._closed_folders.get(document)

    def list_closed(self, done: Callable[[list[ClosedWork]], object]) -> None:
        """Call `done` with all closed work, including any that is still being written."""
        self._queue.submit(list_closed, done, self._fail)

    def rescue(self) -> bool:
        """Write the copies now, and return whether that succeeded."""
        self._kept.clear()
        writes = [self._write(document) for document in self._slots]
        done, late = wait(writes, TIMEOUT_SECONDS)
        return not late and not any(future.exception() for future in done) and self._wait_for_queue()

    def is_ready_to_close(self, documents: list[Document]) -> bool:
        """Return whether closing these documents would leave no copy to be written."""
        return not self._queue.busy and all(self._is_exact(each) for each in documents if each.is_work)

    def write_last_copies(self, documents: list[Document], then: Callable[[], object]) -> None:
        """Bring these documents' copies up to date, navigation included, and then call `then`."""
        self._timer.stop()
        for document in documents:
            if document.is_work and not self._is_exact(document):
                self._write(document)
        self._queue.when_idle(then)

    def close(self, document: Document) -> None:
        """Turn the document's copy into closed work."""
        slot = self._slot_of(document)
        note = self._note(document)
        project = document.project
        is_exact = self._is_exact(document) and not self._queue.busy

        def close() -> None:
            # Either way the note is written, since its time is the time of closing.
            if is_exact:
                slot.write_note(note)
            else:
                slot.write(note, project)
            slot.close()

        self._queue.submit(close, self._succeed, self._fail)
        self._closed_folders[document] = closed_folder() / slot.name
        del self._slots[document]
        self._kept.pop(document, None)

    def discard(self, document: Document) -> None:
        """Remove the document's copy, if it has one."""
        self._kept.pop(document, None)
        if slot := self._slots.pop(document, None):
            self._queue.submit(slot.discard, lambda _: None, self._fail)

    def finish(self) -> None:
        """Stop making copies, and wait for the disk."""
        self._timer.stop()
        self._wait_for_queue()

    def _wait_for_queue(self) -> bool:
        _, late = wait([self._queue.submit(lambda: None, lambda _: None, self._fail)], TIMEOUT_SECONDS)
        return not late

    def _slot_of(self, document: Document) -> AutosaveSlot:
        if document not in self._slots:
            self._slots[document] = AutosaveSlot()
            self._slots[document].reopened_from = self._closed_folders.pop(document, None)
        return self._slots[document]

    def _note(self, document: Document) -> WorkNote:
        return WorkNote.about(document, self._set_aside if document.is_visit else "")

    def _is_exact(self, document: Document) -> bool:
        return self._kept.get(document) == (self._note(document), document.project)

    def _is_behind(self, document: Document) -> bool:
        """Return whether the document has changed since its last copy, in more than navigation."""
        if document not in self._kept:
            return True
        note, project = self._kept[document]
        return note != self._note(document) or differs(document.project, project)

    def _write_when_free(self) -> None:
        if self._queue.busy:
            self._timer.start()
            return
        for document in filter(self._is_behind, self._slots):
            self._write(document)

    def _write(self, document: Document) -> Future[Path]:
        note = self._note(document)
        self._kept[document] = note, document.project
        write = partial(self._slot_of(document).write, note, document.project)
        return self._queue.submit(write, self._succeed, self._fail)

    def _succeed(self, _: object) -> None:
        self.is_failing = False

    def _fail(self, error: StudioError) -> None:
        self._kept.clear()
        if not self.is_failing:
            self.failed.emit(f"Autosave is not working, so save your work yourself. {error}")
        self.is_failing = True
