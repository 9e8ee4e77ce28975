"""A chart of some points of image data."""

import numpy as np
from PySide6.QtCore import QRectF, Qt

from svmstudio.core.arrays import Indices
from svmstudio.core.dataset import Dataset
from svmstudio.ui.charts.header import ChartHeader
from svmstudio.ui.charts.point_images import PointImages, draw_image
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.charts.text_fitting import small_size
from svmstudio.ui.pages.page_chart import PageChart
from svmstudio.ui.theme import Theme

# In units of the text size.
IMAGE = 3.0
GAP = 0.4
CAPTION = 1.3
MOST_LINES = 3


class ImageRowsChart(PageChart):
    """A few lines of images, each with its point's number. The heading says if some are left out."""

    def __init__(self, theme: Theme) -> None:
        self._images: PointImages | None = None
        self._rows: Indices = np.empty(0, np.int64)
        self._title = ""
        super().__init__(theme, "The images in the chosen cell", axes=False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def show_rows(self, data: Dataset, rows: Indices, title: str) -> None:
        if not self._images or self._images.data is not data:
            self._images = PointImages(data)
        self._rows = rows
        self._title = title
        self._lay_out()

    def draw_contents(self, sketch: Sketch) -> None:
        if not self._images:
            return
        theme = self.theme
        text = theme.text_px
        pixels = sketch.in_pixels()
        rect = sketch.mapping.rect
        for place, row in enumerate(self._rows[: self._across * MOST_LINES].tolist()):
            line, column = divmod(place, self._across)
            left = rect.left() + 6 + column * (IMAGE + GAP) * text
            box = QRectF(left, rect.top() + 1 + line * (IMAGE + CAPTION) * text, IMAGE * text, IMAGE * text)
            draw_image(pixels, box, self._images.colours(row, theme))
            number = str(self._images.data.ids[row])
            pixels.text((box.center().x(), box.bottom()), number, theme.faint, anchor=(0.5, 0), size=small_size(theme))

    @property
    def _across(self) -> int:
        return max(int((self.width() - 12) / ((IMAGE + GAP) * self.theme.text_px)), 1)

    def _lay_out(self) -> None:
        shown = min(len(self._rows), self._across * MOST_LINES)
        self._header = ChartHeader(self._title + (f", the first {shown} shown" if shown < len(self._rows) else ""))
        self.contents_height = -(-shown // self._across) * (IMAGE + CAPTION) + GAP
        super()._lay_out()
