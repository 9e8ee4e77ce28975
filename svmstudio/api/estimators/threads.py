"""One BLAS thread during a fit. The solver's matrices are small, and waking more threads costs more than it saves."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock
from typing import Any

from threadpoolctl import ThreadpoolController


class SharedThreadLimit:
    """The limit holds for the whole process, so it is set by the first fit to begin and lifted by the last to end."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._holders = 0
        self._limit = ExitStack()

    @contextmanager
    def held(self) -> Iterator[None]:
        with self._lock:
            if not self._holders:
                self._limit.enter_context(_blas_libraries().limit(limits=1))
            self._holders += 1
        try:
            yield
        finally:
            with self._lock:
                self._holders -= 1
                if not self._holders:
                    self._limit.close()


@cache
def _blas_libraries() -> Any:
    """To find them takes longer than a small fit."""
    return ThreadpoolController().select(user_api="blas")


ONE_THREAD = SharedThreadLimit()
