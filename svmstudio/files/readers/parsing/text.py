"""From bytes to lines of text."""

import csv
import math
from collections.abc import Iterator
from typing import Any

from svmstudio.core.errors import DataError
from svmstudio.core.phrases import quoted
from svmstudio.files.readers.limits import MOST_COLUMNS, MOST_ROWS, Progress, check_shape
from svmstudio.files.readers.parsing.rows import SPLITTING_SHARE

_LIKELY_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_LONGEST_LINE = 100 * MOST_COLUMNS
_LINES_PER_REPORT = 500
# One cell may hold a whole document.
csv.field_size_limit(_LONGEST_LINE)
# The library's measures of mess and language are turned off: on a table of numbers they prefer “âˆ’1” to “−1”.
_WITHOUT_LANGUAGE_CHECKS: dict[str, Any] = {
    "steps": 1,
    "chunk_size": 1,
    "threshold": math.inf,
    "language_threshold": math.inf,
}


class EncodingError(DataError):
    """The bytes may well be a table, in an encoding that the user has to name."""


def decode(content: bytes, encoding: str | None) -> tuple[str, str]:
    """Return the text and the name of its encoding."""
    from charset_normalizer import from_bytes

    candidates = [encoding] if encoding else _LIKELY_ENCODINGS
    match = from_bytes(content, cp_isolation=candidates, **_WITHOUT_LANGUAGE_CHECKS).best()
    if match is None:
        tried = quoted(encoding) if encoding else "UTF-8, UTF-16 or Windows-1252"
        raise EncodingError(f"It is not text in {tried}. Choose its encoding (--encoding), or save it as UTF-8.")
    return str(match), match.encoding


def plain_text(text: str) -> str:
    """Return the text with one kind of line end, and without NUL padding or DOS's end-of-file mark."""
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "").removeprefix("\ufeff").rstrip("\x1a")


def lines_of(text: str) -> list[str]:
    """Return the lines of the `plain_text`."""
    text = plain_text(text)
    # Blank lines and comments are not rows, so this first, quick check leaves room for them.
    check_shape(max(text.count("\n") - 2 * MOST_ROWS, 0), 1)
    lines = text.split("\n")
    if max(map(len, lines)) > _LONGEST_LINE:
        raise DataError(
            f"A line is over {_LONGEST_LINE:,} characters long, which is the limit. Put each row on a line."
        )
    return lines


def numbered_lines(lines: list[str], progress: Progress, start: int = 0) -> Iterator[tuple[int, str]]:
    """Yield the lines from `start` on with their numbers, and report the progress through them."""
    step = min(_LINES_PER_REPORT, len(lines) // 200 + 1)
    for first in range(start, len(lines), step):
        progress(SPLITTING_SHARE * first / len(lines))
        yield from enumerate(lines[first : first + step], first + 1)
