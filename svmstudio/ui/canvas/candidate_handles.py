"""The handles of the user's own lines: one at each end to turn it, one to slide it, and one to set its margin."""

import contextlib

import numpy as np

from svmstudio.analysis.frame import Frame
from svmstudio.analysis.pages.own_line import as_candidate, band_of, line_through
from svmstudio.analysis.viewport import Viewport
from svmstudio.core.arrays import Matrix, Vector
from svmstudio.core.errors import SettingError
from svmstudio.project.machines import binary_project, binary_sides
from svmstudio.project.project import Project
from svmstudio.project.view import Candidate
from svmstudio.ui.canvas.candidates import ends_in_sight, line_colour
from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.canvas.gestures import Gesture
from svmstudio.ui.canvas.session_plot import REACH
from svmstudio.ui.charts.marks import Marker, Stroke
from svmstudio.ui.charts.sketch import Sketch

# A line's handles are its two ends (0 and 1), its middle, and the edge of its band.
MIDDLE = 2
EDGE = 3
# In pixels. Ends that are closer, or a band that is narrower, would not determine the line reliably.
LEAST_SPAN = 12
LEAST_BAND = 1


def attach(canvas: Canvas) -> None:
    handles = LineHandles()
    canvas.handles.append(handles.claim)

    def draw(sketch: Sketch, frame: Frame) -> None:
        # An audience could take the handles for points, so a scene shows them only under the mouse.
        if canvas.pointer is not None or not frame.project.scenes:
            handles.draw(sketch, frame)

    canvas.overlays.append(draw)


def with_line(project: Project, index: int, line: Candidate | None) -> Project:
    """Return the project with this line in place of the one at `index`, or without that one."""
    lines = project.view.candidates
    replacement = (line,) if line else ()
    if line and project.data.is_multiclass:
        # A line is drawn only beside one machine.
        project = project.with_view(machine=binary_sides(project))
    return project.with_view(candidates=lines[:index] + replacement + lines[index + 1 :])


class LineHandles:
    def __init__(self) -> None:
        self.dropped: dict[int, tuple[Candidate, Matrix]] = {}
        """Where each line's ends were last dragged to, so that they stay there."""

    def places(self, frame: Frame, viewport: Viewport, index: int) -> Matrix:
        """Return a line's handles in the axes' units; no rows if it is out of sight."""
        view = frame.project.view
        line = view.candidates[index]
        band = band_of(line, frame.binary.project.data)
        axes = list(view.axes)
        weights = band.weights[axes]
        dropped, ends = self.dropped.get(index, (None, np.empty((0, 2))))
        ends = ends[:, axes]
        if dropped != line or not viewport.holds(ends).all():
            ends = ends_in_sight(weights, band.intercept, viewport)
            if not len(ends):
                return ends
            ends = ends[0] + np.outer((0.2, 0.8), ends[1] - ends[0])
        places = np.vstack([ends, ends.mean(axis=0)])
        if band.has_no_margin:
            return places
        # The step to f = +1 that is perpendicular to the line on the screen.
        slope = weights * viewport.units_per_pixel
        length = float(np.hypot(*slope))
        return np.vstack([places, (ends[1] + places[MIDDLE]) / 2 + slope / length / length * viewport.units_per_pixel])

    def draw(self, sketch: Sketch, frame: Frame) -> None:
        theme = sketch.theme
        for index in _drawn_indices(frame):
            places = self.places(frame, sketch.mapping.viewport, index)
            stroke = Stroke(line_colour(theme, index), 2.2)
            sketch.markers(places[:MIDDLE], Marker("circle", 14, theme.paper, stroke))
            sketch.markers(places[:MIDDLE], Marker("circle", 5, stroke.colour))
            sketch.markers(places[MIDDLE:EDGE], Marker("diamond", 15, theme.paper, stroke))
            sketch.markers(places[EDGE:], Marker("diamond", 11, stroke.colour, Stroke(theme.paper, 1)))

    def claim(self, canvas: Canvas, pixel: Vector) -> Gesture | None:
        nearest = REACH * canvas.theme.scale
        claimed = None
        for index in _drawn_indices(canvas.frame):
            places = self.places(canvas.frame, canvas.mapping.viewport, index)
            for handle, gap in enumerate(np.hypot(*(canvas.mapping.to_pixels(places) - pixel).T).tolist()):
                if gap < nearest:
                    nearest = gap
                    claimed = DragLine(canvas, pixel, self, index, handle, places)
        return claimed


class DragLine(Gesture):
    def __init__(
        self, canvas: Canvas, start: Vector, handles: LineHandles, index: int, handle: int, places: Matrix
    ) -> None:
        super().__init__(canvas, start)
        self._handles = handles
        self._index = index
        self._handle = handle
        self._places = places

    def move(self, pixel: Vector) -> None:
        project = self.session.committed
        mapping = self.canvas.mapping
        target = mapping.to_pixels(self._places[self._handle])[0] + pixel - self.start
        rect = mapping.rect
        ends = self._places[:MIDDLE].copy()
        target = target.clip((rect.left() + 1, rect.top() + 1), (rect.right() - 1, rect.bottom() - 1))
        if self._handle < MIDDLE:
            ends[self._handle] = self.canvas.place_at(target)[0]
        elif self._handle == MIDDLE:
            ends += self.canvas.place_at(target)[0] - self._places[MIDDLE]
        if np.hypot(*np.diff(mapping.to_pixels(ends), axis=0)[0]) < LEAST_SPAN:
            return
        # A line whose coefficients would be too large to keep stays where it was.
        with contextlib.suppress(SettingError):
            ends = ends[:, np.argsort(project.view.axes)]
            line = self._widened_to(project, target) if self._handle == EDGE else self._through(project, ends)
            self._handles.dropped[self._index] = line, ends
            self.session.preview(with_line(project, self._index, line))

    def release(self) -> None:
        self.session.commit(self.session.project, "Set the line's margin" if self._handle == EDGE else "Move line")

    def _through(self, project: Project, ends: Matrix) -> Candidate:
        """Return the line through the ends. One whose band was set keeps that band's width."""
        before = project.view.candidates[self._index]
        line = line_through(ends, binary_project(project).data)
        if before.widened:
            return line
        factor = float(np.hypot(*before.weights) / np.hypot(*line.weights))
        return as_candidate(np.array(line.weights), line.intercept, factor, widened=False)

    def _widened_to(self, project: Project, pixel: Vector) -> Candidate:
        line = project.view.candidates[self._index]
        mapping = self.canvas.mapping
        weights = np.array(line.weights)
        on_axes = weights[list(project.view.axes)]
        level = abs(float(mapping.to_units(pixel)[0] @ on_axes) + line.intercept)
        least = LEAST_BAND * float(np.hypot(*(on_axes * mapping.viewport.units_per_pixel)))
        return as_candidate(weights, line.intercept, 1 / max(level, least), widened=False)


def _drawn_indices(frame: Frame) -> range:
    return range(
        len(frame.project.view.candidates) if frame.layout.shows_features and not frame.shows_whole_model else 0
    )
