"""The QApplication, with the product's name, icon, style and font."""

import sys
from pathlib import Path

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from svmstudio import __version__
from svmstudio.resources import RESOURCES
from svmstudio.ui.fonts import load_fonts, text_font

# A runner's thread waits this long for the interpreter lock while the window paints. The default is a third of a frame.
SWITCH_SECONDS = 0.0005


class Application(QApplication):
    file_requested = Signal(Path)
    """macOS asks this way for a double-clicked file to be opened."""

    def __init__(self) -> None:
        # macOS also asks for the files on the command line to be opened, unless Qt finds them among its arguments.
        files = [word for word in sys.argv[1:] if not word.startswith("-")] if sys.platform == "darwin" else []
        super().__init__([*sys.argv[:1], *files])
        sys.setswitchinterval(SWITCH_SECONDS)
        # By default Python collects garbage on any thread and in the middle of any call, and Qt crashes if a widget
        # is destroyed then. This collects on a timer in the GUI thread instead.
        self._collector = GarbageCollector(interval=0.25)
        self.setApplicationName("SVM Studio")
        self.setOrganizationName("SVM Studio")
        self.setApplicationVersion(__version__)
        self.setDesktopFileName("svmstudio")
        self.setWindowIcon(QIcon(str(RESOURCES / "icons" / "svmstudio.svg")))
        self.setStyle("Fusion")
        load_fonts()
        self.setFont(text_font())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.file_requested.emit(Path(event.file()))
        return super().event(event)


def application() -> Application:
    existing = QApplication.instance()
    return existing if isinstance(existing, Application) else Application()
