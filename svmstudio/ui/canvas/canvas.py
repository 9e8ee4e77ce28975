"""The plot that can be edited: it turns mouse and key events into gestures."""

from collections.abc import Callable
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QResizeEvent,
    QShowEvent,
    QWheelEvent,
)

from svmstudio.analysis.frame import Frame
from svmstudio.analysis.probing import probe_position
from svmstudio.analysis.viewport import Viewport, grid_step, panned, round_decimals, rounded_to, zoomed
from svmstudio.core.arrays import Indices, Matrix, Vector
from svmstudio.core.dataset import LARGEST_VALUE
from svmstudio.project import editing
from svmstudio.ui.canvas import gestures
from svmstudio.ui.canvas.gestures import Gesture
from svmstudio.ui.canvas.plot import Plot
from svmstudio.ui.canvas.styles import point_size
from svmstudio.ui.charts.marks import Marker, Stroke, class_marker
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import ARROWS

Tool = Literal["point", "brush", "erase", "select"]
REACH = 10
DRAG_THRESHOLD = 4
ZOOM_PER_NOTCH = 1.2


class Canvas(Plot):
    pointed = Signal()
    """The cursor, the tool or the active class changed."""
    menu_requested = Signal(QPoint)

    def __init__(self, session: Session) -> None:
        self.session = session
        super().__init__(session.theme)
        self.tool: Tool = "point"
        self.label = 1.0
        """The class that a click adds."""
        self.pointer: Vector | None = None
        self.overlays: list[Callable[[Sketch, Frame], None]] = []
        """Drawn over the picture on screen, and not in exported figures."""
        self.handles: list[Callable[[Canvas, Vector], Gesture | None]] = []
        """Each may claim a press at a pixel. They are also asked on hover, so making a gesture must change nothing."""
        self._gesture: Gesture | None = None
        self._moved = self._shifted = False
        self.setObjectName("canvas")
        self.setMinimumSize(300, 240)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        session.draw_for(self._viewport_of)
        session.refreshed.connect(self._follow)
        session.restyled.connect(self._follow_theme)
        session.change_committed.connect(self._drop_overtaken_gesture)
        self._pressed_on = self._footing()

    def choose(self, tool: Tool | None = None, label: float | None = None) -> None:
        self.tool, self.label = tool or self.tool, label or self.label
        self._point_at(self.pointer)

    def cancel_gesture(self) -> bool:
        """Undo the gesture under way, and return whether there was one."""
        gesture, self._gesture = self._gesture, None
        if gesture:
            gesture.cancel()
            self.redraw()
        return gesture is not None

    def zoom(self, factor: float, pixel: ArrayLike | None = None) -> None:
        centre = self.mapping.rect.center()
        about = self.mapping.to_units((centre.x(), centre.y()) if pixel is None else pixel)[0]
        self.session.navigate(window=zoomed(self.frame.window, factor, about))

    def tidy(self, places: Matrix) -> Matrix:
        """Return places on the grid, or without more digits than a pixel can mean."""
        viewport = self.mapping.viewport
        fine = 10.0 ** np.floor(np.log10(viewport.units_per_pixel))
        step = grid_step(viewport) if self.frame.project.view.snap else fine
        return rounded_to(places, step).clip(-LARGEST_VALUE / 2, LARGEST_VALUE / 2)

    def place_at(self, pixels: ArrayLike) -> Matrix:
        return self.tidy(self.mapping.to_units(pixels))

    def rows_near(self, pixel: Vector, radius: float | None = None) -> Indices:
        """Return the rows within reach of a pixel, nearest first."""
        radius, points = radius or REACH * self.theme.scale, self.frame.positions
        (left, _), (right, _) = self.mapping.to_units([pixel - radius, pixel + radius])
        rows = np.flatnonzero((points[:, 0] >= left) & (points[:, 0] <= right))
        distances = np.hypot(*(self.mapping.to_pixels(points[rows]) - pixel).T)
        return rows[np.argsort(distances, kind="stable")[: np.count_nonzero(distances <= radius)]]

    def intent(self) -> Literal["move", "add", "deselect", "brush", "erase", "select", "pan"]:
        """Return what a press would do where the cursor is."""
        if self.tool == "erase" or (self.tool == "brush" and self.frame.is_editable):
            return self.tool
        if self.pointer is not None and (self._claim(self.pointer) or len(self.rows_near(self.pointer))):
            return "move"
        if self.tool == "select":
            return "select"
        return "deselect" if len(self.frame.selected) else "add" if self.frame.is_editable else "pan"

    def status(self) -> str:
        # In a drag the answer is behind at one moment and level at the next, and the mark would flicker.
        following = self.session.in_gesture and self.frame.model and self.frame.model.solved
        return "Updating…" if following else super().status()

    def draw(self, sketch: Sketch) -> None:
        super().draw(sketch)
        if sketch.vector:
            return
        if not len(self.frame.positions) and self.frame.is_editable:
            regress = self.frame.project.data.task == "regress"
            sketch.message(
                "Click to add a point." + "\nRight-click or Shift-click for the other class." * (not regress)
            )
        if self._gesture:
            self._gesture.draw(sketch)
        if self.pointer is not None:
            self._draw_pointer(sketch, self.pointer)
        for overlay in self.overlays:
            overlay(sketch, self.frame)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pixel = _pixel(event)
        if self._gesture or self.session.in_gesture or not self.mapping.rect.contains(event.position()):
            return
        secondary = event.button() == Qt.MouseButton.RightButton
        under = self.rows_near(pixel)
        if secondary and len(under) and self.tool in ("point", "select"):
            if not np.isin(under, self.frame.selected).any():
                self.session.navigate(selection=(int(self.frame.project.data.ids[under[0]]),))
            self.menu_requested.emit(event.globalPosition().toPoint())
            return
        self._moved, self._pressed_on = False, self._footing()
        self._gesture = self._begin(event, pixel, under, secondary=secondary)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pixel = _pixel(event)
        if self._gesture and event.buttons() == Qt.MouseButton.NoButton:
            # The release went elsewhere, as when a dialog opens in mid-drag.
            self.mouseReleaseEvent(event)
        if self._gesture:
            self._moved = self._moved or bool(np.hypot(*(pixel - self._gesture.start)) >= DRAG_THRESHOLD)
            if self._moved:
                self._gesture.move(pixel)
        self._shifted = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        self._point_at(pixel if self.mapping.rect.contains(event.position()) else None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        gesture, self._gesture = self._gesture, None
        if gesture:
            (gesture.release if self._moved else gesture.click)()
            self._point_at(self.pointer)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not self._gesture:
            notches = float(np.clip(event.angleDelta().y() / 120, -10, 10))
            self.zoom(ZOOM_PER_NOTCH**-notches, _pixel(event))

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self.zoom(float(np.exp(-event.value())), _pixel(event))
            return True
        return bool(super().viewportEvent(event))

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() == QContextMenuEvent.Reason.Keyboard:
            self.menu_requested.emit(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in ARROWS or self._gesture:
            event.ignore()
            return
        direction, rows = np.array(ARROWS[Qt.Key(event.key())]), self.frame.selected
        viewport, far = self.mapping.viewport, event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if not (len(rows) and self.frame.is_editable):
            self.session.navigate(window=panned(self.frame.window, direction * viewport.units_per_pixel * 40))
            return
        step = grid_step(viewport) / (1 if far or self.frame.project.view.snap else 10)
        places = round_decimals(self.frame.positions[rows] + direction * step, viewport)
        self.session.edit("Nudge", lambda project: editing.placed(project, rows, places))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._arranged and self.isVisible():
            self.session.ask()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.session.ask()

    def _begin(self, event: QMouseEvent, pixel: Vector, under: Indices, *, secondary: bool) -> Gesture:
        shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        extend = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier) or (shift and self.tool == "select")
        label = -self.label if secondary or shift else self.label
        if event.button() == Qt.MouseButton.MiddleButton:
            return gestures.Pan(self, pixel)
        if self.tool == "erase":
            return gestures.Erase(self, pixel)
        if self.tool == "brush" and self.frame.is_editable:
            return gestures.Brush(self, pixel, label)
        if claimed := self._claim(pixel):
            return claimed
        if len(under):
            return gestures.DragPoints(self, pixel, under, extend=extend)
        if self.tool == "select" or extend:
            return gestures.BoxSelect(self, pixel, extend=extend)
        return gestures.Pan(self, pixel, lambda: self._click_on_nothing(pixel, label))

    def _claim(self, pixel: Vector) -> Gesture | None:
        probe = probe_position(self.frame)
        if probe is not None and np.hypot(*(self.mapping.to_pixels(probe)[0] - pixel)) <= REACH * self.theme.scale:
            return gestures.DragProbe(self, pixel)
        return next(filter(None, (handle(self, pixel) for handle in self.handles)), None)

    def _click_on_nothing(self, pixel: Vector, label: float) -> None:
        if len(self.frame.selected):
            self.session.navigate(selection=())
        elif self.frame.is_editable:
            self.session.edit("Add point", lambda project: editing.added_at(project, self.place_at(pixel), label))
        else:
            self.session.noticed.emit("Points can be added only where the canvas shows all their features.")

    def _draw_pointer(self, sketch: Sketch, pixel: Vector) -> None:
        intent, theme = self.intent(), self.theme
        label = 1 if self.frame.project.data.task == "regress" else -self.label if self._shifted else self.label
        if intent in ("brush", "erase"):
            colour = theme.of_class(label) if intent == "brush" else theme.faint
            sketch.in_pixels().markers(pixel, Marker("circle", 2 * gestures.BRUSH_RADIUS, stroke=Stroke(colour, 1.5)))
        elif intent == "add" and not self._gesture:
            sketch.painter.setOpacity(0.5)
            sketch.markers(self.place_at(pixel), class_marker(theme, label, point_size(len(self.frame.positions))))
            sketch.painter.setOpacity(1)

    def _point_at(self, pixel: Vector | None) -> None:
        self.pointer, shapes = pixel, Qt.CursorShape
        if self._gesture and self._moved and not isinstance(self._gesture, gestures.PathGesture | gestures.BoxSelect):
            shape = shapes.ClosedHandCursor
        else:
            arrow = dict.fromkeys(("deselect", "pan"), shapes.ArrowCursor)
            shape = {"move": shapes.OpenHandCursor, **arrow}.get(self.intent(), shapes.CrossCursor)
        shape = shapes.ArrowCursor if pixel is None else shape
        if shape != self.viewport().cursor().shape():
            self.viewport().setCursor(shape)
        self.redraw()
        self.pointed.emit()

    def _viewport_of(self, frame: Frame) -> Viewport:
        self.show_frame(frame)
        return self.mapping.viewport

    def _follow(self) -> None:
        if self.session.frame is not self.frame:
            self.show_frame(self.session.frame)
        self.redraw()

    def _follow_theme(self) -> None:
        self.restyle(self.session.theme)
        self.session.ask()

    def _drop_overtaken_gesture(self) -> None:
        """Forget a gesture whose rows or axes a key or an undo has changed under it."""
        if self._footing() != self._pressed_on or (self._moved and self._edits):
            self._gesture = None

    def _footing(self) -> tuple[object, ...]:
        project = self.session.project
        return project.data, project.view.projection, project.view.axes

    @property
    def _edits(self) -> bool:
        return not isinstance(self._gesture, gestures.Pan | gestures.BoxSelect)


def _pixel(event: QMouseEvent | QWheelEvent | QNativeGestureEvent) -> Vector:
    return np.array([event.position().x(), event.position().y()])
