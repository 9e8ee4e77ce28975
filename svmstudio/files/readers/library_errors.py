"""Turn a library's failure on damaged bytes into a DataError, and keep a cancellation from being taken for one."""

from collections.abc import Iterator
from contextlib import contextmanager

from svmstudio.core.errors import DataError
from svmstudio.files.readers.limits import Progress

READABLE_WORKBOOK = "workbook that can be read: a zip file must be unpacked, and a password removed"
"""The expected format of every zip file. Until one is opened, a workbook cannot be told from an .npz."""


class _ProgressError(BaseException):
    """Has as its cause the exception by which a Progress cancelled a read."""


@contextmanager
def refusing_damaged(expected_format: str) -> Iterator[None]:
    """Raise a DataError for any error but lack of memory. Damaged bytes raise every type, and panics in Rust."""
    try:
        yield
    except _ProgressError as wrapper:
        raise wrapper.__cause__ or wrapper from None
    except BaseException as error:
        is_failure = isinstance(error, Exception) or type(error).__name__ == "PanicException"
        if isinstance(error, DataError | MemoryError) or not is_failure:
            raise
        raise DataError(f"It is damaged, or is not a {expected_format}. Save it again, or as a CSV file.") from error


def cancellable(progress: Progress) -> Progress:
    """Return the Progress to use inside `refusing_damaged`, which then lets its exceptions out unchanged."""

    def report(share: float) -> None:
        try:
            progress(share)
        except Exception as error:
            raise _ProgressError from error

    return report
