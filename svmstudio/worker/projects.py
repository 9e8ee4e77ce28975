"""Reads a project file for the window, in a process of its own if the file is large."""

from contextlib import closing, suppress
from pathlib import Path

from svmstudio.core.errors import OutOfMemoryError
from svmstudio.files.project.project_file import read_project
from svmstudio.project.project import Project
from svmstudio.worker.jobs import call
from svmstudio.worker.process import Worker

# Decoding holds the interpreter lock for about 5 ms a megabyte, which pauses the window whichever thread does it.
MOST_BYTES_READ_HERE = 3_000_000


def read_project_isolated(path: Path) -> Project:
    """Return the saved project. This blocks, but a large file cannot pause other threads or crash this process."""
    is_large = False
    with suppress(OSError):
        is_large = path.stat().st_size > MOST_BYTES_READ_HERE
    if not is_large:
        return read_project(path)
    with suppress(EOFError, OSError), closing(Worker()) as worker:
        worker.send(1, call, (read_project, path))
        match worker.receive():
            case ("done", Project() as project):
                return project
            case ("refused", error):
                raise error
            case ("crashed", trace):
                raise RuntimeError(f"Reading a project failed:\n{trace}")
    # The system ends a process that takes too much memory, with no MemoryError.
    raise OutOfMemoryError(f"“{path.name}” could not be opened. It may need more memory: close other programs.")
