"""Lets the window close only once all its work is saved, kept or knowingly discarded."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from svmstudio.ui.documents.document import differs
from svmstudio.ui.documents.file_queue import FileQueue
from svmstudio.ui.documents.open_documents import OpenDocuments
from svmstudio.ui.session import Session


class WindowClosing(QObject):
    ended = Signal()
    """The window is about to close, with all work safe."""

    def __init__(
        self,
        window: QWidget,
        session: Session,
        documents: OpenDocuments,
        files: FileQueue,
        confirm_leaving: Callable[[Callable[[], object]], object],
    ) -> None:
        """`confirm_leaving` asks about each unsaved document, and then calls what it is given."""
        super().__init__(window)
        self._window = window
        self._session = session
        self._open = documents
        self._files = files
        self._confirm_leaving = confirm_leaving
        self._closing = False

    def may_close(self) -> bool:
        """Return whether the window can close now. If not, it is closed later, once the work is safe."""
        documents = self._open.all
        is_writing = self._files.busy or (self._open.autosave and not self._open.autosave.is_ready_to_close(documents))
        if not self._closing and (is_writing or any(map(self._open.must_ask, documents))):
            self._confirm_leaving(self._close_once_kept)
            return False
        if self._open.autosave:
            self.ended.emit()
            for document in reversed(documents):
                self._open.close(document)
            self._open.autosave.finish()
            self._open.autosave = None
        return True

    def _close_once_kept(self) -> None:
        """Write the last copies while the window stays live. A further edit or a failure starts the closing again."""
        before = self._open.shown.project
        answered = set(filter(self._open.must_ask, self._open.all))

        def proceed() -> None:
            is_answered = all(each in answered for each in self._open.all if self._open.must_ask(each))
            is_safe = is_answered and not differs(self._open.shown.project, before)
            QTimer.singleShot(0, self, self._close_window if is_safe else self._window.close)

        if self._open.autosave:
            self._session.noticed.emit("Closing…")
            self._open.autosave.write_last_copies([each for each in self._open.all if each not in answered], proceed)
        else:
            proceed()

    def _close_window(self) -> None:
        self._closing = True
        self._window.close()
        self._closing = False
