"""The special cases that confuse learners, as found in a solution."""

import numpy as np

from svmstudio.core import kkt
from svmstudio.core.dual import Dual
from svmstudio.core.findings import Case, Note
from svmstudio.core.machine.uniqueness import least_norm, margin_basis, margin_of
from svmstudio.core.model import Solution
from svmstudio.core.solver.control import SolveControl
from svmstudio.core.solver.descent import descend
from svmstudio.core.solver.gram import Gram
from svmstudio.core.solver.state import Outcome, SolverState

# The hard margin is solved on the side, so its effort is bounded. It is counted in steps, which do not vary by machine.
HARD_MARGIN_STEPS = 40
MOST_FOR_HARD_MARGIN = 500
MOST_FOR_LINEAR_HARD_MARGIN = 20_000
# A violation this small leaves the four digits of C that are shown unchanged.
FOUR_DIGITS = 1e-5


def plain_notes(solution: Solution, definite: bool | None, *, flat_by_budget: bool) -> tuple[Note, ...]:
    """Return the notes that can be read off a solution. `definite` is None where that is undetermined."""
    notes = []
    low, high = solution.intercept_interval
    if low < high:
        notes.append(Note(Case.INTERCEPT_INTERVAL, (low, high)))
    if solution.norm == 0:
        notes.append(Note(Case.ZERO_WEIGHTS_BY_BUDGET if flat_by_budget else Case.ZERO_WEIGHTS, (solution.intercept,)))
    if not definite:
        notes.append(Note(Case.PERHAPS_INDEFINITE if definite is None else Case.INDEFINITE))
    return tuple(notes)


def not_unique(state: SolverState) -> Note:
    return Note(Case.MU_NOT_UNIQUE, (len(margin_of(state).rows),))


def separable_but_misclassified(state: SolverState, errors: int, control: SolveControl) -> Note | None:
    """Return the note for a soft margin that misclassifies points which a hard margin would separate."""
    # Wide, sparse data is nearly always separable, and to show it would take far longer than the fit.
    is_costly = state.gram.is_sparse_and_linear and len(state.a) > MOST_FOR_HARD_MARGIN
    hard_cost = hard_margin_cost(state.gram, state.dual, control) if errors and not is_costly else None
    if hard_cost is None:
        return None
    # With k > 1 the soft margin only nears the hard one.
    reached_at = (hard_cost,) if state.dual.exponent == 1 else ()
    return Note(Case.SEPARABLE_BUT_MISCLASSIFIED, (errors, state.dual.cost, *reached_at))


def hard_margin_cost(gram: Gram, dual: Dual, control: SolveControl) -> float | None:
    """Return the least C at which a classifier's soft margin is the hard one, or None if a short solve finds none."""
    most = MOST_FOR_LINEAR_HARD_MARGIN if gram.kernel.is_linear else MOST_FOR_HARD_MARGIN
    if np.count_nonzero(dual.weights) > most:
        return None
    hard = SolverState(gram, dual.at_cost(np.inf), np.zeros(len(gram)), np.zeros(len(gram)))
    outcome = descend(hard, kkt.OPTIMAL, control, HARD_MARGIN_STEPS)
    if outcome is Outcome.UNBOUNDED or not hard.violation() + hard.rounding() <= FOUR_DIGITS:
        return None
    return _least_sufficient_cost(hard)


def _least_sufficient_cost(hard: SolverState) -> float:
    """Return the least C whose bounds hold some optimal hard-margin μ."""
    is_unique, shortest = least_norm(hard)
    rows = margin_of(hard).rows
    weights = hard.dual.weights[rows]
    cost = float((np.abs(shortest.a[rows]) / weights).max())
    if is_unique is not False or hard.gram.kernel.is_strictly_definite:
        return cost
    basis = margin_basis(hard.gram, rows)
    if basis is None:
        return cost
    # Loading scipy.optimize takes a quarter of a second, and few problems come this far.
    from scipy.optimize import linprog

    # With μᵢ = wᵢ·sᵢ·cost/z and 0 ≤ s ≤ 1, the largest z for which Qᵀa stays the same gives the least C.
    signs = hard.dual.sides(hard.u)[rows]
    equalities = np.column_stack([basis.T * (signs * weights), -(hard.a[rows] @ basis) / cost])
    bounds: list[tuple[float, float | None]] = [*[(0, 1)] * len(rows), (0, None)]
    best = linprog(np.append(np.zeros(len(rows)), -1), A_eq=equalities, b_eq=np.zeros(len(equalities)), bounds=bounds)
    return cost / max(-best.fun, 1) if best.success and best.fun else cost
