"""Any table as cells for a spreadsheet or a word processor, as Markdown, as LaTeX, and as a file."""

import html
import json
from collections.abc import Sequence
from pathlib import Path

from svmstudio.analysis.report_table import BARE_NUMBER, ReportTable, ShownNumber, plain_cell
from svmstudio.core.numbers import number_text
from svmstudio.files.atomic import write_atomically
from svmstudio.files.writers import latex, markdown
from svmstudio.files.writers.csv_table import Cell, csv_text, text_cell, write_csv

TABLE_KINDS = {"CSV table": ".csv", "Markdown table": ".md", "LaTeX table": ".tex"}
# Pasted numbers keep this many digits, which leaves out the rounding error in a value such as 0.08000000000000002.
PASTED_DIGITS = 12


def save_table(path: Path, table: ReportTable) -> None:
    """Save the table in the format that the file's name ends in, or else as CSV."""
    write = {".md": to_markdown_tables, ".tex": to_latex_tables}.get(path.suffix.lower())
    if write:
        write_atomically(path, write([table]).encode(errors="replace"))
    else:
        write_csv(path, table.header, ([*map(_exact_cell, row)] for row in _plain_rows(table)))


def to_tab_separated(tables: Sequence[ReportTable]) -> str:
    """Return the cells as the plain text that a spreadsheet pastes."""
    return "\n".join(
        csv_text(table.header, ([*map(_pasted_cell, row)] for row in _plain_rows(table)), tabs=True) for table in tables
    )


def to_html_tables(tables: Sequence[ReportTable]) -> str:
    """Return the cells as the HTML that Word and spreadsheets paste. Each says whether it is text or a number."""
    excel = 'xmlns:x="urn:schemas-microsoft-com:office:excel"'
    # A large table takes megabytes, and each copy of them pauses the window, so the pieces are joined only once.
    pieces = [f'<html {excel}><head><meta charset="utf-8"></head><body>']
    for index, table in enumerate(tables):
        if index:
            pieces.append("<br>")
        pieces += _html_pieces(table)
    return "".join([*pieces, "</body></html>"])


def to_markdown_tables(tables: Sequence[ReportTable]) -> str:
    parts = []
    for table in tables:
        rows = _plain_rows(table)
        cells = ([markdown.escape(cell if isinstance(cell, str) else cell.text) for cell in row] for row in rows)
        parts.append(markdown.pipe_table([*map(markdown.escape, table.header)], cells, _text_columns(rows)))
        if table.title:
            parts.append(f"Table: {markdown.escape(table.title)}")
    return "\n\n".join(parts) + "\n"


def to_latex_tables(tables: Sequence[ReportTable]) -> str:
    """Return a fragment for a document's body, with each table's title below it."""
    lines = [latex.package_comment(max(len(table.rows) for table in tables))]
    for table in tables:
        rows = _plain_rows(table)
        header = [*map(latex.escape, table.header)]
        cells = [[*map(_latex_cell, row)] for row in rows]
        lines += latex.centred_table(header, cells, _text_columns(rows), latex.escape(table.title))
    return "".join(f"{line}\n" for line in lines)


def _plain_rows(table: ReportTable) -> list[list[str | ShownNumber]]:
    return [[*map(plain_cell, row)] for row in table.rows]


def _text_columns(rows: list[list[str | ShownNumber]]) -> set[int]:
    """Return the columns that hold no number."""
    columns = enumerate(zip(*rows, strict=True))
    return {index for index, cells in columns if all(isinstance(cell, str) for cell in cells)}


def _exact_cell(cell: str | ShownNumber) -> Cell:
    return text_cell(cell) if isinstance(cell, str) else float(cell.value)


def _pasted_cell(cell: str | ShownNumber) -> Cell:
    return text_cell(" ".join(cell.split())) if isinstance(cell, str) else _pasted_value(cell)


def _pasted_value(number: ShownNumber) -> float:
    return float(f"{float(number.value):.{PASTED_DIGITS}g}")


def _html_pieces(table: ReportTable) -> list[str]:
    rows = _plain_rows(table)
    text_columns = _text_columns(rows)

    def html_row(cells: Sequence[str | ShownNumber], tag: str) -> str:
        sides = ("left" if index in text_columns else "right" for index in range(len(cells)))
        return f"<tr>{''.join(_html_cell(cell, tag, side) for cell, side in zip(cells, sides, strict=True))}</tr>"

    opening = '<table border="1" cellspacing="0" cellpadding="4" style="border-collapse:collapse">'
    return [opening, html_row(table.header, "th"), *(html_row(row, "td") for row in rows), "</table>"]


def _html_cell(cell: str | ShownNumber, tag: str, side: str) -> str:
    """Return a cell with the marks by which Excel, LibreOffice and Google Sheets, in that order, tell its type."""
    if isinstance(cell, str):
        text = cell
        typed = html.escape(json.dumps({"1": 2, "2": cell}))
        marks = rf'''style='mso-number-format:"\@"' sdnum="1033;0;@" data-sheets-value="{typed}"'''
    else:
        text = cell.text.replace("−", "-")
        value = number_text(_pasted_value(cell))
        marks = f"""x:num="{value}" sdval="{value}" sdnum="1033;" data-sheets-value='{{"1":3,"3":{value}}}'"""
    return f'<{tag} align="{side}" {marks}>{html.escape(text)}</{tag}>'


def _latex_cell(cell: str | ShownNumber) -> str:
    if isinstance(cell, str):
        return latex.escape(cell)
    if BARE_NUMBER.fullmatch(cell.text):
        return f"${latex.shown_number(cell.text)}$"
    return latex.escape(cell.text)
