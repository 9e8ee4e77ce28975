"""Arrays in about twice the precision of a float, from arithmetic that every processor has.

Each number is the unevaluated sum of two floats. The rounding error of a sum (Knuth) or of a product (Dekker) is
itself a float, and is kept as the second one. Sums, products and quotients are good to about 100 bits, and the
elementary functions to about 64. A value beyond 1e300 gives NaN.
"""

from collections.abc import Callable
from decimal import Context
from fractions import Fraction
from functools import cache
from typing import Any, Self

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import NDArray

from svmstudio.core.arrays import Matrix

# Multiplying by this splits a float into two halves of 26 bits, whose products are exact.
_SPLITTER = 2.0**27 + 1
# exp looks up the powers 2^(k / TABLE_SIZE), and takes a short series for the rest.
TABLE_SIZE = 256
# Beyond this argument exp is 0 or infinite, and beyond this one tanh is ±1.
LARGEST_EXPONENT = 800.0
SATURATED = 40.0
_DECIMALS = Context(prec=40)


class DoubleDouble(NDArrayOperatorsMixin):
    """Python's operators work on it, and so do the NumPy functions in `_UFUNCS`. Others raise a TypeError."""

    def __init__(self, high: Any, low: Any = 0.0) -> None:
        self.high: Any = high
        """The nearest floats."""
        self.low: Any = low
        """What those leave out."""

    @classmethod
    def of_fraction(cls, value: Fraction) -> Self:
        return cls(float(value), float(value - Fraction(float(value))))

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if method != "__call__" or options or ufunc not in _UFUNCS:
            return NotImplemented
        return _UFUNCS[ufunc](*map(as_double_double, inputs))

    def sum(self, axis: int) -> "DoubleDouble":
        return self._summed(lambda terms: terms.sum(axis), lambda totals: np.expand_dims(totals, axis))

    def sums_by(self, groups: NDArray[np.integer[Any]], count: int) -> "DoubleDouble":
        """Return the sum of this vector's entries in each of `count` groups."""
        return self._summed(lambda terms: np.bincount(groups, terms, count), lambda totals: totals[groups])

    def taking(self, places: NDArray[np.integer[Any]]) -> "DoubleDouble":
        return DoubleDouble(self.high[places], self.low[places])

    def _summed(self, add_up: Callable[[Any], Any], spread: Callable[[Any], Any]) -> "DoubleDouble":
        """Round the terms to multiples of one power of two, so that their sum is exact (Rump, Ogita and Oishi)."""
        shift = spread(np.ldexp(2.0, np.frexp(add_up(np.abs(self.high)))[1]))
        coarse = self.high + shift - shift
        return _exact_sum(add_up(coarse), add_up(self.high - coarse + self.low))


def as_double_double(value: Any) -> DoubleDouble:
    return value if isinstance(value, DoubleDouble) else DoubleDouble(value)


def _exact_sum(a: Any, b: Any) -> DoubleDouble:
    total = a + b
    added = total - a
    return DoubleDouble(total, (a - (total - added)) + (b - added))


def _normalised(high: Any, low: Any) -> DoubleDouble:
    """Return the sum of two parts, of which the second is the smaller."""
    total = high + low
    return DoubleDouble(total, low - (total - high))


def _halves(values: Matrix) -> tuple[Matrix, Matrix]:
    stretched = values * _SPLITTER
    high = stretched - (stretched - values)
    return high, values - high


def _add(a: DoubleDouble, b: DoubleDouble) -> DoubleDouble:
    total = _exact_sum(a.high, b.high)
    return _normalised(total.high, total.low + (a.low + b.low))


def _negative(a: DoubleDouble) -> DoubleDouble:
    return DoubleDouble(-a.high, -a.low)


def _multiply(a: DoubleDouble, b: DoubleDouble) -> DoubleDouble:
    a_first, a_second = _halves(a.high)
    b_first, b_second = _halves(b.high)
    product = a.high * b.high
    error = a_first * b_first - product + a_first * b_second + a_second * b_first + a_second * b_second
    return _normalised(product, error + (a.high * b.low + a.low * b.high))


def _divide(a: DoubleDouble, b: DoubleDouble) -> DoubleDouble:
    quotient = a.high / b.high
    return _normalised(quotient, (a - b * quotient).high / b.high)


def _where(condition: Any, a: DoubleDouble, b: DoubleDouble) -> DoubleDouble:
    return DoubleDouble(np.where(condition, a.high, b.high), np.where(condition, a.low, b.low))


def _clipped(a: DoubleDouble, limit: float) -> DoubleDouble:
    return _where(np.abs(a.high) > limit, DoubleDouble(np.copysign(limit, a.high)), a)


def _sqrt(a: DoubleDouble) -> DoubleDouble:
    root = np.sqrt(a.high)
    return _normalised(root, (a - DoubleDouble(root) * root).high / np.where(root > 0, 2 * root, 1.0))


def _exp(a: DoubleDouble) -> DoubleDouble:
    step, powers = _table_of_powers()
    a = _clipped(a, LARGEST_EXPONENT)
    steps = np.rint(a.high / step.high)
    rest = a - step * steps
    r = rest.high
    higher_terms = r * r * (1 / 2 + r * (1 / 6 + r * (1 / 24 + r * (1 / 120 + r / 720))))
    doublings, places = np.divmod(np.nan_to_num(steps).astype(np.int32), TABLE_SIZE)
    power = powers.taking(places) * (_normalised(r, rest.low + higher_terms) + 1.0)
    return DoubleDouble(np.ldexp(power.high, doublings), np.ldexp(power.low, doublings))


@cache
def _table_of_powers() -> tuple[DoubleDouble, DoubleDouble]:
    """Return ln 2 / TABLE_SIZE, and the exponential of each of its multiples below ln 2."""
    step = _DECIMALS.divide(_DECIMALS.ln(2), TABLE_SIZE)
    ratio = _DECIMALS.exp(step)
    powers = [DoubleDouble.of_fraction(Fraction(_DECIMALS.power(ratio, k))) for k in range(TABLE_SIZE)]
    table = DoubleDouble(np.array([power.high for power in powers]), np.array([power.low for power in powers]))
    return DoubleDouble.of_fraction(Fraction(step)), table


def _log(a: DoubleDouble) -> DoubleDouble:
    """Take one Newton step from the float's logarithm."""
    first = np.log(a.high)
    return _add(a * _exp(DoubleDouble(-first)) - 1.0, DoubleDouble(first))


def _tanh(a: DoubleDouble) -> DoubleDouble:
    growth = _exp(_clipped(a, SATURATED) * 2.0)
    # The series keeps the digits of a tiny argument, which 1 + 2a would lose.
    return _where(np.abs(a.high) < 1e-6, a - a.high**3 / 3, _divide(growth - 1.0, growth + 1.0))


def _power(base: DoubleDouble, exponent: DoubleDouble) -> DoubleDouble:
    if np.ndim(exponent.high) or exponent.low or exponent.high % 1 or not exponent.high:
        is_zero = base.high == 0
        power = _exp(exponent * _log(_where(is_zero, DoubleDouble(1.0), base)))
        return _where(is_zero, DoubleDouble(np.float64(0) ** exponent.high), power)
    power = base
    for bit in f"{abs(int(exponent.high)):b}"[1:]:
        power = power * power * base if bit == "1" else power * power
    return power if exponent.high > 0 else _divide(DoubleDouble(1.0), power)


_UFUNCS: dict[np.ufunc, Callable[..., DoubleDouble]] = {
    np.add: _add,
    np.subtract: lambda a, b: _add(a, _negative(b)),
    np.negative: _negative,
    np.multiply: _multiply,
    np.divide: _divide,
    np.power: _power,
    np.absolute: lambda a: _where(a.high < 0, _negative(a), a),
    np.minimum: lambda a, b: _where((a - b).high < 0, a, b),
    np.maximum: lambda a, b: _where((a - b).high > 0, a, b),
    np.sqrt: _sqrt,
    np.exp: _exp,
    np.log: _log,
    np.tanh: _tanh,
}
