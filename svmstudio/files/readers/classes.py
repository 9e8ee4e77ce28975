"""The classes in a label column: their names, their order, and how they are written so as to read back."""

import math
from collections.abc import Sequence

import numpy as np

from svmstudio.core.arrays import Vector
from svmstudio.files.phrases import number_text
from svmstudio.files.readers.parsing.cells import MISSING, TRUTH_VALUES, cleaned, folded, numeral
from svmstudio.files.readers.table import DataColumn

SIGN_NAMES = ("−1", "+1")
"""The names of classes that are plain signs."""
SIGN_TEXTS = ("-1", "1")
"""The same classes as a data file spells them."""

_SIGN_SUFFIXES = (" (-1)", " (+1)")
# As characters, "+" comes before "-". With a full stop in its place, it comes just after.
_MINUS_BEFORE_PLUS = str.maketrans("+−–—", ".---")
# Whole numbers may be the codes of classes, until there are more than _MOST_CODES, or few of them repeat.
_MOST_CODES = 12
_FEW_CODES = 5


def distinct_values(column: DataColumn) -> list[float]:
    """Return the column's different values, in the order of their names: numerically, then alphabetically."""
    values: list[float] = np.unique(column.values[~np.isnan(column.values)]).tolist()
    if column.categories is None:
        return values
    return sorted(values, key=lambda value: _sort_key(column.text_of(value)))


def is_continuous(column: DataColumn) -> bool:
    """Return whether the column holds measurements rather than the codes of classes."""
    if column.kind != "number" or column.truth_names:
        return False
    values = np.unique(column.values[~np.isnan(column.values)])
    all_differ = len(values) == len(column.values)
    fractional = bool(np.any(values != np.round(values)))
    if len(values) <= 2:
        return len(values) == 2 and all_differ and fractional
    most_codes = min(_MOST_CODES, max(len(column.values) / 3, _FEW_CODES))
    return all_differ or fractional or len(values) > most_codes


def value_of(column: DataColumn, name: str) -> float | None:
    """Return the entry of `column.values` that stands for this class, however it is spelled, if the column has it."""
    text = cleaned(name)
    if column.categories is None:
        found = numeral(text)
        value = found.value(".") if found else None
        if column.truth_names:
            value = TRUTH_VALUES.get(folded(text))
        return value if value is not None and np.any(column.values == value) else None
    number = _number(text)
    if number is not None and text not in column.categories:
        text = number_text(number)
    if text in column.categories:
        return column.categories.index(text)
    key = folded(text)
    matches = (j for j, category in enumerate(column.categories) if folded(without_sign_suffix(category)) == key)
    return next(matches, None)


def without_sign_suffix(name: str) -> str:
    """Return a class's name without the sign that `written_classes` may have added."""
    return name[: -len(_SIGN_SUFFIXES[0])] if name.endswith(_SIGN_SUFFIXES) else name


def class_indices(label: DataColumn, values: Sequence[float | None], rest: int | None) -> Vector:
    """Return each row's class index as a float, or NaN where its label is missing or in no class.

    `values` has each class's entry of `label.values`, or None. Every other label gets the index `rest`, if given.
    """
    indices = np.where(np.isnan(label.values), np.nan, np.nan if rest is None else rest)
    for index, value in enumerate(values):
        if value is not None:
            indices[label.values == value] = index
    return indices


def rest_name(name: str) -> str:
    """Return the name of all the classes but this one."""
    return f"not {name}"


def written_classes(names: tuple[str, ...]) -> tuple[str, str]:
    """Return label cells for the classes −1 and +1 that read back with the same names and the same signs."""
    if names == SIGN_NAMES:
        return SIGN_TEXTS
    negative, positive = names
    needs_no_signs = (
        _sort_key(negative) < _sort_key(positive)
        and folded(negative) != folded(positive)
        and (_number(negative) is None) == (_number(positive) is None)
        and [TRUTH_VALUES.get(folded(name)) for name in names] != [1, 0]
        and all(map(_reads_back_unchanged, names))
    )
    if needs_no_signs:
        return negative, positive
    return negative + _SIGN_SUFFIXES[0], positive + _SIGN_SUFFIXES[1]


def _reads_back_unchanged(name: str) -> bool:
    """Return whether a cell that holds this name is read as a class of exactly this name."""
    if name != without_sign_suffix(cleaned(name)) or name.lower() in MISSING or name.startswith("#"):
        return False
    return not numeral(name) or name == number_text(_number(name) or 0)


def _number(text: str) -> float | None:
    """Return the finite number with no unit that the text spells, if it spells one."""
    found = numeral(text)
    return found.value(".") if found and not found.unit and math.isfinite(found.value(".")) else None


def _sort_key(name: str) -> tuple[bool, float, str, str]:
    """Return a key that puts numbers before words, `-` before `+`, and a class that is marked as +1 last."""
    number = _number(name)
    letters = folded(name).translate(_MINUS_BEFORE_PLUS)
    return name.endswith(_SIGN_SUFFIXES[1]), math.inf if number is None else number, letters, name
