"""What a scene can ask for, and the marking of a typed answer against the model itself.

A quantity is written as its name and then any point numbers, as in "width" or "kernel 2 5".
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import SupportsFloat

import numpy as np

from svmstudio.analysis.frame import Frame, FrameStatus
from svmstudio.analysis.frontier import rho_interval, rho_of
from svmstudio.core.arrays import Matrix, Vector
from svmstudio.core.errors import DataError, SettingError, StudioError
from svmstudio.core.exact.typed_number import TypedNumber
from svmstudio.core.findings import State
from svmstudio.core.metrics import predicted_classes
from svmstudio.core.model import Solution
from svmstudio.core.numbers import show
from svmstudio.project.notation import in_notation
from svmstudio.project.project import Project
from svmstudio.project.scenes import CHOICE_LETTERS, Question

# An exact answer such as 1/3 is compared with a float that is good to about 1e-8.
SOLVER_TOLERANCE = 1e-7
# A value below this is what rounding leaves of an exact 0.
ROUNDING_NOISE = 1e-10
# A wrong answer this near, in proportion, is probably a matter of rounding.
NEAR_MISS_SHARE = 0.05
# Point numbers of up to this many digits are safely within a 64-bit integer.
MOST_DIGITS = 16


@dataclass(frozen=True)
class SolvedProject:
    """A solved project, from which quantities are read."""

    project: Project
    solution: Solution

    def at_training_row(self, values: Vector, row: int) -> float:
        if self.project.data.test[row]:
            raise DataError(f"Point {self.project.data.ids[row]} is held out, so it is not part of the fit.")
        return float(values[row])

    def unique_mu(self) -> Vector:
        if self.solution.mu_unique is False:
            raise DataError("The multipliers are not unique here, so this has no single answer.")
        return self.solution.mu

    def norm(self) -> float:
        if not self.solution.norm:
            raise DataError("This model has no margin to measure.")
        return self.solution.norm

    def half_width(self) -> float:
        self.check_has_margin()
        return 1 / self.norm()

    def margin(self, row: int) -> float:
        self.check_has_margin()
        return float(self.project.data.targets[row] * self.solution.f[row])

    def check_has_margin(self) -> None:
        if self.project.data.task == "novelty":
            raise DataError("Novelty detection has a frontier, and no margin.")

    def rho(self) -> float:
        if self.project.data.task != "novelty":
            raise DataError("The threshold ρ belongs to novelty detection.")
        return rho_of(self.solution)

    def cost(self) -> float:
        if not self.solution.cost_form.has_trade_off or math.isinf(self.solution.cost):
            raise DataError("This model has no cost C.")
        return self.solution.cost

    def tube(self) -> float:
        if self.project.data.task != "regress":
            raise DataError("Only a regression has a tube.")
        return self.solution.cost_form.tube

    def weight(self, feature: int) -> float:
        weights = self.solution.weights
        if weights is None or feature >= len(weights):
            raise DataError("This model has no such weight. A weight needs the linear kernel and its own feature.")
        return float(weights[feature])

    def kernel(self, first: int, second: int) -> float:
        settings = self.project.settings
        points = settings.fitted_space(self.project.data.points(np.array([first, second])))
        return float(settings.kernel.matrix(points[:1], points[1:])[0, 0])

    def test_errors(self) -> int:
        data = self.project.data
        if data.task == "regress" or not data.test.any():
            raise DataError("Test errors need labels, and some points held out.")
        if self.project.threshold:
            raise DataError("This question counts errors by the sign of f. Reset the threshold first.")
        return int(np.count_nonzero((predicted_classes(self.solution.f) != data.y)[data.test]))

    def probe(self) -> Matrix:
        if self.project.view.probe is None:
            raise DataError("This needs the probe. Put it on the canvas first.")
        return np.array([self.project.view.probe])

    def line_distances(self) -> Vector:
        """Return every row's signed distance from the first line of the user's own."""
        lines = self.project.view.candidates
        if not lines or not any(lines[0].weights):
            raise DataError("This needs a line of your own. Add one under Solve by hand, Your own line.")
        f: Vector = self.project.data.points() @ np.array(lines[0].weights) + lines[0].intercept
        return f / math.hypot(*lines[0].weights)


@dataclass(frozen=True)
class AskedQuantity:
    title: str
    read: Callable[..., SupportsFloat]
    """Takes a SolvedProject, and then a row for each point."""
    points: int = 0
    """How many point numbers follow the name."""
    is_count: bool = False


QUANTITIES = {
    "width": AskedQuantity("The margin's full width 2/‖β‖", lambda solved: 2 * solved.half_width()),
    "half_width": AskedQuantity("The margin's half-width 1/‖β‖", SolvedProject.half_width),
    "norm": AskedQuantity("‖β‖", SolvedProject.norm),
    "intercept": AskedQuantity("The intercept β₀", lambda solved: solved.solution.intercept),
    "rho": AskedQuantity("The threshold ρ of one class", SolvedProject.rho),
    "cost": AskedQuantity("The C that a ν or a budget amounts to", SolvedProject.cost),
    "tube": AskedQuantity("The ε that a ν amounts to", SolvedProject.tube),
    "weight_1": AskedQuantity("The first weight in β", lambda solved: solved.weight(0)),
    "weight_2": AskedQuantity("The second weight in β", lambda solved: solved.weight(1)),
    "objective": AskedQuantity("The primal objective", lambda solved: solved.solution.primal_objective),
    "dual": AskedQuantity("The dual objective Lᴅ", lambda solved: solved.solution.dual_objective),
    "support": AskedQuantity(
        "The number of support vectors", lambda solved: np.count_nonzero(solved.unique_mu()), is_count=True
    ),
    "free": AskedQuantity(
        "The number of free support vectors",
        lambda solved: np.count_nonzero(solved.unique_mu()[solved.solution.states == State.FREE]),
        is_count=True,
    ),
    "errors": AskedQuantity("The number of training errors", lambda solved: solved.solution.errors, is_count=True),
    "test_errors": AskedQuantity("The number of test errors", SolvedProject.test_errors, is_count=True),
    "total_slack": AskedQuantity("The total slack Σξ", lambda solved: solved.solution.slack.sum()),
    "mu": AskedQuantity(
        "A point's multiplier μ", lambda solved, row: solved.at_training_row(solved.unique_mu(), row), 1
    ),
    "slack": AskedQuantity(
        "A point's slack ξ", lambda solved, row: solved.at_training_row(solved.solution.slack, row), 1
    ),
    "f": AskedQuantity("f at a point", lambda solved, row: solved.solution.f[row], 1),
    "margin": AskedQuantity("A point's margin y·f", SolvedProject.margin, 1),
    "distance": AskedQuantity(
        "A point's signed distance f/‖β‖", lambda solved, row: solved.solution.f[row] / solved.norm(), 1
    ),
    "kernel": AskedQuantity("The kernel of two points", SolvedProject.kernel, 2),
    "probe": AskedQuantity("f at the probe", lambda solved: solved.solution.function(solved.probe())[0]),
    "line_distance": AskedQuantity(
        "A point's signed distance from your line", lambda solved, row: solved.line_distances()[row], 1
    ),
    "line_clearance": AskedQuantity(
        "The distance from your line to the nearest point",
        lambda solved: np.abs(solved.line_distances()[~solved.project.data.test]).min(),
    ),
}


@dataclass(frozen=True)
class AnswerMark:
    is_right: bool
    words: str


def parse_quantity(quantity: str) -> tuple[str, list[int]]:
    """Return a quantity's name and its point numbers."""
    name, *numbers = quantity.split() or [""]
    if name not in QUANTITIES:
        raise SettingError(f"The question asks for “{name[:40]}”, which is unknown. Choose another in the scene.")
    wanted = QUANTITIES[name].points
    if len(numbers) != wanted or not all(number.isdecimal() and len(number) <= MOST_DIGITS for number in numbers):
        noun = "point number" if wanted == 1 else "point numbers"
        raise SettingError(f"This question needs {wanted} {noun}.")
    return name, [int(number) for number in numbers]


def asked_problem(frame: Frame) -> tuple[Project, Solution]:
    """Return what a question is about: of several classes, the chosen machine.

    A scene that was captured while solving by hand asks about the state after its steps.
    """
    if frame.shows_whole_model:
        raise DataError("A question is about one machine. Choose one of them first.")
    shown = frame.shown
    if shown.solution and frame.is_unfinished and not frame.is_behind:
        scenes = frame.project.scenes
        if scenes and not scenes[frame.project.scene].state_at(frame.project.step).view.shown_steps:
            raise DataError("The question is about the solution. Finish the steps of SMO, or close their view.")
        return shown.project, shown.solution
    if not shown.current_solution:
        raise DataError("There is no solution to read the answer from.")
    return shown.project, shown.current_solution


def rows_named(project: Project, numbers: Sequence[int]) -> list[int]:
    """Return the rows of these points, in the order in which they are named."""
    for number in numbers:
        if number not in project.data.ids:
            raise DataError(f"There is no point {number}.")
    return [int(project.data.rows_of([number])[0]) for number in numbers]


def value_of(quantity: str, project: Project, solution: Solution) -> float:
    """Return the quantity, or raise a StudioError that says why this model does not have it."""
    name, numbers = parse_quantity(quantity)
    rows = rows_named(project, numbers)
    value = float(QUANTITIES[name].read(SolvedProject(project, solution), *rows))
    if not math.isfinite(value):
        raise DataError("The answer is too large to work out.")
    return value


def show_answer(value: float) -> str:
    return show(0 if abs(value) < ROUNDING_NOISE else value)


def answer_in_words(question: Question, frame: Frame) -> str:
    """Return a sentence with the answer, hidden or not, or with the reason why there is none."""
    if question.choices:
        return f"The answer is {CHOICE_LETTERS[question.correct]}."
    if frame.revealed().status is FrameStatus.UPDATING:
        return "Solving…"
    try:
        return f"The answer is {show_answer(value_of(question.quantity, *asked_problem(frame.revealed())))}."
    except StudioError as error:
        return in_notation(str(error), frame.project.view.notation)


def agrees(text: str, low: float, high: float) -> bool:
    """Return whether some value from low to high is the typed number, at the precision that was typed."""
    size = max(abs(low), abs(high))
    tolerance = Fraction(max(SOLVER_TOLERANCE * size, ROUNDING_NOISE))
    return TypedNumber.read(text).meets(Fraction(low) - tolerance, Fraction(high) + tolerance)


def mark(text: str, quantity: str, project: Project, solution: Solution) -> AnswerMark:
    """Judge a typed answer. A wrong one is never told the value."""
    value = value_of(quantity, project, solution)
    name, _ = parse_quantity(quantity)
    typed = float(TypedNumber.read(text).value)
    low, high = solution.intercept_interval if name == "intercept" else (value, value)
    if name == "rho":
        low, high = rho_interval(solution)
    if QUANTITIES[name].is_count:
        return AnswerMark(typed == value, "Right." if typed == value else "That is not the right number. Try again.")
    if agrees(text, low, high):
        if show(low) != show(high):
            return AnswerMark(True, f"Right: anything from {show(low)} to {show(high)} is optimal.")
        return AnswerMark(True, "Right." if show(typed) == show_answer(value) else f"Right: {show_answer(value)}.")
    if typed and agrees(text, -high, -low):
        return AnswerMark(False, "Not quite: check the sign.")
    if name == "width" and agrees(text, value / 2, value / 2):
        return AnswerMark(False, "That is half the width: it reaches only from the boundary to one margin.")
    if name == "half_width" and agrees(text, 2 * value, 2 * value):
        return AnswerMark(False, "That is the full width: the half-width reaches from the boundary to one margin.")
    if abs(typed - value) <= NEAR_MISS_SHARE * abs(value):
        return AnswerMark(False, "Close. Check the last digit: a whole number or a fraction must be exact.")
    return AnswerMark(False, "That is not right. Try again.")
