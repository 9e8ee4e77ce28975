"""The plot that can be edited: it turns mouse and key events into gestures."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QWheelEvent,
)

from svmstudio.analysis.class_wording import class_name, machine_title
from svmstudio.analysis.frame import Frame
from svmstudio.analysis.probing import probe_position
from svmstudio.analysis.viewport import grid_step, panned, round_decimals
from svmstudio.core.arrays import Indices, Vector
from svmstudio.core.multiclass import Sides
from svmstudio.project import editing
from svmstudio.project.class_looks import listed_classes
from svmstudio.ui.canvas import gestures
from svmstudio.ui.canvas.class_layers import machine_near
from svmstudio.ui.canvas.gestures import Gesture
from svmstudio.ui.canvas.hints import Intent, Tool, how_to_add, mouse_hint
from svmstudio.ui.canvas.session_plot import REACH, SessionPlot
from svmstudio.ui.canvas.styles import point_size
from svmstudio.ui.charts.marks import Marker, Stroke, look_marker
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import ARROWS

DRAG_THRESHOLD = 4
ZOOM_PER_NOTCH = 1.2
PAN_PIXELS_PER_KEY = 40
CURSORS = {
    "show_all": Qt.CursorShape.PointingHandCursor,
    "machine": Qt.CursorShape.PointingHandCursor,
    "handle": Qt.CursorShape.OpenHandCursor,
    "point": Qt.CursorShape.OpenHandCursor,
    "deselect": Qt.CursorShape.ArrowCursor,
    "pan": Qt.CursorShape.ArrowCursor,
}


class Canvas(SessionPlot):
    pointed = Signal()
    """The cursor, the tool or the active class changed."""
    tool_chosen = Signal()
    menu_requested = Signal(QPoint)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.tool: Tool = "point"
        self._class_place = 0
        """The place of the active class among the `listed_classes`."""
        self.pointer: Vector | None = None
        self.overlays: list[Callable[[Sketch, Frame], None]] = []
        """Drawn over the picture on screen, and not in exported figures."""
        self.handles: list[Callable[[Canvas, Vector], Gesture | None]] = []
        """Each may claim a press at a pixel. They are also asked on hover, so making a gesture must change nothing."""
        self._gesture: Gesture | None = None
        self._moved = False
        self._shift_held = False
        self.setObjectName("canvas")
        self.setMinimumSize(300, 240)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        session.change_committed.connect(self._drop_outdated_gesture)
        self._pressed_on = self._data_and_axes()

    @property
    def active_class(self) -> int:
        """The index of the class that a click adds."""
        data = self.session.project.data
        listed = listed_classes(len(data.class_names))
        return listed[min(self._class_place, len(listed) - 1) if data.task == "classify" else 0]

    @property
    def other_class(self) -> int:
        """The class that Shift or the right button adds: the chosen machine's other side, or else the next class."""
        project = self.session.project
        sides = project.view.machine
        active = self.active_class
        if sides and sides.negative is not None and active in sides:
            return sides.negative + sides.positive - active
        return (active + 1) % len(project.data.class_names) if project.data.task == "classify" else active

    def choose(self, tool: Tool | None = None, class_place: int | None = None) -> None:
        self.tool = tool or self.tool
        self._class_place = self._class_place if class_place is None else class_place
        self._point_at(self.pointer)
        self.tool_chosen.emit()

    def cancel_gesture(self) -> bool:
        """Undo the gesture under way, and return whether there was one."""
        gesture = self._gesture
        self._gesture = None
        if gesture:
            gesture.cancel()
            self.session.hold_window(held=False)
            self.redraw()
        return gesture is not None

    def hint(self) -> str:
        """Return what the mouse will do where the cursor is, in words."""
        intent = self.intent()
        points_here = len(self.rows_near(self.pointer)) if intent == "point" and self.pointer is not None else 0
        data = self.frame.project.data
        classes = class_name(data, self.active_class), class_name(data, self.other_class)
        sides = self._machine_at(self.pointer)
        return mouse_hint(self.frame, intent, classes, points_here, machine_title(data, sides) if sides else "")

    def intent(self) -> Intent:
        """Return what a press would do where the cursor is."""
        if self.pointer is not None and self._is_on_show_all(self.pointer):
            return "show_all"
        if not self._grabs_points():
            return self.tool
        if self.pointer is not None and self._handle_gesture(self.pointer):
            return "handle"
        if self.pointer is not None and len(self.rows_near(self.pointer)):
            return "point"
        if self.tool == "select":
            return "select"
        if len(self.frame.selected):
            return "deselect"
        if self._machine_at(self.pointer):
            return "machine"
        return "add" if self.frame.is_editable else "pan"

    def draw(self, sketch: Sketch) -> None:
        super().draw(sketch)
        if sketch.vector:
            return
        if not len(self.frame.positions) and self.frame.is_editable:
            sketch.message(how_to_add(self.frame, self.tool), upper_half=self.frame.is_number_line)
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
        if secondary and len(under) and self._grabs_points():
            if not np.isin(under, self.frame.selected).any():
                self.session.navigate(selection=(int(self.frame.project.data.ids[under[0]]),))
            self.menu_requested.emit(event.globalPosition().toPoint())
            return
        self._moved = False
        self._pressed_on = self._data_and_axes()
        self._gesture = self._begin(event, pixel, under, secondary=secondary)
        self.session.hold_window(held=True)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pixel = _pixel(event)
        if self._gesture and event.buttons() == Qt.MouseButton.NoButton:
            # The release went elsewhere, as when a dialog opens in mid-drag.
            self.mouseReleaseEvent(event)
        if self._gesture:
            self._moved = self._moved or bool(np.hypot(*(pixel - self._gesture.start)) >= DRAG_THRESHOLD)
            if self._moved:
                self._gesture.move(pixel)
        self._shift_held = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        self._point_at(pixel if self.mapping.rect.contains(event.position()) else None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        gesture = self._gesture
        self._gesture = None
        if not gesture:
            return
        if self._moved:
            gesture.release()
        else:
            gesture.click()
        self.session.hold_window(held=False)
        self._point_at(self.pointer)

    def wheelEvent(self, event: QWheelEvent) -> None:
        # A trackpad also reports sideways movement, and the start and end of a touch.
        if not self._gesture and event.angleDelta().y():
            notches = float(np.clip(event.angleDelta().y() / 120, -10, 10))
            self.zoom(ZOOM_PER_NOTCH**-notches, _pixel(event))

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            if not self._gesture:
                # Qt gives a pinch's position in the window, and not in the widget that receives it.
                place = self.viewport().mapFromGlobal(event.globalPosition())
                self.zoom(float(np.exp(-event.value())), np.array([place.x(), place.y()]))
            event.accept()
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
        direction = np.array(ARROWS[Qt.Key(event.key())])
        rows = self.frame.selected
        viewport = self.mapping.viewport
        whole_step = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if not (len(rows) and self.frame.is_editable):
            shift = direction * viewport.units_per_pixel * PAN_PIXELS_PER_KEY
            self.look_at(panned(self.frame.window, shift))
            return
        step = grid_step(viewport) / (1 if whole_step or self.frame.project.view.snap else 10)
        places = round_decimals(self.frame.positions[rows] + direction * step, viewport)
        self.session.edit("Nudge", lambda project: editing.placed(project, rows, places))

    def _begin(self, event: QMouseEvent, pixel: Vector, under: Indices, *, secondary: bool) -> Gesture:
        shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        extend = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier) or (shift and self.tool == "select")
        class_index = self.other_class if secondary or shift else self.active_class
        if event.button() == Qt.MouseButton.MiddleButton:
            return gestures.Pan(self, pixel)
        if secondary and event.modifiers() & Qt.KeyboardModifier.MetaModifier:
            # This is how a Mac's Control-click arrives. It selects, as Ctrl-click does elsewhere.
            return gestures.BoxSelect(self, pixel, extend=True)
        if self._is_on_show_all(pixel):
            return gestures.Pan(self, pixel, lambda: self.session.navigate(window=None))
        if self.tool == "erase":
            return gestures.Erase(self, pixel)
        if self.tool == "brush" and self.frame.is_editable:
            return gestures.Brush(self, pixel, class_index)
        if claimed := self._handle_gesture(pixel):
            return claimed
        if len(under):
            return gestures.DragPoints(self, pixel, under, extend=extend)
        if self.tool == "select" or extend:
            return gestures.BoxSelect(self, pixel, extend=extend)
        return gestures.Pan(self, pixel, lambda: self._click_on_nothing(pixel, class_index))

    def _grabs_points(self) -> bool:
        """Return whether a press on a point goes to that point. Where the brush cannot spray, it does."""
        return self.tool != "erase" and not (self.tool == "brush" and self.frame.is_editable)

    def _is_on_show_all(self, pixel: Vector) -> bool:
        """Return whether the pixel is on the count of the points that are out of view, and on no point."""
        return self.out_of_view_box.contains(*pixel) and not len(self.rows_near(pixel))

    def _handle_gesture(self, pixel: Vector) -> Gesture | None:
        """Return the gesture of the probe or of a handle that is at this pixel."""
        probe = probe_position(self.frame)
        if probe is not None and np.hypot(*(self.mapping.to_pixels(probe)[0] - pixel)) <= REACH * self.theme.scale:
            return gestures.DragProbe(self, pixel)
        return next(filter(None, (handle(self, pixel) for handle in self.handles)), None)

    def _machine_at(self, pixel: Vector | None) -> Sides | None:
        return None if pixel is None else machine_near(self.frame, self.mapping, pixel)

    def _click_on_nothing(self, pixel: Vector, class_index: int) -> None:
        if len(self.frame.selected):
            self.session.navigate(selection=())
        elif sides := self._machine_at(pixel):
            self.session.choose_machine(sides)
        elif self.frame.is_editable:
            place = self.place_at(pixel)
            self.session.edit("Add point", lambda project: editing.added_at(project, place, class_index))
        else:
            self.session.noticed.emit("Points can be added only where the canvas shows all their features.")

    def _draw_pointer(self, sketch: Sketch, pixel: Vector) -> None:
        intent = self.intent()
        theme = self.theme
        look = self.frame.project.looks[self.other_class if self._shift_held else self.active_class]
        if intent in ("brush", "erase"):
            colour = theme.of_look(look) if intent == "brush" else theme.faint
            sketch.in_pixels().markers(pixel, Marker("circle", 2 * gestures.BRUSH_RADIUS, stroke=Stroke(colour, 1.5)))
        elif intent == "add" and not self._gesture:
            sketch.painter.setOpacity(0.5)
            sketch.markers(self.place_at(pixel), look_marker(theme, look, point_size(len(self.frame.positions))))
            sketch.painter.setOpacity(1)

    def _point_at(self, pixel: Vector | None) -> None:
        self.pointer = pixel
        shape = self._cursor_shape()
        if shape != self.viewport().cursor().shape():
            self.viewport().setCursor(shape)
        self.redraw()
        self.pointed.emit()

    def _cursor_shape(self) -> Qt.CursorShape:
        if self.pointer is None:
            return Qt.CursorShape.ArrowCursor
        if self._gesture and self._moved and self._gesture.grabs:
            return Qt.CursorShape.ClosedHandCursor
        intent = self.intent()
        if intent == "point" and not self.frame.is_editable:
            return Qt.CursorShape.PointingHandCursor
        return CURSORS.get(intent, Qt.CursorShape.CrossCursor)

    def _drop_outdated_gesture(self) -> None:
        """Forget a gesture if a key or an undo has changed its rows or axes, or has ended its edit."""
        edit_ended = self._gesture and self._moved and self._gesture.edits
        if self._gesture and (edit_ended or self._data_and_axes() != self._pressed_on):
            self._gesture = None
            self.session.hold_window(held=False)

    def _data_and_axes(self) -> tuple[object, ...]:
        project = self.session.project
        return project.data, project.view.projection, project.view.axes


def _pixel(event: QMouseEvent | QWheelEvent) -> Vector:
    return np.array([event.position().x(), event.position().y()])
