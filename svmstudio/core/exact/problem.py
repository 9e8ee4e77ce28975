"""The dual problem in fractions, and everything that follows from a set of multipliers."""

import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Self

from svmstudio.core.dataset import Dataset
from svmstudio.core.exact.active_set import RationalBounds, minimise
from svmstudio.core.exact.rationals import ZERO, Surd, as_typed, dot
from svmstudio.core.exact.space import ExactSpace
from svmstudio.core.formulations.base import CostForm, MarginConstraint
from svmstudio.core.model import Solution
from svmstudio.core.settings import Settings

MOST_POINTS = 200
MOST_VALUES = 2000
"""Points times features."""


def is_small(data: Dataset) -> bool:
    """Return whether the training rows are few enough for rational arithmetic."""
    count = data.training_count
    return count <= MOST_POINTS and count * data.p <= MOST_VALUES


@dataclass(frozen=True, eq=False)
class ExactProblem:
    """Minimise ½μᵀHμ − Σ sign·target·μ subject to Σ sign·μ = 0 and the bounds, with one μ for each constraint."""

    data: Dataset
    """The training rows."""
    space: ExactSpace
    constraints: list[MarginConstraint]
    cost: Fraction | None
    """C, or None for the hard margin."""
    _rows: dict[int, list[Fraction]] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, data: Dataset, settings: Settings, cost: float) -> Self:
        """Return the problem of the training rows at this C, which is infinite for the hard margin."""
        training = data.training
        space = ExactSpace.of(training.points(), settings)
        constraints = settings.cost_form.margin_constraints(training, as_typed)
        return cls(training, space, constraints, None if math.isinf(cost) else as_typed(cost))

    @classmethod
    def solved_by(cls, data: Dataset, settings: Settings, solution: Solution) -> Self:
        """Return the problem whose multipliers the solution holds, at the C that was in effect."""
        return cls.of(data, replace(settings, formulation=solution.cost_form), solution.cost)

    @property
    def cost_form(self) -> CostForm:
        return self.settings.cost_form

    @property
    def settings(self) -> Settings:
        return self.space.settings

    @property
    def exponent(self) -> float:
        """k. The hard margin has no slack to raise to it."""
        return 1 if self.cost is None else self.cost_form.exponent

    @property
    def is_quadratic(self) -> bool:
        """Whether the dual is a quadratic programme."""
        return self.exponent in (1, 2)

    @cached_property
    def signs(self) -> list[int]:
        return [constraint.sign for constraint in self.constraints]

    @cached_property
    def costs(self) -> list[Fraction]:
        """Each constraint's own C, or 0 under the hard margin."""
        return [(self.cost or ZERO) * constraint.weight for constraint in self.constraints]

    @cached_property
    def bounds(self) -> RationalBounds:
        capped = self.cost is not None and self.exponent == 1
        return RationalBounds([ZERO] * len(self.costs), [cost if capped else None for cost in self.costs])

    def describe_points(self, points: Sequence[int]) -> str:
        """Return these training rows in words, as "points 1, 2 and 5"."""
        *others, last = (str(self.data.ids[i]) for i in points)
        return f"points {', '.join(others)} and {last}" if others else f"point {last}"

    def implied_slack(self, j: int, mu: Fraction) -> Fraction:
        """Return the ξ that μ = kCξᵏ⁻¹ ties to this multiplier where k > 1, and otherwise 0."""
        if self.exponent == 1 or mu <= 0:
            return ZERO
        return power(mu / (as_typed(self.exponent) * self.costs[j]), 1 / (self.exponent - 1))

    def hessian_row(self, j: int) -> list[Fraction]:
        """Return a row of H, with the 1/(2C) that k = 2 adds to its diagonal."""
        if j not in self._rows:
            kernel = self.space.kernel_row(self.constraints[j].point)
            sign = self.signs[j]
            row = [kernel[other.point] if other.sign == sign else -kernel[other.point] for other in self.constraints]
            if self.exponent == 2:
                row[j] += 1 / (2 * self.costs[j])
            self._rows[j] = row
        return self._rows[j]

    def split(self, per_point: Sequence[Fraction]) -> list[Fraction]:
        """Return a multiplier for each constraint, from μ (or μ − μ* in regression) for each point."""
        if self.data.task == "classify":
            return list(per_point)
        return [max(ZERO, constraint.sign * per_point[constraint.point]) for constraint in self.constraints]

    def optimum(self, near: Sequence[Fraction], bounds: RationalBounds | None = None) -> list[Fraction] | None:
        """Return the best multipliers within the bounds, starting from `near`. None if infeasible or unbounded."""
        bounds = bounds or self.bounds
        mu = [bounds.clip(j, value) for j, value in enumerate(near)]
        # Restore Σ sign·μ = 0, moving the free multipliers first so that the active set survives.
        excess = dot(self.signs, mu)
        for j in sorted(range(len(mu)), key=lambda j: not bounds.is_free(j, mu[j])):
            moved = bounds.clip(j, mu[j] - self.signs[j] * excess)
            excess = excess + self.signs[j] * (moved - mu[j])
            mu[j] = moved
        linear = [constraint.sign * constraint.target for constraint in self.constraints]
        return None if excess else minimise(self.hessian_row, linear, [self.signs], bounds, mu)


def power(base: Fraction, exponent: float) -> Fraction:
    """Return the power of a number that is not negative: exactly for 1 and 2, and otherwise to a float's precision."""
    if exponent in (1, 2) or not base:
        return base ** math.ceil(exponent)
    logarithm = exponent * (math.log(base.numerator) - math.log(base.denominator))
    return Fraction(math.exp(min(logarithm, math.log(sys.float_info.max) - 1)))


@dataclass(frozen=True, eq=False)
class ExactMultipliers:
    """A μ for each constraint, optimal or not, and what follows from it."""

    problem: ExactProblem
    mu: list[Fraction]

    @cached_property
    def coefficients(self) -> list[Fraction]:
        """For each point, μ·y, or μ − μ* in regression."""
        totals = [ZERO] * len(self.problem.data)
        for constraint, mu in zip(self.problem.constraints, self.mu, strict=True):
            totals[constraint.point] += constraint.sign * mu
        return totals

    @property
    def per_point(self) -> list[Fraction]:
        """For each point, μ, or μ − μ* in regression."""
        return self.mu if self.problem.data.task == "classify" else self.coefficients

    @cached_property
    def kernel_sums(self) -> list[Fraction]:
        """f − β₀ at each point."""
        terms = [(a, self.problem.space.kernel_row(i)) for i, a in enumerate(self.coefficients) if a]
        return [sum((a * row[i] for a, row in terms), ZERO) for i in range(len(self.problem.data))]

    @cached_property
    def tight_intercepts(self) -> list[Fraction]:
        """For each constraint, the β₀ at which it holds with equality."""
        return [
            constraint.target
            - self.kernel_sums[constraint.point]
            - constraint.sign * self.problem.implied_slack(j, self.mu[j])
            for j, constraint in enumerate(self.problem.constraints)
        ]

    @cached_property
    def free(self) -> list[int]:
        """The constraints whose multipliers lie strictly between their bounds."""
        return [j for j, mu in enumerate(self.mu) if self.problem.bounds.is_free(j, mu)]

    @cached_property
    def intercept_bounds(self) -> tuple[list[Fraction], list[Fraction]]:
        """The lower bounds and the upper bounds that the KKT conditions put on β₀.

        A constraint must hold without slack if its μ could rise, and must not hold strictly if its μ could fall.
        """
        bounds = self.problem.bounds
        lower: list[Fraction] = []
        upper: list[Fraction] = []
        for j, mu in enumerate(self.mu):
            is_positive = self.problem.signs[j] > 0
            if bounds.can_rise(j, mu):
                (lower if is_positive else upper).append(self.tight_intercepts[j])
            if bounds.can_fall(j, mu):
                (upper if is_positive else lower).append(self.tight_intercepts[j])
        return lower, upper

    @cached_property
    def intercept_interval(self) -> tuple[Fraction, Fraction]:
        """The least and the greatest β₀ that KKT allows. They cross where μ is not optimal."""
        lower, upper = self.intercept_bounds
        least = max(lower) if lower else min(upper)
        greatest = min(upper) if upper else max(lower)
        return least, greatest

    @property
    def is_optimal(self) -> bool:
        """Whether every KKT condition holds exactly."""
        within_bounds = all(self.problem.bounds.clip(j, mu) == mu for j, mu in enumerate(self.mu))
        least, greatest = self.intercept_interval
        return within_bounds and sum(self.coefficients) == 0 and least <= greatest

    @property
    def intercept(self) -> Fraction:
        """β₀ in the fitted space: the middle of its interval."""
        return sum(self.intercept_interval, ZERO) / 2

    @cached_property
    def f(self) -> list[Fraction]:
        return [total + self.intercept for total in self.kernel_sums]

    @cached_property
    def slack(self) -> list[Fraction]:
        """ξ for each constraint."""
        return [
            max(ZERO, constraint.sign * (constraint.target - self.f[constraint.point]))
            for constraint in self.problem.constraints
        ]

    @cached_property
    def norm_squared(self) -> Fraction:
        return dot(self.coefficients, self.kernel_sums)

    @property
    def loss(self) -> Fraction:
        """Σξᵏ, each term times its class's weight. It is what C multiplies, and what a budget bounds."""
        weights = [constraint.weight for constraint in self.problem.constraints]
        return dot(weights, [power(xi, self.problem.exponent) for xi in self.slack])

    @property
    def primal_objective(self) -> Fraction:
        return self.norm_squared / 2 + (self.problem.cost or ZERO) * self.loss

    @property
    def dual_objective(self) -> Fraction:
        problem = self.problem
        k = as_typed(self.problem.exponent)
        gain = dot(self.mu, [constraint.sign * constraint.target for constraint in problem.constraints])
        implied = [problem.implied_slack(j, mu) for j, mu in enumerate(self.mu)]
        return gain - self.norm_squared / 2 - (k - 1) / k * dot(self.mu, implied)

    @cached_property
    def _weighted_point_sum(self) -> list[Fraction]:
        """Σ coefficient·point, without the space's square-root factors."""
        return [dot(self.coefficients, column) for column in zip(*self.problem.space.points, strict=True)]

    @property
    def fitted_weights(self) -> list[Surd]:
        """β in the fitted space, for a linear kernel."""
        return [
            Surd.root(factor, total)
            for factor, total in zip(self.problem.space.factors, self._weighted_point_sum, strict=True)
        ]

    @property
    def weights(self) -> list[Fraction]:
        """β in the data's own units, for a linear kernel with no explicit map."""
        return [
            factor * total for factor, total in zip(self.problem.space.factors, self._weighted_point_sum, strict=True)
        ]

    @property
    def intercept_shift(self) -> Fraction:
        """What β₀ gains when f is written in the data's own units."""
        return -dot(self.weights, self.problem.space.centre) if self.problem.settings.is_plain_linear else ZERO
