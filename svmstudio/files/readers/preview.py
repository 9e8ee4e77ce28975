"""What the import dialog shows: a small summary of a table under the user's choices, with the rest guessed."""

import re
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from svmstudio.core.dataset import Dataset, Task
from svmstudio.core.errors import DataError
from svmstudio.core.features import is_sparse, non_zeros_by_row
from svmstudio.core.numbers import show
from svmstudio.core.phrases import counted, start_of_text
from svmstudio.core.text.options import USUAL_WORDS, WordOptions
from svmstudio.files.readers.building import ImportedData, build_dataset
from svmstudio.files.readers.choices import (
    ColumnChoices,
    MissingValuePolicy,
    ThresholdChoice,
    default_features,
    guess_choices,
)
from svmstudio.files.readers.classes import class_counts, distinct_values, is_quantity
from svmstudio.files.readers.guessing.labels import UnclearLabelError
from svmstudio.files.readers.guessing.novelty import says_novel_or_normal
from svmstudio.files.readers.guessing.unused import TEXT, unused_categories, unused_columns
from svmstudio.files.readers.guessing.values import count_of_values
from svmstudio.files.readers.label_threshold import values_to_split
from svmstudio.files.readers.split_column import is_split_column
from svmstudio.files.readers.table import DataColumn, DataTable, SparseMatrix, with_last_column_numbered

RowUse = Literal["positive", "negative", "normal", "novel", "used", "skipped", "other", "unknown"]
"""What becomes of a row: a point of a class or of a regression, skipped for a missing value, or of another class."""

_SHOWN_ROWS = 100
_SHOWN_COLUMNS = 40
_SHOWN_NON_ZEROS = 3
_SHOWN_CHARACTERS = 200
_MOST_CLASSES = 200
_USES_BY_CLASS: dict[Task, tuple[RowUse, ...]] = {"classify": ("negative", "positive"), "novelty": ("novel", "normal")}
_OPTION_HINT = re.compile(r" \(--[a-z -]+\)")


@dataclass(frozen=True)
class ImportOptions:
    """What the user has chosen so far. Whatever is None is guessed."""

    task: Task | None = None
    label: int | None = None
    features: tuple[int, ...] | None = None
    classes: tuple[str | None, str | None] | None = None
    """The classes −1 and +1, where None stands for all the rest. Two Nones are all the classes."""
    missing: MissingValuePolicy = "skip"
    has_label: bool = True
    """The user may choose no label for novelty detection."""
    threshold: ThresholdChoice = None
    """Where a numeric label is split. Measurements that are to be classified are otherwise split at their median."""
    words: WordOptions = USUAL_WORDS


@dataclass(frozen=True)
class ImportPreview:
    """All that the import dialog shows of a table. It is small, since it is sent between processes."""

    choices: ColumnChoices
    names: tuple[str, ...]
    details: tuple[str, ...]
    """A few words on each column."""
    faulty: frozenset[int]
    numeric: tuple[int, ...]
    """The columns of numbers that are features by default."""
    categories: tuple[int, ...]
    """The columns of categories that would make good features."""
    prose: frozenset[int]
    """The columns of prose, each of which can only be the sole feature."""
    classes: tuple[tuple[str, int], ...]
    """The label's values and their counts."""
    cells: dict[int, list[str]]
    """The first rows of the label and of the first columns, as they were understood."""
    lines: tuple[int, ...]
    """Where those rows are in the file."""
    row_uses: tuple[RowUse, ...]
    row_count: int
    sheets: tuple[str, ...]
    sheet: str | None
    encoding: str | None
    encoding_doubt: str
    label_candidates: tuple[int, ...] = ()
    """The columns that the user is asked to choose the label from, if it is not clear."""
    normal_class: str = ""
    """In novelty detection, the class that was taken as normal."""
    median: float | None = None
    """The median of the label, if it has over two numbers and so could be split into two classes."""
    summary: str = ""
    notes: tuple[str, ...] = ()
    problem: str = ""
    """Why there are no points under these choices."""
    is_clean: bool = False
    """Whether the file is two features and two classes, with nothing to ask about."""
    matrix_width: int = 0
    """How many features the table's sparse matrix has, if it has one. They are all used."""
    matrix_rows: tuple[str, ...] = ()
    """The start of each of the first rows of that matrix."""

    @property
    def label(self) -> int | None:
        """The label's column, or None if there is none, or while the user is asked for it."""
        return None if self.label_candidates else self.choices.label


def without_option_hints(message: str) -> str:
    """Return a message without its hints for the command line."""
    return _OPTION_HINT.sub("", message)


def preview(table: DataTable, options: ImportOptions) -> tuple[ImportPreview, Dataset | None]:
    """Return the table's summary under these options, and its points, or None if the summary has a `problem`."""
    try:
        choices = choices_under(table, options)
    except UnclearLabelError as error:
        candidates = tuple(candidate.column for candidate in error.candidates)
        # No features are ticked meanwhile, since they depend on the label.
        summary = _table_summary(table, ColumnChoices(options.task or "classify", candidates[0], ()), candidates)
        return replace(summary, problem=without_option_hints(str(error))), None
    summary = _table_summary(table, choices)
    try:
        imported = build_dataset(table, choices)
    except DataError as error:
        return replace(summary, problem=without_option_hints(str(error))), None
    hints = (
        ("To split the target into two classes instead, choose the task Classification.",)
        if choices.task == "regress"
        else ()
    )
    summary = replace(
        summary,
        row_uses=_row_uses(imported, len(summary.lines)),
        normal_class=imported.data.class_names[1] if choices.task == "novelty" else "",
        summary=_summary(imported),
        notes=(*map(without_option_hints, imported.notes), *hints),
        is_clean=_is_clean(table, choices, imported),
    )
    return summary, imported.data


def _table_summary(table: DataTable, choices: ColumnChoices, label_candidates: tuple[int, ...] = ()) -> ImportPreview:
    """Return the part of the summary that needs no points."""
    if choices.label is None:
        table = with_last_column_numbered(table)
    reasons = unused_columns(table, choices.label)
    defaults = [j for j in range(len(table.columns)) if j != choices.label and j not in reasons]
    default_categories = [j for j in defaults if table.columns[j].kind == "text"]
    first_columns = range(len(table.columns))[:_SHOWN_COLUMNS]
    shown = {*choices.features[:_SHOWN_COLUMNS], *first_columns, *label_candidates}
    lines = tuple(table.lines[:_SHOWN_ROWS].tolist())
    return ImportPreview(
        choices=choices,
        names=table.names,
        details=tuple(_detail(column, reasons.get(j, "")) for j, column in enumerate(table.columns)),
        faulty=frozenset(j for j, column in enumerate(table.columns) if column.fault),
        numeric=tuple(j for j in defaults if table.columns[j].kind == "number"),
        categories=(*default_categories, *unused_categories(table, reasons)),
        prose=frozenset(j for j, column in enumerate(table.columns) if column.role == "prose"),
        classes=() if choices.label is None else _classes(table.columns[choices.label]),
        cells={j: _first_cells(table.columns[j]) for j in (choices.label, *sorted(shown)) if j is not None},
        lines=lines,
        row_uses=tuple("unknown" for _ in lines),
        row_count=len(table),
        sheets=table.sheets,
        sheet=table.sheet,
        encoding=table.encoding,
        encoding_doubt=without_option_hints(table.encoding_doubt),
        label_candidates=label_candidates,
        median=None if choices.label is None else _median(table, choices),
        notes=table.notes,
        matrix_width=len(table.matrix.names) if table.matrix else 0,
        matrix_rows=_first_matrix_rows(table.matrix) if table.matrix else (),
    )


def _median(table: DataTable, choices: ColumnChoices) -> float | None:
    assert choices.label is not None
    label = table.columns[choices.label]
    can_split = choices.task == "classify" and label.kind == "number" and count_of_values(label) > 2
    return float(np.median(values_to_split(table, choices))) if can_split else None


def _first_matrix_rows(matrix: SparseMatrix) -> tuple[str, ...]:
    rows = []
    for columns, values in non_zeros_by_row(matrix.x[:_SHOWN_ROWS]):
        first = zip(columns[:_SHOWN_NON_ZEROS].tolist(), values.tolist(), strict=False)
        more = f", and {len(columns) - _SHOWN_NON_ZEROS:,} more" if len(columns) > _SHOWN_NON_ZEROS else ""
        rows.append(", ".join(f"{matrix.names[j]} = {show(value, 3)}" for j, value in first) + more)
    return tuple(rows)


def _first_cells(column: DataColumn) -> list[str]:
    cells = (column.text_of(value) for value in column.values[:_SHOWN_ROWS])
    return [start_of_text(cell, _SHOWN_CHARACTERS) for cell in cells] if column.role == "prose" else list(cells)


def choices_under(table: DataTable, options: ImportOptions) -> ColumnChoices:
    """Return what the user has chosen, with the rest guessed."""
    return replace(_columns_under(table, options), words=options.words)


def _columns_under(table: DataTable, options: ImportOptions) -> ColumnChoices:
    task = options.task
    if not table.columns or table.has_only_texts:
        return ColumnChoices("novelty", None, default_features(table, None), missing=options.missing)
    guessed = guess_choices(table, task or "classify", options.label, features=())
    index = guessed.label if options.has_label or task != "novelty" else None
    features = options.features
    if features is not None:
        features = tuple(j for j in features if j != index and not is_split_column(table.columns[j]))
    if index is None:
        features = default_features(table, None) if features is None else features
        return ColumnChoices("novelty", None, features, missing=options.missing)
    label = table.columns[index]
    task = task or _likely_task(label)
    threshold = options.threshold
    if task == "classify" and threshold is None and options.classes is None and is_quantity(label):
        threshold = "median"
    if task == "classify" and threshold is not None:
        choices = guess_choices(table, task, index, features, missing=options.missing)
        return replace(choices, label_reason=guessed.label_reason, threshold=threshold)
    negative, positive = (options.classes or _guess_classes(label, task)) if task != "regress" else (None, None)
    choices = guess_choices(table, task, index, features, positive, negative, options.missing)
    return replace(choices, label_reason=guessed.label_reason, all_classes=options.classes == (None, None))


def _likely_task(label: DataColumn) -> Task:
    if says_novel_or_normal(label):
        return "novelty"
    return "regress" if is_quantity(label) else "classify"


def _guess_classes(label: DataColumn, task: Task) -> tuple[str | None, str | None]:
    """Return the classes −1 and +1, if the label has just two to classify."""
    classes = _classes(label)
    return (classes[0][0], classes[1][0]) if len(classes) == 2 and task == "classify" else (None, None)


def _classes(label: DataColumn) -> tuple[tuple[str, int], ...]:
    """Return each value of the label with its count, or none if there are too many to list."""
    label = label.without_other_classes()
    if count_of_values(label) > _MOST_CLASSES:
        return ()
    return tuple((label.text_of(value), count) for value, count in class_counts(label).items())


def _detail(column: DataColumn, reason: str) -> str:
    if column.fault:
        return "has a bad value"
    if column.role == "prose":
        reason = "prose"
    elif column.kind == "text" and reason in ("", TEXT):
        reason = "text" if column.missing_count else f"text, {counted(len(column.categories or ()), 'value')}"
    missing = f"{column.missing_count:,} missing" if column.missing_count and column.kind != "empty" else ""
    return ", ".join(filter(None, (reason, missing)))


def _row_uses(imported: ImportedData, count: int) -> tuple[RowUse, ...]:
    data = imported.data
    uses: list[RowUse] = ["other"] * count
    for row in imported.skipped[imported.skipped < count]:
        uses[row] = "skipped"
    for row, y in zip(imported.rows[imported.rows < count], data.y, strict=False):
        uses[row] = _USES_BY_CLASS[data.task][y] if len(data.class_names) == 2 and data.task != "regress" else "used"
    return tuple(uses)


def _summary(imported: ImportedData) -> str:
    data = imported.data
    negatives = int(np.count_nonzero(data.y == 0))
    classes = ""
    if data.is_multiclass:
        classes = f" in {len(data.class_names)} classes,"
    elif data.task == "classify":
        classes = f" ({len(data) - negatives:,} of +1, {negatives:,} of −1)"
    elif data.task == "novelty" and negatives:
        classes = f" ({negatives:,} labelled novel)"
    feature = "sparse feature" if is_sparse(data.x) else "feature"
    feature = "word" if data.bag else feature
    skipped = f"; {counted(len(imported.skipped), 'row')} skipped" if len(imported.skipped) else ""
    return f"{counted(len(data), 'text' if data.bag else 'point')}{classes} with {counted(data.p, feature)}{skipped}"


def _is_clean(table: DataTable, choices: ColumnChoices, imported: ImportedData) -> bool:
    columns = [column for column in table.columns if column.role != "row names"]
    has_notes = table.notes or table.encoding_doubt or any(column.remark for column in columns)
    plain = (
        not has_notes and len(table.sheets) <= 1 and all(table.columns[j].kind == "number" for j in choices.features)
    )
    label = table.columns[choices.label] if choices.task == "classify" and choices.label is not None else None
    two_classes = label is not None and len(distinct_values(label)) <= 2
    return plain and two_classes and len(columns) == 3 and imported.data.x.shape == (len(table), 2)
