"""The Gallery page: preset models fitted to the same data, each with a small picture and its scores."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from svmstudio.analysis.analyst import Analyst, Request
from svmstudio.analysis.drawing import Drawing, margin_drawing
from svmstudio.analysis.frame import Frame
from svmstudio.analysis.messages import verdict_sentence
from svmstudio.analysis.viewport import Viewport
from svmstudio.analysis.wording import SCALING_PHRASES, VERDICT_TITLES
from svmstudio.core.arrays import Mask, Matrix, Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import DataError
from svmstudio.core.findings import Verdict
from svmstudio.core.metrics import Confusion, regression_errors
from svmstudio.core.model import Machine, Solution
from svmstudio.core.numbers import show
from svmstudio.core.tuning.presets import Preset, presets_for
from svmstudio.core.tuning.time_limit import TimeLimit
from svmstudio.project.project import Project, is_drawn_whole
from svmstudio.project.view import View

# A picture is traced once at this size and scaled to its tile. It is fine enough for a full screen or an export.
PICTURE_SIZE = (600, 500)
MOST_DRAWN = 1500


@dataclass(frozen=True, eq=False)
class Picture:
    """What is drawn of one model."""

    viewport: Viewport
    drawing: Drawing
    positions: Matrix
    """Of all the points, or of a sample if there are many."""
    labels: Vector
    test: Mask


@dataclass(frozen=True, eq=False)
class Tile:
    """One model of the gallery."""

    preset: Preset
    picture: Picture | None
    """None unless the KKT check passed."""
    result: str
    """The training score, then the test score if there is one; else the verdict."""
    remark: str
    stationary: bool = False
    """The kernel is indefinite, so the solution is not proved optimal."""


@dataclass(frozen=True, eq=False)
class Gallery:
    project: Project
    tiles: tuple[Tile, ...]
    progress: float


def fit_gallery(project: Project, cancelled: Callable[[], bool] | None = None) -> Iterator[Gallery]:
    """Yield the gallery after each model. With too many features to draw, each model has its exact margin view."""
    data = project.data
    if finding := project.settings.formulation.missing_points(data):
        raise DataError(verdict_sentence(Machine(Verdict.NEEDS_POINTS, finding)))
    view = View(frozenset({"truth"}), "features" if is_drawn_whole(data) else "margin", truth=project.view.truth)
    presets = presets_for(data, project.settings)
    time_limit = TimeLimit(len(data), cancelled)
    tiles = []
    for preset in presets:
        time_limit.renew()
        frame = _solved(Project(data, preset.settings, view), time_limit)
        if time_limit.cancelled:
            return
        tiles.append(_tile(preset, frame))
        yield Gallery(project, tuple(tiles), len(tiles) / len(presets))


def _solved(project: Project, time_limit: TimeLimit) -> Frame:
    request = Request(project, _viewport(Frame(project)))
    return Frame.of(project, Analyst().analyse(request, time_limit))


def _viewport(frame: Frame) -> Viewport:
    return Viewport.showing(frame.window, *PICTURE_SIZE, equal=frame.has_equal_axes)


def _tile(preset: Preset, frame: Frame) -> Tile:
    data = frame.project.data
    machine = frame.machine
    solution = frame.current_solution
    assert machine is not None
    if not solution:
        return Tile(preset, None, VERDICT_TITLES[machine.verdict], _failure(machine))
    viewport = _viewport(frame)
    drawing = frame.drawing or margin_drawing(frame.layout, viewport, preset.settings.cost_form.tube)
    rows = np.random.default_rng(0).permutation(len(data))[:MOST_DRAWN]
    labels = data.targets[rows] if data.task == "classify" else np.ones(len(rows))
    picture = Picture(viewport, drawing, frame.positions[rows], labels, data.test[rows])
    result = " | ".join(_score(data, solution, part) for part in (~data.test, data.test) if part.any())
    remark = f"Support vectors: {solution.n_support:,}. {verdict_sentence(machine)}"
    return Tile(preset, picture, result, remark, machine.verdict is Verdict.STATIONARY)


def _failure(machine: Machine) -> str:
    if machine.can_resume:
        return "It took too long, and was given up. Apply it to keep trying."
    return verdict_sentence(machine)


def _score(data: Dataset, solution: Solution, rows: Mask) -> str:
    y = data.targets[rows]
    f = solution.f[rows]
    if data.task == "classify":
        return f"{Confusion.of(y, f).accuracy:.1%}"
    errors = regression_errors(y, f)
    return show(errors.root_mean_squared if errors else None, 3)


def explanation(gallery: Gallery) -> str:
    """Return the caption, one sentence a line, with the most important first."""
    data = gallery.project.data
    scaling = gallery.project.settings.scaling.kind
    measure = "accuracy" if data.task == "classify" else "RMS error"
    rows = "training | test" if data.test.any() else "training"
    parts = [f"Below each: {rows} {measure}."]
    if not is_drawn_whole(data):
        parts.append("Across is each model's own f(x).")
    if scaling != "none":
        parts.append(f"{SCALING_PHRASES[scaling].capitalize()}.")
    if len(data) > MOST_DRAWN:
        parts.append(f"{MOST_DRAWN:,} points are drawn.")
    if any(tile.stationary for tile in gallery.tiles):
        parts.append("*\N{NO-BREAK SPACE}Stationary: not proved optimal.")
    return "\n".join(parts)
