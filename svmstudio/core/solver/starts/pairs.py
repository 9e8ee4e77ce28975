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


def pair_start(gram: Gram, dual: Dual, control: SolveControl) -> SolverState | None:
    """Return a start near the optimum, or None where this method does not help."""
    is_plain = dual.exponent == 1 and dual.groups.is_one_zero_sum and gram.kernel.is_definite
    if not is_plain or len(gram) < FEWEST_ROWS:
        return None
    gram.compute_all_if_wide()
    state = SolverState(gram, dual, np.zeros(len(gram)), np.zeros(len(gram)))
    try:
        violation = _approach_optimum(state, control)
    except Cancelled as cancelled:
        cancelled.state = state if gram.rows_in_whole is None else None
        raise
    state.least_damping = FIRST_DAMPING
    # Far from the optimum, the usual steps are slower from many free multipliers than from a sample or from none.
    is_small = dual.is_capped and len(gram) <= SAMPLE_ABOVE and np.count_nonzero(state.free()) <= LARGEST_PLAIN
    return state if is_small or violation <= NEAR * dual.unit else None


def _approach_optimum(state: SolverState, control: SolveControl) -> float:
    """Improve one block after another, in place, and return the violation that is left."""
    gram = state.gram
    dual = state.dual
    rng = np.random.default_rng(0)
    aim = AIM * dual.unit
    step_count = 0
    while True:
        lower, upper = state.intercept_bounds()
        intervals = dual.groups.intervals(lower, upper)
        violation = violation_of(intervals)
        free = state.free().nonzero()[0]
        allowed = (MOST_STEPS_PER_SUPPORT_VECTOR + len(free) / FREE_PER_FURTHER_STEP) * np.count_nonzero(state.a)
        if violation <= aim or step_count > allowed or control.out_of_time():
            return violation
        control.poll()
        if gram.rows_in_whole is None:
            control.report(state)
        intercepts = estimated_intercepts(state, lower, free, intervals)
        if len(gram) < 2 * BLOCK_SIZE:
            rows = np.arange(len(gram))
            block_aim = aim
        else:
            violations = np.maximum(lower - intercepts[0], intercepts[0] - upper)
            violations[free] += FREE_ADVANTAGE * violation
            rows = _drawn_block(violations, dual.groups.worst_pair(lower, upper), rng)
            block_aim = max(aim, BLOCK_AIM * violation)
        a, count = _pair_steps(gram.block(rows), state.a[rows], *state.one_sided(rows, intercepts), block_aim)
        if not np.isfinite(a).all():
            return math.inf
        state.assign(rows, a)
        step_count += max(count, 1)


def _drawn_block(violations: Vector, worst_pair: Indices, rng: np.random.Generator) -> Indices:
    """Return the worst pair and other violating rows, or failing those the rows that are nearest to violating."""
    violating = (violations > 0).nonzero()[0]
    violations[violating] *= rng.random(len(violating)) ** RANDOMNESS
    violations[worst_pair] = np.inf
    return np.sort(violations.argpartition(-BLOCK_SIZE)[-BLOCK_SIZE:])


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
