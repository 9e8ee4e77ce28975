"""Shows a `ReportTable` whose rows are made on demand."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QTableView

from svmstudio.analysis.report_table import ReportTable, RowsOnDemand, cell_text
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import set_up_as_rows

Index = QModelIndex | QPersistentModelIndex
NO_TABLE = ReportTable("", (), RowsOnDemand(0, lambda _: ()))
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
# In text heights.
ROW_HEIGHT = 1.6
SAMPLED_ROWS = 20


class _ReportModel(QAbstractTableModel):
    def __init__(self, parent: QTableView, session: Session) -> None:
        super().__init__(parent)
        self._session = session
        self.table = NO_TABLE
        self._texts: dict[int, list[str]] = {}

    def show(self, table: ReportTable) -> bool:
        """Take the table, and return whether it has another shape than the last."""
        is_reshaped = (len(table.rows), table.header) != (len(self.table.rows), self.table.header)
        if is_reshaped:
            self.beginResetModel()
        self.table = table
        self._texts = {}
        if is_reshaped:
            self.endResetModel()
        return is_reshaped

    def texts(self, row: int) -> list[str]:
        assert isinstance(self.table.rows, RowsOnDemand)
        if row not in self._texts:
            self._texts[row] = [cell_text(cell) for cell in self.table.rows.cells(row)]
        return self._texts[row]

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.table.rows)

    def columnCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.table.header)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.texts(index.row())[index.column()]
        if role == Qt.ItemDataRole.ForegroundRole:
            theme = self._session.theme
            colour = {"✓": theme.good, "✗": theme.bad}.get(self.texts(index.row())[index.column()][:1])
            return QColor(colour) if colour else None
        return RIGHT if role == Qt.ItemDataRole.TextAlignmentRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole:
            return self.table.header[section] if section < len(self.table.header) else None
        return RIGHT if role == Qt.ItemDataRole.TextAlignmentRole else None


class ReportView(QTableView):
    """A cell that starts with a tick or a cross is coloured."""

    def __init__(self, session: Session, name: str) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self._session = session
        self.source = _ReportModel(self, session)
        self._sized_for: object = None
        self.setModel(self.source)
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        set_up_as_rows(self)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)

    def show_table(self, table: ReportTable | None) -> None:
        if self.source.show(table or NO_TABLE):
            self._sized_for = None
        self._size_columns()
        self.viewport().update()

    def report_table(self) -> ReportTable:
        return self.source.table

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._size_columns()

    def _size_columns(self) -> None:
        """Fit the columns to the first rows, and share out any room that is left. They never shrink with new values."""
        theme = self._session.theme
        metrics = QFontMetrics(theme.font())
        rows = [self.source.table.header, *map(self.source.texts, range(min(self.source.rowCount(), SAMPLED_ROWS)))]
        widths = [max(map(metrics.horizontalAdvance, column)) + theme.text_px for column in zip(*rows, strict=True)]
        room = self.viewport().width()
        if self._sized_for == (theme, room) and all(width <= self.columnWidth(i) for i, width in enumerate(widths)):
            return
        self._sized_for = theme, room
        self.verticalHeader().setDefaultSectionSize(round(ROW_HEIGHT * theme.text_px))
        for index, width in enumerate(widths):
            self.setColumnWidth(index, width + max(room - sum(widths), 0) // len(widths))
