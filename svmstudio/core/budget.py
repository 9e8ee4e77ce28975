"""The budget form: the widest margin with Σξ ≤ t. Σξ falls as C grows, so this is a search over C."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from svmstudio.core import kkt
from svmstudio.core.dual import Dual
from svmstudio.core.errors import SettingError
from svmstudio.core.numbers import show
from svmstudio.core.solver.descent import Outcome
from svmstudio.core.solver.gram import Gram
from svmstudio.core.solver.iterate import Iterate

# The budget is met when Σξ is within this part of it.
SPENT = 1e-9
# At a C that lets f vary by only this much, β = 0 to well within the KKT tolerance.
VANISHING = 1e-11
# The search for a small enough Σξ ends where rounding moves f by this much.
BLURRED = 1e-6
# Until the budget is bracketed, C changes by this factor. Near a guess the factor starts small and is squared.
STRIDE, FIRST_STRIDE = 8.0, 1.05
MOST_SOLVES = 80

SolveAt = Callable[[float], tuple[Iterate, Outcome]]


class Spent(NamedTuple):
    iterate: Iterate
    outcome: Outcome
    flat: bool = False
    """The budget is so large that it allows β = 0."""


class End(NamedTuple):
    """One end of a bracket: a C, and by how much its Σξ exceeds the budget."""

    cost: float
    excess: float


def spend(budget: float, gram: Gram, dual: Dual, solve_at: SolveAt, guess: float | None) -> Spent:
    """Return the solution at the C that spends the budget. A `guess` is the C of a problem much like this one."""
    if budget == 0:
        it, outcome = solve_at(math.inf)
        if outcome is Outcome.UNBOUNDED:
            raise SettingError("A budget of 0 is the hard margin, and this data has none. Raise the budget.")
        return Spent(it, outcome)
    # Below this C, f varies by less than one unit.
    size = np.float64(gram.size(dual.training) ** 2 or 1.0)
    small = float(np.float64(dual.unit) ** (2 - dual.exponent) / (dual.exponent * size * dual.weights.sum()))
    small = min(max(small, 1e-250), 1e250)
    if guess and guess > small and (spent := _search(budget, solve_at, guess, FIRST_STRIDE, small)):
        return spent
    it, outcome = solve_at(VANISHING * small)
    if outcome is not Outcome.CONVERGED or _loss(it) <= budget * (1 + SPENT):
        return Spent(it, outcome, outcome is Outcome.CONVERGED)
    spent = _search(budget, solve_at, STRIDE * small, STRIDE, VANISHING * small)
    return spent or Spent(*solve_at(VANISHING * small), flat=True)


def _search(budget: float, solve_at: SolveAt, cost: float, stride: float, least_cost: float) -> Spent | None:
    """Bracket the C and close in on it by regula falsi. Return None if it is below `least_cost`."""
    under: End | None = None
    over: End | None = None
    was_under, least_excess = None, math.inf
    for _ in range(MOST_SOLVES):
        it, outcome = solve_at(cost)
        excess = _loss(it) - budget
        if outcome is Outcome.PAUSED or abs(excess) <= SPENT * budget:
            return Spent(it, outcome)
        least_excess = min(least_excess, excess)
        lost = outcome is not Outcome.CONVERGED or it.rounding() > BLURRED * it.dual.unit
        if under and not over and lost and not excess < 0:
            break
        # The Illinois rule: halve the excess of an end that stays put twice running, or it would never move.
        if is_under := not excess < 0:
            under, over = End(cost, excess), End(over.cost, over.excess / 2) if over and was_under else over
        else:
            under = End(under.cost, under.excess / 2) if under and was_under is False else under
            over = End(cost, excess)
        was_under = is_under
        if not (under and over):
            cost, stride = cost * stride if under else cost / stride, min(stride * stride, STRIDE)
            if cost < least_cost:
                return None
        elif over.cost - under.cost <= 1e-13 * over.cost:
            break
        else:
            cost = under.cost + (over.cost - under.cost) * under.excess / (under.excess - over.excess)
    if under and not over:
        raise SettingError(
            f"A budget of {show(budget)} cannot be met: the least total slack within reach is "
            f"{show(budget + least_excess)}. Raise the budget."
        )
    # Rounding, or an indefinite kernel's jump from one KKT point to another, kept Σξ from settling on the budget.
    return Spent(*solve_at(over.cost)) if over else None


def _loss(it: Iterate) -> float:
    shortfall = it.dual.shortfall(it.u + kkt.midpoint(*it.fences()))
    return it.dual.loss(np.where(it.dual.training, np.maximum(shortfall, 0), 0.0))
