"""MATLAB's .mat files, of versions 5 to 7."""

import io
import struct
import warnings
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from svmstudio.core.errors import DataError
from svmstudio.files.readers.formats.named_arrays import Array, check_cells, table_of
from svmstudio.files.readers.limits import MOST_BYTES, check_bytes
from svmstudio.files.readers.table import DataTable

_HEADER_BYTES = 128
_MATRIX, _COMPRESSED = 14, 15
_PLAIN_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
_CELL, _STRUCT, _OBJECT, _CHAR, _SPARSE, _LAST_NUMERIC, _OPAQUE = 1, 2, 3, 4, 5, 15, 17
_COMPLEX_FLAG = 0x800


def read(content: bytes, sheet: str | None) -> DataTable:
    from scipy.io import loadmat

    if content.startswith(b"MATLAB 7.3"):
        raise DataError("MATLAB's version 7.3 format is not read. Save it again with `save(name, '-v7')`.")
    _Inspection("<" if content[126:_HEADER_BYTES] == b"IM" else ">").check_file(memoryview(content)[_HEADER_BYTES:])
    with warnings.catch_warnings(action="ignore"):
        variables = loadmat(io.BytesIO(content))  # type: ignore[arg-type]  # It takes streams too.
    return table_of(dict(_arrays({name: v for name, v in variables.items() if not name.startswith("__")})), sheet)


def _arrays(variables: dict[str, Any]) -> Iterator[tuple[str, Array]]:
    """Yield sparse matrices as dense ones, cells of strings as strings, and a struct's fields as variables."""
    for name, value in variables.items():
        if hasattr(value, "toarray"):
            if value.format == "csc":
                value.check_format(full_check=True)
            yield name, value.toarray()
        elif not isinstance(value, np.ndarray):
            continue
        elif value.dtype.names and value.size == 1:
            yield from _arrays({field: value[field].item() for field in value.dtype.names})
        elif value.dtype.kind == "O" and all(_is_single(cell) for cell in value.flat):
            yield (
                name,
                np.array([str(cell.item())[:200] if cell.size else "" for cell in value.flat]).reshape(value.shape),
            )
        else:
            yield name, value


def _is_single(cell: object) -> bool:
    return isinstance(cell, np.ndarray) and cell.size <= 1 and cell.dtype.kind in "Ubiuf"


class _Inspection:
    """A walk over the file's tags. SciPy trusts them: it allocates what they declare, and crashes on a wrong type."""

    def __init__(self, byte_order: str) -> None:
        self._order = byte_order
        self._cells = self._bytes = 0

    def check_file(self, content: memoryview) -> None:
        for kind, body in self._elements(content, padded=False):
            if kind == _COMPRESSED:
                unpacked = zlib.decompressobj().decompress(body, MOST_BYTES - self._bytes + 1)
                self._bytes += len(unpacked)
                check_bytes(self._bytes)
                kind, body = next(self._elements(memoryview(unpacked)))
            if kind != _MATRIX:
                raise ValueError("a variable is not a matrix")
            self._check_matrix(body)

    def _check_matrix(self, content: memoryview) -> None:
        if not content:
            return
        parts = list(self._elements(content))
        flags, _ = struct.unpack(f"{self._order}II", parts[0][1])
        kind = flags & 0xFF
        if kind != _OPAQUE:
            self._cells += check_cells(np.frombuffer(parts[1][1], f"{self._order}i4").tolist(), self._cells)
        # After the flags, shape and name come so many plain parts, and then nothing but matrices.
        plain = {_CELL: 0, _STRUCT: 2, _OBJECT: 3, _CHAR: 1, _OPAQUE: 1}.get(kind, 0)
        if _SPARSE <= kind <= _LAST_NUMERIC:
            plain = (3 if kind == _SPARSE else 1) + bool(flags & _COMPLEX_FLAG)
        nested = parts[3 + plain :]
        if len(parts) < 3 + plain or any(part not in _PLAIN_TYPES for part, _ in parts[: 3 + plain]):
            raise ValueError("a matrix lacks a part")
        for part, body in nested:
            if part != _MATRIX or _CHAR <= kind <= _LAST_NUMERIC:
                raise ValueError("a matrix has a stray part")
            self._check_matrix(body)

    def _elements(self, content: memoryview, *, padded: bool = True) -> Iterator[tuple[int, memoryview]]:
        at = 0
        while at < len(content):
            kind, size = struct.unpack_from(f"{self._order}II", content, at)
            if kind >> 16:
                # A small element keeps its size in the type's upper half, and its data in place of the size.
                yield kind & 0xFFFF, content[at + 4 : at + 8][: kind >> 16]
                size = 0
            elif at + 8 + size > len(content):
                raise ValueError("an element runs past the end")
            else:
                yield kind, content[at + 8 : at + 8 + size]
            at += 8 + size + (-size % 8 if padded else 0)
