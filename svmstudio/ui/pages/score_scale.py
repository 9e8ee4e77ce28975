"""An axis of scores, and the marks that charts of scores share: the spread over the folds and the constant guess."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from svmstudio.analysis.score_wording import score_text
from svmstudio.core.arrays import Vector
from svmstudio.core.tuning.scores import Score
from svmstudio.ui.charts.axis import NOT_NEGATIVE, UNLIMITED, Axis
from svmstudio.ui.charts.header import LegendKey
from svmstudio.ui.charts.marks import DOTTED, Marker, Stroke
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.theme import Theme

# Errors that differ by more than this factor get a logarithmic axis.
WIDEST_LINEAR = 30


@dataclass(frozen=True)
class ScoreScale:
    score: Score
    low: float
    high: float
    """The least and the greatest score to show."""

    @classmethod
    def covering(cls, score: Score, values: ArrayLike, spreads: ArrayLike, guess: float) -> Self:
        """Return the scale for these scores and their spreads. It takes in the guess, unless that would crowd them."""
        means = np.asarray(values, np.float64)
        reach = np.nan_to_num(np.asarray(spreads, np.float64), posinf=0)
        lows = np.maximum(means - reach, means / 2)[np.isfinite(means)]
        highs = np.minimum(means + reach, np.inf if score.is_error else 1)[np.isfinite(means)]
        low, high = (float(lows.min()), float(highs.max())) if len(lows) else (guess, guess)
        if low - (high - low) <= guess <= high + (high - low):
            return cls(score, min(low, guess), max(high, guess))
        return cls(score, low, high)

    @property
    def is_logarithmic(self) -> bool:
        return self.score.is_error and 0 < WIDEST_LINEAR * self.low < self.high

    @property
    def title(self) -> str:
        return f"{self.score.name}, %" if self.score.is_percentage else self.score.name

    def positions(self, values: ArrayLike) -> Vector:
        scores = np.asarray(values, np.float64)
        if self.is_logarithmic:
            return np.log10(np.maximum(scores, self.low / WIDEST_LINEAR))
        return np.clip(scores, 0, np.inf if self.score.is_error else 1) * (100 if self.score.is_percentage else 1)

    def ends(self, headroom: float = 0.08) -> tuple[float, float]:
        """Return the ends of the axis, with this share of it free above the highest score."""
        low, high = self.positions([self.low, self.high]).tolist()
        span = max(high - low, 0.05 * abs(high)) or 1
        return low - 0.08 * span, high + headroom * span

    def apply(self, axis: Axis) -> None:
        axis.logarithmic = self.is_logarithmic
        if self.is_logarithmic:
            axis.limits = UNLIMITED
        else:
            axis.limits = NOT_NEGATIVE if self.score.is_error else (0, float(self.positions(1)))


def guess_stroke(theme: Theme) -> Stroke:
    return Stroke(theme.faint, 2, DOTTED)


def guess_key(theme: Theme, score: Score, guess: float, scale: ScoreScale | None) -> LegendKey:
    """Return the guess's score, with its line if the chart has that."""
    has_line = scale is not None and scale.low <= guess <= scale.high
    return LegendKey(f"guessing {score_text(score, guess)}", guess_stroke(theme) if has_line else Marker("circle", 0))


def draw_guess(sketch: Sketch, scale: ScoreScale, guess: float) -> None:
    if scale.low <= guess <= scale.high:
        height = float(scale.positions(guess))
        sketch.curve([(across, height) for across in sketch.mapping.window[:2]], guess_stroke(sketch.theme))


def draw_spreads(
    sketch: Sketch, scale: ScoreScale, across: Vector, means: Vector, spreads: Vector, colour: str
) -> None:
    """Draw a bar of one standard deviation to either side of each mean."""
    known = np.isfinite(means + spreads)
    if known.any():
        lows, highs = (np.column_stack([across, scale.positions(means + sign * spreads)])[known] for sign in (-1, 1))
        sketch.segments(lows, highs, Stroke(sketch.theme.tint(colour, 0.4), 2))
