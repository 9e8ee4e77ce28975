"""The table of multipliers as a model over arrays: one row a point, sorted and filtered by NumPy."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt

from svmstudio.analysis.frame import Frame
from svmstudio.core.arrays import Indices
from svmstudio.core.findings import State
from svmstudio.ui.panels.table_columns import ColumnSet, TableColumn, columns_of
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import tooltip

Index = QModelIndex | QPersistentModelIndex
FILTERS: dict[str, tuple[State, ...] | None] = {
    "All points": None,
    "Support vectors": (State.FREE, State.BOUND, State.MISCLASSIFIED),
    "Free support vectors": (State.FREE,),
    "Bound or with slack": (State.BOUND, State.MISCLASSIFIED),
    "Misclassified": (State.MISCLASSIFIED,),
    "Not support vectors": (State.OUTSIDE, State.TOUCHING),
    "Test points": (State.HELD_OUT,),
}
NOVELTY_FILTER_TITLES = {"Bound or with slack": "Bound support vectors", "Misclassified": "Novel"}


class MultiplierModel(QAbstractTableModel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.column_set: ColumnSet = "multipliers"
        self.wanted: tuple[State, ...] | None = None
        self.columns: list[TableColumn] = []
        self.rows: Indices = np.empty(0, np.int64)
        """The row of the data that each row of the table shows."""
        self._ids = session.project.data.ids
        self._sort = (0, Qt.SortOrder.AscendingOrder)

    def follow(self, *, reorder: bool) -> None:
        """Take the session's present frame. Without `reorder`, the same points keep their order."""
        frame = self._session.frame.shown
        columns = columns_of(frame, self.column_set, self._session.say)
        ids = frame.project.data.ids
        rows = self._ordered(frame, columns) if reorder or ids is not self._ids else self.rows
        reshaped = len(rows) != len(self.rows) or [c.title for c in columns] != [c.title for c in self.columns]
        if reshaped:
            self.beginResetModel()
        self.columns = columns
        self.rows = rows
        self._ids = ids
        if reshaped:
            self.endResetModel()

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.columns)

    def value(self, index: Index) -> float:
        return float(self.columns[index.column()].values[self.rows[index.row()]])

    def project_rows(self, index: Index) -> Indices:
        """Return a cell's row in the whole project, of which a chosen machine holds only some."""
        return self._session.project.data.rows_of(self._ids[self.rows[[index.row()]]])

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole, Qt.ItemDataRole.ToolTipRole):
            return None
        column = self.columns[index.column()]
        value = self.value(index)
        if np.isnan(value):
            return ""
        in_full = role != Qt.ItemDataRole.DisplayRole and column.look == "number"
        text = repr(value + 0.0).removesuffix(".0") if in_full else column.text(value)
        return tooltip(text) if role == Qt.ItemDataRole.ToolTipRole else text

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        write = self.columns[index.column()].write
        rows = self.project_rows(index)
        return bool(write and self._session.edit("Edit point", lambda project: write(project, rows, str(value))))

    def flags(self, index: Index) -> Qt.ItemFlag:
        editable = index.isValid() and self.columns[index.column()].write
        return super().flags(index) | (Qt.ItemFlag.ItemIsEditable if editable else Qt.ItemFlag.NoItemFlags)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.columns):
            return None
        column = self.columns[section]
        if role == Qt.ItemDataRole.TextAlignmentRole:
            side = Qt.AlignmentFlag.AlignLeft if column.is_left_aligned else Qt.AlignmentFlag.AlignRight
            return side | Qt.AlignmentFlag.AlignVCenter
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(column.tip)
        return column.title if role == Qt.ItemDataRole.DisplayRole else None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sort = (max(column, 0), order)
        self.follow(reorder=True)

    def _ordered(self, frame: Frame, columns: list[TableColumn]) -> Indices:
        column, order = self._sort
        values = columns[column if column < len(columns) else 0].values
        rows = np.argsort(-values if order == Qt.SortOrder.DescendingOrder else values, kind="stable")
        return rows if self.wanted is None else rows[np.isin(frame.states[rows], self.wanted)]
