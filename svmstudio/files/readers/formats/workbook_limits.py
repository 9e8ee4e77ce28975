"""A look inside a zipped workbook before the library opens it.

The library allocates the whole rectangle that a sheet's cells span, with a copy of a repeated text for each cell
that has it, and ends the process if it cannot.
"""

import io
import re
import zipfile
from collections import Counter
from xml.parsers import expat

from svmstudio.files.readers.limits import MOST_CELLS, Progress, check_bytes, check_shape

_BLOCK_BYTES = 1 << 20
_SPAN = "A sheet, up to its farthest cell,"
# A pattern is ten times as quick as a parser's callbacks. Cells that hold only a format are not counted.
_FILLED_CELL = re.compile(rb"<(?:\w{1,9}:)?c\s[^<>]*?\br=[\"']([A-Za-z]{1,9})(\d{1,12})[\"'][^<>]*+(?<!/)>(?!</)")
_SHARED_CELL = re.compile(rb"\st=[\"']s[\"'][^<>]*+>\s*+<(?:\w{1,9}:)?v>\s*+(\d{1,12})")
_HUGE_COUNT = re.compile(rb"(?:\sr|Count)=[\"'](\d{8,12})[\"']")


def check_archive(content: bytes, progress: Progress) -> None:
    """Refuse a workbook that unpacks past the limit or spans too many cells. Broken XML raises the parser's error."""
    shared = _SharedTexts()
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_bytes(sum(member.file_size for member in archive.infolist()))
        for member in archive.infolist():
            if not (member.file_size and member.filename.lower().endswith((".xml", ".rels"))):
                continue
            parser, span = expat.ParserCreate(), _Span()
            if member.filename.lower() == "content.xml":
                parser.StartElementHandler = span.take_open_document_element
                parser.CharacterDataHandler = span.take_open_document_text
            elif "sharedstrings" in member.filename.lower():
                parser.StartElementHandler, parser.CharacterDataHandler = shared.take_element, shared.take_text
            with archive.open(member) as stream:
                while block := stream.read(_BLOCK_BYTES) + stream.readline(200):
                    progress(0.0)
                    parser.Parse(block)
                    span.take_excel_text(block)
                    shared.uses.update(_SHARED_CELL.findall(block))
            parser.Parse(b"", True)
    check_bytes(sum(shared.lengths[int(number)] * count for number, count in shared.uses.items()))


class _SharedTexts:
    """Excel's numbered texts: how long each is, and how many cells hold it."""

    def __init__(self) -> None:
        self.lengths: Counter[int] = Counter()
        self.uses: Counter[bytes] = Counter()
        self._number = -1

    def take_element(self, tag: str, attributes: dict[str, str]) -> None:
        self._number += tag.rpartition(":")[2] == "si"

    def take_text(self, text: str) -> None:
        self.lengths[self._number] += len(text)


class _Span:
    """How far the cells that hold something reach."""

    def __init__(self) -> None:
        self._rows = self._columns = 0
        self._row = self._column = self._earlier_cells = self._characters = 0
        self._row_repeats = self._copies = 1

    def take_excel_text(self, block: bytes) -> None:
        if found := _FILLED_CELL.findall(block):
            letters, numbers = (set(part) for part in zip(*found, strict=True))
            self._reach(max(map(int, numbers)), max(map(_column_number, letters)))
        self._reach(max(map(int, _HUGE_COUNT.findall(block)), default=0), 1)

    def take_open_document_element(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in ("table:table-cell", "table:covered-table-cell"):
            repeats = abs(int(attributes.get("table:number-columns-repeated", 1)))
            self._column, self._copies = self._column + repeats, 1
            if any(name.startswith("office:") or name == "table:formula" for name in attributes):
                self._reach(self._row, self._column)
                self._copies = repeats * self._row_repeats
                self._count(len(attributes.get("office:string-value", "")) + len(attributes.get("table:formula", "")))
        elif tag == "table:table-row":
            self._row_repeats = abs(int(attributes.get("table:number-rows-repeated", 1)))
            self._row, self._column = self._row + self._row_repeats, 0
        elif tag == "table:table":
            # All of an OpenDocument's sheets are loaded at once.
            self._earlier_cells += self._rows * self._columns
            self._rows = self._columns = self._row = 0
        elif tag == "text:s":
            self._count(abs(int(attributes.get("text:c", 1))))

    def take_open_document_text(self, text: str) -> None:
        self._count(len(text))

    def _count(self, characters: int) -> None:
        self._characters += characters * self._copies
        check_bytes(self._characters)

    def _reach(self, row: int, column: int) -> None:
        self._rows, self._columns = max(self._rows, row), max(self._columns, column)
        if self._earlier_cells + self._rows * self._columns > MOST_CELLS:
            check_shape(self._rows + self._earlier_cells // self._columns + 1, self._columns, _SPAN)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper())))
