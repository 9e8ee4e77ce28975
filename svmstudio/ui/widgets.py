"""Small widgets that the panels and pages share."""

import html
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, QSignalBlocker, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QTableView,
    QToolTip,
    QWidget,
)

from svmstudio.core.arithmetic import parse
from svmstudio.core.errors import SettingError, StudioError
from svmstudio.core.numbers import show

T = TypeVar("T")

KEY_PAUSE_MS = 350
NOTCHES_PER_DECADE = 50
ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}
"""How far across and up each arrow key goes."""


def label(text: str = "", role: str | None = None, *, wrap: bool = False, tip: str = "") -> QLabel:
    """Return a label of plain text, so that a user's words are never read as markup."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    widget.setToolTip(tooltip(tip))
    if wrap:
        widget.setMinimumWidth(1)
    return widget


def tooltip(text: str) -> str:
    """Return plain text as a tooltip that wraps."""
    return f"<p>{html.escape(text)}</p>" if text else ""


def set_style_property(widget: QWidget, name: str, value: object) -> None:
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


class Choice(QComboBox, Generic[T]):
    """A drop-down list of values. Only the user's own choices reach `chosen`."""

    def __init__(
        self, name: str, options: Iterable[tuple[T, str]], chosen: Callable[[T], object], tip: str = ""
    ) -> None:
        super().__init__()
        self._options: list[tuple[T, str]] = []
        self.setAccessibleName(name)
        self.setToolTip(tooltip(tip))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(6)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.set_options(options)
        self._chosen = chosen
        self.currentIndexChanged.connect(self._choose)

    @property
    def value(self) -> T:
        return self._options[self.currentIndex()][0]

    def set_options(self, options: Iterable[tuple[T, str]]) -> None:
        options = list(options)
        if options != self._options:
            self._options = options
            with QSignalBlocker(self):
                self.clear()
                self.addItems([text for _, text in options])

    def show_value(self, value: T) -> None:
        with QSignalBlocker(self):
            self.setCurrentIndex(next((i for i, (each, _) in enumerate(self._options) if each == value), -1))

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling a panel must not change the model that happens to pass under the pointer.
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()

    def _choose(self, index: int) -> None:
        if index >= 0:
            self._chosen(self.value)


def set_up_as_rows(table: QTableView) -> None:
    """Give a table unnumbered rows of one height, which are selected whole."""
    table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
    table.setTabKeyNavigation(False)
    table.setMinimumHeight(90)
    table.verticalHeader().hide()
    table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    table.verticalHeader().setMinimumSectionSize(10)
    table.horizontalHeader().setHighlightSections(False)


def fill_with_titled_row(widget: QWidget, title: str, field: QWidget) -> None:
    """Lay a widget out as a title and a field. The title takes the field's tooltip."""
    title_label = label(title)
    title_label.setToolTip(field.toolTip())
    row = QHBoxLayout(widget)
    row.setContentsMargins(0, 0, 0, 0)
    row.addWidget(title_label, 2)
    row.addWidget(field, 5)


class TextEntry(QLineEdit):
    """A typed field. `entered` may raise a StudioError, which is shown beside the field and changes nothing."""

    refused = Signal(str)

    def __init__(self, name: str, entered: Callable[[str], object], tip: str = "") -> None:
        super().__init__()
        self._entered = entered
        self._shown = ""
        self.setAccessibleName(name)
        self.setToolTip(tooltip(tip))
        self.editingFinished.connect(self._finish)

    def show_text(self, text: str) -> None:
        """Show the present value, unless the user is in the middle of typing another."""
        changed = text != self._shown
        self._shown = text
        if text != self.text() and (changed or not (self.hasFocus() and self.isModified())):
            self._revert()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.text() != self._shown:
            self._revert()
        else:
            super().keyPressEvent(event)

    def _revert(self) -> None:
        self.setText(self._shown)
        self.setCursorPosition(0)
        set_style_property(self, "invalid", False)

    def _finish(self) -> None:
        typed = self.text()
        try:
            # Being hidden or disabled also ends the editing, but in the middle of another change, such as an undo.
            if self.isEnabled() and self.isVisible() and (typed != self._shown or self.isModified()):
                self.setModified(False)
                self._entered(typed)
        except StudioError as error:
            QToolTip.showText(self.mapToGlobal(self.rect().bottomLeft()), tooltip(str(error)), self)
            self.refused.emit(str(error))
            if self.hasFocus():
                set_style_property(self, "invalid", True)
                self.setModified(True)
                self.selectAll()
                return
        self._revert()


class NumberEntry(TextEntry):
    def __init__(self, name: str, entered: Callable[[float], object], tip: str = "") -> None:
        super().__init__(name, lambda text: entered(parse(text)), tip)
        self.setAlignment(Qt.AlignmentFlag.AlignRight)

    def show_value(self, value: float | None) -> None:
        self.show_text(show(value, 5))


@dataclass(frozen=True)
class Span:
    """What a slider covers. Typed values may lie beyond it."""

    low: float
    high: float
    step: float | None = None
    """None for a logarithmic slider."""

    @property
    def notches(self) -> int:
        return self.notch_of(self.high)

    def notch_of(self, value: float) -> int:
        value = min(max(value, self.low), self.high)
        return round((value - self.low) / self.step if self.step else NOTCHES_PER_DECADE * math.log10(value / self.low))

    def value_at(self, notch: int) -> float:
        if self.step:
            return round(self.low + notch * self.step, 10)
        return float(f"{self.low * 10 ** (notch / NOTCHES_PER_DECADE):.3g}")


class KeyPause(QTimer):
    """Ends a run of key presses as one gesture. `start` it at each press; `ended` is called after the last."""

    def __init__(self, parent: QObject, ended: Callable[[], object]) -> None:
        super().__init__(parent, singleShot=True, interval=KEY_PAUSE_MS)
        self._ended = ended
        self.timeout.connect(ended)

    def finish(self) -> None:
        """End the run now, if there is one."""
        if self.isActive():
            self.stop()
            self._ended()


class Slider(QSlider):
    """Sends `slid` for each new value and `settled` once, when the drag or the run of key presses is over."""

    slid = Signal(float)
    settled = Signal()

    def __init__(self, name: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._span = Span(0, 1, 1)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._pause = KeyPause(self, self.settled.emit)
        self.valueChanged.connect(self._slide)
        self.sliderPressed.connect(self._pause.stop)
        self.sliderReleased.connect(self.settled)

    def show_value(self, value: float, span: Span) -> None:
        if not self.isSliderDown():
            self._span = span
            with QSignalBlocker(self):
                self.setRange(0, span.notches)
                self.setSingleStep(1 if span.step else 5)
                self.setPageStep(max(span.notches // 10, 1) if span.step else NOTCHES_PER_DECADE)
                self.setValue(span.notch_of(value))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        # What the user does next must not wait for the pause, or become part of this step.
        self._pause.finish()

    def _slide(self, notch: int) -> None:
        self.slid.emit(self._span.value_at(notch))
        if not self.isSliderDown():
            self._pause.start()


def enable(widget: QWidget, is_enabled: bool, *, next_focus: QWidget) -> None:
    """Enable or disable a control. Left to itself, Qt would pass its focus to an unrelated one, which Space presses."""
    if widget.hasFocus() and not is_enabled:
        next_focus.setFocus()
    widget.setEnabled(is_enabled)


def button(text: str, tip: str, clicked: Callable[[], object]) -> QPushButton:
    widget = QPushButton(text)
    widget.setToolTip(tooltip(tip))
    widget.clicked.connect(lambda: clicked())
    return widget


class WholeEntry(TextEntry):
    """A narrow field for a whole number, 0 or greater."""

    def __init__(self, name: str, entered: Callable[[int], object], tip: str) -> None:
        super().__init__(name, lambda text: entered(_whole(text)), tip)
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.textChanged.connect(self.updateGeometry)

    def sizeHint(self) -> QSize:
        # The frame takes about two digits' room.
        digits = min(max(len(self.text()), 3), 10) + 2
        return QSize(self.fontMetrics().horizontalAdvance("0" * digits), super().sizeHint().height())


def _whole(text: str) -> int:
    number = parse(text)
    if not (number.is_integer() and 0 <= number < 2**31):
        raise SettingError("Type a whole number from 0 to 2,147,483,647.")
    return int(number)


class ScrollingPanel(QScrollArea):
    """A panel that scrolls up and down where there is too little room. Only its contents take the focus."""

    def __init__(self, name: str) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName(name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
