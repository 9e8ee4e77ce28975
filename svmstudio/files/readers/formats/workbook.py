"""Excel and OpenDocument workbooks."""

import io
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, cast

from svmstudio.core.errors import DataError
from svmstudio.core.numbers import number_text
from svmstudio.core.phrases import listed, quoted
from svmstudio.files.readers.formats.workbook_limits import check_archive
from svmstudio.files.readers.library_errors import READABLE_WORKBOOK, cancellable, refusing_damaged
from svmstudio.files.readers.limits import Progress, check_bytes, check_shape
from svmstudio.files.readers.parsing.columns import CELL_END
from svmstudio.files.readers.parsing.layout import TextRow
from svmstudio.files.readers.parsing.rows import SPLITTING_SHARE, RowOrigin, table_of_rows
from svmstudio.files.readers.table import DataTable, ReadOptions

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

_CellRange = tuple[tuple[int, int], tuple[int, int]]
"""The top left and the bottom right cell, each as a row and a column."""

ZIP_SIGNATURE = b"PK\x03\x04"

_XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
# A sheet with fewer rows may be a cover page, so the later sheets are tried too.
_ROWS_OF_REAL_DATA = 10
_ROWS_PER_REPORT = 100


def recognises(content: bytes) -> bool:
    return content.startswith((ZIP_SIGNATURE, _XLS_SIGNATURE))


@refusing_damaged(READABLE_WORKBOOK)
def read(content: bytes, options: ReadOptions, progress: Progress) -> DataTable:
    """Return the chosen sheet, or else the first that holds a table of numbers."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    progress = cancellable(progress)
    if zipfile.is_zipfile(io.BytesIO(content)):
        check_archive(content, progress)
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = tuple(sheet.name for sheet in sheets)
    origin = RowOrigin("workbook", options, progress)
    if options.sheet is not None:
        return _read_sheet(book, sheet_named(options.sheet, names), names, origin)
    tables: list[DataTable] = []
    refusals: list[DataError] = []
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    for name in visible or names:
        try:
            tables.append(_read_sheet(book, name, names, origin))
        except DataError as refusal:
            if _load(book, name)[0].height >= _ROWS_OF_REAL_DATA:
                raise
            refusals.append(refusal)
        else:
            if _count_of_numbers(tables[-1]) and len(tables[-1]) >= _ROWS_OF_REAL_DATA:
                break
    if not tables:
        raise refusals[0] if refusals else DataError("The workbook has no sheet of cells.")
    return max(tables, key=_count_of_numbers)


def sheet_named(wanted: str, names: tuple[str, ...]) -> str:
    """Return the sheet that has this name, or this number from 1."""
    by_key = {str(number): name for number, name in enumerate(names, 1)}
    by_key |= {name.casefold(): name for name in names} | {name: name for name in names}
    if found := by_key.get(wanted) or by_key.get(wanted.casefold()):
        return found
    raise DataError(f"There is no sheet {quoted(wanted)}. Choose from {listed(map(quoted, names))}.")


def _count_of_numbers(table: DataTable) -> int:
    """Return how many cells hold numbers, or 0 for a single column, which cannot be both a label and a feature."""
    numeric = [column for column in table.columns if column.kind == "number"]
    return sum(len(table) - column.missing_count for column in numeric) if len(table.columns) > 1 else 0


def _load(book: "CalamineWorkbook", name: str) -> tuple["CalamineSheet", list[_CellRange]]:
    """Return the sheet and its merged cells, which the library does not report for OpenDocument."""
    from python_calamine import MergedCellsNotSupported

    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        return book.get_sheet_by_name(name, load_merged_cells=False), []
    return sheet, sheet.merged_cell_ranges


def _read_sheet(book: "CalamineWorkbook", name: str, names: tuple[str, ...], origin: RowOrigin) -> DataTable:
    sheet, merged = _load(book, name)
    check_shape(sheet.height - 1, sheet.width, f"Sheet {quoted(name)}")
    return replace(table_of_rows(_rows(sheet, merged, origin.progress), origin), sheets=names, sheet=name)


def _rows(sheet: "CalamineSheet", merged: list[_CellRange], progress: Progress) -> Iterator[TextRow]:
    if sheet.end is None:
        return
    last_row, last_column = sheet.end
    # A cell that is merged downwards, such as a class beside its rows, belongs to each of them. For each row, this
    # holds the merges that start there: the column as a negative index, and the bottom row.
    merges_by_top: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, _) in merged:
        if bottom > top and last_column - sheet.width < left <= last_column:
            merges_by_top.setdefault(top, []).append((left - last_column - 1, bottom))
    open_merges: dict[int, tuple[str, int]] = {}
    copied_characters = 0
    for row, values in enumerate(sheet.iter_rows(preserve_errors=True)):
        if row % _ROWS_PER_REPORT == 0:
            progress(SPLITTING_SHARE * row / (last_row + 1))
        cells = list(map(_cell_text, cast(list[object], values)))
        for column, (text, bottom) in open_merges.items():
            if row <= bottom:
                cells[column] = text
                copied_characters += len(text)
                check_bytes(copied_characters)
        for column, bottom in merges_by_top.get(row, ()):
            open_merges[column] = (cells[column], bottom)
        yield TextRow(row + 1, cells)


def _cell_text(value: object) -> str:
    if type(value) is float:
        # With an exponent, the point of a stored number cannot be taken for a separator of thousands.
        text = number_text(value)
        return f"{text}e0" if "." in text and "e" not in text else text
    # An error cell keeps its spelling, such as #DIV/0!, in `value`.
    return str(getattr(value, "value", value)).replace(CELL_END, "")
