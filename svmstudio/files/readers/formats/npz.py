"""NumPy's .npz files, which are zip files of .npy files, and the sparse matrices that SciPy saves as such."""

import io
import zipfile

import numpy as np

from svmstudio.core.errors import DataError
from svmstudio.core.feature_names import numbered_names
from svmstudio.core.features import as_sparse
from svmstudio.files.readers.formats.named_arrays import (
    checked_sparse,
    checked_sparse_size,
    table_of_arrays,
)
from svmstudio.files.readers.formats.npy import load_arrays
from svmstudio.files.readers.formats.workbook import ZIP_SIGNATURE
from svmstudio.files.readers.library_errors import READABLE_WORKBOOK, refusing_damaged
from svmstudio.files.readers.limits import Progress, check_bytes
from svmstudio.files.readers.sparse_tables import sparse_table
from svmstudio.files.readers.table import DataTable, ReadOptions, SparseMatrix

_SPARSE_PARTS = {"format", "shape", "data"}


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
    if contents.keys() >= _SPARSE_PARTS:
        return _table_of_sparse_matrix(contents)
    return table_of_arrays(load_arrays(contents), options.sheet)


def _table_of_sparse_matrix(contents: dict[str, bytes]) -> DataTable:
    """Return the table of a file from `scipy.sparse.save_npz`. It has no labels."""
    from scipy.sparse import coo_array, csc_array, csr_array

    # The limit is on the values. Each also has an index or two, so the arrays are checked one by one.
    parts = {name: load_arrays({name: content})[name] for name, content in contents.items()}
    rows, width = parts["shape"].tolist()
    checked_sparse_size((rows, width), 0)
    kind = parts["format"].astype(str).item()
    if kind not in ("csr", "csc", "coo") or parts["data"].dtype.kind not in "biuf":
        raise DataError("Its sparse matrix cannot be read. Save one of real numbers, after `X.tocsr()`.")
    if kind == "coo":
        matrix = checked_sparse(coo_array((parts["data"], (parts["row"], parts["col"])), shape=(rows, width)))
    else:
        compressed = csr_array if kind == "csr" else csc_array
        matrix = checked_sparse(compressed((parts["data"], parts["indices"], parts["indptr"]), shape=(rows, width)))
    features = SparseMatrix(as_sparse(matrix), numbered_names(np.arange(1, width + 1)))
    return sparse_table(DataTable((), np.arange(1, rows + 1, dtype=np.int64), "row", named=False, matrix=features))
