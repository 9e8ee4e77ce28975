"""The budget form: the widest margin with Σξ ≤ t. Σξ falls as C grows, so this is a search over C."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from svmstudio.core.dual import Dual
from svmstudio.core.errors import SettingError
from svmstudio.core.numbers import show
from svmstudio.core.solver.gram import Gram
from svmstudio.core.solver.solve import Solved
from svmstudio.core.solver.state import Outcome, SolverState

# The budget is met when Σξ is within this part of it.
BUDGET_TOLERANCE = 1e-9
# At a C that lets f vary by only this much, β = 0 to well within the KKT tolerance.
VANISHING = 1e-11
# The search for a small enough Σξ ends where rounding moves f by this much.
MOST_ROUNDING = 1e-6
# Until the budget is bracketed, C changes by this factor.
STRIDE = 8.0
# Near a guess, the factor starts at this one and is squared each time.
FIRST_STRIDE = 1.05
MOST_SOLVES = 80

SolveAt = Callable[[float], Solved]


class BudgetError(SettingError):
    """The budget is below the least total slack. Its `args` are the two, and the second is 0 where it is unknown."""

    def __str__(self) -> str:
        budget, least = self.args
        if not budget:
            return "A budget of 0 is the hard margin, and this data has none. Raise the budget."
        reachable = f"the least total slack within reach is {show(least)}"
        return f"A budget of {show(budget)} cannot be met: {reachable}. Raise the budget."


class BudgetSolution(NamedTuple):
    state: SolverState
    outcome: Outcome
    is_flat: bool = False
    """Whether the budget is so large that it allows β = 0."""


class _BracketEnd(NamedTuple):
    """A C, and by how much its Σξ exceeds the budget."""

    cost: float
    excess: float

    def halved(self) -> "_BracketEnd":
        return _BracketEnd(self.cost, self.excess / 2)


def solve_for_budget(budget: float, gram: Gram, dual: Dual, solve_at: SolveAt, guess: float | None) -> BudgetSolution:
    """Return the solution at the C where Σξ is the budget. A `guess` is the C of a problem much like this one."""
    if budget == 0:
        return BudgetSolution(*solve_at(math.inf))
    # Below this C, f varies by less than one unit.
    size = np.float64(gram.largest_size(dual.training) ** 2 or 1.0)
    small = float(np.float64(dual.unit) ** (2 - dual.exponent) / (dual.exponent * size * dual.weights.sum()))
    small = min(max(small, 1e-250), 1e250)
    if guess and guess > small and (found := _search(budget, solve_at, guess, FIRST_STRIDE, small)):
        return found
    state, outcome = solve_at(VANISHING * small)
    if outcome is not Outcome.CONVERGED or _loss(state) <= budget * (1 + BUDGET_TOLERANCE):
        return BudgetSolution(state, outcome, outcome is Outcome.CONVERGED)
    found = _search(budget, solve_at, STRIDE * small, STRIDE, VANISHING * small)
    return found or BudgetSolution(*solve_at(VANISHING * small), is_flat=True)


def _search(budget: float, solve_at: SolveAt, cost: float, stride: float, least_cost: float) -> BudgetSolution | None:
    """Bracket the C, and close in on it by the Illinois method. Return None if it is below `least_cost`."""
    too_low: _BracketEnd | None = None
    too_high: _BracketEnd | None = None
    was_too_low = None
    least_excess = math.inf
    for _ in range(MOST_SOLVES):
        state, outcome = solve_at(cost)
        excess = _loss(state) - budget
        if outcome is Outcome.PAUSED or abs(excess) <= BUDGET_TOLERANCE * budget:
            return BudgetSolution(state, outcome)
        least_excess = min(least_excess, excess)
        is_too_low = not excess < 0
        is_unreliable = outcome is not Outcome.CONVERGED or state.rounding() > MOST_ROUNDING * state.dual.unit
        if too_low and not too_high and is_unreliable and is_too_low:
            break
        # An end that stays put twice running has its excess halved, or regula falsi would never move it.
        if is_too_low:
            too_low = _BracketEnd(cost, excess)
            too_high = too_high.halved() if too_high and was_too_low else too_high
        else:
            too_low = too_low.halved() if too_low and was_too_low is False else too_low
            too_high = _BracketEnd(cost, excess)
        was_too_low = is_too_low
        if not (too_low and too_high):
            cost = cost * stride if too_low else cost / stride
            stride = min(stride * stride, STRIDE)
            if cost < least_cost:
                return None
        elif too_high.cost - too_low.cost <= 1e-13 * too_high.cost:
            break
        else:
            cost = too_low.cost + (too_high.cost - too_low.cost) * too_low.excess / (too_low.excess - too_high.excess)
    if too_low and not too_high:
        raise BudgetError(budget, budget + least_excess)
    # Rounding, or an indefinite kernel's jump from one KKT point to another, kept Σξ from settling on the budget.
    return BudgetSolution(*solve_at(too_high.cost)) if too_high else None


def _loss(state: SolverState) -> float:
    shortfall = state.dual.shortfall(state.f())
    return state.dual.loss(np.where(state.dual.training, np.maximum(shortfall, 0), 0.0))
