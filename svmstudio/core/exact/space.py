"""The fitted space in fractions: the scaled and mapped points, and the kernel between them."""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from typing import Self

from svmstudio.core.arrays import Matrix
from svmstudio.core.exact.rationals import ONE, ZERO, as_typed, dot
from svmstudio.core.feature_maps import FeatureMap
from svmstudio.core.scaling import Scaling
from svmstudio.core.settings import Settings


@dataclass(frozen=True, eq=False)
class ExactSpace:
    """Coordinate j of point i is points[i][j]·√factors[j].

    A standard deviation, or the √2 of an explicit map, is irrational, but inner products hold only its square.
    """

    settings: Settings
    x: Matrix
    centre: list[Fraction]
    points: list[list[Fraction]]
    factors: list[Fraction]
    _rows: dict[int, list[Fraction]] = field(default_factory=dict)

    @classmethod
    def of(cls, x: Matrix, settings: Settings) -> Self:
        """Return the space of these training rows."""
        typed = [[as_typed(value) for value in row] for row in x.tolist()]
        centre, squares = _scaling(x, typed, settings.scaling)
        centred = [[value - middle for value, middle in zip(row, centre, strict=True)] for row in typed]
        monomials = monomials_of(settings.feature_map, x.shape[1])
        points = [[math.prod((row[j] for j in powers), start=ONE) for _, powers in monomials] for row in centred]
        factors = [factor / math.prod((squares[j] for j in powers), start=ONE) for factor, powers in monomials]
        return cls(settings, x, centre, points, factors)

    @property
    def is_rational(self) -> bool:
        """Whether the kernel's values are exact. Otherwise they are floats, written as fractions."""
        return self.settings.kernel.name in ("linear", "poly")

    def kernel_row(self, i: int) -> list[Fraction]:
        """Return K between point i and every point."""
        if i not in self._rows:
            self._rows[i] = self._compute_row(i)
        return self._rows[i]

    @cached_property
    def _rounded_kernel(self) -> Matrix:
        scaled = self.settings.scaling.apply(self.x)
        matrix = self.settings.kernel.matrix(scaled, scaled)
        return (matrix + matrix.T) / 2

    def _compute_row(self, i: int) -> list[Fraction]:
        kernel = self.settings.kernel
        if not self.is_rational:
            return [Fraction(value) for value in self._rounded_kernel[i].tolist()]
        weighted = [value * factor for value, factor in zip(self.points[i], self.factors, strict=True)]
        products = [dot(weighted, point) for point in self.points]
        if kernel.name == "linear":
            return products
        gamma = as_typed(kernel.gamma)
        offset = as_typed(kernel.coef0)
        return [(gamma * product + offset) ** kernel.degree for product in products]


def monomials_of(name: FeatureMap, features: int) -> list[tuple[int, tuple[int, ...]]]:
    """Return each coordinate of the map as the square of its coefficient and the features that it multiplies."""
    singles = [(j,) for j in range(features)]
    squares = [(1, (j, j)) for j in range(features)]
    plain = [(1, single) for single in singles]
    doubled = [(2, single) for single in singles]
    maps: dict[FeatureMap, list[tuple[int, tuple[int, ...]]]] = {
        "none": [*plain],
        "squares": [*plain, *squares],
        "circle": [*squares, *doubled, (1, ())],
    }
    if name in maps:
        return maps[name]
    return [(1, ()), *doubled, *squares, *((2, pair) for pair in combinations(range(features), 2))]


def _scaling(x: Matrix, typed: list[list[Fraction]], scaling: Scaling) -> tuple[list[Fraction], list[Fraction]]:
    """Return each feature's centre and squared spread."""
    if scaling.kind == "none":
        return [ZERO] * x.shape[1], [ONE] * x.shape[1]
    if scaling != Scaling.derived(scaling.kind, x):
        # The points were edited after the scaling was taken, so its numbers are all that is known of it.
        return [as_typed(centre) for centre in scaling.centre], [as_typed(spread) ** 2 for spread in scaling.spread]
    centres = []
    squares = []
    for column in zip(*typed, strict=True):
        if scaling.kind == "range":
            centre = (min(column) + max(column)) / 2
            square = (max(column) - centre) ** 2
        else:
            centre = sum(column, ZERO) / len(column)
            square = sum(((value - centre) ** 2 for value in column), ZERO) / len(column)
        centres.append(centre)
        squares.append(square or ONE)
    return centres, squares
