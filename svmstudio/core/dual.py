"""The one problem that every formulation becomes.

    minimise ½aᵀKa − pᵀa + Σφ(aᵢ)  subject to  low ≤ a ≤ high  and  Σa over group g = totals[g]

φ(a) is ε|a|, plus a power of |a| where the slack exponent k exceeds 1. The box comes from each variable's cost and
sign. With the intercept b of its group, a variable's decision value is f = K·a + b.
"""

import math
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from svmstudio.core.arrays import ALL, Indices, Mask, Rows, Vector
from svmstudio.core.groups import Groups

# The least |a| that is not 0. For a large k, a real slack can ask for less, and then 0 is the nearest float.
LEAST_MULTIPLIER = 1e-290
# Looked up by a mask, to remove a bound. That is twice as quick as `where`, whose branches cannot be predicted.
_ZERO_OR_INFINITY = np.array([0.0, np.inf])


@dataclass(frozen=True, eq=False)
class Dual:
    p: Vector
    signs: Vector | None
    """+1 where a ≥ 0 and −1 where a ≤ 0. None if every variable may take either sign."""
    weights: Vector
    """Each variable's factor on the cost. It is 0 for a held-out row, whose box is the single point 0."""
    cost: float
    """C, which is infinite for a hard margin."""
    groups: Groups = field(default_factory=Groups)
    exponent: float = 1.0
    epsilon: float = 0.0
    """It needs variables that may take either sign. For the others, ε|a| is linear and belongs in p."""
    unit: float = 1.0
    """What tolerances on f are measured in."""
    offset: float = 0.0
    """A constant that was taken off p, so that it costs no digits. It belongs to f and to the intercept."""
    rows: Indices | None = None
    """Each variable's row of the data, in rising order. None where every row has one variable."""

    training: Mask = field(init=False)
    costs: Vector = field(init=False)
    """Each variable's own cost. For k = 1 it is the bound on |a|."""
    low: Vector = field(init=False)
    high: Vector = field(init=False)

    def __post_init__(self) -> None:
        training = self.weights > 0
        if self.is_capped:
            costs = self.cost * self.weights
            cap = costs
        else:
            cap = np.where(training, np.inf, 0.0)
            costs = cap if self.is_hard else self.cost * self.weights
        if self.signs is None:
            box = (0.0 - cap, cap)
        else:
            signed = self.signs * cap
            # Adding 0 turns −0 into 0.
            box = (np.minimum(signed, 0.0) + 0.0, np.maximum(signed, 0.0) + 0.0)
        # The dataclass is frozen, so its derived fields are written straight into its dictionary.
        vars(self).update(training=training, costs=costs, low=box[0], high=box[1])

    def at_cost(self, cost: float) -> Self:
        return replace(self, cost=cost, exponent=self.exponent if cost < math.inf else 1.0)

    def taking(self, rows: Indices, totals: list[float]) -> Self:
        """Return the problem in only these variables, whose groups must have these sums."""
        signs = None if self.signs is None else self.signs[rows]
        groups = self.groups.taking(rows, totals)
        return replace(self, p=self.p[rows], signs=signs, weights=self.weights[rows], groups=groups, rows=None)

    @property
    def is_hard(self) -> bool:
        return self.cost == math.inf

    @property
    def is_capped(self) -> bool:
        """Whether the cost bounds |a|."""
        return self.cost < math.inf and self.exponent == 1

    @property
    def is_homogeneous(self) -> bool:
        """Whether p is 0. Only K then sets the size of f, so `unit` must be taken from K."""
        return any(self.groups.totals) and self.signs is not None and not self.p.any() and not self.offset

    @property
    def sums_to_zero(self) -> bool:
        """Whether the constraints give Σa = 0 over all the variables."""
        return sum(self.groups.totals) == 0

    def f_bounds(self, a: Vector, rows: Rows = ALL) -> tuple[Vector, Vector]:
        """Return the least and the greatest f that the KKT conditions allow at rows with these multipliers.

        A multiplier that could still rise gives a lower bound, and one that could still fall an upper bound.
        For a free one, both are the same.
        """
        lower = self.p[rows]
        upper = lower
        if self.epsilon or self.exponent > 1:
            gap = self.epsilon + self.slack_for(np.abs(a), rows) if self.exponent > 1 else self.epsilon
            lower = lower - np.where(a >= 0, gap, -gap)
            upper = upper - np.where(a > 0, gap, -gap)
        return lower - _ZERO_OR_INFINITY.take(a >= self.high[rows]), upper + _ZERO_OR_INFINITY.take(a <= self.low[rows])

    def slack_for(self, mu: Vector, rows: Rows = ALL) -> Vector:
        """Return the ξ at which μ = kCξᵏ⁻¹, for k > 1."""
        logarithm = np.log(np.maximum(mu, LEAST_MULTIPLIER)) - np.log(self.exponent * self.costs[rows])
        return np.where(self.costs[rows] > 0, np.exp(logarithm / (self.exponent - 1)), 0.0)

    def multiplier_for(self, slack: Vector, rows: Rows = ALL) -> Vector:
        """Return μ = kCξᵏ⁻¹, for k > 1."""
        return self.exponent * self.costs[rows] * np.maximum(slack, 0) ** (self.exponent - 1)

    def sides(self, f: Vector) -> Vector:
        """Return the sign that each multiplier has if it is not 0, at these decision values."""
        return np.sign(self.p - f) if self.signs is None else self.signs

    def shortfall(self, f: Vector) -> Vector:
        """Return by how much f breaks each variable's primal constraint without slack. Its positive part is ξ."""
        return np.abs(self.p - f) - self.epsilon if self.signs is None else self.signs * (self.p - f)

    def gain(self, a: Vector) -> float:
        """Return pᵀa − Σφ(aᵢ): the part of the dual objective L_D that does not involve K."""
        gain = float(self.p @ a)
        if self.epsilon:
            gain -= self.epsilon * float(np.abs(a).sum())
        if self.exponent > 1:
            gain -= (1 - 1 / self.exponent) * float(np.abs(a) @ self.slack_for(np.abs(a)))
        return gain

    def loss(self, slack: Vector) -> float:
        """Return Σwᵢξᵢᵏ, which C multiplies and a budget bounds."""
        return float(self.weights @ (slack if self.exponent == 1 else slack**self.exponent))
