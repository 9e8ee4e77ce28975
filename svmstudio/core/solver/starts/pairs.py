"""A start from SMO steps within blocks of rows.

While most support vectors are still to be found, an exact step is wasted work. A step in one pair of multipliers
takes a few microseconds, and a few for each support vector find most of the active set. That holds only while
the problem is well conditioned, so the method gives up when it needs more.
"""

import math

import numpy as np
from scipy.linalg import blas

from svmstudio.core.arrays import Indices, Matrix, Vector
from svmstudio.core.dual import Dual
from svmstudio.core.groups import violation_of
from svmstudio.core.solver.control import Cancelled, SolveControl
from svmstudio.core.solver.descent import estimated_intercepts
from svmstudio.core.solver.gram import Gram
from svmstudio.core.solver.starts.sample import SAMPLE_ABOVE
from svmstudio.core.solver.starts.warm import at_new_bounds
from svmstudio.core.solver.state import SolverState
from svmstudio.core.solver.step import LARGEST_PLAIN

# With fewer rows, the usual steps are as quick on their own.
FEWEST_ROWS = 100
BLOCK_SIZE = 256
# The steps end at this violation. Within a block they end once its violation is this part of the whole problem's.
AIM = 0.05
BLOCK_AIM = 0.2
# The method gives up beyond this many steps for each support vector.
MOST_STEPS_PER_SUPPORT_VECTOR = 4.5
# Exact steps are costly where many rows are free, so every so many of those allow one more for each support vector.
FREE_PER_FURTHER_STEP = 200
# What it has reached by then is still a good start at this violation.
NEAR = 0.7
# The worst violators lie close together, so that mending one mends the rest. A block is therefore drawn at random:
# each violation is multiplied by a uniform number to this power. A free row counts as violating by a further share.
RANDOMNESS = 10
FREE_ADVANTAGE = 0.3
# A pair's curvature counts as at least this part of K's largest entry, so that a step with no bound stays finite.
LEAST_CURVATURE = 1e-12
# SMO leaves many multipliers free where K is flat. An undamped large step would throw them all against their bounds.
FIRST_DAMPING = 0.1
# All of K among a shortlist's rows fits in the cache. The first is a smaller sample, since every row violates then.
SHORTLIST_SIZE = 5500
FIRST_SHORTLIST_SIZE = 2000
MOST_SHORTLISTS = 100
FEWEST_ROWS_FOR_SHORTLISTS = 9000
# A shortlist also takes the rows that have less room than this part of the violation.
NEARLY_VIOLATING = 0.3
# One that cannot hold all the violating rows is solved only to this violation.
ROUGH_AIM = 0.5
# After a change of C, the steps pay where this many multipliers were at the bound, plus half the free ones.
FEWEST_BOUND = 30
# They are taken among the rows that were within this of the margin or short of it, if there are at most so many.
NEAR_MARGIN = 0.1
MOST_NEAR_MARGIN = 500


def pair_start(gram: Gram, dual: Dual, control: SolveControl) -> SolverState | None:
    """Return a start near the optimum, or None where this method does not help."""
    is_plain = dual.exponent == 1 and dual.groups.is_one_zero_sum and gram.kernel.is_definite
    if not is_plain or len(gram) < FEWEST_ROWS:
        return None
    state = SolverState(gram, dual, np.zeros(len(gram)), np.zeros(len(gram)))
    try:
        if gram.loses_costly_rows and len(gram) >= FEWEST_ROWS_FOR_SHORTLISTS:
            _approach_by_shortlists(state, control)
        violation = _approach_by_blocks(state, AIM * dual.unit, control)
    except Cancelled as cancelled:
        cancelled.state = state if gram.rows_in_whole is None else None
        raise
    state.least_damping = FIRST_DAMPING
    # Far from the optimum, the usual steps are slower from many free multipliers than from a sample or from none.
    is_small = dual.is_capped and len(gram) <= SAMPLE_ABOVE and np.count_nonzero(state.free()) <= LARGEST_PLAIN
    return state if is_small or violation <= NEAR * dual.unit else None


def pair_start_from(last: SolverState, dual: Dual) -> SolverState:
    """Return a start from the solution at a far different C, where many multipliers meet or leave the bound."""
    state = at_new_bounds(last.gram, dual, last.a, last.u, last.dual.costs, last.dual.cost, last.drift)
    free_count = np.count_nonzero(last.free())
    aim = AIM * dual.unit
    if np.count_nonzero(last.a) - free_count < FEWEST_BOUND + free_count / 2 or state.violation() <= aim:
        return state
    rows = (dual.training & (dual.shortfall(last.f()) > -NEAR_MARGIN * dual.unit)).nonzero()[0]
    if 1 < len(rows) <= MOST_NEAR_MARGIN:
        a, _ = _pair_steps(last.gram.block(rows), state.a[rows], *state.one_sided(rows, state.intercepts()), aim)
        if np.isfinite(a).all():
            state.assign(rows, a)
    return state


def _approach_by_shortlists(state: SolverState, control: SolveControl) -> None:
    """Improve one shortlist after another, in place, until few rows violate.

    A multiplier changes many times on its way. Within a shortlist that needs only short rows of K, which stay in the
    cache, and its long row is computed once, for the sum of the changes.
    """
    rng = np.random.default_rng(0)
    for count in range(MOST_SHORTLISTS):
        survey = _Survey(state)
        violations = survey.violations()
        violations[survey.free] = np.inf
        violating = np.count_nonzero(violations > 0) - len(survey.free)
        if violating <= len(survey.free) or 2 * len(survey.free) > SHORTLIST_SIZE or control.out_of_time():
            return
        near = np.count_nonzero(violations > -NEARLY_VIOLATING * min(survey.violation, state.dual.unit))
        size = min(max(int(near), BLOCK_SIZE), SHORTLIST_SIZE if count else FIRST_SHORTLIST_SIZE)
        rows = _drawn_rows(violations, survey.worst_pair(), size, rng)
        part = state.part(rows)
        aim = (ROUGH_AIM if violating > size else AIM) * state.dual.unit
        left = _approach_by_blocks(part, aim, control)
        state.assign(rows, part.a, once=True)
        if state.gram.rows_in_whole is None:
            control.report(state)
        if left > aim or survey.violation <= aim:
            return


def _approach_by_blocks(state: SolverState, aim: float, control: SolveControl) -> float:
    """Improve one block after another, in place, and return the violation that is left."""
    gram = state.gram
    gram.compute_all_if_wide()
    rng = np.random.default_rng(0)
    step_count = 0
    while True:
        survey = _Survey(state)
        steps_each = MOST_STEPS_PER_SUPPORT_VECTOR + len(survey.free) / FREE_PER_FURTHER_STEP
        if survey.violation <= aim or step_count > steps_each * np.count_nonzero(state.a) or control.out_of_time():
            return survey.violation
        control.poll()
        if gram.rows_in_whole is None:
            control.report(state)
        if len(gram) < 2 * BLOCK_SIZE:
            rows = np.arange(len(gram))
            block_aim = aim
        else:
            violations = survey.violations()
            violations[survey.free] += FREE_ADVANTAGE * survey.violation
            rows = _drawn_rows(violations, survey.worst_pair(), BLOCK_SIZE, rng)
            block_aim = max(aim, BLOCK_AIM * survey.violation)
        a, count = _pair_steps(gram.block(rows), state.a[rows], *state.one_sided(rows, survey.intercepts), block_aim)
        if not np.isfinite(a).all():
            return math.inf
        state.assign(rows, a)
        step_count += max(count, 1)


class _Survey:
    """How far a state is from the KKT conditions, as a whole and at each row."""

    def __init__(self, state: SolverState) -> None:
        self._groups = state.dual.groups
        self._lower, self._upper = state.intercept_bounds()
        intervals = self._groups.intervals(self._lower, self._upper)
        self.violation = violation_of(intervals)
        self.free = state.free().nonzero()[0]
        self.intercepts = estimated_intercepts(state, self._lower, self.free, intervals)

    def violations(self) -> Vector:
        """Return each row's violation at the estimated intercept. It is negative where the row has room."""
        return np.maximum(self._lower - self.intercepts[0], self.intercepts[0] - self._upper)

    def worst_pair(self) -> Indices:
        return self._groups.worst_pair(self._lower, self._upper)


def _drawn_rows(violations: Vector, worst_pair: Indices, size: int, rng: np.random.Generator) -> Indices:
    """Return the worst pair and other violating rows, or failing those the rows that are nearest to violating."""
    violating = (violations > 0).nonzero()[0]
    violations[violating] *= rng.random(len(violating)) ** RANDOMNESS
    violations[worst_pair] = np.inf
    return np.sort(violations.argpartition(-size)[-size:])


def _pair_steps(
    kernel: Matrix, start: Vector, residual: Vector, low: Vector, high: Vector, aim: float
) -> tuple[Vector, int]:
    """Step along the most violating pair, at most once for each row. Return the multipliers, and the number of steps.

    Single numbers are kept in lists, which Python reads far more quickly than arrays.
    """
    rising = np.where(start < high, residual, -np.inf)
    falling = np.where(start > low, residual, np.inf)
    a = start.tolist()
    least = low.tolist()
    greatest = high.tolist()
    diagonal = kernel.diagonal().tolist()
    least_curvature = LEAST_CURVATURE * (max(diagonal) or 1.0)
    size = len(a)
    for count in range(size):
        i = rising.argmax()
        j = falling.argmin()
        residual_i = rising.item(i)
        residual_j = falling.item(j)
        if not residual_i - residual_j > aim:
            return np.array(a), count
        curvature = max(diagonal[i] + diagonal[j] - 2 * kernel.item(i, j), least_curvature)
        room_to_rise = greatest[i] - a[i]
        room_to_fall = a[j] - least[j]
        step = min((residual_i - residual_j) / curvature, room_to_rise, room_to_fall)
        a[i] += step
        a[j] -= step
        falling[i] = residual_i
        rising[j] = residual_j
        if step == room_to_rise:
            a[i] = greatest[i]
            rising[i] = -math.inf
        if step == room_to_fall:
            a[j] = least[j]
            falling[j] = math.inf
        change = kernel[j] - kernel[i]
        blas.daxpy(change, rising, size, step)
        blas.daxpy(change, falling, size, step)
    return np.array(a), size
