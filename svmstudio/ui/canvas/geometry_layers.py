"""The layers that show lengths. Each is drawn only where a length on the canvas is a true one."""

import numpy as np

from svmstudio.analysis.field import straight_line
from svmstudio.analysis.frame import Frame
from svmstudio.analysis.frontier import graph_unit
from svmstudio.analysis.projection import Layout
from svmstudio.core.arrays import Indices, Matrix, Vector
from svmstudio.core.findings import State
from svmstudio.core.numbers import show
from svmstudio.project.notation import in_notation
from svmstudio.ui.canvas.labels import write_beside
from svmstudio.ui.canvas.styles import slack_stroke
from svmstudio.ui.charts.marks import DOTTED, Marker, Stroke
from svmstudio.ui.charts.segments import visible_segments
from svmstudio.ui.charts.sketch import Sketch

# More segments than this would merge into a solid area, and be slow to draw.
MOST_SLACKS = 1500
# The length of the largest force, and how many forces get an arrow's head.
FORCE_PIXELS = 70
MOST_FORCE_ARROWS = 60
# The square of a smaller ‖β‖ underflows, and its margin is wider than any view.
LEAST_NORM = 1e-150


def draw_slack(sketch: Sketch, frame: Frame) -> None:
    solution = frame.solution
    if "slack" not in frame.project.view.layers or not solution or not frame.shows_slack:
        return
    rows = np.flatnonzero(np.isin(frame.states, (State.BOUND, State.MISCLASSIFIED)))
    if frame.is_unfinished:
        rows = np.flatnonzero(frame.aligned(solution.slack) > 0)
    if len(rows) > MOST_SLACKS:
        rows = rows[sketch.mapping.viewport.holds(frame.positions[rows])]
    if len(rows) > MOST_SLACKS:
        rect = sketch.mapping.rect
        sketch.in_pixels().text((rect.right(), rect.bottom()), "Zoom in to see the slack", anchor=(1, 1), backed=True)
        return
    sketch.segments(*slack_segments(frame, rows), slack_stroke(sketch.theme))


def slack_segments(frame: Frame, rows: Indices) -> tuple[Matrix, Matrix]:
    """Return where the lines of these rows' slack start and end. There are none where slack cannot be drawn."""
    solution = frame.solution
    starts = frame.positions[rows]
    if not solution or not frame.shows_slack:
        return starts[:0], starts[:0]
    slack = frame.aligned(solution.slack)[rows]
    data = frame.project.data
    y = np.ones(len(rows)) if data.task == "novelty" else data.targets[rows]
    if frame.layout is Layout.PLANE:
        weights = weights_on_axes(frame)
        if weights is None:
            return starts[:0], starts[:0]
        steps = np.outer(slack * y, weights / (weights @ weights))
    elif frame.layout is Layout.MARGIN:
        steps = np.outer(slack * y, (1, 0))
    elif data.task == "novelty":
        steps = np.outer(slack / graph_unit(solution), (0, -1))
    elif frame.is_number_line:
        # Slack is the distance from the graph of f to the point's label.
        starts = np.column_stack([starts[:, 0], y])
        steps = np.outer(-slack * y, (0, 1))
    else:
        steps = np.outer(slack * np.sign(frame.aligned(solution.f)[rows] - y), (0, 1))
    return starts, starts + steps


def draw_forces(sketch: Sketch, frame: Frame) -> None:
    """Draw each support vector's force μyβ/‖β‖ at the nearest place on the boundary, as long as its μ is large."""
    view = frame.project.view
    solution = frame.solution
    is_asked_for = "forces" in view.layers or (view.shown_steps and view.smo_display.tab == "forces")
    weights = weights_on_axes(frame) if is_asked_for and frame.project.data.task == "classify" else None
    if weights is None or not solution:
        return
    theme = sketch.theme
    mu = np.nan_to_num(frame.aligned(solution.mu))
    rows = np.flatnonzero(mu * sketch.mapping.viewport.holds(frame.positions))
    points = frame.positions[rows]
    feet = points - np.outer(points @ weights + solution.intercept, weights / (weights @ weights))
    labels = frame.project.data.targets[rows]
    longest = FORCE_PIXELS * theme.scale * sketch.mapping.viewport.units_per_pixel[0]
    tips = feet + np.outer(labels * mu[rows] / solution.mu.max(), longest * weights / np.hypot(*weights))
    is_few = len(rows) <= MOST_FORCE_ARROWS
    if is_few:
        sketch.segments(points, feet, Stroke(theme.faint, 1.2, DOTTED))
    for label in (-1, 1):
        stroke = Stroke(theme.of_class(label), 3 if is_few else 1)
        sketch.segments(feet[labels == label], tips[labels == label], stroke)
        for foot, tip in zip(feet[labels == label], tips[labels == label], strict=True) if is_few else ():
            sketch.arrow(foot, tip, stroke)


def seen_boundary(sketch: Sketch, weights: Vector, intercept: float) -> list[Vector]:
    """Return the lower and the upper end of the part of a straight boundary that is in sight, if any is."""
    viewport = sketch.mapping.viewport
    left, right, bottom, top = viewport.window
    seen = visible_segments(straight_line(weights, intercept, viewport), (left, bottom, right, top))
    return sorted(seen[:1].reshape(-1, 2), key=lambda end: end[1] + end[0] / 100)


def draw_measures(sketch: Sketch, frame: Frame) -> None:
    """Draw β's arrow and the width as a dimension line, both standing on the boundary."""
    view = frame.project.view
    weights = weights_on_axes(frame)
    theme = sketch.theme
    if weights is None or not frame.solution or not view.layers & {"arrow", "width"}:
        return
    viewport = sketch.mapping.viewport
    if not (seen := seen_boundary(sketch, weights, frame.solution.intercept)):
        return
    low, high = seen
    half_width = weights / (weights @ weights)
    if "width" in view.layers and frame.project.data.task == "classify":
        foot = low + (high - low) * 0.2
        sketch.arrow(foot - half_width, foot + half_width, Stroke(theme.ink, 1.4), both_ends=True)
        text = in_notation(f"2/‖β‖ = {show(frame.solution.width)}", view.notation)
        # Beyond the arrow's end the label covers no line. A wide margin has room for it inside.
        end = foot + half_width * np.sign(half_width[0] or 1)
        is_narrow = np.hypot(*(half_width / viewport.units_per_pixel)) < 9 * theme.text_px
        if is_narrow and viewport.holds(end[None])[0]:
            write_beside(sketch, frame, end, end - foot, text, theme.ink)
        else:
            write_beside(sketch, frame, foot, low - high, text, theme.ink)
    if "arrow" in view.layers:
        foot = low + (high - low) * 0.62
        # β's own length is in inverse units. It is drawn to scale where it fits, and otherwise named as a direction.
        pixels = float(np.hypot(*(weights / viewport.units_per_pixel)))
        to_scale = 2 * theme.text_px <= pixels <= min(viewport.width, viewport.height) / 2.5
        tip = foot + weights * (1 if to_scale else 70 * theme.scale / pixels)
        sketch.arrow(foot, tip, Stroke(theme.accent, 2.4))
        text = in_notation("β" if to_scale else "direction of β", view.notation)
        write_beside(sketch, frame, tip, weights, text, theme.accent)


def draw_hulls(sketch: Sketch, frame: Frame) -> None:
    hulls = frame.hulls
    theme = sketch.theme
    if not hulls or frame.layout is not Layout.PLANE:
        return
    for outline, label in zip(hulls.whole, (-1, 1), strict=False):
        sketch.curve(_on_axes(frame, outline), Stroke(theme.of_class(label), 1.8, DOTTED))
    for outline, label in ((hulls.negative, -1), (hulls.positive, 1)):
        sketch.polygon(_on_axes(frame, outline), theme.of_class(label), 0.3 if hulls.whole else 0.14)
        sketch.curve(_on_axes(frame, outline), Stroke(theme.of_class(label), 1.3))
    if hulls.closest is not None:
        ends = _on_axes(frame, hulls.closest)
        sketch.curve(ends, Stroke(theme.good, 2.4))
        sketch.markers(ends, Marker("diamond", 9, theme.good))


def draw_witness(sketch: Sketch, frame: Frame) -> None:
    """Mark the proof that no hard margin exists, and the distance between hulls that do not meet."""
    machine = frame.machine
    theme = sketch.theme
    hulls = frame.hulls if frame.layout is Layout.PLANE else None
    if machine and machine.witness is not None:
        weights = machine.witness if hulls is None or hulls.witness is None else hulls.witness
        sketch.markers(
            frame.positions[frame.aligned(weights) > 0], Marker("diamond", 27, stroke=Stroke(theme.bad, 1.6))
        )
    if hulls and hulls.shared is not None:
        point = _on_axes(frame, hulls.shared[None])[0]
        sketch.markers(point, Marker("cross", 11, stroke=Stroke(theme.bad, 3)))
        write_beside(
            sketch,
            frame,
            point,
            np.array([1.0, 1.0]),
            f"in both {'reduced hulls' if hulls.whole else 'hulls'}",
            theme.bad,
        )
    elif hulls and hulls.closest is not None:
        a, b = _on_axes(frame, hulls.closest)
        side = np.array([a[1] - b[1], b[0] - a[0]])
        write_beside(sketch, frame, (a + b) / 2, side, f"gap {show(float(np.hypot(*side)))}", theme.good)


def weights_on_axes(frame: Frame) -> Vector | None:
    """Return β in the order of the axes, or None where it has no true length on the canvas."""
    solution = frame.solution
    if not (frame.shows_lengths and solution and (solution.norm or 0) > LEAST_NORM and solution.weights is not None):
        return None
    fitted = solution.function.settings
    return _on_axes(frame, solution.weights[None])[0] if fitted.scaling.kind == fitted.feature_map == "none" else None


def _on_axes(frame: Frame, points: Matrix) -> Matrix:
    return points[:, list(frame.project.view.axes)]
