"""Warnings, questions and file dialogs. Each returns at once, and calls back with the answer."""

import os
import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QWidget

from svmstudio.ui.documents.preferences import load_preferences

ALL_FILES = "All files (*)"
"""It comes first wherever data is opened: LIBSVM's files have no suffix, so any other filter hides them."""

Answer = tuple[str, Callable[[], object]]
"""A button's label, and what it does."""


def show_warning(window: QWidget, title: str, text: str) -> QMessageBox:
    """Say that something the user asked for could not be done."""
    box = plain_message_box(window, QMessageBox.Icon.Warning, title, text)
    box.open()
    return box


def ask(
    window: QWidget,
    title: str,
    text: str,
    *,
    safe: Answer,
    destructive: Answer,
    cancel: Answer = ("Cancel", lambda: None),
) -> None:
    """Ask a question with three answers. Enter gives the safe one, and Escape cancels."""
    box = plain_message_box(_dialog_parent(window), QMessageBox.Icon.Question, title, text)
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


def ask_folder(window: QWidget, title: str, chosen: Callable[[Path], object]) -> None:
    dialog = _file_dialog(window, title, [])
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.accepted.connect(lambda: chosen(Path(dialog.selectedFiles()[0])))
    dialog.open()


def ask_data_file(window: QWidget, title: str, chosen: Callable[[Path], object]) -> None:
    ask_source(window, title, [ALL_FILES, f"Data files ({data_patterns()})"], chosen)


def data_patterns() -> str:
    """Return the names of data files, as a file dialog's filter lists them."""
    from svmstudio.files.readers.reading import DATA_SUFFIXES

    return " ".join(f"*{suffix}" for suffix in DATA_SUFFIXES)


def ask_destination(
    window: QWidget,
    title: str,
    kinds: Mapping[str, str],
    chosen: Callable[[Path], object],
    *,
    stem: str,
    folder: Path | None,
) -> None:
    """Ask where to save. `kinds` is such as {"PNG image": ".png"}, and the chosen path has one of its suffixes.

    The dialog suggests the name `stem`, in `folder` or else in the folder that was used last.
    """
    filters = {f"{name} (*{suffix})": suffix for name, suffix in kinds.items()}
    dialog = _file_dialog(window, title, list(filters))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    if folder:
        dialog.setDirectory(str(folder))
    first_suffix = next(iter(kinds.values()))
    dialog.selectFile(stem + first_suffix)

    def accept() -> None:
        typed = Path(dialog.selectedFiles()[0])
        if typed.suffix.lower() in kinds.values():
            chosen(typed)
            return
        # Qt's own default suffix is not added to a name such as "C=0.5", so the dialog has not checked the full name.
        path = typed.with_name(typed.name + filters.get(dialog.selectedNameFilter(), first_suffix))
        if not path.exists():
            chosen(path)
            return
        ask_again = partial(ask_destination, window, title, kinds, chosen, stem=stem, folder=path.parent)
        ask(
            window,
            title,
            f"“{path.name}” already exists.",
            safe=("Choose &another name…", ask_again),
            destructive=("&Replace", partial(chosen, path)),
        )

    dialog.accepted.connect(accept)
    dialog.open()


def file_stem(name: str) -> str:
    """Return a title as the start of a file's name on any system."""
    return re.sub(r'[\x00-\x1f\ud800-\udfff<>:"/\\|?*]', "-", name)[:50].strip(" .") or "Untitled"


def plain_message_box(parent: QWidget, icon: QMessageBox.Icon, title: str, text: str) -> QMessageBox:
    box = QMessageBox(icon, title, text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def _dialog_parent(window: QWidget) -> QWidget:
    """Return the parent for a new dialog: the dialog that is open, if there is one, or else the window."""
    return QApplication.activeModalWidget() or window


def _starting_folder() -> str:
    """Return the folder that was used last, or else Documents. The working directory may be the application's own."""
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return next(filter(os.path.isdir, (load_preferences().folder, documents)), str(Path.home()))


def _file_dialog(window: QWidget, title: str, filters: list[str]) -> QFileDialog:
    dialog = QFileDialog(_dialog_parent(window), title, _starting_folder())
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setNameFilters(filters)
    return dialog
