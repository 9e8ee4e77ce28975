"""The classes in a label column: their names, their order, and how they are written so as to read back."""

import math
import re
from collections.abc import Sequence

import numpy as np

from svmstudio.core.arrays import Vector
from svmstudio.core.dataset import MOST_CLASSES
from svmstudio.core.numbers import number_text
from svmstudio.files.readers import usual_names
from svmstudio.files.readers.parsing.cells import MISSING, TRUTH_VALUES, cleaned, folded, numeral
from svmstudio.files.readers.table import DataColumn

SIGN_NAMES = ("−1", "+1")
"""The names of classes that are plain signs."""
SIGN_TEXTS = ("-1", "1")
"""The same classes as a data file spells them."""

_SIGN_SUFFIXES = (" (-1)", " (+1)")
_CLASS_SUFFIX = re.compile(r" \((?:class #)?([-+]1|(?<=#)\d\d?)\)$")
# As characters, "+" comes before "-". With a full stop in its place, it comes just after.
_MINUS_BEFORE_PLUS = str.maketrans("+−–—", ".---")
# Whole numbers may be the codes of classes, until there are more than _MOST_CODES, or few of them repeat.
_MOST_CODES = 12
_FEW_CODES = 5
# Counts of things, such as visits, have a long tail of rare values.
_MOST_IMBALANCE_OF_CODES = 10


def distinct_values(column: DataColumn) -> list[float]:
    """Return the column's different values, in the order of their names: numerically, then alphabetically."""
    values: list[float] = np.unique(column.values[~np.isnan(column.values)]).tolist()
    if column.categories is None:
        return values
    return sorted(values, key=lambda value: _sort_key(column.text_of(value)))


def class_counts(column: DataColumn) -> dict[float, int]:
    """Return how many rows have each of the `distinct_values`, in their order."""
    values, counts = np.unique(column.values[~np.isnan(column.values)], return_counts=True)
    count_of = dict(zip(values.tolist(), counts.tolist(), strict=True))
    return {value: count_of[value] for value in distinct_values(column)}


def is_quantity(column: DataColumn) -> bool:
    """Return whether a label is continuous, and is not the codes of many classes either.

    Such codes are whole numbers that recur. They count up from 0 or 1, or else the column is called a class.
    """
    if not is_continuous(column):
        return False
    values, counts = np.unique(column.values[~np.isnan(column.values)], return_counts=True)
    if len(values) > MOST_CLASSES or np.any(values != np.round(values)):
        return True
    words = usual_names.words_of(column.name)
    if words == "label" or usual_names.CLASS.fullmatch(words) or usual_names.CATEGORY.fullmatch(words):
        return bool(np.median(counts) < 2)
    are_consecutive = values[0] in (0, 1) and values[-1] - values[0] == len(values) - 1
    return not (are_consecutive and counts.min() >= max(2, counts.max() / _MOST_IMBALANCE_OF_CODES))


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
    matches = (j for j, category in enumerate(column.categories) if folded(without_class_suffix(category)) == key)
    return next(matches, None)


def without_class_suffix(name: str) -> str:
    """Return a class's name without the sign or the number that `written_classes` may have added."""
    return _CLASS_SUFFIX.sub("", name)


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


def class_values(names: Sequence[str]) -> list[str] | list[int] | list[float] | list[bool]:
    """Return the classes as a program holds them: as numbers or truth values if they all are, and else as names."""
    if sorted(map(folded, names)) == ["false", "true"]:
        return [folded(name) == "true" for name in names]
    numbers = [number for number in map(_number, names) if number is not None and abs(number) < 2**53]
    if len(set(numbers)) < len(names):
        return list(names)
    return [int(number) for number in numbers] if all(number.is_integer() for number in numbers) else numbers


def written_classes(names: tuple[str, ...]) -> tuple[str, ...]:
    """Return label cells that read back with the same names and, for two classes, with the same signs."""
    if len(names) > 2:
        return _written_several(names)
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


def _written_several(names: tuple[str, ...]) -> tuple[str, ...]:
    """Return the names, each with its number if any would be read as missing, as a typing mistake or as another."""
    needs_no_numbers = (
        len({folded(name) for name in names}) == len(names)
        and len({numeral(name) is None for name in names}) == 1
        and sum(folded(name) in TRUTH_VALUES for name in names) < len(names)
        and all(map(_reads_back_unchanged, names))
    )
    return names if needs_no_numbers else tuple(f"{name} (class #{k})" for k, name in enumerate(names, 1))


def _reads_back_unchanged(name: str) -> bool:
    """Return whether a cell that holds this name is read as a class of exactly this name."""
    if name != without_class_suffix(cleaned(name)) or name.lower() in MISSING or name.startswith("#"):
        return False
    return not numeral(name) or name == number_text(_number(name) or 0)


def _number(text: str) -> float | None:
    """Return the finite number with no unit that the text spells, if it spells one."""
    found = numeral(text)
    return found.value(".") if found and not found.unit and math.isfinite(found.value(".")) else None


def _sort_key(name: str) -> tuple[int, float, str, str]:
    """Return a key that follows the signs or numbers of saved classes, then puts numbers first, and `-` before `+`."""
    suffix = _CLASS_SUFFIX.search(name)
    place = max(int(suffix[1]), 0) if suffix else 0
    number = _number(name)
    letters = folded(name).translate(_MINUS_BEFORE_PLUS)
    return place, math.inf if number is None else number, letters, name
