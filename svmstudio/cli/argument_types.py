"""Conversions from an option's text to its value, for argparse's `type`."""

import argparse
import math
from collections.abc import Iterator
from contextlib import contextmanager

from svmstudio.core.arithmetic import parse
from svmstudio.core.errors import FormulaError, SettingError
from svmstudio.core.feature_maps import PRESET_MAPS, FeatureMap, typed_coordinates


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
        raise argparse.ArgumentTypeError(f"{slip}{presets}") from None
    return text.strip()


def number_or_infinity(text: str) -> float:
    return math.inf if text.lower().removeprefix("+") in ("inf", "infinity", "∞") else number(text)


def share(text: str) -> float:
    """Return a share that is typed as `0.25` or as `25%`."""
    return number(text[:-1]) / 100 if text.endswith("%") else number(text)


def seed(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError("The seed must be a whole number, 0 or greater.")
    return int(text)
