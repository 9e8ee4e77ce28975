"""Numbers as people read and type them."""

import math
import re
from fractions import Fraction

from svmstudio.core.errors import SettingError

_DECIMAL = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,3})?"
_TYPED = re.compile(rf"({_DECIMAL})(?:\s*/\s*({_DECIMAL}))?")


def show(value: float | None, digits: int = 4) -> str:
    """Return the value to so many significant digits, with a true minus. Never "nan" or "−0"."""
    if value is None or math.isnan(value):
        return "—"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    rounded = float(f"{value:.{digits}g}") + 0.0
    text = f"{rounded:.0f}" if 10**digits <= abs(rounded) < 1e6 else f"{rounded:.{digits}g}"
    mantissa, _, exponent = text.partition("e")
    return (f"{mantissa}e{int(exponent)}" if exponent else text).replace("-", "−")


def show_fixed(value: float, decimals: int = 3) -> str:
    """Return the value with a fixed number of decimals, so that a column lines up."""
    if not abs(value) < 1e6:
        return show(value)
    return f"{value:z.{decimals}f}".replace("-", "−")


def parse_fraction(text: str) -> Fraction:
    """Return exactly the number that was typed, as in `1e-3`, `0,5`, `−2` or `1/8`."""
    typed = text.strip().replace("−", "-")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", typed):
        raise SettingError(
            f"“{typed}” could be {typed.replace(',', '')} or {typed.replace(',', '.')}. Type one of those."
        )
    match = _TYPED.fullmatch(typed.replace(",", ".")) if len(typed) < 200 else None
    if not match or Fraction(match[2] or 1) == 0:
        raise SettingError(f"“{text.strip()}” is not a number. Type one such as 0.5, 1e-3 or 1/8.")
    return Fraction(match[1]) / Fraction(match[2] or 1)


def parse(text: str) -> float:
    """Return the finite number that was typed."""
    try:
        return float(parse_fraction(text))
    except OverflowError:
        raise SettingError(f"“{text.strip()}” is too large.") from None


def parse_list(text: str, count: int) -> list[float]:
    """Return so many typed numbers, as in `1 2`, `(1, 2)`, `1,2` or `0,5; 2`."""
    inner = text.strip().strip("()[]")
    parts = [part.strip(",") for part in re.split(r"[;\s()\[\]]+", inner) if part.strip(",")]
    if len(parts) < count:
        parts = re.findall(r"[^,;\s()\[\]]+", inner)
    if len(parts) != count:
        raise SettingError(f"Type {count} number{'s' if count > 1 else ''}, with spaces between them.")
    return [parse(part) for part in parts]
