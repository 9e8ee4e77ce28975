"""A text on each line, with no labels."""

import csv
from collections.abc import Iterator

import numpy as np

from svmstudio.files.readers.limits import Progress, check_shape
from svmstudio.files.readers.parsing.cells import cleaned, folded
from svmstudio.files.readers.parsing.columns import prose_column
from svmstudio.files.readers.parsing.prose_lines import are_quotes_closed, unquoted
from svmstudio.files.readers.parsing.text import numbered_lines
from svmstudio.files.readers.prose import TEXT_NAME, is_named_as_prose
from svmstudio.files.readers.table import DataTable, ReadOptions

# No line holds this character, so a CSV reader finds one cell in each row.
_NO_DELIMITER = "\0"


def read(lines: list[str], options: ReadOptions, progress: Progress) -> DataTable:
    """Return a table of one column. The first line is its name if it is a usual one, or the one that is expected."""
    rows = [(number, text) for number, text in _texts(lines, progress) if text.strip()]
    check_shape(len(rows), 1)
    first = cleaned(rows[0][1]) if rows else ""
    is_expected = bool(options.text_column) and folded(first) == folded(options.text_column or "")
    is_named = is_expected or (first.isidentifier() and is_named_as_prose(first))
    rows = rows[is_named:]
    column = prose_column(first if is_named else TEXT_NAME, [text for _, text in rows])
    numbers = np.array([number for number, _ in rows], np.int64)
    return DataTable((column,), numbers, named=is_named, notes=("Each line was read as one text.",))


def _texts(lines: list[str], progress: Progress) -> Iterator[tuple[int, str]]:
    """Yield each text with the number of its line. One in well-formed quotes may go on over several lines."""
    if not are_quotes_closed(lines, _NO_DELIMITER):
        yield from ((number, unquoted(line)) for number, line in numbered_lines(lines, progress))
        return
    reader = csv.reader((f"{line}\n" for _, line in numbered_lines(lines, progress)), delimiter=_NO_DELIMITER)
    number = 1
    for cells in reader:
        yield number, "".join(cells)
        number = reader.line_num + 1
