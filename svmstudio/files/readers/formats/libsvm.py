"""The LIBSVM and SVMlight format: `label index:value …`, where a feature that is left out is 0."""

import re
from array import array
from dataclasses import replace
from itertools import islice

import numpy as np

from svmstudio.core import features
from svmstudio.core.errors import DataError
from svmstudio.core.feature_names import numbered_names
from svmstudio.core.features import MOST_NON_ZEROS, MOST_SPARSE_COLUMNS, Features
from svmstudio.core.phrases import quoted
from svmstudio.files.readers.limits import Progress, check_sparse_shape
from svmstudio.files.readers.parsing.columns import CELL_END, ColumnContext, parse_column
from svmstudio.files.readers.parsing.comments import looks_like_comment
from svmstudio.files.readers.parsing.text import numbered_lines
from svmstudio.files.readers.sparse_tables import SparseRows, sparse_table
from svmstudio.files.readers.split_column import SPLIT_NAME, is_split_cell
from svmstudio.files.readers.table import DataTable, ReadOptions, SparseMatrix

_LABEL_NAME = "y"
_SAMPLE_LINES = 200
_LABEL = r"[-+−]?[\d.]++(?:[eE][-+]?\d+)?(?:, ?\d+)*+|[^\W\d][\w-]*+"
# A line with no label has no commas either, unlike a CSV row that starts with a time of day.
_LINE = re.compile(rf"\s*(?:(?:{_LABEL})\s++|(?!.*,))(?:\w++:[^\s;]++\s*+)++")
_PAIRS = re.compile(r"(?:\s*+[0-9]{1,18}:[^\s:_]++)*+\s*")
_SPACED_COLON = re.compile(r"(?<=\d)\s*+:\s*+(?=[^\s:]++(?!:))")
_QUERY_ID = re.compile(r"\b[qs]id:\S+")


def recognises(lines: list[str]) -> bool:
    """Return whether most of the first lines that hold more than a label hold index:value pairs."""
    contents = (content for line in lines if (content := _content(line)))
    sample = [line for line in islice(contents, _SAMPLE_LINES) if not re.fullmatch(r"[-+]?[\w.]+", line)]
    matching = sum(bool(_LINE.fullmatch(_SPACED_COLON.sub(":", line))) for line in sample)
    return bool(sample) and 2 * matching >= len(sample)


def read(lines: list[str], options: ReadOptions, progress: Progress) -> DataTable:
    _check_count_of_pairs(lines)
    labels: list[str] = []
    comments: list[str] = []
    line_numbers = array("q")
    rows = SparseRows()
    last_index = 0
    for number, line in numbered_lines(lines, progress):
        if content := _content(line):
            label, line_indices, line_values = _parse_line(number, content)
            last_index = max(last_index, max(line_indices, default=0))
            if last_index > MOST_SPARSE_COLUMNS:
                raise DataError(
                    f"Line {number} has feature {last_index:,}, and the limit is {MOST_SPARSE_COLUMNS:,} features."
                )
            labels.append(label)
            comments.append(line.partition("#")[2].strip())
            line_numbers.append(number)
            rows.add(line_indices, line_values)
    x = rows.matrix(last_index + 1)
    first_index = 0 if 0 in x.indices else 1
    if first_index == 0 and _is_precomputed_kernel(x):
        raise DataError(
            "It holds a precomputed kernel matrix, with each row's number as feature 0. Give the points themselves."
        )
    context = ColumnContext(np.asarray(line_numbers, dtype=np.int64), decimal=".")
    # A feature is named by its index, so that a test file lines up whichever index it happens to start from.
    matrix = SparseMatrix(x[:, first_index:], numbered_names(np.arange(first_index, last_index + 1)))
    columns = [replace(parse_column(_LABEL_NAME, CELL_END.join(labels), context), role="label")]
    if any(comments) and all(map(is_split_cell, filter(None, comments))):
        columns.append(replace(parse_column(SPLIT_NAME, CELL_END.join(comments), context), role="ignored"))
    return sparse_table(DataTable(tuple(columns), context.lines, sparse=True, matrix=matrix))


def _check_count_of_pairs(lines: list[str]) -> None:
    """Refuse a file with too many values before the time is spent to parse them."""
    if sum(line.count(":") for line in lines) > MOST_NON_ZEROS:
        contents = map(_content, lines)
        check_sparse_shape(1, 1, sum(content.count(":") - content.count("id:") for content in contents))


def _is_precomputed_kernel(x: Features) -> bool:
    """Return whether feature 0 numbers the rows, and the features with those numbers form a symmetric matrix."""
    count, width = x.shape
    serials = features.dense(x[:, :1])[:, 0]
    if not (2 <= count < width and features.fits_dense(count, count) and np.isin(serials, np.arange(1, width)).all()):
        return False
    gram = features.dense(features.take_columns(x, serials.astype(np.int64)))
    with np.errstate(all="ignore"):
        return len(set(serials)) == len(serials) and np.allclose(gram, gram.T, rtol=1e-3)


def _content(line: str) -> str:
    return "" if looks_like_comment([line]) else line.partition("#")[0].strip()


def _parse_line(number: int, content: str) -> tuple[str, list[int], list[float]]:
    """Return a line's label, which is blank if it has none, and its indices and values."""
    first_word = content.split(None, 1)[0]
    label = "" if ":" in first_word else first_word
    if "," in label:
        labels = content.partition(":")[0].rsplit(None, 1)[0]
        raise DataError(f"Line {number}: {quoted(labels)} is not one label. Give each point one, with a decimal point.")
    pairs = content[len(label) :].replace("−", "-")
    if "id:" in pairs:
        pairs = _QUERY_ID.sub("", pairs)
    parsed = _parse_pairs(pairs)
    if parsed is None:
        pairs = _SPACED_COLON.sub(":", pairs)
        parsed = _parse_pairs(pairs)
    if parsed is None:
        typo = next((pair for pair in pairs.split() if _parse_pairs(pair) is None), pairs)
        raise DataError(f"Line {number}: {quoted(typo)} is not of the form index:value, such as 3:0.5. Correct it.")
    indices, values = parsed
    if len(set(indices)) < len(indices):
        raise DataError(f"Line {number} gives one feature twice: {quoted(content)}. Remove one of the two.")
    return label, indices, values


def _parse_pairs(pairs: str) -> tuple[list[int], list[float]] | None:
    if not _PAIRS.fullmatch(pairs):
        return None
    words = pairs.replace(":", " ").split()
    try:
        return list(map(int, words[::2])), list(map(float, words[1::2]))
    except ValueError:
        return None
