"""The table of the models that are compared."""

from PySide6.QtCore import QEvent, QPointF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QKeyEvent, QPainter, QPixmap, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableWidget, QTableWidgetItem

from svmstudio.analysis.pages.comparison import Comparison, Contender, comparison_table, recipe_title
from svmstudio.analysis.report_table import ReportTable, cell_text
from svmstudio.project.project import Project
from svmstudio.ui.charts.marks import Stroke
from svmstudio.ui.pages.comparison_chart import model_stroke
from svmstudio.ui.pages.score_scale import guess_stroke
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import tooltip

SWATCH = QSize(22, 12)
UNBROKEN_EQUALS = "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}"
MOST_ROWS_IN_SIGHT = 9
DELETE_KEYS = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
OWN_KEYS = (*DELETE_KEYS, Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_F2)
HEADER_TIPS = {"SVs": "The number of support vectors.", "Model": "Double-click a model to name it."}


class ComparisonTable(QTableWidget):
    picked = Signal()
    renamed = Signal(object, str)
    """A recipe and its new name."""
    removed = Signal()
    """The user asked to remove the chosen model."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._rows: list[Contender] = []
        self._source: tuple[Project, list[Contender], Comparison | None] | None = None
        self._shown: object = None
        self.setAccessibleName("The compared models and their scores")
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setIconSize(SWATCH)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setEditTriggers(QAbstractItemView.EditTrigger.DoubleClicked | QAbstractItemView.EditTrigger.EditKeyPressed)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionsClickable(False)
        self.itemSelectionChanged.connect(self.picked)
        self.itemChanged.connect(self._report_name)

    @property
    def chosen(self) -> Contender | None:
        rows = [index.row() for index in self.selectionModel().selectedRows()]
        return self._rows[rows[0]] if rows and rows[0] < len(self._rows) else None

    def show_rows(self, project: Project, rows: list[Contender], comparison: Comparison | None) -> None:
        theme = self._session.theme
        shown = id(project.data), project.view.tuning, rows, comparison, theme
        if shown == self._shown:
            return
        self._shown = shown
        self._source = project, rows, comparison
        table = comparison_table(project, rows, comparison, joins_spread=True)
        chosen = self.chosen
        is_same_list = [row.recipe for row in rows] == [row.recipe for row in self._rows]
        self._rows = rows
        with QSignalBlocker(self):
            if not is_same_list:
                self.setRowCount(0)
            self._set_header(list(table.header))
            self.setRowCount(len(table.rows))
            for row, cells in enumerate(table.rows):
                for column, cell in enumerate(cells):
                    self._fill(row, column, cell_text(cell).replace(" = ", UNBROKEN_EQUALS), project)
            if chosen and not is_same_list:
                for row in (index for index, each in enumerate(rows) if each.recipe == chosen.recipe):
                    self.selectRow(row)
        for column in range(1, self.columnCount()):
            needed = self.sizeHintForColumn(column) + theme.text_px
            self.setColumnWidth(column, max(needed, self.horizontalHeader().sectionSizeHint(column)))
        self._fit_rows()

    def report_table(self) -> ReportTable | None:
        return comparison_table(*self._source) if self._source and self._source[2] else None

    def rename(self) -> None:
        """Start editing the chosen model's name."""
        if self.chosen and (item := self.item(self._rows.index(self.chosen), 0)):
            self.setCurrentItem(item)
            self.editItem(item)

    def event(self, event: QEvent) -> bool:
        # Elsewhere in the window these keys delete or nudge the selected points.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride and event.key() in OWN_KEYS:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in DELETE_KEYS:
            self.removed.emit()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_rows()

    def _set_header(self, titles: list[str]) -> None:
        self.setColumnCount(len(titles))
        for column, title in enumerate(titles):
            item = QTableWidgetItem(title)
            item.setTextAlignment(_alignment(column))
            item.setToolTip(tooltip(HEADER_TIPS.get(title, "")))
            self.setHorizontalHeaderItem(column, item)
            mode = QHeaderView.ResizeMode.Fixed if column else QHeaderView.ResizeMode.Stretch
            self.horizontalHeader().setSectionResizeMode(column, mode)

    def _fill(self, row: int, column: int, text: str, project: Project) -> None:
        """Change only what differs, so that a name that is being typed is left alone."""
        theme = self._session.theme
        model = self._rows[row] if row < len(self._rows) else None
        item = self.item(row, column)
        if item is None:
            item = QTableWidgetItem()
            item.setTextAlignment(_alignment(column))
            if not model:
                item.setFlags(Qt.ItemFlag.ItemIsEnabled)
            elif column:
                item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
            self.setItem(row, column, item)
        stroke = model_stroke(theme, row) if model else guess_stroke(theme)
        look = repr((text, stroke, model and model.is_present, theme.text_px))
        if item.data(Qt.ItemDataRole.UserRole) == look and item.text() == text:
            return
        item.setData(Qt.ItemDataRole.UserRole, look)
        item.setText(text)
        item.setFont(theme.font(bold=bool(model and model.is_present and not column)))
        if not model:
            item.setForeground(QColor(theme.faint))
        if not column:
            item.setIcon(_swatch(stroke))
        if model and not column:
            remark = " It is on the canvas." if model.is_present else ""
            item.setToolTip(tooltip(f"{recipe_title(model.recipe, project)}.{remark}"))

    def _fit_rows(self) -> None:
        self.resizeRowsToContents()
        rows = sum(map(self.rowHeight, range(min(self.rowCount(), MOST_ROWS_IN_SIGHT))))
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + rows + 2 * self.frameWidth())

    def _report_name(self, item: QTableWidgetItem) -> None:
        recipe = self._rows[item.row()].recipe
        name = item.text()
        # A name that is refused gives way to the one before.
        self._shown = None
        self.renamed.emit(recipe, name)
        self.picked.emit()


def _alignment(column: int) -> Qt.AlignmentFlag:
    return (Qt.AlignmentFlag.AlignRight if column else Qt.AlignmentFlag.AlignLeft) | Qt.AlignmentFlag.AlignVCenter


def _swatch(stroke: Stroke) -> QIcon:
    """Return a piece of the model's line on the ROC chart."""
    pixmap = QPixmap(SWATCH * 2)
    pixmap.fill(Qt.GlobalColor.transparent)
    middle = pixmap.height() / 2
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(stroke.pen(2))
        painter.drawLine(QPointF(3, middle), QPointF(pixmap.width() - 3, middle))
    return QIcon(pixmap)
