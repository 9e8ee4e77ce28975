"""A field for a formula. It is typeset as it is typed, and a slip is underlined, with its reason beneath."""

import math
from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QPointF, QSignalBlocker, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextCharFormat,
)
from PySide6.QtWidgets import QSizePolicy, QTextEdit, QVBoxLayout, QWidget

from svmstudio.core.errors import FormulaError, StudioError
from svmstudio.ui.session import Session
from svmstudio.ui.typesetter import Typesetter
from svmstudio.ui.widgets import label, set_style_property, tooltip

# A good formula is put to use after this pause in the typing.
PAUSE_MS = 600
MOST_LINES = 5
# In text heights: the size of the typeset formula, and the width of a field on one line.
TYPE_SIZE = 1.25
SLIM_WIDTH = 19
HISTORY_KEYS = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)
KEEPS_LAST = "The model keeps the last correct formula."


class FormulaField(QWidget):
    slip_changed = Signal(bool)
    """Whether the field now shows a slip."""

    def __init__(
        self,
        session: Session,
        name: str,
        read: Callable[[str], Sequence[str]],
        entered: Callable[[str], object],
        tip: str,
        *,
        slim: bool = False,
    ) -> None:
        """`read` gives the text's TeX, in pieces between which a line may break. `entered` puts the text to use.

        Either may raise a StudioError, which changes nothing. A `slim` field is one line, and reasons are notices.
        """
        super().__init__()
        self._session = session
        self._read = read
        self._entered = entered
        self._is_slim = slim
        self._in_use = ""
        self.editor = FormulaEditor(name, tip, most_lines=1 if slim else MOST_LINES)
        self.typeset = TypesetFormula(session)
        self.reason = label(role="bad", wrap=True)
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(3)
        for widget in (self.editor, self.reason, self.typeset):
            column.addWidget(widget)
        self.reason.hide()
        self.typeset.setVisible(not slim)
        self.setFocusProxy(self.editor)
        self.editor.textChanged.connect(self._follow_typing)
        self.editor.finished.connect(self._finish)
        self.editor.abandoned.connect(self.revert)
        self._pause.timeout.connect(self._use)
        session.opened.connect(self.revert)
        session.restyled.connect(self._check)

    @property
    def text(self) -> str:
        return self.editor.toPlainText().replace("\n", " ")

    def show_text(self, text: str) -> None:
        """Show the formula that is in use. What the user is typing stays, unless that formula has changed."""
        if text != self._in_use:
            self._in_use = text
            self.editor.in_use = text
            if text != self.text.strip():
                self.revert()

    def offer(self, text: str) -> None:
        """Enter this text as if it had been typed."""
        self.editor.setPlainText(text)
        self._finish()

    def revert(self) -> None:
        """Go back to the formula that is in use."""
        self.editor.setPlainText(self._in_use)
        self.editor.moveCursor(self.editor.textCursor().MoveOperation.End)
        self._pause.stop()

    def hideEvent(self, event: QEvent) -> None:
        # An undo or another control hid the field, and must not be followed by what was half typed.
        if self._pause.isActive() or (self._is_slim and self.reason.text()):
            self.revert()

    def _follow_typing(self) -> None:
        self._pause.stop()
        if self._check() and self.text.strip() != self._in_use:
            self._pause.start()

    def _check(self) -> bool:
        """Typeset the text or mark its slip, and return whether it is good."""
        try:
            pieces = tuple(self._read(self.text)) if self._in_use or self.text else ()
        except StudioError as error:
            self._mark(error)
            return False
        self._mark(None)
        self.typeset.show_pieces(pieces)
        return True

    def _finish(self) -> None:
        self._use()
        if self._is_slim and self.reason.text() and self.isVisible():
            self._session.noticed.emit(self.reason.text())

    def _use(self) -> None:
        self._pause.stop()
        if self.isVisible() and self.text.strip() != self._in_use and self._check():
            try:
                self._entered(self.text.strip())
            except StudioError as error:
                self._mark(error)

    def _mark(self, error: StudioError | None) -> None:
        span = (error.start, error.end) if isinstance(error, FormulaError) else (0, len(self.text))
        self.editor.underline(span if error else None, QColor(self._session.theme.bad))
        if bool(error) != bool(self.reason.text()):
            self.slip_changed.emit(bool(error))
        self.reason.setText(f"{error} {KEEPS_LAST}" if error else "")
        self.reason.setVisible(bool(error) and not self._is_slim)
        self.editor.setAccessibleDescription(self.reason.text())
        self.typeset.setEnabled(error is None)
        if error:
            try:
                self.typeset.show_pieces(tuple(self._read(self._in_use)))
            except StudioError:
                self.typeset.show_pieces(())


class FormulaEditor(QTextEdit):
    """One line of plain text, which wraps. The editor is as tall as its text."""

    finished = Signal()
    """Enter was pressed, or the focus left."""
    abandoned = Signal()
    """Escape was pressed on a text that is not in use."""

    def __init__(self, name: str, tip: str, most_lines: int) -> None:
        super().__init__(acceptRichText=False, tabChangesFocus=True)
        self.in_use = ""
        self._most_lines = most_lines
        self.setAccessibleName(name)
        self.setToolTip(tooltip(tip))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAcceptDrops(False)
        if most_lines == 1:
            self.setLineWrapMode(QTextEdit.LineWrapMode.NoWrap)
        self.document().setDocumentMargin(3)
        self.document().documentLayout().documentSizeChanged.connect(self.updateGeometry)

    def sizeHint(self) -> QSize:
        line = self.fontMetrics().height()
        margins = 2 * self.document().documentMargin()
        height = min(max(self.document().size().height(), line + margins), self._most_lines * (line + 1) + margins)
        width = SLIM_WIDTH * self.font().pixelSize() if self._most_lines == 1 else 0
        return QSize(width, math.ceil(height) + 2 * self.frameWidth())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def underline(self, span: tuple[int, int] | None, colour: QColor) -> None:
        """Mark these characters as a slip, or none."""
        marks = []
        if span:
            text = self.toPlainText()
            # Qt counts a character beyond the basic plane, such as 𝑥, as two.
            start, end = (len(text[:place].encode("utf-16-le", "surrogatepass")) // 2 for place in span)
            cursor = self.textCursor()
            cursor.setPosition(start)
            cursor.setPosition(end, cursor.MoveMode.KeepAnchor)
            style = QTextCharFormat()
            style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            style.setUnderlineColor(colour)
            style.setBackground(QColor(colour.red(), colour.green(), colour.blue(), 45))
            mark = QTextEdit.ExtraSelection()
            mark.cursor = cursor
            mark.format = style
            marks.append(mark)
        with QSignalBlocker(self):
            self.setExtraSelections(marks)
            set_style_property(self, "invalid", span is not None)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            if self._abandons(event):
                event.accept()
                return True
            # Once the text is in use, undoing it is a step of the project's own history.
            if self._is_in_use and any(map(event.matches, HISTORY_KEYS)):
                event.ignore()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.finished.emit()
        elif self._abandons(event):
            self.abandoned.emit()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.finished.emit()

    @property
    def _is_in_use(self) -> bool:
        return self.toPlainText().replace("\n", " ").strip() == self.in_use

    def _abandons(self, event: QKeyEvent) -> bool:
        return event.key() == Qt.Key.Key_Escape and not self._is_in_use


class TypesetFormula(QWidget):
    """The pieces of a formula, on as many lines as they need. One that is too wide is made smaller."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._typesetter = Typesetter(self)
        self._wanted: tuple[str, ...] = ()
        self.pieces: tuple[str, ...] = ()
        """Those on show. They are drawn faint until the wanted ones have been typeset."""
        self._places: list[tuple[QPointF, float]] = []
        self._typesetter.arrived.connect(self.arrange)
        session.restyled.connect(self.arrange)

    def show_pieces(self, pieces: tuple[str, ...]) -> None:
        if pieces == self._wanted:
            return
        self._wanted = pieces
        self.setAccessibleDescription(" ".join(pieces))
        self.arrange()

    def arrange(self) -> None:
        if not self.isVisible():
            return
        if not self._typesetter.missing(self._wanted):
            self.pieces = self._wanted
        full_size = TYPE_SIZE * self._session.theme.text_px
        gap = full_size / 4
        lines: list[list[tuple[float, float, str]]] = []
        left = math.inf
        for tex in self.pieces:
            width = max(self._typesetter.box(tex, full_size).width(), 1)
            size = full_size * min(self.width() / width, 1)
            if left + width > self.width():
                lines.append([])
                left = 0
            lines[-1].append((left, size, tex))
            left += width + gap
        self._places = []
        top = gap
        for line in lines:
            boxes = [self._typesetter.box(tex, size) for _, size, tex in line]
            baseline = top - min(box.top() for box in boxes)
            self._places += [(QPointF(left, baseline), size) for left, size, _ in line]
            top = baseline + max(box.bottom() for box in boxes) + gap
        self.setFixedHeight(math.ceil(max(top, 1.8 * full_size)))
        self.update()

    def showEvent(self, event: QEvent) -> None:
        self.arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.arrange()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._session.theme
        colour = theme.ink if self.isEnabled() and self.pieces == self._wanted else theme.faint
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for tex, (start, size) in zip(self.pieces, self._places, strict=True):
                self._typesetter.draw(painter, tex, start, size, colour)
