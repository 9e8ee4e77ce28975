"""What a data file holds besides the points: its other columns, and the rows that were left out."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from itertools import compress
from typing import Any, Literal, Self

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import Indices, Mask, Vector
from svmstudio.core.errors import DataError
from svmstudio.core.feature_names import joined_names, names_at, places_of
from svmstudio.core.features import Features
from svmstudio.core.numbers import number_text, show

ColumnRole = Literal["plain", "feature", "label", "row names", "ignored", "prose"]
"""What the file itself says of a column. An ignored one is declared as no feature, or is a note beside the table.

The cells of prose are kept as they were written, and are never categories.
"""


def _are_equal(first: Any, second: Any) -> bool:
    if isinstance(first, np.ndarray):
        return np.array_equal(first, second, equal_nan=True)
    if hasattr(first, "nnz") or hasattr(second, "nnz"):
        return first is not None and second is not None and features.are_equal(first, second)
    return bool(first == second)


class _ComparedByValue:
    """Equality for a dataclass whose fields may be arrays with NaN."""

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        pairs = ((getattr(self, each.name), getattr(other, each.name)) for each in fields(self))  # type: ignore[arg-type]
        return all(a is b or _are_equal(a, b) for a, b in pairs)

    def __hash__(self) -> int:
        return hash(type(self))


@dataclass(frozen=True, eq=False)
class SourceColumn(_ComparedByValue):
    """One column of a data file, as numbers or as texts."""

    name: str
    values: Vector
    """The numbers, or in a text column each cell's index in `categories`. NaN is a missing value."""
    categories: tuple[str, ...] | None = None
    role: ColumnRole = "plain"
    fault: str = ""
    """Why the column cannot be used as it stands. It matters only if the column is chosen."""
    truth_names: tuple[str, str] | None = None
    """The file's words for false and true, if that is what the numbers 0 and 1 stand for."""

    def text_of(self, value: float) -> str:
        """Return one of `values` as text."""
        if np.isnan(value):
            return ""
        words = self.categories or self.truth_names
        return words[int(value)] if words else number_text(value)

    def texts(self) -> list[str]:
        """Return every cell as text."""
        distinct, places = np.unique(self.values, return_inverse=True)
        texts = [self.text_of(value) for value in distinct.tolist()]
        return [texts[place] for place in places.tolist()]

    def taking(self, rows: Indices | Mask) -> Self:
        """Return only these cells, and only the categories that they have."""
        values = self.values[rows]
        if self.categories is None:
            return replace(self, values=values)
        is_known = ~np.isnan(values)
        used, values[is_known] = np.unique(values[is_known], return_inverse=True)
        return replace(self, values=values, categories=tuple(self.categories[int(index)] for index in used.tolist()))

    def followed_by(self, other: "SourceColumn") -> Self:
        """Return this column with the other's cells at its end. If either holds text, the result does."""
        fault = self.fault or other.fault
        if not (self.categories or other.categories):
            truth_names = self.truth_names if np.isin(np.nan_to_num(other.values), (0, 1)).all() else None
            values = np.append(self.values, other.values)
            return replace(self, values=values, categories=None, fault=fault, truth_names=truth_names)
        first_words, first_values = self._as_categories()
        second_words, second_values = other._as_categories()
        index_of = {word: index for index, word in enumerate(dict.fromkeys(first_words + second_words))}
        parts = []
        for words, values in ((first_words, first_values), (second_words, second_values)):
            indices = np.array([*map(index_of.__getitem__, words), np.nan])
            parts.append(indices[np.nan_to_num(values, nan=len(words)).astype(np.int64)])
        return replace(self, values=np.concatenate(parts), categories=tuple(index_of), fault=fault, truth_names=None)

    def _as_categories(self) -> tuple[tuple[str, ...], Vector]:
        """Return the different texts, even of numbers, and each cell's index among them."""
        if self.categories is not None:
            return self.categories, self.values
        distinct = np.unique(self.values[~np.isnan(self.values)])
        indices = np.where(np.isnan(self.values), np.nan, np.searchsorted(distinct, self.values))
        return tuple(map(self.text_of, distinct.tolist())), indices

    def fits(self, row_count: int) -> bool:
        """Return whether it has so many cells, and each text cell is one of its words."""
        words = self.truth_names if self.categories is None else self.categories
        known = self.values[~np.isnan(self.values)]
        return self.values.shape == (row_count,) and (words is None or bool(np.isin(known, range(len(words))).all()))


@dataclass(frozen=True, eq=False)
class LeftOutRows(_ComparedByValue):
    """The rows of a file that are not points: those of other classes, and those that were skipped."""

    after: Indices = field(default_factory=lambda: np.empty(0, np.int64))
    """For each row, the number of the point that comes before it in the file, or 0."""
    columns: tuple[SourceColumn, ...] = ()
    """All the file's columns, the features too."""
    test_files: tuple[str, ...] = ()
    """For each row, the name of its test file, or "" if it is from the data's own file."""
    matrix: "Features | None" = None
    """Their features, where the file gave those as a sparse matrix and not as columns."""
    matrix_names: Sequence[str] = ()

    def __len__(self) -> int:
        return len(self.after)

    def of_files(self, test_files: Sequence[str]) -> Self:
        """Return the rows of the data's own file and of these test files. A test file's rows go when its points do."""
        rows = np.array([not name or name in test_files for name in self.test_files], bool)
        if rows.all():
            return self
        if not rows.any():
            return type(self)()
        return replace(
            self,
            after=self.after[rows],
            columns=tuple(column.taking(rows) for column in self.columns),
            test_files=tuple(compress(self.test_files, rows)),
            matrix=None if self.matrix is None else features.take_rows(self.matrix, rows),
        )

    def followed_by(self, other: "LeftOutRows") -> "LeftOutRows":
        if not (self and other):
            return self or other
        columns = stacked_columns(self.columns, len(self), other.columns, len(other))
        rows = LeftOutRows(np.append(self.after, other.after), columns, self.test_files + other.test_files)
        if self.matrix is None or other.matrix is None:
            return rows
        further = np.flatnonzero(places_of(self.matrix_names, other.matrix_names) < 0)
        names = joined_names(self.matrix_names, names_at(other.matrix_names, further))
        matrix = features.stacked([self.matrix_with(names), other.matrix_with(names)])
        return replace(rows, matrix=matrix, matrix_names=names)

    def matrix_with(self, names: Sequence[str]) -> Features:
        """Return these features of the matrix. Those that it lacks are 0."""
        assert self.matrix is not None
        places = places_of(self.matrix_names, names)
        with_zeros = features.widened(features.as_sparse(self.matrix), 1)
        return features.take_columns(with_zeros, np.where(places < 0, len(self.matrix_names), places))

    def fits(self, *, has_matrix: bool) -> bool:
        """Return whether all its parts have the same rows."""
        shape = (len(self), len(self.matrix_names))
        return (
            self.after.shape == (len(self.test_files),)
            and all(column.fits(len(self)) for column in self.columns)
            and (not (has_matrix and self) if self.matrix is None else self.matrix.shape == shape)
        )


@dataclass(frozen=True)
class LabelThreshold:
    """Where a numeric label was split into two classes. A label above `value` is +1."""

    value: float
    is_median: bool = False

    def classes(self, labels: Vector) -> Vector:
        """Return each label's class index as a float, or NaN where it is missing."""
        return np.where(np.isnan(labels), np.nan, labels > self.value)

    def class_names(self, label_name: str) -> tuple[str, str]:
        value = show(self.value, 10)
        return f"{label_name} ≤ {value}", f"{label_name} > {value}"


@dataclass(frozen=True, eq=False)
class SourceRows(_ComparedByValue):
    """The cells of each point that are not among its features: identifiers, prose, unused columns and the label.

    They are found by point number, so that every part of a dataset can share them without a copy.
    """

    ids: Indices = field(default_factory=lambda: np.empty(0, np.int64))
    """The rising numbers of the points that came from a file."""
    columns: tuple[SourceColumn, ...] = ()
    layout: Sequence[str] = ()
    """The names of all the file's columns in their order, the features too. Of a sparse matrix, just its features."""
    left_out: LeftOutRows = field(default_factory=LeftOutRows)
    threshold: LabelThreshold | None = None
    has_matrix: bool = False
    """Whether the features came as one sparse matrix, so that they are not columns to choose among."""

    def column_at(self, name: str, ids: Indices) -> SourceColumn:
        """Return these points' cells of a column. They are missing for a point that did not come from a file."""
        column = next((column for column in self.columns if column.name == name), None)
        values = np.full(len(ids), np.nan)
        if column is None:
            return SourceColumn(name, values)
        is_known = np.isin(ids, self.ids)
        values[is_known] = column.values[np.searchsorted(self.ids, ids[is_known])]
        return replace(column, values=values)

    def texts(self, name: str, ids: Indices) -> list[str]:
        """Return these points' cells of a column as text, with "" for a missing one."""
        return self.column_at(name, ids).texts()

    def among(self, ids: Indices) -> Self:
        """Return the cells of these points alone. With no point left, nothing is kept."""
        is_kept = np.isin(self.ids, ids)
        if is_kept.all():
            return self
        if not len(ids):
            return type(self)()
        return replace(self, ids=self.ids[is_kept], columns=tuple(column.taking(is_kept) for column in self.columns))

    def with_columns(self, ids: Indices, columns: Sequence[SourceColumn]) -> Self:
        """Return the cells of these points, with these columns of theirs added, or in place of those of their names."""
        kept = {column.name: self.column_at(column.name, ids) for column in self.columns}
        return replace(self, ids=ids, columns=tuple((kept | {column.name: column for column in columns}).values()))

    def joined(self, other: "SourceRows", offset: int) -> Self:
        """Return these rows and then the other's, whose point numbers are raised by `offset`."""
        left_out = self.left_out.followed_by(replace(other.left_out, after=other.left_out.after + offset))
        columns = stacked_columns(self.columns, len(self.ids), other.columns, len(other.ids))
        return replace(self, ids=np.append(self.ids, other.ids + offset), columns=columns, left_out=left_out)

    def check(self) -> None:
        """Raise a DataError unless the columns fit the rows."""
        is_valid = (
            self.ids.ndim == 1
            and np.all(self.ids[1:] > self.ids[:-1])
            and all(column.fits(len(self.ids)) for column in self.columns)
            and self.left_out.fits(has_matrix=self.has_matrix)
        )
        if not is_valid:
            raise DataError("The columns that were kept from the data file must fit its rows.")


NO_SOURCE = SourceRows()


def stacked_columns(
    upper: Sequence[SourceColumn], upper_count: int, lower: Sequence[SourceColumn], lower_count: int
) -> tuple[SourceColumn, ...]:
    """Return two tables as one, with their columns matched by name. A column that one lacks is missing there."""
    above = {column.name: column for column in upper}
    below = {column.name: column for column in lower}
    stacked = []
    for name, either in (above | below).items():
        top = above.get(name) or replace(either, values=np.full(upper_count, np.nan))
        stacked.append(top.followed_by(below.get(name) or SourceColumn(name, np.full(lower_count, np.nan))))
    return tuple(stacked)
