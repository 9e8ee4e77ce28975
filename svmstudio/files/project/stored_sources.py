"""Converts what a project keeps of its data files to the schema of the newest format, and back."""

import msgspec
import numpy as np

from svmstudio.core.arrays import Vector
from svmstudio.core.source_rows import ColumnRole, LabelThreshold, LeftOutRows, SourceColumn, SourceRows
from svmstudio.files.project import v2_data
from svmstudio.files.project.packed_arrays import pack, unpack
from svmstudio.files.project.stored_features import load_features, load_names, store_features, store_names
from svmstudio.files.project.stored_texts import stored_texts, unpacked_texts


def store_source(source: SourceRows) -> v2_data.SourceRowsV2:
    threshold = source.threshold
    return v2_data.SourceRowsV2(
        ids=pack(source.ids, np.int64),
        table=_stored_table(source.columns, len(source.ids)),
        layout=store_names(source.layout),
        left_out=_stored_rows(source.left_out) if source.left_out else None,
        has_matrix=source.has_matrix,
        threshold=v2_data.LabelThresholdV2(threshold.value, threshold.is_median) if threshold else None,
    )


def load_source(stored: v2_data.SourceRowsV2) -> SourceRows:
    threshold = stored.threshold
    source = SourceRows(
        ids=unpack(stored.ids, np.int64),
        columns=_loaded_table(stored.table),
        layout=load_names(stored.layout),
        left_out=_loaded_rows(stored.left_out) if stored.left_out else LeftOutRows(),
        has_matrix=stored.has_matrix,
        threshold=LabelThreshold(threshold.value, threshold.is_median) if threshold else None,
    )
    source.check()
    return source


def _stored_rows(rows: LeftOutRows) -> v2_data.LeftOutRowsV2:
    return v2_data.LeftOutRowsV2(
        after=pack(rows.after, np.int64),
        table=_stored_table(rows.columns, len(rows)),
        test_files=stored_texts(rows.test_files) if any(rows.test_files) else (),
        matrix=None if rows.matrix is None else store_features(rows.matrix),
        matrix_names=store_names(rows.matrix_names),
    )


def _loaded_rows(stored: v2_data.LeftOutRowsV2) -> LeftOutRows:
    after = unpack(stored.after, np.int64)
    return LeftOutRows(
        after=after,
        columns=_loaded_table(stored.table),
        test_files=_loaded_texts(stored.test_files) or ("",) * len(after),
        matrix=load_features(stored.matrix) if stored.matrix else None,
        matrix_names=load_names(stored.matrix_names),
    )


def _loaded_texts(stored: tuple[str, ...] | v2_data.PackedTextsV2) -> tuple[str, ...]:
    return stored if isinstance(stored, tuple) else unpacked_texts(stored)


def _stored_table(columns: tuple[SourceColumn, ...], row_count: int) -> v2_data.SourceTableV2:
    """Return the columns with their values in one array, so that many short ones are compressed too."""
    values = np.array([column.values for column in columns]).reshape(len(columns), row_count)
    is_missing = np.isnan(values)
    # JSON has no NaN.
    values[is_missing] = 0
    missing = pack(is_missing, np.bool_) if is_missing.any() else None
    text_columns = sum(column.categories is not None for column in columns)
    stored_columns = tuple(_stored_column(column, text_columns) for column in columns)
    return v2_data.SourceTableV2(stored_columns, pack(values, np.float64), missing)


def _loaded_table(stored: v2_data.SourceTableV2) -> tuple[SourceColumn, ...]:
    shape = stored.values.shape
    if len(shape) != 2 or shape[0] != len(stored.columns) or (stored.missing and stored.missing.shape != shape):
        raise msgspec.ValidationError("The values that were kept from a data file do not fit its columns")
    values = unpack(stored.values, np.float64)
    if stored.missing:
        values = np.where(unpack(stored.missing, np.bool_), np.nan, values)
    return tuple(map(_loaded_column, stored.columns, values))


def _stored_column(column: SourceColumn, text_columns: int) -> v2_data.SourceColumnV2:
    categories = None if column.categories is None else stored_texts(column.categories, text_columns)
    return v2_data.SourceColumnV2(column.name, categories, column.role, column.fault, column.truth_names)


def _loaded_column(stored: v2_data.SourceColumnV2, values: Vector) -> SourceColumn:
    categories = None if stored.categories is None else _loaded_texts(stored.categories)
    role = msgspec.convert(stored.role, ColumnRole)
    return SourceColumn(stored.name, values, categories, role, stored.fault, stored.truth_names)
