"""The column in which saved points say which are training points and which are test points."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from svmstudio.core.arrays import Indices, Mask
from svmstudio.core.dataset import Dataset
from svmstudio.core.phrases import counted, quoted
from svmstudio.core.point_tags import PointTags
from svmstudio.core.tuning.splits import with_novel_returned
from svmstudio.files.readers.table import DataColumn, DataTable, column_names

SPLIT_NAME = "split"
_TRAINING = "training"
_HELD_OUT = "held out"
_TEST_FILE = "test file "
_SPLIT_NAMES = re.compile(rf"{SPLIT_NAME}(?: \(\d+\))*")


def split_cells(data: Dataset) -> list[str]:
    """Return the column's text for each point."""
    cells = [_HELD_OUT if is_test else _TRAINING for is_test in data.test.tolist()]
    for name, ids in data.test_files.items():
        text = _test_file_cell(name)
        for row in data.rows_of(ids).tolist():
            cells[row] = text
    return cells


def is_split_cell(text: str) -> bool:
    return text in (_TRAINING, _HELD_OUT) or text.startswith(_TEST_FILE)


def is_split_column(column: DataColumn) -> bool:
    has_name = bool(_SPLIT_NAMES.fullmatch(column.name))
    return has_name and bool(column.categories) and all(map(is_split_cell, column.categories or ()))


def split_column(data: Dataset, further_files: Sequence[str], order: Indices, taken_names: Sequence[str]) -> DataColumn:
    """Return the column for the points and then for further rows from these test files, taken in this order."""
    cells = split_cells(data) + [_test_file_cell(name) if name else _TRAINING for name in further_files]
    texts, codes = np.unique(cells, return_inverse=True)
    return DataColumn(
        column_names([*taken_names, SPLIT_NAME])[-1], codes[order].astype(np.float64), tuple(texts.tolist())
    )


def files_of_test_rows(table: DataTable, rows: Mask) -> tuple[str, ...]:
    """Return the test file that the table gives for each of these rows, or "" where it gives none."""
    column = next(filter(is_split_column, table.columns), None)
    if column is None:
        return ("",) * int(rows.sum())
    return tuple(
        text.removeprefix(_TEST_FILE) if text.startswith(_TEST_FILE) else "" for text in column.taking(rows).texts()
    )


def _test_file_cell(name: str) -> str:
    return _TEST_FILE + " ".join(name.split())


def with_saved_split(data: Dataset, table: DataTable, kept: Mask) -> Dataset:
    """Return the table's kept rows with the split that it states, if it does. A row with no entry is for training."""
    column = next(filter(is_split_column, table.columns), None)
    if column is None or column.name == data.target_name:
        return data
    rows = {text: column.values[kept] == code for code, text in enumerate(column.categories or ())}
    test = np.zeros(len(data), bool)
    for text, is_named in rows.items():
        if text != _TRAINING:
            test |= is_named
    files = {text.removeprefix(_TEST_FILE): data.ids[rows[text]] for text in rows if text.startswith(_TEST_FILE)}
    return replace(data, test=test, test_files=PointTags.of(files))


def split_notes(data: Dataset, *, sets_novel_aside: bool) -> list[str]:
    """Return a sentence on the test rows that the column gave to freshly read data, if it gave any."""
    count = int(with_novel_returned(data).test.sum()) if sets_novel_aside else int(data.test.sum())
    return [f"Set aside {counted(count, 'row')} for testing, as the column {quoted(SPLIT_NAME)} says."] if count else []
