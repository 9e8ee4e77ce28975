"""Explicit feature maps. They act on the scaled features, and the result is fitted as a linear SVM."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, reduce
from itertools import combinations
from typing import Literal, overload

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import Matrix
from svmstudio.core.errors import SettingError
from svmstudio.core.expression.evaluation import evaluate
from svmstudio.core.expression.nodes import Coordinate, Expression, Number, sqrt
from svmstudio.core.features import Features

FeatureMap = Literal["none", "squares", "circle", "quadratic"]

# The full quadratic map of this many features already has 231 coordinates.
MOST_MAPPED_FEATURES = 20


@dataclass(frozen=True)
class Monomial:
    """One coordinate of a map: √`factor` times the product of these features, in which one may occur several times.

    Inner products hold only the square of the root, so exact arithmetic needs no irrational number.
    """

    factor: int
    features: tuple[int, ...]

    @property
    def expression(self) -> Expression:
        parts: list[Expression] = [] if self.factor == 1 else [sqrt(Number(self.factor))]
        for feature in dict.fromkeys(self.features):
            power = self.features.count(feature)
            parts.append(Coordinate(feature) ** power if power > 1 else Coordinate(feature))
        return reduce(operator.mul, parts) if parts else Number(1)


@dataclass(frozen=True)
class _Definition:
    monomials: Callable[[int], list[Monomial]]
    """From the number of features."""
    induced_kernel: str


def _singles(count: int, factor: int = 1) -> list[Monomial]:
    return [Monomial(factor, (j,)) for j in range(count)]


def _squares(count: int) -> list[Monomial]:
    return [Monomial(1, (j, j)) for j in range(count)]


def _cross_terms(count: int) -> list[Monomial]:
    return [Monomial(2, pair) for pair in combinations(range(count), 2)]


_ONE = Monomial(1, ())
_DEFINITIONS: dict[FeatureMap, _Definition] = {
    "none": _Definition(_singles, "⟨x, x′⟩"),
    "squares": _Definition(lambda p: [*_singles(p), *_squares(p)], "⟨x, x′⟩ + Σxⱼ²x′ⱼ²"),
    "circle": _Definition(lambda p: [*_squares(p), *_singles(p, 2), _ONE], "1 + 2⟨x, x′⟩ + Σxⱼ²x′ⱼ²"),
    "quadratic": _Definition(lambda p: [_ONE, *_singles(p, 2), *_squares(p), *_cross_terms(p)], "(1 + ⟨x, x′⟩)²"),
}


def map_monomials(name: FeatureMap, feature_count: int) -> list[Monomial]:
    """Return the coordinates of h(x), in order."""
    return _DEFINITIONS[name].monomials(feature_count)


@cache
def map_expressions(name: FeatureMap, feature_count: int) -> tuple[Expression, ...]:
    """Return the coordinates of h(x) as formulas."""
    return tuple(monomial.expression for monomial in map_monomials(name, feature_count))


def induced_kernel(name: FeatureMap) -> str:
    """Return the formula of ⟨h(x), h(x′)⟩ as text."""
    return _DEFINITIONS[name].induced_kernel


@overload
def apply_map(name: FeatureMap, x: Matrix) -> Matrix: ...
@overload
def apply_map(name: FeatureMap, x: Features) -> Features: ...
def apply_map(name: FeatureMap, x: Features) -> Features:
    """Return h(x) for each row."""
    if name == "none":
        return x
    if x.shape[1] > MOST_MAPPED_FEATURES:
        raise SettingError(f"An explicit map takes at most {MOST_MAPPED_FEATURES} features. Use a kernel instead.")
    points = features.dense(x)
    expressions = map_expressions(name, points.shape[1])
    mapped = np.empty((len(points), len(expressions)))
    for column, expression in enumerate(expressions):
        mapped[:, column] = evaluate(expression, {}, lambda coordinate: points[:, coordinate.feature])
    return mapped
