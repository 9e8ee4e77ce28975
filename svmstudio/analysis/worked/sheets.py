"""A project's question sheet and its answer sheet."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction

from svmstudio.analysis.messages import verdict_sentence
from svmstudio.analysis.wording import equivalent_values
from svmstudio.analysis.worked import dual, results
from svmstudio.analysis.worked.document import (
    Paragraph,
    SectionHeading,
    SheetBlock,
    SheetTable,
    Worksheet,
    equations,
    line,
    paragraph,
    with_formulas,
)
from svmstudio.analysis.worked.number_format import NumberFormat, sum_of_terms, vector
from svmstudio.analysis.worked.statement import questions, statement, write_label
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import DataError, SettingError
from svmstudio.core.exact.problem import ExactMultipliers, ExactProblem
from svmstudio.core.exact.rationals import ZERO, Surd
from svmstudio.core.exact.solving import hull_overlap, is_stated_in_fractions, rounded_multipliers, solve_exactly
from svmstudio.core.findings import Verdict
from svmstudio.core.formulations.base import CostForm
from svmstudio.core.model import Machine, Solution
from svmstudio.core.numbers import show
from svmstudio.core.settings import Settings
from svmstudio.project.notation import in_notation
from svmstudio.project.project import Project

MOST_POINTS = 25
MOST_FEATURES = 20
# A fraction with more digits than this above or below the line would not fit a table's column.
LONGEST_FRACTION = 24

Step = tuple[str, Iterable[SheetBlock]]


def question_sheet(project: Project) -> Worksheet:
    """Return the problem and its questions, with nothing that depends on the solution."""
    formulation = project.settings.formulation
    if not isinstance(formulation, CostForm):
        # Only the solution tells which problem with a cost is the equivalent one.
        raise SettingError(f"There is no question sheet for {formulation.title}. State the trade-off as a cost C.")
    problem = _stated_problem(project.data, project.settings)
    return _sheet(project, problem, "Questions", [SectionHeading(("Questions",)), questions(problem)])


def answer_sheet(project: Project, machine: Machine) -> Worksheet:
    """Return the worked solution. `machine` is the fit of this project."""
    # A formulation without a cost is stated as the problem with a cost that has the same solution.
    cost_form = machine.solution.cost_form if machine.solution else project.settings.cost_form
    problem = _stated_problem(project.data, replace(project.settings, formulation=cost_form))
    if machine.verdict == Verdict.NOT_SEPARABLE:
        remark, steps = _infeasibility_steps(problem, machine)
    elif machine.solved and machine.solution:
        remark, steps = _solution_steps(project, machine.solution)
    else:
        raise DataError(verdict_sentence(machine))
    blocks: list[SheetBlock] = [paragraph(remark)] if remark else []
    for number, (title, step) in enumerate(steps, 1):
        blocks += [SectionHeading(line(f"{number}. {title}")), *step]
    return _sheet(project, problem, "Worked solution", blocks, _equivalence(project.settings, machine.solution))


def check_size(data: Dataset) -> None:
    """Raise DataError if there are too many points or features for a sheet, or too few points, or the task has none."""
    training = data.training
    if data.task == "novelty":
        raise DataError("A worked solution needs classes or a regression. There is none for novelty detection.")
    if len(training) > MOST_POINTS or training.p > MOST_FEATURES:
        raise DataError(
            f"A worked solution takes up to {MOST_POINTS} points with up to {MOST_FEATURES} features, and this problem "
            f"has {len(training):,} with {training.p:,}. Use fewer, or start from a new exercise."
        )
    if training.task == "classify" and len(set(training.y)) < 2:
        raise DataError("A worked solution needs a point of each class. Add some, or start from a new exercise.")
    if not len(training):
        raise DataError("A worked solution needs points. Add some, or start from a new exercise.")


def _stated_problem(data: Dataset, settings: Settings) -> ExactProblem:
    check_size(data)
    return ExactProblem.of(data, settings, settings.cost_form.dual_cost)


def _equivalence(settings: Settings, solution: Solution | None) -> Iterator[SheetBlock]:
    """Yield a paragraph if the problem that is worked is not the one that was stated."""
    if solution and (values := equivalent_values(solution)):
        stated = settings.formulation
        yield Paragraph(
            (
                f"{stated.title} with {' and '.join(stated.summary())} has the same solution as "
                f"{solution.cost_form.title} with {values}. This sheet shows that equivalent problem.",
            )
        )


def _sheet(
    project: Project, problem: ExactProblem, kind: str, body: list[SheetBlock], preface: Iterable[SheetBlock] = ()
) -> Worksheet:
    blocks = [SectionHeading(("The problem",)), *preface, *statement(problem, int(project.data.test.sum())), *body]
    respelled = (with_formulas(block, lambda source: in_notation(source, project.view.notation)) for block in blocks)
    return Worksheet(project.title or "Support vector machines", kind, tuple(respelled))


def _is_short(values: Iterable[Fraction]) -> bool:
    return all(max(abs(value.numerator), value.denominator) < 10**LONGEST_FRACTION for value in values)


def _has_short_kernel(problem: ExactProblem) -> bool:
    return problem.space.is_rational and all(_is_short(problem.space.kernel_row(i)) for i in range(len(problem.data)))


def _opening_steps(problem: ExactProblem, numbers: NumberFormat) -> list[Step]:
    title = "The matrices $K$ and $H$" if problem.data.task == "classify" else "The matrix $K$"
    return [(title, dual.matrices(problem, numbers)), ("The dual problem", dual.dual_problem(problem, numbers))]


def _solution_steps(project: Project, solution: Solution) -> tuple[str, list[Step]]:
    """Return why the numbers are rounded, if they are, and the steps."""
    exact = solve_exactly(project.data, project.settings, solution)
    problem = exact.multipliers.problem if exact else ExactProblem.solved_by(project.data, project.settings, solution)
    found = exact.multipliers if exact else rounded_multipliers(problem, project.data, solution)
    numbers = NumberFormat(exact is not None and _is_short([*found.mu, *found.f]) and _has_short_kernel(problem))
    remark = "" if numbers.exact else _why_rounded(project.settings, problem, is_solved_exactly=exact is not None)
    classify = project.data.task == "classify"
    linear = project.settings.kernel.is_linear
    return remark, [
        *_opening_steps(problem, numbers),
        ("The active set and its equations", dual.active_set(found, numbers)),
        ("The multipliers", results.multipliers(found, solution, numbers)),
        ("$β$, $β₀$ and $f$" if linear else "$β₀$ and $f$", results.decision_function(found, numbers)),
        ("The margin’s width" if classify else "The length of $β$", results.width(found, solution, numbers)),
        ("Each point" if problem.cost is None else "Each point and its slack", results.point_table(found, numbers)),
        ("The KKT checks", _checks(project, found if exact else None, solution, numbers)),
    ]


def _why_rounded(settings: Settings, problem: ExactProblem, *, is_solved_exactly: bool) -> str:
    # The C that meets a budget can be irrational, so only an exact solution shows that it is not.
    has_rational_cost = is_solved_exactly or problem.cost_form.trade_off != "budget"
    if is_stated_in_fractions(settings) and problem.space.is_rational and problem.is_quadratic and has_rational_cost:
        reason = "the exact fractions are too long to read. Points on a grid give short ones."
    else:
        reason = "this problem cannot be solved in fractions."
    return f"The numbers below are rounded, because {reason}"


def _checks(
    project: Project, exact: ExactMultipliers | None, solution: Solution, numbers: NumberFormat
) -> Iterator[SheetBlock]:
    convex = solution.norm is not None
    if exact:
        yield results.exact_checks(exact, convex, numbers)
    else:
        rows = (
            (
                condition.name,
                in_notation(condition.formula, project.view.notation),
                f"{'holds' if condition.holds else 'fails'} (error {show(condition.residual, 2)})",
            )
            for condition in solution.conditions
        )
        header, *cells = (tuple((cell,) for cell in row) for row in [("Condition", "Required", "Found"), *rows])
        yield SheetTable(header, tuple(cells), text_columns=(0, 1, 2))
    holds = "Every condition holds exactly" if exact else "Every condition holds to within rounding"
    yield paragraph(
        f"{holds}, so this solution is optimal."
        if convex
        else f"{holds}. With a kernel that is not positive semi-definite, that does not prove the solution optimal."
    )


def _infeasibility_steps(problem: ExactProblem, machine: Machine) -> tuple[str, list[Step]]:
    """Return the steps that show why there is no hard margin."""
    overlap = hull_overlap(problem) if problem.space.is_rational else None
    numbers = NumberFormat(overlap is not None and _is_short(overlap) and _has_short_kernel(problem))
    if overlap is None:
        blocks: Iterable[SheetBlock] = [Paragraph((verdict_sentence(machine),))]
    else:
        blocks = _overlap_proof(problem, overlap, numbers)
    remark = "" if numbers.exact else "The numbers below are rounded."
    return remark, [*_opening_steps(problem, numbers), ("There is no solution", blocks)]


def _overlap_proof(problem: ExactProblem, weights: list[Fraction], numbers: NumberFormat) -> Iterator[SheetBlock]:
    space = problem.space
    plain = problem.settings.is_plain_linear
    yield paragraph(
        "No hard margin exists, because the convex hulls of the two classes share a point"
        f"{'' if plain else ' in the space that is fitted'}. "
        "These weights sum to 1 in each class, and both averages are that point:"
    )
    rows = []
    for sign in (1, -1):
        used = [(i, weight) for i, weight in enumerate(weights) if weight and problem.signs[i] == sign]
        points = ((weight, dual.fitted_point(problem, i, numbers)) for i, weight in used)
        average = sum_of_terms(
            (numbers.found(weight), point if problem.settings.kernel.is_linear else f"h{point}")
            for weight, point in points
        )
        if problem.settings.kernel.is_linear:
            sums = (sum((weight * space.points[i][j] for i, weight in used), ZERO) for j in range(len(space.factors)))
            average += " = " + vector(
                numbers.surd(Surd.root(factor, value)) for factor, value in zip(space.factors, sums, strict=True)
            )
        rows.append((f"Class ${write_label(sign)}$, {problem.describe_points([i for i, _ in used])}", average))
    yield equations(*rows)
    yield paragraph(
        "Averaging the constraints of class $+1$ gives $f ≥ 1$ at that point, and those of class $−1$ give $f ≤ −1$. "
        "Both cannot hold. In the dual, $t$ times these weights is a feasible $μ$ with $L_{D} = 2t$, "
        "which has no maximum. A soft margin always has a solution."
    )
