"""Shows a worksheet in the window."""

import re

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence, QTextCursor
from PySide6.QtWidgets import QFrame, QTextBrowser

from svmstudio.analysis.report_table import ReportTable
from svmstudio.analysis.worked.copied_tables import as_report
from svmstudio.analysis.worked.document import Worksheet
from svmstudio.files.writers.sheets.rich_text import TextColumn, to_rich_text

# Laying out a long sheet all at once would pause the window, so each turn of the event loop adds this much HTML.
CHARACTERS_A_TURN = 40_000
# A cut before a table changes nothing, whereas a paragraph that begins a piece would lose its margins.
_PIECE = re.compile(rf".{{1,{CHARACTERS_A_TURN}}}(?=<table|\Z)|.+?(?=<table|\Z)", re.DOTALL)


class WorksheetBrowser(QTextBrowser):
    """Loads a long sheet piece by piece, and keeps the scroll position from one sheet to the next."""

    loaded = Signal()
    """The last piece of a long sheet was added."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Worked solution")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.document().setDocumentMargin(10)
        self.setUndoRedoEnabled(False)
        self._shown: tuple[Worksheet | str, TextColumn] | None = None
        self._pending_html: list[str] = []
        self._scroll_position = 0
        self._next_turn = QTimer(self, singleShot=True)
        self._next_turn.timeout.connect(self._add_next_piece)

    @property
    def is_loading(self) -> bool:
        return bool(self._pending_html)

    def show_content(self, content: Worksheet | str, column: TextColumn) -> None:
        """Show a sheet, or a plain message in its place. It does nothing if that is on show already."""
        if (content, column) == self._shown:
            return
        if not self.is_loading:
            self._scroll_position = self.verticalScrollBar().value()
        self._shown = (content, column)
        if isinstance(content, str):
            self._pending_html = []
            self.setPlainText(content)
        else:
            self._pending_html = [piece.strip() for piece in _PIECE.findall(to_rich_text(content, column))]
            self.setPlainText("")
        if len(self._pending_html) == 1:
            self.setHtml(self._pending_html.pop())
        self._end_turn()

    def report_table(self) -> ReportTable | None:
        """Return the table that was last clicked, or else the sheet's first."""
        sheet = self._shown[0] if self._shown else ""
        if isinstance(sheet, str):
            return None
        return as_report(sheet.tables[self._table_at(self.textCursor()) or 0])

    def event(self, event: QEvent) -> bool:
        # Selected text is copied as it is. Otherwise the window's Ctrl+C copies a table.
        is_copy = isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Copy)
        if is_copy and event.type() == QEvent.Type.ShortcutOverride and self.textCursor().hasSelection():
            event.accept()
            return True
        return super().event(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        cursor = self.cursorForPosition(event.pos())
        if self._table_at(cursor) is None:
            super().contextMenuEvent(event)
        else:
            # The window gives a table its menu.
            self.setTextCursor(cursor)
            event.ignore()

    def _table_at(self, cursor: QTextCursor) -> int | None:
        """Return the index among the sheet's tables of the one that holds the cursor."""
        if not (table := cursor.currentTable()):
            return None
        first = table.cellAt(0, 0).firstCursorPosition()
        first.movePosition(QTextCursor.MoveOperation.NextCharacter)
        return next(map(int, first.charFormat().anchorNames()), None)

    def _add_next_piece(self) -> None:
        piece = self._pending_html.pop(0)
        if self.document().isEmpty():
            self.setHtml(piece)
        else:
            cursor = QTextCursor(self.document())
            cursor.movePosition(QTextCursor.MoveOperation.End)
            cursor.insertHtml(piece)
        self._end_turn()
        if not self.is_loading:
            self.loaded.emit()

    def _end_turn(self) -> None:
        """Schedule the next piece, or finish. Nothing is repainted until then, so that the text does not jump."""
        self.setUpdatesEnabled(not self.is_loading)
        if self.is_loading:
            self._next_turn.start()
        else:
            self._next_turn.stop()
            self.verticalScrollBar().setValue(self._scroll_position)
