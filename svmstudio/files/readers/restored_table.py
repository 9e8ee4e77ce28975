"""Turns open data back into a table, with the user's edits and with all that was left out of its files."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import Indices, Mask, Vector
from svmstudio.core.dataset import NOVELTY_CLASSES, Dataset
from svmstudio.core.errors import DataError
from svmstudio.core.feature_sources import columns_of_features
from svmstudio.core.source_rows import LeftOutRows, SourceColumn, stacked_columns
from svmstudio.core.text.options import USUAL_WORDS
from svmstudio.core.tuning.splits import with_novel_returned
from svmstudio.files.readers.classes import SIGN_NAMES, SIGN_TEXTS, rest_name
from svmstudio.files.readers.label_classes import read_label
from svmstudio.files.readers.matching_labels import classes_of_labels
from svmstudio.files.readers.preview import ImportOptions, choices_under
from svmstudio.files.readers.split_column import split_column
from svmstudio.files.readers.table import DataColumn, DataTable, SparseMatrix, column_names


@dataclass(frozen=True, eq=False)
class RestoredTable:
    table: DataTable
    options: ImportOptions
    """The choices that give the data from the table."""
    ids: Indices
    """Each row's point number, or 0 for a row that was left out."""


def restored_table(data: Dataset) -> RestoredTable:
    """Return the points and the rows that were left out, in the order of their files."""
    whole = with_novel_returned(data)
    sets_novel_aside = whole is not data
    left_out = whole.source.left_out.of_files(whole.test_files.names)
    order = np.argsort(np.append(2 * whole.ids, 2 * left_out.after + 1), kind="stable")
    ids = np.append(whole.ids, np.zeros_like(left_out.after))[order]
    feature_names = [] if whole.source.has_matrix else list(whole.source_columns())
    label_name = column_names([*feature_names, whole.target_name])[-1]
    columns = _columns(whole, label_name, left_out, order)
    if whole.test.any():
        columns.append(split_column(whole, left_out.test_files, order, [column.name for column in columns]))
    table = DataTable(tuple(columns), np.arange(1, len(ids) + 1), "row", matrix=_matrix(whole, left_out, order))
    index = {name: j for j, name in enumerate(table.names)}
    options = ImportOptions(
        task=whole.task,
        label=index.get(label_name) if _has_label(whole) else None,
        features=tuple(index[name] for name in feature_names),
        missing="fill" if whole.fills_missing else "skip",
        has_label=_has_label(whole),
        words=whole.bag.options if whole.bag else USUAL_WORDS,
    )
    if whole.task == "regress" or not options.has_label:
        return RestoredTable(table, options, ids)
    as_read = RestoredTable(table, _with_class_choices(options, whole, sets_novel_aside), ids)
    return as_read if _gives_the_classes(as_read, whole) else _with_edited_classes(as_read, whole)


def _has_label(data: Dataset) -> bool:
    return data.task != "novelty" or data.class_names != NOVELTY_CLASSES or not data.y.all()


def _columns(data: Dataset, label_name: str, left_out: LeftOutRows, order: Indices) -> list[DataColumn]:
    """Return the columns in the order of the data's file. A label of classes is as it was read."""
    source = data.source
    own = {} if source.has_matrix or data.bag else {column.name: column for column in columns_of_features(data)}
    own |= {each.name: source.column_at(each.name, data.ids) for each in source.columns if each.name not in own}
    if data.bag:
        own.setdefault(data.bag.column, source.column_at(data.bag.column, data.ids))
    if data.task == "regress":
        own[label_name] = SourceColumn(label_name, data.y, role=source.column_at(label_name, data.ids).role)
    elif _has_label(data):
        own.setdefault(label_name, source.column_at(label_name, data.ids))
    stacked = {
        each.name: each for each in stacked_columns(list(own.values()), len(data), left_out.columns, len(left_out))
    }
    # A LIBSVM file does not mention the features that only a later file has. They are 0 there.
    zeros = set() if source.has_matrix else set(data.extra_features).difference(each.name for each in left_out.columns)
    names = dict.fromkeys(name for name in (*(() if source.has_matrix else source.layout), *stacked) if name in stacked)
    return [_data_column(stacked[name].taking(order), is_zero_if_missing=name in zeros) for name in names]


def _data_column(column: SourceColumn, *, is_zero_if_missing: bool) -> DataColumn:
    values = np.nan_to_num(column.values) if is_zero_if_missing else column.values
    return DataColumn(column.name, values, column.categories, column.role, column.fault, column.truth_names)


def _matrix(data: Dataset, left_out: LeftOutRows, order: Indices) -> SparseMatrix | None:
    if not data.source.has_matrix:
        return None
    x = features.as_sparse(data.x)
    if len(left_out):
        x = features.as_sparse(features.stacked([x, left_out.matrix_with(data.feature_names)]))[order]
    return SparseMatrix(x, data.feature_names)


def _with_class_choices(options: ImportOptions, data: Dataset, sets_novel_aside: bool) -> ImportOptions:
    if threshold := data.source.threshold:
        return replace(options, threshold="median" if threshold.is_median else threshold.value)
    if data.is_multiclass:
        return replace(options, classes=(None, None))
    if data.task == "novelty" and not sets_novel_aside:
        return options
    negative, positive = _class_texts(data)
    if positive == rest_name(negative):
        return replace(options, classes=(negative, None))
    is_rest = negative == rest_name(positive) or data.task == "novelty"
    return replace(options, classes=(None if is_rest else negative, positive))


def _class_texts(data: Dataset) -> tuple[str, ...]:
    return SIGN_TEXTS if data.class_names == SIGN_NAMES else data.class_names


def _gives_the_classes(restored: RestoredTable, data: Dataset) -> bool:
    """Return whether the label as it was read still gives each point's class, and the names of the classes."""
    assert restored.options.label is not None
    label = restored.table.columns[restored.options.label]
    is_point = restored.ids > 0
    if threshold := data.source.threshold:
        return label.kind == "number" and np.array_equal(threshold.classes(label.values[is_point]), data.y)
    with suppress(DataError):
        if label.kind != "empty":
            y, names, _ = read_label(restored.table, choices_under(restored.table, restored.options))
            return sorted(names) == sorted(data.class_names) and np.array_equal(
                _renumbered(y[is_point], names, data), data.y
            )
    return False


def _renumbered(y: Vector, names: tuple[str, ...], data: Dataset) -> Vector:
    """Return indices into these names as indices into the data's classes."""
    indices = np.array([*map(data.class_names.index, names), np.nan])
    return indices[np.nan_to_num(y, nan=len(names)).astype(np.int64)]


def _with_edited_classes(restored: RestoredTable, data: Dataset) -> RestoredTable:
    """Return the table with the present classes as its label, and with the label as it was read in a further column."""
    table = restored.table
    index = restored.options.label
    assert index is not None
    as_read = table.columns[index]
    columns = list(table.columns)
    columns[index] = _edited_label(as_read, restored.ids > 0, data)
    if as_read.kind != "empty" and as_read.texts() != columns[index].texts():
        name = column_names([*table.names, f"{as_read.name} as read"])[-1]
        columns.append(replace(as_read, name=name, role="ignored"))
    options = replace(restored.options, threshold=None)
    if data.task == "classify" and not data.is_multiclass:
        negative, positive = _class_texts(data)
        options = replace(options, classes=(negative, positive))
    return replace(restored, table=replace(table, columns=tuple(columns)), options=options)


def _edited_label(as_read: DataColumn, is_point: Mask, data: Dataset) -> DataColumn:
    """Return each row's present class. A row of a class that was left out keeps the label that it was read with."""
    values = classes_of_labels(as_read, data)
    values[is_point] = data.y
    is_other = np.isnan(values) & ~np.isnan(as_read.values)
    distinct, places = np.unique(as_read.values[is_other], return_inverse=True)
    values[is_other] = len(data.class_names) + places
    others = tuple(map(as_read.text_of, distinct.tolist()))
    label = DataColumn(as_read.name, values, (*_class_texts(data), *others), as_read.role)
    # Two classes to classify are chosen by name, so the others can stay on offer.
    return label if data.task == "classify" and not data.is_multiclass else replace(label, other_classes=others)
