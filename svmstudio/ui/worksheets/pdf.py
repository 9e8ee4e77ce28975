"""A sheet as a PDF, laid out by Qt, so that it needs no TeX."""

import html
from collections.abc import Iterator, Mapping, Sequence

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, Qt, QUrl
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QFontMetricsF,
    QImage,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrame,
)

from svmstudio.analysis.worked.document import PointsFigure, Worksheet
from svmstudio.files.writers.sheets.rich_text import TextColumn, to_rich_text
from svmstudio.ui.theme import LIGHT

# The sheet is laid out in the pixels of a screen of this resolution.
DOTS_PER_INCH = 96
MARGIN = 68
SMALLEST_TYPE = 9
# A table or a paragraph moves whole to the next page unless, with its heading, it is taller than this share of one.
TALLEST_UNBROKEN_SHARE = 0.6
# HTML has six levels of heading.
PARAGRAPH_RANK = 7

Part = QTextBlock | QTextFrame


def to_pdf(sheets: Sequence[Worksheet], pictures: Mapping[str, bytes]) -> bytes:
    """Return A4 pages, on which each sheet starts a page and numbers its own. `pictures` holds PNGs by name."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    writer.setResolution(DOTS_PER_INCH)
    writer.setTitle(f"{sheets[0].title}: {sheets[0].subtitle}" if len(sheets) == 1 else sheets[0].title)
    writer.setCreator("SVM Studio")
    body = QRectF(0, 0, writer.width() - 2 * MARGIN, writer.height() - 2 * MARGIN)
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for index, sheet in enumerate(sheets):
            document = _document(sheet, pictures, writer, body)
            for page in range(document.pageCount()):
                if index or page:
                    writer.newPage()
                painter.save()
                painter.translate(MARGIN, MARGIN - page * body.height())
                _draw(document, painter, body.adjusted(-MARGIN, 0, MARGIN, 0).translated(0, page * body.height()))
                painter.restore()
                painter.setFont(LIGHT.font(0.8))
                footer = QRectF(0, writer.height() - MARGIN, writer.width(), MARGIN * 0.7)
                # Once they are printed, the pages of several versions are told apart by this.
                owner = f"{sheet.subtitle} · " if len(sheets) > 1 else ""
                painter.drawText(footer, Qt.AlignmentFlag.AlignCenter, f"{owner}{page + 1} of {document.pageCount()}")
    return bytes(buffer.data().data())


def _draw(document: QTextDocument, painter: QPainter, area: QRectF) -> None:
    context = QAbstractTextDocumentLayout.PaintContext()
    context.clip = area
    # Left alone, the text would take the window's colour, which in the dark theme is nearly white.
    context.palette = QPalette(Qt.GlobalColor.white)
    painter.setClipRect(area)
    document.documentLayout().draw(painter, context)


def _document(sheet: Worksheet, pictures: Mapping[str, bytes], writer: QPdfWriter, body: QRectF) -> QTextDocument:
    document = QTextDocument(documentMargin=0, useDesignMetrics=True)
    font = LIGHT.font()
    document.documentLayout().setPaintDevice(writer)
    document.setDefaultFont(font)
    for block in sheet.blocks:
        if isinstance(block, PointsFigure) and block.picture:
            image = QImage.fromData(pictures[block.picture])
            document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(block.picture), image)
    column = TextColumn(
        body.width(), LIGHT.text_px, QFontMetricsF(font).horizontalAdvance("0"), SMALLEST_TYPE, LIGHT.faint
    )
    document.setHtml(
        f'<h1 style="margin-bottom:2px">{html.escape(sheet.title)}</h1>'
        f'<p style="margin-top:0; color:{LIGHT.faint}">{html.escape(sheet.subtitle)}</p>' + to_rich_text(sheet, column)
    )
    document.setPageSize(body.size())
    _keep_together(document, body.height())
    return document


def _keep_together(document: QTextDocument, height: float) -> None:
    """Start a new page wherever one would end inside a table, or after a heading or the words that lead to a table."""
    layout = document.documentLayout()

    def extent(part: Part) -> QRectF:
        return layout.blockBoundingRect(part) if isinstance(part, QTextBlock) else layout.frameBoundingRect(part)

    for group in _groups(document):
        top = extent(group[0]).top()
        bottom = extent(group[-1]).bottom()
        # A picture that does not fit has moved to the next page, and the gap makes its group seem tall.
        is_short = bottom - top < TALLEST_UNBROKEN_SHARE * height or _has_picture(group[-1])
        if top // height != (bottom - 1) // height and is_short:
            _break_before(group[0])


def _has_picture(part: Part) -> bool:
    if isinstance(part, QTextBlock):
        return False
    cursor = part.firstCursorPosition()
    cursor.setPosition(part.lastPosition(), QTextCursor.MoveMode.KeepAnchor)
    return "\N{OBJECT REPLACEMENT CHARACTER}" in cursor.selectedText()


def _groups(document: QTextDocument) -> Iterator[list[Part]]:
    """Yield the parts in runs that belong on one page: headings, then at most a paragraph and a table."""
    group: list[Part] = []
    last_rank = -1
    position = document.rootFrame().begin()
    while not position.atEnd():
        frame = position.currentFrame()
        block = position.currentBlock()
        position += 1
        if frame or block.text():
            rank = _rank_in_group(frame or block)
            if rank <= last_rank:
                yield group
                group = []
            group.append(frame or block)
            last_rank = rank
    yield group


def _rank_in_group(part: Part) -> int:
    """Return a heading's level, then a higher rank for a paragraph, and the highest for a table."""
    if isinstance(part, QTextFrame):
        return PARAGRAPH_RANK + 1
    return part.blockFormat().headingLevel() or PARAGRAPH_RANK


def _break_before(part: Part) -> None:
    policy = QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore
    if isinstance(part, QTextBlock):
        block_format = part.blockFormat()
        block_format.setPageBreakPolicy(policy)
        QTextCursor(part).setBlockFormat(block_format)
    else:
        frame_format = part.frameFormat()
        frame_format.setPageBreakPolicy(policy)
        part.setFrameFormat(frame_format)
