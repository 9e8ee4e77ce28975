"""Start an import, of a file or of the clipboard. The readers load on first use, which keeps start-up short."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication, QKeySequence

from svmstudio.ui.commands import Command
from svmstudio.ui.window import Window


def install(window: Window) -> None:
    tip = "Open the cells that were copied from a spreadsheet"
    keys = (QKeySequence.StandardKey.Paste,)
    window.commands.add(Command("paste", "&Paste data", partial(paste, window), "Edit", 110, keys, tip=tip))
    window.documents.data_file_requested.connect(partial(open_data, window))


def open_data(window: Window, path: Path) -> None:
    """Start reading a data file. The open work is replaced only once the data is ready."""
    _start(window, path)


def paste(window: Window) -> None:
    """Open the file that was copied, or else import the copied text."""
    content = QGuiApplication.clipboard().mimeData()
    files = [url.toLocalFile() for url in content.urls() if url.isLocalFile()] if content else []
    if files:
        window.documents.open(Path(files[0]))
    elif content and content.text().strip():
        _start(window, content.text())
    else:
        window.session.noticed.emit("There is nothing to paste. Copy some cells in a spreadsheet first.")


def _start(window: Window, source: Path | str) -> None:
    from svmstudio.ui.importing.importer import Importer

    for earlier in window.findChildren(Importer):
        earlier.end()
    Importer(window, source)
