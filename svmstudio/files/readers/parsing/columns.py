"""From a column's cells to its numbers or its categories."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from svmstudio.core.arrays import Indices, Vector
from svmstudio.core.dataset import LARGEST_VALUE
from svmstudio.files.phrases import counted, number_text, quoted
from svmstudio.files.readers.parsing.cells import MISSING, MISTYPED_NUMBER, NO_NUMBER, Numeral, cleaned, folded, numeral
from svmstudio.files.readers.table import DataColumn, DecimalMark

CELL_END = "\0"
"""A column waits to be parsed as one string, its cells joined by this. A list of them takes ten times the memory."""

CellSource = Literal["commas", "semicolons", "spaces", "workbook", "other"]
DeclaredKind = Literal["number", "text"] | None

# Text among numbers is a slip to be mended while it is this rare. Past both bounds, the column holds codes or words.
FEW_SLIPS = 3
SLIP_SHARE = 0.2

# The numbers under which a spreadsheet stores the days of 1927 to 2064, and of 2009 to 2031.
_DAYS, _RECENT_DAYS = (10_000, 60_000), (40_000, 48_000)
_MOST_LEVELS = 10
_CELLS_FOR_EVIDENCE = 300
# Even a whole column of these is not one of words: a point in brackets that was split, or a minus after the number.
_BROKEN_NUMBER = re.compile(r"[(\[{]++ ?[-+−]?[\d.,]++|[\d.,]++-")
_COMMON_GAPS = {spelling: "nan" for gap in NO_NUMBER for spelling in (gap, gap.upper(), gap.title(), f" {gap}")}


@dataclass(frozen=True)
class ColumnContext:
    """What a column needs to know about its file."""

    lines: Indices
    place: str = "line"
    source: CellSource = "other"
    decimal: DecimalMark | None = None
    """The mark that the user or the format dictates."""
    marks: frozenset[DecimalMark] = frozenset()
    """The marks that the file's columns prove."""

    def where(self, row: int, name: str) -> str:
        return f"{self.place.capitalize()} {self.lines[row]}, column {quoted(name)}"


def proven_marks(columns: Iterable[str]) -> frozenset[DecimalMark]:
    """Return the decimal marks that these joined columns are seen to use."""
    return frozenset(mark for joined in columns if (mark := _first_proof(joined)))


def parse_column(name: str, joined: str, context: ColumnContext, declared: DeclaredKind = None) -> DataColumn:
    """Return the column of these cells, which are joined by CELL_END."""
    cells = joined.split(CELL_END)
    if declared != "text" and (values := _plain_numbers(joined, cells, context)) is not None:
        column = number_column(name, values, context)
        if not declared and are_day_numbers(values, _RECENT_DAYS):
            return replace(column, remark=f"If {quoted(name)} holds dates as serial numbers, leave it out.")
        return column
    counts = Counter(cells)
    texts = {cell: cleaned(cell) for cell in counts}
    numerals = {cell: found for cell, text in texts.items() if (found := numeral(text))}
    unit = _common_unit(numerals, counts)
    numerals = {cell: found for cell, found in numerals.items() if found.unit in ("", unit)}
    if _are_pairs([found.terms for found in numerals.values()]):
        numerals = {}
    words = [cell for cell, text in texts.items() if cell not in numerals and text.lower() not in NO_NUMBER]
    number_count, word_count = (sum(counts[cell] for cell in group) for group in (numerals, words))
    only_slips = _are_slips([texts[cell] for cell in words], word_count, len(numerals), number_count)
    if declared == "text" or not (declared or only_slips):
        column = _text_column(name, cells, texts, numerals)
        if number_count and words and not declared:
            where = context.where(cells.index(words[0]), name)
            remark = f"{where}: {quoted(texts[words[0]])} and {word_count - 1:,} more are words, so the column is text."
            return replace(column, remark=remark)
        return column
    column = _numeral_column(name, cells, numerals, context)
    if words:
        others = f" and the {counted(word_count - 1, 'other cell')} like it" if word_count > 1 else ""
        fault = f"{context.where(cells.index(words[0]), name)}: {quoted(texts[words[0]])} is not a number."
        return replace(column, fault=f"{fault} Correct it{others}, or leave the column out.")
    if unit and not column.remark:
        how = "as shares, so 50% is 0.5" if unit == "%" else f"without their unit, {quoted(unit)}"
        return replace(column, remark=f"The numbers of {quoted(name)} were read {how}.")
    if not column.remark and (fraction := next((texts[c] for c, found in numerals.items() if found.terms), None)):
        return replace(column, remark=f"In {quoted(name)}, {quoted(fraction)} was read as a fraction.")
    return column


def number_column(name: str, values: Vector, context: ColumnContext) -> DataColumn:
    """Return the column of these numbers, faulted if one of them is too large to compute with."""
    too_large = np.flatnonzero(np.abs(values) > LARGEST_VALUE)
    if not too_large.size:
        return DataColumn(name, values)
    row = int(too_large[0])
    what = "is infinite" if math.isinf(values[row]) else f"is past the limit of {LARGEST_VALUE:g}"
    fault = f"{context.where(row, name)}: {quoted(number_text(values[row]))} {what}. Correct it or empty the cell."
    return DataColumn(name, values, fault=fault)


def are_day_numbers(values: Vector, span: tuple[int, int] = _DAYS) -> bool:
    """Return whether these could all be dates that have lost their format in a spreadsheet."""
    return bool(span[0] <= np.fmin.reduce(values) and np.fmax.reduce(values) <= span[1])


def _are_pairs(terms: list[tuple[int, int] | None]) -> bool:
    """Return whether a column's numbers all have a slash, yet are dates or readings such as 120/80, not fractions."""
    pairs = [pair for pair in terms if pair]
    reducible = any(math.gcd(*pair) > 1 for pair in pairs)
    return len(pairs) == len(terms) and reducible and len({below for _, below in pairs}) > 1


def _are_slips(words: list[str], word_count: int, different_numbers: int, number_count: int) -> bool:
    """Return whether a column's words are slips among numbers, and not a sign that it holds categories or codes."""
    if different_numbers == len(words) == 1 < word_count:
        # Two classes, such as "1" and "other".
        return False
    if words and all(map(_BROKEN_NUMBER.fullmatch, words)):
        return True
    garbled = 2 * sum(bool(MISTYPED_NUMBER.fullmatch(word)) for word in words) > len(words)
    if garbled or len(words) <= FEW_SLIPS < _MOST_LEVELS < different_numbers:
        return number_count > SLIP_SHARE * word_count
    return word_count <= min(number_count, max(FEW_SLIPS, SLIP_SHARE * (number_count + word_count)))


def _first_proof(joined: str) -> DecimalMark | None:
    if "." not in joined and "," not in joined:
        return None
    cells = joined.split(CELL_END, _CELLS_FOR_EVIDENCE)[:_CELLS_FOR_EVIDENCE]
    return next((found.mark for cell in cells if (found := numeral(cleaned(cell))) and found.mark), None)


def _plain_numbers(joined: str, cells: list[str], context: ColumnContext) -> Vector | None:
    """Return the values at the speed of `float`, if that is sure to read every cell rightly."""
    if "_" in joined:
        return None
    if "," in joined:
        if "." in joined or (context.decimal or _first_proof(joined)) != ",":
            return None
        cells = joined.replace(",", ".").split(CELL_END)
    elif "." in joined and _ambiguous_mark(".", frozenset(), context) != "." and _first_proof(joined) != ".":
        return None
    try:
        return np.fromiter(map(float, map(_COMMON_GAPS.get, cells, cells)), np.float64, len(cells))
    except ValueError:
        return None


def _ambiguous_mark(seen: DecimalMark, own: frozenset[DecimalMark], context: ColumnContext) -> DecimalMark | None:
    """Return the decimal mark by which to read `1.234` or `1,234`, or None if nothing settles it."""
    if context.decimal:
        return context.decimal
    marks = own if own or (seen, context.source) == (".", "commas") else context.marks
    if len(marks) == 1:
        return next(iter(marks))
    if seen == ".":
        return None if context.source == "semicolons" else "."
    return "." if context.source == "commas" and not marks else None


def _common_unit(numerals: dict[str, Numeral], counts: Counter[str]) -> str:
    """Return the unit that most of the numbers carry, or none."""
    units: Counter[str] = Counter()
    for cell, found in numerals.items():
        units[found.unit] += counts[cell]
    return units.most_common(1)[0][0] if units else ""


def _numeral_column(name: str, cells: list[str], numerals: dict[str, Numeral], context: ColumnContext) -> DataColumn:
    own = frozenset(found.mark for found in numerals.values() if found.mark)
    values: dict[str, float] = {}
    fault = remark = ""
    for cell, found in numerals.items():
        mark = _ambiguous_mark("," if "," in cell else ".", own, context) if found.is_ambiguous else "."
        values[cell] = found.value(mark or ".")
        if mark is None and not fault:
            fault = (
                f"{context.where(cells.index(cell), name)}: {quoted(cell)} could be {number_text(found.value('.'))} or "
                f"{number_text(found.value(','))}. Say whether the decimal mark is a point or a comma (--decimal)."
            )
        elif found.is_ambiguous and not own and not remark:
            remark = f"In {quoted(name)}, {quoted(cell)} was read as {number_text(values[cell])}."
    column = number_column(name, _looked_up(cells, values), context)
    return replace(column, fault=fault or column.fault, remark="" if fault else remark)


def _text_column(name: str, cells: list[str], texts: dict[str, str], numerals: dict[str, Numeral]) -> DataColumn:
    """Return the categories. Spellings that differ only in case are one, unless case is all that tells them apart."""
    spelled = {cell: text for cell, text in texts.items() if text.lower() not in MISSING}
    for cell, found in numerals.items():
        if not (found.unit or found.terms) and found.with_point is not None and "," not in cell:
            spelled[cell] = number_text(found.with_point)
    keys = {cell: folded(text) for cell, text in spelled.items()}
    if len(set(keys.values())) == 1 and all(len(text) == 1 for text in spelled.values()):
        keys = spelled
    places: dict[str, int] = {}
    categories: list[str] = []
    for cell, key in keys.items():
        if places.setdefault(key, len(categories)) == len(categories):
            categories.append(spelled[cell])
    return DataColumn(name, _looked_up(cells, {cell: places[key] for cell, key in keys.items()}), tuple(categories))


def _looked_up(cells: Sequence[str], values: dict[str, float]) -> Vector:
    return np.fromiter((values.get(cell, math.nan) for cell in cells), np.float64, len(cells))
