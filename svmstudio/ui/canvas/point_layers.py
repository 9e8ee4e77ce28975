"""The layers that show the points: markers, rings, numbers, the selection and the probe."""

import numpy as np

from svmstudio.analysis.frame import Frame
from svmstudio.analysis.probabilities import probe_text
from svmstudio.analysis.probing import probe_position
from svmstudio.analysis.wording import NO_VALUE, novelty_text, predicted_class_title
from svmstudio.core.arrays import Mask, Vector
from svmstudio.core.findings import State
from svmstudio.core.numbers import show_fixed
from svmstudio.ui.canvas.class_layers import probe_votes_text
from svmstudio.ui.canvas.labels import write_beside
from svmstudio.ui.canvas.novelty_layers import draw_novelty_points
from svmstudio.ui.canvas.styles import LEAST_CROSSED, goes_under_points, pair_ring_size, point_size, ring
from svmstudio.ui.charts.marks import Marker, Stroke, class_marker, look_marker
from svmstudio.ui.charts.sketch import Sketch

# The sign of a smaller f is left by rounding, and tells no class.
ROUNDING_OF_F = 1e-12
# Beyond this many points in sight, numbers would hide the picture. Zooming in brings them back.
MOST_NUMBERS = 300
MOST_COUNTS = 60
# The steps of SMO name their points, so up to this many are numbered unasked.
MOST_NUMBERED_FOR_SMO = 30
RING_GROWTH = 22
RING_GAPS = {12: 9, 10: 7, 7: 7, 4: 4}
"""For each `point_size`, how much wider than the point its ring is."""


def draw_selection(sketch: Sketch, frame: Frame) -> None:
    theme = sketch.theme
    size = point_size(len(frame.positions))
    halo = Marker("circle", size * 2 + 7, theme.tint(theme.accent, 0.3), Stroke(theme.accent, 1.5))
    sketch.markers(frame.positions[frame.selected], halo)


def draw_lit_points(sketch: Sketch, frame: Frame, rows: Mask) -> None:
    """Fade the picture, and draw these rows over it in a glow."""
    theme = sketch.theme
    data = frame.project.data
    left, right, bottom, top = sketch.mapping.window
    sketch.polygon([(left, bottom), (right, bottom), (right, top), (left, top)], theme.paper, 0.5)
    size = point_size(len(data))
    glow = Marker("circle", size * 2 + 7, theme.tint(theme.accent, 0.35), Stroke(theme.accent, 2))
    sketch.markers(frame.positions[rows], glow)
    classes = data.y if data.task == "classify" else np.ones(len(data), np.int64)
    for index, look in enumerate(frame.project.looks):
        sketch.markers(frame.positions[rows & (classes == index)], look_marker(theme, look, size))


def draw_points(sketch: Sketch, frame: Frame) -> None:
    data = frame.project.data
    theme = sketch.theme
    points = frame.positions
    size = point_size(len(data))
    labels = data.targets if data.task == "classify" else np.ones(len(data))
    # Squares first: their corners still show where a circle lies on the same spot.
    if data.task == "novelty":
        draw_novelty_points(sketch, frame, size)
    for label in () if data.task == "novelty" else (-1, 1):
        for held_out in (True, False):
            marker = class_marker(theme, label, size, hollow=held_out)
            sketch.markers(points.compress((labels == label) & (data.test == held_out), axis=0), marker)


def draw_crosses(sketch: Sketch, frame: Frame) -> None:
    """Cross the points that one machine misclassifies."""
    size = point_size(len(frame.positions))
    if "support" in frame.project.view.layers and size >= LEAST_CROSSED:
        wrong = Marker("cross", size * 0.36, stroke=Stroke(sketch.theme.paper, 1.5))
        is_wrong = frame.states == State.MISCLASSIFIED
        if frame.solution and frame.is_unfinished:
            # Short of the optimum, a misclassified point need not have its μ at the bound.
            data = frame.project.data
            is_wrong = (frame.aligned(frame.solution.f) * data.targets < 0) & ~data.test
        sketch.markers(frame.positions[is_wrong], wrong)


def draw_rings(sketch: Sketch, frame: Frame, *, under_points: bool) -> None:
    """Draw the kinds of ring that belong under the points, or those that belong over them."""
    states = np.minimum(frame.states, np.int8(State.BOUND))
    sizes = _ring_sizes(frame)
    for state in (State.TOUCHING, State.BOUND, State.FREE):
        rows = (states == state) & (sizes > 0)
        count = int(np.count_nonzero(rows))
        if goes_under_points(count) != under_points:
            continue
        for size in np.unique(sizes[rows]).tolist():
            marker = ring(sketch.theme, state, size, count)
            sketch.markers(frame.positions.compress(rows & (sizes == size), axis=0), marker)


def draw_numbers(sketch: Sketch, frame: Frame) -> None:
    """Write point numbers where they are asked for. Coincident points get a count, or in a crowd a dot."""
    rows = np.flatnonzero(sketch.mapping.viewport.holds(frame.positions))
    if len(rows) > MOST_NUMBERS:
        return
    points = frame.positions[rows]
    ids = frame.project.data.ids[rows]
    size = point_size(len(frame.positions))
    _, first, group, counts = np.unique(
        points[:, 0] + 1j * points[:, 1], return_index=True, return_inverse=True, return_counts=True
    )
    coincide = (counts > 1) & frame.is_editable
    view = frame.project.view
    numbered = "numbers" in view.layers or bool(view.shown_steps and len(rows) <= MOST_NUMBERED_FOR_SMO)
    sketch.markers(points[first[coincide]], Marker("circle", size * 0.33, sketch.theme.paper))
    # Any point may be ringed as one of SMO's pair, and its number should not move when it is.
    gaps = np.maximum(_ring_sizes(frame)[rows], pair_ring_size(size) if view.shown_steps else size + 4) * 0.36 + 2
    labels = np.ones(len(rows)) if frame.shows_whole_model else frame.project.data.targets[rows]
    corners = np.where(np.outer(labels, _away_from_boundary(frame)) < 0, -1, 1)
    # A number that would be cut by the plot's side goes on the other side of its point.
    from_middle = sketch.mapping.to_pixels(points)[:, 0] - sketch.mapping.rect.center().x()
    reach = gaps * sketch.theme.scale + sketch.theme.text_px
    corners[corners[:, 0] * from_middle + reach > sketch.mapping.rect.width() / 2, 0] *= -1
    for index in np.flatnonzero(numbered | (coincide & (len(rows) <= MOST_COUNTS))).tolist():
        members = group == index
        text = ", ".join(map(str, ids[members])) if numbered and counts[index] <= 3 else f"×{counts[index]}"
        gap = float(gaps[members].max())
        across, up = corners[first[index]].tolist()
        sketch.text(points[first[index]], text, anchor=(across < 0, up > 0), offset=(gap * across, (2 - gap) * up))


def draw_probe(sketch: Sketch, frame: Frame) -> None:
    view = frame.project.view
    theme = sketch.theme
    place = probe_position(frame)
    if view.probe is None or place is None:
        return
    probability = probe_text(frame)
    name = "new point" if "classify" in view.questions.asked else "probe"
    text = probe_votes_text(frame, view.probe, has_counts=not probability) if frame.shows_whole_model else name
    if frame.solution:
        f = float(frame.solution.function(np.array([view.probe]))[0])
        text = f"f = {show_fixed(f)}"
        if not np.isfinite(f):
            text = NO_VALUE
        elif frame.project.data.task == "classify" and abs(f) < ROUNDING_OF_F:
            text = "f = 0: on the boundary"
        elif frame.project.data.task == "classify" and not probability:
            text += f" → {predicted_class_title(frame.project.data, f)}"
        elif frame.project.data.task == "novelty":
            text += f" → {novelty_text(f)}"
    if probability:
        text += f", {probability}"
    sketch.markers(place, Marker("diamond", 18, theme.accent, Stroke(theme.paper, 1.5)))
    write_beside(sketch, frame, place, np.array([1.0, 0.0]), text, theme.accent)


def _away_from_boundary(frame: Frame) -> Vector:
    """Return the signs of the diagonal that leads from a point of class +1 away from a straight boundary."""
    weights = frame.solution.weights if frame.solution and frame.shows_lengths else None
    if weights is None or len(weights) != 2:
        return np.zeros(2)
    return np.sign(weights[list(frame.project.view.axes)].round(9))


def _ring_sizes(frame: Frame) -> Vector:
    """Return each point's ring in whole pixels, or 0 where it has none."""
    layers = frame.project.view.layers
    solution = frame.solution
    size = point_size(len(frame.states))
    ringed = (frame.states >= State.TOUCHING) & (frame.states <= State.MISCLASSIFIED) & ("support" in layers)
    least = size + RING_GAPS[size]
    if "ring_size" not in layers or not solution:
        return np.where(ringed, float(least), 0.0)
    weight = np.nan_to_num(frame.aligned(np.abs(solution.mu))) / (np.abs(solution.mu).max() or 1)
    return np.where(ringed, least - 3 + np.rint(RING_GROWTH * np.sqrt(weight) * size / 12), 0.0)
