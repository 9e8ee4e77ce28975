"""The points alone, for other programs. Each file reads back as the same numbers with the same signs."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import DataError
from svmstudio.files.atomic import write_atomically
from svmstudio.files.phrases import number_text
from svmstudio.files.readers.choices import guess_choices
from svmstudio.files.readers.classes import written_classes
from svmstudio.files.readers.parsing.rows import HEAD_ROWS
from svmstudio.files.readers.reading import read_text
from svmstudio.files.readers.split_column import SPLIT_NAME, split_cells
from svmstudio.files.readers.table import column_names
from svmstudio.files.writers.csv_table import Cell, csv_text, write_csv


def write_points_csv(path: Path, data: Dataset) -> None:
    """Save the features under their names, with the class or the target last. With test points, the split is first."""
    header = _header(data)
    rows = _rows(data)
    if data.test.any():
        name = column_names([*data.feature_names, data.target_name, SPLIT_NAME])[-1]
        has_prefixes = header[-1] != data.target_name
        # This prefix marks a column of text that is no feature.
        header = [f"mS#{name}" if has_prefixes else name, *header]
        rows = ([cell, *row] for cell, row in zip(split_cells(data), rows, strict=True))
    write_csv(path, header, rows)


def write_predictions_csv(path: Path, rows: Dataset) -> None:
    """Save rows whose label is a prediction. They are not for opening again, so the header needs no prefixes."""
    write_csv(path, [*rows.feature_names, rows.target_name], _rows(rows))


def write_points_libsvm(path: Path, data: Dataset) -> None:
    """Save the points in LIBSVM's sparse format, which has no names. With test points, comments give the split."""
    comments = [f" # {cell}" for cell in split_cells(data)] if data.test.any() else [""] * len(data)
    lines = []
    for row, y in enumerate(data.targets.tolist()):
        x = data.point(row)
        # The last feature is written even when it is zero: the highest index is all that tells a reader the width.
        pairs = (f"{j}:{number_text(value)}" for j, value in enumerate(x.tolist(), 1) if value or j == data.p)
        label = f"{y:+.0f}" if data.task == "classify" else number_text(y)
        lines.append(f"{label} {' '.join(pairs)}{comments[row]}\n")
    write_atomically(path, "".join(lines).encode())


def _header(data: Dataset) -> list[str]:
    """Return the columns' names. If one would be taken for an identifier or for data, all get Orange's prefixes."""
    names = [*data.feature_names, data.target_name]
    if not len(data):
        return names
    with suppress(DataError):
        # The header is read back, with as many rows as the reader judges a header by.
        sample = csv_text(names, _rows(data.taking(np.arange(min(len(data), HEAD_ROWS)))))
        table = read_text(sample)
        if table.names == tuple(names) and guess_choices(table, data.task).features == tuple(range(data.p)):
            return names
    # In a prefix, C is a continuous column, D is a discrete one, and c marks the label.
    label_prefix = "cD" if data.task == "classify" else "cC"
    return [*(f"C#{name}" for name in data.feature_names), f"{label_prefix}#{data.target_name}"]


def _rows(data: Dataset) -> Iterator[list[Cell]]:
    labels: list[Cell] = data.y.tolist()
    if data.task == "classify":
        class_cells = [_class_cell(name) for name in written_classes(data.class_names)]
        labels = [class_cells[index] for index in data.y.tolist()]
    return ([*x.tolist(), label] for x, label in zip(data.points(), labels, strict=True))


def _class_cell(name: str) -> Cell:
    """Return a name such as "-1" as the number that it is, so that it is not marked as text."""
    try:
        number = float(name)
    except ValueError:
        return name
    return number if number_text(number) == name else name
