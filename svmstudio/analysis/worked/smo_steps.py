"""Steps of SMO from μ = 0, written out."""

import re
import unicodedata
from collections.abc import Iterator
from fractions import Fraction

from svmstudio.analysis.smo.arithmetic import ArithmeticLine, StepWriter
from svmstudio.analysis.worked.document import SheetBlock, equations, paragraph
from svmstudio.analysis.worked.number_format import NumberFormat, as_factor, vector
from svmstudio.analysis.worked.working import LONGEST_FRACTION_OF_DECIMALS, WorkedAnswer, format_for, is_short
from svmstudio.core.errors import SettingError
from svmstudio.core.exact.problem import ExactMultipliers, ExactProblem
from svmstudio.core.exact.trials import limiting_constraints, tolerance_of
from svmstudio.core.smo.exact import after_step, exact_pair, exact_start
from svmstudio.core.smo.solver import SmoSolver, why_not_smo
from svmstudio.core.smo.step import SmoPair
from svmstudio.project.project import Project

KKT_TOLERANCE = 1e-8
LINE_LABELS = ("Errors", "", "Curvature", "Limits", "", "Unclipped", "New values", "", "Dual objective")

_SUBSCRIPT = re.compile("[₀-₉ᵢⱼₖ]+(?:,[₀-₉]+)?")


def ask_for_steps(project: Project) -> str:
    ids = project.data.training.ids
    pairs = [vector((str(ids[i]), str(ids[j]))) for i, j in _pairs(project)]
    steps = "one step of SMO, on the pair" if len(pairs) == 1 else f"{len(pairs)} steps of SMO, on the pairs"
    return (
        f"Start from $μ = 0$, and take {steps} $(i, j) = {', '.join(pairs)}$. For each step give $E_{{i}}$, $E_{{j}}$, "
        "$η$, the limits $L$ and $H$ on $μ_{j}$, the two new multipliers and $L_{D}$. "
        "Here $E_{i} = ∑μ_{k}y_{k}K_{ki} − y_{i}$, without $β₀$. Is the result optimal?"
    )


def steps_answer(project: Project, problem: ExactProblem) -> WorkedAnswer:
    states = [exact_start(problem)]
    pairs = []
    for i, j in _pairs(project):
        pairs.append(pair := exact_pair(states[-1], i, j))
        if pair.best is None:
            break
        states.append(after_step(states[-1], pair, pair.best))
    results = [value for state in states for value in (*state.mu, state.dual_objective)]
    numbers = format_for(problem, results if is_short(results, LONGEST_FRACTION_OF_DECIMALS) else None)
    last = states[-1]
    verdict = "optimal" if problem.settings.kernel.is_definite else "optimal if the kernel is valid"
    if not _meets_kkt(last):
        verdict = "not optimal"
    result = f"$μ = {vector(map(numbers.found, last.mu))}$, $L_{{D}} = {numbers.found(last.dual_objective)}$, {verdict}"
    return WorkedAnswer("Steps of SMO", _steps(states, pairs, numbers), result)


def _pairs(project: Project) -> list[tuple[int, int]]:
    """Return the training rows of each step: those that were named, or else the pair that violates KKT most."""
    data = project.data.training
    questions = project.view.questions
    if reason := why_not_smo(data, project.settings):
        raise SettingError(reason)
    if questions.smo_pairs:
        rows = {number: row for row, number in enumerate(data.ids.tolist())}
        if missing := [number for pair in questions.smo_pairs for number in pair if number not in rows]:
            raise SettingError(f"A pair of SMO names point {missing[0]}, and there is no such training point.")
        return [(rows[i], rows[j]) for i, j in questions.smo_pairs]
    solver = SmoSolver(data, project.settings)
    pairs: list[tuple[int, int]] = []
    while len(pairs) < questions.smo_steps and (pair := solver.next_pair("worst", KKT_TOLERANCE)):
        pairs.append((pair.i.row, pair.j.row))
        if pair.best is None:
            break
        solver.take(pair, pair.best)
    return pairs


def _steps(
    states: list[ExactMultipliers], pairs: list[SmoPair[Fraction]], numbers: NumberFormat
) -> Iterator[SheetBlock]:
    problem = states[0].problem
    ridge = " With $k = 2$, each $K_{ii}$ includes $1/(2C)$." if problem.exponent == 2 else ""
    rounded = "" if numbers.exact else " Each number is rounded from the unrounded one."
    yield paragraph(
        "A step changes two multipliers so that $∑μ_{k}y_{k}$ stays $0$, which confines $μ_{j}$ to $[L, H]$. There "
        "$L_{D}$ is a parabola with the second derivative $−η$: find its maximum, and clip that to $[L, H]$. "
        f"The errors $E$ leave out $β₀$, which cancels in $E_{{i}} − E_{{j}}$.{ridge}{rounded}"
    )
    for number, (before, pair) in enumerate(zip(states, pairs, strict=False), 1):
        i, j = (int(problem.data.ids[point.row]) for point in (pair.i, pair.j))
        labels = "are equal" if pair.has_equal_labels else "differ"
        yield paragraph(f"The pair is $i = {i}$ and $j = {j}$, whose labels {labels}.", lead=f"Step {number}.")
        writer = StepWriter(pair, (i, j), lambda value: _plain(value, numbers))
        first, second, *others = writer.lines(pair.best, before.dual_objective)
        errors = [_with_terms(first, before, pair.i.row, numbers), _with_terms(second, before, pair.j.row, numbers)]
        yield equations(*zip(LINE_LABELS, map(_formula, [*errors, *others]), strict=False))
        if pair.best is None:
            yield paragraph("$L_{D}$ grows without limit along this pair, so there is no hard margin.")
            return
        yield paragraph(f"{_how_chosen(pair)} Now $μ = {vector(map(numbers.found, states[number].mu))}$.")
    yield paragraph(_optimality(states[-1], numbers), lead="Is it optimal?")


def _how_chosen(pair: SmoPair[Fraction]) -> str:
    if pair.low == pair.high:
        return "Since $L = H$, neither multiplier can change."
    if pair.top is None and pair.best == pair.j.mu:
        return "With $η ≤ 0$ the parabola has no single maximum. Neither end of $[L, H]$ raises $L_{D}$, so $μ$ stays."
    if pair.top is None:
        return "With $η ≤ 0$ the parabola has no single maximum, so the better end of $[L, H]$ is taken."
    if pair.is_clipped:
        return f"The maximum lies outside $[L, H]$, so it is clipped to ${'L' if pair.best == pair.low else 'H'}$."
    return "The maximum lies in $[L, H]$, so it is not clipped."


def _plain(value: Fraction, numbers: NumberFormat) -> str:
    """Return a number on one line, as the writer of a step needs it."""
    return str(value).replace("-", "−") if numbers.exact else numbers.given(value)


def _with_terms(error: ArithmeticLine, state: ExactMultipliers, row: int, numbers: NumberFormat) -> ArithmeticLine:
    """Return the line of a point's E, with each term of its sum."""
    problem = state.problem
    signs = problem.signs
    kernel_row = [signs[row] * sign * entry for sign, entry in zip(signs, problem.hessian_row(row), strict=True)]

    def factor(value: Fraction) -> str:
        return as_factor(_plain(value, numbers))

    terms = [f"{factor(a)}·{factor(value)}" for a, value in zip(state.coefficients, kernel_row, strict=True) if a]
    return error._replace(numbers=f"{' + '.join(terms) or '0'} − {factor(Fraction(signs[row]))}")


def _formula(step: ArithmeticLine) -> str:
    """Return a line of Unicode arithmetic as the source of a formula."""
    source = _SUBSCRIPT.sub(lambda match: f"_{{{unicodedata.normalize('NFKC', match[0])}}}", step.text())
    return re.sub("max|min|top|none", r"\\text{\g<0>}", source.replace("Lᴅ", "L_{D}").replace("Σ", "∑"))


def _meets_kkt(state: ExactMultipliers) -> bool:
    least, greatest = state.intercept_interval
    return least <= greatest + tolerance_of(state.problem)


def _optimality(state: ExactMultipliers, numbers: NumberFormat) -> str:
    problem = state.problem
    lower, upper = limiting_constraints(state)
    limits = (
        "Each point’s KKT condition limits $β₀$ by $−E$. The strictest limits are "
        f"$β₀ ≥ {numbers.found(state.tight_intercepts[lower])}$ from {problem.describe_points([lower])}, and "
        f"$β₀ ≤ {numbers.found(state.tight_intercepts[upper])}$ from {problem.describe_points([upper])}."
    )
    if not _meets_kkt(state):
        return f"{limits} They cannot both hold, so $μ$ is not yet optimal. A step on that pair would raise $L_{{D}}$."
    if problem.settings.kernel.is_definite:
        return f"{limits} Both can hold, so every KKT condition is met, and $μ$ is optimal."
    return f"{limits} Both can hold, so every KKT condition is met. If the kernel is valid, $μ$ is optimal."
