"""The main window. It lays out the toolbar, the panels and the canvas; `studio` adds the commands."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QCloseEvent, QGuiApplication, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QMainWindow, QMessageBox, QSizePolicy, QSplitter, QToolBar, QVBoxLayout, QWidget

from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.commands import Commands
from svmstudio.ui.documents.dialogs import ask_data_file, show_warning
from svmstudio.ui.documents.documents import Documents
from svmstudio.ui.pages.page import Page
from svmstudio.ui.panels.model import ModelPanel
from svmstudio.ui.runner import Runner
from svmstudio.ui.session import Session
from svmstudio.ui.sidebar import Sidebar
from svmstudio.ui.status import StatusLine
from svmstudio.ui.tab_order import move_focus
from svmstudio.ui.theme import apply_theme
from svmstudio.worker.process import Worker

MODEL_WIDTH = 232
SOLUTION_WIDTH = 366
PAGE_SHARE = 0.41
FIRST_SIZE = QSize(1280, 760)
# The title bar and the borders, which must fit within the screen's available size too.
FRAME_SIZE = QSize(8, 36)
# From this width up, all toolbar buttons but the NEVER_LABELLED show a label. Below it, only the ALWAYS_LABELLED do.
LABELLED_WIDTH = 1240
NEVER_LABELLED = ("open", "save", "undo", "redo")
ALWAYS_LABELLED = ("positive", "negative", "snap", "probe", "pin", "hide_answer", "present")


class Window(QMainWindow):
    def __init__(self, worker: Worker | None = None) -> None:
        super().__init__()
        self.session = Session(self, worker)
        apply_theme(self.session.theme)
        self.session.restyled.connect(self._restyle)
        self.commands = Commands(self, self.session)
        self.canvas = Canvas(self.session)
        self.model_panel = ModelPanel(self.session)
        self.sidebar = Sidebar(self.session, self.canvas, self.commands.menu("Explore"))
        self.escape_handlers: list[Callable[[], bool]] = [self.canvas.cancel_gesture, self._abandon, self._deselect]
        """Escape calls these in order, until one returns True to say that it had something to cancel."""
        self.toolbar = QToolBar("Tools", movable=False, iconSize=QSize(20, 20))
        self.toolbar.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.toolbar.setObjectName("tools")
        self.toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._tools: list[str] = []
        self.addToolBar(self.toolbar)
        self.status = StatusLine(self.session, self.canvas)
        self.setStatusBar(self.status)
        self.splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        for stretch, part in ((0, self.model_panel), (1, self.canvas), (0, self.sidebar)):
            self.splitter.addWidget(part)
            self.splitter.setStretchFactor(self.splitter.count() - 1, stretch)
        centre = QWidget()
        self.central_layout = QVBoxLayout(centre)
        """Holds the splitter. Strips can go above and below it."""
        self.central_layout.setContentsMargins(0, 0, 0, 0)
        self.central_layout.setSpacing(0)
        self.central_layout.addWidget(self.splitter, 1)
        self.setCentralWidget(centre)
        self.resize(FIRST_SIZE.boundedTo(QGuiApplication.primaryScreen().availableSize() - FRAME_SIZE))
        self.splitter.setSizes([MODEL_WIDTH, self.width() - MODEL_WIDTH - SOLUTION_WIDTH, SOLUTION_WIDTH])
        self.sidebar.front_changed.connect(self._size_sidebar)
        self.sidebar.page_made.connect(self._connect_page)
        self.documents = Documents(self, self.session)
        self.canvas.setFocus()

    def fill_toolbar(self, names: tuple[str, ...]) -> None:
        """Add commands by name. "|" is a separator, and " " pushes the rest to the right."""
        for name in names:
            if name == "|":
                self.toolbar.addSeparator()
            elif name == " ":
                spacer = QWidget()
                spacer.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
                self.toolbar.addWidget(spacer)
            else:
                self._tools.append(name)
                self.toolbar.addAction(self.commands.with_icon(name))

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
            self.canvas.setFocus()

    def focusNextPrevChild(self, forward: bool, /) -> bool:
        move_focus(self, forward=forward)
        return True

    def resizeEvent(self, event: QResizeEvent) -> None:
        for name in self._tools:
            labelled = name not in NEVER_LABELLED if self.width() >= LABELLED_WIDTH else name in ALWAYS_LABELLED
            # The toolbar shows no label for an action of low priority.
            self.commands[name].setPriority(
                QAction.Priority.NormalPriority if labelled else QAction.Priority.LowPriority
            )

    def _connect_page(self, page: Page) -> None:
        page.command_asked.connect(lambda name: self.commands[name].trigger())
        page.data_file_asked.connect(partial(ask_data_file, self))
        page.destination_asked.connect(self.documents.ask_destination)

    def _abandon(self) -> bool:
        had_gesture = self.session.in_gesture
        self.session.abandon()
        return had_gesture

    def _deselect(self) -> bool:
        had_selection = bool(len(self.session.frame.selected))
        self.session.navigate(selection=())
        return had_selection

    def _restyle(self) -> None:
        apply_theme(self.session.theme)

    def _size_sidebar(self) -> None:
        left, _, _ = self.splitter.sizes()
        right = round(
            self.width() * PAGE_SHARE if self.sidebar.page else SOLUTION_WIDTH * self.session.theme.text_px / 13
        )
        self.splitter.setSizes([left, self.splitter.width() - left - right - 2, right])
