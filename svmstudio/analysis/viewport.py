"""The part of the plane that is on screen.

A project keeps the least window to show. Where that window is nearly square, its axes share a scale, and it is widened
to make the aspect 1:1. Panning and zooming keep its proportions, so an edit never changes the aspect.
"""

import math
from dataclasses import dataclass

import numpy as np

from svmstudio.core.arrays import Mask, Matrix, Vector
from svmstudio.project.view import Extent

SQUARE_ENOUGH = 5.0
# Unscaled features are taken to share their units unless their ranges differ by more than this.
SHARED_UNITS = 30.0
BLANK: Extent = (-5.0, 5.0, -5.0, 5.0)
PADDING = 0.09
# Zooming stops while neighbouring pixels are still different floats, and before squares overflow.
FINEST = 1e-10
SMALLEST = 1e-100
LARGEST = 1e102


@dataclass(frozen=True)
class Viewport:
    window: Extent
    width: int
    height: int

    @classmethod
    def showing(cls, least: Extent, width: int, height: int, *, equal: bool) -> "Viewport":
        """Return a viewport that shows the window `least`, widened to a 1:1 aspect if `equal`."""
        left, right, bottom, top = least
        width = max(width, 2)
        height = max(height, 2)
        if equal:
            unit = max((right - left) / width, (top - bottom) / height) / 2
            x = (left + right) / 2
            y = (bottom + top) / 2
            least = (x - unit * width, x + unit * width, y - unit * height, y + unit * height)
        return cls(least, width, height)

    @property
    def units_per_pixel(self) -> Vector:
        left, right, bottom, top = self.window
        return np.array([(right - left) / self.width, (top - bottom) / self.height])

    def holds(self, points: Matrix) -> Mask:
        left, right, bottom, top = self.window
        return (points[:, 0] >= left) & (points[:, 0] <= right) & (points[:, 1] >= bottom) & (points[:, 1] <= top)


def is_square_enough(window: Extent) -> bool:
    left, right, bottom, top = window
    return 1 / SQUARE_ENOUGH <= (right - left) / (top - bottom) <= SQUARE_ENOUGH


def window_around(points: Matrix, *, shared_units: bool = False) -> Extent:
    """Return a window with some padding around these points."""
    if not len(points):
        return BLANK
    low = points.min(axis=0)
    high = points.max(axis=0)
    centre = (low + high) / 2
    half = (high - low) / 2
    half_if_constant = half.max() if shared_units and half.any() else np.maximum(np.abs(centre) / 10, 1)
    half = np.where(half > 0, half, half_if_constant)
    if shared_units and half.max() <= SHARED_UNITS * half.min():
        half = np.maximum(half, half.max() / (SQUARE_ENOUGH - 1))
    half = np.clip(half * (1 + 2 * PADDING), np.maximum(np.abs(centre) * FINEST * 10, SMALLEST), LARGEST)
    return _window(centre, half)


def zoomed(window: Extent, factor: float, about: Vector) -> Extent:
    """Return the window scaled about a point, or as it was where that would exceed the range or precision of floats."""
    return _window_if_usable(window, about + (_centre(window) - about) * factor, _half(window) * factor)


def panned(window: Extent, shift: Vector) -> Extent:
    return _window_if_usable(window, _centre(window) + shift, _half(window))


def tick_step(least: float) -> float:
    """Return the smallest of 1, 2 or 5 times a power of ten that is at least `least`, up to rounding."""
    decade = 10.0 ** math.floor(math.log10(least))
    return next(decade * factor for factor in (1, 2, 5, 10) if decade * factor >= least * (1 - 1e-9))


def grid_step(viewport: Viewport, least_pixels: float = 28) -> Vector:
    """Return, for each axis, the spacing of the grid that is drawn and snapped to."""
    step = [tick_step(least) for least in viewport.units_per_pixel * least_pixels]
    # Homework problems use whole numbers, so that grid is kept over a wide range of zooms.
    whole = (viewport.units_per_pixel * 14 <= 1) & (viewport.units_per_pixel * 170 >= 1)
    return np.where(whole, 1.0, step)


def rounded_to(points: Matrix, step: Vector) -> Matrix:
    """Return the nearest multiples of a decimal step, as the floats that typing them would give."""
    # Dividing by a power of ten is correctly rounded, where multiplying by its inverse is not.
    inverse = 10.0 ** np.maximum(-np.floor(np.log10(step) + 1e-9), 0)
    return np.asarray(np.round(points / step) * np.round(step * inverse) / inverse + 0.0)


def round_decimals(points: Matrix, viewport: Viewport) -> Matrix:
    """Round to 14 significant digits, so that a sum of typed decimals is 0.8 and not 0.7999999999999999."""
    size = np.maximum(np.abs(points).max(axis=0, initial=0), viewport.units_per_pixel)
    return rounded_to(points, 10.0 ** (np.ceil(np.log10(size)) - 14))


def _centre(window: Extent) -> Vector:
    return np.array([(window[0] + window[1]) / 2, (window[2] + window[3]) / 2])


def _half(window: Extent) -> Vector:
    return np.array([(window[1] - window[0]) / 2, (window[3] - window[2]) / 2])


def _window_if_usable(before: Extent, centre: Vector, half: Vector) -> Extent:
    usable = np.all(half >= np.maximum(np.abs(centre) * FINEST, SMALLEST)) and np.all(half <= LARGEST)
    return _window(centre, half) if usable else before


def _window(centre: Vector, half: Vector) -> Extent:
    (left, bottom) = (centre - half).tolist()
    (right, top) = (centre + half).tolist()
    return left, right, bottom, top
