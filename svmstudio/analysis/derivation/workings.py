"""The arithmetic of the derivation's lines, point by point."""

from collections.abc import Callable

import numpy as np

from svmstudio.analysis.derivation.lines import Working
from svmstudio.analysis.derivation.optimum import Amount, Optimum, total, written_number
from svmstudio.core.arrays import Mask
from svmstudio.core.numbers import show, subscript


def _factor(value: float) -> str:
    return f"({show(value)})" if value < 0 else show(value)


def _coefficient(at: Optimum, row: int) -> str:
    """Return μ·y with its numbers, or in regression μ − μ*."""
    return _factor(at.a[row]) if at.is_regression else f"{show(at.mu[row])} × ({'+' if at.y[row] > 0 else '−'}1)"


def _multiplier(at: Optimum, row: int) -> str:
    return f"μ{'*' if at.is_regression and at.a[row] < 0 else ''} = {show(at.mu[row])}"


def _margin(at: Optimum, row: int) -> str:
    return f"{'y − f' if at.is_regression else 'y f'} = {show(at.margins[row])}"


def constraints(at: Optimum) -> Working:
    def write(row: int) -> str:
        slack = "" if at.is_hard else f" {'+' if at.is_regression else '−'} {show(at.slack[row])}"
        if at.is_regression:
            return f"|{show(at.margins[row])}| ≤ {show(at.epsilon)}{slack}"
        return f"{show(at.margins[row])} ≥ 1{slack}"

    return Working(at.everyone, write)


def multipliers(at: Optimum) -> Working:
    return Working(at.everyone, lambda row: _multiplier(at, row))


def weighted_points(at: Optimum) -> Working:
    if at.weighted_sum is None:
        return Working(at.support, lambda row: f"{_coefficient(at, row)} × {_point_name(at, row)}", "β", "β = 0")

    def write(row: int) -> str:
        point = at.support_points[np.count_nonzero(at.support[:row])]
        return f"{_coefficient(at, row)} × {_factor(point[0]) if len(point) == 1 else written_number(point)}"

    return Working(at.support, write, written_number(at.weighted_sum), "β = 0")


def _point_name(at: Optimum, row: int) -> str:
    name = "x" + subscript(at.ids.item(row))
    return name if at.solution.function.settings.is_plain_linear else f"h({name})"


def balance(at: Optimum) -> Working:
    return Working(at.support, lambda row: _coefficient(at, row), total(at.a).text, "Every multiplier is 0.")


def slack_derivatives(at: Optimum) -> Working:
    def write(row: int) -> str:
        cost = show(at.costs[row])
        if at.exponent == 1:
            return f"{cost} − {show(at.mu[row])} − {show(at.slack_multipliers[row])} = 0"
        power = "" if at.exponent == 2 else f"^{show(at.exponent - 1)}"
        return f"{show(at.exponent)} × {cost} × {show(at.slack[row])}{power} = {show(at.mu[row])}"

    return Working(at.everyone, write)


def inner_products(at: Optimum) -> Working:
    def write(row: int) -> str:
        return f"{_coefficient(at, row)} × {_factor(at.inner_products[row])}"

    return Working(at.support, write, show(at.double_sum), "Every multiplier is 0.")


def slackness(at: Optimum) -> Working:
    products = at.mu * at.room
    return Working(at.everyone, lambda row: f"{show(at.mu[row])} × {_factor(at.room[row])} = {show(products[row])}")


def slack_slackness(at: Optimum) -> Working:
    def write(row: int) -> str:
        product = at.slack_multipliers[row] * at.slack[row]
        return f"({show(at.costs[row])} − {show(at.mu[row])}) × {show(at.slack[row])} = {show(product)}"

    return Working(at.everyone, write)


def states(rows_of: Callable[[Optimum], Mask]) -> Callable[[Optimum], Working]:
    """Return the working that gives the multiplier and the margin of these rows."""
    return lambda at: Working(rows_of(at), lambda row: f"{_multiplier(at, row)}, {_margin(at, row)}")


def known_f(at: Optimum, row: int) -> float:
    """Return the f that the KKT conditions give a free support vector."""
    side = float(np.sign(at.a[row]))
    return float(at.y[row] - side * (at.epsilon + at.slack[row]))


def sum_at_anchor(at: Optimum) -> Amount:
    """Return ΣaᵢK(xᵢ, x) at the support vector that β₀ is worked out from."""
    return Amount(None if at.anchor is None else float(at.inner_products[at.anchor]), at.support)


def intercepts(at: Optimum) -> Working:
    def write(row: int) -> str:
        intercept = float(at.in_units_of_f(known_f(at, row) - at.inner_products[row]))
        return f"{show(known_f(at, row))} − {_factor(at.inner_products[row])} = {show(intercept)}"

    return Working(at.free, write, if_none="No support vector is free here, so the next line applies.")


def hinges(at: Optimum) -> Working:
    return Working(at.everyone, lambda row: f"max(0, {show(at.shortfall[row])}) = {show(at.slack[row])}")


def slack_sum(at: Optimum) -> Working:
    def write(row: int) -> str:
        power = "" if at.exponent == 1 else f"^{show(at.exponent)}"
        return f"{show(at.costs[row])} × {show(at.slack[row])}{power}"

    return Working(at.slack > 0, write, total(at.slack_costs).text, "No point needs slack here.")


def distances(at: Optimum) -> Working:
    norm = at.solution.norm or np.nan
    return Working(at.everyone, lambda row: f"{show(at.margins[row])} / {show(norm)} = {show(at.margins[row] / norm)}")


def distance_constraints(at: Optimum) -> Working:
    half_width = 1 / (at.solution.norm or np.nan)

    def write(row: int) -> str:
        slack = "" if at.is_hard else f" × (1 − {show(at.slack[row])})"
        return f"{show(at.margins[row] * half_width)} ≥ {show(half_width)}{slack}"

    return Working(at.everyone, write)
