"""The outlines of markers, as corners (right, up) in units of half the marker's size."""

import math

Outline = list[tuple[float, float]]

LONGEST_REACH = 1.4
"""No corner is farther from the centre than this, across or up."""


def _turned(outline: Outline, degrees: float) -> Outline:
    cos = math.cos(math.radians(degrees))
    sin = math.sin(math.radians(degrees))
    return [(x * cos - y * sin, x * sin + y * cos) for x, y in outline]


def _repeated(part: Outline, count: int) -> Outline:
    """Return a part of an outline, which runs anticlockwise, this many times round the centre."""
    return [corner for turn in range(count) for corner in _turned(part, 360 * turn / count)]


def _star(count: int, outer: float, inner: float) -> Outline:
    return _repeated([(0, outer), *_turned([(0, inner)], 180 / count)], count)


_TRIANGLE = _repeated([(0, 1.35)], 3)
_DOME = [(1.2 * x, 1.4 * y - 0.6) for x, y in _repeated([(1, 0)], 16)[:9]]
_HOURGLASS = _repeated([(0.25, 0), (1, 1), (-1, 1)], 2)
_BAR = _repeated([(1.25, 0.55), (-1.25, 0.55)], 2)
_TRIPOD = _repeated([(0.42, 0.24), (0.42, 1.2), (-0.42, 1.2)], 3)
_CHEVRON = [(0, 1.15), (-1.2, -1.05), (0, -0.35), (1.2, -1.05)]
_CORNER = [(-0.8, 0.8), (-0.8, -1.35), (1.35, 0.8)]

OUTLINES: dict[str, Outline] = {
    "diamond": _repeated([(0, 1)], 4),
    "triangle": _TRIANGLE,
    "triangle left": _turned(_TRIANGLE, 90),
    "triangle down": _turned(_TRIANGLE, 180),
    "triangle right": _turned(_TRIANGLE, 270),
    "rhombus": _repeated([(1.05, 0), (0, 1.35)], 2),
    "plus": _repeated([(0.44, 0.44), (0.44, 1.15), (-0.44, 1.15)], 4),
    "star": _star(5, 1.4, 0.68),
    "four-pointed star": _star(4, 1.4, 0.6),
    "six-pointed star": _star(6, 1.3, 0.72),
    "pentagon": _repeated([(0, 1.13)], 5),
    "hexagon": _repeated([(1.08, 0)], 6),
    "hourglass": _HOURGLASS,
    "bow tie": _turned(_HOURGLASS, 90),
    "dome": _DOME,
    "left half disc": _turned(_DOME, 90),
    "bowl": _turned(_DOME, 180),
    "right half disc": _turned(_DOME, 270),
    "wide bar": _BAR,
    "tall bar": _turned(_BAR, 90),
    "tripod": _TRIPOD,
    "tripod down": _turned(_TRIPOD, 180),
    "chevron": _CHEVRON,
    "chevron down": _turned(_CHEVRON, 180),
    "top left corner": _CORNER,
    "bottom left corner": _turned(_CORNER, 90),
    "bottom right corner": _turned(_CORNER, 180),
    "top right corner": _turned(_CORNER, 270),
    "trapezium": [(1.25, -0.8), (0.55, 0.8), (-0.55, 0.8), (-1.25, -0.8)],
}
