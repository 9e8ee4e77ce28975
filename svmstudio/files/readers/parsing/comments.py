"""Tell comments from rows of data whose first cell happens to begin with a comment's mark, as `#2 pencil` does."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice

from svmstudio.files.readers.parsing.cells import NO_NUMBER, are_mostly_numbers, cleaned, numeral

_MARKS = ("#", "%", "/", "`")
_COMMENT = re.compile(r"\s*(?:#(?![\w/]+[!?]?\s*$)|%(?!\w)|//|```)")
_REMARK = re.compile(r"\s*(?:[#%/]++(?!\S)|```)")
_SAMPLE_ROWS = 40
_SAMPLE_COLUMNS = 40


def looks_like_comment(cells: list[str]) -> bool:
    """Return whether the row is a comment, as far as it shows without the rest of its table."""
    first = cells[0].lstrip()
    if not first.startswith(_MARKS):
        return False
    return bool(_COMMENT.match(first)) or (first[0] in "#%" and first[1:2].islower() and not any(cells[1:]))


def is_remark(cells: list[str]) -> bool:
    """Return whether the row starts with a mark that stands apart, which data seldom does."""
    return bool(_REMARK.match(cells[0]))


class CommentRule:
    """Which rows of one table are comments. A row is not, if the first column is text and its other cells fit."""

    def __init__(self, rows: Iterable[list[str]]) -> None:
        """Learn the table's shape from the first of these rows."""
        sample = list(islice((cells for cells in rows if not is_remark(cells)), _SAMPLE_ROWS))
        widths = Counter(map(len, reversed(sample)))
        self._width = max(widths, key=widths.__getitem__, default=0)
        full = [list(map(cleaned, cells[:_SAMPLE_COLUMNS])) for cells in sample if len(cells) == self._width]
        self._counts = [Counter(column) for column in zip(*full, strict=True)]
        # The first row may be the header.
        columns = list(zip(*full[1:], strict=True))
        self._numeric = {j for j, column in enumerate(columns) if are_mostly_numbers(column)}

    def matches(self, cells: list[str]) -> bool:
        """Return whether the row is a comment."""
        return looks_like_comment(cells) and not self._fits(cells)

    def _fits(self, cells: list[str]) -> bool:
        if len(cells) != self._width or self._width < 2 or 0 in self._numeric:
            return False
        texts = list(map(cleaned, cells[:_SAMPLE_COLUMNS]))
        unmarked = texts[0].lstrip("#%/ ")
        # A mark before a value that other rows have is a row that was commented out.
        if not unmarked or unmarked in self._counts[0] or unmarked.endswith(":"):
            return False
        if not self._numeric:
            return any(self._counts[j][text] > 1 for j, text in enumerate(texts) if j and text)
        present = [texts[j] for j in self._numeric if texts[j].lower() not in NO_NUMBER]
        return bool(present) and all(map(numeral, present))
