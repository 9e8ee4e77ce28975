"""A box of text whose words are coloured by their share of f."""

from itertools import accumulate

from PySide6.QtCore import QEvent
from PySide6.QtGui import QColor, QHelpEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QToolTip

from svmstudio.analysis.pages.word_shares import ExplainedText, MarkedWord
from svmstudio.analysis.pages.word_wording import signed
from svmstudio.ui.theme import Theme
from svmstudio.ui.widgets import tooltip

STRONGEST_TINT = 0.6
# A share of this size has the strongest tint, unless the text has a larger one. The margin is 1.
LARGE_SHARE = 0.3
_FAINTEST_TINT = 0.03
_LAST_SINGLE_UNIT = 0xFFFF


class ColouredText(QPlainTextEdit):
    """Words that are not in the vocabulary are faint and dotted. The pointer on a word tells its share."""

    def __init__(self, name: str) -> None:
        super().__init__(tabChangesFocus=True)
        self.setAccessibleName(name)
        self.setAcceptDrops(False)
        self._shown: tuple[object, ...] = ()
        self.marks: list[MarkedWord] = []
        """The words that are coloured, with their places as Qt counts them."""

    def show_shares(self, explained: ExplainedText | None, colours: tuple[str, str], theme: Theme) -> None:
        """Colour the words, in the first colour where they lower f. The explanation is of the text in the box."""
        if (explained, colours, theme) == self._shown:
            return
        self._shown = (explained, colours, theme)
        self.marks = _in_qt_places(explained) if explained else []
        largest = max([LARGE_SHARE, *(abs(mark.share or 0) for mark in self.marks)])
        selections = []
        for start, end, share in self.marks:
            look = QTextCharFormat()
            if share is None:
                look.setForeground(QColor(theme.faint))
                look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.DotLine)
            elif (tint := STRONGEST_TINT * abs(share) / largest) >= _FAINTEST_TINT:
                look.setBackground(QColor(theme.tint(colours[share > 0], tint)))
            else:
                continue
            cursor = QTextCursor(self.document())
            cursor.setPosition(start)
            cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
            selection = QTextEdit.ExtraSelection()
            selection.cursor = cursor
            selection.format = look
            selections.append(selection)
        self.setExtraSelections(selections)

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().viewportEvent(event)
        place = self.cursorForPosition(event.pos()).position()
        tips = (_share_text(mark.share) for mark in self.marks if mark.start <= place <= mark.end)
        QToolTip.showText(event.globalPos(), tooltip(next(tips, "")), self)
        return True


def _share_text(share: float | None) -> str:
    return "No training text has this word." if share is None else f"Its contribution to f is {signed(share)}."


def _in_qt_places(explained: ExplainedText) -> list[MarkedWord]:
    """Qt counts an emoji as two characters."""
    text = explained.text[: explained.marks[-1].end if explained.marks else 0]
    places = [0, *accumulate(1 + (ord(letter) > _LAST_SINGLE_UNIT) for letter in text)]
    return [MarkedWord(places[start], places[end], share) for start, end, share in explained.marks]
