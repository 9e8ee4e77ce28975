"""The base classes of formulations.

A `CostForm` trades the margin against slack at a cost C. Any other `Formulation` solves a dual of its own and names
the cost form that has the same solution, so every solution is checked, shown and exported in one way.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar, Literal, NamedTuple, Self, get_args

import numpy as np

from svmstudio.core.arrays import Mask, Vector
from svmstudio.core.dataset import Dataset, Task
from svmstudio.core.dual import Dual
from svmstudio.core.errors import SettingError
from svmstudio.core.findings import Condition, Finding, Reason
from svmstudio.core.formulations.statement import (
    CostFormSymbols,
    FormulaLine,
    StatementContext,
    dual_lines,
    primal_lines,
)
from svmstudio.core.kkt import Check, KKTReport
from svmstudio.core.numbers import show
from svmstudio.core.parameters import Parameter, Parametrised, SliderRange

TradeOff = Literal["cost", "cost_without_half", "penalty", "budget"]
TRADE_OFF_TITLES: dict[TradeOff, str] = {
    "cost": "Cost C",
    "cost_without_half": "Cost γ′ = 2C",
    "penalty": "Penalty λ",
    "budget": "Budget t",
}

COST = Parameter(
    name="cost",
    symbol="C",
    tex="C",
    title=TRADE_OFF_TITLES["cost"],
    meaning="The cost of slack. A large C penalises margin violations heavily; "
    "a small one accepts them for a wider margin.",
    rule="C must be a positive number.",
    slider=SliderRange(1e-3, 1e4),
    lowest=0,
    excludes_lowest=True,
)
SLACK_EXPONENT = Parameter(
    name="slack_exponent",
    symbol="k",
    tex="k",
    title="Slack exponent k",
    meaning="Each point's slack costs C·ξᵏ. With k > 1, large violations cost far more than small ones.",
    rule="The slack exponent k must be a number, 1 or greater.",
    slider=SliderRange(1, 4, 0.1),
    lowest=1,
)

_IN_F = "The residual is in units of f, at the worst point."
_CONDITION_NAMES_AND_REMARKS = {
    Check.BOX: ("Dual feasibility", ""),
    Check.SIGN: ("Dual feasibility", ""),
    Check.BALANCE: ("Stationarity", ""),
    Check.HARD_FEASIBILITY: ("Primal feasibility", _IN_F),
    Check.SOFT_FEASIBILITY: ("Primal feasibility", "ξ is taken from f, so this holds by definition."),
    Check.HARD_SLACKNESS: ("Complementary slackness", _IN_F),
    Check.SOFT_SLACKNESS: ("Complementary slackness", _IN_F),
    Check.SLACK_AT_BOUND: ("Slack only at the bound", _IN_F),
    Check.SLACK_POWER: ("Stationarity in ξ", _IN_F),
    Check.GAP: ("No duality gap", ""),
}


class MarginConstraint(NamedTuple):
    """sign·(f − target) ≥ −ξ at one point, in fractions. A class gives a point one, and a tube gives it two."""

    point: int
    """The row among the training rows."""
    sign: int
    target: Fraction
    weight: Fraction
    """The factor on C."""


@dataclass(frozen=True)
class Formulation(Parametrised, ABC):
    task: ClassVar[Task]
    tuned_parameter: ClassVar[Parameter] = COST
    """The parameter that tuning searches, besides the kernel's γ."""
    has_trade_off: ClassVar[bool] = False
    """Whether it offers the hard margin, the slack exponent and the forms of the trade-off."""

    @classmethod
    def suited_to(cls, data: Dataset) -> Self:
        """Return the formulation with the values that freshly opened data starts with."""
        return cls()

    def check_suits(self, data: Dataset) -> None:
        """Raise a SettingError unless the formulation is for this kind of data."""
        if self.task != data.task:
            raise SettingError(f"{self.title} is for another kind of label than this data has.")

    @abstractmethod
    def dual(self, data: Dataset) -> Dual:
        """Return the dual problem, in which held-out rows have the weight 0. A SettingError says why there is none.

        It must not depend on the features, since it is kept while points only move.
        """

    @abstractmethod
    def equivalent(self, dual: Dual, a: Vector, intercepts: Sequence[float]) -> tuple["CostForm", Vector] | None:
        """Return the cost form that has the same solution as this dual, with its a for each row, if there is one."""

    def why_no_equivalent(self, data: Dataset, multipliers_at: Callable[[float], Vector]) -> SettingError:
        """Return the refusal for a dual that has no `equivalent`.

        `multipliers_at` solves the `cost_form` at a C that is given in the inverse of the dual's unit, and returns a/C.
        """
        return SettingError(f"{self.title} has no useful solution at these values.")

    def with_tuned(self, value: float) -> Self:
        """Return the formulation with this value in effect for its `tuned_parameter`."""
        return self.with_values(**{self.tuned_parameter.name: value})

    @property
    @abstractmethod
    def cost_form(self) -> "CostForm":
        """The cost form that takes this one's place where a C is chosen, as in tuning or on the path over C."""

    @abstractmethod
    def statement(self, context: StatementContext) -> tuple[list[FormulaLine], list[FormulaLine]]:
        """Return the lines of the primal and of the dual."""

    @property
    def stated_cost(self) -> float | None:
        """C, which is infinite for a hard margin. None where only the solution tells it."""
        return None

    def uses(self, parameter: Parameter) -> bool:
        """Return whether this parameter of the formulation has any effect at present."""
        return True

    def summary(self) -> list[str]:
        """Return short phrases, such as "C = 10", that name everything which shapes the fit."""
        return [f"{each.symbol} = {show(self.values[each.name], 3)}" for each in self.parameters]

    def missing_points(self, data: Dataset) -> Finding | None:
        """Return what the training rows lack for a fit, if anything."""
        labels = data.y[~data.test]
        if not len(labels):
            return Finding(Reason.ALL_HELD_OUT if len(data) else Reason.NO_POINTS, names=(self.task,))
        if self.task == "classify" and labels.min() == labels.max():
            absent = 0 if labels[0] else 1
            return Finding(Reason.ONE_CLASS, names=(data.class_names[labels[0]], data.class_names[absent]))
        return None


@dataclass(frozen=True)
class CostForm(Formulation):
    """Minimise ½‖β‖² + C Σξᵏ. Its dual has one variable for each row, and one group."""

    cost: float = 1.0
    """It is kept, unused, under a hard margin or a budget."""
    hard_margin: bool = False
    trade_off: TradeOff = "cost"
    """How the user states the trade-off. Each form but the budget is stored as its equivalent `cost`."""
    budget: float = 1.0
    slack_exponent: float = 1.0

    has_trade_off = True
    penalty_times_cost: ClassVar[float]
    """λ·C, where λ is the factor in the penalty form."""
    symbols: ClassVar[CostFormSymbols]
    condition_formulas: ClassVar[Mapping[Check, str]]
    sklearn_name: ClassVar[str]
    """The estimator in `sklearn.svm` that solves this problem."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.trade_off not in get_args(TradeOff):
            raise SettingError(f"The trade-off must be one of {', '.join(get_args(TradeOff))}.")
        if not 0 <= self.budget < math.inf:
            raise SettingError("The budget t must be a number, 0 or greater.")

    @abstractmethod
    def multipliers(self, a: Vector) -> Vector:
        """Return the μ that users see, from the dual's variables."""

    @abstractmethod
    def coefficients(self, data: Dataset, mu: Vector) -> Vector:
        """Return the dual's variables, from the μ that users see."""

    @abstractmethod
    def decision_values(self, dual: Dual, f: Vector) -> Vector:
        """Return f as users see it, from the dual's K·a + b."""

    @abstractmethod
    def mistakes(self, dual: Dual, f: Vector, report: KKTReport) -> Mask:
        """Return the training rows that count as errors, given the `decision_values`."""

    def zero_below(self, dual: Dual) -> float:
        """Return the size up to which f is taken as 0 at any point, to keep its sign from depending on rounding."""
        return 0.0

    def without_hard_margin(self, a: Vector, *, is_mapped: bool) -> tuple[Finding, Vector | None]:
        """Return why there is no hard margin, and a witness if there is one. Along `a`, the dual grows for ever."""
        return Finding(Reason.GAP_UNDECIDED, names=(self.task,)), None

    @abstractmethod
    def margin_constraints(self, training: Dataset, as_fraction: Callable[[float], Fraction]) -> list[MarginConstraint]:
        """Return the primal constraints of these training rows, for exact arithmetic."""

    @property
    def tube(self) -> float:
        """The error ε in f that needs no slack."""
        return 0.0

    def weights_by_class(self, data: Dataset) -> tuple[float, ...]:
        """Return the factor on C that is in effect for each class. It is empty where there are no classes."""
        return ()

    def row_weights(self, data: Dataset) -> Vector:
        """Return each row's factor on C, which is 0 for a held-out row."""
        weights = self.weights_by_class(data)
        if len(set(weights)) > 1:
            return np.asarray(data.training_weights * np.array(weights)[data.y])
        return data.training_weights * (weights[0] if weights else 1.0)

    def is_weighted(self, data: Dataset) -> bool:
        """Return whether some class pays another cost than C."""
        return not self.hard_margin and any(weight != 1 for weight in self.weights_by_class(data))

    def total_slack(self, data: Dataset, slack: Vector) -> float:
        """Return Σξᵏ over the training rows, with the class weights: what C multiplies and a budget bounds."""
        with np.errstate(over="ignore", invalid="ignore"):
            return float((self.row_weights(data) * slack**self.exponent).sum(where=~data.test))

    @property
    def cost_form(self) -> Self:
        return self

    def equivalent(self, dual: Dual, a: Vector, intercepts: Sequence[float]) -> tuple[Self, Vector]:
        return self, a

    @property
    def exponent(self) -> float:
        """The slack exponent k that is in effect. A hard margin has no slack to raise to it."""
        return 1.0 if self.hard_margin else self.slack_exponent

    @property
    def is_budgeted(self) -> bool:
        """Whether C is found from the budget. A hard margin overrules it."""
        return self.trade_off == "budget" and not self.hard_margin

    @property
    def dual_cost(self) -> float:
        """The C of `dual`. Under a budget, the search for C sets it aside."""
        return math.inf if self.hard_margin else self.cost

    @property
    def stated_cost(self) -> float | None:
        return None if self.is_budgeted else self.dual_cost

    def with_cost(self, cost: float) -> Self:
        """Return the soft margin at this C. A budget, which would overrule it, is dropped."""
        trade_off = "cost" if self.trade_off == "budget" else self.trade_off
        return self.with_values(cost=cost, hard_margin=False, trade_off=trade_off)

    def with_tuned(self, value: float) -> Self:
        return self.with_cost(value) if self.tuned_parameter is COST else super().with_tuned(value)

    def cost_as(self, form: TradeOff, cost: float) -> float:
        """Return a C in this form of the trade-off. The form is not the budget, which depends on the solution."""
        if form == "penalty":
            return self.penalty_times_cost / cost
        return 2 * cost if form == "cost_without_half" else cost

    @property
    def stated_value(self) -> float:
        """The trade-off in the form that the user chose."""
        return self.budget if self.trade_off == "budget" else self.cost_as(self.trade_off, self.cost)

    def with_stated_value(self, value: float) -> Self:
        """Return the formulation with this value for the trade-off, in the form that the user chose."""
        if self.trade_off == "budget":
            return self.with_values(budget=value)
        if self.trade_off == "penalty":
            if not 0 < value < math.inf:
                raise SettingError("The penalty λ must be a positive number.")
            return self.with_values(cost=self.penalty_times_cost / value)
        return self.with_values(cost=value / 2 if self.trade_off == "cost_without_half" else value)

    def uses(self, parameter: Parameter) -> bool:
        return not (self.hard_margin and parameter in (COST, SLACK_EXPONENT))

    def summary(self) -> list[str]:
        if self.hard_margin:
            return ["hard margin"]
        phrases = [f"budget t = {show(self.budget, 3)}" if self.is_budgeted else f"C = {show(self.cost, 3)}"]
        if self.slack_exponent != 1:
            phrases.append(f"k = {show(self.slack_exponent, 3)}")
        return phrases

    def statement(self, context: StatementContext) -> tuple[list[FormulaLine], list[FormulaLine]]:
        form = "hard" if self.hard_margin else self.trade_off
        arguments = (self.symbols, form, self.exponent, context)
        return primal_lines(*arguments), dual_lines(*arguments)

    def conditions(self, dual: Dual, report: KKTReport) -> tuple[Condition, ...]:
        """Return the report's residuals, with their names and their formulas in this formulation's symbols."""
        is_weighted = np.count_nonzero(dual.weights == 1) < np.count_nonzero(dual.training)
        conditions = []
        for residual in report.residuals:
            name, remark = _CONDITION_NAMES_AND_REMARKS[residual.check]
            formula = self.condition_formulas[residual.check]
            formula = formula.replace("C", "Cᵢ") if is_weighted else formula
            conditions.append(Condition(name, formula, residual.value, residual.holds, remark))
        return tuple(conditions)
