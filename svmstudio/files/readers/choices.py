"""Which of a table's columns are the label and the features: as the user names them, or else guessed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from svmstudio.core.dataset import Task
from svmstudio.core.errors import DataError
from svmstudio.core.feature_names import NumberedNames, places_of
from svmstudio.core.phrases import counted, listed, quoted
from svmstudio.core.text.options import USUAL_WORDS, WordOptions
from svmstudio.files.readers.guessing.labels import guess_label
from svmstudio.files.readers.guessing.novelty import novelty_label
from svmstudio.files.readers.guessing.unused import unused_columns
from svmstudio.files.readers.parsing.cells import cleaned, folded
from svmstudio.files.readers.table import DataTable

MissingValuePolicy = Literal["skip", "fill"]
ThresholdChoice = float | Literal["median"] | None
"""Where a numeric label is split into two classes, if it is."""
UNLABELLED_TEXTS = (
    "The texts have no labels. To classify them, put a label and a tab before each, or put them in a folder for each "
    "class, or take the labels from a second file (--labels)."
)

_RANGE = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9}))?")


@dataclass(frozen=True)
class ColumnChoices:
    """How a table becomes a Dataset. `label` and `features` are indices of its columns."""

    task: Task
    label: int | None
    """Only novelty detection can do without one."""
    features: tuple[int, ...]
    positive: str | None = None
    """The class that is +1, or normal. If only one is named, all the rest are the other. If none is, all are used."""
    negative: str | None = None
    missing: MissingValuePolicy = "skip"
    label_reason: str = ""
    """Why that column was taken as the label, if its name was preferred to the last column."""
    all_classes: bool = False
    """Whether each value of the label is a class, even if it looks like a measurement or a typing mistake."""
    threshold: ThresholdChoice = None
    words: WordOptions = USUAL_WORDS
    """How words become features, if the one feature is a column of prose."""

    @property
    def names_a_class(self) -> bool:
        return self.positive is not None or self.negative is not None

    @property
    def sets_novel_aside(self) -> bool:
        """Whether the user has said which rows are normal, so that only those are fitted."""
        return self.task == "novelty" and self.names_a_class


def guess_choices(
    table: DataTable,
    task: Task = "classify",
    label: int | None = None,
    features: tuple[int, ...] | None = None,
    positive: str | None = None,
    negative: str | None = None,
    missing: MissingValuePolicy = "skip",
) -> ColumnChoices:
    """Return these choices, with the label and the features guessed where they are not given.

    Raise an UnclearLabelError if the user has to choose the label.
    """
    if not table.columns and task != "novelty":
        raise DataError("It holds a sparse matrix and no labels. Give those in a second file (--labels).")
    if table.has_only_texts and task != "novelty":
        raise DataError(UNLABELLED_TEXTS)
    reason = ""
    classes = [name for name in (positive, negative) if name is not None]
    if label is None and task == "novelty":
        label = novelty_label(table, features or (), classes)
    elif label is None:
        best = guess_label(table, task, features or (), classes)
        label = best.column
        if best.confidence == "likely" and label != len(table.columns) - 1:
            reason = best.reason
    if features is None:
        features = default_features(table, label)
    return ColumnChoices(task, label, features, positive, negative, missing, reason)


def default_features(table: DataTable, label: int | None) -> tuple[int, ...]:
    if table.matrix:
        return ()
    unused = unused_columns(table, label)
    return tuple(j for j in range(len(table.columns)) if j != label and j not in unused)


def columns_named(names: Sequence[str], wanted: Sequence[str]) -> tuple[int, ...]:
    """Return the indices in `names` of what is wanted: names, numbers from 1, or ranges such as `2-10`."""
    index = _numbered_index(names, wanted) if isinstance(names, NumberedNames) else column_index(names)
    found: list[int] = []
    for text in wanted:
        if (j := find_column(index, text)) is not None:
            found.append(j)
        elif span := _column_range(text, len(names)):
            found += span
        else:
            have = f"{counted(len(names), 'column')}: {listed(names, 20, quoted)}"
            raise DataError(f"There is no column {quoted(text)}. Choose by name or number from the {have}.")
    return tuple(dict.fromkeys(found))


def _numbered_index(names: NumberedNames, wanted: Sequence[str]) -> dict[str, int]:
    """Return the part of a `column_index` that the wanted names need."""
    keys = list(map(name_key, wanted))
    return {key: j for key, j in zip(keys, places_of(names, keys).tolist(), strict=True) if j >= 0}


def column_index(names: Sequence[str]) -> dict[str, int]:
    """Return each column's index under its name, and under its `name_key` if no other column shares that."""
    keys: dict[str, list[int]] = {}
    for j, name in enumerate(names):
        keys.setdefault(name_key(name), []).append(j)
    by_unique_key = {key: indices[0] for key, indices in keys.items() if len(indices) == 1}
    return by_unique_key | {name: j for j, name in enumerate(names)}


def find_column(index: dict[str, int], name: str) -> int | None:
    """Look a name up in a `column_index`: as it is spelled, or else by its `name_key`."""
    return index.get(name, index.get(name_key(name)))


def name_key(name: str) -> str:
    """Return what `Petal Width`, `petal_width` and `Petal.Width` have in common."""
    return re.sub(r"[\s_]|\.(?!\d)", "", folded(cleaned(name)))


def _column_range(text: str, column_count: int) -> range | None:
    """Return the indices that a number from 1, or a range such as `2-10`, stands for, if the table has them all."""
    match = _RANGE.fullmatch(text)
    if not match:
        return None
    first = int(match[1])
    last = int(match[2] or first)
    return range(first - 1, last) if 1 <= first <= last <= column_count else None
