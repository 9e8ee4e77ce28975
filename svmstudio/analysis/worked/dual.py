"""The first steps: the matrices and the dual problem."""

from collections.abc import Iterator
from fractions import Fraction

from svmstudio.analysis.worked.document import SheetBlock, SheetTable, equations, paragraph, table
from svmstudio.analysis.worked.number_format import NumberFormat, sum_of_terms, vector
from svmstudio.analysis.worked.statement import point_letter, write_input, write_label
from svmstudio.core.exact.problem import ExactProblem
from svmstudio.core.exact.rationals import ZERO, Surd, as_typed
from svmstudio.core.exact.space import ExactSpace


def multiplier_symbol(problem: ExactProblem, point: int) -> str:
    """Return the symbol of a point's multiplier."""
    return f"{'μ' if problem.data.task == 'classify' else 'a'}_{{{problem.data.ids[point]}}}"


def fitted_coordinates(space: ExactSpace, point: int, numbers: NumberFormat) -> list[str]:
    """Return a point's coordinates in the fitted space. Those that were typed keep their digits."""
    is_as_typed = space.settings.scaling.kind == "none" and space.settings.feature_map == "none"
    write = write_input if is_as_typed else numbers.given
    roots = (Surd.root(factor, value) for factor, value in zip(space.factors, space.points[point], strict=True))
    return [write(root.coefficient) if root.radicand == 1 else numbers.surd(root) for root in roots]


def fitted_point(space: ExactSpace, point: int, numbers: NumberFormat) -> str:
    return vector(fitted_coordinates(space, point, numbers))


def matrices(problem: ExactProblem, numbers: NumberFormat) -> Iterator[SheetBlock]:
    """Yield the points as the kernel sees them, the matrix K, and for a classifier H."""
    settings = problem.settings
    x = point_letter(problem.settings)
    if x != "x" or settings.feature_map != "none":
        yield paragraph(f"The transformed points ${x if settings.feature_map == 'none' else f'h({x})'}$ are:")
        yield equations(
            *((f"Point {number}", fitted_point(problem.space, i, numbers)) for i, number in enumerate(problem.data.ids))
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
        yield _matrix("H", problem, quadratic_form(problem, numbers), numbers)


def dual_problem(problem: ExactProblem, numbers: NumberFormat) -> Iterator[SheetBlock]:
    """Yield the dual in symbols, and then with this problem's numbers."""
    data = problem.data
    k = as_typed(problem.exponent)
    form = quadratic_form(problem, numbers)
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
        *constraints(problem, numbers),
    )


def constraints(problem: ExactProblem, numbers: NumberFormat) -> list[tuple[str, str]]:
    """Return the dual's constraints, each after the words that lead to it."""
    signs = enumerate(equality_signs(problem))
    balance = sum_of_terms((write_input(sign), multiplier_symbol(problem, i)) for i, sign in signs)
    return [("subject to", f"{balance} = 0"), *_bounds(problem, numbers)]


def class_average(problem: ExactProblem, weights: list[Fraction], sign: int, numbers: NumberFormat) -> tuple[str, str]:
    """Return a label, and the formula of one class's points averaged with these weights."""
    space = problem.space
    is_linear = problem.settings.kernel.is_linear
    used = [(i, weight) for i, weight in enumerate(weights) if weight and problem.signs[i] == sign]
    forms = [
        sum_of_terms(
            (numbers.found(weight), f"{'' if is_linear else 'h'}{fitted_point(space, i, numbers)}")
            for i, weight in used
        )
    ]
    if is_linear and len(used) > 1:
        sums = (sum((weight * space.points[i][j] for i, weight in used), ZERO) for j in range(len(space.factors)))
        roots = (Surd.root(factor, value) for factor, value in zip(space.factors, sums, strict=True))
        forms.append(vector(map(numbers.surd, roots)))
    return f"Class ${write_label(sign)}$, {problem.describe_points([i for i, _ in used])}", " = ".join(forms)


def quadratic_form(problem: ExactProblem, numbers: NumberFormat) -> list[list[Fraction]]:
    """Return H, or K in regression."""
    signs = equality_signs(problem)
    return [
        numbers.without_noise(
            sign * other * value for other, value in zip(signs, problem.space.kernel_row(i), strict=True)
        )
        for i, sign in enumerate(signs)
    ]


def equality_signs(problem: ExactProblem) -> list[int]:
    return problem.signs if problem.data.task == "classify" else [1] * len(problem.data)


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
