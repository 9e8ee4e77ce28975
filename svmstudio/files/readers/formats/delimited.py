"""CSV, TSV, space-aligned text and cells pasted from a spreadsheet."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from svmstudio.core.errors import DataError
from svmstudio.core.phrases import quoted
from svmstudio.files.readers.formats import text_lines
from svmstudio.files.readers.limits import Progress, check_shape
from svmstudio.files.readers.parsing.cells import cleaned, numeral
from svmstudio.files.readers.parsing.columns import CellSource
from svmstudio.files.readers.parsing.comments import is_remark, looks_like_comment
from svmstudio.files.readers.parsing.layout import TextRow
from svmstudio.files.readers.parsing.prose_lines import TabbedProse, are_lone_sentences, are_quotes_closed
from svmstudio.files.readers.parsing.rows import RowOrigin, table_of_rows
from svmstudio.files.readers.parsing.text import numbered_lines
from svmstudio.files.readers.prose import is_sentence
from svmstudio.files.readers.table import DataTable, ReadOptions

Lines = Iterable[tuple[int, str]]
"""Lines with their numbers."""
Splitter = Callable[[Lines], Iterator[TextRow]]

_SAMPLE_LINES = 200
_SAMPLE_CHARACTERS = 200_000
_CELLS_TO_JUDGE = 12
_SOURCES: dict[str, CellSource] = {",": "commas", ";": "semicolons", " ": "spaces"}
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*', re.IGNORECASE)
_QUOTED_LINE = re.compile(r'"(?=.*[,;\t])(?:[^"]++|"")*+"')
# A cell in well-formed quotes. The last may be cut short by the end of the sample.
_QUOTED_CELL = re.compile(r'(?<![^\t;|,\n]) *+"(?:[^"]++|"")*+(?:"(?![^\t;|,\n])|(?P<open>\Z))')
_WORD = re.compile(r'"([^"]*)"(?!\S)|(\S+)')
_WIDE_GAP = re.compile(r"\s{2,}|\t")
# A cell that looks like several: it has a tab, a delimiter beside a digit, or numbers with spaces between them.
_UNSPLIT = re.compile(r"\t|\d ?[,;|]|[,;|] ?[-+]?\d|^[-+.\deE]+(?: +[-+.\deE]+)+$")
# Spaces occur inside the cells of other layouts, so they have to explain a file clearly better to be chosen.
_WEIGHT_OF_SPACES = 0.8
# Sentences that split no more regularly than this are texts, not rows of cells.
_LEAST_REGULARITY = 0.7


def recognises(lines: list[str]) -> bool:
    """Return True: any text can be split into cells, and `read` explains why one holds no table."""
    return True


def read(lines: list[str], options: ReadOptions, progress: Progress) -> DataTable:
    if options.is_text_a_line:
        return text_lines.read(lines, options, progress)
    if hint := _EXCEL_HINT.fullmatch(lines[0].strip(" ")):
        lines = ["", *lines[1:]]
    if all(_QUOTED_LINE.fullmatch(line) for _, line in _sample(lines)):
        # A spreadsheet that did not know the delimiter took each line for one cell, and saved it in quotes.
        lines = [line[1:-1].replace('""', '"') if _QUOTED_LINE.fullmatch(line) else line for line in lines]
    sample = _sample(lines)
    delimiter, splitter = _choose_delimiter(sample, hint[1] if hint else None, lines)
    if are_lone_sentences([line for _, line in sample]) and _regularity(splitter(sample)) < _LEAST_REGULARITY:
        return text_lines.read(lines, options, progress)
    if delimiter != ";":
        # A final semicolon ends a row in MATLAB, or is a spreadsheet's empty cell. It would become part of the label.
        lines = [line.rstrip("; ") for line in lines]
    _check_size(lines, delimiter)
    origin = RowOrigin(_SOURCES.get(delimiter, "other"), options, progress)
    return table_of_rows(splitter(numbered_lines(lines, progress)), origin)


def _check_size(lines: list[str], delimiter: str) -> None:
    """Refuse a file that is clearly past a limit, ten times sooner than splitting it would find that out."""
    plain = [line for line in lines if line.strip(delimiter) and '"' not in line and "#" not in line]
    # The first lines may be titles, which are not rows and may be narrower.
    if rows := plain[_SAMPLE_LINES:]:
        width = 1 if delimiter == " " else min(line.count(delimiter) for line in rows) + 1
        check_shape(len(rows), width)


def _sample(lines: list[str]) -> list[tuple[int, str]]:
    """Return the first lines that are not blank or comments, with their numbers. Of long lines it takes fewer."""
    sample = _first_lines(lines, looks_like_comment)
    if len(sample) < 2:
        # Every row may begin with a mark, as in `#1` and `#ff0000`.
        sample = _first_lines(lines, is_remark)
    longest = max((len(line) for _, line in sample), default=1)
    return sample[: max(_SAMPLE_CHARACTERS // longest, 5)]


def _first_lines(lines: list[str], is_skipped: Callable[[list[str]], bool]) -> list[tuple[int, str]]:
    kept = ((number, line) for number, line in enumerate(lines, 1) if line.strip() and not is_skipped([line]))
    return list(islice(kept, _SAMPLE_LINES))


def _choose_delimiter(sample: list[tuple[int, str]], hint: str | None, lines: list[str]) -> tuple[str, Splitter]:
    """Return the delimiter that gives the most regular table, and a splitter for it.

    One that occurs only within quoted cells is chosen only if no other splits the lines. Ties go to the one under which
    the quotes are well formed for longer, and then to the earlier.
    """
    widths = Counter(len(row.cells) for row in _split_at_spaces(0, sample))
    usual_width = max(widths, key=widths.__getitem__, default=0)
    candidates: list[tuple[str, Splitter]] = [(delimiter, partial(_split_at, delimiter)) for delimiter in "\t;|,"]
    candidates += [("\t", _split_at_tab_runs), (" ", partial(_split_at_spaces, usual_width))]
    if (prose := TabbedProse([line for _, line in sample])).describes(lines):
        candidates.insert(0, ("\t", prose.split))
    hinted = [(delimiter, splitter) for delimiter, splitter in candidates if delimiter == hint]
    only_quoted = _only_in_quoted_cells(lines, sample[-1][0] if sample else 0)

    def score(candidate: tuple[str, Splitter]) -> tuple[bool, float, int]:
        delimiter, splitter = candidate
        regularity = _regularity(splitter(sample)) * (_WEIGHT_OF_SPACES if delimiter == " " else 1)
        well_quoted = _well_quoted_lines(delimiter, sample) if regularity and delimiter != " " else 0
        return regularity > 0 and delimiter not in only_quoted, regularity, well_quoted

    return max(hinted or candidates, key=score)


def _well_quoted_lines(delimiter: str, sample: list[tuple[int, str]]) -> int:
    """Return how many lines are read with this delimiter before a quotation mark turns out not to be closed."""
    unread = iter(sample)
    with suppress(DataError):
        list(_split_at(delimiter, unread))
    return len(sample) - len(list(unread))


def _only_in_quoted_cells(lines: list[str], count: int) -> set[str]:
    """Return the characters that the first lines have only within quoted cells, such as the tabs of e-mails."""
    text = "\n".join(lines[:count])
    is_cut_short = any(line.strip() for line in islice(lines, count, None))
    outside = _QUOTED_CELL.sub(lambda cell: "" if is_cut_short or cell["open"] is None else cell[0], text)
    # Splitting at spaces also splits at tabs.
    return set(text) - set(outside) - ({" "} if "\t" in outside else set())


def _regularity(rows: Iterator[TextRow]) -> float:
    """Return the share of rows that have the usual width, times a penalty for cells that still hold delimiters."""
    split: list[list[str]] = []
    # The rows before an error still tell which delimiter was meant. Splitting the whole file reports the error.
    with suppress(DataError):
        for row in rows:
            split.append(row.cells)
    widths = Counter(len(cells) for cells in split if len(cells) > 1)
    if not widths:
        return 0.0
    width, count = widths.most_common(1)[0]
    cells = [cell.strip() for row in split if len(row) == width for cell in row[:_CELLS_TO_JUDGE] if cell.strip()]
    return count / len(split) * (1 - 0.75 * sum(map(_looks_unsplit, cells)) / max(len(cells), 1))


def _looks_unsplit(cell: str) -> bool:
    """A sentence may have a number beside a comma, but seldom a tab."""
    return bool(_UNSPLIT.search(cell)) and not numeral(cleaned(cell)) and ("\t" in cell or not is_sentence(cell))


def _split_at(delimiter: str, lines: Lines) -> Iterator[TextRow]:
    """Split by the rules of CSV, under which a quoted cell may span several lines."""
    lines_of_row: list[tuple[int, str]] = []

    def recorded_lines() -> Iterator[str]:
        for number, line in lines:
            # A quotation mark in a comment opens no cell.
            text = line.replace('"', "") if not lines_of_row and line.startswith("# ") else line
            lines_of_row.append((number, line))
            yield text + "\n"

    try:
        for cells in csv.reader(recorded_lines(), delimiter=delimiter, skipinitialspace=True):
            number, first = lines_of_row[0]
            if len(lines_of_row) > 1 and _has_open_quote([line for _, line in lines_of_row], cells, delimiter):
                raise _unclosed_quote_error(number, first)
            yield TextRow(number, cells)
            lines_of_row.clear()
    except csv.Error:
        raise _unclosed_quote_error(*lines_of_row[0]) from None


def _has_open_quote(lines: list[str], cells: list[str], delimiter: str) -> bool:
    """Return whether a row goes on over these lines only because a quotation mark was not closed."""
    if any("\n" in cell and is_sentence(cell) for cell in cells):
        return not are_quotes_closed(lines, delimiter)
    return any(_is_whole_row(line, delimiter, lines[0]) for line in lines[1:])


def _is_whole_row(line: str, delimiter: str, first_line: str) -> bool:
    """Return whether a line inside quotes is really a row of its own, after a quotation mark that was not closed."""
    cells = line.split(delimiter)
    has_full_width = len(cells) > 1 and len(cells) == first_line.count(delimiter) + 1
    return '"' not in line and has_full_width and any(numeral(cell.strip()) for cell in cells)


def _unclosed_quote_error(number: int, line: str) -> DataError:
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
