"""Handles an unexpected exception: saves the work, writes a log, tells the user and carries on."""

import os
import platform
import re
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal, qVersion
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox, QWidget

from svmstudio import __version__
from svmstudio.core.errors import NOT_ENOUGH_MEMORY, OutOfMemoryError, SaveError
from svmstudio.files.atomic import write_atomically
from svmstudio.ui.documents.dialogs import plain_message_box
from svmstudio.ui.documents.preferences import home

MOST_LOGS = 20
MOST_REPORTS = 50
INTERNAL_FAULT = "Something went wrong inside SVM Studio."
NOT_RESCUED = "A copy of your work could not be made, so save it now."


class FaultHandler(QObject):
    _raised = Signal(str, str, str)

    def __init__(self, window: QWidget, rescue: Callable[[], str]) -> None:
        """`rescue` saves the work, and returns a sentence on how that went."""
        super().__init__(window)
        self._window = window
        self._rescue = rescue
        self._log = home() / "logs" / f"{datetime.now():%Y-%m-%d-%H%M%S}-{os.getpid()}.log"
        self._reports: dict[str, str] = {}
        self._showing = False
        # Queued, since the fault may come from another thread or from the middle of a paint.
        self._raised.connect(self._report, Qt.ConnectionType.QueuedConnection)
        sys.excepthook = self._catch
        threading.excepthook = lambda fault: self._catch(fault.exc_type, fault.exc_value, fault.exc_traceback)

    def _catch(self, kind: type[BaseException], error: BaseException | None, trace: TracebackType | None) -> None:
        # A fault in painting recurs with every frame. Each place is reported once. A job's traceback is in the
        # message.
        place = str((kind, traceback.format_tb(trace)[-1:], re.findall(r'File ".*', str(error))[-1:]))
        if place in self._reports or len(self._reports) >= MOST_REPORTS:
            return
        details = (
            f"SVM Studio {__version__}, Python {platform.python_version()}, Qt {qVersion()}, {platform.platform()}\n"
            + "".join(traceback.format_exception(kind, error, trace))
        )
        self._reports[place] = details
        # The terminal that started the program may be gone.
        with suppress(OSError):
            print(details, file=sys.stderr)
        cause = NOT_ENOUGH_MEMORY if issubclass(kind, MemoryError | OutOfMemoryError) else INTERNAL_FAULT
        self._raised.emit(cause, details, f" A log is in {self._log}." if self._write_log() else "")

    def _write_log(self) -> bool:
        with suppress(OSError, SaveError):
            self._log.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self._log, "\n".join(self._reports.values()).encode(errors="replace"))
            _remove_old_logs(self._log.parent)
            return True
        return False

    def _report(self, cause: str, details: str, about_log: str) -> None:
        try:
            about_work = self._rescue()
        except Exception:
            # The fault may lie in the saving itself, and the user must hear of it all the same.
            about_work = NOT_RESCUED
        if self._showing:
            return
        text = f"{cause}\n\n{about_work} You can continue.{about_log}"
        box = plain_message_box(self._window, QMessageBox.Icon.Critical, "Unexpected error", text)
        box.setDetailedText(details)
        copy = box.addButton("&Copy details and close", QMessageBox.ButtonRole.ActionRole)
        copy.clicked.connect(lambda: QGuiApplication.clipboard().setText(details))
        close = box.addButton(QMessageBox.StandardButton.Close)
        box.setDefaultButton(close)
        box.setEscapeButton(close)
        box.finished.connect(self._dismiss)
        self._showing = True
        box.open()

    def _dismiss(self) -> None:
        self._showing = False


def _remove_old_logs(folder: Path) -> None:
    for old in sorted(folder.glob("*.log"))[:-MOST_LOGS]:
        old.unlink(missing_ok=True)
