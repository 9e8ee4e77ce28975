"""Mercer's verdict on the kernel, as a proof or a counter-example that can be checked by hand."""

from collections.abc import Iterator
from itertools import combinations

from svmstudio.analysis.validity_wording import MOST_POINTS_LISTED, map_text
from svmstudio.analysis.worked.document import MathText, Paragraph, SheetBlock, equations, line, paragraph, table
from svmstudio.analysis.worked.number_format import as_factor, decimal, vector
from svmstudio.analysis.worked.statement import point_letter, write_expression, write_input
from svmstudio.analysis.worked.working import WorkedAnswer, format_for
from svmstudio.core.exact.problem import ExactProblem
from svmstudio.core.exact.rationals import ZERO, as_typed
from svmstudio.core.validity.mercer import CounterExample, KernelValidity, Standing, kernel_validity

WORDING = (
    "Is $K$ a valid kernel? Prove that it is, or find points and a vector $c$ with $c^{T}Kc < 0$. "
    "If neither can be done here, say what these points do show."
)
HEADING = "Is the kernel valid?"


def validity_answer(problem: ExactProblem) -> WorkedAnswer:
    validity = kernel_validity(problem.data, problem.settings)
    mercer = paragraph(
        "By Mercer’s condition, a symmetric $K$ is valid if and only if $c^{T}Kc ≥ 0$ for every set of points and "
        "every vector $c$."
    )
    if example := validity.counter_example:
        result = f"no: take $c = {vector(map(write_input, example.c))}$ on {_points(problem, example)}"
        return WorkedAnswer(HEADING, [mercer, *_disproof(problem, example)], result)
    if validity.standing is Standing.PROVED:
        where = " for points with no negative feature" if validity.needs_non_negative else ""
        blocks = [mercer, *_proof(problem, validity), paragraph(f"So the kernel is valid{where}.")]
        return WorkedAnswer(HEADING, blocks, f"yes{where}, by the rules for building kernels")
    eigenvalues = ", ".join(decimal(as_typed(value)) for value in validity.eigenvalues)
    undecided = paragraph(
        f"On these points the eigenvalues of $K$ are ${eigenvalues}$. None is negative, so there is no counter-example "
        "among them. That does not prove the kernel valid, since other points may give one, and the rules for "
        "building kernels do not prove it either."
    )
    return WorkedAnswer(HEADING, [mercer, undecided], "these points give no counter-example, which proves nothing")


def _points(problem: ExactProblem, example: CounterExample) -> str:
    return problem.describe_points(problem.data.rows_of(example.ids).tolist())


def _proof(problem: ExactProblem, validity: KernelValidity) -> Iterator[SheetBlock]:
    settings = problem.settings
    if settings.feature_map != "none":
        yield paragraph("Here $K$ is the inner product of the mapped points, so $c^{T}Kc = ‖∑c_{i}h(x_{i})‖^{2} ≥ 0$.")
        return
    yield paragraph("No set of points can show that, but the rules for building kernels do:")
    for number, step in enumerate(validity.proof, 1):
        part = write_expression(step.part, point_letter(settings), settings.kernel.values)
        yield Paragraph((MathText(part), f" {step.rule.value}"), lead=f"({number})")
    found = validity.feature_map
    if found and found.coordinates and len(found.coordinates) <= MOST_POINTS_LISTED and not settings.kernel.is_linear:
        opening = line("A feature map proves it too: $K(x, x′) = ⟨h(x), h(x′)⟩$ for $h(x) =$")
        yield Paragraph((*opening, f" ({map_text(found)})."))


def _disproof(problem: ExactProblem, example: CounterExample) -> Iterator[SheetBlock]:
    numbers = format_for(problem, [])
    rows = problem.data.rows_of(example.ids).tolist()
    k = [[problem.space.kernel_row(i)[j] for j in rows] for i in rows]
    c = list(map(as_typed, example.c))
    yield paragraph(f"One counter-example disproves it. Take {_points(problem, example)}, with this $K$ and $c$:")
    names = list(map(str, example.ids.tolist()))
    cells = (
        [name, *(f"${numbers.given(value)}$" for value in row), f"${write_input(entry)}$"]
        for name, row, entry in zip(names, k, c, strict=True)
    )
    yield table(["$K$", *names, "$c$"], cells)
    places = [*((i, i) for i in range(len(c))), *combinations(range(len(c)), 2)]
    terms = [(c[i] * c[j] * (1 if i == j else 2), k[i][j]) for i, j in places]
    products = " + ".join(
        f"{as_factor(write_input(weight))}·{as_factor(numbers.given(value))}" for weight, value in terms
    )
    total = numbers.given(sum((weight * value for weight, value in terms), ZERO))
    yield equations(f"c^{{T}}Kc = ∑∑c_{{i}}c_{{j}}K_{{ij}} = {products} = {total} < 0")
    yield paragraph(
        "With a feature map $h$, that would be $‖∑c_{i}h(x_{i})‖^{2}$, which cannot be negative. "
        "So the kernel is not valid."
    )
