"""From a start to multipliers that are ready for the KKT check: descend, polish, recompute, and snap to the bounds."""

import numpy as np

from svmstudio.core.arrays import MACHINE_EPSILON, Indices
from svmstudio.core.kkt import OPTIMAL, TRUSTED, is_balanced
from svmstudio.core.solver.control import SolveControl
from svmstudio.core.solver.descent import descend
from svmstudio.core.solver.state import Outcome, SolverState, balance_among

# The loop aims a little under the tolerance, so that a fresh u seldom undoes its success.
AIM = 0.8 * OPTIMAL
# A committed solution is polished to this part of f's range, so that its digits do not depend on the start.
POLISH = 1e-11
POLISH_STEPS = 6
# Polishing factors the free block again, which is not worth it above this size.
MOST_POLISHED = 500
# Where a fresh u shows a violation again, the loop is resumed for a few steps, up to this many times in all.
REFINEMENTS = 3
REFINEMENT_STEPS = 20
# A multiplier this close to a bound, relative to the largest, may miss it by rounding alone.
NEAR_BOUND = 1e-6
MOST_SINGLE_SNAPS = 8


def converge(state: SolverState, control: SolveControl, *, commit: bool) -> Outcome:
    """Descend until the violation is within the tolerance for a u that can be trusted: a fresh one on commit."""
    unit = state.dual.unit
    for attempt in range(REFINEMENTS):
        outcome = descend(state, AIM * unit, control, REFINEMENT_STEPS if attempt else None)
        if outcome in (Outcome.PAUSED, Outcome.UNBOUNDED):
            return outcome
        if commit and outcome is Outcome.CONVERGED and np.count_nonzero(state.free()) <= MOST_POLISHED:
            polished = state.copy()
            descend(polished, _polish_aim(state), control, POLISH_STEPS, whole=False)
            if polished.violation() <= state.violation():
                state.adopt(polished)
        state.drift += state.rounding()
        if commit or state.drift > TRUSTED * unit:
            _balance_exactly(state)
            # Extended precision would slow a drag, and is needless while rounding cannot use up the tolerance.
            state.refresh(0.0 if commit or attempt else (OPTIMAL * unit - state.violation()) / 2)
        elif outcome is Outcome.CONVERGED:
            return outcome
        if state.violation() <= OPTIMAL * unit:
            return Outcome.CONVERGED
        state.needs_exact_sums = True
    return Outcome.STALLED


def _balance_exactly(state: SolverState) -> None:
    """Take the last rounding error out of each group's sum, at the free row where f moves least."""
    dual = state.dual
    size = np.abs(state.a)
    room = np.minimum(size, dual.costs - size) if dual.exponent == 1 else size
    # With k > 1 a multiplier sets its slack, which must not change noticeably.
    safety = 4 if dual.exponent == 1 else 1e11
    for group, excess in enumerate(dual.groups.exact_excesses(state.a)):
        rows = dual.groups.among((room > safety * abs(excess)).nonzero()[0])[group]
        if excess and len(rows):
            row = rows[[np.argmin((MACHINE_EPSILON * size[rows] + abs(excess)) * state.gram.sizes[rows])]]
            state.assign(row, state.a[row] - excess)


def _polish_aim(state: SolverState) -> float:
    spread = min(float(np.ptp(state.u)), state.dual.unit)
    return max(POLISH * spread, 2 * MACHINE_EPSILON * state.dual.unit, state.rounding())


def snap_to_bounds(state: SolverState, control: SolveControl) -> SolverState:
    """Return the solution with every multiplier exactly on a bound that it misses only by rounding."""
    if state.dual.exponent > 1:
        return state
    size = np.abs(state.a)
    distance = np.minimum(size, state.dual.costs - size)
    near = ((distance > 0) & (distance <= NEAR_BOUND * size.max())).nonzero()[0]
    if not len(near):
        return state
    if snapped := _snapped(state, near, control):
        return snapped
    if len(near) > 1:
        for row in near[np.argsort(distance[near])][:MOST_SINGLE_SNAPS]:
            state = _snapped(state, np.array([row]), control) or state
    return state


def _snapped(state: SolverState, rows: Indices, control: SolveControl) -> SolverState | None:
    """Return the solution with these rows on their bounds and the free ones solved again, if it is as good."""
    dual = state.dual
    trial = state.copy()
    a = state.a[rows]
    trial.assign(rows, np.where(np.abs(a) > dual.costs[rows] / 2, np.sign(a) * dual.costs[rows], 0.0))
    free = trial.free().nonzero()[0]
    if len(free) > MOST_POLISHED or not balance_among(trial, free):
        return None
    aim = _polish_aim(state)
    if len(free):
        part = trial.part(free)
        descend(part, aim, control, POLISH_STEPS, whole=False)
        trial.assign(free, part.a)
    allowed = max(state.violation(), min(4 * aim, AIM * dual.unit))
    if not is_balanced(dual, trial.a) or trial.violation() > allowed + 2 * state.drift:
        return None
    trial.refresh()
    return trial if trial.violation() <= allowed else None
