"""The feature map of a kernel that is a polynomial in a few features.

Multiplied out, K = m(x)ᵀ A m(x′) for a vector m of monomials. It has a real map exactly if A is positive semi-definite,
and elimination in fractions then gives A = Σ wₖ lₖlₖᵀ, so that hₖ(x) = √wₖ · lₖᵀm(x).
"""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce
from operator import add

import numpy as np

from svmstudio.core.arrays import Matrix
from svmstudio.core.exact.rationals import Surd, as_typed, to_float
from svmstudio.core.expression.nodes import (
    Coordinate,
    Expression,
    PairMeasure,
    Reduction,
    WholePoint,
    features_needed,
    walk,
    with_children,
)
from svmstudio.core.expression.polynomials import MOST_BITS, Expansion, bits_of, expanded
from svmstudio.core.expression.vectors import in_sums, term_of
from svmstudio.core.kernels.base import Kernel

MOST_FEATURES = 6
MOST_MONOMIALS = 60
MOST_NESTED_SUMS = 3


@dataclass(frozen=True)
class MapCoordinate:
    """√`weight` times a polynomial in x, whose monomials list features from 0."""

    weight: Fraction
    polynomial: Expansion

    @property
    def factor(self) -> Surd:
        return Surd.root(self.weight)


@dataclass(frozen=True)
class KernelMap:
    coordinates: tuple[MapCoordinate, ...]
    """By rising degree. There are none if K is 0, or has no real map."""
    is_real: bool

    def applied_to(self, x: Matrix) -> Matrix:
        """Return h for each row."""
        mapped = np.zeros((len(x), len(self.coordinates)))
        for column, coordinate in zip(mapped.T, self.coordinates, strict=True):
            for monomial, coefficient in coordinate.polynomial.items():
                column += to_float(coefficient) * x[:, monomial].prod(axis=1)
            column *= np.sqrt(to_float(coordinate.weight))
        return mapped


@lru_cache(maxsize=4)
def polynomial_feature_map(kernel: Kernel, feature_count: int) -> KernelMap | None:
    """Return the map for points with so many features. Return None if K is no polynomial, or too long a one."""
    formula = in_sums(kernel.expression)
    sums = [node for node in walk(formula) if isinstance(node, PairMeasure | Reduction)]
    # Writing out sums within sums multiplies the formula's length by the number of features at each level.
    is_nested = any(sum(part in sums for part in walk(each)) > MOST_NESTED_SUMS for each in sums)
    if features_needed(formula) > feature_count or is_nested or (sums and not 0 < feature_count <= MOST_FEATURES):
        return None

    def variable(node: Expression) -> int | None:
        return node.feature + feature_count * node.is_second if isinstance(node, Coordinate) else None

    expansion = expanded(_in_coordinates(formula, feature_count), kernel.values, variable, as_typed)
    if expansion is None:
        return None
    rows: dict[tuple[int, ...], Expansion] = defaultdict(dict)
    for monomial, coefficient in expansion.items():
        of_first = tuple(each for each in monomial if each < feature_count)
        rows[of_first][tuple(each - feature_count for each in monomial[len(of_first) :])] = coefficient
    return _factorised(rows) if len(rows) <= MOST_MONOMIALS else None


def _in_coordinates(node: Expression, count: int, feature: int = 0) -> Expression:
    """Return the formula with each sum over the features written out. A whole point stands for this feature of it."""
    match node:
        case WholePoint(is_second):
            return Coordinate(feature, is_second)
        case PairMeasure():
            return _in_coordinates(Reduction("sum", term_of(node)), count)
        case Reduction("sum", inner):
            return reduce(add, (_in_coordinates(inner, count, each) for each in range(count)))
    return with_children(node, lambda child: _in_coordinates(child, count, feature))


def _factorised(rows: dict[tuple[int, ...], Expansion]) -> KernelMap | None:
    coordinates = []
    for monomial in sorted(rows, key=lambda each: (len(each), len(set(each)), each)):
        row = {other: value for other, value in rows[monomial].items() if value}
        if not row:
            continue
        pivot = row.get(monomial, Fraction())
        if pivot <= 0:
            return KernelMap((), is_real=False)
        if bits_of(pivot) > MOST_BITS:
            return None
        polynomial = {other: value / pivot for other, value in row.items()}
        coordinates.append(MapCoordinate(pivot, polynomial))
        for first, value in row.items():
            for second, share in polynomial.items():
                rows[first][second] = rows[first].get(second, 0) - value * share
    return KernelMap(tuple(coordinates), is_real=True)
