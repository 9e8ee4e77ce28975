"""Finds places for labels on the canvas that hide no point."""

import numpy as np
from PySide6.QtCore import QRectF

from svmstudio.analysis.frame import Frame
from svmstudio.core.arrays import Matrix, Vector
from svmstudio.ui.charts.sketch import Sketch

# A label is looked for among this many places along its curve, clear of this many points.
LABEL_PLACES = 40
LABEL_OBSTACLES = 4000
# Of more points than this, one stands for all in its square, whose side is in pixels. No lone point is left out.
MOST_SEPARATE_OBSTACLES = 400
OBSTACLE_SQUARE = 14


def obstacles(sketch: Sketch, frame: Frame) -> Matrix:
    """Return the pixels of the points that a label should keep clear of."""
    pixels = sketch.mapping.to_pixels(frame.positions[:: max(len(frame.positions) // LABEL_OBSTACLES, 1)])
    pixels = pixels[np.isfinite(pixels).all(axis=1)]
    if len(pixels) <= MOST_SEPARATE_OBSTACLES:
        return pixels
    rect = sketch.mapping.rect
    squares = pixels.clip(0, (rect.right(), rect.bottom())) // (OBSTACLE_SQUARE * sketch.theme.scale)
    return pixels[np.unique(squares[:, 0] * rect.bottom() + squares[:, 1], return_index=True)[1]]


def count_covered(points: Matrix, radius: float, box: QRectF) -> int:
    """Return how many of the points, which are in pixels, have a ring of this radius that reaches into the box."""
    reach = np.array([box.width(), box.height()]) / 2 + radius - 1
    return int((np.abs(points - (box.center().x(), box.center().y())) < reach).all(axis=1).sum())


def clearest_place(sketch: Sketch, curve: Matrix, taken: Matrix, clearance: float = 0) -> Matrix:
    """Return the pixel of a curve that is farthest from those `taken`, as one row.

    There are no rows if the curve is out of sight, or if no place on it has the `clearance`.
    """
    pixels = sketch.mapping.to_pixels(curve)
    rect = sketch.mapping.rect
    scale = sketch.theme.scale
    if 1 < len(pixels) < 4 * LABEL_PLACES:
        pixels = np.linspace(pixels[:-1], pixels[1:], 8 * LABEL_PLACES // len(pixels), axis=1).reshape(-1, 2)
    edge = 22 * scale
    inside_across = abs(pixels[:, 0] - rect.center().x()) < rect.width() / 2 - edge
    inside_up = abs(pixels[:, 1] - rect.center().y()) < rect.height() / 2 - edge
    pixels = pixels[inside_across & inside_up]
    pixels = pixels[:: max(len(pixels) // LABEL_PLACES, 1)]
    # A label is wider than it is high.
    squares = ((pixels[:, :1] - taken[:, 0]) / 1.5) ** 2 + (pixels[:, 1:] - taken[:, 1]) ** 2
    gaps = np.sqrt(squares.min(axis=1, initial=(34 * scale) ** 2))
    # Among places that are equally clear, the top right wins.
    tie_break = (pixels[:, 1] - pixels[:, 0] / 4) / 500
    best = np.argsort(tie_break - gaps)[:1]
    return pixels[best].compress(gaps[best] >= clearance * scale, axis=0)


def write_beside(sketch: Sketch, frame: Frame, point: Vector, away: Vector, text: str, colour: str) -> None:
    """Write beside a point: on the side that `away` points to, or on the nearest side where no point is covered."""
    half = np.array([0.33 * len(text) + 0.5, 0.7]) * sketch.theme.text_px
    centre = clearest_box(sketch, sketch.mapping.to_pixels(point)[0], away, half, obstacles(sketch, frame), (8, 30), 13)
    if centre is not None:
        sketch.in_pixels().text(centre, text, colour, bold=True, backed=True)


def clearest_box(
    sketch: Sketch, pixel: Vector, away: Vector, half: Vector, taken: Matrix, gaps: tuple[int, ...], clearance: int
) -> Vector | None:
    """Return the centre of the box beside a pixel that covers fewest of those `taken`. None if it is out of sight.

    The box is tried at each of the `gaps` from the pixel, and counts what is within `clearance` of it as covered.
    """
    scale = sketch.theme.scale
    rect = sketch.mapping.rect
    if not rect.contains(*pixel):
        return None
    angles = np.arctan2(-away[1], away[0]) + np.pi / 4 * np.array([0, 1, -1, 2, -2, 3, -3, 4])
    sides = np.column_stack([np.cos(angles), np.sin(angles)])
    sides /= np.abs(sides).max(axis=1, keepdims=True)
    middle = np.array(rect.center().toTuple())
    room = np.maximum(np.array([rect.width(), rect.height()]) / 2 - half - 2, 0)
    wanted = pixel + np.vstack([sides * (half + gap * scale) for gap in gaps])
    # A box that fits on no side is moved inside the plot.
    centres = wanted.clip(middle - room, middle + room)
    covered = np.all(np.abs(centres[:, None] - taken) < half + clearance * scale, axis=2).sum(axis=1)
    centre: Vector = centres[(covered + 2 * np.any(centres != wanted, axis=1)).argmin()]
    return centre
