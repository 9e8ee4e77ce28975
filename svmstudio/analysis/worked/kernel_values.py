"""The kernel between two points, worked out from their coordinates."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import chain, zip_longest

from svmstudio.analysis.worked.document import SheetBlock, equations, paragraph
from svmstudio.analysis.worked.dual import fitted_coordinates, fitted_point
from svmstudio.analysis.worked.number_format import NumberFormat, as_factor
from svmstudio.analysis.worked.statement import point_letter, write_expression, write_kernel_value
from svmstudio.analysis.worked.working import WorkedAnswer, format_for
from svmstudio.core.exact.problem import ExactProblem
from svmstudio.core.exact.rationals import Surd, dot
from svmstudio.core.exact.space import ExactSpace
from svmstudio.core.exact.trials import squared_distance
from svmstudio.core.expression.nodes import DOT, MANHATTAN_DISTANCE, SQUARED_DISTANCE, PairMeasure, walk


def ask_for_values(problem: ExactProblem) -> str:
    i, j = (problem.data.ids[k] for k in _asked_pair(problem))
    return (
        f"For point $i = {i}$ and point $j = {j}$, work out the kernel’s values $K_{{ii}}$, $K_{{jj}}$ and $K_{{ij}}$. "
        "From those alone, find the distance that the two points would have in the kernel’s feature space."
    )


def values_answer(problem: ExactProblem) -> WorkedAnswer:
    i, j = _asked_pair(problem)
    numbers = format_for(problem, [])
    entries = {"K_{ii}": (i, i), "K_{jj}": (j, j), "K_{ij}": (i, j)}
    values = {name: numbers.given(problem.space.kernel_row(a)[b]) for name, (a, b) in entries.items()}
    square = squared_distance(problem, i, j)
    distance = numbers.with_decimal(Surd.root(square)) if square >= 0 else ""

    def blocks() -> Iterator[SheetBlock]:
        seen = (f"point {problem.data.ids[k]} as ${fitted_point(problem.space, k, numbers)}$" for k in (i, j))
        yield paragraph(f"The kernel takes {' and '.join(seen)}.")
        ids = problem.data.ids
        rows = (
            kernel_working(problem.space, a, b, name, f"Points {ids[a]} and {ids[b]}", numbers)
            for name, (a, b) in entries.items()
        )
        yield equations(*chain.from_iterable(rows))
        yield paragraph("A valid kernel is the inner product of a feature space, where the squared distance is:")
        k_ii, k_jj, k_ij = values.values()
        written_out = f"{k_ii} + {as_factor(k_jj)} − 2·{as_factor(k_ij)}"
        yield equations(f"K_{{ii}} + K_{{jj}} − 2K_{{ij}} = {written_out} = {numbers.given(square)}")
        yield paragraph(
            f"The distance is its root, ${distance}$."
            if distance
            else "A squared distance cannot be negative. So there is no feature space, and the kernel is not valid."
        )

    results = [f"${name} = {value}$" for name, value in values.items()]
    results.append(f"distance ${distance}$" if distance else "no distance, as its square would be negative")
    return WorkedAnswer("The kernel’s values", blocks(), ", ".join(results))


def kernel_working(
    space: ExactSpace, a: int, b: int, name: str, label: str, numbers: NumberFormat
) -> list[tuple[str, str]]:
    """Return the formulas from two points' coordinates to their kernel value `name`. The first has the label."""
    kernel = space.settings.kernel
    value = numbers.given(space.kernel_row(a)[b])
    first, second = (fitted_coordinates(space, k, numbers) for k in (a, b))
    if kernel.is_linear:
        return [(label, f"{name} = {_measure_terms(DOT, first, second)} = {value}")]
    x = point_letter(space.settings)
    used = dict.fromkeys(node for node in walk(kernel.expression) if isinstance(node, PairMeasure))
    measures = {each: numbers.given(_measure_value(each, space, a, b)) for each in used}
    rows = [
        f"{write_expression(each, x, {})} = {_measure_terms(each, first, second)} = {text}"
        for each, text in measures.items()
    ]
    formula = write_kernel_value(kernel, measures, first, second)
    rows.append(" = ".join(dict.fromkeys([name, formula, value])))
    return list(zip_longest([label], rows, fillvalue=""))


def _asked_pair(problem: ExactProblem) -> tuple[int, int]:
    return 0, len(problem.data) - 1


def _measure_terms(measure: PairMeasure, first: list[str], second: list[str]) -> str:
    pairs = list(zip(first, map(as_factor, second), strict=True))
    if measure == DOT:
        return " + ".join(f"{as_factor(a)}·{b}" for a, b in pairs)
    return " + ".join(f"|{a} − {b}|" if measure == MANHATTAN_DISTANCE else f"({a} − {b})^{{2}}" for a, b in pairs)


def _measure_value(measure: PairMeasure, space: ExactSpace, a: int, b: int) -> Fraction:
    pairs = list(zip(space.points[a], space.points[b], strict=True))
    if measure == DOT:
        return dot(space.factors, [u * v for u, v in pairs])
    if measure == SQUARED_DISTANCE:
        return dot(space.factors, [(u - v) ** 2 for u, v in pairs])
    return dot([Fraction(float(Surd.root(factor))) for factor in space.factors], [abs(u - v) for u, v in pairs])
