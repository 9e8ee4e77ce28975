"""The base class of kernels. It computes everything from a kernel's formula, and a subclass overrides for speed."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from typing import Any, ClassVar, Self

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import Indices, Matrix, Vector
from svmstudio.core.expression import evaluation
from svmstudio.core.expression.nodes import SECOND_POINT, Coordinate, Expression, PairMeasure, Reduction
from svmstudio.core.expression.vectors import in_sums, term_of
from svmstudio.core.features import Features
from svmstudio.core.kernels.grid import GridPairs
from svmstudio.core.kernels.rows import KernelRows, Measures
from svmstudio.core.parameters import Parameter, Parametrised, SliderRange

GAMMA = Parameter(
    name="gamma",
    symbol="γ",
    tex=r"\gamma",
    title="Scale γ",
    meaning="The kernel's scale. A larger γ gives a more flexible model, which may overfit.",
    rule="γ must be a positive number.",
    slider=SliderRange(1e-3, 1e3),
    lowest=0,
    excludes_lowest=True,
)
OFFSET = Parameter(
    name="coef0",
    symbol="r",
    tex="r",
    title="Offset r",
    meaning="The constant that is added to γ⟨x, x′⟩.",
    rule="The offset r must be a finite number.",
    slider=SliderRange(-5, 5, 0.05),
)

# Beyond this factor on γ, the old multipliers are a worse start than none.
WARM_GAMMA_RATIO = 4.0


@dataclass(frozen=True)
class Spelling:
    """A number that other texts use in place of a kernel's parameter."""

    name: str
    tip: str
    read: Callable[[Any], float | None]
    """From the kernel to this number, or to None where the kernel cannot be written in this way."""
    write: Callable[[float], dict[str, float]]
    """From this number to the kernel's own parameters."""
    parameter: Parameter | None = None
    """Where tuning can search this number in place of γ: its symbol and its allowed values."""


@dataclass(frozen=True)
class Kernel(Parametrised):
    """A subclass defines `name`, `title`, `adjective`, `parameters` and `expression`. The rest is optional."""

    adjective: ClassVar[str]
    """The title as it stands in a sentence, before the word "kernel"."""
    expression: ClassVar[Expression]
    formula: ClassVar[str] = ""
    """The text that the user typed. It is empty for a built-in kernel."""

    is_linear: ClassVar[bool] = False
    """Whether K = ⟨x, x′⟩, so that β is a vector of weights."""
    is_local: ClassVar[bool] = False
    """Whether K is 1 at x = x′, and falls towards 0 with the distance."""
    grid_budget: ClassVar[float] = 6e7
    """How many pairs of a grid point and a support vector `on_grid` can take without slowing a drag."""
    gamma_rule: ClassVar[str] = "1 / (features × their variance)"
    """How `gamma_for` derives γ, in words. It is empty where γ does not depend on the data."""
    sklearn_name: ClassVar[str | None] = None
    """The kernel's name in scikit-learn's SVMs, if they have it with the same parameters."""
    spellings: ClassVar[tuple[Spelling, ...]] = ()
    spelling_note: ClassVar[str] = ""
    """One line on how other texts write this kernel."""

    @property
    def is_definite(self) -> bool | None:
        """True if K is positive semi-definite on any data. None means that it must be tested on the data."""
        return None

    def is_definite_on(self, points: Features) -> bool:
        """Return whether K is known to be positive semi-definite on these points, without working it out."""
        return bool(self.is_definite)

    @property
    def is_conditionally_definite(self) -> bool:
        """Whether cᵀKc ≥ 0 on any data wherever Σc = 0. That is enough to make the dual concave."""
        return bool(self.is_definite)

    @property
    def is_strictly_definite(self) -> bool:
        """Whether distinct points always have linearly independent features, and so can always be separated."""
        return False

    @property
    def reach(self) -> float:
        """K is positive semi-definite, and a solver's step may take it as 0 where one feature differs by more."""
        return math.inf

    @property
    def is_rational(self) -> bool:
        """Whether K is a fraction wherever the points' inner products are."""
        return evaluation.is_rational(in_sums(self.expression), self.values)

    @property
    def is_rational_in_coordinates(self) -> bool:
        """Whether K is a fraction wherever the points' coordinates are."""
        return evaluation.is_rational(in_sums(self.expression), self.values, of_coordinates=True)

    @classmethod
    def gamma_for(cls, x: Features) -> float:
        """Return the γ that suits these scaled training rows: scikit-learn's "scale"."""
        variance = features.variance(x)
        return 1 / max(x.shape[1] * variance, 1e-300) if variance else 1.0

    def with_gamma(self, gamma: float) -> Self:
        """Return the kernel with this γ, or unchanged if it has none."""
        return self.with_values(gamma=gamma) if self.parameter(GAMMA.name) else self

    def is_near(self, other: "Kernel") -> bool:
        """Return whether a solution for this kernel is a useful start for the other."""
        if type(self) is not type(other):
            return False
        ours = self.values
        theirs = other.values
        if any(ours[each.name] != theirs[each.name] for each in self.parameters if each.is_whole):
            return False
        return 1 / WARM_GAMMA_RATIO <= theirs.get(GAMMA.name, 1) / ours.get(GAMMA.name, 1) <= WARM_GAMMA_RATIO

    def of_measures(self, measures: Measures) -> Matrix:
        """Return K for many pairs of points, from their inner products or distances."""
        values: Matrix = evaluation.evaluate(self.expression, self.values, measures)
        return values

    def exactly(self, measure: Callable[[PairMeasure], Fraction], as_fraction: Callable[[float], Fraction]) -> Fraction:
        """Return K for one pair of points as a fraction. The kernel `is_rational`."""
        return Fraction(evaluation.evaluate(in_sums(self.expression), self.values, measure, as_fraction))

    def exactly_between(
        self, x: Sequence[Fraction], z: Sequence[Fraction], as_fraction: Callable[[float], Fraction]
    ) -> Fraction:
        """Return K(x, z) as a fraction. The kernel `is_rational_in_coordinates`."""
        points = np.array([x, z], dtype=object)

        def value_of(node: Expression) -> Any:
            return evaluation.evaluate(node, self.values, variable, as_fraction)

        def variable(node: Expression) -> Any:
            match node:
                case PairMeasure():
                    return value_of(term_of(node)).sum()
                case Reduction(kind, inner):
                    return getattr(np, kind)(value_of(inner))
                case Coordinate(feature, is_second):
                    return points[int(is_second), feature]
            return points[int(node == SECOND_POINT)]

        return Fraction(value_of(in_sums(self.expression)))

    def check_values(self, points: Features, ids: Indices) -> None:
        """Raise a SettingError, which names points by these ids, if the formula has no value for some of them."""

    def rounding_error(self, points: Features) -> float:
        """Return about how far rounding moves an entry of K, if that may be more than its last few digits."""
        return 0.0

    def centre_for(self, points: Features) -> Vector | None:
        """Return the origin from which `prepare` should measure these points to save digits, or None."""
        return None

    def prepare(self, points: Features, centre: Vector | None) -> KernelRows:
        return KernelRows(self, points, centre)

    def matrix(self, a: Features, b: Features) -> Matrix:
        """Return K between each row of `a` and each row of `b`. Entries that overflow are infinite."""
        with np.errstate(all="ignore"):
            # The linear kernel's values depend on the origin, although an SVM's solution does not.
            centre = None if self.is_linear else self.centre_for(b)
            return self.prepare(features.stored_like(a, b), centre).against(self.prepare(b, centre))

    def on_grid(self, pairs: GridPairs, coefficients: Vector) -> Matrix:
        """Return Σ aᵢK(x, xᵢ) at each grid point, with shape (up, across)."""
        parts = cache(pairs.parts)

        def along_row(row: int, measure: PairMeasure) -> Matrix:
            by_column, by_row, fixed = parts(measure)
            values: Matrix = by_column + (by_row[row] + fixed)
            return values

        return np.array([self.of_measures(partial(along_row, row)) @ coefficients for row in range(len(pairs.up))])

    def polynomial_weights(self, as_fraction: Callable[[float], Fraction] = Fraction) -> tuple[Fraction, ...] | None:
        """Return the wₖ, from k = 0, for which K = Σ wₖ⟨x, x′⟩ᵏ. Return None if K is no such polynomial."""
        return None

    @property
    def has_degree_one(self) -> bool:
        """Whether K = w₀ + w₁⟨x, x′⟩. Then f is linear, and each feature has a weight."""
        return len(self.polynomial_weights() or ()) == 2

    def partial_sum(self, x: Vector, z: Vector, degree: int) -> float | None:
        """Return ⟨h(x), h(z)⟩ over the monomials up to this degree, or None unless h is an infinite series of them."""
        return None
