"""The value of a formula, in arrays of floats or in fractions."""

import math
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

# Fractions of a higher degree have too many digits to read, or to compute with.
HIGHEST_EXACT_DEGREE = 64
_IRRATIONAL = (math.inf, math.inf)
# Up to this exponent, squaring and multiplying is quicker than pow.
HIGHEST_SQUARED_POWER = 64


def power_of(base: Any, exponent: Any) -> Any:
    """Return base to this power, as a new value."""
    is_whole = isinstance(exponent, int | float) and 1 <= abs(exponent) <= HIGHEST_SQUARED_POWER and exponent % 1 == 0
    if not (is_whole and isinstance(base, np.ndarray)):
        return base**exponent
    bits = f"{abs(int(exponent)):b}"[1:]
    power = base if bits else base.copy()
    for bit in bits:
        power = base * base if power is base else np.square(power, out=power)
        if bit == "1":
            power *= base
    return power if exponent > 0 else 1 / power


OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "*": operator.mul,
    "/": operator.truediv,
    "^": power_of,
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


def is_rational(expression: Expression, values: Mapping[str, float], *, of_coordinates: bool = False) -> bool:
    """Return whether the formula gives a fraction of bearable length, wherever the inner products are fractions.

    Coordinates and the Manhattan distance do not, since scaling divides them by a standard deviation, which is a
    square root. With `of_coordinates` they are taken to be fractions too.
    """

    def degrees(node: Expression) -> tuple[float, float]:
        """Return bounds on the degrees of the numerator and the denominator, in which each number counts as 1."""
        match node:
            case Operation("^", base, exponent):
                power = constant_value(exponent, values) if is_constant(exponent) else math.nan
                if not power.is_integer():
                    return _IRRATIONAL
                above, below = (degree * max(abs(power), 1) for degree in degrees(base))
                return (above, below) if power >= 0 else (below, above)
            case Operation(sign, left, right):
                above, below = degrees(left)
                other_above, other_below = degrees(right)[:: -1 if sign == "/" else 1]
                if sign in ("*", "/"):
                    return above + other_above, below + other_below
                return max(above + other_below, other_above + below), below + other_below
            case Negative(inner) | Bracketed(inner) | Call("abs", inner):
                return degrees(inner)
            case Reduction(kind, inner) if of_coordinates and kind != "norm":
                return degrees(inner)
            case Call() | Pi() | Reduction():
                return _IRRATIONAL
        is_fraction = of_coordinates or isinstance(node, Number | Symbol) or node in (DOT, SQUARED_DISTANCE)
        return (1, 0) if is_fraction else _IRRATIONAL

    return max(degrees(expression)) <= HIGHEST_EXACT_DEGREE
