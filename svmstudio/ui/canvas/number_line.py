"""The number line on which points with one feature lie."""

import numpy as np

from svmstudio.analysis.frame import Frame
from svmstudio.analysis.viewport import grid_step
from svmstudio.core.numbers import show
from svmstudio.ui.charts.marks import Stroke
from svmstudio.ui.charts.sketch import Sketch

TICK_PIXELS = 5
# The numbers stand this far below the line, clear of the support vectors' rings.
NUMBER_DROP = 13


def draw_number_line(sketch: Sketch, frame: Frame) -> None:
    """Draw the line, with a tick at each step of the grid and as many numbers as there is room for."""
    if not frame.is_number_line:
        return
    theme = sketch.theme
    viewport = sketch.mapping.viewport
    left, right, _, _ = viewport.window
    step = float(grid_step(viewport)[0])
    stroke = Stroke(theme.tint(theme.ink, 0.6), 1.4)
    sketch.arrow((left, 0), (right, 0), stroke)
    multiples = np.arange(np.ceil(left / step), np.floor(right / step) + 1)
    ticks = np.column_stack([multiples * step, np.zeros(len(multiples))])
    reach = np.array([0, TICK_PIXELS * theme.scale * viewport.units_per_pixel[1]])
    sketch.segments(ticks - reach, ticks + reach, stroke)
    digits = int(np.log10(np.abs(multiples).max(initial=1))) + 2
    texts = [show(place, digits) for place in ticks[:, 0].tolist()]
    room = (0.65 * max(map(len, texts), default=0) + 0.6) * theme.text_px * viewport.units_per_pixel[0]
    stride = next((count for count in (1, 2, 5, 10) if count * step >= room), 20)
    for multiple, tick, text in zip(multiples.tolist(), ticks, texts, strict=True):
        if multiple % stride == 0:
            sketch.text(tick, text, theme.faint, anchor=(0.5, 0), offset=(0, NUMBER_DROP))
