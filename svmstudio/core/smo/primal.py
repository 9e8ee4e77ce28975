"""The primal solution that any feasible μ gives: its β, with the best β₀ for that β."""

import math
from typing import NamedTuple

import numpy as np

from svmstudio.core.arrays import Vector
from svmstudio.core.dual import Dual
from svmstudio.core.kkt import NEGLIGIBLE_F

# Sums of costs that differ by this part of them are equal.
EQUAL_COSTS = 1e-12


class PrimalPoint(NamedTuple):
    intercept: float
    objective: float
    """With a positive semi-definite kernel, the optimum is no greater. It is infinite if no β₀ is feasible."""


def best_primal(dual: Dual, a: Vector, u: Vector) -> PrimalPoint:
    """Return the β₀ that makes the primal objective least, and that objective. `u` is K·a.

    A hard margin allows no slack. If β separates the classes, it is scaled until the nearest points have y·f = 1.
    """
    squared_norm = float(a @ u)
    training = dual.training
    labels = dual.p[training]
    u = u[training]
    if dual.is_hard:
        lowest_positive = float(u[labels > 0].min())
        highest_negative = float(u[labels < 0].max())
        margin = (lowest_positive - highest_negative) / 2
        objective = squared_norm / (2 * margin**2) if margin > NEGLIGIBLE_F else math.inf
        return PrimalPoint(-(lowest_positive + highest_negative) / 2, objective)
    # Each point lies on its margin at one β₀, and has slack on one side of that.
    order = np.argsort(labels - u)
    on_margin = (labels - u)[order]
    labels = labels[order]
    costs = dual.costs[training][order]
    intercept = (_best_for_slack if dual.exponent == 1 else _best_for_squared_slack)(on_margin, labels, costs)
    slack = np.maximum(labels * (on_margin - intercept), 0)
    return PrimalPoint(intercept, squared_norm / 2 + float(costs @ slack**dual.exponent))


def _best_for_slack(on_margin: Vector, labels: Vector, costs: Vector) -> float:
    """Return the middle of the β₀ at which ΣCξ is least. Its slope rises by a point's C at each of `on_margin`."""
    balance = float(costs @ (labels > 0))
    places = np.searchsorted(np.cumsum(costs), [balance * (1 - EQUAL_COSTS), balance * (1 + EQUAL_COSTS)])
    first, last = on_margin.take(places, mode="clip")
    return float(first + last) / 2


def _best_for_squared_slack(on_margin: Vector, labels: Vector, costs: Vector) -> float:
    """Return the β₀ at which ΣCξ² is least. Its slope is linear between the values of `on_margin`."""
    negative_costs = costs * (labels < 0)
    positive_costs = costs - negative_costs
    weights = np.cumsum(negative_costs) + np.cumsum(positive_costs[::-1])[::-1]
    sums = np.cumsum(negative_costs * on_margin) + np.cumsum((positive_costs * on_margin)[::-1])[::-1]
    return float(np.interp(0, weights * on_margin - sums, on_margin))
