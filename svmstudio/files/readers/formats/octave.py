"""Octave's text format, which its `save` writes by default, also to files that are called .mat."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from svmstudio.core.errors import DataError
from svmstudio.core.phrases import quoted
from svmstudio.files.readers.formats.named_arrays import (
    DenseOrSparse,
    array_of_texts,
    checked_size,
    checked_sparse,
    checked_sparse_size,
    table_of_arrays,
)
from svmstudio.files.readers.library_errors import cancellable, refusing_damaged
from svmstudio.files.readers.limits import Progress
from svmstudio.files.readers.parsing.text import numbered_lines
from svmstudio.files.readers.table import DataTable, ReadOptions

_KEYWORD = re.compile(r"[#%] (name|type|rows|columns|ndims|nnz|elements|length): *(.*)")
_MATRIX_TYPE = re.compile(r"(?:global )?(?P<sparse>sparse )?(?:bool |float |u?int\d+ )?matrix")
# Single values are no data, and the fields of a struct follow it as variables of their own.
_PASSED_OVER_TYPE = re.compile(r".*(?:scalar|bool|string|struct|null_matrix|function handle)")
_CELL_ELEMENT = "<cell-element>"
_FIRST_LINES = 10


@dataclass
class _Variable:
    """The keywords above a variable's values, the lines of those values, and the elements if it is a cell array."""

    keywords: dict[str, str]
    lines: list[str] = field(default_factory=list)
    elements: list["_Variable"] = field(default_factory=list)


def recognises(lines: list[str]) -> bool:
    """Return whether the first lines name a variable and one of Octave's types."""
    first = islice(filter(str.strip, lines), _FIRST_LINES)
    keywords = [(match[1], match[2].strip()) for line in first if (match := _KEYWORD.match(line))]
    if [keyword for keyword, _ in keywords[:2]] != ["name", "type"]:
        return False
    return keywords[1][1].endswith(("matrix", "cell", "range")) or bool(_PASSED_OVER_TYPE.fullmatch(keywords[1][1]))


@refusing_damaged("text file of Octave's")
def read(lines: list[str], options: ReadOptions, progress: Progress) -> DataTable:
    return table_of_arrays(dict(_arrays(_variables(lines, cancellable(progress)))), options.sheet)


def _variables(lines: list[str], progress: Progress) -> list[_Variable]:
    variables: list[_Variable] = []
    current = _Variable({})
    for _, line in numbered_lines(lines, progress):
        if match := _KEYWORD.match(line):
            if match[1] == "name":
                current = _Variable({})
                siblings = variables[-1].elements if match[2].strip() == _CELL_ELEMENT else variables
                siblings.append(current)
            current.keywords[match[1]] = match[2].strip()
        elif line.strip() and ("length" in current.keywords or not line.startswith(("#", "%"))):
            current.lines.append(line)
    return variables


def _arrays(variables: list[_Variable]) -> Iterator[tuple[str, DenseOrSparse]]:
    cell_count = 0
    for variable in variables:
        name = variable.keywords["name"]
        type_name = variable.keywords["type"]
        if matrix_type := _MATRIX_TYPE.fullmatch(type_name):
            shape = _shape(variable)
            cell_count += (checked_sparse_size if matrix_type["sparse"] else checked_size)(shape, cell_count)
            yield name, _matrix(variable, shape, is_sparse=bool(matrix_type["sparse"]))
        elif type_name == "cell" and all(len(element.lines) <= 1 for element in variable.elements):
            texts = ["".join(element.lines) for element in variable.elements]
            yield name, array_of_texts(texts).reshape(_shape(variable), order="F")
        elif type_name.endswith("string"):
            yield name, array_of_texts(variable.lines)
        elif not _PASSED_OVER_TYPE.fullmatch(type_name):
            raise DataError(
                f"Octave's type {quoted(type_name)}, of {quoted(name)}, is not read from text. "
                "Save it again with `save -v7`."
            )


def _shape(variable: _Variable) -> list[int]:
    if "ndims" in variable.keywords:
        return list(map(int, variable.lines[0].split()))
    return [int(variable.keywords["rows"]), int(variable.keywords["columns"])]


def _matrix(variable: _Variable, shape: list[int], *, is_sparse: bool) -> DenseOrSparse:
    """Return the values. With `ndims` they follow the shape, column by column; sparse ones are `row column value`."""
    by_columns = "ndims" in variable.keywords
    words = " ".join(variable.lines[1:] if by_columns else variable.lines).split()
    numbers = np.array([math.nan if word == "NA" else float(word) for word in words])
    if not is_sparse:
        return numbers.reshape(shape, order="F" if by_columns else "C")
    rows, columns, entries = numbers.reshape(int(variable.keywords["nnz"]), 3).T
    positions = [int(row) - 1 for row in rows], [int(column) - 1 for column in columns]
    from scipy.sparse import coo_array

    return checked_sparse(coo_array((entries, positions), shape=(shape[0], shape[1])))
