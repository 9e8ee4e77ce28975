"""The folders that hold autosaves. A running instance holds a lock on each of its own."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Self

from PySide6.QtCore import QLockFile

from svmstudio.core.errors import SaveError
from svmstudio.files.project.project_file import SUFFIX, write_project
from svmstudio.project.project import Project
from svmstudio.ui.documents.preferences import home


class AutosaveSlot:
    """Holds one ordinary project file, or none."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder or home() / "autosave" / secrets.token_hex(8)
        self._lock = QLockFile(f"{self._folder}.lock")
        # Qt never breaks a lock that a living process holds in the operating system. Any other counts as stale at
        # once, even if its text is damaged or its process id has been reused.
        self._lock.setStaleLockTime(1)

    @classmethod
    def claim_abandoned(cls) -> Iterator[tuple[Self, Path]]:
        """Yield the autosaves whose owners have died, newest first, each locked so that no other instance takes it."""
        for path in _newest_first(home() / "autosave", f"*/*{SUFFIX}"):
            slot = cls(path.parent)
            if slot._lock.tryLock(0) and path.exists():
                yield slot, path
            else:
                slot.release()

    def write(self, name: str, project: Project) -> Path:
        path = self._folder / f"{name}{SUFFIX}"
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise SaveError(f"The folder “{self._folder.parent}” cannot be written to. {error.strerror}.") from error
        if not self._lock.isLocked():
            self._lock.tryLock(0)
        write_project(path, project)
        with suppress(OSError):
            for other in self._folder.iterdir():
                if not other.samefile(path):
                    other.unlink()
        return path

    def release(self) -> None:
        """Leave the autosave for a later start."""
        self._lock.unlock()

    def discard(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
        self.release()

    def quarantine(self) -> Path:
        """Move an unreadable autosave to where it will not be offered again, and return that folder."""
        damaged = home() / "damaged"
        with suppress(OSError):
            damaged.mkdir(exist_ok=True)
            self._folder.rename(damaged / self._folder.name)
        self.release()
        return damaged


def _newest_first(folder: Path, pattern: str) -> list[Path]:
    found = []
    for path in folder.glob(pattern):
        # A running instance may remove its file at any moment.
        with suppress(OSError):
            found.append((path.stat().st_mtime, path))
    return [path for _, path in sorted(found, reverse=True)]
