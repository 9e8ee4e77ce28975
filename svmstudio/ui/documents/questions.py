"""Questions and file dialogs. Each returns at once, and calls back with the answer."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QWidget

from svmstudio.ui.documents.preferences import recall, remember

if TYPE_CHECKING:
    from svmstudio.ui.window import Window

Answer = tuple[str, Callable[[], object]]
"""A button's words, and what it does."""


def ask(
    window: QWidget,
    title: str,
    text: str,
    *,
    safe: Answer,
    destructive: Answer,
    cancel: Answer = ("Cancel", lambda: None),
) -> None:
    """Enter gives the safe answer, and Escape cancels."""
    box = QMessageBox(QMessageBox.Icon.Question, title, text, parent=_front(window))
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    role = QMessageBox.ButtonRole
    answers = {role.AcceptRole: safe, role.DestructiveRole: destructive, role.RejectRole: cancel}
    buttons = {each: box.addButton(words, each) for each, (words, _) in answers.items()}
    box.setDefaultButton(buttons[role.AcceptRole])
    box.setEscapeButton(buttons[role.RejectRole])
    box.finished.connect(lambda: answers.get(box.buttonRole(box.clickedButton()), cancel)[1]())
    box.open()


def ask_source(window: QWidget, title: str, filters: list[str], chosen: Callable[[Path], object]) -> None:
    """Ask for a file that exists."""
    dialog = _file_dialog(window, title, filters)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.accepted.connect(lambda: chosen(Path(dialog.selectedFiles()[0])))
    dialog.open()


def ask_data_file(window: QWidget, title: str, chosen: Callable[[Path], object]) -> None:
    ask_source(window, title, [f"Data files ({data_patterns()})", "All files (*)"], chosen)


def data_patterns() -> str:
    """Return the names of data files, as a file dialog's filter lists them."""
    from svmstudio.files.readers.reading import DATA_SUFFIXES

    return " ".join(f"*{suffix}" for suffix in DATA_SUFFIXES)


def ask_destination(
    window: "Window", title: str, kinds: Mapping[str, str], chosen: Callable[[Path], object], ending: str = ""
) -> None:
    """Ask where to save. `kinds` is such as {"PNG image": ".png"}, and the chosen path has one of its suffixes.

    The name that is offered is the document's, followed by `ending`.
    """
    filters = {f"{name} (*{suffix})": suffix for name, suffix in kinds.items()}
    dialog = _file_dialog(window, title, list(filters))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    if window.documents.path:
        dialog.setDirectory(str(window.documents.path.parent))
    first = next(iter(kinds.values()))
    dialog.selectFile(file_stem(window.documents.name) + ending + first)

    def accept() -> None:
        typed = Path(dialog.selectedFiles()[0])
        window.documents.files.submit(partial(remember, folder=str(typed.parent)), lambda _: None, lambda _: None)
        if typed.suffix.lower() in kinds.values():
            chosen(typed)
            return
        # Qt's own default suffix is not added to a name such as "C=0.5". The dialog has not seen the full name.
        path = typed.with_name(typed.name + filters.get(dialog.selectedNameFilter(), first))
        if not path.exists():
            chosen(path)
            return
        again = ("Choose &another name…", partial(ask_destination, window, title, kinds, chosen, ending))
        ask(
            window, title, f"“{path.name}” already exists.", safe=again, destructive=("&Replace", partial(chosen, path))
        )

    dialog.accepted.connect(accept)
    dialog.open()


def file_stem(name: str) -> str:
    """Return a title as the start of a file's name on any system."""
    return re.sub(r'[\x00-\x1f\ud800-\udfff<>:"/\\|?*]', "-", name)[:50].strip(" .") or "Untitled"


def _front(window: QWidget) -> QWidget:
    """Return what a new dialog must stand above: the dialog that is open, if there is one."""
    return QApplication.activeModalWidget() or window


def _file_dialog(window: QWidget, title: str, filters: list[str]) -> QFileDialog:
    dialog = QFileDialog(_front(window), title, recall().folder)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setNameFilters(filters)
    return dialog
