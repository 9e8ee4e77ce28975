"""The layers that show probabilities: the shading, its contour and legend, and the remarks that go with them."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QColor

from svmstudio.analysis.frame import Frame
from svmstudio.analysis.probabilities import probabilities_of, sigmoid_of, threshold_of, threshold_text
from svmstudio.analysis.probability_analyst import ProbabilityStatus
from svmstudio.analysis.probability_picture import EVEN_ODDS, ProbabilityPicture, axes_of, picture_of_margin_view
from svmstudio.analysis.projection import Layout
from svmstudio.core.numbers import show
from svmstudio.ui.charts.header import ColourRamp, LegendKey
from svmstudio.ui.charts.marks import Stroke
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.theme import Theme

# The share of a class's own colour in the shading where that class is certain.
CERTAIN_TINT = 0.42
STATUS_TEXTS = {
    ProbabilityStatus.UPDATING: "Updating the probabilities…",
    ProbabilityStatus.CANCELLED: "No probabilities: cancelled",
    ProbabilityStatus.FAILED: "No probabilities",
}


def picture_of(frame: Frame, sketch: Sketch) -> ProbabilityPicture | None:
    """Return the picture for the present axes, which may be behind."""
    shown = probabilities_of(frame)
    if not (shown and shown.calibration):
        return None
    if frame.layout is Layout.MARGIN and sigmoid_of(frame) and frame.has_positions:
        return picture_of_margin_view(frame.project, shown.calibration, sketch.mapping.viewport)
    return shown.picture if shown.picture and shown.picture.axes == axes_of(frame.project) else None


def draw_shading(sketch: Sketch, frame: Frame, picture: ProbabilityPicture) -> None:
    colours = _shades(picture, sketch.theme.paper, _class_colours(frame, sketch.theme))
    sketch.image(colours, picture.window, smooth=True)


def draw_contour(sketch: Sketch, picture: ProbabilityPicture | None) -> None:
    if picture:
        sketch.curve(picture.contour, _contour_stroke(sketch.theme))


def legend_keys(frame: Frame, theme: Theme) -> list[LegendKey]:
    """Return the keys of the shading and the contour. They do not depend on the calibration, so the plot stays put."""
    project = frame.project
    if not _has_keys(frame):
        return []
    colours = [theme.tint(colour, CERTAIN_TINT) for colour in _class_colours(frame, theme)]
    if project.data.is_multiclass:
        ramp = LegendKey(f"P(class) from 1/{len(colours)} to 1", ColourRamp((theme.paper, colours[0])))
    else:
        ramp = LegendKey("P(+1) from 0 to 1", ColourRamp((colours[0], theme.paper, colours[1])))
    contour = LegendKey("threshold" if project.threshold else f"P = {show(EVEN_ODDS)}", _contour_stroke(theme))
    return [ramp, contour] if "field" in project.view.layers else [contour]


def status_text(frame: Frame, of_solution: str) -> str:
    """Return the canvas's warning: that on the solution if there is one, and otherwise that on the probabilities."""
    shown = probabilities_of(frame)
    is_solved = frame.model and frame.model.solved
    return STATUS_TEXTS.get(shown.status, "") if shown and is_solved and not of_solution else of_solution


def remarks(frame: Frame, picture: ProbabilityPicture | None) -> list[str]:
    """Return that a threshold is in force, which no layer hides, or that the shading is not what its key says."""
    if threshold := threshold_of(frame):
        return [f"Threshold: {threshold_text(threshold.level)}"]
    is_shaded = "field" in frame.project.view.layers and bool(frame.shown.solution or frame.tally)
    return ["The shading is not by probability"] if _has_keys(frame) and is_shaded and not picture else []


def _has_keys(frame: Frame) -> bool:
    return frame.project.has_probabilities and frame.layout is not Layout.PROJECTION


def _contour_stroke(theme: Theme) -> Stroke:
    return Stroke(theme.accent, 2.2, (7, 5))


def _class_colours(frame: Frame, theme: Theme) -> tuple[str, ...]:
    return tuple(map(theme.of_look, frame.project.looks))


@lru_cache(maxsize=2)
def _shades(picture: ProbabilityPicture, paper: str, class_colours: tuple[str, ...]) -> NDArray[np.uint32]:
    """Return the colours of the cells. Each class tints a cell by how far it is above an equal share."""
    background, *colours = (np.array(QColor(colour).getRgb())[:3] for colour in (paper, *class_colours))
    equal_share = 1 / len(colours)
    excess = (picture.probabilities.astype(np.float32) - equal_share).clip(min=0) / (1 - equal_share)
    blend = background + CERTAIN_TINT * excess @ (np.array(colours) - background)
    red, green, blue = np.moveaxis(np.rint(blend).astype(np.uint32), -1, 0)
    return np.asarray(0xFF000000 | red << 16 | green << 8 | blue, dtype=np.uint32)
