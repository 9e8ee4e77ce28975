"""Which column is the label: the one ranking of candidates, for the command line and the import dialog."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile
from typing import Literal, NamedTuple

import numpy as np

from svmstudio.core.dataset import MOST_CLASSES, Task
from svmstudio.core.errors import DataError
from svmstudio.core.phrases import listed, quoted
from svmstudio.files.readers import usual_names as names
from svmstudio.files.readers.classes import is_continuous, is_quantity, value_of
from svmstudio.files.readers.guessing import values
from svmstudio.files.readers.guessing.unused import IDENTIFIER, TEXT, why_unused
from svmstudio.files.readers.table import DataColumn, DataTable
from svmstudio.files.readers.usual_names import words_of

Confidence = Literal["certain", "likely", "weak", "possible"]
"""A certain label is declared, a likely one is named so, a weak one has only its place. A possible one is not taken."""

_END_COLUMNS = 50
_LONGEST_HEADING = 200
# A label's name often goes on to explain its values, as `Diagnosis (M/B)` and `target [1=yes]` do.
_LEGEND = re.compile(r"(?<=.)[(\[].*[/=:,].*[)\]]\s*$")
# In fewer rows, a measurement may have two values by chance.
_ROWS_FOR_A_FLAG = 20


@dataclass(frozen=True)
class LabelCandidate:
    """A column that could be the label."""

    column: int
    reason: str
    confidence: Confidence


class UnclearLabelError(DataError):
    """No column is clearly the label, so the user has to choose."""

    def __init__(self, message: str, candidates: tuple[LabelCandidate, ...] = ()) -> None:
        super().__init__(message)
        self.candidates = candidates


class _Evidence:
    """The columns that could be the label, and the facts about them that the rules ask for."""

    def __init__(self, table: DataTable, task: Task, features: Sequence[int], classes: Sequence[str]) -> None:
        self._table = table
        self._task = task
        taken = set(features)
        free = [j for j, column in enumerate(table.columns) if j not in taken and column.kind != "empty"]
        usable = [j for j in free if _could_be_label(table.columns[j])] or free or [len(table.columns) - 1]
        self.with_named_classes = _with_classes(table, free, classes, set(usable))
        self._columns = self.with_named_classes or usable
        # A name with a long number, such as `gene12`, is no label's. A wide table has thousands of them.
        plain = (j for j in self._columns if table.named and not table.columns[j].name[-2:].isdigit())
        self._words = {j: words_of(_LEGEND.sub("", table.columns[j].name[:_LONGEST_HEADING])) for j in plain}
        self.first = self._columns[:1]
        self.last = self._columns[-1:]
        self.declared = [j for j, column in enumerate(table.columns) if column.role == "label"][:1]

    def named(self, pattern: re.Pattern[str]) -> list[int]:
        return [j for j, words in self._words.items() if pattern.fullmatch(words)]

    def named_last(self, pattern: re.Pattern[str]) -> list[int]:
        return [j for j in self.named(pattern) if j in self.last]

    def named_y(self) -> list[int]:
        """Return a column called y, unless it is a coordinate: beside x, and with a column after it to predict."""
        has_x = any(name.lower() == "x" for name in self._table.names)
        return [] if has_x and self.suitable(self.last) else self.named(names.Y)

    def suitable(self, columns: list[int]) -> list[int]:
        """Return those that hold classes or, for a regression, measurements."""
        if self._task == "regress":
            return self.measured(columns)
        return [j for j in columns if _holds_classes(self._table.columns[j])]

    def with_two_classes(self, columns: list[int]) -> list[int]:
        return [j for j in self.suitable(columns) if values.count_of_values(self._table.columns[j]) == 2]

    def measured(self, columns: list[int]) -> list[int]:
        return [j for j in columns if is_continuous(self._table.columns[j])]

    def ends(self) -> list[int]:
        return sorted({*self._columns[:_END_COLUMNS], *self._columns[-_END_COLUMNS:]})

    def not_free_text(self, columns: list[int]) -> list[int]:
        return [j for j in columns if not values.is_free_text(self._table.columns[j])]

    def last_but_for_additions(self) -> list[int]:
        """Return the last column before any free text and any one-hot groups, which pandas puts at the end."""
        columns = self.not_free_text(self._columns)
        while len(group := _last_one_hot_group(self._table, columns)) > 1:
            del columns[-len(group) :]
        return columns[-1:]

    def only_two_words(self) -> list[int]:
        """Return the column of two categories, if there is just one and the task is to classify."""
        columns = self._table.columns
        found = [j for j in self._columns if len(columns[j].categories or columns[j].truth_names or ()) == 2]
        return found if len(found) == 1 and self._task == "classify" else []


class _LabelRule(NamedTuple):
    rank: int
    confidence: Confidence
    reason: str
    find: Callable[[_Evidence], list[int]]


_BY_NAME = "it is named as a label"
_BY_OUTCOME = "it is named as a usual outcome"
_BY_PLACE = "it comes last"
# The lowest rank wins, and different columns of that rank are a question for the user. `class` and `y` are also the
# names of features, such as a passenger's class, so they rank by where they stand and by what they hold.
_LABEL_RULES = (
    _LabelRule(1, "certain", "the file declares it", lambda e: e.declared),
    _LabelRule(2, "likely", _BY_NAME, lambda e: e.suitable(e.named(names.LABEL))),
    _LabelRule(2, "likely", _BY_NAME, lambda e: e.suitable(e.named_last(names.CLASS) + e.named_last(names.Y))),
    _LabelRule(3, "likely", _BY_NAME, lambda e: e.with_two_classes(e.named(names.CLASS) + e.named_y())),
    _LabelRule(3, "likely", _BY_OUTCOME, lambda e: e.suitable(e.named_last(names.USUAL_OUTCOME))),
    _LabelRule(4, "likely", _BY_NAME, lambda e: e.suitable(e.named(names.CLASS) + e.named_y())),
    _LabelRule(5, "likely", _BY_NAME, lambda e: e.not_free_text(e.named_last(names.LABEL))),
    _LabelRule(6, "likely", _BY_OUTCOME, lambda e: e.suitable(e.named(names.USUAL_OUTCOME))),
    _LabelRule(6, "likely", _BY_NAME, lambda e: e.measured(e.named(names.LABEL))),
    _LabelRule(6, "weak", _BY_PLACE, lambda e: e.with_two_classes(e.last_but_for_additions())),
    _LabelRule(7, "weak", _BY_PLACE, lambda e: e.suitable(e.last)),
    _LabelRule(8, "likely", _BY_NAME, lambda e: e.measured(e.named_y())),
    _LabelRule(9, "weak", "it alone has two categories", lambda e: e.only_two_words()),
    _LabelRule(10, "weak", _BY_PLACE, lambda e: e.not_free_text(e.last)),
    _LabelRule(10, "weak", "it holds the class that was named", lambda e: e.with_named_classes[-1:]),
    _LabelRule(11, "possible", "its values suit the task", lambda e: e.suitable(e.ends())),
    _LabelRule(11, "possible", "it comes first", lambda e: e.not_free_text(e.first)),
    _LabelRule(12, "possible", _BY_PLACE, lambda e: e.last),
)


def ranked_labels(
    table: DataTable, task: Task, features: Sequence[int] = (), classes: Sequence[str] = ()
) -> Iterator[tuple[LabelCandidate, ...]]:
    """Yield the candidates in groups of equal rank, the best first. There is always one group.

    `features` are the columns that the user chose as features, and `classes` are the classes that the user named.
    """
    evidence = _Evidence(table, task, features, classes)
    seen: set[int] = set()
    for _, rules in groupby(_LABEL_RULES, key=lambda rule: rule.rank):
        group = []
        for rule in rules:
            found = [j for j in rule.find(evidence) if j not in seen]
            seen.update(found)
            group += [LabelCandidate(j, rule.reason, rule.confidence) for j in found]
        if group:
            yield tuple(sorted(group, key=lambda candidate: candidate.column))


def guess_label(
    table: DataTable, task: Task, features: Sequence[int] = (), classes: Sequence[str] = ()
) -> LabelCandidate:
    """Return the best candidate, or raise an UnclearLabelError. A class's code and its name count as one."""
    group = next(ranked_labels(table, task, features, classes))
    *others, best = group
    is_alone = all(values.are_one_to_one(table.columns[other.column], table.columns[best.column]) for other in others)
    if is_alone and best.confidence == "weak" and task == "classify" and not classes:
        group = (*_likelier_than(table, best.column, features), best)
        is_alone = len(group) == 1
    if is_alone and best.confidence != "possible":
        return best
    described = listed(f"{quoted(table.columns[each.column].name)} ({each.reason})" for each in group)
    raise UnclearLabelError(f"It is not clear which column is the label: {described}. Choose one (--label).", group)


def _likelier_than(table: DataTable, place: int, features: Sequence[int]) -> list[LabelCandidate]:
    """Return the rivals of a column that has only its place, if it has over two classes or stands beside texts."""
    guess = table.columns[place]
    is_many = _holds_classes(guess) and 2 < values.count_of_values(guess) <= MOST_CLASSES
    is_beside_texts = _are_classes_of_texts(table)
    if not (is_many or is_beside_texts) or names.CATEGORY.fullmatch(words_of(guess.name)):
        return []
    rivals = []
    for j in _Evidence(table, "classify", (*features, place), ()).ends():
        column = table.columns[j]
        count = values.count_of_values(column)
        if j == place or not _holds_classes(column) or not 2 <= count <= MOST_CLASSES:
            continue
        words = words_of(column.name)
        if names.CATEGORY.fullmatch(words):
            reason = "it is named as a category"
        elif is_beside_texts:
            reason = "it could label the texts too"
        elif guess.kind == "number" and column.kind == "text":
            reason = "it has categories"
        elif guess.kind == "number" and count == 2 and table.named and not any(map(str.isdigit, words)):
            reason = "it has two values" if len(table) >= _ROWS_FOR_A_FLAG else ""
        else:
            reason = ""
        if reason and not values.are_one_to_one(column, guess):
            rivals.append(LabelCandidate(j, reason, "possible"))
    return rivals


def _are_classes_of_texts(table: DataTable) -> bool:
    """Return whether a table with no header has prose and no measurements. Its label comes first as often as last."""
    if table.named or not any(column.role == "prose" for column in table.columns):
        return False
    return not any(map(is_continuous, table.columns[1:]))


def _holds_classes(column: DataColumn) -> bool:
    """Return whether the values could be classes. Text that differs in each of several rows only names the rows."""
    if column.kind == "number":
        return not is_quantity(column)
    count = len(column.categories or ())
    return not values.is_free_text(column) and (count <= 2 or count < len(column.values))


def _could_be_label(column: DataColumn) -> bool:
    """Return whether the column is more than bookkeeping. An identifier that recurs, as `genre_id`, is a class."""
    reason = why_unused(column)
    return reason in ("", TEXT) or (reason == IDENTIFIER and _holds_classes(column))


def _with_classes(table: DataTable, columns: list[int], classes: Sequence[str], preferred: set[int]) -> list[int]:
    """Return the columns that have all the named classes or else the first of them, and if possible are preferred."""
    for wanted in filter(None, (classes, classes[:1])):
        if found := [j for j in columns if all(value_of(table.columns[j], name) is not None for name in wanted)]:
            return [j for j in found if j in preferred] or found
    return []


def _last_one_hot_group(table: DataTable, columns: list[int]) -> list[int]:
    """Return the last columns, if they are named like `port_north` and `port_south` and at most one is 1 in a row."""
    prefix = table.columns[columns[-1]].name.rpartition("_")[0] if columns else ""
    group = list(takewhile(lambda j: prefix and table.columns[j].name.startswith(f"{prefix}_"), reversed(columns)))
    members = [table.columns[j] for j in group]
    if len(group) < 2 or not all(each.kind == "number" and np.isin(each.values, (0, 1)).all() for each in members):
        return []
    return group if np.all(sum(each.values for each in members) <= 1) else []
