"""Our own check of the KKT conditions of a `Dual`, on which every verdict rests, and its tolerances."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from svmstudio.core.arrays import Indices, Mask, Vector
from svmstudio.core.dual import Dual
from svmstudio.core.groups import Interval, midpoint, violation_of
from svmstudio.core.reductions import largest, least

# Tolerances on f are in the dual's `unit`: that of y·f, or the targets' standard deviation.
# "Optimal": far below anything that can be seen, and well above the rounding of an ordinary problem.
OPTIMAL = 1e-8
# "Optimal to rounding": what LIBSVM accepts by default, and still under a pixel.
ROUGHLY_OPTIMAL = 1e-3
# A point this close to its margin is on it: ten times what an optimal solution may be off by.
ON_MARGIN = 1e-7
# K·a is recomputed, or computed in extended precision, if it may be off by more than this tenth of OPTIMAL.
TRUSTED = 1e-9
# An equality constraint holds to this fraction of Σ|a|: the rounding of a sum of 100,000 terms.
BALANCE = 1e-11
# A smaller slack, or a smaller f relative to the largest, is 0: its sign would depend on where the solve began.
NEGLIGIBLE_F = 1e-9


class Check(IntEnum):
    """The conditions. Which of them apply depends on the cost and on the slack exponent."""

    BOX = auto()
    SIGN = auto()
    BALANCE = auto()
    HARD_FEASIBILITY = auto()
    SOFT_FEASIBILITY = auto()
    HARD_SLACKNESS = auto()
    SOFT_SLACKNESS = auto()
    SLACK_AT_BOUND = auto()
    SLACK_POWER = auto()
    GAP = auto()


class Residual(NamedTuple):
    check: Check
    value: float
    allowed: float

    @property
    def holds(self) -> bool:
        return self.value <= self.allowed


@dataclass(frozen=True, eq=False)
class KKTReport:
    """Each array has an entry for each variable. f and the intercepts lack the dual's `offset`."""

    f: Vector
    slack: Vector
    support: Indices
    bound_support: Indices
    """The support vectors that may have slack: those at their bound, or all of them where k > 1."""
    reaches_margin: Mask
    """Where f is on its margin, or short of it."""
    breaks_margin: Mask
    """Where f is short of its margin."""
    intercepts: Sequence[float]
    intercept_intervals: Sequence[Interval]
    squared_norm: float
    primal_objective: float
    dual_objective: float
    violation: float
    residuals: tuple[Residual, ...]

    @property
    def holds(self) -> bool:
        return all(residual.holds for residual in self.residuals)


def is_balanced(dual: Dual, a: Vector) -> bool:
    """Return whether the multipliers meet the equality constraints, but for rounding."""
    return _imbalance(dual, a) <= BALANCE * float(np.abs(a).sum())


def check_kkt(
    dual: Dual, a: Vector, u: Vector, tolerance: float, intercepts: Sequence[float] | None = None
) -> KKTReport:
    """Compute the residual of each KKT condition at the multipliers `a`. `u` is K·a.

    Each variable bounds its group's intercept from one side or, if it is free, from both. The violation is how far
    those bounds cross. Without `intercepts`, each group takes the middle of its bounds.
    """
    limit = tolerance * dual.unit
    lower, upper = dual.f_bounds(a)
    allowed = dual.groups.intervals(lower - u, upper - u)
    middles = [midpoint(interval) for interval in allowed]
    if intercepts is None:
        intercepts = middles
        violation = violation_of(allowed)
    else:
        pairs = list(zip(allowed, intercepts, strict=True))
        violation = violation_of([(low, b) for (low, _), b in pairs] + [(b, high) for (_, high), b in pairs])
    f = u + dual.groups.spread(intercepts)
    shortfall = dual.shortfall(f)
    shortfall[~dual.training] = -dual.unit

    support = (a != 0).nonzero()[0]
    sizes = np.abs(a[support])
    bound_support = support if dual.exponent > 1 else support[sizes >= dual.costs[support]]
    # A point that may have no slack shows none for an error within the tolerance, which a large C would magnify.
    slack = np.maximum(shortfall, 0.0) * (shortfall > limit)
    at_bound = shortfall[bound_support]
    slack[bound_support] = np.where(at_bound > (0 if dual.exponent > 1 else NEGLIGIBLE_F * dual.unit), at_bound, 0.0)
    near = max(tolerance, ON_MARGIN) * dual.unit
    reaches_margin = shortfall >= -near
    breaks_margin = shortfall > near
    shortfall[bound_support] = 0

    squared_norm = float(a @ u)
    primal = squared_norm / 2 + (0.0 if dual.is_hard else dual.cost * dual.loss(slack))
    primal += sum(b * total for b, total in zip(intercepts, dual.groups.totals, strict=True))
    objective = dual.gain(a) - squared_norm / 2
    total = float(sizes.sum())
    residuals = (
        *_constraint_residuals(dual, a, total),
        *_margin_residuals(dual, a, f, support, max(largest(shortfall), 0.0), limit),
        Residual(Check.GAP, abs(primal - objective), _allowed_gap(dual, total, limit, intercepts)),
    )
    return KKTReport(
        f=f,
        slack=slack,
        support=support,
        bound_support=bound_support,
        reaches_margin=reaches_margin,
        breaks_margin=breaks_margin,
        intercepts=intercepts,
        intercept_intervals=[
            (low, high) if high - low > limit else (middle, middle)
            for (low, high), middle in zip(allowed, middles, strict=True)
        ],
        squared_norm=squared_norm,
        primal_objective=primal,
        dual_objective=objective,
        violation=violation,
        residuals=residuals,
    )


def _imbalance(dual: Dual, a: Vector) -> float:
    return sum(map(abs, dual.groups.excesses(a)))


def _constraint_residuals(dual: Dual, a: Vector, total: float) -> list[Residual]:
    """Return the residuals of the dual's own constraints. `total` is Σ|a|."""
    outside = max(largest(np.maximum(a - dual.high, dual.low - a)), 0.0)
    return [
        Residual(Check.BOX if dual.is_capped else Check.SIGN, outside, 0),
        Residual(Check.BALANCE, _imbalance(dual, a), BALANCE * total),
    ]


def _margin_residuals(
    dual: Dual, a: Vector, f: Vector, support: Indices, shortfall: float, limit: float
) -> list[Residual]:
    """Return the residuals that are in units of f. `shortfall` is the greatest at a point that may have no slack."""
    inside = np.sign(a[support]) * (dual.p - f)[support] - dual.epsilon
    beyond = max(0.0, -least(inside)) if len(support) else 0.0
    if dual.is_hard:
        return [Residual(Check.HARD_FEASIBILITY, shortfall, limit), Residual(Check.HARD_SLACKNESS, beyond, limit)]
    # ξ is taken from f, so the soft margin's primal constraints hold by definition.
    residuals = [Residual(Check.SOFT_FEASIBILITY, 0.0, 0), Residual(Check.SOFT_SLACKNESS, beyond, limit)]
    if dual.is_capped:
        return [*residuals, Residual(Check.SLACK_AT_BOUND, shortfall, limit)]
    mismatches = np.abs(np.maximum(inside, 0) - dual.slack_for(np.abs(a[support]), support))
    # A slack whose multiplier would be below the least float is allowed at a = 0.
    at_zero = shortfall - largest(dual.slack_for(np.zeros(len(f))))
    return [*residuals, Residual(Check.SLACK_POWER, max(float(mismatches.max(initial=0)), at_zero), limit)]


def _allowed_gap(dual: Dual, total: float, limit: float, intercepts: Sequence[float]) -> float:
    """Return the duality gap that errors of `limit` in f can explain. `total` is Σ|a|.

    Every unit of |a| can carry the error into the gap. Where k > 1, so can each point's slack, at its cost.
    """
    allowed = total * (2 * dual.exponent * limit + BALANCE * max(map(abs, intercepts)))
    if dual.exponent > 1:
        allowed += dual.cost * dual.loss(np.full(len(dual.p), limit))
    return allowed
