"""Turn a table's columns into features: a number stays as it is, and text gets a feature for each category."""

import numpy as np

from svmstudio.core.arrays import Mask, Vector
from svmstudio.core.errors import DataError
from svmstudio.files.phrases import quoted
from svmstudio.files.readers.classes import distinct_values
from svmstudio.files.readers.limits import check_shape
from svmstudio.files.readers.table import DataColumn, column_names

ONE_HOT = "="
"""Joins a text column's name to one of its categories, to name a feature that is 1 for that category."""


def feature_rows(features: list[DataColumn], kept: Mask) -> tuple[tuple[str, ...], Vector]:
    """Return the features' names, and their values with one feature to a row."""
    names: list[str] = []
    vectors: list[Vector] = []
    for column in features:
        values = _imputed(column, column.values[kept])
        if column.categories is None:
            names.append(column.name)
            vectors.append(values)
            continue
        present = distinct_values(DataColumn(column.name, values, column.categories))
        check_shape(len(values), len(names) + len(present), f"With {quoted(column.name)} one-hot encoded, the data")
        names += [f"{column.name}{ONE_HOT}{column.text_of(value)}" for value in present]
        vectors += [(values == value).astype(np.float64) for value in present]
    return tuple(column_names(names)), np.array(vectors)


def _imputed(column: DataColumn, values: Vector) -> Vector:
    """Return the values with their median, or their commonest category, in place of each missing one."""
    if not column.missing_count or not (is_missing := np.isnan(values)).any():
        return values
    if is_missing.all():
        raise DataError(f"All values of {quoted(column.name)} are missing in the rows that are used. Leave it out.")
    known = values[~is_missing]
    replacement = np.median(known) if column.categories is None else np.bincount(known.astype(int)).argmax()
    return np.where(is_missing, replacement, values)
