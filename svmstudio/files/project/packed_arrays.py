"""Arrays inside a project file: small ones as readable numbers, large ones compressed. Both are exact."""

import math
import zlib
from typing import Annotated, Any, get_args

import msgspec
import numpy as np
from numpy.typing import NDArray

# Classroom examples stay legible, and comparable under version control.
MOST_READABLE_VALUES = 2_000
# Over all of a project's datasets: five of the largest table that can be opened, or 480 MB.
MOST_VALUES = 60_000_000
# Whole base64 groups. Packing and encoding hold the interpreter, and the window must get its turn in between.
BYTES_AT_A_TIME = 3 << 16

_ELEMENTS: dict[str, Any] = {"f": float, "i": Annotated[int, msgspec.Meta(ge=-(2**63), le=2**63 - 1)], "b": bool}


class _Stored(msgspec.Struct, forbid_unknown_fields=True):
    shape: Annotated[
        tuple[Annotated[int, msgspec.Meta(ge=0, le=MOST_VALUES)], ...], msgspec.Meta(min_length=1, max_length=2)
    ]
    values: list[Any] | None = None
    packed: bytes | None = None


def pack(array: NDArray[Any]) -> dict[str, Any]:
    """Return the array as plain values. Bytes stand for their base64."""
    if array.size <= MOST_READABLE_VALUES:
        return {"shape": array.shape, "values": array.tolist()}
    little_endian = np.ascontiguousarray(array, array.dtype.newbyteorder("<"))
    raw, packer = little_endian.data.cast("B"), zlib.compressobj(1)
    pieces = [packer.compress(raw[i : i + BYTES_AT_A_TIME]) for i in range(0, len(raw), BYTES_AT_A_TIME)]
    return {"shape": array.shape, "packed": b"".join([*pieces, packer.flush()])}


def declared_size(stored: object) -> int:
    """Return how many values this would unpack to, without unpacking it."""
    if not isinstance(stored, dict) or "shape" not in stored:
        return 0
    return math.prod(msgspec.convert({"shape": stored["shape"]}, _Stored).shape)


def unpack(annotation: Any, stored: object) -> NDArray[Any]:
    """Return the array of this annotated type. The field decides the type, so a file cannot ask for objects."""
    dtype = np.dtype(get_args(get_args(annotation)[-1])[0])
    array = msgspec.convert(stored, _Stored)
    if array.packed is not None:
        return _inflated(array.packed, array.shape, dtype)
    element = _ELEMENTS[dtype.kind]
    nesting: Any = list[element] if len(array.shape) == 1 else list[list[element]]  # type: ignore[valid-type]
    rows = msgspec.convert(array.values, nesting)
    if len(rows) != array.shape[0] or any(len(row) != width for width in array.shape[1:] for row in rows):
        raise ValueError("The values do not have the stated shape")
    return np.array(rows, dtype).reshape(array.shape)


def _inflated(packed: bytes, shape: tuple[int, ...], dtype: np.dtype[Any]) -> NDArray[Any]:
    size = math.prod(shape) * dtype.itemsize
    inflater = zlib.decompressobj()
    try:
        raw = inflater.decompress(packed, size + 1)
    except zlib.error:
        raise ValueError("The packed values fail their checksum") from None
    if len(raw) != size or not inflater.eof:
        raise ValueError("The packed values do not have the stated shape")
    # A byte other than 0 or 1 is no valid NumPy boolean, so masks are converted rather than viewed.
    as_stored = np.dtype(np.uint8) if dtype.kind == "b" else dtype.newbyteorder("<")
    return np.frombuffer(raw, as_stored).astype(dtype, copy=False).reshape(shape)
