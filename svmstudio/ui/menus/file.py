"""The File menu's commands for opening, saving and quitting, and files that are dropped on the window."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QDropEvent, QKeySequence
from PySide6.QtWidgets import QMenu

from svmstudio.files.project.project_file import SUFFIX
from svmstudio.ui.commands import Command
from svmstudio.ui.documents.dialogs import ALL_FILES, ask_folder, ask_source, data_patterns
from svmstudio.ui.documents.preferences import load_preferences, update_preferences
from svmstudio.ui.widgets import tooltip
from svmstudio.ui.window import Window

Key = QKeySequence.StandardKey


def install(window: Window) -> None:
    documents = window.documents

    def choose() -> None:
        filters = [ALL_FILES, f"Projects and data (*{SUFFIX} {data_patterns()})", f"Projects (*{SUFFIX})"]
        ask_source(window, "Open a project or a data file", filters, documents.open)

    def recover() -> None:
        documents.offer_recovery(lambda: window.session.noticed.emit("No more work is waiting to be recovered."))

    open_tip = "Open a project or a data file"
    save_tip = "Save the points, the settings and the view as a project"
    window.commands.add(
        Command("open", "&Open…", choose, "File", 100, (Key.Open,), "folder-open-outline", short="Open", tip=open_tip),
        Command(
            "open_folder",
            "Open a &folder of texts…",
            partial(ask_folder, window, "Open a folder that has a folder of texts for each class", documents.open),
            "File",
            105,
            tip="It has a folder for each class, with a file for each text",
        ),
        Command(
            "recover", "Reco&ver unsaved work…", recover, "File", 190, tip="Look for work that a crash left behind"
        ),
        Command(
            "save",
            "&Save",
            documents.save,
            "File",
            200,
            (Key.Save,),
            "content-save-outline",
            short="Save",
            tip=save_tip,
        ),
        Command("save_as", "Save &as…", documents.save_as, "File", 210, ("Ctrl+Shift+S",)),
        Command("quit", "&Quit", window.close, "File", 900, ("Ctrl+Q",)),
    )
    recent = window.commands.menu("File/Open &recent", 110)
    recent.aboutToShow.connect(partial(_list_recent, recent, window))
    window.setAcceptDrops(True)
    window.installEventFilter(_FileDropFilter(window))


def _list_recent(menu: QMenu, window: Window) -> None:
    """Fill the menu of recent files. The list is read each time, since another instance may have added to it."""
    menu.clear()
    paths = [Path(name) for name in load_preferences().recent]
    names = [path.name for path in paths]
    for path in paths:
        text = path.name if names.count(path.name) == 1 else f"{path.name} — {path.parent}"
        action = menu.addAction(text.replace("&", "&&"))
        action.setToolTip(tooltip(str(path)))
        action.triggered.connect(lambda _=False, path=path: window.documents.open(path))
    menu.addSeparator()
    clear = menu.addAction("Clear this list" if paths else "No recent files")
    clear.setEnabled(bool(paths))
    clear.triggered.connect(lambda: update_preferences(recent=()))


class _FileDropFilter(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent):
            return False
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if not paths:
            return False
        # Never a move, after which the file manager would delete the file.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        if event.type() == QEvent.Type.Drop:
            if len(paths) > 1:
                self._window.session.noticed.emit(f"One file opens at a time: {paths[0].name} was the first.")
            # The file manager waits until this returns.
            QTimer.singleShot(0, self, partial(self._window.documents.open, paths[0]))
        return True
