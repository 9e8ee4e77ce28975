"""The Testing page's reliability plot: predicted probabilities against how often they came true."""

import numpy as np
from PySide6.QtCore import Qt

from svmstudio.analysis.frame import Frame
from svmstudio.analysis.probabilities import probabilities_of
from svmstudio.analysis.probability_analyst import CalibratedRows, ProbabilityStatus
from svmstudio.analysis.wording import HIDDEN
from svmstudio.core.numbers import show_fixed
from svmstudio.ui.charts.header import ChartHeader, LegendKey
from svmstudio.ui.charts.marks import DASHED, Marker, Stroke
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.pages.page_chart import PageChart
from svmstudio.ui.theme import Theme
from svmstudio.ui.widgets import tooltip

TIP = (
    "Points are put in bins by their predicted probability. A dot shows a bin's mean probability against the share "
    "of its points for which it came true, and its bar is a 95% interval. Reliable probabilities lie on the diagonal. "
    "The Brier score is the mean squared error of the probabilities: 0 is perfect. The sigmoid was fitted to the "
    "cross-validated f, so test points are the stricter check."
)
PROBABILITY_TICKS = ((0, "0"), (0.5, "0.5"), (1, "1"))
SMALLEST_DOT = 5
LARGEST_DOT = 13


class ReliabilityChart(PageChart):
    def __init__(self, theme: Theme) -> None:
        self._rows: CalibratedRows | None = None
        self._message = ""
        super().__init__(theme, "Reliability plot")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumHeight(170)
        self.setToolTip(tooltip(TIP))
        self.set_window((-0.04, 1.04, -0.05, 1.05))
        self.updating_corner = 0

    def show_frame(self, frame: Frame) -> None:
        """Show the frame's probabilities. The chart takes no room while they are off."""
        self.setVisible(frame.project.has_probabilities)
        if not frame.project.has_probabilities:
            return
        shown = probabilities_of(frame)
        self.updating = shown is not None and shown.status is ProbabilityStatus.UPDATING
        self._message = HIDDEN if shown is None else "" if self.updating else "There are no probabilities."
        self._rows = shown.rows if shown else None
        header = self._heading()
        self.setAccessibleDescription(". ".join([header.heading, *(key.text for key in header.keys)]))
        self.set_header(header)
        is_multiclass = frame.project.data.is_multiclass
        names = ("predicted P(class)", "actual share") if is_multiclass else ("predicted P(+1)", "actual share")
        if names != (self.across.title, self.up.title):
            self.set_axes(*names, (PROBABILITY_TICKS, PROBABILITY_TICKS))
        self.redraw()

    def draw_contents(self, sketch: Sketch) -> None:
        if not self._rows:
            sketch.message(self._message)
            return
        theme = self.theme
        found = self._rows.reliability
        dots = np.column_stack([found.predicted, found.observed])
        low, high = (np.column_stack([found.predicted, end]) for end in found.intervals)
        sketch.segments((0, 0), (1, 1), Stroke(theme.faint, 1.3, DASHED))
        sketch.segments(low, high, Stroke(theme.tint(theme.accent, 0.35), 1.5))
        sketch.curve(dots, Stroke(theme.accent, 1.6))
        sizes = np.rint(SMALLEST_DOT + (LARGEST_DOT - SMALLEST_DOT) * np.sqrt(found.counts / found.counts.max()))
        for dot, size in zip(dots, sizes.tolist(), strict=True):
            sketch.markers(dot, self._dot(size))

    def _heading(self) -> ChartHeader:
        if not self._rows:
            return ChartHeader("Reliability")
        found = self._rows.reliability
        source = "the test points" if self._rows.is_tested else "cross-validated f"
        key = LegendKey(f"Brier score {show_fixed(found.brier_score)}", self._dot(9))
        return ChartHeader(f"Reliability on {source}", keys=(key,))

    def _dot(self, size: float) -> Marker:
        return Marker("circle", size, self.theme.accent, Stroke(self.theme.paper, 1))
