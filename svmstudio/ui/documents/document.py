"""One piece of work: its project, its file, and what closing it would cost."""

from dataclasses import dataclass, replace
from pathlib import Path

from svmstudio.analysis.scenes import authored_content, compared_content, without_drafts
from svmstudio.project.project import Project
from svmstudio.ui.undo import NO_HISTORY, UndoHistory

FileStamp = tuple[int, int] | None
"""A file's time and size, which tell whether another program has written to it."""


@dataclass(eq=False)
class Document:
    project: Project
    saved: Project | None
    """As it was opened or last saved. None for recovered or pasted work, all of which is unsaved."""
    path: Path | None = None
    stamp: FileStamp = None
    recovered_name: str = ""
    is_visit: bool = False
    """It is a lesson, shown while the user's own work is set aside."""
    is_built_in: bool = False
    """It was opened as an example, a lesson or a blank canvas, which the menus can give again."""
    origin: str = ""
    """The data file that it was read from, or the title of its lesson."""
    had_changed: bool = False
    """It was reopened with changes that were made before it was closed."""
    history: UndoHistory = NO_HISTORY
    """Its undo steps, while it is not the one shown."""

    @property
    def name(self) -> str:
        if self.path:
            return self.path.stem
        return self.recovered_name or self.project.title or "Untitled"

    @property
    def has_changed(self) -> bool:
        """Whether it differs from its file, its example or its lesson."""
        return self.had_changed or self.saved is None or differs(self.project, self.saved)

    @property
    def is_modified(self) -> bool:
        """Whether it has changes that the user is asked to save. Any others are kept without asking."""
        if self.path or self.saved is None:
            return self.has_changed
        if self.is_visit:
            # A lesson asks for its points to be moved, so only rewriting its scenes calls for a question.
            return without_drafts(self.project) != without_drafts(self.saved)
        has_content = bool(len(self.project.data) or self.project.scenes)
        return has_content and authored_content(self.project) != authored_content(self.saved)

    @property
    def is_own_lesson(self) -> bool:
        """Whether it has scenes, and is not just a built-in lesson that is being taken."""
        return bool(self.project.scenes) and (not self.is_visit or self.is_modified or self.path is not None)

    @property
    def is_work(self) -> bool:
        """Whether there is anything to reopen. An example or a lesson that was only looked at is not work."""
        return bool(self.path) or not self.is_built_in or self.has_changed

    def waive_saving(self) -> None:
        """Let its changes be kept without a question, as those to an example's settings are, unless it has a file."""
        if not self.path:
            self.had_changed = self.has_changed
            self.saved = self.project

    def as_saved(self) -> "Document":
        """Return the document without its unsaved changes."""
        assert self.saved is not None
        return replace(self, project=self.saved, history=NO_HISTORY)


def differs(project: Project, other: Project) -> bool:
    """Return whether two projects differ in more than navigation and which scene is shown."""
    return project is not other and compared_content(project) != compared_content(other)


def stamp_of(path: Path) -> FileStamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
