"""The first steps: the matrices, the dual problem, and the equations of its active set."""

from collections.abc import Iterator
from fractions import Fraction

from svmstudio.analysis.worked.document import SheetBlock, SheetTable, equations, paragraph, table
from svmstudio.analysis.worked.number_format import NumberFormat, sum_of_terms, vector
from svmstudio.analysis.worked.statement import point_letter, typed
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
    settings = problem.settings
    x = point_letter(problem.settings)
    if x != "x" or settings.feature_map != "none":
        yield paragraph(f"The kernel sees the points as ${x if settings.feature_map == 'none' else f'h({x})'}$:")
        yield equations(
            *((f"Point {number}", fitted_point(problem, i, numbers)) for i, number in enumerate(problem.data.ids))
        )
    entry = f"K({x}_{{i}}, {x}_{{j}})" if settings.feature_map == "none" else f"⟨h({x}_{{i}}), h({x}_{{j}})⟩"
    classify = problem.data.task == "classify"
    signed = " Then $H_{ij} = y_{i}y_{j}K_{ij}$ changes the sign wherever the two points’ classes differ." * classify
    yield paragraph(f"Rows and columns carry the points’ numbers, and $K_{{ij}} = {entry}$.{signed}")
    yield _matrix(
        "K", problem, [numbers.without_noise(problem.space.kernel_row(i)) for i in range(len(problem.data))], numbers
    )
    if classify:
        yield _matrix("H", problem, _quadratic_form(problem, numbers), numbers)


def dual_problem(problem: ExactProblem, numbers: NumberFormat) -> Iterator[SheetBlock]:
    data = problem.data
    k = as_typed(problem.exponent)
    form = _quadratic_form(problem, numbers)
    names = [multiplier_symbol(problem, i) for i in range(len(data))]
    if data.task == "classify":
        general = "∑μ_{i} − ½∑∑H_{ij}μ_{i}μ_{j}"
        size = "μ_{i}"
        gain = [("1", name) for name in names]
    else:
        yield paragraph("Each point has one unknown $a = μ − μ^{*}$, positive above the tube and negative below it.")
        general = "∑y_{i}a_{i} − ε∑|a_{i}| − ½∑∑K_{ij}a_{i}a_{j}"
        size = "|a_{i}|"
        gain = [(typed(y), name) for y, name in zip(data.y, names, strict=True)]
        gain.append((typed(-problem.settings.epsilon), f"({' + '.join(f'|{name}|' for name in names)})"))
    products = sum_of_terms(
        (numbers.given(form[i][j] * (1 if i == j else 2)), f"{names[i]}^{{2}}" if i == j else names[i] + names[j])
        for i in range(len(data))
        for j in range(i, len(data))
    )
    cost = "C_{i}" if len(set(problem.costs)) > 1 else "C"
    loss = ""
    if k > 1:
        times = sum_of_terms([(typed(k - 1), f"∑{cost}({size}/({typed(k)}{cost}))^{{{typed(k / (k - 1))}}}")])
        loss = f" − ∑{size}^{{2}}/(4{cost})" if k == 2 else f" − {times}"
    if problem.cost is not None and problem.settings.trade_off == "budget":
        yield paragraph(
            f"The budget’s own multiplier acts as the cost. Here it is $C = {numbers.found(problem.cost)}$."
        )
    yield paragraph(f"The dual maximises $L_{{D}} = {general}{loss}$. Written out:")
    yield equations(
        ("Maximise", f"{sum_of_terms(gain)} − ½({products}){loss}"),
        ("subject to", f"{_balance(problem, list(range(len(data))))} = 0"),
        *_bounds(problem, numbers),
    )


def active_set(found: ExactMultipliers, numbers: NumberFormat) -> Iterator[SheetBlock]:
    problem = found.problem
    data = found.problem.data
    classify = data.task == "classify"
    form = _quadratic_form(problem, numbers)
    support = [i for i, value in enumerate(found.per_point) if value]
    free = [problem.constraints[j].point for j in found.free]
    bound = [i for i in support if i not in free]
    zero = [i for i in range(len(data)) if i not in support]
    size, edge = ("μ", "yf(x) = 1") if classify else ("|a|", "|y − f(x)| = ε")
    if problem.exponent > 1:
        edge = f"{edge} {'−' if classify else '+'} ξ$, where ${size} = kCξ^{{k − 1}}"
    capped = problem.bounds.upper[0] is not None
    groups = [
        (free, f"${f'0 < {size} < C' if capped else f'{size} > 0'}$, so ${edge}$"),
        (bound, f"${size} = C$, the bound"),
        (zero, f"${size.strip('|')} = 0$"),
    ]
    sentences = " ".join(f"At {problem.describe_points(points)}, {claim}." for points, claim in groups if points)
    yield paragraph(f"Take this active set, which the last step confirms. {sentences}")
    if not support:
        return
    rows = []
    for j, i in zip(found.free, free, strict=True):
        constraint = problem.constraints[j]
        own = []
        if problem.exponent == 2:
            form[i][i] += 1 / (2 * problem.costs[j])
        elif problem.exponent > 1:
            k = as_typed(problem.exponent)
            name = multiplier_symbol(problem, i) if classify else f"|{multiplier_symbol(problem, i)}|"
            root = f"({name}/{numbers.given(k * problem.costs[j])})^{{{typed(1 / (k - 1))}}}"
            own = [("1" if classify else typed(constraint.sign), root)]
        terms = [(numbers.given(form[i][other]), multiplier_symbol(problem, other)) for other in support]
        left = sum_of_terms([*terms, *own, (typed(constraint.sign) if classify else "1", "β₀")])
        rows.append((f"Point {data.ids[i]}", f"{left} = {numbers.given(ONE if classify else constraint.target)}"))
    rows += [("At the bound", f"{multiplier_symbol(problem, i)} = {numbers.found(found.per_point[i])}") for i in bound]
    if free:
        source = "H" if classify else "K"
        ridge = ", with $1/(2C)$ added on the diagonal" * (problem.exponent == 2)
        yield paragraph(f"Each free support vector gives an equation from its row of ${source}${ridge}:")
    yield equations(*rows, ("Constraint", f"{_balance(problem, support)} = 0"))


def _quadratic_form(problem: ExactProblem, numbers: NumberFormat) -> list[list[Fraction]]:
    """Return H, or K in regression."""
    signs = _balance_signs(problem)
    return [
        numbers.without_noise(
            sign * other * value for other, value in zip(signs, problem.space.kernel_row(i), strict=True)
        )
        for i, sign in enumerate(signs)
    ]


def _balance_signs(problem: ExactProblem) -> list[int]:
    return problem.signs if problem.data.task == "classify" else [1] * len(problem.data)


def _balance(problem: ExactProblem, points: list[int]) -> str:
    signs = _balance_signs(problem)
    return sum_of_terms((typed(signs[i]), multiplier_symbol(problem, i)) for i in points)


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
