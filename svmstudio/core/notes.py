"""The cases that confuse learners, each found and explained in a sentence."""

import numpy as np

from svmstudio.core import kkt
from svmstudio.core.dual import Dual
from svmstudio.core.model import Note, Solution
from svmstudio.core.numbers import show
from svmstudio.core.solver.descent import Outcome, descend
from svmstudio.core.solver.gram import Gram
from svmstudio.core.solver.iterate import Iterate
from svmstudio.core.solver.watch import Watch
from svmstudio.core.uniqueness import least_norm, margin_basis, margin_of

# The hard margin is solved on the side, so its effort is bounded. It is counted in steps, which do not vary by machine.
HARD_MARGIN_STEPS = 40
MOST_FOR_HARD_MARGIN = 500
MOST_FOR_LINEAR_HARD_MARGIN = 20_000
# A violation this small leaves the four digits of C that are shown unchanged.
FOUR_DIGITS = 1e-5


def plain_notes(solution: Solution, definite: bool | None, *, regression: bool, allowed_flat: bool) -> tuple[Note, ...]:
    """Return the notes that can be read off a solution. `allowed_flat` says that a large budget made β = 0."""
    notes = []
    low, high = solution.intercept_interval
    if low < high:
        digits = next((digits for digits in range(4, 17) if show(low, digits) != show(high, digits)), 17)
        text = (
            f"No support vector is free, so nothing pins β₀: any value from {show(low, digits)} to "
            f"{show(high, digits)} is optimal, and the midpoint is used."
        )
        notes.append(Note("intercept_interval", text))
    if solution.norm == 0:
        cause = "The budget is so large that it allows β = 0 (C tends to 0)" if allowed_flat else "The optimal β is 0"
        effect = "the fit is flat" if regression else "there is no boundary and no margin width"
        notes.append(Note("no_boundary", f"{cause}: f is {show(solution.intercept)} everywhere, so {effect}."))
    if not definite:
        finding = "is not" if definite is False else "is not always, and there are too many points to show that it is,"
        text = (
            f"This kernel {finding} positive semi-definite on this data, so μ is a KKT point "
            "with no certificate that it is the best, and there is no margin width."
        )
        notes.append(Note("indefinite", text))
    return tuple(notes)


def not_unique(it: Iterate) -> Note:
    count = len(margin_of(it).rows)
    place = "the tube's edges" if it.dual.regression else "the margins"
    text = (
        f"μ is not unique, though f is: the {count} points on {place} can trade weight without moving it. "
        "The μ of least norm is shown."
    )
    return Note("mu_not_unique", text)


def separable_but_misclassified(it: Iterate, errors: int, watch: Watch) -> Note | None:
    """Return the note for a soft margin that misclassifies points which a hard margin would separate."""
    if not errors or (cost := hard_margin_cost(it.gram, it.dual, watch)) is None:
        return None
    points = "1 point" if errors == 1 else f"{errors} points"
    start = f"The classes are separable, but C = {show(it.dual.cost)} makes it cheaper to misclassify {points}."
    if it.dual.exponent > 1:
        return Note("separable_but_misclassified", f"{start} The soft margin nears the hard one as C grows.")
    text = f"{start} The soft margin equals the hard one from C = {show(cost)}."
    return Note("separable_but_misclassified", text)


def hard_margin_cost(gram: Gram, dual: Dual, watch: Watch) -> float | None:
    """Return the least C at which the soft margin is the hard one, or None if a bounded effort finds no hard margin."""
    most = MOST_FOR_LINEAR_HARD_MARGIN if gram.kernel.name == "linear" else MOST_FOR_HARD_MARGIN
    if dual.regression or np.count_nonzero(dual.weights) > most:
        return None
    hard = Iterate(gram, dual.at_cost(np.inf), np.zeros(len(gram)), np.zeros(len(gram)))
    outcome = descend(hard, kkt.OPTIMAL, watch, HARD_MARGIN_STEPS)
    if outcome is Outcome.UNBOUNDED or not hard.violation() + hard.rounding() <= FOUR_DIGITS:
        return None
    return _least_sufficient_cost(hard)


def _least_sufficient_cost(hard: Iterate) -> float:
    """Return the least C whose bounds hold some optimal hard-margin μ."""
    unique, shown = least_norm(hard)
    rows = margin_of(hard).rows
    weights, signs = hard.dual.weights[rows], hard.dual.y[rows]
    cost = float((np.abs(shown.a[rows]) / weights).max())
    if unique is not False or hard.gram.kernel.name == "rbf" or (basis := margin_basis(hard.gram, rows)) is None:
        return cost
    # Loading scipy.optimize takes a quarter of a second, and few problems come this far.
    from scipy.optimize import linprog

    # With μᵢ = wᵢ·sᵢ·cost/z and 0 ≤ s ≤ 1, the largest z for which Qᵀa stays the same gives the least C.
    equalities = np.column_stack([basis.T * (signs * weights), -(hard.a[rows] @ basis) / cost])
    bounds: list[tuple[float, float | None]] = [*[(0, 1)] * len(rows), (0, None)]
    best = linprog(np.append(np.zeros(len(rows)), -1), A_eq=equalities, b_eq=np.zeros(len(equalities)), bounds=bounds)
    return cost / max(-best.fun, 1) if best.success and best.fun else cost
