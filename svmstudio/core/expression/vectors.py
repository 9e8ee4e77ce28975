"""Inner products, norms and sums of vectors. Each becomes a `PairMeasure` where it is one, since those are quick."""

from dataclasses import replace

from svmstudio.core.expression.nodes import (
    DOT,
    FIRST_POINT,
    MANHATTAN_DISTANCE,
    SECOND_POINT,
    SQUARED_DISTANCE,
    Call,
    Coordinate,
    Expression,
    Negative,
    Number,
    Operation,
    PairMeasure,
    Reduction,
    WholePoint,
    is_vector,
    sqrt,
    with_children,
)

_DIFFERENCES = (FIRST_POINT - SECOND_POINT, SECOND_POINT - FIRST_POINT)
_MEASURE_OF_TERM: dict[Expression, PairMeasure] = {
    FIRST_POINT * SECOND_POINT: DOT,
    SECOND_POINT * FIRST_POINT: DOT,
    **{difference**2: SQUARED_DISTANCE for difference in _DIFFERENCES},
    **{difference * difference: SQUARED_DISTANCE for difference in _DIFFERENCES},
    **{Call("abs", difference): MANHATTAN_DISTANCE for difference in _DIFFERENCES},
}


def term_of(measure: PairMeasure) -> Expression:
    """Return the vector of which the measure is the sum."""
    return next(term for term, its_sum in _MEASURE_OF_TERM.items() if its_sum == measure)


def total(vector: Expression) -> Expression:
    return _MEASURE_OF_TERM.get(vector) or Reduction("sum", vector)


def inner_product(left: Expression, right: Expression) -> Expression:
    """Return ⟨left, right⟩, with any number that multiplies `left` in front of it."""
    match left:
        case Negative(inner):
            return -inner_product(inner, right)
        case Operation("*", factor, vector) if not is_vector(factor):
            return factor * inner_product(vector, right)
    return _MEASURE_OF_TERM.get(left * right) or Reduction("dot", left * right)


def norm(inner: Expression, order: int = 2) -> Expression:
    """Return the Euclidean norm, or with an order of 1 the sum of the absolute values."""
    if not is_vector(inner):
        return Call("abs", inner)
    return Reduction("norm", inner) if order == 2 else total(Call("abs", inner))


def power(base: Expression, exponent: Expression) -> Expression:
    if isinstance(base, Reduction) and base.kind == "norm" and base.inner in _DIFFERENCES and exponent == Number(2):
        return SQUARED_DISTANCE
    return base**exponent


def in_sums(node: Expression) -> Expression:
    """Return the formula with each norm and inner product as a sum. An even power of a norm then needs no root."""
    match node:
        case Operation("^", Reduction("norm", inner), Number(exponent)) if exponent % 2 == 0:
            squared = total(in_sums(inner) ** 2)
            return squared if exponent == 2 else squared ** (exponent / 2)
        case Reduction("norm", inner):
            return sqrt(total(in_sums(inner) ** 2))
        case Reduction("dot", inner):
            return total(in_sums(inner))
    return with_children(node, in_sums)


def on_diagonal(node: Expression) -> Expression:
    """Return the formula of K(x, x)."""
    if isinstance(node, PairMeasure):
        return Reduction("sum", FIRST_POINT * FIRST_POINT) if node == DOT else Number(0)
    if isinstance(node, Coordinate | WholePoint):
        return replace(node, is_second=False)
    return with_children(node, on_diagonal)
