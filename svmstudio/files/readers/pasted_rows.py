"""Whether pasted cells fit the open points, and how they join them."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import DataError
from svmstudio.files.readers.classes import SIGN_NAMES
from svmstudio.files.readers.matched_rows import MatchedRows
from svmstudio.files.readers.matching import match_table
from svmstudio.files.readers.parsing.cells import numeral
from svmstudio.files.readers.table import DataTable
from svmstudio.project import editing
from svmstudio.project.project import Project

_ZERO_AND_ONE = ("0", "1")


def fitting_rows(table: DataTable, data: Dataset, active_class: int) -> MatchedRows | None:
    """Return the table's rows as labelled points of this data, or None if its features or its classes are others.

    Rows that have the features alone are of the `active_class`, or in novelty detection are normal.
    """
    # An empty canvas has no names worth keeping, so a table with a header is read in its own right.
    if len(data) or not table.named:
        for class_names in _spellings(data):
            with suppress(DataError):
                rows = match_table(table, replace(data, class_names=class_names), labelled=True)
                if rows.has_labels and not (rows.other_classes or rows.extra_features):
                    return rows
    width = sum(column.role != "row names" for column in table.columns)
    if data.task != "regress" and not table.sparse and width <= data.p and width == len(data.source_columns()):
        with suppress(DataError):
            rows = match_table(table, data, labelled=False)
            return replace(rows, y=np.full(len(rows), active_class if data.task == "classify" else 1))
    return None


def joined(project: Project, rows: MatchedRows) -> Project:
    """Return the project with these rows as further training points, and with its model as it was."""
    data = rows.appended_to(project.data, test=False)
    if not len(project.data):
        return editing.first_filled(project, data)
    if data.bag or any(rows.unseen.values()):
        # A new category or word is a new feature, which the scaling has to cover.
        return project.with_new_split(data)
    return project.with_data(data)


def _spellings(data: Dataset) -> list[tuple[str, ...]]:
    """Return the names under which pasted rows may give the classes: their own, and the signs that the window shows."""
    if data.task == "classify" and data.class_names == SIGN_NAMES:
        return [SIGN_NAMES, _ZERO_AND_ONE]
    are_words = len(data.class_names) == 2 and not any(map(numeral, data.class_names))
    if data.task == "classify" and (are_words or data.class_names == _ZERO_AND_ONE):
        return [data.class_names, SIGN_NAMES]
    return [data.class_names]
