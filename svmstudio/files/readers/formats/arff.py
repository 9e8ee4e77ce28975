"""Weka's ARFF, dense or sparse, and KEEL's dialect of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from svmstudio.core.errors import DataError
from svmstudio.files.phrases import counted, quoted
from svmstudio.files.readers.classes import value_of
from svmstudio.files.readers.limits import Progress, check_shape
from svmstudio.files.readers.parsing.cells import cleaned
from svmstudio.files.readers.parsing.columns import ColumnContext, DeclaredKind
from svmstudio.files.readers.parsing.grid import gather, parse_columns
from svmstudio.files.readers.parsing.layout import TextRow
from svmstudio.files.readers.parsing.text import reporting
from svmstudio.files.readers.table import ColumnRole, DataColumn, DataTable, column_names

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"({_QUOTED}|[^\s{{]++)\s*+(\S.*)")
_CELL = re.compile(rf"(?:^|,)((?:{_QUOTED}|\\.|[^,])*+)")
_WORD = re.compile(rf"{_QUOTED}|\S+")
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|\\.|[^%]|(?<=\S)%)*+")
_KEYWORD = re.compile(r"\s*@(\w+)\s*(.*)")


@dataclass(frozen=True)
class _Attribute:
    name: str
    kind: DeclaredKind
    categories: tuple[str, ...] = ()


def recognises(lines: list[str]) -> bool:
    starts = (start for line in lines if (start := line.lstrip()[:10].lower()) and not start.startswith(("%", "#")))
    return any(start.startswith(("@relation", "@attribute")) for start in islice(starts, 3))


def read(lines: list[str], progress: Progress) -> DataTable:
    attributes, lists, start = _header(lines)
    numbers, joined = gather(_rows(reporting(lines, progress, start), attributes), len(attributes))
    context = ColumnContext(numbers, decimal=".")
    names = column_names(attribute.name for attribute in attributes)
    columns = parse_columns(names, joined, [attribute.kind for attribute in attributes], context, progress)
    checked = (
        replace(column, role=_role(attribute.name, lists), fault=column.fault or _stray(column, attribute, context))
        for column, attribute in zip(columns, attributes, strict=True)
    )
    return DataTable(tuple(checked), numbers)


def _header(lines: list[str]) -> tuple[list[_Attribute], dict[str, set[str]], int]:
    """Return the attributes, KEEL's lists of inputs and outputs, and the count of lines before the data."""
    attributes: list[_Attribute] = []
    lists: dict[str, set[str]] = {}
    for number, line in enumerate(lines, 1):
        if not (match := _KEYWORD.match(line)):
            continue
        keyword, rest = match[1].lower(), _uncommented(match[2])
        if keyword == "attribute":
            if "{" in rest and "}" not in rest:
                rest += " ".join(lines[number : number + 200]).partition("@")[0]
            attributes.append(_attribute(number, rest))
            check_shape(1, len(attributes))
        elif keyword in ("input", "inputs", "output", "outputs"):
            lists[keyword.removesuffix("s")] = {_unquoted(name) for name in _cells(rest)}
        elif keyword == "data" and attributes:
            return attributes, lists, number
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
    # In a sparse row, a nominal attribute that is left out has its first value.
    zeros = [a.categories[0] if a.categories else "0" if a.kind == "number" else "?" for a in attributes]
    for number, line in lines:
        if not (content := _uncommented(line)):
            continue
        cells = _sparse_cells(number, content, zeros) if content[0] == "{" else _cells(content.removesuffix(","))
        if len(cells) == 1:
            cells = _WORD.findall(content)
        if len(cells) != len(attributes):
            raise DataError(
                f"Line {number} has {counted(len(cells), 'value')} for {counted(len(attributes), 'attribute')}: "
                f"{quoted(content)}. Give one for each, with ? where it is not known, and no weight."
            )
        yield TextRow(number, list(map(_unquoted, cells)) if "'" in content or '"' in content else cells)


def _sparse_cells(number: int, content: str, zeros: list[str]) -> list[str]:
    cells = zeros.copy()
    for entry in filter(str.strip, _cells(content[1:].removesuffix("}"))):
        match = re.fullmatch(r"([0-9]{1,9})\s+([^{}]+)", entry.strip())
        if not match or int(match[1]) >= len(cells):
            raise DataError(f"Line {number}: {quoted(entry)} is not an attribute's index and its value. Correct it.")
        cells[int(match[1])] = match[2]
    return cells


def _uncommented(line: str) -> str:
    match = _BEFORE_COMMENT.match(line) if "%" in line else None
    return (match[0] if match else line).strip()


def _cells(text: str) -> list[str]:
    return _CELL.findall(text) if "'" in text or '"' in text else text.split(",")


def _unquoted(cell: str) -> str:
    text = cell.strip()
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        return _unquoted(re.sub(r"\\(.)", r"\1", text[1:-1])) if text[1:3] == "\\'" else text[1:-1].replace("\\", "")
    return text


def _role(name: str, lists: dict[str, set[str]]) -> ColumnRole:
    if name in lists.get("output", ()):
        return "label"
    return "aside" if "input" in lists and name not in lists["input"] else "plain"


def _stray(column: DataColumn, attribute: _Attribute, context: ColumnContext) -> str:
    """Return the fault of a nominal column that holds a value which the header does not list."""
    if not attribute.categories or len(attribute.categories) > 100:
        return ""
    allowed = [value for name in attribute.categories if (value := value_of(column, name)) is not None]
    strays = np.flatnonzero(~np.isin(column.values, allowed) & ~np.isnan(column.values))
    if not strays.size:
        return ""
    text = quoted(column.text_of(column.values[strays[0]]))
    return f"{context.where(int(strays[0]), column.name)}: {text} is not among the attribute's values. Correct it."
