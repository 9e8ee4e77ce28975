"""What happens between a press and its release. One gesture is one undo step."""

from collections.abc import Callable

import numpy as np

from svmstudio.analysis.viewport import panned, round_decimals
from svmstudio.core.arrays import Indices, Matrix, Vector
from svmstudio.project import editing
from svmstudio.ui.canvas.session_plot import SessionPlot
from svmstudio.ui.charts.marks import Stroke
from svmstudio.ui.charts.sketch import Sketch

BRUSH_RADIUS = 22
BRUSH_SPACING = 11


class Gesture:
    """Positions are the widget's pixels. `move` is called only after the mouse has passed the drag threshold."""

    edits = True
    """Whether it previews changes to the project."""
    grabs = True
    """Whether the cursor becomes a closed hand."""

    def __init__(self, canvas: SessionPlot, start: Vector) -> None:
        self.canvas = canvas
        self.session = canvas.session
        self.start = start

    def move(self, pixel: Vector) -> None:
        """Follow the mouse."""

    def click(self) -> None:
        """End a gesture in which the mouse did not move."""

    def release(self) -> None:
        """End a gesture in which the mouse moved."""

    def cancel(self) -> None:
        self.session.abandon()

    def draw(self, sketch: Sketch) -> None:
        """Draw over the picture."""


class Pan(Gesture):
    """Dragging moves the view. A click does whatever the tool does on empty canvas."""

    edits = False

    def __init__(self, canvas: SessionPlot, start: Vector, on_click: Callable[[], object] | None = None) -> None:
        super().__init__(canvas, start)
        self._on_click = on_click
        self._window = canvas.frame.window
        self._units = canvas.mapping.viewport.units_per_pixel * (-1, 1)

    def move(self, pixel: Vector) -> None:
        self.canvas.look_at(panned(self._window, (pixel - self.start) * self._units))

    def click(self) -> None:
        if self._on_click:
            self._on_click()

    def cancel(self) -> None:
        self.session.navigate(window=self._window)


class DragPoints(Gesture):
    """Drags the point pressed, with the rest of the selection if it is part of that. A click selects."""

    def __init__(self, canvas: SessionPlot, start: Vector, under: Indices, *, extend: bool) -> None:
        super().__init__(canvas, start)
        frame = canvas.frame
        chosen = np.flatnonzero(np.isin(under, frame.selected))
        self._row = int(under[chosen[0] if len(chosen) else 0])
        self._rows = frame.selected if len(chosen) else under[:1]
        # Clicking again on a pile of points steps through them.
        self._next = int(under[(chosen[0] + 1) % len(under)]) if len(chosen) and not extend else self._row
        self._extend = extend
        self._places = frame.positions
        self._grabbed = canvas.mapping.to_units(start)[0]

    def move(self, pixel: Vector) -> None:
        if not self.canvas.frame.is_editable:
            return
        target = self._places[self._row] + self.canvas.mapping.to_units(pixel)[0] - self._grabbed
        offsets = self._places[self._rows] - self._places[self._row]
        places = round_decimals(self.canvas.rounded(target[None]) + offsets, self.canvas.mapping.viewport)
        self.session.preview(editing.placed(self.session.committed, self._rows, places))

    def click(self) -> None:
        project = self.session.project
        point = int(project.data.ids[self._next])
        if self.canvas.frame.smo:
            self.session.navigate(selection=project.view.smo_display.picking(project.view.selection, point))
            return
        selection = set(project.view.selection) ^ {point} if self._extend else {point}
        self.session.navigate(selection=tuple(sorted(selection)))

    def release(self) -> None:
        if self.session.in_gesture:
            self.session.commit(self.session.project, "Move points" if len(self._rows) > 1 else "Move point")
        else:
            self.session.noticed.emit("Points can be moved only where the canvas shows all their features.")


class DragProbe(Gesture):
    def move(self, pixel: Vector) -> None:
        project = self.session.committed
        features = editing.features_at(project, self.canvas.place_at(pixel))
        self.session.preview(project.with_view(probe=tuple(features[0].tolist())))

    def release(self) -> None:
        self.session.commit(self.session.project, "Move probe")


class PathGesture(Gesture):
    """A stroke that acts at even steps along its path, however fast the mouse moves."""

    grabs = False
    undo_text = ""

    def __init__(self, canvas: SessionPlot, start: Vector) -> None:
        super().__init__(canvas, start)
        self._last = start
        self._radius = BRUSH_RADIUS * canvas.theme.scale
        self.act(start[None])

    def act(self, pixels: Matrix) -> None:
        raise NotImplementedError

    def move(self, pixel: Vector) -> None:
        distance = float(np.hypot(*(pixel - self._last)))
        if steps := int(distance / BRUSH_SPACING):
            path = self._last + np.outer(np.arange(1, steps + 1) * BRUSH_SPACING / distance, pixel - self._last)
            self._last = path[-1]
            self.act(path)

    def release(self) -> None:
        self.session.commit(self.session.project, self.undo_text)

    click = release


class Brush(PathGesture):
    undo_text = "Brush points"

    def __init__(self, canvas: SessionPlot, start: Vector, class_index: int) -> None:
        self._class_index = class_index
        self._random = np.random.default_rng(len(canvas.frame.positions))
        super().__init__(canvas, start)

    def act(self, pixels: Matrix) -> None:
        radius, angle = self._random.random((2, len(pixels)))
        spray = self._radius * np.sqrt(radius) * np.array([np.cos(2 * np.pi * angle), np.sin(2 * np.pi * angle)])
        places = self.canvas.place_at(pixels + spray.T)
        if self.session.project.view.snap:
            taken = {tuple(place) for place in self.canvas.frame.positions.tolist()}
            places = np.array(sorted({tuple(place) for place in places.tolist()} - taken)).reshape(-1, 2)
        self.session.preview(editing.added_at(self.session.project, places, self._class_index))


class Erase(PathGesture):
    undo_text = "Erase points"

    def act(self, pixels: Matrix) -> None:
        rows = np.unique(np.concatenate([self.canvas.rows_near(pixel, self._radius) for pixel in pixels]))
        if len(rows):
            self.session.preview(editing.deleted(self.session.project, rows))


class BoxSelect(Gesture):
    edits = False
    grabs = False

    def __init__(self, canvas: SessionPlot, start: Vector, *, extend: bool) -> None:
        super().__init__(canvas, start)
        self._end = start
        self._before = self.session.project.view.selection
        self._kept = self._before if extend else ()

    def move(self, pixel: Vector) -> None:
        self._end = pixel
        pixels = self.canvas.mapping.to_pixels(self.canvas.frame.positions)
        inside = np.all((pixels >= np.minimum(self.start, pixel)) & (pixels <= np.maximum(self.start, pixel)), axis=1)
        self.session.navigate(selection=tuple(sorted({*self._kept, *self.session.project.data.ids[inside].tolist()})))

    def click(self) -> None:
        self.session.navigate(selection=self._kept)

    def cancel(self) -> None:
        self.session.navigate(selection=self._before)

    def draw(self, sketch: Sketch) -> None:
        x0, y0 = self.start
        x1, y1 = self._end
        pixels = sketch.in_pixels()
        corners = [(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0)]
        pixels.polygon(corners, sketch.theme.accent, 0.1)
        pixels.curve(corners, Stroke(sketch.theme.accent, 1))
