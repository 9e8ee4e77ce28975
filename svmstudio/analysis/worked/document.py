"""A sheet: headings, paragraphs, equations and tables, with formulas kept apart from plain text."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

# In characters: about a third of a page.
WIDEST_BESIDE_FIGURE = 27
# A column of words can wrap to this many characters.
WRAPPED_WIDTH = 14
# Signs are wider than digits, by this share of one.
EXTRA_SIGN_WIDTH = 0.35


@dataclass(frozen=True)
class MathText:
    r"""Mathematics in Unicode, with `_{…}`, `^{…}`, `\frac{…}{…}`, `\sqrt{…}` and `\text{…}`. Never users' text."""

    source: str


Line = tuple[str | MathText, ...]
"""A string in it is shown letter for letter, whatever it holds."""


def line(text: str) -> Line:
    """Parse text in which formulas stand between dollar signs. It is never given users' text."""
    return tuple(MathText(part) if i % 2 else part for i, part in enumerate(text.split("$")) if part)


@dataclass(frozen=True)
class PartTitle:
    """The title of one problem among several, or of one version in a key."""

    text: str


@dataclass(frozen=True)
class SectionHeading:
    text: Line


@dataclass(frozen=True)
class Paragraph:
    text: Line
    lead: str = ""
    """A few words in bold, in front of the text."""


@dataclass(frozen=True)
class Equations:
    """Formulas on lines of their own, each with a label in front of it, which may be empty."""

    rows: tuple[tuple[Line, MathText], ...]


@dataclass(frozen=True)
class QuestionList:
    items: tuple[Line, ...]


@dataclass(frozen=True)
class SheetTable:
    """A table whose first column names the rows."""

    header: tuple[Line, ...]
    rows: tuple[tuple[Line, ...], ...]
    text_columns: tuple[int, ...] = ()
    """The columns that hold words. They are aligned left, and numbers right."""

    @property
    def widths(self) -> list[float]:
        """About how many characters each column takes, with the gap after it."""
        lengths = (max(map(_length, column)) for column in zip(self.header, *self.rows, strict=True))
        return [
            1 + (min(length, WRAPPED_WIDTH) if i in self.text_columns else length) for i, length in enumerate(lengths)
        ]

    def parts(self, room: int) -> list[Self]:
        """Return the table cut into runs of columns of about `room` characters at most, each with the rows' names."""
        first, *widths = self.widths
        room_left = max(room - first, 1)
        # Aiming at equal shares avoids a last part of one stray column.
        share = min(room_left, sum(widths) / math.ceil(sum(widths) / room_left) + max(widths) / 2)
        runs: list[list[int]] = [[]]
        for column, width in enumerate(widths, 1):
            if runs[-1] and sum(widths[taken - 1] for taken in runs[-1]) + width > share:
                runs.append([])
            runs[-1].append(column)
        return [self._with_columns([0, *run]) for run in runs]

    def _with_columns(self, columns: list[int]) -> Self:
        header, *rows = (tuple(row[column] for column in columns) for row in (self.header, *self.rows))
        return type(self)(
            header, tuple(rows), tuple(i for i, column in enumerate(columns) if column in self.text_columns)
        )


@dataclass(frozen=True)
class PointsFigure:
    """The table of points, and their picture."""

    points: SheetTable
    picture: str = ""
    """The name of the picture's file, in letters, digits and hyphens. It is empty where there is no picture."""

    @property
    def side_by_side(self) -> bool:
        return sum(self.points.widths) <= WIDEST_BESIDE_FIGURE


SheetBlock = PartTitle | SectionHeading | Paragraph | Equations | QuestionList | SheetTable | PointsFigure


@dataclass(frozen=True)
class Worksheet:
    """A question sheet or a worked solution, in no particular file format."""

    title: str
    subtitle: str
    blocks: tuple[SheetBlock, ...]

    @property
    def tables(self) -> list[SheetTable]:
        blocks = (block.points if isinstance(block, PointsFigure) else block for block in self.blocks)
        return [block for block in blocks if isinstance(block, SheetTable)]

    def with_picture(self, name: str) -> Self:
        """Return the sheet of one problem with this picture of its points."""
        pictured = (replace(each, picture=name) if isinstance(each, PointsFigure) else each for each in self.blocks)
        return replace(self, blocks=tuple(pictured))


def paragraph(text: str, lead: str = "") -> Paragraph:
    return Paragraph(line(text), lead)


def equations(*rows: str | tuple[str, str]) -> Equations:
    """Return formulas, each given alone or after its label."""
    labelled = (("", row) if isinstance(row, str) else row for row in rows)
    return Equations(tuple((line(label), MathText(source)) for label, source in labelled))


def table(header: Sequence[str], rows: Iterable[Sequence[str]], text_columns: tuple[int, ...] = ()) -> SheetTable:
    return SheetTable(tuple(map(line, header)), tuple(tuple(map(line, row)) for row in rows), text_columns)


def with_formulas(block: SheetBlock, change: Callable[[str], str]) -> SheetBlock:
    """Return the block with the source of every formula changed."""

    def changed(text: Line) -> Line:
        return tuple(MathText(change(part.source)) if isinstance(part, MathText) else part for part in text)

    match block:
        case SectionHeading(text) | Paragraph(text):
            return replace(block, text=changed(text))
        case Equations(rows):
            return Equations(tuple((changed(label), MathText(change(formula.source))) for label, formula in rows))
        case QuestionList(items):
            return QuestionList(tuple(map(changed, items)))
        case SheetTable(header, cells, text_columns):
            return SheetTable(
                tuple(map(changed, header)), tuple(tuple(map(changed, row)) for row in cells), text_columns
            )
    return block


def _without_markup(formula: MathText) -> str:
    return re.sub(r"\\[a-z]+|[_^{}]", "", formula.source.replace("}{", "/"))


def _length(text: Line) -> float:
    """Return about how many characters wide the text is, with its fractions written on one line."""
    plain = (part if isinstance(part, str) else _without_markup(part) for part in text)
    return sum(len(part) + EXTRA_SIGN_WIDTH * len(re.findall("[−+×=≤≥]", part)) for part in plain)
