"""A formula as a sum of terms or a product of factors, and with its two points exchanged."""

from collections.abc import Mapping
from dataclasses import replace

from svmstudio.core.expression.evaluation import constant_value
from svmstudio.core.expression.nodes import (
    MANHATTAN_DISTANCE,
    SQUARED_DISTANCE,
    Bracketed,
    Call,
    Coordinate,
    Expression,
    Negative,
    Number,
    Operation,
    PairMeasure,
    Reduction,
    WholePoint,
    children,
    is_constant,
    walk,
    with_children,
)

ONE = Number(1)
_EVEN_FUNCTIONS = ("abs", "cos", "cosh")
_DISTANCES = (SQUARED_DISTANCE, MANHATTAN_DISTANCE)

Term = tuple[float, Expression]
"""A number, and what it multiplies. A constant term multiplies ONE."""
Factor = tuple[Expression, float]
"""A base, and its exponent."""


def points_in(expression: Expression) -> set[bool]:
    """Return the points that the formula depends on: False stands for x, and True for x′."""
    found = set()
    for node in walk(expression):
        if isinstance(node, PairMeasure):
            return {False, True}
        if isinstance(node, Coordinate | WholePoint):
            found.add(node.is_second)
    return found


def mirrored(node: Expression) -> Expression:
    """Return the formula with x and x′ exchanged."""
    if isinstance(node, Coordinate | WholePoint):
        return replace(node, is_second=not node.is_second)
    return with_children(node, mirrored)


def terms_of(node: Expression, values: Mapping[str, float]) -> list[Term]:
    """Return the terms of a sum. A number that multiplies a bracket goes to each term in it."""

    def scaled(part: Expression, factor: float) -> list[Term]:
        return [(factor * number, term) for number, term in terms_of(part, values)]

    if is_constant(node):
        return [(constant_value(node, values), ONE)]
    match node:
        case Bracketed(inner):
            return terms_of(inner, values)
        case Negative(inner):
            return scaled(inner, -1)
        case Operation("+", left, right):
            return terms_of(left, values) + terms_of(right, values)
        case Operation("*", constant, part) if is_constant(constant):
            return scaled(part, constant_value(constant, values))
        case Operation("*", part, constant) if is_constant(constant):
            return scaled(part, constant_value(constant, values))
        case Operation("/", part, constant) if is_constant(constant):
            return scaled(part, constant_value(1 / constant, values))
        case Operation("*" | "/"):
            return [_without_constants(node, values)]
    return [(1.0, node)]


def _without_constants(node: Expression, values: Mapping[str, float]) -> Term:
    """Return the product of a product's constant factors, and the rest of it."""
    if is_constant(node):
        return constant_value(node, values), ONE
    match node:
        case Negative(inner):
            number, rest = _without_constants(inner, values)
            return -number, rest
        case Operation("*" | "/" as sign, left, right):
            first, above = _without_constants(left, values)
            second, below = _without_constants(right, values)
            number = constant_value(Operation(sign, Number(first), Number(second)), {})
            if below == ONE or (above == ONE and sign == "*"):
                return number, above if below == ONE else below
            return number, Operation(sign, above, below)
    return 1.0, node


def factors_of(node: Expression, values: Mapping[str, float]) -> list[Factor]:
    """Return the factors of a product. A divisor has a negative exponent, and a root a fractional one."""
    match node:
        case Bracketed(inner):
            return factors_of(inner, values)
        case Operation("*", left, right):
            return factors_of(left, values) + factors_of(right, values)
        case Operation("/", left, right):
            return factors_of(left, values) + [(base, -exponent) for base, exponent in factors_of(right, values)]
        case Operation("^", base, exponent) if is_constant(exponent):
            return _raised(base, constant_value(exponent, values), values)
        case Call("sqrt", base):
            return _raised(base, 0.5, values)
    return [] if node == ONE else [(node, 1.0)]


def _raised(base: Expression, power: float, values: Mapping[str, float]) -> list[Factor]:
    factors = factors_of(base, values)
    # √(a²) is not a, so only a whole power is passed on to the factors. Nor is (√a)², which needs a ≥ 0.
    undoes_root = any(
        not exponent.is_integer() and (exponent * power).is_integer() and part not in _DISTANCES
        for part, exponent in factors
    )
    if undoes_root or not power.is_integer():
        return [(base, power)]
    return [(part, exponent * power) for part, exponent in factors]


def normal_form(node: Expression) -> str:
    """Return a text that two formulas share if they differ only in the order of terms and factors, or in even signs."""
    sign, form = _signed_form(node)
    return form if sign > 0 else f"-{form}"


def _signed_form(node: Expression) -> tuple[int, str]:
    match node:
        case Bracketed(inner):
            return _signed_form(inner)
        case Negative(inner):
            sign, form = _signed_form(inner)
            return -sign, form
        case Operation("+"):
            terms = [_signed_form(term) for term in _operands(node, "+")]
            # Of a − b and b − a, the one that sorts first is the form, and the other is its negative.
            listed, sign = min((sorted((form, each * sign) for each, form in terms), sign) for sign in (1, -1))
            return sign, "(" + "".join(("+" if each > 0 else "-") + form for form, each in listed) + ")"
        case Operation("*"):
            factors = [_signed_form(factor) for factor in _operands(node, "*")]
            sign = -1 if sum(each < 0 for each, _ in factors) % 2 else 1
            return sign, "(" + "*".join(sorted(form for _, form in factors)) + ")"
        case Operation("/", left, right):
            above, below = map(_signed_form, (left, right))
            return above[0] * below[0], f"({above[1]}/{below[1]})"
        case Operation("^", base, Number(exponent)) if exponent % 2 == 0:
            return 1, f"({_signed_form(base)[1]}^{float(exponent)})"
        case Operation(operator):
            operands = [normal_form(child) for child in children(node)]
            return 1, f"{operator}({','.join(operands if operator == '^' else sorted(operands))})"
        case Call(name, inner) | Reduction(name, inner):
            sign, form = _signed_form(inner)
            if name in ("sin", "sinh", "tanh", "sum", "dot"):
                return sign, f"{name.replace('dot', 'sum')}({form})"
            return 1, f"{name}({form if sign > 0 or name in (*_EVEN_FUNCTIONS, 'norm') else '-' + form})"
        case Number(value):
            return 1, repr(float(value))
    return 1, repr(node)


def _operands(node: Expression, operator: str) -> list[Expression]:
    if isinstance(node, Operation) and node.operator == operator:
        return _operands(node.left, operator) + _operands(node.right, operator)
    if isinstance(node, Negative) and operator == "+":
        return [-term for term in _operands(node.inner, operator)]
    return [node]


def are_mirror_images(first: Expression, second: Expression) -> bool:
    """Return whether exchanging x and x′ plainly turns one formula into the other."""
    return normal_form(mirrored(first)) == normal_form(second)
