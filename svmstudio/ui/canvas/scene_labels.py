"""Draws what a scene points out: points, multipliers, slacks, distances, the margin's width, images and notes."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF

from svmstudio.analysis import scenes
from svmstudio.analysis.frame import Frame
from svmstudio.analysis.live_numbers import LiveNumbers
from svmstudio.analysis.probing import probe_position
from svmstudio.analysis.projection import Layout
from svmstudio.analysis.scene_labels import usual_text
from svmstudio.core.arrays import Indices, Matrix, Vector
from svmstudio.core.numbers import subscript
from svmstudio.project.notation import in_notation
from svmstudio.project.scenes import CanvasLabel
from svmstudio.ui.canvas.geometry_layers import seen_boundary, slack_segments, weights_on_axes
from svmstudio.ui.canvas.labels import clearest_box, obstacles
from svmstudio.ui.charts.marks import Marker, Stroke
from svmstudio.ui.charts.point_images import PointImages, draw_image
from svmstudio.ui.charts.sketch import Sketch

LABEL_SIZE = 1.15
# In text heights.
PICTURE_SIDE = 6.5
# In pixels, before the theme's scale.
RIGHT_ANGLE = 8
POINT_RADIUS = 7
CLEARANCE = 9
GAPS = (11, 18, 30, 50, 75)
MOST_TEXTS_AVOIDED = 40
MOST_POINTS_KEPT_APART = 30
UP_RIGHT = np.array([1.0, 1.0])


def draw_scene_labels(sketch: Sketch, frame: Frame, *, is_dragged: bool) -> None:
    scene = scenes.current(frame.project)
    if scene and (labels := scene.labels_at(frame.project.step)):
        painter = _LabelPainter(sketch, frame, LiveNumbers(frame, follows_drawing=is_dragged), scene.follows_notation)
        for label in labels:
            painter.draw(label)
        painter.write_all()


class _LabelPainter:
    """Draws all lines first, and then finds each text a place that is clear of lines, points and other texts."""

    def __init__(self, sketch: Sketch, frame: Frame, numbers: LiveNumbers, follows_notation: bool) -> None:
        self._sketch = sketch
        self._theme = sketch.theme
        self._frame = frame.shown
        self._numbers = numbers
        self._notation = frame.project.view.notation
        self._follows_notation = follows_notation
        self._points = obstacles(sketch, self._frame)
        self._taken = self._points
        self._texts: list[tuple[Vector, Vector, str, str]] = []
        for box in sketch.written[-MOST_TEXTS_AVOIDED:]:
            self._keep_clear(box)

    def draw(self, label: CanvasLabel) -> None:
        frame = self._frame
        rows = np.array([row for number in label.points for row in frame.project.data.rows_of([number])], np.int64)
        places = frame.positions[rows]
        if len(rows) < len(label.points) or np.isnan(places).any():
            return
        if label.kind == "note":
            self._say(label, np.array(label.place), np.zeros(2))
        elif label.kind == "place":
            place = np.array(label.place, float)
            self._sketch.markers(place, Marker("circle", 1.4 * POINT_RADIUS, self._theme.accent))
            self._say(label, place, self._away_from_boundary(place))
        elif label.kind in ("point", "multiplier"):
            self._say(label, places[0], self._away_from_boundary(places[0]))
        elif label.kind == "slack":
            self._draw_slack(label, rows, places[0])
        elif label.kind == "between":
            self._line(places[0], places[1])
            self._say_along(label, places[0], places[1])
        elif label.kind == "width":
            self._draw_width(label, places)
        elif label.kind == "picture":
            self._draw_picture(label, int(rows[0]), places[0])
        elif (start := places[0] if len(places) else probe_position(frame)) is not None:
            self._draw_distance(label, start)

    def write_all(self) -> None:
        """Write the notes, whose places are fixed, and then the rest."""
        theme = self._theme
        metrics = QFontMetricsF(theme.font(LABEL_SIZE, bold=True))
        for place, away, text, colour in sorted(self._texts, key=lambda each: bool(each[1].any())):
            half = np.array([metrics.horizontalAdvance(text) / 2 + 4 * theme.scale, metrics.height() / 2])
            centre = self._reserve(place, away, half, is_joined=True)
            if centre is not None:
                self._sketch.in_pixels().text(centre, text, colour, size=LABEL_SIZE, bold=True, backed=True)

    def _away_from_boundary(self, place: Vector) -> Vector:
        """Return the side of a point on which its text leaves a straight boundary, and the lines to it, in sight."""
        frame = self._frame
        weights = weights_on_axes(frame) if frame.layout is Layout.PLANE else None
        if weights is None or not frame.solution:
            return UP_RIGHT
        return weights if place @ weights + frame.solution.intercept >= 0 else -weights

    def _reserve(self, place: Vector, away: Vector, half: Vector, *, is_joined: bool = False) -> Vector | None:
        """Return the centre of a box beside a place, in pixels, and keep later boxes off it.

        With `is_joined`, a box that had to stand further off gets a grey line, which cannot be taken for a length.
        """
        sketch = self._sketch
        pixel = sketch.mapping.to_pixels(place)[0]
        taken = np.vstack([self._taken, self._around_other_points(pixel)])
        centre = clearest_box(sketch, pixel, away, half, taken, GAPS, CLEARANCE) if away.any() else pixel
        if centre is None:
            return None
        self._keep_clear(QRectF(*(centre - half), *(2 * half)))
        edge = pixel.clip(centre - half, centre + half)
        length = float(np.hypot(*(edge - pixel)))
        if is_joined and length > GAPS[1] * self._theme.scale:
            start = pixel + (edge - pixel) / length * POINT_RADIUS * self._theme.scale
            sketch.in_pixels().segments(start, edge, Stroke(self._theme.faint, 1))
        return centre

    def _around_other_points(self, pixel: Vector) -> Matrix:
        """Return pixels around the points that are elsewhere. A text beside one of them would seem to belong to it."""
        points = self._points if len(self._points) <= MOST_POINTS_KEPT_APART else self._points[:0]
        others = points[np.hypot(*(points - pixel).T) > 1]
        reach = GAPS[0] * self._theme.scale
        corners: Matrix = others[:, None] + reach * np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)])
        return corners.reshape(-1, 2)

    def _keep_clear(self, box: QRectF) -> None:
        inset = min(box.height(), box.width(), self._theme.text_px * 1.4) / 2
        across = np.linspace(box.left() + inset, box.right() - inset, 7)
        down = np.linspace(box.top() + inset, box.bottom() - inset, 2)
        self._taken = np.vstack([self._taken, np.stack(np.meshgrid(across, down), axis=-1).reshape(-1, 2)])

    def _say(self, said: CanvasLabel | str, place: Vector, away: Vector, colour: str = "") -> None:
        """Write a label's own text, or else its usual one. A string is one of our own texts."""
        if isinstance(said, str) or not said.text:
            text = in_notation(said if isinstance(said, str) else usual_text(said, self._frame), self._notation)
        else:
            text = in_notation(said.text, self._notation) if self._follows_notation else said.text
        if text:
            self._texts.append((place, away, self._numbers.filled(text), colour or self._theme.accent))

    def _say_along(self, said: CanvasLabel | str, start: Vector, end: Vector, colour: str = "") -> None:
        across, up = end - start
        side = np.array([up, -across]) * (1 if up >= 0 else -1)
        self._say(said, (start + end) / 2, side if side.any() else UP_RIGHT, colour)

    def _line(self, start: Vector, end: Vector, colour: str = "", *, has_head: bool = False) -> None:
        stroke = Stroke(colour or self._theme.accent, 2.6)
        (self._sketch.arrow if has_head else self._sketch.segments)(start, end, stroke)
        self._taken = np.vstack([self._taken, self._sketch.mapping.to_pixels(np.linspace(start, end, 12))])

    def _mark_right_angle(self, foot: Vector, towards: Vector, colour: str = "") -> None:
        corner, far = self._sketch.mapping.to_pixels(np.array([foot, towards]))
        side = RIGHT_ANGLE * self._theme.scale
        if (length := float(np.hypot(*(far - corner)))) > 2 * side:
            up = (far - corner) / length * side
            along = np.array([-up[1], up[0]])
            stroke = Stroke(colour or self._theme.accent, 1.4)
            self._sketch.in_pixels().curve(corner + np.array([up, up + along, along]), stroke)

    def _draw_slack(self, label: CanvasLabel, rows: Indices, place: Vector) -> None:
        """In the plane the line to the margin is ξ/‖β‖ long, and is named so. Along an axis of f it is ξ itself."""
        colour = self._theme.bad
        starts, ends = slack_segments(self._frame, rows)
        if not (len(starts) and np.isfinite(ends).all()) or np.allclose(starts, ends, rtol=1e-9, atol=0):
            self._say(label, place, UP_RIGHT, colour)
            return
        self._line(starts[0], ends[0], colour)
        if self._frame.layout is Layout.PLANE:
            self._mark_right_angle(ends[0], starts[0], colour)
            self._say(label, place, starts[0] - ends[0], colour)
            self._say_along(f"ξ{subscript(label.points[0])}/‖β‖", starts[0], ends[0], colour)
        else:
            self._say_along(label, starts[0], ends[0], colour)

    def _draw_distance(self, label: CanvasLabel, start: Vector) -> None:
        frame = self._frame
        view = frame.project.view
        is_to_own_line = label.kind == "line_distance"
        if is_to_own_line:
            line = view.candidates[0] if view.candidates and frame.is_editable and frame.has_equal_axes else None
            weights = np.array(line.weights)[list(view.axes)] if line and any(line.weights) else None
            intercept = line.intercept if line else 0.0
        else:
            weights = weights_on_axes(frame) if frame.layout is Layout.PLANE else None
            intercept = frame.solution.intercept if frame.solution else 0.0
        if weights is None:
            self._say(label, start, UP_RIGHT)
            return
        foot = start - weights * (start @ weights + intercept) / (weights @ weights)
        self._line(start, foot)
        self._mark_right_angle(foot, start)
        self._say_along(label, start, foot)

    def _draw_width(self, label: CanvasLabel, places: Matrix) -> None:
        """Step along β from x₋ on H₋₁ to x₊ on H₊₁, through the label's point if it has one."""
        frame = self._frame
        weights = weights_on_axes(frame) if frame.layout is Layout.PLANE else None
        if weights is None or not frame.solution or frame.project.data.task != "classify":
            return
        half_width = weights / (weights @ weights)
        if len(places):
            foot = places[0] - half_width * (places[0] @ weights + frame.solution.intercept)
        elif seen := seen_boundary(self._sketch, weights, frame.solution.intercept):
            foot = seen[0] + (seen[1] - seen[0]) * 0.25
        else:
            return
        low = foot - half_width
        high = foot + half_width
        self._line(low, high, has_head=True)
        self._mark_right_angle(low, high)
        self._sketch.markers([low, high], Marker("circle", 6, self._theme.accent))
        self._say("x₋", low, -weights)
        self._say("x₊", high, weights)
        self._say_along(label, foot, high)

    def _draw_picture(self, label: CanvasLabel, row: int, place: Vector) -> None:
        data = self._frame.project.data
        half = np.full(2, PICTURE_SIDE * self._theme.text_px / 2)
        centre = self._reserve(place, UP_RIGHT, half) if data.image_shape else None
        if centre is None:
            return
        pixels = self._sketch.in_pixels()
        self._sketch.markers(place, Marker("circle", 2.6 * POINT_RADIUS, stroke=Stroke(self._theme.accent, 2.6)))
        pixels.segments(self._sketch.mapping.to_pixels(place), centre, Stroke(self._theme.accent, 2))
        box = QRectF(*(centre - half), *(2 * half))
        draw_image(pixels, box, PointImages(data).colours(row, self._theme), chosen=True)
        self._say(label, self._sketch.mapping.to_units((centre[0], box.top()))[0], np.array([0.0, 1.0]))
