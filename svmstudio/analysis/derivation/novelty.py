"""The derivation for the one-class SVM, whose ρ takes the place of β₀ and whose cost is 1."""

from collections.abc import Iterator

from svmstudio.analysis.derivation import workings
from svmstudio.analysis.derivation.dual import derivative
from svmstudio.analysis.derivation.lines import DerivationLine, Term, Working, stated, words
from svmstudio.analysis.derivation.optimum import Amount, Optimum, total
from svmstudio.analysis.derivation.symbols import (
    AT_LEAST,
    AT_MOST,
    BETA,
    DOUBLE_SUM,
    DUAL_OBJECTIVE,
    HALF_NORM,
    IMPLIES,
    LAGRANGIAN,
    ONE,
    SLACK,
    SUM,
    ZERO,
    ProblemSymbols,
)
from svmstudio.core.formulations.statement import HALF

RHO = Term(r"\rho", lambda at: Amount(-at.intercept, at.free))
MULTIPLIER = Term(r"\mu_i", lambda at: Amount(rows=at.support))
MULTIPLIER_SUM = Term(rf"{SUM}\mu_i", lambda at: total(at.mu))
SHARE = Term(r"\nu n", lambda at: Amount(at.solution.cost_form.values["nu"] * len(at.y)))
REWARD = Term(r"\nu n\rho", lambda at: Amount(-at.intercept * at.solution.cost_form.values["nu"] * len(at.y)))
OBJECTIVE = (HALF_NORM, "+", Term(rf"{SUM}\xi_i", lambda at: total(at.slack)), "-", REWARD)


def _values_of_f(at: Optimum) -> Working:
    return Working(at.everyone, lambda row: f"μ = {at.write(at.mu[row])}, f = {at.write(at.margins[row])}")


def novelty_derivation(symbols: ProblemSymbols) -> Iterator[DerivationLine]:
    yield from _to_the_derivatives(symbols)
    yield from _from_the_dual(symbols)


def _to_the_derivatives(symbols: ProblemSymbols) -> Iterator[DerivationLine]:
    yield stated(
        "primal.model",
        *(Term("f(x)"), "=", Term(rf"\langle {symbols.point('')}, \beta\rangle"), "-", RHO),
        reason="A point is novel where f < 0. In the feature space, f = 0 separates the points from the origin.",
    )
    yield stated(
        "primal.objective",
        *(words("minimise"), *OBJECTIVE),
        reason="The hyperplane is ρ/‖β‖ from the origin, so make ‖β‖ small and ρ large. Each unit of slack ξ costs 1.",
    )
    yield stated(
        "primal.constraints",
        *(words("subject to"), Term("f(x_i)"), AT_LEAST, "-", SLACK, words("and"), SLACK, AT_LEAST, ZERO),
        reason="Every point must lie within the frontier, or use slack ξᵢ to make up the difference.",
        working=_values_of_f,
    )
    frontier = Term(rf"{SUM}\mu_i\,(f(x_i) + \xi_i)", lambda at: Amount(float(at.mu @ at.room), at.support))
    slack = Term(rf"{SUM}\eta_i \xi_i", lambda at: Amount(float(at.slack_multipliers @ at.slack), at.slack > 0))
    yield stated(
        "lagrangian.definition",
        *(LAGRANGIAN, "=", *OBJECTIVE, "-", frontier, "-", slack),
        reason="Give the constraints of {primal.constraints} the Lagrange multipliers μᵢ ≥ 0 and ηᵢ ≥ 0, and subtract "
        "each multiplier times its constraint from {primal.objective}.",
        working=workings.multipliers,
    )
    weighted_sum = Term(rf"{SUM}\mu_i\,{symbols.point('i')}", symbols.weighted_sum.amount)
    yield stated(
        "derivatives.weights",
        *(derivative(r"\beta"), "=", ZERO, IMPLIES, BETA, "=", weighted_sum),
        reason="At a minimum each derivative of {lagrangian.definition} is 0. So β is a weighted sum of the points.",
    )
    yield stated(
        "derivatives.intercept",
        *(derivative(r"\rho"), "=", ZERO, IMPLIES, MULTIPLIER_SUM, "=", SHARE),
        reason="In {lagrangian.definition}, ρ occurs in νnρ and in each f.",
        working=workings.multipliers,
    )
    yield stated(
        "derivatives.slack",
        *(derivative(r"\xi_i"), "=", ZERO, IMPLIES, MULTIPLIER, "=", Term(r"1 - \eta_i"), AT_MOST, ONE),
        reason="No multiplier is above 1. So by {derivatives.intercept}, at least νn points are support vectors.",
        working=workings.slack_derivatives,
    )


def _from_the_dual(symbols: ProblemSymbols) -> Iterator[DerivationLine]:
    yield stated(
        "substitution.collected",
        *(DUAL_OBJECTIVE, "=", "-", HALF_NORM),
        reason="In {lagrangian.definition}, line {derivatives.intercept} removes ρ, and {derivatives.slack} removes ξ. "
        "By {derivatives.weights}, the rest comes to ½‖β‖² − ‖β‖².",
    )
    products = "inner products, which K gives" if symbols.is_mapped else "inner products"
    quadratic = Term(
        rf"{HALF}{DOUBLE_SUM}\mu_i \mu_j\,{symbols.kernel('x_i', 'x_j')}",
        lambda at: Amount(at.double_sum / 2, at.support),
    )
    yield stated(
        "dual.objective",
        *(words("maximise"), DUAL_OBJECTIVE, "=", "-", quadratic),
        reason=f"Put {{derivatives.weights}} into {{substitution.collected}}. The points occur only in {products}.",
    )
    yield stated(
        "dual.constraints",
        *(words("subject to"), ZERO, AT_MOST, MULTIPLIER, AT_MOST, ONE, words("and"), MULTIPLIER_SUM, "=", SHARE),
        reason="These are {derivatives.slack} and {derivatives.intercept}.",
        working=workings.multipliers,
    )
    yield stated(
        "kkt.slackness",
        *(MULTIPLIER, Term(r"(f(x_i) + \xi_i)", lambda at: Amount(rows=at.room > 0)), "=", ZERO, words("and")),
        *(Term(r"(1 - \mu_i)", lambda at: Amount(rows=at.mu < 1)), SLACK, "=", ZERO),
        reason="Complementary slackness. A novel point has slack, and so μᵢ = 1: at most νn points are novel.",
        working=_values_of_f,
    )
    at_anchor = Term(rf"{SUM}\mu_i\,{symbols.kernel('x_i', 'x_s')}", workings.sum_at_anchor)
    yield stated(
        "intercept.free",
        *(RHO, "=", at_anchor),
        reason="By {kkt.slackness}, a free support vector s has f = 0, which gives ρ. With none free, ρ is the "
        "midpoint of the values that keep every condition.",
    )
