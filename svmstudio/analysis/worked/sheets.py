"""A project's question sheet, its worked solution, and its final answers for a key."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from svmstudio.analysis.class_wording import binary_title
from svmstudio.analysis.wording import equivalent_values
from svmstudio.analysis.worked.document import (
    Paragraph,
    QuestionList,
    SectionHeading,
    SheetBlock,
    Worksheet,
    line,
    paragraph,
    with_formulas,
)
from svmstudio.analysis.worked.infeasibility import infeasibility_answer
from svmstudio.analysis.worked.number_format import DIGITS
from svmstudio.analysis.worked.question_bank import QUESTIONS, PosedProblem, groundwork, needs_solution
from svmstudio.analysis.worked.results import multiplier_vector, written_intercept
from svmstudio.analysis.worked.statement import statement
from svmstudio.analysis.worked.working import WorkedAnswer
from svmstudio.core.errors import DataError, SettingError
from svmstudio.core.exact.problem import ExactProblem
from svmstudio.core.formulations.base import CostForm
from svmstudio.core.model import Machine
from svmstudio.project.machines import binary_project
from svmstudio.project.notation import in_notation
from svmstudio.project.project import Project
from svmstudio.project.sheet_questions import ON_THE_KERNEL, QuestionName

MOST_POINTS = 25
MOST_FEATURES = 20
UNTITLED = "Support vector machines"


def question_sheet(project: Project, machine: Machine | None = None) -> Worksheet:
    """Return the problem and its questions.

    Nothing depends on the solution, unless the questions start from multipliers that they do not ask for. Those are
    then given, if `machine`, the project's fit, is.
    """
    formulation = project.settings.formulation
    if not isinstance(formulation, CostForm):
        # Only the solution tells which problem with a cost is the equivalent one.
        raise SettingError(f"There is no question sheet for {formulation.title}. State the trade-off as a cost C.")
    posed = _posed(project, machine)
    items = tuple(line(QUESTIONS[name].wording(posed)) for name in project.view.questions.asked)
    return _sheet(posed, "Questions", [SectionHeading(("Questions",)), QuestionList(items)])


def answer_sheet(project: Project, machine: Machine) -> Worksheet:
    """Return the worked solution. `machine` is the fit of this project."""
    posed = _posed(project, machine)
    blocks = list(_rounding_remark(posed))
    for number, (name, answers) in enumerate(_answers(posed).items(), 1):
        if answers:
            blocks.append(SectionHeading(line(f"{number}. {answers[-1].heading}")))
            if name in ("kernel-values", "smo", "classify"):
                blocks.append(paragraph(QUESTIONS[name].wording(posed), lead="Question."))
            blocks += [block for answer in answers for block in answer.blocks]
    return _sheet(posed, "Worked solution", blocks)


def final_answers(project: Project, machine: Machine) -> QuestionList:
    """Return each question's result, without the working."""
    items = (
        _result_line(answers[-1]) if answers else "There is no solution."
        for answers in _answers(_posed(project, machine)).values()
    )
    respelled = _in_notation(QuestionList(tuple(map(line, items))), project)
    assert isinstance(respelled, QuestionList)
    return respelled


def shows_solution(project: Project) -> bool:
    """Return whether any of the project's questions is about the optimum."""
    return any(map(needs_solution, project.view.questions.asked))


def check_size(project: Project) -> None:
    """Raise DataError if there are too many points or features for a sheet, or too few points, or the task has none.

    Of several classes, only the points of the sheet's machine count.
    """
    training = binary_project(project).data.training
    if training.task == "novelty":
        raise DataError("A worked solution needs classes or a regression. There is none for novelty detection.")
    if len(training) > MOST_POINTS or training.p > MOST_FEATURES:
        problem = f"the machine {binary_title(project)}" if project.data.is_multiclass else "this problem"
        raise DataError(
            f"A worked solution takes up to {MOST_POINTS} points with up to {MOST_FEATURES} features, and {problem} "
            f"has {len(training):,} with {training.p:,}. Use fewer, or start from a new exercise."
        )
    if training.task == "classify" and len(set(training.y)) < 2:
        raise DataError("A worked solution needs a point of each class. Add some, or start from a new exercise.")
    if not len(training):
        raise DataError("A worked solution needs points. Add some, or start from a new exercise.")


def _result_line(answer: WorkedAnswer) -> str:
    if answer.heading.endswith("?"):
        return f"{answer.heading} {answer.result[0].upper()}{answer.result[1:]}."
    return f"{answer.heading}: {answer.result}."


def _posed(project: Project, machine: Machine | None) -> PosedProblem:
    check_size(project)
    settings = project.settings
    # A formulation without a cost is stated as the problem with a cost that has the same solution.
    if not isinstance(settings.formulation, CostForm):
        cost_form = machine.solution.cost_form if machine and machine.solution else settings.cost_form
        settings = replace(settings, formulation=cost_form)
    return PosedProblem(project, ExactProblem.of(project.data, settings, settings.cost_form.dual_cost), machine)


def _given(posed: PosedProblem) -> set[QuestionName]:
    """Return the questions whose answers are a part of the problem, because later ones are asked and they are not."""
    asked = set(posed.project.view.questions.asked)
    if not posed.machine or asked & {"support", "multipliers"}:
        return set()
    needed = {earlier for name in asked for earlier in groundwork(name)}
    return (needed & {"support", "multipliers", "function"}) - asked


def _answers(posed: PosedProblem) -> dict[QuestionName, list[WorkedAnswer]]:
    """Return each question's answer, after any that it needs and that are neither given nor asked for earlier.

    Where there is no hard margin, the first question about the solution gets the proof, and the others get nothing.
    """
    done = _given(posed)
    answers: dict[QuestionName, list[WorkedAnswer]] = {}
    for name in posed.project.view.questions.asked:
        if posed.machine and posed.is_infeasible and needs_solution(name):
            is_proved = any(map(needs_solution, answers))
            answers[name] = [] if is_proved else [infeasibility_answer(posed.problem, posed.machine)]
            continue
        steps = [*(earlier for earlier in groundwork(name) if earlier not in done), name]
        answers[name] = [QUESTIONS[step].answer(posed) for step in steps]
        done.update(steps)
    return answers


def _given_values(posed: PosedProblem) -> Iterator[SheetBlock]:
    if given := _given(posed):
        if posed.is_infeasible:
            raise DataError("These questions start from the multipliers, and this problem has no hard margin.")
        intercept = (
            f", and $β₀ = {written_intercept(posed.working.found, posed.working.numbers)}$"
            if "function" in given
            else ""
        )
        rounded = "" if posed.working.numbers.exact else f", to {DIGITS} significant digits"
        multipliers = multiplier_vector(posed.working)
        yield paragraph(f"In the table’s order, the optimal multipliers are ${multipliers}${intercept}{rounded}.")


def _rounding_remark(posed: PosedProblem) -> Iterator[SheetBlock]:
    if shows_solution(posed.project) and not posed.is_infeasible and not posed.working.numbers.exact:
        yield paragraph(
            f"The results below are rounded, because {posed.working.why_rounded}. They have {DIGITS} significant "
            "digits, and come from unrounded numbers: working from the rounded ones may change the last digits."
        )


def _equivalence(posed: PosedProblem) -> Iterator[SheetBlock]:
    """Yield a paragraph if the problem that is worked is not the one that was stated."""
    solution = posed.machine.solution if posed.machine else None
    if solution and (values := equivalent_values(solution)):
        stated = posed.project.settings.formulation
        yield Paragraph(
            (
                f"{stated.title} with {' and '.join(stated.summary())} has the same solution as "
                f"{solution.cost_form.title} with {values}. This sheet shows that equivalent problem.",
            )
        )


def _sheet(posed: PosedProblem, kind: str, body: Iterable[SheetBlock]) -> Worksheet:
    project = posed.project
    is_fitted = not set(project.view.questions.asked) <= set(ON_THE_KERNEL)
    blocks = [
        SectionHeading(("The problem",)),
        *(_equivalence(posed) if is_fitted else ()),
        *statement(posed.problem, int(project.data.test.sum()), is_fitted=is_fitted),
        *_given_values(posed),
        *body,
    ]
    return Worksheet(project.title or UNTITLED, kind, tuple(_in_notation(block, project) for block in blocks))


def _in_notation(block: SheetBlock, project: Project) -> SheetBlock:
    return with_formulas(block, lambda source: in_notation(source, project.view.notation))
