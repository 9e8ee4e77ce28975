"""From the dual's solution back to f: the KKT conditions, and β₀."""

from collections.abc import Callable, Iterator

from svmstudio.analysis.derivation import workings
from svmstudio.analysis.derivation.lines import DerivationLine, Term, Working, stated, words
from svmstudio.analysis.derivation.optimum import Amount, Optimum
from svmstudio.analysis.derivation.symbols import AT_LEAST, AT_MOST, IMPLIES, INTERCEPT, SUM, ZERO, ProblemSymbols
from svmstudio.core.arrays import Mask
from svmstudio.core.formulations.statement import HALF


def kkt_derivation(symbols: ProblemSymbols) -> Iterator[DerivationLine]:
    yield from _slackness(symbols)
    yield from _kinds_of_point(symbols)
    yield from _intercept(symbols)


def _slackness(symbols: ProblemSymbols) -> Iterator[DerivationLine]:
    if symbols.is_regression:
        size = "|a_i|"
        room = rf"(\varepsilon{symbols.plus_slack} - |y_i - f(x_i)|)"
    else:
        size = r"\mu_i"
        room = f"(y_i f(x_i) - 1{symbols.plus_slack})"
    one_edge = " A point reaches only one edge, so μᵢ + μᵢ* = |aᵢ|." if symbols.is_regression else ""
    yield stated(
        "kkt.slackness",
        Term(size, lambda at: Amount(rows=at.support)),
        Term(room, lambda at: Amount(rows=at.room > 0)),
        *("=", ZERO),
        reason="With no duality gap, the products that {lagrangian.definition} subtracts add up to 0. None is "
        "negative, so each is 0: complementary slackness. With the constraints and derivatives, this makes the KKT "
        f"conditions.{one_edge}",
        working=workings.slackness,
    )
    if symbols.has_box:
        yield stated(
            "kkt.slack",
            Term(f"({symbols.cost} - {size})", lambda at: Amount(rows=at.slack_multipliers > 0)),
            Term(r"\xi_i", lambda at: Amount(rows=at.slack > 0)),
            *("=", ZERO),
            reason="Likewise νᵢξᵢ = 0, with νᵢ from {derivatives.slack}. Only a point at the bound can have slack.",
            working=workings.slack_slackness,
        )


def _kinds_of_point(symbols: ProblemSymbols) -> Iterator[DerivationLine]:
    def kind(
        name: str, condition: str, outcome: str, rows_of: Callable[[Optimum], Mask], reason: str
    ) -> DerivationLine:
        def amount(at: Optimum) -> Amount:
            return Amount(rows=rows_of(at))

        terms = (Term(condition, amount), IMPLIES, Term(f"{symbols.margin.tex} {outcome}", amount))
        return stated(f"kkt.{name}", *terms, reason=reason, working=workings.states(rows_of))

    size = "|a_i|" if symbols.is_regression else r"\mu_i"
    edge = symbols.edge.tex
    where = "the tube's edge" if symbols.is_regression else "the margin"
    safe = "inside the tube" if symbols.is_regression else "outside the margin"
    yield kind(
        "outside",
        f"{size} = 0",
        f"{symbols.holds} {edge}",
        lambda at: ~at.support,
        f"A point with a multiplier of 0 lies {safe}, or just on {where}. It adds nothing to {{derivatives.weights}}.",
    )
    if symbols.has_exponent:
        outcome = "= " + " ".join(each if isinstance(each, str) else each.tex for each in symbols.relaxed_edge)
        reason = "By {kkt.slackness} and {derivatives.slack}, every support vector has some slack."
        yield kind("free", f"{size} > 0", outcome, lambda at: at.support, reason)
    elif symbols.is_hard:
        reason = f"By {{kkt.slackness}}, every support vector lies exactly on {where}."
        yield kind("free", f"{size} > 0", f"= {edge}", lambda at: at.support, reason)
    else:
        reason = f"A free support vector has no slack, by {{kkt.slack}}. So by {{kkt.slackness}} it lies on {where}."
        yield kind("free", f"0 < {size} < {symbols.cost}", f"= {edge}", lambda at: at.free, reason)
        beyond = "or outside the tube" if symbols.is_regression else "inside it, or on the wrong side of the boundary"
        yield kind(
            "bound",
            f"{size} = {symbols.cost}",
            f"{AT_LEAST if symbols.is_regression else AT_MOST} {edge}",
            lambda at: at.support & ~at.free,
            f"A bound support vector may have slack. It lies on {where}, {beyond}.",
        )


def _known_f(at: Optimum) -> Amount:
    return Amount(None if at.anchor is None else workings.known_f(at, at.anchor), at.only(at.anchor))


def _intercept(symbols: ProblemSymbols) -> Iterator[DerivationLine]:
    if symbols.is_regression:
        reach = r"(\varepsilon + \xi_s)" if symbols.has_exponent else r"\varepsilon"
        known = rf"y_s - {reach}\,\mathrm{{sign}}(a_s)"
    else:
        known = r"y_s(1 - \xi_s)" if symbols.has_exponent else "y_s"
    terms = f"{SUM}{symbols.coefficient}\\,"
    which = "free support vector" if symbols.has_box else "support vector"
    yield stated(
        "intercept.free",
        *(
            INTERCEPT,
            "=",
            Term(known, _known_f),
            "-",
            Term(terms + symbols.kernel("x_i", "x_s"), workings.sum_at_anchor),
        ),
        reason=f"The dual does not give β₀. But {{kkt.free}} gives f at any {which} s, so put "
        "{derivatives.weights} into {primal.model} there, and solve for β₀. Each of them gives the same value.",
        working=workings.intercepts,
    )
    if symbols.has_box:
        yield _interval()
    elif symbols.is_hard and not symbols.is_regression:
        yield _midway(symbols)
    expansion = Term(terms + symbols.kernel("x_i", "x"), lambda at: Amount(rows=at.support))
    kernel = ", and use {substitution.kernel}" if symbols.is_mapped else ""
    yield stated(
        "intercept.function",
        *(Term("f(x)"), "=", INTERCEPT, "+", expansion),
        reason=f"Put {{derivatives.weights}} into {{primal.model}}{kernel}. Only the support vectors count in f.",
        working=lambda at: Working(at.support, workings.multipliers(at).write),
    )


def _interval() -> DerivationLine:
    low = Term(r"\text{lower}", lambda at: Amount(at.intercept_interval[0], at.shortfall == 0))
    high = Term(r"\text{upper}", lambda at: Amount(at.intercept_interval[1], at.shortfall == 0))
    return stated(
        "intercept.interval",
        *(words("with none free,"), low, AT_MOST, INTERCEPT, AT_MOST, high),
        reason="Each inequality of {kkt.outside} and {kkt.bound} limits β₀. With no free support vector, "
        "any value between the tightest limits is optimal, and the midpoint is taken.",
    )


def _midway(symbols: ProblemSymbols) -> DerivationLine:
    def half_product(sign: int) -> Term:
        def amount(at: Optimum) -> Amount:
            row = int((sign * at.a).argmax())
            return Amount(float(at.inner_products[row]) / 2, at.only(row))

        return Term(rf"{HALF}\langle {symbols.point('+' if sign > 0 else '-')}, \beta\rangle", amount)

    return stated(
        "intercept.midway",
        *(INTERCEPT, "=", "-", half_product(1), "-", half_product(-1)),
        reason="Or average {intercept.free} over one support vector of each class. The boundary lies midway.",
    )
