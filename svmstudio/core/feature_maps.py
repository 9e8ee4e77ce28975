"""Explicit feature maps, preset or typed. They act on the scaled features, and the result is fitted linearly."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import combinations
from typing import overload

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import Matrix
from svmstudio.core.errors import FormulaError, SettingError
from svmstudio.core.expression.evaluation import evaluate
from svmstudio.core.expression.nodes import Coordinate, Expression, Number, is_constant, sqrt, walk
from svmstudio.core.expression.parsing import Vocabulary, parse_formulas
from svmstudio.core.expression.printing import TEXT, written
from svmstudio.core.features import Features
from svmstudio.core.numbers import show

FeatureMap = str
"""One of the `PRESET_MAPS`, or formulas in x1, x2, … that are separated by commas."""

# The full quadratic map of this many features already has 231 coordinates.
MOST_MAPPED_FEATURES = 20
LONGEST_TITLE = 40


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
    induced_kernel_tex: str


def _singles(count: int, factor: int = 1) -> list[Monomial]:
    return [Monomial(factor, (j,)) for j in range(count)]


def _squares(count: int) -> list[Monomial]:
    return [Monomial(1, (j, j)) for j in range(count)]


def _cross_terms(count: int) -> list[Monomial]:
    return [Monomial(2, pair) for pair in combinations(range(count), 2)]


_ONE = Monomial(1, ())
_DOT_TEX = r"\langle x, x'\rangle"
_SQUARES_TEX = r"\Sigma (x_j x'_j)^2"
_DEFINITIONS: dict[FeatureMap, _Definition] = {
    "none": _Definition(_singles, "⟨x, x′⟩", _DOT_TEX),
    "squares": _Definition(
        lambda p: [*_singles(p), *_squares(p)], "⟨x, x′⟩ + Σxⱼ²x′ⱼ²", f"{_DOT_TEX} + {_SQUARES_TEX}"
    ),
    "circle": _Definition(
        lambda p: [*_squares(p), *_singles(p, 2), _ONE], "1 + 2⟨x, x′⟩ + Σxⱼ²x′ⱼ²", f"1 + 2{_DOT_TEX} + {_SQUARES_TEX}"
    ),
    "quadratic": _Definition(
        lambda p: [_ONE, *_singles(p, 2), *_squares(p), *_cross_terms(p)], "(1 + ⟨x, x′⟩)²", f"(1 + {_DOT_TEX})^2"
    ),
}


PRESET_MAPS = tuple(_DEFINITIONS)


def is_typed(name: FeatureMap) -> bool:
    return name not in _DEFINITIONS


@lru_cache(maxsize=64)
def typed_coordinates(text: str, feature_count: int | None = None) -> tuple[Expression, ...]:
    """Return the formulas of a typed map. A FormulaError gives the place and the reason of a slip."""
    coordinates = parse_formulas(text, Vocabulary(points=1, feature_count=feature_count))
    if all(map(is_constant, coordinates)):
        raise FormulaError("A map needs a formula that holds a feature, such as x1 or x1^2.", 0, len(text))
    return coordinates


def check_map_suits(name: FeatureMap, feature_count: int) -> None:
    """Raise a SettingError unless the map can take points with this many features."""
    if is_typed(name):
        typed_coordinates(name, feature_count)
    elif name != "none" and feature_count > MOST_MAPPED_FEATURES:
        raise SettingError(f"An explicit map takes at most {MOST_MAPPED_FEATURES} features. Use a kernel instead.")


def map_monomials(name: FeatureMap, feature_count: int) -> list[Monomial]:
    """Return the coordinates of a preset h(x), in order."""
    return _DEFINITIONS[name].monomials(feature_count)


@lru_cache(maxsize=64)
def map_expressions(name: FeatureMap, feature_count: int) -> tuple[Expression, ...]:
    """Return the coordinates of h(x) as formulas."""
    if is_typed(name):
        return typed_coordinates(name)
    return tuple(monomial.expression for monomial in map_monomials(name, feature_count))


def map_title(name: FeatureMap) -> str:
    """Return a short name for a map, to follow "Linear on"."""
    if not is_typed(name):
        return f"the {name} map"
    coordinates = typed_coordinates(name)
    listed = ", ".join(written(each, TEXT) for each in coordinates)
    return f"h = ({listed})" if len(listed) <= LONGEST_TITLE else f"a typed map of dimension {len(coordinates)}"


def preset_kernel(name: FeatureMap) -> str:
    """Return the formula of a preset's ⟨h(x), h(x′)⟩ as text."""
    return _DEFINITIONS[name].induced_kernel


def preset_kernel_tex(name: FeatureMap) -> str:
    return _DEFINITIONS[name].induced_kernel_tex


@overload
def apply_map(name: FeatureMap, x: Matrix) -> Matrix: ...
@overload
def apply_map(name: FeatureMap, x: Features) -> Features: ...
def apply_map(name: FeatureMap, x: Features) -> Features:
    """Return h(x) for each row. A typed coordinate is NaN or infinite where it has no value."""
    if name == "none":
        return x
    check_map_suits(name, x.shape[1])
    return evaluated(map_expressions(name, x.shape[1]), x)


def evaluated(coordinates: tuple[Expression, ...], x: Features) -> Matrix:
    """Return a column for each formula. Of sparse data, only the features that they name are made dense."""
    used = _features_in(coordinates)
    points = features.dense(x if len(used) == x.shape[1] else features.take_columns(x, np.array(used, np.int64)))
    columns = dict(zip(used, points.T, strict=True))
    mapped = np.empty((len(points), len(coordinates)))
    with np.errstate(all="ignore"):
        for column, expression in enumerate(coordinates):
            mapped[:, column] = evaluate(expression, {}, lambda coordinate: columns[coordinate.feature])
    return mapped


def mapped_features(name: FeatureMap, feature_count: int) -> list[int]:
    """Return the features that h(x) depends on."""
    return _features_in(map_expressions(name, feature_count))


@lru_cache(maxsize=64)
def _features_in(coordinates: tuple[Expression, ...]) -> list[int]:
    return sorted({node.feature for each in coordinates for node in walk(each) if isinstance(node, Coordinate)})


def first_without_value(name: FeatureMap, x: Features, mapped: Features) -> tuple[int, str] | None:
    """Return the first row at which a typed map of `x` has no finite value, and a phrase on why."""
    if not is_typed(name) or np.isfinite(features.dense(mapped)).all():
        return None
    row, column = np.argwhere(~np.isfinite(features.dense(mapped)))[0].tolist()
    formula = typed_coordinates(name)[column]
    point = features.dense(features.take_rows(x, slice(row, row + 1)))[0]
    values = ", ".join(f"{TEXT.coordinate(j)} = {show(point[j])}" for j in _features_in((formula,)))
    return row, f"{written(formula, TEXT)} is not a finite number" + (f" where {values}" if values else "")
