"""A dialog that runs a long export in a process of its own, with progress and Cancel."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt, Signal

from svmstudio.core.errors import StudioError
from svmstudio.ui.progress import WaitDialog
from svmstudio.ui.runner import JobFaultError, Runner
from svmstudio.ui.window import Window

T = TypeVar("T")


class LongJob(WaitDialog):
    killed = Signal(int)
    """The job's process, by its id, was ended before the job was done."""

    def __init__(self, window: Window, title: str, product: str) -> None:
        super().__init__(window, window.session.theme, title, f"Making {product}…")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._window = window
        self._runner = Runner(self)
        self.finished.connect(self._stop_process)

    def run(self, job: Callable[..., T], *arguments: object, done: Callable[[T], object]) -> None:
        """Show the dialog until the job ends. The job may report the share of it that is done."""

        def finish(result: T) -> None:
            self.accept()
            done(result)

        self._runner.submit(job, *arguments, done=finish, failed=self._fail, progress=self.meter.show_share)
        self.open()

    def _stop_process(self) -> None:
        pid = self._runner.pid if self._runner.busy else None
        self._runner.close()
        if pid:
            self.killed.emit(pid)

    def _fail(self, error: StudioError) -> None:
        self.reject()
        if not isinstance(error, JobFaultError):
            self._window.warn(self.windowTitle(), self._window.session.say(str(error)))
