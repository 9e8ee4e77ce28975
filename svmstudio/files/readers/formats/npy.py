"""NumPy's .npy files. Pickled objects are never loaded, because loading them runs code."""

import io
import math

from numpy.lib.format import read_array, read_array_header_1_0, read_array_header_2_0, read_magic

from svmstudio.core.errors import DataError
from svmstudio.files.readers.formats.named_arrays import Array, checked_size, table_of_arrays
from svmstudio.files.readers.library_errors import refusing_damaged
from svmstudio.files.readers.limits import Progress, check_bytes
from svmstudio.files.readers.table import DataTable, ReadOptions


def recognises(content: bytes) -> bool:
    return content.startswith(b"\x93NUMPY")


@refusing_damaged("NumPy file")
def read(content: bytes, options: ReadOptions, progress: Progress) -> DataTable:
    return table_of_arrays(load_arrays({"array": content}), options.sheet)


def load_arrays(contents: dict[str, bytes]) -> dict[str, Array]:
    """Return the array in each .npy content, once the sizes that they all declare have been checked."""
    cell_count = 0
    for content in contents.values():
        cell_count += checked_size(_declared_shape(content), cell_count)
    return {name: read_array(io.BytesIO(content), allow_pickle=False) for name, content in contents.items()}


def _declared_shape(content: bytes) -> tuple[int, ...]:
    """Return the shape in the header, with a last axis for the fields of a structured array."""
    stream = io.BytesIO(content)
    read_header = read_array_header_1_0 if read_magic(stream) == (1, 0) else read_array_header_2_0
    shape, _, dtype = read_header(stream)
    if dtype.hasobject:
        raise DataError(
            "It holds pickled Python objects, which could run code if they were loaded. "
            "Save arrays of numbers or strings instead, as with `array.astype(float)`."
        )
    check_bytes(math.prod(shape) * dtype.itemsize)
    return (*shape, len(dtype.names) if dtype.names else 1)
