"""Answers the window's questions and file dialogs as a person would."""

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QListView, QMessageBox

from tests.driver import LEFT, NO_KEYS, pause, wait_until


def showing(window, kind=QMessageBox):
    return next((dialog for dialog in window.findChildren(kind) if dialog.isVisible()), None)


def answer(window, words):
    """Wait for a message box, press the button with these words, and return the box's text."""
    wait_until(lambda: showing(window), 20)
    box = showing(window)
    text = box.text()
    (button,) = (button for button in box.buttons() if button.text().replace("&", "") == words)
    button.click()
    pause(0)
    return text


def choose_file(window, path):
    """Wait for a file dialog, type the path, wait for the disk, and return the name that was offered."""
    wait_until(lambda: showing(window, QFileDialog), 20)
    dialog = showing(window, QFileDialog)
    field = dialog.findChild(QLineEdit, "fileNameEdit")
    offered = field.text()
    # A file that is selected in the list would count for more than the typed name.
    dialog.findChild(QListView, "listView").clearSelection()
    field.setText(str(path))
    dialog.accept()
    finish_files(window)
    return offered


def finish_files(window):
    pause(0)
    wait_until(lambda: not window.documents.files.busy)


def drop(window, url):
    """Drag something onto the window, and return whether it was accepted."""
    content = QMimeData()
    content.setUrls([url])
    actions = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
    entering = QDragEnterEvent(QPoint(600, 300), actions, content, LEFT, NO_KEYS)
    QApplication.sendEvent(window, entering)
    if entering.isAccepted():
        QApplication.sendEvent(window, QDropEvent(QPointF(600, 300), actions, content, LEFT, NO_KEYS))
        assert entering.dropAction() == Qt.DropAction.CopyAction
    return entering.isAccepted()
