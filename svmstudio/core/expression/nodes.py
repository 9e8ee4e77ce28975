"""The parts of a formula. Python's operators combine them, as in `exp(-GAMMA * SQUARED_DISTANCE)`."""

from dataclasses import dataclass
from typing import Literal

from svmstudio.core.parameters import Parameter

FunctionName = Literal["exp", "tanh", "sqrt"]
Operator = Literal["+", "*", "/", "^"]


class Expression:
    def __add__(self, other: "Expression | float") -> "Expression":
        return Operation("+", self, _as_expression(other))

    def __radd__(self, other: float) -> "Expression":
        return Number(other) + self

    def __sub__(self, other: "Expression | float") -> "Expression":
        return self + -_as_expression(other)

    def __rsub__(self, other: float) -> "Expression":
        return Number(other) - self

    def __mul__(self, other: "Expression | float") -> "Expression":
        return Operation("*", self, _as_expression(other))

    def __rmul__(self, other: float) -> "Expression":
        return Number(other) * self

    def __truediv__(self, other: "Expression | float") -> "Expression":
        return Operation("/", self, _as_expression(other))

    def __rtruediv__(self, other: float) -> "Expression":
        return Number(other) / self

    def __pow__(self, other: "Expression | float") -> "Expression":
        return Operation("^", self, _as_expression(other))

    def __neg__(self) -> "Expression":
        return Negative(self)


@dataclass(frozen=True)
class Number(Expression):
    value: float


@dataclass(frozen=True)
class Symbol(Expression):
    """The value of a parameter, such as γ."""

    parameter: Parameter


@dataclass(frozen=True)
class Coordinate(Expression):
    """One feature of x, counted from 0. Feature maps are written in these."""

    feature: int


@dataclass(frozen=True)
class PairMeasure(Expression):
    """A sum over the features of two points x and x′. Kernels are written in these."""

    name: Literal["dot", "squared_distance", "manhattan_distance"]


@dataclass(frozen=True)
class Operation(Expression):
    operator: Operator
    left: Expression
    right: Expression


@dataclass(frozen=True)
class Negative(Expression):
    inner: Expression


@dataclass(frozen=True)
class Bracketed(Expression):
    """A part that is always printed in brackets, even where it has only one term."""

    inner: Expression


@dataclass(frozen=True)
class Call(Expression):
    function: FunctionName
    inner: Expression


DOT = PairMeasure("dot")
"""⟨x, x′⟩"""
SQUARED_DISTANCE = PairMeasure("squared_distance")
"""‖x − x′‖²"""
MANHATTAN_DISTANCE = PairMeasure("manhattan_distance")
"""‖x − x′‖₁"""


def exp(inner: Expression) -> Expression:
    return Call("exp", inner)


def tanh(inner: Expression) -> Expression:
    return Call("tanh", inner)


def sqrt(inner: Expression) -> Expression:
    return Call("sqrt", inner)


def _as_expression(value: Expression | float) -> Expression:
    return value if isinstance(value, Expression) else Number(value)
