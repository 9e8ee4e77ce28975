"""The values of a label that are probably typing mistakes, and not further classes."""

import re
from difflib import SequenceMatcher
from itertools import permutations

from svmstudio.files.readers.classes import without_class_suffix
from svmstudio.files.readers.parsing.cells import folded
from svmstudio.files.readers.table import DataColumn

_LARGE_CLASS = 10
# A spelling is rare if it is in one row, or in a few rows while the other spelling is in many times more.
_FEW_ROWS = 3
_TIMES_COMMONER = 5
_LEAST_SIMILARITY = 0.75
_LONGEST_NAME = 100
_JOINER = re.compile(r"(?<=[^\W\d])[ _.-](?=\w)")
# What tells `type 1` from `type 2`, `group a` from `group b`, `stage ii` from `stage iii`, and `ab+` from `ab-`.
_ENUMERATOR = re.compile(r"\d+|(?<![^\W_])(?:[^\W_]|[ivx]+)(?![^\W_])|[+-]+$")


def lone_classes(counts: dict[float, int]) -> list[float]:
    """Return the classes of one row, if the others are large and hold nearly all the rows."""
    lone = [value for value, count in counts.items() if count == 1]
    large = [count for count in counts.values() if count >= _LARGE_CLASS]
    return lone if len(large) >= 2 and sum(large) >= _LARGE_CLASS * len(lone) else []


def misspellings(label: DataColumn, counts: dict[float, int]) -> list[tuple[float, float]]:
    """Return each class that looks like another spelling of a commoner one, with that one."""
    if label.kind != "text":
        return []
    # A class that was saved with its number is meant as it is.
    names = {value: label.text_of(value) for value in counts}
    texts = {value: folded(name)[:_LONGEST_NAME] for value, name in names.items() if name == without_class_suffix(name)}
    return [
        (stray, meant)
        for stray, meant in permutations(texts, 2)
        if counts[stray] <= counts[meant] and _is_misspelling(texts[stray], texts[meant], counts[stray], counts[meant])
    ]


def _is_misspelling(stray: str, meant: str, stray_count: int, meant_count: int) -> bool:
    if _JOINER.sub("", stray) == _JOINER.sub("", meant):
        return True
    is_transposed = sorted(stray) == sorted(meant) and len(stray) > 2
    is_alone = stray_count == 1 and (meant_count > 1 or is_transposed)
    is_rare = is_alone or (stray_count <= _FEW_ROWS and _TIMES_COMMONER * stray_count <= meant_count)
    is_enumerated = _ENUMERATOR.sub("", stray) == _ENUMERATOR.sub("", meant)
    # A prefix makes another word, as in `abnormal` and `female`.
    if not is_rare or is_enumerated or stray.endswith(meant) or meant[2:].endswith(stray):
        return False
    return is_transposed or SequenceMatcher(None, stray, meant).ratio() >= _LEAST_SIMILARITY
