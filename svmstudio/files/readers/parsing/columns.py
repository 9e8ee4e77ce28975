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
from svmstudio.core.numbers import number_text
from svmstudio.core.phrases import counted, quoted
from svmstudio.files.readers.parsing.cells import (
    MISTYPED_NUMBER,
    NO_NUMBER,
    TRUTH_VALUES,
    Numeral,
    cleaned,
    folded,
    is_missing_word,
    numeral,
)
from svmstudio.files.readers.prose import are_prose
from svmstudio.files.readers.table import DataColumn, DecimalMark

CELL_END = "\0"
"""Until it is parsed, a column is one string with this between its cells. A list takes ten times the memory."""

CellSource = Literal["commas", "semicolons", "spaces", "workbook", "other"]
"""What separated the cells, which is evidence of the decimal mark."""
DeclaredKind = Literal["number", "text"] | None
"""What the file's header says that a column holds, if it says anything."""

# A few words among numbers are typos, to be corrected. Past both of these bounds, the column holds codes or words.
_FEW_TYPOS = 3
_TYPO_SHARE = 0.2
# A column with more different numbers than this does not hold the levels of a category.
_MOST_LEVELS = 10

# The serial numbers under which a spreadsheet stores the days of 2009 to 2031.
_RECENT_DAYS = (40_000, 48_000)
_CELLS_TO_PROVE_A_MARK = 300
# These are typos even where they fill a column: a point in brackets that was split, or a minus after the number.
_BROKEN_NUMBER = re.compile(r"[(\[{]++ ?[-+−]?[\d.,]++|[\d.,]++-")
# The first or last level of a count: `3+`, `>5`, `5more`, `4 or more`.
_OPEN_LEVEL = re.compile(r"\d+ ?(?:\+|plus|(?:or |and )?(?:more|over|less))|(?:[<>≤≥]=? ?)\d+|more", re.I)
_WORDED_LEVEL = re.compile(r"[<>]? ?\d+\W+[^\W\d].*")
# The usual spellings of a missing value, each with the text that `float` reads as NaN.
_MISSING_AS_NAN = {spelling: "nan" for text in NO_NUMBER for spelling in (text, text.upper(), text.title(), f" {text}")}


@dataclass(frozen=True)
class ColumnContext:
    """What parsing a column needs to know about its file."""

    lines: Indices
    place: str = "line"
    source: CellSource = "other"
    decimal: DecimalMark | None = None
    """The mark that the user or the format dictates."""
    marks: frozenset[DecimalMark] = frozenset()
    """The marks that the file's columns prove."""
    classes: tuple[str, ...] = ()
    """Words that are never missing values."""

    def where(self, row: int, name: str) -> str:
        """Return a cell's position, for the start of a message."""
        return f"{self.place.capitalize()} {self.lines[row]}, column {quoted(name)}"


def proven_marks(columns: Iterable[str]) -> frozenset[DecimalMark]:
    """Return the decimal marks that these joined columns are seen to use."""
    return frozenset(mark for joined in columns if (mark := _proven_mark(joined)))


def parse_column(name: str, joined: str, context: ColumnContext, declared: DeclaredKind = None) -> DataColumn:
    """Return the column of these cells, which are joined by CELL_END."""
    cells = joined.split(CELL_END)
    if declared != "text" and (values := _plain_numbers(joined, cells, context)) is not None:
        column = number_column(name, values, context)
        if not declared and _are_recent_days(values):
            return replace(column, remark=f"If {quoted(name)} holds dates as serial numbers, leave it out.")
        return column
    if declared != "number" and " " in joined:
        filled = [cell for cell in cells if cell.strip()]
        if are_prose(name, list(dict.fromkeys(filled)), len(filled)):
            return prose_column(name, cells)
    return _parse_cell_by_cell(name, cells, context, declared)


def prose_column(name: str, cells: Sequence[str]) -> DataColumn:
    """Return a column whose texts stay as they were written."""
    texts = [cell.strip() for cell in cells]
    different = tuple(text for text in dict.fromkeys(texts) if not is_missing_word(text))
    values = _looked_up(texts, {text: index for index, text in enumerate(different)})
    return DataColumn(name, values, different, role="prose")


def _parse_cell_by_cell(name: str, cells: list[str], context: ColumnContext, declared: DeclaredKind) -> DataColumn:
    """Return a column that `float` cannot read: text, or numbers with units, fractions, separators or typos."""
    counts = Counter(cells)
    texts = {cell: cleaned(cell) for cell in counts}
    numerals = {cell: found for cell, text in texts.items() if (found := numeral(text))}
    unit = _common_unit(numerals, counts)
    numerals = {cell: found for cell, found in numerals.items() if found.unit in ("", unit)}
    if _are_dates_or_readings([found.terms for found in numerals.values()]):
        numerals = {}
    words = [cell for cell, text in texts.items() if cell not in numerals and text.lower() not in NO_NUMBER]
    number_count = sum(counts[cell] for cell in numerals)
    word_count = sum(counts[cell] for cell in words)
    first_word = f"{context.where(cells.index(words[0]), name)}: {quoted(texts[words[0]])}" if words else ""
    words_are_typos = _are_typos([texts[cell] for cell in words], word_count, len(numerals), number_count)
    are_levels = _are_levels([texts[cell] for cell in words], list(numerals.values()), len(cells))
    if declared == "text" or (not declared and (are_levels or not words_are_typos)):
        column = _with_truth_values(_text_column(name, cells, texts, numerals, context.classes))
        if number_count and words and not declared:
            return replace(column, remark=f"{first_word} and {word_count - 1:,} more are words, so the column is text.")
        return column
    column = _numeral_column(name, cells, numerals, context)
    if words:
        others = f" and the {counted(word_count - 1, 'other cell')} like it" if word_count > 1 else ""
        return replace(column, fault=f"{first_word} is not a number. Correct it{others}, or leave the column out.")
    if column.remark:
        return column
    if unit:
        how = "as shares, so 50% is 0.5" if unit == "%" else f"without their unit, {quoted(unit)}"
        return replace(column, remark=f"The numbers of {quoted(name)} were read {how}.")
    if fraction := next((texts[cell] for cell, found in numerals.items() if found.terms), None):
        return replace(column, remark=f"In {quoted(name)}, {quoted(fraction)} was read as a fraction.")
    return column


def number_column(name: str, values: Vector, context: ColumnContext) -> DataColumn:
    """Return the column of these numbers, with a fault if one of them is too large to compute with."""
    too_large = np.flatnonzero(np.abs(values) > LARGEST_VALUE)
    if not too_large.size:
        return DataColumn(name, values)
    row = int(too_large[0])
    what = "is infinite" if math.isinf(values[row]) else f"is past the limit of {LARGEST_VALUE:g}"
    fault = f"{context.where(row, name)}: {quoted(number_text(values[row]))} {what}. Correct it or empty the cell."
    return DataColumn(name, values, fault=fault)


def _are_recent_days(values: Vector) -> bool:
    """Return whether these could all be dates that have lost their format in a spreadsheet."""
    return bool(_RECENT_DAYS[0] <= np.fmin.reduce(values) and np.fmax.reduce(values) <= _RECENT_DAYS[1])


def _are_dates_or_readings(terms: list[tuple[int, int] | None]) -> bool:
    """Return whether a column's numbers all have a slash, yet are dates or readings such as 120/80, not fractions."""
    pairs = [pair for pair in terms if pair]
    reducible = any(math.gcd(*pair) > 1 for pair in pairs)
    return len(pairs) == len(terms) and reducible and len({denominator for _, denominator in pairs}) > 1


def _are_typos(words: list[str], word_count: int, different_numbers: int, number_count: int) -> bool:
    """Return whether a column's words are typos among numbers, and not a sign that it holds categories or codes.

    `words` lists each different word once. The two counts are of cells.
    """
    if different_numbers == 1 and len(words) == 1 and word_count > 1:
        # Two classes, such as "1" and "other".
        return False
    if words and all(map(_BROKEN_NUMBER.fullmatch, words)):
        return True
    mostly_mistyped_numbers = 2 * sum(bool(MISTYPED_NUMBER.fullmatch(word)) for word in words) > len(words)
    if mostly_mistyped_numbers or (len(words) <= _FEW_TYPOS and different_numbers > _MOST_LEVELS):
        return number_count > _TYPO_SHARE * word_count
    return word_count <= min(number_count, max(_FEW_TYPOS, _TYPO_SHARE * (number_count + word_count)))


def _are_levels(words: list[str], numerals: list[Numeral], cell_count: int) -> bool:
    """Return whether a column's different words and numbers are the few levels of a category, so none is a typo.

    They are counts such as 0, 1, 2 and `3+`, or else recurring numbers that all have words, as `1 Urban` and `2 Rural`.
    """
    if not words or len(numerals) > _MOST_LEVELS or not all(found.value(".").is_integer() for found in numerals):
        return False
    all_have_words = all(found.unit.isalpha() for found in numerals) and all(map(_WORDED_LEVEL.fullmatch, words))
    return all(map(_OPEN_LEVEL.fullmatch, words)) or (all_have_words and 2 * (len(words) + len(numerals)) <= cell_count)


def _proven_mark(joined: str) -> DecimalMark | None:
    """Return the decimal mark of the first cell that can be read with only one."""
    if "." not in joined and "," not in joined:
        return None
    cells = joined.split(CELL_END, _CELLS_TO_PROVE_A_MARK)[:_CELLS_TO_PROVE_A_MARK]
    return next((found.mark for cell in cells if (found := numeral(cleaned(cell))) and found.mark), None)


def _plain_numbers(joined: str, cells: list[str], context: ColumnContext) -> Vector | None:
    """Return the values as `float` reads them, which is fast, or None if that might misread a cell."""
    if "_" in joined:
        return None
    if "," in joined:
        if "." in joined or (context.decimal or _proven_mark(joined)) != ",":
            return None
        cells = joined.replace(",", ".").split(CELL_END)
    elif "." in joined:
        assumed_mark = _mark_for_ambiguous_number(".", frozenset(), context)
        if assumed_mark != "." and _proven_mark(joined) != ".":
            return None
    try:
        return np.fromiter(map(float, map(_MISSING_AS_NAN.get, cells, cells)), np.float64, len(cells))
    except ValueError:
        return None


def _mark_for_ambiguous_number(
    seen: DecimalMark, own: frozenset[DecimalMark], context: ColumnContext
) -> DecimalMark | None:
    """Return the decimal mark by which to read `1.234` or `1,234`, or None if nothing settles it.

    `seen` is the mark in the cell, and `own` holds those that the cell's column proves.
    """
    if context.decimal:
        return context.decimal
    # In a comma-separated file, a decimal comma in another column says nothing about a point in this one.
    ignores_other_columns = bool(own) or (seen == "." and context.source == "commas")
    marks = own if ignores_other_columns else context.marks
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
    fault = ""
    remark = ""
    for cell, found in numerals.items():
        seen: DecimalMark = "," if "," in cell else "."
        mark = _mark_for_ambiguous_number(seen, own, context) if found.is_ambiguous else "."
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


def _text_column(
    name: str, cells: list[str], texts: dict[str, str], numerals: dict[str, Numeral], classes: tuple[str, ...]
) -> DataColumn:
    """Return the categories. Spellings that differ only in case are one, unless case is all that tells them apart."""
    spelled = {cell: text for cell, text in texts.items() if text in classes or not is_missing_word(text)}
    for cell, found in numerals.items():
        if not (found.unit or found.terms) and found.with_point is not None and "," not in cell:
            spelled[cell] = number_text(found.with_point)
    keys = {cell: folded(text) for cell, text in spelled.items()}
    if len(set(keys.values())) == 1 and all(len(text) == 1 for text in spelled.values()):
        keys = spelled
    indices: dict[str, int] = {}
    categories: list[str] = []
    for cell, key in keys.items():
        if key not in indices:
            indices[key] = len(categories)
            categories.append(spelled[cell])
    return DataColumn(name, _looked_up(cells, {cell: indices[key] for cell, key in keys.items()}), tuple(categories))


def _with_truth_values(column: DataColumn) -> DataColumn:
    """Return a text column of false and true as the numbers 0 and 1, and any other as it is."""
    words = column.categories or ()
    if not 1 <= len(words) <= 2 or not all(folded(word) in TRUTH_VALUES for word in words):
        return column
    truths = [TRUTH_VALUES[folded(word)] for word in words]
    # An F with no T may well stand for female.
    if len(set(truths)) < len(words) or words in (("F",), ("f",), ("T",), ("t",)):
        return column
    spelled = {0: "False", 1: "True"} | dict(zip(truths, words, strict=True))
    values = column.values if truths[0] == 0 else 1 - column.values
    return DataColumn(column.name, values, truth_names=(spelled[0], spelled[1]))


def _looked_up(cells: Sequence[str], values: dict[str, float]) -> Vector:
    return np.fromiter((values.get(cell, math.nan) for cell in cells), np.float64, len(cells))
