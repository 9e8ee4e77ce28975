"""Read a data file with the first reader that recognises its content. Suffixes such as .dat and .txt say nothing."""

import bz2
import gzip
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Protocol, TypeVar

from svmstudio.core.errors import DataError, system_reason
from svmstudio.core.phrases import quoted
from svmstudio.files.readers.formats import (
    arff,
    delimited,
    libsvm,
    matlab,
    matlab_display,
    npy,
    npz,
    octave,
    text_folder,
    unsupported,
    workbook,
)
from svmstudio.files.readers.labels_file import LABEL_NAME, with_labels
from svmstudio.files.readers.library_errors import refusing_damaged
from svmstudio.files.readers.limits import Progress, check_bytes, no_progress, read_bounded
from svmstudio.files.readers.parsing.text import decode, lines_of
from svmstudio.files.readers.table import DataTable, ReadOptions

Content = TypeVar("Content", contravariant=True)


class Reader(Protocol[Content]):
    """What a module of `formats` offers. The content is a binary file's bytes, or a text file's lines."""

    def recognises(self, content: Content, /) -> bool:
        """Return whether the content looks like this format."""

    def read(self, content: Content, options: ReadOptions, progress: Progress, /) -> DataTable:
        """Return the table, or raise a DataError that gives the cause and the remedy."""


# Readers are tried in order, the binary ones first. The last text reader recognises everything.
BINARY_READERS: tuple[Reader[bytes], ...] = (
    npy,
    matlab,
    npz,
    workbook,
    unsupported,
)
TEXT_READERS: tuple[Reader[list[str]], ...] = (
    arff,
    octave,
    matlab_display,
    libsvm,
    delimited,
)

DATA_SUFFIXES = (
    ".csv", ".tsv", ".txt", ".data", ".dat", ".tab", ".xlsx", ".xlsm", ".xls", ".ods", ".libsvm", ".svm", ".t",
    ".arff", ".mat", ".npy", ".npz", ".gz", ".bz2",
)  # fmt: skip
"""The suffixes that a file dialog offers."""
DEFAULT_OPTIONS = ReadOptions()

_SHOWN_WORDS = 6
_GZIP_SIGNATURE = b"\x1f\x8b"
# The digit is the level of compression. A block follows, or else the end of the stream.
_BZIP2_SIGNATURE = re.compile(rb"BZh[1-9](?:1AY&SY|\x17rE8P\x90)")


def read_table(path: Path, options: ReadOptions = DEFAULT_OPTIONS, progress: Progress = no_progress) -> DataTable:
    """Return the table in a data file, or raise a DataError that names the file and the cause."""
    table = _read_file(path, options, progress)
    return with_labels_file(table, options, progress)


def with_labels_file(table: DataTable, options: ReadOptions, progress: Progress = no_progress) -> DataTable:
    """Return the table with the labels of the second file, if the options name one."""
    if options.labels is None:
        return table
    of_labels = replace(options, sheet=None, is_text_a_line=False)
    labels = _read_file(options.labels, of_labels, progress)
    if len(labels.columns) == 1 and labels.named and len(labels) < len(table):
        # In a lone column of words, the first is taken for a header. It is a label if it recurs.
        whole = _read_file(options.labels, replace(of_labels, header=LABEL_NAME), progress)
        if len(whole) == len(table) > len(labels) + 1:
            labels = whole
    with naming_file(options.labels):
        return with_labels(table, labels, options.labels.name)


def _read_file(path: Path, options: ReadOptions, progress: Progress) -> DataTable:
    with naming_file(path):
        if path.is_dir():
            return _with_encoding_doubt(text_folder.read(path, options, progress), options)
        return read_content(_file_content(path), options, progress)


def read_file_text(path: Path, encoding: str | None) -> str:
    """Return the text of a file that is no table, or raise a DataError that names the file and the cause."""
    with naming_file(path):
        return decode(_decompressed(_file_content(path)), encoding)[0]


def _file_content(path: Path) -> bytes:
    try:
        check_bytes(path.stat().st_size)
        with path.open("rb") as stream:
            return read_bounded(stream)
    except OSError as error:
        reason = "It is a folder" if path.is_dir() else system_reason(error)
        raise DataError(f"{reason}. Choose a data file that you can open.") from None


def read_content(content: bytes, options: ReadOptions = DEFAULT_OPTIONS, progress: Progress = no_progress) -> DataTable:
    """Return the table in a file's bytes, which may be compressed."""
    content = _decompressed(content)
    for reader in BINARY_READERS:
        if reader.recognises(content):
            return reader.read(content, options, progress)
    text, encoding = decode(content, options.encoding)
    return _with_encoding_doubt(replace(read_text(text, options, progress), encoding=encoding), options)


def read_text(text: str, options: ReadOptions = DEFAULT_OPTIONS, progress: Progress = no_progress) -> DataTable:
    """Return the table in a text file's content, or in cells from the clipboard."""
    lines = lines_of(text if options.header is None else f"{options.header}\n{text}")
    reader = next(reader for reader in TEXT_READERS if reader.recognises(lines))
    return reader.read(lines, options, progress)


@contextmanager
def naming_file(path: Path) -> Iterator[None]:
    """Put the file's name before the message of a DataError."""
    try:
        yield
    except DataError as error:
        raise type(error)(f"{path.name or path}: {error}") from None


def _with_encoding_doubt(table: DataTable, options: ReadOptions) -> DataTable:
    is_assumed = options.encoding is None and not (table.encoding or "").startswith("utf")
    return replace(table, encoding_doubt=_encoding_doubt(table)) if is_assumed else table


def _encoding_doubt(table: DataTable) -> str:
    """Return the sentences that state the assumed encoding, and show the names that depend on it."""
    cells = (
        (word for text in column.categories or () for word in (text.split() if column.role == "prose" else [text]))
        for column in table.columns
    )
    words = chain(table.names, chain.from_iterable(cells))
    affected = list(islice((quoted(word) for word in words if not word.isascii()), _SHOWN_WORDS))
    result = f", which gives {', '.join(affected)}" if affected else ""
    return (
        f"The file is not Unicode, and was read as Windows-1252{result}. "
        "If letters look wrong, choose its encoding (--encoding) or save it as UTF-8."
    )


@refusing_damaged("compressed file")
def _decompressed(content: bytes) -> bytes:
    if content.startswith(_GZIP_SIGNATURE):
        return read_bounded(gzip.open(io.BytesIO(content)))
    if _BZIP2_SIGNATURE.match(content):
        return read_bounded(bz2.open(io.BytesIO(content)))
    return content
