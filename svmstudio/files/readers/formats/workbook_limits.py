"""Check the size of a zipped workbook before the library opens it.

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
_SUBJECT = "A sheet, up to its farthest cell,"
# A pattern is ten times as quick as a parser's callbacks. Cells that hold only a format are not counted.
_FILLED_CELL = re.compile(rb"<(?:\w{1,9}:)?c\s[^<>]*?\br=[\"']([A-Za-z]{1,9})(\d{1,12})[\"'][^<>]*+(?<!/)>(?!</)")
_SHARED_STRING_CELL = re.compile(rb"\st=[\"']s[\"'][^<>]*+>\s*+<(?:\w{1,9}:)?v>\s*+(\d{1,12})")
_HUGE_COUNT = re.compile(rb"(?:\sr|Count)=[\"'](\d{8,12})[\"']")


def check_archive(content: bytes, progress: Progress) -> None:
    """Refuse a workbook that unpacks past the limit or spans too many cells. Broken XML raises the parser's error."""
    shared = _SharedStrings()
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_bytes(sum(member.file_size for member in archive.infolist()))
        for member in archive.infolist():
            name = member.filename.lower()
            if not (member.file_size and name.endswith((".xml", ".rels"))):
                continue
            parser = expat.ParserCreate()
            extent = _SheetExtent()
            if name == "content.xml":
                parser.StartElementHandler = extent.add_open_document_element
                parser.CharacterDataHandler = extent.add_open_document_text
            elif "sharedstrings" in name:
                parser.StartElementHandler = shared.add_element
                parser.CharacterDataHandler = shared.add_text
            with archive.open(member) as stream:
                while block := stream.read(_BLOCK_BYTES) + stream.readline(200):
                    progress(0.0)
                    parser.Parse(block)
                    extent.add_excel_xml(block)
                    shared.uses.update(_SHARED_STRING_CELL.findall(block))
            parser.Parse(b"", True)
    check_bytes(sum(shared.lengths[int(index)] * count for index, count in shared.uses.items()))


class _SharedStrings:
    """Excel's table of shared strings: how long each is, and how many cells hold it, by its index."""

    def __init__(self) -> None:
        self.lengths: Counter[int] = Counter()
        self.uses: Counter[bytes] = Counter()
        self._index = -1

    def add_element(self, tag: str, attributes: dict[str, str]) -> None:
        if tag.rpartition(":")[2] == "si":
            self._index += 1

    def add_text(self, text: str) -> None:
        self.lengths[self._index] += len(text)


class _SheetExtent:
    """The last row and column that hold something, and the length of all text, checked as the XML is read."""

    def __init__(self) -> None:
        self._last_row = 0
        self._last_column = 0
        self._cells_of_earlier_sheets = 0
        self._characters = 0
        # An OpenDocument cell has no address. Its position is counted, and it may stand for many repeated cells.
        self._row = 0
        self._column = 0
        self._row_repeats = 1
        self._cell_copies = 1

    def add_excel_xml(self, block: bytes) -> None:
        if addresses := _FILLED_CELL.findall(block):
            letters, numbers = (set(part) for part in zip(*addresses, strict=True))
            self._extend_to(max(map(int, numbers)), max(map(_column_number, letters)))
        self._extend_to(max(map(int, _HUGE_COUNT.findall(block)), default=0), 1)

    def add_open_document_element(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in ("table:table-cell", "table:covered-table-cell"):
            repeats = abs(int(attributes.get("table:number-columns-repeated", 1)))
            self._column += repeats
            self._cell_copies = 1
            if any(name.startswith("office:") or name == "table:formula" for name in attributes):
                self._extend_to(self._row, self._column)
                self._cell_copies = repeats * self._row_repeats
                self._add_characters(len(attributes.get("office:string-value", "")))
                self._add_characters(len(attributes.get("table:formula", "")))
        elif tag == "table:table-row":
            self._row_repeats = abs(int(attributes.get("table:number-rows-repeated", 1)))
            self._row += self._row_repeats
            self._column = 0
        elif tag == "table:table":
            # All of an OpenDocument's sheets are loaded at once.
            self._cells_of_earlier_sheets += self._last_row * self._last_column
            self._last_row = 0
            self._last_column = 0
            self._row = 0
        elif tag == "text:s":
            self._add_characters(abs(int(attributes.get("text:c", 1))))

    def add_open_document_text(self, text: str) -> None:
        self._add_characters(len(text))

    def _add_characters(self, count: int) -> None:
        self._characters += count * self._cell_copies
        check_bytes(self._characters)

    def _extend_to(self, row: int, column: int) -> None:
        self._last_row = max(self._last_row, row)
        self._last_column = max(self._last_column, column)
        if self._cells_of_earlier_sheets + self._last_row * self._last_column > MOST_CELLS:
            earlier_rows = self._cells_of_earlier_sheets // self._last_column + 1
            check_shape(self._last_row + earlier_rows, self._last_column, _SUBJECT)


def _column_number(letters: bytes) -> int:
    """Return the number of the column with these letters: 1 for A, 27 for AA."""
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper())))
