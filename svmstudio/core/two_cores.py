"""Sharing independent tasks between the caller and a helper on a second core.

Only who does a task depends on timing. A task that starts from nothing of another's has the same results on one core.
"""

import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from queue import Empty, SimpleQueue
from typing import Any, Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")

ShouldStop = Callable[[], bool]
Work = Callable[[T, ShouldStop], Iterable[R]]
"""It yields the results of one task, and ends soon once it should stop."""
Helper = Callable[[Work[Any, Any], "TaskQueue[Any]", ShouldStop], Iterable[Any]]
"""It runs on a thread of its own, and yields the results of the tasks that it takes `from_back`."""

CORES_VARIABLE = "OMP_NUM_THREADS"
"""If it is 1, there is no helper. NumPy and scikit-learn heed it too, and joblib sets it in its workers."""
# A wait is cut into parts of this length, since Ctrl+C does not end one on Windows.
WAIT_SECONDS = 0.05

_IS_ALLOWED = ContextVar("is_second_core_allowed", default=True)
_PROCESS_HELPER: ContextVar[Helper | None] = ContextVar("process_helper", default=None)


class TaskQueue(Generic[T]):
    """The caller takes tasks from the front, and the helper from the back."""

    def __init__(self, tasks: Sequence[T]) -> None:
        self._waiting = deque(tasks)
        self._count = len(tasks)
        self._started = time.process_time()
        self._started_by_clock = time.perf_counter()
        self._with_helper: list[T] = []
        self.all_taken = threading.Event()
        """Set once the caller has taken the last task, so that a helper which is not ready can give up."""

    def seconds_left(self) -> float:
        """Return the CPU time that the waiting tasks would take at the pace so far, if the present one is half done."""
        waiting = len(self._waiting)
        return (time.process_time() - self._started) * waiting / max(self._count - waiting - 0.5, 0.5)

    def share_of_core(self) -> float:
        """Return how much of a core this process has had so far. It is well under 1 where all the cores are busy."""
        return (time.process_time() - self._started) / (time.perf_counter() - self._started_by_clock)

    def from_front(self) -> Iterator[T]:
        with suppress(IndexError):
            while True:
                task = self._waiting.popleft()
                if not self._waiting:
                    self.all_taken.set()
                yield task

    def from_back(self) -> Iterator[T]:
        with suppress(IndexError):
            while True:
                self._with_helper = [self._waiting.pop()]
                yield self._with_helper[0]
                self._with_helper = []

    def hand_back(self) -> None:
        """Leave the task that the helper could not finish to the caller."""
        self._waiting.extend(self._with_helper)


def thread_helper(work: Work[T, R], tasks: TaskQueue[T], should_stop: ShouldStop) -> Iterator[R]:
    """The helper for work that is mostly in NumPy and DAQP, which release Python's interpreter lock."""
    for task in tasks.from_back():
        yield from work(task, should_stop)


def process_helper() -> Helper | None:
    """Return the helper for work that is mostly in Python, if the program has offered one."""
    return _PROCESS_HELPER.get()


@contextmanager
def offering_process(helper: Helper) -> Iterator[None]:
    """The core starts no process by itself, since that would run a user's script a second time."""
    token = _PROCESS_HELPER.set(helper)
    try:
        yield
    finally:
        _PROCESS_HELPER.reset(token)


@contextmanager
def allowing_second_core(is_allowed: bool) -> Iterator[None]:
    token = _IS_ALLOWED.set(is_allowed)
    try:
        yield
    finally:
        _IS_ALLOWED.reset(token)


def has_second_core() -> bool:
    count = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    # OpenMP allows a list, with a number for each level of nesting.
    limit = os.environ.get(CORES_VARIABLE, "").partition(",")[0].strip()
    return count > 1 and limit != "1" and _IS_ALLOWED.get()


def shared_results(
    work: Work[T, R], tasks: Sequence[T], helper: Helper | None, should_stop: ShouldStop | None = None
) -> Generator[R, None, None]:
    """Yield the results of all the tasks as they come. Closing the iterator stops the helper, and waits for it.

    If the helper fails, the caller does its task again. So a result may come twice, and an error is the caller's own.
    """
    is_cancelled = should_stop or (lambda: False)
    queue = TaskQueue(tasks)
    results: SimpleQueue[tuple[R] | None] = SimpleQueue()
    is_over = threading.Event()

    def own_results() -> Iterator[R]:
        for task in queue.from_front():
            for result in work(task, is_cancelled):
                yield result
                while not results.empty():
                    yield from results.get() or ()

    def run(helper: Helper) -> None:
        try:
            for result in helper(work, queue, lambda: is_over.is_set() or is_cancelled()):
                results.put((result,))
                if is_over.is_set():
                    break
        except Exception:
            queue.hand_back()
        finally:
            is_over.set()
            results.put(None)

    if not (helper and len(tasks) > 1 and has_second_core()):
        yield from own_results()
        return
    thread = threading.Thread(target=run, args=(helper,), name="second core", daemon=True)
    thread.start()
    try:
        yield from own_results()
        while not (is_over.is_set() and results.empty()):
            with suppress(Empty):
                yield from results.get(timeout=WAIT_SECONDS) or ()
    finally:
        is_over.set()
        thread.join()
    yield from own_results()
