"""The numbers of a solved problem that the derivation's terms stand for."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import Mask, Matrix, Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.exact.rationals import short_fraction_near, show_exactly
from svmstudio.core.model import Solution
from svmstudio.core.numbers import show

# A difference that is this small a part of its terms is left by the solver's tolerance, and reads as 0.
NOISE = 1e-7
MOST_COORDINATES = 4
"""A vector with more coordinates is not written out."""
# Nobody works a problem of more points in fractions.
MOST_POINTS_IN_FRACTIONS = 30


@dataclass(frozen=True, eq=False)
class Amount:
    """What a term comes to, and the training rows that it is made of."""

    value: float | Vector | None = None
    rows: Mask | None = None


def total(parts: Vector) -> Amount:
    """Return the sum of one part for each training row."""
    return Amount(float(without_noise(parts.sum(), np.abs(parts).sum())), parts != 0)


def without_noise(values: Vector | float, size: Vector | float) -> Vector:
    """Return the values, with 0 for those that are negligible beside the size of the terms that cancelled in them."""
    return np.where(np.abs(values) <= NOISE * size, 0.0, values)


class Optimum:
    """Each array has an entry for each training row. Points and β are in the fitted space: scaled, then mapped."""

    def __init__(self, data: Dataset, solution: Solution) -> None:
        training = ~data.test
        self.solution = solution
        self.is_regression = data.task == "regress"
        self.ids = data.ids[training]
        self._edge = 0.0 if data.task == "novelty" else 1.0
        self.y: Vector = np.ones(len(self.ids)) if data.task == "novelty" else data.targets[training]
        self.f: Vector = solution.f[training]
        self.a: Vector = solution.cost_form.coefficients(data, solution.mu)[training]
        """μy, or in regression μ − μ*."""
        self.mu: Vector = np.abs(self.a)
        """μ, or in regression μ + μ*."""
        self.support: Mask = self.a != 0
        self.costs: Vector = solution.bounds[training]
        self.epsilon = solution.cost_form.tube
        self.exponent = solution.cost_form.exponent
        self.is_hard = solution.cost_form.hard_margin
        self.intercept = solution.function.intercept
        self._f_size = float(np.abs(self.y).max()) if self._edge else abs(self.intercept)
        self.slack: Vector = self.in_units_of_f(solution.slack[training])

    def write(self, value: float | Vector | None) -> str:
        """Return a number, or a vector in brackets. A solution in short fractions is written in them."""
        if value is None:
            return ""
        numbers = [self._write_number(each) for each in np.atleast_1d(value).tolist()]
        return numbers[0] if len(numbers) == 1 else f"({', '.join(numbers)})"

    def _write_number(self, value: float) -> str:
        fraction = short_fraction_near(value) if self._is_in_fractions else None
        return show(value) if fraction is None else show_exactly(fraction)

    @cached_property
    def _is_in_fractions(self) -> bool:
        if len(self.ids) > MOST_POINTS_IN_FRACTIONS:
            return False
        values = [*self.mu.tolist(), *self.margins.tolist()]
        return all(short_fraction_near(value) is not None for value in values)

    def in_units_of_f(self, values: Vector) -> Vector:
        """Return differences of values of f, without the solver's noise."""
        return without_noise(values, self._f_size)

    @cached_property
    def everyone(self) -> Mask:
        return np.ones(len(self.y), bool)

    @cached_property
    def free(self) -> Mask:
        """The support vectors below their bound. Where k > 1 there is no bound."""
        return self.support & ((self.mu < self.costs) | (self.exponent > 1))

    @cached_property
    def margins(self) -> Vector:
        """y·f, or in regression the residual y − f."""
        return self.in_units_of_f(self.y - self.f if self.is_regression else self.y * self.f)

    @cached_property
    def shortfall(self) -> Vector:
        """1 − y·f, or in regression |y − f| − ε, or in novelty detection −f. Slack is its positive part."""
        return self.in_units_of_f(
            np.abs(self.margins) - self.epsilon if self.is_regression else self._edge - self.margins
        )

    @cached_property
    def room(self) -> Vector:
        """By how much each point's constraint holds. In regression, that of the nearer edge of the tube."""
        return self.in_units_of_f(self.slack - self.shortfall)

    @cached_property
    def inner_products(self) -> Vector:
        """⟨x, β⟩, which is ΣaᵢK(xᵢ, x)."""
        return without_noise(self.f - self.intercept, np.abs(self.f))

    @cached_property
    def double_sum(self) -> float:
        """ΣΣ aᵢaⱼK(xᵢ, xⱼ), from the multipliers."""
        return float(without_noise(self.a @ self.inner_products, self.mu @ np.abs(self.inner_products)))

    @cached_property
    def squared_norm(self) -> float:
        """‖β‖². An indefinite kernel has no β, and the double sum stands in for this."""
        norm = self.solution.norm
        return self.double_sum if norm is None else norm * norm

    @cached_property
    def weights(self) -> Vector | None:
        """β, where the kernel is linear and there are few coordinates."""
        function = self.solution.function
        has_few = function.support.shape[1] <= MOST_COORDINATES
        return function.plane.weights if function.plane and function.settings.kernel.is_linear and has_few else None

    @cached_property
    def support_points(self) -> Matrix:
        """The support vectors' coordinates, in the order of their rows."""
        return features.dense(self.solution.function.support)

    @cached_property
    def weighted_sum(self) -> Vector | None:
        """Σaᵢxᵢ, where β is written out."""
        if self.weights is None:
            return None
        a = self.a[self.support]
        return without_noise(a @ self.support_points, np.abs(a) @ np.abs(self.support_points))

    @cached_property
    def slack_costs(self) -> Vector:
        """Cξᵏ."""
        return self.costs * self.slack**self.exponent

    @cached_property
    def slack_multipliers(self) -> Vector:
        """ν = C − μ, the multiplier of ξ ≥ 0."""
        return self.costs - self.mu

    @cached_property
    def anchor(self) -> int | None:
        """The row that β₀ is worked out from: the first free support vector, if there is one."""
        return int(self.free.argmax()) if self.free.any() else None

    @cached_property
    def intercept_interval(self) -> tuple[float, float]:
        shift = self.intercept - self.solution.intercept
        low, high = self.solution.intercept_interval
        return low + shift, high + shift

    def only(self, row: int | None) -> Mask:
        return np.asarray(np.arange(len(self.y)) == row)
