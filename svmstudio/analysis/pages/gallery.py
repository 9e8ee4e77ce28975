"""The gallery's small pictures."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from svmstudio.analysis.analyst import Analyst, Request
from svmstudio.analysis.drawing import Drawing, margin_drawing
from svmstudio.analysis.frame import Frame
from svmstudio.analysis.viewport import Viewport
from svmstudio.analysis.wording import VERDICT_TITLES
from svmstudio.core.arrays import Mask, Matrix, Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import DataError
from svmstudio.core.metrics import Confusion, regression_errors
from svmstudio.core.model import Model, Solution, Verdict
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
    viewport: Viewport
    drawing: Drawing
    positions: Matrix
    """Of all the points, or of a sample if there are many."""
    labels: Vector
    test: Mask


@dataclass(frozen=True, eq=False)
class Tile:
    exhibit: Preset
    picture: Picture | None
    """None unless the KKT check passed."""
    result: str
    """The training score, then the test score if there is one; else the verdict."""
    remark: str
    stationary: bool = False


@dataclass(frozen=True, eq=False)
class Gallery:
    project: Project
    tiles: tuple[Tile, ...]
    progress: float


def fit_gallery(project: Project, cancelled: Callable[[], bool] | None = None) -> Iterator[Gallery]:
    """Yield the gallery after each model. With too many features to draw, each model has its exact margin view."""
    from svmstudio.core.verdicts import missing_points

    data = project.data
    if missing := missing_points(data):
        raise DataError(missing.message)
    view = View(frozenset({"truth"}), "features" if is_drawn_whole(data) else "margin", truth=project.view.truth)
    shown = presets_for(data, project.settings)
    patience = TimeLimit(len(data), cancelled)
    tiles = []
    for exhibit in shown:
        patience.renew()
        frame = _solved(Project(data, exhibit.settings, view), patience)
        if patience.cancelled:
            return
        tiles.append(_tile(exhibit, frame))
        yield Gallery(project, tuple(tiles), len(tiles) / len(shown))


def _solved(project: Project, patience: TimeLimit) -> Frame:
    request = Request(project, _viewport(Frame(project)))
    return Frame.of(project, Analyst().analyse(request, patience))


def _viewport(frame: Frame) -> Viewport:
    return Viewport.showing(frame.window, *PICTURE_SIZE, equal=frame.has_equal_axes)


def _tile(exhibit: Preset, frame: Frame) -> Tile:
    data = frame.project.data
    model = frame.model
    solution = frame.current_solution
    assert model is not None
    if not solution:
        return Tile(exhibit, None, VERDICT_TITLES[model.verdict], _failure(model))
    viewport = _viewport(frame)
    drawing = frame.drawing or margin_drawing(frame.layout, viewport, exhibit.settings.epsilon)
    rows = np.random.default_rng(0).permutation(len(data))[:MOST_DRAWN]
    labels = data.y[rows] if data.task == "classify" else np.ones(len(rows))
    picture = Picture(viewport, drawing, frame.positions[rows], labels, data.test[rows])
    result = " | ".join(_score(data, solution, part) for part in (~data.test, data.test) if part.any())
    remark = f"Support vectors: {solution.n_support:,}. {model.message}"
    return Tile(exhibit, picture, result, remark, model.verdict is Verdict.STATIONARY)


def _failure(model: Model) -> str:
    return (
        "It took too long, and was given up. Apply it to keep trying." if "resume" in model.remedies else model.message
    )


def _score(data: Dataset, solution: Solution, rows: Mask) -> str:
    y = data.y[rows]
    f = solution.f[rows]
    if data.task == "classify":
        return f"{Confusion.of(y, f).accuracy:.1%}"
    errors = regression_errors(y, f)
    return show(errors.root_mean_squared if errors else None, 3)
