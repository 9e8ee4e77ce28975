"""Read a test set, or rows to predict, so that its columns match the data that a model was fitted on."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from svmstudio.core.arrays import Mask, Vector
from svmstudio.core.dataset import CategoricalColumn, Dataset
from svmstudio.core.encoding import fill_values
from svmstudio.core.errors import DataError
from svmstudio.core.feature_names import ONE_HOT, joined_names
from svmstudio.core.features import Features, as_sparse, take_rows
from svmstudio.core.phrases import counted, listed, quoted
from svmstudio.core.point_tags import PointTags
from svmstudio.core.source_rows import NO_SOURCE
from svmstudio.core.text.bag_of_words import WordCounts
from svmstudio.core.text.counting import count_words
from svmstudio.core.vocabulary import features_of_counts
from svmstudio.files.readers.choices import column_index
from svmstudio.files.readers.classes import value_of
from svmstudio.files.readers.kept_columns import further_source
from svmstudio.files.readers.limits import Progress, check_shape, no_progress
from svmstudio.files.readers.matched_rows import MatchedRows
from svmstudio.files.readers.matching_columns import column_named, columns_of_features, needed_columns, numbers_of
from svmstudio.files.readers.matching_labels import classes_of_labels, label_column, novelty_indices
from svmstudio.files.readers.matching_order import named_as_the_data
from svmstudio.files.readers.matching_sparse import judged_extra_features, matched_matrix, stored_for
from svmstudio.files.readers.matching_text import read_for
from svmstudio.files.readers.parsing.cells import folded
from svmstudio.files.readers.reading import DEFAULT_OPTIONS, naming_file, read_table
from svmstudio.files.readers.sparse_tables import complete_rows
from svmstudio.files.readers.table import DataColumn, DataTable, ReadOptions, SparseMatrix, column_names

# A sheet is taken for the one that the data was read from if this share of its rows are in the data.
_SAME_SHEET_SHARE = 0.9
_MOST_SHEETS_TRIED = 8


def read_matching(
    path: Path,
    data: Dataset,
    *,
    labelled: bool,
    reading: ReadOptions = DEFAULT_OPTIONS,
    progress: Progress = no_progress,
) -> MatchedRows:
    """Return the file's rows with the data's features, classes and encodings."""
    return _matching_sheet(path, data, labelled, reading, progress)[1]


def read_to_predict(
    path: Path, data: Dataset, reading: ReadOptions = DEFAULT_OPTIONS, progress: Progress = no_progress
) -> DataTable:
    """Return the table of a file to predict, with its cells as they are spelled, or refuse one that does not match."""
    return _matching_sheet(path, data, False, replace(reading, keeps_spelling=True), progress)[0]


def _matching_sheet(
    path: Path, data: Dataset, labelled: bool, reading: ReadOptions, progress: Progress
) -> tuple[DataTable, MatchedRows]:
    """Return the sheet that is named, or else the first that matches the data and does not merely repeat it."""
    layout = data.source.layout
    usual = read_for(path, data, reading, progress)
    if reading.sheet is None and len(usual.sheets) > 1:
        own_rows = data.taking(~data.from_test_file)
        for sheet in list(dict.fromkeys((usual.sheet, *usual.sheets)))[:_MOST_SHEETS_TRIED]:
            with suppress(DataError):
                table = usual if sheet == usual.sheet else read_table(path, replace(reading, sheet=sheet), progress)
                rows = match_table(table, data, labelled=labelled, layout=layout)
                if rows.repeated_count(own_rows) < _SAME_SHEET_SHARE * len(rows):
                    return table, rows
    with naming_file(path):
        return usual, match_table(usual, data, labelled=labelled, layout=layout)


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
    x = np.column_stack(
        [*(_feature_values(table, index, name, data) for name in data.feature_names), *map(numbers_of, extra)]
    )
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
        y, note = novelty_indices(table, index, data)
        has_labels = y is not None
        label = column_named(table, index, data.target_name)
        y = np.ones(len(table)) if y is None else y
        notes.append(note)
    elif labelled:
        label = label_column(table, index, data)
        y = numbers_of(label) if data.task == "regress" else classes_of_labels(label, data)
        wanted = ~np.isnan(y) | np.isnan(label.values)
        complete &= ~np.isnan(y)
        if not wanted.all():
            others = listed(quoted(label.text_of(value)) for value in np.unique(label.values[~wanted])[:50])
            notes.append(f"Left out {counted(int((~wanted).sum()), 'row')} of other classes: {others}.")
    if skipped := int((wanted & ~complete).sum()):
        # A row that gets no prediction is one that the user will look for.
        where = "" if labelled and complete.any() else _where_missing(table, index, data, wanted & ~complete)
        notes.append(f"Skipped {counted(skipped, 'row')} with missing values{where}.")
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
        source=further_source(table, complete, data, label, matrix) if labelled or data.bag else NO_SOURCE,
        sheets=table.sheets,
        sheet=table.sheet,
    )


def _where_missing(table: DataTable, index: dict[str, int], data: Dataset, rows: Mask) -> str:
    """Return the end of a sentence that names these rows, and the needed columns in which they have no value."""
    needed = (column_named(table, index, name) for name in needed_columns(table, data))
    names = listed(quoted(column.name) for column in needed if column and np.isnan(column.values[rows]).any())
    places = f"{table.place}{'s' if rows.sum() > 1 else ''} {listed(map(str, table.lines[rows].tolist()))}"
    return f" in {names} ({places})" if names else f" ({places})"


def _unseen_categories(table: DataTable, index: dict[str, int], own: CategoricalColumn, kept: Mask) -> PointTags:
    """Return the kept rows, numbered from 1, of each category that has no feature, spelled as the data spells it."""
    column = column_named(table, index, own.name)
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


def _feature_values(table: DataTable, index: dict[str, int], name: str, data: Dataset) -> Vector:
    """Return a feature from the column of its name, or by one-hot encoding the column that its name starts with."""
    if column := column_named(table, index, name):
        return numbers_of(column)
    for cut in reversed([k for k, character in enumerate(name) if character == ONE_HOT]):
        if column := column_named(table, index, name[:cut]):
            return np.where(np.isnan(column.values), np.nan, column.values == value_of(column, name[cut + 1 :]))
    if table.sparse:
        return np.zeros(len(table))
    needed = quoted(columns_of_features(data)[data.feature_names.index(name)])
    raise DataError(f"It has no column {needed}, which the model needs. It has {listed(map(quoted, table.names))}.")
