"""Numbers as people type them: `1e-3`, `0,5`, `−2`, or arithmetic such as `1/8`, `2^-5` and `2√2`."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate

from svmstudio.core.errors import FormulaError, SettingError
from svmstudio.core.expression.evaluation import OPERATORS, constant_value
from svmstudio.core.expression.nodes import Call, Expression, Negative, Number, Operation, children
from svmstudio.core.expression.parsing import MOST_NESTING, Vocabulary, parse_formula
from svmstudio.core.expression.polynomials import bits_of

# A power whose numerator or denominator would have more bits is worked out in floats.
MOST_EXACT_BITS = 8000
# A float this few roundings from a short decimal is that decimal, so that √2² is 2.
ROUNDINGS = 2
SHORT_DIGITS = 10

# Spaces beside a sign that joins two operands. The minus in `1 -2` starts a number.
_SPACED_SIGN = re.compile(r"(?<=[^\s,;])\s*([*/^×·÷]|[-+−](?=\s))\s*")


@dataclass(frozen=True)
class NumberReading:
    value: Fraction
    is_exact: bool
    """False where a root, π or the like was worked out in floats."""
    digits: str
    """The decimal that was typed, without its sign. It is empty for arithmetic."""


def read_number(text: str) -> NumberReading:
    """Return the number that was typed. Raise a SettingError that quotes the text, unless it has a finite value."""
    quoted = f"“{text.strip()[:60]}”"
    try:
        formula = parse_formula(text.strip().removeprefix("="), Vocabulary())
    except FormulaError as slip:
        if str(slip).startswith(f"{quoted} could be"):
            raise
        has_digits = any(map(str.isdigit, text))
        advice = str(slip) if has_digits else "Type one such as 0.5, 1e-3, 1/8 or 2^-5."
        raise SettingError(f"{quoted} is not a number. {advice}") from None
    try:
        exact = _exact_value(formula)
        value = Fraction(_tidied(constant_value(formula, {}))) if exact is None else exact
        float(value)
    except ZeroDivisionError:
        raise SettingError(f"{quoted} divides by zero.") from None
    except OverflowError:
        raise SettingError(f"{quoted} is too large, or has no finite value.") from None
    except ValueError:
        raise SettingError(f"{quoted} has no real value.") from None
    unsigned = formula.inner if isinstance(formula, Negative) else formula
    return NumberReading(value, exact is not None, unsigned.digits if isinstance(unsigned, Number) else "")


def parse_fraction(text: str) -> Fraction:
    """Return the number that was typed: exactly, if it is rational."""
    return read_number(text).value


def parse(text: str) -> float:
    """Return the finite number that was typed."""
    return float(parse_fraction(text))


def parse_whole(text: str) -> int:
    """Return the whole number that was typed, as in `12`, `1e3` or `2^10`."""
    value = parse_fraction(text)
    if value.denominator != 1:
        raise SettingError(f"“{text.strip()[:60]}” is not a whole number.")
    return int(value)


def parse_list(text: str, count: int) -> list[float]:
    """Return so many typed numbers, as in `1 2`, `(1, 2)`, `1,2`, `0,5; 2` or `1/2 sqrt(2)`."""
    parts = split_list(text, at_every_comma=False)
    if len(parts) < count:
        parts = split_list(text)
    if len(parts) != count:
        raise SettingError(f"Type {count} number{'s' if count > 1 else ''}, with spaces between them.")
    return [parse(part) for part in parts]


def split_list(text: str, at_every_comma: bool = True) -> list[str]:
    """Return the entries of a list of numbers. Brackets around entries go, and those of arithmetic stay."""
    entries = []
    waiting = _split_outside_brackets(_SPACED_SIGN.sub(r"\1", " ".join(text.split())), at_every_comma)[::-1]
    while waiting:
        entry = waiting.pop()
        inner = _split_outside_brackets(entry[1:-1], at_every_comma) if _is_bracketed(entry) else None
        if inner is None:
            entries.append(entry)
        else:
            waiting += reversed(inner)
    return entries


def _depths(text: str) -> list[int]:
    """Return how many brackets are open after each character."""
    return list(accumulate((character in "([") - (character in ")]") for character in text))


def _is_bracketed(entry: str) -> bool:
    *within, last = _depths(entry)
    return entry[0] in "([" and not last and all(0 < depth <= MOST_NESTING for depth in within)


def _split_outside_brackets(text: str, at_every_comma: bool) -> list[str]:
    separators = " ;," if at_every_comma else " ;"
    # A comma after a closing bracket is no decimal comma.
    text = re.sub(r"(?<=[)\]]),", ";", text)
    marked = "".join(
        "\n" if character in separators and depth <= 0 else character
        for character, depth in zip(text, _depths(text), strict=True)
    )
    return [entry.strip(",") for entry in marked.split("\n") if entry.strip(",")]


def _exact_value(node: Expression) -> Fraction | None:
    """Return the value as a fraction, or None if it is irrational or would take too many digits."""
    if isinstance(node, Number):
        return Fraction(node.digits or node.value)
    operands = [_exact_value(child) for child in children(node)]
    match node, operands:
        case Negative(), [Fraction() as inner]:
            return -inner
        case Call("abs"), [Fraction() as inner]:
            return abs(inner)
        case Call("sqrt"), [Fraction() as inner] if inner >= 0:
            root = Fraction(math.isqrt(inner.numerator), math.isqrt(inner.denominator))
            return root if root * root == inner else None
        case Operation(sign), [Fraction() as left, Fraction() as right]:
            bits = bits_of(left)
            if bits * (abs(right) if sign == "^" else 1) > MOST_EXACT_BITS or (sign == "^" and right.denominator > 1):
                return None
            return Fraction(OPERATORS[sign](left, right))
    return None


def _tidied(value: float) -> float:
    short = float(f"{value:.{SHORT_DIGITS}g}")
    return short if abs(short - value) <= ROUNDINGS * math.ulp(value) else value
