"""Where the table is among a file's rows: under which header, below what titles, above what totals."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import NamedTuple

from svmstudio.files.readers.parsing.cells import MISSING, MISTYPED_NUMBER, NO_NUMBER, cleaned, folded, numeral

_COMMENT = re.compile(r"\s*(?:#(?![\w/]+[!?]?\s*$)|%(?!\w)|//|```)")
_COMMENT_MARK = re.compile(r"^[#%]+ ?(?!of )")
_UNIT = re.compile(r"[(\[].*[)\]]|[kcmµn]?[gmslv]|%|°[cf]?|[$€£]|units?|years?|min|\w{1,3}/\w{1,3}", re.IGNORECASE)
_LABEL_NAMES = frozenset({"y", "class", "label", "target", "outcome"})
_ANY_SEPARATOR = re.compile(r"[\s,;|]+")
_TOTAL = re.compile(r"(grand )?totals?|sum|summe|gesamt")
_STATISTIC = re.compile(r"(sub)?totals?\b.*|mean|average|avg|median|min(imum)?|max(imum)?|count|n|sd|std\.? ?(dev)?")
_ROWS_TO_TRUST_A_PATTERN = 8
_END_COLUMNS = 40
_LEAST_SHARE_OF_DATA = 0.1
_MOST_CAPTIONS = 3


class TextRow(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class HeaderLocation:
    names: list[str] | None
    """One for each column as far as the header goes, or None if there is no header."""
    row: TextRow | None
    start: int
    """How many of the rows come before the data."""


def is_comment(cells: list[str]) -> bool:
    first = cells[0].lstrip()
    if not first.startswith(("#", "%", "/", "`")):
        return False
    return bool(_COMMENT.match(first)) or (first[0] in "#%" and first[1:2].islower() and not any(cells[1:]))


class RowProfile:
    """What a row of data looks like in this file, learnt from its first rows."""

    def __init__(self, head: list[TextRow], *, spaced: bool) -> None:
        self._spaced = spaced
        rows = [_abridged(row.cells) for row in head if not is_comment(row.cells)]
        several = [cells for cells in rows if sum(map(bool, cells)) > 1] or rows
        with_numbers = [cells for cells in several if any(map(numeral, cells))]
        likely = with_numbers if len(with_numbers) >= _LEAST_SHARE_OF_DATA * len(several) else several
        # Titles and headers come first, so the later rows are the typical ones.
        typical = likely[len(likely) // 3 :]
        self.width = Counter(map(len, reversed(typical))).most_common(1)[0][0]
        self._rows, self._different_rows = rows, set(map(tuple, rows))
        self._words = Counter((j, folded(cell)) for row in self._different_rows for j, cell in enumerate(row) if cell)
        self._body = list(zip(*(cells for cells in typical if len(cells) == self.width), strict=True))
        self._used = {j for j, cells in enumerate(self._body) if 2 * sum(map(bool, cells)) >= len(cells)}
        self._numeric = {j for j, cells in enumerate(self._body) if _are_numbers(cells)}

    def heading(self, head: list[TextRow]) -> HeaderLocation:
        """Return the header among these first rows, and where the data starts."""
        rows = [_abridged(row.cells) for row in head]
        plain = [i for i, row in enumerate(head) if not is_comment(row.cells)]
        full = [i for i in plain if self._is_full(rows[i]) or self._heads_row_names(rows[i])]
        start = next((i for i in full if self._is_data(rows[i])), len(head))
        if not self._numeric and full:
            # With no numbers to go by, only the first full row can be the header.
            start = min(start, full[0] + 1)
        candidates = {i: rows[i] if i in plain else self._uncommented(rows[i]) for i in range(start)}
        fitting = (i for i, cells in candidates.items() if self._names_most_columns(cells))
        best = max(fitting, key=lambda i: (self._rank(candidates[i]), i in plain, i), default=None)
        if best is None:
            while start - 1 in plain and len(rows[start - 1]) == self.width and self._is_data(rows[start - 1]):
                start -= 1
            return HeaderLocation(None, None, start if start < len(head) else 0)
        below = [i for i in plain if best < i < start]
        captions = list(takewhile(lambda i: self._is_caption(rows[i]), below))
        below = below[len(captions) :] if len(captions) <= _MOST_CAPTIONS else below
        start = below[0] if below else start
        names = list(map(cleaned, head[best].cells))
        names = names if best in plain else self._uncommented(names)
        # R's `write.table` writes no header cell for its row names.
        first = [cells[0] for cells in rows[start:] if len(cells) == self.width]
        if len(names) == self.width - 1 and names[-1] and self._are_row_names(first, names):
            names = ["", *names]
        return HeaderLocation(
            [names[0].removeprefix("#") if names[0][1:2].isalpha() else names[0], *names[1:]], head[best], start
        )

    def is_footer(self, row: TextRow) -> bool:
        """Return whether one of the last rows is a total or a remark."""
        cells = _abridged(row.cells)
        j, word = next(((j, folded(cell).rstrip(":")) for j, cell in enumerate(cells) if cell), (0, ""))
        gaps = any(k >= len(cells) or not cells[k] for k in self._used)
        if self._recurring(cells, j) or (not gaps and j not in self._numeric and self._tally(cells)[2]):
            return False
        if _TOTAL.fullmatch(word) or (_STATISTIC.fullmatch(word) and (gaps or j in self._numeric)):
            return True
        remark = self._is_caption(cells) and (sum(map(bool, cells)) == 1 or bool(self._tally(cells)[1]))
        return gaps and (remark or cells[j].endswith(":"))

    def is_unsplit_data(self, row: TextRow) -> bool:
        """Return whether what looks like a title or a remark is a row of data with other separators than the rest."""
        parts = _ANY_SEPARATOR.split(" ".join(row.cells).strip(), self.width)
        if is_comment(row.cells) or not sum(map(bool, row.cells)) < len(parts) == self.width:
            return False
        numbers, words, familiar = self._tally(_abridged(parts))
        return not words and numbers + familiar > 1

    def _is_full(self, cells: list[str]) -> bool:
        return 2 * sum(map(bool, cells)) > len(self._used)

    def _tally(self, cells: list[str]) -> tuple[int, list[str], int]:
        """Return the count of numbers and the words where numbers belong, and the count of familiar categories."""
        present = [j for j, cell in enumerate(cells) if cell.lower() not in NO_NUMBER or j not in self._numeric]
        in_numeric = [cells[j] for j in present if j in self._numeric]
        words = [cell for cell in in_numeric if not (numeral(cell) or MISTYPED_NUMBER.fullmatch(cell))]
        familiar = sum(self._recurring(cells, j) for j in present if j not in self._numeric)
        return len(in_numeric) - len(words), words, familiar

    def _recurring(self, cells: list[str], j: int) -> bool:
        """Return whether another row has the same word in this column."""
        return bool(cells[j]) and self._words[j, folded(cells[j])] > (tuple(cells) in self._different_rows)

    def _is_data(self, cells: list[str]) -> bool:
        numbers, words, familiar = self._tally(cells)
        if self._heads_row_names(cells):
            return False
        if not self._numeric:
            return 2 * familiar > len(self._used)
        if cells[0].endswith(":") or any(folded(word) in _LABEL_NAMES for word in words):
            return False
        if words and not numbers and any(folded(cell) in _LABEL_NAMES for cell in cells):
            return False
        if not familiar and self._are_numbered_names(cells):
            return False
        # A row with no words where numbers belong is data, even if all its numbers are missing.
        gaps_only = not words and any(j < len(cells) and cells[j].lower() in MISSING - {""} for j in self._numeric)
        return numbers > len(words) or gaps_only or (familiar > 0 and numbers + 1 >= len(words))

    def _heads_row_names(self, cells: list[str]) -> bool:
        """Return whether this is the first row, and is blank only above a column of row numbers or row names."""
        if cells != self._rows[0] or cells[0] or not all(cells[1:]) or len(cells) != self.width:
            return False
        # A first row with its first value missing looks the same, but then the numbers below do not rise.
        first = [row[0] for row in self._rows[1:]]
        rising = 0 not in self._numeric or first == sorted(first, key=lambda cell: (len(cell), cell))
        return (rising or bool(self._tally(cells)[1])) and self._are_row_names(first, [])

    def _is_caption(self, cells: list[str]) -> bool:
        """Return whether the row has words but nothing that data has: units, a rule, a remark."""
        numbers, _, familiar = self._tally(cells)
        return not numbers and not familiar and any(cell.lower() not in MISSING for cell in cells)

    def _are_numbered_names(self, cells: list[str]) -> bool:
        """Return whether the row names columns by numbers: pandas' 0, 1, 2, or years, or wavelengths."""
        columns = [j for j in sorted(self._numeric) if j < len(cells) and cells[j]]
        values = [found.value(".") for j in columns if (found := numeral(cells[j]))]
        if len(values) < 2 or not all(a < b for a, b in pairwise(values)):
            return False
        counting = [cells[j] for j in columns if cells[j].isdigit()] == [str(j - columns[0]) for j in columns]
        as_floats = all("." in cell for j in columns for cell in self._body[j])
        if len(self._body[0]) < _ROWS_TO_TRUST_A_PATTERN:
            # In a short table, only the two classes below can show that this row is not one of theirs.
            classes = {folded(row[-1]) for row in self._rows if len(row) == self.width and row != cells}
            if len(classes) != 2 or folded(cells[-1]) in classes:
                return False
            signs = counting and len(cells) > 2 and {name.removesuffix(".0") for name in classes} < {"-1", "0", "1"}
            return signs or folded(cells[-1]) in _LABEL_NAMES - {"y"}
        # A column of few values, such as the label, gives a header away by not holding this row's.
        strangers = [
            j
            for j in self._used
            if j < len(cells) and 4 * len(set(self._body[j])) <= len(self._body[j]) and not self._recurring(cells, j)
        ]
        if counting:
            return as_floats or max(self._used, default=0) in strangers
        return any(j not in self._numeric and cells[j].lower() not in NO_NUMBER for j in strangers)

    def _uncommented(self, cells: list[str]) -> list[str]:
        """Return the names in a header that is written as a comment, as NumPy does. None, if it is something else."""
        first = _COMMENT_MARK.sub("", cells[0])
        names = cells[1:] if not first and len(cells) > self.width else [first, *cells[1:]]
        if len(names) != self.width or self._is_data(names):
            return []
        # Between spaces, a lone mark begins a remark such as `# my data` far more often than it heads row numbers.
        numbered = folded(names[-1]) in _LABEL_NAMES and [row[0] for row in self._rows[:3]] == ["1", "2", "3"]
        return [] if self._spaced and not names[0] and not numbered else names

    def _names_most_columns(self, cells: list[str]) -> bool:
        named = sum(
            bool(cell.strip("-=:+ ")) or (j == 0 and any(cells[1:])) for j, cell in enumerate(cells) if j in self._used
        )
        return 2 * (named - sum(map(bool, cells[self.width :])) // 2) > len(self._used) and not self._is_data(cells)

    def _rank(self, cells: list[str]) -> tuple[bool, int, bool]:
        """Return how much the row looks like the header: it names each column differently, and not by its unit."""
        names = {cell for cell in cells[: self.width] if cell.strip("-=:+ ")}
        are_units = 2 * sum(bool(_UNIT.fullmatch(name)) for name in names) > len(names)
        over_numbers = bool(self._tally(cells)[1]) or self._heads_row_names(cells) or self._are_numbered_names(cells)
        return over_numbers, len(names) - sum(map(bool, cells[self.width :])) // 2, not are_units

    def _are_row_names(self, first: list[str], other_names: list[str]) -> bool:
        """Return whether these cells of the first column name or count the rows, as R and pandas write them."""
        if not all(first) or len(set(first)) < max(len(first), 2):
            return False
        if 0 not in self._numeric:
            return True
        # A header that ends with the label's name has not just forgotten the last column, unless it is `x y`.
        labelled = len(other_names) > 1 and folded(other_names[-1]) in _LABEL_NAMES and other_names[-2].lower() != "x"
        whole = (labelled or len(first) >= _ROWS_TO_TRUST_A_PATTERN) and all(map(str.isdigit, first))
        return whole or first[:3] in (["0", "1", "2"], ["1", "2", "3"])


def _abridged(cells: list[str]) -> list[str]:
    """Return the cells cleaned, with the middle of a very wide row blanked. Its two ends tell enough."""
    middle = len(cells) - 2 * _END_COLUMNS
    if middle <= 0:
        return list(map(cleaned, cells))
    return [*map(cleaned, cells[:_END_COLUMNS]), *[""] * middle, *map(cleaned, cells[-_END_COLUMNS:])]


def _are_numbers(cells: tuple[str, ...]) -> bool:
    present = [cell for cell in cells if cell.lower() not in NO_NUMBER]
    return 2 * sum(numeral(cell) is not None for cell in present) > len(present)
