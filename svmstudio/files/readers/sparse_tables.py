"""Tables whose features are one sparse matrix, and how they turn into tables of columns and back."""

from array import array
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import Mask
from svmstudio.core.dataset import LARGEST_VALUE
from svmstudio.core.errors import DataError
from svmstudio.core.feature_names import names_at, places_of
from svmstudio.files.readers.limits import check_sparse_shape
from svmstudio.files.readers.parsing.columns import ColumnContext, number_column
from svmstudio.files.readers.table import DataColumn, DataTable, SparseMatrix

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class SparseRows:
    """Collects the rows of a sparse matrix, and refuses them as soon as they pass a limit."""

    def __init__(self) -> None:
        self._starts = array("i", [0])
        self._columns = array("i")
        self._values = array("d")

    def add(self, columns: list[int], values: list[float]) -> None:
        """Add a row. Its columns are distinct, and within the limit."""
        self._columns.extend(columns)
        self._values.extend(values)
        self._starts.append(len(self._values))
        check_sparse_shape(len(self._starts) - 1, 1, len(self._values))

    def matrix(self, width: int) -> "csr_array":
        """Return the rows, with the zeros that were written among the stored values."""
        from scipy.sparse import csr_array

        parts = np.asarray(self._values), np.asarray(self._columns), np.asarray(self._starts)
        return csr_array(parts, shape=(len(self._starts) - 1, width))


def sparse_table(table: DataTable) -> DataTable:
    """Return a table that was read with a `matrix`: as it is, or in columns if being sparse gains nothing."""
    assert table.matrix
    x = table.matrix.x
    x.eliminate_zeros()
    check_sparse_shape(*x.shape, x.nnz)
    is_usable = np.abs(x.data) <= LARGEST_VALUE
    if fits_in_columns(table) and table.columns and not (features.is_mostly_zeros(x) and is_usable.all()):
        return in_columns(table)
    if len(too_large := np.flatnonzero(~is_usable & ~np.isnan(x.data))):
        raise DataError(_columns_of(table, x.indices[too_large[:1]].tolist())[0].fault)
    return table


def fits_in_columns(table: DataTable) -> bool:
    return not table.matrix or features.fits_dense(len(table), len(table.matrix.names) + len(table.columns))


def in_columns(table: DataTable) -> DataTable:
    """Return the table with a column for each feature of its matrix. It must be one that `fits_in_columns`."""
    if not table.matrix:
        return table
    return replace(table, columns=(*_columns_of(table, range(len(table.matrix.names))), *table.columns), matrix=None)


def with_matrix(table: DataTable) -> DataTable:
    """Return a table from a LIBSVM file with its features as a matrix, even if they were read into columns."""
    if table.matrix:
        return table
    own = [column for column in table.columns if column.role == "plain"]
    if fault := next((column.fault for column in own if column.fault), ""):
        raise DataError(fault)
    x = features.as_sparse(np.array([column.values for column in own]).reshape(len(own), len(table)).T)
    others = tuple(column for column in table.columns if column.role != "plain")
    return replace(table, columns=others, matrix=SparseMatrix(x, tuple(column.name for column in own)))


def with_column_of_matrix(table: DataTable, name: str) -> DataTable:
    """Return the table with the matrix's feature of this name, if it has one, as a column that can be the label."""
    matrix = table.matrix
    if not matrix or name not in matrix.names:
        return table
    places = places_of(matrix.names, [name])
    rest = np.delete(np.arange(len(matrix.names)), places)
    return replace(table, columns=(*table.columns, *_columns_of(table, places.tolist())), matrix=matrix.taking(rest))


def complete_rows(x: "csr_array") -> Mask:
    """Return which rows have no missing value."""
    is_complete = np.ones(x.shape[0], bool)
    is_complete[np.searchsorted(x.indptr, np.flatnonzero(np.isnan(x.data)), side="right") - 1] = False
    return is_complete


def _columns_of(table: DataTable, chosen: Sequence[int]) -> list[DataColumn]:
    assert table.matrix
    context = ColumnContext(table.lines, table.place)
    by_feature = table.matrix.x[:, np.asarray(chosen, dtype=np.int64)].T.toarray(order="C")
    names = names_at(table.matrix.names, chosen)
    return [number_column(name, values, context) for name, values in zip(names, by_feature, strict=True)]
