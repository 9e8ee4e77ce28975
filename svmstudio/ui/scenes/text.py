"""Lays out and draws a scene's words. The window and the slides both use it."""

import html
import math
import re
from collections.abc import Iterable
from typing import cast

from PySide6.QtCore import QPointF, QSize, Qt, QUrl
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFontMetricsF,
    QImage,
    QPainter,
    QPaintEvent,
    QPalette,
    QResizeEvent,
    QTextCursor,
    QTextDocument,
    QTextTable,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmstudio.analysis.captions import CaptionFormula, CaptionNumber, caption_pieces, numbers_in_formula
from svmstudio.analysis.live_numbers import AWAITED, LiveNumbers, LiveValue
from svmstudio.analysis.typesetting import DISPLAYED, typeset_written
from svmstudio.ui.fonts import CODE_FAMILY
from svmstudio.ui.session import Session
from svmstudio.ui.theme import Theme
from svmstudio.ui.typesetter import Typesetter

# The formulas' typeface looks smaller than the text's at the same size.
FORMULA_SIZE = 1.1
# In type sizes.
LINE_HEIGHT = 1.36
TALLEST_FORMULA = 16
# A widget that is not yet placed has almost no width, in which a long text would take thousands of lines.
NARROWEST_LINE = 4
_OBJECT = "\N{OBJECT REPLACEMENT CHARACTER}"
_BREAK_BESIDE_FORMULA = re.compile(r"(?:<br>| )(?=<div)|(?<=</div>)(?:<br>| )")
_WORDS_AFTER_FORMULA = re.compile(r"(?<=</div>)(?!</|<div)")


def scene_typesetter(session: Session) -> Typesetter:
    """Return the one typesetter that all the session's scenes share."""
    typesetter = session.findChild(Typesetter)
    if not typesetter:
        typesetter = Typesetter(session, typeset_written)
        session.opened.connect(typesetter.cancel)
    return typesetter


def live_numbers(session: Session, *, for_speaker: bool = False) -> LiveNumbers:
    follows_drawing = session.in_gesture and not session.is_slow
    return LiveNumbers(session.frame, follows_drawing=follows_drawing, for_speaker=for_speaker)


def formulas_in(texts: Iterable[str]) -> list[str]:
    """Return the formulas of these texts, as they are typeset before their live numbers are known."""
    pieces = (piece for text in texts for piece in caption_pieces(text))
    return [_with_numbers(piece.tex, None) for piece in pieces if isinstance(piece, CaptionFormula)]


def number_html(value: LiveValue, theme: Theme) -> str:
    colour = theme.accent if value.is_current else theme.warning if value.fault else theme.faint
    text = html.escape(value.text).replace(", ", ",&nbsp;")
    return f'<span style="color: {colour}; font-weight: 600">{text}</span>'


def _with_numbers(tex: str, numbers: LiveNumbers | None) -> str:
    for match in reversed(numbers_in_formula(tex)):
        text = numbers.read(match[1]).text if numbers else AWAITED
        tex = rf"{tex[: match.start()]}{{\text{{{text}}}}}{tex[match.end() :]}"
    return tex


class TextBlock(QTextDocument):
    """Rich text in which a blank image holds the place of each formula, which is then drawn there as vectors."""

    def __init__(self, session: Session, *, for_speaker: bool = False) -> None:
        super().__init__()
        self._for_speaker = for_speaker
        self._session = session
        self._typesetter = scene_typesetter(session)
        self._formulas: list[tuple[str, float]] = []
        self._laid_out: object = None
        self.setDocumentMargin(0)
        self.setUndoRedoEnabled(False)

    def loadResource(self, kind: int, name: QUrl | str, /) -> QImage:
        blank = QImage(1, 1, QImage.Format.Format_ARGB32)
        blank.fill(Qt.GlobalColor.transparent)
        return blank

    @property
    def height(self) -> int:
        return 0 if self.isEmpty() else math.ceil(self.size().height())

    def plain_text(self) -> str:
        """Return the words without their look, and each formula in TeX."""
        first, *rest = self.toPlainText().split(_OBJECT)
        return first + "".join(tex + text for (tex, _), text in zip(self._formulas, rest, strict=False))

    def set_markdown(self, markdown: str, size: int, width: float, *, bold: bool = False) -> None:
        """Lay the words out with this type size and width, and with the session's present numbers."""
        theme = self._session.theme
        numbers = live_numbers(self._session, for_speaker=self._for_speaker)
        width = max(width, NARROWEST_LINE * size)
        self._formulas = []
        parts = []
        for piece in caption_pieces(markdown):
            if isinstance(piece, CaptionNumber):
                parts.append(number_html(numbers.read(piece.written), theme))
            elif isinstance(piece, CaptionFormula):
                parts.append(self._formula_html(piece.tex, numbers, size, width))
            else:
                # Spaces are kept as they were typed, so the line ends between tags must go.
                parts.append(piece.replace("\n", "").replace(_OBJECT, ""))
        # A displayed formula has a line to itself already.
        content = _BREAK_BESIDE_FORMULA.sub("", "".join(parts))
        self.set_html(_WORDS_AFTER_FORMULA.sub("<p>", content), size, width, bold)

    def set_html(self, content: str, size: int, width: float, bold: bool = False) -> None:
        theme = self._session.theme
        if (content, size, width, bold, theme) == self._laid_out:
            return
        self._laid_out = (content, size, width, bold, theme)
        gap = round(0.55 * size)
        self.setDefaultFont(theme.font(size / theme.text_px, bold=bold))
        self.setIndentWidth(1.4 * size)
        self.setDefaultStyleSheet(f"""
            p, li, div {{ white-space: pre-wrap; line-height: {round(LINE_HEIGHT * size)}px; }}
            p, li, div {{ -qt-line-height-type: minimum; }}
            p, ul, ol, div, table, h1, h2, h3, h4, h5, h6 {{ margin-top: 0; margin-bottom: {gap}px; }}
            h1, h2, h3, h4, h5, h6 {{ font-size: large; }}
            blockquote {{ margin: 0 0 0 {size}px; color: {theme.faint}; }}
            td, th {{ padding: 2px {size}px 2px 0; }}
            th {{ text-align: left; }}
            code, pre {{ font-family: "{CODE_FAMILY}"; }}
        """)
        self.setHtml(content)
        for table in self.rootFrame().childFrames():
            if isinstance(table, QTextTable) and self._formulas:
                self._align_baselines(table)
        self.setTextWidth(max(width, 1))

    def _align_baselines(self, table: QTextTable) -> None:
        """Lower the cells of each row to one baseline. Qt aligns their tops, and a formula can be taller than text."""
        self.setTextWidth(-1)
        self.documentLayout().documentSize()
        rows = [[table.cellAt(row, column) for column in range(table.columns())] for row in range(table.rows())]
        lines = [[cell.firstCursorPosition().block().layout().lineAt(0) for cell in row] for row in rows]
        ascents = [[line.y() + line.ascent() if line.isValid() else 0 for line in row] for row in lines]
        cursor = QTextCursor(self)
        cursor.beginEditBlock()
        for row, heights in zip(rows, ascents, strict=True):
            for cell, ascent in zip(row, heights, strict=True):
                look = cell.format().toTableCellFormat()
                look.setTopPadding(look.topPadding() + max(heights) - ascent)
                cell.setFormat(look)
        cursor.endEditBlock()

    def draw(self, painter: QPainter, corner: QPointF, colour: str) -> None:
        painter.save()
        painter.translate(corner)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        context = QAbstractTextDocumentLayout.PaintContext()
        context.palette.setColor(QPalette.ColorRole.Text, QColor(colour))
        self.documentLayout().draw(painter, context)
        cursor = self.find(_OBJECT)
        for tex, size in self._formulas:
            block = cursor.block()
            place = cursor.selectionStart() - block.position()
            line = block.layout().lineForTextPosition(place)
            origin = self.documentLayout().blockBoundingRect(block).topLeft()
            across, _ = cast(tuple[float, int], line.cursorToX(place))
            self._typesetter.draw(painter, tex, origin + QPointF(across, line.y() + line.ascent()), size, colour)
            cursor = self.find(_OBJECT, cursor)
        painter.restore()

    def _formula_html(self, written: str, numbers: LiveNumbers, size: int, width: float) -> str:
        theme = self._session.theme
        typesetter = self._typesetter
        choices = (_with_numbers(written, None), _with_numbers(written, None if self._session.in_gesture else numbers))
        missing = typesetter.missing(choices)
        tex = next((each for each in reversed(choices) if each not in missing), None)
        if tex is None and typesetter.is_working:
            return number_html(LiveValue(AWAITED), theme)
        if tex is None or typesetter.box(tex, size).isEmpty():
            source = html.escape(written.removeprefix(DISPLAYED).replace(_OBJECT, ""))
            return f'<code style="color: {theme.warning}">{source}</code>'
        unit = typesetter.box(tex, 1)
        fitted = min(FORMULA_SIZE * size, (width - 2) / unit.width(), TALLEST_FORMULA * size / unit.height())
        box = typesetter.box(tex, fitted)
        # Qt centres the image a quarter of the height of an x above the baseline.
        middle = QFontMetricsF(theme.font(size / theme.text_px)).xHeight() / 4
        height = 2 * max(-box.top() - middle, box.bottom() + middle)
        if not written.startswith(DISPLAYED):
            # A formula in a line may reach a little into the space between lines, which keeps them evenly spaced.
            height = max(height - 0.4 * size, 1)
        self._formulas.append((tex, fitted))
        return (
            f'<img src="formula" width="{math.ceil(box.width())}" height="{height:.0f}" style="vertical-align: middle">'
        )


class SceneText(QWidget):
    """A label for a scene's words, which keeps their live numbers up to date."""

    def __init__(self, session: Session, *, bold: bool = False, size: float = 1.0, for_speaker: bool = False) -> None:
        """`size` is in text heights."""
        super().__init__()
        self._size = size
        self._session = session
        self._bold = bold
        self._markdown = ""
        self._block = TextBlock(session, for_speaker=for_speaker)
        self._measured = TextBlock(session, for_speaker=for_speaker)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        for signal in (session.refreshed, session.restyled, scene_typesetter(session).arrived):
            signal.connect(self._follow)

    @property
    def _text_px(self) -> int:
        theme = self._session.theme
        return round(self._size * theme.text_px * theme.caption_scale)

    def show_markdown(self, markdown: str) -> None:
        self._markdown = markdown
        self._lay_out()

    def set_size(self, size: float) -> None:
        self._size = size
        self._lay_out()

    def text(self) -> str:
        return self._block.plain_text()

    def draw(self, painter: QPainter) -> None:
        self._block.draw(painter, QPointF(), self._session.theme.ink)

    def heightForWidth(self, width: int, /) -> int:
        self._measured.set_markdown(self._markdown, self._text_px, width, bold=self._bold)
        return self._measured.height

    def sizeHint(self) -> QSize:
        return QSize(self.width(), self._block.height)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            # In a PDF, Qt would not cut the words off at the edge of the area that they scroll in.
            painter.setClipRegion(event.region())
            self.draw(painter)

    def _follow(self) -> None:
        if self._markdown:
            self._lay_out()

    def _lay_out(self) -> None:
        height = self._block.height
        self._block.set_markdown(self._markdown, self._text_px, self.width(), bold=self._bold)
        self.setAccessibleDescription(self.text())
        if height != self._block.height:
            self.updateGeometry()
        self.update()
