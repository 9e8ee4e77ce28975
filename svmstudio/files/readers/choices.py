"""What to make of a table's columns, and our guesses for whatever the user does not say."""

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
_UNUSED_ROLES = {"label": "a label", "row names": "row names", "aside": "set aside"}
_RANGE = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9}))?")


@dataclass(frozen=True)
class ColumnChoices:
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
        label = _guess_label(table, task, features or (), [name for name in (positive, negative) if name is not None])
    if features is None:
        features = tuple(j for j, column in enumerate(table.columns) if j != label and not why_unused(column))
    return ColumnChoices(task, label, features, positive, negative, missing)


def why_unused(column: DataColumn) -> str:
    """Return why the column is not a feature unless the user asks for it, or nothing if it is one."""
    if column.role in _UNUSED_ROLES:
        return _UNUSED_ROLES[column.role]
    words = {word.lower() for word in _WORD.findall(column.name) if column.role == "plain"}
    if "id" in words:
        return "an identifier"
    if (words & _DATE_WORDS or words == {"day"}) and are_day_numbers(column.values):
        return "dates"
    return "" if column.kind == "number" else column.kind


def columns_named(table: DataTable, wanted: Sequence[str]) -> tuple[int, ...]:
    """Return the columns that these names, numbers from 1 or ranges such as `2-10` stand for."""
    index = column_index(table.names)
    found: list[int] = []
    for text in wanted:
        if (j := index.get(text, index.get(name_key(text)))) is not None:
            found.append(j)
        elif (span := _RANGE.fullmatch(text)) and 1 <= int(span[1]) <= int(span[2] or span[1]) <= len(table.columns):
            found += range(int(span[1]) - 1, int(span[2] or span[1]))
        else:
            have = f"{counted(len(table.columns), 'column')}: {listed(map(quoted, table.names), 20)}"
            raise DataError(f"There is no column {quoted(text)}. Choose by name or number from the {have}.")
    return tuple(dict.fromkeys(found))


def column_index(names: Sequence[str]) -> dict[str, int]:
    """Return each column's place under its name, and under its `name_key` where that is its alone."""
    keys: dict[str, list[int]] = {}
    for j, name in enumerate(names):
        keys.setdefault(name_key(name), []).append(j)
    return {key: js[0] for key, js in keys.items() if len(js) == 1} | {name: j for j, name in enumerate(names)}


def name_key(name: str) -> str:
    """Return what `Petal Width`, `petal_width` and `Petal.Width` have in common."""
    return re.sub(r"[\s_]|\.(?!\d)", "", folded(cleaned(name)))


def _guess_label(table: DataTable, task: Task, features: tuple[int, ...], classes: list[str]) -> int:
    columns = table.columns
    if declared := [j for j, column in enumerate(columns) if column.role == "label"]:
        return declared[0]
    taken = set(features)
    free = [j for j, c in enumerate(columns) if c.kind != "empty" and c.role != "aside" and j not in taken]
    if not free:
        return len(columns) - 1
    for wanted in (classes, classes[:1]) if classes else ():
        for j in reversed(free):
            if all(value_of(columns[j], name) is not None for name in wanted):
                return j
    two_texts = [j for j in free[:-1] if len(columns[j].categories or ()) == 2]
    return two_texts[0] if task == "classify" and len(two_texts) == 1 and is_continuous(columns[free[-1]]) else free[-1]
