"""The rows of a sparse ARFF file that is too large for a column of each attribute."""

import math
from collections.abc import Iterable, Iterator

from svmstudio.core.errors import DataError
from svmstudio.core.phrases import quoted
from svmstudio.files.readers.parsing.layout import TextRow
from svmstudio.files.readers.sparse_tables import SparseRows

Entries = dict[int, str]
"""The cells that a row gives, by the index of their attribute."""


def rows_beside_matrix(
    rows: Iterable[tuple[int, Entries]], omitted: Entries, feature_of: dict[int, int], matrix: SparseRows
) -> Iterator[TextRow]:
    """Add each row's features to the matrix, and yield its other cells. `omitted` has their values when left out."""
    for number, entries in rows:
        given = [index for index in entries if index in feature_of]
        matrix.add([feature_of[index] for index in given], [_number(number, entries[index]) for index in given])
        yield TextRow(number, [entries.get(index, value) for index, value in omitted.items()])


def _number(line_number: int, cell: str) -> float:
    try:
        return math.nan if cell.strip() == "?" else float(cell.replace("−", "-"))
    except ValueError:
        raise DataError(f"Line {line_number}: {quoted(cell)} is not a number. Correct it.") from None
