"""Build a Dataset from a table and the choices of its columns, and say what was decided on the way."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from svmstudio.core.arrays import Indices, Mask, Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import DataError
from svmstudio.core.features import non_zero_counts
from svmstudio.core.phrases import counted, listed, quoted
from svmstudio.files.project.capacity import check_fits_in_project
from svmstudio.files.readers.choices import ColumnChoices
from svmstudio.files.readers.feature_columns import dataset_of_rows
from svmstudio.files.readers.guessing.unused import unused_columns
from svmstudio.files.readers.label_classes import read_label
from svmstudio.files.readers.label_threshold import chosen_threshold, split_label
from svmstudio.files.readers.sparse_tables import complete_rows
from svmstudio.files.readers.split_column import split_notes
from svmstudio.files.readers.table import DataColumn, DataTable, SparseMatrix, with_last_column_numbered
from svmstudio.files.readers.text_features import check_prose_is_alone, chosen_prose, prose_notes, with_prose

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
    if choices.label is None:
        table = with_last_column_numbered(table)
    if chosen_prose(table, choices):
        table = with_prose(table, choices.features[0])
    features = [table.columns[j] for j in choices.features]
    check_prose_is_alone(table, choices)
    _check_columns(table, choices)
    threshold = chosen_threshold(table, choices)
    y, class_names, label_notes = split_label(table, choices, threshold) if threshold else read_label(table, choices)
    # Rows of other classes are not wanted. A row with no label is, so that it counts as skipped.
    wanted = ~np.isnan(y)
    needed = features if choices.missing == "skip" else []
    label = None if choices.label is None or choices.task == "novelty" else table.columns[choices.label]
    if label:
        wanted |= np.isnan(label.values)
    kept = _complete_rows(wanted, label, needed)
    if table.matrix:
        kept = _complete_rows_of_matrix(table.matrix, kept, choices)
    if choices.task == "classify":
        _check_no_class_is_lost(y, kept, class_names)
    if choices.sets_novel_aside and not np.any(y[kept] == 1):
        raise DataError("No normal row is left to fit. Choose another class, or fill missing values (--missing fill).")
    data = dataset_of_rows(table, choices, kept, y, class_names)
    data = replace(data, source=replace(data.source, threshold=threshold))
    if table.sparse:
        data = replace(data, extra_features=_last_sparse_features(table, features))
    check_fits_in_project(data)
    notes = (*table.notes, *label_notes, *_column_notes(table, choices), *_row_notes(table, features, wanted, kept))
    notes += tuple(prose_notes(table, choices))
    skipped = np.flatnonzero(wanted & ~kept)
    notes += tuple(split_notes(data, sets_novel_aside=choices.sets_novel_aside))
    return ImportedData(data, np.flatnonzero(kept), skipped, notes)


def _check_no_class_is_lost(y: Vector, kept: Mask, class_names: tuple[str, ...]) -> None:
    lost = np.setdiff1d(y[~np.isnan(y)], y[kept])
    if len(lost) and len(class_names) - len(lost) < 2:
        raise DataError("Only one class is left once the rows with missing values are skipped. Fill them instead.")
    if len(lost):
        raise DataError(
            f"Every row of {listed(quoted(class_names[int(index)]) for index in lost)} has a missing value, so "
            "skipping those rows would lose the class. Fill them (--missing fill), or leave those columns out."
        )


def _last_sparse_features(table: DataTable, features: list[DataColumn]) -> Sequence[str]:
    """Return the features after the last that every row has. A file that ends in a written 0 has declared its width."""
    if table.matrix:
        names = table.matrix.names
        counts = non_zero_counts(table.matrix.x)
    else:
        names = tuple(column.name for column in features)
        counts = np.array([np.count_nonzero(column.values) for column in features])
    return names[np.flatnonzero(counts == len(table)).max(initial=-1) + 1 :] if counts[-1] else ()


def _complete_rows_of_matrix(matrix: SparseMatrix, wanted: Mask, choices: ColumnChoices) -> Mask:
    kept = wanted & complete_rows(matrix.x)
    lost = int(wanted.sum() - kept.sum())
    if lost and (choices.missing == "fill" or 2 * lost > wanted.sum()):
        raise DataError(
            f"Values are missing in {lost:,} of {counted(int(wanted.sum()), 'row')}. In sparse data this large they "
            "are not filled, and at most half of the rows are skipped (--missing skip). Correct them in the file."
        )
    return kept


def _check_columns(table: DataTable, choices: ColumnChoices) -> None:
    label = None if choices.label is None else table.columns[choices.label]
    if label and len(table.columns) < 2 and not table.matrix:
        raise DataError(
            f"There is only one column, {quoted(label.name)}, and a label and at least one feature are needed. "
            "Separate the columns by commas, semicolons, tabs or spaces."
        )
    if label and choices.label in choices.features:
        raise DataError(f"{quoted(label.name)} cannot be both the label and a feature. Take it out of the features.")
    for column in filter(None, (*(table.columns[j] for j in choices.features), label)):
        if column.fault:
            raise DataError(column.fault)
        if column.kind == "empty":
            raise DataError(f"The column {quoted(column.name)} is empty: all its values are missing. Choose another.")
    if choices.names_a_class and label is None:
        name = quoted(choices.positive or choices.negative or "")
        raise DataError(f"No column has the class {name}. Check its spelling, or choose the label (--label).")
    if table.matrix and choices.features:
        raise DataError("The features are those of the sparse matrix, and no other column can be one. Untick them.")
    if not (choices.features or table.matrix):
        remarks = "".join(f" {column.remark}" for column in table.columns[:3] if column.remark)
        raise DataError(f"No column of numbers is a feature.{remarks} Choose the features; text is one-hot encoded.")
    if choices.task == "regress" and label and label.kind == "text":
        raise DataError(
            f"Regression needs numbers, but {quoted(label.name)} is text. Choose another label, or classify."
        )


def _complete_rows(wanted: Mask, label: DataColumn | None, features: list[DataColumn]) -> Mask:
    """Return the wanted rows that have a value in all these columns, or refuse to lose over half of them."""
    kept = wanted.copy()
    missing_counts = []
    for column in filter(None, (label, *features)):
        if column.missing_count and (count := int(np.count_nonzero(np.isnan(column.values) & wanted))):
            missing_counts.append((count, column.name))
            kept &= ~np.isnan(column.values)
    total = int(wanted.sum())
    lost = total - int(kept.sum())
    if 2 * lost > total:
        missing_counts.sort(key=lambda entry: -entry[0])
        worst = listed(f"{quoted(name)} ({count:,})" for count, name in missing_counts)
        fillable = label is None or 2 * label.missing_count <= total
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
    if not (table.named or table.matrix or chosen_prose(table, choices)):
        notes.append("The columns have no names, so they are known by their numbers.")
    if choices.label_reason and choices.label is not None:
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
    if encoded and not chosen_prose(table, choices):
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
        filling = "an empty text" if features[0].role == "prose" else "the column's median or commonest category"
        notes.append(f"Filled {counted(filled, 'missing value')} with {filling}.")
    return notes
