"""CSV, TSV, space-aligned text and cells pasted from a spreadsheet."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from svmstudio.core.errors import DataError
from svmstudio.files.phrases import quoted
from svmstudio.files.readers.limits import Progress, check_shape
from svmstudio.files.readers.parsing.cells import cleaned, numeral
from svmstudio.files.readers.parsing.columns import CellSource
from svmstudio.files.readers.parsing.grid import RowOrigin, table_of
from svmstudio.files.readers.parsing.layout import TextRow, is_comment
from svmstudio.files.readers.parsing.text import reporting
from svmstudio.files.readers.table import DataTable, DecimalMark

Lines = Iterable[tuple[int, str]]
Splitter = Callable[[Lines], Iterator[TextRow]]

_SAMPLE_LINES = 200
_SAMPLE_CHARACTERS = 200_000
_CELLS_TO_JUDGE = 12
_SOURCES: dict[str, CellSource] = {",": "commas", ";": "semicolons", " ": "spaces"}
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*', re.IGNORECASE)
_ONE_CELL = re.compile(r'"(?=.*[,;\t])(?:[^"]++|"")*+"')
_WORD = re.compile(r'"([^"]*)"(?!\S)|(\S+)')
_WIDE_GAP = re.compile(r"\s{2,}|\t")
_UNSPLIT = re.compile(r"\t|\d ?[,;|]|[,;|] ?[-+]?\d|^[-+.\deE]+(?: +[-+.\deE]+)+$")
# Spaces occur inside the cells of other layouts, so they have to explain a file clearly better to be chosen.
_DOUBT_OF_SPACES = 0.8


def read(lines: list[str], decimal: DecimalMark | None, progress: Progress) -> DataTable:
    if hint := _EXCEL_HINT.fullmatch(lines[0].strip(" ")):
        lines = ["", *lines[1:]]
    if all(_ONE_CELL.fullmatch(line) for _, line in _sample(lines)):
        # A spreadsheet that did not know the delimiter took each line for one cell, and saved it in quotes.
        lines = [line[1:-1].replace('""', '"') if _ONE_CELL.fullmatch(line) else line for line in lines]
    delimiter, splitter = _choose(_sample(lines), hint[1] if hint else None)
    if delimiter != ";":
        # MATLAB's way to end a row, or a spreadsheet's empty cells. Either would become part of the label.
        lines = [line.rstrip("; ") for line in lines]
    _check_size(lines, delimiter)
    return table_of(
        splitter(reporting(lines, progress)), RowOrigin(_SOURCES.get(delimiter, "other"), decimal, progress)
    )


def _check_size(lines: list[str], delimiter: str) -> None:
    """Refuse a file that is clearly past a limit, ten times sooner than splitting it would find that out."""
    plain = [line for line in lines if line.strip(delimiter) and '"' not in line and "#" not in line]
    rows = len(plain) - _SAMPLE_LINES
    if rows > 0:
        check_shape(rows, 1 if delimiter == " " else min(line.count(delimiter) for line in plain[_SAMPLE_LINES:]) + 1)


def _sample(lines: list[str]) -> list[tuple[int, str]]:
    plain = ((number, line) for number, line in enumerate(lines, 1) if line.strip() and not is_comment([line]))
    sample = list(islice(plain, _SAMPLE_LINES))
    longest = max((len(line) for _, line in sample), default=1)
    return sample[: max(_SAMPLE_CHARACTERS // longest, 5)]


def _choose(sample: list[tuple[int, str]], hint: str | None) -> tuple[str, Splitter]:
    """Return the delimiter that gives the most regular table, and a splitter for it. Ties go to the earlier."""
    widths = Counter(len(row.cells) for row in _split_at_spaces(0, sample))
    splitters: list[tuple[str, Splitter]] = [(d, partial(_split_at, d)) for d in "\t;|,"]
    splitters += [
        ("\t", _split_at_tab_runs),
        (" ", partial(_split_at_spaces, max(widths, key=widths.__getitem__, default=0))),
    ]
    splitters = [pair for pair in splitters if pair[0] == hint] or splitters
    scores = [_regularity(split(sample)) * (_DOUBT_OF_SPACES if d == " " else 1) for d, split in splitters]
    return splitters[scores.index(max(scores))]


def _regularity(rows: Iterator[TextRow]) -> float:
    """Return the share of rows that have the usual width, times the share of their cells that look whole."""
    split: list[list[str]] = []
    # The rows before a fault still tell which delimiter was meant, and the real pass reports the fault.
    with suppress(DataError):
        for row in rows:
            split.append(row.cells)
    widths = Counter(len(cells) for cells in split if len(cells) > 1)
    if not widths:
        return 0.0
    width, count = widths.most_common(1)[0]
    cells = [cell.strip() for row in split if len(row) == width for cell in row[:_CELLS_TO_JUDGE] if cell.strip()]
    unsplit = sum(bool(_UNSPLIT.search(cell)) and not numeral(cleaned(cell)) for cell in cells)
    return count / len(split) * (1 - 0.75 * unsplit / max(len(cells), 1))


def _split_at(delimiter: str, lines: Lines) -> Iterator[TextRow]:
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        for number, line in lines:
            # A quotation mark in a comment opens no cell.
            plain = line.replace('"', "") if not taken and line.startswith("# ") else line
            taken.append((number, line))
            yield plain + "\n"

    try:
        for cells in csv.reader(feed(), delimiter=delimiter, skipinitialspace=True):
            if len(taken) > 1 and any(_is_whole_row(line, delimiter, taken[0][1]) for _, line in taken[1:]):
                raise _unclosed(*taken[0])
            yield TextRow(taken[0][0], cells)
            taken.clear()
    except csv.Error:
        raise _unclosed(*taken[0]) from None


def _is_whole_row(line: str, delimiter: str, first: str) -> bool:
    """Return whether a line inside quotes is really a row of its own, which a stray quotation mark swallowed."""
    cells = line.split(delimiter)
    return '"' not in line and len(cells) == first.count(delimiter) + 1 > 1 and any(numeral(c.strip()) for c in cells)


def _unclosed(number: int, line: str) -> DataError:
    return DataError(f"Line {number} has a quotation mark that is not closed, or a cell far too long: {quoted(line)}.")


def _split_at_tab_runs(lines: Lines) -> Iterator[TextRow]:
    """Split text that was lined up by eye, with as many tabs as it took."""
    return (TextRow(number, [cell for cell in line.split("\t") if cell.strip()]) for number, line in lines)


def _split_at_spaces(width: int, lines: Lines) -> Iterator[TextRow]:
    """Split at any spaces, or only at wide gaps where that gives the usual width: a name may be two words."""
    for number, line in lines:
        cells = [word or inner for inner, word in _WORD.findall(line)] if '"' in line else line.split()
        if len(cells) > width and len(wide := _WIDE_GAP.split(line.strip())) == width:
            cells = wide
        yield TextRow(number, cells)
