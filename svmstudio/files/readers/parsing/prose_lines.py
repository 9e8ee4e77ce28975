"""Splits lines of prose, in which a quotation mark or a comma is usually just part of a sentence."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from svmstudio.files.readers.parsing.layout import TextRow
from svmstudio.files.readers.prose import are_phrases, is_sentence

_QUOTED = r'"(?:[^"]++|"")*+"'
_QUOTED_CELL = re.compile(_QUOTED)
_TABBED_CELL = re.compile(rf"(?:^|\t)({_QUOTED}(?=\t|$)|[^\t]*+)")
_DELIMITERS = "\t;|,"
# In a table, at least this share of the lines have its delimiter.
_SHARE_WITH_DELIMITER = 0.8


class TabbedProse:
    """The layout of lines such as `spam<tab>"Free" prizes`, with a row on each line and a column of prose."""

    def __init__(self, sample: Sequence[str]) -> None:
        rows = [_TABBED_CELL.findall(line.rstrip("\t")) for line in sample]
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        # A text may hold tabs of its own, so of two widths that are as common, the smaller is the table's.
        self._width = max(sorted(widths), key=widths.__getitem__, default=0)
        full = [cells for cells in rows if len(cells) == self._width]
        columns = enumerate(zip(*full, strict=True))
        self._prose = [j for j, cells in columns if are_phrases(sorted(set(cells)), len(set(map(tuple, full))))]

    def describes(self, lines: Iterable[str]) -> bool:
        """Return whether the file has prose, and no cell in quotes that goes on over several lines."""
        return bool(self._prose) and all(line.count("\t") >= self._width - 1 for line in lines if '"' in line)

    def split(self, lines: Iterable[tuple[int, str]]) -> Iterator[TextRow]:
        """Split at tabs. Quotes count only around a whole cell, and spare tabs belong to a lone column of prose."""
        for number, line in lines:
            cells = _TABBED_CELL.findall(line.rstrip("\t")) if '"' in line else line.rstrip("\t").split("\t")
            spare = len(cells) - self._width
            if spare > 0 and self._width == 2 and len(self._prose) == 1:
                own = slice(self._prose[0], self._prose[0] + spare + 1)
                cells[own] = ["\t".join(cells[own])]
            cells += [""] * min(-spare, len(line) - len(line.rstrip("\t")))
            yield TextRow(number, list(map(unquoted, cells)))


def unquoted(cell: str) -> str:
    """Return the cell without the quotes of CSV, if they enclose all of it."""
    return cell[1:-1].replace('""', '"') if _QUOTED_CELL.fullmatch(cell) else cell


def are_lone_sentences(sample: Sequence[str]) -> bool:
    """Return whether the lines are sentences, with no delimiter that they share."""
    least = _SHARE_WITH_DELIMITER * len(sample)
    has_delimiter = any(sum(delimiter in line for line in sample) >= least for delimiter in _DELIMITERS)
    has_tabs = 2 * sum("\t" in line for line in sample) >= len(sample)
    return not (has_delimiter or has_tabs) and 2 * sum(map(is_sentence, sample)) > len(sample)


def are_quotes_closed(lines: Sequence[str], delimiter: str) -> bool:
    """Return whether each quoted cell of these lines ends where a cell may end."""
    try:
        list(csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True
