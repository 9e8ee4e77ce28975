"""The Laplacian kernel, exp(−γ‖x − x′‖₁)."""

import math
from dataclasses import dataclass

from svmstudio.core import features
from svmstudio.core.expression.nodes import MANHATTAN_DISTANCE, Symbol, exp
from svmstudio.core.features import Features
from svmstudio.core.kernels.base import GAMMA
from svmstudio.core.kernels.exponential import ExponentialKernel

# A step can do with values of K that are wrong by e to this power, 8e-7.
# The gradient has the true ones, so the next step takes out what is left.
NEGLIGIBLE = -14.0


@dataclass(frozen=True)
class Laplacian(ExponentialKernel):
    name = "laplacian"
    title = "Laplacian"
    adjective = "Laplacian"
    distance = MANHATTAN_DISTANCE
    expression = exp(-Symbol(GAMMA) * MANHATTAN_DISTANCE)
    gamma_rule = "1 / (features × their standard deviation)"

    @property
    def reach(self) -> float:
        return -NEGLIGIBLE / self.gamma

    @classmethod
    def gamma_for(cls, x: Features) -> float:
        """Return the γ at which a typical pair of points has an exponent of about −1, in any units."""
        variance = features.variance(x)
        return 1 / (x.shape[1] * math.sqrt(variance)) if variance else 1.0
