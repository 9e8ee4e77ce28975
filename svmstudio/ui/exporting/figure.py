"""Charts as PNG, SVG and PDF. In the last two, lines and markers are vectors and text is text."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QBuffer, QCoreApplication, QEvent, QMarginsF, QPoint, QRect, QSize, QSizeF
from PySide6.QtGui import QColor, QImage, QPageSize, QPainter, QPdfWriter, QPicture
from PySide6.QtSvg import QSvgGenerator

from svmstudio.analysis.analyst import Analysis, Analyst, Request
from svmstudio.core.errors import OutOfMemoryError
from svmstudio.core.model import Model
from svmstudio.project.project import Project
from svmstudio.ui.canvas.error_marks import ErrorMarks
from svmstudio.ui.canvas.plot import ExportedPlot
from svmstudio.ui.charts.chart import Chart
from svmstudio.ui.charts.header import ChartHeader
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.exporting.headless import start_qt
from svmstudio.ui.exporting.size import FigureSize
from svmstudio.ui.theme import DARK, LIGHT, Theme

PIXELS_PER_INCH = 96

_NOT_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]")
_FONT_FAMILY = re.compile(rb'(<[^<>]*\sfont-family="[^"]*)"')


class _ClipRestoringPainter(QPainter):
    """Sets the clip again after each restore.

    Qt's SVG writer misses a return to a wider clip, and would cut off all that is drawn afterwards.
    """

    def restore(self) -> None:
        super().restore()
        if self.hasClipping():
            self.setClipPath(self.clipPath())


class _RecordingPainter(_ClipRestoringPainter):
    has_written_right_to_left = False

    def drawText(self, *arguments: Any) -> Any:
        letters = "".join(argument for argument in arguments if isinstance(argument, str))
        if any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in letters):
            self.has_written_right_to_left = True
        return super().drawText(*arguments)


class _Drawable(ABC):
    size: FigureSize

    @abstractmethod
    def paint(self, painter: QPainter) -> None:
        """Paint the background and the charts, at the figure's full size."""

    def image(self, shrink: float = 1.0) -> QImage:
        """Return the figure as pixels, or a preview of it that is smaller by a factor."""
        image = QImage(int(self.size.width * shrink), int(self.size.height * shrink), QImage.Format.Format_RGB32)
        self._paint_with(QPainter(allocated(image)), ".png", shrink)
        return with_resolution(image, self.size)

    def drawn_as(self, kind: str) -> bytes:
        """Return the figure's file. `kind` is its suffix."""
        if kind == ".png":
            return png_of(self.image())
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        size = QSize(self.size.width, self.size.height)
        writer = _svg_writer(buffer, size) if kind == ".svg" else pdf_writer(buffer, size)
        self._paint_with(_ClipRestoringPainter(writer), kind)
        content = bytes(buffer.data().data())
        return _portable_svg(content) if kind == ".svg" else content

    def _paint_with(self, painter: QPainter, kind: str, shrink: float = 1.0) -> None:
        """Paint the figure for this kind of file, and end the painter."""
        hint = QPainter.RenderHint
        with painter:
            painter.setRenderHints(hint.Antialiasing | hint.TextAntialiasing)
            painter.setRenderHint(hint.LosslessImageRendering, kind != ".png")
            painter.scale(shrink, shrink)
            self.paint(painter)


@dataclass(frozen=True)
class RecordedFigure(_Drawable):
    """A figure as Qt's drawing commands. Recording them is quick, and another process can do the slow drawing."""

    commands: bytes
    size: FigureSize

    def paint(self, painter: QPainter) -> None:
        picture = QPicture()
        picture.setData(self.commands)
        # Qt would scale the picture from the screen's resolution to the device's.
        scale = picture.logicalDpiX() / painter.device().logicalDpiX()
        painter.scale(scale, scale)
        picture.play(painter)


@dataclass(frozen=True)
class Figure(_Drawable):
    """Charts that are ready to be drawn, each at its place. It belongs to the GUI thread."""

    charts: Sequence[tuple[Chart, QPoint]]
    size: FigureSize
    caption: str = ""
    """It stands at the top, where the charts' places must leave room for it."""

    @classmethod
    def of(cls, chart: Chart, size: FigureSize) -> "Figure":
        return cls([(chart, QPoint())], size)

    def recorded(self, kind: str) -> RecordedFigure | None:
        """Return the figure as it is now, to be drawn later as the kind of file that has this suffix.

        Return None if it has text such as Arabic or Hebrew, whose brackets and spaces Qt would replay in wrong places.
        """
        picture = QPicture()
        painter = _RecordingPainter(picture)
        self._paint_with(painter, kind)
        commands = bytes(picture.data())  # type: ignore[call-overload]
        return None if painter.has_written_right_to_left else RecordedFigure(commands, self.size)

    def paint(self, painter: QPainter) -> None:
        painter.fillRect(0, 0, self.size.width, self.size.height, QColor(self.charts[0][0].theme.paper))
        painter.scale(self.size.zoom, self.size.zoom)
        self.draw(painter)

    def draw(self, painter: QPainter) -> None:
        """Draw the charts from the painter's origin, without the zoom."""
        if self.caption:
            first = self.charts[0][0]
            sketch = Sketch(painter, first.mapping, first.theme, vector=True)
            ChartHeader(self.caption).draw(sketch, self.size.width / self.size.zoom)
        for chart, place in self.charts:
            painter.save()
            painter.translate(place)
            chart.render_to(painter)
            painter.restore()


@contextmanager
def solved_figure(
    project: Project,
    size: FigureSize,
    theme: Theme,
    analyse: Callable[[Request], Analysis] | None = None,
    marks: ErrorMarks | None = None,
) -> Iterator[tuple[Figure, Analysis]]:
    """Yield the canvas's picture, once it is solved. It blocks, so it is only for jobs and the command line."""
    start_qt()
    plot = ExportedPlot(theme, *size.layout(), marks)
    try:
        analysis = (analyse or Analyst().analyse)(plot.request_for(project))
        plot.show_answer(project, analysis)
        yield Figure.of(plot, size), analysis
    finally:
        plot.deleteLater()
        # No event loop is running, so the deletion is delivered here.
        QCoreApplication.sendPostedEvents(plot, QEvent.Type.DeferredDelete)


def figure_of_model(project: Project, model: Model, size: FigureSize, is_dark: bool, kind: str) -> bytes:
    """Return the file of the canvas's picture of a model that was fitted elsewhere. It is not solved again."""
    analyst = Analyst()
    analyst.adopt(project, model)
    with solved_figure(project, size, DARK if is_dark else LIGHT, analyst.analyse) as (figure, _):
        return figure.drawn_as(kind)


def with_resolution(image: QImage, size: FigureSize) -> QImage:
    """Set the image's resolution, so that a document places it at its size on screen.

    Call it after painting: set earlier, the resolution would enlarge the text.
    """
    per_metre = round(PIXELS_PER_INCH * size.zoom / 0.0254)
    image.setDotsPerMeterX(per_metre)
    image.setDotsPerMeterY(per_metre)
    return image


def _svg_writer(buffer: QBuffer, size: QSize) -> QSvgGenerator:
    # Qt's default, SVG Tiny, has no clipping: curves would run over the axes.
    svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    svg.setOutputDevice(buffer)
    svg.setResolution(PIXELS_PER_INCH)
    svg.setSize(size)
    svg.setViewBox(QRect(QPoint(), size))
    svg.setTitle("A figure from SVM Studio")
    svg.setDescription("")
    return svg


def pdf_writer(buffer: QBuffer, size: QSize) -> QPdfWriter:
    """Return a PDF whose pages are exactly so many pixels."""
    pdf = QPdfWriter(buffer)
    pdf.setCreator("SVM Studio")
    pdf.setResolution(PIXELS_PER_INCH)
    inches = QSizeF(size) / PIXELS_PER_INCH
    pdf.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
    pdf.setPageMargins(QMarginsF())
    return pdf


def allocated(image: QImage) -> QImage:
    """Return a new image, or refuse if it is null, which is all that Qt does when memory runs out."""
    if image.isNull():
        raise OutOfMemoryError
    return image


def png_of(image: QImage) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    if not image.save(buffer, "PNG"):  # type: ignore[call-overload]
        raise OutOfMemoryError
    return bytes(buffer.data().data())


def _portable_svg(svg: bytes) -> bytes:
    """Name a fallback for a font that the viewer lacks, and blank the characters that XML forbids in users' text."""
    return _FONT_FAMILY.sub(rb'\1, sans-serif"', _NOT_XML.sub(b" ", svg))
