"""Which of a table's columns are the label and the features: as the user names them, or else guessed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from svmstudio.core.dataset import Task
from svmstudio.core.errors import DataError
from svmstudio.files.phrases import counted, listed, quoted
from svmstudio.files.readers.classes import is_continuous, value_of
from svmstudio.files.readers.parsing.cells import cleaned, folded
from svmstudio.files.readers.parsing.columns import are_day_numbers
from svmstudio.files.readers.table import DataColumn, DataTable

MissingValuePolicy = Literal["skip", "fill"]

_WORD = re.compile(r"[A-Z]{2,}(?![a-z])|[^\W\d_][^\WA-Z\d_]*")
_DATE_WORDS = {"date", "datetime", "timestamp", "dob", "birthdate", "birthday", "datum", "fecha"}
_UNUSED_ROLES = {"label": "a label", "row names": "row names", "ignored": "set aside"}
_RANGE = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9}))?")


@dataclass(frozen=True)
class ColumnChoices:
    """How a table becomes a Dataset. `label` and `features` are indices of its columns."""

    task: Task
    label: int
    features: tuple[int, ...]
    positive: str | None = None
    """The class that is +1. If only one class is named, all the rest are the other. If none is, there must be two."""
    negative: str | None = None
    missing: MissingValuePolicy = "skip"


def guess_choices(
    table: DataTable,
    task: Task = "classify",
    label: int | None = None,
    features: tuple[int, ...] | None = None,
    positive: str | None = None,
    negative: str | None = None,
    missing: MissingValuePolicy = "skip",
) -> ColumnChoices:
    """Return these choices, with the label and the features guessed where they are not given."""
    if label is None:
        classes = [name for name in (positive, negative) if name is not None]
        label = _guess_label(table, task, features or (), classes)
    if features is None:
        features = tuple(j for j, column in enumerate(table.columns) if j != label and not why_unused(column))
    return ColumnChoices(task, label, features, positive, negative, missing)


def why_unused(column: DataColumn) -> str:
    """Return why the column is not a feature unless the user asks for it, or "" if it is one."""
    if column.role in _UNUSED_ROLES:
        return _UNUSED_ROLES[column.role]
    words = {word.lower() for word in _WORD.findall(column.name) if column.role == "plain"}
    if "id" in words:
        return "an identifier"
    if (words & _DATE_WORDS or words == {"day"}) and are_day_numbers(column.values):
        return "dates"
    return "" if column.kind == "number" else column.kind


def columns_named(names: Sequence[str], wanted: Sequence[str]) -> tuple[int, ...]:
    """Return the indices in `names` of what is wanted: names, numbers from 1, or ranges such as `2-10`."""
    index = column_index(names)
    found: list[int] = []
    for text in wanted:
        if (j := find_column(index, text)) is not None:
            found.append(j)
        elif span := _column_range(text, len(names)):
            found += span
        else:
            have = f"{counted(len(names), 'column')}: {listed(map(quoted, names), 20)}"
            raise DataError(f"There is no column {quoted(text)}. Choose by name or number from the {have}.")
    return tuple(dict.fromkeys(found))


def column_index(names: Sequence[str]) -> dict[str, int]:
    """Return each column's index under its name, and under its `name_key` if no other column shares that."""
    keys: dict[str, list[int]] = {}
    for j, name in enumerate(names):
        keys.setdefault(name_key(name), []).append(j)
    by_unique_key = {key: indices[0] for key, indices in keys.items() if len(indices) == 1}
    return by_unique_key | {name: j for j, name in enumerate(names)}


def find_column(index: dict[str, int], name: str) -> int | None:
    """Look a name up in a `column_index`: as it is spelled, or else by its `name_key`."""
    return index.get(name, index.get(name_key(name)))


def name_key(name: str) -> str:
    """Return what `Petal Width`, `petal_width` and `Petal.Width` have in common."""
    return re.sub(r"[\s_]|\.(?!\d)", "", folded(cleaned(name)))


def _column_range(text: str, column_count: int) -> range | None:
    """Return the indices that a number from 1, or a range such as `2-10`, stands for, if the table has them all."""
    match = _RANGE.fullmatch(text)
    if not match:
        return None
    first = int(match[1])
    last = int(match[2] or first)
    return range(first - 1, last) if 1 <= first <= last <= column_count else None


def _guess_label(table: DataTable, task: Task, features: tuple[int, ...], classes: list[str]) -> int:
    """Return the column that is declared as the label, or else one with the named classes, or else the last.

    If the last holds measurements and just one other column has two categories, a classifier takes that one.
    """
    columns = table.columns
    if declared := [j for j, column in enumerate(columns) if column.role == "label"]:
        return declared[0]
    taken = set(features)
    usable = [j for j, column in enumerate(columns) if column.kind != "empty" and column.role != "ignored"]
    candidates = [j for j in usable if j not in taken]
    if not candidates:
        return len(columns) - 1
    if classes:
        for wanted in (classes, classes[:1]):
            for j in reversed(candidates):
                if all(value_of(columns[j], name) is not None for name in wanted):
                    return j
    *earlier, last = candidates
    with_two_categories = [j for j in earlier if len(columns[j].categories or ()) == 2]
    if task == "classify" and len(with_two_categories) == 1 and is_continuous(columns[last]):
        return with_two_categories[0]
    return last
