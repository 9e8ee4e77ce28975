"""Which reader a file needs. Its content decides, since names such as .dat, .data and .txt say nothing."""

import bz2
import gzip
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from svmstudio.core.errors import DataError
from svmstudio.files.readers.formats import arff, delimited, libsvm, matlab, npy, workbook
from svmstudio.files.readers.limits import Progress, check_bytes, no_progress, read_bounded
from svmstudio.files.readers.parsing.text import decode, lines_of
from svmstudio.files.readers.table import DataTable, DecimalMark, ReadOptions

DATA_SUFFIXES = (
    ".csv", ".tsv", ".txt", ".data", ".dat", ".tab", ".xlsx", ".xlsm", ".xls", ".ods", ".libsvm", ".svm", ".t",
    ".arff", ".mat", ".npy", ".npz", ".gz", ".bz2",
)  # fmt: skip
GUESSED = ReadOptions()

_OTHER_FORMATS = {
    b"%PDF": "a PDF document", b"\x89PNG": "a picture", b"\xff\xd8\xff": "a picture", b"GIF8": "a picture",
    b"PAR1": "a Parquet file", b"\x89HDF": "an HDF5 file", b"SQLite format": "a database", b"{\\rtf": "rich text",
    b"\x80\x04\x95": "a Python pickle", b"\x80\x05\x95": "a Python pickle", b"RDX": "R data", b"X\n\0\0": "R data",
    b"$FL2": "SPSS data", b"<!DOCTYPE": "a web page", b"<!doctype": "a web page", b"<html": "a web page",
    b"<?xml": "XML", b'{"': "JSON", b"[{": "JSON", b"{\n": "JSON", b"[\n": "JSON",
}  # fmt: skip


class _Cancelled(BaseException):
    """Carries whatever a Progress raised through the libraries, so that it is not taken for a damaged file."""


def read_table(path: Path, reading: ReadOptions = GUESSED, progress: Progress = no_progress) -> DataTable:
    """Return the table in a data file, or raise a DataError that names the file and the cause."""
    with naming_file(path):
        try:
            check_bytes(path.stat().st_size)
            with path.open("rb") as stream:
                content = read_bounded(stream)
        except OSError as error:
            reason = "It is a folder" if path.is_dir() else error.strerror
            raise DataError(f"{reason}. Choose a data file that you can open.") from None
        return read_content(content, reading, progress)


def read_content(content: bytes, reading: ReadOptions = GUESSED, progress: Progress = no_progress) -> DataTable:
    if content.startswith((b"\x1f\x8b", b"BZh9")):
        with _refusing_damage("compressed file"):
            content = read_bounded((bz2.open if content[:1] == b"B" else gzip.open)(io.BytesIO(content)))
    if content.startswith(b"\x93NUMPY"):
        with _refusing_damage("NumPy file"):
            return npy.read_npy(content, reading.sheet)
    if content.startswith(b"MATLAB ") and content[126:128] in (b"IM", b"MI"):
        with _refusing_damage("MATLAB file"):
            return matlab.read(content, reading.sheet)
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        with _refusing_damage("workbook that can be read: a zip file must be unpacked, and a password removed"):
            if content.startswith(b"PK") and npy.is_archive(content):
                return npy.read_npz(content, reading.sheet)
            return workbook.read(content, reading, _carried(progress))
    if other := next((what for start, what in _OTHER_FORMATS.items() if content[:99].lstrip().startswith(start)), None):
        raise DataError(f"It is {other}, which is not read. Save the data as a CSV file.")
    text, encoding = decode(content, reading.encoding)
    return replace(read_text(text, reading.decimal, progress), encoding=encoding)


def read_text(text: str, decimal: DecimalMark | None = None, progress: Progress = no_progress) -> DataTable:
    """Return the table in a text file's content, or in cells from the clipboard."""
    lines = lines_of(text)
    if arff.recognises(lines):
        return arff.read(lines, progress)
    if libsvm.recognises(lines):
        return libsvm.read(lines, progress)
    return delimited.read(lines, decimal, progress)


@contextmanager
def naming_file(path: Path) -> Iterator[None]:
    """Put the file's name before the message of a DataError."""
    try:
        yield
    except DataError as error:
        raise type(error)(f"{path.name or path}: {error}") from None


def _carried(progress: Progress) -> Progress:
    def report(share: float) -> None:
        try:
            progress(share)
        except Exception as error:
            raise _Cancelled from error

    return report


@contextmanager
def _refusing_damage(what: str) -> Iterator[None]:
    """Turn a library's failure into a refusal. Damaged bytes raise errors of every type, and panics in Rust."""
    try:
        yield
    except _Cancelled as carrier:
        raise carrier.__cause__ or carrier from None
    except BaseException as error:
        failed = isinstance(error, Exception) or type(error).__name__ == "PanicException"
        if isinstance(error, DataError) or not failed:
            raise
        raise DataError(f"It is damaged, or is not a {what}. Save it again, or as a CSV file.") from error
