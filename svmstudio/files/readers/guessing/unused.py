"""The columns that are not features unless the user asks for them, each with the reason."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from svmstudio.files.readers import usual_names as names
from svmstudio.files.readers.classes import is_continuous
from svmstudio.files.readers.guessing import values
from svmstudio.files.readers.limits import MOST_COLUMNS
from svmstudio.files.readers.split_column import is_split_column
from svmstudio.files.readers.table import DataColumn, DataTable
from svmstudio.files.readers.usual_names import words_of

TEXT = "text"
IDENTIFIER = "an identifier"
_ROW_NUMBERS = "row numbers"
_DATES = "dates"
_TIMESTAMPS = "timestamps"
_SPLIT = "marks training and test rows"
_LABEL_AGAIN = "repeats the label"

_UNUSED_ROLES = {"label": "a label", "row names": "row names", "ignored": "set aside", "prose": "prose"}
_MAY_BE_PROSE = ("prose", "remarks", TEXT)
# A pattern that an honest feature could show by chance counts only in a table of so many rows.
_ROWS_WITH_A_HINT = 10
_ROWS_WITHOUT_A_HINT = 50
# The names that R and readr give to the row names of a table that was saved and read again.
_R_ROW_NAMES = re.compile(r"X(\.\d)?")
_READR_ROW_NAMES = re.compile(r"X?\.\.\.\d")
_LONG_NUMBER = re.compile(r"\d\d+")
_NUMBERED_FEATURE = re.compile(r"\w( \d+)?")


class _ColumnRule(NamedTuple):
    """A column is left out if it has such a name and such values. None stands for any."""

    reason: str
    name: re.Pattern[str] | None
    has_values: Callable[[DataColumn], bool] | None


def _are_codes(most: int) -> Callable[[DataColumn], bool]:
    return lambda column: values.are_whole(column) and values.count_of_values(column) <= most


_COLUMN_RULES = (
    _ColumnRule(IDENTIFIER, names.IDENTIFIER, None),
    _ColumnRule(IDENTIFIER, names.RECORD_NUMBER, values.are_distinct_whole_numbers),
    _ColumnRule(_ROW_NUMBERS, names.ROW_NUMBER, values.are_distinct_whole_numbers),
    _ColumnRule(_ROW_NUMBERS, names.PERHAPS_ROW_NUMBER, values.rise_by_one),
    _ColumnRule(_DATES, names.DATE, values.are_large_enough_for_dates),
    _ColumnRule(_DATES, None, values.are_calendar_dates),
    _ColumnRule(_TIMESTAMPS, names.TIMESTAMP, None),
    _ColumnRule(_TIMESTAMPS, names.TIME, values.are_unix_times),
    _ColumnRule(_SPLIT, names.SPLIT, _are_codes(3)),
    _ColumnRule(_SPLIT, names.FOLD, _are_codes(10)),
    _ColumnRule(_SPLIT, None, values.name_the_split),
    _ColumnRule(_SPLIT, None, is_split_column),
    _ColumnRule("remarks", names.REMARKS, lambda column: column.kind == "text"),
)


@lru_cache(maxsize=MOST_COLUMNS)
def _rules_for_name(name: str) -> tuple[_ColumnRule, ...]:
    words = words_of(name)
    return tuple(rule for rule in _COLUMN_RULES if rule.name is None or rule.name.fullmatch(words))


def why_unused(column: DataColumn) -> str:
    """Return why the column is no feature, going by its own name and values alone, or "" if nothing is against it."""
    if column.role in _UNUSED_ROLES:
        return _UNUSED_ROLES[column.role]
    if column.role == "plain" and column.kind != "empty":
        # No rule depends on a long number, so `gene12` and `gene13` share one search through the rules.
        for rule in _rules_for_name(_LONG_NUMBER.sub("10", column.name)):
            if rule.has_values is None or rule.has_values(column):
                return rule.reason
    return "" if column.kind == "number" else column.kind


def unused_columns(table: DataTable, label: int | None) -> dict[int, str]:
    """Return the reason for each column, other than the label, that is not a feature by default.

    Categories are left out beside numbers, but in a table with no numbers they are the features. In one with
    neither, the longest prose is.
    """
    others = {j: column for j, column in enumerate(table.columns) if j != label}
    reasons = {j: why_unused(column) for j, column in others.items()}
    is_declared = label is not None and table.columns[label].role == "label" and not table.has_labels_file
    declares_features = table.sparse or table.matrix or (is_declared and not table.named)
    usable = [j for j, reason in reasons.items() if reason not in (_SPLIT, *_UNUSED_ROLES.values())]
    if declares_features or (len(usable) == 1 and "prose" not in reasons.values()):
        # The columns of a matrix beside its labels are all features, and so is the only one that could be.
        reasons |= {j: "" for j in others if others[j].kind == "number" and reasons[j] in (_ROW_NUMBERS, _DATES)}
    else:
        for reason, find in _TABLE_RULES:
            found = (j for j in find(table, label) if j in others and others[j].role == "plain")
            reasons |= {j: reason for j in found if reasons[j] in ("", TEXT)}
    if all(reasons[j] or column.truth_names for j, column in others.items()):
        reasons |= dict.fromkeys(unused_categories(table, reasons), "")
    texts = {j: column for j, column in others.items() if reasons[j] in _MAY_BE_PROSE}
    if all(reasons.values()) and (prose := longest_prose(texts)) is not None:
        reasons[prose] = ""
    return {j: reason for j, reason in reasons.items() if reason}


def longest_prose(columns: dict[int, DataColumn]) -> int | None:
    """Return the index of the one with the most text, of those columns that could be prose."""
    found = [j for j, column in columns.items() if values.could_be_prose(column)]
    return max(found, key=lambda j: sum(map(len, columns[j].categories or ())), default=None)


def unused_categories(table: DataTable, reasons: dict[int, str]) -> tuple[int, ...]:
    """Return the columns that would make good features, and are left out only for being text."""
    return tuple(j for j, reason in reasons.items() if reason == TEXT and values.are_categories(table.columns[j]))


def _row_names_from_r(table: DataTable, label: int | None) -> list[int]:
    """Return R's `X` and readr's `...1`. In a short table, or beside a feature Y, X is a coordinate."""
    has_y = any(name in ("Y", "y") for j, name in enumerate(table.names) if j != label)
    is_saved_by_r = table.columns[0].role == "row names" or len(table) >= _ROWS_WITH_A_HINT
    found = []
    for j, column in enumerate(table.columns[:4]):
        is_x = _R_ROW_NAMES.fullmatch(column.name) and is_saved_by_r and not has_y
        # Rows that were filtered keep their old numbers, with gaps.
        is_numbering = values.count_the_rows(column) or (j > 0 and np.all(values.steps(column) > 0))
        if ((is_x and is_numbering) or _READR_ROW_NAMES.fullmatch(column.name)) and values.are_whole(column):
            found.append(j)
    return found


def _counting_first_column(table: DataTable, label: int | None) -> list[int]:
    """Return the first column if it counts many rows, and is not named as a quantity such as `day`."""
    first = table.columns[0]
    if table.named and names.QUANTITY.fullmatch(words_of(first.name)):
        return []
    fewest_rows = _ROWS_WITHOUT_A_HINT if table.named else _ROWS_WITH_A_HINT
    return [0] if len(table) >= fewest_rows and values.count_the_rows(first) else []


def _unnamed_identifiers(table: DataTable, label: int | None) -> list[int]:
    """Return the first column of a file with no header, if it has long whole numbers that differ and mostly rise."""
    first = table.columns[0]
    if table.named or len(table) < _ROWS_WITHOUT_A_HINT or not values.are_distinct_whole_numbers(first):
        return []
    numbers = values.known_numbers(first)
    is_long = np.median(numbers) >= 100_000
    is_rounded = np.mean(numbers % 10 == 0) > 0.5
    mostly_rises = np.count_nonzero(values.steps(first) > 0) > 2 / 3 * len(table)
    return [0] if is_long and not is_rounded and mostly_rises else []


def _logged_times(table: DataTable, label: int | None) -> list[int]:
    """Return the columns, of any name, that could be Unix times and that rise a little from each row to the next."""
    if len(table) < _ROWS_WITH_A_HINT:
        return []
    times = {j: values.known_numbers(column) for j, column in enumerate(table.columns) if values.are_unix_times(column)}
    return [j for j, time in times.items() if np.all(np.diff(time) >= 0) and time[0] < time[-1] < 1.1 * time[0]]


def _copies_of_label(table: DataTable, label: int | None) -> list[int]:
    """Return the label's codes, names and indicators. A feature may equal the label in a few rows, or a truth table."""
    if label is None:
        return []
    source = table.columns[label]
    if is_continuous(source) or not 2 <= values.count_of_values(source) <= len(table) / 2:
        return []
    label_words = {word for name in (source.name, *(source.categories or ())) for word in words_of(name).split()}
    found = []
    for j in values.following_from(table.columns, source):
        column = table.columns[j]
        if j == label or values.count_of_values(column) < 2:
            continue
        words = words_of(column.name)
        is_numbered = _NUMBERED_FEATURE.fullmatch(words) and (table.named or source.kind == "number")
        is_named_alike = label_words & set(words.split()) or names.LABEL.fullmatch(words)
        is_exact = len(table) >= _ROWS_WITH_A_HINT and values.are_one_to_one(column, source)
        if (column.kind == "text" or values.are_whole(column)) and not is_numbered and (is_named_alike or is_exact):
            found.append(j)
    return found


# These rules look at the rest of the table too. Each finds columns, given the table and its label.
_TABLE_RULES: tuple[tuple[str, Callable[[DataTable, int | None], list[int]]], ...] = (
    (_ROW_NUMBERS, _row_names_from_r),
    (_ROW_NUMBERS, _counting_first_column),
    (IDENTIFIER, _unnamed_identifiers),
    (_TIMESTAMPS, _logged_times),
    (_LABEL_AGAIN, _copies_of_label),
)
