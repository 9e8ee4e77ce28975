"""The Testing page's charts: the scores, and the ROC curves or a regression's predictions."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF

from svmstudio.analysis.pages.testing import ScoredRows, roc_outline
from svmstudio.analysis.viewport import window_around
from svmstudio.analysis.wording import class_title, label_text
from svmstudio.core.arrays import Matrix
from svmstudio.core.dataset import Dataset
from svmstudio.core.metrics import Confusion, regression_errors
from svmstudio.core.numbers import show
from svmstudio.ui.canvas.styles import point_size
from svmstudio.ui.charts.header import ChartHeader, LegendKey
from svmstudio.ui.charts.marks import DASHED, Marker, Stroke, class_marker
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.charts.text_fitting import first_fitting
from svmstudio.ui.pages.page_chart import PageChart
from svmstudio.ui.theme import Theme

SCORE_LINES = 5.5
"""The height of a score chart, in lines of text."""
PERCENTAGES = ((0, "0"), (0.5, "50%"), (1, "100%"))


class ScoreChart(PageChart):
    """The accuracy with the confusion matrix, or a regression's errors."""

    def __init__(self, theme: Theme, name: str) -> None:
        self._part: ScoredRows | None = None
        self._figures: list[tuple[str, str]] = []
        self._confusion = Confusion(0, 0, 0, 0)
        self._headings: tuple[str, ...] = ()
        super().__init__(theme, name, axes=False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def show_part(self, part: ScoredRows) -> None:
        self._part = part
        self.setFixedHeight(round(self.theme.text_px * 1.55 * SCORE_LINES + 10))
        self._figures = []
        self._confusion = Confusion.of(part.targets, part.f)
        heading = f"{part.name} points: {len(part.targets):,}"
        if part.data.task == "classify" and len(part.targets):
            counts = self._confusion
            heading = f"{part.name}: {counts.accuracy:.1%} of {counts.total:,}"
            self.setAccessibleDescription(
                f"{heading} right. Of class +1, {counts.true_positives} right and {counts.false_negatives} wrong. "
                f"Of class −1, {counts.true_negatives} right and {counts.false_positives} wrong."
            )
        elif errors := regression_errors(part.targets, part.f):
            values = errors.root_mean_squared, errors.mean_absolute, errors.r_squared
            self._figures = list(zip(("RMS error", "Mean |error|", "R²"), map(show, values), strict=True))
            self.setAccessibleDescription(", ".join(map(" ".join, self._figures)))
        else:
            self.setAccessibleDescription("There are no such points.")
        self._headings = heading, heading.split(" of ")[0].replace(" points", "")
        self.redraw()

    def draw_contents(self, sketch: Sketch) -> None:
        part = self._part
        pixels = sketch.in_pixels()
        rect = sketch.mapping.rect.adjusted(6, 0, -6, 0)
        heading = first_fitting(self._headings, self.theme.font(bold=True), rect.width())
        pixels.text((rect.left(), rect.top()), heading, anchor=(0, 0), bold=True)
        rect.setTop(rect.top() + 1.3 * self.theme.text_px)
        if not part or not len(part.targets):
            sketch.message("Hold out a share, or load a test file.")
        elif part.data.task == "classify":
            self._draw_matrix(pixels, rect, part.data)
        for index, (name, value) in enumerate(self._figures):
            height = rect.top() + (index + 0.6) * self.theme.text_px * 1.6
            pixels.text((rect.left(), height), name, self.theme.faint, anchor=(0, 0.5))
            pixels.text((min(rect.right(), rect.left() + 14 * self.theme.text_px), height), value, anchor=(1, 0.5))

    def _draw_matrix(self, pixels: Sketch, rect: QRectF, data: Dataset) -> None:
        theme = self.theme
        counts = self._confusion
        line = self.theme.text_px * 1.55
        metrics = QFontMetricsF(theme.font())
        names = [f"is {class_title(data, label)}" for label in (1, -1)]
        if max(map(metrics.horizontalAdvance, names)) > rect.width() * 0.4:
            names = [f"is {label_text(label)}" for label in (1, -1)]
        side = max(map(metrics.horizontalAdvance, names)) + 8
        width = (rect.width() - side) / 2
        height = (rect.height() - line - 2) / 2
        table = (counts.true_positives, counts.false_negatives), (counts.false_positives, counts.true_negatives)
        for row, (label, name, values) in enumerate(zip((1, -1), names, table, strict=True)):
            top = rect.top() + line + row * height
            pixels.text((rect.left(), top + height / 2), name, theme.faint, anchor=(0, 0.5))
            heading = first_fitting((f"{lead} {label_text(label)}" for lead in ("said", "→")), theme.font(), width - 8)
            pixels.text((rect.left() + side + (row + 0.5) * width, rect.top() + line / 2), heading, theme.faint)
            for column, value in enumerate(values):
                box = QRectF(rect.left() + side + column * width, top, width, height).adjusted(1, 1, -1, -1)
                shade = theme.tint(theme.good if row == column else theme.bad, 0.08 + 0.3 * value / (sum(values) or 1))
                pixels.painter.fillRect(box, QColor(shade if value else theme.panel))
                pixels.text(box.center().toTuple(), f"{value:,}", size=1.1, bold=True)


class CurveChart(PageChart):
    """The ROC curves, or a regression's predictions against its targets."""

    def __init__(self, theme: Theme) -> None:
        self._curves: list[tuple[Matrix, Stroke]] = []
        self._markers: list[tuple[Matrix, Marker]] = []
        self.message = ""
        super().__init__(theme, "ROC curve")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def show_parts(self, parts: list[ScoredRows]) -> None:
        self._curves = []
        self._markers = []
        if not parts:
            self.set_axes("", "", ((), ()))
            self.set_header(ChartHeader())
        elif parts[0].data.task == "classify":
            self._show_roc(parts)
        else:
            self._show_predictions(parts)
        self.redraw()

    def draw_contents(self, sketch: Sketch) -> None:
        left, right, _, _ = sketch.mapping.window
        if not self._markers:
            sketch.message(self.message)
            return
        sketch.segments((left, left), (right, right), Stroke(self.theme.tint(self.theme.ink, 0.3), 1, DASHED))
        for curve, stroke in self._curves:
            sketch.curve(curve, stroke)
        for points, marker in self._markers:
            sketch.markers(points, marker)

    def _show_roc(self, parts: list[ScoredRows]) -> None:
        theme = self.theme
        keys = []
        for part in parts:
            stroke = Stroke(theme.accent, 2.6) if part.held_out else Stroke(theme.ink, 1.5)
            if outline := roc_outline(part):
                corners, area = outline
                self._curves.append((corners, stroke))
                counts = Confusion.of(part.targets, part.f)
                place = np.array([[counts.false_positive_rate, counts.true_positive_rate]], dtype=np.float64)
                self._markers.append((place, Marker("diamond", 13, stroke.colour, Stroke(theme.paper, 1))))
                keys.append(LegendKey(f"{part.name.lower()} {area:.3f}", stroke))
            elif len(part.targets):
                keys.append(LegendKey("test: one class, so no curve", stroke))
        self.setAccessibleName("ROC curve")
        self.setAccessibleDescription(". ".join(key.text for key in keys))
        self.set_window((-0.03, 1.06, -0.04, 1.05))
        self.set_axes("false positive rate", "TPR", (PERCENTAGES, PERCENTAGES))
        self.set_header(
            ChartHeader(
                "ROC curve, and the area under it",
                keys=(*keys, LegendKey("at f = 0", Marker("diamond", 11, theme.faint))),
            )
        )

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
        self.setAccessibleName("Predictions against targets")
        self.setAccessibleDescription("")
        self.set_window(window_around(np.column_stack([values, values])))
        self.set_axes(parts[0].data.target_name, "prediction f(x)")
        self.set_header(ChartHeader("Predictions against targets", keys=tuple(keys)))
