"""The arithmetic of the derivation's lines, point by point."""

from collections.abc import Callable

import numpy as np

from svmstudio.analysis.derivation.lines import Working
from svmstudio.analysis.derivation.optimum import Amount, Optimum, total
from svmstudio.core.arrays import Mask
from svmstudio.core.numbers import subscript


def _factor(at: Optimum, value: float) -> str:
    return f"({at.write(value)})" if value < 0 else at.write(value)


def _grouped(at: Optimum, value: float) -> str:
    """Return a number for a quotient or a power, where a fraction needs brackets."""
    text = at.write(value)
    return f"({text})" if "/" in text else text


def _power_of_slack(at: Optimum, row: int, exponent: float) -> str:
    return at.write(at.slack[row]) if exponent == 1 else f"{_grouped(at, at.slack[row])}^{_grouped(at, exponent)}"


def _coefficient(at: Optimum, row: int) -> str:
    """Return μ·y with its numbers, or in regression μ − μ*."""
    if at.is_regression:
        return _factor(at, at.a[row])
    return f"{at.write(at.mu[row])} × ({'+' if at.y[row] > 0 else '−'}1)"


def _multiplier(at: Optimum, row: int) -> str:
    return f"μ{'*' if at.is_regression and at.a[row] < 0 else ''} = {at.write(at.mu[row])}"


def _margin(at: Optimum, row: int) -> str:
    return f"{'y − f' if at.is_regression else 'y f'} = {at.write(at.margins[row])}"


def constraints(at: Optimum) -> Working:
    def write(row: int) -> str:
        slack = "" if at.is_hard else f" {'+' if at.is_regression else '−'} {at.write(at.slack[row])}"
        if at.is_regression:
            return f"|{at.write(at.margins[row])}| ≤ {at.write(at.epsilon)}{slack}"
        return f"{at.write(at.margins[row])} ≥ 1{slack}"

    return Working(at.everyone, write)


def multipliers(at: Optimum) -> Working:
    return Working(at.everyone, lambda row: _multiplier(at, row))


def weighted_points(at: Optimum) -> Working:
    if at.weighted_sum is None:
        return Working(at.support, lambda row: f"{_coefficient(at, row)} × {_point_name(at, row)}", "β", "β = 0")

    def write(row: int) -> str:
        point = at.support_points[np.count_nonzero(at.support[:row])]
        return f"{_coefficient(at, row)} × {_factor(at, point[0]) if len(point) == 1 else at.write(point)}"

    return Working(at.support, write, at.write(at.weighted_sum), "β = 0")


def _point_name(at: Optimum, row: int) -> str:
    name = "x" + subscript(at.ids.item(row))
    return name if at.solution.function.settings.is_plain_linear else f"h({name})"


def balance(at: Optimum) -> Working:
    return Working(at.support, lambda row: _coefficient(at, row), at.write(total(at.a).value), "Every multiplier is 0.")


def slack_derivatives(at: Optimum) -> Working:
    def write(row: int) -> str:
        cost = at.write(at.costs[row])
        if at.exponent == 1:
            return f"{cost} − {at.write(at.mu[row])} − {at.write(at.slack_multipliers[row])} = 0"
        return (
            f"{at.write(at.exponent)} × {cost} × {_power_of_slack(at, row, at.exponent - 1)} = {at.write(at.mu[row])}"
        )

    return Working(at.everyone, write)


def inner_products(at: Optimum) -> Working:
    def write(row: int) -> str:
        return f"{_coefficient(at, row)} × {_factor(at, at.inner_products[row])}"

    return Working(at.support, write, at.write(at.double_sum), "Every multiplier is 0.")


def slackness(at: Optimum) -> Working:
    def write(row: int) -> str:
        return f"{at.write(at.mu[row])} × {_factor(at, at.room[row])} = {at.write(at.mu[row] * at.room[row])}"

    return Working(at.everyone, write)


def slack_slackness(at: Optimum) -> Working:
    def write(row: int) -> str:
        product = at.slack_multipliers[row] * at.slack[row]
        return f"({at.write(at.costs[row])} − {at.write(at.mu[row])}) × {at.write(at.slack[row])} = {at.write(product)}"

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
        return f"{at.write(known_f(at, row))} − {_factor(at, at.inner_products[row])} = {at.write(intercept)}"

    return Working(at.free, write, if_none="No support vector is free here, so the next line applies.")


def hinges(at: Optimum) -> Working:
    return Working(at.everyone, lambda row: f"max(0, {at.write(at.shortfall[row])}) = {at.write(at.slack[row])}")


def slack_sum(at: Optimum) -> Working:
    def write(row: int) -> str:
        return f"{at.write(at.costs[row])} × {_power_of_slack(at, row, at.exponent)}"

    return Working(at.slack > 0, write, at.write(total(at.slack_costs).value), "No point needs slack here.")


def distances(at: Optimum) -> Working:
    norm = at.solution.norm or np.nan

    def write(row: int) -> str:
        return f"{_grouped(at, at.margins[row])} / {_grouped(at, norm)} = {at.write(at.margins[row] / norm)}"

    return Working(at.everyone, write)


def distance_constraints(at: Optimum) -> Working:
    half_width = 1 / (at.solution.norm or np.nan)

    def write(row: int) -> str:
        slack = "" if at.is_hard else f" × (1 − {at.write(at.slack[row])})"
        return f"{at.write(at.margins[row] * half_width)} ≥ {at.write(half_width)}{slack}"

    return Working(at.everyone, write)
