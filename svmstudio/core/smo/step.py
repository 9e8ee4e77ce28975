"""One step of SMO, in floats or in fractions: two multipliers move, and Σμy stays 0."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

Number = TypeVar("Number", float, Fraction)

# A float that misses a bound by this part of the step's multipliers is on it.
ROUNDING = 1e-13
# Beyond this, μ has grown without limit, and its square would soon overflow.
LARGEST_MULTIPLIER = 1e100


class PairPoint(NamedTuple, Generic[Number]):
    """One point of a pair, before the step."""

    row: int
    label: int
    """y, which is +1 or −1."""
    mu: Number
    bound: Number | None
    """The point's own C, or None where μ has no upper bound."""
    error: Number
    """E = ΣμyK − y. It leaves out β₀, which cancels in Eᵢ − Eⱼ."""


@dataclass(frozen=True)
class SmoPair(Generic[Number]):
    """The points i and j, and the dual along the segment that Σμy = 0 leaves them. μⱼ gives the place on it."""

    i: PairPoint[Number]
    j: PairPoint[Number]
    k_ii: Number
    """With the slack exponent 2, K's diagonal includes 1/(2C), here and in E."""
    k_jj: Number
    k_ij: Number

    @cached_property
    def eta(self) -> Number:
        """η, the curvature of −L_D along the segment."""
        eta = self.k_ii + self.k_jj - 2 * self.k_ij
        return self._zero if _is_rounding(eta, abs(self.k_ii) + abs(self.k_jj)) else eta

    @property
    def has_equal_labels(self) -> bool:
        return self.i.label == self.j.label

    @cached_property
    def low(self) -> Number:
        """L, the least μⱼ that keeps both multipliers within their bounds."""
        i = self.i
        j = self.j
        if not self.has_equal_labels:
            return max(self._zero, j.mu - i.mu)
        return self._zero if i.bound is None else max(self._zero, j.mu - (i.bound - i.mu))

    @cached_property
    def high(self) -> Number | None:
        """H, the greatest such μⱼ, or None if there is no greatest."""
        i = self.i
        j = self.j
        if self.has_equal_labels:
            return i.mu + j.mu if j.bound is None else min(j.bound, i.mu + j.mu)
        return None if i.bound is None or j.bound is None else min(j.bound, j.mu + (i.bound - i.mu))

    @cached_property
    def slope(self) -> Number:
        """The derivative of L_D by μⱼ along the segment, before the step: yⱼ(Eᵢ − Eⱼ)."""
        return self.j.label * (self.i.error - self.j.error)

    @cached_property
    def top(self) -> Number | None:
        """The μⱼ at the top of the parabola, before it is clipped. None where η ≤ 0, and so there is no top."""
        return self.j.mu + self.slope / self.eta if self.eta > 0 else None

    @cached_property
    def best(self) -> Number | None:
        """The μⱼ at which L_D is greatest on the segment. None if L_D grows without limit along it."""
        if self.top is not None:
            return self.clip(self.top)
        if self.high is None and (self.eta < 0 or self.slope > 0):
            return None
        return max(self.j.mu, self.low, self.low if self.high is None else self.high, key=self.gain)

    @property
    def can_step(self) -> bool:
        """Whether there is a best step, and it moves the multipliers."""
        return self.best is not None and self.j.mu != self.best < LARGEST_MULTIPLIER

    @property
    def is_clipped(self) -> bool:
        """Whether the top of the parabola lies beyond an end of the segment."""
        return self.top is not None and not self.is_same_place(self.top, self.clip(self.top))

    def is_same_place(self, first: Number, second: Number) -> bool:
        """Return whether two values of μⱼ are equal, but for the rounding of floats."""
        return first == second or _is_rounding(first - second, 100 * max(self.i.mu, self.j.mu, first))

    def clip(self, mu_j: Number) -> Number:
        return max(self.low, mu_j if self.high is None else min(mu_j, self.high))

    def gain(self, mu_j: Number) -> Number:
        """Return by how much L_D rises if μⱼ moves to this value."""
        change = mu_j - self.j.mu
        return change * (self.slope - self.eta * change / 2)

    def multipliers_at(self, mu_j: Number) -> tuple[Number, Number]:
        """Return μᵢ and μⱼ at this place on the segment. One that reaches a bound is exactly on it."""
        i = self.i
        j = self.j
        if mu_j == j.mu:
            return i.mu, j.mu
        mu_i = i.mu - i.label * j.label * (mu_j - j.mu)
        size = max(i.mu, j.mu, mu_j)
        return self._within_bounds(mu_i, i.bound, size), self._within_bounds(mu_j, j.bound, size)

    def intercept_at(self, mu_j: Number) -> Number:
        """Return Platt's β₀ after the step: the one that puts a free point of the pair on its margin.

        Where both or neither are free it is the mean of their two values, which agree at the top of the parabola.
        """
        i = self.i
        j = self.j
        mu_i, mu_j = self.multipliers_at(mu_j)
        change = j.label * (mu_j - j.mu)
        by_i = -i.error - change * (self.k_ij - self.k_ii)
        by_j = -j.error - change * (self.k_jj - self.k_ij)
        is_i_free = mu_i not in (0, i.bound)
        if is_i_free == (mu_j not in (0, j.bound)):
            return (by_i + by_j) / 2
        return by_i if is_i_free else by_j

    @property
    def _zero(self) -> Number:
        return 0 * self.j.mu

    def _within_bounds(self, mu: Number, bound: Number | None, size: Number) -> Number:
        if mu < 0 or _is_rounding(mu, size):
            return self._zero
        return bound if bound is not None and (mu > bound or _is_rounding(bound - mu, size)) else mu


def _is_rounding(value: Number, size: Number) -> bool:
    """Return whether a float is only what rounding leaves of numbers of this size. A fraction never is."""
    return isinstance(value, float) and abs(value) <= ROUNDING * size
