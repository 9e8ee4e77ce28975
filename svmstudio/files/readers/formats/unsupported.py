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
}  # fmt: skip


def recognises(content: bytes) -> bool:
    return _description(content) is not None


def read(content: bytes, options: ReadOptions, progress: Progress) -> DataTable:
    raise DataError(f"It is {_description(content)}, which is not read. Save the data as a CSV file.")


def _description(content: bytes) -> str | None:
    start = content[:99].lstrip()
    return next((description for signature, description in _SIGNATURES.items() if start.startswith(signature)), None)
