"""Read a test set, or rows to predict, so that its columns match the data that a model was fitted on."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from svmstudio.core.arrays import Mask, Vector
from svmstudio.core.dataset import NOVELTY_CLASSES, CategoricalColumn, Dataset
from svmstudio.core.encoding import fill_values
from svmstudio.core.errors import DataError
from svmstudio.core.feature_names import ONE_HOT, are_consecutive, joined_names
from svmstudio.core.features import Features, as_sparse, take_rows
from svmstudio.core.point_tags import PointTags
from svmstudio.core.source_rows import NO_SOURCE
from svmstudio.core.text.bag_of_words import WordCounts
from svmstudio.core.text.counting import count_words
from svmstudio.core.vocabulary import features_of_counts
from svmstudio.files.phrases import counted, listed, quoted
from svmstudio.files.readers.choices import column_index, find_column, name_key
from svmstudio.files.readers.classes import class_indices, is_quantity, rest_name, value_of
from svmstudio.files.readers.guessing.novelty import normal_rows, novelty_label
from svmstudio.files.readers.guessing.unused import why_unused
from svmstudio.files.readers.kept_columns import further_source
from svmstudio.files.readers.label_threshold import further_classes
from svmstudio.files.readers.limits import Progress, check_shape, no_progress
from svmstudio.files.readers.matched_rows import MatchedRows
from svmstudio.files.readers.matching_sparse import judged_extra_features, matched_matrix, stored_for
from svmstudio.files.readers.matching_text import read_for, with_text_columns
from svmstudio.files.readers.parsing.cells import folded
from svmstudio.files.readers.reading import DEFAULT_OPTIONS, naming_file, read_table
from svmstudio.files.readers.sparse_tables import complete_rows
from svmstudio.files.readers.split_column import is_split_column
from svmstudio.files.readers.table import DataColumn, DataTable, ReadOptions, SparseMatrix, column_names, default_names

_DEFAULT_NAME = re.compile(r"x\d+|y")
# A sheet is taken for the one that the data was read from if this share of its rows are in the data.
_SAME_SHEET_SHARE = 0.9
_MOST_SHEETS_TRIED = 8


class NoLabelsError(DataError):
    """A test file has no labels. They may be in a second file."""


def read_matching(
    path: Path,
    data: Dataset,
    *,
    labelled: bool,
    reading: ReadOptions = DEFAULT_OPTIONS,
    progress: Progress = no_progress,
) -> MatchedRows:
    """Return the file's rows with the data's features, classes and encodings.

    If no sheet is named, a test set is the first sheet that matches the data and does not merely repeat it.
    """
    layout = data.source.layout
    usual = read_for(path, data, reading, progress)
    if labelled and reading.sheet is None and len(usual.sheets) > 1:
        own_rows = data.taking(~data.from_test_file)
        for sheet in list(dict.fromkeys((usual.sheet, *usual.sheets)))[:_MOST_SHEETS_TRIED]:
            with suppress(DataError):
                table = usual if sheet == usual.sheet else read_table(path, replace(reading, sheet=sheet), progress)
                rows = match_table(table, data, labelled=True, layout=layout)
                if rows.repeated_count(own_rows) < _SAME_SHEET_SHARE * len(rows):
                    return rows
    with naming_file(path):
        return match_table(usual, data, labelled=labelled, layout=layout)


def match_table(table: DataTable, data: Dataset, *, labelled: bool, layout: Sequence[str] = ()) -> MatchedRows:
    """As `read_matching`, for a table that has been read. It may have the `layout` of the data's own file."""
    try:
        rows = _match(
            named_as_the_data(stored_for(table, data), data, layout, labelled=labelled), data, labelled, layout
        )
    except DataError as error:
        if not table.encoding_doubt:
            raise
        raise DataError(f"{error} {table.encoding_doubt}") from None
    return replace(rows, notes=(table.encoding_doubt, *rows.notes)) if table.encoding_doubt else rows


def actual_labels(table: DataTable, data: Dataset) -> Vector | None:
    """Return the class indices or the values of a table that has the data's label, with NaN for any that is unknown."""
    index = column_index(table.names)
    has_label = any(column.role == "label" for column in table.columns) or _column_named(table, index, data.target_name)
    with suppress(DataError):
        if data.task == "novelty":
            return _novelty_indices(table, index, data)[0]
        if has_label:
            label = _label_column(table, index, data)
            return _numbers(label) if data.task == "regress" else classes_of_labels(label, data)
    return None


def named_as_the_data(table: DataTable, data: Dataset, layout: Sequence[str], *, labelled: bool) -> DataTable:
    """Return the table with its columns named by their order, if it or the data has no names of its own."""
    if data.bag:
        return with_text_columns(table, data)
    if table.matrix:
        return table
    sources = _source_columns(table, data)
    numbered = all(_DEFAULT_NAME.fullmatch(name) for name in sources)
    if table.sparse:
        names_can_match = numbered
    else:
        names_can_match = table.named and not (numbered and column_index(table.names).keys().isdisjoint(sources))
    if names_can_match:
        return table
    usable = [column for column in table.columns if column.role != "row names" and not is_split_column(column)]
    unlabelled = tuple(name for name in layout if name != data.target_name)
    orders = [(*unlabelled, data.target_name) if table.has_labels_file else tuple(layout), unlabelled, sources]
    if numbered and not are_consecutive(sources):
        # These features were picked from a file with no header, and their names say from which columns.
        last = f"x{len(usable)}"
        orders.append((*default_names(len(usable))[:-1], last if last in sources else "y"))
    elif usable and _could_be_the_label(usable[-1], data):
        orders.append((*sources, data.target_name))
    suiting = (names for names in orders if len(names) == len(usable) and set(names) >= set(sources))
    if best := _likeliest_order([dict(zip(names, usable, strict=True)) for names in suiting], data, labelled):
        columns = tuple(replace(column, name=name) for name, column in best.items())
        return replace(table, columns=columns, notes=(*table.notes, "The columns were matched by their order."))
    raise DataError(
        f"Its {counted(len(usable), 'column')} cannot be matched to the model's {counted(len(sources), 'feature')} "
        f"and its classes. Add a header that names them: {listed(map(quoted, (*sources, data.target_name)))}."
    )


def _likeliest_order(
    orders: list[dict[str, DataColumn]], data: Dataset, labelled: bool
) -> dict[str, DataColumn] | None:
    """Return the order to use of those with the right count of columns, or None where the rows do not tell which."""
    labels = [(order, order[data.target_name]) for order in orders if data.target_name in order]
    with_label = next((order for order, label in labels if _could_be_the_label(label, data)), None)
    if labelled:
        return with_label or next(iter(orders), None)
    without_label = next((order for order in orders if data.target_name not in order), None)
    if not (with_label and without_label):
        return with_label or without_label
    if all(with_label.get(name) is without_label.get(name) for name in data.source_columns()):
        return without_label
    # The last column is then the label or the last feature. Only classes that no feature resembles tell them apart.
    label = with_label[data.target_name]
    if data.task != "classify" or data.source.threshold:
        return with_label if label.kind != "number" else None
    if np.isnan(classes_of_labels(label, data)).any() and label.kind == "number":
        return without_label
    resembles_feature = label.kind == "number" and np.isin(label.values, data.columns((data.p - 1,))).all()
    return None if resembles_feature else with_label


def _could_be_the_label(column: DataColumn, data: Dataset) -> bool:
    if data.task == "regress" or data.source.threshold or column.kind == "empty" or column.role == "label":
        return True
    has_a_class = any(value_of(column, name) is not None for name in data.class_names)
    return not is_quantity(column) and (has_a_class or data.task == "novelty")


def _extra_features(table: DataTable, data: Dataset, layout: Sequence[str]) -> tuple[list[DataColumn], list[str]]:
    """Return the features of a sparse file that the training file never mentioned, and a note on them."""
    if not table.sparse:
        return [], []
    known = {*data.feature_names, *layout}
    unknown = [column for column in table.columns if column.name not in known and column.role == "plain"]
    extra = [column for column in unknown if column.values.any()]
    counts = np.array([np.count_nonzero(column.values) for column in extra])
    are_used, notes = judged_extra_features([column.name for column in extra], counts, len(table), data, layout)
    return extra if are_used else [], notes


def _source_columns(table: DataTable, data: Dataset) -> tuple[str, ...]:
    """Return the names of the columns that the table needs for the data's features. With a matrix it needs none."""
    if data.bag:
        return (data.bag.column,)
    return () if table.matrix else tuple(dict.fromkeys(_source_column(name, data) for name in data.feature_names))


def _source_column(feature: str, data: Dataset) -> str:
    """Return the name of the column that a feature came from."""
    is_one_hot = ONE_HOT in feature and np.isin(data.columns((data.feature_names.index(feature),)), (0, 1)).all()
    return feature.partition(ONE_HOT)[0] if is_one_hot else feature


class _FeatureRows(NamedTuple):
    """All of a table's rows, with the data's features and then the extra ones."""

    x: Features
    extra_features: Sequence[str]
    notes: list[str]
    complete: Mask
    is_filled: Mask | None = None
    """The cells that were missing, if any were filled."""
    counts: WordCounts | None = None


def _feature_rows(table: DataTable, index: dict[str, int], data: Dataset, layout: Sequence[str]) -> _FeatureRows:
    if data.bag:
        prose = table.columns[index[data.bag.column]]
        counts = count_words(prose.texts(), data.bag.options)
        complete = ~np.isnan(prose.values) | data.fills_missing
        return _FeatureRows(features_of_counts(data, counts), (), [], complete, counts=counts)
    if table.matrix:
        matched = matched_matrix(table, data, layout)
        return _FeatureRows(*matched, complete_rows(matched.x))
    extra, notes = _extra_features(table, data, layout)
    check_shape(len(table), data.p + len(extra))
    x = np.column_stack([*(_feature_values(table, index, name) for name in data.feature_names), *map(_numbers, extra)])
    names = tuple(column_names([*data.feature_names, *(column.name for column in extra)])[data.p :])
    is_missing = np.isnan(x)
    if not (data.fills_missing and is_missing.any()):
        return _FeatureRows(x, names, notes, ~is_missing.any(axis=1))
    x = np.where(is_missing, np.pad(fill_values(data), (0, len(extra))), x)
    notes.append(f"Filled {counted(int(is_missing.sum()), 'missing value')} from the training rows.")
    return _FeatureRows(x, names, notes, np.ones(len(x), bool), is_missing)


def _match(table: DataTable, data: Dataset, labelled: bool, layout: Sequence[str]) -> MatchedRows:
    index = column_index(table.names)
    x, names, remarks, complete, is_filled, counts = _feature_rows(table, index, data, layout)
    notes = [*table.notes, *remarks]
    wanted = np.ones(len(table), bool)
    y = None
    others = ""
    has_labels = labelled
    label = None
    if labelled and data.task == "novelty":
        y, note = _novelty_indices(table, index, data)
        has_labels = y is not None
        label = _column_named(table, index, data.target_name)
        y = np.ones(len(table)) if y is None else y
        notes.append(note)
    elif labelled:
        label = _label_column(table, index, data)
        y = _numbers(label) if data.task == "regress" else classes_of_labels(label, data)
        wanted = ~np.isnan(y) | np.isnan(label.values)
        complete &= ~np.isnan(y)
        if not wanted.all():
            others = listed(quoted(label.text_of(value)) for value in np.unique(label.values[~wanted])[:50])
            notes.append(f"Left out {counted(int((~wanted).sum()), 'row')} of other classes: {others}.")
    if skipped := int((wanted & ~complete).sum()):
        notes.append(f"Skipped {counted(skipped, 'row')} with missing values.")
    if not complete.any():
        raise DataError(f"No row can be used. {' '.join(notes)} Check that it goes with the data.")
    labels = None if y is None else y[complete].astype(data.y.dtype)
    missing = {}
    if is_filled is not None:
        missing = {
            name: np.flatnonzero(is_filled[complete, columns[0]]) + 1
            for name, columns in data.source_columns().items()
            if columns and is_filled[:, columns[0]].any()
        }
    unseen = {column.name: _unseen_categories(table, index, column, complete) for column in data.categorical}
    if new := [quoted(f"{name}{ONE_HOT}{category}") for name, tags in unseen.items() for category in tags.names]:
        notes.append(f"No training row has these categories, so they have no feature: {listed(new)}.")
    matrix = SparseMatrix(as_sparse(x), joined_names(data.feature_names, names)) if data.source.has_matrix else None
    return MatchedRows(
        x=take_rows(x, complete),
        y=labels,
        lines=table.lines[complete],
        skipped=skipped,
        notes=tuple(notes),
        extra_features=names,
        other_classes=others,
        has_labels=has_labels,
        missing=PointTags.of(missing),
        unseen=unseen,
        counts=(data.bag.options, counts.taking(complete)) if data.bag and counts else None,
        source=further_source(table, complete, data, label, matrix) if labelled else NO_SOURCE,
        sheets=table.sheets,
        sheet=table.sheet,
    )


def _unseen_categories(table: DataTable, index: dict[str, int], own: CategoricalColumn, kept: Mask) -> PointTags:
    """Return the kept rows, numbered from 1, of each category that has no feature, spelled as the data spells it."""
    column = _column_named(table, index, own.name)
    if column is None:
        return PointTags()
    with_feature = {value_of(column, category) for category in own.feature_of}
    spellings = {folded(category): category for category in (*own.categories, *own.unseen.names)}
    rows: dict[float, list[int]] = {}
    for number, value in enumerate(column.values[kept].tolist(), 1):
        if value not in with_feature and not math.isnan(value):
            rows.setdefault(value, []).append(number)
    texts = {column.text_of(value): numbers for value, numbers in rows.items()}
    return PointTags.of({spellings.get(folded(text), text): numbers for text, numbers in texts.items()})


def _column_named(table: DataTable, index: dict[str, int], name: str) -> DataColumn | None:
    j = find_column(index, name)
    return None if j is None else table.columns[j]


def _feature_values(table: DataTable, index: dict[str, int], name: str) -> Vector:
    """Return a feature from the column of its name, or by one-hot encoding the column that its name starts with."""
    if column := _column_named(table, index, name):
        return _numbers(column)
    for cut in (k for k, character in enumerate(name) if character == ONE_HOT):
        if column := _column_named(table, index, name[:cut]):
            return np.where(np.isnan(column.values), np.nan, column.values == value_of(column, name[cut + 1 :]))
    if table.sparse:
        return np.zeros(len(table))
    raise DataError(
        f"It has no column {quoted(name)}, which the model needs. It has {listed(map(quoted, table.names))}."
    )


def _numbers(column: DataColumn) -> Vector:
    if column.fault:
        raise DataError(column.fault)
    if column.kind == "text":
        words = listed(map(quoted, (column.categories or ())[:50]), 3)
        raise DataError(f"The column {quoted(column.name)} must hold numbers, but has {words}. Correct it.")
    return column.values


def _label_column(table: DataTable, index: dict[str, int], data: Dataset) -> DataColumn:
    """Return the column with the label's name, else the declared label, else the only one that is no feature."""
    sources = set(map(name_key, _source_columns(table, data)))
    others = [column for column in table.columns if name_key(column.name) not in sources]
    spare = [column for column in others if why_unused(column) in ("", "text") and not is_split_column(column)]
    declared = [column for column in table.columns if column.role == "label"]
    label = table.columns[-1] if table.has_labels_file else _column_named(table, index, data.target_name)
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


def _novelty_indices(table: DataTable, index: dict[str, int], data: Dataset) -> tuple[Vector | None, str]:
    """Return 1 for each normal row and 0 for each novel one, or None if no label tells, and a note on that."""
    sources = (find_column(index, name) for name in _source_columns(table, data))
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


def classes_of_labels(label: DataColumn, data: Dataset) -> Vector:
    """Return each row's index among the data's classes, or NaN where it is in none of them."""
    if data.source.threshold and label.kind == "number":
        return further_classes(label, data.source.threshold)
    rest_names = set() if data.is_multiclass else {rest_name(name) for name in data.class_names}
    rest = next((index for index, name in enumerate(data.class_names) if name in rest_names), None)
    return class_indices(label, [value_of(label, name) for name in data.class_names], rest)
