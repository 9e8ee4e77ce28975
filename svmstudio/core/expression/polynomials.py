"""Multiplying out a formula that is a polynomial, with fractions as its coefficients."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from fractions import Fraction

from svmstudio.core.expression.evaluation import constant_value, evaluate, is_rational
from svmstudio.core.expression.nodes import Bracketed, Expression, Negative, Operation, is_constant

Expansion = dict[tuple[int, ...], Fraction]
"""The coefficient of each monomial. A monomial is the sorted numbers of its variables, with repeats for powers."""

# Multiplying out is given up after this many products of two terms, which take about a tenth of a second.
MOST_PRODUCTS = 30_000
HIGHEST_EXPANDED_DEGREE = 40
# It is also given up where a fraction would have more bits than this.
MOST_BITS = 3000


class _NotExpandableError(Exception):
    """The formula is no polynomial, or too long a one."""


def bits_of(value: Fraction) -> int:
    """Return the length of the longer of a fraction's numerator and denominator."""
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def expanded(
    expression: Expression,
    values: Mapping[str, float],
    variable: Callable[[Expression], int | None],
    as_fraction: Callable[[float], Fraction] = Fraction,
) -> Expansion | None:
    """Return the formula multiplied out, or None if it is no polynomial or that would take too long.

    `variable` gives the number of each part that counts as a variable, and None for any other part.
    """
    products = 0

    def times(first: Expansion, second: Expansion) -> Expansion:
        nonlocal products
        products += len(first) * len(second)
        degree = sum(max(map(len, each), default=0) for each in (first, second))
        bits = sum(max(map(bits_of, each.values()), default=0) for each in (first, second))
        if products > MOST_PRODUCTS or degree > HIGHEST_EXPANDED_DEGREE or bits > MOST_BITS:
            raise _NotExpandableError
        product: Expansion = defaultdict(Fraction)
        for left, left_coefficient in first.items():
            for right, right_coefficient in second.items():
                product[tuple(sorted(left + right))] += left_coefficient * right_coefficient
        return product

    def constant(node: Expression) -> Fraction:
        value = constant_value(node, values)
        if not math.isfinite(value):
            raise _NotExpandableError
        is_exact = is_rational(node, values)
        return Fraction(evaluate(node, values, variable, as_fraction)) if is_exact else as_fraction(value)

    def expand(node: Expression) -> Expansion:
        if (number := variable(node)) is not None:
            return {(number,): Fraction(1)}
        if is_constant(node):
            return {(): constant(node)}
        match node:
            case Bracketed(inner):
                return expand(inner)
            case Negative(inner):
                return {monomial: -coefficient for monomial, coefficient in expand(inner).items()}
            case Operation("+", left, right):
                total = dict(expand(left))
                for monomial, coefficient in expand(right).items():
                    total[monomial] = total.get(monomial, 0) + coefficient
                    if bits_of(total[monomial]) > MOST_BITS:
                        raise _NotExpandableError
                return total
            case Operation("*", left, right):
                return times(expand(left), expand(right))
            case Operation("/", left, right) if is_constant(right):
                return times(expand(left), {(): 1 / constant(right)})
            case Operation("^", left, right) if is_constant(right):
                exponent = constant(right)
                if exponent.denominator == 1 and 0 <= exponent <= HIGHEST_EXPANDED_DEGREE:
                    base = expand(left)
                    power: Expansion = {(): Fraction(1)}
                    for _ in range(int(exponent)):
                        power = times(power, base)
                    return power
        raise _NotExpandableError

    try:
        return {monomial: coefficient for monomial, coefficient in expand(expression).items() if coefficient}
    except (_NotExpandableError, ZeroDivisionError):
        return None


def weights_of_powers(
    expression: Expression,
    values: Mapping[str, float],
    base: Expression,
    as_fraction: Callable[[float], Fraction] = Fraction,
) -> tuple[Fraction, ...] | None:
    """Return the wₖ, from k = 0, for which the formula is Σ wₖ·baseᵏ. Return None if it is no such polynomial."""
    expansion = expanded(expression, values, lambda node: 0 if node == base else None, as_fraction)
    if expansion is None:
        return None
    return tuple(expansion.get((0,) * power, Fraction()) for power in range(max(map(len, expansion), default=0) + 1))
