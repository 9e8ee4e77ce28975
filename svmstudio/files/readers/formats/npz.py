"""NumPy's .npz files, which are zip files of .npy files."""

import io
import zipfile

from svmstudio.files.readers.formats.named_arrays import table_of_arrays
from svmstudio.files.readers.formats.npy import load_arrays
from svmstudio.files.readers.formats.workbook import ZIP_SIGNATURE
from svmstudio.files.readers.library_errors import READABLE_WORKBOOK, refusing_damaged
from svmstudio.files.readers.limits import Progress, check_bytes
from svmstudio.files.readers.table import DataTable, ReadOptions


@refusing_damaged(READABLE_WORKBOOK)
def recognises(content: bytes) -> bool:
    if not content.startswith(ZIP_SIGNATURE):
        return False
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return any(name.endswith(".npy") for name in archive.namelist())


@refusing_damaged(READABLE_WORKBOOK)
def read(content: bytes, options: ReadOptions, progress: Progress) -> DataTable:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = [member for member in archive.infolist() if member.filename.endswith(".npy")]
        check_bytes(sum(member.file_size for member in members))
        contents = {}
        for member in members:
            with archive.open(member) as stream:
                contents[member.filename.removesuffix(".npy")] = stream.read(member.file_size)
    return table_of_arrays(load_arrays(contents), options.sheet)
