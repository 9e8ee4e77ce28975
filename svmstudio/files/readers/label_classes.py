"""The classes that a label column gives under the user's choices, or the reason why it gives none."""

from typing import NamedTuple

import numpy as np

from svmstudio.core.arrays import Vector
from svmstudio.core.dataset import MOST_CLASSES, NOVELTY_CLASSES
from svmstudio.core.errors import DataError
from svmstudio.core.phrases import counted, listed, quoted
from svmstudio.files.readers.choices import ColumnChoices
from svmstudio.files.readers.classes import (
    SIGN_NAMES,
    SIGN_TEXTS,
    class_counts,
    class_indices,
    distinct_values,
    is_continuous,
    is_quantity,
    rest_name,
    value_of,
    without_class_suffix,
)
from svmstudio.files.readers.guessing.novelty import normal_rows
from svmstudio.files.readers.guessing.strays import lone_classes, misspellings
from svmstudio.files.readers.guessing.values import count_of_values
from svmstudio.files.readers.table import DataColumn, DataTable

_MOST_LISTED = 12
_KEEP_ALL = "choose all the classes (--all-classes)"
_NOVEL_SET_ASIDE = (
    "Only normal rows are fitted, and the novel ones are test rows. "
    "For a ROC curve, hold out some normal rows too (--hold-out)."
)
_NOVEL_FITTED = (
    "The label only scores the model, and the novel rows are fitted too. "
    "To fit the normal class alone, choose it (--positive)."
)


class LabelReading(NamedTuple):
    y: Vector
    """Each row's class index or target, or NaN where it has no label or is in no chosen class."""
    class_names: tuple[str, ...]
    notes: tuple[str, ...]


def read_label(table: DataTable, choices: ColumnChoices) -> LabelReading:
    """Return what the label says of each row, or raise a DataError that says what must be corrected or chosen."""
    if choices.label is None:
        return _all_normal(table, "There is no label, so all the rows are taken as normal.")
    label = table.columns[choices.label].without_other_classes()
    if choices.task == "regress":
        return LabelReading(label.values, SIGN_NAMES, (f"The target is {quoted(label.name)}.",))
    if choices.task == "novelty":
        return _normal_and_novel(table, label, choices)
    if not choices.names_a_class and count_of_values(label) > 2:
        return _all_classes(table, label, choices)
    y, class_names = _two_classes(table, label, choices)
    negative, positive = map(quoted, class_names)
    meaning = (
        ", with the classes +1 and −1" if class_names == SIGN_NAMES else f": {positive} is +1 and {negative} is −1"
    )
    return LabelReading(y, class_names, (f"The label is {quoted(label.name)}{meaning}.",))


def _two_classes(table: DataTable, label: DataColumn, choices: ColumnChoices) -> tuple[Vector, tuple[str, str]]:
    """Return each row's class index, or NaN where it is in neither class, and the names of the classes −1 and +1."""
    values = distinct_values(label)
    negative, positive = _chosen_values(label, choices)
    if len(values) == 1:
        only = label.text_of(values[0])
        if only in SIGN_TEXTS:
            # Points that were clicked in and saved before the second class was.
            return class_indices(label, [], rest=SIGN_TEXTS.index(only)), SIGN_NAMES
        raise DataError(
            f"The label {quoted(label.name)} has only one class, {quoted(only)}. "
            f"Two are needed.{_label_suggestion(table)} To learn one class, detect novelty (--task novelty)."
        )
    if len(values) == 2:
        is_in_order = not choices.names_a_class or values[0] == negative or values[1] == positive
        negative, positive = values if is_in_order else values[::-1]
    return _two_sides(label, negative, positive)


def _two_sides(label: DataColumn, negative: float | None, positive: float | None) -> tuple[Vector, tuple[str, str]]:
    """Return the class indices and the names for these two values of the label, where None is all the rest."""
    chosen = [negative, positive]
    y = class_indices(label, chosen, rest=chosen.index(None) if None in chosen else None)
    negative_text, positive_text = ("" if value is None else label.text_of(value) for value in chosen)
    if (negative_text, positive_text) == SIGN_TEXTS:
        return y, SIGN_NAMES
    negative_name = without_class_suffix(negative_text) or rest_name(without_class_suffix(positive_text))
    positive_name = without_class_suffix(positive_text) or rest_name(negative_name)
    return y, (negative_name, positive_name)


def _chosen_values(label: DataColumn, choices: ColumnChoices) -> tuple[float | None, float | None]:
    """Return the entries of `label.values` for the classes that are named as −1 and as +1."""
    negative = _class_value(label, choices.negative)
    positive = _class_value(label, choices.positive)
    if choices.names_a_class and negative == positive:
        raise DataError("One class cannot be both +1 and −1. Choose two different ones.")
    return negative, positive


def _class_value(label: DataColumn, name: str | None) -> float | None:
    if name is None:
        return None
    if (value := value_of(label, name)) is not None:
        return value
    have = listed((quoted(label.text_of(value)) for value in distinct_values(label)[:50]), _MOST_LISTED)
    raise DataError(f"The label {quoted(label.name)} has no class {quoted(name)}. Choose from {have}.")


def _all_classes(table: DataTable, label: DataColumn, choices: ColumnChoices) -> LabelReading:
    count = count_of_values(label)
    start = f"The label {quoted(label.name)} has {count:,}"
    if is_quantity(label) and not (choices.all_classes and count <= MOST_CLASSES):
        as_classes = f" If each number is a class, {_KEEP_ALL}." if count <= MOST_CLASSES else ""
        raise DataError(
            f"{start} different numbers, which look like measurements, not classes. "
            "Choose another label (--label) or the class that is +1 (--positive), or fit a regression (--task regress)."
            " For two classes, split it at its median (--threshold median)."
            f"{as_classes}{_label_suggestion(table)}"
        )
    if count > MOST_CLASSES:
        raise DataError(
            f"{start} classes, and the limit is {MOST_CLASSES}. Choose the class that is +1 (--positive) and, unless "
            "it is all the rest, the one that is −1 (--negative); or choose another label (--label)."
        )
    counts = class_counts(label)
    described = {value: _described(table, label, value) for value in counts}
    doubt = "" if choices.all_classes else _doubt(label, counts, described)
    if doubt:
        raise DataError(
            f"{start} classes: {listed(described.values(), _MOST_LISTED)}. {doubt} Correct the file, choose the "
            f"classes +1 (--positive) and −1 (--negative), or {_KEEP_ALL}."
        )
    notes = [f"{start} classes: {listed(described.values(), _MOST_LISTED)}."]
    if lone := lone_classes(counts):
        notes.append(f"Check these classes, which may be typing mistakes: {listed(map(described.__getitem__, lone))}.")
    if label.kind == "number":
        notes.append("If those numbers are quantities, fit a regression instead (--task regress).")
    names = tuple(without_class_suffix(label.text_of(value)) for value in counts)
    return LabelReading(class_indices(label, list(counts), rest=None), names, tuple(notes))


def _doubt(label: DataColumn, counts: dict[float, int], described: dict[float, str]) -> str:
    """Return why these are probably not the classes that the user means, or "" if they probably are."""
    if pairs := misspellings(label, counts):
        stray, meant = pairs[0]
        return f"{described[stray]} looks like another spelling of {quoted(label.text_of(meant))}."
    lone = lone_classes(counts)
    if lone and len(counts) - len(lone) <= 2:
        return f"{described[lone[0]]} may be a typing mistake."
    if len(counts) > _MOST_LISTED and 2 * list(counts.values()).count(1) > len(counts):
        return "Most of them have one row, so this may not be the label (--label)."
    return ""


def _described(table: DataTable, label: DataColumn, value: float) -> str:
    rows = np.flatnonzero(label.values == value)
    where = f"only in {table.place} {table.lines[rows[0]]}" if len(rows) == 1 else counted(len(rows), "row")
    return f"{quoted(without_class_suffix(label.text_of(value)))} ({where})"


def _normal_and_novel(table: DataTable, label: DataColumn, choices: ColumnChoices) -> LabelReading:
    """Return 1 for the normal rows and 0 for the novel ones. The label only scores, so a row may lack it."""
    name = quoted(label.name)
    novel, normal = _chosen_values(label, choices)
    reason = ""
    if not choices.names_a_class:
        guess = normal_rows(label)
        if guess is None:
            note = f"The label {name} is not used. To score with it, choose its normal class (--positive)."
            return _all_normal(table, note)
        novel, normal, why = guess
        reason = f", because {why} (--positive)"
    y, class_names = _two_sides(label, novel, normal)
    if class_names[1] in (NOVELTY_CLASSES[1], rest_name(NOVELTY_CLASSES[0])):
        class_names = NOVELTY_CLASSES
    notes = [f"In the label {name}, {quoted(class_names[1])} is normal{reason}."]
    if np.any(y == 0):
        notes.append(_NOVEL_SET_ASIDE if choices.sets_novel_aside else _NOVEL_FITTED)
    if label.missing_count:
        notes.append(f"The label is missing in {counted(label.missing_count, 'row')}, taken as normal.")
    return LabelReading(np.where(np.isnan(label.values), 1.0, y), class_names, tuple(notes))


def _all_normal(table: DataTable, note: str) -> LabelReading:
    return LabelReading(np.ones(len(table)), NOVELTY_CLASSES, (note,))


def _label_suggestion(table: DataTable) -> str:
    """Return a sentence, with a space before it, on the first and last columns that have two or three values."""
    ends = dict.fromkeys((*table.columns[:50], *table.columns[-50:]))
    discrete = [column for column in ends if not is_continuous(column)]
    names = [quoted(column.name) for column in discrete if 2 <= len(column.categories or distinct_values(column)) <= 3]
    return f" These have few values, and might be the label: {listed(names, 5)}." if names else " Check the label."
