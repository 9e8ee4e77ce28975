"""Python's own exceptions and warnings in place of the application's, for the functions that a notebook calls."""

import inspect
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from svmstudio.core.errors import NOT_ENOUGH_MEMORY, OutOfMemoryError, SaveError, StudioError


@contextmanager
def plain_errors() -> Iterator[None]:
    """Raise an OSError for a file that could not be written, a MemoryError, or a ValueError for other refusals."""
    try:
        yield
    except SaveError as error:
        raise OSError(str(error)) from None
    except (MemoryError, OutOfMemoryError):
        raise MemoryError(NOT_ENOUGH_MEMORY) from None
    except StudioError as error:
        raise ValueError(str(error)) from None


def warn_caller(message: str, category: type[Warning] = UserWarning) -> None:
    """Warn at the user's own line, however many of our functions and cached properties lie between."""
    frame = inspect.currentframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] in ("svmstudio", "functools"):
        frame = frame.f_back
        level += 1
    warnings.warn(message, category, stacklevel=level)
