"""Excel and OpenDocument workbooks."""

import io
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, cast

from svmstudio.core.errors import DataError
from svmstudio.files.phrases import listed, number_text, quoted
from svmstudio.files.readers.formats.workbook_limits import check_archive
from svmstudio.files.readers.limits import Progress, check_bytes, check_shape
from svmstudio.files.readers.parsing.columns import CELL_END
from svmstudio.files.readers.parsing.grid import SPLITTING_SHARE, RowOrigin, table_of
from svmstudio.files.readers.parsing.layout import TextRow
from svmstudio.files.readers.table import DataTable, ReadOptions

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

_Range = tuple[tuple[int, int], tuple[int, int]]

# A sheet with fewer rows may be a cover page, so the later sheets get a chance.
_ROWS_OF_REAL_DATA = 10
_ROWS_PER_REPORT = 100


def read(content: bytes, reading: ReadOptions, progress: Progress) -> DataTable:
    """Return the chosen sheet, or else the first that holds a table of numbers."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    if zipfile.is_zipfile(io.BytesIO(content)):
        check_archive(content, progress)
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = tuple(sheet.name for sheet in sheets)
    origin = RowOrigin("workbook", reading.decimal, progress)
    if reading.sheet is not None:
        return _read_sheet(book, sheet_named(reading.sheet, names), names, origin)
    tables: list[DataTable] = []
    refusals: list[DataError] = []
    for name in [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible] or names:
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
    numeric = [column for column in table.columns if column.kind == "number"]
    return sum(len(table) - column.missing for column in numeric) if len(table.columns) > 1 else 0


def _load(book: "CalamineWorkbook", name: str) -> tuple["CalamineSheet", list[_Range]]:
    """Return the sheet and its merged cells, which the library does not tell of in OpenDocument."""
    from python_calamine import MergedCellsNotSupported

    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        return book.get_sheet_by_name(name, load_merged_cells=False), []
    return sheet, sheet.merged_cell_ranges


def _read_sheet(book: "CalamineWorkbook", name: str, names: tuple[str, ...], origin: RowOrigin) -> DataTable:
    sheet, merged = _load(book, name)
    check_shape(sheet.height - 1, sheet.width, f"Sheet {quoted(name)}")
    return replace(table_of(_rows(sheet, merged, origin.progress), origin), sheets=names, sheet=name)


def _rows(sheet: "CalamineSheet", merged: list[_Range], progress: Progress) -> Iterator[TextRow]:
    if sheet.end is None:
        return
    merges: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, _) in merged:
        if bottom > top and sheet.end[1] - sheet.width < left <= sheet.end[1]:
            merges.setdefault(top, []).append((left - sheet.end[1] - 1, bottom))
    # A cell that is merged downwards, such as a class beside its rows, belongs to each of them.
    carried: dict[int, tuple[str, int]] = {}
    copied = 0
    for row, values in enumerate(sheet.iter_rows(preserve_errors=True)):
        if row % _ROWS_PER_REPORT == 0:
            progress(SPLITTING_SHARE * row / (sheet.end[0] + 1))
        cells = list(map(_text, cast(list[object], values)))
        for column, (text, bottom) in carried.items():
            if row <= bottom:
                cells[column] = text
                check_bytes(copied := copied + len(text))
        for column, bottom in merges.get(row, ()):
            carried[column] = cells[column], bottom
        yield TextRow(row + 1, cells)


def _text(value: object) -> str:
    if type(value) is float:
        # An exponent marks a true number, whose point cannot be taken for a separator of thousands.
        text = number_text(value)
        return f"{text}e0" if "." in text and "e" not in text else text
    # An error cell keeps its spelling, such as #DIV/0!, in `value`.
    return str(getattr(value, "value", value)).replace(CELL_END, "")
