"""Conversions from an option's text to its value, for argparse's `type`."""

import argparse
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from svmstudio.core.arithmetic import parse, parse_whole
from svmstudio.core.errors import FormulaError, SettingError
from svmstudio.core.feature_maps import PRESET_MAPS, FeatureMap, typed_coordinates
from svmstudio.core.kernels.typed import typed_kernel

# So many characters of a formula are quoted on each side of a slip.
QUOTED_AROUND_SLIP = 36


@contextmanager
def naming_option() -> Iterator[None]:
    """Raise a SettingError's message in the form that argparse shows beside the option's name."""
    try:
        yield
    except SettingError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


@naming_option()
def number(text: str) -> float:
    return parse(text)


def feature_map(text: str) -> FeatureMap:
    """Return a preset's name, in any case, or else formulas that can be read."""
    if text.strip().lower() in PRESET_MAPS:
        return text.strip().lower()
    try:
        typed_coordinates(text)
    except FormulaError as slip:
        presets = f" The presets are {', '.join(PRESET_MAPS)}." if text.isalpha() else ""
        raise _slip_error(slip, text, presets) from None
    return text.strip()


def kernel_formula(text: str) -> str:
    """Return the text if it is the formula of a kernel."""
    try:
        typed_kernel(text)
    except FormulaError as slip:
        raise _slip_error(slip, text) from None
    return text


def _slip_error(slip: FormulaError, text: str, advice: str = "") -> argparse.ArgumentTypeError:
    """Return the reason, and under it the formula with carets under the slip."""
    start = max(slip.start - QUOTED_AROUND_SLIP, 0)
    end = min(slip.end, slip.start + QUOTED_AROUND_SLIP)
    quoted = "".join(each if each.isprintable() else " " for each in text[start : end + QUOTED_AROUND_SLIP])
    carets = " " * (slip.start - start) + "^" * max(end - slip.start, 1)
    return argparse.ArgumentTypeError(f"{slip}{advice}\n  {quoted}\n  {carets}")


def number_or_infinity(text: str) -> float:
    return math.inf if text.lower().removeprefix("+") in ("inf", "infinity", "∞") else number(text)


def share(text: str) -> float:
    """Return a share that is typed as `0.25` or as `25%`."""
    return number(text[:-1]) / 100 if text.endswith("%") else number(text)


@naming_option()
def whole_number(text: str) -> int:
    return parse_whole(text)


def seed(text: str) -> int:
    with suppress(SettingError):
        if (value := parse_whole(text)) >= 0:
            return value
    raise argparse.ArgumentTypeError("The seed must be a whole number, 0 or greater.")


def pair(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*\(?\s*(\d{1,15})\s*[,; ]\s*(\d{1,15})\s*\)?\s*", text)
    if not match:
        raise argparse.ArgumentTypeError(f"“{text}” is not a pair. Give two point numbers, from 1, such as 1,5.")
    if int(match[1]) == int(match[2]):
        raise argparse.ArgumentTypeError(f"A pair needs two different points, and “{text}” names the same one twice.")
    return int(match[1]), int(match[2])


def step_count(text: str) -> int:
    count = whole_number(text)
    if count < 1:
        raise argparse.ArgumentTypeError("The number of steps must be a whole number, 1 or greater.")
    return count
