"""The polynomial kernel, (γ⟨x, x′⟩ + r)ᵈ."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import accumulate

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import Indices, Matrix, Vector
from svmstudio.core.expression.evaluation import power_of
from svmstudio.core.expression.nodes import DOT, Bracketed, Symbol
from svmstudio.core.features import Features
from svmstudio.core.kernels.base import GAMMA, OFFSET, Kernel, Spelling
from svmstudio.core.kernels.extended import extended_polynomial_product
from svmstudio.core.kernels.grid import GridPairs
from svmstudio.core.kernels.rows import KernelRows, Measures, Poll
from svmstudio.core.parameters import Parameter, SliderRange

HIGHEST_DEGREE = 20
DEGREE = Parameter(
    name="degree",
    symbol="d",
    tex="d",
    title="Degree d",
    meaning="The polynomial's degree.",
    rule=f"The degree must be a whole number from 1 to {HIGHEST_DEGREE}.",
    slider=SliderRange(1, 10, 1),
    lowest=1,
    highest=HIGHEST_DEGREE,
    is_whole=True,
    is_remembered=True,
)


@dataclass(frozen=True)
class Polynomial(Kernel):
    gamma: float = 1.0
    degree: int = 3
    coef0: float = 1.0

    name = "poly"
    title = "Polynomial"
    adjective = "polynomial"
    # A negative offset can be typed, but the slider keeps to the definite kernels.
    parameters = (GAMMA, DEGREE, replace(OFFSET, slider=SliderRange(0, 5, 0.05)))
    expression = Bracketed(Symbol(GAMMA) * DOT + Symbol(OFFSET)) ** Symbol(DEGREE)
    gamma_rule = ""
    sklearn_name = "poly"
    spelling_note = "Some texts write (C + ⟨x, x′⟩)ᵈ, where γ = 1 and r = C"
    spellings = (
        Spelling(
            "Constant C",
            "Not the cost: the constant in (C + ⟨x, x′⟩)ᵈ. Typing one sets r to it, and γ to 1.",
            lambda kernel: kernel.coef0 if kernel.gamma == 1 else None,
            lambda value: {"gamma": 1.0, "coef0": value},
        ),
    )

    @property
    def is_definite(self) -> bool | None:
        return True if self.coef0 >= 0 else None

    @classmethod
    def gamma_for(cls, x: Features) -> float:
        """Return 1, as in the textbooks' (1 + ⟨x, x′⟩)ᵈ."""
        return 1.0

    def of_measures(self, measures: Measures) -> Matrix:
        base = measures(DOT)
        base *= self.gamma
        base += self.coef0
        power: Matrix = power_of(base, self.degree)
        return power

    def prepare(self, points: Features, centre: Vector | None) -> KernelRows:
        return PolynomialRows(self, points, centre)

    def on_grid(self, pairs: GridPairs, coefficients: Vector) -> Matrix:
        """Expand (column's part + row's part)ᵈ by the binomial theorem, which leaves d + 1 matrix products.

        The expansion is about the grid's middle column, so that a deep zoom loses no digits.
        """
        by_column, by_row, fixed = pairs.parts(DOT)
        middle = by_column[len(by_column) // 2]
        by_column = self.gamma * (by_column - middle)
        by_row = self.gamma * (by_row + fixed + middle) + self.coef0
        row_powers = list(accumulate([by_row] * self.degree, np.multiply, initial=np.ones_like(by_row)))
        column_power = np.tile(coefficients, (len(by_column), 1))
        f = np.zeros((len(by_row), len(by_column)))
        for order, row_power in enumerate(reversed(row_powers)):
            f += math.comb(self.degree, order) * (row_power @ column_power.T)
            column_power *= by_column
        return f

    def polynomial_weights(self, as_fraction: Callable[[float], Fraction] = Fraction) -> tuple[Fraction, ...]:
        gamma = as_fraction(self.gamma)
        offset = as_fraction(self.coef0)
        return tuple(math.comb(self.degree, k) * gamma**k * offset ** (self.degree - k) for k in range(self.degree + 1))


class PolynomialRows(KernelRows):
    kernel: Polynomial

    @property
    def error_growth(self) -> float:
        return self.kernel.degree

    def extended_times(self, rows: Indices, a: Vector, poll: Poll) -> Vector | None:
        product = extended_polynomial_product(self.kernel.polynomial_weights(), self.points, rows, a)
        return super().extended_times(rows, a, poll) if product is None else product

    @cached_property
    def sizes(self) -> Vector:
        base = self.kernel.gamma * features.squared_norms(self.points) + abs(self.kernel.coef0)
        return np.sqrt(base**self.kernel.degree)
