"""The folders that hold autosaves. A running instance holds a lock on each of its own."""

import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Self

import msgspec
from PySide6.QtCore import QLockFile

from svmstudio.core.errors import SaveError
from svmstudio.files.atomic import move_with_retries, write_atomically
from svmstudio.files.project.project_file import SUFFIX, write_project
from svmstudio.project.project import Project
from svmstudio.ui.documents.closed_work import NOTE_NAME, WorkNote, closed_folder, newest_first, remove_old_closed
from svmstudio.ui.documents.dialogs import file_stem
from svmstudio.ui.documents.preferences import home


class AutosaveSlot:
    """Holds a note on one document, and an ordinary project file if the document needs a copy."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder or home() / "autosave" / secrets.token_hex(8)
        self.name = self._folder.name
        self.reopened_from: Path | None = None
        """The folder of the closed work that this document was. It is removed once this slot holds the work."""
        self._lock = QLockFile(f"{self._folder}.lock")
        # Qt never breaks a lock that a living process holds in the operating system. Any other counts as stale at
        # once, even if its text is damaged or its process id has been reused.
        self._lock.setStaleLockTime(1)

    @classmethod
    def claim_abandoned(cls) -> Iterator[tuple[Self, Path]]:
        """Yield the autosaves whose owners have died, newest first, each locked so that no other instance takes it."""
        for _, path in newest_first(home() / "autosave", f"*/*{SUFFIX}"):
            slot = cls(path.parent)
            if slot._lock.tryLock(0) and path.exists():
                yield slot, path
            else:
                slot.release()

    @classmethod
    def close_abandoned(cls) -> None:
        """Turn the autosaves whose owners have died into closed work, if closing them would have asked nothing."""
        for _, path in newest_first(home() / "autosave", f"*/{NOTE_NAME}"):
            slot = cls(path.parent)
            if slot._lock.tryLock(0) and (note := WorkNote.read(path.parent)) and not note.is_modified:
                with suppress(SaveError):
                    slot.close()
            slot.release()

    def write(self, note: WorkNote, project: Project) -> Path:
        """Store the note and the copy that it needs, and return the copy's path."""
        path = self._folder / f"{file_stem(note.name)}{SUFFIX}"
        _make_folder(self._folder)
        if not self._lock.isLocked():
            self._lock.tryLock(0)
        if note.needs_copy:
            write_project(path, project)
        self.write_note(note)
        with suppress(OSError):
            for other in self._folder.iterdir():
                if other.name != NOTE_NAME and not (note.needs_copy and other.samefile(path)):
                    other.unlink()
        self._remove_reopened()
        return path

    def write_note(self, note: WorkNote) -> None:
        path = self._folder / NOTE_NAME
        write_atomically(path, msgspec.json.encode(note))
        # Closed work is listed by this time, and the system's own stamp can be the same for two notes in a row.
        now = time.time_ns()
        with suppress(OSError):
            os.utime(path, ns=(now, now))

    def close(self) -> None:
        """Move what the slot holds to the closed work."""
        _make_folder(closed_folder())
        try:
            move_with_retries(self._folder, closed_folder() / self.name)
        except OSError as error:
            raise SaveError(f"The closed work could not be kept. {error.strerror}.") from error
        finally:
            self.release()
        remove_old_closed()

    def release(self) -> None:
        """Leave the autosave for a later start."""
        self._lock.unlock()

    def discard(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
        self._remove_reopened()
        self.release()

    def quarantine(self) -> Path:
        """Move an unreadable autosave to where it will not be offered again, and return that folder."""
        damaged = home() / "damaged"
        with suppress(OSError):
            damaged.mkdir(exist_ok=True)
            move_with_retries(self._folder, damaged / self._folder.name)
        self.release()
        return damaged

    def _remove_reopened(self) -> None:
        if self.reopened_from:
            shutil.rmtree(self.reopened_from, ignore_errors=True)


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SaveError(f"The folder “{folder.parent}” cannot be written to. {error.strerror}.") from error
