"""The user's own lines on the canvas, each with its band, its name and the points that it gets wrong."""

import numpy as np

from svmstudio.analysis.field import straight_line
from svmstudio.analysis.frame import Frame
from svmstudio.analysis.pages.own_line import Band, band_of, line_name
from svmstudio.analysis.polygons import clipped
from svmstudio.analysis.viewport import Viewport
from svmstudio.core.arrays import Matrix, Vector
from svmstudio.ui.canvas.styles import point_size
from svmstudio.ui.charts.marks import Marker, Stroke
from svmstudio.ui.charts.segments import visible_segments
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.theme import Theme

# More marks than this on misclassified points would hide the picture. The page still counts them all.
MOST_MARKED = 60


def line_colour(theme: Theme, index: int) -> str:
    return (theme.accent, theme.good, theme.warning)[index % 3]


def ends_in_sight(weights: Vector, intercept: float, viewport: Viewport) -> Matrix:
    """Return where a line enters and leaves the viewport, the lower end first; no rows if it is out of sight."""
    left, right, bottom, top = viewport.window
    ends = visible_segments(straight_line(weights, intercept, viewport), (left, bottom, right, top)).reshape(-1, 2)
    return ends[np.argsort(ends[:, 1], kind="stable")]


def draw_candidates(sketch: Sketch, frame: Frame) -> None:
    view = frame.project.view
    viewport = sketch.mapping.viewport
    if not frame.layout.shows_features or frame.shows_whole_model:
        return
    for index, candidate in enumerate(view.candidates):
        band = band_of(candidate, frame.project.data)
        colour = line_colour(sketch.theme, index)
        weights = band.weights[list(view.axes)]
        if not band.has_no_margin:
            _draw_band(sketch, weights, band.intercept, colour)
            _draw_slack(sketch, frame, band, weights, colour)
        if len(band.wrong) <= MOST_MARKED:
            size = point_size(len(band.f)) + 12 + 6 * (index % 2)
            sketch.markers(frame.positions[band.wrong], Marker("diamond", size, stroke=Stroke(colour, 1.2)))
        ends = ends_in_sight(weights, band.intercept, viewport)
        sketch.curve(ends, Stroke(colour, 2.2))
        if len(ends):
            place = ends[0] + (ends[1] - ends[0]) * (0.06 + 0.06 * (index % 2))
            sketch.text(place, line_name(index), colour, size=1.15, bold=True, backed=True)


def _draw_band(sketch: Sketch, weights: Vector, intercept: float, colour: str) -> None:
    viewport = sketch.mapping.viewport
    left, right, bottom, top = viewport.window
    area = np.array([[(left, bottom), (right, bottom), (right, top), (left, top)]])
    for side in (1, -1):
        area = clipped(area, side * weights, 1 + side * intercept)
        sketch.curve(straight_line(weights, intercept + side, viewport), Stroke(colour, 1.1, (3, 4)))
    for polygon in area:
        sketch.polygon(polygon, colour, 0.11)


def _draw_slack(sketch: Sketch, frame: Frame, band: Band, weights: Vector, colour: str) -> None:
    data = frame.project.data
    if "slack" in frame.project.view.layers and frame.shows_lengths and weights.any():
        rows = np.flatnonzero((data.targets * band.f < 1) & ~data.test)
        if len(rows) <= MOST_MARKED:
            length = float(np.hypot(*weights))
            steps = np.outer((data.targets[rows] - band.f[rows]) / length, weights / length)
            sketch.segments(frame.positions[rows], frame.positions[rows] + steps, Stroke(colour, 1, (1, 3)))
