"""Turns a dataset's features back into the columns that they were read from."""

from collections.abc import Container
from dataclasses import replace

import numpy as np

from svmstudio.core.arrays import Matrix
from svmstudio.core.dataset import CategoricalColumn, Dataset
from svmstudio.core.errors import DataError
from svmstudio.core.features import fits_dense, is_sparse
from svmstudio.core.source_rows import SourceColumn


def columns_of_features(data: Dataset, skipped: Container[str] = ()) -> list[SourceColumn]:
    """Return the features as they are now, with categories as text, and with the cells that were filled missing."""
    if is_sparse(data.x) and not fits_dense(len(data), data.p):
        raise DataError("These sparse features are too many for a column each. Open the data file again instead.")
    x = data.points()
    missing = dict(data.missing.items())
    truth_names = {column.name: column.truth_names for column in data.source.columns}
    columns = []
    for name, features in data.source_columns().items():
        if name in skipped:
            continue
        if categorical := data.categorical_named(name):
            column = _column_of_categories(categorical, data, x)
        else:
            values = x[:, features[0]].copy()
            words = truth_names.get(name)
            column = SourceColumn(name, values, truth_names=words if words and np.isin(values, (0, 1)).all() else None)
        if name in missing:
            column.values[data.rows_of(missing[name])] = np.nan
        columns.append(column)
    return columns


def keeping_dropped_features(before: Dataset, after: Dataset) -> Dataset:
    """Return `after`, which has the same points with fewer features, with the others kept as columns of its source."""
    if before.source.has_matrix or (is_sparse(before.x) and not fits_dense(len(before), before.p)):
        return after
    dropped = columns_of_features(before, skipped=after.source_columns())
    return replace(after, source=after.source.with_columns(after.ids, dropped))


def _column_of_categories(column: CategoricalColumn, data: Dataset, x: Matrix) -> SourceColumn:
    """Return each point's category. It is missing where the point's 0/1 features were edited so as to name none."""
    categories = tuple(dict.fromkeys((*column.categories, *column.unseen.names)))
    values = np.full(len(data), np.nan)
    for category, feature in column.feature_of.items():
        values[x[:, feature] == 1] = categories.index(category)
    values[np.count_nonzero(x[:, list(column.feature_of.values())], axis=1) > 1] = np.nan
    for category, ids in column.unseen.items():
        values[data.rows_of(ids)] = categories.index(category)
    return SourceColumn(column.name, values, categories)
