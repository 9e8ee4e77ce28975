"""From the primal to the dual: the Lagrangian, its derivatives and the substitution."""

from collections.abc import Iterator

from svmstudio.analysis.derivation import workings
from svmstudio.analysis.derivation.lines import DerivationLine, Term, stated, words
from svmstudio.analysis.derivation.optimum import Amount, total
from svmstudio.analysis.derivation.symbols import (
    AT_LEAST,
    AT_MOST,
    BETA,
    DUAL_OBJECTIVE,
    HALF_NORM,
    IMPLIES,
    INTERCEPT,
    LAGRANGIAN,
    SLACK,
    SQUARED_NORM,
    SUM,
    ZERO,
    ProblemSymbols,
)

SLACK_MULTIPLIER = Term(r"\nu_i", lambda at: Amount(rows=at.slack_multipliers > 0))


def dual_derivation(symbols: ProblemSymbols) -> Iterator[DerivationLine]:
    yield from _primal(symbols)
    yield from _lagrangian(symbols)
    yield from _derivatives(symbols)
    yield from _substitution(symbols)
    yield from _dual(symbols)


def _primal(symbols: ProblemSymbols) -> Iterator[DerivationLine]:
    use = "predicts the value y" if symbols.is_regression else "gives the class by its sign"
    space = " It is linear in the mapped point h(x)." if symbols.is_mapped else ""
    product = Term(rf"\langle {symbols.point('')}, \beta\rangle", lambda at: Amount(rows=at.everyone))
    yield stated(
        "primal.model",
        *(Term("f(x)"), "=", INTERCEPT, "+", product),
        reason=f"The function f {use}.{space} The unknowns are β and β₀.",
    )
    aim = "A small ‖β‖ makes f flat." if symbols.is_regression else "The margin is 2/‖β‖ wide, so make ‖β‖ small."
    price = "" if symbols.is_hard else " Slack ξ is allowed, at the cost C."
    yield stated(
        "primal.objective",
        *(words("minimise"), *symbols.objective),
        reason=aim + price,
        working=None if symbols.is_hard else workings.slack_sum,
    )
    rule = "lie within ε of f" if symbols.is_regression else "lie on or beyond its own class's edge of the margin"
    yield stated(
        "primal.constraints",
        *(words("subject to"), *symbols.constraint),
        *(() if symbols.is_hard else (words("and"), SLACK, AT_LEAST, ZERO)),
        reason=f"Every point must {rule}{'' if symbols.is_hard else ', or use slack ξᵢ to make up the difference'}.",
        working=workings.constraints,
    )


def _multipliers(symbols: ProblemSymbols) -> Term:
    return Term(r"\mu_i,\, \mu_i^*" if symbols.is_regression else r"\mu_i", lambda at: Amount(rows=at.support))


def _lagrangian(symbols: ProblemSymbols) -> Iterator[DerivationLine]:
    reason = "Give each constraint of {primal.constraints} a Lagrange multiplier"
    if symbols.is_regression:
        reason += ": μᵢ for the tube's upper edge, and μᵢ* for its lower edge."
    else:
        reason += ": μᵢ for the margin at point i."
    if symbols.has_box:
        reason += " νᵢ is for ξᵢ ≥ 0."
    elif symbols.has_exponent:
        reason += " ξᵢ ≥ 0 needs none: ξᵏ has slope 0 at ξ = 0, so that multiplier would always be 0."
    yield stated(
        "lagrangian.multipliers",
        *(_multipliers(symbols), AT_LEAST, ZERO),
        *((words("and"), SLACK_MULTIPLIER, AT_LEAST, ZERO) if symbols.has_box else ()),
        reason=reason,
        working=workings.multipliers,
    )
    yield stated(
        "lagrangian.definition",
        *(LAGRANGIAN, "=", *symbols.objective, *_constraint_terms(symbols)),
        reason="From the objective {primal.objective}, subtract each multiplier times its constraint, written as "
        "“… ≥ 0”. This is minimised over the primal's unknowns, and maximised over the multipliers.",
    )
    shorthand = " Write aᵢ for μᵢ − μᵢ*." if symbols.is_regression else ""
    yield stated(
        "lagrangian.expanded",
        *_expanded(symbols, marks_zeros=False),
        reason="Put f from {primal.model} into {lagrangian.definition}, and collect the terms in each unknown."
        + shorthand,
    )


def _constraint_terms(symbols: ProblemSymbols) -> Iterator[Term | str]:
    """Yield the signed terms that the constraints add to the objective."""
    slack = symbols.plus_slack
    if symbols.is_regression:
        upper = rf"{SUM}\mu_i\,(\varepsilon{slack} - y_i + f(x_i))"
        lower = rf"{SUM}\mu_i^*\,(\varepsilon{slack} + y_i - f(x_i))"
        yield from ("-", Term(upper, lambda at: Amount(float(at.a.clip(min=0) @ at.room), at.a > 0)))
        yield from ("-", Term(lower, lambda at: Amount(float(-at.a.clip(max=0) @ at.room), at.a < 0)))
    else:
        margins = rf"{SUM}\mu_i\,(y_i f(x_i) - 1{slack})"
        yield from ("-", Term(margins, lambda at: Amount(float(at.mu @ at.room), at.support)))
    if symbols.has_box:
        yield from (
            "-",
            Term(rf"{SUM}\nu_i \xi_i", lambda at: Amount(float(at.slack_multipliers @ at.slack), at.slack > 0)),
        )


def _expanded(symbols: ProblemSymbols, *, marks_zeros: bool) -> Iterator[Term | str]:
    """Yield the Lagrangian with its terms collected. With `marks_zeros`, those that the derivatives make 0 vanish."""
    intercept = Term(
        rf"\beta_0\,{symbols.balance.tex}", lambda at: Amount(total(at.intercept * at.a).value, at.support)
    )
    yield from (LAGRANGIAN, "=", HALF_NORM, "-", symbols.inner_sum)
    yield from ("-", intercept.vanishing if marks_zeros else intercept, "+", *symbols.gains)
    if symbols.has_exponent:
        yield from ("+", _power_slack(symbols))
    elif symbols.has_box:
        slack = Term(
            rf"{SUM}({symbols.cost} {symbols.less_multipliers} - \nu_i)\,\xi_i",
            lambda at: Amount(float((at.costs - at.mu - at.slack_multipliers) @ at.slack), at.slack > 0),
        )
        yield from ("+", slack.vanishing if marks_zeros else slack)


def _power_slack(symbols: ProblemSymbols) -> Term:
    tex = rf"{SUM}({symbols.cost}\xi_i^k - {symbols.multiplier}\xi_i)"
    return Term(tex, lambda at: total(at.slack_costs - at.mu * at.slack))


def derivative(unknown: str) -> Term:
    return Term(rf"\frac{{\partial L_P}}{{\partial {unknown}}}")


def _box(symbols: ProblemSymbols) -> tuple[Term | str, ...]:
    cost = Term(symbols.cost, lambda at: Amount(None if symbols.is_weighted else at.solution.cost, at.mu == at.costs))
    return ZERO, AT_MOST, _multipliers(symbols), AT_MOST, cost


def _derivatives(symbols: ProblemSymbols) -> Iterator[DerivationLine]:
    yield stated(
        "derivatives.weights",
        *(derivative(r"\beta"), "=", ZERO, IMPLIES, BETA, "=", symbols.weighted_sum),
        reason="At a minimum each derivative of {lagrangian.expanded} is 0. Only its first two terms contain β, "
        "so β is a weighted sum of the points. Those with a multiplier of 0 drop out.",
        working=workings.weighted_points,
    )
    sides = "points above and below the tube" if symbols.is_regression else "two classes"
    yield stated(
        "derivatives.intercept",
        *(derivative(r"\beta_0"), "=", ZERO, IMPLIES, symbols.balance, "=", ZERO),
        reason=f"Only the third term of {{lagrangian.expanded}} contains β₀. "
        f"The multipliers of the {sides} must have equal sums.",
        working=workings.balance,
    )
    if symbols.is_hard:
        return
    start = (derivative(r"\xi_i"), "=", ZERO, IMPLIES)
    if symbols.has_exponent:
        size = Term(symbols.multiplier.strip("()"), lambda at: Amount(rows=at.support))
        yield stated(
            "derivatives.slack",
            *(*start, size, "=", Term(rf"k\,{symbols.cost}\,\xi_i^{{k-1}}", SLACK.amount)),
            reason="Only the last term of {lagrangian.expanded} contains ξᵢ. A multiplier grows with its point's "
            "slack, and has no upper bound.",
            working=workings.slack_derivatives,
        )
        return
    difference = Term(rf"{symbols.cost} {symbols.less_multipliers} - \nu_i", lambda at: Amount(rows=at.everyone))
    yield stated(
        "derivatives.slack",
        *(*start, difference, "=", ZERO),
        reason="Only the last term of {lagrangian.expanded} contains ξᵢ.",
        working=workings.slack_derivatives,
    )
    bounded = "μᵢ + μᵢ* can be no larger than the cost. Only one of them is needed, so it is enough to bound each."
    if not symbols.is_regression:
        bounded = "a multiplier can be no larger than the cost."
    yield stated(
        "derivatives.box",
        *(SLACK_MULTIPLIER, AT_LEAST, ZERO, IMPLIES, *_box(symbols)),
        reason=f"By {{derivatives.slack}}, {bounded} This box constraint is all that slack adds to the dual.",
        working=workings.multipliers,
    )


def _substitution(symbols: ProblemSymbols) -> Iterator[DerivationLine]:
    removed = "the term in β₀, and {derivatives.slack} the term in ξ" if symbols.has_box else "the term in β₀"
    yield stated(
        "substitution.zeros",
        *_expanded(symbols, marks_zeros=True),
        reason=f"Go back to the Lagrangian. Line {{derivatives.intercept}} removes {removed}.",
    )
    if symbols.has_exponent:
        yield stated(
            "substitution.slack",
            *(_power_slack(symbols), "=", *symbols.power_cost),
            reason="Solve {derivatives.slack} for ξᵢ, and put it into the last term.",
        )
    yield stated(
        "substitution.inner",
        *(symbols.inner_sum, "=", Term(r"\langle\beta, \beta\rangle", SQUARED_NORM.amount), "=", SQUARED_NORM),
        reason="In the second term of {substitution.zeros}, take the sum inside the inner product. "
        "By {derivatives.weights}, that sum is β.",
        working=workings.inner_products,
    )
    rest = "With {substitution.slack}, what" if symbols.has_exponent else "What"
    yield stated(
        "substitution.collected",
        *(DUAL_OBJECTIVE, "=", *symbols.gains, "-", HALF_NORM, *symbols.power_cost),
        reason="By {substitution.inner}, the first two terms of {substitution.zeros} come to ½‖β‖² − ‖β‖². "
        f"{rest} is left is the least value of the Lagrangian: the dual objective.",
    )
    product = rf"\langle {symbols.point('i')}, {symbols.point('j')}\rangle"
    yield stated(
        "substitution.norm",
        *(SQUARED_NORM, "=", symbols.double_sum(product)),
        reason="Put {derivatives.weights} in for both factors of ⟨β, β⟩. Now β has gone too, and the points occur "
        "only in inner products.",
    )
    if symbols.is_mapped:
        yield stated(
            "substitution.kernel",
            *(Term(product), "=", Term(symbols.kernel("x_i", "x_j"))),
            reason="The kernel trick: K gives the inner products of {substitution.norm}, so h need not be worked out.",
        )


def _dual(symbols: ProblemSymbols) -> Iterator[DerivationLine]:
    quadratic = symbols.double_sum(symbols.kernel("x_i", "x_j"), halved=True)
    sources = "{substitution.norm} and {substitution.kernel}" if symbols.is_mapped else "{substitution.norm}"
    yield stated(
        "dual.objective",
        *(words("maximise"), DUAL_OBJECTIVE, "=", *symbols.gains, "-", quadratic, *symbols.power_cost),
        reason=f"Put {sources} into {{substitution.collected}}. The only unknowns are the multipliers.",
    )
    bounds = _box(symbols) if symbols.has_box else (_multipliers(symbols), AT_LEAST, ZERO)
    source = "{derivatives.box}" if symbols.has_box else "{lagrangian.multipliers}"
    yield stated(
        "dual.constraints",
        *(words("subject to"), *bounds, words("and"), symbols.balance, "=", ZERO),
        reason=f"These are {source} and {{derivatives.intercept}}. With {{dual.objective}} they make the problem "
        "that the solver is given.",
        working=workings.multipliers,
    )
    yield stated(
        "dual.gap",
        *(words("at the optimum"), DUAL_OBJECTIVE, "=", *symbols.objective),
        reason="No feasible multipliers take {dual.objective} above the primal's minimum. The primal is convex with "
        "linear constraints, so if it has a solution, the best ones reach it: there is no duality gap.",
    )
