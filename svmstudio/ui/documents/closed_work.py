"""Work that was closed without a question. It stays on disk, so that any window can reopen it."""

import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Self

import msgspec

from svmstudio.core.errors import DataError
from svmstudio.files.project.project_file import SUFFIX
from svmstudio.ui.documents.document import Document
from svmstudio.ui.documents.preferences import home
from svmstudio.worker.projects import read_project_isolated

NOTE_NAME = "about.json"
MOST_CLOSED = 30
# Room for the largest project.
MOST_CLOSED_BYTES = 2_000_000_000


class WorkNote(msgspec.Struct, frozen=True):
    """What is stored beside the copy of a document. File names are bytes, since they need not be valid Unicode."""

    name: str
    file: bytes = b""
    """Its project file. While that holds all of the work, there is no copy."""
    origin: bytes = b""
    is_lesson: bool = False
    has_changed: bool = False
    is_modified: bool = False
    set_aside: str = ""
    """For a lesson, the name of the folder of the work that was waiting for it to end."""

    @classmethod
    def about(cls, document: Document, set_aside: str) -> Self:
        return cls(
            name=document.name.encode(errors="replace").decode(),
            file=os.fsencode(document.path or ""),
            origin=os.fsencode(document.origin),
            is_lesson=document.is_visit,
            has_changed=document.has_changed,
            is_modified=document.is_modified,
            set_aside=set_aside,
        )

    @classmethod
    def read(cls, folder: Path) -> Self | None:
        """Return the note in this folder, or None if it has none that can be read."""
        try:
            return msgspec.json.decode((folder / NOTE_NAME).read_bytes(), type=cls)
        except (OSError, msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            return None

    @property
    def needs_copy(self) -> bool:
        return self.has_changed or not self.file


@dataclass(frozen=True)
class ClosedWork:
    folder: Path
    note: WorkNote
    time: datetime

    @property
    def file(self) -> Path | None:
        """The project file that holds this work, if it has no copy of its own."""
        return None if self.note.needs_copy else Path(os.fsdecode(self.note.file))

    @property
    def description(self) -> str:
        return f"“{self.note.name}”, as it was on {self.time.day} {self.time:%B at %H:%M}"

    def read(self) -> Document:
        """Return the document in the copy. This blocks."""
        copy = next(self.folder.glob(f"*{SUFFIX}"), None)
        if copy is None:
            raise DataError(f"The copy of “{self.note.name}” is gone. Another window may have reopened it.")
        project = read_project_isolated(copy)
        return Document(
            project,
            project,
            recovered_name=self.note.name,
            is_visit=self.note.is_lesson,
            origin=os.fsdecode(self.note.origin),
            had_changed=self.note.has_changed,
        )


def closed_folder() -> Path:
    return home() / "closed"


def list_closed() -> list[ClosedWork]:
    """Return all closed work, the newest first."""
    return [
        ClosedWork(path.parent, note, time)
        for time, path in newest_first(closed_folder(), f"*/{NOTE_NAME}")
        if (note := WorkNote.read(path.parent))
    ]


def remove_old_closed() -> None:
    """Keep the newest entries that fit within the limits. A file that was only opened is kept once."""
    unchanged_files = set()
    sizes: list[int] = []
    for work in list_closed():
        file = b"" if work.note.has_changed else work.note.file or work.note.origin
        size = _size_of(work.folder)
        is_repeated = bool(file) and file in unchanged_files
        if is_repeated or len(sizes) == MOST_CLOSED or sum(sizes) + size > MOST_CLOSED_BYTES:
            shutil.rmtree(work.folder, ignore_errors=True)
        else:
            unchanged_files.add(file)
            sizes.append(size)


def _size_of(folder: Path) -> int:
    try:
        return sum(path.stat().st_size for path in folder.iterdir())
    except OSError:
        return 0


def newest_first(folder: Path, pattern: str) -> list[tuple[datetime, Path]]:
    """Return the matching files, each with the time at which it was written."""
    found = []
    for path in folder.glob(pattern):
        # A running instance may remove its file at any moment.
        with suppress(OSError):
            found.append((datetime.fromtimestamp(path.stat().st_mtime), path))
    return sorted(found, reverse=True)
