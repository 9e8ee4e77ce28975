"""What a dataset keeps of its table, so that its label, features and classes can be chosen again."""

import numpy as np

from svmstudio.core.arrays import Mask
from svmstudio.core.dataset import Dataset
from svmstudio.core.source_rows import LeftOutRows, SourceColumn, SourceRows
from svmstudio.files.readers.table import DataColumn, DataTable


def source_of(table: DataTable, is_point: Mask, data: Dataset) -> SourceRows:
    """Return all of the table that is not among the data's features. The points are numbered from 1."""
    features = {} if table.matrix else data.source_columns()
    others = tuple(_rows_of(column, is_point) for column in table.columns if column.name not in features)
    left_out = LeftOutRows()
    if not (is_point.all() or table.matrix):
        columns = tuple(_rows_of(column, ~is_point) for column in table.columns)
        left_out = LeftOutRows(np.cumsum(is_point.astype(np.int64))[~is_point], columns)
    layout = (table.matrix.file_names or table.matrix.names) if table.matrix else table.names
    return SourceRows(np.arange(1, is_point.sum() + 1), others, layout, left_out)


def _rows_of(column: DataColumn, rows: Mask) -> SourceColumn:
    # Only a column with a fault can hold infinity, which a project file cannot.
    values = np.nan_to_num(column.values, nan=np.nan) if column.fault else column.values
    kept = SourceColumn(column.name, values, column.categories, column.role, column.fault, column.truth_names)
    return kept if rows.all() else kept.taking(rows)
