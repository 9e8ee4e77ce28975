"""A small picture of a solved model, for the tiles of the gallery and of the grid of machines."""

from dataclasses import dataclass

import numpy as np

from svmstudio.analysis.drawing import Drawing, frontier_drawing, margin_drawing
from svmstudio.analysis.frame import Frame
from svmstudio.analysis.pages.sampling import some_rows
from svmstudio.analysis.viewport import Viewport
from svmstudio.core.arrays import Indices, Mask, Matrix
from svmstudio.core.findings import State
from svmstudio.core.metrics import predicted_classes
from svmstudio.project.class_looks import ClassLook

# A sample holds all the errors if there are at most this many. More would make the model look worse than it is.
MOST_ERRORS_ADDED = 40


@dataclass(frozen=True, eq=False)
class Picture:
    """The arrays hold all the points, or a sample if there are many."""

    viewport: Viewport
    drawing: Drawing
    looks: tuple[ClassLook, ...]
    positions: Matrix
    classes: Indices
    """Indices into `looks`."""
    test: Mask
    is_support: Mask
    is_wrong: Mask
    """Misclassified training points."""


def viewport_of(frame: Frame, size: tuple[int, int]) -> Viewport:
    return Viewport.showing(frame.window, *size, equal=frame.has_equal_axes)


def picture_of(frame: Frame, viewport: Viewport, most_points: int) -> Picture:
    """Return the picture of a frame that is solved. Of too many points it holds a random sample."""
    data = frame.project.data
    looks = frame.project.looks
    classes = data.y if data.task == "classify" else np.ones(len(data), np.int64)
    if data.task == "novelty" and frame.solution:
        # As on the canvas, colour shows what the model finds.
        looks = tuple(look._replace(shape="circle") for look in looks)
        classes = predicted_classes(frame.solution.f)
    states = frame.tally.states if frame.tally else frame.states
    is_wrong = states == State.MISCLASSIFIED
    is_support = np.isin(states, (State.FREE, State.BOUND, State.MISCLASSIFIED))
    errors = np.flatnonzero(is_wrong)
    rows = some_rows(len(data), most_points, errors if len(errors) <= MOST_ERRORS_ADDED else errors[:0])
    points = frame.positions[rows], classes[rows], data.test[rows], is_support[rows], is_wrong[rows]
    return Picture(viewport, _drawing(frame, viewport), looks, *points)


def _drawing(frame: Frame, viewport: Viewport) -> Drawing:
    solution = frame.solution
    if frame.layout.shows_features or not solution:
        return frame.drawing or Drawing()
    if frame.project.data.task == "novelty":
        return frontier_drawing(solution, viewport)
    return margin_drawing(frame.layout, viewport, solution.cost_form.tube)
