"""Tell a file's rows of data from its header, and from the titles above and the totals below."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import NamedTuple

from svmstudio.files.readers import usual_names
from svmstudio.files.readers.parsing.cells import (
    MISSING,
    MISTYPED_NUMBER,
    NO_NUMBER,
    are_mostly_numbers,
    cleaned,
    folded,
    numeral,
)
from svmstudio.files.readers.parsing.comments import CommentRule
from svmstudio.files.readers.prose import are_phrases, is_sentence

_COMMENT_MARK = re.compile(r"^[#%]+ ?(?!of )")
_UNIT = re.compile(r"[(\[].*[)\]]|[kcmµn]?[gmslv]|%|°[cf]?|[$€£]|units?|years?|min|\w{1,3}/\w{1,3}", re.IGNORECASE)
_LABEL_NAMES = frozenset({"y", "class", "label", "target", "outcome"})
_ANY_SEPARATOR = re.compile(r"[\s,;|]+")
_TOTAL = re.compile(r"(grand )?totals?|sum|summe|gesamt")
_STATISTIC = re.compile(r"(sub)?totals?\b.*|mean|average|avg|median|min(imum)?|max(imum)?|count|n|sd|std\.? ?(dev)?")
_ROWS_TO_TRUST_A_PATTERN = 8
_ROWS_TO_TRUST_DECIMALS = 6
_COUNT = re.compile("[0-9]{1,5}")
_END_COLUMNS = 40
_LEAST_SHARE_OF_DATA = 0.1
_MOST_CAPTIONS = 3


class TextRow(NamedTuple):
    line: int
    """Where the row starts in the file, counted from 1."""
    cells: list[str]


@dataclass(frozen=True)
class HeaderLocation:
    """The header among a file's first rows. `names` and `row` are None if there is none."""

    names: list[str] | None
    """One for each column, as far as the header goes."""
    row: TextRow | None
    data_start: int
    """How many of the rows come before the data."""


class _CellCounts(NamedTuple):
    """How well a row's cells suit the columns that they are in."""

    numbers: int
    """The count of numbers in columns of numbers."""
    words: list[str]
    """The words in columns of numbers."""
    categories: int
    """The count of cells in the other columns that another row has too."""


class RowProfile:
    """What a row of data looks like in this file, learnt from its first rows."""

    def __init__(self, head: list[TextRow], comments: CommentRule, *, split_at_spaces: bool) -> None:
        self._comments = comments
        self._split_at_spaces = split_at_spaces
        self._rows = [_abridged(row.cells) for row in head if not self._comments.matches(row.cells)]
        self._distinct_rows = set(map(tuple, self._rows))
        self._word_counts = Counter(
            (j, folded(cell)) for row in self._distinct_rows for j, cell in enumerate(row) if cell
        )
        typical = _typical_rows(self._rows)
        self.width = Counter(map(len, reversed(typical))).most_common(1)[0][0]
        self._columns = list(zip(*(cells for cells in typical if len(cells) == self.width), strict=True))
        self._filled_columns = {j for j, cells in enumerate(self._columns) if 2 * _filled_count(cells) >= len(cells)}
        self._numeric_columns = {j for j, cells in enumerate(self._columns) if are_mostly_numbers(cells)}
        distinct_columns = zip(*{tuple(cells) for cells in typical if len(cells) == self.width}, strict=True)
        self._prose_columns = {j for j, cells in enumerate(distinct_columns) if _are_texts(cells)}

    def find_header(self, head: list[TextRow]) -> HeaderLocation:
        """Return the header among these first rows, and where the data starts."""
        rows = [_abridged(row.cells) for row in head]
        uncommented = [i for i, row in enumerate(head) if not self._comments.matches(row.cells)]
        full = [i for i in uncommented if self._is_full(rows[i]) or self._is_header_over_row_names(rows[i])]
        start = next((i for i in full if self._is_data(rows[i])), len(head))
        if not self._numeric_columns and full:
            # With no numbers to go by, only the first full row can be the header.
            start = min(start, full[0] + 1)
        candidates = {i: rows[i] if i in uncommented else self._names_in_comment(rows[i]) for i in range(start)}
        fitting = (i for i, cells in candidates.items() if self._names_most_columns(cells))
        best = max(fitting, key=lambda i: (self._header_score(candidates[i]), i in uncommented, i), default=None)
        if best is None:
            # Rows of data with many blank cells may come before the first full one.
            while start - 1 in uncommented and len(rows[start - 1]) == self.width and self._is_data(rows[start - 1]):
                start -= 1
            return HeaderLocation(None, None, start if start < len(head) else 0)
        # Below the header, a few captions are passed over. Every other row there is data.
        below = [i for i in uncommented if best < i < start]
        caption_count = len(list(takewhile(lambda i: self._is_caption(rows[i]), below)))
        if caption_count <= _MOST_CAPTIONS:
            below = below[caption_count:]
        if below:
            start = below[0]
        return HeaderLocation(self._names(head[best], rows[start:]), head[best], start)

    def is_footer(self, row: TextRow) -> bool:
        """Return whether one of the last rows is a total or a remark."""
        cells = _abridged(row.cells)
        first = next((j for j, cell in enumerate(cells) if cell), 0)
        word = folded(cells[first]).rstrip(":")
        in_numeric_column = first in self._numeric_columns
        has_blanks = any(j >= len(cells) or not cells[j] for j in self._filled_columns)
        if self._recurs(cells, first):
            return False
        if not has_blanks and not in_numeric_column and self._count_cells(cells).categories:
            return False
        if _TOTAL.fullmatch(word) or (_STATISTIC.fullmatch(word) and (has_blanks or in_numeric_column)):
            return True
        is_remark = self._is_caption(cells) and (_filled_count(cells) == 1 or bool(self._count_cells(cells).words))
        return has_blanks and (is_remark or cells[first].endswith(":"))

    def is_unsplit_data(self, row: TextRow) -> bool:
        """Return whether what looks like a title or a remark is a row of data with other separators than the rest."""
        parts = _ANY_SEPARATOR.split(" ".join(row.cells).strip(), self.width)
        if self._comments.matches(row.cells) or len(parts) != self.width or _filled_count(row.cells) >= self.width:
            return False
        numbers, words, categories = self._count_cells(_abridged(parts))
        return not words and numbers + categories > 1

    def _names(self, header: TextRow, data_rows: list[list[str]]) -> list[str]:
        """Return the columns' names in this header."""
        names = list(map(cleaned, header.cells))
        if self._comments.matches(header.cells):
            names = self._names_in_comment(names)
        # R's `write.table` writes no header cell for its row names.
        first_column = [cells[0] for cells in data_rows if len(cells) == self.width]
        if len(names) == self.width - 1 and names[-1] and self._are_row_names(first_column, names):
            names = ["", *names]
        if names[0][1:2].isalpha():
            names[0] = names[0].removeprefix("#")
        return names

    def _is_full(self, cells: list[str]) -> bool:
        """Return whether the row has over half as many cells filled as a row of data has."""
        return 2 * _filled_count(cells) > len(self._filled_columns)

    def _count_cells(self, cells: list[str]) -> _CellCounts:
        numeric = self._numeric_columns
        present = [cell for j, cell in enumerate(cells) if j in numeric and cell.lower() not in NO_NUMBER]
        words = [cell for cell in present if not (numeral(cell) or MISTYPED_NUMBER.fullmatch(cell))]
        categories = sum(self._recurs(cells, j) for j in range(len(cells)) if j not in numeric)
        return _CellCounts(len(present) - len(words), words, categories)

    def _recurs(self, cells: list[str], column: int) -> bool:
        """Return whether another row has the same word in this column."""
        if not cells[column]:
            return False
        own_count = 1 if tuple(cells) in self._distinct_rows else 0
        return self._word_counts[column, folded(cells[column])] > own_count

    def _is_data(self, cells: list[str]) -> bool:
        numbers, words, categories = self._count_cells(cells)
        if self._is_header_over_row_names(cells):
            return False
        if not self._numeric_columns:
            # Texts do not recur, so they cannot show that a row is like the others.
            return 2 * categories > len(self._filled_columns - self._prose_columns) or self._has_a_sentence(cells)
        is_caption = cells[0].endswith(":") and 0 not in self._prose_columns
        if is_caption or any(folded(word) in _LABEL_NAMES for word in words):
            return False
        if words and not numbers and any(folded(cell) in _LABEL_NAMES for cell in cells):
            return False
        if not categories and self._are_numbered_names(cells):
            return False
        # A row with no words where numbers belong is data, even if all its numbers are missing.
        marks_missing = any(cells[j] and cells[j].lower() in MISSING for j in self._numeric_columns if j < len(cells))
        return numbers > len(words) or (marks_missing and not words) or (categories > 0 and numbers + 1 >= len(words))

    def _has_a_sentence(self, cells: list[str]) -> bool:
        """Return whether a row has a sentence where texts belong, and no cell that is the name of a label."""
        names = (usual_names.words_of(cell) for j, cell in enumerate(cells) if j not in self._prose_columns)
        has_sentence = any(is_sentence(cells[j]) for j in self._prose_columns if j < len(cells))
        return has_sentence and self._is_full(cells) and not any(map(usual_names.LABEL_OF_TEXTS.fullmatch, names))

    def _is_header_over_row_names(self, cells: list[str]) -> bool:
        """Return whether this is the first row, and is blank only above a column of row numbers or row names."""
        if cells != self._rows[0] or cells[0] or not all(cells[1:]) or len(cells) != self.width:
            return False
        # A first row with its first value missing looks the same, but then the numbers below do not rise.
        first_column = [row[0] for row in self._rows[1:]]
        rises = first_column == sorted(first_column, key=lambda cell: (len(cell), cell))
        could_be_data = 0 in self._numeric_columns and not rises and not self._count_cells(cells).words
        return not could_be_data and self._are_row_names(first_column, [])

    def _is_caption(self, cells: list[str]) -> bool:
        """Return whether the row has words but nothing that data has, as a row of units, a rule or a remark does."""
        numbers, _, categories = self._count_cells(cells)
        return not numbers and not categories and any(cell.lower() not in MISSING for cell in cells)

    def _are_numbered_names(self, cells: list[str]) -> bool:
        """Return whether the row names columns by numbers: pandas' 0, 1, 2, or years, or wavelengths."""
        columns = [j for j in sorted(self._numeric_columns) if j < len(cells) and cells[j]]
        values = [found.value(".") for j in columns if (found := numeral(cells[j]))]
        if any(map(self._names_every_column, takewhile(cells.__ne__, self._rows[:_MOST_CAPTIONS]))):
            return False
        if self._is_header_of_joined_frames(cells):
            return True
        if len(values) < 2 or not all(a < b for a, b in pairwise(values)):
            return False
        counts_from_zero = all(cells[j] == str(j - columns[0]) for j in columns)
        if len(self._columns[0]) < _ROWS_TO_TRUST_A_PATTERN:
            return self._is_header_of_short_table(cells, counts_from_zero)
        # A column of few values, such as the label, shows that this row is a header if it lacks this row's value.
        unmatched = [
            j
            for j in self._filled_columns
            if j < len(cells) and _has_few_values(self._columns[j]) and not self._recurs(cells, j)
        ]
        if counts_from_zero:
            are_decimals_below = all("." in cell for j in columns for cell in self._columns[j])
            return are_decimals_below or max(self._filled_columns, default=0) in unmatched
        return any(j not in self._numeric_columns and cells[j].lower() not in NO_NUMBER for j in unmatched)

    def _names_every_column(self, cells: list[str]) -> bool:
        """Return whether the row has a different word for each column, which no row of numbers below it can beat."""
        return len(set(filter(_is_name, cells))) == len(cells) == self.width and not any(map(numeral, cells))

    def _is_header_of_joined_frames(self, cells: list[str]) -> bool:
        """Return whether the first row counts from 0, perhaps afresh as in `0,1,0`, above numbers unlike it."""
        if cells != self._rows[0] or len(self._rows) <= _ROWS_TO_TRUST_DECIMALS or len(cells) != self.width:
            return False
        # A run of names that count up is known by the column where it starts.
        runs: dict[int, list[int]] = {}
        for j, cell in enumerate(cells):
            if _COUNT.fullmatch(cell):
                runs.setdefault(j - int(cell), []).append(j)
            elif cell and numeral(cell):
                return False
        longest = max(runs.values(), key=len, default=[])
        if len(longest) < 2 or not all(start >= 0 and cells[start] == "0" for start in runs):
            return False
        below = [row for row in self._rows[1:] if len(row) == self.width]
        return all(_is_unlike_count(int(cells[j]), [row[j] for row in below if row[j]]) for j in longest)

    def _is_header_of_short_table(self, cells: list[str], counts_from_zero: bool) -> bool:
        """Return whether a row of rising numbers is a header. With few rows, only the two classes can show that."""
        classes = {folded(row[-1]) for row in self._rows if len(row) == self.width and row != cells}
        if len(classes) != 2 or folded(cells[-1]) in classes:
            return False
        are_signs = {name.removesuffix(".0") for name in classes} < {"-1", "0", "1"}
        return (counts_from_zero and len(cells) > 2 and are_signs) or folded(cells[-1]) in _LABEL_NAMES - {"y"}

    def _names_in_comment(self, cells: list[str]) -> list[str]:
        """Return the names in a header that is written as a comment, as NumPy does, or no names if it is not one."""
        first = _COMMENT_MARK.sub("", cells[0])
        names = cells[1:] if not first and len(cells) > self.width else [first, *cells[1:]]
        if len(names) != self.width or self._is_data(names):
            return []
        # Between spaces, a lone mark begins a remark such as `# my data` far more often than it heads row numbers.
        numbered = folded(names[-1]) in _LABEL_NAMES and [row[0] for row in self._rows[:3]] == ["1", "2", "3"]
        return [] if self._split_at_spaces and not names[0] and not numbered else names

    def _names_most_columns(self, cells: list[str]) -> bool:
        """Return whether the row is not data, and has names for over half of the columns."""
        # A blank first cell counts as a name, since it may stand above row names.
        named = sum(
            _is_name(cell) or (j == 0 and any(cells[1:])) for j, cell in enumerate(cells) if j in self._filled_columns
        )
        return 2 * (named - self._width_penalty(cells)) > len(self._filled_columns) and not self._is_data(cells)

    def _header_score(self, cells: list[str]) -> tuple[bool, int, bool]:
        """Return a key that is largest for the header: it is unlike data, its names differ, and they are not units."""
        names = set(filter(_is_name, cells[: self.width]))
        are_units = 2 * sum(bool(_UNIT.fullmatch(name)) for name in names) > len(names)
        is_unlike_data = (
            bool(self._count_cells(cells).words)
            or self._is_header_over_row_names(cells)
            or self._are_numbered_names(cells)
        )
        return is_unlike_data, len(names) - self._width_penalty(cells), not are_units

    def _width_penalty(self, cells: list[str]) -> int:
        """Return what is taken off a row's count of names: one for every two cells beyond the table's width."""
        return _filled_count(cells[self.width :]) // 2

    def _are_row_names(self, first_column: list[str], other_names: list[str]) -> bool:
        """Return whether these cells of the first column name or count the rows, as R and pandas write them."""
        if not all(first_column) or len(set(first_column)) < max(len(first_column), 2):
            return False
        if 0 not in self._numeric_columns:
            return True
        # A header that ends with the label's name has not just forgotten the last column, unless it is `x y`.
        labelled = len(other_names) > 1 and folded(other_names[-1]) in _LABEL_NAMES and other_names[-2].lower() != "x"
        if (labelled or len(first_column) >= _ROWS_TO_TRUST_A_PATTERN) and all(map(str.isdigit, first_column)):
            return True
        return first_column[:3] in (["0", "1", "2"], ["1", "2", "3"])


def _typical_rows(rows: list[list[str]]) -> list[list[str]]:
    """Return the rows that are likeliest to be data: the later ones of those that have several cells and a number."""
    with_several_cells = [cells for cells in rows if _filled_count(cells) > 1] or rows
    with_numbers = [cells for cells in with_several_cells if any(map(numeral, cells))]
    has_numbers = len(with_numbers) >= _LEAST_SHARE_OF_DATA * len(with_several_cells)
    likely = with_numbers if has_numbers else with_several_cells
    # Titles and headers come first.
    return likely[len(likely) // 3 :]


def _are_texts(cells: Sequence[str]) -> bool:
    return are_phrases(sorted(set(cells)), len(cells))


def _abridged(cells: list[str]) -> list[str]:
    """Return the cells cleaned, with the middle of a very wide row blanked. Its two ends tell enough."""
    middle = len(cells) - 2 * _END_COLUMNS
    if middle <= 0:
        return list(map(cleaned, cells))
    return [*map(cleaned, cells[:_END_COLUMNS]), *[""] * middle, *map(cleaned, cells[-_END_COLUMNS:])]


def _filled_count(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))


def _is_name(cell: str) -> bool:
    """Return whether the cell is neither blank nor a piece of a drawn rule, such as `---`."""
    return bool(cell.strip("-=:+ "))


def _is_unlike_count(count: int, cells: list[str]) -> bool:
    """Return whether the cells are numbers that all have decimals, or are all far above this count."""
    numbers = [found.value(".") for cell in cells if (found := numeral(cell))]
    if not numbers or len(numbers) < len(cells):
        return False
    return all("." in cell or "," in cell for cell in cells) or min(numbers) - count > max(numbers) / 5 > 2


def _has_few_values(cells: Sequence[str]) -> bool:
    return 4 * len(set(cells)) <= len(cells)
