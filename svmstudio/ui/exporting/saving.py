"""The last step of every export from the window."""

from collections.abc import Callable
from pathlib import Path

from svmstudio.files.atomic import discard_temporary_files
from svmstudio.ui.exporting.long_job import LongJob
from svmstudio.ui.window import Window


def save_export(window: Window, path: Path, write: Callable[[], object], remark: str = "") -> None:
    """Run `write`, which must be brief and touch no widget, off the GUI thread. Then report success or failure."""
    window.documents.files.submit(
        write, lambda _: _confirm(window, path, remark), lambda error: window.warn("Export", str(error))
    )


def save_long_export(
    window: Window, path: Path, job: Callable[..., object], *arguments: object, remark: str = ""
) -> None:
    """Run a job that writes the file. Then report success or failure."""

    def clear_up(writer: int) -> None:
        window.documents.files.submit(lambda: discard_temporary_files(path, writer), lambda _: None, lambda _: None)

    dialog = LongJob(window, "Export", path.name)
    dialog.killed.connect(clear_up)
    dialog.run(job, *arguments, done=lambda _: _confirm(window, path, remark))


def _confirm(window: Window, path: Path, remark: str) -> None:
    window.session.noticed.emit(f"Saved {path.name}. {remark}" if remark else f"Saved {path.name}")
