"""The points alone, for other programs. Each file reads back as the same numbers with the same signs."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from svmstudio.core.arrays import Indices, Vector, chunks
from svmstudio.core.dataset import NOVELTY_CLASSES, Dataset
from svmstudio.core.errors import DataError, SettingError
from svmstudio.core.features import fits_dense, is_sparse, non_zeros_by_row
from svmstudio.core.numbers import number_text
from svmstudio.core.vocabulary import texts_of
from svmstudio.files.atomic import write_atomically
from svmstudio.files.readers.choices import guess_choices
from svmstudio.files.readers.classes import class_values, written_classes
from svmstudio.files.readers.parsing.rows import HEAD_ROWS
from svmstudio.files.readers.reading import read_text
from svmstudio.files.readers.split_column import SPLIT_NAME, split_cells
from svmstudio.files.readers.table import column_names
from svmstudio.files.writers.csv_table import Cell, csv_text, text_cell, write_csv

# LIBSVM holds a class's label as a C int.
_LARGEST_LABEL = 2**31 - 1


def check_fits_csv(data: Dataset) -> None:
    """Refuse sparse points that would make a table too large to open again."""
    if not fits_dense(len(data), data.p + 1) and is_sparse(data.x) and not data.bag:
        raise SettingError(
            f"As a CSV table, these sparse points would take {len(data):,} rows of {data.p:,} columns, nearly all 0. "
            "Save them as LIBSVM data, which leaves the zeros out."
        )


def write_points_csv(path: Path, data: Dataset) -> None:
    """Save the features under their names, with the class or the target last. With test points, the split is first.

    Texts are saved as they were written, and not as their words.
    """
    check_fits_csv(data)
    header, has_prefixes = _header(data)
    rows = _rows(data)
    if data.test.any():
        name = column_names([*_feature_names(data), data.target_name, SPLIT_NAME])[-1]
        # This prefix marks a column of text that is no feature.
        header = [f"mS#{name}" if has_prefixes else name, *header]
        rows = ([cell, *row] for cell, row in zip(split_cells(data), rows, strict=True))
    write_csv(path, header, rows)


def write_points_libsvm(path: Path, data: Dataset) -> None:
    """Save the points in LIBSVM's sparse format, which has no names. With test points, comments give the split."""
    comments = [f" # {cell}" for cell in split_cells(data)] if data.test.any() else [""] * len(data)
    class_labels = libsvm_labels(data)
    lines = []
    for y, comment, (columns, values) in zip(data.y.tolist(), comments, non_zeros_by_row(data.x), strict=True):
        # The last feature is written even when it is zero: the highest index is all that tells a reader the width.
        last = "" if data.p - 1 in columns[-1:] else f"{data.p}:0"
        label = number_text(y) if data.task == "regress" else class_labels[y]
        lines.append(" ".join(filter(None, [label, libsvm_pairs(columns, values), last])) + f"{comment}\n")
    write_atomically(path, "".join(lines).encode())


def own_libsvm_labels(data: Dataset) -> list[int] | None:
    """Return the classes' own numbers, if they are all whole ones that LIBSVM can hold."""
    values = class_values(data.class_names)
    labels = [value for value in values if type(value) is int and abs(value) <= _LARGEST_LABEL]
    return labels if data.task == "classify" and len(labels) == len(values) else None


def libsvm_labels(data: Dataset) -> tuple[str, ...]:
    """Return each class's label in a LIBSVM file: its own whole number, or else its sign, or of several its place.

    Two classes keep their numbers only if the larger is +1, since that is how the file is read.
    """
    own = own_libsvm_labels(data)
    if data.is_multiclass:
        return tuple(map(str, own or range(1, len(data.class_names) + 1)))
    return tuple(map(str, own)) if own and own[0] < own[1] and own != [-1, 1] else ("-1", "+1")


def libsvm_pairs(columns: Indices, values: Vector) -> str:
    """Return the features of one row, which LIBSVM counts from 1."""
    return " ".join(f"{j + 1}:{number_text(value)}" for j, value in zip(columns.tolist(), values.tolist(), strict=True))


def _has_label(data: Dataset) -> bool:
    return data.task != "novelty" or not data.y.all()


def _feature_names(data: Dataset) -> Sequence[str]:
    return (data.bag.column,) if data.bag else data.feature_names


def _header(data: Dataset) -> tuple[list[str], bool]:
    """Return the columns' names, and whether they need Orange's prefixes, lest one be taken for an id or for data."""
    names = [*_feature_names(data), *([data.target_name] if _has_label(data) else [])]
    if data.bag or not len(data):
        return names, False
    with suppress(DataError):
        # The header is read back, with as many rows as the reader judges a header by.
        table = read_text(csv_text(names, islice(_rows(data), HEAD_ROWS)))
        if table.names == tuple(names) and guess_choices(table, data.task).features == tuple(range(data.p)):
            return names, False
    # In a prefix, C is a continuous column, D is a discrete one, and c marks the label.
    prefixes = ["C"] * data.p + ["cC" if data.task == "regress" else "cD"]
    return [f"{prefix}#{name}" for prefix, name in zip(prefixes, names, strict=False)], True


def _rows(data: Dataset) -> Iterator[list[Cell]]:
    points: Iterator[list[Cell]] = (x.tolist() for part in chunks(len(data), data.p) for x in data.points(part))
    if data.bag:
        points = ([text] for text in texts_of(data))
    if not _has_label(data):
        return points
    labels: list[Cell] = data.y.tolist()
    if data.task != "regress":
        names = written_classes(data.class_names) if data.task == "classify" else NOVELTY_CLASSES
        class_cells = [text_cell(name) for name in names]
        labels = [class_cells[index] for index in data.y.tolist()]
    return ([*x, label] for x, label in zip(points, labels, strict=True))
