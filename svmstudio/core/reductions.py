"""Sums and extremes of arrays, where the speed or the last digit matters."""

import math

from svmstudio.core.arrays import Vector


def largest(values: Vector) -> float:
    """Return the maximum, or NaN if there is one. On short arrays this is three times quicker than `max`."""
    return float(values[values.argmax()])


def least(values: Vector) -> float:
    return float(values[values.argmin()])


def exact_sum(values: Vector, less: float = 0.0) -> float:
    """Return the sum, less a number, rounded only once."""
    terms = values[values != 0].tolist()
    terms.append(-less)
    return math.fsum(terms)
