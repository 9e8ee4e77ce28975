"""The import dialog's two lists, as models, so that ten thousand columns cost no more than ten."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from svmstudio.files.readers.preview import ImportPreview, RowUse
from svmstudio.ui.theme import Theme, mix
from svmstudio.ui.widgets import tooltip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

# Looking up a member of a Qt enum is slow, and these are compared for every cell.
_DISPLAY = Role.DisplayRole
_TOOLTIP = Role.ToolTipRole
_RIGHT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight
_LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft
_ROOT = QModelIndex()
_LONGEST_TEXT = 80
# The text and the tooltip of a row's first cell.
_ROW_USE_TEXTS: dict[RowUse, tuple[str, str]] = {
    "positive": ("● +1", "A point of class +1"),
    "negative": ("■ −1", "A point of class −1"),
    "normal": ("normal", "A point that is taken as normal"),
    "novel": ("novel", "A point that is labelled novel. It is a test point if you choose the normal class"),
    "used": ("point", "This row becomes a point"),
    "skipped": ("skipped", "A value that is needed is missing"),
    "other": ("left out", "This row is in neither of the two classes"),
    "unknown": ("", ""),
}


class _PreviewModel(QAbstractTableModel):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._preview: ImportPreview | None = None
        self._features: set[int] = set()

    def show(self, preview: ImportPreview | None) -> None:
        """Show another preview. The view keeps its scroll position, unless the rows or columns have changed."""
        same = self._preview is not None and preview is not None and self._shape(self._preview) == self._shape(preview)
        if not same:
            self.beginResetModel()
        self._preview = preview
        self._features = set(preview.choices.features if preview else ())
        if same:
            self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, self.columnCount() - 1))
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self.columnCount() - 1)
        else:
            self.endResetModel()

    def _shape(self, preview: ImportPreview) -> object:
        """Return what must stay equal for the model to have the same rows and columns."""
        return preview.names


class ColumnsModel(_PreviewModel):
    """A row for each column of the file, ticked if it is a feature."""

    ticked = Signal(object)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self._preview.names) if self._preview and not parent.isValid() else 0

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 2

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags if self._is_label(index.row()) or index.column() else flags | Qt.ItemFlag.ItemIsUserCheckable

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        preview = self._preview
        row = index.row()
        if not preview or row < 0:
            return None
        name = preview.names[row][:_LONGEST_TEXT]
        detail = "the label" if self._is_label(row) else preview.details[row]
        if row in preview.label_candidates:
            detail = "the label?"
        if role == Role.DisplayRole:
            return detail if index.column() else name
        if role == Role.CheckStateRole and not index.column():
            return Qt.CheckState.Checked if row in self._features else Qt.CheckState.Unchecked
        if role == Role.ForegroundRole and (index.column() or self._is_label(row)):
            return QColor(self._theme.bad if row in preview.faulty else self._theme.faint)
        if role == Role.ToolTipRole:
            return tooltip(f"{name}: {detail}" if detail else name)
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if role == Role.CheckStateRole:
            is_new_prose = self._preview and index.row() in self._preview.prose - self._features
            self.tick({index.row()} if is_new_prose else self._features ^ {index.row()})
        return role == Role.CheckStateRole

    def tick(self, features: set[int]) -> None:
        """Tick these columns. Prose is ticked only if it is alone, since its words are then all the features."""
        features = {row for row in features if not self._is_label(row)}
        self._features = features - self._preview.prose if self._preview and len(features) > 1 else features
        self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, 0))
        self.ticked.emit(tuple(sorted(self._features)))

    def _is_label(self, row: int) -> bool:
        return self._preview is not None and row == self._preview.label


class RowsModel(_PreviewModel):
    """The first rows as they were understood, after a column that says what becomes of each."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self._colours = {
            "positive": theme.positive,
            "negative": mix(theme.negative, theme.ink, 0.25),
            "novel": theme.warning,
            "unused": theme.tint(theme.faint, 0.7),
            "label": theme.tint(theme.accent, 0.1),
            "missing": theme.tint(theme.warning, 0.22),
            "typo": theme.tint(theme.bad, 0.22),
        }

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self._preview.lines) if self._preview and not parent.isValid() else 0

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self._preview.cells) + 1 + bool(self._preview.matrix_width) if self._preview else 0

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        preview = self._preview
        if role == Role.TextAlignmentRole and orientation == Qt.Orientation.Horizontal and self.holds_prose(section):
            return _LEFT
        if not preview or role not in (_DISPLAY, _TOOLTIP):
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(preview.lines[section]) if role == Role.DisplayRole else "The row's place in the file"
        if section > len(preview.cells):
            return "Features that are not 0"
        name = preview.names[list(preview.cells)[section - 1]][:_LONGEST_TEXT] if section else "Becomes"
        return name if role == Role.DisplayRole else tooltip(name)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == _TOOLTIP and self._preview and index.column() == 0:
            return _ROW_USE_TEXTS[self._preview.row_uses[index.row()]][1]
        return self.appearance(index)[0] if role == _DISPLAY else None

    def holds_prose(self, section: int) -> bool:
        preview = self._preview
        return bool(preview and preview.prose and section and list(preview.cells)[section - 1] in preview.prose)

    def appearance(self, index: Index) -> tuple[str, str, str | None]:
        """Return a cell's text, its colour and its background."""
        preview = self._preview
        theme = self._theme
        if not preview or not index.isValid():
            return "", theme.ink, None
        use = preview.row_uses[index.row()]
        if not index.column():
            return _ROW_USE_TEXTS[use][0], self._colours.get(use, theme.faint), None
        if index.column() > len(preview.cells):
            return preview.matrix_rows[index.row()], theme.ink, None
        column = list(preview.cells)[index.column() - 1]
        text = preview.cells[column][index.row()][:_LONGEST_TEXT]
        is_label = column == preview.label
        if not is_label and column not in self._features and column not in preview.label_candidates:
            return text or "?", self._colours["unused"], None
        colour = self._colours["unused"] if use in ("skipped", "other") else theme.ink
        if not text:
            return "?", colour, self._colours["typo" if column in preview.faulty else "missing"]
        return text, colour, self._colours["label"] if is_label else None

    def _shape(self, preview: ImportPreview) -> object:
        return preview.names, preview.lines, list(preview.cells), preview.matrix_width


class RowsDelegate(QStyledItemDelegate):
    """Paints a cell with one call to the model. Qt's own delegate makes seven, which is too slow for a frame."""

    def __init__(self, model: RowsModel) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        text, colour, background = self._model.appearance(index)
        if background:
            painter.fillRect(option.rect, QColor(background))
        box = option.rect.adjusted(4, 0, -5, 0)
        painter.setPen(QColor(colour))
        side = _LEFT if self._model.holds_prose(index.column()) else _RIGHT
        painter.drawText(box, side, option.fontMetrics.elidedText(text, Qt.TextElideMode.ElideRight, box.width()))
