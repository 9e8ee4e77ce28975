"""A table as it goes into a user's report, in no particular format."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol

from svmstudio.core.arithmetic import parse
from svmstudio.core.errors import SettingError
from svmstudio.core.numbers import show

BARE_NUMBER = re.compile(r"[+−-]?[\d./]+(e[−-]?\d+)?")


@dataclass(frozen=True)
class ShownNumber:
    """A number with the text that the window shows for it, such as "96.5%" or "1/8". A spreadsheet gets the value."""

    value: float
    text: str


ReportCell = str | int | float | ShownNumber | None
"""A string always stays text, even "007" or "=A1". None and NaN are empty cells."""


class ReportRows(Protocol):
    """A list of rows, or anything else that can be counted and read through again and again."""

    def __len__(self) -> int: ...

    def __iter__(self) -> Iterator[Sequence[ReportCell]]: ...


@dataclass(frozen=True)
class RowsOnDemand:
    """Rows that are made only when they are read, so that a long table costs nothing until then."""

    count: int
    cells: Callable[[int], Sequence[ReportCell]]

    def __len__(self) -> int:
        return self.count

    def __iter__(self) -> Iterator[Sequence[ReportCell]]:
        return map(self.cells, range(self.count))


@dataclass(frozen=True)
class ReportTable:
    title: str
    """What the table holds. For a further view, the name of its model is added when it is copied."""
    header: Sequence[str]
    rows: ReportRows

    @property
    def cell_count(self) -> int:
        return len(self.header) * len(self.rows)


def plain_cell(cell: ReportCell) -> str | ShownNumber:
    """Return the cell as text, or as a finite number with its text."""
    if cell is None or isinstance(cell, str):
        return cell or ""
    if not isinstance(cell, ShownNumber):
        cell = ShownNumber(cell, show(cell) if isinstance(cell, float) else str(cell).replace("-", "−"))
    if math.isnan(cell.value):
        return ""
    return cell if math.isfinite(cell.value) else cell.text


def cell_text(cell: ReportCell) -> str:
    """Return what the window shows in this cell. An empty number is a dash."""
    plain = plain_cell(cell)
    if isinstance(plain, ShownNumber):
        return plain.text
    return plain if isinstance(cell, str) else plain or show(None)


def shown_cell(text: str) -> ReportCell:
    """Return one of our own texts, as a number if it is one. Never pass a user's text."""
    if BARE_NUMBER.fullmatch(digits := re.sub(r"(?<=\d),(?=\d{3})", "", text)):
        with suppress(SettingError):
            return ShownNumber(parse(digits), text)
    return text
