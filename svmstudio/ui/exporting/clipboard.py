"""Figures on the clipboard."""

from PySide6.QtGui import QGuiApplication, QImage

from svmstudio.core.errors import StudioError
from svmstudio.ui.exporting.canvas_figures import SCREEN_ZOOM, CanvasFigures, screen_size
from svmstudio.ui.exporting.page_figures import page_figure
from svmstudio.ui.window import Window


def copy_image(window: Window, image: QImage) -> None:
    QGuiApplication.clipboard().setImage(image)
    window.session.noticed.emit(f"Copied the figure, {image.width()} × {image.height()} pixels")


def copy_canvas(window: Window) -> None:
    """Copy the canvas as it looks. A solve that is under way is finished first."""
    for earlier in window.findChildren(CanvasFigures, "clipboard"):
        earlier.close()

    def copy(image: QImage) -> None:
        figures.close()
        copy_image(window, image)

    def fail(error: StudioError) -> None:
        figures.close()
        window.warn("Copy", str(error))

    figures = CanvasFigures(window, window, fail)
    figures.setObjectName("clipboard")
    window.session.noticed.emit("The figure will be copied as soon as it is drawn…")
    figures.image(screen_size(window), window.session.theme, copy)


def copy_page(window: Window) -> None:
    copy_image(window, page_figure(window, SCREEN_ZOOM).image())
