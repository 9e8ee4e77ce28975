"""The two arguments that lead to the primal: from the widest margin, and to a loss plus a penalty."""

from collections.abc import Iterator

import numpy as np

from svmstudio.analysis.derivation import workings
from svmstudio.analysis.derivation.lines import DerivationLine, Term, stated, words
from svmstudio.analysis.derivation.optimum import Amount, Optimum, total
from svmstudio.analysis.derivation.symbols import AT_LEAST, AT_MOST, ONE, SLACK, SUM, ZERO, ProblemSymbols
from svmstudio.core.formulations.statement import NORM


def _half_width(at: Optimum) -> Amount:
    return Amount(1 / at.solution.norm if at.solution.norm else None, at.shortfall == 0)


def margin_argument(symbols: ProblemSymbols) -> Iterator[DerivationLine]:
    """Yield why maximising M subject to y·f ≥ M(1 − ξ) is minimising ‖β‖."""
    half_width = Term("M", _half_width)
    inverse_norm = Term(r"\frac{1}{\|\beta\|}", _half_width)
    distance = Term(r"\frac{y_i f(x_i)}{\|\beta\|}", symbols.margin.amount)
    least = half_width if symbols.is_hard else Term(r"M\,(1 - \xi_i)", SLACK.amount)
    weight = r"c_i\," if symbols.is_weighted else ""
    spent = Term(rf"{SUM}{weight}\xi_i{symbols.power}", lambda at: total(at.slack_costs / at.solution.cost))
    budget: tuple[Term | str, ...] = () if symbols.is_hard else (words("and"), spent, AT_MOST, Term("t", spent.amount))
    shares = "" if symbols.is_hard else " A point may fall short by the share ξᵢ of M, within a total budget t."
    yield stated(
        "margin.distance",
        *(words("signed distance"), distance),
        reason="This is how far point i is from the boundary f = 0. It is positive on the point's own side.",
        working=workings.distances,
    )
    yield stated(
        "margin.widest",
        *(words("maximise"), half_width, words("with"), Term(r"\|\beta\|"), "=", ONE),
        reason="M is half of the margin's width. While β has length 1, {margin.distance} is just yᵢf(xᵢ).",
    )
    yield stated(
        "margin.constraints",
        *(words("subject to"), symbols.margin, AT_LEAST, least, *budget),
        reason=f"Every point must be at least M from the boundary.{shares}",
        working=workings.distance_constraints,
    )
    yield stated(
        "margin.any_length",
        *(distance, AT_LEAST, least),
        reason="Drop ‖β‖ = 1, and use the distance {margin.distance} in {margin.constraints} instead. "
        "Now multiplying β and β₀ by any positive number changes nothing.",
        working=workings.distance_constraints,
    )
    yield stated(
        "margin.scale",
        *(words("choose"), half_width, "=", inverse_norm),
        reason="So the length of β is ours to choose. As M > 0, we can make it 1/M. This is the canonical scale.",
    )
    yield stated(
        "margin.canonical",
        *symbols.constraint,
        reason="Put {margin.scale} into {margin.any_length}, and multiply by ‖β‖. M has left the constraints.",
        working=workings.constraints,
    )
    yield stated(
        "margin.norm",
        *(words("maximise"), inverse_norm, r"\Leftrightarrow", words("minimise"), symbols.objective[0]),
        reason="By {margin.scale}, the widest margin has the shortest β. Squaring and halving do not change "
        "the solution, and they make the derivative simple.",
    )
    if not symbols.is_hard:
        yield stated(
            "margin.cost",
            *(words("minimise"), *symbols.objective),
            reason="Move the budget of {margin.constraints} into the objective. The cost C is its Lagrange "
            "multiplier: a smaller budget is a larger C.",
            working=workings.slack_sum,
        )


def loss_argument(symbols: ProblemSymbols) -> Iterator[DerivationLine]:
    """Yield why the cost form is a loss plus a penalty."""
    loss_name = "ε-insensitive loss" if symbols.is_regression else "hinge loss"
    hinge = f"[{symbols.shortfall}]_+"
    yield stated(
        "loss.cost",
        *(words("minimise"), *symbols.objective),
        reason="Start from the cost form. Hold β and β₀ fixed, and ask what each ξᵢ should be.",
        working=workings.slack_sum,
    )
    yield stated(
        "loss.constraints",
        *(SLACK, AT_LEAST, Term(symbols.shortfall, symbols.margin.amount), words("and"), SLACK, AT_LEAST, ZERO),
        reason="Solved for ξᵢ, a point's constraints are two lower bounds. No other constraint contains ξᵢ.",
    )
    yield stated(
        "loss.least",
        *(SLACK, "=", Term(rf"\max(0,\, {symbols.shortfall})", SLACK.amount), "=", Term(hinge, SLACK.amount)),
        reason=f"The objective grows with slack, so the best ξᵢ is the larger bound of {{loss.constraints}}. "
        f"That is the {loss_name}.",
        working=workings.hinges,
    )
    yield stated(
        "loss.unconstrained",
        *(words("minimise"), symbols.objective[0], "+", symbols.cost_sum(hinge)),
        reason="Put {loss.least} into {loss.cost}. The slack has gone, and so has every constraint.",
    )
    weight = r"c_i\," if symbols.is_weighted else ""
    loss = Term(f"{SUM}{weight}{hinge}{symbols.power}", lambda at: total(at.slack_costs / at.solution.cost))
    penalty = Term(
        (r"\tfrac{\lambda}{2}" if symbols.is_regression else r"\lambda") + NORM,
        lambda at: Amount(float(np.divide(at.squared_norm / 2, at.solution.cost)), at.support),
    )
    factor = Term(r"\lambda", lambda at: Amount(at.solution.cost_form.cost_as("penalty", at.solution.cost)))
    inverse = Term(r"\frac{1}{C}" if symbols.is_regression else r"\frac{1}{2C}", factor.amount)
    yield stated(
        "loss.penalty",
        *(words("minimise"), loss, "+", penalty, words("with"), factor, "=", inverse),
        reason=f"Divide {{loss.unconstrained}} by C, which does not change the solution. This is the {loss_name} "
        "plus a penalty, as in ridge regression. A large C is a weak penalty.",
    )
