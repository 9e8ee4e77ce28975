"""One step: the best change to a working set of multipliers, with all the others held."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from svmstudio.core.arrays import MACHINE_EPSILON, Indices, Rows, Vector
from svmstudio.core.reductions import largest
from svmstudio.core.solver import slack_power
from svmstudio.core.solver.band import BandFactor
from svmstudio.core.solver.block import KernelBlock
from svmstudio.core.solver.large import CholeskySystem, ConjugateGradientSystem, DenseFactor, Factor, solve_by_pivoting
from svmstudio.core.solver.qp import BoxQP, QPSolution, solve_box
from svmstudio.core.solver.record import OPEN_RECORD
from svmstudio.core.solver.state import SolverState

# Above this many variables, factoring with LAPACK is quicker than handing DAQP the whole QP.
LARGEST_PLAIN = 140
# PIQP cannot be interrupted, so it gets nothing that would take it over a few tens of milliseconds.
LARGEST_FOR_PIQP = 250
# The ridge acts on the step, so it cures a singular K without biasing the answer. It is at least this part of Kᵢᵢ.
LEAST_RIDGE = 1e-13
# A step is tried this many times, each time with a ridge that is this many times stronger.
ATTEMPTS = 4
RIDGE_GROWTH = 100.0
# Large steps are costly to retry, so they do so with at least this damping. The next step divides it by this factor.
LARGE_RETRY_DAMPING = 1e-2
RELAXATION = 10.0
# Where K is so flat that a step overshoots its box this many times, pivoting seldom settles, and DAQP takes over.
LONGEST_PIVOTED = 10.0
# A multiplier this close to a bound, relative to the largest in the step, is on it.
SNAP = 1e-13
# A step may leave this much of each multiplier in its group's sum, which the next one takes out.
IMBALANCE = 1e-13


def take_step(state: SolverState, rows: Indices, intercepts: list[float], violation: float, damping: float) -> float:
    """Improve these rows' multipliers, and return the objective's fall, which is 0 if nothing helped.

    `intercepts` are the present estimates. Even where K is flat, a step is about 1/`damping` box widths long at most.
    """
    gain = _WorkingSetStep(state, rows, intercepts, violation).take(damping)
    if record := OPEN_RECORD.get():
        part = state.gram.rows_in_whole
        record.add_step(rows if part is None else part[rows], None if part is None else len(part), violation, gain)
    return gain


class _Attempt(NamedTuple):
    damping: float
    ridge: Vector
    solution: QPSolution | None


class _WorkingSetStep:
    def __init__(self, state: SolverState, rows: Indices, intercepts: list[float], violation: float) -> None:
        dual = state.dual
        a = state.a[rows]
        residual, low, high = state.one_sided(rows, intercepts)
        self._block = KernelBlock(state.gram, rows)
        self._curvature: Vector | float = 0.0
        gradient = residual
        box_width = dual.cost
        if dual.is_hard:
            # There is no box, so take ten times the size that the multipliers have, or would have at first.
            box_width = 10 * largest(np.abs(a)) + 10 * dual.unit / (float(np.median(self._block.diagonal)) or 1.0)
        elif dual.exponent > 1:
            side = np.where(high > 0, 1.0, -1.0)
            gradient, self._curvature, low, high = slack_power.local_model(dual, rows, a, side, residual, violation)
            box_width = max(largest(np.abs(a)), dual.cost * float(np.float64(dual.unit) ** (dual.exponent - 1)))
        self._state = state
        self._rows = rows
        self._a = a
        self._residual = residual
        self._low = low
        self._high = high
        self._violation = violation
        self._ridge_per_damping = violation / (box_width or dual.cost)
        # The step also takes out what rounding has left in each group's sum.
        self._groups = dual.groups.taking(rows, [-excess for excess in state.excesses()])
        self._qp = BoxQP(gradient, low - a, high - a, self._groups)

    def take(self, damping: float) -> float:
        """No backend is trusted: a step is taken only if it is feasible and the true objective falls."""
        state = self._state
        is_large = len(self._a) > LARGEST_PLAIN
        for attempt in self._attempts(max(damping, state.least_damping) if is_large else damping):
            new = None if attempt.solution is None else self._made_feasible(attempt.solution, attempt.ridge)
            if new is None:
                continue
            change = new - self._a
            curvature = float(change @ self._block.times(change))
            if state.dual.exponent > 1:
                new, fall = slack_power.line_search(state.dual, self._rows, self._a, new, self._residual, curvature)
            else:
                fall = float(self._residual @ change) - curvature / 2
            if fall > 0:
                state.assign(self._rows, new)
                if is_large:
                    state.least_damping = attempt.damping / RELAXATION
                return fall
        return 0.0

    def _attempts(self, damping: float) -> Iterator[_Attempt]:
        """Yield steps to try, by ever more cautious methods."""
        block = self._block
        qp = self._qp
        poll = self._state.gram.poll
        first_ridge = np.maximum(LEAST_RIDGE * block.diagonal, damping * self._ridge_per_damping)
        ridge = first_ridge
        if block.is_iterative and not (block.fits_in_memory and self._state.needs_factor):
            for _ in range(1 if block.fits_in_memory else ATTEMPTS):
                system = ConjugateGradientSystem(block, self._curvature + ridge, qp, poll)
                yield _Attempt(damping, ridge, solve_by_pivoting(system, qp, poll))
                if not block.fits_in_memory:
                    damping = max(RIDGE_GROWTH * damping, LARGE_RETRY_DAMPING)
                    ridge = np.maximum(ridge, damping * self._ridge_per_damping)
            self._state.needs_factor = True
        for _ in range(ATTEMPTS if block.fits_in_memory else 0):
            addition = self._curvature + ridge
            if len(ridge) <= LARGEST_PLAIN:
                yield _Attempt(damping, ridge, solve_box(block.hessian(addition), qp, self._violation))
            elif (factor := self._factor(addition)).is_usable:
                factored = CholeskySystem(factor, qp, poll)
                yield _Attempt(damping, ridge, solve_by_pivoting(factored, qp, poll, LONGEST_PIVOTED))
                yield _Attempt(damping, ridge, factored.solve_with_daqp(self._violation))
                damping = max(damping, LARGE_RETRY_DAMPING / RIDGE_GROWTH)
            damping *= RIDGE_GROWTH
            ridge = np.maximum(RIDGE_GROWTH * ridge, damping * self._ridge_per_damping)
        if len(ridge) <= LARGEST_FOR_PIQP:
            hessian = block.hessian(self._curvature + first_ridge)
            yield _Attempt(0.0, first_ridge, solve_box(hessian, qp, self._violation, "piqp"))

    def _factor(self, addition: Vector) -> Factor:
        band = self._block.band
        return BandFactor(band, addition) if band else DenseFactor(self._block.hessian(addition))

    def _made_feasible(self, solution: QPSolution, ridge: Vector) -> Vector | None:
        """Return the new multipliers, exactly on the bounds that they reached and with the right sums, or None."""
        new = self._a + solution.step
        size = largest(np.abs(new) + np.abs(self._a))
        # With k > 1 even the smallest multiplier says how much slack its point has. Otherwise, a row of tiny weight
        # must not be near both its bounds at once.
        near = np.minimum(SNAP * size, (self._high - self._low) / 4) if self._state.dual.exponent == 1 else 0.0
        np.copyto(new, self._low, where=(solution.bound_multipliers < 0) | (new - self._low <= near))
        np.copyto(new, self._high, where=(solution.bound_multipliers > 0) | (self._high - new <= near))
        for members, total in zip(self._groups.members, self._groups.totals, strict=True):
            surplus = self._surplus(new, members, total)
            if abs(surplus) > 4 * MACHINE_EPSILON * size:
                self._remove_surplus(new, members, surplus, ridge, near)
                surplus = self._surplus(new, members, total)
            if not abs(surplus) <= IMBALANCE * size * len(new) + abs(total) < np.inf:
                return None
        return new

    def _surplus(self, new: Vector, members: Rows, total: float) -> float:
        return float((new - self._a)[members].sum()) - total

    def _remove_surplus(self, new: Vector, members: Rows, surplus: float, ridge: Vector, near: Vector | float) -> None:
        """Share a surplus out, in place, among the members that have room and move f least."""
        room = np.minimum(new - self._low, self._high - new)
        shares = (room / (self._block.diagonal + self._curvature + ridge))[members]
        if total := float(shares.sum()):
            new[members] -= shares * (surplus / total)
            np.copyto(new, self._low, where=new - self._low <= near)
            np.copyto(new, self._high, where=self._high - new <= near)
