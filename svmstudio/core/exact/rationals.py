"""Exact numbers: the fraction that a float stands for, and square roots of fractions."""

import math
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Self

from svmstudio.core.numbers import show

ZERO = Fraction(0)
ONE = Fraction(1)

# A float holds any decimal of this many digits. A longer one was never typed as a decimal.
TYPED_DIGITS = 15
# Fractions this simple lie so far apart that a float is almost never beside one by chance.
LARGEST_TYPED_DENOMINATOR = 100_000
LARGEST_TYPED_PRODUCT = 10**10
# C = 1/(2λ) or a snapped coordinate is a few roundings away from the fraction that was meant.
ROUNDINGS = 4
# The squares of factors up to this are taken out of a root. Finding them all would mean factorising.
LARGEST_ROOT_FACTOR = 1000
# A fraction whose numerator times denominator reaches this is easier to read as a decimal.
LARGEST_SHOWN_PRODUCT = 10**5
# A computed number that is this close to a short fraction, relative to its size, is that fraction.
COMPUTING_ERROR = 1e-11


def as_typed(value: float) -> Fraction:
    """Return the number that was meant: 1/10 for the float 0.1, and 1/3 for 0.3333333333333333."""
    decimal = Decimal(repr(float(value)))
    written = Fraction(decimal)
    if len(decimal.normalize().as_tuple().digits) <= TYPED_DIGITS:
        return written
    simple = written.limit_denominator(LARGEST_TYPED_DENOMINATOR)
    short = abs(simple.numerator) * simple.denominator <= LARGEST_TYPED_PRODUCT
    return simple if short and abs(simple - written) <= ROUNDINGS * math.ulp(value) else written


def short_fraction_near(value: float) -> Fraction | None:
    """Return the short fraction that a computed number stands for, if there is one."""
    if not math.isfinite(value):
        return None
    fraction = Fraction(value).limit_denominator(LARGEST_SHOWN_PRODUCT)
    return fraction if _is_easy_to_read(fraction) and math.isclose(fraction, value, rel_tol=COMPUTING_ERROR) else None


def _is_easy_to_read(value: Fraction) -> bool:
    return abs(value.numerator) * value.denominator < LARGEST_SHOWN_PRODUCT


def show_exactly(value: Fraction) -> str:
    """Return a short fraction as it is, and a long one as a decimal."""
    if _is_easy_to_read(value):
        return str(value).replace("-", "−")
    return show(to_float(value))


def to_float(value: Fraction) -> float:
    """Return the nearest float, which for a huge fraction is infinite."""
    if abs(value) <= sys.float_info.max:
        return float(value)
    return math.inf if value > 0 else -math.inf


def dot(first: Iterable[Fraction | int], second: Iterable[Fraction | int]) -> Fraction:
    return ZERO + sum(a * b for a, b in zip(first, second, strict=True) if a and b)


@dataclass(frozen=True)
class Surd:
    """The number coefficient·√radicand."""

    coefficient: Fraction
    radicand: int = 1

    @classmethod
    def root(cls, square: Fraction, times: Fraction = ONE) -> Self:
        """Return times·√square, with a whole number under the root."""
        if not square or not times:
            return cls(ZERO)
        # √(a²b / c²d) = a/(cd) · √(bd)
        a, b = _split_square(square.numerator)
        c, d = _split_square(square.denominator)
        return cls(times * Fraction(a, c * d), b * d)

    def __float__(self) -> float:
        return math.copysign(math.sqrt(to_float(self.coefficient**2 * self.radicand)), to_float(self.coefficient))


def _split_square(number: int) -> tuple[int, int]:
    """Return (a, b) with a²·b = number."""
    outside = 1
    for factor in range(2, min(LARGEST_ROOT_FACTOR, math.isqrt(number)) + 1):
        while number % (factor * factor) == 0:
            outside = outside * factor
            number = number // (factor * factor)
    root = math.isqrt(number)
    return (outside * root, 1) if root * root == number else (outside, number)
