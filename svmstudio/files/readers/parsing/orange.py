"""Orange's header: rows of names, types and flags, or one row in which they prefix each name, as in `cD#kind`."""

import re
from typing import NamedTuple

from svmstudio.files.readers.parsing.cells import cleaned
from svmstudio.files.readers.parsing.columns import DeclaredKind
from svmstudio.files.readers.table import ColumnRole

HEADER_ROWS = 3

_NUMBER_TYPES = ("c", "continuous", "numeric")
_TEXT_TYPES = ("d", "discrete", "s", "string", "text", "t", "time")
_ROLES: dict[str, ColumnRole] = {"class": "label", "c": "label"}
_ROLES |= dict.fromkeys(("meta", "m", "ignore", "i", "weight", "w"), "aside")
_ATTRIBUTE = re.compile(r"\S+=\S*")
_PREFIXED = re.compile(r"([cmiw]?)([CDST])#(.*)")


class OrangeHeader(NamedTuple):
    height: int
    names: list[str]
    kinds: list[DeclaredKind]
    roles: list[ColumnRole]


def header_of(rows: list[list[str]]) -> OrangeHeader | None:
    """Return what these first rows declare, if they are an Orange header."""
    if not rows or len(rows[0]) < 2:
        return None
    prefixed = [match for cell in rows[0] if (match := _PREFIXED.fullmatch(cleaned(cell)))]
    if len(prefixed) < len(rows[0]):
        return _three_rows(rows) if len(rows) == HEADER_ROWS else None
    kinds: list[DeclaredKind] = ["number" if match[2] == "C" else "text" for match in prefixed]
    return OrangeHeader(
        1, [match[3] for match in prefixed], kinds, [_ROLES.get(match[1], "feature") for match in prefixed]
    )


def _three_rows(rows: list[list[str]]) -> OrangeHeader | None:
    width = len(rows[0])
    names, types, flags = ([*map(cleaned, cells), *[""] * width][:width] for cells in rows)
    words = [[word for word in flag.replace("\\ ", "_").split() if not _ATTRIBUTE.fullmatch(word)] for flag in flags]
    keywords = [kind in _NUMBER_TYPES + _TEXT_TYPES for kind in types]
    # Any other type is a list of the column's categories.
    typed = any(keywords) and all(known or not kind or " " in kind for known, kind in zip(keywords, types, strict=True))
    flagged = all(word in _ROLES for flag in words for word in flag) and any(flag in ([], ["class"]) for flag in words)
    if not (typed and flagged):
        return None
    kinds: list[DeclaredKind] = ["number" if kind in _NUMBER_TYPES else "text" if kind else None for kind in types]
    return OrangeHeader(HEADER_ROWS, names, kinds, [_ROLES[flag[0]] if flag else "plain" for flag in words])
