"""How the points of novelty detection look. Colour shows what the model finds, and shape what a label says."""

from dataclasses import replace

import numpy as np

from svmstudio.analysis.frame import Frame
from svmstudio.core.dataset import Dataset
from svmstudio.ui.charts.header import LegendKey
from svmstudio.ui.charts.marks import Marker, class_marker
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.theme import Theme


def draw_novelty_points(sketch: Sketch, frame: Frame, size: int) -> None:
    data = frame.project.data
    is_novel = frame.aligned(frame.solution.f) < 0 if frame.solution else np.zeros(len(data), bool)
    for label in (0, 1):
        for held_out in (True, False):
            for novel in (False, True):
                rows = (data.y == label) & (data.test == held_out) & (is_novel == novel)
                marker = novelty_marker(sketch.theme, size, novel=novel, held_out=held_out)
                marker = marker if label else replace(marker, shape="square")
                sketch.markers(frame.positions.compress(rows, axis=0), marker)


def novelty_keys(data: Dataset, theme: Theme) -> list[LegendKey]:
    keys = [
        LegendKey("normal", novelty_marker(theme, 11, novel=False)),
        LegendKey("novel", novelty_marker(theme, 11, novel=True)),
    ]
    if not data.y.all():
        keys.append(LegendKey("labelled novel", Marker("square", 11, theme.faint)))
    return keys


def novelty_marker(theme: Theme, size: float, *, novel: bool, held_out: bool = False) -> Marker:
    return replace(class_marker(theme, -1 if novel else 1, size, hollow=held_out), shape="circle")
