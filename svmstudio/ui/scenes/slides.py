"""All the scenes as a PDF, a slide each. Lines and markers are vectors, and text is text."""

import sys
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QBuffer, QEventLoop, QPoint, QRect, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QWidget

from svmstudio.analysis import scenes
from svmstudio.analysis.frame import Frame, FrameStatus
from svmstudio.analysis.questions import asked_problem, show_answer, value_of
from svmstudio.core.errors import StudioError
from svmstudio.files.atomic import write_atomically
from svmstudio.lessons.notation import scene_in_notation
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
EDGE = 36
GAP = 10
TITLE_HEIGHT = 50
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
        frame = Frame(scenes.as_project(scene))
        if frame.is_hidden or scene.question:
            revealed = replace(scene, view=frame.revealed().project.view)
            slides.append(Slide(revealed, number, is_answer=True))
    return slides


def export_slides(window: Window) -> None:
    def save(path: Path) -> None:
        project = window.session.project
        slides = slides_of(tuple(scene_in_notation(scene, project) for scene in project.scenes))
        save_long_export(window, path, write_slides, path, project.title, slides)

    window.documents.ask_destination("Export the scenes", {"PDF document": ".pdf"}, save, "-slides")


def write_slides(context: JobContext, path: Path, title: str, slides: list[Slide]) -> None:
    """Write the slides as a PDF. It runs as a job, in a process with its own Qt application."""
    start_qt()
    apply_theme(THEME)
    # Qt would print an exception raised in a slot and carry on, leaving a slide half drawn.
    errors: list[BaseException] = []
    sys.excepthook = lambda _kind, error, _trace: errors.append(error)
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    pdf = pdf_writer(buffer, SLIDE)
    renderer = _SlideRenderer(slides[0])
    pdf.setTitle(title)
    with QPainter(pdf) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.LosslessImageRendering)
        for index, slide in enumerate(slides):
            if index:
                pdf.newPage()
            context.report(index / len(slides))
            renderer.load(slide)
            renderer.draw(painter)
            if errors:
                raise errors[0]
    write_atomically(path, bytes(buffer.data().data()))


class _SlideRenderer(QWidget):
    """Draws slides from a session of its own, which is never shown."""

    def __init__(self, first: Slide) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setFixedSize(SLIDE)
        self._slide = first
        self._session = Session(self, notation=first.scene.view.notation)
        self._session.restyle(THEME)
        self._canvas = Canvas(self._session)
        self._canvas.setParent(self)
        self._pages: dict[str, Page] = {}
        self.show()

    def load(self, slide: Slide) -> None:
        """Solve and lay out the slide.

        It waits twice: the caption may quote the solution, the caption's height sets the canvas's size, and the curves
        are traced again for that size.
        """
        for page in self._pages.values():
            page.hide()
        self._slide = slide
        self._session.open(scenes.as_project(slide.scene))
        self._wait_for_workers()
        self._arrange()
        self._wait_for_workers()

    def _wait_for_workers(self) -> None:
        loop = QEventLoop()
        while True:
            QTimer.singleShot(POLL_MS, loop.quit)
            loop.exec()
            if self._session.is_settled and not any(runner.busy for runner in self.findChildren(Runner)):
                return

    def _caption_text(self) -> str:
        scene = self._slide.scene
        frame = self._session.frame
        question = scene.question
        if not question:
            return scene.caption
        if not self._slide.is_answer:
            return f"{scene.caption}\n{question.prompt}".strip()
        if frame.status is not FrameStatus.CURRENT and not frame.is_unfinished:
            return f"{question.prompt}\nThere is no solution. {question.explanation}"
        try:
            value = value_of(question.quantity, *asked_problem(frame))
        except StudioError as error:
            return f"{question.prompt}\n{error}"
        return f"{question.prompt}\nAnswer: {show_answer(value)}. {question.explanation}"

    def _caption_box_and_font(self) -> tuple[QRect, QFont]:
        room = QRect(EDGE, 0, SLIDE.width() - 2 * EDGE, SLIDE.height())
        font = THEME.font(1.3)
        while True:
            height = QFontMetrics(font).boundingRect(room, Qt.TextFlag.TextWordWrap, self._caption_text()).height()
            if height <= MOST_CAPTION_HEIGHT or font.pixelSize() == 1:
                return QRect(EDGE, SLIDE.height() - 2 * GAP - height, room.width(), height + 2 * GAP), font
            font.setPixelSize(font.pixelSize() - 1)

    def _arrange(self) -> None:
        top = GAP + TITLE_HEIGHT
        name = self._slide.scene.view.page
        room = QRect(
            EDGE - GAP, top, SLIDE.width() - 2 * (EDGE - GAP), self._caption_box_and_font()[0].top() - GAP - top
        )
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
        slide = self._slide
        align = Qt.AlignmentFlag
        title_box = QRect(EDGE, GAP, SLIDE.width() - 2 * EDGE, TITLE_HEIGHT)
        painter.setFont(THEME.font(1.8, bold=True))
        painter.setPen(QColor(THEME.accent))
        title = painter.fontMetrics().elidedText(slide.scene.title, Qt.TextElideMode.ElideRight, title_box.width() - 60)
        painter.drawText(title_box, align.AlignVCenter, title)
        painter.setFont(THEME.font())
        painter.setPen(QColor(THEME.faint))
        painter.drawText(title_box, align.AlignVCenter | align.AlignRight, str(slide.number))
        box, font = self._caption_box_and_font()
        painter.setFont(font)
        painter.setPen(QColor(THEME.ink))
        painter.drawText(box, Qt.TextFlag.TextWordWrap, self._caption_text())
        _draw_at(
            painter,
            Figure.of(self._canvas, FigureSize(self._canvas.width(), self._canvas.height())),
            self._canvas.pos(),
        )
        for page in self._pages.values():
            if page.isVisible() and page.charts():
                figure = charts_figure(page, 1)
                _draw_at(painter, figure, page.geometry().center() - QPoint(figure.size.width, figure.size.height) / 2)


def _draw_at(painter: QPainter, figure: Figure, corner: QPoint) -> None:
    painter.save()
    painter.translate(corner)
    figure.draw(painter)
    painter.restore()
