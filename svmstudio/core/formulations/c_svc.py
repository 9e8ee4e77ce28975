"""C-SVC: minimise ½‖β‖² + C Σξᵢᵏ subject to yᵢf(xᵢ) ≥ 1 − ξᵢ. The dual's variables are a = μ·y."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

import numpy as np

from svmstudio.core.arrays import Mask, Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.dual import Dual
from svmstudio.core.errors import SettingError
from svmstudio.core.findings import Finding, Reason
from svmstudio.core.formulations.base import COST, SLACK_EXPONENT, CostForm, MarginConstraint
from svmstudio.core.formulations.statement import HALF_DOUBLE_SUM, SUM, CostFormSymbols, FormulaLine
from svmstudio.core.kkt import NEGLIGIBLE_F, Check, KKTReport
from svmstudio.core.metrics import is_predicted_positive
from svmstudio.core.reductions import largest


@dataclass(frozen=True)
class CSVC(CostForm):
    class_weights: tuple[float, ...] = (1.0, 1.0)
    """The factor on C for each class. It is 1 for any further classes."""
    balanced: bool = False
    """Whether each class is weighted by n / (classes × its count) instead."""

    name = "c_svc"
    title = "C-SVC"
    task = "classify"
    parameters = (COST, SLACK_EXPONENT)
    # The penalty is λ‖β‖².
    penalty_times_cost = 0.5
    sklearn_name = "SVC"
    symbols = CostFormSymbols(
        constraint=r"y_i f(x_i) \ge 1",
        slack_sign="-",
        shortfall="1 - y_i f(x_i)",
        penalty=r"\lambda",
        cost_of_penalty=r"C = 1/(2\lambda)",
        dual_objective=rf"{SUM}\mu_i - {HALF_DOUBLE_SUM}\mu_i \mu_j y_i y_j K(x_i, x_j)",
        multiplier=r"\mu_i",
        lower_bound=r"0 \le ",
        sign_constraints=(r"\mu_i \ge 0",),
        balance=rf"{SUM}\mu_i y_i = 0",
        expansion=r"\mu_i y_i K(x, x_i)",
        hard_alternatives=(FormulaLine("or maximise", r"M \;\text{with}\; \|\beta\|= 1,\;\; y_i f(x_i) \ge M"),),
    )
    condition_formulas: ClassVar[Mapping[Check, str]] = {
        Check.BOX: "0 ≤ μᵢ ≤ C",
        Check.SIGN: "μᵢ ≥ 0",
        Check.BALANCE: "Σμᵢyᵢ = 0",
        Check.HARD_FEASIBILITY: "yᵢf(xᵢ) ≥ 1",
        Check.SOFT_FEASIBILITY: "yᵢf(xᵢ) ≥ 1 − ξᵢ",
        Check.HARD_SLACKNESS: "μᵢ(yᵢf(xᵢ) − 1) = 0",
        Check.SOFT_SLACKNESS: "μᵢ(yᵢf(xᵢ) − 1 + ξᵢ) = 0",
        Check.SLACK_AT_BOUND: "(C − μᵢ)ξᵢ = 0",
        Check.SLACK_POWER: "μᵢ = kCξᵢᵏ⁻¹",
        Check.GAP: "primal = dual",
    }

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.class_weights) < 2 or not all(0 < weight < math.inf for weight in self.class_weights):
            raise SettingError("Class weights must be positive numbers.")

    @property
    def asks_for_weights(self) -> bool:
        """Whether class weights are chosen. Balanced ones may still come to 1 for the data at hand."""
        return self.balanced or any(weight != 1 for weight in self.class_weights)

    def check_suits(self, data: Dataset) -> None:
        super().check_suits(data)
        if len(self.class_weights) > len(data.class_names):
            raise SettingError("There are more class weights than classes.")

    def weights_by_class(self, data: Dataset) -> tuple[float, ...]:
        class_count = len(data.class_names)
        if self.balanced:
            counts = np.bincount(data.y[~data.test], minlength=class_count).tolist()
            present = max(sum(count > 0 for count in counts), 2)
            return tuple((sum(counts) or present) / (present * max(count, 1)) for count in counts)
        return self.class_weights + (1.0,) * (class_count - len(self.class_weights))

    def dual(self, data: Dataset) -> Dual:
        y = data.targets
        return Dual(p=y, signs=y, weights=self.row_weights(data), cost=self.dual_cost, exponent=self.exponent)

    def multipliers(self, a: Vector) -> Vector:
        return np.abs(a)

    def coefficients(self, data: Dataset, mu: Vector) -> Vector:
        return mu * data.targets

    def decision_values(self, dual: Dual, f: Vector) -> Vector:
        """A point on the boundary gets exactly 0, so that its class does not depend on rounding."""
        heights = np.abs(f)
        return np.where(heights <= NEGLIGIBLE_F * min(largest(heights), 1.0), 0.0, f)

    def mistakes(self, dual: Dual, f: Vector, report: KKTReport) -> Mask:
        wrong: Mask = (is_predicted_positive(f) != (dual.p > 0)) & dual.training
        return wrong

    def without_hard_margin(self, a: Vector, *, is_mapped: bool) -> tuple[Finding, Vector]:
        """The witness is μ, scaled to sum to 1 in each class. The two weighted means then coincide."""
        mu = np.abs(a)
        witness = mu / np.where(a > 0, mu[a > 0].sum(), mu[a < 0].sum())
        return Finding(Reason.HULLS_MEET_IN_FEATURE_SPACE if is_mapped else Reason.HULLS_MEET), witness

    def margin_constraints(self, training: Dataset, as_fraction: Callable[[float], Fraction]) -> list[MarginConstraint]:
        if self.balanced:
            counts = np.bincount(training.y, minlength=2).tolist()
            weights = [Fraction(len(training), 2 * max(count, 1)) for count in counts]
        else:
            weights = [as_fraction(weight) for weight in self.class_weights]
        rows = enumerate(zip(training.targets.tolist(), training.y.tolist(), strict=True))
        return [MarginConstraint(row, int(sign), Fraction(sign), weights[label]) for row, (sign, label) in rows]

    def summary(self) -> list[str]:
        phrases = super().summary()
        return [*phrases, "classes weighted"] if self.asks_for_weights and not self.hard_margin else phrases
