"""Limits on the size of what is read. Each reader checks a size before it allocates for it."""

from collections.abc import Callable
from io import BufferedIOBase

from svmstudio.core.errors import DataError
from svmstudio.core.features import MOST_DENSE_CELLS, MOST_DENSE_COLUMNS, MOST_NON_ZEROS, MOST_SPARSE_COLUMNS

MOST_ROWS = 500_000
MOST_COLUMNS = MOST_DENSE_COLUMNS
MOST_CELLS = MOST_DENSE_CELLS
MOST_BYTES = 500_000_000
"""For a file, and for what a compressed one unpacks to."""

Progress = Callable[[float], None]
"""A callback that receives the share that is done, many times a second. It cancels the read by raising an error."""

_BLOCK_BYTES = 1 << 20


def no_progress(share: float) -> None:
    """Ignore the progress."""


def check_shape(rows: int, columns: int, subject: str = "The data") -> None:
    """Refuse a table of this shape if it is past a limit."""
    _check_count(subject, rows, MOST_ROWS, "rows")
    _check_count(subject, columns, MOST_COLUMNS, "columns")
    _check_count(subject, rows * columns, MOST_CELLS, "cells")


def check_sparse_shape(rows: int, columns: int, non_zeros: int, subject: str = "The data") -> None:
    """Refuse sparse data of this size if it is past a limit."""
    _check_count(subject, rows, MOST_ROWS, "rows")
    _check_count(subject, columns, MOST_SPARSE_COLUMNS, "features")
    _check_count(subject, non_zeros, MOST_NON_ZEROS, "values that are not 0")


def _check_count(subject: str, count: int, most: int, what: str) -> None:
    if count > most:
        raise DataError(f"{subject} has over {most:,} {what}, which is the limit. Use a part of it.")


def check_bytes(count: int) -> None:
    if count > MOST_BYTES:
        raise DataError(f"It holds over {MOST_BYTES // 10**6} MB of data, which is the limit. Use a part of it.")


def read_bounded(stream: BufferedIOBase) -> bytes:
    """Return all of a stream whose length cannot be trusted, or refuse it on reaching the limit."""
    blocks: list[bytes] = []
    while block := stream.read(_BLOCK_BYTES):
        blocks.append(block)
        check_bytes(len(blocks) * _BLOCK_BYTES)
    return b"".join(blocks)
