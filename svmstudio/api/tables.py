"""From arrays, data frames, dictionaries and texts to the table that a data file would give."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from svmstudio.core import features
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import DataError
from svmstudio.core.feature_names import names_at, numbered_names
from svmstudio.core.phrases import counted, listed, quoted
from svmstudio.files.readers.choices import name_key
from svmstudio.files.readers.matching import read_to_predict
from svmstudio.files.readers.parsing.cells import cleaned
from svmstudio.files.readers.parsing.columns import CELL_END, ColumnContext, number_column, parse_column, prose_column
from svmstudio.files.readers.sparse_tables import sparse_table
from svmstudio.files.readers.table import DataColumn, DataTable, SparseMatrix, column_names

RawRows: TypeAlias = Any
"""An array, a sparse matrix, a data frame, a list of rows, dictionaries, texts, or the path of a data file."""


class _GivenColumns(NamedTuple):
    names: list[str] | None
    """None where the columns have only their order."""
    values: list[NDArray[Any]]


def table_to_predict(rows: RawRows, data: Dataset) -> DataTable:
    """Return the table of rows that go with this data. Columns with no names are its features, in their order."""
    if isinstance(rows, Path) or (isinstance(rows, str) and not data.bag):
        return read_to_predict(Path(rows).expanduser(), data)
    if data.bag:
        return _table_of_texts(rows, data.bag.column)
    if hasattr(rows, "tocsr") or (features.is_sparse(data.x) and _is_matrix_of_numbers(rows, data.p)):
        x = features.as_sparse(rows)
        if x.shape[1] > data.p:
            raise DataError(f"The rows have {x.shape[1]:,} features, but the model has {data.p:,}.")
        return _table_of_matrix(x, names_at(data.feature_names, np.arange(x.shape[1])))
    sources = list(data.source_columns())
    given = _given_columns(rows, is_one_column=len(sources) == 1, known=sources)
    names = given.names or _names_by_order(len(given.values), sources, data)
    context = _context(given.values)
    categorical = {name_key(column.name) for column in data.categorical}
    columns = [
        _column(name, values, context, is_text=name_key(name) in categorical)
        for name, values in zip(names, given.values, strict=True)
        if name != data.target_name
    ]
    return DataTable(tuple(columns), context.lines, "row")


def table_to_fit(X: RawRows, y: Any) -> tuple[DataTable, int | None]:
    """Return the table of these points, and the index of its label. `y` may be the name of a column of X."""
    if hasattr(X, "tocsr"):
        table = _table_of_matrix(features.as_sparse(X), numbered_names(np.arange(1, X.shape[1] + 1)))
    else:
        given = _given_columns(X, is_one_column=True)
        names = given.names or [f"x{number}" for number in range(1, len(given.values) + 1)]
        context = _context(given.values)
        columns = tuple(_column(name, values, context) for name, values in zip(names, given.values, strict=True))
        table = DataTable(columns, context.lines, "row")
    if isinstance(y, str):
        if cleaned(y) not in table.names:
            raise DataError(f"X has no column {quoted(y)}. It has {listed(table.names, written=quoted)}.")
        return table, table.names.index(cleaned(y))
    if y is not None:
        labels = _as_array(y)
        if labels.size != len(table) or len(labels) != len(table):
            raise DataError(f"X has {counted(len(table), 'row')}, so y needs that many values. It has {labels.size:,}.")
        name = column_names([*table.names, cleaned(str(getattr(y, "name", None) or "y"))])[-1]
        label = _column(name, labels.ravel(), _context([labels]))
        table = replace(table, columns=(*table.columns, replace(label, role="label")))
    table = sparse_table(table) if table.matrix else table
    return table, None if y is None else len(table.columns) - 1


def _is_matrix_of_numbers(rows: RawRows, width: int) -> bool:
    return isinstance(rows, np.ndarray) and rows.dtype.kind in "biuf" and rows.shape[1:] == (width,)


def _table_of_matrix(x: Any, names: Sequence[str]) -> DataTable:
    return DataTable((), np.arange(x.shape[0]), "row", sparse=True, matrix=SparseMatrix(x, names))


def _table_of_texts(rows: RawRows, name: str) -> DataTable:
    if hasattr(rows, "tocsr"):
        raise DataError("This model finds the words itself. Give it the texts.")
    given = _given_columns([rows] if isinstance(rows, str) else rows, is_one_column=True)
    if len(given.values) > 1 and name not in (given.names or ()):
        raise DataError(f"Give a list of texts, or a table that has them in the column {quoted(name)}.")
    texts = given.values[given.names.index(name) if given.names and name in given.names else 0]
    if not all(isinstance(text, str) or _is_missing(text) for text in texts):
        raise DataError("This model predicts from texts, and some of these rows are not texts.")
    return DataTable((prose_column(name, _cells(texts)),), _context([texts]).lines, "row")


def _names_by_order(count: int, sources: list[str], data: Dataset) -> Sequence[str]:
    """Return the names of so many columns: those that the model uses, their 0/1 encoding, or all the file's."""
    of_file = [name for name in data.source.layout if name != data.target_name]
    for names in (sources, data.feature_names, of_file):
        if len(names) == count:
            return names
    needed = f"{len(sources):,}: {listed(sources, written=quoted)}"
    raise DataError(f"The rows have {counted(count, 'value')} each, but the model needs {needed}.")


def _given_columns(rows: RawRows, *, is_one_column: bool, known: Sequence[str] = ()) -> _GivenColumns:
    """A flat list is one row, unless `is_one_column`. Names are tidied as a file's are, unless they are `known`."""
    if hasattr(rows, "columns"):
        if len(set(rows.columns)) < len(rows.columns):
            raise DataError("Two columns of the data frame have the same name. Rename one.")
        rows = {name: rows[name] for name in rows.columns}
    elif isinstance(rows, np.ndarray) and rows.dtype.names:
        rows = {name: rows[name] for name in rows.dtype.names}
    elif isinstance(rows, list | tuple) and rows and isinstance(rows[0], Mapping):
        rows = {name: [row.get(name) for row in rows] for name in dict.fromkeys(key for row in rows for key in row)}
    elif hasattr(rows, "keys") and not is_one_column:
        # One row of a data frame.
        rows = dict(rows)
    if isinstance(rows, Mapping):
        is_named = any(isinstance(name, str) for name in rows)
        names = column_names(cleaned(str(name)) for name in rows) if is_named else None
        if known and set(known) <= rows.keys():
            # An estimator keeps a data frame's names as they were, and two of them may differ only by a space.
            names = list(known)
            rows = {name: rows[name] for name in known}
        return _GivenColumns(names, [np.atleast_1d(_as_array(values)) for values in rows.values()])
    array = _as_array(rows)
    if array.ndim < 2:
        array = array.reshape((-1, 1) if is_one_column else (1, -1))
    if array.ndim > 2:
        raise DataError(f"The rows must make a table, but they have the shape {array.shape}.")
    name = getattr(rows, "name", None)
    return _GivenColumns([cleaned(name)] if isinstance(name, str) and name else None, list(array.T))


def _as_array(values: Any) -> NDArray[Any]:
    """Return the values as an array. Those of a list keep their own types, so that none is rounded or padded."""
    if hasattr(values, "__array__"):
        return np.asarray(values)
    array = np.array(values, dtype=object)
    if array.ndim == 1 and any(isinstance(row, list | tuple | np.ndarray) for row in array):
        raise DataError("The rows differ in length. Give each a value for every column.")
    return array


def _context(columns: list[NDArray[Any]]) -> ColumnContext:
    """Rows are counted from 0, as they are in Python."""
    lengths = {len(column) for column in columns}
    if len(lengths) > 1 or any(column.ndim > 1 and column.size != len(column) for column in columns):
        raise DataError("Each column needs one value for every row.")
    if not any(lengths):
        raise DataError("There are no rows of data.")
    return ColumnContext(np.arange(lengths.pop()), "row", decimal=".")


def _column(name: str, values: NDArray[Any], context: ColumnContext, *, is_text: bool = False) -> DataColumn:
    if values.dtype.kind in "iuf" and not is_text:
        return number_column(name, values.astype(np.float64), context)
    return parse_column(name, CELL_END.join(_cells(values)), context, "text" if is_text else None)


def _cells(values: NDArray[Any]) -> list[str]:
    texts = (cell.decode("latin-1") if isinstance(cell, bytes) else cell for cell in values.tolist())
    return ["" if _is_missing(cell) else str(cell).replace(CELL_END, "") for cell in texts]


def _is_missing(cell: object) -> bool:
    return cell is None or (not isinstance(cell, str) and str(cell) in ("nan", "<NA>", "NaT"))
