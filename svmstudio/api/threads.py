"""One BLAS thread during a fit. The solver's matrices are small, and waking more threads costs more than it saves.

The machines of several classes may use a second core instead, but only where BLAS and OpenMP could have had one.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock
from typing import Any

from threadpoolctl import ThreadpoolController

from svmstudio.core.two_cores import allowing_second_core


class SharedThreadLimit:
    """The limit holds for the whole process, so it is set by the first fit to begin and lifted by the last to end."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._holders = 0
        self._limit = ExitStack()

    @contextmanager
    def held(self) -> Iterator[None]:
        with self._lock:
            # A limit of threadpoolctl or joblib, or a fit on another thread, means that the cores are taken.
            has_room = not self._holders and all(each.num_threads != 1 for each in _libraries().lib_controllers)
            if not self._holders:
                self._limit.enter_context(_libraries().limit(limits=1, user_api="blas"))
            self._holders += 1
        try:
            with allowing_second_core(has_room):
                yield
        finally:
            with self._lock:
                self._holders -= 1
                if not self._holders:
                    self._limit.close()


@cache
def _libraries() -> Any:
    """To find them takes longer than a small fit."""
    return ThreadpoolController()


ONE_THREAD = SharedThreadLimit()
