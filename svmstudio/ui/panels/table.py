"""The table of multipliers, linked both ways to the canvas's selection."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QRect, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QSizePolicy, QTableView, QWidget

from svmstudio.analysis.class_wording import shown_model_title
from svmstudio.analysis.report_table import ReportTable
from svmstudio.analysis.tally import Tally
from svmstudio.core.arrays import Indices
from svmstudio.core.dataset import Dataset
from svmstudio.core.model import Solution
from svmstudio.project.class_looks import ClassLook
from svmstudio.ui.panels.class_delegate import ClassDelegate
from svmstudio.ui.panels.table_cells import INSET, cell_texts, paint_column
from svmstudio.ui.panels.table_columns import ColumnRows
from svmstudio.ui.panels.table_model import MultiplierModel
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import set_up_as_rows

# Qt keeps a range for each run of selected rows, and grows slow with many. Beyond this, rows are only painted selected.
MOST_RANGES = 200
NUMBER_KEYS = frozenset("0123456789+-.,")


class _TableContents(NamedTuple):
    """What the table depends on, to tell whether it needs updating."""

    data: Dataset
    solution: Solution | Tally | None
    looks: tuple[ClassLook, ...]
    probe: tuple[float, ...] | None
    notation: str
    in_gesture: bool
    selection: tuple[int, ...]


class MultiplierTable(QTableView):
    def __init__(self, session: Session) -> None:
        super().__init__(showGrid=False)
        self.setObjectName("multipliers")
        self.setAccessibleName("Multipliers, one row a point")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.session = session
        self.source = MultiplierModel(session)
        self.picked = np.zeros(0, bool)
        self._following = False
        self._labels = session.project.data.y
        self._shown: _TableContents | None = None
        self.setModel(self.source)
        self.setItemDelegate(ClassDelegate(session, self.source, self))
        set_up_as_rows(self)
        header = self.horizontalHeader()
        header.setStretchLastSection(True)
        header.setMinimumSectionSize(20)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        self.setSortingEnabled(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(self.refresh)
        self.source.modelReset.connect(self._size_columns)
        session.opened.connect(self.scrollToTop)
        session.paced.connect(self._follow)
        session.restyled.connect(self._size_columns)
        self._size_columns()

    def refresh(self) -> None:
        """Update the table after a change of its columns, filter or order."""
        self._shown = None
        self._follow()

    def height_for_rows(self, count: int) -> int:
        """Return the height at which so many whole rows are in sight, even above a scroll bar."""
        bars = self.horizontalHeader().sizeHint().height() + self.horizontalScrollBar().sizeHint().height()
        return count * self.verticalHeader().defaultSectionSize() + bars + 2 * self.frameWidth()

    def report_table(self) -> ReportTable:
        """Return the rows as they are filtered and sorted. If several are selected, return only those."""
        columns = [column for index, column in enumerate(self.source.columns) if not self.isColumnHidden(index)]
        rows = self.source.rows[self.picked] if self.picked.sum() > 1 else self.source.rows
        title = shown_model_title(self.session.project)
        return ReportTable(title, [column.title for column in columns], ColumnRows(columns, rows))

    def edit_selected(self) -> None:
        """Start typing over the first coordinate of the first selected point."""
        if self.picked.any():
            self.setFocus()
            self.setCurrentIndex(self.source.index(int(self.picked.argmax()), 2))
            self.edit(self.currentIndex())

    def event(self, event: QEvent) -> bool:
        # Several of a number's characters are also the window's keys. Over a cell that can be changed, they type.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            editable = self.source.flags(self.currentIndex()) & Qt.ItemFlag.ItemIsEditable
            if editable and event.text() in NUMBER_KEYS and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
                event.accept()
                return True
        return super().event(event)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """Sort the rows again. While an editor is open they keep their order, or the text would go to another point."""
        super().closeEditor(editor, hint)
        self.refresh()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Paint a column at a time, straight from the arrays. Qt's own painting calls the model seven times a cell."""
        theme = self.session.theme
        height = self.verticalHeader().defaultSectionSize()
        area = event.rect()
        first = max(self.rowAt(0), 0)
        seen = slice(first, first + self.viewport().height() // height + 2)
        top = self.rowViewportPosition(first)
        current = self.currentIndex()
        with QPainter(self.viewport()) as painter:
            # In a PDF, Qt would not cut the last row off at the table's edge.
            painter.setClipRect(area)
            for offset in np.flatnonzero(self.picked[seen]).tolist():
                painter.fillRect(0, top + offset * height, self.width(), height, QColor(theme.tint(theme.accent, 0.2)))
            if self.hasFocus() and current.isValid():
                painter.fillRect(self.visualRect(current).adjusted(0, height - 2, 0, 0), QColor(theme.accent))
            for index in range(len(self.source.columns)):
                cell = QRect(self.columnViewportPosition(index), top, self.columnWidth(index), height)
                if cell.width() and cell.right() >= area.left() and cell.left() <= area.right():
                    self._paint_column(painter, index, cell, self.source.rows[seen])

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        if not self._following:
            spans = [np.arange(*span) for span in self._selected_spans()]
            rows = self.source.rows[np.concatenate(spans)] if spans else np.empty(0, np.int64)
            self.session.navigate(selection=tuple(np.unique(self.session.frame.shown.project.data.ids[rows]).tolist()))

    def _paint_column(self, painter: QPainter, index: int, cell: QRect, rows: Indices) -> None:
        """Paint a column, after widening it if one of the rows in sight needs more room."""
        column = self.source.columns[index]
        texts = cell_texts(painter.fontMetrics(), column, rows, cell.width())
        needed = max((text.width for text in texts), default=0)
        if needed > cell.width():
            cell.setWidth(needed + INSET)
            self.setColumnWidth(index, cell.width())
        paint_column(painter, self.session.theme, cell, column, rows, texts)

    def _selected_spans(self) -> list[list[int]]:
        selection = self.selectionModel().selection()
        return sorted([selection.at(i).top(), selection.at(i).bottom() + 1] for i in range(selection.count()))

    def _follow(self) -> None:
        frame = self.session.frame.shown
        view = frame.project.view
        in_gesture = self.session.in_gesture
        shown = _TableContents(
            frame.project.data,
            frame.solution or frame.tally,
            frame.project.looks,
            view.probe,
            view.notation,
            in_gesture,
            view.selection,
        )
        if shown == self._shown:
            return
        before = self._shown
        reselected = before is None or shown.selection != before.selection
        # While the same rows keep their order, the number and the class need no repainting.
        only_values = in_gesture and before is not None and before.in_gesture and not reselected
        rows = self.source.rows
        labels = self._labels
        self._labels = frame.project.data.y
        self._following = True
        self._shown = shown
        try:
            self.source.follow(reorder=not in_gesture and self.state() != QTableView.State.EditingState)
            only_values = only_values and rows is self.source.rows and labels is self._labels
            if not only_values:
                self._show_selection(scroll=reselected)
        finally:
            self._following = False
        fixed = sum(column.look == "class" for column in self.source.columns) + 1
        left = self.columnViewportPosition(fixed) if only_values else 0
        self.viewport().update(self.viewport().rect().adjusted(left, 0, 0, 0))

    def _show_selection(self, *, scroll: bool) -> None:
        self.picked = np.isin(self.source.rows, self.session.frame.shown.selected)
        edges = np.flatnonzero(np.diff(self.picked, prepend=False, append=False)).reshape(-1, 2)[:MOST_RANGES].tolist()
        chooser = self.selectionModel()
        index = self.source.index
        if edges == self._selected_spans():
            return
        selection = QItemSelection()
        for first, after in edges:
            selection.select(index(first, 0), index(after - 1, len(self.source.columns) - 1))
        chooser.select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        current = chooser.currentIndex()
        if edges and (scroll or self.hasFocus()) and not (current.isValid() and self.picked[current.row()]):
            current = index(edges[0][0], max(current.column(), 0))
            chooser.setCurrentIndex(current, QItemSelectionModel.SelectionFlag.NoUpdate)
            self.scrollTo(current)

    def _size_columns(self) -> None:
        text = self.session.theme.text_px
        self.verticalHeader().setDefaultSectionSize(round(text * 1.6))
        for index, column in enumerate(self.source.columns):
            self.setColumnWidth(index, round(column.width * text))
