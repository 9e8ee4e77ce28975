"""What every format is read into: named columns of numbers or of categories, with no label chosen yet."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

import numpy as np

from svmstudio.core.arrays import Indices
from svmstudio.core.errors import DataError
from svmstudio.core.feature_names import names_at
from svmstudio.core.source_rows import ColumnRole, SourceColumn

if TYPE_CHECKING:
    from scipy.sparse import csr_array

DecimalMark = Literal[".", ","]
ColumnKind = Literal["number", "text", "empty"]


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. What is left as None is guessed."""

    sheet: str | None = None
    encoding: str | None = None
    decimal: DecimalMark | None = None
    classes: tuple[str, ...] = ()
    """The classes that the user named. Among words these are never missing values, even if spelled `NA`."""
    labels: Path | None = None
    """A second file that holds the labels."""
    header: str | None = None
    """A first line to put before a text that is known to lack one."""
    keeps_spelling: bool = False
    """Whether each column also keeps its cells as they are `written`."""
    text_column: str | None = None
    """The name of the column of prose that a model expects."""
    is_text_a_line: bool = False
    """Whether each line of a text file is one text, whatever delimiters it holds."""


@dataclass(frozen=True, eq=False)
class DataColumn(SourceColumn):
    """A column as it is being read."""

    remark: str = ""
    """How its cells were understood, where that is not plain."""
    written: str | None = None
    """The cells as the file spells them, joined by CELL_END, if they were asked for."""
    other_classes: tuple[str, ...] = ()
    """The categories that are not among “all the classes”, since open data of several classes has left them out."""

    __eq__ = object.__eq__
    __hash__ = object.__hash__

    @cached_property
    def missing_count(self) -> int:
        return int(np.count_nonzero(np.isnan(self.values)))

    @property
    def kind(self) -> ColumnKind:
        if self.missing_count == len(self.values) and not self.fault:
            return "empty"
        return "number" if self.categories is None else "text"

    def without_other_classes(self) -> "DataColumn":
        """Return the column with the cells of its `other_classes` missing."""
        if not (self.categories and self.other_classes):
            return self
        is_other = np.isin(self.values, np.flatnonzero(np.isin(self.categories, self.other_classes)))
        return replace(self, values=np.where(is_other, np.nan, self.values)).taking(np.arange(len(self.values)))

    def with_role(self, role: ColumnRole) -> "DataColumn":
        """Return the column with the role that its file gives it. Prose stays prose, unless it labels or names rows."""
        return self if self.role == "prose" and role not in ("label", "row names") else replace(self, role=role)


@dataclass(frozen=True, eq=False)
class SparseMatrix:
    """The features of a wide, sparse file, which are too many to have a column each."""

    x: "csr_array"
    """NaN is a missing value."""
    names: Sequence[str]
    file_names: Sequence[str] = ()
    """All the file's features, where the user chose only some."""

    def taking(self, columns: Indices) -> Self:
        return type(self)(self.x[:, columns], names_at(self.names, columns), self.file_names or self.names)


@dataclass(frozen=True, eq=False)
class DataTable:
    """The columns of a data file, and what was learnt about the file on reading it."""

    columns: tuple[DataColumn, ...]
    lines: Indices
    """Where each row is in the file, counted from 1."""
    place: Literal["line", "row"] = "line"
    """What `lines` counts."""
    named: bool = True
    """Whether the file names its columns."""
    sparse: bool = False
    """Whether a column that the file never mentions is all zeros."""
    notes: tuple[str, ...] = ()
    """What was guessed or passed over, in sentences."""
    sheets: tuple[str, ...] = ()
    """A workbook's sheets, or the groups of arrays in a MATLAB or NumPy file. `sheet` is the one that was read."""
    sheet: str | None = None
    encoding: str | None = None
    encoding_doubt: str = ""
    """For text that is not Unicode, and whose encoding the user did not give: what was assumed, and what it gives."""
    has_labels_file: bool = False
    """Whether the last column came from a second file."""
    matrix: SparseMatrix | None = None
    """With a matrix, it holds all the features, and `columns` has only the label and the like, or nothing."""

    def __post_init__(self) -> None:
        if not len(self.lines) or not (self.columns or self.matrix):
            raise DataError("There are no rows of data.")

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def has_only_texts(self) -> bool:
        """Whether it is prose, with no column that could be its label."""
        return [column.role for column in self.columns if column.role != "row names"] == ["prose"]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)


def column_names(given: Iterable[str]) -> list[str]:
    """Return these names made distinct, with one made up for each blank."""
    names: dict[str, None] = {}
    for number, text in enumerate(given, 1):
        name = text or f"column {number}"
        while name in names:
            name = f"{name} ({number})"
        names[name] = None
    return list(names)


def default_names(count: int) -> list[str]:
    """Return names for columns that have none: x and the column's number, and y for the last."""
    return [*(f"x{number}" for number in range(1, count)), "y"]


def with_last_column_numbered(table: DataTable) -> DataTable:
    """Return a table whose label is elsewhere or absent. If it has no header, its last column is no longer `y`."""
    if table.matrix:
        return table
    *others, last = table.columns
    if table.named or last.name != "y" or last.role == "label":
        return table
    return replace(table, columns=(*others, replace(last, name=f"x{len(table.columns)}")))
