"""What a dataset keeps of its tables, so that its label, features and classes can be chosen again."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import Mask
from svmstudio.core.dataset import Dataset
from svmstudio.core.source_rows import LeftOutRows, SourceColumn, SourceRows
from svmstudio.files.readers.choices import column_index, find_column
from svmstudio.files.readers.parsing.cells import folded
from svmstudio.files.readers.sparse_tables import complete_rows, fits_in_columns, in_columns
from svmstudio.files.readers.split_column import files_of_test_rows, is_split_column
from svmstudio.files.readers.table import DataColumn, DataTable, SparseMatrix


def source_of(table: DataTable, is_point: Mask, data: Dataset) -> SourceRows:
    """Return all of the table that is not among the data's features. The points are numbered from 1."""
    held = {} if table.matrix or data.bag else data.source_columns()
    columns = [column for column in table.columns if not is_split_column(column) or column.name == data.target_name]
    # A feature does not hold the file's words for true and false.
    others = tuple(_rows_of(column, is_point) for column in columns if column.name not in held or column.truth_names)
    layout = (table.matrix.file_names or table.matrix.names) if table.matrix else tuple(each.name for each in columns)
    left_out = _left_out(table, columns, is_point)
    return SourceRows(np.arange(1, is_point.sum() + 1), others, layout, left_out, has_matrix=bool(table.matrix))


def further_source(
    table: DataTable, is_point: Mask, data: Dataset, label: DataColumn | None, matched: SparseMatrix | None
) -> SourceRows:
    """As `source_of`, for a test file or pasted rows, with their columns and words spelled as the data spells them.

    `label` is the table's column of labels. Where the data came as a matrix, `matched` has the features of every row.
    """
    if matched:
        table = replace(table, columns=(label,) if label else (), matrix=matched)
    elif fits_in_columns(table):
        table = in_columns(table)
    known = {column.name: column for column in (*data.source.left_out.columns, *data.source.columns)}
    index = column_index(table.names)
    wanted = list(known) if table.matrix else [*data.source_columns(), *known]
    names = {find_column(index, name): name for name in wanted if name != data.target_name}
    columns = {}
    for j, column in enumerate(table.columns):
        name = data.target_name if column is label else names.get(j, column.name)
        if name != data.target_name or (column is label and _can_join_labels(column, data)):
            columns[name] = _spelled_alike(replace(column, name=name), known.get(name), data)
    if table.sparse and not table.matrix:
        absent = (name for name in wanted if name not in columns and name != data.target_name)
        columns |= {name: DataColumn(name, np.zeros(len(table))) for name in absent}
    return source_of(replace(table, columns=tuple(columns.values())), is_point, data)


def _can_join_labels(label: DataColumn, data: Dataset) -> bool:
    """Return whether these labels are like the data's. Names of classes would make text of a label that is split."""
    return label.kind == "number" or not data.source.threshold


def _spelled_alike(column: DataColumn, known: SourceColumn | None, data: Dataset) -> DataColumn:
    """Return the column with each word that the data has in another case or spacing changed to the data's."""
    if column.categories is None or column.role == "prose":
        return column
    categorical = data.categorical_named(column.name)
    words: Sequence[str] = (*(categorical.categories if categorical else ()), *((known and known.categories) or ()))
    spellings = {folded(word): word for word in words} | {word: word for word in words}
    return replace(
        column, categories=tuple(spellings.get(word) or spellings.get(folded(word), word) for word in column.categories)
    )


def _left_out(table: DataTable, columns: list[DataColumn], is_point: Mask) -> LeftOutRows:
    # A sparse row with a missing value could never be used.
    rows = ~is_point & complete_rows(table.matrix.x) if table.matrix else ~is_point
    if not rows.any():
        return LeftOutRows()
    return LeftOutRows(
        after=np.cumsum(is_point.astype(np.int64))[rows],
        columns=tuple(_rows_of(column, rows) for column in columns),
        test_files=files_of_test_rows(table, rows),
        matrix=features.take_rows(table.matrix.x, rows) if table.matrix else None,
        matrix_names=table.matrix.names if table.matrix else (),
    )


def _rows_of(column: DataColumn, rows: Mask) -> SourceColumn:
    # Only a column with a fault can hold infinity, which a project file cannot.
    values = np.nan_to_num(column.values, nan=np.nan) if column.fault else column.values
    kept = SourceColumn(column.name, values, column.categories, column.role, column.fault, column.truth_names)
    return kept if rows.all() else kept.taking(rows)
