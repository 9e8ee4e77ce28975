"""Numbers and sums of terms, as the source of formulas."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Context
from fractions import Fraction

from svmstudio.core.exact.rationals import TYPED_DIGITS, ZERO, Surd, to_float
from svmstudio.core.numbers import show

DIGITS = 4
# A fraction that is only passed on the way is written as a decimal if it has more digits than this.
LONGEST_PASSING_FRACTION = 5
# Beside the largest number of its kind, one this small is the solver's noise, or past the last digit shown.
NEGLIGIBLE = Fraction(1, 10**7)


def decimal(value: Fraction | Surd, digits: int = DIGITS) -> str:
    mantissa, _, exponent = show(float(value) if isinstance(value, Surd) else to_float(value), digits).partition("e")
    return f"{mantissa}×10^{{{exponent}}}" if exponent else mantissa


def fraction(value: Fraction) -> str:
    sign = "−" if value < 0 else ""
    top = abs(value.numerator)
    return f"{sign}{top}" if value.denominator == 1 else rf"{sign}\frac{{{top}}}{{{value.denominator}}}"


def given(value: Fraction) -> str:
    """Return a number of the problem as it would be typed: as a decimal, if it has one that ends."""
    written = Context(prec=3 * TYPED_DIGITS).divide(value.numerator, value.denominator)
    return f"{written:f}".replace("-", "−") if Fraction(written) == value else fraction(value)


@dataclass(frozen=True)
class NumberFormat:
    """Writes a sheet's numbers either all exactly, or all as rounded decimals."""

    exact: bool
    kernel_digits: int = DIGITS
    """The significant digits of rounded kernel values. Points far from the origin need more than results do."""

    def given(self, value: Fraction) -> str:
        """Write a number of the problem, for which a decimal that ends is preferred to a fraction."""
        return given(value) if self.exact else decimal(value, self.kernel_digits)

    def found(self, value: Fraction) -> str:
        """Write a number of the solution, for which a fraction is preferred."""
        return fraction(value) if self.exact else decimal(value)

    def briefly(self, value: Fraction, size: Fraction = ZERO) -> str:
        """Write a number that is found on the way. If it is rounded, it is 0 where it is negligible beside `size`."""
        is_long = max(abs(value.numerator), value.denominator) >= 10**LONGEST_PASSING_FRACTION
        return decimal(value) if is_long and self.exact else self.found(self.without_noise([value], size)[0])

    def surd(self, value: Surd) -> str:
        if not self.exact:
            return decimal(value)
        if value.radicand == 1:
            return fraction(value.coefficient)
        top, bottom = value.coefficient.as_integer_ratio()
        root = rf"{abs(top) if abs(top) > 1 else ''}\sqrt{{{value.radicand}}}"
        return ("−" if top < 0 else "") + (root if bottom == 1 else rf"\frac{{{root}}}{{{bottom}}}")

    def with_decimal(self, value: Surd) -> str:
        """Return the number, followed by its decimal unless it is whole."""
        if not self.exact or (value.radicand == value.coefficient.denominator == 1):
            return self.surd(value)
        ends = value.radicand == 1 and given(value.coefficient) == decimal(value)
        return f"{self.surd(value)} {'=' if ends else '≈'} {decimal(value)}"

    def without_noise(self, values: Iterable[Fraction], size: Fraction = ZERO) -> list[Fraction]:
        """Return the values. If they are rounded, those negligible beside `size` or the largest of them become 0."""
        values = list(values)
        floor = ZERO if self.exact else NEGLIGIBLE * max(size, *map(abs, values), ZERO)
        return [value if abs(value) > floor else ZERO for value in values]


def sum_of_terms(terms: Iterable[tuple[str, str]]) -> str:
    """Return the sum of terms, each a written coefficient and what it multiplies, without any 0 or needless 1."""
    text = ""
    for coefficient, symbol in terms:
        size = coefficient.removeprefix("−")
        negative = coefficient.startswith("−")
        if size != "0":
            if text:
                text += " − " if negative else " + "
            elif negative:
                text += "−"
            text += symbol if size == "1" and symbol else size + symbol
    return text or "0"


def as_factor(number: str) -> str:
    """Return a written number that is to follow an operator, in brackets where it could be misread."""
    return f"({number})" if number.startswith("−") or "/" in number else number


def vector(entries: Iterable[str]) -> str:
    return f"({', '.join(entries)})"


def monomial(letter: str, features: Iterable[int]) -> str:
    """Return the product of these features, in which one may occur several times."""
    factors = list(features)
    powers = {j: factors.count(j) for j in factors}
    return "".join(f"{letter}_{{{j + 1}}}" + (f"^{{{power}}}" if power > 1 else "") for j, power in powers.items())
