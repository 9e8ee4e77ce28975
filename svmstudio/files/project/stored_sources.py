"""Converts what a project keeps of its data files to the schema of the newest format, and back."""

import msgspec
import numpy as np

from svmstudio.core.source_rows import ColumnRole, LabelThreshold, LeftOutRows, SourceColumn, SourceRows
from svmstudio.files.project import v2
from svmstudio.files.project.packed_arrays import pack, unpack
from svmstudio.files.project.stored_features import load_names, store_names
from svmstudio.files.project.stored_texts import stored_texts, unpacked_texts


def store_source(source: SourceRows) -> v2.SourceRowsV2:
    threshold = source.threshold
    return v2.SourceRowsV2(
        ids=pack(source.ids, np.int64),
        columns=tuple(map(_stored_column, source.columns)),
        layout=store_names(source.layout),
        left_out_after=pack(source.left_out.after, np.int64),
        left_out_columns=tuple(map(_stored_column, source.left_out.columns)),
        threshold=v2.LabelThresholdV2(threshold.value, threshold.is_median) if threshold else None,
    )


def load_source(stored: v2.SourceRowsV2) -> SourceRows:
    threshold = stored.threshold
    source = SourceRows(
        ids=unpack(stored.ids, np.int64),
        columns=tuple(map(_loaded_column, stored.columns)),
        layout=load_names(stored.layout),
        left_out=LeftOutRows(
            unpack(stored.left_out_after, np.int64), tuple(map(_loaded_column, stored.left_out_columns))
        ),
        threshold=LabelThreshold(threshold.value, threshold.is_median) if threshold else None,
    )
    source.check()
    return source


def _stored_column(column: SourceColumn) -> v2.SourceColumnV2:
    is_missing = np.isnan(column.values)
    return v2.SourceColumnV2(
        name=column.name,
        # JSON has no NaN.
        values=pack(np.nan_to_num(column.values), np.float64),
        missing=pack(is_missing, np.bool_) if is_missing.any() else None,
        categories=None if column.categories is None else stored_texts(column.categories),
        role=column.role,
        fault=column.fault,
        truth_names=column.truth_names,
    )


def _loaded_column(stored: v2.SourceColumnV2) -> SourceColumn:
    values = unpack(stored.values, np.float64)
    if stored.missing:
        if stored.missing.shape != values.shape:
            raise msgspec.ValidationError("A column's missing cells do not fit its values")
        values = np.where(unpack(stored.missing, np.bool_), np.nan, values)
    categories = stored.categories
    role = msgspec.convert(stored.role, ColumnRole)
    texts = unpacked_texts(categories) if isinstance(categories, v2.PackedTextsV2) else categories
    return SourceColumn(stored.name, values, texts, role, stored.fault, stored.truth_names)
