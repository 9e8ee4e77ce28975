"""The kernel K(x, x′) = ⟨h(x), h(x′)⟩ that an explicit map induces, as a formula."""

import operator
from functools import lru_cache, reduce

import numpy as np

from svmstudio.core.expression.evaluation import constant_value
from svmstudio.core.expression.nodes import (
    DOT,
    Coordinate,
    Expression,
    Negative,
    Number,
    Operation,
    is_constant,
    with_children,
)
from svmstudio.core.expression.printing import TEX, TEXT, term_pieces, written
from svmstudio.core.feature_maps import (
    MOST_MAPPED_FEATURES,
    FeatureMap,
    evaluated,
    is_typed,
    preset_kernel,
    preset_kernel_tex,
    typed_coordinates,
)

HIGHEST_DEGREE = 6
# Two formulas are taken as the same if they agree to this share at so many random points.
AGREEMENT = 1e-11
TRIAL_POINTS = 24
MOST_TERMS_WRITTEN = 8


@lru_cache(maxsize=32)
def induced_kernel_text(name: FeatureMap, feature_count: int) -> str:
    """Return the induced kernel term by term, and as a polynomial kernel too if it is one."""
    if not is_typed(name):
        return preset_kernel(name)
    coordinates = typed_coordinates(name)
    text = written(induced_kernel(coordinates[:MOST_TERMS_WRITTEN]), TEXT)
    text += " + …" if len(coordinates) > MOST_TERMS_WRITTEN else ""
    known = as_polynomial_kernel(coordinates, feature_count)
    return f"{text} = {written(known, TEXT)}" if known else text


@lru_cache(maxsize=32)
def induced_kernel_pieces(name: FeatureMap, feature_count: int) -> tuple[str, ...]:
    """Return the same in TeX, in pieces between which a line may break."""
    if not is_typed(name):
        return (preset_kernel_tex(name),)
    coordinates = typed_coordinates(name)
    pieces = term_pieces(induced_kernel(coordinates[:MOST_TERMS_WRITTEN]), TEX)
    if len(coordinates) > MOST_TERMS_WRITTEN:
        pieces.append(r"\text{+}\;\cdots")
    if known := as_polynomial_kernel(coordinates, feature_count):
        pieces.append(rf"\text{{=}}\;{written(known, TEX)}")
    return tuple(pieces)


def induced_kernel(coordinates: tuple[Expression, ...]) -> Expression:
    """Return Σ hₖ(x)hₖ(x′), with the constant factors of each term multiplied out."""
    terms = []
    for coordinate in coordinates:
        factor, rest = _split_factor(coordinate)
        square = Number(_tidied(factor * factor))
        terms.append(square if rest is None else square * rest * _of_second_point(rest))
    return reduce(operator.add, terms)


def as_polynomial_kernel(coordinates: tuple[Expression, ...], feature_count: int) -> Expression | None:
    """Return (γ⟨x, x′⟩ + r)ᵈ if the map induces that."""
    if feature_count > MOST_MAPPED_FEATURES:
        return None
    trials = (
        np.random.default_rng(0).normal(size=(TRIAL_POINTS, feature_count)) * np.logspace(0, 6, TRIAL_POINTS)[:, None]
    )
    points = np.vstack([np.zeros(feature_count), np.eye(1, feature_count), trials])
    mapped = evaluated(coordinates, points)
    with np.errstate(all="ignore"):
        kernel = mapped @ mapped.T
        sizes = np.abs(mapped) @ np.abs(mapped.T)
        for degree in range(1, HIGHEST_DEGREE + 1):
            offset = _tidied(kernel[0, 0] ** (1 / degree))
            gamma = _tidied(kernel[1, 1] ** (1 / degree) - offset)
            errors = np.abs((gamma * points @ points.T + offset) ** degree - kernel)
            if gamma > 0 and np.isfinite(sizes).all() and np.all(errors <= AGREEMENT * sizes):
                inner = Number(offset) + Number(gamma) * DOT
                return inner if degree == 1 else inner**degree
    return None


def _tidied(value: float) -> float:
    """Return the value without the rounding of a root that was squared again."""
    return float(f"{value:.14g}")


def _split_factor(node: Expression) -> tuple[float, Expression | None]:
    """Return the size of a formula's constant factor, and the rest of it. There is no rest to a constant."""
    if is_constant(node):
        return constant_value(node, {}), None
    match node:
        case Negative(inner):
            return _split_factor(inner)
        case Operation("*", left, right):
            (first, left_rest), (second, right_rest) = map(_split_factor, (left, right))
            return first * second, left_rest * right_rest if left_rest and right_rest else left_rest or right_rest
        case Operation("/", left, right) if is_constant(right) and (divisor := constant_value(right, {})):
            factor, rest = _split_factor(left)
            return factor / divisor, rest
    return 1.0, node


def _of_second_point(node: Expression) -> Expression:
    if isinstance(node, Coordinate):
        return Coordinate(node.feature, is_second=True)
    return with_children(node, _of_second_point)
