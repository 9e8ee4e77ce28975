"""The charts of one model: its scores side by side, and its learning curve."""

import math

import numpy as np

from svmstudio.analysis.pages.present_model import PresentScores, curve_table, present_table
from svmstudio.analysis.report_table import ReportTable
from svmstudio.analysis.score_wording import measure_phrase, score_text
from svmstudio.core.arrays import Matrix, Vector
from svmstudio.core.tuning.grid import spread_of
from svmstudio.core.tuning.learning_curve import LearningCurve
from svmstudio.ui.canvas.error_marks import error_key
from svmstudio.ui.charts.header import ChartHeader, LegendKey
from svmstudio.ui.charts.marks import Marker, Stroke
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.charts.text_fitting import shortened
from svmstudio.ui.pages.page_chart import StudyChart
from svmstudio.ui.pages.score_scale import ScoreScale, draw_guess, draw_spreads, guess_key
from svmstudio.ui.theme import Theme

NO_CURVE = "No size has a solution that passes the KKT check in every fold."


class PresentScoreChart(StudyChart):
    """A bar for each score, with a dot for each fold."""

    def __init__(self, theme: Theme) -> None:
        self._scores: PresentScores | None = None
        self._scale: ScoreScale | None = None
        self._message = ""
        self._shown: object = None
        super().__init__(theme, "The present model's scores")
        self.setMinimumHeight(230)

    def show_scores(self, scores: PresentScores | None, heading: str, warning: str, message: str) -> None:
        shown = scores, heading, warning, message, self.theme
        if shown == self._shown:
            return
        self._shown = shown
        self._message = scores.model.failure if scores else message
        self._scores = scores if scores and scores.model.parts else None
        if not (scores and self._scores):
            self.set_axes("", "", ((), ()))
            self.set_header(ChartHeader())
        else:
            score = scores.model.score
            values = [value for _, part in scores.lines for value in part.folds if math.isfinite(value)]
            self._scale = ScoreScale(score, 0, max(values, default=1) if score.is_error else 1)
            self._scale.apply(self.across)
            self.set_window((0, 1.04 * float(self._scale.positions(self._scale.high)) or 1, 0, 3))
            self.set_axes(self._scale.title, "", (None, ()))
            self.set_header(ChartHeader(heading, warning, self._keys(scores)))
            texts = (f"{name} {score_text(score, part.value, part.spread)}" for name, part in scores.lines)
            self.setAccessibleDescription(". ".join(texts))
        self.redraw()

    def report_table(self) -> ReportTable | None:
        return present_table(self._scores) if self._scores and not self.faded else None

    def draw_contents(self, sketch: Sketch) -> None:
        scores = self._scores
        scale = self._scale
        if not (scores and scale):
            sketch.message(self._message)
            return
        theme = self.theme
        right = sketch.mapping.window[1]
        for index, (name, part) in enumerate(scores.lines):
            is_validated = part is scores.model.parts.get("validated")
            middle = 2.33 - index
            end = float(scale.positions(part.value))
            bar = [(0, middle - 0.17), (end, middle - 0.17), (end, middle + 0.17), (0, middle + 0.17)]
            sketch.polygon(bar, theme.accent if is_validated else theme.faint, 0.45 if is_validated else 0.3)
            if len(part.folds) > 1:
                heights = middle + np.linspace(-0.1, 0.1, len(part.folds))
                sketch.markers(np.column_stack([scale.positions(part.folds), heights]), self._fold_marker())
            text = score_text(scale.score, part.value, part.spread)
            above = middle + 0.19
            box = sketch.text((0.999 * right, above), text, anchor=(1, 1), offset=(-6, 0), bold=is_validated)
            name = shortened(name, theme.font(bold=True), sketch.mapping.rect.width() - box.width() - 24)
            sketch.text((right / 1000, above), name, anchor=(0, 1), offset=(6, 0), bold=is_validated)

    def _fold_marker(self) -> Marker:
        return Marker("circle", 7, self.theme.ink, Stroke(self.theme.paper, 1))

    def _keys(self, scores: PresentScores) -> tuple[LegendKey, ...]:
        keys = []
        if scores.model.validation.method == "folds":
            keys.append(LegendKey("one fold; ± is their SD", self._fold_marker()))
        if scores.model.wrong:
            keys.append(error_key("error, on the canvas", self.theme))
        return tuple(keys)


class LearningChart(StudyChart):
    def __init__(self, theme: Theme) -> None:
        self._curve: LearningCurve | None = None
        self._scale: ScoreScale | None = None
        self._message = ""
        self._shown: object = None
        super().__init__(theme, "Learning curve")
        self.setMinimumHeight(230)

    def show_curve(self, curve: LearningCurve | None, heading: str, warning: str, message: str) -> None:
        shown = curve, heading, warning, message, self.theme
        if shown == self._shown:
            return
        self._shown = shown
        is_empty = curve is not None and curve.progress == 1 and np.isnan(curve.validated.mean(axis=1)).all()
        self._message = NO_CURVE if is_empty else message
        self._curve = None if is_empty else curve
        if not curve or is_empty:
            self.set_axes("", "", ((), ()))
            self.set_header(ChartHeader())
        else:
            means, spreads = _means_and_spreads(np.vstack([curve.training, curve.validated]))
            self._scale = ScoreScale.covering(curve.score, means, spreads, curve.baseline)
            self._scale.apply(self.up)
            self.set_window((0, 1.06 * float(curve.sizes[-1]), *self._scale.ends()))
            self.set_axes("training points", self._scale.title)
            names = ["training", measure_phrase(curve.score, curve.validation)]
            names[1] += ", ± SD" if curve.validation.method == "folds" else ""
            keys = [LegendKey(name, marker) for name, marker in zip(names, self._markers(), strict=True)]
            keys.append(guess_key(self.theme, curve.score, curve.baseline, self._scale))
            self.set_header(ChartHeader(heading, warning, tuple(keys)))
        self.redraw()

    def report_table(self) -> ReportTable | None:
        return curve_table(self._curve) if self._curve and not self.faded else None

    def draw_contents(self, sketch: Sketch) -> None:
        curve = self._curve
        scale = self._scale
        if not (curve and scale):
            sketch.message(self._message)
            return
        draw_guess(sketch, scale, curve.baseline)
        sizes = curve.sizes.astype(np.float64)
        for scores, marker in zip((curve.training, curve.validated), self._markers(), strict=True):
            means, spreads = _means_and_spreads(scores)
            points = np.column_stack([sizes, scale.positions(means)])
            colour = marker.fill or self.theme.ink
            draw_spreads(sketch, scale, sizes, means, spreads, colour)
            sketch.curve(points, Stroke(colour, 2))
            sketch.markers(points, marker)

    def _markers(self) -> tuple[Marker, Marker]:
        """Return those of the training and of the validated scores."""
        return Marker("square", 9, self.theme.ink), Marker("circle", 10, self.theme.accent)


def _means_and_spreads(scores: Matrix) -> tuple[Vector, Vector]:
    return scores.mean(axis=1), np.array([spread_of(folds) for folds in scores])
