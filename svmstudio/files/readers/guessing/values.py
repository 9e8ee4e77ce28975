"""What a column's values look like, whatever it is called."""

import re
from collections.abc import Sequence

import numpy as np

from svmstudio.core.arrays import Mask, Matrix, Vector
from svmstudio.core.dataset import LARGEST_VALUE
from svmstudio.files.readers.prose import are_phrases
from svmstudio.files.readers.table import DataColumn

_SPLIT_NAME = re.compile(r"train(ing)?|test(ing)?|val(id(ation|ate)?)?|dev|eval|hold[ _-]?out|held[ _-]?out", re.I)
_DATE_TEXT = re.compile(r"\d{4}-\d\d-\d\d.*|\d\d?[./-]\d\d?[./-]\d{4}.*")
# A text column with up to _FEW_CATEGORIES holds categories if any repeats. With more, most must repeat.
_FEW_CATEGORIES = 12
_MOST_CATEGORIES = 100
_SHARE_OF_DISTINCT_IDENTIFIERS = 0.9
_FEWEST_DATES = 3
# The years 1995 to 2039, in seconds from 1970.
_UNIX_SECONDS = (0.8e9, 2.2e9)
_FIRST_ROWS = 50


def known_numbers(column: DataColumn) -> Vector:
    """Return the numbers that are neither missing nor too large to compute with. A text column has none."""
    return column.values[np.abs(column.values) <= LARGEST_VALUE] if column.kind == "number" else column.values[:0]


def count_of_values(column: DataColumn) -> int:
    return len(np.unique(column.values[~np.isnan(column.values)]))


def are_whole(column: DataColumn) -> bool:
    numbers = known_numbers(column)
    return bool(numbers.size and np.all(numbers == np.round(numbers)))


def are_distinct_whole_numbers(column: DataColumn) -> bool:
    """Return whether the numbers are whole and not negative, and hardly any is repeated."""
    if not are_whole(column) or known_numbers(column).min() < 0:
        return False
    return count_of_values(column) >= _SHARE_OF_DISTINCT_IDENTIFIERS * len(known_numbers(column))


def steps(column: DataColumn) -> Vector:
    """Return the change from each known number to the next."""
    return np.diff(known_numbers(column))


def rise_by_one(column: DataColumn) -> bool:
    return set(np.unique(steps(column))) == {1}


def count_the_rows(column: DataColumn) -> bool:
    """Return whether the numbers run 1, 2, 3, … or 0, 1, 2, …"""
    return column.values[0] in (0, 1) and rise_by_one(column)


def are_large_enough_for_dates(column: DataColumn) -> bool:
    """Return whether all have five digits or more, as a spreadsheet's serial numbers, 240310 and 10032024 do."""
    numbers = known_numbers(column)
    return bool(numbers.size and numbers.min() >= 10_000)


def are_calendar_dates(column: DataColumn) -> bool:
    """Return whether all are dates: as text, or as numbers such as 20240310, perhaps with a time of day after it."""
    if column.categories:
        return all(map(_DATE_TEXT.fullmatch, column.categories))
    if column.values[0] < 19e6 or not are_whole(column) or count_of_values(column) < _FEWEST_DATES:
        return False
    numbers = known_numbers(column)
    time_digits = len(f"{numbers[0]:.0f}") - len("yyyymmdd")
    if time_digits not in (0, 2, 4, 6):
        return False
    dates = numbers // 10**time_digits
    parts = ((dates // 10_000, 1900, 2099), (dates // 100 % 100, 1, 12), (dates % 100, 1, 31))
    return all(least <= part.min() and part.max() <= most for part, least, most in parts)


def are_unix_times(column: DataColumn) -> bool:
    """Return whether all could be recent times, in seconds, milliseconds, microseconds or nanoseconds from 1970."""
    least, most = _UNIX_SECONDS
    if column.values[0] < least or not (numbers := known_numbers(column)).size:
        return False
    return any(least * unit <= numbers.min() and numbers.max() <= most * unit for unit in (1, 1e3, 1e6, 1e9))


def is_split_name(name: str) -> bool:
    return bool(_SPLIT_NAME.fullmatch(name))


def name_the_split(column: DataColumn) -> bool:
    """Return whether the categories are words such as `train` and `test`."""
    return bool(column.categories) and all(map(is_split_name, column.categories or ()))


def is_free_text(column: DataColumn) -> bool:
    """Return whether the column is text with too many different values to be categories, as names are."""
    count = len(column.categories or ())
    return column.role == "prose" or (count > _FEW_CATEGORIES and 2 * count > len(column.values) - column.missing_count)


def could_be_prose(column: DataColumn) -> bool:
    """Return whether the column is prose, or else phrases that would be of no use as categories."""
    return column.role == "prose" or are_phrases(column.categories or (), len(column.values) - column.missing_count)


def are_categories(column: DataColumn) -> bool:
    """Return whether the column is text whose values recur, so that one-hot encoding makes useful features."""
    count = len(column.categories or ())
    recurs = count < len(column.values) - column.missing_count
    return 2 <= count <= _MOST_CATEGORIES and recurs and not is_free_text(column)


def following_from(columns: Sequence[DataColumn], source: DataColumn) -> list[int]:
    """Return the indices of the columns in which rows always agree if they agree in `source`."""
    # Nearly every column fails in its first rows, which are tested for all columns at once.
    first_rows = np.array([column.values[:_FIRST_ROWS] for column in columns])
    fails = _disagreements(first_rows, source.values[:_FIRST_ROWS]).any(axis=1)
    return [j for j in np.flatnonzero(~fails).tolist() if _follows_from(columns[j], source)]


def are_one_to_one(column: DataColumn, other: DataColumn) -> bool:
    """Return whether the two columns group the rows alike, as a class's name and its code do."""
    return _follows_from(column, other) and _follows_from(other, column)


def _follows_from(column: DataColumn, source: DataColumn) -> bool:
    is_known = ~np.isnan(column.values) & ~np.isnan(source.values)
    return bool(is_known.any() and not _disagreements(column.values[is_known], source.values[is_known]).any())


def _disagreements(values: Matrix, groups: Vector) -> Mask:
    """Return where a value differs from the first of its group, along the last axis. A missing value never differs."""
    _, first_rows, group_of_row = np.unique(groups, return_index=True, return_inverse=True, equal_nan=False)
    firsts = values[..., first_rows[group_of_row]]
    return (values < firsts) | (values > firsts)
