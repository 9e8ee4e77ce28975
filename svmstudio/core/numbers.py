"""Numbers as people read them. `arithmetic` reads the numbers that they type."""

import math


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


def subscript(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def number_text(value: float) -> str:
    """Return the shortest text that reads back as this number."""
    return repr(float(value) + 0.0).removesuffix(".0")


def show_fixed(value: float, decimals: int = 3) -> str:
    """Return the value with a fixed number of decimals, so that a column lines up."""
    if not abs(value) < 1e6:
        return show(value)
    return f"{value:z.{decimals}f}".replace("-", "−")
