"""The fitted space in fractions: the scaled and mapped points, and the kernel between them."""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, cached_property, partial
from typing import Self

import numpy as np

from svmstudio.core.arrays import Matrix
from svmstudio.core.exact.rationals import ONE, ZERO, Surd, as_typed, dot
from svmstudio.core.exact.typed_map import exactly_mapped
from svmstudio.core.expression.nodes import DOT, PairMeasure
from svmstudio.core.feature_maps import is_typed, map_monomials, typed_coordinates
from svmstudio.core.features import dense
from svmstudio.core.scaling import Scaling, varying_features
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
    has_rounded_points: bool = False
    """Whether a typed map, such as sin(x1), gave coordinates that are known only as floats."""
    _rows: dict[int, list[Fraction]] = field(default_factory=dict)

    @classmethod
    def of(cls, x: Matrix, settings: Settings, training_count: int | None = None) -> Self:
        """Return the space of these rows. If only the first so many are training rows, the scaling is theirs."""
        typed = [[as_typed(value) for value in row] for row in x.tolist()]
        centre, squares = _scaling(x[:training_count], typed[:training_count], settings.scaling)
        centred = [[value - middle for value, middle in zip(row, centre, strict=True)] for row in typed]
        if is_typed(settings.feature_map):
            if mapped := exactly_mapped(typed_coordinates(settings.feature_map), centred, squares):
                return cls(settings, x, centre, *mapped)
            rounded = [[Fraction(value) for value in row] for row in dense(settings.fitted_points(x)).tolist()]
            ones = [ONE] * len(typed_coordinates(settings.feature_map))
            return cls(settings, x, centre, rounded, ones, has_rounded_points=True)
        monomials = map_monomials(settings.feature_map, x.shape[1])
        points = [[_product(row, monomial.features) for monomial in monomials] for row in centred]
        factors = [monomial.factor / _product(squares, monomial.features) for monomial in monomials]
        return cls(settings, x, centre, points, factors)

    def with_point(self, point: tuple[float, ...]) -> Self:
        """Return the space with a new point after the training rows."""
        return self.of(np.vstack([self.x, point]), self.settings, len(self.x))

    @property
    def is_rational(self) -> bool:
        """Whether the kernel's values are exact. Otherwise they are floats, written as fractions."""
        return self.settings.has_rational_kernel and not self.has_rounded_points

    def kernel_row(self, i: int) -> list[Fraction]:
        """Return K between point i and every point."""
        if i not in self._rows:
            self._rows[i] = self._compute_row(i)
        return self._rows[i]

    @cached_property
    def _rounded_kernel(self) -> Matrix:
        fitted = self.settings.fitted_space(self.x)
        matrix = self.settings.kernel.matrix(fitted, fitted)
        return (matrix + matrix.T) / 2

    @cached_property
    def _squared_norms(self) -> list[Fraction]:
        return [dot(self.factors, [value * value for value in point]) for point in self.points]

    @cached_property
    def _coordinates(self) -> list[list[Fraction]]:
        """The points themselves, where each factor is the square of a fraction."""
        roots = [Surd.root(factor).coefficient for factor in self.factors]
        return [[value * root for value, root in zip(point, roots, strict=True)] for point in self.points]

    def _compute_row(self, i: int) -> list[Fraction]:
        if not self.is_rational:
            return [Fraction(value) for value in self._rounded_kernel[i].tolist()]
        kernel = self.settings.kernel
        as_fraction = cache(as_typed)
        if not kernel.is_rational:
            return [kernel.exactly_between(self._coordinates[i], point, as_fraction) for point in self._coordinates]
        weighted = [value * factor for value, factor in zip(self.points[i], self.factors, strict=True)]

        def measure(j: int, wanted: PairMeasure) -> Fraction:
            """Return the inner product of points i and j, or the only other rational measure: the squared distance."""
            product = dot(weighted, self.points[j])
            return product if wanted == DOT else self._squared_norms[i] + self._squared_norms[j] - 2 * product

        return [kernel.exactly(partial(measure, j), as_fraction) for j in range(len(self.points))]


def _product(values: list[Fraction], indices: tuple[int, ...]) -> Fraction:
    return math.prod((values[j] for j in indices), start=ONE)


def _scaling(x: Matrix, typed: list[list[Fraction]], scaling: Scaling) -> tuple[list[Fraction], list[Fraction]]:
    """Return each feature's centre and squared spread."""
    if scaling.kind == "none":
        return [ZERO] * x.shape[1], [ONE] * x.shape[1]
    if scaling != Scaling.derived(scaling.kind, x):
        # The points were edited after the scaling was taken, so its numbers are all that is known of it.
        return [as_typed(centre) for centre in scaling.centre], [as_typed(spread) ** 2 for spread in scaling.spread]
    centres = []
    squares = []
    for column, varies in zip(zip(*typed, strict=True), varying_features(x), strict=True):
        if scaling.kind == "range":
            centre = (min(column) + max(column)) / 2
            square = (max(column) - centre) ** 2
        else:
            centre = sum(column, ZERO) / len(column)
            square = sum(((value - centre) ** 2 for value in column), ZERO) / len(column)
        centres.append(centre)
        squares.append(square if varies else ONE)
    return centres, squares
