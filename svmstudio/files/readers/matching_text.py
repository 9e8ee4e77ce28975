"""Finds the texts of a test file, or of a file to predict, for a model whose features are words."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import DataError
from svmstudio.core.phrases import listed, quoted
from svmstudio.files.readers.choices import column_index, find_column, name_key
from svmstudio.files.readers.classes import value_of
from svmstudio.files.readers.guessing.unused import longest_prose
from svmstudio.files.readers.limits import Progress
from svmstudio.files.readers.prose import is_named_as_prose
from svmstudio.files.readers.reading import read_table
from svmstudio.files.readers.table import DataColumn, DataTable, ReadOptions, column_names

_DELIMITER = re.compile(r"[\t,;|]")
_CODE = re.compile(r"\S*\d\S*")
_SAMPLE_LINES = 200


def read_for(path: Path, data: Dataset, reading: ReadOptions, progress: Progress) -> DataTable:
    """Return the table of a file that goes with this data. For texts, that may be just one text on each line."""
    if not data.bag:
        return read_table(path, reading, progress)
    reading = replace(reading, text_column=data.bag.column)
    by_line = replace(reading, is_text_a_line=True)
    try:
        table = read_table(path, reading, progress)
    except DataError:
        lines = read_table(path, by_line, progress)
        if _are_rows(lines.columns[0], data):
            raise
        return lines
    if _is_table_of_texts(table, data):
        return table
    lines = read_table(path, by_line, progress)
    return table if _are_rows(lines.columns[0], data) else lines


def with_text_columns(table: DataTable, data: Dataset) -> DataTable:
    """Return the table with its texts, and its labels if it has no header, under the names that the data has."""
    assert data.bag
    text = _text_index(table, data)
    if text is None:
        names = listed(map(quoted, table.names))
        raise DataError(f"It has no column {quoted(data.bag.column)}, nor any other of prose. It has {names}.")
    names_at = {text: data.bag.column}
    if not (table.named or table.has_labels_file):
        shares = {j: _share_of_labels(column, data) for j, column in enumerate(table.columns) if j != text}
        if shares and max(shares.values()) > 0:
            names_at[max(reversed(shares), key=shares.__getitem__)] = data.target_name
    others = {j: name for j, name in enumerate(table.names) if j not in names_at}
    names_at = dict(zip([*names_at, *others], column_names([*names_at.values(), *others.values()]), strict=True))
    columns = [replace(column, name=names_at[j]) for j, column in enumerate(table.columns)]
    columns[text] = replace(columns[text], role="prose")
    return replace(table, columns=tuple(columns))


def _text_index(table: DataTable, data: Dataset) -> int | None:
    """Return the column of the texts: by its name, or as the longest prose, or as the only words that are no label."""
    assert data.bag
    if table.named and (named := find_column(column_index(table.names), data.bag.column)) is not None:
        return named
    words = {j: column for j, column in enumerate(table.columns) if column.kind == "text"}
    words = {j: column for j, column in words.items() if column.role not in ("label", "row names")}
    if (longest := longest_prose(words)) is not None:
        return longest
    unlabelled = [j for j, column in words.items() if not _share_of_labels(column, data)]
    return unlabelled[0] if len(unlabelled) == 1 else None


def _share_of_labels(column: DataColumn, data: Dataset) -> float:
    """Return the share of the column's cells that could be labels of this data."""
    if data.task == "regress" or data.source.threshold:
        return float(column.kind == "number")
    classes = [value for name in data.class_names if (value := value_of(column, name)) is not None]
    return float(np.isin(column.values, classes).mean())


def _is_table_of_texts(table: DataTable, data: Dataset) -> bool:
    """Return whether the file has columns of its own, and is not just sentences that were split at commas or spaces."""
    assert data.bag
    text = _text_index(table, data)
    if text is None:
        return False
    name = table.columns[text].name
    if table.named and (name_key(name) == name_key(data.bag.column) or is_named_as_prose(name)):
        return True
    others = [column for j, column in enumerate(table.columns[: -1 if table.has_labels_file else None]) if j != text]
    return table.columns[text].role == "prose" and all(_is_beside_texts(column, data) for column in others)


def _is_beside_texts(column: DataColumn, data: Dataset) -> bool:
    """Return whether a column holds labels, numbers or identifiers, and so is no part of a sentence."""
    return bool(_share_of_labels(column, data)) or all(map(_CODE.fullmatch, column.categories or ()))


def _are_rows(lines: DataColumn, data: Dataset) -> bool:
    """Return whether these lines are the rows of a table after all: they have its header, or most have a label."""
    assert data.bag
    rows = [_DELIMITER.split(line) for line in (lines.categories or ())[:_SAMPLE_LINES]]
    cells = [[name_key(cell.strip('" ')) for cell in row] for row in rows if len(row) > 1]
    has_header = bool(cells) and len(rows[0]) > 1 and name_key(data.bag.column) in cells[0]
    classes = set(map(name_key, data.class_names))
    return has_header or 2 * sum(row[0] in classes or row[-1] in classes for row in cells) > len(rows)
