"""Weka's ARFF, dense or sparse, and KEEL's dialect of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from svmstudio.core.errors import DataError
from svmstudio.core.features import fits_dense
from svmstudio.core.phrases import counted, quoted
from svmstudio.core.source_rows import ColumnRole
from svmstudio.files.readers.classes import value_of
from svmstudio.files.readers.formats.arff_sparse import Entries, rows_beside_matrix
from svmstudio.files.readers.limits import Progress, check_shape, check_sparse_shape
from svmstudio.files.readers.parsing.cells import cleaned
from svmstudio.files.readers.parsing.columns import ColumnContext, DeclaredKind
from svmstudio.files.readers.parsing.layout import TextRow
from svmstudio.files.readers.parsing.rows import join_columns, parse_columns
from svmstudio.files.readers.parsing.text import numbered_lines
from svmstudio.files.readers.sparse_tables import SparseRows, sparse_table
from svmstudio.files.readers.table import DataColumn, DataTable, ReadOptions, SparseMatrix, column_names
from svmstudio.files.readers.usual_names import CLASS, LABEL, words_of

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"({_QUOTED}|[^\s{{]++)\s*+(\S.*)")
_CELL = re.compile(rf"(?:^|,)((?:{_QUOTED}|\\.|[^,])*+)")
_WORD = re.compile(rf"{_QUOTED}|\S+")
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|\\.|[^%]|(?<=\S)%)*+")
_KEYWORD = re.compile(r"\s*@(\w+)\s*(.*)")
_ENTRY = re.compile(r"([0-9]{1,9})\s+([^{}]+)")
_ESCAPE = re.compile(r"\\(.)")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t"}
_MOST_CHECKED_CATEGORIES = 100


@dataclass(frozen=True)
class _Attribute:
    name: str
    kind: DeclaredKind
    categories: tuple[str, ...] = ()

    @property
    def is_binary(self) -> bool:
        """Whether it is declared as Weka declares the presence of a word."""
        return self.categories == ("0", "1")

    @property
    def is_named_as_label(self) -> bool:
        return any(pattern.fullmatch(words_of(self.name)) for pattern in (LABEL, CLASS))

    @property
    def omitted_value(self) -> str:
        """The value that a sparse row means by leaving the attribute out."""
        if self.categories:
            return self.categories[0]
        return "0" if self.kind == "number" else "?"


def recognises(lines: list[str]) -> bool:
    """Return whether one of the first three lines that are not comments starts an ARFF header."""
    starts = (line.lstrip()[:10].lower() for line in lines)
    uncommented = (start for start in starts if start and not start.startswith(("%", "#")))
    return any(start.startswith(("@relation", "@attribute")) for start in islice(uncommented, 3))


def read(lines: list[str], options: ReadOptions, progress: Progress) -> DataTable:
    attributes, keel_lists, data_start = _header(lines)
    numbered = numbered_lines(lines, progress, data_start)
    sparse_count = sum(line.lstrip().startswith("{") for line in islice(lines, data_start, None))
    # In a table of columns, a {0,1} attribute becomes two features.
    width = len(attributes) + sum(attribute.is_binary for attribute in attributes)
    if sparse_count and not fits_dense(sparse_count, width):
        return _table_with_matrix(numbered, attributes, keel_lists, options, progress)
    check_shape(1, len(attributes))
    return _table_of_columns(_rows(numbered, attributes), attributes, keel_lists, options, progress)


def _table_with_matrix(
    lines: Iterator[tuple[int, str]],
    attributes: list[_Attribute],
    keel_lists: dict[str, set[str]],
    options: ReadOptions,
    progress: Progress,
) -> DataTable:
    """Return the table of a sparse file that is too large for a column of each attribute."""
    feature_of = {j: place for place, j in enumerate(_matrix_attributes(attributes))}
    others = {j: attribute for j, attribute in enumerate(attributes) if j not in feature_of}
    check_shape(1, len(others))
    matrix = SparseRows()
    omitted = {j: attribute.omitted_value for j, attribute in others.items()}
    rows = rows_beside_matrix(_entries(lines, len(attributes)), omitted, feature_of, matrix)
    table = _table_of_columns(rows, list(others.values()), keel_lists, options, progress)
    names = column_names([*table.names, *(attributes[j].name for j in feature_of)])[len(others) :]
    return sparse_table(replace(table, matrix=SparseMatrix(matrix.matrix(len(names)), tuple(names))))


def _matrix_attributes(attributes: list[_Attribute]) -> list[int]:
    """Return the numeric attributes, and the {0,1} ones if they are the majority, but not the likely label."""
    # The label comes last, except that Weka moves it to the front when it turns texts into words.
    label = 0 if attributes[0].is_named_as_label and not attributes[-1].is_named_as_label else len(attributes) - 1
    numeric = [j for j, attribute in enumerate(attributes) if attribute.kind == "number"]
    binary = [j for j, attribute in enumerate(attributes) if attribute.is_binary and j != label]
    chosen = sorted(numeric + binary) if len(binary) > len(numeric) else numeric
    if len(chosen) == len(attributes):
        chosen.remove(label)
    return chosen


def _table_of_columns(
    rows: Iterator[TextRow],
    attributes: list[_Attribute],
    keel_lists: dict[str, set[str]],
    options: ReadOptions,
    progress: Progress,
) -> DataTable:
    line_numbers, joined = join_columns(rows, len(attributes))
    context = ColumnContext(line_numbers, decimal=".", classes=options.classes)
    names = column_names(attribute.name for attribute in attributes)
    parsed = parse_columns(names, joined, [attribute.kind for attribute in attributes], context, progress)
    columns = []
    for column, attribute in zip(parsed, attributes, strict=True):
        fault = column.fault or _unlisted_value_fault(column, attribute, context)
        columns.append(replace(column.with_role(_role(attribute.name, keel_lists)), fault=fault))
    return DataTable(tuple(columns), line_numbers)


def _header(lines: list[str]) -> tuple[list[_Attribute], dict[str, set[str]], int]:
    """Return the attributes, KEEL's lists of inputs and outputs, and the count of lines before the data."""
    attributes: list[_Attribute] = []
    keel_lists: dict[str, set[str]] = {}
    for number, line in enumerate(lines, 1):
        if not (match := _KEYWORD.match(line)):
            continue
        keyword = match[1].lower()
        rest = _uncommented(match[2])
        if keyword == "attribute":
            if "{" in rest and "}" not in rest:
                # The list of values goes on over the following lines.
                rest += " ".join(lines[number : number + 200]).partition("@")[0]
            attributes.append(_attribute(number, rest))
            check_sparse_shape(1, len(attributes), 0)
        elif keyword in ("input", "inputs", "output", "outputs"):
            keel_lists[keyword.removesuffix("s")] = {_unquoted(name) for name in _cells(rest)}
        elif keyword == "data" and attributes:
            return attributes, keel_lists, number
    raise DataError("An ARFF file needs its @attribute lines and then a @data line. Add what is missing.")


def _attribute(number: int, text: str) -> _Attribute:
    match = _ATTRIBUTE.fullmatch(text.strip())
    if match and match[2].startswith("{"):
        values = _cells(match[2][1:].rpartition("}")[0])
        values = _WORD.findall(values[0]) if len(values) == 1 else values
        return _Attribute(cleaned(_unquoted(match[1])), "text", tuple(map(_unquoted, values)))
    if match and match[2].lower().startswith(("numeric", "real", "integer")):
        return _Attribute(cleaned(_unquoted(match[1])), "number")
    if match and match[2].lower().startswith(("string", "date")):
        return _Attribute(cleaned(_unquoted(match[1])), "text")
    raise DataError(f"Line {number}: {quoted(text)} needs a name and a type: numeric, string, date or {{a list}}.")


def _rows(lines: Iterator[tuple[int, str]], attributes: list[_Attribute]) -> Iterator[TextRow]:
    omitted_values = [attribute.omitted_value for attribute in attributes]
    for number, line in lines:
        if not (content := _uncommented(line)):
            continue
        if content[0] == "{":
            cells = omitted_values.copy()
            for index, cell in _sparse_cells(number, content, len(cells)).items():
                cells[index] = cell
            yield TextRow(number, cells)
        else:
            yield TextRow(number, _dense_cells(number, content, len(attributes)))


def _entries(lines: Iterator[tuple[int, str]], count: int) -> Iterator[tuple[int, Entries]]:
    for number, line in lines:
        if (content := _uncommented(line)).startswith("{"):
            yield number, _sparse_cells(number, content, count)
        elif content:
            yield number, dict(enumerate(_dense_cells(number, content, count)))


def _dense_cells(number: int, content: str, count: int) -> list[str]:
    cells = _cells(content.removesuffix(","))
    if len(cells) == 1:
        cells = _WORD.findall(content)
    if len(cells) != count:
        raise DataError(
            f"Line {number} has {counted(len(cells), 'value')} for {counted(count, 'attribute')}: "
            f"{quoted(content)}. Give one for each, with ? where it is not known, and no weight."
        )
    return list(map(_unquoted, cells)) if "'" in content or '"' in content else cells


def _sparse_cells(number: int, content: str, count: int) -> Entries:
    cells = {}
    for entry in filter(str.strip, _cells(content[1:].removesuffix("}"))):
        match = _ENTRY.fullmatch(entry.strip())
        if not match or int(match[1]) >= count:
            raise DataError(f"Line {number}: {quoted(entry)} is not an attribute's index and its value. Correct it.")
        cells[int(match[1])] = _unquoted(match[2])
    return cells


def _uncommented(line: str) -> str:
    match = _BEFORE_COMMENT.match(line) if "%" in line else None
    return (match[0] if match else line).strip()


def _cells(text: str) -> list[str]:
    return _CELL.findall(text) if "'" in text or '"' in text else text.split(",")


def _unquoted(cell: str) -> str:
    text = cell.strip()
    if len(text) < 2 or text[0] != text[-1] or text[0] not in "'\"":
        return text
    inner = _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[1], escape[1]), text[1:-1])
    # Weka quotes the names of intervals twice.
    is_quoted_twice = len(inner) > 1 and text[1:3] == text[-3:-1] == "\\'"
    return inner[1:-1] if is_quoted_twice else inner


def _role(name: str, keel_lists: dict[str, set[str]]) -> ColumnRole:
    if name in keel_lists.get("output", ()):
        return "label"
    return "ignored" if "input" in keel_lists and name not in keel_lists["input"] else "plain"


def _unlisted_value_fault(column: DataColumn, attribute: _Attribute, context: ColumnContext) -> str:
    """Return the fault of a nominal column that holds a value which the header does not list, or else an empty text."""
    if not attribute.categories or len(attribute.categories) > _MOST_CHECKED_CATEGORIES:
        return ""
    allowed = [value for name in attribute.categories if (value := value_of(column, name)) is not None]
    unlisted_rows = np.flatnonzero(~np.isin(column.values, allowed) & ~np.isnan(column.values))
    if not unlisted_rows.size:
        return ""
    text = quoted(column.text_of(column.values[unlisted_rows[0]]))
    return (
        f"{context.where(int(unlisted_rows[0]), column.name)}: {text} is not among the attribute's values. Correct it."
    )
