"""Turn a table's columns into features: a number stays as it is, and text gets a feature for each category."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from svmstudio.core.arrays import Mask, Vector
from svmstudio.core.dataset import CategoricalColumn, Dataset
from svmstudio.core.encoding import encoded
from svmstudio.core.errors import DataError
from svmstudio.core.feature_names import ONE_HOT
from svmstudio.core.features import Features, stored_suitably, take_rows
from svmstudio.core.phrases import quoted
from svmstudio.core.point_tags import NO_TAGS, PointTags
from svmstudio.core.tuning.splits import setting_novel_aside
from svmstudio.core.vocabulary import with_words
from svmstudio.files.readers.choices import ColumnChoices
from svmstudio.files.readers.classes import distinct_values
from svmstudio.files.readers.kept_columns import source_of
from svmstudio.files.readers.limits import check_shape
from svmstudio.files.readers.sparse_tables import fits_in_columns
from svmstudio.files.readers.split_column import with_saved_split
from svmstudio.files.readers.table import DataColumn, DataTable, SparseMatrix, column_names
from svmstudio.files.readers.text_features import chosen_prose


class _ReadFeatures(NamedTuple):
    x: Features
    names: Sequence[str]
    missing: PointTags = NO_TAGS
    categorical: tuple[CategoricalColumn, ...] = ()


def dataset_of_rows(
    table: DataTable, choices: ColumnChoices, kept: Mask, y: NDArray[Any], class_names: tuple[str, ...]
) -> Dataset:
    """Return the kept rows as points, with a record of their missing cells and categories. `y` is for all rows."""
    if prose := chosen_prose(table, choices):
        # The words are learnt below, once the training rows are known. Till then the points have no features.
        features = _ReadFeatures(np.zeros((int(kept.sum()), 1)), ("",))
    elif table.matrix:
        features = _features_of_matrix(table.matrix, kept)
    else:
        features = _features_of_columns(table, choices, kept)
    label_name = column_names([*table.names, "label"])[-1 if choices.label is None else choices.label]
    data = Dataset.of(
        features.x,
        y[kept],
        features.names,
        choices.task,
        target_name=label_name,
        class_names=class_names,
        missing=features.missing,
        fills_missing=choices.missing == "fill" and fits_in_columns(table),
        categorical=features.categorical,
    )
    data = replace(with_saved_split(data, table, kept), source=source_of(table, kept, data))
    data = setting_novel_aside(data) if choices.sets_novel_aside else data
    return with_words(data, prose.name, choices.words) if prose else encoded(data)


def _features_of_matrix(matrix: SparseMatrix, kept: Mask) -> _ReadFeatures:
    return _ReadFeatures(stored_suitably(matrix.x if kept.all() else take_rows(matrix.x, kept)), matrix.names)


def _features_of_columns(table: DataTable, choices: ColumnChoices, kept: Mask) -> _ReadFeatures:
    columns = [table.columns[j] for j in choices.features]
    names: list[str] = []
    vectors: list[Vector] = []
    first_features = []
    categorical = []
    for column in columns:
        values = column.values[kept]
        if column.missing_count and np.isnan(values).all():
            raise DataError(f"All values of {quoted(column.name)} are missing in the rows that are used. Leave it out.")
        first_features.append(len(names))
        if column.categories is None:
            names.append(column.name)
            # `encoded` replaces the zeros that stand for missing values here.
            vectors.append(np.nan_to_num(values) if column.missing_count else values)
            continue
        present = distinct_values(DataColumn(column.name, values, column.categories))
        check_shape(len(values), len(names) + len(present), f"With {quoted(column.name)} one-hot encoded, the data")
        categories = tuple(map(column.text_of, present))
        features = tuple(range(len(names), len(names) + len(present)))
        categorical.append(CategoricalColumn(column.name, categories, features))
        names += [f"{column.name}{ONE_HOT}{category}" for category in categories]
        vectors += [(values == value).astype(np.float64) for value in present]
    names = column_names(names)
    missing = {
        names[first] if column.categories is None else column.name: np.flatnonzero(np.isnan(column.values[kept])) + 1
        for column, first in zip(columns, first_features, strict=True)
        if column.missing_count
    }
    x = np.array(vectors).T
    return _ReadFeatures(
        x if missing or categorical else stored_suitably(x), tuple(names), PointTags.of(missing), tuple(categorical)
    )
