"""What a frame gives the pages: data, settings and a solution that belong together."""

from dataclasses import dataclass

import numpy as np

from svmstudio.core.arrays import Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.dual import class_weights
from svmstudio.core.model import Solution
from svmstudio.core.settings import Settings


@dataclass(frozen=True)
class ShownProblem:
    data: Dataset
    settings: Settings
    solution: Solution | None = None
    """It passed the KKT check for exactly these points and settings."""
    why_unsolved: str = ""

    def total_slack(self, slack: Vector) -> float:
        """Return Σξᵏ over the training rows, with the class weights: what C multiplies and a budget bounds."""
        negative, positive = class_weights(self.data, self.settings)
        with np.errstate(over="ignore"):
            losses = np.where(self.data.y > 0, positive, negative) * slack**self.exponent
            return float(losses.sum(where=~self.data.test))

    @property
    def exponent(self) -> float:
        return 1.0 if self.settings.hard_margin else self.settings.slack_exponent

    @property
    def is_weighted(self) -> bool:
        return not self.settings.hard_margin and class_weights(self.data, self.settings) != (1, 1)

    @property
    def slack_symbol(self) -> str:
        """How `total_slack` is written."""
        weight = "c" if self.is_weighted else ""
        power = {1.0: "", 2.0: "²"}.get(self.exponent, "ᵏ")
        return f"Σ{weight}ξ{power}"
