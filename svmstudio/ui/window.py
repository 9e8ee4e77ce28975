"""The main window. It lays out the toolbar, the workspace and the status line; `studio` adds the commands."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent, QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QMainWindow, QMessageBox, QSizePolicy, QVBoxLayout, QWidget

from svmstudio.ui.commands import Commands
from svmstudio.ui.documents.dialogs import ask_data_file, ask_folder, show_warning
from svmstudio.ui.documents.documents import Documents
from svmstudio.ui.documents.preferences import load_preferences, preferred_theme
from svmstudio.ui.pages.page import Page
from svmstudio.ui.runner import Runner
from svmstudio.ui.session import Session
from svmstudio.ui.status import StatusLine
from svmstudio.ui.tab_order import move_focus
from svmstudio.ui.theme import apply_theme
from svmstudio.ui.toolbar import Tools
from svmstudio.ui.workspace import Workspace
from svmstudio.worker.process import Worker

FIRST_SIZE = QSize(1280, 760)
# The title bar and the borders, which must fit within the screen's available size too.
FRAME_SIZE = QSize(8, 36)


class Window(QMainWindow):
    def __init__(self, worker: Worker | None = None) -> None:
        super().__init__()
        self.session = Session(self, worker, load_preferences().notation)
        self.use_preferred_theme()
        self.session.restyled.connect(self._restyle)
        self.commands = Commands(self, self.session)
        self.workspace = Workspace(self.session)
        self.canvas = self.workspace.canvas
        self.model_panel = self.workspace.model_panel
        self.sidebar = self.workspace.sidebar
        self.splitter = self.workspace.splitter
        self.escape_handlers: list[Callable[[], bool]] = [self.canvas.cancel_gesture, self._abandon, self._deselect]
        """Escape calls these in order, until one returns True to say that it had something to cancel."""
        self.build_another: Callable[[], Window] = Window
        """Builds a window with the same features. Jobs that draw slides call it in their own process."""
        self.toolbar = Tools()
        self.addToolBar(self.toolbar)
        self.toolbar_widgets: dict[str, QWidget] = {}
        """What `fill_toolbar` adds for a name that is no command."""
        self.status = StatusLine(self.session, self.canvas)
        self.setStatusBar(self.status)
        centre = QWidget()
        self.central_layout = QVBoxLayout(centre)
        """Holds the workspace. Strips can go above and below it."""
        self.central_layout.setContentsMargins(0, 0, 0, 0)
        self.central_layout.setSpacing(0)
        self.central_layout.addWidget(self.workspace, 1)
        self.setCentralWidget(centre)
        self.resize(FIRST_SIZE.boundedTo(QGuiApplication.primaryScreen().availableSize() - FRAME_SIZE))
        self.sidebar.page_made.connect(self._connect_page)
        self.documents = Documents(self, self.session)
        self.canvas.setFocus()

    def fill_toolbar(self, names: tuple[str, ...]) -> None:
        """Add commands by name. "|" is a separator, and " " pushes the rest to the right."""
        for name in names:
            if name == "|":
                self.toolbar.addSeparator()
            elif name in self.toolbar_widgets:
                self.toolbar.addWidget(self.toolbar_widgets[name])
            elif name == " ":
                spacer = QWidget()
                spacer.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
                self.toolbar.addWidget(spacer)
            else:
                self.toolbar.add_command(name, self.commands.with_icon(name))

    def warn(self, title: str, text: str) -> QMessageBox:
        """Say that something the user asked for could not be done. This returns at once."""
        return show_warning(self, title, text)

    def shut_down(self) -> None:
        """End every child process."""
        # Qt's undo stack signals from its destructor, when its listeners are gone.
        self.session.history.blockSignals(True)
        for runner in self.findChildren(Runner):
            runner.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.documents.may_close():
            self.shut_down()
        else:
            event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif not any(handler() for handler in self.escape_handlers):
            # Escape also leaves a text field, so that the one-letter shortcuts work again.
            self.workspace.main_part.setFocus()

    def focusNextPrevChild(self, forward: bool, /) -> bool:
        focus = self.focusWidget()
        main_part = self.workspace.main_part
        if focus and not (focus.isVisible() and focus.isEnabled()) and main_part.isVisible():
            # Qt asks this when the focused control is hidden or disabled. Space must not then press an unrelated one.
            main_part.setFocus()
        else:
            move_focus(self, forward=forward)
        return True

    def _connect_page(self, page: Page) -> None:
        page.command_asked.connect(lambda name: self.commands[name].trigger())
        page.data_file_asked.connect(partial(ask_data_file, self))
        page.folder_asked.connect(partial(ask_folder, self))
        page.destination_asked.connect(self.documents.ask_destination)

    def _abandon(self) -> bool:
        had_gesture = self.session.in_gesture
        self.session.abandon()
        return had_gesture

    def _deselect(self) -> bool:
        had_selection = bool(len(self.session.frame.selected))
        self.session.navigate(selection=())
        return had_selection

    def use_preferred_theme(self) -> None:
        self.session.restyle(preferred_theme().enlarged(self.session.theme.scale))

    def _restyle(self) -> None:
        apply_theme(self.session.theme)
