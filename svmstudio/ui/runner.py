"""Runs jobs in a child process: one running, one waiting."""

import math
import threading
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QWidget

from svmstudio.analysis.wording import CANCELLED
from svmstudio.core.errors import OutOfMemoryError, StudioError
from svmstudio.worker.process import Message, Worker

T = TypeVar("T")

# A job that has not stopped this long after being asked to is ended along with its process.
GRACE_SECONDS = 0.3
# An idle process holds about 70 MB. If its widget is hidden, it is ended within this time.
IDLE_MS = 5000


class JobStoppedError(StudioError):
    """The job was ended before it could answer."""


class JobCrashedError(StudioError):
    """The process died twice over the same job."""


class JobFaultError(StudioError):
    """The job hit a bug. Its traceback is raised as well, so that the user is told in any case."""


@dataclass(frozen=True)
class _QueuedJob:
    number: int
    function: Callable[..., object]
    arguments: tuple[object, ...]
    done: Callable[[Any], object]
    failed: Callable[[StudioError], object]
    progress: Callable[[Any], object] | None


class Runner(QObject):
    """The methods and all callbacks belong to the GUI thread. A private thread talks to the process."""

    _arrived = Signal(object, object)

    def __init__(self, parent: QObject, worker: Worker | None = None) -> None:
        """The process starts with the first job, unless one that is already starting is handed over."""
        super().__init__(parent)
        self._worker = worker
        self._thread: threading.Thread | None = None
        self._lock = threading.Condition()
        self._waiting: _QueuedJob | None = None
        # Jobs are numbered from 1. These are the last to have been submitted, asked to stop, cancelled and answered.
        self._newest = 0
        self._stopped = 0
        self._dropped = 0
        self._answered = 0
        self._closed = False
        self._working = False
        self._arrived.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        # A bound method would be looked up on the Qt object, which may be gone by then.
        parent.destroyed.connect(lambda: self.close())
        self._idle_timer = QTimer(self, interval=IDLE_MS)
        self._idle_timer.timeout.connect(self._end_idle_process)

    @property
    def busy(self) -> bool:
        """Whether a callback is still to come for the newest job."""
        return self._newest > max(self._answered, self._dropped)

    @property
    def pid(self) -> int | None:
        return self._worker.pid if self._worker else None

    def submit(
        self,
        function: Callable[..., T],
        *arguments: object,
        done: Callable[[T], object],
        failed: Callable[[StudioError], object],
        progress: Callable[[Any], object] | None = None,
    ) -> None:
        """Run `function(context, *arguments)` next. It replaces the job that is waiting, if there is one."""
        with self._lock:
            if self._closed:
                return
            self._newest += 1
            self._waiting = _QueuedJob(self._newest, function, arguments, done, failed, progress)
            self._share_job_numbers()
            self._lock.notify()
        if isinstance(self.parent(), QWidget):
            self._idle_timer.start()
        if not self._thread:
            self._thread = threading.Thread(target=self._serve_jobs, name="runner", daemon=True)
            self._thread.start()

    def stop(self) -> None:
        """Ask the jobs so far to finish now, with what they have."""
        with self._lock:
            self._stopped = self._newest
            self._share_job_numbers()

    def cancel(self) -> None:
        """End the jobs so far. None of their callbacks is called again."""
        with self._lock:
            self._waiting = None
            self._dropped = self._newest
        self.stop()

    def close(self) -> None:
        """End the process for good."""
        with self._lock:
            self._closed = True
            self._waiting = None
            self._dropped = self._newest
            if self._worker:
                self._worker.kill()
            self._lock.notify()
        if self._thread:
            self._thread.join()
        self._discard_worker()

    def _share_job_numbers(self) -> None:
        if self._worker:
            self._worker.announce(self._stopped, self._newest)

    def _end_idle_process(self) -> None:
        parent = self.parent()
        with self._lock:
            if isinstance(parent, QWidget) and not (parent.isVisible() or self._working or self._waiting):
                self._idle_timer.stop()
                self._discard_worker()

    def _deliver(self, job: _QueuedJob, message: Message) -> None:
        kind, value = message
        if job.number <= self._dropped:
            return
        if kind == "progress":
            if job.progress:
                job.progress(value)
            return
        self._answered = job.number
        if kind == "done":
            job.done(value)
        elif kind == "refused":
            job.failed(value)
        else:
            job.failed(JobFaultError("The calculation failed unexpectedly. Your work is untouched."))
            raise RuntimeError(f"A background job failed:\n{value}")

    def _serve_jobs(self) -> None:
        while True:
            with self._lock:
                self._working = False
                self._lock.wait_for(lambda: self._waiting or self._closed)
                job = self._waiting
                self._waiting = None
                self._working = True
            if job is None:
                return
            message = self._run_with_retry(job)
            if not self._closed:
                self._arrived.emit(job, message)

    def _run_with_retry(self, job: _QueuedJob) -> Message:
        """Return the job's last message. A process that dies is restarted, and the job is tried once more."""
        for _ in range(2):
            try:
                return self._run(job)
            except (EOFError, OSError):
                self._discard_worker()
            except MemoryError:
                self._discard_worker()
                return "refused", OutOfMemoryError()
            except Exception:
                # Such as a value that cannot be pickled. If this thread ended, every later job would wait for ever.
                self._discard_worker()
                return "crashed", traceback.format_exc()
            if self._closed or job.number <= self._stopped:
                break
        else:
            return "refused", JobCrashedError("The calculation ended twice without an answer. It may need more memory.")
        return "refused", JobStoppedError(CANCELLED)

    def _run(self, job: _QueuedJob) -> Message:
        worker = self._worker or Worker()
        with self._lock:
            self._worker = worker
            self._share_job_numbers()
            if self._closed:
                worker.kill()
        # The grace period begins after the start, so that a slow start does not count as ignoring a stop.
        worker.await_start()
        if job.number <= self._dropped:
            return "refused", None
        worker.send(job.number, job.function, job.arguments)
        deadline = math.inf
        while time.monotonic() < deadline:
            if job.number <= self._stopped:
                deadline = min(deadline, time.monotonic() + GRACE_SECONDS)
            if message := worker.receive(GRACE_SECONDS / 6):
                if message[0] != "progress":
                    return message
                self._arrived.emit(job, message)
        raise TimeoutError

    def _discard_worker(self) -> None:
        with self._lock:
            worker = self._worker
            self._worker = None
        if worker:
            worker.close()
