"""L_D's contours: over the box of a pair, and over the feasible region of three multipliers."""

import numpy as np

from svmstudio.analysis.smo.dual_plane import DualPlane
from svmstudio.analysis.smo.segment import landing, shown_span
from svmstudio.analysis.smo.state import ShownStep, SmoState
from svmstudio.core.arrays import Matrix, Vector
from svmstudio.core.numbers import show
from svmstudio.ui.canvas.labels import clearest_place
from svmstudio.ui.charts.header import ChartHeader, LegendKey
from svmstudio.ui.charts.marks import DOTTED, Marker, Stroke
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.pages.smo_chart import SmoChart, handle_marker, start_marker
from svmstudio.ui.pages.smo_stepper import SmoStepper
from svmstudio.ui.session import Session

PADDING = 0.08
MOST_ARROWS = 25
# An arrow shorter than this many pixels would be all head.
SHORTEST_ARROW = 14


class PlaneChart(SmoChart):
    """Draws a `DualPlane`."""

    def __init__(self, session: Session, stepper: SmoStepper, name: str) -> None:
        super().__init__(session, stepper, name)
        self.plane: DualPlane | None = None
        self._feasible: Matrix = np.empty((0, 2))
        """The corners of the feasible region, or the two ends of the feasible segment."""
        self._contours: list[tuple[float, Matrix]] = []

    def show_plane(self, plane: DualPlane, extent: Vector) -> None:
        self.plane = plane
        corner = -PADDING * extent
        far_corner = (1 + PADDING) * extent
        self._feasible = plane.region(far_corner)
        self._contours = plane.contours(corner, far_corner)
        self.set_window((corner[0], far_corner[0], corner[1], far_corner[1]))
        self.redraw()

    def draw_plane(self, sketch: Sketch, plane: DualPlane) -> None:
        theme = self.theme
        _, right, _, top = sketch.mapping.window
        across, up = np.minimum(plane.bounds[:2], (2 * right, 2 * top))
        box = [(0, 0), (across, 0), (across, up), (0, up), (0, 0)]
        is_region = len(plane.ids) == 3
        if len(self._feasible):
            sketch.polygon(self._feasible if is_region else box, theme.accent, 0.13 if is_region else 0.06)
        for index, (_, curve) in enumerate(self._contours):
            sketch.curve(curve, Stroke(theme.tint(theme.ink, 0.5 - 0.035 * index), 1))
        sketch.curve(box, Stroke(theme.faint, 1.2))
        outline = np.vstack([self._feasible, self._feasible[:1]]) if is_region else self._feasible
        sketch.curve(outline, Stroke(theme.accent, 1.6 if is_region else 2.6))

    def label_contours(self, sketch: Sketch, taken: Matrix) -> None:
        taken = sketch.mapping.to_pixels(taken)
        for level, curve in self._contours[1::2]:
            place = clearest_place(sketch, curve, taken)
            if len(place):
                sketch.in_pixels().text(place, show(level, self._level_digits()), self.theme.faint, backed=True)
                taken = np.vstack([taken, place])

    def draw_move(self, sketch: Sketch, start: Vector, end: Vector) -> None:
        stroke = Stroke(self.theme.ink, 2)
        tail, tip = sketch.mapping.to_pixels([start, end])
        length = float(np.hypot(*(tip - tail)))
        if length > SHORTEST_ARROW * self.theme.scale:
            # The head stops short of the marker at its end.
            sketch.in_pixels().arrow(tail, tip - (tip - tail) / length * 6 * self.theme.scale, stroke)

    def _level_digits(self) -> int:
        levels = [level for level, _ in self._contours]
        enough = (digits for digits in range(3, 9) if len({show(level, digits) for level in levels}) == len(levels))
        return next(enough, 9)


class BoxChart(PlaneChart):
    """The box of the step's pair, with the segment that Σμy = 0 leaves. Dragging on it takes a step."""

    def __init__(self, session: Session, stepper: SmoStepper) -> None:
        super().__init__(session, stepper, "The pair's box and segment")
        self._step: ShownStep | None = None

    def show_state(self, state: SmoState) -> None:
        self._step = state.step
        if step := state.step:
            plane = DualPlane.of_two(step.ids, step.pair, step.objective)
            wanted = np.array([step.pair.multipliers_at(place) for place in shown_span(step.pair)])
            extent = plane.extent(wanted)
            self.show_plane(plane, extent)
            across, up = map(self.multiplier_name, step.ids)
            self.set_small_axes(across, up, (0, float(extent[0])))

    def start_drag(self) -> None:
        self.stepper.start_drag()

    def drag_to(self, place: Vector) -> None:
        if not (step := self.stepper.dragged):
            return
        pair = step.pair
        start = np.array([pair.i.mu, pair.j.mu])
        direction = np.array([-pair.i.label * pair.j.label, 1.0])
        weighted = direction / self.mapping.viewport.units_per_pixel**2
        self.stepper.drag(landing(pair, pair.j.mu + float((place - start) @ weighted / (direction @ weighted))))

    def draw_contents(self, sketch: Sketch) -> None:
        if not (self.plane and (step := self._step)):
            return
        self.draw_plane(sketch, self.plane)
        self._name_segment(sketch, step)
        before = self.plane.mu
        after = before if step.mu_j is None else np.array(step.pair.multipliers_at(step.mu_j))
        self.draw_move(sketch, before, after)
        sketch.markers(before, start_marker(self.theme))
        is_lower = step.mu_j is not None and step.pair.gain(step.mu_j) < 0
        sketch.markers(after, handle_marker(self.theme, is_lower=is_lower))

    def _name_segment(self, sketch: Sketch, step: ShownStep) -> None:
        """Write the constraint in the corner that is farthest from the segment."""
        left, right, bottom, top = sketch.mapping.window
        pair = step.pair
        sign = pair.i.label * pair.j.label
        corners = {(0, 0): (left, top), (1, 0): (right, top), (0, 1): (left, bottom), (1, 1): (right, bottom)}
        # Rounded, so that the first of two equally distant corners is always taken.
        distances = {
            anchor: round(abs(across - pair.i.mu + sign * (up - pair.j.mu)) / (right - left), 6)
            for anchor, (across, up) in corners.items()
        }
        anchor = max(distances, key=distances.__getitem__)
        sketch.text(corners[anchor], self.session.say("Σμy = 0"), self.theme.accent, anchor=anchor, backed=True)


class DualChart(PlaneChart):
    """The dual of two or three multipliers, with the path that the steps have taken."""

    def __init__(self, session: Session, stepper: SmoStepper) -> None:
        super().__init__(session, stepper, "The dual's contours over the feasible region")

    def show_state(self, state: SmoState) -> None:
        if not (plane := state.plane):
            return
        theme = self.theme
        names = [self.multiplier_name(point) for point in plane.ids]
        heading = f"Lᴅ over {names[0]} and {names[1]}"
        if len(names) == 3:
            heading += f", with {names[2]} from {self.session.say('Σμy = 0')}"
        is_slice = self.session.frame.shown.project.data.training_count > len(names)
        keys = [LegendKey("feasible", Stroke(theme.accent, 2)), LegendKey("path", Stroke(theme.ink, 2))]
        if is_slice:
            keys.append(LegendKey("path while others moved", self._earlier_stroke()))
        warning = "The other multipliers are fixed. Click three points to choose." if is_slice else ""
        self.set_header(ChartHeader(heading, warning, tuple(keys)))
        self.show_plane(plane, plane.extent())
        self.set_axes(names[0], names[1])

    def draw_contents(self, sketch: Sketch) -> None:
        if not (plane := self.plane):
            return
        theme = self.theme
        self.draw_plane(sketch, plane)
        self.label_contours(sketch, plane.path[-MOST_ARROWS:])
        sketch.curve(plane.earlier_path, self._earlier_stroke())
        sketch.curve(plane.path, Stroke(theme.ink, 2))
        for start, end in zip(plane.path[:MOST_ARROWS], plane.path[1:], strict=False):
            self.draw_move(sketch, start, end)
        sketch.markers(plane.path[:MOST_ARROWS], Marker("circle", 6, theme.ink))
        sketch.markers(plane.mu[:2], handle_marker(theme))

    def _earlier_stroke(self) -> Stroke:
        return Stroke(self.theme.faint, 1.8, DOTTED)
