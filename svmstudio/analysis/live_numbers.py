"""The numbers in a scene's words, which are read from the frame each time that it changes.

One is written as a name, any point numbers and perhaps a format: "width", "mu 1:fraction" or "f 7:2".
With "given" before it, it stays in sight while the answer is hidden.
"""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from svmstudio.analysis import scenes
from svmstudio.analysis.facts import MOST_WEIGHTS_LISTED
from svmstudio.analysis.frame import Frame, FrameStatus
from svmstudio.analysis.probabilities import is_calibrating, row_probabilities
from svmstudio.analysis.questions import (
    QUANTITIES,
    ROUNDING_NOISE,
    SOLVER_TOLERANCE,
    SolvedProject,
    asked_problem,
    rows_named,
)
from svmstudio.core.errors import DataError, SettingError, StudioError
from svmstudio.core.exact.rationals import show_exactly
from svmstudio.core.findings import State
from svmstudio.core.numbers import show, show_fixed
from svmstudio.project.project import Project

LIVE_NUMBER = re.compile(r"\{\{([a-z][^{}\n]{0,80})\}\}")
_PARTS = re.compile(r"(given +)?(\w+)((?: +[0-9]{1,16})*) *(?:: *(fraction|[0-9]) *)?")
LARGEST_DENOMINATOR = 200
WITHHELD = "?"
AWAITED = "…"
UNDEFINED = "—"


@dataclass(frozen=True)
class NumberSource:
    title: str
    read: Callable[..., object]
    """Takes what `needs` names, and then a row for each point. It returns a number or a vector."""
    needs: Literal["project", "solution", "frame"] = "project"
    points: int = 0
    is_secret: bool = False
    """Whether it would give a hidden answer away."""


def _parameter(name: str, project: Project) -> float:
    values = project.settings.kernel.values | project.settings.formulation.values
    if name not in values:
        raise DataError("This model has no such parameter.")
    return values[name]


def _coordinate(axis: int, project: Project, row: int) -> float:
    if axis >= project.data.p:
        raise DataError("These points have only one feature.")
    return float(project.data.point(row)[project.view.axes[axis] if project.data.p > 1 else 0])


def _line(index: int, project: Project) -> float:
    if not project.view.candidates:
        raise DataError("This needs a line of your own.")
    line = project.view.candidates[0]
    return (line.intercept, *line.weights)[index]


def _probe_from_line(project: Project) -> float:
    if project.view.probe is None:
        raise DataError("This needs the probe. Put it on the canvas first.")
    weights = np.array([_line(1, project), _line(2, project)])
    return float((weights @ project.view.probe + _line(0, project)) / np.hypot(*weights))


def _weights(solved: SolvedProject) -> ArrayLike:
    if solved.solution.weights is None:
        raise DataError("Weights need the linear kernel.")
    return solved.solution.weights


def _probability(frame: Frame, row: int) -> float:
    if not frame.project.has_probabilities:
        raise DataError("Turn probabilities on first.")
    data = frame.project.data
    return float(row_probabilities(frame)[row, data.y[row] if data.is_multiclass else 1])


def _of_whole_model(name: str, frame: Frame) -> int:
    """Return a count for several machines together."""
    tally = frame.tally
    data = frame.analysed_data
    if not tally:
        raise DataError("There is no solution.")
    if name == "test_errors" and not data.test.any():
        raise DataError("Test errors need some points held out.")
    counted = {
        "support": tally.supports,
        "errors": tally.states == State.MISCLASSIFIED,
        "test_errors": (tally.predicted != data.y) & data.test,
    }
    return int(np.count_nonzero(counted[name]))


_COUNTS_OF_WHOLE_MODEL = ("support", "errors", "test_errors")
_INDEPENDENT_OF_SOLUTION = ("kernel", "line_distance", "line_clearance")
_PARAMETER_OF_QUANTITY = {"cost": "cost", "tube": "epsilon"}
_of_solution = partial(NumberSource, needs="solution", is_secret=True)
NUMBERS = {
    **{
        name: NumberSource(each.title, each.read, "solution", each.points, name not in _INDEPENDENT_OF_SOLUTION)
        for name, each in QUANTITIES.items()
    },
    "weights": _of_solution("The weights β", _weights),
    "dual": _of_solution("The dual objective", lambda solved: solved.solution.dual_objective),
    "with_slack": _of_solution(
        "The number of points with slack", lambda solved: np.count_nonzero(solved.solution.slack)
    ),
    "probe_distance": _of_solution(
        "The probe's signed distance", lambda solved: solved.solution.function(solved.probe())[0] / solved.norm()
    ),
    "slack_distance": _of_solution(
        "A point's distance ξ/‖β‖ from its margin",
        lambda solved, row: solved.at_training_row(solved.solution.slack, row) / solved.norm(),
        points=1,
    ),
    "probability": NumberSource(
        "A point's probability of +1 (of several classes, of its own)", _probability, "frame", 1, is_secret=True
    ),
    "gamma": NumberSource("The kernel's γ", partial(_parameter, "gamma")),
    "degree": NumberSource("The kernel's degree", partial(_parameter, "degree")),
    "nu": NumberSource("The parameter ν", partial(_parameter, "nu")),
    "epsilon": NumberSource("The tube's ε", partial(_parameter, "epsilon")),
    "exponent": NumberSource("The slack's exponent k", partial(_parameter, "slack_exponent")),
    "budget": NumberSource("The budget of slack", partial(_parameter, "budget")),
    "point": NumberSource("A point's coordinates", lambda project, row: project.data.point(row), points=1),
    "across": NumberSource("A point's horizontal coordinate", partial(_coordinate, 0), points=1),
    "up": NumberSource("A point's vertical coordinate", partial(_coordinate, 1), points=1),
    "target": NumberSource("A point's y", lambda project, row: project.data.targets[row], points=1),
    "between": NumberSource(
        "The distance between two points",
        lambda project, first, second: np.linalg.norm(project.data.point(first) - project.data.point(second)),
        points=2,
    ),
    "line_intercept": NumberSource("Your line's intercept", partial(_line, 0)),
    "line_weight_1": NumberSource("Your line's first weight", partial(_line, 1)),
    "line_weight_2": NumberSource("Your line's second weight", partial(_line, 2)),
    "probe_line_distance": NumberSource("The probe's signed distance from your line", _probe_from_line),
    "training": NumberSource("The number of training points", lambda project: project.data.training_count),
    "held_out": NumberSource("The number of test points", lambda project: project.data.test.sum()),
    "positives": NumberSource("The number of points of class +1", lambda project: (project.data.targets > 0).sum()),
    "negatives": NumberSource("The number of points of class −1", lambda project: (project.data.targets < 0).sum()),
    "classes": NumberSource("The number of classes", lambda project: len(project.data.class_names)),
    "features": NumberSource("The number of features", lambda project: project.data.p),
    "folds": NumberSource("The number of folds", lambda project: project.view.tuning.folds),
}


@dataclass(frozen=True)
class NumberRequest:
    name: str
    points: tuple[int, ...]
    is_given: bool
    format: str | None

    @classmethod
    def parse(cls, written: str) -> "NumberRequest":
        parts = _PARTS.fullmatch(written)
        if not parts or parts[2] not in NUMBERS:
            raise SettingError("There is no live number of this name and format.")
        points = tuple(map(int, parts[3].split()))
        if len(points) != (wanted := NUMBERS[parts[2]].points):
            raise SettingError(f"This takes {wanted} point {'number' if wanted == 1 else 'numbers'}.")
        return cls(parts[2], points, bool(parts[1]), parts[4])

    @property
    def quantity(self) -> str:
        """The name and the point numbers, as a question writes them."""
        return " ".join([self.name, *map(str, self.points)])


@dataclass(frozen=True)
class LiveValue:
    text: str
    is_current: bool = False
    fault: str = ""
    """Why the model has no such number."""


class LiveNumbers:
    """Reads numbers from one frame.

    While the solution is behind, a number of it is an ellipsis. That would flicker all through a drag, so with
    `follows_drawing` it is the number of the boundary that is drawn, and is not marked as current.
    With `for_speaker`, a hidden answer withholds nothing.
    """

    def __init__(self, frame: Frame, *, follows_drawing: bool = False, for_speaker: bool = False) -> None:
        self._frame = frame.revealed() if for_speaker else frame
        self._follows_drawing = follows_drawing

    def filled(self, text: str) -> str:
        """Return a plain text with the value of each live number in its place."""
        return LIVE_NUMBER.sub(lambda match: self.read(match[1]).text, text)

    def read(self, written: str) -> LiveValue:
        try:
            request = NumberRequest.parse(written)
        except SettingError as error:
            return LiveValue(f"{{{{{written}}}}}", fault=str(error))
        try:
            with np.errstate(all="ignore"):
                return self._read(request)
        except StudioError as error:
            return LiveValue(UNDEFINED, fault=str(error))

    @cached_property
    def _revealed(self) -> Frame:
        return self._frame.revealed()

    def _read(self, request: NumberRequest) -> LiveValue:
        project = self._frame.project
        source = self._source(request.name)
        scene = scenes.current(project)
        is_asked = bool(scene and scene.question and scene.question.quantity.split() == request.quantity.split())
        if self._frame.is_hidden and (is_asked or (source.is_secret and not request.is_given)):
            return LiveValue(WITHHELD)
        frame = self._revealed
        if source.needs == "project":
            is_about_sides = request.name in ("target", "positives", "negatives")
            project = self._two_sides() if is_about_sides else project
            return _value(request, source.read(project, *rows_named(project, request.points)), is_current=True)
        is_behind = frame.shown.status is FrameStatus.UPDATING and (frame.is_behind or not frame.is_unfinished)
        if source.needs == "frame":
            if is_behind or is_calibrating(frame):
                return LiveValue(AWAITED)
            return _value(request, source.read(frame, *rows_named(project, request.points)), is_current=True)
        if not is_behind:
            solved = SolvedProject(*asked_problem(frame))
        elif self._follows_drawing and (drawn := frame.shown.problem).solution:
            solved = SolvedProject(Project(drawn.data, drawn.settings, frame.shown.project.view), drawn.solution)
        else:
            return LiveValue(AWAITED)
        return _value(
            request, source.read(solved, *rows_named(solved.project, request.points)), is_current=not is_behind
        )

    def _two_sides(self) -> Project:
        if self._frame.shows_whole_model:
            raise DataError("This is about one machine. Choose one of them first.")
        return self._frame.shown.project

    def _source(self, name: str) -> NumberSource:
        """Return how to read a number. One that the user sets, such as C, needs no solution and is no secret."""
        source = NUMBERS[name]
        formulation = self._frame.project.settings.formulation
        if name in _COUNTS_OF_WHOLE_MODEL and self._frame.shows_whole_model:
            return replace(source, read=partial(_of_whole_model, name), needs="frame")
        values = vars(formulation)
        states_cost = values.get("trade_off", "cost") == "cost" and not values.get("hard_margin")
        parameter = _PARAMETER_OF_QUANTITY.get(name, "")
        if formulation.parameter(parameter) and (name != "cost" or states_cost):
            return NumberSource(source.title, partial(_parameter, parameter))
        return source


def _value(request: NumberRequest, value: object, *, is_current: bool) -> LiveValue:
    values = np.asarray(value, dtype=np.float64)
    shown = [_formatted(each, request.format) for each in values.reshape(-1)[:MOST_WEIGHTS_LISTED].tolist()]
    if values.size > MOST_WEIGHTS_LISTED:
        shown.append("…")
    return LiveValue(shown[0] if values.size == 1 else f"({', '.join(shown)})", is_current)


def _formatted(value: float, form: str | None) -> str:
    if not math.isfinite(value):
        raise DataError("This model has no such number.")
    value = 0.0 if abs(value) < ROUNDING_NOISE else value
    if form and form != "fraction":
        return show_fixed(value, int(form))
    near = Fraction(value).limit_denominator(LARGEST_DENOMINATOR)
    if form and abs(near - value) <= SOLVER_TOLERANCE * abs(value):
        return show_exactly(near)
    # A count keeps all its digits.
    return show(value, 7 if value.is_integer() else 4)
