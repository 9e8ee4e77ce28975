"""The Testing page's charts: the scores, and the ROC curves or a regression's predictions."""

import numpy as np
from PySide6.QtCore import Qt

from svmstudio.analysis.pages.testing import ScoredRows, roc_outline
from svmstudio.analysis.report_table import ReportTable, ShownNumber
from svmstudio.analysis.viewport import window_around
from svmstudio.core.arrays import Matrix
from svmstudio.core.metrics import Confusion, predicted_signs, regression_errors
from svmstudio.core.numbers import show
from svmstudio.ui.canvas.styles import point_size
from svmstudio.ui.charts.header import ChartHeader, LegendKey
from svmstudio.ui.charts.marks import DASHED, Marker, Stroke, class_marker
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.charts.text_fitting import first_fitting, small_size
from svmstudio.ui.pages.page_chart import PageChart
from svmstudio.ui.theme import Theme
from svmstudio.ui.widgets import tooltip

SCORE_TIP = (
    "In regression, RMS is the root of the mean squared error, and R² the share of the target's variance that the "
    "model explains. Novelty detection flags a point where f < 0."
)
CURVE_TIP = (
    "The ROC curve shows what each threshold on f would give: the share of class +1 that is found (TPR, the true "
    "positive rate), against the share of class −1 that is taken for +1. The area under it is the chance that a point "
    "of class +1 has a higher f than one of class −1. In novelty detection the points to find are the novel ones. "
    "In regression, a perfect prediction lies on the diagonal. With probabilities on, drag along the curve or press "
    "the arrow keys to set a threshold; Delete resets it."
)
NO_NOVEL_LABELS = (
    "A confusion matrix and a ROC curve need points that are labelled novel. Load a test file with labels."
)
NO_TEST_POINTS = (
    "Hold out a share, or load a test file. For a workbook's other sheets or a MATLAB file's other arrays, "
    "load the same file."
)
SCORE_LINES = 5.5
"""The height of a score chart, in lines of text."""
PERCENTAGES = ((0, "0"), (0.5, "50%"), (1, "100%"))


class ScoreChart(PageChart):
    """A regression's errors, or the share that novelty detection flags. It stands where there is no matrix."""

    def __init__(self, theme: Theme, name: str) -> None:
        self._figures: list[tuple[str, ShownNumber]] = []
        self._headings: tuple[str, ...] = ()
        super().__init__(theme, name, axes=False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setToolTip(tooltip(SCORE_TIP))

    def show_part(self, part: ScoredRows) -> None:
        count = len(part.targets)
        self.setMinimumHeight(round(self.theme.text_px * 1.55 * SCORE_LINES))
        self._figures = []
        if part.data.task == "novelty" and count:
            flagged = int(np.count_nonzero(predicted_signs(part.f) < 0))
            self._figures = [
                ("Flagged novel", ShownNumber(flagged, f"{flagged:,}")),
                ("Share", ShownNumber(flagged / count, f"{flagged / count:.1%}")),
            ]
        elif errors := regression_errors(part.targets, part.f):
            values = errors.root_mean_squared, errors.mean_absolute, errors.r_squared
            numbers = (ShownNumber(np.nan if value is None else value, show(value)) for value in values)
            self._figures = list(zip(("RMS error", "Mean |error|", "R²"), numbers, strict=True))
        described = ", ".join(f"{name} {number.text}" for name, number in self._figures)
        self.setAccessibleDescription(described or "There are no such points.")
        self._headings = f"{part.name} points: {count:,}", f"{part.name}: {count:,}"
        self.redraw()

    def report_table(self) -> ReportTable | None:
        return ReportTable("", [self._headings[0], "value"], self._figures) if self._figures else None

    def draw_contents(self, sketch: Sketch) -> None:
        pixels = sketch.in_pixels()
        rect = sketch.mapping.rect.adjusted(6, 0, -6, 0)
        heading = first_fitting(self._headings, self.theme.font(bold=True), rect.width())
        pixels.text((rect.left(), rect.top()), heading, anchor=(0, 0), bold=True)
        rect.setTop(rect.top() + 1.3 * self.theme.text_px)
        # The advice is for the window, not for a report.
        if not (self._figures or sketch.vector):
            sketch.painter.setFont(self.theme.font(small_size(self.theme)))
            sketch.painter.setPen(self.theme.faint)
            sketch.painter.drawText(rect.adjusted(0, 4, 0, 0), Qt.TextFlag.TextWordWrap, NO_TEST_POINTS)
        for index, (name, value) in enumerate(self._figures):
            height = rect.top() + (index + 0.6) * self.theme.text_px * 1.6
            pixels.text((rect.left(), height), name, self.theme.faint, anchor=(0, 0.5))
            pixels.text((min(rect.right(), rect.left() + 14 * self.theme.text_px), height), value.text, anchor=(1, 0.5))


def set_roc_axes(chart: PageChart) -> None:
    # The room round the unit square holds the threshold's handle.
    chart.set_window((-0.07, 1.07, -0.07, 1.07))
    chart.set_axes("false positive rate", "TPR", (PERCENTAGES, PERCENTAGES))


def draw_diagonal(sketch: Sketch) -> None:
    left, right, _, _ = sketch.mapping.window
    sketch.segments((left, left), (right, right), Stroke(sketch.theme.tint(sketch.theme.ink, 0.3), 1, DASHED))


class CurveChart(PageChart):
    """The ROC curves, or a regression's predictions against its targets."""

    def __init__(self, theme: Theme) -> None:
        self._curves: list[tuple[Matrix, Stroke]] = []
        self._markers: list[tuple[Matrix, Marker]] = []
        self._lacks_labels = False
        self._has_plot = False
        self.message = ""
        self.has_handle = False
        """Whether a threshold can be dragged along the ROC curve."""
        super().__init__(theme, "ROC curve")
        self.setToolTip(tooltip(CURVE_TIP))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def show_parts(self, parts: list[ScoredRows]) -> None:
        self._curves = []
        self._markers = []
        self._lacks_labels = any(part.data.task == "novelty" and part.data.y.all() for part in parts)
        self._has_plot = bool(parts) and not self._lacks_labels
        if not self._has_plot:
            self.set_axes("", "", ((), ()))
            self.set_header(ChartHeader())
        elif parts[0].data.task != "regress":
            self._show_roc(parts)
        else:
            self._show_predictions(parts)
        self.redraw()

    def draw_contents(self, sketch: Sketch) -> None:
        if not self._has_plot:
            sketch.message(NO_NOVEL_LABELS if self._lacks_labels else self.message)
            return
        draw_diagonal(sketch)
        for curve, stroke in self._curves:
            sketch.curve(curve, stroke)
        for points, marker in self._markers:
            sketch.markers(points, marker)
        if self.has_handle and self._markers and not sketch.vector:
            ring = Stroke(self.theme.accent, 2.6 if self.hasFocus() else 1.3)
            sketch.markers(self._markers[-1][0], Marker("circle", 23, stroke=ring))

    def _show_roc(self, parts: list[ScoredRows]) -> None:
        theme = self.theme
        keys = []
        is_novelty = parts[0].data.task == "novelty"
        sought = -1 if is_novelty else 1
        for part in parts:
            stroke = Stroke(theme.accent, 2.6) if part.held_out else Stroke(theme.ink, 1.5)
            if outline := roc_outline(sought * part.targets, sought * part.f):
                corners, area = outline
                self._curves.append((corners, stroke))
                counts = Confusion.of(sought * part.targets, sought * (2.0 * part.predicted - 1))
                place = np.array([[counts.false_positive_rate, counts.true_positive_rate]], dtype=np.float64)
                self._markers.append((place, Marker("diamond", 13, stroke.colour, Stroke(theme.paper, 1))))
                keys.append(LegendKey(f"{part.name.lower()} {area:.3f}", stroke))
            elif len(part.targets):
                keys.append(LegendKey(f"{part.name.lower()}: one class, so no curve", stroke))
        self.setAccessibleName("ROC curve")
        self.setAccessibleDescription(". ".join(key.text for key in keys))
        set_roc_axes(self)
        heading = "ROC curve of the novel points, and its area" if is_novelty else "ROC curve, and the area under it"
        place_name = "at f = 0"
        if self.has_handle:
            heading = "ROC curve, and its area"
            place_name = "at f = 0: drag it"
        if threshold := parts[0].threshold:
            heading = f"ROC at threshold {show(threshold.level, 3)}"
            place_name = "the threshold"
        self.set_header(ChartHeader(heading, keys=(*keys, LegendKey(place_name, Marker("diamond", 11, theme.faint)))))

    def _show_predictions(self, parts: list[ScoredRows]) -> None:
        size = point_size(sum(len(part.targets) for part in parts)) - 1
        keys = []
        for part in parts:
            if len(part.targets):
                marker = class_marker(self.theme, 1, size, hollow=part.held_out)
                self._markers.append((np.column_stack([part.targets, part.f]), marker))
                keys.append(LegendKey(part.name.lower(), marker))
        values = np.concatenate([points.ravel() for points, _ in self._markers])
        values = values[np.isfinite(values)]
        self.setAccessibleName("Predicted against actual values")
        self.setAccessibleDescription("")
        self.set_window(window_around(np.column_stack([values, values])))
        self.set_axes(f"actual {parts[0].data.target_name}", f"predicted {parts[0].data.target_name}")
        self.set_header(ChartHeader("Predicted against actual values", keys=tuple(keys)))
