"""From the solver's last multipliers to a verdict. A solved verdict comes from the KKT check alone."""

import math
from dataclasses import replace

import numpy as np

from svmstudio.core import features, kkt
from svmstudio.core.arrays import MACHINE_EPSILON
from svmstudio.core.findings import Finding, Reason, Verdict
from svmstudio.core.groups import midpoint, violation_of
from svmstudio.core.machine.notes import plain_notes
from svmstudio.core.machine.separability import proof_of_no_hard_margin
from svmstudio.core.machine.solution import StatedProblem, solution_of
from svmstudio.core.model import Machine, Solution
from svmstudio.core.solver.descent import NARROWEST_GAP
from svmstudio.core.solver.gram import double_centred
from svmstudio.core.solver.state import Outcome, SolverState

# A violation within this factor of the estimated rounding is all that floating point allows.
ROUNDING_FACTOR = 30.0
# A solve that stalls this near the optimum still has a boundary worth drawing, marked as unfinished.
WORTH_DRAWING = 0.1
# Definiteness is tested on all of this many training points at most. A small sample usually refutes it at once.
MOST_TESTED = 500
QUICK_SAMPLE = 40

OVERFLOWED = Machine(Verdict.STOPPED, Finding(Reason.OVERFLOW))


def judge(state: SolverState, outcome: Outcome, problem: StatedProblem, *, is_flat: bool = False) -> Machine:
    """Return the machine for multipliers whose u can be trusted. `is_flat` says that a large budget made β = 0."""
    if outcome is Outcome.PAUSED:
        return unfinished(state, problem, cancelled=False)
    if outcome is Outcome.UNBOUNDED:
        return _unbounded(state, problem)
    definite = is_definite_on_data(state)
    tolerance = accepted_tolerance(state)
    if tolerance is None or (tolerance > kkt.OPTIMAL and not definite):
        return _stalled(state, problem)
    solution = solution_of(state, problem, tolerance, is_definite=bool(definite), is_flat=is_flat)
    if not solution or not all(condition.holds for condition in solution.conditions):
        return _stalled(state, problem)
    if notes := plain_notes(solution, definite, flat_by_budget=is_flat):
        solution = replace(solution, notes=notes)
    if not definite:
        reason = Reason.PERHAPS_INDEFINITE if definite is None else Reason.INDEFINITE
        return Machine(Verdict.STATIONARY, Finding(reason), solution)
    if tolerance > kkt.OPTIMAL:
        finding = Finding(Reason.HOLD_TO_ROUNDING, (tolerance * state.dual.unit,))
        return Machine(Verdict.OPTIMAL_TO_ROUNDING, finding, solution)
    return Machine(Verdict.OPTIMAL, Finding(Reason.CONDITIONS_HOLD), solution)


def accepted_tolerance(state: SolverState) -> float | None:
    """Return the tolerance to which the bounds on the intercepts agree, or None if they cannot be said to."""
    unit = state.dual.unit
    intervals = state.intercept_intervals()
    violation = violation_of(intervals)
    intercept_rounding = MACHINE_EPSILON * max(abs(midpoint(interval)) for interval in intervals)
    uncertainty = state.drift + intercept_rounding
    if uncertainty > kkt.OPTIMAL * unit:
        # Rounding matters only at points whose bounds are nearly tight, and is in proportion to their size.
        errors = (
            state.drift * state.gram.sizes / state.gram.largest_size(state.dual.training) + intercept_rounding
        ) / 2
        lower, upper = state.intercept_bounds()
        widened = state.dual.groups.intervals(lower + errors, upper - errors)
        uncertainty = max(low - high for low, high in widened) - violation
    if violation <= kkt.OPTIMAL * unit and uncertainty <= kkt.OPTIMAL * unit:
        return kkt.OPTIMAL
    is_rounding = violation <= ROUNDING_FACTOR * (state.rounding() + intercept_rounding)
    if violation + uncertainty <= kkt.ROUGHLY_OPTIMAL * unit and is_rounding:
        return max((violation + uncertainty) / unit, 2 * kkt.OPTIMAL)
    return None


def is_solved(state: SolverState) -> bool:
    """Return whether the multipliers are a KKT point of their dual, without making a `Solution` of them."""
    return accepted_tolerance(state) is not None and kkt.is_balanced(state.dual, state.a)


def is_definite_on_data(state: SolverState) -> bool | None:
    """Return whether the double-centred K of the training rows is positive semi-definite; None if undetermined."""
    kernel = state.gram.kernel
    if kernel.is_conditionally_definite:
        return True
    training = state.dual.training.nonzero()[0]
    if kernel.formula and kernel.is_definite_on(features.take_rows(state.gram.points, training)):
        return True
    for most in (QUICK_SAMPLE, MOST_TESTED):
        rows = training[:: math.ceil(len(training) / most)]
        block = state.gram.block(rows)
        rounding = 8 * MACHINE_EPSILON * len(rows) * float(np.abs(block).max())
        excess = -np.linalg.eigvalsh(double_centred(block))[0] - rounding
        if excess > 0 and excess > len(rows) * kernel.rounding_error(features.take_rows(state.gram.points, rows)):
            return False
        if len(rows) == len(training):
            return True
    return None


def unfinished(state: SolverState | None, problem: StatedProblem, *, cancelled: bool) -> Machine:
    """Return the feasible multipliers that a solve has reached so far."""
    solution = _reached(state, problem) if state else None
    numbers = (solution.violation,) if solution else ()
    if cancelled:
        return Machine(Verdict.STOPPED, Finding(Reason.CANCELLED, numbers), solution)
    return Machine(Verdict.PREVIEW, Finding(Reason.STILL_SOLVING, numbers), solution)


def stalled_without_solution(state: SolverState) -> Machine:
    """Return why the solver could get no further, with nothing to draw."""
    error = max(state.violation(), state.drift)
    if not math.isfinite(error):
        return OVERFLOWED
    is_rounding = ROUNDING_FACTOR * state.rounding() > min(error, kkt.ROUGHLY_OPTIMAL * state.dual.unit)
    reason = Reason.ROUNDING_DOMINATES if is_rounding else Reason.ILL_CONDITIONED
    return Machine(Verdict.STOPPED, Finding(reason, (error,)))


def _stalled(state: SolverState, problem: StatedProblem) -> Machine:
    if state.dual.is_hard and (proven := _not_separable(state, problem)):
        return proven
    machine = stalled_without_solution(state)
    is_near = max(state.violation(), state.drift) <= WORTH_DRAWING * state.dual.unit
    return replace(machine, solution=_reached(state, problem)) if is_near else machine


def _reached(state: SolverState, problem: StatedProblem) -> Solution | None:
    return solution_of(state, problem, kkt.OPTIMAL, is_definite=bool(state.gram.kernel.is_definite), is_finished=False)


def _unbounded(state: SolverState, problem: StatedProblem) -> Machine:
    """Return the verdict on multipliers that grew beyond what floating point resolves. That alone proves nothing."""
    if not state.dual.is_hard:
        return Machine(Verdict.STOPPED, Finding(Reason.UNBOUNDED_WITH_SLACK_POWER))
    if proven := _not_separable(state, problem):
        return proven
    if state.a @ state.u < -((NARROWEST_GAP * float(state.gram.sizes.max() * np.abs(state.a).sum())) ** 2):
        return Machine(Verdict.STOPPED, Finding(Reason.UNBOUNDED_WITHOUT_COST))
    reason = Reason.GAP_TOO_NARROW if state.gram.kernel.is_strictly_definite else Reason.GAP_UNDECIDED
    return Machine(Verdict.STOPPED, Finding(reason, names=(problem.data.task,)))


def _not_separable(state: SolverState, problem: StatedProblem) -> Machine | None:
    """Return the verdict that there is no hard margin, if that can be proved."""
    proof = proof_of_no_hard_margin(problem.data.x, problem.settings, state.dual, state.a)
    if proof is None:
        return None
    finding, witness = problem.cost_form.without_hard_margin(proof, is_mapped=not problem.settings.is_plain_linear)
    return Machine(Verdict.NOT_SEPARABLE, finding, witness=witness)
