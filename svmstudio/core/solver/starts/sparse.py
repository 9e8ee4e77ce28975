"""A start for a linear problem on sparse rows, from spectral projected gradient steps (Birgin, Martínez and Raydan).

There a product K·d = X(Xᵀd) takes two passes over the non-zeros, and moves every multiplier at once. A few dozen
find most of the active set. The usual steps then finish the dual, and its verdict owes nothing to this start.
"""

import math

import numpy as np

from svmstudio.core.arrays import Rows, Vector
from svmstudio.core.dual import Dual
from svmstudio.core.groups import midpoint
from svmstudio.core.solver.block import ITERATIVE_ABOVE
from svmstudio.core.solver.control import SolveControl
from svmstudio.core.solver.gram import Gram
from svmstudio.core.solver.state import SolverState, rebalanced

# With fewer rows, the usual steps are as quick on their own.
FEWEST_ROWS = 400
# Each round ends at this violation, or after so many steps. All but the first work only on the rows that matter.
ROUNDS = ((0.5, 20), (0.05, 30), (0.002, 50))
# Further rounds follow only while there are too many free multipliers for the usual steps to factor K among them.
FURTHER_ROUNDS = ((0.002, 100), (0.002, 200), (0.002, 400), (0.002, 800))
# No round is begun below this violation.
CLOSE_ENOUGH = 0.01
# A row matters if its multiplier is not 0, or if it is this near to violating its KKT condition.
NEAR_VIOLATION = 0.1
# A step need only end below the worst of so many earlier objectives. Spectral steps are quick because they may rise.
REMEMBERED_OBJECTIVES = 8
# A step is at most this many times as long as one that would be exact if K were diagonal.
LONGEST_STEP = 1e4
# The search for the shift that gives a group its total ends within this part of Σ|a|, or after so many trials.
BALANCED = 1e-13
MOST_TRIALS = 50


def suits_gradient_steps(gram: Gram, dual: Dual) -> bool:
    """Return whether the problem is a large linear one on sparse rows, and quadratic."""
    return gram.is_sparse_and_linear and len(gram) >= FEWEST_ROWS and dual.exponent in (1, 2)


def without_support(gram: Gram, dual: Dual) -> SolverState:
    """Return the feasible multipliers nearest to 0."""
    zeros = np.zeros(len(gram))
    return SolverState.at(gram, dual, _Projection(dual, zeros + 1).of(zeros, 0.0))


def approach_optimum(state: SolverState, control: SolveControl) -> None:
    """Move the multipliers towards the optimum, in place."""
    dual = state.dual
    for count, (aim, most_steps) in enumerate((*ROUNDS, *FURTHER_ROUNDS)):
        if count >= len(ROUNDS) and np.count_nonzero(state.free()) <= ITERATIVE_ABOVE:
            return
        if state.violation() <= max(aim, CLOSE_ENOUGH) * dual.unit or control.out_of_time():
            continue
        lower, upper = state.intercept_bounds()
        intercept = dual.groups.spread([midpoint(each) for each in dual.groups.intervals(lower, upper)])
        near = NEAR_VIOLATION * dual.unit
        matters = (state.a != 0) | (lower > intercept - near) | (upper < intercept + near)
        rows = (matters if count else dual.training).nonzero()[0]
        a = state.a.copy()
        a[rows] = _gradient_steps(state.part(rows), aim * dual.unit, most_steps, control)
        if not np.isfinite(a).all():
            return
        state.assign(np.arange(len(a)), rebalanced(dual, a, dual.p - state.u))
        control.report(state)


def _gradient_steps(state: SolverState, aim: float, most_steps: int, control: SolveControl) -> Vector:
    """Return better multipliers for the problem, whose state is used up."""
    dual = state.dual
    # Squared slacks add to K's diagonal.
    addition = 1 / (2 * dual.costs) if dual.exponent == 2 else 0.0
    diagonal = state.gram.sizes**2 + addition
    diagonal = np.maximum(diagonal, 1e-3 * diagonal.mean() or 1.0)
    projection = _Projection(dual, 1 / diagonal)
    a = state.a
    gradient = state.u + addition * a - dual.p
    objectives = [0.0]
    length = 1.0
    for _ in range(most_steps):
        control.poll()
        target = projection.of(a - length * gradient / diagonal, length)
        step = target - a
        if np.abs(step * diagonal).max() <= aim * min(length, 1) or control.out_of_time():
            return target if len(objectives) > 1 else a
        product = state.gram.product(step) + addition * step
        slope = float(gradient @ step) + (dual.epsilon and dual.epsilon * float(np.abs(target).sum() - np.abs(a).sum()))
        curvature = float(step @ product)
        if not slope < 0:
            break
        allowed_rise = max(objectives[-REMEMBERED_OBJECTIVES:]) - objectives[-1]
        share = 1.0 if slope + curvature / 2 < allowed_rise else -slope / curvature
        a = target if share == 1 else a + share * step
        gradient += share * product
        objectives.append(objectives[-1] + share * slope + share**2 * curvature / 2)
        size = float(step @ (diagonal * step))
        length = size / max(curvature, size / LONGEST_STEP)
    return np.clip(a, dual.low, dual.high)


class _Projection:
    """Finds the feasible multipliers nearest to a point, where a variable with a greater `mobility` moves more freely.

    They are the point less a shift for each group, shrunk towards 0 by the term ε|a|, and clipped to the box.
    """

    def __init__(self, dual: Dual, mobility: Vector) -> None:
        self._dual = dual
        self._mobility = mobility
        self._intercepts = [0.0] * len(dual.groups.totals)
        """Each group's last shift for a step of length 1, from which the next search begins."""

    def of(self, point: Vector, length: float) -> Vector:
        nearest = np.empty(len(point))
        for group, members in enumerate(self._dual.groups.members):
            nearest[members] = self._within_group(group, members, point[members], length)
        return nearest

    def _within_group(self, group: int, members: Rows, point: Vector, length: float) -> Vector:
        """Find the shift by Newton's method, and by bisection where that leaves the range that is known to hold it."""
        dual = self._dual
        low = dual.low[members]
        high = dual.high[members]
        mobility = self._mobility[members]
        shrinkage = length * dual.epsilon * mobility if dual.epsilon else None
        shift = length * self._intercepts[group]
        least = -math.inf
        greatest = math.inf
        for trial in range(MOST_TRIALS):
            moved = point - shift * mobility
            if shrinkage is not None:
                moved -= np.clip(moved, -shrinkage, shrinkage)
            nearest = np.minimum(np.maximum(moved, low), high)
            excess = float(nearest.sum()) - dual.groups.totals[group]
            if abs(excess) <= BALANCED * float(np.abs(nearest).sum()):
                break
            least, greatest = (shift, greatest) if excess > 0 else (least, shift)
            rate = float(mobility @ ((nearest == moved) & (moved != 0)))
            shift += excess / (rate or float(mobility.sum()) / 4**trial)
            if not least < shift < greatest:
                shift = (least + greatest) / 2
        self._intercepts[group] = shift / (length or 1)
        return nearest
