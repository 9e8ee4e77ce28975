"""The problem as it is set. Nothing here depends on the solution."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from svmstudio.analysis.worked.document import (
    Line,
    MathText,
    Paragraph,
    PointsFigure,
    SheetBlock,
    SheetTable,
    line,
    paragraph,
)
from svmstudio.analysis.worked.number_format import as_factor, decimal, given, monomial, vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.exact.problem import ExactProblem
from svmstudio.core.exact.rationals import as_typed
from svmstudio.core.expression.nodes import (
    DOT,
    MANHATTAN_DISTANCE,
    SQUARED_DISTANCE,
    Expression,
    Operation,
    PairMeasure,
)
from svmstudio.core.expression.printing import TEXT, FormulaStyle, written
from svmstudio.core.feature_maps import map_expressions
from svmstudio.core.kernels.base import Kernel
from svmstudio.core.settings import Settings

# A number that takes more characters than this was clicked or computed, not typed.
LONGEST_TYPED = 14
ROUNDED_DIGITS = 5


def write_input(value: float | Fraction) -> str:
    """Return a number of the problem: in full if it is short, and otherwise rounded."""
    exact = value if isinstance(value, Fraction) else as_typed(value)
    text = given(exact)
    return text if len(text.replace(r"\frac", "")) <= LONGEST_TYPED else decimal(exact, ROUNDED_DIGITS)


def point_letter(settings: Settings) -> str:
    """Return the letter for a point as the kernel sees it."""
    return "x" if settings.scaling.kind == "none" else "z"


def fitted_symbol(settings: Settings) -> str:
    """Return the symbol for point i after the scaling and any explicit map."""
    point = f"{point_letter(settings)}_{{i}}"
    return point if settings.feature_map == "none" else f"h({point})"


def statement(problem: ExactProblem, held_out: int, *, is_fitted: bool) -> Iterator[SheetBlock]:
    """Yield the problem in words, and its table of points.

    `held_out` counts the points that are left out. Unless it `is_fitted`, only the kernel is stated.
    """
    data = problem.data
    settings = problem.settings
    if is_fitted:
        kind = "classifier" if data.task == "classify" else "regression"
        opening = f"Fit a support vector {kind} to these {len(data)} points, with {_describe_kernel(problem)}."
        yield paragraph(f"{opening} {_describe_model(problem)} {_describe_objective(problem)}")
    else:
        yield paragraph(f"Take these {len(data)} points, and {_describe_kernel(problem)}.")
    if data.task == "classify" and data.class_names != Dataset.class_names:
        negative, positive = data.class_names
        yield Paragraph(
            (*line("The label $y = +1$ stands for “"), positive, *line("” and $y = −1$ for “"), negative, "”.")
        )
    if settings.scaling.kind != "none":
        centre, spread = (
            vector(map(write_input, values)) for values in (settings.scaling.centre, settings.scaling.spread)
        )
        yield paragraph(
            f"Each feature is scaled first, to $z = (x − c)/s$, with centres $c = {centre}$ and spreads $s = {spread}$."
        )
    if held_out:
        noun = "point" if held_out == 1 else "points"
        yield paragraph(f"The fit leaves out {held_out} held-out {noun}, not listed here.")
    yield PointsFigure(_points_table(data))
    if any(write_input(value) != given(as_typed(value)) for value in (*data.points().flat, *data.targets)):
        yield paragraph("The table’s longest numbers are rounded. The solution is that of the unrounded ones.")


def _describe_kernel(problem: ExactProblem) -> str:
    settings = problem.settings
    kernel = problem.settings.kernel
    x = point_letter(problem.settings)
    if settings.feature_map != "none":
        coordinates = [write_expression(each, x, {}) for each in map_expressions(settings.feature_map, problem.data.p)]
        return f"the linear kernel after the map $h({x}) = {vector(coordinates)}$"
    formula = write_expression(kernel.expression, x, kernel.values)
    name = "kernel" if kernel.formula else f"{kernel.adjective} kernel"
    return f"the {name} $K({x}, {x}′) = {formula}$"


def write_factor(coordinate: Expression, x: str) -> str:
    """Return a coordinate of a typed map, in brackets unless a number can stand straight before it."""
    text = write_expression(coordinate, x, {})
    is_sum = isinstance(coordinate, Operation) and coordinate.operator in ("+", "/")
    return text if text[0].isalpha() and not is_sum else f"({text})"


def write_expression(expression: Expression, x: str, values: Mapping[str, float]) -> str:
    """Return a kernel or a coordinate of a map as the source of a formula, in which `x` is the letter for a point."""
    return _in_style(expression, _style(x), values)


def write_kernel_value(
    kernel: Kernel, measures: Mapping[PairMeasure, str], first: Sequence[str], second: Sequence[str]
) -> str:
    """Return the kernel's formula with written numbers put in: two points' coordinates, and their measures."""
    style = replace(
        _style("x"),
        measures={measure: as_factor(value) for measure, value in measures.items()},
        coordinate=lambda feature: as_factor(first[feature]),
        second_coordinate=lambda feature: as_factor(second[feature]),
        points=(vector(first), vector(second)),
    )
    return _in_style(kernel.expression, style, kernel.values)


def _style(x: str) -> FormulaStyle:
    return FormulaStyle(
        measures={
            DOT: f"⟨{x}, {x}′⟩",
            SQUARED_DISTANCE: f"‖{x} − {x}′‖^{{2}}",
            MANHATTAN_DISTANCE: f"‖{x} − {x}′‖_{{1}}",
        },
        coordinate=lambda feature: monomial(x, [feature]),
        symbol=lambda parameter: parameter.symbol,
        number=write_input,
        call=_write_call,
        power=lambda base, exponent: f"{base}^{{{exponent}}}",
        times="×",
        over="/",
        times_number="×",
        points=(x, f"{x}′"),
        second_coordinate=lambda feature: monomial(f"{x}′", [feature]),
        reduction=_write_reduction,
    )


def _in_style(expression: Expression, style: FormulaStyle, values: Mapping[str, float]) -> str:
    # Factors stand side by side, except where the second is a number.
    return re.sub(r"×(?!\d|\\frac)", "", written(expression, style, values))


def _write_reduction(kind: str, arguments: str) -> str:
    if kind in ("min", "max"):
        return _write_call(kind, arguments)
    return TEXT.reduction(kind, arguments).replace("Σ", "∑")


def _write_call(function: str, argument: str) -> str:
    return rf"\sqrt{{{argument}}}" if function == "sqrt" else rf"\text{{{function}}}({argument})"


def _describe_model(problem: ExactProblem) -> str:
    x = point_letter(problem.settings)
    if problem.settings.is_plain_linear:
        return f"The model is $f(x) = β₀ + ⟨β, {x}⟩$."
    implicit = ", where $h$ is the kernel’s feature map" if problem.settings.feature_map == "none" else ""
    return f"The model is $f(x) = β₀ + ⟨β, h({x})⟩${implicit}."


def _describe_objective(problem: ExactProblem) -> str:
    form = problem.cost_form
    classify = problem.data.task == "classify"
    norm = "½‖β‖^{2}"
    soft = problem.cost is not None
    if classify:
        subject = f"subject to $y_{{i}}f(x_{{i}}) ≥ 1{' − ξ_{i}' if soft else ''}$"
    else:
        tube = "ε + ξ_{i}" if soft else "ε"
        subject = f"subject to $|y_{{i}} − f(x_{{i}})| ≤ {tube}$, where $ε = {write_input(form.tube)}$,"
    if not soft:
        return f"Allow no slack: minimise ${norm}$ {subject} for every point $i$."
    subject += " and $ξ_{i} ≥ 0$"
    weights = {constraint.sign: constraint.weight for constraint in problem.constraints}
    weighted = ""
    if set(weights.values()) != {1}:
        weighted = (
            f" In the sum, each term of class $+1$ is weighted by ${write_input(weights[1])}$, "
            f"and each of class $−1$ by ${write_input(weights[-1])}$."
        )
    slack_sum = "∑ξ_{i}" if problem.exponent == 1 else f"∑ξ_{{i}}^{{{write_input(problem.exponent)}}}"
    if form.trade_off == "budget":
        return f"Minimise ${norm}$ {subject}, within the budget ${slack_sum} ≤ {write_input(form.budget)}$.{weighted}"
    stated_value = write_input(form.stated_value)
    restatement = {
        "penalty": f" That is the penalty $λ = {'1/(2C)' if classify else '1/C'} = {stated_value}$.",
        "cost_without_half": f" Without the $½$, that is a cost of ${stated_value}$.",
    }.get(form.trade_off, "")
    return f"Minimise ${norm} + C{slack_sum}$ {subject}, with $C = {write_input(form.cost)}$.{restatement}{weighted}"


def _points_table(data: Dataset) -> SheetTable:
    def heading(name: str, symbol: str, plain: str) -> Line:
        return (MathText(symbol),) if name == plain else (f"{name} (", MathText(symbol), ")")

    names = [heading(name, monomial("x", [j]), f"x{j + 1}") for j, name in enumerate(data.shown_names)]
    labels = [write_label(y) if data.task == "classify" else write_input(y) for y in data.targets]
    rows = (
        (line(str(number)), *(line(f"${text}$") for text in (*map(write_input, point), label)))
        for number, point, label in zip(data.ids, data.points(), labels, strict=True)
    )
    return SheetTable((("Point",), *names, heading(data.target_name, "y", "y")), tuple(rows))


def write_label(y: float) -> str:
    return "+1" if y > 0 else "−1"
