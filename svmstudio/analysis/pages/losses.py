"""The Losses page: the hinge loss and its relatives, and a solution's objective as loss plus penalty."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from svmstudio.analysis.frontier import rho_of
from svmstudio.analysis.shown_problem import ShownProblem
from svmstudio.analysis.wording import equivalent_values
from svmstudio.core.arrays import Vector
from svmstudio.core.numbers import show
from svmstudio.project.view import Extent

Loss = Callable[[Vector], Vector]
# Margins are shown down to here at most. The losses differ near 0, and a few far points would squash that.
LEAST_MARGIN = -6.0
GREATEST_MARGIN = 3.0

MARGIN_LOSSES: dict[str, tuple[str, Loss]] = {
    "hinge": ("[1 − m]₊", lambda m: np.maximum(1 - m, 0)),
    "misclassification": ("1 if m < 0, else 0", lambda m: np.where(m < 0, 1.0, 0.0)),
    "binomial": ("log(1 + exp(−2m))", lambda m: np.logaddexp(0, -2 * m)),
    "exponential": ("exp(−m)", lambda m: np.exp(-m)),
    "squared error": ("1/(1 + exp(2m))², of the probability", lambda m: (0.5 - 0.5 * np.tanh(m)) ** 2),
}
"""Each loss's formula and values, against the margin m = y·f."""


@dataclass(frozen=True)
class ObjectiveSplit:
    """The objective, in the form that the user chose."""

    loss_name: str
    loss: float
    penalty_name: str
    penalty: float
    remark: str = ""
    reward: float = 0.0
    """What is taken off their sum."""


def losses_of(problem: ShownProblem) -> dict[str, Loss]:
    """Return the losses to draw, by name. The first is the one that the points lie on."""
    exponent = problem.cost_form.exponent
    epsilon = problem.cost_form.tube
    losses = {name: loss for name, (_, loss) in MARGIN_LOSSES.items()}
    if problem.data.task == "regress":
        losses = {
            "ε-insensitive": lambda r: np.maximum(np.abs(r) - epsilon, 0),
            "absolute": np.abs,
            "squared": np.square,
        }
        if not problem.knows_cost_form:
            del losses["ε-insensitive"]
    elif problem.data.task == "novelty":
        losses = {"hinge at 0": lambda f: np.maximum(-f, 0)}
    name, plain = next(iter(losses.items()))
    if exponent == 1:
        return losses
    return {f"{name}, k = {show(exponent)}": lambda at: plain(at) ** exponent, **losses}


def own_loss(problem: ShownProblem) -> Loss:
    """Return the loss that the model minimises."""
    return next(iter(losses_of(problem).values()))


def loss_arguments(problem: ShownProblem) -> Vector:
    """Return each row's margin y·f, or its residual y − f or, for novelty, f. NaN where it is held out or unsolved."""
    data = problem.data
    f = problem.solution.f if problem.solution else np.nan
    if data.task == "novelty":
        return np.where(data.test, np.nan, f)
    return np.where(data.test, np.nan, data.targets - f if data.task == "regress" else data.targets * f)


def loss_window(problem: ShownProblem, places: Vector) -> Extent:
    """Return a window that changes in steps, so that it seldom moves in a drag."""
    known = places[np.isfinite(places)]
    if problem.data.task != "classify":
        tube = problem.cost_form.tube if problem.knows_cost_form else 0.0
        reach = max(float(np.abs(known).max(initial=0)), 2 * tube) or problem.data.target_spread
        right = 1.1 * 2.0 ** float(np.ceil(np.log2(np.clip(reach, 1e-100, 1e102))))
        left = -right
        least_top = 1e-100
    else:
        left = max(float(np.floor(known.min(initial=-2))), LEAST_MARGIN) - 0.2
        right = GREATEST_MARGIN
        least_top = 3.0
    with np.errstate(over="ignore"):
        top = float(np.clip(own_loss(problem)(np.array([left]))[0], least_top, 1e100))
    return left, right, -0.06 * top, top


def split_objective(problem: ShownProblem) -> ObjectiveSplit | None:
    """Return the objective as loss plus penalty, or None without a solution that has a ‖β‖."""
    solution = problem.solution
    cost_form = problem.cost_form
    regress = problem.data.task == "regress"
    if not solution or solution.norm is None:
        return None
    slack = cost_form.total_slack(problem.data, solution.slack)
    symbol = problem.slack_symbol
    half_squared_norm = solution.norm * solution.norm / 2
    if problem.data.task == "novelty":
        reward = float(solution.mu.sum()) * rho_of(solution)
        remark = f"That is loss + penalty − νnρ, where νnρ = {show(reward)}."
        return ObjectiveSplit(symbol, slack, "½‖β‖²", half_squared_norm, remark, reward)
    if solution.cost == np.inf:
        return ObjectiveSplit("C" + symbol, 0.0, "½‖β‖²", half_squared_norm, "A hard margin allows no loss.")
    if cost_form.trade_off == "penalty":
        weight = cost_form.stated_value
        return ObjectiveSplit(
            symbol, slack, "(λ/2)‖β‖²" if regress else "λ‖β‖²", weight * half_squared_norm * (1 if regress else 2)
        )
    if cost_form.trade_off == "cost_without_half":
        return ObjectiveSplit("γ′" + symbol, 2 * solution.cost * slack, "‖β‖²", 2 * half_squared_norm)
    remark = f"The budget amounts to C = {show(solution.cost)}." if cost_form.trade_off == "budget" else ""
    if values := equivalent_values(solution):
        remark = f"It is that of the equivalent {values}."
    return ObjectiveSplit("C" + symbol, solution.cost * slack, "½‖β‖²", half_squared_norm, remark)
