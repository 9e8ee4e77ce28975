"""A formula as plain text, as TeX and as NumPy code."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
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
    Pi,
    Reduction,
    Symbol,
    WholePoint,
    with_children,
)
from svmstudio.core.numbers import show, subscript
from svmstudio.core.parameters import Parameter

_SUPERSCRIPTS = str.maketrans("0123456789d", "⁰¹²³⁴⁵⁶⁷⁸⁹ᵈ")


def _text_reduction(kind: str, arguments: str) -> str:
    return {"dot": "⟨{}⟩", "norm": "‖{}‖", "sum": "Σ({})"}.get(kind, kind + "({})").format(arguments)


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
    times_number: str = " · "
    """The sign of a product whose second factor starts with a digit."""
    pi: str = "π"
    points: tuple[str, str] = ("x", "x′")
    second_coordinate: Callable[[int], str] | None = None
    """A coordinate of x′. Without this, it is that of x with the other point's letter."""
    reduction: Callable[[str, str], str] = _text_reduction
    """From the kind of `Reduction` and its written arguments."""
    fraction: Callable[[str, str], str] | None = None
    """From the written numerator and denominator, where one stands above the other."""
    brackets: Callable[[str], str] = "({})".format


def _text_power(base: str, exponent: str) -> str:
    is_raised = all(ord(character) in _SUPERSCRIPTS for character in exponent)
    return base + exponent.translate(_SUPERSCRIPTS) if is_raised else f"{base}^({exponent})"


def _tex_call(function: str, argument: str) -> str:
    special = {"sqrt": rf"\sqrt{{{argument}}}", "abs": rf"\left|{argument}\right|"}
    return special.get(function, rf"\{function}({argument})")


def _growing_brackets(inner: str) -> str:
    return rf"\left({inner}\right)" if r"\dfrac" in inner else f"({inner})"


def _tex_call_as_typed(function: str, argument: str) -> str:
    return _tex_call(function, argument).replace(f"({argument})", _growing_brackets(argument))


def _tex_reduction(kind: str, arguments: str) -> str:
    special = {"dot": rf"\langle {arguments}\rangle", "norm": rf"\|{arguments}\|", "sum": rf"\Sigma({arguments})"}
    return special.get(kind) or _tex_call(kind, arguments)


def _tex_number(value: float) -> str:
    mantissa, _, exponent = f"{value:g}".partition("e")
    return rf"({mantissa} \cdot 10^{{{int(exponent)}}})" if exponent else mantissa


def _numpy_call(function: str, arguments: str) -> str:
    name = {"min": "minimum", "max": "maximum"}.get(function, function)
    return f"np.{name}({arguments})"


TEXT = FormulaStyle(
    measures={DOT: "⟨x, x′⟩", SQUARED_DISTANCE: "‖x − x′‖²", MANHATTAN_DISTANCE: "‖x − x′‖₁"},
    coordinate=lambda feature: "x" + subscript(feature + 1),
    symbol=lambda parameter: parameter.symbol,
    number=lambda value: show(value, 3),
    call=lambda function, argument: f"|{argument}|" if function == "abs" else f"{function}({argument})",
    power=_text_power,
)
TEX = FormulaStyle(
    measures={DOT: r"\langle x, x'\rangle", SQUARED_DISTANCE: r"\|x - x'\|^2", MANHATTAN_DISTANCE: r"\|x - x'\|_1"},
    coordinate=lambda feature: f"x_{{{feature + 1}}}",
    symbol=lambda parameter: parameter.tex,
    number=_tex_number,
    call=_tex_call,
    power=lambda base, exponent: f"{base}^{{{exponent}}}",
    over="/",
    minus=" - ",
    # The typesetter spaces a bare minus sign as if it stood between two terms.
    negative=r"\text{−}",
    times_number=r" \cdot ",
    pi=r"\pi",
    points=("x", "x'"),
    reduction=_tex_reduction,
)


TEX_AS_TYPED = replace(
    TEX,
    measures={measure: tex.replace("x'", "z") for measure, tex in TEX.measures.items()},
    points=("x", "z"),
    fraction=lambda above, below: rf"\dfrac{{{above}}}{{{below}}}",
    brackets=_growing_brackets,
    call=_tex_call_as_typed,
)
"""For a formula that is being typed: the second point is z, and a numerator stands above its denominator."""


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
        call=_numpy_call,
        power=lambda base, exponent: f"{base} ** {exponent if exponent.isalnum() else f'({exponent})'}",
        times=" * ",
        minus=" - ",
        negative="-",
        times_number=" * ",
        pi="np.pi",
    )


def as_typed_style() -> FormulaStyle:
    """Return the style in which a built-in kernel is offered for editing."""
    return replace(
        TEXT,
        measures={DOT: "dot(x, z)", SQUARED_DISTANCE: "norm(x - z)^2", MANHATTAN_DISTANCE: "norm(x - z, 1)"},
        symbol=lambda parameter: parameter.symbol if parameter.symbol.isascii() else parameter.name,
        power=lambda base, exponent: f"{base}^{exponent}",
        times="*",
        over="/",
        minus=" - ",
        negative="-",
    )


def numpy_pair_style() -> FormulaStyle:
    """Return the style of NumPy code for a column of K: between the vector `x` and each row of the array `z`."""

    def reduction(kind: str, arguments: str) -> str:
        return f"np.{kind}({arguments}, axis=-1, keepdims=True)"

    terms = {DOT: "x * z", SQUARED_DISTANCE: "(x - z) ** 2", MANHATTAN_DISTANCE: "np.abs(x - z)"}
    return replace(
        numpy_style("x", "z"),
        measures={measure: reduction("sum", term) for measure, term in terms.items()},
        points=("x", "z"),
        coordinate=lambda feature: f"x[{feature}]",
        second_coordinate=lambda feature: f"z[:, [{feature}]]",
        reduction=reduction,
    )


def written(expression: Expression, style: FormulaStyle, values: Mapping[str, float] | None = None) -> str:
    """Return the formula in this style. Parameters that have `values` are written as numbers, the rest as symbols."""
    return _write(_simplified(expression, values or {}), style)


def term_pieces(expression: Expression, style: FormulaStyle) -> list[str]:
    """Return a formula in TeX, cut before each of its outermost terms, where a line may break."""
    if not (isinstance(expression, Operation) and expression.operator == "+"):
        return [written(expression, style)]
    last = expression.right
    term = last.inner if isinstance(last, Negative) else last
    tex = written(term, style)
    needs_brackets = isinstance(term, Negative) or (isinstance(term, Operation) and term.operator == "+")
    sign = r"\text{+}\;" if term is last else r"\text{−}\;"
    return [*term_pieces(expression.left, style), sign + (f"({tex})" if needs_brackets else tex)]


def _simplified(node: Expression, values: Mapping[str, float]) -> Expression:
    """Return the formula with the values put in, without terms of 0 and factors of 1, and with signs in front."""
    match node:
        case Symbol() if node.parameter.name in values:
            return _simplified(Number(values[node.parameter.name]), values)
        case Number() if node.value < 0:
            return Negative(Number(-node.value))
        case Negative():
            return _negated(_simplified(node.inner, values))
        case Reduction("dot", product):
            return Reduction("dot", with_children(product, lambda factor: _simplified(factor, values)))
        case Operation():
            return _simplified_operation(node, _simplified(node.left, values), _simplified(node.right, values))
    return with_children(node, lambda child: _simplified(child, values))


def _simplified_operation(node: Operation, left: Expression, right: Expression) -> Expression:
    if node.operator in ("*", "/"):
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
        return _PRECEDENCES.get(node.operator, _Precedence.ATOM)
    if isinstance(node, Negative):
        return _Precedence.SUM
    return _Precedence.POWER if node == SQUARED_DISTANCE else _Precedence.ATOM


def _write(node: Expression, style: FormulaStyle) -> str:
    def operand(part: Expression, least: _Precedence) -> str:
        text = _write(part, style)
        is_stacked = style.fraction and _precedence(part) is _Precedence.QUOTIENT and least < _Precedence.ATOM
        return text if is_stacked or _precedence(part) >= least else style.brackets(text)

    match node:
        case Number():
            return style.number(node.value)
        case Symbol():
            return style.symbol(node.parameter)
        case Pi():
            return style.pi
        case Coordinate(feature, is_second=False):
            return style.coordinate(feature)
        case Coordinate(feature):
            if style.second_coordinate:
                return style.second_coordinate(feature)
            return style.coordinate(feature).replace(*style.points, 1)
        case WholePoint():
            return style.points[node.is_second]
        case Reduction("dot", Operation(_, left, right)):
            return style.reduction("dot", f"{_write(left, style)}, {_write(right, style)}")
        case Reduction():
            return style.reduction(node.kind, _write(node.inner, style))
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
            second = operand(right, _Precedence.PRODUCT)
            sign = style.times_number if second[0].isdigit() else style.times
            return operand(left, _Precedence.PRODUCT) + sign + second
        case Operation("/", left, right) if style.fraction:
            return style.fraction(_write(left, style), _write(right, style))
        case Operation("/", left, right):
            return operand(left, _Precedence.PRODUCT) + style.over + operand(right, _Precedence.POWER)
        case Operation("^", left, right):
            return style.power(operand(left, _Precedence.ATOM), _write(right, replace(style, fraction=None)))
        case Operation(function, left, right):
            return style.call(function, f"{_write(left, style)}, {_write(right, style)}")
    raise TypeError(node)
