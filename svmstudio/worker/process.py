"""A spawned process that runs one job at a time. A job is a module-level function of a JobContext and its arguments."""

import ctypes
import importlib
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from typing import Any, Final, Literal, TypeVar

from svmstudio.core.errors import OutOfMemoryError, StudioError
from svmstudio.worker.quick_imports import quick_imports

T = TypeVar("T")
Message = tuple[Literal["progress", "done", "refused", "crashed"], Any]

# Every platform has this one, and it is safe in a program with threads.
START_METHOD: Final = "spawn"
# A frozen array of this size crosses the pipe as it lies in memory. Copying it into a pickle would pause the window.
_UNCOPIED_BYTES = 1 << 20
_PICKLING_RETRIES = 20


class _JobNumbers(ctypes.Structure):
    """Job numbers in shared memory. Only the parent writes them, so they need no lock."""

    _fields_ = (("stopped", ctypes.c_int64), ("newest", ctypes.c_int64))


class JobContext:
    """A job's link to the parent: progress reports and requests to stop. Used in the child process only."""

    def __init__(
        self, reply: Callable[[Message], None], job_numbers: _JobNumbers, number: int, memory: dict[str, Any]
    ) -> None:
        self._reply = reply
        self._job_numbers = job_numbers
        self._number = number
        self._started = time.monotonic()
        self.memory = memory
        """Kept from one job to the next, unless the process has to be restarted."""

    def report(self, progress: object) -> None:
        self._reply(("progress", progress))

    def cancelled(self) -> bool:
        return bool(self._job_numbers.stopped >= self._number)

    def overtaken(self, after_seconds: float = 0.0) -> bool:
        """Return whether a newer job is waiting, and this one has run for at least `after_seconds`."""
        return self._job_numbers.newest > self._number and time.monotonic() - self._started >= after_seconds


class Worker:
    """The parent's handle on the process."""

    def __init__(self, preload: tuple[str, ...] = ()) -> None:
        """Start the process. It imports the modules in `preload` while the parent is still starting."""
        spawner = multiprocessing.get_context(START_METHOD)
        self._job_numbers = spawner.RawValue(_JobNumbers)
        self._connection, child_end = spawner.Pipe()
        self._process = spawner.Process(target=_serve, args=(child_end, self._job_numbers, preload), daemon=True)
        with _interrupts_blocked():
            self._process.start()
        child_end.close()
        self._packer: Any = None
        self._unpacker: Any = None

    @property
    def pid(self) -> int | None:
        return self._process.pid

    def has_started(self, seconds: float) -> bool:
        """Wait so long for the process to listen or to die, and return whether it did."""
        return bool(self._packer or wait([self._connection, self._process.sentinel], seconds))

    def await_start(self) -> None:
        """Wait until the process listens. Like `send` and `receive`, this raises EOFError or OSError if it has died."""
        if self._packer:
            return
        from svmstudio.worker.transfer import Packer, Unpacker

        # On Windows, the pipe of a process that was killed while starting is never closed.
        if self._process.sentinel in wait([self._connection, self._process.sentinel]):
            raise EOFError
        _receive(self._connection)
        self._packer = Packer()
        self._unpacker = Unpacker()

    def send(self, number: int, function: Callable[..., object], arguments: tuple[object, ...]) -> None:
        self.await_start()
        _send(self._connection, (number, _retrying(self._packer.pack, (function, arguments))))

    def receive(self, seconds: float | None = None) -> Message | None:
        """Return the next message, or None if there is none in that time."""
        return self._unpacker.unpack(_receive(self._connection)) if self._connection.poll(seconds) else None

    def announce(self, stopped: int, newest: int) -> None:
        """Say up to which job number it should stop, and which number is the newest."""
        self._job_numbers.stopped = stopped
        self._job_numbers.newest = newest

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        self._connection.close()


@contextmanager
def _interrupts_blocked() -> Iterator[None]:
    """Let a process that is started now inherit a blocked Ctrl+C, which would kill it before it could ignore that."""
    if sys.platform == "win32":
        yield
        return
    # The tracker unblocks the signal when it starts, so it goes first.
    resource_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _retrying(pickling: Callable[[object], T], value: object) -> T:
    """Pickle a value that another thread is reading.

    That thread may fill in a cached property, and Python then raises "dictionary changed size during iteration".
    Each property is filled in only once, so a later attempt succeeds.
    """
    for _ in range(_PICKLING_RETRIES):
        with suppress(RuntimeError):
            return pickling(value)
    return pickling(value)


def _send(connection: Connection, value: object) -> None:
    for part in _retrying(_pickled, value):
        connection.send_bytes(part)


def _pickled(value: object) -> list[bytes | memoryview]:
    """Return the pickle, followed by the large arrays that it leaves out."""
    large: list[memoryview] = []

    def is_copied(buffer: pickle.PickleBuffer) -> bool:
        view = buffer.raw()
        if view.readonly and view.nbytes >= _UNCOPIED_BYTES:
            large.append(view)
            return False
        return True

    body = pickle.dumps(value, pickle.HIGHEST_PROTOCOL, buffer_callback=is_copied)
    return [body, *large]


def _receive(connection: Connection) -> Any:
    return pickle.loads(connection.recv_bytes(), buffers=iter(connection.recv_bytes, None))


def _serve(connection: Connection, job_numbers: _JobNumbers, preload: tuple[str, ...]) -> None:
    # Ctrl+C in a terminal reaches the whole group, and the parent decides what it means.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    # A job may have workers of its own. A daemon may not, and each exits with its parent anyway.
    multiprocessing.current_process().daemon = False
    with quick_imports():
        from threadpoolctl import threadpool_limits

        from svmstudio.worker.transfer import Packer, Unpacker

        for module in preload:
            importlib.import_module(module)
    # The solver's blocks are too small to gain from BLAS threads, and the window needs a core of its own.
    threadpool_limits(1)
    packer = Packer()
    unpacker = Unpacker()
    memory = dict[str, Any]()

    def reply(message: Message) -> None:
        _send(connection, packer.pack(message))

    with suppress(EOFError, OSError):
        _send(connection, "listening")
        while True:
            number, parcel = _receive(connection)
            try:
                function, arguments = unpacker.unpack(parcel)
                reply(("done", function(JobContext(reply, job_numbers, number, memory), *arguments)))
            except StudioError as error:
                reply(("refused", error))
            except MemoryError:
                memory.clear()
                reply(("refused", OutOfMemoryError()))
            except Exception:
                memory.clear()
                reply(("crashed", traceback.format_exc()))


def _exit_with_parent() -> None:
    """End this process, even in mid-solve, if the application is killed."""
    parent = multiprocessing.parent_process()
    if parent:
        wait([parent.sentinel])
        os._exit(0)
