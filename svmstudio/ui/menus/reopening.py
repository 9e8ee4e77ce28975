"""The ways back to closed work: a menu of it, and a strip that offers the last state."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QMenu, QPushButton

from svmstudio.ui.commands import Command
from svmstudio.ui.documents.closed_work import ClosedWork, list_closed
from svmstudio.ui.widgets import label
from svmstudio.ui.window import Window

MENU = "File/Reopen &closed work"


def install(window: Window) -> None:
    menu = window.commands.menu(MENU, 120)
    window.commands.add(
        Command(
            "reopen",
            "Reopen the &last closed work",
            window.documents.reopen_last,
            MENU,
            keys=("Ctrl+Shift+T",),
            tip="Go back to the work that was replaced or closed last",
        )
    )
    menu.aboutToShow.connect(partial(_list_closed, menu, window))
    window.documents.earlier_work_found.connect(partial(_offer, window))


def _list_closed(menu: QMenu, window: Window) -> None:
    """Fill the menu. The list is read each time, since another instance may have added to it."""
    menu.clear()
    menu.addAction(window.commands["reopen"])
    menu.addSeparator()
    for work in list_closed():
        action = menu.addAction(work.description.replace("&", "&&"))
        action.triggered.connect(lambda _=False, work=work: window.documents.reopen(work))


def _offer(window: Window, work: ClosedWork) -> None:
    if not window.commands["present"].isChecked():
        window.central_layout.insertWidget(0, ReopenBar(window, work))


class ReopenBar(QFrame):
    """Offers closed work, and needs no answer. It goes when anything is opened."""

    def __init__(self, window: Window, work: ClosedWork) -> None:
        super().__init__(window)
        self._window = window
        self._work = work
        self.setAccessibleName("Earlier work")
        text = label(f"You can go on with {work.description}.")
        # A long name must not widen the window.
        text.setMinimumWidth(1)
        self.reopen_button = QPushButton("Reopen")
        self.reopen_button.clicked.connect(self._reopen)
        dismiss = QPushButton("Not now")
        dismiss.setToolTip("It stays under File ▸ Reopen closed work.")
        dismiss.clicked.connect(self._dismiss)
        row = QHBoxLayout(self)
        row.setContentsMargins(14, 3, 10, 5)
        row.addWidget(text)
        for button in self.reopen_button, dismiss:
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            row.addWidget(button)
        row.addStretch()
        window.session.opened.connect(self._dismiss)
        window.commands["present"].toggled.connect(self._dismiss)
        window.session.restyled.connect(self._restyle)
        self._restyle()

    def _reopen(self) -> None:
        """Reopen the work. A lesson that was open at the end comes back with the work that it had set aside."""
        documents = self._window.documents
        reopen = partial(documents.reopen, self._work)
        waiting = [work for work in list_closed() if work.folder.name == self._work.note.set_aside]
        if waiting and documents.set_aside is None:
            documents.reopen(waiting[0], then=reopen)
        else:
            reopen()

    def _dismiss(self) -> None:
        self.hide()
        self.deleteLater()

    def _restyle(self) -> None:
        self.setStyleSheet(f"ReopenBar {{ border-bottom: 2px solid {self._window.session.theme.accent}; }}")
