"""Finds the labels of a further file, and reads them as the classes or the values of the data."""

import numpy as np

from svmstudio.core.arrays import Vector
from svmstudio.core.dataset import NOVELTY_CLASSES, Dataset
from svmstudio.core.errors import DataError
from svmstudio.core.phrases import counted, listed, quoted
from svmstudio.files.readers.choices import column_index, find_column, name_key
from svmstudio.files.readers.classes import class_indices, rest_name, value_of
from svmstudio.files.readers.guessing.novelty import normal_rows, novelty_label
from svmstudio.files.readers.guessing.unused import why_unused
from svmstudio.files.readers.label_threshold import further_classes
from svmstudio.files.readers.matching_columns import column_named, needed_columns, numbers_of
from svmstudio.files.readers.split_column import is_split_column
from svmstudio.files.readers.table import DataColumn, DataTable

_MOST_LABELS = 200


class NoLabelsError(DataError):
    """A test file has no labels. They may be in a second file."""


def label_column(table: DataTable, index: dict[str, int], data: Dataset) -> DataColumn:
    """Return the column with the label's name, else the declared label, else the only one that is no feature."""
    sources = set(map(name_key, needed_columns(table, data)))
    others = [column for column in table.columns if name_key(column.name) not in sources]
    spare = [column for column in others if why_unused(column) in ("", "text") and not is_split_column(column)]
    declared = [column for column in table.columns if column.role == "label"]
    label = table.columns[-1] if table.has_labels_file else column_named(table, index, data.target_name)
    if label is None and declared:
        label = declared[0]
    elif label is None and len(spare) == 1:
        label = spare[0]
    if label is None or label.kind == "empty":
        raise NoLabelsError(
            f"It has no labels. A test file needs the column {quoted(data.target_name)}, "
            "or a second file with its labels (--test-labels)."
        )
    if label.fault:
        raise DataError(label.fault)
    return label


def classes_of_labels(label: DataColumn, data: Dataset) -> Vector:
    """Return each row's index among the data's classes, or NaN where it is in none of them."""
    if data.source.threshold and label.kind == "number":
        return further_classes(label, data.source.threshold)
    rest_names = set() if data.is_multiclass else {rest_name(name) for name in data.class_names}
    rest = next((index for index, name in enumerate(data.class_names) if name in rest_names), None)
    indices = class_indices(label, [value_of(label, name) for name in data.class_names], rest)
    if (is_unknown := np.isnan(indices) & ~np.isnan(label.values)).any():
        for text, index in _classes_as_read(data).items():
            indices[is_unknown & (label.values == value_of(label, text))] = index
    return indices


def _classes_as_read(data: Dataset) -> dict[str, int]:
    """Return the class that most points of each label in the data's own file now have. It may have been renamed."""
    as_read = data.source.column_at(data.target_name, data.ids)
    values = np.unique(as_read.values[~np.isnan(as_read.values)])[:_MOST_LABELS]
    return {as_read.text_of(value): int(np.bincount(data.y[as_read.values == value]).argmax()) for value in values}


def novelty_indices(table: DataTable, index: dict[str, int], data: Dataset) -> tuple[Vector | None, str]:
    """Return 1 for each normal row and 0 for each novel one, or None if no label tells, and a note on that."""
    sources = (find_column(index, name) for name in needed_columns(table, data))
    features = [j for j in sources if j is not None]
    novel_name, normal_name = data.class_names
    is_named = data.class_names != NOVELTY_CLASSES
    candidates = (
        len(table.columns) - 1 if table.has_labels_file else find_column(index, data.target_name),
        novelty_label(table, features),
        novelty_label(table, features, [normal_name]),
    )
    found = (table.columns[j] for j in candidates if j is not None and j not in features)
    label = next((column for column in found if column.kind != "empty"), None)
    if label is None:
        return None, "It has no labels, so its rows are taken as normal."
    if label.fault:
        raise DataError(label.fault)
    novel = value_of(label, novel_name)
    normal = value_of(label, normal_name)
    if is_named and normal_name == rest_name(novel_name):
        is_normal = label.values != novel
    elif normal is not None or is_named:
        is_normal = label.values == normal
    elif guess := normal_rows(label):
        is_normal = label.values != guess.novel if guess.normal is None else label.values == guess.normal
    else:
        return None, f"It is not clear which class of {quoted(label.name)} is normal (--positive), so it is not used."
    is_novel = ~is_normal & ~np.isnan(label.values)
    novel_names = listed(quoted(label.text_of(value)) for value in np.unique(label.values[is_novel])[:50])
    return 1.0 - is_novel, f"In the label {quoted(label.name)}, the novel classes are: {novel_names or 'none'}."


def actual_labels(table: DataTable, data: Dataset) -> tuple[Vector | None, list[str]]:
    """Return the labels of a table to predict, if it has the data's label, and notes on any that cannot be used.

    They are class indices or values, and NaN where they are missing or are none of the data's classes.
    """
    index = column_index(table.names)
    has_label = any(column.role == "label" for column in table.columns) or column_named(table, index, data.target_name)
    try:
        if data.task == "novelty":
            return novelty_indices(table, index, data)[0], []
        if not has_label:
            return None, []
        label = label_column(table, index, data)
        y = numbers_of(label) if data.task == "regress" else classes_of_labels(label, data)
    except NoLabelsError:
        return None, []
    except DataError as error:
        return None, [f"The predictions are not compared with the file's own labels. {error}"]
    others = label.values[np.isnan(y) & ~np.isnan(label.values)]
    names = listed(quoted(label.text_of(value)) for value in np.unique(others)[:50])
    return y, [f"The model does not have the class of {counted(len(others), 'row')}: {names}."] if names else []
