"""A limit on each solve of a long series, so that one very slow model cannot hold up the rest."""

import time
from collections.abc import Callable

# Some hundred times what an ordinary solve of that size takes. CPU time, so that a busy machine changes no result.
SECONDS = 2.0
SECONDS_A_POINT = 0.005


class TimeLimit:
    """A `should_stop` for the solver. It is true once the user cancels, or the present solve has had its time."""

    def __init__(self, points: int, cancelled: Callable[[], bool] | None = None) -> None:
        self._allowed = SECONDS + SECONDS_A_POINT * points
        self._cancelled = cancelled
        self.renew()

    def renew(self) -> None:
        """Start the time of the next solve."""
        self._deadline = time.process_time() + self._allowed

    @property
    def cancelled(self) -> bool:
        return bool(self._cancelled and self._cancelled())

    def __call__(self) -> bool:
        return self.cancelled or time.process_time() > self._deadline
