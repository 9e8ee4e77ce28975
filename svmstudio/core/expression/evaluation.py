"""The value of a formula, in arrays of floats or in fractions."""

import operator
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from svmstudio.core.expression.nodes import (
    DOT,
    SQUARED_DISTANCE,
    Bracketed,
    Call,
    Coordinate,
    Expression,
    Negative,
    Number,
    Operation,
    PairMeasure,
    Pi,
    Reduction,
    Symbol,
    WholePoint,
    is_constant,
)

OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    "min": np.minimum,
    "max": np.maximum,
}


def evaluate(
    expression: Expression,
    values: Mapping[str, float],
    variable: Callable[[Any], Any],
    number: Callable[[float], Any] = np.float64,
) -> Any:
    """Return the formula's value, with these values for its parameters.

    `variable` gives the value of each `PairMeasure`, `Coordinate`, `Reduction` or `WholePoint`. For exact arithmetic
    it returns fractions, and `number` turns each constant into one. In floats, a part with no value gives NaN or ∞.
    """

    def value_of(node: Expression) -> Any:
        match node:
            case Operation():
                return OPERATORS[node.operator](value_of(node.left), value_of(node.right))
            case Symbol():
                return number(values[node.parameter.name])
            case PairMeasure() | Coordinate() | Reduction() | WholePoint():
                return variable(node)
            case Number():
                return number(node.value)
            case Pi():
                return np.float64(np.pi)
            case Negative():
                return -value_of(node.inner)
            case Bracketed():
                return value_of(node.inner)
            case Call():
                return getattr(np, node.function)(value_of(node.inner))
        raise TypeError(node)

    return value_of(expression)


def constant_value(expression: Expression, values: Mapping[str, float]) -> float:
    """Return the value of a formula that `is_constant`. It is NaN or infinite where there is none."""
    with np.errstate(all="ignore"):
        return float(evaluate(expression, values, lambda _: None))


def is_rational(expression: Expression, values: Mapping[str, float]) -> bool:
    """Return whether the formula gives a fraction wherever the points' inner products are fractions.

    The Manhattan distance does not, since scaling divides it by a standard deviation, which is a square root.
    """
    match expression:
        case Operation(operator="^"):
            exponent = expression.right
            is_whole = is_constant(exponent) and constant_value(exponent, values).is_integer()
            return is_whole and is_rational(expression.left, values)
        case Operation():
            return is_rational(expression.left, values) and is_rational(expression.right, values)
        case Negative() | Bracketed() | Call(function="abs"):
            return is_rational(expression.inner, values)
        case PairMeasure():
            return expression in (DOT, SQUARED_DISTANCE)
    return not isinstance(expression, Call | Pi | Reduction)
