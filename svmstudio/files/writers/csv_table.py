"""Tables as CSV, with exact numbers, and with text that a spreadsheet will not run as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from svmstudio.core.numbers import number_text
from svmstudio.files.atomic import write_atomically

Cell = str | int | float | None

# A spreadsheet would run these as formulas unless they follow an apostrophe. Text that already has one gets
# another, so that taking one apostrophe off always gives the original.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


class WrittenNumber(str):
    """A number whose spelling matters, such as the telephone number +4915. It is not marked as text."""


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """Save the table atomically. Pass numbers as numbers: a string such as "-1" is marked as text."""
    write_atomically(path, csv_bytes(csv_text(header, rows)))


def csv_bytes(text: str) -> bytes:
    # Excel takes a file without the byte-order mark for a legacy code page.
    return text.encode("utf-8-sig", errors="replace")


def csv_text(header: Sequence[str], rows: Iterable[Sequence[Cell]], *, tabs: bool = False) -> str:
    text = io.StringIO()
    writer = csv.writer(text, csv.excel_tab, lineterminator="\n") if tabs else csv.writer(text)
    writer.writerow(map(_cell, header))
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def text_cell(text: str) -> Cell:
    """Return a name such as "-1" as the number that it is, so that it is not marked as text."""
    try:
        number = float(text)
    except ValueError:
        return text
    return number if number_text(number) == text else text


def _cell(cell: Cell) -> Cell:
    if isinstance(cell, str):
        return f"'{cell}" if _FORMULA.match(cell) and not isinstance(cell, WrittenNumber) else cell
    return number_text(cell) if isinstance(cell, float) else cell
