"""The exact solution of a small problem.

The solver's floats only suggest which multipliers are at a bound. That active set is solved in fractions, corrected by
exact pivots where it is wrong, and the result is returned only if it meets every KKT condition exactly.
"""

from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from svmstudio.core.dataset import Dataset
from svmstudio.core.exact.active_set import RationalBounds, minimise
from svmstudio.core.exact.elimination import TooLongError
from svmstudio.core.exact.problem import ExactMultipliers, ExactProblem, is_small
from svmstudio.core.exact.rationals import ONE, ZERO, Surd, as_typed
from svmstudio.core.model import Solution
from svmstudio.core.settings import Settings

# Python refuses to print an integer of over 4,300 digits.
MOST_PRINTED_BITS = 14_000
# A step in C that is well above the error of the solver's search, and seldom reaches a second kink of Σξ(C).
BUDGET_STEP = Fraction(1, 10_000)


@dataclass(frozen=True, eq=False)
class ExactSolution:
    """The fields of `Solution` that bear the same names, as fractions."""

    mu: tuple[Fraction, ...]
    weights: tuple[Fraction, ...] | None
    """None unless the kernel is linear. Under an explicit map, also None where one holds a root."""
    intercept: Fraction
    intercept_interval: tuple[Fraction, Fraction]
    width: Surd | None
    multipliers: ExactMultipliers
    """The solution over the training rows, in the fitted space."""


def is_stated_in_fractions(settings: Settings) -> bool:
    """Return whether the kernel and the formulation can be written in fractions.

    One with a ν cannot: its equivalent C is known only as a float, or its multipliers do not sum to 0.
    """
    return settings.has_rational_kernel and settings.formulation.has_trade_off


def solve_exactly(data: Dataset, settings: Settings, solution: Solution) -> ExactSolution | None:
    """Return the solution in fractions, with the μ of least norm and the middle of β₀'s interval.

    Return None where it is not rational, where the data is not `is_small`, or where the fractions grow too long.
    """
    if not (is_small(data) and is_stated_in_fractions(settings)):
        return None
    problem = ExactProblem.solved_by(data, settings, solution)
    if not (problem.is_quadratic and problem.space.is_rational):
        return None
    near = rounded_multipliers(problem, data, solution).mu
    convex = solution.norm is not None
    try:
        found = solve_problem(problem, near)
        if found and problem.cost is not None and problem.cost_form.is_budgeted:
            found = _solve_for_budget(found, as_typed(problem.cost_form.budget))
        if found and convex:
            found = least_norm(found)
    except TooLongError:
        return None
    return _to_exact_solution(found, data, convex) if found and found.is_optimal else None


def rounded_multipliers(problem: ExactProblem, data: Dataset, solution: Solution) -> ExactMultipliers:
    """Return the solver's own multipliers as fractions, with those at a bound exactly on it."""
    mu = problem.split([Fraction(value) for value in solution.mu[~data.test].tolist()])
    bounds = solution.bounds[~data.test].tolist()
    for j, (constraint, upper) in enumerate(zip(problem.constraints, problem.bounds.upper, strict=True)):
        if upper is not None and mu[j] == bounds[constraint.point]:
            mu[j] = upper
    return ExactMultipliers(problem, mu)


def solve_problem(problem: ExactProblem, near: list[Fraction] | None = None) -> ExactMultipliers | None:
    """Return optimal multipliers, or None where there is no hard margin."""
    mu = problem.optimum(near or [ZERO] * len(problem.constraints))
    return None if mu is None else ExactMultipliers(problem, mu)


def least_norm(found: ExactMultipliers) -> ExactMultipliers:
    """Return the shortest μ that gives the same f. Only those whose constraints are tight can change."""
    problem = found.problem
    tight = [j for j, intercept in enumerate(found.tight_intercepts) if intercept == found.intercept]
    if not tight or problem.exponent > 1:
        return found
    signs = [problem.signs[j] for j in tight]
    # Each row is one tight point's f. They may all move together, since β₀ absorbs a common shift.
    values = [[problem.signs[i] * problem.hessian_row(i)[j] for j in tight] for i in tight]
    differences = [[a - b for a, b in zip(row, values[0], strict=True)] for row in values[1:]]
    identity = [[ONE if i == j else ZERO for j in tight] for i in tight]
    zeros = [ZERO] * len(tight)
    bounds = RationalBounds(zeros, [problem.bounds.upper[j] for j in tight])
    shortest = minimise(identity.__getitem__, zeros, [signs, *differences], bounds, [found.mu[j] for j in tight])
    changed = dict(zip(tight, shortest or [], strict=True))
    return ExactMultipliers(problem, [changed.get(j, mu) for j, mu in enumerate(found.mu)])


def hull_overlap(problem: ExactProblem) -> list[Fraction] | None:
    """Return weights that sum to 1 in each class and average both to the same point, or None if none are found."""
    if problem.data.task != "classify":
        return None
    zeros = [ZERO] * len(problem.signs)
    classes = [[int(sign == y) for sign in problem.signs] for y in (1, -1)]
    start = [Fraction(j == problem.signs.index(sign)) for j, sign in enumerate(problem.signs)]
    try:
        weights = minimise(problem.hessian_row, zeros, classes, problem.bounds, start)
    except TooLongError:
        return None
    return weights if weights and not ExactMultipliers(problem, weights).norm_squared else None


def _solve_for_budget(found: ExactMultipliers, budget: Fraction) -> ExactMultipliers | None:
    """Return the solution at the C near this one where Σξ is the budget.

    For k = 1, Σξ is piecewise linear in C, so one secant step along the right piece finds it exactly.
    """
    cost = found.problem.cost or ZERO
    loss = found.loss
    if loss == budget:
        return found

    def solve_at(other: Fraction) -> ExactMultipliers | None:
        return solve_problem(replace(found.problem, cost=other), [mu * other / cost for mu in found.mu])

    for step in (BUDGET_STEP * cost, -BUDGET_STEP * cost):
        neighbour = solve_at(cost + step)
        if neighbour and (rise := neighbour.loss - loss):
            secant_cost = cost + step * (budget - loss) / rise
            if secant_cost > 0 and (solved := solve_at(secant_cost)) and solved.loss == budget:
                return solved
    return None


def _is_too_long_to_print(value: Fraction) -> bool:
    return max(abs(value.numerator), value.denominator).bit_length() > MOST_PRINTED_BITS


def _to_exact_solution(found: ExactMultipliers, data: Dataset, convex: bool) -> ExactSolution | None:
    """Return the solution over all rows, in the data's own units. None if it is too long to print."""
    settings = found.problem.settings
    at_rows = dict(zip(np.flatnonzero(~data.test).tolist(), found.per_point, strict=True))
    mu = tuple(at_rows.get(row, ZERO) for row in range(len(data)))
    weights = None
    if settings.is_plain_linear:
        weights = tuple(found.weights)
    elif settings.kernel.is_linear and all(weight.radicand == 1 for weight in found.fitted_weights):
        weights = tuple(weight.coefficient for weight in found.fitted_weights)
    low, high = (end + found.intercept_shift for end in found.intercept_interval)
    intercept = (low + high) / 2
    if any(_is_too_long_to_print(value) for value in (*mu, *(weights or ()), intercept)):
        return None
    width = Surd.root(4 / found.norm_squared) if convex and found.norm_squared > 0 else None
    return ExactSolution(mu, weights, intercept, (low, high), width, found)
