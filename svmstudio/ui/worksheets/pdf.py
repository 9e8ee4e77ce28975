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
LONGEST_KEPT = 0.6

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
            foot = QRectF(0, writer.height() - MARGIN, writer.width(), MARGIN * 0.7)
            painter.drawText(foot, Qt.AlignmentFlag.AlignCenter, f"{page + 1} of {document.pageCount()}")
    return bytes(buffer.data().data())


def _draw(document: QTextDocument, painter: QPainter, area: QRectF) -> None:
    context = QAbstractTextDocumentLayout.PaintContext()
    context.clip = area
    # Left alone, the text would take the window's colour, which in the dark theme is nearly white.
    context.palette = QPalette(Qt.GlobalColor.white)
    painter.setClipRect(area)
    document.documentLayout().draw(painter, context)


def _document(sheet: Worksheet, figure: QImage, writer: QPdfWriter, body: QRectF) -> QTextDocument:
    document, font = QTextDocument(documentMargin=0, useDesignMetrics=True), LIGHT.font()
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
        top, bottom = extent(group[0]).top(), extent(group[-1]).bottom()
        if top // height != (bottom - 1) // height and bottom - top < LONGEST_KEPT * height:
            _break_before(group[0])


def _groups(document: QTextDocument) -> Iterator[list[Part]]:
    """Yield the parts in runs that belong on one page: a heading, then a paragraph, then a table, as far as they go."""
    group: list[Part] = []
    last_rank, position = -1, document.rootFrame().begin()
    while not position.atEnd():
        frame, block = position.currentFrame(), position.currentBlock()
        position += 1
        if frame or block.text():
            rank = 2 if frame else 0 if block.blockFormat().headingLevel() else 1
            if rank <= last_rank:
                yield group
                group = []
            group.append(frame or block)
            last_rank = rank
    yield group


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
