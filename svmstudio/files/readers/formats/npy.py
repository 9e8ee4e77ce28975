"""NumPy's .npy and .npz. Pickled objects are never loaded, because loading them runs code."""

import io
import math
import zipfile

from numpy.lib import format as npy

from svmstudio.core.errors import DataError
from svmstudio.files.readers.formats.named_arrays import Array, check_cells, table_of
from svmstudio.files.readers.limits import check_bytes
from svmstudio.files.readers.table import DataTable


def is_archive(content: bytes) -> bool:
    """Return whether this zip file is an .npz."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return any(name.endswith(".npy") for name in archive.namelist())


def read_npy(content: bytes, sheet: str | None) -> DataTable:
    return _table({"array": content}, sheet)


def read_npz(content: bytes, sheet: str | None) -> DataTable:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = [member for member in archive.infolist() if member.filename.endswith(".npy")]
        check_bytes(sum(member.file_size for member in members))
        contents = {}
        for member in members:
            with archive.open(member) as stream:
                contents[member.filename.removesuffix(".npy")] = stream.read(member.file_size)
    return _table(contents, sheet)


def _table(contents: dict[str, bytes], sheet: str | None) -> DataTable:
    cells = 0
    for content in contents.values():
        cells += check_cells(_declared_shape(content), cells)
    arrays: dict[str, Array] = {
        name: npy.read_array(io.BytesIO(content), allow_pickle=False) for name, content in contents.items()
    }
    return table_of(arrays, sheet)


def _declared_shape(content: bytes) -> tuple[int, ...]:
    stream = io.BytesIO(content)
    read_header = npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
    shape, _, dtype = read_header(stream)
    if dtype.hasobject:
        raise DataError(
            "It holds pickled Python objects, which could run code if they were loaded. "
            "Save arrays of numbers or strings instead, as with `array.astype(float)`."
        )
    check_bytes(math.prod(shape) * dtype.itemsize)
    return (*shape, len(dtype.names or "1"))
