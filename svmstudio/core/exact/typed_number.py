"""A typed number, with the precision that its digits claim."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Self

from svmstudio.core.arithmetic import read_number
from svmstudio.core.dataset import LARGEST_VALUE
from svmstudio.core.errors import SettingError
from svmstudio.core.exact.rationals import ZERO

Interval = tuple[Fraction, Fraction]

# A root or a logarithm is worked out in floats, which leaves this relative error at most.
FLOAT_PRECISION = Fraction(1, 10**13)


@dataclass(frozen=True)
class TypedNumber:
    value: Fraction
    radius: Fraction = ZERO
    """Half a unit in a decimal's last place. Whole numbers and fractions are exact."""

    @classmethod
    def read(cls, text: str) -> Self:
        number = read_number(text)
        value = number.value
        if abs(value) > LARGEST_VALUE:
            raise SettingError(f"“{text.strip()}” is too large.")
        if not number.digits:
            return cls(value, ZERO if number.is_exact else abs(value) * FLOAT_PRECISION)
        place = int(Decimal(number.digits).as_tuple().exponent)
        has_decimals = place < 0 or re.search(r"\.\d", number.digits)
        return cls(value, Fraction(10) ** place / 2 if has_decimals else ZERO)

    @property
    def low(self) -> Fraction:
        return self.value - self.radius

    @property
    def high(self) -> Fraction:
        return self.value + self.radius

    def meets(self, low: Fraction, high: Fraction) -> bool:
        """Return whether some number from low to high rounds to this one."""
        return self.low <= high and low <= self.high


def scale_between(typed: Sequence[TypedNumber], targets: Sequence[Interval]) -> Interval | None:
    """Return the factors s, all of one sign, for which each typed number is s times one in its target interval."""
    for sign in (1, -1):
        least = ZERO
        most = None
        possible = True
        for entry, ends in zip(typed, targets, strict=True):
            low, high = sorted(sign * end for end in ends)
            # s·[low, high] meets the entry where s·low ≤ entry.high and s·high ≥ entry.low.
            for slope, limit in ((low, entry.high), (-high, -entry.low)):
                if slope > 0:
                    most = limit / slope if most is None else min(most, limit / slope)
                elif slope < 0:
                    least = max(least, limit / slope)
                else:
                    possible &= limit >= 0
        if possible and most is not None and 0 < least <= most:
            return (least, most) if sign > 0 else (-most, -least)
    return None
