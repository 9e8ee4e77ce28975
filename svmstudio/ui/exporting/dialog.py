"""The dialog that sizes a figure, with a preview of exactly what will be saved or copied."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QHBoxLayout, QSpinBox, QVBoxLayout, QWidget

from svmstudio.core.errors import StudioError
from svmstudio.ui.exporting.clipboard import copy_image
from svmstudio.ui.exporting.figure import Figure
from svmstudio.ui.exporting.figure_jobs import FigureImages, save_canvas, save_page, screen_size
from svmstudio.ui.exporting.page_figures import charts_figure, report_figure
from svmstudio.ui.exporting.size import KINDS, MOST_PIXELS, ZOOMS, FigureSize
from svmstudio.ui.pages.registry import PAGES
from svmstudio.ui.paint_delay import delay_next_paint
from svmstudio.ui.spin_boxes import WholeSpinBox
from svmstudio.ui.theme import DARK, LIGHT
from svmstudio.ui.widgets import Choice, label, tooltip
from svmstudio.ui.window import Window

PREVIEW = QSize(480, 360)
TYPING_PAUSE_MS = 200
LEAST_ROOMY_HEIGHT = 360
PRESETS = {
    "Slide, 16:9": FigureSize(1920, 1080, 2.5),
    "Report, 4:3": FigureSize(1920, 1440, 3),
    "Square": FigureSize(1620, 1620, 3),
}
KIND_TIP = "PNG is pixels. SVG and PDF stay sharp at any size, and their text can be searched and edited."


class FigureDialog(QDialog):
    def __init__(self, window: Window, *, of_page: bool = False) -> None:
        super().__init__(window)
        self.setWindowTitle("Export the figure")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._window = window
        self._figures = FigureImages(window, self, self._show_error)
        self._preview_timer = QTimer(self, singleShot=True, interval=TYPING_PAUSE_MS)
        self._preview_timer.timeout.connect(lambda: self._with_figure(self._show_preview))

        page = window.sidebar.page
        sources = [("", "The canvas")]
        if page and page.charts() and (name := window.session.project.view.page):
            sources.append((name, PAGES[name].title))
        self._screen_size = screen_size(window)
        sizes = [(self._screen_size, "As on screen"), *((size, name) for name, size in PRESETS.items())]
        self.source = Choice("Figure", sources, self._choose_source)
        self.kind = Choice("Format", [(suffix, name) for name, suffix in KINDS.items()], lambda _: None, KIND_TIP)
        self.preset: Choice[FigureSize | None] = Choice("Size", [*sizes, (None, "Custom")], self._choose_size)
        self.width_box = self._spin_box("Width", (1, MOST_PIXELS), " px", "In SVG and PDF, 96 pixels make an inch.")
        self.height_box = self._spin_box("Height", (1, MOST_PIXELS), " px", "In SVG and PDF, 96 pixels make an inch.")
        self.zoom = self._spin_box(
            "Zoom", (round(100 * ZOOMS[0]), round(100 * ZOOMS[1])), "%", "How large the text, lines and markers are."
        )
        self.zoom.setSingleStep(25)
        for box in (self.width_box, self.height_box):
            box.valueChanged.connect(lambda: self.preset.show_value(None))
        self.zoom.valueChanged.connect(self._follow_zoom)
        self.colours = Choice("Colours", [(LIGHT, "Light"), (DARK, "Dark")], self._schedule_preview)
        self.preview = label(role="faint", wrap=True)
        self.preview.setAccessibleName("Preview")
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.preview.setFixedSize(PREVIEW)

        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.save = buttons.addButton("&Save…", QDialogButtonBox.ButtonRole.AcceptRole)
        self.copy = buttons.addButton("&Copy", QDialogButtonBox.ButtonRole.ActionRole)
        self.save.setDefault(True)
        self.save.clicked.connect(lambda: self._with_figure(self._ask_destination))
        self.copy.clicked.connect(lambda: self._with_figure(self._copy))
        buttons.rejected.connect(self.reject)
        self._lay_out(buttons, with_source=len(sources) > 1)
        self.finished.connect(self._clean_up)
        window.session.refreshed.connect(self._follow_page)
        self.source.show_value(sources[-1][0] if of_page or window.canvas.isHidden() else "")
        self._choose_source(self.source.value)
        self._with_figure(self._show_preview)

    def _lay_out(self, buttons: QDialogButtonBox, *, with_source: bool) -> None:
        form = QFormLayout()
        rows: dict[str, QWidget] = {
            "Fi&gure": self.source, "&Format": self.kind, "Si&ze": self.preset, "&Width": self.width_box,
            "&Height": self.height_box, "Zoo&m": self.zoom, "C&olours": self.colours,
        }  # fmt: skip
        for title, field in rows.items():
            field.setMinimumWidth(150)
            form.addRow(title, field)
        form.setRowVisible(self.source, with_source)
        body = QHBoxLayout()
        body.setSpacing(16)
        body.addLayout(form)
        body.addWidget(self.preview)
        column = QVBoxLayout(self)
        column.setSizeConstraint(QVBoxLayout.SizeConstraint.SetFixedSize)
        column.addLayout(body)
        column.addWidget(buttons)

    def _spin_box(self, name: str, limits: tuple[int, int], suffix: str, tip: str) -> QSpinBox:
        box = WholeSpinBox(minimum=limits[0], maximum=limits[1], singleStep=50, suffix=suffix)
        box.setAccessibleName(name)
        box.setToolTip(tooltip(tip))
        box.valueChanged.connect(self._schedule_preview)
        return box

    def _choose_source(self, page: str) -> None:
        """Offer the size on screen, unless the window has left the figure too narrow or too low."""
        size = self._screen_size
        open_page = self._window.sidebar.page
        if page and open_page and open_page.charts():
            has_axes = any(chart.across.isVisible() for chart in open_page.charts())
            is_cramped = has_axes and charts_figure(open_page, 1).size.height < LEAST_ROOMY_HEIGHT
        else:
            is_cramped = open_page is not None and size.width < size.height
        if is_cramped:
            size = PRESETS["Report, 4:3"]
        self.preset.show_value(size)
        self._choose_size(size)

    def _follow_zoom(self) -> None:
        # A page's charts keep their shape on screen at any zoom, so their width and height follow it.
        if not (self.source.value and self.preset.value == self._screen_size):
            self.preset.show_value(None)

    def _choose_size(self, size: FigureSize | None) -> None:
        if size:
            self._show_size(size)
            self._schedule_preview()

    def _show_size(self, size: FigureSize) -> None:
        for box, value in (
            (self.width_box, size.width),
            (self.height_box, size.height),
            (self.zoom, round(100 * size.zoom)),
        ):
            with QSignalBlocker(box):
                box.setValue(value)

    def _follow_page(self) -> None:
        if self.source.value:
            self._schedule_preview()

    def _schedule_preview(self, *_: object) -> None:
        self._figures.cancel()
        self._preview_timer.start()

    def _with_figure(self, step: Callable[[Figure | None, FigureSize], object]) -> None:
        """Call `step` with the page's figure (None for the canvas) and the size. An error replaces the preview."""
        delay_next_paint(self._window)
        try:
            size = FigureSize(self.width_box.value(), self.height_box.value(), self.zoom.value() / 100)
            if self.source.value:
                is_resized = self.preset.value != self._screen_size
                with report_figure(self._window, size, self.colours.value, is_resized=is_resized) as figure:
                    if not is_resized:
                        self._show_size(figure.size)
                    step(figure, figure.size)
            else:
                size.layout()
                step(None, size)
        except StudioError as error:
            self._show_error(error)

    def _show_error(self, error: StudioError) -> None:
        self.preview.setText(str(error))
        if self.source.value:
            self._preview_timer.start()

    def _draw_image(
        self, page: Figure | None, size: FigureSize, done: Callable[[QImage], None], shrink: float = 1
    ) -> None:
        self._preview_timer.stop()
        self.preview.setText("Drawing…")
        if page:
            self._figures.of_page(page, done, shrink)
        else:
            self._figures.of_canvas(size, self.colours.value, done, shrink)

    def _show_preview(self, page: Figure | None, size: FigureSize) -> None:
        density = self.devicePixelRatioF()

        def show(image: QImage) -> None:
            image.setDevicePixelRatio(density)
            self.preview.setPixmap(QPixmap.fromImage(image))

        self._draw_image(page, size, show, density * min(PREVIEW.width() / size.width, PREVIEW.height() / size.height))

    def _copy(self, page: Figure | None, size: FigureSize) -> None:
        def finish(image: QImage) -> None:
            copy_image(self._window, image)
            self.accept()

        self._draw_image(page, size, finish)

    def _ask_destination(self, *_: object) -> None:
        """Offer the chosen format first. A file name with another format's suffix overrides it."""
        kinds = {self.kind.currentText(): self.kind.value} | KINDS
        ending = f"-{self.source.value.replace('_', '-')}" if self.source.value else ""
        self._window.documents.ask_destination(
            "Save the figure", kinds, lambda path: self._with_figure(partial(self._save, path)), ending
        )

    def _save(self, path: Path, page: Figure | None, size: FigureSize) -> None:
        self.accept()
        if page:
            save_page(self._window, path, page)
        else:
            save_canvas(self._window, path, size, self.colours.value)

    def _clean_up(self) -> None:
        self._preview_timer.stop()
        self._figures.close()
