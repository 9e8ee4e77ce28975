"""The values of a search as people type them: lists, ranges and progressions."""

import math
import re

import numpy as np

from svmstudio.core.arithmetic import parse, split_list
from svmstudio.core.errors import SettingError
from svmstudio.core.parameters import Parameter
from svmstudio.core.tuning.axes import STEPS, SearchAxis

MOST_VALUES = 100
LONGEST_TEXT = 3000
# A range of powers skips some evenly to stay within this many, as the LIBSVM guide's 2⁻⁵, 2⁻³, …, 2¹⁵ does.
MOST_POWERS = 11
EXAMPLES = "such as 0.1, 1, 10 or 2^-5 to 2^15 or 0.1 to 0.9 in 5"

_ELLIPSIS = re.compile(r"\.{3,}|…")
_WORDS = ("to", "in", "by", "…")
_IGNORED_WORDS = ("from", "steps", "values", "and")
_DASHED_RANGE = re.compile(r"([\d.]+) ?[-–:] ?([\d.]+)")


def typed_axis(parameter: Parameter, text: str) -> SearchAxis:
    """Return the typed values in their order, without repeats. Raise a SettingError unless all are allowed."""
    if len(text) > LONGEST_TEXT:
        raise SettingError(_too_many())
    # Where semicolons separate the values, a comma is a decimal comma. R's c(…) and a book's {…} are lists too.
    listed = re.sub(r"^c(?=\()|^\{(.*)\}$", r"\1", text.strip())
    spaced = _ELLIPSIS.sub(" … ", listed).replace("..", " to ")
    words = [word for word in split_list(spaced, ";" not in text) if word not in _IGNORED_WORDS]
    values: list[float] = []
    while words:
        word = words.pop(0)
        if (ends := _DASHED_RANGE.fullmatch(word)) and parse(ends[1]) < parse(ends[2]):
            raise SettingError(f"For a range, type “{ends[1]} to {ends[2]}”.")
        if word not in _WORDS:
            values.append(parse(word))
        elif word == "to" and values and words:
            high = parse(words.pop(0))
            spacing = (words.pop(0), parse(words.pop(0))) if len(words) > 1 and words[0] in ("in", "by") else None
            values += _range(parameter, values.pop(), high, spacing)
        elif word == "…" and len(values) > 1 and words:
            values += _between(parameter, values[-3:], parse(words[0]))
        elif word == "…":
            raise SettingError("Put two values before the dots and one after, as in 2^-5, 2^-3, …, 2^15.")
        else:
            raise SettingError(f"A range needs a number on each side of “{word}”. Type values {EXAMPLES}.")
    if not values:
        raise SettingError(f"Type some values, {EXAMPLES}.")
    distinct = tuple(dict.fromkeys(map(parameter.checked, values)))
    if len(distinct) > MOST_VALUES:
        raise SettingError(_too_many())
    return SearchAxis(parameter, distinct)


def values_text(values: tuple[float, ...]) -> str:
    """Return a text that `typed_axis` reads as these values."""
    return ", ".join(f"{value:.12g}" for value in values)


def power_of(value: float, base: int) -> int | None:
    """Return the whole exponent that gives this value, if there is one."""
    exponent = math.log(value, base) if value > 0 else 0.5
    return round(exponent) if abs(exponent - round(exponent)) < 1e-9 else None


def _too_many() -> str:
    return f"A parameter can have at most {MOST_VALUES} values."


def _range(parameter: Parameter, low: float, high: float, spacing: tuple[str, float] | None) -> list[float]:
    """Return the values from one end to the other. `spacing` is "in" with their number, or "by" with their step."""
    is_logarithmic = SearchAxis(parameter, (parameter.checked(low), parameter.checked(high))).is_logarithmic
    if spacing and spacing[0] == "by":
        step = spacing[1]
        if step <= 0:
            raise SettingError("The step after “by” must be a positive number.")
        steps = math.floor(min(abs(high - low) / step + 1e-9, MOST_VALUES))
        return _tidied([low + index * math.copysign(step, high - low) for index in range(steps + 1)])
    if spacing:
        count = spacing[1]
        if not (count.is_integer() and 2 <= count <= MOST_VALUES):
            raise SettingError(f"The number of values after “in” must be a whole number from 2 to {MOST_VALUES}.")
    elif parameter.is_whole:
        count = min(abs(high - low), MOST_VALUES) + 1
    else:
        count = (_count_of_powers(low, high) if is_logarithmic else None) or STEPS
    return _tidied((np.geomspace if is_logarithmic else np.linspace)(low, high, int(count)).tolist())


def _count_of_powers(low: float, high: float) -> int | None:
    """Return how many powers of 10 or of 2 a range takes, if both its ends are such powers and are not neighbours."""
    for base in (10, 2):
        first = power_of(low, base)
        last = power_of(high, base)
        if first is not None and last is not None and (span := abs(last - first)) >= 2:
            counts = [span // step + 1 for step in range(1, span) if span % step == 0]
            return next((count for count in counts if count <= MOST_POWERS), min(counts[0], MOST_VALUES))
    return None


def _between(parameter: Parameter, leading: list[float], last: float) -> list[float]:
    """Return the values that the dots stand for: with a constant ratio or a constant difference, as the others fit."""
    ways = [False, True] if parameter.slider.step else [True, False]
    for is_geometric in ways if min(*leading, last) > 0 else [False]:
        known = np.log([*leading, last]) if is_geometric else np.array([*leading, last])
        *steps, remaining = np.diff(known).tolist()
        count = remaining / steps[-1] if steps[-1] else 0
        if math.isclose(steps[0], steps[-1]) and 0.5 < count < math.inf and math.isclose(count, round(count)):
            spaced = np.geomspace if is_geometric else np.linspace
            if count > MOST_VALUES:
                raise SettingError(_too_many())
            return _tidied(spaced(leading[-1], last, round(count) + 1).tolist())[1:-1]
    raise SettingError("The values round the dots have no constant ratio or difference. Type them all.")


def _tidied(values: list[float]) -> list[float]:
    """Return the values without the rounding errors of their calculation."""
    size = max(map(abs, values))
    has_both_signs = min(values) < 0 < max(values)
    return [0.0 if has_both_signs and abs(value) < 1e-12 * size else float(f"{value:.12g}") for value in values]
