"""A solution's figures, each with its name and its meaning."""

from dataclasses import dataclass

import numpy as np

from svmstudio.analysis.frontier import rho_of
from svmstudio.analysis.wording import equivalent_values
from svmstudio.core.dataset import Dataset
from svmstudio.core.findings import State
from svmstudio.core.model import Solution
from svmstudio.core.numbers import show

MOST_WEIGHTS_LISTED = 4
_ERROR_FACTS = {
    "classify": ("Errors", "Misclassified training points."),
    "regress": ("Outside", "Training points outside the tube."),
    "novelty": ("Novel", "Training points outside the frontier, where f < 0."),
}


@dataclass(frozen=True)
class Fact:
    name: str
    value: str
    meaning: str
    wide: bool = False
    """It needs a line to itself."""


def facts_of(data: Dataset, solution: Solution) -> list[Fact]:
    facts = [_support(data, solution)]
    if values := equivalent_values(solution):
        meaning = f"{solution.cost_form.title} has the same solution at {values}. The numbers here are that problem's."
        facts.append(Fact("Equivalent to", values, meaning, wide=True))
    if solution.weights is not None:
        facts.append(_weights(solution))
    facts += _frontier(solution) if data.task == "novelty" else _intercept_and_size(data, solution)
    gap = abs(solution.primal_objective - solution.dual_objective)
    objective = "½‖β‖² + Σξ − νnρ" if data.task == "novelty" else "½‖β‖² plus the cost of the slack"
    dual = "The dual objective −½ΣΣμᵢμⱼK" if data.task == "novelty" else "The dual objective"
    name, meaning = _ERROR_FACTS[data.task]
    return [
        *facts,
        Fact("Primal", show(solution.primal_objective, 6), f"{objective}. It is minimised."),
        Fact("Dual", show(solution.dual_objective, 6), f"{dual}. It is maximised, and never exceeds the primal."),
        Fact("Gap", show(gap, 2), "The duality gap: primal minus dual. At the optimum it is 0, up to rounding."),
        Fact(name, f"{solution.errors} of {data.training_count}", meaning),
    ]


def _frontier(solution: Solution) -> list[Fact]:
    return [
        Fact("ρ", show(rho_of(solution)), "The threshold: f(x) = ΣμᵢK(x, xᵢ) − ρ, and a point is novel where f < 0."),
        Fact("‖β‖", show(solution.norm), "In the feature space, the frontier lies ρ/‖β‖ from the origin."),
    ]


def _intercept_and_size(data: Dataset, solution: Solution) -> list[Fact]:
    settings = solution.function.settings
    low, high = solution.intercept_interval
    meaning = "The intercept: the constant term of f."
    if show(low) != show(high):
        meaning += f" Any value from {show(low)} to {show(high)} is optimal."
    has_long_name = data.task != "regress" and not settings.is_in_own_units
    facts = [Fact("β₀", show(solution.intercept), meaning, wide=has_long_name)]
    where = (
        ""
        if settings.is_in_own_units
        else " It is measured in the feature space, after any scaling, and not on the axes."
    )
    if data.task == "regress":
        facts.append(Fact("‖β‖", show(solution.norm), f"How steep the fit is. The smaller, the flatter.{where}"))
    else:
        name = "Width" if settings.is_in_own_units else "Width in feature space"
        meaning = f"The margin's full width 2/‖β‖, from H₋₁ to H₊₁.{where}"
        facts.append(Fact(name, show(solution.width), meaning, wide=has_long_name))
    return facts


def _support(data: Dataset, solution: Solution) -> Fact:
    touching = int(np.count_nonzero(solution.states == State.TOUCHING))
    value = str(solution.n_support)
    if solution.n_bound:
        value += f" ({solution.n_bound} bound)"
    if touching:
        value += f"; {touching} more on the edge"
    edge = "frontier" if data.task == "novelty" else "margin"
    meaning = f"The points with μ > 0: f depends only on them. Points on the {edge} with μ = 0 are not support vectors."
    return Fact("Support vectors", value, meaning, wide=True)


def _weights(solution: Solution) -> Fact:
    assert solution.weights is not None
    shown = [show(weight) for weight in solution.weights[:MOST_WEIGHTS_LISTED].tolist()]
    mapped = solution.function.settings.feature_map != "none"
    meaning = (
        "The weights of the mapped coordinates." if mapped else "The weights: f(x) = β₀ + xᵀβ in the data's units."
    )
    if len(solution.weights) > MOST_WEIGHTS_LISTED:
        meaning += f" The Weights view lists all {len(solution.weights):,} by name."
        shown.append("…")
    return Fact("β", f"({', '.join(shown)})", meaning, wide=True)
