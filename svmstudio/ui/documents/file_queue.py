"""Disk work off the GUI thread. It uses a thread, not a child process, so that quitting never cuts a write short."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from svmstudio.core.errors import OutOfMemoryError, StudioError

T = TypeVar("T")


class FileQueue(QObject):
    """Runs its work in order. The methods and all callbacks belong to the GUI thread."""

    _finished = Signal(object, object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._thread = ThreadPoolExecutor(1, "files")
        self._pending = 0
        self._waiting: list[Callable[[], object]] = []
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._pending > 0

    def submit(
        self, work: Callable[[], T], done: Callable[[T], object], failed: Callable[[StudioError], object]
    ) -> Future[T]:
        """Do the work, which must touch no widget. A fault other than a StudioError is raised in the GUI thread."""
        self._pending += 1
        future = self._thread.submit(work)
        future.add_done_callback(lambda _: self._finished.emit(future, done, failed))
        return future

    def when_idle(self, then: Callable[[], object]) -> None:
        """Call `then` once all submitted work has finished and called back, or at once if there is none."""
        if self.busy:
            self._waiting.append(then)
        else:
            then()

    def _deliver(
        self, future: Future[Any], done: Callable[[Any], object], failed: Callable[[StudioError], object]
    ) -> None:
        self._pending -= 1
        try:
            result = future.result()
        except StudioError as error:
            failed(error)
        except MemoryError:
            failed(OutOfMemoryError())
        else:
            done(result)
        finally:
            while self._waiting and not self.busy:
                self._waiting.pop(0)()
