"""From the named arrays of a MATLAB or NumPy file to a DataTable. Each way of grouping them is offered as a sheet."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from svmstudio.core.errors import DataError
from svmstudio.core.feature_names import numbered_names
from svmstudio.core.features import as_sparse, fits_dense
from svmstudio.core.phrases import listed, quoted
from svmstudio.files.readers.formats.workbook import sheet_named
from svmstudio.files.readers.limits import MOST_CELLS, check_shape, check_sparse_shape
from svmstudio.files.readers.parsing.cells import cleaned
from svmstudio.files.readers.parsing.columns import CELL_END, ColumnContext, number_column, parse_column
from svmstudio.files.readers.sparse_tables import sparse_table
from svmstudio.files.readers.table import DataColumn, DataTable, SparseMatrix, column_names, default_names

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Array = NDArray[Any]
DenseOrSparse: TypeAlias = "Array | csr_array"

_LIKELY_LABEL_NAME = re.compile(r"^y|y$|label|target|class|species|group|gnd", re.IGNORECASE)
_CERTAIN_LABEL_NAME = re.compile(r"y|labels?|targets?|class(es)?", re.IGNORECASE)
_HELD_OUT_NAME = re.compile("test|val(?!ue)", re.IGNORECASE)
_MOST_ARRAYS = 200
_MOST_AXES = 32


def checked_size(shape: Sequence[int], earlier_cells: int) -> int:
    """Return the count of cells in an array that a file declares, or refuse it before it is loaded."""
    cells = math.prod(max(abs(length), 1) for length in shape[:_MOST_AXES])
    if earlier_cells + cells > MOST_CELLS or len(shape) > _MOST_AXES:
        raise DataError(f"Its arrays have over {MOST_CELLS:,} cells, which is the limit. Use a part of them.")
    return cells


def checked_sparse_size(shape: Sequence[int], earlier_cells: int) -> int:
    """As `checked_size`, for a sparse matrix. It takes room for each row or column, besides its values."""
    longest = max(map(abs, shape), default=0)
    check_sparse_shape(1, longest, 0)
    return checked_size((longest,), earlier_cells)


def array_of_texts(texts: Sequence[str]) -> Array:
    """Return the texts whole. They are kept as objects, so that one long text does not widen all the others."""
    return np.array(texts, dtype=object)


def table_of_arrays(given: Mapping[str, DenseOrSparse], sheet: str | None) -> DataTable:
    """Return the table of the chosen group of arrays, or else of the likeliest."""
    arrays = {name: _dense_or_outline(array) for name, array in given.items()}
    usable = {name: array for name, array in arrays.items() if _is_usable(array)}
    if len(usable) > _MOST_ARRAYS:
        raise DataError(f"It has over {_MOST_ARRAYS} arrays, which is the limit. Save only the points and labels.")
    groups = _groups(usable)
    if not groups:
        found = f" It has {listed(map(quoted, arrays))}." if arrays else ""
        raise DataError(f"It holds no array of real numbers.{found} Save the points as X and their labels as y.")
    title = next(iter(groups)) if sheet is None else sheet_named(sheet, tuple(groups))
    group = {name: usable[name] for name in groups[title]}
    first = given[groups[title][0]]
    if isinstance(first, np.ndarray) or _is_vector(usable[groups[title][0]]):
        table = _table_of_group(group, usable.get("feature_names"))
    else:
        table = _table_of_sparse_group(first, group, usable.get("feature_names"))
    return replace(table, sheets=tuple(groups), sheet=title)


def checked_sparse(matrix: Any) -> "csr_array":
    """Return a SciPy matrix that was made from a file's arrays, once it is safe for SciPy's compiled code."""
    checked_sparse_size(matrix.shape, 0)
    check_sparse_shape(1, 1, len(matrix.data))
    if matrix.format in ("csc", "csr"):
        matrix.check_format(full_check=True)
        # SciPy skips this check where the last offset is 0 or less, and then crashes.
        if np.any(np.diff(matrix.indptr.astype(np.int64)) < 0):
            raise ValueError("the offsets of a sparse matrix decrease")
    from scipy.sparse import csr_array

    return csr_array(matrix)


def _dense_or_outline(array: DenseOrSparse) -> Array:
    """Return a dense array as it is, a sparse vector as dense, and for a sparse matrix zeros that take no room."""
    if isinstance(array, np.ndarray):
        return array
    return array.toarray() if min(array.shape) <= 1 else np.broadcast_to(np.zeros((), array.dtype), array.shape)


def _table_of_sparse_group(matrix: "csr_array", group: dict[str, Array], feature_names: Array | None) -> DataTable:
    """Return the table of a sparse matrix, which is the group's first array, and of its labels if it has any."""
    matrix_name, *label_names = group
    if not label_names and fits_dense(*matrix.shape):
        return _table_of_group({matrix_name: matrix.toarray()}, feature_names)
    is_transposed = label_names and group[label_names[0]].size != matrix.shape[0]
    x = as_sparse(matrix.T if is_transposed else matrix)
    row_count, width = x.shape
    check_sparse_shape(row_count, width, x.nnz)
    if label_names and group[label_names[0]].size != row_count:
        raise _length_error(matrix_name)
    names = _given_names(feature_names, width) or numbered_names(np.arange(1, width + 1))
    context = ColumnContext(np.arange(1, row_count + 1, dtype=np.int64), "row", decimal=".")
    labels = tuple(replace(_column(cleaned(name), group[name].ravel(), context), role="label") for name in label_names)
    matrix_of_table = SparseMatrix(x, names)
    return sparse_table(DataTable(labels, context.lines, "row", feature_names is not None, matrix=matrix_of_table))


def _length_error(matrix_name: str) -> DataError:
    return DataError(f"{quoted(matrix_name)} and its labels differ in length. Save one label for each row.")


def _given_names(feature_names: Array | None, width: int) -> tuple[str, ...]:
    """Return the names in the array `feature_names`, if it has one for each feature."""
    if feature_names is None or feature_names.shape != (width,):
        return ()
    return tuple(column_names(map(cleaned, _texts(feature_names))))


def _is_usable(array: Array) -> bool:
    types = [array.dtype[name] for name in array.dtype.names] if array.dtype.names else [array.dtype]
    return array.size > 1 and (all(dtype.kind in "biufUS" for dtype in types) or _is_text(array))


def _is_vector(array: Array) -> bool:
    return not array.dtype.names and max(array.shape) == array.size


def _is_text(array: Array) -> bool:
    return array.dtype.kind in "US" or (array.dtype.kind == "O" and all(isinstance(cell, str) for cell in array.flat))


def _texts(values: Array) -> list[str]:
    return [cell.decode("latin-1") if isinstance(cell, bytes) else str(cell) for cell in values.tolist()]


def _groups(arrays: dict[str, Array]) -> dict[str, list[str]]:
    """Return the groups of arrays that could make a table, the likeliest first, each under its title.

    A group is a matrix with its labels, or else vectors of one length that go with no matrix.
    """
    vectors = [name for name, array in arrays.items() if _is_vector(array) and not name.endswith("names")]
    matrices = [name for name, array in arrays.items() if not _is_vector(array)]
    groups = [[name, *_label_candidates(name, vectors, arrays)[:1]] for name in matrices]
    groups.sort(key=lambda names: (_split_name(names[0]), -len(names), -arrays[names[0]].size))
    grouped = {name for names in groups for name in names}
    by_split_and_length: dict[tuple[str, int], list[str]] = {}
    for name in vectors:
        by_split_and_length.setdefault((_split_name(name), -arrays[name].size), []).append(name)
    for _, names in sorted(by_split_and_length.items()):
        has_label = len(names) > 1 and any(map(_CERTAIN_LABEL_NAME.fullmatch, names))
        if grouped.isdisjoint(names) and (has_label or not all(_is_text(arrays[name]) for name in names)):
            groups.append(sorted(names, key=_label_likelihood))
    return {", ".join(names): names for names in groups}


def _label_candidates(matrix_name: str, vectors: list[str], arrays: dict[str, Array]) -> list[str]:
    """Return the names of the arrays that could be this matrix's labels, the likeliest first."""
    matrix = arrays[matrix_name]
    # MATLAB users often keep one point in each column.
    lengths = matrix.shape if matrix.ndim == 2 else matrix.shape[:1]
    fitting = [name for length in lengths for name in sorted(vectors) if arrays[name].size == length]
    fitting.sort(key=lambda name: (not _LIKELY_LABEL_NAME.search(name), _stem(name) != _stem(matrix_name)))
    # Labels of the wrong length are refused later. Without them, the last feature would be taken for the label.
    return fitting + [name for name in arrays if name != matrix_name and _CERTAIN_LABEL_NAME.fullmatch(name)]


def _label_likelihood(name: str) -> tuple[int, bool]:
    """Return a key that sorts the label last. Longer names win, since beside `label` an array `y` is a coordinate."""
    return len(name) if _CERTAIN_LABEL_NAME.fullmatch(name) else 0, bool(_LIKELY_LABEL_NAME.search(name))


def _split_name(name: str) -> str:
    """Return "test" or "val" for an array that is held out as that, and "" for one to train on."""
    match = _HELD_OUT_NAME.search(name)
    return match[0].lower() if match else ""


def _stem(name: str) -> str:
    """Return what `Xval` and `yval`, or `train_data` and `train_labels`, have in common."""
    return re.sub(r"data|features|labels?|targets?|[xy_]", "", name.lower())


def _table_of_group(arrays: dict[str, Array], feature_names: Array | None) -> DataTable:
    (first_name, first), *others = arrays.items()
    other_vectors = [(name, array.ravel()) for name, array in others]
    if _is_vector(first):
        vectors = [(first_name, first.ravel())]
    elif first.dtype.names:
        vectors = [(name, first[name].ravel()) for name in first.dtype.names]
    else:
        vectors = _matrix_columns(first, others[0][1] if others else None, feature_names)
    vectors += other_vectors
    row_count = len(vectors[0][1])
    check_shape(row_count, len(vectors))
    if any(len(values) != row_count for _, values in vectors):
        raise _length_error(first_name)
    context = ColumnContext(np.arange(1, row_count + 1, dtype=np.int64), "row", decimal=".")
    names = column_names(cleaned(name) for name, _ in vectors)
    columns = [_column(name, values, context) for name, (_, values) in zip(names, vectors, strict=True)]
    if others and not _is_vector(first):
        columns[-1] = replace(columns[-1], role="label")
    return DataTable(tuple(columns), context.lines, "row", named=bool(first.dtype.names) or feature_names is not None)


def _matrix_columns(matrix: Array, labels: Array | None, feature_names: Array | None) -> list[tuple[str, Array]]:
    """Return each feature's name and values. The matrix is transposed if its rows do not match the labels."""
    if labels is not None and labels.size != len(matrix):
        matrix = matrix.T
    check_shape(len(matrix), matrix[0].size)
    matrix = matrix.reshape(len(matrix), -1)
    width = matrix.shape[1]
    names = default_names(width) if labels is None else default_names(width + 1)[:width]
    return list(zip(_given_names(feature_names, width) or names, matrix.T, strict=True))


def _column(name: str, values: Array, context: ColumnContext) -> DataColumn:
    if _is_text(values):
        return parse_column(name, CELL_END.join(text.replace(CELL_END, "") for text in _texts(values)), context)
    with np.errstate(all="ignore"):
        return number_column(name, values.astype(np.float64), context)
