"""Build a Dataset from a table and the choices of its columns, and say what was decided on the way."""

from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np

from svmstudio.core.arrays import Indices, Mask, Vector
from svmstudio.core.dataset import MOST_CLASSES, Dataset
from svmstudio.core.errors import DataError
from svmstudio.files.phrases import counted, listed, quoted
from svmstudio.files.readers.choices import ColumnChoices
from svmstudio.files.readers.classes import (
    SIGN_NAMES,
    SIGN_TEXTS,
    class_indices,
    distinct_values,
    is_continuous,
    rest_name,
    value_of,
    without_sign_suffix,
)
from svmstudio.files.readers.feature_columns import dataset_of_rows
from svmstudio.files.readers.guessing.unused import unused_columns
from svmstudio.files.readers.split_column import split_notes
from svmstudio.files.readers.table import DataColumn, DataTable

_FEW_REASONS = 8
_MOST_REASONS = 100


@dataclass(frozen=True, eq=False)
class ImportedData:
    """A table's points, and what became of its rows."""

    data: Dataset
    rows: Indices
    """The table's row for each point."""
    skipped: Indices
    """The rows that were left out for missing values."""
    notes: tuple[str, ...]
    """Everything that was decided on the way, in sentences."""


def build_dataset(table: DataTable, choices: ColumnChoices) -> ImportedData:
    """Return the points, or raise a DataError that says what must be corrected or chosen."""
    label = table.columns[choices.label]
    features = [table.columns[j] for j in choices.features]
    _check_columns(table, choices)
    is_whole = choices.positive is None and choices.negative is None and not is_continuous(label)
    if choices.task == "classify" and is_whole and 2 < len(values := distinct_values(label)) <= MOST_CLASSES:
        y = class_indices(label, values, rest=None)
        class_names = tuple(map(label.text_of, values))
        meaning = f"The label is {quoted(label.name)}, with {len(values)} classes."
    elif choices.task == "classify":
        y, class_names = _two_classes(table, label, choices)
        negative, positive = map(quoted, class_names)
        meaning = f"The label is {quoted(label.name)}: {positive} is +1 and {negative} is −1."
    else:
        y = label.values
        class_names = SIGN_NAMES
        meaning = f"The target is {quoted(label.name)}."
    # Rows of other classes are not wanted. A row with no label is, so that it counts as skipped.
    wanted = ~np.isnan(y) | np.isnan(label.values)
    kept = _complete_rows(wanted, label, features if choices.missing == "skip" else [])
    if choices.task == "classify" and np.ptp(y[kept]) < np.ptp(y[~np.isnan(y)]):
        raise DataError("Only one class is left once the rows with missing values are skipped. Fill them instead.")
    data = dataset_of_rows(table, choices, kept, y, class_names)
    if table.sparse:
        data = replace(data, extra_features=_last_sparse_features(features))
    notes = [*table.notes, meaning, *_column_notes(table, choices), *_row_notes(table, features, wanted, kept)]
    return ImportedData(data, np.flatnonzero(kept), np.flatnonzero(wanted & ~kept), (*notes, *split_notes(data)))


def _last_sparse_features(features: list[DataColumn]) -> tuple[str, ...]:
    """Return the features after the last that every row has. A file that ends in a written 0 has declared its width."""
    if not features[-1].values.any():
        return ()
    last = takewhile(lambda column: not column.values.all(), reversed(features))
    return tuple(column.name for column in last)[::-1]


def _check_columns(table: DataTable, choices: ColumnChoices) -> None:
    label = table.columns[choices.label]
    if len(table.columns) < 2:
        raise DataError(
            f"There is only one column, {quoted(label.name)}, and a label and at least one feature are needed. "
            "Separate the columns by commas, semicolons, tabs or spaces."
        )
    if choices.label in choices.features:
        raise DataError(f"{quoted(label.name)} cannot be both the label and a feature. Take it out of the features.")
    for column in (*(table.columns[j] for j in choices.features), label):
        if column.fault:
            raise DataError(column.fault)
        if column.kind == "empty":
            raise DataError(f"The column {quoted(column.name)} is empty: all its values are missing. Choose another.")
    if not choices.features:
        remarks = "".join(f" {column.remark}" for column in table.columns[:3] if column.remark)
        raise DataError(f"No column of numbers is a feature.{remarks} Choose the features; text is one-hot encoded.")
    if choices.task == "regress" and label.kind == "text":
        raise DataError(
            f"Regression needs numbers, but {quoted(label.name)} is text. Choose another label, or classify."
        )


def _two_classes(table: DataTable, label: DataColumn, choices: ColumnChoices) -> tuple[Vector, tuple[str, str]]:
    """Return each row's class index, or NaN where it is in neither class, and the names of the classes −1 and +1."""
    values = distinct_values(label)
    negative = _class_value(label, choices.negative, values)
    positive = _class_value(label, choices.positive, values)
    if len(values) == 1:
        only = label.text_of(values[0])
        if only in SIGN_TEXTS:
            # Points that were clicked in and saved before the second class was.
            return class_indices(label, [], rest=SIGN_TEXTS.index(only)), SIGN_NAMES
        raise DataError(
            f"The label {quoted(label.name)} has only one class, {quoted(only)}. "
            f"Two are needed.{_label_suggestion(table)}"
        )
    if negative is None and positive is None:
        if len(values) > 2:
            raise _too_many_classes_error(table, label, values)
        negative, positive = values
    if negative == positive:
        raise DataError("One class cannot be both +1 and −1. Choose two different ones.")
    if len(values) == 2:
        is_in_order = values[0] == negative or values[1] == positive
        negative, positive = values if is_in_order else values[::-1]
    chosen = [negative, positive]
    y = class_indices(label, chosen, rest=chosen.index(None) if None in chosen else None)
    negative_text, positive_text = ("" if value is None else label.text_of(value) for value in chosen)
    if (negative_text, positive_text) == SIGN_TEXTS:
        return y, SIGN_NAMES
    negative_name = without_sign_suffix(negative_text or rest_name(positive_text))
    positive_name = without_sign_suffix(positive_text or rest_name(negative_text))
    return y, (negative_name, positive_name)


def _class_value(label: DataColumn, name: str | None, values: list[float]) -> float | None:
    """Return the entry of `label.values` for the named class, or None if none is named."""
    if name is None:
        return None
    if (value := value_of(label, name)) is not None:
        return value
    have = listed((quoted(label.text_of(value)) for value in values[:50]), 12)
    raise DataError(f"The label {quoted(label.name)} has no class {quoted(name)}. Choose from {have}.")


def _too_many_classes_error(table: DataTable, label: DataColumn, values: list[float]) -> DataError:
    start = f"The label {quoted(label.name)} has {len(values):,}"
    if is_continuous(label):
        return DataError(
            f"{start} different numbers, not two classes. "
            "Choose another label (--label) or the class that is +1 (--positive), or fit a regression (--task regress)."
            + _label_suggestion(table)
        )
    shown = []
    for value in values[:12]:
        rows = np.flatnonzero(label.values == value)
        where = f"only in {table.place} {table.lines[rows[0]]}" if len(rows) == 1 else counted(len(rows), "row")
        shown.append(f"{quoted(label.text_of(value))} ({where})")
    return DataError(
        f"{start} classes: {', '.join(shown)}{', …' if len(values) > len(shown) else ''}. Choose the class that is +1 "
        "(--positive) and, unless it is all the rest, the one that is −1 (--negative); or choose another label."
    )


def _label_suggestion(table: DataTable) -> str:
    """Return a sentence, with a space before it, on the first and last columns that have two or three values."""
    ends = dict.fromkeys((*table.columns[:50], *table.columns[-50:]))
    discrete = [column for column in ends if not is_continuous(column)]
    names = [quoted(column.name) for column in discrete if 2 <= len(column.categories or distinct_values(column)) <= 3]
    return f" These have few values, and might be the label: {listed(names, 5)}." if names else " Check the label."


def _complete_rows(wanted: Mask, label: DataColumn, features: list[DataColumn]) -> Mask:
    """Return the wanted rows that have a value in all these columns, or refuse to lose over half of them."""
    kept = wanted.copy()
    missing_counts = []
    for column in (label, *features):
        if column.missing_count and (count := int(np.count_nonzero(np.isnan(column.values) & wanted))):
            missing_counts.append((count, column.name))
            kept &= ~np.isnan(column.values)
    total = int(wanted.sum())
    lost = total - int(kept.sum())
    if 2 * lost > total:
        missing_counts.sort(key=lambda entry: -entry[0])
        worst = listed(f"{quoted(name)} ({count:,})" for count, name in missing_counts)
        fillable = 2 * label.missing_count <= total
        remedy = "Fill them (--missing fill), or leave those columns out" if fillable else "Choose another label"
        raise DataError(f"Skipping rows would lose {lost:,} of {total:,}. Values are missing in {worst}. {remedy}.")
    return kept


def _column_notes(table: DataTable, choices: ColumnChoices) -> list[str]:
    used = {choices.label, *choices.features}
    unused = [j for j in range(len(table.columns)) if j not in used]
    encoded = [quoted(table.columns[j].name) for j in choices.features if table.columns[j].kind == "text"]
    explained = [column for j, column in enumerate(table.columns) if j in used or column.kind == "text"]
    remarks = [column.remark for column in explained if column.remark]
    notes = []
    if not table.named:
        notes.append("The columns have no names, so they are known by their numbers.")
    if choices.label_reason:
        label_name = quoted(table.columns[choices.label].name)
        notes.append(f"{label_name} was taken as the label because {choices.label_reason} (--label).")
    if unused:
        reasons = unused_columns(table, choices.label)
        described = (f"{quoted(table.columns[j].name)} ({reasons.get(j, 'not chosen')})" for j in unused)
        # The list is cut short only where the rest are columns that the user left out.
        shown = _MOST_REASONS if any(j in reasons for j in unused[_FEW_REASONS:]) else _FEW_REASONS
        has_numbers = any(j in reasons and table.columns[j].kind == "number" for j in unused)
        remedy = " To use one, choose it as a feature (--features)." if has_numbers else ""
        notes.append(f"Not used: {listed(described, shown)}.{remedy}")
    if encoded:
        notes.append(f"One-hot encoded, with a feature for each category: {listed(encoded)}.")
    return notes + remarks[:8]


def _row_notes(table: DataTable, features: list[DataColumn], wanted: Mask, kept: Mask) -> list[str]:
    notes = []
    if others := int(np.count_nonzero(~wanted)):
        notes.append(f"Left out {counted(others, 'row')} of other classes.")
    if (skipped := table.lines[wanted & ~kept]).size:
        where = f"{table.place}{'s' if len(skipped) > 1 else ''} {listed(map(str, skipped.tolist()))}"
        notes.append(f"Skipped {counted(len(skipped), 'row')} with missing values ({where}).")
    if filled := sum(int(np.isnan(column.values[kept]).sum()) for column in features if column.missing_count):
        notes.append(f"Filled {counted(filled, 'missing value')} with the column's median or commonest category.")
    return notes
