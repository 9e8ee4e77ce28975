"""ε-SVR: minimise ½‖β‖² + C Σξᵢᵏ subject to |yᵢ − f(xᵢ)| ≤ ε + ξᵢ. The dual's variables are a = μ − μ*."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar, Self

from svmstudio.core.arrays import Mask, Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.dual import Dual
from svmstudio.core.findings import Finding, Reason
from svmstudio.core.formulations.base import COST, SLACK_EXPONENT, CostForm, MarginConstraint
from svmstudio.core.formulations.statement import HALF_DOUBLE_SUM, SUM, CostFormSymbols
from svmstudio.core.kkt import Check, KKTReport
from svmstudio.core.numbers import show
from svmstudio.core.parameters import Parameter, SliderRange

EPSILON = Parameter(
    name="epsilon",
    symbol="ε",
    tex=r"\varepsilon",
    title="Tube ε",
    meaning="The tube's half-width, in the target's units. Errors up to ε cost nothing.",
    rule="ε must be a number, 0 or greater.",
    slider=SliderRange(1e-3, 10, in_target_units=True),
    lowest=0,
)


@dataclass(frozen=True)
class EpsilonSVR(CostForm):
    epsilon: float = 0.1

    name = "epsilon_svr"
    title = "ε-SVR"
    task = "regress"
    parameters = (COST, EPSILON, SLACK_EXPONENT)
    # The penalty is (λ/2)‖β‖².
    penalty_times_cost = 1.0
    sklearn_name = "SVR"
    symbols = CostFormSymbols(
        constraint=r"|y_i - f(x_i)| \le \varepsilon",
        slack_sign="+",
        shortfall=r"|y_i - f(x_i)| - \varepsilon",
        penalty=r"\tfrac{\lambda}{2}",
        cost_of_penalty=r"C = 1/\lambda",
        dual_objective=rf"{SUM}(y_i a_i - \varepsilon|a_i|) - {HALF_DOUBLE_SUM} a_i a_j K(x_i, x_j)",
        multiplier="|a_i|",
        lower_bound="",
        sign_constraints=(),
        balance=f"{SUM}a_i = 0",
        expansion=r"a_i K(x, x_i),\;\; a_i = \mu_i - \mu_i^*",
    )
    condition_formulas: ClassVar[Mapping[Check, str]] = {
        Check.BOX: "0 ≤ μᵢ, μᵢ* ≤ C",
        Check.SIGN: "μᵢ, μᵢ* ≥ 0",
        Check.BALANCE: "Σ(μᵢ − μᵢ*) = 0",
        Check.HARD_FEASIBILITY: "|yᵢ − f(xᵢ)| ≤ ε",
        Check.SOFT_FEASIBILITY: "|yᵢ − f(xᵢ)| ≤ ε + ξᵢ",
        Check.HARD_SLACKNESS: "μᵢ(ε − yᵢ + f(xᵢ)) = 0, μᵢ* alike",
        Check.SOFT_SLACKNESS: "μᵢ(ε + ξᵢ − yᵢ + f(xᵢ)) = 0, μᵢ* alike",
        Check.SLACK_AT_BOUND: "(C − μᵢ − μᵢ*)ξᵢ = 0",
        Check.SLACK_POWER: "μᵢ + μᵢ* = kCξᵢᵏ⁻¹",
        Check.GAP: "primal = dual",
    }

    @classmethod
    def suited_to(cls, data: Dataset) -> Self:
        """C and ε are in the target's units: its standard deviation, and a tenth of that."""
        return cls(cost=data.target_spread, epsilon=data.target_spread / 10)

    @property
    def tube(self) -> float:
        return self.epsilon

    def dual(self, data: Dataset) -> Dual:
        training = data.targets[~data.test]
        middle = float(training.min() + training.max()) / 2 if len(training) else 0.0
        return Dual(
            p=data.targets - middle,
            signs=None,
            weights=self.row_weights(data),
            cost=self.dual_cost,
            exponent=self.exponent,
            epsilon=self.epsilon,
            unit=data.target_spread,
            offset=middle,
        )

    def multipliers(self, a: Vector) -> Vector:
        return a.copy()

    def coefficients(self, data: Dataset, mu: Vector) -> Vector:
        return mu

    def decision_values(self, dual: Dual, f: Vector) -> Vector:
        return f + dual.offset

    def mistakes(self, dual: Dual, f: Vector, report: KKTReport) -> Mask:
        """Return the rows outside the tube."""
        return report.breaks_margin

    def without_hard_margin(self, a: Vector, *, is_mapped: bool) -> tuple[Finding, None]:
        return Finding(Reason.TUBE_TOO_NARROW, (self.epsilon,)), None

    def margin_constraints(self, training: Dataset, as_fraction: Callable[[float], Fraction]) -> list[MarginConstraint]:
        epsilon = as_fraction(self.epsilon)
        return [
            MarginConstraint(row, sign, as_fraction(target) - sign * epsilon, Fraction(1))
            for row, target in enumerate(training.targets.tolist())
            for sign in (1, -1)
        ]

    def summary(self) -> list[str]:
        return [f"ε = {show(self.epsilon, 3)}", *super().summary()]
