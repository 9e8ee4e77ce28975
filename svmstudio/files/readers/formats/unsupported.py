"""Formats that are not read. They are recognised so that the refusal can say what the file is."""

from svmstudio.core.errors import DataError
from svmstudio.files.readers.limits import Progress
from svmstudio.files.readers.table import DataTable, ReadOptions

_SIGNATURES = {
    b"%PDF": "a PDF document", b"\x89PNG": "a picture", b"\xff\xd8\xff": "a picture", b"GIF8": "a picture",
    b"PAR1": "a Parquet file", b"\x89HDF": "an HDF5 file", b"SQLite format": "a database", b"{\\rtf": "rich text",
    b"\x80\x04\x95": "a Python pickle", b"\x80\x05\x95": "a Python pickle", b"RDX": "R data", b"X\n\0\0": "R data",
    b"$FL2": "SPSS data", b"<!DOCTYPE": "a web page", b"<!doctype": "a web page", b"<html": "a web page",
    b"<?xml": "XML", b'{"': "JSON", b"[{": "JSON", b"{\n": "JSON", b"[\n": "JSON",
    b"Octave-1-": "Octave's binary format", b"\xfd7zXZ\0": "an xz archive", b"\x28\xb5\x2f\xfd": "a Zstandard archive",
    b"7z\xbc\xaf": "a 7-Zip archive", b"Rar!\x1a": "a RAR archive",
}  # fmt: skip
_TAR_SIGNATURE_OFFSET = 257


def recognises(content: bytes) -> bool:
    return _description(content) is not None


def read(content: bytes, options: ReadOptions, progress: Progress) -> DataTable:
    description = _description(content) or ""
    remedy = "Unpack it first" if description.endswith("archive") else "Save the data as a CSV file"
    raise DataError(f"It is {description}, which is not read. {remedy}.")


def _description(content: bytes) -> str | None:
    if content.startswith((b"ustar\0", b"ustar  \0"), _TAR_SIGNATURE_OFFSET):
        return "a tar archive"
    start = content[:99].lstrip()
    return next((description for signature, description in _SIGNATURES.items() if start.startswith(signature)), None)
