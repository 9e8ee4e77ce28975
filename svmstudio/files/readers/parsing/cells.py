"""One cell as people write it: missing values, text in its various spellings, and numbers in any locale."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from svmstudio.files.readers.table import DecimalMark

MISSING = frozenset({"", "?", "na", "n/a", "n.a.", "nan", "null", "#n/a", "<na>", "<null>", "\\n"})
NO_NUMBER = MISSING | {"-", "--", "---", "–", "—", "−", ".", "..", "~", "none", "missing"}
"""Among numbers these are missing values too, but among words they may be categories."""
MISTYPED_NUMBER = re.compile(r"[-+.,<>~≈ ]*+\d[\d.,eEOl ]*+[-+*?]?")
TRUTH_VALUES = {
    **dict.fromkeys(("false", "f", "falsch", "faux", "falso", "onwaar", "fałsz", "ложь"), 0),
    **dict.fromkeys(("true", "t", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "prawda", "истина"), 1),
}
"""False and true as programs and spreadsheets write them, after `folded`."""

# Sodium and a name, which no program writes for a missing value.
_WORDS_LIKE_MISSING = ("Na", "Nan")
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff]")
# The apostrophe that keeps a spreadsheet from running text as a formula.
_FORMULA_GUARD = re.compile(r"'+[=+\-@\t\r]")
_WRAPPED = re.compile(r"'(?!'*[=+\-@])(.*)'|'([-+][\d.]+)'|=\"(.*)\"|“(.*)”|'([\d.,]+)")
_LOOKALIKES = str.maketrans("−–‐－＋．，’⁄\u00a0\u202f\u2009", "----+.,'/   ")
_VULGAR_FRACTION = re.compile("[¼-¾⅐-⅞]")
_NUMERAL = re.compile(
    r"(?P<sign>[+-]?) ?(?:(?P<currency>[$€£¥₹]) ?(?P<late_sign>-?))?"
    r"(?P<digits>[.,]?\d(?:[\d.,]|[ '](?=\d{3}))*+)(?:(?:[eE]|[dD](?=[+-]))(?P<exponent>[+-]?\d{1,4}))?"
    r"(?P<unit> ?[%$€£¥₹]| ?°[CF]?|[kcm]?[gm]|(?<!\.) [^\W\d_][\w/²³]{0,7})?"
)
# A year, a leading zero or a 1 below the line makes it a date or a code, as in 3/2020, 2019/20, 01/02 or 1/1.
_TERM = r"(?!(?:19|20)\d\d\b)([1-9]\d{0,14})"
_FRACTION = re.compile(rf"([+-]?) ?(?:(\d{{1,9}}) )?{_TERM} ?/ ?(?!1$){_TERM}")
_LONGEST_NUMERAL = 400


def _digits_pattern(mark: str, separators: str) -> re.Pattern[str]:
    """Return the pattern of a number's digits, with this decimal mark and any of these separators of thousands."""
    # Groups of two before the last group of three are the Indian way: 12,34,567.
    grouped = rf"(?!0)(?:\d{{1,3}}(?:[{separators}]\d{{3}})+|\d{{1,2}}(?:,\d\d)+,\d{{3}})"
    return re.compile(rf"(?:\d*|{grouped})(?:[{mark}]\d*)?")


_WITH_POINT = _digits_pattern(".", ", '")
_WITH_COMMA = _digits_pattern(",", ". '")


class Numeral(NamedTuple):
    """A number's value if the decimal mark is a point and if it is a comma, or None where it cannot be."""

    with_point: float | None
    with_comma: float | None
    unit: str = ""
    terms: tuple[int, int] | None = None
    """The numerator and the denominator, if it was written as a fraction."""

    @property
    def mark(self) -> DecimalMark | None:
        """The decimal mark that this spelling proves, or None if it can be read with either."""
        if self.with_point is None:
            return ","
        return "." if self.with_comma is None else None

    @property
    def is_ambiguous(self) -> bool:
        return self.mark is None and self.with_point != self.with_comma

    def value(self, mark: DecimalMark) -> float:
        """Return the value under this decimal mark, unless the spelling proves the other."""
        value = self.with_point if (self.mark or mark) == "." else self.with_comma
        assert value is not None
        return value


def cleaned(cell: str) -> str:
    """Return the cell without stray spaces, wrapping quotes, or the apostrophe that guards against formulas."""
    visible = cell if cell.isascii() else unicodedata.normalize("NFC", _INVISIBLE.sub("", cell))
    text = " ".join(visible.split())
    if not text.startswith(("'", "=", "“")):
        return text
    if wrapped := _WRAPPED.fullmatch(text):
        return wrapped[wrapped.lastindex or 0]
    return text[1:] if _FORMULA_GUARD.match(text) else text


def is_missing_word(text: str) -> bool:
    """Return whether a cleaned cell in a column of words is a missing value."""
    return text.lower() in MISSING and text not in _WORDS_LIKE_MISSING


def padded(cells: list[str], width: int) -> list[str]:
    """Return exactly `width` cells, by adding blank ones or dropping the last."""
    return (cells + [""] * width)[:width]


def folded(text: str) -> str:
    """Return what the spellings of one word have in common, such as `Yes`, `YES` and `yes.`."""
    return unicodedata.normalize("NFKC", text).casefold().rstrip(".") or text


def numeral(text: str) -> Numeral | None:
    """Return the number in a cleaned cell, such as `−1,5`, `1 234.5`, `(20)`, `$5`, `12%`, `3 kg` or `1/2`."""
    if len(text) > _LONGEST_NUMERAL or (text[:1].isalpha() and text[0] not in "iI"):
        return None
    if not text.isascii():
        text = _VULGAR_FRACTION.sub(lambda sign: " " + unicodedata.normalize("NFKC", sign[0]), text)
        text = " ".join(text.translate(_LOOKALIKES).split())
    if "/" in text and (fraction := _FRACTION.fullmatch(text)):
        whole, numerator, denominator = (int(term or 0) for term in fraction.groups()[1:])
        value = int(f"{fraction[1]}{whole * denominator + numerator}") / denominator
        return Numeral(value, value, terms=(numerator, denominator))
    if text[:1] == "(" and text[-1:] == ")" and "," not in text.removeprefix("(")[-3:]:
        # Accountants put a negative number in brackets, but `(1,2)` is a point.
        text = "-" + text[1:-1]
    match = _NUMERAL.fullmatch(text)
    if not match:
        infinite = text.lstrip("+-").lower() in ("inf", "infinity", "∞")
        return Numeral(float("inf"), float("inf")) if infinite else None
    return _decimal_numeral(match)


def are_mostly_numbers(cells: Sequence[str]) -> bool:
    """Return whether over half of the cleaned cells that are not missing are numbers."""
    present = [cell for cell in cells if cell.lower() not in NO_NUMBER]
    return 2 * sum(numeral(cell) is not None for cell in present) > len(present)


def _decimal_numeral(match: re.Match[str]) -> Numeral | None:
    """Return the values of a match of `_NUMERAL`, or None if its digits are grouped wrongly under both marks."""
    unit = (match["unit"] or match["currency"] or "").strip()
    sign = "-" if "-" in (match["sign"], match["late_sign"]) else ""
    exponent = int(match["exponent"] or 0) - (2 if unit == "%" else 0)
    digits = match["digits"].replace(" ", "").replace("'", "")
    point = None
    comma = None
    if _WITH_POINT.fullmatch(match["digits"]):
        point = float(f"{sign}{digits.replace(',', '')}e{exponent}")
    if _WITH_COMMA.fullmatch(match["digits"]) and digits.count(",") < 2:
        comma = float(f"{sign}{digits.replace('.', '').replace(',', '.')}e{exponent}")
    if match["exponent"]:
        # Nobody groups thousands in front of an exponent, so the mark is the decimal one in any locale.
        if point is None or (comma is not None and "," in digits):
            point = comma
        else:
            comma = point
    return None if point is None and comma is None else Numeral(point, comma, unit)
