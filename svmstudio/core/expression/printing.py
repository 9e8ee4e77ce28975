"""A formula as plain text, as TeX and as NumPy code."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import IntEnum

from svmstudio.core.expression.nodes import (
    DOT,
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
    Symbol,
)
from svmstudio.core.numbers import show
from svmstudio.core.parameters import Parameter

_SUPERSCRIPTS = str.maketrans("0123456789d", "⁰¹²³⁴⁵⁶⁷⁸⁹ᵈ")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@dataclass(frozen=True)
class FormulaStyle:
    """How each part of a formula is written."""

    measures: Mapping[PairMeasure, str]
    coordinate: Callable[[int], str]
    symbol: Callable[[Parameter], str]
    number: Callable[[float], str]
    """It is given only numbers that are not negative."""
    call: Callable[[str, str], str]
    """From the function's name and its written argument."""
    power: Callable[[str, str], str]
    """From the written base and the written exponent."""
    times: str = " "
    over: str = " / "
    minus: str = " − "
    negative: str = "−"


def _text_power(base: str, exponent: str) -> str:
    is_raised = all(ord(character) in _SUPERSCRIPTS for character in exponent)
    return base + exponent.translate(_SUPERSCRIPTS) if is_raised else f"{base}^({exponent})"


def _tex_call(function: str, argument: str) -> str:
    return rf"\sqrt{{{argument}}}" if function == "sqrt" else rf"\{function}({argument})"


TEXT = FormulaStyle(
    measures={DOT: "⟨x, x′⟩", SQUARED_DISTANCE: "‖x − x′‖²", MANHATTAN_DISTANCE: "‖x − x′‖₁"},
    coordinate=lambda feature: "x" + str(feature + 1).translate(_SUBSCRIPTS),
    symbol=lambda parameter: parameter.symbol,
    number=lambda value: show(value, 3),
    call=lambda function, argument: f"{function}({argument})",
    power=_text_power,
)
TEX = FormulaStyle(
    measures={DOT: r"\langle x, x'\rangle", SQUARED_DISTANCE: r"\|x - x'\|^2", MANHATTAN_DISTANCE: r"\|x - x'\|_1"},
    coordinate=lambda feature: f"x_{{{feature + 1}}}",
    symbol=lambda parameter: parameter.tex,
    number=lambda value: f"{value:g}",
    call=_tex_call,
    power=lambda base, exponent: f"{base}^{{{exponent}}}",
    over="/",
    minus=" - ",
    # The typesetter spaces a bare minus sign as if it stood between two terms.
    negative=r"\text{−}",
)


def numpy_style(left: str, right: str) -> FormulaStyle:
    """Return the style of NumPy code for a kernel between each row of the array `left` and each row of `right`.

    A feature map's coordinates are the columns of `left`.
    """
    return FormulaStyle(
        measures={
            DOT: f"({left} @ {right}.T)",
            SQUARED_DISTANCE: f"np.array([(({right} - z) ** 2).sum(axis=1) for z in {left}])",
            MANHATTAN_DISTANCE: f"np.array([np.abs({right} - z).sum(axis=1) for z in {left}])",
        },
        coordinate=lambda feature: f"{left}[:, {feature}]",
        symbol=lambda parameter: parameter.name,
        number=repr,
        call=lambda function, argument: f"np.{function}({argument})",
        power=lambda base, exponent: f"{base} ** {exponent if exponent.isalnum() else f'({exponent})'}",
        times=" * ",
        minus=" - ",
        negative="-",
    )


def written(expression: Expression, style: FormulaStyle, values: Mapping[str, float] | None = None) -> str:
    """Return the formula in this style. Parameters that have `values` are written as numbers, the rest as symbols."""
    return _write(_simplified(expression, values or {}), style)


def _simplified(node: Expression, values: Mapping[str, float]) -> Expression:
    """Return the formula with the values put in, without terms of 0 and factors of 1, and with signs in front."""
    match node:
        case Symbol() if node.parameter.name in values:
            return _simplified(Number(values[node.parameter.name]), values)
        case Number() if node.value < 0:
            return Negative(Number(-node.value))
        case Negative():
            return _negated(_simplified(node.inner, values))
        case Bracketed():
            return Bracketed(_simplified(node.inner, values))
        case Call():
            return Call(node.function, _simplified(node.inner, values))
        case Operation():
            return _simplified_operation(node, _simplified(node.left, values), _simplified(node.right, values))
    return node


def _simplified_operation(node: Operation, left: Expression, right: Expression) -> Expression:
    if node.operator == "*":
        if isinstance(left, Negative):
            return _negated(_simplified_operation(node, left.inner, right))
        if isinstance(right, Negative):
            return _negated(_simplified_operation(node, left, right.inner))
    neutral = {"+": Number(0), "*": Number(1)}.get(node.operator)
    if left == neutral:
        return right
    return left if right == neutral else Operation(node.operator, left, right)


def _negated(node: Expression) -> Expression:
    return node.inner if isinstance(node, Negative) else Negative(node)


class _Precedence(IntEnum):
    SUM = 1
    QUOTIENT = 2
    PRODUCT = 3
    POWER = 4
    ATOM = 5


_PRECEDENCES = {"+": _Precedence.SUM, "/": _Precedence.QUOTIENT, "*": _Precedence.PRODUCT, "^": _Precedence.POWER}


def _precedence(node: Expression) -> _Precedence:
    if isinstance(node, Operation):
        return _PRECEDENCES[node.operator]
    if isinstance(node, Negative):
        return _Precedence.SUM
    return _Precedence.POWER if node == SQUARED_DISTANCE else _Precedence.ATOM


def _write(node: Expression, style: FormulaStyle) -> str:
    def operand(part: Expression, least: _Precedence) -> str:
        text = _write(part, style)
        return text if _precedence(part) >= least else f"({text})"

    match node:
        case Number():
            return style.number(node.value)
        case Symbol():
            return style.symbol(node.parameter)
        case Coordinate():
            return style.coordinate(node.feature)
        case PairMeasure():
            return style.measures[node]
        case Negative():
            return style.negative + operand(node.inner, _Precedence.QUOTIENT)
        case Bracketed():
            return f"({_write(node.inner, style)})"
        case Call():
            return style.call(node.function, _write(node.inner, style))
        case Operation("+", left, Negative(subtracted)):
            return _write(left, style) + style.minus + operand(subtracted, _Precedence.QUOTIENT)
        case Operation("+", left, right):
            return f"{_write(left, style)} + {operand(right, _Precedence.QUOTIENT)}"
        case Operation("*", left, right):
            return operand(left, _Precedence.PRODUCT) + style.times + operand(right, _Precedence.PRODUCT)
        case Operation("/", left, right):
            return operand(left, _Precedence.PRODUCT) + style.over + operand(right, _Precedence.POWER)
        case Operation("^", left, right):
            return style.power(operand(left, _Precedence.ATOM), _write(right, style))
    raise TypeError(node)
