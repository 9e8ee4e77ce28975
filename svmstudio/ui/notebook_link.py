"""Answers the notebook that opened this window. An answer says whether it is the last, and has the project."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from threading import Thread

from PySide6.QtCore import QCoreApplication, QObject, Qt, Signal

from svmstudio.ui.window import Window


class NotebookLink(QObject):
    """A request is "fetch" or "close". The last project is sent unasked, as the application ends."""

    _requested = Signal(str)

    def __init__(self, window: Window, requests: Iterator[str], reply: Callable[[object], None]) -> None:
        super().__init__(window)
        self._window = window
        self._reply = reply
        # Python waits for this thread at exit, so the last project is sent whole.
        self._sender = ThreadPoolExecutor(1, "notebook")
        self._requested.connect(self._answer, Qt.ConnectionType.QueuedConnection)
        app = QCoreApplication.instance()
        assert app is not None
        app.aboutToQuit.connect(lambda: self._send_project(is_last=True))
        Thread(target=self._listen, args=(requests,), daemon=True).start()

    def _listen(self, requests: Iterator[str]) -> None:
        for request in requests:
            self._requested.emit(request)

    def _answer(self, request: str) -> None:
        if request == "close":
            self._window.documents.close_and_keep()
        else:
            self._send_project(is_last=False)

    def _send_project(self, *, is_last: bool) -> None:
        self._sender.submit(self._reply, (is_last, self._window.session.committed))
