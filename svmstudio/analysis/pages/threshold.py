"""The thresholds on P(+1) that belong to the corners of a ROC curve."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from svmstudio.analysis.pages.testing import ScoredRows
from svmstudio.core.arrays import Matrix, Vector
from svmstudio.core.calibration import PlattSigmoid
from svmstudio.core.metrics import Roc, roc_of_solution

# A key moves the threshold by at least this much, in the sum of the two rates.
LEAST_KEY_STEP = 0.02
# A threshold stays this far from 0 and 1.
NEAREST_TO_ENDS = 1e-12


@dataclass(frozen=True, eq=False)
class ThresholdStops:
    """At corner k, any threshold above `lows[k]` and up to `highs[k]` gives the rates `corners[k]`."""

    corners: Matrix
    lows: Vector
    highs: Vector

    @classmethod
    def of(cls, parts: list[ScoredRows], sigmoid: PlattSigmoid) -> Self | None:
        """Return the stops on the curve of the last of the parts that has one. The sigmoid rises with f."""
        for part in reversed(parts):
            if curve := roc_of_solution(part.targets, part.f):
                return cls._along(curve, part.targets, part.f, sigmoid)
        return None

    @classmethod
    def _along(cls, curve: Roc, y: Vector, f: Vector, sigmoid: PlattSigmoid) -> Self:
        corners = np.column_stack([curve.false_positive_rates, curve.true_positive_rates])
        predicted_positive = np.rint(corners @ [np.sum(y < 0), np.sum(y > 0)]).astype(np.int64)
        falling = np.concatenate([[1], sigmoid(np.sort(f)[::-1]), [0]])
        return cls(corners, falling[predicted_positive + 1], falling[predicted_positive])

    def nearest(self, rates: Vector, pixels_per_unit: Vector) -> float:
        """Return the threshold of the corner that is nearest on screen to a false and a true positive rate."""
        return self._threshold(int(np.hypot(*((self.corners - rates) * pixels_per_unit).T).argmin()))

    def stepped(self, threshold: float, direction: int) -> float:
        """Return the threshold one step along the curve: up it for a direction of 1, and down it for −1."""
        along = self.corners.sum(axis=1)
        target = along[np.count_nonzero(self.lows >= threshold)] + direction * LEAST_KEY_STEP
        corner = np.searchsorted(along, target) if direction > 0 else np.searchsorted(along, target, "right") - 1
        return self._threshold(int(np.clip(corner, 0, len(along) - 1)))

    def _threshold(self, corner: int) -> float:
        """Return the middle of the corner's range, with as few decimals as keep it well inside."""
        low = float(self.lows[corner])
        high = float(self.highs[corner])
        middle = (low + high) / 2
        roundings = (round(middle, decimals) for decimals in range(2, 13))
        shortest = next((value for value in roundings if abs(value - middle) < (high - low) / 4), middle)
        return min(max(shortest, NEAREST_TO_ENDS), 1 - NEAREST_TO_ENDS)
