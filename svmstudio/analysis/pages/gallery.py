"""The Gallery page: preset models fitted to the same data, each with a small picture and its scores."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from svmstudio.analysis.analyst import Analyst, Request
from svmstudio.analysis.class_wording import shown_verdict_sentence
from svmstudio.analysis.frame import Frame
from svmstudio.analysis.messages import verdict_sentence
from svmstudio.analysis.pages.small_picture import Picture, picture_of, viewport_of
from svmstudio.analysis.score_wording import guess_on_split
from svmstudio.analysis.wording import SCALING_PHRASES, verdict_title
from svmstudio.core.arrays import Mask
from svmstudio.core.errors import DataError
from svmstudio.core.findings import Verdict
from svmstudio.core.metrics import predicted_classes, regression_errors
from svmstudio.core.model import Machine
from svmstudio.core.numbers import show
from svmstudio.core.tuning.presets import Preset, presets_for
from svmstudio.core.tuning.time_limit import TimeLimit
from svmstudio.project.project import Project, is_drawn_whole
from svmstudio.project.view import View

# A picture is traced once at this size and scaled to its tile. It is fine enough for a full screen or an export.
PICTURE_SIZE = (600, 500)
MOST_DRAWN = 1500
MEASURES = {"classify": "accuracy", "regress": "RMS error", "novelty": "share flagged as novel"}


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
    projection: Literal["features", "margin"] = "features" if is_drawn_whole(data) else "margin"
    view = View(frozenset({"truth"}), projection, truth=project.view.truth, class_looks=project.looks)
    presets = presets_for(data, project.settings)
    # With several classes, each point is in about as many machines as there are classes.
    time_limit = TimeLimit(len(data) * (len(data.class_names) - 1), cancelled)
    tiles = []
    for preset in presets:
        time_limit.renew()
        frame = _solved(Project(data, preset.settings, view), time_limit)
        if time_limit.cancelled:
            return
        tiles.append(_tile(preset, frame))
        yield Gallery(project, tuple(tiles), len(tiles) / len(presets))


def _solved(project: Project, time_limit: TimeLimit) -> Frame:
    request = Request(project, viewport_of(Frame(project), PICTURE_SIZE))
    return Frame.of(project, Analyst().analyse(request, time_limit))


def _tile(preset: Preset, frame: Frame) -> Tile:
    data = frame.project.data
    machine = frame.machine
    assert machine is not None
    if not (frame.current_solution or frame.tally):
        return Tile(preset, None, verdict_title(machine), _failure(machine))
    picture = picture_of(frame, viewport_of(frame, PICTURE_SIZE), MOST_DRAWN)
    result = " | ".join(_score(frame, part) for part in (~data.test, data.test) if part.any())
    remark = f"Support vectors: {_support_count(frame):,}. {shown_verdict_sentence(frame)}"
    return Tile(preset, picture, result, remark, machine.verdict is Verdict.STATIONARY)


def _failure(machine: Machine) -> str:
    if machine.can_resume:
        return "It took too long, and was given up. Apply it to keep trying."
    return verdict_sentence(machine)


def _support_count(frame: Frame) -> int:
    if frame.tally:
        return int(np.count_nonzero(frame.tally.supports))
    return frame.solution.n_support if frame.solution else 0


def _score(frame: Frame, rows: Mask) -> str:
    data = frame.project.data
    if not frame.solution:
        return f"{np.mean(frame.predicted[rows] == data.y[rows]):.1%}"
    f = frame.solution.f[rows]
    if data.task == "regress":
        errors = regression_errors(data.y[rows], f)
        return show(errors.root_mean_squared if errors else None, 3)
    if data.task == "novelty":
        return f"{np.mean(predicted_classes(f) == 0):.1%}"
    return f"{np.mean(predicted_classes(f) == data.y[rows]):.1%}"


def explanation(gallery: Gallery) -> str:
    """Return the caption, one sentence a line, with the most important first."""
    data = gallery.project.data
    scaling = gallery.project.settings.scaling.kind
    rows = "training | test" if data.test.any() else "training"
    parts = [f"Below each: {rows} {MEASURES[data.task]}.", *filter(None, [guess_on_split(data)])]
    if not is_drawn_whole(data) and data.is_multiclass:
        parts.append("All show one projection, with the training errors crossed.")
    elif not is_drawn_whole(data):
        parts.append("The horizontal axis is each model's f(x).")
    if scaling != "none":
        parts.append(f"{SCALING_PHRASES[scaling].capitalize()}.")
    if len(data) > MOST_DRAWN:
        parts.append(f"{MOST_DRAWN:,} points are drawn.")
    if any(tile.stationary for tile in gallery.tiles):
        parts.append("*\N{NO-BREAK SPACE}Stationary: not proved optimal.")
    return "\n".join(parts)
