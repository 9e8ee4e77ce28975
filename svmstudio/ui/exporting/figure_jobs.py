"""Draws and saves figures without pausing the window. The canvas is laid out afresh at the figure's own size."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QObject
from PySide6.QtGui import QImage

from svmstudio.analysis.analyst import Analysis, Request
from svmstudio.analysis.viewport import Viewport
from svmstudio.core.errors import StudioError
from svmstudio.files.atomic import write_atomically
from svmstudio.project.project import Project
from svmstudio.ui.canvas.error_marks import ErrorMarks
from svmstudio.ui.canvas.plot import ExportedPlot
from svmstudio.ui.exporting.figure import Figure, RecordedFigure, allocated, solved_figure, with_resolution
from svmstudio.ui.exporting.headless import start_qt
from svmstudio.ui.exporting.saving import save_export, save_long_export
from svmstudio.ui.exporting.size import MOST_PIXELS, FigureSize
from svmstudio.ui.runner import Runner
from svmstudio.ui.theme import Theme
from svmstudio.ui.window import Window
from svmstudio.worker import jobs
from svmstudio.worker.process import JobContext

SCREEN_ZOOM = 2
# Painting more than this would be felt as a pause, so a child process does it.
MOST_POINTS_DRAWN_HERE = 500
MOST_RECORDED_BYTES_DRAWN_HERE = 100_000
MOST_PIXELS_DRAWN_HERE = 3_000_000


@dataclass(frozen=True)
class _FigureRequest:
    project: Project
    size: FigureSize
    theme: Theme
    marks: ErrorMarks | None
    on_screen: tuple[Viewport, Analysis] | None
    """The canvas's own finished analysis, which serves if the figure's plot has the same viewport."""

    def analysis_for(self, request: Request) -> Analysis | None:
        if self.on_screen is None:
            return None
        viewport, analysis = self.on_screen
        return analysis if viewport == request.viewport else None


_Subject = _FigureRequest | RecordedFigure
"""What a child process is given to draw: the canvas, or a page's charts."""


class FigureImages(QObject):
    """Draws a figure as pixels and calls `done` with them, which may happen at once. A request replaces the last."""

    def __init__(self, window: Window, parent: QObject, failed: Callable[[StudioError], object]) -> None:
        super().__init__(parent)
        self._window = window
        self._failed = failed
        self._runner = Runner(self)
        self._plot: ExportedPlot | None = None

    def of_canvas(self, size: FigureSize, theme: Theme, done: Callable[[QImage], object], shrink: float = 1.0) -> None:
        """Draw a finished solve of the project as it is now."""
        self.cancel()
        wanted = _figure_request(self._window, size, theme)
        if len(wanted.project.data) > MOST_POINTS_DRAWN_HERE or _has_many_pixels(size, shrink):
            self._draw_in_child_process(wanted, done, shrink)
        else:
            self._draw_in_gui_process(wanted, lambda figure: done(figure.image(shrink)))

    def of_page(self, figure: Figure, done: Callable[[QImage], object], shrink: float = 1.0) -> None:
        self.cancel()
        recorded = figure.recorded(".png")
        if recorded is None:
            done(figure.image(shrink))
        elif len(recorded.commands) > MOST_RECORDED_BYTES_DRAWN_HERE or _has_many_pixels(figure.size, shrink):
            self._draw_in_child_process(recorded, done, shrink)
        else:
            done(recorded.image(shrink))

    def cancel(self) -> None:
        if self._runner.busy:
            self._runner.cancel()
        if self._plot:
            self._plot.deleteLater()
            self._plot = None

    def close(self) -> None:
        self.cancel()
        self._runner.close()
        self.deleteLater()

    def _draw_in_child_process(self, wanted: _Subject, done: Callable[[QImage], object], shrink: float) -> None:
        def receive(pixels: NDArray[np.uint32]) -> None:
            height, width = pixels.shape
            image = QImage(pixels.data, width, height, QImage.Format.Format_RGB32).copy()
            done(with_resolution(allocated(image), wanted.size))

        self._runner.submit(_pixels_job, wanted, shrink, done=receive, failed=self._failed)

    def _draw_in_gui_process(self, wanted: _FigureRequest, use: Callable[[Figure], object]) -> None:
        plot = ExportedPlot(wanted.theme, *wanted.size.layout(), wanted.marks)
        self._plot = plot
        self.destroyed.connect(plot.deleteLater)
        request = plot.request_for(wanted.project)

        def show(analysis: Analysis) -> None:
            plot.show_answer(wanted.project, analysis)
            use(Figure.of(plot, wanted.size))

        if analysis := wanted.analysis_for(request):
            show(analysis)
        else:
            self._runner.submit(jobs.analyse, request, done=show, failed=self._failed)


def save_canvas(window: Window, path: Path, size: FigureSize, theme: Theme) -> None:
    """Save the figure in the format that the name ends in."""
    save_long_export(window, path, _write_job, _figure_request(window, size, theme), path)


def save_page(window: Window, path: Path, figure: Figure) -> None:
    """Save the figure of a page in the format that the name ends in."""
    kind = path.suffix.lower()
    if recorded := figure.recorded(kind):
        save_long_export(window, path, _write_job, recorded, path)
    else:
        save_export(window, path, partial(write_atomically, path, figure.drawn_as(kind)))


def screen_size(window: Window) -> FigureSize:
    """Return the canvas's own size, at a resolution that stays sharp on a slide."""
    width = window.canvas.width()
    height = window.canvas.height()
    zoom = min(SCREEN_ZOOM, MOST_PIXELS / max(width, height))
    return FigureSize(int(width * zoom), int(height * zoom), zoom)


def _has_many_pixels(size: FigureSize, shrink: float) -> bool:
    return size.width * size.height * shrink**2 > MOST_PIXELS_DRAWN_HERE


def _figure_request(window: Window, size: FigureSize, theme: Theme) -> _FigureRequest:
    session = window.session
    analysis = session.frame.revealed().analysis
    on_screen = (window.canvas.mapping.viewport, analysis) if analysis and session.is_settled else None
    page = window.sidebar.page
    return _FigureRequest(session.committed, size, theme, page.canvas_marks() if page else None, on_screen)


@contextmanager
def _figure_in_job(context: JobContext, wanted: _Subject) -> Iterator[Figure | RecordedFigure]:
    if isinstance(wanted, RecordedFigure):
        start_qt()
        yield wanted
        return

    def analyse(request: Request) -> Analysis:
        return wanted.analysis_for(request) or jobs.analyse(context, request, previews=False)

    with solved_figure(wanted.project, wanted.size, wanted.theme, analyse, wanted.marks) as (figure, _):
        yield figure


def _pixels_job(context: JobContext, wanted: _Subject, shrink: float) -> NDArray[np.uint32]:
    with _figure_in_job(context, wanted) as figure:
        image = figure.image(shrink)
    return np.frombuffer(bytes(image.constBits()), np.uint32).reshape(image.height(), image.width())


def _write_job(context: JobContext, wanted: _Subject, path: Path) -> None:
    with _figure_in_job(context, wanted) as figure:
        write_atomically(path, figure.drawn_as(path.suffix.lower()))
