"""All the scenes as a PDF, a slide each. Lines and markers are vectors, and text is text."""

import sys
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QBuffer, QEventLoop, QPoint, QRect, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QWidget

from svmstudio.analysis import scenes
from svmstudio.analysis.questions import show_answer, value_of
from svmstudio.core.errors import StudioError
from svmstudio.files.atomic import write_atomically
from svmstudio.project.scenes import Scene
from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.exporting.figure import Figure, pdf_writer
from svmstudio.ui.exporting.headless import start_qt
from svmstudio.ui.exporting.page_figures import charts_figure
from svmstudio.ui.exporting.saving import save_long_export
from svmstudio.ui.exporting.size import FigureSize
from svmstudio.ui.pages.page import Page
from svmstudio.ui.pages.registry import PAGES, page_class
from svmstudio.ui.runner import Runner
from svmstudio.ui.session import Session
from svmstudio.ui.theme import LIGHT, apply_theme
from svmstudio.ui.window import Window
from svmstudio.worker.process import JobContext

SLIDE = QSize(1280, 720)
THEME = LIGHT.enlarged(1.25)
EDGE, GAP, TITLE_HEIGHT = 36, 10, 50
# A caption that would be taller than this is set smaller.
MOST_CAPTION_HEIGHT = 240
POLL_MS = 15


@dataclass(frozen=True)
class Slide:
    scene: Scene
    number: int
    is_answer: bool = False


def slides_of(all_scenes: tuple[Scene, ...]) -> list[Slide]:
    """Return a slide for each scene, and one more to reveal what a scene hides or asks."""
    slides = []
    for number, scene in enumerate(all_scenes, 1):
        slides.append(Slide(scene, number))
        if scene.view.hide_answer or scene.question:
            slides.append(Slide(replace(scene, view=replace(scene.view, hide_answer=False)), number, is_answer=True))
    return slides


def export_slides(window: Window) -> None:
    def save(path: Path) -> None:
        project = window.session.project
        save_long_export(window, path, write_slides, path, project.title, slides_of(project.scenes))

    window.documents.ask_destination("Export the scenes", {"PDF document": ".pdf"}, save, "-slides")


def write_slides(context: JobContext, path: Path, title: str, slides: list[Slide]) -> None:
    """This is a job, with a Qt of its own."""
    start_qt()
    apply_theme(THEME)
    # Qt would print a fault in a slot and carry on, leaving a slide half drawn.
    faults: list[BaseException] = []
    sys.excepthook = lambda _kind, error, _trace: faults.append(error)
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    pdf, stage = pdf_writer(buffer, SLIDE), _Stage(slides[0])
    pdf.setTitle(title)
    with QPainter(pdf) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.LosslessImageRendering)
        for made, slide in enumerate(slides):
            if made:
                pdf.newPage()
            context.report(made / len(slides))
            stage.play(slide)
            stage.draw(painter)
            if faults:
                raise faults[0]
    write_atomically(path, bytes(buffer.data().data()))


class _Stage(QWidget):
    """Plays the scenes in a session that is never seen, whose workers do the solving."""

    def __init__(self, first: Slide) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setFixedSize(SLIDE)
        self._slide, self._session = first, Session(self)
        self._session.restyle(THEME)
        self._canvas = Canvas(self._session)
        self._canvas.setParent(self)
        self._pages: dict[str, Page] = {}
        self.show()

    def play(self, slide: Slide) -> None:
        """The words need the solution, the figure's size needs the words, and its curves need that size."""
        for page in self._pages.values():
            page.hide()
        self._slide = slide
        self._session.open(scenes.as_project(slide.scene))
        self._settle()
        self._arrange()
        self._settle()

    def _settle(self) -> None:
        loop = QEventLoop()
        while True:
            QTimer.singleShot(POLL_MS, loop.quit)
            loop.exec()
            if self._session.is_settled and not any(runner.busy for runner in self.findChildren(Runner)):
                return

    def _words(self) -> str:
        scene, solution = self._slide.scene, self._session.frame.current_solution
        question = scene.question
        if not question:
            return scene.caption
        if not self._slide.is_answer:
            return f"{scene.caption}\n{question.prompt}".strip()
        try:
            value = solution and show_answer(value_of(question.quantity, self._session.project, solution))
        except StudioError as error:
            return f"{question.prompt}\n{error}"
        return f"{question.prompt}\n{f'Answer: {value}.' if value else 'There is no solution.'} {question.explanation}"

    def _caption(self) -> tuple[QRect, QFont]:
        room, font = QRect(EDGE, 0, SLIDE.width() - 2 * EDGE, SLIDE.height()), THEME.font(1.3)
        while True:
            height = QFontMetrics(font).boundingRect(room, Qt.TextFlag.TextWordWrap, self._words()).height()
            if height <= MOST_CAPTION_HEIGHT or font.pixelSize() == 1:
                return QRect(EDGE, SLIDE.height() - 2 * GAP - height, room.width(), height + 2 * GAP), font
            font.setPixelSize(font.pixelSize() - 1)

    def _arrange(self) -> None:
        top, name = GAP + TITLE_HEIGHT, self._slide.scene.view.page
        room = QRect(EDGE - GAP, top, SLIDE.width() - 2 * (EDGE - GAP), self._caption()[0].top() - GAP - top)
        if name in PAGES:
            if name not in self._pages:
                self._pages[name] = page_class(name)(self._session, self._canvas)
                self._pages[name].setParent(self)
            page = self._pages[name]
            page.setGeometry(room.adjusted(room.width() // 2 + GAP, 0, 0, 0))
            page.show()
            if page.charts():
                room.setWidth(room.width() // 2)
        self._canvas.setGeometry(room)

    def draw(self, painter: QPainter) -> None:
        slide, align = self._slide, Qt.AlignmentFlag
        band = QRect(EDGE, GAP, SLIDE.width() - 2 * EDGE, TITLE_HEIGHT)
        painter.setFont(THEME.font(1.8, bold=True))
        painter.setPen(QColor(THEME.accent))
        title = painter.fontMetrics().elidedText(slide.scene.title, Qt.TextElideMode.ElideRight, band.width() - 60)
        painter.drawText(band, align.AlignVCenter, title)
        painter.setFont(THEME.font())
        painter.setPen(QColor(THEME.faint))
        painter.drawText(band, align.AlignVCenter | align.AlignRight, str(slide.number))
        box, font = self._caption()
        painter.setFont(font)
        painter.setPen(QColor(THEME.ink))
        painter.drawText(box, Qt.TextFlag.TextWordWrap, self._words())
        _place(
            painter,
            Figure.of(self._canvas, FigureSize(self._canvas.width(), self._canvas.height())),
            self._canvas.pos(),
        )
        for page in self._pages.values():
            if page.isVisible() and page.charts():
                figure = charts_figure(page, 1)
                _place(painter, figure, page.geometry().center() - QPoint(figure.size.width, figure.size.height) / 2)


def _place(painter: QPainter, figure: Figure, corner: QPoint) -> None:
    painter.save()
    painter.translate(corner)
    figure.draw(painter)
    painter.restore()
