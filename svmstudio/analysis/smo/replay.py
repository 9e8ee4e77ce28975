"""Takes the user's steps on a problem, and keeps those that have not changed since the last time."""

from collections.abc import Callable, Iterator
from itertools import repeat

import numpy as np

from svmstudio.core.arrays import Matrix
from svmstudio.core.dataset import Dataset
from svmstudio.core.kkt import OPTIMAL
from svmstudio.core.settings import Settings
from svmstudio.core.smo.exact import ExactSteps
from svmstudio.core.smo.primal import best_primal
from svmstudio.core.smo.rules import PairRule
from svmstudio.core.smo.solver import SmoSolver
from svmstudio.project.smo_work import HandStep, RuleSteps, SmoWork

# The steps aim a little under the tolerance, so that the KKT check still passes once K·μ is computed afresh.
AIM = 0.8 * OPTIMAL
MOST_HISTORY = 300
STEPS_BETWEEN_POLLS = 50


class Replay:
    def __init__(self, data: Dataset, settings: Settings) -> None:
        self.data = data
        self.settings = settings
        self.solver = SmoSolver(data, settings)
        self.exact = ExactSteps(data, settings)
        self._taken: list[HandStep | PairRule] = []
        """What was asked for at each of the solver's steps."""
        self._primals = [self._primal()]
        self._has_trial = False

    def follow(self, work: SmoWork, should_stop: Callable[[], bool]) -> bool:
        """Take the work's steps, and return False if that was interrupted. They end early where no step is left."""
        wanted = list(_each_step(work))
        kept = min(len(wanted) - work.is_trial, len(self._taken) - self._has_trial)
        if wanted[:kept] != self._taken[:kept]:
            kept = next(count for count in range(kept) if wanted[count] != self._taken[count])
        if kept < len(self._taken):
            self.solver.go_back(kept)
            del self._taken[kept:], self._primals[kept + 1 :]
        self._has_trial = False
        for count, step in enumerate(wanted[kept:], kept + 1):
            if (count - kept) % STEPS_BETWEEN_POLLS == 0 and should_stop():
                return False
            self._has_trial = work.is_trial and count == len(wanted)
            if isinstance(step, HandStep):
                self._take_by_hand(step)
            elif not self.solver.take_next(step, AIM):
                break
            self._taken.append(step)
            self._primals.append(self._primal())
        return True

    def training_rows(self, ids: tuple[int, ...]) -> list[int]:
        """Return the rows of those of these points that have a multiplier, in the same order."""
        rows = self.data.rows_of(ids)
        row_of = {self.data.ids.item(row): row for row in rows[~self.data.test[rows]].tolist()}
        return [row_of[point] for point in dict.fromkeys(ids) if point in row_of]

    def has_lost_point(self, count: int) -> bool:
        """Return whether the step with this number names a point that is no longer a training point."""
        step = self._taken[count - 1]
        return isinstance(step, HandStep) and len(self.training_rows((step.i, step.j))) < 2

    def history(self, count: int) -> Matrix:
        """Return rows of a step's number, L_D and the primal objective. The step `count` is among them."""
        total = len(self._taken)
        # A power of two, so that the same steps stay in the chart while more are added.
        stride = 1 << (total // MOST_HISTORY).bit_length()
        counts = sorted({*range(0, total, stride), count, total})
        return np.array([(each, self.solver.objective_after(each), self._primals[each]) for each in counts])

    def _take_by_hand(self, step: HandStep) -> None:
        """After an edit of the problem, a step may name a point that has gone, or lower L_D. It then moves nothing."""
        rows = self.training_rows((step.i, step.j))
        i, j = rows if len(rows) == 2 else np.flatnonzero(~self.data.test)[:2].tolist()
        pair = self.solver.pair(i, j)
        mu_j = pair.best if step.mu_j is None else pair.clip(step.mu_j)
        if len(rows) < 2 or mu_j is None or not (self._has_trial or pair.gain(mu_j) >= 0):
            mu_j = pair.j.mu
        self.solver.take(pair, mu_j)

    def _primal(self) -> float:
        state = self.solver.state
        return best_primal(state.dual, state.a, state.u).objective


def _each_step(work: SmoWork) -> Iterator[HandStep | PairRule]:
    for move in work.moves:
        yield from repeat(move.rule, move.length) if isinstance(move, RuleSteps) else (move,)
