"""Every question that a sheet can ask, with its wording and its answer."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from svmstudio.analysis.messages import verdict_sentence
from svmstudio.analysis.worked import dual, kernel_values, new_point, results, smo_steps, validity
from svmstudio.analysis.worked.kkt_checks import checks_answer
from svmstudio.analysis.worked.support_search import support_answer
from svmstudio.analysis.worked.working import WorkedAnswer, WorkedSolution, format_for
from svmstudio.core.errors import DataError
from svmstudio.core.exact.problem import ExactProblem
from svmstudio.core.findings import Verdict
from svmstudio.core.model import Machine
from svmstudio.project.project import Project
from svmstudio.project.sheet_questions import QuestionName


@dataclass(frozen=True, eq=False)
class PosedProblem:
    """A project's problem as a sheet states it."""

    project: Project
    problem: ExactProblem
    machine: Machine | None
    """The project's fit. Without it, questions can be asked but not answered."""

    @property
    def is_classifier(self) -> bool:
        return self.problem.data.task == "classify"

    @property
    def is_infeasible(self) -> bool:
        return self.machine is not None and self.machine.verdict == Verdict.NOT_SEPARABLE

    @cached_property
    def working(self) -> WorkedSolution:
        assert self.machine is not None
        if not (self.machine.solved and self.machine.solution):
            raise DataError(verdict_sentence(self.machine))
        return WorkedSolution.of(self.project, self.machine.solution)


@dataclass(frozen=True)
class SheetQuestion:
    label: str
    """A few words, for a list to choose from."""
    wording: Callable[[PosedProblem], str]
    """It never depends on the solution."""
    answer: Callable[[PosedProblem], WorkedAnswer]
    builds_on: QuestionName | None = None
    """The question whose answer this one needs."""


def _ask_for_matrices(posed: PosedProblem) -> str:
    signed = " and the matrix $H$, where $H_{ij} = y_{i}y_{j}K_{ij}$" if posed.is_classifier else ""
    return f"Write down the kernel matrix $K${signed}."


def _ask_for_support(posed: PosedProblem) -> str:
    infeasible = " If there is no solution, show why." if posed.problem.cost is None else ""
    return (
        "Decide which points are support vectors, and write down the equations that their multipliers must meet."
        + infeasible
    )


def _ask_for_function(posed: PosedProblem) -> str:
    return f"Find {'$β$ and ' if posed.problem.settings.kernel.is_linear else ''}$β₀$, and write down $f(x)$."


def _matrices_answer(posed: PosedProblem) -> WorkedAnswer:
    problem = posed.problem
    numbers = format_for(problem, [])
    heading = "The matrices $K$ and $H$" if posed.is_classifier else "The matrix $K$"
    first_row = ", ".join(map(numbers.given, numbers.without_noise(problem.space.kernel_row(0))))
    return WorkedAnswer(heading, dual.matrices(problem, numbers), f"the first row of $K$ is $({first_row})$")


def _dual_answer(posed: PosedProblem) -> WorkedAnswer:
    # The C that meets a budget is a part of the solution.
    is_found = posed.problem.cost_form.is_budgeted and not posed.is_infeasible
    problem = posed.working.problem if is_found else posed.problem
    numbers = posed.working.numbers if is_found else format_for(problem, [])
    constraints = ", ".join(f"{label} ${formula}$" for label, formula in dual.constraints(problem, numbers))
    return WorkedAnswer("The dual problem", dual.dual_problem(problem, numbers), f"maximise $L_{{D}}$ {constraints}")


QUESTIONS: dict[QuestionName, SheetQuestion] = {
    "kernel-values": SheetQuestion(
        "Kernel values",
        lambda posed: kernel_values.ask_for_values(posed.problem),
        lambda posed: kernel_values.values_answer(posed.problem),
    ),
    "validity": SheetQuestion(
        "Is the kernel valid?", lambda _: validity.WORDING, lambda posed: validity.validity_answer(posed.problem)
    ),
    "matrix": SheetQuestion("The kernel matrix", _ask_for_matrices, _matrices_answer),
    "dual": SheetQuestion(
        "The dual problem", lambda _: "Write out the dual problem, with its constraints.", _dual_answer
    ),
    "smo": SheetQuestion(
        "Steps of SMO",
        lambda posed: smo_steps.ask_for_steps(posed.project),
        lambda posed: smo_steps.steps_answer(posed.project, posed.problem),
    ),
    "support": SheetQuestion("The support vectors", _ask_for_support, lambda posed: support_answer(posed.working)),
    "multipliers": SheetQuestion(
        "The multipliers",
        lambda posed: f"Solve for the multipliers ${'μ' if posed.is_classifier else 'a = μ − μ^{*}'}$.",
        lambda posed: results.multipliers_answer(posed.working),
        "support",
    ),
    "function": SheetQuestion(
        "The function f", _ask_for_function, lambda posed: results.function_answer(posed.working), "multipliers"
    ),
    "width": SheetQuestion(
        "The margin’s width",
        lambda posed: "Find the margin’s full width, $2/‖β‖$." if posed.is_classifier else "Find $‖β‖$.",
        lambda posed: results.width_answer(posed.working),
        "multipliers",
    ),
    "points": SheetQuestion(
        "f at each point",
        lambda posed: f"Find $f$ at each point{'' if posed.problem.cost is None else ', and its slack $ξ$'}.",
        lambda posed: results.points_answer(posed.working),
        "function",
    ),
    "kkt": SheetQuestion(
        "The KKT conditions",
        lambda _: "Check each KKT condition.",
        lambda posed: checks_answer(posed.working),
        "points",
    ),
    "classify": SheetQuestion(
        "Classify a new point",
        lambda posed: new_point.ask_for_prediction(posed.project),
        lambda posed: new_point.prediction_answer(posed.working),
        "function",
    ),
}


def needs_solution(name: QuestionName) -> bool:
    return name == "support" or QUESTIONS[name].builds_on is not None


def groundwork(name: QuestionName) -> list[QuestionName]:
    """Return every question whose answer this one needs, the earliest first."""
    earlier = QUESTIONS[name].builds_on
    return [*groundwork(earlier), earlier] if earlier else []
