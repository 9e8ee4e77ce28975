"""A list of texts, each with its class and what the model makes of it."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from svmstudio.analysis.pages.word_wording import group_title
from svmstudio.analysis.pages.words import FittedTexts, TextGroup
from svmstudio.analysis.report_table import ReportTable
from svmstudio.core.arrays import Indices
from svmstudio.core.numbers import show_fixed
from svmstudio.core.phrases import start_of_text
from svmstudio.core.source_rows import SourceColumn
from svmstudio.ui.session import Session

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_RIGHT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight
_LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft
_LONGEST_START = 300
# Each column's width, in units of the text size. The text takes the rest.
_WIDTHS = {"#": 4.2, "Set": 5.0, "Actual": 5.4, "Predicted": 5.8, "f": 4.8, "μ": 4.6}


class TextRowsModel(QAbstractTableModel):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.fitted: FittedTexts | None = None
        self.rows: Indices = np.arange(0)
        """The rows of the fitted data that are listed."""
        self.columns: tuple[str, ...] = ()
        self._texts = SourceColumn("", np.zeros(0))

    def show_rows(self, fitted: FittedTexts, rows: Indices, columns: tuple[str, ...]) -> None:
        data = fitted.data
        self.beginResetModel()
        if data.bag and not (self.fitted and self.fitted.data is data):
            self._texts = data.source.column_at(data.bag.column, data.ids)
        self.fitted = fitted
        self.rows = rows
        self.columns = columns
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.columns):
            return None
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return self._alignment(section)
        return self._session.say(self.columns[section]) if role == Qt.ItemDataRole.DisplayRole else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        row = int(self.rows[index.row()])
        column = self.columns[index.column()]
        if role == Qt.ItemDataRole.DisplayRole:
            value = self.cell(row, column)
            if isinstance(value, float):
                return show_fixed(value)
            return start_of_text(str(value), _LONGEST_START)
        if role == Qt.ItemDataRole.ForegroundRole and column == "#":
            return QColor(self._session.theme.faint)
        return self._alignment(index.column()) if role == Qt.ItemDataRole.TextAlignmentRole else None

    def cell(self, row: int, column: str) -> str | int | float:
        assert self.fitted
        data = self.fitted.data
        solution = self.fitted.solution
        predicted = self.fitted.predicted
        match column:
            case "#":
                return int(data.ids[row])
            case "Actual":
                return float(data.y[row]) if data.task == "regress" else data.class_names[int(data.y[row])]
            case "Predicted" if predicted is not None:
                return data.class_names[int(predicted[row])]
            case "Set":
                return "test" if data.test[row] else "training"
            case "f" if solution:
                return float(solution.f[row])
            case "μ" if solution:
                return float(solution.mu[row])
        return self._texts.text_of(self._texts.values[row])

    def _alignment(self, section: int) -> Qt.AlignmentFlag:
        return _RIGHT if self.columns[section] in ("#", "f", "μ") else _LEFT


class TextList(QTableView):
    """Choosing a text selects its point, and the reverse."""

    def __init__(self, session: Session) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self._session = session
        self._group: TextGroup = "all"
        self._is_following = False
        self.source = TextRowsModel(session)
        self.setAccessibleName("Texts")
        self.setStyleSheet("QTableView::item { padding: 0 3px; }")
        self.setModel(self.source)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setHighlightSections(False)
        self.selectionModel().selectionChanged.connect(self._select_point)

    def show_group(self, fitted: FittedTexts, group: TextGroup, selected_row: int | None) -> None:
        self._is_following = True
        is_new_group = group != self._group
        if fitted is not self.source.fitted or is_new_group:
            self._group = group
            position = 0 if is_new_group else self.verticalScrollBar().value()
            self.source.show_rows(fitted, fitted.rows_of(group), _columns(fitted, group))
            self.verticalScrollBar().setValue(position)
        text = self._session.theme.text_px
        self.verticalHeader().setDefaultSectionSize(round(1.7 * text))
        for section, column in enumerate(self.source.columns[:-1]):
            self.setColumnWidth(section, round(_WIDTHS[column] * text))
        places = np.flatnonzero(self.source.rows == selected_row).tolist()
        if places != [index.row() for index in self.selectionModel().selectedRows()]:
            self.clearSelection()
            for place in places:
                self.selectRow(place)
        self._is_following = False

    def report_table(self) -> ReportTable | None:
        source = self.source
        if not source.fitted:
            return None
        rows = [[source.cell(row, column) for column in source.columns] for row in source.rows.tolist()]
        header = tuple(map(self._session.say, source.columns))
        return ReportTable(group_title(self._group, source.fitted.data.task), header, rows)

    def _select_point(self) -> None:
        if self.source.fitted and not self._is_following:
            rows = self.source.rows[[index.row() for index in self.selectionModel().selectedRows()]]
            self._session.navigate(selection=tuple(self.source.fitted.data.ids[rows].tolist()))


def _columns(fitted: FittedTexts, group: TextGroup) -> tuple[str, ...]:
    data = fitted.data
    is_shown = {
        "#": True,
        "Set": group != "support" and bool(data.test.any()),
        "Actual": data.task != "novelty" or not data.y.all(),
        "Predicted": bool(fitted.tally),
        "μ": group == "support" and bool(fitted.solution),
        "f": bool(fitted.solution),
        "Text": True,
    }
    return tuple(column for column, shown in is_shown.items() if shown)
