"""One piece of work: its project, its file, and what of it is unsaved."""

from dataclasses import dataclass, replace
from pathlib import Path

from svmstudio.analysis.scenes import authored_content, rewound
from svmstudio.project.project import Project
from svmstudio.project.view import without_navigation

FileStamp = tuple[int, int] | None
"""A file's time and size, which tell whether another program has written to it."""


@dataclass(eq=False)
class Document:
    project: Project
    saved: Project | None
    """As it was opened or last saved. None for recovered work, all of which is unsaved."""
    path: Path | None = None
    stamp: FileStamp = None
    recovered_name: str = ""
    is_visit: bool = False
    """It is a lesson, shown while the user's own work is set aside."""

    @property
    def name(self) -> str:
        if self.path:
            return self.path.stem
        return self.recovered_name or self.project.title or "Untitled"

    @property
    def has_changed(self) -> bool:
        """Whether there is anything to bring back after a crash."""
        return self.saved is None or differs(self.project, self.saved)

    @property
    def is_modified(self) -> bool:
        """Whether closing would lose something worth asking about. Trying settings on an example is not."""
        if self.path or self.saved is None:
            return self.has_changed
        if self.is_visit:
            # A lesson asks for its points to be moved. Only rewriting its scenes is work of the user's own.
            return tuple(replace(scene, draft=None) for scene in self.project.scenes) != self.saved.scenes
        return bool(len(self.project.data) or self.project.scenes) and authored_content(
            self.project
        ) != authored_content(self.saved)


def differs(project: Project, other: Project) -> bool:
    """Return whether two projects differ in more than navigation and which scene is shown."""
    ours, theirs = (replace(each, view=without_navigation(each.view)) for each in map(rewound, (project, other)))
    return ours != theirs


def stamp_of(path: Path) -> FileStamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
