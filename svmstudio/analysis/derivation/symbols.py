"""The terms that several lines share, written for one kind of problem."""

from dataclasses import dataclass

import numpy as np

from svmstudio.analysis.derivation.lines import Term
from svmstudio.analysis.derivation.optimum import Amount, total
from svmstudio.core.formulations.statement import HALF, NORM

SUM = r"{\textstyle\sum_i}\,"
DOUBLE_SUM = r"{\textstyle\sum_i\sum_j}\,"
IMPLIES = r"\Rightarrow"
AT_LEAST = r"\ge"
AT_MOST = r"\le"
ZERO = Term("0")
ONE = Term("1")
BETA = Term(r"\beta", lambda at: Amount(at.weights, at.support))
INTERCEPT = Term(r"\beta_0", lambda at: Amount(float(at.in_units_of_f(np.asarray(at.intercept))), at.free))
SQUARED_NORM = Term(NORM, lambda at: Amount(at.squared_norm, at.support))
HALF_NORM = Term(HALF + NORM, lambda at: Amount(at.squared_norm / 2, at.support))
SLACK = Term(r"\xi_i", lambda at: Amount(rows=at.slack > 0))
LAGRANGIAN = Term("L_P", lambda at: Amount(at.solution.primal_objective))
DUAL_OBJECTIVE = Term("L_D", lambda at: Amount(at.solution.dual_objective))


@dataclass(frozen=True)
class ProblemSymbols:
    is_regression: bool
    is_hard: bool
    is_mapped: bool
    """Whether f is linear in h(x), not in x."""
    is_weighted: bool
    has_exponent: bool
    """Whether slack is paid for as ξᵏ with k > 1."""

    @property
    def has_box(self) -> bool:
        """Whether the multipliers are bounded by C."""
        return not (self.is_hard or self.has_exponent)

    def point(self, index: str) -> str:
        x = f"x_{{{index}}}" if index else "x"
        return f"h({x})" if self.is_mapped else x

    def kernel(self, first: str, second: str) -> str:
        return f"K({first}, {second})" if self.is_mapped else rf"\langle {first}, {second}\rangle"

    @property
    def coefficient(self) -> str:
        return "a_i" if self.is_regression else r"\mu_i y_i"

    @property
    def multiplier(self) -> str:
        """The sum of a point's multipliers, as a factor."""
        return r"(\mu_i + \mu_i^*)" if self.is_regression else r"\mu_i"

    @property
    def less_multipliers(self) -> str:
        return r"- \mu_i - \mu_i^*" if self.is_regression else r"- \mu_i"

    @property
    def cost(self) -> str:
        """One point's cost."""
        return "C_i" if self.is_weighted else "C"

    @property
    def power(self) -> str:
        return "^k" if self.has_exponent else ""

    @property
    def plus_slack(self) -> str:
        return "" if self.is_hard else r" + \xi_i"

    @property
    def shortfall(self) -> str:
        return r"|y_i - f(x_i)| - \varepsilon" if self.is_regression else "1 - y_i f(x_i)"

    def cost_sum(self, summand: str) -> Term:
        """Return C times the sum of each point's slack, which is written as `summand`."""
        tex = rf"{SUM}C_i\," if self.is_weighted else rf"C\,{SUM}"
        return Term(tex + summand + self.power, lambda at: total(at.slack_costs))

    @property
    def objective(self) -> tuple[Term | str, ...]:
        return (HALF_NORM,) if self.is_hard else (HALF_NORM, "+", self.cost_sum(r"\xi_i"))

    @property
    def margin(self) -> Term:
        tex = "|y_i - f(x_i)|" if self.is_regression else "y_i f(x_i)"
        return Term(tex, lambda at: Amount(rows=at.everyone))

    @property
    def edge(self) -> Term:
        """The value of `margin` at the edge of the margin or of the tube."""
        if self.is_regression:
            return Term(r"\varepsilon", lambda at: Amount(at.epsilon, at.shortfall == 0))
        return Term("1", lambda at: Amount(rows=at.shortfall == 0))

    @property
    def holds(self) -> str:
        """The relation of `margin` to `edge` for a point that needs no slack."""
        return AT_MOST if self.is_regression else AT_LEAST

    @property
    def relaxed_edge(self) -> tuple[Term | str, ...]:
        return (self.edge,) if self.is_hard else (self.edge, "+" if self.is_regression else "-", SLACK)

    @property
    def constraint(self) -> tuple[Term | str, ...]:
        return self.margin, self.holds, *self.relaxed_edge

    @property
    def balance(self) -> Term:
        return Term(SUM + self.coefficient, lambda at: total(at.a))

    @property
    def weighted_sum(self) -> Term:
        return Term(rf"{SUM}{self.coefficient}\,{self.point('i')}", lambda at: Amount(at.weighted_sum, at.support))

    @property
    def inner_sum(self) -> Term:
        tex = rf"{SUM}{self.coefficient}\langle {self.point('i')}, \beta\rangle"
        return Term(tex, lambda at: Amount(at.double_sum, at.support))

    @property
    def gains(self) -> tuple[Term | str, ...]:
        """The terms of the Lagrangian that hold the multipliers alone."""
        if not self.is_regression:
            return (Term(rf"{SUM}\mu_i", lambda at: total(at.mu)),)
        tube = Term(rf"\varepsilon\,{SUM}{self.multiplier}", lambda at: total(at.epsilon * at.mu))
        return Term(f"{SUM}a_i y_i", lambda at: total(at.a * at.y)), "-", tube

    def double_sum(self, product: str, *, halved: bool = False) -> Term:
        """Return ΣΣ aᵢaⱼ times the inner product of points i and j, which is written as `product`."""
        pair = "a_i a_j" if self.is_regression else r"\mu_i \mu_j y_i y_j"
        tex = rf"{HALF if halved else ''}{DOUBLE_SUM}{pair}\,{product}"
        return Term(tex, lambda at: Amount(at.double_sum / (2 if halved else 1), at.support))

    @property
    def power_cost(self) -> tuple[Term | str, ...]:
        """What slack takes from the dual where k > 1."""
        size = self.multiplier.strip("()")
        tex = rf"(k - 1){SUM}{self.cost}\left(\tfrac{{{size}}}{{k{self.cost}}}\right)^{{k/(k-1)}}"
        term = Term(
            tex,
            lambda at: total(
                (at.exponent - 1) * at.costs * (at.mu / (at.exponent * at.costs)) ** (at.exponent / (at.exponent - 1))
            ),
        )
        return ("-", term) if self.has_exponent else ()
