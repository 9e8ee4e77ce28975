"""From rows of text cells, wherever they came from, to a Table."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Literal

import numpy as np

from svmstudio.core.arrays import Indices
from svmstudio.core.errors import DataError
from svmstudio.files.phrases import counted, listed, quoted
from svmstudio.files.readers.limits import Progress, check_shape
from svmstudio.files.readers.parsing import orange
from svmstudio.files.readers.parsing.cells import cleaned, numeral
from svmstudio.files.readers.parsing.columns import (
    CELL_END,
    CellSource,
    ColumnContext,
    DeclaredKind,
    parse_column,
    proven_marks,
)
from svmstudio.files.readers.parsing.layout import HeaderLocation, RowProfile, TextRow, is_comment
from svmstudio.files.readers.table import ColumnRole, DataColumn, DataTable, DecimalMark, column_names, default_names

SPLITTING_SHARE = 0.5
"""The part of a read's progress that goes to splitting rows. The rest goes to parsing columns."""
HEAD_ROWS = 200
"""The layout is learnt from at most so many rows."""

_HEAD_CELLS = 20_000
_FEWEST_HEAD_ROWS = 20
_MOST_FOOTER_ROWS = 12
_BATCH_CELLS = 100_000
_ROW_NAME_HEADERS = ("", "#", "row.names", "rownames")
# Each time that pandas reads a table and saves it again, its index gains one more column with such a name.
_OLD_INDEX = re.compile(r"Unnamed: 0(\.\d+)*")


@dataclass(frozen=True)
class RowOrigin:
    """Where rows come from."""

    source: CellSource
    decimal: DecimalMark | None
    progress: Progress

    @property
    def place(self) -> Literal["line", "row"]:
        return "row" if self.source == "workbook" else "line"


def table_of(rows: Iterator[TextRow], origin: RowOrigin) -> DataTable:
    """Return the table among these rows. Whatever is passed over is listed in its notes."""
    first = list(islice(rows, orange.HEADER_ROWS))
    if declared := orange.header_of([row.cells for row in first]):
        height, names, kinds, roles = declared
        body = _RowFilter(len(names), len(names), origin.place)
        return _table(body.checked(_filled(chain(first[height:], rows))), body, names, origin, kinds, roles)
    rows = _filled(chain(first, rows))
    head = _head(rows)
    profile = RowProfile(head, spaced=origin.source == "spaces")
    heading = profile.heading(head)
    named = _extent(heading.names or [])
    body = _RowFilter(max(profile.width, named), named or profile.width, origin.place, heading)
    for row in head[: heading.start]:
        if row is not heading.row:
            body.pass_over(row, profile)
    data = body.checked(body.without_footer(body.without_remarks(chain(head[heading.start :], rows)), profile))
    return _table(data, body, heading.names, origin)


def gather(rows: Iterable[TextRow], width: int) -> tuple[Indices, list[str]]:
    """Return the lines of these rows, which all have this width, and each column's cells joined by CELL_END."""
    check_shape(1, width)
    lines: list[int] = []
    pieces: list[list[str]] = [[] for _ in range(width)]
    remaining = iter(rows)
    while batch := list(islice(remaining, max(_BATCH_CELLS // width, 50))):
        lines += [row.line for row in batch]
        check_shape(len(lines), width)
        for column, cells in zip(pieces, zip(*(row.cells for row in batch), strict=True), strict=True):
            column.append(CELL_END.join(cells))
    if not lines:
        raise DataError("There are no rows of data.")
    return np.array(lines, dtype=np.int64), [CELL_END.join(pieces.pop()) for _ in range(width)][::-1]


def parse_columns(
    names: Sequence[str],
    joined: Sequence[str],
    kinds: Sequence[DeclaredKind],
    context: ColumnContext,
    progress: Progress,
) -> list[DataColumn]:
    columns = []
    for j, name in enumerate(names):
        progress(SPLITTING_SHARE + (1 - SPLITTING_SHARE) * j / len(names))
        columns.append(parse_column(name, joined[j], context, kinds[j]))
    return columns


class _RowFilter:
    """Filters for the rows below the header, and a record of what they took out."""

    def __init__(self, width: int, named: int, place: str, heading: HeaderLocation | None = None) -> None:
        self.width, self._named, self._place = width, named, place
        self._header = heading.row.cells if heading and heading.row else None
        self.passed: list[TextRow] = []
        self.shortest: TextRow | None = None

    def without_remarks(self, rows: Iterable[TextRow]) -> Iterator[TextRow]:
        for row in rows:
            if row.cells == self._header or is_comment(row.cells):
                self.passed.append(TextRow(row.line, row.cells[:8]))
            else:
                yield row

    def without_footer(self, rows: Iterator[TextRow], profile: RowProfile) -> Iterator[TextRow]:
        last: list[TextRow] = []
        while batch := list(islice(rows, 100)):
            last += batch
            yield from last[:-_MOST_FOOTER_ROWS]
            del last[:-_MOST_FOOTER_ROWS]
        while len(last) > 1 and profile.is_footer(last[-1]):
            self.pass_over(last.pop(), profile)
        yield from last

    def pass_over(self, row: TextRow, profile: RowProfile) -> None:
        if profile.is_unsplit_data(row):
            raise self.misfit(row, "Separate its values as in the other rows.")
        self.passed.append(row)

    def checked(self, rows: Iterable[TextRow]) -> Iterator[TextRow]:
        """Yield the rows at one width. Extra cells are refused at once; missing ones are judged at the end."""
        for row in rows:
            if len(row.cells) == self.width:
                yield row
                continue
            if len(row.cells) > self.width and _extent(row.cells) > self._named:
                raise self.misfit(row, "Look for a stray separator, or text that needs quotes.")
            if len(row.cells) < len(self.shortest.cells if self.shortest else range(self.width)):
                self.shortest = row
            yield TextRow(row.line, (row.cells + [""] * self.width)[: self.width])

    def misfit(self, row: TextRow, advice: str) -> DataError:
        return DataError(
            f"{self._place.capitalize()} {row.line} has {counted(len(row.cells), 'cell')} where the table has "
            f"{counted(self.width, 'column')}: {_shown(row)}. {advice}"
        )


def _filled(rows: Iterable[TextRow]) -> Iterator[TextRow]:
    return (row for row in rows if "".join(row.cells).strip())


def _head(rows: Iterator[TextRow]) -> list[TextRow]:
    """Take enough rows to learn the layout from. Of a run of comments, only the last could be a header."""
    head: list[TextRow] = []
    cells = 0
    for row in rows:
        check_shape(1, len(row.cells))
        if len(head) > _FEWEST_HEAD_ROWS and is_comment(row.cells) and is_comment(head[-1].cells):
            head.pop()
        head.append(row)
        cells += len(row.cells)
        if len(head) >= HEAD_ROWS or (cells > _HEAD_CELLS and len(head) > 2 * _FEWEST_HEAD_ROWS):
            break
    if all(is_comment(row.cells) for row in head):
        raise DataError("It is empty: there are no rows of data.")
    return head


def _extent(cells: list[str]) -> int:
    """Return the count of cells up to the last that holds something."""
    return next((j + 1 for j in reversed(range(len(cells))) if cells[j].strip()), 0)


def _shown(row: TextRow) -> str:
    return quoted(" | ".join(row.cells[: max(_extent(row.cells[:20]), 1)]))


def _table(
    rows: Iterable[TextRow],
    body: _RowFilter,
    header: list[str] | None,
    origin: RowOrigin,
    kinds: Sequence[DeclaredKind] = (),
    roles: Sequence[ColumnRole] = (),
) -> DataTable:
    lines, joined = gather(rows, body.width)
    given = [*(header or []), *[""] * body.width][: body.width]
    held = [j for j in range(body.width) if given[j] or cleaned(joined[j].replace(CELL_END, ""))] or [0]
    span = slice(held[0], held[-1] + 1)
    given, joined = given[span], joined[span]
    context = ColumnContext(lines, origin.place, origin.source, origin.decimal, proven_marks(joined))
    names = column_names(given) if header else default_names(len(given))
    columns = parse_columns(names, joined, kinds[span] or [None] * len(names), context, origin.progress)
    if body.shortest and any(not _is_sparse(c) for c in columns[max(len(body.shortest.cells) - span.start, 0) :]):
        raise body.misfit(body.shortest, "Add what is missing, or write ? for a value that is not known.")
    if header:
        roles = roles[span] or [_role(j, given[j], column) for j, column in enumerate(columns)]
        columns = [replace(column, role=role) for column, role in zip(columns, roles, strict=True)]
    passed = listed((f"{origin.place} {row.line} {_shown(row)}" for row in sorted(body.passed)), 4)
    notes = [f"Passed over as not data: {passed}."] if passed else []
    if all(map(numeral, names)):
        notes.append(f"The numbers {quoted(', '.join(names))} were read as the columns' names, not as a row of data.")
    if header and not given[-1] and columns[-1].role == "plain":
        notes.append("The header has no name for the last column. If it is the first that has none, add one for it.")
    return DataTable(tuple(columns), lines, origin.place, named=bool(header), notes=tuple(notes))


def _is_sparse(column: DataColumn) -> bool:
    return 2 * column.missing > len(column.values)


def _role(j: int, header: str, column: DataColumn) -> ColumnRole:
    if not header and _is_sparse(column):
        return "aside"
    return "row names" if (j == 0 and header in _ROW_NAME_HEADERS) or _OLD_INDEX.fullmatch(header) else "plain"
