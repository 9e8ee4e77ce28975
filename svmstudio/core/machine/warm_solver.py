"""Solving one dual after another, each from the solution of the last."""

import numpy as np

from svmstudio.core.arrays import Indices
from svmstudio.core.dual import Dual
from svmstudio.core.features import Features
from svmstudio.core.kernels.base import Kernel
from svmstudio.core.kkt import TRUSTED
from svmstudio.core.machine.verdicts import accepted_tolerance
from svmstudio.core.solver.control import Cancelled, SolveControl
from svmstudio.core.solver.gram import Gram
from svmstudio.core.solver.solve import Solved, solve
from svmstudio.core.solver.starts.warm import warm_start
from svmstudio.core.solver.state import Outcome, SolverState

# Where f varies by less than this, the KKT tolerance leaves μ loose enough to depend on where the solve began.
LEAST_VARIATION = 1e-4


class WarmSolver:
    def __init__(self, control: SolveControl) -> None:
        self.state: SolverState | None = None
        """Where the next solve starts. None means cold."""
        self._control = control
        self._ids: Indices = np.empty(0, np.int64)

    def carry_over(self, kernel: Kernel, points: Features, ids: Indices, dual: Dual) -> Gram:
        """Move the state to an edited problem, or drop it, and return that problem's K.

        `ids` are rising numbers by which the variables are matched with those of the last problem.
        """
        old = self.state
        self.state = None
        if old:
            self.state = warm_start(old, self._sources(ids), kernel, points, dual)
        self._ids = ids
        return self.state.gram if self.state else self._fresh_gram(kernel, points, dual)

    def solve(self, gram: Gram, dual: Dual, *, commit: bool) -> Solved:
        try:
            solved = solve(gram, dual, self.state, self._control, commit=commit)
        except Cancelled as cancelled:
            self.state = cancelled.state
            raise
        self.state = solved.state
        return solved

    def solve_reproducibly(self, gram: Gram, dual: Dual, *, commit: bool) -> Solved:
        """Solve from the state, and again from cold if the result may depend on where it began."""
        was_warm = self.state is not None
        solved = self.solve(gram, dual, commit=commit)
        if not was_warm or _is_independent_of_start(solved, commit):
            return solved
        self.state = None
        return self.solve(self._fresh_gram(gram.kernel, gram.points, dual), dual, commit=commit)

    def _fresh_gram(self, kernel: Kernel, points: Features, dual: Dual) -> Gram:
        return Gram.of(kernel, points, self._control.poll, sums_to_zero=dual.sums_to_zero)

    def _sources(self, ids: Indices) -> Indices | None:
        """Return each variable's place in the last problem, or −1; None if the variables are the same."""
        if ids is self._ids or (len(ids) == len(self._ids) and np.array_equal(ids, self._ids)):
            return None
        places = np.minimum(np.searchsorted(self._ids, ids), len(self._ids) - 1)
        return np.where(self._ids[places] == ids, places, -1)


def _is_independent_of_start(solved: Solved, commit: bool) -> bool:
    state, outcome = solved
    if outcome is Outcome.PAUSED or (not commit and outcome is Outcome.UNBOUNDED):
        return True
    if not commit:
        is_trusted = outcome is Outcome.CONVERGED and state.drift <= TRUSTED * state.dual.unit
        return is_trusted or accepted_tolerance(state) is not None
    return outcome is Outcome.CONVERGED and float(np.ptp(state.u)) > LEAST_VARIATION * state.dual.unit
