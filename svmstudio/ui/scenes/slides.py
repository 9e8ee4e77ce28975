"""Scenes as PDF slides or as a picture. These run as jobs, in a process with its own Qt application."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage, QPainter

from svmstudio.analysis import scenes
from svmstudio.files.atomic import write_atomically
from svmstudio.project.project import Project
from svmstudio.ui.exporting.figure import pdf_writer, png_of
from svmstudio.ui.scenes.clicker import Click
from svmstudio.ui.scenes.slide_window import SLIDE, SlideWindow, WindowBuilder, slide_window
from svmstudio.worker.process import JobContext

HINTS = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.LosslessImageRendering


def write_slides(
    context: JobContext, build: WindowBuilder, path: Path, title: str, lesson: Project, with_answers: bool
) -> None:
    window = slide_window(build)
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    pdf = pdf_writer(buffer, SLIDE)
    pdf.setTitle(title)
    pages = 0
    with QPainter(pdf) as painter:
        painter.setRenderHints(HINTS)
        for index in range(len(lesson.scenes)):
            context.report(index / len(lesson.scenes))
            window.open(scenes.as_captured(lesson, index))
            for _ in _pages_of_scene(window, with_answers=with_answers):
                if pages:
                    pdf.newPage()
                window.draw(painter)
                pages += 1
    write_atomically(path, bytes(buffer.data().data()))


def _pages_of_scene(window: SlideWindow, *, with_answers: bool) -> Iterator[None]:
    """Click through the scene, and pause wherever the next click would take something out of sight."""
    scene = window.session.project.scenes[window.session.project.scene]
    while (click := window.clicker.next_click) in (Click.STEP, Click.VIEW_STEP, Click.REVEAL):
        step = window.session.project.step
        is_reveal = click is Click.REVEAL
        if click is Click.STEP:
            # What a step reveals on the way to a question is given, and is no answer.
            is_reveal = window.session.frame.is_hidden and not (scenes.starts_hidden(scene, step + 1) or scene.question)
        if is_reveal and not with_answers:
            break
        if click is not Click.STEP or scene.state_at(step) != scene.state_at(step + 1):
            yield from window.screenfuls()
        window.clicker.forward()
    yield from window.screenfuls()


def scene_picture(_context: JobContext, build: WindowBuilder, lesson: Project) -> bytes:
    """Return the lesson's present scene as the room would see it, as a PNG."""
    window = slide_window(build)
    window.open(lesson)
    window.settle()
    image = QImage(SLIDE, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        painter.setRenderHints(HINTS)
        window.draw(painter)
    return png_of(image)
