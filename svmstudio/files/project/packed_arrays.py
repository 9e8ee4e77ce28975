"""Arrays inside a project file: small ones as readable numbers, large ones compressed. Both are exact."""

import math
import zlib
from typing import Annotated, Any, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

# Classroom examples stay legible, and comparable under version control.
MOST_READABLE_VALUES = 2_000
# Over all of a project's datasets. The largest sparse data takes 55 million with its features' names.
MOST_VALUES = 70_000_000
# Compressing and encoding hold the interpreter lock, so they go in pieces, between which the window can paint.
# A multiple of 3, so that the pieces' base64 can be joined.
BYTES_AT_A_TIME = 3 << 16

Length = Annotated[int, msgspec.Meta(ge=0, le=MOST_VALUES)]
Scalar = TypeVar("Scalar", np.float64, np.int64, np.bool_)

_JSON_TYPES: dict[str, Any] = {"f": float, "i": Annotated[int, msgspec.Meta(ge=-(2**63), le=2**63 - 1)], "b": bool}


class StoredArray(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A vector or a matrix, as every format stores it. The field that holds it decides the type of its elements."""

    shape: Annotated[tuple[Length, ...], msgspec.Meta(min_length=1, max_length=2)]
    values: list[Any] | None = None
    packed: bytes | None = None
    """In place of `values`: the little-endian bytes, row by row, compressed with zlib."""

    @property
    def size(self) -> int:
        """How many values this would unpack to."""
        return math.prod(self.shape)


def pack(array: NDArray[Any], element: type[Scalar]) -> StoredArray:
    """Return the array as it is stored, with elements of this type."""
    little_endian = np.ascontiguousarray(array, np.dtype(element).newbyteorder("<"))
    if array.size <= MOST_READABLE_VALUES:
        return StoredArray(array.shape, values=little_endian.tolist())
    raw = little_endian.data.cast("B")
    compressor = zlib.compressobj(1)
    pieces: list[bytes] = [
        compressor.compress(raw[i : i + BYTES_AT_A_TIME]) for i in range(0, len(raw), BYTES_AT_A_TIME)
    ]
    return StoredArray(array.shape, packed=b"".join([*pieces, compressor.flush()]))


def unpack(stored: StoredArray, element: type[Scalar]) -> NDArray[Scalar]:
    """Return the stored array. The caller chooses the type of its elements, so a file cannot ask for objects."""
    dtype = np.dtype(element)
    if stored.packed is not None:
        return _decompress(stored.packed, stored.shape, dtype)
    json_type = _JSON_TYPES[dtype.kind]
    nesting: Any = list[json_type] if len(stored.shape) == 1 else list[list[json_type]]  # type: ignore[valid-type]
    rows = msgspec.convert(stored.values, nesting)
    if len(rows) != stored.shape[0] or any(len(row) != width for width in stored.shape[1:] for row in rows):
        raise msgspec.ValidationError("The values do not have the stated shape")
    return np.array(rows, dtype).reshape(stored.shape)


def decompressed(packed: bytes, size: int) -> bytes:
    """Return the bytes that zlib packed, which must be exactly so many."""
    decompressor = zlib.decompressobj()
    try:
        raw = decompressor.decompress(packed, size + 1)
    except zlib.error:
        raise msgspec.ValidationError("The packed values fail their checksum") from None
    if len(raw) != size or not decompressor.eof:
        raise msgspec.ValidationError("The packed values do not have the stated shape")
    return raw


def _decompress(packed: bytes, shape: tuple[int, ...], dtype: np.dtype[Any]) -> NDArray[Any]:
    raw = decompressed(packed, math.prod(shape) * dtype.itemsize)
    # A byte other than 0 or 1 is no valid NumPy boolean, so masks are converted rather than viewed.
    as_stored = np.dtype(np.uint8) if dtype.kind == "b" else dtype.newbyteorder("<")
    return np.frombuffer(raw, as_stored).astype(dtype, copy=False).reshape(shape)
