"""Cancelling, time limits and progress reports during a solve."""

import math
import time
from collections.abc import Callable

from svmstudio.core.solver.state import SolverState

PROGRESS_SECONDS = 0.25


class Cancelled(Exception):
    """Unwinds a solve. It never leaves the fitting code."""

    state: SolverState | None = None
    """The feasible multipliers that `solve` had reached, if it had any."""


class SolveControl:
    """One lives as long as the warm-start state does, and is told about each new solve."""

    def __init__(self, should_stop: Callable[[], bool] | None = None) -> None:
        self.begin(should_stop)

    def begin(
        self,
        should_stop: Callable[[], bool] | None = None,
        on_progress: Callable[[SolverState], None] | None = None,
        time_limit: float | None = None,
        step_limit: int | None = None,
    ) -> None:
        self._should_stop = should_stop
        self._on_progress = on_progress
        self.started = time.perf_counter()
        self._deadline = math.inf if time_limit is None else self.started + time_limit
        self._next_report = self.started + PROGRESS_SECONDS
        self._step_limit = math.inf if step_limit is None else step_limit
        self.step_count = 0
        """How many working sets have been improved since `begin`."""

    def keep_only_cancel(self) -> None:
        """Drop the reports and the limits, for work that is not to be shown or cut short."""
        self._on_progress = None
        self._deadline = math.inf
        self._step_limit = math.inf

    def poll(self) -> None:
        if self._should_stop and self._should_stop():
            raise Cancelled

    def out_of_time(self) -> bool:
        return time.perf_counter() > self._deadline

    def out_of_steps(self) -> bool:
        return self.step_count >= self._step_limit

    def report(self, state: SolverState) -> None:
        if self._on_progress and time.perf_counter() > self._next_report:
            self._on_progress(state)
            self._next_report = time.perf_counter() + PROGRESS_SECONDS
