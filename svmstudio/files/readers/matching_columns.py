"""Finds the columns that a model needs among those of a further file."""

import numpy as np

from svmstudio.core.arrays import Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import DataError
from svmstudio.core.feature_names import ONE_HOT
from svmstudio.files.phrases import listed, quoted
from svmstudio.files.readers.choices import find_column
from svmstudio.files.readers.classes import value_of
from svmstudio.files.readers.table import DataColumn, DataTable


def needed_columns(table: DataTable, data: Dataset) -> tuple[str, ...]:
    """Return the names of the columns that the table needs for the data's features. With a matrix it needs none."""
    if data.bag:
        return (data.bag.column,)
    return () if table.matrix else tuple(dict.fromkeys(column_of_feature(name, data) for name in data.feature_names))


def column_of_feature(feature: str, data: Dataset) -> str:
    """Return the name of the column that a feature came from."""
    is_one_hot = ONE_HOT in feature and np.isin(data.columns((data.feature_names.index(feature),)), (0, 1)).all()
    return feature.partition(ONE_HOT)[0] if is_one_hot else feature


def column_named(table: DataTable, index: dict[str, int], name: str) -> DataColumn | None:
    j = find_column(index, name)
    return None if j is None else table.columns[j]


def numbers_of(column: DataColumn) -> Vector:
    if column.fault:
        raise DataError(column.fault)
    if column.categories and set(column.categories) <= {"0", "1"}:
        # ARFF's {0,1} is read as categories from a small file, and as numbers from a large sparse one.
        return np.where(np.isnan(column.values), np.nan, column.values == value_of(column, "1"))
    if column.kind == "text":
        words = listed(map(quoted, (column.categories or ())[:50]), 3)
        raise DataError(f"The column {quoted(column.name)} must hold numbers, but has {words}. Correct it.")
    return column.values
