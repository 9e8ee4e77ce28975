"""For novelty detection: whether a table has a label at all, and which of its classes is the normal one."""

from collections.abc import Sequence
from typing import NamedTuple

from svmstudio.core.dataset import MOST_CLASSES, NOVELTY_CLASSES
from svmstudio.files.readers import usual_names as names
from svmstudio.files.readers.classes import class_counts, is_quantity, value_of
from svmstudio.files.readers.guessing.values import count_of_values
from svmstudio.files.readers.table import DataColumn, DataTable
from svmstudio.files.readers.usual_names import words_of

# The ways to say no and yes in a column such as `is_anomaly`.
_FLAGS = (("0", "1"), ("false", "true"), ("no", "yes"), ("n", "y"))


class NormalGuess(NamedTuple):
    """Two entries of the label's `values`. One is None, and stands for all the rest."""

    novel: float | None
    normal: float | None
    reason: str


def novelty_label(table: DataTable, features: Sequence[int] = (), classes: Sequence[str] = ()) -> int | None:
    """Return the column that is declared or named as a label, or else the last that has the named classes."""
    taken = set(features)
    free = {j: column for j, column in enumerate(table.columns) if j not in taken and column.kind != "empty"}
    found = [j for j, column in free.items() if column.role == "label"]
    found += [j for j, column in reversed(free.items()) if table.named and _is_named_as_label(column, table)]
    found += [j for j, column in reversed(free.items()) if says_novel_or_normal(column)]
    if classes:
        found += [j for j, column in reversed(free.items()) if not is_quantity(column)]
    return next((j for j in found if all(value_of(free[j], name) is not None for name in classes)), None)


def says_novel_or_normal(column: DataColumn) -> bool:
    """Return whether the column has `novel`, and perhaps `normal`, as its only words. Saved points have such a one."""
    words = set(column.categories or ())
    return NOVELTY_CLASSES[0] in words and words <= set(NOVELTY_CLASSES)


def normal_rows(label: DataColumn) -> NormalGuess | None:
    """Return which rows are normal, or None where neither the words nor the counts tell."""
    if is_quantity(label) or count_of_values(label) > MOST_CLASSES:
        return None
    counts = class_counts(label)
    texts = {label.text_of(value).lower(): value for value in counts}
    normal = [value for text, value in texts.items() if names.NORMAL.fullmatch(words_of(text))]
    novel = [value for text, value in texts.items() if names.NOVEL.fullmatch(words_of(text))]
    if len(normal) == 1:
        return NormalGuess(None, normal[0], "of its name")
    if len(novel) == 1:
        return NormalGuess(novel[0], None, "of its name")
    name = words_of(label.name)
    for no, yes in _FLAGS:
        if texts.keys() <= {no, yes} and (names.NOVEL.fullmatch(name) or names.NORMAL.fullmatch(name)):
            novel_text, normal_text = (yes, no) if names.NOVEL.fullmatch(name) else (no, yes)
            novel_value = None if normal_text in texts else texts[novel_text]
            return NormalGuess(novel_value, texts.get(normal_text), "of the column's name")
    if texts.keys() == {"-1", "1"}:
        return NormalGuess(None, texts["1"], "−1 usually marks an outlier")
    commonest = max(counts, key=counts.__getitem__)
    if 2 * counts[commonest] > sum(counts.values()):
        return NormalGuess(None, commonest, "most rows have it")
    return None


def _is_named_as_label(column: DataColumn, table: DataTable) -> bool:
    """A `y` counts only with one or two values, and not beside `x`, where it is a coordinate."""
    words = words_of(column.name)
    if names.Y.fullmatch(words):
        return count_of_values(column) <= 2 and not is_quantity(column) and "x" not in map(str.lower, table.names)
    if names.NOVEL.fullmatch(words) or names.NORMAL.fullmatch(words):
        return count_of_values(column) <= 2 and not is_quantity(column)
    return bool(names.LABEL.fullmatch(words) or names.CLASS.fullmatch(words)) and not is_quantity(column)
