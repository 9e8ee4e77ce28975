"""From the named arrays of a MATLAB or NumPy file to a Table. Each way of pairing them is offered as a sheet."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmstudio.core.errors import DataError
from svmstudio.files.phrases import listed, quoted
from svmstudio.files.readers.formats.workbook import sheet_named
from svmstudio.files.readers.limits import MOST_CELLS, check_shape
from svmstudio.files.readers.parsing.cells import cleaned
from svmstudio.files.readers.parsing.columns import CELL_END, ColumnContext, number_column, parse_column
from svmstudio.files.readers.table import DataColumn, DataTable, column_names, default_names

Array = NDArray[Any]

_LABEL_NAME = re.compile(r"^y|y$|label|target|class|species|group|gnd", re.IGNORECASE)
_ONLY_LABEL_NAME = re.compile(r"y|labels?|targets?|class(es)?", re.IGNORECASE)
_SECOND_CHOICE = re.compile("test|val(?!ue)", re.IGNORECASE)
_MOST_ARRAYS = 200
_MOST_AXES = 32


def check_cells(shape: Sequence[int], so_far: int) -> int:
    """Return the size of an array that a file declares, or refuse it before it is loaded."""
    cells = math.prod(max(abs(length), 1) for length in shape[:_MOST_AXES])
    if so_far + cells > MOST_CELLS or len(shape) > _MOST_AXES:
        raise DataError(f"Its arrays have over {MOST_CELLS:,} cells, which is the limit. Use a part of them.")
    return cells


def table_of(arrays: dict[str, Array], sheet: str | None) -> DataTable:
    usable = {name: array for name, array in arrays.items() if _is_usable(array)}
    if len(usable) > _MOST_ARRAYS:
        raise DataError(f"It has over {_MOST_ARRAYS} arrays, which is the limit. Save only the points and labels.")
    groups = _groups(usable)
    if not groups:
        found = f" It has {listed(map(quoted, arrays))}." if arrays else ""
        raise DataError(f"It holds no array of real numbers.{found} Save the points as X and their labels as y.")
    title = next(iter(groups)) if sheet is None else sheet_named(sheet, tuple(groups))
    table = _table({name: usable[name] for name in groups[title]}, usable.get("feature_names"))
    return replace(table, sheets=tuple(groups), sheet=title)


def _is_usable(array: Array) -> bool:
    types = [array.dtype[name] for name in array.dtype.names] if array.dtype.names else [array.dtype]
    return array.size > 1 and all(dtype.kind in "biufUS" for dtype in types)


def _is_vector(array: Array) -> bool:
    return not array.dtype.names and max(array.shape) == array.size


def _groups(arrays: dict[str, Array]) -> dict[str, list[str]]:
    """Return the sets of arrays that could make a table, the likeliest first, each under its title."""
    vectors = [name for name in arrays if _is_vector(arrays[name]) and not name.endswith("names")]
    groups = []
    for name, array in arrays.items():
        if not _is_vector(array):
            # MATLAB users often keep one point in each column.
            lengths = array.shape if array.ndim == 2 else array.shape[:1]
            labels = [v for n in lengths for v in sorted(vectors) if arrays[v].size == n]
            labels.sort(key=lambda label: (not _LABEL_NAME.search(label), _suffix(label) != _suffix(name)))
            # Labels that do not fit are refused later. Without them, the last feature would pass for the label.
            labels += [other for other in arrays if other != name and _ONLY_LABEL_NAME.fullmatch(other)]
            groups.append([name, *labels[:1]])
    groups.sort(key=lambda names: (_part(names[0]), -len(names), -arrays[names[0]].size))
    paired = {name for names in groups for name in names}
    alike: dict[tuple[str, int], list[str]] = {}
    for name in vectors:
        alike.setdefault((_part(name), -arrays[name].size), []).append(name)
    for _, same in sorted(alike.items()):
        if not paired.intersection(same) and any(arrays[name].dtype.kind not in "US" for name in same):
            # The label goes last. Beside one that is called so, `y` is a coordinate.
            groups.append(
                sorted(
                    same,
                    key=lambda name: (
                        bool(_ONLY_LABEL_NAME.fullmatch(name)) * len(name),
                        bool(_LABEL_NAME.search(name)),
                    ),
                )
            )
    return {", ".join(names): names for names in groups}


def _part(name: str) -> str:
    """Return "test" or "val" for an array that is set aside as that, and nothing for one to train on."""
    match = _SECOND_CHOICE.search(name)
    return match[0].lower() if match else ""


def _suffix(name: str) -> str:
    """Return what `Xval` and `yval`, or `train_data` and `train_labels`, have in common."""
    return re.sub(r"data|features|labels?|targets?|[xy_]", "", name.lower())


def _table(arrays: dict[str, Array], feature_names: Array | None) -> DataTable:
    (first_name, first), *others = arrays.items()
    if _is_vector(first):
        cells = {name: array.ravel() for name, array in arrays.items()}
    elif first.dtype.names:
        cells = {name: first[name].ravel() for name in first.dtype.names}
    else:
        matrix = first.T if others and others[0][1].size != len(first) else first
        check_shape(len(matrix), matrix[0].size)
        matrix = matrix.reshape(len(matrix), -1)
        names = default_names(matrix.shape[1] + len(others))[: matrix.shape[1]]
        if feature_names is not None and feature_names.shape == (len(names),):
            names = column_names(feature_names.astype(str).tolist())
        cells = dict(zip(names, matrix.T, strict=True))
    labelled = bool(others) and not _is_vector(first)
    named = [*cells.items(), *((name, array.ravel()) for name, array in others if labelled)]
    check_shape(len(named[0][1]), len(named))
    if len({len(values) for _, values in named}) > 1:
        raise DataError(f"{quoted(first_name)} and its labels differ in length. Save one label for each row.")
    context = ColumnContext(np.arange(1, len(named[0][1]) + 1, dtype=np.int64), "row", decimal=".")
    names = column_names(cleaned(name) for name, _ in named)
    columns = [_column(name, values, context) for name, (_, values) in zip(names, named, strict=True)]
    if labelled:
        columns[-1] = replace(columns[-1], role="label")
    return DataTable(tuple(columns), context.lines, "row", named=bool(first.dtype.names) or feature_names is not None)


def _column(name: str, values: Array, context: ColumnContext) -> DataColumn:
    if values.dtype.kind in "US":
        texts = [cell.decode("latin-1") if isinstance(cell, bytes) else cell for cell in values.tolist()]
        return parse_column(name, CELL_END.join(text.replace(CELL_END, "") for text in texts), context)
    with np.errstate(all="ignore"):
        return number_column(name, values.astype(np.float64), context)
