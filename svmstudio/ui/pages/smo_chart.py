"""The base of the charts of SMO's steps."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from svmstudio.analysis.smo.state import SmoState
from svmstudio.core.arrays import Vector
from svmstudio.core.numbers import show, subscript
from svmstudio.ui.charts.chart import Ticks
from svmstudio.ui.charts.marks import Marker, Stroke
from svmstudio.ui.pages.page_chart import StudyChart
from svmstudio.ui.pages.smo_stepper import SmoStepper
from svmstudio.ui.session import Session
from svmstudio.ui.theme import Theme


class SmoChart(StudyChart):
    """Subclasses override `show_state`. A left-button drag calls `drag_to`, and is one gesture of the stepper."""

    def __init__(self, session: Session, stepper: SmoStepper, name: str, *, axes: bool = True) -> None:
        super().__init__(session.theme, name, axes=axes)
        self.session = session
        self.stepper = stepper
        self._is_pressed = False

    @property
    def is_projected(self) -> bool:
        return self.theme.scale > 1

    def show_state(self, state: SmoState) -> None:
        raise NotImplementedError

    def start_drag(self) -> None:
        """Begin a drag."""

    def drag_to(self, place: Vector) -> None:
        """Follow the mouse, which is at this place in the chart's units."""

    def multiplier_name(self, point: int) -> str:
        return self.session.say("μ") + subscript(point)

    def set_small_axes(self, across: str, up: str, ends: tuple[float, float], levels: Ticks | None = None) -> None:
        """Name the axes. On a projector the horizontal one has its name between its two `ends`, to save a line."""
        if not self.is_projected:
            self.set_axes(across, up, (None, levels))
            return
        low, high = ends
        digits = next((digits for digits in range(2, 6) if show(low, digits) != show(high, digits)), 6)
        ticks = [(low, show(low, digits)), ((low + high) / 2, across), (high, show(high, digits))]
        self.set_axes("", up, (ticks if low < high else [(low, f"{across} = {show(low)}")], levels))

    def step(self, across: int, up: int) -> None:
        if across:
            self.stepper.step_by(across)

    def press(self) -> None:
        self.stepper.best_step()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.mapping.rect.contains(event.position()):
            self._is_pressed = True
            self.start_drag()
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._is_pressed:
            self.drag_to(self.units_at(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._is_pressed and not self.stepper.is_playing:
            self.stepper.finish()
        self._is_pressed = False


def start_marker(theme: Theme) -> Marker:
    """Return the mark of the multipliers before a step."""
    return Marker("circle", 9, theme.paper, Stroke(theme.ink, 1.5))


def handle_marker(theme: Theme, *, is_lower: bool = False) -> Marker:
    """Return the mark of the present multipliers. It warns where a drag has lowered L_D."""
    return Marker("circle", 15, theme.bad if is_lower else theme.accent, Stroke(theme.paper, 2))
