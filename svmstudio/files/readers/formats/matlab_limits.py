"""Check a MATLAB file's tags before SciPy reads it.

SciPy trusts the tags: it allocates what they declare, and crashes on a wrong type.
"""

import re
import struct
import zlib
from collections.abc import Iterator

import numpy as np

from svmstudio.files.readers.formats.named_arrays import checked_size, checked_sparse_size
from svmstudio.files.readers.limits import MOST_BYTES, check_bytes

# The types of a data element, as the format numbers them. A plain one holds numbers or characters.
_MATRIX = 14
_COMPRESSED = 15
_PLAIN_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}

# The classes of a matrix. The numeric ones follow the sparse one.
_CELL = 1
_STRUCT = 2
_OBJECT = 3
_CHAR = 4
_SPARSE = 5
_LAST_NUMERIC = 15
_OPAQUE = 17

_COMPLEX_FLAG = 0x800
_TAG_BYTES = 8

# In version 4, a variable starts with five integers: its type, rows, columns, whether it is complex, and the length
# of its name. The type's digits are the byte order, 0, the type of its numbers, and whether it is full, text or sparse.
_V4_HEADER = "5i"
_V4_HEADER_BYTES = 20
_V4_FIRST_TYPES = {"<": 0, ">": 1000}
_V4_NUMBER_BYTES = (8, 4, 4, 2, 2, 1)
_V4_SPARSE = 2
_V4_NAME = re.compile(rb"[A-Za-z_]\w*\0")


def version_4_byte_order(content: bytes) -> str | None:
    """Return the byte order if the content starts with a variable of version 4, whose files have no signature."""
    if not (name := _V4_NAME.match(content, _V4_HEADER_BYTES)):
        return None
    for byte_order, first_type in _V4_FIRST_TYPES.items():
        variable_type, _, _, is_complex, name_length = struct.unpack_from(byte_order + _V4_HEADER, content)
        if 0 <= variable_type - first_type < 100 and is_complex in (0, 1) and name_length == len(name[0]):
            return byte_order
    return None


def check_version_4(content: bytes, byte_order: str) -> None:
    """Check that each variable is within the limits, and within the file."""
    position = 0
    cell_count = 0
    while position < len(content):
        header = struct.unpack_from(byte_order + _V4_HEADER, content, position)
        variable_type, rows, columns, is_complex, name_length = header
        cell_count += checked_size((rows, columns), cell_count)
        parts = 2 if is_complex == 1 and variable_type % 10 != _V4_SPARSE else 1
        position += _V4_HEADER_BYTES + name_length + parts * rows * columns * _V4_NUMBER_BYTES[variable_type // 10 % 10]
        if min(header) < 0 or position > len(content):
            raise ValueError("a variable runs past the end")


def check_elements(content: memoryview, byte_order: str) -> None:
    """Check what follows the file's header. Raise a DataError past a limit, and another error if it is malformed."""
    _ElementChecker(byte_order).check_file(content)


class _ElementChecker:
    """Visits every data element, and keeps the totals of cells and of decompressed bytes."""

    def __init__(self, byte_order: str) -> None:
        self._byte_order = byte_order
        self._cell_count = 0
        self._byte_count = 0

    def check_file(self, content: memoryview) -> None:
        for element_type, body in self._elements(content, padded=False):
            if element_type == _COMPRESSED:
                unpacked = zlib.decompressobj().decompress(body, MOST_BYTES - self._byte_count + 1)
                self._byte_count += len(unpacked)
                check_bytes(self._byte_count)
                element_type, body = next(self._elements(memoryview(unpacked)))
            if element_type != _MATRIX:
                raise ValueError("a variable is not a matrix")
            self._check_matrix(body)

    def _check_matrix(self, content: memoryview) -> None:
        if not content:
            return
        parts = list(self._elements(content))
        flags, _ = struct.unpack(f"{self._byte_order}II", parts[0][1])
        matrix_class = flags & 0xFF
        if matrix_class != _OPAQUE:
            shape = np.frombuffer(parts[1][1], f"{self._byte_order}i4").tolist()
            size_of = checked_sparse_size if matrix_class == _SPARSE else checked_size
            self._cell_count += size_of(shape, self._cell_count)
        # The flags, the shape and the name come first, then the class's own plain parts, then only matrices.
        plain_count = 3 + _plain_parts_of_class(matrix_class, is_complex=bool(flags & _COMPLEX_FLAG))
        if len(parts) < plain_count or any(part_type not in _PLAIN_TYPES for part_type, _ in parts[:plain_count]):
            raise ValueError("a matrix lacks a part")
        for part_type, body in parts[plain_count:]:
            if part_type != _MATRIX or _CHAR <= matrix_class <= _LAST_NUMERIC:
                raise ValueError("a matrix has a stray part")
            self._check_matrix(body)

    def _elements(self, content: memoryview, *, padded: bool = True) -> Iterator[tuple[int, memoryview]]:
        """Yield the type and the data of each element. Padded elements start at multiples of 8 bytes."""
        position = 0
        while position < len(content):
            element_type, size = struct.unpack_from(f"{self._byte_order}II", content, position)
            position += _TAG_BYTES
            if small_size := element_type >> 16:
                # A small element keeps its size in the type's upper half, and its data in place of the size.
                yield element_type & 0xFFFF, content[position - 4 : position][:small_size]
                continue
            if position + size > len(content):
                raise ValueError("an element runs past the end")
            yield element_type, content[position : position + size]
            position += size + (-size % 8 if padded else 0)


def _plain_parts_of_class(matrix_class: int, *, is_complex: bool) -> int:
    """Return how many plain parts follow the name in a matrix of this class."""
    if _SPARSE <= matrix_class <= _LAST_NUMERIC:
        index_parts = 2 if matrix_class == _SPARSE else 0
        return index_parts + (2 if is_complex else 1)
    return {_CELL: 0, _STRUCT: 2, _OBJECT: 3, _CHAR: 1, _OPAQUE: 1}.get(matrix_class, 0)
