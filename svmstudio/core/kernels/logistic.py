"""The logistic kernel, 1 / (1 + exp(−(γ⟨x, x′⟩ + r))). It is not positive semi-definite in general."""

from dataclasses import dataclass

import numpy as np

from svmstudio.core.arrays import Matrix
from svmstudio.core.expression.nodes import DOT, Bracketed, Symbol, exp
from svmstudio.core.kernels.base import GAMMA, OFFSET
from svmstudio.core.kernels.rows import Measures
from svmstudio.core.kernels.sigmoid import LOGISTIC_SPELLING, SaturatingKernel, logistic_constants


@dataclass(frozen=True)
class Logistic(SaturatingKernel):
    name = "logistic"
    title = "Logistic"
    adjective = "logistic"
    expression = 1 / (1 + exp(-Bracketed(Symbol(GAMMA) * DOT + Symbol(OFFSET))))
    spelling_note = LOGISTIC_SPELLING
    spellings = logistic_constants(1)

    def of_measures(self, measures: Measures) -> Matrix:
        """Written with tanh, the function cannot overflow."""
        return 0.5 + 0.5 * np.tanh(self.argument(measures) / 2)
