"""MATLAB's .mat files, of versions 4 to 7."""

import io
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from svmstudio.core.errors import DataError
from svmstudio.files.readers.formats.matlab_limits import check_elements, check_version_4, version_4_byte_order
from svmstudio.files.readers.formats.named_arrays import (
    DenseOrSparse,
    array_of_texts,
    checked_sparse,
    checked_sparse_size,
    table_of_arrays,
)
from svmstudio.files.readers.library_errors import refusing_damaged
from svmstudio.files.readers.limits import Progress
from svmstudio.files.readers.table import DataTable, ReadOptions

_HEADER_BYTES = 128
# The header ends with two letters, whose order gives the file's byte order.
_BYTE_ORDER_MARK = slice(_HEADER_BYTES - 2, _HEADER_BYTES)
_BYTE_ORDERS = {b"IM": "<", b"MI": ">"}


def recognises(content: bytes) -> bool:
    has_header = content.startswith(b"MATLAB ") and content[_BYTE_ORDER_MARK] in _BYTE_ORDERS
    return has_header or version_4_byte_order(content) is not None


@refusing_damaged("MATLAB file")
def read(content: bytes, options: ReadOptions, progress: Progress) -> DataTable:
    from scipy.io import loadmat

    if content.startswith(b"MATLAB 7.3"):
        raise DataError("MATLAB's version 7.3 format is not read. Save it again with `save(name, '-v7')`.")
    if byte_order := version_4_byte_order(content):
        check_version_4(content, byte_order)
    else:
        check_elements(memoryview(content)[_HEADER_BYTES:], _BYTE_ORDERS[content[_BYTE_ORDER_MARK]])
    with warnings.catch_warnings(action="ignore"):
        loaded = loadmat(io.BytesIO(content))  # type: ignore[arg-type]  # It takes streams too.
    # Version 4 keeps the shape of a sparse matrix among its values, so it is known only now.
    cell_count = 0
    for value in loaded.values():
        if hasattr(value, "toarray"):
            cell_count += checked_sparse_size(value.shape, cell_count)
    variables = {name: value for name, value in loaded.items() if not name.startswith("__")}
    return table_of_arrays(dict(_arrays(variables)), options.sheet)


def _arrays(variables: dict[str, Any]) -> Iterator[tuple[str, DenseOrSparse]]:
    """Yield sparse matrices as CSR, cells of strings as strings, and a struct's fields as variables."""
    for name, value in variables.items():
        if hasattr(value, "toarray"):
            yield name, checked_sparse(value)
        elif not isinstance(value, np.ndarray):
            continue
        elif value.dtype.names and value.size == 1:
            yield from _arrays({field: value[field].item() for field in value.dtype.names})
        elif value.dtype.kind == "O" and all(_is_scalar_or_empty(cell) for cell in value.flat):
            texts = [str(cell.item()) if cell.size else "" for cell in value.flat]
            yield name, array_of_texts(texts).reshape(value.shape)
        else:
            yield name, value


def _is_scalar_or_empty(cell: object) -> bool:
    return isinstance(cell, np.ndarray) and cell.size <= 1 and cell.dtype.kind in "Ubiuf"
