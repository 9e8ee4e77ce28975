"""The grid of pairs: a small picture of each machine of several classes, with its errors and support vectors."""

from dataclasses import dataclass, replace

from svmstudio.analysis.analyst import Analysis
from svmstudio.analysis.class_wording import machine_title
from svmstudio.analysis.drawing import DrawingBuilder
from svmstudio.analysis.frame import Frame
from svmstudio.analysis.pages.small_picture import MOST_ERRORS_ADDED, Picture, picture_of, viewport_of
from svmstudio.analysis.projection import median_anchor, principal_heights
from svmstudio.analysis.wording import verdict_title
from svmstudio.core.model import Machine, Model
from svmstudio.core.multiclass import Sides
from svmstudio.core.phrases import counted
from svmstudio.core.tuning.scores import guess_errors
from svmstudio.project.machines import machine_project
from svmstudio.project.project import Project
from svmstudio.project.view import View

MOST_TILES = 45
MOST_DRAWN = 400
PICTURE_SIZE = (320, 240)


@dataclass(frozen=True, eq=False)
class MachineTile:
    sides: Sides
    title: str
    picture: Picture | None
    """None unless the KKT check passed."""
    results: tuple[str, ...]
    """The errors and the support vectors, or else the verdict. Shorter wordings follow the first."""
    needs_attention: bool
    """Whether the machine has training errors, or is not solved."""


@dataclass(frozen=True, eq=False)
class MachineGrid:
    tiles: tuple[MachineTile, ...]
    heading: str
    explanation: str


def machine_grid(project: Project, model: Model, is_brief: bool = False) -> MachineGrid:
    """Return the tiles of the project's model. Of too many machines, those with the most errors are kept.

    A brief grid, for a scene, explains only what its pictures could not be read without.
    """
    machines = list(model.machines)
    kind = "each class against the rest" if model.sides[0].negative is None else "one for each pair of classes"
    heading = f"{counted(len(machines), 'machine')}, {kind}"
    if len(machines) > MOST_TILES:
        heading = f"The {MOST_TILES} of {len(machines)} machines with the most errors, then the most support vectors"
        machines = sorted(machines, key=_difficulty, reverse=True)[:MOST_TILES]
    if project.data.p == 2:
        view = View(window=Frame(Project(project.data, project.settings)).window)
        explanation = "" if is_brief else "Each machine is drawn with only its own points, and all on the same axes."
    else:
        view = View(projection="margin")
        explanation = "The horizontal axis is f, with margins at ±1. Height only spreads the points out."
    if any(machine.rows is not None and len(machine.rows) > MOST_DRAWN for machine in machines):
        explanation += (
            f" Each shows at most {MOST_DRAWN} random points, with all errors if {MOST_ERRORS_ADDED} or fewer."
        )
    if not is_brief:
        explanation += " In brackets are the errors of always guessing the machine's commoner side."
    shown = replace(project, view=replace(view, class_looks=project.looks))
    return MachineGrid(tuple(_tile(shown, machine, is_brief) for machine in machines), heading, explanation.strip())


def _difficulty(machine: Machine) -> tuple[bool, int, int]:
    solution = machine.solution
    return not machine.solved, solution.errors if solution else 0, solution.n_support if solution else 0


def _tile(project: Project, machine: Machine, is_brief: bool) -> MachineTile:
    sides = machine.sides
    solution = machine.solution
    assert sides is not None
    title = machine_title(project.data, sides)
    if not (solution and machine.solved):
        return MachineTile(sides, title, None, (verdict_title(machine),), needs_attention=True)
    frame = _frame_of(machine_project(project, sides), replace(machine, sides=None, rows=None))
    errors = counted(solution.errors, "error")
    guessed = guess_errors(frame.project.data)
    in_full, in_short = (
        (errors, errors) if is_brief else (f"{errors} (guessing: {guessed:,})", f"{errors} ({guessed:,})")
    )
    results = (
        f"{in_full}, {counted(solution.n_support, 'support vector')}",
        f"{in_short}, {solution.n_support:,} SV",
        in_short,
    )
    picture = picture_of(frame, viewport_of(frame, PICTURE_SIZE), MOST_DRAWN)
    return MachineTile(sides, title, picture, results, needs_attention=solution.errors > 0)


def _frame_of(project: Project, machine: Machine) -> Frame:
    """Return the frame of one machine's two-class project, which is solved already."""
    model = Model((machine,))
    if project.view.projection == "margin":
        return Frame.of(project, Analysis(model, heights=principal_heights(project.data, project.settings.scaling)))
    builder = DrawingBuilder(project, viewport_of(Frame(project), PICTURE_SIZE), median_anchor(project.data))
    return Frame.of(project, Analysis(model, builder.draw(machine.solution, None)))
