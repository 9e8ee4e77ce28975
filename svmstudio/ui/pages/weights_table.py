"""The table of the Weights page, with a bar for each weight."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from svmstudio.analysis.pages.weights import TITLES, WeightColumn, WeightOrder, Weights, weight_table
from svmstudio.analysis.report_table import ReportTable, cell_text
from svmstudio.core.arrays import Indices
from svmstudio.core.numbers import number_text, show_fixed
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import set_up_as_rows, tooltip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

COLUMNS = tuple(TITLES)
TIPS: dict[WeightColumn, str] = {
    "number": "The feature's place in the data.",
    "name": "The feature's name.",
    "weight": "The weight: what one unit more of this feature adds to f.",
    "scaled": "The weight of the scaled feature. Unlike β, it does not depend on the feature's unit.",
    "size": "The weight's size, after any scaling. Negative weights go left, and positive ones right.",
}
NO_ROWS: Indices = np.empty(0, np.int64)
INSET = 5
# Weights between these sizes are written with three decimals, so that their points line up.
ORDINARY_WEIGHTS = (0.01, 1000)
_ROOT = QModelIndex()


def _side(column: WeightColumn) -> Qt.AlignmentFlag:
    sides = {"name": Qt.AlignmentFlag.AlignLeft, "size": Qt.AlignmentFlag.AlignHCenter}
    return sides.get(column, Qt.AlignmentFlag.AlignRight) | Qt.AlignmentFlag.AlignVCenter


class WeightsModel(QAbstractTableModel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.weights: Weights | None = None
        self.features = NO_ROWS
        """The feature in each row."""

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.features)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(COLUMNS)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if not (self.weights and index.isValid() and role in (Role.DisplayRole, Role.ToolTipRole)):
            return None
        cell = self.weights.cell(int(self.features[index.row()]), COLUMNS[index.column()])
        if role == Role.ToolTipRole:
            return tooltip(number_text(cell) if isinstance(cell, float) else str(cell))
        is_ordinary = isinstance(cell, float) and ORDINARY_WEIGHTS[0] <= abs(cell) < ORDINARY_WEIGHTS[1]
        return show_fixed(cell, 3) if isinstance(cell, float) and is_ordinary else cell_text(cell)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        column = COLUMNS[section]
        if role == Role.TextAlignmentRole:
            return _side(column)
        if role == Role.ToolTipRole:
            return tooltip(f"{self._session.say(TIPS[column])} Click to sort.")
        return self._session.say(TITLES[column]) if role == Role.DisplayRole else None


class _CellPainter(QStyledItemDelegate):
    """Paints a cell with one call to the model, and the last column as a bar from its middle."""

    def __init__(self, table: "WeightsTable") -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        table = self._table
        theme = table.session.theme
        column = COLUMNS[index.column()]
        box = option.rect.adjusted(INSET, 0, -INSET, 0)
        painter.setOpacity(0.4 if table.is_faded else 1)
        if table.selectionModel().isSelected(index):
            painter.fillRect(option.rect, QColor(theme.tint(theme.accent, 0.2)))
        if column != "size":
            text = table.source.data(index)
            painter.setPen(
                QColor(theme.faint if column == "number" or (text == "0" and column != "name") else theme.ink)
            )
            painter.drawText(
                box, _side(column), option.fontMetrics.elidedText(text, Qt.TextElideMode.ElideRight, box.width())
            )
        elif weights := table.source.weights:
            share = float(weights.comparable[table.source.features[index.row()]]) / (weights.largest or 1)
            middle = box.left() + box.width() // 2
            bar = QRectF(middle, box.top() + box.height() / 5, share * box.width() / 2, box.height() * 3 / 5)
            painter.fillRect(bar.normalized(), QColor(theme.of_class(share)))
            painter.fillRect(middle, box.top(), 1, box.height(), QColor(theme.rule))


class WeightsTable(QTableView):
    def __init__(self, session: Session) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.session = session
        self.source = WeightsModel(session)
        self.is_faded = False
        self.is_narrowed = False
        """Whether a search leaves out some of the features."""
        self.setAccessibleName("Weights, one row a feature")
        self.setModel(self.source)
        self.setItemDelegate(_CellPainter(self))
        set_up_as_rows(self)
        header = self.horizontalHeader()
        header.setSectionsClickable(True)
        header.setSortIndicatorShown(True)
        header.setMinimumSectionSize(20)
        for column in ("name", "size"):
            header.setSectionResizeMode(COLUMNS.index(column), QHeaderView.ResizeMode.Stretch)

    def show_order(self, order: WeightOrder) -> None:
        direction = Qt.SortOrder.DescendingOrder if order.descending else Qt.SortOrder.AscendingOrder
        self.horizontalHeader().setSortIndicator(COLUMNS.index(order.column), direction)

    def show_weights(self, weights: Weights | None, features: Indices) -> None:
        """Show these rows. While they stay the same, so do the selection and the place that is scrolled to."""
        source = self.source
        source.weights = weights
        if features is not source.features and not np.array_equal(features, source.features):
            if len(features) == len(source.features):
                source.features = features
                self.clearSelection()
            else:
                source.beginResetModel()
                source.features = features
                source.endResetModel()
        self._size_columns()
        self.horizontalHeader().viewport().update()
        self.viewport().update()

    def report_table(self) -> ReportTable | None:
        """Return the rows as they are searched and sorted. If several are selected, return only those."""
        source = self.source
        if not source.weights:
            return None
        is_selected = np.zeros(len(source.features), bool)
        selection = self.selectionModel().selection()
        for each in map(selection.at, range(selection.count())):
            is_selected[each.top() : each.bottom() + 1] = True
        features = source.features[is_selected] if is_selected.sum() > 1 else source.features
        is_whole = len(features) == len(source.features) and not self.is_narrowed
        return weight_table(source.weights, features, self.session.notation, with_intercept=is_whole)

    def _size_columns(self) -> None:
        weights = self.source.weights
        width_of = self.fontMetrics().horizontalAdvance
        text_px = self.session.theme.text_px
        if self.verticalHeader().defaultSectionSize() != round(text_px * 1.6):
            self.verticalHeader().setDefaultSectionSize(round(text_px * 1.6))
        self.setColumnWidth(0, width_of(f"{len(weights.values) if weights else 0:02}") + 3 * INSET)
        for column in ("weight", "scaled"):
            self.setColumnWidth(COLUMNS.index(column), width_of("−0.0008888") + 2 * INSET)
        self.setColumnHidden(COLUMNS.index("scaled"), not weights or weights.scaled is None)
