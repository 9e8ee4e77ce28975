"""A solution's figures, each with its name and its meaning."""

from dataclasses import dataclass

import numpy as np

from svmstudio.core.dataset import Dataset
from svmstudio.core.findings import State
from svmstudio.core.model import Solution
from svmstudio.core.numbers import show

MOST_WEIGHTS_LISTED = 4
MOST_WEIGHTS_IN_TIP = 60


@dataclass(frozen=True)
class Fact:
    name: str
    value: str
    meaning: str
    wide: bool = False
    """It needs a line to itself."""


def facts_of(data: Dataset, solution: Solution) -> list[Fact]:
    settings = solution.function.settings
    regress = data.task == "regress"
    facts = [_support(solution)]
    if solution.weights is not None:
        facts.append(_weights(solution))
    low, high = solution.intercept_interval
    meaning = "The intercept: the constant term of f."
    if show(low) != show(high):
        meaning += f" Any value from {show(low)} to {show(high)} is optimal."
    facts.append(Fact("β₀", show(solution.intercept), meaning))
    where = "" if settings.is_in_own_units else " It is measured in the space that was fitted, not on the axes."
    if regress:
        facts.append(Fact("‖β‖", show(solution.norm), f"How steep the fit is. The smaller, the flatter.{where}"))
    else:
        name = "Width" if settings.is_in_own_units else "Fitted width"
        facts.append(Fact(name, show(solution.width), f"The margin's full width 2/‖β‖, from H₋₁ to H₊₁.{where}"))
    errors = f"{solution.errors} of {int((~data.test).sum())}"
    if regress:
        error_fact = Fact("Outside", errors, "Training points outside the tube.")
    else:
        error_fact = Fact("Errors", errors, "Misclassified training points.")
    gap = abs(solution.primal_objective - solution.dual_objective)
    return [
        *facts,
        Fact("Primal", show(solution.primal_objective, 6), "½‖β‖² plus the cost of the slack. It is minimised."),
        Fact("Dual", show(solution.dual_objective, 6), "The dual objective. It is maximised, up to the primal."),
        Fact("Gap", show(gap, 2), "How far apart the primal and the dual are. At the optimum it is 0, up to rounding."),
        error_fact,
    ]


def _support(solution: Solution) -> Fact:
    touching = int(np.count_nonzero(solution.states == State.TOUCHING))
    value = str(solution.n_support)
    if solution.n_bound:
        value += f" ({solution.n_bound} at C)"
    if touching:
        value += f" + {touching} touching"
    meaning = "The points with μ > 0: they alone make up f. Points that touch the margin with μ = 0 are counted apart."
    return Fact("Support vectors", value, meaning, wide=True)


def _weights(solution: Solution) -> Fact:
    assert solution.weights is not None
    shown = [show(weight) for weight in solution.weights[:MOST_WEIGHTS_IN_TIP].tolist()]
    mapped = solution.function.settings.feature_map != "none"
    meaning = (
        "The weights of the mapped coordinates." if mapped else "The weights: f(x) = β₀ + xᵀβ in the data's units."
    )
    if len(shown) > MOST_WEIGHTS_LISTED:
        more = ", …" if len(solution.weights) > len(shown) else ""
        meaning += f" They are {', '.join(shown)}{more}"
        shown = [*shown[:MOST_WEIGHTS_LISTED], "…"]
    return Fact("β", f"({', '.join(shown)})", meaning, wide=True)
