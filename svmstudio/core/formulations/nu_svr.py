"""ν-SVR: minimise ½‖β‖² + C(nνε + Σξᵢ) over the tube's half-width ε too. The solution is that of ε-SVR at this ε."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from svmstudio.core.arrays import Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.dual import Dual
from svmstudio.core.formulations.base import COST, Formulation
from svmstudio.core.formulations.epsilon_svr import EpsilonSVR
from svmstudio.core.formulations.nu import NU
from svmstudio.core.formulations.statement import AND, HALF, HALF_DOUBLE_SUM, NORM, SUM, FormulaLine, StatementContext
from svmstudio.core.groups import Groups
from svmstudio.core.kkt import OPTIMAL

# An ε below this, in the dual's unit, is 0. It is far below the KKT tolerance, so that dropping it leaves μ optimal.
LEAST_EPSILON = OPTIMAL / 1000
# A smaller share of Cνn than this counts as rounding, not as unused.
LEAST_UNUSED = 1e-6


@dataclass(frozen=True)
class NuRegression(Formulation):
    cost: float = 1.0
    nu: float = 0.5

    name = "nu_svr"
    title = "ν-SVR"
    task = "regress"
    parameters = (COST, NU)

    @classmethod
    def suited_to(cls, data: Dataset) -> Self:
        """C is in the target's units: its standard deviation."""
        return cls(cost=data.target_spread)

    @property
    def cost_form(self) -> EpsilonSVR:
        return EpsilonSVR(cost=self.cost)

    @property
    def stated_cost(self) -> float:
        return self.cost

    def dual(self, data: Dataset) -> Dual:
        """Each point has two variables, −μ* and μ. Those of each kind are a group, whose sizes sum to Cνn/2."""
        single = self.cost_form.dual(data)
        rows = np.repeat(np.arange(len(data)), 2)
        group = np.tile([0, 1], len(data))
        half = self.cost * self.nu * float(single.weights.sum()) / 2
        groups = Groups((-half, half), group)
        return Dual(
            single.p[rows], 2.0 * group - 1, single.weights[rows], self.cost, groups, unit=single.unit, rows=rows
        )

    def equivalent(self, dual: Dual, a: Vector, intercepts: Sequence[float]) -> tuple[EpsilonSVR, Vector]:
        """The two groups' intercepts are β₀ − ε and β₀ + ε.

        Where μ and μ* cancel, the model leaves part of Cνn unused, and complementary slackness then makes ε exactly 0.
        """
        net = a[::2] + a[1::2]
        epsilon = (intercepts[1] - intercepts[0]) / 2
        has_unused = np.abs(net).sum() < (1 - LEAST_UNUSED) * np.abs(a).sum()
        has_tube = epsilon > LEAST_EPSILON * dual.unit and not has_unused
        return EpsilonSVR(self.cost, epsilon=epsilon if has_tube else 0.0), net

    def statement(self, context: StatementContext) -> tuple[list[FormulaLine], list[FormulaLine]]:
        primal = [
            FormulaLine("minimise", rf"{HALF}{NORM} + C(n\nu\varepsilon + {SUM}\xi_i)"),
            FormulaLine("subject to", rf"|y_i - f(x_i)| \le \varepsilon + \xi_i{AND}\xi_i \ge 0{AND}\varepsilon \ge 0"),
            context.f_line,
        ]
        dual = [
            FormulaLine("maximise", rf"{SUM}y_i a_i - {HALF_DOUBLE_SUM} a_i a_j K(x_i, x_j)"),
            FormulaLine("subject to", rf"|a_i| \le C{AND}{SUM}a_i = 0{AND}{SUM}|a_i| \le Cn\nu"),
            context.kernel_line,
            FormulaLine("and then", rf"f(x) = \beta_0 + {SUM}{EpsilonSVR.symbols.expansion}"),
        ]
        return primal, dual
