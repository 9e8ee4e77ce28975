"""SMO's steps in fractions."""

import math
from collections.abc import Sequence
from fractions import Fraction

from svmstudio.core.dataset import Dataset
from svmstudio.core.exact.problem import ExactMultipliers, ExactProblem, is_small
from svmstudio.core.exact.rationals import ZERO, as_typed, dot
from svmstudio.core.settings import Settings
from svmstudio.core.smo.solver import TakenStep
from svmstudio.core.smo.step import PairPoint, SmoPair

# Fractions are followed for this many steps at most, and only while their denominators are no larger than this.
MOST_EXACT_STEPS = 200
LARGEST_DENOMINATOR = 10**6


def exact_start(problem: ExactProblem) -> ExactMultipliers:
    """Return μ = 0. The problem has two classes, and the slack exponent 1 or 2."""
    return ExactMultipliers(problem, [ZERO] * len(problem.signs))


def exact_pair(state: ExactMultipliers, i: int, j: int) -> SmoPair[Fraction]:
    """Return the pair of these two training rows."""
    problem = state.problem

    def point(row: int) -> PairPoint[Fraction]:
        label = problem.signs[row]
        error = label * (dot(problem.hessian_row(row), state.mu) - 1)
        return PairPoint(row, label, state.mu[row], problem.bounds.upper[row], error)

    k_ij = problem.signs[i] * problem.signs[j] * problem.hessian_row(i)[j]
    return SmoPair(point(i), point(j), problem.hessian_row(i)[i], problem.hessian_row(j)[j], k_ij)


def after_step(state: ExactMultipliers, pair: SmoPair[Fraction], mu_j: Fraction) -> ExactMultipliers:
    """Return the multipliers once μⱼ has moved to this place on the pair's segment, such as `pair.best`."""
    mu = list(state.mu)
    mu[pair.i.row], mu[pair.j.row] = pair.multipliers_at(mu_j)
    return ExactMultipliers(state.problem, mu)


class ExactSteps:
    """Takes the steps of an `SmoSolver` again in fractions, for as long as those are short. Rows are the data's."""

    def __init__(self, data: Dataset, settings: Settings) -> None:
        self._training_rows = (~data.test).cumsum() - 1
        self._steps: list[TakenStep] = []
        self._states: list[ExactMultipliers] = []
        if settings.has_rational_kernel and is_small(data):
            self._states.append(exact_start(ExactProblem.of(data, settings, settings.cost_form.dual_cost)))

    def state_after(self, steps: Sequence[TakenStep]) -> ExactMultipliers | None:
        """Return the training rows' multipliers after these steps, or None if they have no short fractions."""
        if not self._states or len(steps) > MOST_EXACT_STEPS:
            return None
        for count, step in enumerate(steps):
            if self._steps[count : count + 1] != [step]:
                del self._steps[count:], self._states[count + 1 :]
                if any(mu.denominator > LARGEST_DENOMINATOR for mu in self._states[count].mu):
                    return None
                pair = self.pair(self._states[count], step.i, step.j)
                self._states.append(after_step(self._states[count], pair, exact_place(pair, step.mu_j)))
                self._steps.append(step)
        return self._states[len(steps)]

    def pair(self, state: ExactMultipliers, i: int, j: int) -> SmoPair[Fraction]:
        return exact_pair(state, self._training_rows.item(i), self._training_rows.item(j))


def exact_place(pair: SmoPair[Fraction], mu_j: float) -> Fraction:
    """Return the place on the segment that a float stands for: the best one, the start, an end, or a typed number."""
    known = (place for place in (pair.best, pair.j.mu, pair.low, pair.high) if place is not None)
    return next((place for place in known if math.isclose(place, mu_j)), pair.clip(as_typed(mu_j)))
