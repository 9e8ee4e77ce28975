"""The 3-D view: it turns with the mouse and the arrow keys, and a click selects."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QResizeEvent

from svmstudio.analysis.pages.lift_mesh import LiftMesh
from svmstudio.analysis.pages.sampling import some_rows
from svmstudio.analysis.wording import class_title, novelty_text
from svmstudio.project.view import View
from svmstudio.ui.canvas.canvas import DRAG_THRESHOLD
from svmstudio.ui.canvas.session_plot import REACH
from svmstudio.ui.canvas.styles import margin_stroke
from svmstudio.ui.charts.header import ChartHeader, LegendKey
from svmstudio.ui.charts.marks import Stroke, class_marker
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.pages.lift_camera import Camera
from svmstudio.ui.pages.lift_painter import LiftPainter
from svmstudio.ui.pages.page_chart import SessionChart
from svmstudio.ui.pages.point_marks import point_marker
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import ARROWS, tooltip

MOST_POINTS = 1500
DEGREES_PER_PIXEL = 0.45
DEGREES_PER_KEY = 5


class LiftChart(SessionChart):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "The lifted points and the plane, in three dimensions")
        self.setToolTip(
            tooltip("Drag or use the arrow keys to turn the view; Home resets it. Click a point to select it.")
        )
        self.viewport().setCursor(Qt.CursorShape.OpenHandCursor)
        self.mesh: LiftMesh | None = None
        self.rise = 1.0
        self._message = ""
        self._rows = np.arange(0)
        self._selected = np.arange(0)
        self._press_position: QPointF | None = None
        self._dragged_angles: tuple[float, float] | None = None
        """The camera's angles during a drag."""

    @property
    def camera(self) -> Camera:
        angles = self._dragged_angles or _turned(self.session.project.view.camera, 0, 0)
        return Camera(angles, self.rise, self.mapping.rect, self.theme.text_px)

    def show_mesh(self, mesh: LiftMesh | None, message: str) -> None:
        self.mesh = mesh
        self._message = message
        if mesh:
            data = mesh.problem.data
            self._selected = data.rows_of(self.session.project.view.selection)
            self._rows = some_rows(len(data), MOST_POINTS, self._selected)
        self.set_header(self._header_of(mesh) if mesh else ChartHeader())
        self.redraw()

    def draw_contents(self, sketch: Sketch) -> None:
        if self.mesh:
            layers = self.session.project.view.layers
            LiftPainter(sketch, self.mesh, self.camera, self._rows, self._selected, layers).draw()
        else:
            sketch.message(self._message)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        # pyqtgraph resizes the widget before the constructor has set `mesh`.
        if self.__dict__.get("mesh"):
            self.show_mesh(self.mesh, self._message)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._press_position = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._press_position is None:
            return
        shift = event.position() - self._press_position
        if self._dragged_angles or shift.manhattanLength() >= DRAG_THRESHOLD:
            # The project is changed only on release, so that the rest of the window is not redrawn at every step.
            shift *= DEGREES_PER_PIXEL
            self._dragged_angles = _turned(self.session.project.view.camera, shift.x(), shift.y())
            self.redraw()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed = self._press_position
        turned = self._dragged_angles
        self._press_position = None
        self._dragged_angles = None
        if turned:
            self.session.navigate(camera=turned)
        elif pressed is not None and self.mesh and len(self._rows):
            distances = np.hypot(*(self.camera.pixels(self.mesh.points[self._rows]) - pressed.toTuple()).T)
            nearest = np.nan_to_num(distances, nan=np.inf).argmin()
            point = int(self.mesh.problem.data.ids[self._rows[nearest]])
            self.select(point if distances[nearest] <= REACH * self.theme.scale else None, event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS:
            right, up = ARROWS[Qt.Key(event.key())]
            angles = _turned(self.session.project.view.camera, right * DEGREES_PER_KEY, up * DEGREES_PER_KEY)
            self.session.navigate(camera=angles)
        elif event.key() == Qt.Key.Key_Home:
            self.session.navigate(camera=View.camera)
        elif event.key() == Qt.Key.Key_Escape and self._press_position is not None:
            self._press_position = None
            self._dragged_angles = None
            self.redraw()
        else:
            event.ignore()

    def _header_of(self, mesh: LiftMesh) -> ChartHeader:
        data = mesh.problem.data
        theme = self.theme
        regress = mesh.problem.data.task == "regress"
        keys = [] if regress else [LegendKey(class_title(data, y), class_marker(theme, y)) for y in (1, -1)]
        if data.task == "novelty":
            keys = [LegendKey(novelty_text(sign), point_marker(data, theme, sign)) for sign in (1, -1)]
        if mesh.lift.plane is not None:
            keys.append(LegendKey("plane y = f" if regress else "plane f = 0", Stroke(theme.accent, 1.6)))
        if mesh.lift.plane is not None and data.task != "novelty" and "margins" in self.session.project.view.layers:
            keys.append(LegendKey("tube ± ε" if regress else "f = ±1", margin_stroke(theme, 1)))
        is_sample = len(self._rows) < len(data)
        sampled = f"A random {len(self._rows):,} of the {len(data):,} points." if is_sample else ""
        return ChartHeader(mesh.lift.title, sampled, tuple(keys))


def _turned(angles: tuple[float, float], right: float, up: float) -> tuple[float, float]:
    """Return the camera after a turn. It stays above the floor."""
    return (angles[0] + right + 180) % 360 - 180, min(max(angles[1] + up, 0.0), 90.0)
