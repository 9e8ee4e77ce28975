"""The Testing page's picture of Platt's sigmoid, with the points that it was fitted to."""

import numpy as np
from PySide6.QtCore import Qt

from svmstudio.analysis.frame import Frame
from svmstudio.analysis.probabilities import probabilities_of
from svmstudio.analysis.probability_analyst import ProbabilityStatus
from svmstudio.analysis.wording import HIDDEN
from svmstudio.core.calibration import PlattSigmoid
from svmstudio.ui.charts.header import ChartHeader, LegendKey
from svmstudio.ui.charts.marks import DASHED, Marker, Stroke, look_marker
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.pages.page_chart import PageChart
from svmstudio.ui.pages.reliability_chart import PROBABILITY_TICKS
from svmstudio.ui.theme import Theme
from svmstudio.ui.widgets import tooltip

TIP = (
    "Each training point stands at the f that it got in cross-validation: at height 1 if it is of class +1, and "
    "otherwise at 0. The sigmoid is the logistic regression of those heights on f."
)
MOST_POINTS_DRAWN = 2000
CURVE_POINTS = 200


class SigmoidChart(PageChart):
    """It is for two classes."""

    def __init__(self, theme: Theme) -> None:
        self.sigmoid: PlattSigmoid | None = None
        self.points = np.empty((0, 2))
        """The cross-validated f of some training points, with 0 or 1 for their class."""
        self._markers: list[Marker] = []
        self._threshold: float | None = None
        self._message = ""
        super().__init__(theme, "Platt's sigmoid")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumHeight(220)
        self.setToolTip(tooltip(TIP))
        self.set_axes("f from cross-validation", "P(+1)", (None, PROBABILITY_TICKS))
        self.updating_corner = 0

    def show_frame(self, frame: Frame) -> None:
        """Show the frame's sigmoid. While a new one is being fitted, the last stays, marked as updating."""
        shown = probabilities_of(frame)
        self.updating = shown is not None and shown.status is ProbabilityStatus.UPDATING
        if not self.updating:
            calibration = shown.calibration if shown else None
            self.sigmoid = calibration.sigmoids[0] if calibration else None
            if calibration:
                points = np.column_stack([calibration.validation_f[:, 0], frame.analysed_data.training.y])
                self.points = points[:: -(-len(points) // MOST_POINTS_DRAWN)]
        self._message = HIDDEN if shown is None else "" if self.updating else "There are no probabilities."
        self._threshold = frame.project.threshold
        self._markers = [look_marker(self.theme, look, 9) for look in frame.project.looks]
        reach = 1.08 * float(np.abs(self.points[:, 0]).max(initial=1)) if self.sigmoid else 1.0
        self.set_window((-reach, reach, -0.08, 1.08))
        keys = (LegendKey("+1", self._markers[1]), LegendKey("−1", self._markers[0]))
        self.set_header(ChartHeader("Platt's sigmoid", keys=keys))
        self.redraw()

    def draw_contents(self, sketch: Sketch) -> None:
        if not self.sigmoid:
            sketch.message(self._message)
            return
        theme = self.theme
        left, right, bottom, top = sketch.mapping.window
        level = self._threshold or 0.5
        guide = Stroke(theme.tint(theme.ink, 0.4), 1, DASHED)
        sketch.segments([(0, bottom), (left, level)], [(0, top), (right, level)], guide)
        f = np.linspace(left, right, CURVE_POINTS)
        sketch.curve(np.column_stack([f, self.sigmoid(f)]), Stroke(theme.accent, 2.5))
        for index, marker in enumerate(self._markers):
            sketch.markers(self.points[self.points[:, 1] == index], marker)
