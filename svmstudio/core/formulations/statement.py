"""A formulation's primal and dual in TeX. They hold no numbers, so sliding a value never typesets anything anew."""

from dataclasses import dataclass

NORM = r"\|\beta\|^2"
HALF = r"\tfrac{1}{2}"
SUM = r"\,\Sigma_i\, "
HALF_DOUBLE_SUM = rf"{HALF}\,\Sigma_{{i,j}}\, "
AND = r",\;\; "


@dataclass(frozen=True)
class FormulaLine:
    lead: str
    """The words before the formula."""
    tex: str


@dataclass(frozen=True)
class StatementContext:
    """What the formulas depend on, besides the formulation."""

    kernel: str
    """The TeX of K(x, x′)."""
    is_mapped: bool
    """Whether f is linear in h(x), not in x."""
    is_weighted: bool
    """Whether the classes have different factors on C."""

    @property
    def f_line(self) -> FormulaLine:
        return FormulaLine("where", rf"f(x) = \beta_0 + \langle {'h(x)' if self.is_mapped else 'x'}, \beta\rangle")

    @property
    def kernel_line(self) -> FormulaLine:
        return FormulaLine("where", f"K(x, x') = {self.kernel}")


@dataclass(frozen=True)
class CostFormSymbols:
    """The parts in which the problems of the cost forms differ."""

    constraint: str
    """A point's constraint under a hard margin."""
    slack_sign: str
    """How slack relaxes that constraint."""
    shortfall: str
    """What the loss takes the positive part of."""
    penalty: str
    """The factor on ‖β‖² in the penalty form."""
    cost_of_penalty: str
    dual_objective: str
    multiplier: str
    """The size of a point's multiplier."""
    lower_bound: str
    """What stands before that size in the box constraint."""
    sign_constraints: tuple[str, ...]
    """The constraints that remain where there is no box."""
    balance: str
    expansion: str
    """A support vector's term of f."""
    hard_alternatives: tuple[FormulaLine, ...] = ()
    """Other ways to state the hard margin."""


def primal_lines(symbols: CostFormSymbols, form: str, exponent: float, context: StatementContext) -> list[FormulaLine]:
    """Return the primal of a cost form. `form` is the trade-off, or "hard"."""
    if form == "hard":
        lines = [FormulaLine("minimise", HALF + NORM), FormulaLine("subject to", symbols.constraint)]
        return [*lines, context.f_line, *symbols.hard_alternatives]
    weight = r"c_i\," if context.is_weighted else ""
    power = "" if exponent == 1 else "^k"
    if form == "penalty":
        objective = rf"{SUM}{weight}[{symbols.shortfall}]_+{power} + {symbols.penalty}{NORM}"
        return [FormulaLine("minimise", objective), context.f_line]
    slack = rf"{SUM}{weight}\xi_i{power}"
    constraints = rf"{symbols.constraint} {symbols.slack_sign} \xi_i{AND}\xi_i \ge 0"
    if form == "budget":
        objective = HALF + NORM
        constraints += rf"{AND}{slack} \le t"
    else:
        objective = rf"{HALF}{NORM} + C{slack}" if form == "cost" else rf"{NORM} + \gamma'{slack}"
    return [FormulaLine("minimise", objective), FormulaLine("subject to", constraints), context.f_line]


def dual_lines(symbols: CostFormSymbols, form: str, exponent: float, context: StatementContext) -> list[FormulaLine]:
    """Return the dual of a cost form. `form` is the trade-off, or "hard"."""
    size = symbols.multiplier
    cost = "C c_i" if context.is_weighted else "C"
    lines = [FormulaLine("maximise", symbols.dual_objective + (" - Ct" if form == "budget" else ""))]
    if exponent == 2:
        lines.append(FormulaLine("", rf"- {SUM}{size}^2 / (4{cost})"))
    elif exponent != 1:
        lines.append(FormulaLine("", rf"- (k - 1){SUM}{cost}\,({size} / (k{cost}))^{{k/(k-1)}}"))
    has_box = form != "hard" and exponent == 1
    constraints = [rf"{symbols.lower_bound}{size} \le {cost}"] if has_box else [*symbols.sign_constraints]
    constraints.append(symbols.balance)
    relations = {"cost_without_half": r"C = \gamma'/2", "penalty": symbols.cost_of_penalty, "budget": r"C \ge 0"}
    if form in relations:
        constraints.append(relations[form])
    return [
        *lines,
        FormulaLine("subject to", AND.join(constraints)),
        context.kernel_line,
        FormulaLine("and then", rf"f(x) = \beta_0 + {SUM}{symbols.expansion}"),
    ]
