"""Figures on the clipboard."""

from collections.abc import Callable

from PySide6.QtGui import QGuiApplication, QImage

from svmstudio.core.errors import StudioError
from svmstudio.ui.exporting.figure_jobs import SCREEN_ZOOM, FigureImages, screen_size
from svmstudio.ui.exporting.page_figures import page_figure
from svmstudio.ui.window import Window


def copy_image(window: Window, image: QImage) -> None:
    QGuiApplication.clipboard().setImage(image)
    window.session.noticed.emit(f"Copied the figure, {image.width()} × {image.height()} pixels")


def copy_canvas(window: Window) -> None:
    """Copy the canvas as it looks. A solve that is under way is finished first."""
    _copy_when_drawn(window, lambda images, copy: images.of_canvas(screen_size(window), window.session.theme, copy))


def copy_page(window: Window) -> None:
    figure = page_figure(window, SCREEN_ZOOM)
    _copy_when_drawn(window, lambda images, copy: images.of_page(figure, copy))


def _copy_when_drawn(window: Window, draw: Callable[[FigureImages, Callable[[QImage], None]], None]) -> None:
    for earlier in window.findChildren(FigureImages, "clipboard"):
        earlier.close()

    def copy(image: QImage) -> None:
        images.close()
        copy_image(window, image)

    def fail(error: StudioError) -> None:
        images.close()
        window.warn("Copy", str(error))

    images = FigureImages(window, window, fail)
    images.setObjectName("clipboard")
    window.session.noticed.emit("The figure will be copied as soon as it is drawn…")
    draw(images, copy)
