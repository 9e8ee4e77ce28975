"""ν-SVC: minimise ½‖β‖² − νρ + (1/n)Σξᵢ subject to yᵢf(xᵢ) ≥ ρ − ξᵢ.

The dual finds the closest points of the classes' reduced convex hulls. Divided by ρ, the solution is that of C-SVC.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from svmstudio.core.arrays import Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.dual import Dual
from svmstudio.core.formulations.base import Formulation
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.formulations.nu import NU, NuRangeError
from svmstudio.core.formulations.statement import AND, HALF, HALF_DOUBLE_SUM, NORM, SUM, FormulaLine, StatementContext
from svmstudio.core.groups import Groups

# A ρ below this, in the dual's unit, is 0: it is a hundred times what the solver may be off by.
LEAST_MARGIN = 1e-6


@dataclass(frozen=True)
class NuClassification(Formulation):
    nu: float = 0.5

    name = "nu_svc"
    title = "ν-SVC"
    task = "classify"
    parameters = (NU,)
    tuned_parameter = NU

    @classmethod
    def suited_to(cls, data: Dataset) -> Self:
        """ν is 0.5, unless the classes are too unequal for that."""
        return cls(min(0.5, float(f"{0.9 * greatest_nu(data):.2g}")))

    @property
    def cost_form(self) -> CSVC:
        return CSVC()

    def dual(self, data: Dataset) -> Dual:
        """Each class is a group, in which 0 ≤ |a| ≤ 1 sums to νn/2."""
        counts = data.class_totals
        half = self.nu * float(counts.sum()) / 2
        if half > counts.min() * (1 + 1e-12):
            raise NuRangeError(self.nu, 0.0, greatest_nu(data))
        half = min(half, float(counts.min()))
        weights = data.training_weights
        return Dual(np.zeros(len(data)), data.targets, weights, cost=1.0, groups=Groups((-half, half), data.y))

    def equivalent(self, dual: Dual, a: Vector, intercepts: Sequence[float]) -> tuple[CSVC, Vector] | None:
        """The two groups' intercepts are β₀ + ρ and β₀ − ρ. Where ρ is 0, there is no equivalent."""
        rho = (intercepts[0] - intercepts[1]) / 2
        return (CSVC(cost=1 / rho), a / rho) if rho > LEAST_MARGIN * dual.unit else None

    def why_no_equivalent(self, data: Dataset, multipliers_at: Callable[[float], Vector]) -> NuRangeError:
        """The least useful ν is Σμ/(Cn) at a C so large that it hardly changes any more."""
        shares = np.abs(multipliers_at(0.1 / LEAST_MARGIN))
        least = float(shares.sum()) / float(data.training_weights.sum())
        return NuRangeError(self.nu, max(least, self.nu) * (1 + 1e-3), greatest_nu(data))

    def statement(self, context: StatementContext) -> tuple[list[FormulaLine], list[FormulaLine]]:
        primal = [
            FormulaLine("minimise", rf"{HALF}{NORM} - \nu\rho + \tfrac{{1}}{{n}}{SUM}\xi_i"),
            FormulaLine("subject to", rf"y_i f(x_i) \ge \rho - \xi_i{AND}\xi_i \ge 0"),
            context.f_line,
        ]
        dual = [
            FormulaLine("minimise", rf"{HALF_DOUBLE_SUM}\mu_i \mu_j y_i y_j K(x_i, x_j)"),
            FormulaLine("subject to", rf"0 \le \mu_i \le 1/n{AND}{SUM}\mu_i y_i = 0{AND}{SUM}\mu_i = \nu"),
            context.kernel_line,
            FormulaLine("shown as", rf"f/\rho{AND}\mu/\rho{AND}C = 1/(n\rho)"),
        ]
        return primal, dual


def greatest_nu(data: Dataset, multiclass: str = "ovo") -> float:
    """Return the most that every machine allows: twice the smallest class's share beside the largest, or among all."""
    counts: list[float] = [count for count in data.class_totals.tolist() if count]
    if len(counts) < 2:
        return 1.0
    return 2 * min(counts) / (sum(counts) if multiclass == "ovr" else min(counts) + max(counts))
