"""Take the rows that are not data out of a table's body, and bring the others to one width."""

from collections.abc import Iterable, Iterator
from itertools import islice

from svmstudio.core.errors import DataError
from svmstudio.core.phrases import counted, quoted
from svmstudio.files.readers.parsing.cells import padded
from svmstudio.files.readers.parsing.comments import CommentRule
from svmstudio.files.readers.parsing.layout import RowProfile, TextRow

_MOST_FOOTER_ROWS = 12
_BATCH_ROWS = 100


class RowFilter:
    """Filters for the rows below the header, and a record of what they took out."""

    def __init__(self, width: int, named_width: int, place: str, header: TextRow | None = None) -> None:
        """`named_width` counts the columns that the header names, or all of them if there is no header."""
        self.width = width
        self.passed_over: list[TextRow] = []
        self.shortest: TextRow | None = None
        """The row with the fewest cells, if any row has too few."""
        self._named_width = named_width
        self._place = place
        self._header_cells = header.cells if header else None

    def without_comments(self, rows: Iterable[TextRow], comments: CommentRule) -> Iterator[TextRow]:
        """Yield the rows that are neither comments nor repeats of the header."""
        for row in rows:
            if row.cells == self._header_cells or comments.matches(row.cells):
                self.passed_over.append(TextRow(row.line, row.cells[:8]))
            else:
                yield row

    def without_footer(self, rows: Iterator[TextRow], profile: RowProfile) -> Iterator[TextRow]:
        """Yield the rows, but not the totals and remarks at their end."""
        last: list[TextRow] = []
        while batch := list(islice(rows, _BATCH_ROWS)):
            last += batch
            yield from last[:-_MOST_FOOTER_ROWS]
            del last[:-_MOST_FOOTER_ROWS]
        while len(last) > 1 and profile.is_footer(last[-1]):
            self.pass_over(last.pop(), profile)
        yield from last

    def pass_over(self, row: TextRow, profile: RowProfile) -> None:
        """Record a row as not data, or refuse it if it is data with the wrong separators."""
        if profile.is_unsplit_data(row):
            raise self.width_error(row, "Separate its values as in the other rows.")
        self.passed_over.append(row)

    def at_full_width(self, rows: Iterable[TextRow]) -> Iterator[TextRow]:
        """Yield the rows at one width. Extra cells are refused at once; the caller judges `shortest` at the end."""
        for row in rows:
            if len(row.cells) == self.width:
                yield row
                continue
            if len(row.cells) > self.width and filled_width(row.cells) > self._named_width:
                raise self.width_error(row, "Look for a stray separator, or text that needs quotes.")
            fewest_cells = len(self.shortest.cells) if self.shortest else self.width
            if len(row.cells) < fewest_cells:
                self.shortest = row
            yield TextRow(row.line, padded(row.cells, self.width))

    def width_error(self, row: TextRow, advice: str) -> DataError:
        return DataError(
            f"{self._place.capitalize()} {row.line} has {counted(len(row.cells), 'cell')} where the table has "
            f"{counted(self.width, 'column')}: {quoted_row(row)}. {advice}"
        )


def filled_width(cells: list[str]) -> int:
    """Return the count of cells up to the last that holds something."""
    return next((j + 1 for j in reversed(range(len(cells))) if cells[j].strip()), 0)


def quoted_row(row: TextRow) -> str:
    """Return the row's first cells, for use in a message."""
    return quoted(" | ".join(row.cells[: max(filled_width(row.cells[:20]), 1)]))
