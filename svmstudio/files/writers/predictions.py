"""Predictions as a table: every row and column of the file that they were made from, and then what the model says."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmstudio.core.dataset import Dataset
from svmstudio.core.model import Model
from svmstudio.files.predicting import Predictions
from svmstudio.files.readers.classes import SIGN_NAMES, SIGN_TEXTS
from svmstudio.files.readers.parsing.columns import CELL_END
from svmstudio.files.readers.table import DataColumn, column_names
from svmstudio.files.writers.csv_table import Cell, WrittenNumber, csv_text, text_cell

NamedCells = tuple[str, list[Cell]]

_SIGNED_DIGITS = re.compile(r"[+-][0-9]+")


def predictions_csv(predictions: Predictions, data: Dataset, model: Model) -> str:
    """Return the CSV, which ends in the prediction. That is empty in a row that lacks a value the model needs."""
    columns = [(column.name, _own_cells(column)) for column in predictions.table.columns]
    if predictions.table.matrix:
        # Sparse features are too many for a column each, so the row's place in the file stands for them.
        columns.insert(0, (predictions.table.place, predictions.table.lines.tolist()))
    columns += [(name, predictions.for_each_row(values.tolist())) for name, values in _scores(predictions, data, model)]
    columns.append(_predicted_column(predictions, data))
    return csv_text(column_names(name for name, _ in columns), zip(*(cells for _, cells in columns), strict=True))


def _own_cells(column: DataColumn) -> list[Cell]:
    """Return the cells as the file spells them, so that an identifier such as 007 stays as it is."""
    texts = column.texts() if column.written is None else [cell.strip() for cell in column.written.split(CELL_END)]
    if column.categories is not None or column.truth_names:
        return [text_cell(text) if text.startswith("-") else text for text in texts]
    return [*map(_numeric_cell, texts, column.values.tolist())]


def _numeric_cell(text: str, value: float) -> Cell:
    """Return the value instead of a spelling that would be misread, such as a decimal comma or a workbook's 15e0."""
    if _SIGNED_DIGITS.fullmatch(text):
        return WrittenNumber(text)
    is_misread = text.startswith(("-", "+", "−")) or "," in text or text.endswith("e0")
    return value if is_misread and np.isfinite(value) else text


def _scores(predictions: Predictions, data: Dataset, model: Model) -> Iterator[tuple[str, NDArray[Any]]]:
    """Yield the name and the values of each column that a prediction rests on."""
    if votes := predictions.votes:
        score = "f(x)" if model.sides[0].negative is None else "votes"
        for index in np.flatnonzero(np.isfinite(votes.scores[0])):
            yield f"{score} for {data.class_names[index]}", votes.scores[:, index]
        yield "undecided", votes.is_undecided.astype(np.int64)
    elif data.task != "regress":
        yield "f(x)", predictions.f
    if predictions.probabilities is not None:
        yield from zip((f"P({name})" for name in data.class_names), predictions.probabilities.T, strict=True)


def _predicted_column(predictions: Predictions, data: Dataset) -> NamedCells:
    title = "predicted" if data.task == "novelty" else f"predicted {data.target_name}"
    if predictions.level:
        title += f" at threshold {predictions.level}"
    values = predictions.predicted.tolist()
    if names := predictions.class_names:
        class_cells = [text_cell(name) for name in (SIGN_TEXTS if names == SIGN_NAMES else names)]
        values = [class_cells[index] for index in values]
    return title, predictions.for_each_row(values)
