"""K·a in extended precision, for problems whose multipliers are so large that floats would lose f in the sum."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import Indices, Matrix, Vector, chunks
from svmstudio.core.double_double import DoubleDouble, as_double_double
from svmstudio.core.expression.evaluation import evaluate
from svmstudio.core.expression.nodes import (
    DOT,
    MANHATTAN_DISTANCE,
    SQUARED_DISTANCE,
    Call,
    Coordinate,
    Expression,
    PairMeasure,
    Reduction,
    WholePoint,
    walk,
)
from svmstudio.core.features import Features

# The rounding error that is left, as a part of that in floats. The elementary functions set it.
EXTENDED_GAIN = 2.0**-11
# This many products of two features take about half a second. The rest of a formula counts as so many more.
MOST_WORK = 40_000_000
WORK_OF_FORMULA = 8
# A larger weight, times its number of orderings, might not fit a float.
LARGEST_WEIGHT = 1e200
# The arithmetic keeps about this many arrays at once, which should all stay in the processor's cache.
ARRAYS_AT_ONCE = 8

_TERMS: dict[PairMeasure, Callable[[Any, Any], DoubleDouble]] = {
    DOT: lambda x, z: x * z,
    SQUARED_DISTANCE: lambda x, z: (x - z) ** 2,
    MANHATTAN_DISTANCE: lambda x, z: abs(x - z),
}


def extended_kernel_product(
    formula: Expression,
    values: Mapping[str, float],
    points: Features,
    rows: Indices,
    a: Vector,
    poll: Callable[[], None],
) -> Vector | None:
    """Return K[:, rows]·a, or None if that would take too long, or the formula has no extended form."""
    if features.is_sparse(points) and not any(isinstance(node, Coordinate | Reduction) for node in walk(formula)):
        points = features.without_empty_columns(points)
    count, width = points.shape
    if count * len(rows) * (width + WORK_OF_FORMULA) > MOST_WORK or not all(map(_has_extended_form, walk(formula))):
        return None
    support = features.dense(features.take_rows(points, rows)).T[:, None, :].copy()
    product = np.empty(count)
    for part in chunks(count, ARRAYS_AT_ONCE * width * len(rows)):
        poll()
        x = features.dense(features.take_rows(points, part)).T[:, :, None]
        product[part] = (_kernel_values(formula, values, x, support) * a).sum(axis=-1).high
    return product


def _has_extended_form(node: Expression) -> bool:
    if isinstance(node, Reduction):
        return node.kind == "sum"
    return not (isinstance(node, Call) and node.function in ("sin", "cos", "sinh", "cosh"))


def _kernel_values(formula: Expression, values: Mapping[str, float], x: Matrix, z: Matrix) -> DoubleDouble:
    """Return K for these points, whose axes are the feature, the row of K and its column."""
    shape = np.broadcast_shapes(x.shape, z.shape)

    def variable(node: Expression) -> DoubleDouble:
        if isinstance(node, WholePoint | Coordinate):
            point = z if node.is_second else x
            return DoubleDouble(point if isinstance(node, WholePoint) else point[node.feature])
        if isinstance(node, PairMeasure):
            return _TERMS[node](DoubleDouble(x), DoubleDouble(z)).sum(axis=0)
        assert isinstance(node, Reduction)
        return of_shape(node.inner, shape).sum(axis=0)

    def of_shape(node: Expression, wanted: tuple[int, ...]) -> DoubleDouble:
        found = as_double_double(evaluate(node, values, variable, DoubleDouble))
        return DoubleDouble(np.broadcast_to(found.high, wanted), found.low)

    return of_shape(formula, shape[1:])


def extended_polynomial_product(
    weights: Sequence[Fraction], points: Features, rows: Indices, a: Vector
) -> Vector | None:
    """Return K[:, rows]·a for K = Σ weights[k]·⟨x, x′⟩ᵏ, or None unless it has fewer monomials than there are rows.

    K is the sum over the monomials m of a coefficient times m(x)·m(x′), so no entry of K is needed.
    """
    count, width = points.shape
    monomial_count = math.comb(width + len(weights) - 1, width)
    if monomial_count > min(len(rows), MOST_WORK / count / WORK_OF_FORMULA) or max(map(abs, weights)) > LARGEST_WEIGHT:
        return None
    columns = features.dense(points).T.copy()

    def terms(monomial: DoubleDouble, factors: tuple[int, ...]) -> DoubleDouble:
        """Return the terms of this monomial, and of those that have further factors from its last one on."""
        orderings = math.factorial(len(factors)) // math.prod(map(math.factorial, Counter(factors).values()))
        coefficient = DoubleDouble.of_fraction(weights[len(factors)] * orderings)
        total: DoubleDouble = monomial * ((monomial.taking(rows) * a).sum(axis=0) * coefficient)
        if len(factors) + 1 < len(weights):
            for feature in range(factors[-1] if factors else 0, width):
                total = total + terms(monomial * columns[feature], (*factors, feature))
        return total

    product: Vector = terms(DoubleDouble(np.ones(count), np.zeros(count)), ()).high
    return product


def extended_weights(points: Features, centre: Vector | None, a: Vector) -> DoubleDouble:
    """Return β = Σaᵢ(xᵢ − centre). Sparse points have no centre."""
    if not isinstance(points, np.ndarray):
        terms = DoubleDouble(points.data) * a.repeat(np.diff(points.indptr))
        weights: DoubleDouble = terms.sums_by(points.indices, points.shape[1])
        return weights
    weights = DoubleDouble(np.zeros(points.shape[1]), np.zeros(points.shape[1]))
    for part in chunks(len(points), ARRAYS_AT_ONCE * points.shape[1]):
        weights = weights + (_centred_columns(points[part], centre) * a[part]).sum(axis=1)
    return weights


def extended_linear_product(points: Features, centre: Vector | None, rows: Indices, a: Vector) -> Vector | None:
    """Return K[:, rows]·a for the linear kernel, or None if that would take too long."""
    if features.stored_values(points).size > MOST_WORK / 2:
        return None
    weights = extended_weights(features.take_rows(points, rows), centre, a)
    count = points.shape[0]
    product = np.empty(count)
    if not isinstance(points, np.ndarray):
        terms = weights.taking(points.indices) * points.data
        product[:] = terms.sums_by(np.arange(count).repeat(np.diff(points.indptr)), count).high
        return product
    column = DoubleDouble(weights.high[:, None], weights.low[:, None])
    for part in chunks(count, ARRAYS_AT_ONCE * points.shape[1]):
        product[part] = (_centred_columns(points[part], centre) * column).sum(axis=0).high
    return product


def _centred_columns(points: Matrix, centre: Vector | None) -> Any:
    """Return a row for each feature, since NumPy is slow along a short last axis."""
    columns = DoubleDouble(points.T.copy())
    return columns if centre is None else columns - centre[:, None]
