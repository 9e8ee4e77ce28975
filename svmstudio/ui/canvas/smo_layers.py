"""The layers of solving by hand: the points that violate KKT, and the pair of the step on show."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF

from svmstudio.analysis.frame import Frame
from svmstudio.core.arrays import Indices, Matrix
from svmstudio.core.numbers import subscript
from svmstudio.project.notation import in_notation
from svmstudio.ui.canvas.labels import count_covered, obstacles
from svmstudio.ui.canvas.styles import pair_ring_size, point_size, violation_halo
from svmstudio.ui.charts.marks import DOTTED, Marker, Stroke
from svmstudio.ui.charts.sketch import Sketch

if TYPE_CHECKING:
    from svmstudio.analysis.smo.state import SmoState

# Where a point's name may stand, the preferred place first: left, right, below and above.
SIDES = np.array([(-1, 0), (1, 0), (0, 1), (0, -1)])
RANKS = ("worst", "2nd", "3rd")
# The halo's strength, for violations of at least each share of the worst violation.
SHADES = ((0.0, 0.22), (0.5, 0.33), (1 - 1e-9, 0.48))


def draw_under_points(sketch: Sketch, frame: Frame) -> None:
    state = frame.smo
    if not state:
        return
    size = point_size(len(frame.positions))
    places = _places(frame, state.violators)
    shares = state.violations / state.violations.max(initial=0) if _has_ranks(state) else np.zeros(len(places))
    bands = np.searchsorted([least for least, _ in SHADES], shares, side="right") - 1
    for band, (_, strength) in enumerate(SHADES):
        sketch.markers(places[bands == band], violation_halo(sketch.theme, size * (2.1 + 0.3 * band), strength))
    if len(named := _named_points(frame, state)) == 2:
        sketch.curve(_places(frame, np.array(list(named))), Stroke(sketch.theme.accent, 2, DOTTED))


def draw_over_points(sketch: Sketch, frame: Frame) -> None:
    state = frame.smo
    if not state:
        return
    theme = sketch.theme
    names = _named_points(frame, state)
    size = pair_ring_size(point_size(len(frame.positions)))
    ring = Marker("circle", size, stroke=Stroke(theme.accent, 2))
    sketch.markers(_places(frame, np.array(list(names), dtype=np.int64)), ring)
    ranks = dict(zip(state.violators[: len(RANKS)].tolist(), RANKS, strict=False)) if _has_ranks(state) else {}
    rect = sketch.mapping.rect
    taken: list[QRectF] = []
    points = obstacles(sketch, frame)
    for point in ranks | names:
        (pixel,) = sketch.mapping.to_pixels(_places(frame, np.array([point])))
        text = ", ".join(filter(None, (names.get(point), ranks.get(point))))
        width = QFontMetricsF(theme.font(bold=True)).horizontalAdvance(text) + 8 * theme.scale
        gap = (size / 2 + 1) * theme.scale
        half = np.array([width, 1.3 * theme.text_px]) / 2
        corners = pixel + SIDES * (half + gap) - half
        # Below and above, a name may slide sideways to stay in the plot.
        corners[2:, 0] = corners[2:, 0].clip(rect.left() + 2, rect.right() - width - 2)
        sides = (QRectF(*corner, *(2 * half)) for corner in corners)
        clear = (side for side in sides if rect.contains(side) and not any(map(side.intersects, taken)))
        box = min(clear, key=partial(count_covered, points, gap), default=None)
        if box and rect.contains(*pixel):
            taken.append(box)
            colour = theme.bad if point in ranks else theme.accent
            sketch.in_pixels().text((box.center().x(), box.center().y()), text, colour, bold=True, backed=True)


def status_place(sketch: Sketch, frame: Frame, status: str) -> float:
    """Return where on the top line the status hides the fewest points: 1 for the right end, and 0 for the left."""
    if not frame.project.view.shown_steps:
        return 1
    theme = sketch.theme
    rect = sketch.mapping.rect
    width = QFontMetricsF(theme.font()).horizontalAdvance(status)
    points = obstacles(sketch, frame)
    radius = pair_ring_size(point_size(len(frame.positions))) * theme.scale / 2

    def hidden_at(share: float) -> int:
        box = QRectF(rect.left() + share * (rect.width() - width), rect.top(), width, 2 * theme.text_px)
        return count_covered(points, radius, box)

    return min((1, 0, 0.5), key=hidden_at)


def _has_ranks(state: "SmoState") -> bool:
    """At μ = 0 all points violate alike, and there is nothing to rank."""
    return len(state.violators) > 0 and state.count > 0


def _named_points(frame: Frame, state: "SmoState") -> dict[int, str]:
    """Return the points that the tab in front is about, by number, each with its name there."""
    view = frame.project.view
    if state.plane:
        return {point: in_notation("μ", view.notation) + subscript(point) for point in state.plane.ids}
    is_about_pair = view.smo_display.tab == "step" or (view.smo_display.tab == "progress" and frame.is_unfinished)
    return dict(zip(state.step.ids, "ij", strict=True)) if state.step and is_about_pair else {}


def _places(frame: Frame, ids: Indices) -> Matrix:
    """Return the places of the points with these numbers, in their order, with NaN for one that has gone."""
    present = frame.project.data.ids
    if not len(present):
        return np.full((len(ids), 2), np.nan)
    rows = np.searchsorted(present, ids).clip(max=len(present) - 1)
    return np.where((present[rows] == ids)[:, None], frame.positions[rows], np.nan)
