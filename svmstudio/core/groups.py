"""The dual's equality constraints: the variables fall into groups, and each group has a fixed sum."""

import math
from collections.abc import Sequence

import numpy as np

from svmstudio.core.arrays import ALL, Indices, Matrix, Rows, Vector
from svmstudio.core.reductions import exact_sum, largest, least

Interval = tuple[float, float]


class Groups:
    """Σa over group g is `totals[g]`. Each group has an intercept of its own: the multiplier of that constraint.

    Values for the groups are plain lists, which are quicker than arrays of one or two entries.
    """

    def __init__(self, totals: Sequence[float] = (0.0,), index: Indices | None = None) -> None:
        """`index` gives each variable's group, and is None where there is only one. No group is empty."""
        self.totals = totals
        self.index = index
        self.members: Sequence[Rows] = (ALL,)
        if index is not None:
            self.members = [np.flatnonzero(index == group) for group in range(len(totals))]

    @property
    def is_one_zero_sum(self) -> bool:
        """Whether the only constraint is Σa = 0, which a = 0 and every step of SMO meet."""
        return list(self.totals) == [0]

    def taking(self, rows: Indices, totals: Sequence[float]) -> "Groups":
        """Return the groups of only these variables, with other totals. A group that has none of them is dropped."""
        if self.index is None:
            return Groups(totals)
        kept, index = np.unique(self.index[rows], return_inverse=True)
        return Groups([totals[group] for group in kept], index)

    def sums(self, values: Vector, rows: Rows = ALL) -> list[float]:
        """Return each group's sum of these values, which belong to the variables `rows`."""
        if self.index is None:
            return [float(values.sum())]
        return [float(values[self.index[rows] == group].sum()) for group in range(len(self.totals))]

    def excesses(self, a: Vector) -> list[float]:
        """Return by how much each group's sum exceeds its total."""
        if self.index is None:
            return [float(a.sum()) - self.totals[0]]
        return [value - total for value, total in zip(self.sums(a), self.totals, strict=True)]

    def exact_excesses(self, a: Vector) -> list[float]:
        """Return the `excesses`, each rounded only once. That is slower."""
        return [exact_sum(a[members], less=total) for members, total in zip(self.members, self.totals, strict=True)]

    def spread(self, values: Sequence[float], rows: Rows = ALL) -> Vector | float:
        """Return the value of each variable's group. With one group it is a number, which broadcasts."""
        return values[0] if self.index is None else np.array(values)[self.index[rows]]

    def matrix(self, coefficients: Vector) -> Matrix:
        """Return a row for each group, which holds its members' coefficients and is 0 elsewhere."""
        if self.index is None:
            return coefficients[None]
        return np.where(self.index == np.arange(len(self.totals))[:, None], coefficients, 0.0)

    def among(self, rows: Indices) -> list[Indices]:
        """Return, for each group, those of these variables that belong to it."""
        if self.index is None:
            return [rows]
        return [rows[self.index[rows] == group] for group in range(len(self.totals))]

    def intervals(self, lower: Vector, upper: Vector) -> list[Interval]:
        """Return each group's greatest lower bound and least upper bound, from those of the variables."""
        if self.index is None:
            return [(largest(lower), least(upper))]
        return [(largest(lower[members]), least(upper[members])) for members in self.members]

    def worst_pair(self, lower: Vector, upper: Vector) -> Indices:
        """Return the two variables of one group whose lower and upper bounds cross furthest."""
        if self.index is None:
            return np.array([lower.argmax(), upper.argmin()])
        crossings = [low - high for low, high in self.intervals(lower, upper)]
        members = np.flatnonzero(self.index == np.argmax(crossings))
        return members[[lower[members].argmax(), upper[members].argmin()]]


def violation_of(intervals: Sequence[Interval]) -> float:
    """Return how far the ends of the worst interval cross: 0 if none do, and NaN if an end is NaN."""
    worst = 0.0
    for low, high in intervals:
        crossing = low - high
        if crossing > worst or math.isnan(crossing):
            worst = crossing
    return worst


def midpoint(interval: Interval) -> float:
    """Return the middle of an interval, or its only finite end."""
    low, high = interval
    if math.isfinite(low):
        return (low + high) / 2 if math.isfinite(high) else low
    return high if math.isfinite(high) else 0.0
