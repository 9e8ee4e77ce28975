"""Orange's header: rows of names, types and flags, or one row in which they prefix each name, as in `cD#kind`."""

import re
from typing import NamedTuple

from svmstudio.core.source_rows import ColumnRole
from svmstudio.files.readers.parsing.cells import cleaned, padded
from svmstudio.files.readers.parsing.columns import DeclaredKind

HEADER_ROWS = 3

_NUMBER_TYPES = ("c", "continuous", "numeric")
_TEXT_TYPES = ("d", "discrete", "s", "string", "text", "t", "time")
_ROLES: dict[str, ColumnRole] = {"class": "label", "c": "label"}
_ROLES |= dict.fromkeys(("meta", "m", "ignore", "i", "weight", "w"), "ignored")
_ATTRIBUTE = re.compile(r"\S+=\S*")
_PREFIXED = re.compile(r"(?P<flag>[cmiw]?)(?P<type>[CDST])#(?P<name>.*)")


class OrangeHeader(NamedTuple):
    row_count: int
    names: list[str]
    kinds: list[DeclaredKind]
    roles: list[ColumnRole]


def header_of(rows: list[list[str]]) -> OrangeHeader | None:
    """Return what these first rows declare, if they are an Orange header."""
    if not rows or len(rows[0]) < 2:
        return None
    matches = [match for cell in rows[0] if (match := _PREFIXED.fullmatch(cleaned(cell)))]
    if len(matches) < len(rows[0]):
        return _three_row_header(rows) if len(rows) == HEADER_ROWS else None
    return OrangeHeader(
        row_count=1,
        names=[match["name"] for match in matches],
        kinds=["number" if match["type"] == "C" else "text" for match in matches],
        roles=[_ROLES.get(match["flag"], "feature") for match in matches],
    )


def _three_row_header(rows: list[list[str]]) -> OrangeHeader | None:
    width = len(rows[0])
    names, types, flag_cells = (padded(list(map(cleaned, cells)), width) for cells in rows)
    flags = [_flags(cell) for cell in flag_cells]
    keywords = _NUMBER_TYPES + _TEXT_TYPES
    # A type that is not a keyword is blank, or is a list of the column's categories.
    are_types = all(text in keywords or not text or " " in text for text in types)
    has_keyword = any(text in keywords for text in types)
    are_flags = all(flag in _ROLES for column_flags in flags for flag in column_flags)
    has_usable_column = any(column_flags in ([], ["class"]) for column_flags in flags)
    if not (are_types and has_keyword and are_flags and has_usable_column):
        return None
    return OrangeHeader(
        row_count=HEADER_ROWS,
        names=names,
        kinds=[_declared_kind(text) for text in types],
        roles=[_ROLES[column_flags[0]] if column_flags else "plain" for column_flags in flags],
    )


def _flags(cell: str) -> list[str]:
    """Return the words in a cell of the third row, without attributes such as `unit=cm`."""
    return [word for word in cell.replace("\\ ", "_").split() if not _ATTRIBUTE.fullmatch(word)]


def _declared_kind(type_text: str) -> DeclaredKind:
    if not type_text:
        return None
    return "number" if type_text in _NUMBER_TYPES else "text"
