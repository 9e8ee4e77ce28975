"""The loop that takes working-set steps, and the rules for ending it."""

import math

import numpy as np

from svmstudio.core.arrays import MACHINE_EPSILON, Indices, Vector
from svmstudio.core.groups import Interval, midpoint, violation_of
from svmstudio.core.reductions import largest
from svmstudio.core.solver import slack_power
from svmstudio.core.solver.control import SolveControl
from svmstudio.core.solver.state import Outcome, SolverState
from svmstudio.core.solver.step import take_step
from svmstudio.core.solver.working_set import LIGHT_DAMPING, MANY_FREE, shortlist, working_sets

# A hard margin narrower than this part of the data's size needs μ so large that rounding moves f by 1e-3.
NARROWEST_GAP = 1e-6
# In a large problem, steps are taken within a shortlist of the free rows and this many from each side, and all of u is
# updated only between shortlists.
SHORTLIST_SIZE = 300
# That pays once the rows times the steps so far pass this number.
SHORTLIST_WORK = 60_000
# A shortlist is left after this many steps, or once its violation is this part of the whole problem's.
STEPS_PER_SHORTLIST = 40
SHORTLIST_AIM = 0.25
# The loop gives up after this many steps that neither halve the violation nor make a worthwhile gain.
MOST_IDLE_STEPS = 30
# A worthwhile gain is this part of all the gain so far, or what one multiplier would gain by crossing its range.
WORTHWHILE_GAIN = 1e-4
# Where the violation is within this factor of the rounding error, the loop gives up after only a few idle steps.
NEAR_ROUNDING = 4.0
IDLE_STEPS_NEAR_ROUNDING = 3
# What rounding leaves in Σa, as a part of Σ|a|.
SUM_ROUNDING = 4 * MACHINE_EPSILON


def descend(
    state: SolverState, aim: float, control: SolveControl, most_steps: int | None = None, *, whole: bool = True
) -> Outcome:
    """Lower the objective until the violation is at most `aim`. `whole` is False within a shortlist or a sample."""
    progress = _StallDetector()
    groups = state.dual.groups
    for count in range(most_steps or 400 + 2 * len(state.a)):
        lower, upper = state.intercept_bounds()
        intervals = groups.intervals(lower, upper)
        violation = violation_of(intervals)
        if violation <= aim:
            return Outcome.CONVERGED
        if whole and _is_unbounded(state):
            return Outcome.UNBOUNDED
        control.poll()
        if control.out_of_steps() or (count and control.out_of_time()):
            return Outcome.PAUSED
        if whole:
            control.report(state)
        if progress.has_stalled(state, violation, intervals):
            break
        free = state.free().nonzero()[0]
        if _wants_shortlist(state, len(free), count):
            intercept = groups.spread([midpoint(interval) for interval in intervals])
            rows = shortlist(lower, upper, intercept, free, SHORTLIST_SIZE)
            progress.add(_descend_within(state, rows, max(aim, SHORTLIST_AIM * violation), control))
        else:
            control.step_count += 1
            progress.add(_step(state, lower, upper, free, intervals, count) or _snap_remainders(state, free))
    return Outcome.STALLED


class _StallDetector:
    """Tells a slow solve from one that makes no progress."""

    def __init__(self) -> None:
        self._best_violation = math.inf
        self._gain = 0.0
        self._gain_at_last_progress = 0.0
        self._idle_steps = 0
        self._failures = 0

    def add(self, gain: float) -> None:
        self._gain += gain
        self._idle_steps += 1
        self._failures = 0 if gain > 0 else self._failures + 1

    def has_stalled(self, state: SolverState, violation: float, intervals: list[Interval]) -> bool:
        if not violation < math.inf or self._failures > 1:
            return True
        if violation < self._best_violation / 2:
            self._best_violation = violation
            self._idle_steps = 0
        if self._idle_steps <= IDLE_STEPS_NEAR_ROUNDING:
            return False
        intercept_size = max(abs(midpoint(interval)) for interval in intervals)
        if violation <= NEAR_ROUNDING * (state.rounding() + MACHINE_EPSILON * (intercept_size + state.dual.unit)):
            return True
        worthwhile = min(WORTHWHILE_GAIN * self._gain_at_last_progress, self._best_violation * largest(np.abs(state.a)))
        if self._gain - self._gain_at_last_progress > worthwhile:
            self._gain_at_last_progress = self._gain
            self._idle_steps = IDLE_STEPS_NEAR_ROUNDING
        return self._idle_steps > MOST_IDLE_STEPS


def _is_unbounded(state: SolverState) -> bool:
    """Return whether a proves that no hard margin exists, or none that floating point could hold.

    Any feasible a shows that ‖β‖ ≥ gain/√(aᵀKa), and so bounds the margin's width 2/‖β‖.
    """
    dual = state.dual
    if not dual.is_hard:
        # With k > 1 nothing caps μ either, so an indefinite kernel can drive it beyond what floats resolve.
        uncapped = dual.exponent > 1 and not state.gram.kernel.is_definite
        return uncapped and float(state.a @ state.u) < 0 and state.rounding() > dual.unit
    size = state.gram.largest_size(dual.training)
    gain = dual.gain(state.a) / dual.unit
    return gain > 0 and 2 * math.sqrt(max(float(state.a @ state.u), 0)) <= NARROWEST_GAP * size * gain


def _step(
    state: SolverState, lower: Vector, upper: Vector, free: Indices, intervals: list[Interval], count: int
) -> float:
    """Try working sets until one lowers the objective, and return by how much."""
    violation = violation_of(intervals)
    intercepts = estimated_intercepts(state, lower, free, intervals)
    if len(free) and state.dual.exponent > 1:
        slack_power.settle_negligible(state, intercepts)
        lower, upper = state.intercept_bounds()
        free = state.free().nonzero()[0]
    gain = 0.0
    for rows, damping in working_sets(state, lower, upper, free, state.dual.groups.spread(intercepts), count):
        if gain := take_step(state, rows, intercepts, violation, damping):
            break
    if gain and not state.gram.kernel.is_definite:
        # Convexifying the candidates too distorts the free block, which alone is convex near a minimum.
        free = state.free().nonzero()[0]
        if 1 < len(free) <= MANY_FREE:
            gain += take_step(state, free, intercepts, violation, LIGHT_DAMPING)
    return gain


def _snap_remainders(state: SolverState, free: Indices) -> float:
    """Put on its bound each multiplier that misses it only by the rounding of Σa. Return a gain if there was one.

    Such a multiplier counts as free, and so pins the intercept, but moving it gains too little for a step to register.
    """
    dual = state.dual
    if dual.exponent > 1:
        return 0.0
    a = state.a[free]
    bounds = np.where(np.abs(a) > dual.costs[free] / 2, np.copysign(dual.costs[free], a), 0.0)
    is_remainder = np.abs(a - bounds) <= SUM_ROUNDING * float(np.abs(state.a).sum())
    state.assign(free[is_remainder], bounds[is_remainder])
    return math.ulp(0) if is_remainder.any() else 0.0


def estimated_intercepts(state: SolverState, lower: Vector, free: Indices, intervals: list[Interval]) -> list[float]:
    """Return each group's mean intercept over its free variables, or without any the middle of its bounds."""
    intercepts = []
    for rows, interval in zip(state.dual.groups.among(free), intervals, strict=True):
        if not len(rows):
            intercepts.append(midpoint(interval))
        elif state.dual.exponent == 1:
            intercepts.append(float(lower[rows].sum()) / len(rows))
        else:
            mu = np.abs(state.a[rows])
            intercepts.append(float(mu @ lower[rows] / mu.sum()))
    return intercepts


def _wants_shortlist(state: SolverState, free_count: int, count: int) -> bool:
    few_rows = len(state.a) <= max(SHORTLIST_WORK // (count + 1), 3 * (free_count + 2 * SHORTLIST_SIZE))
    return not (few_rows or state.dual.exponent > 1 or state.gram.keeps_costly_rows)


def _descend_within(state: SolverState, rows: Indices, aim: float, control: SolveControl) -> float:
    """Descend with only these rows changing, and return the objective's fall."""
    part = state.part(rows)
    a_before = state.a[rows]
    u_before = state.u[rows]
    # Only the whole problem can tell that a hard margin is unbounded, so it must be asked often.
    descend(part, aim, control, STEPS_PER_SHORTLIST // (10 if state.dual.is_hard else 1), whole=False)
    change = part.a - a_before
    gain = part.dual.gain(part.a) - part.dual.gain(a_before) - float(change @ (part.u + u_before)) / 2
    state.assign(rows, part.a)
    # A small gain is lost in the rounding of that difference, but every step inside was checked to be one.
    return max(gain, math.ulp(0)) if change.any() else 0.0
