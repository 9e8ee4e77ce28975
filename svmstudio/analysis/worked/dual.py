"""The first steps: the matrices, the dual problem, and the equations of its active set."""

from collections.abc import Iterator
from fractions import Fraction

from svmstudio.analysis.worked.document import SheetBlock, SheetTable, equations, paragraph, table
from svmstudio.analysis.worked.number_format import NumberFormat, sum_of_terms, vector
from svmstudio.analysis.worked.statement import point_letter, write_input
from svmstudio.core.exact.problem import ExactMultipliers, ExactProblem
from svmstudio.core.exact.rationals import ONE, Surd, as_typed


def multiplier_symbol(problem: ExactProblem, point: int) -> str:
    """Return the symbol of a point's multiplier."""
    return f"{'μ' if problem.data.task == 'classify' else 'a'}_{{{problem.data.ids[point]}}}"


def fitted_point(problem: ExactProblem, point: int, numbers: NumberFormat) -> str:
    """Return a point's coordinates in the fitted space."""
    space = problem.space
    coordinates = (Surd.root(factor, value) for factor, value in zip(space.factors, space.points[point], strict=True))
    return vector(
        numbers.given(constraint.coefficient) if constraint.radicand == 1 else numbers.surd(constraint)
        for constraint in coordinates
    )


def matrices(problem: ExactProblem, numbers: NumberFormat) -> Iterator[SheetBlock]:
    """Yield the points as the kernel sees them, the matrix K, and for a classifier H."""
    settings = problem.settings
    x = point_letter(problem.settings)
    if x != "x" or settings.feature_map != "none":
        yield paragraph(f"The kernel sees the points as ${x if settings.feature_map == 'none' else f'h({x})'}$:")
        yield equations(
            *((f"Point {number}", fitted_point(problem, i, numbers)) for i, number in enumerate(problem.data.ids))
        )
    entry = f"K({x}_{{i}}, {x}_{{j}})" if settings.feature_map == "none" else f"⟨h({x}_{{i}}), h({x}_{{j}})⟩"
    classify = problem.data.task == "classify"
    signed = (
        " Then $H_{ij} = y_{i}y_{j}K_{ij}$ changes the sign wherever the two points’ classes differ."
        if classify
        else ""
    )
    yield paragraph(f"Rows and columns carry the points’ numbers, and $K_{{ij}} = {entry}$.{signed}")
    yield _matrix(
        "K", problem, [numbers.without_noise(problem.space.kernel_row(i)) for i in range(len(problem.data))], numbers
    )
    if classify:
        yield _matrix("H", problem, _quadratic_form(problem, numbers), numbers)


def dual_problem(problem: ExactProblem, numbers: NumberFormat) -> Iterator[SheetBlock]:
    """Yield the dual in symbols, and then with this problem's numbers."""
    data = problem.data
    k = as_typed(problem.exponent)
    form = _quadratic_form(problem, numbers)
    names = [multiplier_symbol(problem, i) for i in range(len(data))]
    if data.task == "classify":
        general = "∑μ_{i} − ½∑∑H_{ij}μ_{i}μ_{j}"
        size = "μ_{i}"
        linear_terms = [("1", name) for name in names]
    else:
        yield paragraph("Each point has one unknown $a = μ − μ^{*}$, positive above the tube and negative below it.")
        general = "∑y_{i}a_{i} − ε∑|a_{i}| − ½∑∑K_{ij}a_{i}a_{j}"
        size = "|a_{i}|"
        linear_terms = [(write_input(y), name) for y, name in zip(data.targets, names, strict=True)]
        linear_terms.append((write_input(-problem.cost_form.tube), f"({' + '.join(f'|{name}|' for name in names)})"))
    quadratic_terms = sum_of_terms(
        (numbers.given(form[i][j] * (1 if i == j else 2)), f"{names[i]}^{{2}}" if i == j else names[i] + names[j])
        for i in range(len(data))
        for j in range(i, len(data))
    )
    cost = "C_{i}" if len(set(problem.costs)) > 1 else "C"
    loss = ""
    if k > 1:
        penalty = sum_of_terms(
            [(write_input(k - 1), f"∑{cost}({size}/({write_input(k)}{cost}))^{{{write_input(k / (k - 1))}}}")]
        )
        loss = f" − ∑{size}^{{2}}/(4{cost})" if k == 2 else f" − {penalty}"
    if problem.cost is not None and problem.cost_form.is_budgeted:
        yield paragraph(
            f"The budget’s own multiplier acts as the cost. Here it is $C = {numbers.found(problem.cost)}$."
        )
    yield paragraph(f"The dual maximises $L_{{D}} = {general}{loss}$. Written out:")
    yield equations(
        ("Maximise", f"{sum_of_terms(linear_terms)} − ½({quadratic_terms}){loss}"),
        ("subject to", f"{_equality_sum(problem, list(range(len(data))))} = 0"),
        *_bounds(problem, numbers),
    )


def active_set(found: ExactMultipliers, numbers: NumberFormat) -> Iterator[SheetBlock]:
    """Yield which multipliers are free, at the bound or 0, and the equations that then determine them."""
    problem = found.problem
    support = [i for i, value in enumerate(found.per_point) if value]
    free = [problem.constraints[j].point for j in found.free]
    bound = [i for i in support if i not in free]
    zero = [i for i in range(len(problem.data)) if i not in support]
    claims = zip((free, bound, zero), _active_set_claims(problem), strict=True)
    sentences = " ".join(f"At {problem.describe_points(points)}, {claim}." for points, claim in claims if points)
    yield paragraph(f"Take this active set, which the last step confirms. {sentences}")
    if not support:
        return
    if free:
        matrix = "H" if problem.data.task == "classify" else "K"
        ridge = ", with $1/(2C)$ added on the diagonal" if problem.exponent == 2 else ""
        yield paragraph(f"Each free support vector gives an equation from its row of ${matrix}${ridge}:")
    form = _quadratic_form(problem, numbers)
    rows = [
        (f"Point {problem.data.ids[i]}", _margin_equation(problem, j, form[i], support, numbers))
        for j, i in zip(found.free, free, strict=True)
    ]
    rows += [("At the bound", f"{multiplier_symbol(problem, i)} = {numbers.found(found.per_point[i])}") for i in bound]
    yield equations(*rows, ("Constraint", f"{_equality_sum(problem, support)} = 0"))


def _active_set_claims(problem: ExactProblem) -> tuple[str, str, str]:
    """Return what holds at a free support vector, at a bound one, and at any other point."""
    classify = problem.data.task == "classify"
    symbol = "μ" if classify else "a"
    size = "μ" if classify else "|a|"
    edge = "yf(x) = 1" if classify else "|y − f(x)| = ε"
    if problem.exponent > 1:
        edge = f"{edge} {'−' if classify else '+'} ξ$, where ${size} = kCξ^{{k − 1}}"
    free_range = f"{size} > 0" if problem.bounds.upper[0] is None else f"0 < {size} < C"
    return f"${free_range}$, so ${edge}$", f"${size} = C$, the bound", f"${symbol} = 0$"


def _margin_equation(
    problem: ExactProblem, j: int, matrix_row: list[Fraction], support: list[int], numbers: NumberFormat
) -> str:
    """Return the equation of the free constraint j. `matrix_row` is its point's row of H, or of K in regression."""
    classify = problem.data.task == "classify"
    constraint = problem.constraints[j]
    coefficients = list(matrix_row)
    if problem.exponent == 2:
        coefficients[constraint.point] += 1 / (2 * problem.costs[j])
    terms = [(numbers.given(coefficients[i]), multiplier_symbol(problem, i)) for i in support]
    if problem.exponent not in (1, 2):
        k = as_typed(problem.exponent)
        symbol = multiplier_symbol(problem, constraint.point)
        size = symbol if classify else f"|{symbol}|"
        slack = f"({size}/{numbers.given(k * problem.costs[j])})^{{{write_input(1 / (k - 1))}}}"
        terms.append(("1" if classify else write_input(constraint.sign), slack))
    terms.append((write_input(constraint.sign) if classify else "1", "β₀"))
    return f"{sum_of_terms(terms)} = {numbers.given(ONE if classify else constraint.target)}"


def _quadratic_form(problem: ExactProblem, numbers: NumberFormat) -> list[list[Fraction]]:
    """Return H, or K in regression."""
    signs = _equality_signs(problem)
    return [
        numbers.without_noise(
            sign * other * value for other, value in zip(signs, problem.space.kernel_row(i), strict=True)
        )
        for i, sign in enumerate(signs)
    ]


def _equality_signs(problem: ExactProblem) -> list[int]:
    return problem.signs if problem.data.task == "classify" else [1] * len(problem.data)


def _equality_sum(problem: ExactProblem, points: list[int]) -> str:
    signs = _equality_signs(problem)
    return sum_of_terms((write_input(signs[i]), multiplier_symbol(problem, i)) for i in points)


def _bounds(problem: ExactProblem, numbers: NumberFormat) -> list[tuple[str, str]]:
    uppers = {
        constraint.sign: upper for constraint, upper in zip(problem.constraints, problem.bounds.upper, strict=True)
    }
    above = uppers[1]
    below = uppers[-1]
    if above is None or below is None:
        return [("and", "μ_{i} ≥ 0")] if problem.data.task == "classify" else []
    if problem.data.task == "regress":
        return [("and", f"|a_{{i}}| ≤ {numbers.given(above)}")]
    if above == below:
        return [("and", f"0 ≤ μ_{{i}} ≤ {numbers.given(above)}")]
    return [(f"in class ${y}$,", f"0 ≤ μ_{{i}} ≤ {numbers.given(top)}") for y, top in (("+1", above), ("−1", below))]


def _matrix(name: str, problem: ExactProblem, rows: list[list[Fraction]], numbers: NumberFormat) -> SheetTable:
    names = [str(number) for number in problem.data.ids]
    cells = ([number, *(f"${numbers.given(value)}$" for value in row)] for number, row in zip(names, rows, strict=True))
    return table([f"${name}$", *names], cells)
