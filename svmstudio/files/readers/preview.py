"""What the import dialog shows: a small summary of a table under the user's wishes, with the rest guessed."""

import re
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from svmstudio.core.dataset import Dataset, Task
from svmstudio.core.errors import DataError
from svmstudio.files.phrases import counted
from svmstudio.files.readers.building import ImportedData, build_dataset
from svmstudio.files.readers.choices import ColumnChoices, MissingValuePolicy, guess_choices, why_unused
from svmstudio.files.readers.classes import distinct, is_continuous
from svmstudio.files.readers.table import DataColumn, DataTable

SHOWN_ROWS = 100
SHOWN_COLUMNS = 40
MOST_CLASSES = 200

RowUse = Literal["positive", "negative", "used", "skipped", "other", "unknown"]

_LABEL_NAMES = ("class", "label", "target", "outcome", "species", "diagnosis", "survived")
_OPTION_HINT = re.compile(r" \(--[a-z ]+\)")


@dataclass(frozen=True)
class ImportOptions:
    """What the user has chosen so far. Whatever is None is guessed."""

    task: Task | None = None
    label: int | None = None
    features: tuple[int, ...] | None = None
    classes: tuple[str | None, str | None] | None = None
    """The classes −1 and +1, where None stands for all the rest."""
    missing: MissingValuePolicy = "skip"


@dataclass(frozen=True)
class ImportPreview:
    choices: ColumnChoices
    names: tuple[str, ...]
    details: tuple[str, ...]
    """A few words on each column."""
    faulty: frozenset[int]
    numeric: tuple[int, ...]
    """The columns that would be features unasked."""
    classes: tuple[tuple[str, int], ...]
    """The label's values and their counts."""
    cells: dict[int, list[str]]
    """The first rows of the label and of the first columns, as they were understood."""
    lines: tuple[int, ...]
    fates: tuple[RowUse, ...]
    rows: int
    sheets: tuple[str, ...]
    sheet: str | None
    encoding: str | None
    summary: str = ""
    notes: tuple[str, ...] = ()
    problem: str = ""
    """Why there are no points under these choices."""
    is_clean: bool = False
    """Whether the file is two features and two classes, with nothing to ask about."""


def without_options(message: str) -> str:
    """Return a message without its hints for the command line."""
    return _OPTION_HINT.sub("", message)


def preview(table: DataTable, wishes: ImportOptions) -> tuple[ImportPreview, Dataset | None]:
    choices = _choices(table, wishes)
    label = table.columns[choices.label]
    shown = {*choices.features[:SHOWN_COLUMNS], *range(len(table.columns))[:SHOWN_COLUMNS]}
    order = (choices.label, *sorted(shown - {choices.label}))
    lines = tuple(table.lines[:SHOWN_ROWS].tolist())
    view = ImportPreview(
        choices,
        table.names,
        tuple(map(_detail, table.columns)),
        frozenset(j for j, column in enumerate(table.columns) if column.fault),
        guess_choices(table, label=choices.label).features,
        _classes(label),
        {j: list(map(table.columns[j].text_of, table.columns[j].values[:SHOWN_ROWS])) for j in order},
        lines,
        tuple("unknown" for _ in lines),
        len(table),
        table.sheets,
        table.sheet,
        table.encoding,
    )
    try:
        imported = build_dataset(table, choices)
    except DataError as error:
        return replace(view, problem=without_options(str(error)), notes=table.notes), None
    fates, is_clean = _fates(imported, len(lines)), _is_clean(table, choices, imported)
    return replace(
        view, fates=fates, summary=_summary(imported), notes=imported.notes, is_clean=is_clean
    ), imported.data


def _choices(table: DataTable, wishes: ImportOptions) -> ColumnChoices:
    index = wishes.label if wishes.label is not None else _guess_label(table, wishes.task or "classify")
    label = table.columns[index]
    task = wishes.task or ("regress" if is_continuous(label) else "classify")
    features = wishes.features and tuple(j for j in wishes.features if j != index)
    negative, positive = (wishes.classes or _guess_classes(label)) if task == "classify" else (None, None)
    return guess_choices(table, task, index, features, positive, negative, wishes.missing)


def _guess_label(table: DataTable, task: Task) -> int:
    """Return the usual guess, unless that is not two classes and another column's name says that it is the label."""
    usual = guess_choices(table, task).label
    if table.columns[usual].role == "label" or len(_classes(table.columns[usual])) == 2:
        return usual
    named = [
        j for j, column in enumerate(table.columns) if column.name.lower() in _LABEL_NAMES and column.kind != "empty"
    ]
    return named[-1] if named else usual


def _guess_classes(label: DataColumn) -> tuple[str | None, str | None]:
    classes = _classes(label)
    if len(classes) == 2:
        return classes[0][0], classes[1][0]
    # A class of one row may be a slip, which the user is shown instead of a guess.
    if len(classes) < 2 or is_continuous(label) or any(count == 1 for _, count in classes):
        return None, None
    return None, classes[-1][0]


def _classes(label: DataColumn) -> tuple[tuple[str, int], ...]:
    values, counts = np.unique(label.values[~np.isnan(label.values)], return_counts=True)
    if len(values) > MOST_CLASSES:
        return ()
    count_of = dict(zip(values.tolist(), counts.tolist(), strict=True))
    return tuple((label.text_of(value), count_of[value]) for value in distinct(label))


def _detail(column: DataColumn) -> str:
    reason = why_unused(column)
    if column.fault:
        return "has a bad value"
    if reason == "text":
        reason = "text" if column.missing else f"text, {counted(len(column.categories or ()), 'value')}"
    gaps = f"{column.missing:,} missing" if column.missing and column.kind != "empty" else ""
    return ", ".join(filter(None, (reason, gaps)))


def _fates(imported: ImportedData, count: int) -> tuple[RowUse, ...]:
    fates: list[RowUse] = ["other"] * count
    for row in imported.skipped[imported.skipped < count]:
        fates[row] = "skipped"
    for row, y in zip(imported.rows[imported.rows < count], imported.data.y, strict=False):
        fates[row] = "used" if imported.data.task == "regress" else "positive" if y > 0 else "negative"
    return tuple(fates)


def _summary(imported: ImportedData) -> str:
    data = imported.data
    positives = int(np.count_nonzero(data.y > 0))
    classes = f" ({positives:,} of +1, {len(data) - positives:,} of −1)" if data.task == "classify" else ""
    skipped = f"; {counted(len(imported.skipped), 'row')} skipped" if len(imported.skipped) else ""
    return f"{counted(len(data), 'point')}{classes} with {counted(data.p, 'feature')}{skipped}"


def _is_clean(table: DataTable, choices: ColumnChoices, imported: ImportedData) -> bool:
    columns = [column for column in table.columns if column.role != "row names"]
    plain = not (table.notes or len(table.sheets) > 1 or any(column.remark for column in columns))
    two_classes = choices.task == "classify" and len(distinct(table.columns[choices.label])) <= 2
    return plain and two_classes and len(columns) == 3 and imported.data.x.shape == (len(table), 2)
