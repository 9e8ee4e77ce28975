"""NumPy's .npz files, which are zip files of .npy files, and the sparse matrices that SciPy saves as such."""

import io
import zipfile
from typing import TYPE_CHECKING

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

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_SPARSE_PARTS = {"format", "shape", "data", "indices", "indptr", "row", "col", "_is_array"}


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
    if contents.keys() >= {"shape", "data"} and not contents.keys().isdisjoint({"format", "indptr"}):
        return _table_of_sparse_matrix(contents, options.sheet)
    return table_of_arrays(load_arrays(contents), options.sheet)


def _table_of_sparse_matrix(contents: dict[str, bytes], sheet: str | None) -> DataTable:
    """Return the table of a sparse matrix's parts, and of any labels that were saved beside them."""
    matrix = _sparse_matrix({name: content for name, content in contents.items() if name in _SPARSE_PARTS})
    others = load_arrays({name: content for name, content in contents.items() if name not in _SPARSE_PARTS})
    if others:
        return table_of_arrays({"data": matrix, **others}, sheet)
    rows, width = matrix.shape
    features = SparseMatrix(as_sparse(matrix), numbered_names(np.arange(1, width + 1)))
    return sparse_table(DataTable((), np.arange(1, rows + 1, dtype=np.int64), "row", named=False, matrix=features))


def _sparse_matrix(contents: dict[str, bytes]) -> "csr_array":
    """Return the matrix from `scipy.sparse.save_npz`, or from `numpy.savez` with its parts and no format."""
    from scipy.sparse import coo_array, csc_array, csr_array

    # The limit is on the values. Each also has an index or two, so the arrays are checked one by one.
    parts = {name: load_arrays({name: content})[name] for name, content in contents.items()}
    rows, width = parts["shape"].tolist()
    checked_sparse_size((rows, width), 0)
    if "format" in parts:
        kind = parts["format"].astype(str).item()
    else:
        kind = "csr" if parts["indptr"].size == rows + 1 else "csc"
    if kind not in ("csr", "csc", "coo") or parts["data"].dtype.kind not in "biuf":
        raise DataError("Its sparse matrix cannot be read. Save one of real numbers, after `X.tocsr()`.")
    if kind == "coo":
        return checked_sparse(coo_array((parts["data"], (parts["row"], parts["col"])), shape=(rows, width)))
    compressed = csr_array if kind == "csr" else csc_array
    return checked_sparse(compressed((parts["data"], parts["indices"], parts["indptr"]), shape=(rows, width)))
