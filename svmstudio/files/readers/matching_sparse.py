"""Line up the features of a sparse test file, or of a sparse file to predict, with those of a model's data."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import Indices
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import DataError
from svmstudio.core.feature_names import are_consecutive, names_at, numbers_in, places_of
from svmstudio.core.phrases import counted, listed
from svmstudio.files.readers.limits import check_sparse_shape
from svmstudio.files.readers.sparse_tables import fits_in_columns, in_columns, with_matrix
from svmstudio.files.readers.table import DataTable, SparseMatrix

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class MatchedMatrix(NamedTuple):
    x: "csr_array"
    """The data's features, then the extra ones."""
    extra_features: Sequence[str]
    notes: list[str]


def stored_for(table: DataTable, data: Dataset) -> DataTable:
    """Return the table with its features as a matrix or as columns, whichever suits the data that it is to match."""
    if table.matrix or table.sparse:
        as_matrix = with_matrix(table) if features.is_sparse(data.x) else table
        if as_matrix.matrix and not (fits_in_columns(as_matrix) and _needs_columns(as_matrix.matrix, data)):
            return as_matrix
        table = in_columns(table)
    if data.p > max(features.MOST_DENSE_COLUMNS, len(table.columns)):
        raise DataError(
            f"It has {counted(len(table.columns), 'column')}, but the model has {data.p:,} features. "
            "Give the rows in a sparse format, such as LIBSVM's."
        )
    return table


def _needs_columns(matrix: SparseMatrix, data: Dataset) -> bool:
    """Return whether the data is dense, has missing values to fill, or took only some of the file's columns."""
    if not features.is_sparse(data.x):
        return features.fits_dense(matrix.x.shape[0], data.p)
    has_gaps = data.fills_missing and bool(np.isnan(matrix.x.data).any())
    return has_gaps or (len(matrix.names) > data.p and _is_matched_by_order(matrix, data))


def _is_matched_by_order(matrix: SparseMatrix, data: Dataset) -> bool:
    """Return whether the matrix has only numbers for names, and the data has names of its own."""
    return bool(numbers_in(matrix.names).min(initial=0) >= 0 > numbers_in(data.feature_names).min())


def matched_matrix(table: DataTable, data: Dataset, layout: Sequence[str]) -> MatchedMatrix:
    """Return the table's matrix with the data's features. They are matched by name, or else by their order."""
    from scipy.sparse import csr_array

    assert table.matrix
    x = table.matrix.x
    names = table.matrix.names
    places = places_of(data.feature_names, names)
    notes = []
    if _is_matched_by_order(table.matrix, data):
        places = np.arange(len(names))
        notes.append("The features were matched by their order.")
    if (len(names) > data.p and notes) or (not table.sparse and np.count_nonzero(places >= 0) < data.p):
        raise DataError(
            f"Its {counted(len(names), 'feature')} cannot be matched to the model's {data.p:,}. "
            "Check that it goes with the data."
        )
    counts = features.non_zero_counts(x)
    extra = np.flatnonzero((places < 0) & (counts > 0) & table.sparse)
    extra = extra[places_of(layout, names_at(names, extra)) < 0]
    are_used, remarks = judged_extra_features(names_at(names, extra), counts[extra], len(table), data, layout)
    extra = extra if are_used else extra[:0]
    places[extra] = data.p + np.arange(len(extra))
    shape = (len(table), data.p + len(extra))
    check_sparse_shape(*shape, x.nnz)
    columns = places[x.indices]
    moved = csr_array((np.where(columns < 0, 0.0, x.data), columns.clip(min=0), x.indptr), shape=shape)
    return MatchedMatrix(features.as_sparse(moved), names_at(names, extra), [*notes, *remarks])


def judged_extra_features(
    names: Sequence[str], counts: Indices, row_count: int, data: Dataset, layout: Sequence[str]
) -> tuple[bool, list[str]]:
    """Return whether the features of a LIBSVM file that the training file never mentioned count, and a note on them.

    `counts` says how many of the file's rows have each one.
    """
    if not names:
        return False, []
    # Without the training file, only this tells a feature that it happened to lack from one that the user left out.
    if not layout and (2 * np.max(counts) > row_count or not are_consecutive(data.feature_names)):
        return False, [f"Not used, as the model does not have them: {listed(names)}."]
    return True, [f"These features are 0 in every training row, and count here: {listed(names)}."]
