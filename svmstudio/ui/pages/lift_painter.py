"""Paints a LiftMesh from back to front: the surface beyond the plane, the plane, the nearer surface, the points."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from svmstudio.analysis.pages.lift_mesh import LiftMesh
from svmstudio.analysis.viewport import tick_step
from svmstudio.core.arrays import Indices, Matrix, Vector
from svmstudio.core.findings import State
from svmstudio.core.numbers import show
from svmstudio.project.view import Layer
from svmstudio.ui.canvas.styles import goes_under_points, margin_stroke, point_size, ring
from svmstudio.ui.charts.marks import Marker, Stroke
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.charts.text_fitting import shortened
from svmstudio.ui.pages.lift_camera import Camera
from svmstudio.ui.pages.point_marks import point_marker, point_signs
from svmstudio.ui.theme import mix

# Points are drawn in this many slabs of depth, since one call for each would be slow.
SLABS = 8
# Each point is joined to its shadow by a line, if there are no more points than this.
MOST_STEMS = 150
SHADES = 16
# The direction of the light that shades the surface.
LIGHT = np.array([-0.45, -0.35, 0.82])
FLOOR = np.array([(-1, -1, -1), (1, -1, -1), (1, 1, -1), (-1, 1, -1), (-1, -1, -1)], dtype=np.float64)


class LiftPainter:
    def __init__(
        self, sketch: Sketch, mesh: LiftMesh, camera: Camera, rows: Indices, selected: Indices, layers: frozenset[Layer]
    ) -> None:
        """`rows` are the points to draw, and `selected` those to highlight."""
        self._sketch = sketch.in_pixels()
        self._theme = sketch.theme
        self._mesh = mesh
        self._camera = camera
        self._rows = rows
        self._selected = selected
        self._layers = layers
        data = mesh.problem.data
        self._regress = data.task == "regress"
        self._labels = point_signs(mesh.problem)[rows]

    def draw(self) -> None:
        mesh = self._mesh
        near = self._camera.side_of(self._mesh.plane)
        sides = np.where(mesh.points[self._rows] @ mesh.plane[:3] + mesh.plane[3] >= 0, 1, -1)
        self._draw_floor()
        self._draw_shadows()
        self._draw_surface(-near)
        self._draw_plane()
        self._draw_surface(near)
        self._draw_axes()
        is_one_curve = mesh.problem.data.p == 1
        self._draw_curve(1 if is_one_curve else 0.3, mesh.curves, Stroke(self._theme.faint, 1.6 if is_one_curve else 1))
        # Under two or three translucent layers a point would lose its colour, so all are drawn over them.
        self._draw_points(np.flatnonzero(sides != near))
        self._draw_curve(self._camera.rise, self._cut_in_cube(), Stroke(self._theme.ink, 2.2))
        self._draw_points(np.flatnonzero(sides == near))
        self._draw_selection()

    def _cut_in_cube(self) -> Matrix:
        cut = self._mesh.cut
        return np.where(np.abs(cut[:, 2:]) <= 1, cut, np.nan)

    def _draw_curve(self, opacity: float, places: Matrix, stroke: Stroke) -> None:
        self._sketch.painter.setOpacity(opacity)
        self._sketch.curve(self._camera.pixels(places), stroke)
        self._sketch.painter.setOpacity(1)

    def _draw_floor(self) -> None:
        theme = self._theme
        outline = self._camera.pixels(FLOOR)
        self._sketch.polygon(outline, theme.ink, 0.045)
        self._sketch.curve(outline, Stroke(theme.tint(theme.ink, 0.3), 1))

    def _draw_shadows(self) -> None:
        """Draw the points and the boundary on the floor, as the canvas shows them, and each point's stem."""
        theme = self._theme
        camera = self._camera
        points = self._mesh.points[self._rows]
        shadows = camera.pixels(_on_the_floor(points))
        self._draw_curve(1 - 0.55 * camera.rise, _on_the_floor(self._mesh.cut), Stroke(theme.ink, 1.6))
        self._sketch.painter.setOpacity(0.35)
        for label in (-1, 1):
            self._sketch.markers(
                shadows[self._labels == label], point_marker(self._mesh.problem.data, theme, label, 4.5)
            )
        if len(points) <= MOST_STEMS:
            self._sketch.painter.setOpacity(0.1)
            self._sketch.segments(shadows, camera.pixels(points), Stroke(theme.ink, 1 / theme.scale))
        self._sketch.painter.setOpacity(1)

    def _draw_axes(self) -> None:
        """Number the two floor edges nearest the eye, and the upright edge furthest to the left."""
        camera = self._camera
        names = self._mesh.lift.names
        theme = self._theme
        middle = camera.pixels(np.array([0.0, 0.0, -1.0]))
        for axis in (0, 1):
            edge = np.full((2, 3), -1.0)
            edge[:, axis] = (-1, 1)
            edge[:, 1 - axis] = 1 if camera.towards[1 - axis] > 0 else -1
            away = camera.pixels(edge).mean(axis=0) - middle + (0, 1e-6)
            self._draw_axis(axis, edge, away / np.hypot(*away))
        if names[2] and camera.rise > 0.3 and abs(camera.towards[2]) < 0.95:
            foot = FLOOR[camera.pixels(FLOOR)[:, 0].argmin()]
            edge = np.array([foot, foot * (1, 1, -1)])
            self._draw_curve(1, edge, Stroke(theme.tint(theme.ink, 0.3), 1))
            self._draw_axis(2, edge, np.array([-1.0, 0.0]))

    def _draw_axis(self, axis: int, edge: Matrix, away: Vector) -> None:
        """Draw the ticks and the name along an edge. `away` is the unit vector, in pixels, out of the cube."""
        theme = self._theme
        name = self._mesh.lift.names[axis]
        low, high = self._mesh.bounds[axis].tolist()
        start, end = self._camera.pixels(edge)
        if not name or np.hypot(*(end - start)) < 4 * theme.text_px:
            return
        metrics = QFontMetricsF(theme.font())
        name = shortened(name, theme.font(), (16 if axis == 2 else 10) * theme.text_px)
        anchor = (float(np.clip(0.5 - away[0], 0, 1)), float(np.clip(0.5 - away[1], 0, 1)))
        least = (high - low) * min(2.8 * theme.text_px / float(np.hypot(*(end - start))), 0.45)
        step = tick_step(least)
        digits = int(np.log10(max(abs(low), abs(high), step) / step)) + 2
        widest = 0.0
        for tick in (np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step).tolist():
            share = (tick - low) / (high - low)
            if 0.06 < share < 0.94 and (tick >= 0 or axis not in self._mesh.lift.unsigned_axes):
                place = start + (end - start) * share
                self._sketch.curve([place, place + 3 * away], Stroke(theme.tint(theme.ink, 0.3), 1))
                self._sketch.text(place + 5 * away, show(tick, digits), theme.faint, anchor=anchor)
                widest = max(widest, metrics.horizontalAdvance(show(tick, digits)) / theme.text_px)
        if axis == 2:
            # A long name is moved to the right, so that the chart's edge does not cut it.
            left = self._sketch.mapping.rect.left() + metrics.horizontalAdvance(name) / 2 + theme.text_px / 2
            self._sketch.text((max(end[0], left), end[1]), name, anchor=(0.5, 1), backed=True)
        else:
            # There is no room for a name beside long numbers, so it goes further below them.
            drop = 1.2 if widest < 2.3 else 2.6
            place = (start + end) / 2 + (2.3 * away[0], drop * np.sign(away[1])) * np.array(theme.text_px)
            self._sketch.text(place, name, anchor=anchor, backed=True)

    def _draw_surface(self, side: int) -> None:
        """Draw the part of the surface on one side of the plane, if there is a surface."""
        part = self._mesh.surface_parts.get(side)
        if part is None:
            return
        theme = self._theme
        camera = self._camera
        painter = self._sketch.painter
        colour = (
            theme.of_class(side) if self._mesh.plane_outlines and not self._regress else theme.tint(theme.ink, 0.45)
        )
        corners = camera.raised(part.facets)
        normals = np.cross(corners, np.roll(corners, -1, axis=1)).sum(axis=1)
        brightness = np.abs(normals @ LIGHT) / (np.linalg.norm(normals, axis=1) + 1e-12)
        brushes = [QColor(mix(colour, "#ffffff", 0.45 * shade / SHADES)) for shade in range(SHADES + 1)]
        for shade, brush in enumerate(brushes):
            brush.setAlphaF((0.36 - 0.17 * shade / SHADES) * (0.5 + camera.rise / 2))
        projected = camera.project(part.facets)
        order = np.argsort(projected[..., 2].mean(axis=1))
        painter.save()
        # Smoothed edges of translucent facets would show as seams.
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(Qt.PenStyle.NoPen)
        shades = np.rint(brightness[order].clip(0, 1) ** 2 * SHADES).astype(int).tolist()
        for facet, shade in zip(projected[order, :, :2].tolist(), shades, strict=True):
            painter.setBrush(brushes[shade])
            painter.drawPolygon([QPointF(x, y) for x, y in facet])
        painter.restore()
        self._draw_curve(0.3, part.wireframe, Stroke(colour, 1 / theme.scale))

    def _draw_plane(self) -> None:
        theme = self._theme
        rise = self._camera.rise
        for level, outline in self._mesh.plane_outlines.items():
            closed = np.vstack([outline, outline[:1]])
            if not level:
                self._sketch.polygon(self._camera.pixels(closed), theme.tint(theme.accent, 0.45), 0.36 * rise)
                self._draw_curve(rise, closed, Stroke(theme.accent, 1.6))
            elif "margins" in self._layers:
                self._draw_curve(0.55 * rise, closed, margin_stroke(theme, 1 if self._regress else level))

    def _draw_points(self, chosen: Indices) -> None:
        theme = self._theme
        problem = self._mesh.problem
        rows = self._rows[chosen]
        projected = self._camera.project(self._mesh.points[rows])
        labels = self._labels[chosen]
        size = 0.85 * point_size(len(self._rows))
        held_out = problem.data.test[rows]
        states = problem.solution.states[rows] if problem.solution else np.zeros(len(rows))
        states = np.where(states == State.MISCLASSIFIED, State.BOUND, states)
        rings_under: dict[State, Marker] = {}
        rings_over: dict[State, Marker] = {}
        for state in (State.BOUND, State.FREE) if "support" in self._layers else ():
            count = int(np.count_nonzero(states == state))
            rings = rings_under if goes_under_points(count) else rings_over
            rings[state] = ring(theme, state, size * 1.45, count)
        for state, marker in rings_under.items():
            self._sketch.markers(projected[states == state, :2], marker)
        for slab in np.array_split(np.argsort(projected[:, 2]), SLABS):
            pixels = projected[slab, :2]
            for label, hollow in set(zip(labels[slab].tolist(), held_out[slab].tolist(), strict=True)):
                alike = (labels[slab] == label) & (held_out[slab] == hollow)
                self._sketch.markers(pixels[alike], point_marker(problem.data, theme, label, size, hollow=hollow))
            for state, marker in rings_over.items():
                self._sketch.markers(pixels[states[slab] == state], marker)

    def _draw_selection(self) -> None:
        theme = self._theme
        points = self._mesh.points[np.intersect1d(self._selected, self._rows)]
        pixels = self._camera.pixels(points)
        if len(points) <= MOST_STEMS:
            self._sketch.segments(self._camera.pixels(_on_the_floor(points)), pixels, Stroke(theme.accent, 1.3))
        size = 2 * point_size(len(self._rows)) + 2
        self._sketch.markers(pixels, Marker("circle", size, stroke=Stroke(theme.accent, 2.4)))


def _on_the_floor(places: Matrix) -> Matrix:
    return np.column_stack([places[:, :2], np.full(len(places), -1.0)])
