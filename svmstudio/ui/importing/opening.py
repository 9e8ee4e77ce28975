"""Start an import, of a file or of the clipboard. The readers load on first use, which keeps start-up short."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication, QKeySequence

from svmstudio.ui.commands import Command
from svmstudio.ui.widgets import button
from svmstudio.ui.window import Window


def install(window: Window) -> None:
    window.commands.add(
        Command(
            "paste",
            "&Paste data",
            partial(_paste, window, _add_cells),
            "Edit",
            110,
            (QKeySequence.StandardKey.Paste,),
            tip="Add the rows that were copied from a spreadsheet. Rows that do not fit open as a new project",
        ),
        Command(
            "paste_new",
            "Paste as a ne&w project",
            partial(_paste, window, open_data),
            "Edit",
            111,
            ("Ctrl+Shift+V",),
            tip="Open the cells that were copied from a spreadsheet, in place of the open points",
        ),
        Command(
            "prepare",
            "Prepare data: label, features, cla&sses…",
            partial(_prepare, window),
            "Edit",
            120,
            ("Ctrl+D",),
            tip="Choose the label, the features and the classes again, without the file",
            enabled=lambda: len(window.session.project.data),
        ),
    )
    _add_prepare_button(window)
    window.documents.data_file_requested.connect(partial(open_data, window))


def open_data(window: Window, source: Path | str) -> None:
    """Start reading a data file or pasted text. The open work is replaced only once the data is ready."""
    from svmstudio.ui.importing.importer import Importer

    _end_imports(window)
    Importer(window, source).start()


def _add_prepare_button(window: Window) -> None:
    """Put a button under the Model panel's choice of what is learnt. It shows only for data from a file."""
    action = window.commands["prepare"]
    panel = window.model_panel
    prepare = button("Label and features…", "Choose the label, the features and the classes again.", action.trigger)
    panel.column.insertWidget(panel.column.indexOf(panel.controls["task"]) + 1, prepare)

    def follow() -> None:
        prepare.setVisible(bool(window.session.project.data.source.layout))

    window.session.change_committed.connect(follow)
    follow()


def _prepare(window: Window) -> None:
    from svmstudio.ui.importing.preparer import Preparer

    _end_imports(window)
    Preparer(window).start()


def _end_imports(window: Window) -> None:
    from svmstudio.ui.importing.importer import Importer

    for earlier in window.findChildren(Importer):
        earlier.end()


def _paste(window: Window, use_text: Callable[[Window, str], None]) -> None:
    """Open the file that was copied, or else use the copied text."""
    content = QGuiApplication.clipboard().mimeData()
    files = [url.toLocalFile() for url in content.urls() if url.isLocalFile()] if content else []
    if files:
        window.documents.open(Path(files[0]))
    elif content and content.text().strip():
        use_text(window, content.text())
    else:
        window.session.noticed.emit("There is nothing to paste. Copy some cells in a spreadsheet first.")


def _add_cells(window: Window, text: str) -> None:
    """Start a paste, once any import that is under way has ended."""
    from svmstudio.ui.importing.importer import Importer
    from svmstudio.ui.importing.paster import Paster

    if earlier := window.findChild(Importer):
        earlier.ended.connect(lambda: QTimer.singleShot(0, window, partial(_add_cells, window, text)))
    else:
        Paster(window, text).start()
