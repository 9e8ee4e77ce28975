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
    Symbol,
)

_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
}
_FUNCTIONS = {"exp": np.exp, "tanh": np.tanh, "sqrt": np.sqrt}


def evaluate(
    expression: Expression,
    values: Mapping[str, float],
    variable: Callable[[Any], Any],
    number: Callable[[float], Any] = lambda value: value,
) -> Any:
    """Return the formula's value, with these values for its parameters.

    `variable` gives the value of each `PairMeasure` or `Coordinate`. For exact arithmetic it returns fractions, and
    `number` turns each constant into one.
    """

    def value_of(node: Expression) -> Any:
        match node:
            case Operation():
                return _OPERATORS[node.operator](value_of(node.left), value_of(node.right))
            case Symbol():
                return number(values[node.parameter.name])
            case PairMeasure() | Coordinate():
                return variable(node)
            case Number():
                return number(node.value)
            case Negative():
                return -value_of(node.inner)
            case Bracketed():
                return value_of(node.inner)
            case Call():
                return _FUNCTIONS[node.function](value_of(node.inner))
        raise TypeError(node)

    return value_of(expression)


def is_rational(expression: Expression, values: Mapping[str, float]) -> bool:
    """Return whether the formula gives a fraction wherever the points' inner products are fractions.

    The Manhattan distance does not, since scaling divides it by a standard deviation, which is a square root.
    """
    match expression:
        case Operation(operator="^"):
            exponent = expression.right
            is_constant = isinstance(exponent, Number | Symbol)
            is_whole = is_constant and float(evaluate(exponent, values, lambda _: None)).is_integer()
            return is_whole and is_rational(expression.left, values)
        case Operation():
            return is_rational(expression.left, values) and is_rational(expression.right, values)
        case Negative() | Bracketed():
            return is_rational(expression.inner, values)
        case PairMeasure():
            return expression in (DOT, SQUARED_DISTANCE)
    return not isinstance(expression, Call)
