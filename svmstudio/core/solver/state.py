"""The solver's state: feasible multipliers a, with u = K·a kept up to date."""

from enum import Enum, auto
from typing import Self

import numpy as np

from svmstudio.core.arrays import Indices, Mask, Vector
from svmstudio.core.dual import Dual
from svmstudio.core.groups import Interval, midpoint, violation_of
from svmstudio.core.kkt import TRUSTED
from svmstudio.core.solver.gram import Gram

# What is left of a multiplier is 0 if it is a smaller part of what the multiplier was.
NEGLIGIBLE_REMAINDER = 1e-12


class Outcome(Enum):
    """How a solve ended. It is no verdict: only the KKT check gives that."""

    CONVERGED = auto()
    STALLED = auto()
    UNBOUNDED = auto()
    """The dual grows without limit: there is no hard margin, or the kernel is indefinite and nothing caps μ."""
    PAUSED = auto()


class SolverState:
    """Every method finishes its product with K before it changes anything, so a cancelled one leaves it whole."""

    def __init__(self, gram: Gram, dual: Dual, a: Vector, u: Vector, drift: float = 0.0) -> None:
        self.gram = gram
        self.dual = dual
        self.a = a
        self.u = u
        self.least_f, self.greatest_f = dual.f_bounds(a)
        self.drift = drift
        """How far rounding may have carried u from K·a."""
        self.least_damping = 0.0
        """The damping that the large steps so far have needed."""
        self.needs_factor = False
        """Whether conjugate gradients have failed on this problem."""
        self.needs_exact_sums = False
        """Whether steps must not take the rounding of Σa for an excess, since removing that would move f too far."""

    @classmethod
    def at(cls, gram: Gram, dual: Dual, a: Vector) -> Self:
        return cls(gram, dual, a, gram.product(a), gram.rounding(a, dual.training))

    def copy(self) -> "SolverState":
        return SolverState(self.gram, self.dual, self.a.copy(), self.u.copy(), self.drift)

    def adopt(self, other: "SolverState") -> None:
        """Take over the multipliers of a copy."""
        self.a = other.a
        self.u = other.u
        self.least_f = other.least_f
        self.greatest_f = other.greatest_f

    def part(self, rows: Indices) -> "SolverState":
        """Return the problem in which only these rows may change."""
        a = self.a[rows]
        sums = self.dual.groups.sums(a, rows)
        totals = [value - excess for value, excess in zip(sums, self.excesses(), strict=True)]
        return SolverState(self.gram.taking(rows), self.dual.taking(rows, totals), a, self.u[rows])

    def excesses(self) -> list[float]:
        """Return by how much each group's Σa exceeds its total. That should be 0."""
        groups = self.dual.groups
        return groups.exact_excesses(self.a) if self.needs_exact_sums else groups.excesses(self.a)

    def free(self) -> Mask:
        """Return where a multiplier can move both ways, and is not 0."""
        free: Mask = self.least_f == self.greatest_f
        return free & (self.a != 0) if self.dual.signs is None else free

    def intercept_bounds(self) -> tuple[Vector, Vector]:
        """Return new arrays of the least and the greatest intercept that each variable allows."""
        return self.least_f - self.u, self.greatest_f - self.u

    def intercept_intervals(self) -> list[Interval]:
        """Return the intercepts that all the variables of each group allow. At the optimum the ends do not cross."""
        return self.dual.groups.intervals(*self.intercept_bounds())

    def intercepts(self) -> list[float]:
        return [midpoint(interval) for interval in self.intercept_intervals()]

    def f(self) -> Vector:
        """Return K·a + b for each variable."""
        return self.u + self.dual.groups.spread(self.intercepts())

    def violation(self) -> float:
        return violation_of(self.intercept_intervals())

    def rounding(self) -> float:
        """Return how far rounding may move an entry of a fresh u."""
        return self.gram.rounding(self.a, self.dual.training)

    def assign(self, rows: Indices, values: Vector, *, once: bool = False) -> None:
        """Set these multipliers, and update u. `once` says that their rows of K may not be needed again."""
        change = values - self.a[rows]
        moved = change.nonzero()[0]
        if len(moved):
            times = self.gram.times_once if once else self.gram.times
            self.u += times(rows[moved], change[moved])
            self.a[rows] = values
            self.least_f[rows], self.greatest_f[rows] = self.dual.f_bounds(values, rows)

    def one_sided(self, rows: Indices, intercepts: list[float]) -> tuple[Vector, Vector, Vector]:
        """Return the residual, and the least and the greatest a, for a step in these rows.

        |a| has a corner at 0, so for one step each multiplier keeps to one side of it.
        """
        dual = self.dual
        residual = dual.p[rows] - dual.groups.spread(intercepts, rows) - self.u[rows]
        if dual.signs is not None:
            return residual, dual.low[rows], dual.high[rows]
        a = self.a[rows]
        above = np.where(a == 0, residual > 0, a > 0)
        residual -= np.where(above, dual.epsilon, -dual.epsilon)
        return residual, np.where(above, 0.0, dual.low[rows]), np.where(above, dual.high[rows], 0.0)

    def refresh(self, allowed_error: float = 0.0) -> None:
        """Compute u afresh, so that no verdict rests on a running total. TRUSTED is always an allowed error."""
        needed = max(allowed_error, TRUSTED * self.dual.unit)
        self.u, self.drift = self.gram.careful_product(self.a, self.dual.training, needed)


def rebalanced(dual: Dual, a: Vector, gradient: Vector) -> Vector:
    """Return multipliers in the box whose groups have their totals. Those that lose least by `gradient` move first.

    Multipliers with the sign of the excess shrink towards 0. If that is not enough, others grow towards their bounds.
    """
    balanced = a.copy()
    for members, excess in zip(dual.groups.among(np.arange(len(a))), dual.groups.excesses(a), strict=True):
        sign = np.sign(excess)
        rows = members[a[members] * sign > 0]
        rows = rows[np.argsort(sign * gradient[rows], kind="stable")]
        sizes = np.abs(a[rows])
        kept = np.clip(np.cumsum(sizes) - abs(excess), 0, sizes)
        balanced[rows] = np.where(kept > NEGLIGIBLE_REMAINDER * sizes, sign * kept, 0.0)
        remaining = abs(excess) - float(sizes.sum())
        if remaining > NEGLIGIBLE_REMAINDER * abs(excess):
            rows = members[np.argsort(sign * gradient[members], kind="stable")]
            bounds = (dual.low if sign > 0 else dual.high)[rows]
            room = np.minimum(np.abs(bounds - balanced[rows]), remaining)
            moves = np.clip(remaining - (np.cumsum(room) - room), 0, room)
            balanced[rows] = np.clip(balanced[rows] - sign * moves, dual.low[rows], dual.high[rows])
    return balanced


def balance_among(state: SolverState, free: Indices) -> bool:
    """Share each group's excess out among its free rows, and return False if they have no room for it."""
    for rows, excess in zip(state.dual.groups.among(free), state.excesses(), strict=True):
        if len(rows):
            size = np.abs(state.a[rows])
            room = np.minimum(size, state.dual.costs[rows] - size)
            if abs(excess) >= room.sum():
                return False
            state.assign(rows, state.a[rows] - excess * room / room.sum())
    return True
