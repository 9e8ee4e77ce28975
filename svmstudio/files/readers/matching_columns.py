"""Finds the columns that a model needs among those of a further file."""

import numpy as np

from svmstudio.core.arrays import Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import DataError
from svmstudio.core.feature_names import ONE_HOT
from svmstudio.core.phrases import listed, quoted
from svmstudio.files.readers.choices import find_column
from svmstudio.files.readers.classes import value_of
from svmstudio.files.readers.table import DataColumn, DataTable


def needed_columns(table: DataTable, data: Dataset) -> tuple[str, ...]:
    """Return the names of the columns that the table needs for the data's features. With a matrix it needs none."""
    if data.bag:
        return (data.bag.column,)
    return () if table.matrix else tuple(dict.fromkeys(columns_of_features(data)))


def columns_of_features(data: Dataset) -> list[str]:
    """Return the name of the column that each feature came from. A column's own name may have "=", as in "age>=50"."""
    owners = {j: column.name for column in data.categorical for j in column.feature_of.values()}
    if not (data.categorical or data.source.layout):
        owners = _owners_by_name(data)
    return [owners.get(j, name) for j, name in enumerate(data.feature_names)]


def _owners_by_name(data: Dataset) -> dict[int, str]:
    """Return the column of each one-hot feature, for data that has no record of them, such as a format-1 project."""
    groups: dict[str, list[int]] = {}
    for j, name in enumerate(data.feature_names):
        if ONE_HOT in name:
            groups.setdefault(name.partition(ONE_HOT)[0], []).append(j)
    owners: dict[int, str] = {}
    for column, group in groups.items():
        x = data.columns(tuple(group))
        if len(group) > 1 and np.isin(x, (0, 1)).all() and (x.sum(axis=1) <= 1).all():
            owners |= dict.fromkeys(group, column)
    return owners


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
