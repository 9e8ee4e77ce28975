"""Labels that are kept in a second file, with a row for each row of the data."""

from dataclasses import replace

import numpy as np

from svmstudio.core.errors import DataError
from svmstudio.core.phrases import counted, listed, quoted
from svmstudio.files.readers.guessing.labels import guess_label
from svmstudio.files.readers.guessing.unused import TEXT, why_unused
from svmstudio.files.readers.parsing.columns import CELL_END, ColumnContext, parse_column
from svmstudio.files.readers.table import DataColumn, DataTable, column_names, with_last_column_numbered

LABEL_NAME = "label"


def with_labels(table: DataTable, labels: DataTable, file_name: str) -> DataTable:
    """Return the table with the labels as its last column, which is declared as the label."""
    label = _label_column(labels, len(table))
    if len(label.values) != len(table):
        raise DataError(
            f"It has {counted(len(label.values), 'label')}, but the data has {counted(len(table), 'row')}. "
            "Give one label for each row, and write NA for a missing one."
        )
    if labels.named and label.name in table.names and label.kind != "empty" and why_unused(label) not in ("", TEXT):
        raise DataError(f"It has only the column {quoted(label.name)}, which names the rows. Add their labels.")
    note = f"The labels are from {quoted(file_name)}, in the order of the rows."
    if matched := _matched_by_key(table, labels, label):
        key, label = matched
        note = f"The labels are from {quoted(file_name)}, matched to the rows by {quoted(key)}."
    table = with_last_column_numbered(table)
    own = (replace(column, role="ignored") if column.role == "label" else column for column in table.columns)
    # R calls any vector that it saves `x`.
    name = label.name if labels.named and label.name != "x" else LABEL_NAME
    label = replace(label, name=column_names([*table.names, name])[-1], role="label", written=None)
    notes = (*table.notes, note, *(f"{file_name}: {each}" for each in labels.notes))
    return replace(table, columns=(*own, label), notes=notes, has_labels_file=True)


def _label_column(labels: DataTable, row_count: int) -> DataColumn:
    """Return the labels. A lone column's first word may be its name or a label, and the count of rows settles which."""
    if not labels.columns:
        raise DataError("It holds a sparse matrix. Save the labels as a column, or as a dense vector.")
    if len(labels) == 1 < row_count == len(labels.columns):
        return _column_of(LABEL_NAME, [column.text_of(column.values[0]) for column in labels.columns])
    if len(labels.columns) > 1:
        return _chosen_column(labels)
    (column,) = labels.columns
    if labels.named and len(labels) == row_count - 1 and column.name in (column.categories or ()):
        return _column_of(LABEL_NAME, [column.name, *_texts(column)])
    is_first_unique = np.count_nonzero(column.values == column.values[0]) == 1
    if not labels.named and len(labels) == row_count + 1 and column.kind == "text" and is_first_unique:
        name, *texts = _texts(column)
        return _column_of(name, texts)
    return column


def _chosen_column(labels: DataTable) -> DataColumn:
    usable = [column for column in labels.columns if column.role == "label" or why_unused(column) in ("", TEXT)]
    if len(usable) > 1:
        usable = [column for column in usable if not _names_the_rows(column)] or usable
    if not usable and (empty := [quoted(column.name) for column in labels.columns if column.kind == "empty"]):
        raise DataError(f"It has no labels: all the values of {listed(empty)} are missing.")
    if len(usable) == 1:
        return usable[0]
    best = guess_label(labels, "classify")
    if best.confidence == "weak":
        raise DataError(
            f"It is not clear which of its columns has the labels: {listed(map(quoted, labels.names))}. "
            "Keep one column, or call it “label”."
        )
    return labels.columns[best.column]


def _matched_by_key(table: DataTable, labels: DataTable, label: DataColumn) -> tuple[str, DataColumn] | None:
    """If a column of both files names the same rows, return its name, and the labels in the table's order."""
    own_columns = dict(zip(table.names, table.columns, strict=True))
    for key in labels.columns:
        own = own_columns.get(key.name)
        if own is None or key is label or len(labels) != len(table) or not _names_the_rows(key):
            continue
        row_of = {text: row for row, text in enumerate(_texts(key))}
        own_texts = _texts(own)
        if row_of.keys() == set(own_texts):
            return key.name, replace(label, values=label.values[[row_of[text] for text in own_texts]])
        if labels.named and table.named and key.role != "row names":
            raise DataError(f"Its column {quoted(key.name)} names other rows than the data's. Check that they match.")
    return None


def _names_the_rows(column: DataColumn) -> bool:
    """Return whether each row has a word or a whole number of its own."""
    is_whole = bool(np.all(column.values == np.round(column.values)))
    return is_whole and len(np.unique(column.values)) == len(column.values)


def _texts(column: DataColumn) -> list[str]:
    return [column.text_of(value) for value in column.values]


def _column_of(name: str, texts: list[str]) -> DataColumn:
    context = ColumnContext(np.arange(1, len(texts) + 1, dtype=np.int64), "row", decimal=".")
    return parse_column(name, CELL_END.join(texts), context)
