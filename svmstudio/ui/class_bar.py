"""The toolbar's swatches: one for each class, and a button that adds a class."""

from functools import partial

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QToolButton, QWidget

from svmstudio.analysis.class_wording import class_name
from svmstudio.project.class_looks import listed_classes
from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.charts.marks import look_icon
from svmstudio.ui.charts.text_fitting import shortened
from svmstudio.ui.widgets import tooltip

CLASS_KEYS = 9
MOST_NAMED = 5
MOST_IN_ONE_ROW = 12
# The names together take at most this many text heights.
NAMES_WIDTH = 17


class _Swatch(QToolButton):
    double_clicked = Signal()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.double_clicked.emit()


class ClassBar(QWidget):
    menu_requested = Signal(QPoint)
    """A swatch was right-clicked, and its class is now the active one."""
    rename_requested = Signal()
    """The active class's swatch was double-clicked."""
    arranged = Signal()
    """The swatches have changed, and may need another width."""

    def __init__(self, canvas: Canvas, add_button: QToolButton | None = None) -> None:
        super().__init__()
        self._canvas = canvas
        self._session = canvas.session
        self._shown: object = None
        self.swatches: list[QToolButton] = []
        self.setAccessibleName("Classes")
        self._grid = QGridLayout()
        self._grid.setSpacing(0)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(0)
        row.addLayout(self._grid)
        if add_button:
            row.addWidget(add_button)
        self._session.change_committed.connect(self._follow)
        self._session.restyled.connect(self._follow)
        canvas.tool_chosen.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        project = self._session.project
        looks = project.looks if project.data.task == "classify" else ()
        if (looks, self._session.theme) != self._shown:
            self._shown = looks, self._session.theme
            self._arrange(len(looks))
        for index, swatch in zip(listed_classes(len(looks)), self.swatches, strict=True):
            swatch.setChecked(index == self._canvas.active_class)

    def _arrange(self, count: int) -> None:
        project = self._session.project
        theme = self._session.theme
        while len(self.swatches) > count:
            spare = self.swatches.pop()
            spare.hide()
            spare.deleteLater()
        self.swatches += [self._new_swatch(place) for place in range(len(self.swatches), count)]
        is_small = count > MOST_IN_ONE_ROW
        columns = (count + 1) // 2 if is_small else count
        style = Qt.ToolButtonStyle
        for place, (index, swatch) in enumerate(zip(listed_classes(count), self.swatches, strict=True)):
            look = project.looks[index]
            key = f" ({place + 1})" if place < CLASS_KEYS else ""
            room = NAMES_WIDTH * theme.text_px / count
            name = look.name if project.view.class_looks else class_name(project.data, index)
            swatch.setText(shortened(name, theme.font(), room).replace("&", "&&"))
            swatch.setAccessibleName(f"Class {look.name}")
            swatch.setToolTip(tooltip(f"Add points of class {look.name}{key}. Right-click to rename or recolour it."))
            swatch.setIcon(look_icon(theme, look))
            swatch.setIconSize(QSize(theme.text_px, theme.text_px) * (1 if is_small else 1.4))
            swatch.setStyleSheet("QToolButton { padding: 0; border-radius: 3px; }" if is_small else "")
            swatch.setToolButtonStyle(
                style.ToolButtonIconOnly if count > MOST_NAMED else style.ToolButtonTextBesideIcon
            )
            self._grid.addWidget(swatch, *divmod(place, columns))
            swatch.show()
        self.arranged.emit()

    def _new_swatch(self, place: int) -> QToolButton:
        swatch = _Swatch(self)
        swatch.setCheckable(True)
        swatch.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        swatch.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        swatch.clicked.connect(partial(self._choose, place))
        swatch.double_clicked.connect(self.rename_requested)
        swatch.customContextMenuRequested.connect(partial(self._ask_for_menu, place))
        return swatch

    def _choose(self, place: int, *_: object) -> None:
        self._canvas.choose(class_place=place)

    def _ask_for_menu(self, place: int, position: QPoint) -> None:
        self._choose(place)
        self.menu_requested.emit(self.swatches[place].mapToGlobal(position))
