"""The classes in a label column: their names, their order, and how they are written so as to read back."""

import math

import numpy as np

from svmstudio.files.phrases import number_text
from svmstudio.files.readers.parsing.cells import MISSING, cleaned, folded, numeral
from svmstudio.files.readers.table import DataColumn

SIGNS = ("−1", "+1")
"""The names of classes that are plain signs."""

_SIGN_SUFFIXES = (" (-1)", " (+1)")
# Whole numbers may be the codes of classes, until there are more kinds of them than this, or few of them repeat.
_MOST_CODES = 12
_FEW_CODES = 5


def distinct(column: DataColumn) -> list[float]:
    """Return the column's different values, in the order of their names: numerically, then alphabetically."""
    values: list[float] = np.unique(column.values[~np.isnan(column.values)]).tolist()
    return values if column.categories is None else sorted(values, key=lambda value: _order(column.text_of(value)))


def is_continuous(column: DataColumn) -> bool:
    """Return whether the column holds measurements rather than the codes of classes."""
    if column.kind != "number":
        return False
    values = np.unique(column.values[~np.isnan(column.values)])
    all_differ, fractional = len(values) == len(column.values), bool(np.any(values != np.round(values)))
    if len(values) <= 2:
        return len(values) == 2 and all_differ and fractional
    return all_differ or fractional or len(values) > min(_MOST_CODES, max(len(column.values) / 3, _FEW_CODES))


def value_of(column: DataColumn, name: str) -> float | None:
    """Return the entry of `column.values` that stands for this class, however it is spelled, if the column has it."""
    text = cleaned(name)
    if column.categories is None:
        found = numeral(text)
        return found.value(".") if found and np.any(column.values == found.value(".")) else None
    number = _number(text)
    text = text if number is None or text in column.categories else number_text(number)
    if text in column.categories:
        return column.categories.index(text)
    key = folded(text)
    return next((j for j, category in enumerate(column.categories) if folded(unsigned(category)) == key), None)


def unsigned(name: str) -> str:
    """Return a class's name without the sign that `written_classes` may have added."""
    return name[: -len(_SIGN_SUFFIXES[0])] if name.endswith(_SIGN_SUFFIXES) else name


def the_rest(name: str) -> str:
    """Return the name of all the classes but this one."""
    return f"not {name}"


def written_classes(names: tuple[str, str]) -> tuple[str, str]:
    """Return label cells for the classes −1 and +1 that read back with the same names and the same signs."""
    if names == SIGNS:
        return "-1", "1"
    numbers = [_number(name) for name in names]
    plain = (
        _order(names[0]) < _order(names[1])
        and folded(names[0]) != folded(names[1])
        and (numbers[0] is None) == (numbers[1] is None)
        and all(name == unsigned(cleaned(name)) for name in names)
        and all(name.lower() not in MISSING and not name.startswith("#") for name in names)
        and all(not numeral(name) or name == number_text(n or 0) for name, n in zip(names, numbers, strict=True))
    )
    return names if plain else (names[0] + _SIGN_SUFFIXES[0], names[1] + _SIGN_SUFFIXES[1])


def _number(text: str) -> float | None:
    found = numeral(text)
    return found.value(".") if found and not found.unit and math.isfinite(found.value(".")) else None


def _order(name: str) -> tuple[bool, float, str, str]:
    number = _number(name)
    return name.endswith(_SIGN_SUFFIXES[1]), math.inf if number is None else number, folded(name), name
