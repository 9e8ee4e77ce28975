"""From rows of text cells, out of a text file or a workbook, to a DataTable."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, tee
from typing import Literal

import numpy as np

from svmstudio.core.arrays import Indices
from svmstudio.core.errors import DataError
from svmstudio.core.phrases import listed, quoted
from svmstudio.core.source_rows import ColumnRole
from svmstudio.files.readers.limits import Progress, check_shape
from svmstudio.files.readers.parsing import orange
from svmstudio.files.readers.parsing.cells import cleaned, numeral, padded
from svmstudio.files.readers.parsing.columns import (
    CELL_END,
    CellSource,
    ColumnContext,
    DeclaredKind,
    parse_column,
    prose_column,
    proven_marks,
)
from svmstudio.files.readers.parsing.comments import CommentRule
from svmstudio.files.readers.parsing.layout import RowProfile, TextRow
from svmstudio.files.readers.parsing.row_filter import RowFilter, filled_width, quoted_row
from svmstudio.files.readers.prose import TEXT_NAME, are_phrases
from svmstudio.files.readers.table import DataColumn, DataTable, ReadOptions, column_names, default_names

SPLITTING_SHARE = 0.5
"""The part of a read's progress that goes to splitting rows. The rest goes to parsing columns."""
HEAD_ROWS = 200
"""The layout is learnt from at most so many rows."""

_HEAD_CELLS = 20_000
_FEWEST_HEAD_ROWS = 20
_NARROW_COLUMNS = 3
_BATCH_CELLS = 100_000
_ROW_NAME_HEADERS = ("", "#", "row.names", "rownames")
# Each time that pandas reads a table and saves it again, its index gains one more column with such a name.
_PANDAS_INDEX = re.compile(r"Unnamed: 0(\.\d+)*")


@dataclass(frozen=True)
class RowOrigin:
    """Where rows come from, how the user wants them read, and where to report progress."""

    source: CellSource
    options: ReadOptions
    progress: Progress

    @property
    def place(self) -> Literal["line", "row"]:
        return "row" if self.source == "workbook" else "line"


def table_of_rows(rows: Iterator[TextRow], origin: RowOrigin) -> DataTable:
    """Return the table among these rows. Whatever is passed over is listed in its notes."""
    first = list(islice(rows, orange.HEADER_ROWS))
    if declared := orange.header_of([row.cells for row in first]):
        row_filter = RowFilter(len(declared.names), len(declared.names), origin.place)
        body = _without_blank_rows(chain(first[declared.row_count :], rows))
        return _table_of_body(body, row_filter, declared.names, origin, declared.kinds, declared.roles)
    rows = _without_blank_rows(chain(first, rows))
    rows, preview = tee(rows)
    comments = CommentRule(row.cells for row in preview)
    # While it lives, the second iterator keeps every row that the first has passed.
    del preview
    head = _take_head(rows, comments)
    profile = RowProfile(head, comments, split_at_spaces=origin.source == "spaces")
    header = profile.find_header(head)
    named_width = filled_width(header.names or [])
    row_filter = RowFilter(max(profile.width, named_width), named_width or profile.width, origin.place, header.row)
    for row in head[: header.data_start]:
        if row is not header.row:
            row_filter.pass_over(row, profile)
    body = row_filter.without_comments(chain(head[header.data_start :], rows), comments)
    return _table_of_body(row_filter.without_footer(body, profile), row_filter, header.names, origin)


def join_columns(rows: Iterable[TextRow], width: int) -> tuple[Indices, list[str]]:
    """Return the line numbers of these rows, which all have this width, and each column's cells joined by CELL_END."""
    check_shape(1, width)
    lines: list[int] = []
    pieces: list[list[str]] = [[] for _ in range(width)]
    remaining = iter(rows)
    while batch := list(islice(remaining, max(_BATCH_CELLS // width, 50))):
        lines += [row.line for row in batch]
        check_shape(len(lines), width)
        batch_columns = zip(*(row.cells for row in batch), strict=True)
        for column_pieces, cells in zip(pieces, batch_columns, strict=True):
            column_pieces.append(CELL_END.join(cells))
    if not lines:
        raise DataError("There are no rows of data.")
    # Popping frees each column's pieces as soon as they are joined.
    joined = [CELL_END.join(pieces.pop()) for _ in range(width)]
    return np.array(lines, dtype=np.int64), joined[::-1]


def parse_columns(
    names: Sequence[str],
    joined: Sequence[str],
    kinds: Sequence[DeclaredKind],
    context: ColumnContext,
    progress: Progress,
) -> list[DataColumn]:
    """Parse each joined column, and report the progress through them."""
    columns = []
    for j, name in enumerate(names):
        progress(SPLITTING_SHARE + (1 - SPLITTING_SHARE) * j / len(names))
        columns.append(parse_column(name, joined[j], context, kinds[j]))
    return columns


def _without_blank_rows(rows: Iterable[TextRow]) -> Iterator[TextRow]:
    return (row for row in rows if "".join(row.cells).strip())


def _take_head(rows: Iterator[TextRow], comments: CommentRule) -> list[TextRow]:
    """Take enough rows to learn the layout from. Of a long run of comments, only the last could be a header."""
    head: list[TextRow] = []
    cell_count = 0
    for row in rows:
        check_shape(1, len(row.cells))
        if len(head) > _FEWEST_HEAD_ROWS and comments.matches(row.cells) and comments.matches(head[-1].cells):
            head.pop()
        head.append(row)
        cell_count += len(row.cells)
        if len(head) >= HEAD_ROWS or (cell_count > _HEAD_CELLS and len(head) > 2 * _FEWEST_HEAD_ROWS):
            break
    if all(comments.matches(row.cells) for row in head):
        raise DataError("It is empty: there are no rows of data.")
    return head


def _table_of_body(
    body: Iterable[TextRow],
    row_filter: RowFilter,
    header: list[str] | None,
    origin: RowOrigin,
    kinds: Sequence[DeclaredKind] = (),
    roles: Sequence[ColumnRole] = (),
) -> DataTable:
    """Return the table of these rows of data, without the blank columns at its two sides."""
    lines, joined = join_columns(row_filter.at_full_width(body), row_filter.width)
    given_names = padded(header or [], row_filter.width)
    occupied = [j for j, name in enumerate(given_names) if name or cleaned(joined[j].replace(CELL_END, ""))] or [0]
    span = slice(occupied[0], occupied[-1] + 1)
    given_names = given_names[span]
    joined = joined[span]
    options = origin.options
    context = ColumnContext(lines, origin.place, origin.source, options.decimal, proven_marks(joined), options.classes)
    names = column_names(given_names) if header else default_names(len(given_names))
    columns = parse_columns(names, joined, kinds[span] or [None] * len(names), context, origin.progress)
    if options.keeps_spelling:
        columns = [replace(column, written=cells) for column, cells in zip(columns, joined, strict=True)]
    if shortest := row_filter.shortest:
        # A row may stop short only of columns that most rows leave empty, such as notes.
        lacking = columns[max(len(shortest.cells) - span.start, 0) :]
        if not all(map(_is_mostly_missing, lacking)):
            raise row_filter.width_error(shortest, "Add what is missing, or write ? for a value that is not known.")
        if lacking and not given_names[-len(lacking)]:
            _check_no_text_is_split(columns[: -len(lacking)], lacking[0], context)
    if header:
        roles = roles[span] or [_role(j, given_names[j], column) for j, column in enumerate(columns)]
        columns = [column.with_role(role) for column, role in zip(columns, roles, strict=True)]
    if len(columns) == 2:
        columns = _as_labelled_texts(columns, joined, is_named=bool(header))
    passed_over = listed((f"{origin.place} {row.line} {quoted_row(row)}" for row in sorted(row_filter.passed_over)), 4)
    notes = [f"Passed over as not data: {passed_over}."] if passed_over else []
    if all(map(numeral, given_names)):
        notes.append(
            f"The numbers {quoted(', '.join(given_names))} were read as the columns' names, not as a row of data."
        )
    if header and not given_names[-1] and columns[-1].role == "plain":
        notes.append("The header has no name for the last column. If it is the first that has none, add one for it.")
    return DataTable(tuple(columns), lines, origin.place, named=bool(header), notes=tuple(notes))


def _as_labelled_texts(columns: list[DataColumn], joined: list[str], *, is_named: bool) -> list[DataColumn]:
    """Return two columns as texts and their labels, if that is what they look like, or else as they are."""
    for text, other in ((0, 1), (1, 0)):
        column = columns[text]
        label = columns[other]
        different = column.categories or ()
        has_phrases = column.role == "plain" and are_phrases(different, len(column.values) - column.missing_count)
        if has_phrases and len(different) > len(np.unique(label.values)):
            column = replace(prose_column(column.name, joined[text].split(CELL_END)), written=column.written)
        if column.role == "prose" and label.role == "plain":
            if not is_named:
                column = replace(column, name=TEXT_NAME)
                label = replace(label, name="label", role="label")
            return [label, column] if text else [column, label]
    return columns


def _check_no_text_is_split(usual: list[DataColumn], further: DataColumn, context: ColumnContext) -> None:
    """Refuse a narrow table of texts in which some rows have a further cell. Its text would lose its end."""
    rows = np.flatnonzero(~np.isnan(further.values))
    if rows.size and len(usual) <= _NARROW_COLUMNS and any(column.role == "prose" for column in usual):
        raise DataError(
            f"{context.place.capitalize()} {context.lines[rows[0]]} has a cell too many: "
            f"{quoted(further.text_of(further.values[rows[0]]))}. Put quotes around a text that has a separator in it."
        )


def _is_mostly_missing(column: DataColumn) -> bool:
    return 2 * column.missing_count > len(column.values)


def _role(index: int, given_name: str, column: DataColumn) -> ColumnRole:
    if not given_name and _is_mostly_missing(column):
        return "ignored"
    if (index == 0 and given_name in _ROW_NAME_HEADERS) or _PANDAS_INDEX.fullmatch(given_name):
        return "row names"
    return "plain"
