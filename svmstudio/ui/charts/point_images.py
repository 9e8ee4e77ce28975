"""Points of image data, drawn as images."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF

from svmstudio.analysis.pages.sampling import evenly_spaced_rows
from svmstudio.core import features
from svmstudio.core.dataset import Dataset
from svmstudio.ui.charts.marks import Stroke
from svmstudio.ui.charts.ramp import ramp
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.theme import Theme


class PointImages:
    """The images of one dataset, all on one scale of greys."""

    def __init__(self, data: Dataset) -> None:
        self.data = data
        sample = features.dense(evenly_spaced_rows(data.x))
        self._lowest = float(sample.min())
        self._span = float(np.ptp(sample)) or 1.0

    def colours(self, row: int, theme: Theme) -> NDArray[np.uint32]:
        values = self.data.point(row).reshape(self.data.image_shape or (1, -1))
        return ramp((values - self._lowest) / self._span, theme.paper, theme.paper, theme.ink)


def draw_image(pixels: Sketch, box: QRectF, colours: NDArray[np.uint32], *, chosen: bool = False) -> None:
    """Draw an image with a frame, as large as fits in a square box."""
    half = np.array(colours.shape[::-1]) / max(colours.shape) * box.width() / 2
    left, top = box.center().toTuple() - half
    right, bottom = box.center().toTuple() + half
    pixels.image(colours, (left, right, bottom, top))
    corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
    pixels.curve(corners, Stroke(pixels.theme.accent, 3) if chosen else Stroke(pixels.theme.rule, 1))
