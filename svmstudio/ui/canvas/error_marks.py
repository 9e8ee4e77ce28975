"""The marks on the points that the model, or cross-validation, misclassifies."""

from dataclasses import dataclass, replace

import numpy as np

from svmstudio.analysis.frame import Frame
from svmstudio.core.metrics import predicted_classes
from svmstudio.ui.charts.header import LegendKey
from svmstudio.ui.charts.marks import Marker, Stroke
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.theme import Theme


@dataclass(frozen=True)
class ErrorMarks:
    points: tuple[int, ...]
    """The numbers of the marked points."""
    title: str
    """What a legend calls them."""

    def draw(self, sketch: Sketch, frame: Frame) -> None:
        sketch.markers(frame.positions[frame.project.data.rows_of(self.points)], _marker(sketch.theme))


def draw_misclassified(sketch: Sketch, frame: Frame) -> None:
    """Mark the training and test points that are on the wrong side of the drawn boundary, if that layer is on."""
    data = frame.project.data
    if "errors" in frame.project.view.layers and data.task == "classify" and frame.solution:
        f = frame.aligned(frame.solution.f)
        sketch.markers(frame.positions[~np.isnan(f) & (predicted_classes(f) != data.y)], _marker(sketch.theme))


def error_key(title: str, theme: Theme) -> LegendKey:
    return LegendKey(title, replace(_marker(theme), size=15))


def _marker(theme: Theme) -> Marker:
    return Marker("diamond", 24, stroke=Stroke(theme.bad, 1.8))
