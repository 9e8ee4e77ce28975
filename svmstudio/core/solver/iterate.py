"""The solver's state: feasible multipliers a, with u = K·a kept up to date."""

from typing import Self

import numpy as np

from svmstudio.core.arrays import Indices, Mask, Vector
from svmstudio.core.dual import Dual
from svmstudio.core.kkt import TRUSTED
from svmstudio.core.reductions import largest, least
from svmstudio.core.solver.gram import Gram


class Iterate:
    """Every method finishes its product with K before it changes anything, so a cancelled one leaves it whole."""

    def __init__(self, gram: Gram, dual: Dual, a: Vector, u: Vector, drift: float = 0.0) -> None:
        self.gram, self.dual, self.a, self.u = gram, dual, a, u
        self.floor, self.ceiling = dual.demands(a)
        self.drift = drift
        """How far rounding may have carried u from K·a."""
        # What the large steps so far have shown that the next will need.
        self.least_damping, self.needs_factor = 0.0, False
        self.outside = 0.0
        """Σa over the rows that were left out, where this is part of a larger problem."""

    @classmethod
    def at(cls, gram: Gram, dual: Dual, a: Vector) -> Self:
        return cls(gram, dual, a, gram.product(a), gram.rounding(a, dual.training))

    def copy(self) -> "Iterate":
        return Iterate(self.gram, self.dual, self.a.copy(), self.u.copy(), self.drift)

    def part(self, rows: Indices) -> "Iterate":
        """Return the problem in which only these rows may change."""
        part = Iterate(self.gram.taking(rows), self.dual.taking(rows), self.a[rows], self.u[rows])
        part.outside = self.excess() - float(part.a.sum())
        return part

    def excess(self) -> float:
        """Return Σa, which should be 0."""
        return float(self.a.sum()) + self.outside

    def free(self) -> Mask:
        free: Mask = self.floor == self.ceiling
        return free & (self.a != 0) if self.dual.regression else free

    def fences(self) -> tuple[float, float]:
        """Return the least and the greatest β₀ that every point allows. At the optimum they do not cross."""
        return largest(self.floor - self.u), least(self.ceiling - self.u)

    def violation(self) -> float:
        lowest, highest = self.fences()
        return max(lowest - highest, 0.0)

    def rounding(self) -> float:
        return self.gram.rounding(self.a, self.dual.training)

    def assign(self, rows: Indices, values: Vector) -> None:
        change = values - self.a[rows]
        moved = change.nonzero()[0]
        if len(moved):
            self.u += self.gram.times(rows[moved], change[moved])
            self.a[rows] = values
            self.floor[rows], self.ceiling[rows] = self.dual.demands(values, rows)

    def refresh(self) -> None:
        """Compute u afresh, so that no verdict rests on a running total."""
        self.u, self.drift = self.gram.careful_product(self.a, self.dual.training, TRUSTED * self.dual.unit)


def rebalanced(a: Vector, reluctance: Vector) -> Vector:
    """Return a with Σa = 0, by shrinking entries of the surplus sign towards 0, least reluctant first."""
    excess = float(a.sum())
    sign = np.sign(excess)
    rows = (a * sign > 0).nonzero()[0]
    rows = rows[np.argsort(sign * reluctance[rows], kind="stable")]
    sizes = np.abs(a[rows])
    kept = np.clip(np.cumsum(sizes) - abs(excess), 0, sizes)
    balanced = a.copy()
    balanced[rows] = np.where(kept > 1e-12 * sizes, sign * kept, 0.0)
    return balanced
