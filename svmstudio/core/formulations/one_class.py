"""The one-class SVM, for novelty detection: minimise ½‖β‖² + Σξᵢ − νnρ subject to ⟨h(xᵢ), β⟩ ≥ ρ − ξᵢ.

f(x) = ΣμᵢK(x, xᵢ) − ρ, so the intercept β₀ is −ρ, and a point is novel where f < 0. Labels play no part in the fit.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar, Self

import numpy as np

from svmstudio.core.arrays import Mask, Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.dual import Dual
from svmstudio.core.errors import SettingError
from svmstudio.core.formulations.base import CostForm, Formulation, MarginConstraint
from svmstudio.core.formulations.nu import NU
from svmstudio.core.formulations.statement import AND, HALF, HALF_DOUBLE_SUM, NORM, SUM, FormulaLine, StatementContext
from svmstudio.core.groups import Groups
from svmstudio.core.kkt import ON_MARGIN, Check, KKTReport


@dataclass(frozen=True)
class OneClass(CostForm):
    """Its cost is always 1. ν sets the trade-off, through Σμ = νn."""

    nu: float = 0.5

    name = "one_class"
    title = "One-class SVM"
    task = "novelty"
    parameters = (NU,)
    tuned_parameter = NU
    has_trade_off = False
    sklearn_name = "OneClassSVM"
    condition_formulas: ClassVar[Mapping[Check, str]] = {
        Check.BOX: "0 ≤ μᵢ ≤ 1",
        Check.BALANCE: "Σμᵢ = νn",
        Check.SOFT_FEASIBILITY: "f(xᵢ) ≥ −ξᵢ",
        Check.SOFT_SLACKNESS: "μᵢ(f(xᵢ) + ξᵢ) = 0",
        Check.SLACK_AT_BOUND: "(1 − μᵢ)ξᵢ = 0",
        Check.GAP: "primal = dual",
    }

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.cost, self.hard_margin, self.trade_off, self.slack_exponent) != (1, False, "cost", 1):
            raise SettingError("The one-class SVM has no cost, hard margin or slack exponent. Set ν instead.")

    def with_cost(self, cost: float) -> Self:
        return self

    def dual(self, data: Dataset) -> Dual:
        weights = self.row_weights(data)
        return Dual(np.zeros(len(data)), np.ones(len(data)), weights, 1.0, Groups((self.nu * float(weights.sum()),)))

    def multipliers(self, a: Vector) -> Vector:
        return a.copy()

    def coefficients(self, data: Dataset, mu: Vector) -> Vector:
        return mu

    def zero_below(self, dual: Dual) -> float:
        """A free support vector has f = 0 and is not novel, whatever rounding says."""
        return ON_MARGIN * dual.unit

    def decision_values(self, dual: Dual, f: Vector) -> Vector:
        return np.where(np.abs(f) <= self.zero_below(dual), 0.0, f)

    def mistakes(self, dual: Dual, f: Vector, report: KKTReport) -> Mask:
        """Return the training rows that are novel."""
        return report.breaks_margin

    def margin_constraints(self, training: Dataset, as_fraction: Callable[[float], Fraction]) -> list[MarginConstraint]:
        return [MarginConstraint(row, 1, Fraction(0), Fraction(1)) for row in range(len(training))]

    def summary(self) -> list[str]:
        return ["one class", *Formulation.summary(self)]

    def statement(self, context: StatementContext) -> tuple[list[FormulaLine], list[FormulaLine]]:
        point = "h(x)" if context.is_mapped else "x"
        primal = [
            FormulaLine("minimise", rf"{HALF}{NORM} + {SUM}\xi_i - \nu n\rho"),
            FormulaLine("subject to", rf"f(x_i) \ge \text{{−}}\xi_i{AND}\xi_i \ge 0"),
            FormulaLine("where", rf"f(x) = \langle {point}, \beta\rangle - \rho"),
        ]
        dual = [
            FormulaLine("minimise", rf"{HALF_DOUBLE_SUM}\mu_i \mu_j K(x_i, x_j)"),
            FormulaLine("subject to", rf"0 \le \mu_i \le 1{AND}{SUM}\mu_i = \nu n"),
            context.kernel_line,
            FormulaLine("and then", rf"f(x) = {SUM}\mu_i K(x, x_i) - \rho"),
        ]
        return primal, dual
