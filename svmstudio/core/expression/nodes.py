"""The parts of a formula. Python's operators combine them, as in `exp(-GAMMA * SQUARED_DISTANCE)`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from svmstudio.core.parameters import Parameter

FunctionName = Literal["exp", "log", "sqrt", "tanh", "sinh", "cosh", "sin", "cos", "abs"]
Operator = Literal["+", "*", "/", "^", "min", "max"]
ReductionKind = Literal["sum", "dot", "norm", "min", "max"]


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
    digits: str = field(default="", compare=False)
    """The decimal that was typed, if any, in Python's spelling."""


@dataclass(frozen=True)
class Pi(Expression):
    """The number π."""


@dataclass(frozen=True)
class Symbol(Expression):
    """The value of a parameter, such as γ."""

    parameter: Parameter


@dataclass(frozen=True)
class Coordinate(Expression):
    """One feature of x, counted from 0. Feature maps are written in these."""

    feature: int
    is_second: bool = False
    """Whether it is a feature of a kernel's second point, x′."""


@dataclass(frozen=True)
class WholePoint(Expression):
    """The vector x, or x′. Operations act on each of its features, until a `Reduction` makes one number of them."""

    is_second: bool = False


@dataclass(frozen=True)
class Reduction(Expression):
    """One number from a vector. For "dot", `inner` is the product of the two vectors."""

    kind: ReductionKind
    inner: Expression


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
FIRST_POINT = WholePoint()
SECOND_POINT = WholePoint(is_second=True)


def exp(inner: Expression) -> Expression:
    return Call("exp", inner)


def tanh(inner: Expression) -> Expression:
    return Call("tanh", inner)


def sqrt(inner: Expression) -> Expression:
    return Call("sqrt", inner)


def children(node: Expression) -> tuple[Expression, ...]:
    if isinstance(node, Operation):
        return node.left, node.right
    return (node.inner,) if isinstance(node, Negative | Bracketed | Call | Reduction) else ()


def with_children(node: Expression, change: Callable[[Expression], Expression]) -> Expression:
    """Return the node with this change made to each of its children."""
    if isinstance(node, Operation):
        return Operation(node.operator, change(node.left), change(node.right))
    if isinstance(node, Negative | Bracketed | Call | Reduction):
        return replace(node, inner=change(node.inner))
    return node


def walk(expression: Expression) -> Iterator[Expression]:
    """Yield every part of the formula, the whole first."""
    waiting = [expression]
    while waiting:
        node = waiting.pop()
        yield node
        waiting += reversed(children(node))


def is_constant(expression: Expression) -> bool:
    """Return whether the formula depends on no point."""
    return not any(isinstance(node, Coordinate | WholePoint | PairMeasure) for node in walk(expression))


def is_vector(node: Expression) -> bool:
    """Return whether the formula has a value for each feature, and not one value."""
    return isinstance(node, WholePoint) or (not isinstance(node, Reduction) and any(map(is_vector, children(node))))


def features_needed(expression: Expression) -> int:
    """Return the number of the last coordinate that the formula names, or 0."""
    return max((node.feature + 1 for node in walk(expression) if isinstance(node, Coordinate)), default=0)


def _as_expression(value: Expression | float) -> Expression:
    return value if isinstance(value, Expression) else Number(value)
