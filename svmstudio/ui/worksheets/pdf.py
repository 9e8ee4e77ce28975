"""A sheet as a PDF, laid out by Qt, so that it needs no TeX."""

import html
from collections.abc import Iterator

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

from svmstudio.analysis.worked.document import Worksheet
from svmstudio.files.writers.sheets.rich_text import TextColumn, to_rich_text
from svmstudio.ui.theme import LIGHT

# The sheet is laid out in the pixels of a screen of this resolution.
DOTS_PER_INCH = 96
MARGIN = 68
FIGURE_WIDTH = 420
SMALLEST_TYPE = 9
# A table or a paragraph moves whole to the next page unless, with its heading, it is taller than this share of one.
TALLEST_UNBROKEN_SHARE = 0.6

Part = QTextBlock | QTextFrame


def to_pdf(sheet: Worksheet, figure: bytes) -> bytes:
    """Return A4 pages. `figure` is a PNG."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    writer.setResolution(DOTS_PER_INCH)
    writer.setTitle(f"{sheet.title}: {sheet.subtitle}")
    writer.setCreator("SVM Studio")
    body = QRectF(0, 0, writer.width() - 2 * MARGIN, writer.height() - 2 * MARGIN)
    document = _document(sheet, QImage.fromData(figure), writer, body)
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for page in range(document.pageCount()):
            if page:
                writer.newPage()
            painter.save()
            painter.translate(MARGIN, MARGIN - page * body.height())
            _draw(document, painter, body.adjusted(-MARGIN, 0, MARGIN, 0).translated(0, page * body.height()))
            painter.restore()
            painter.setFont(LIGHT.font(0.8))
            footer = QRectF(0, writer.height() - MARGIN, writer.width(), MARGIN * 0.7)
            painter.drawText(footer, Qt.AlignmentFlag.AlignCenter, f"{page + 1} of {document.pageCount()}")
    return bytes(buffer.data().data())


def _draw(document: QTextDocument, painter: QPainter, area: QRectF) -> None:
    context = QAbstractTextDocumentLayout.PaintContext()
    context.clip = area
    # Left alone, the text would take the window's colour, which in the dark theme is nearly white.
    context.palette = QPalette(Qt.GlobalColor.white)
    painter.setClipRect(area)
    document.documentLayout().draw(painter, context)


def _document(sheet: Worksheet, figure: QImage, writer: QPdfWriter, body: QRectF) -> QTextDocument:
    document = QTextDocument(documentMargin=0, useDesignMetrics=True)
    font = LIGHT.font()
    document.documentLayout().setPaintDevice(writer)
    document.setDefaultFont(font)
    document.addResource(QTextDocument.ResourceType.ImageResource, QUrl("figure"), figure)
    picture = f'<img src="figure" width="{FIGURE_WIDTH}" height="{FIGURE_WIDTH * figure.height() // figure.width()}">'
    column = TextColumn(
        body.width(), LIGHT.text_px, QFontMetricsF(font).horizontalAdvance("0"), SMALLEST_TYPE, LIGHT.faint
    )
    document.setHtml(
        f'<h1 style="margin-bottom:2px">{html.escape(sheet.title)}</h1>'
        f'<p style="margin-top:0; color:{LIGHT.faint}">{html.escape(sheet.subtitle)}</p>'
        + to_rich_text(sheet, column, picture)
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
        if top // height != (bottom - 1) // height and bottom - top < TALLEST_UNBROKEN_SHARE * height:
            _break_before(group[0])


def _groups(document: QTextDocument) -> Iterator[list[Part]]:
    """Yield the parts in runs that belong on one page: at most a heading, a paragraph and a table, in that order."""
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
    """Return 0 for a heading, 1 for a paragraph and 2 for a table."""
    if isinstance(part, QTextFrame):
        return 2
    return 0 if part.blockFormat().headingLevel() else 1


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
