"""The bases of the pages' charts."""

from PySide6.QtCore import QEvent, QPointF, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent

from svmstudio.ui.charts.chart import Chart
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.session import Session
from svmstudio.ui.theme import Theme
from svmstudio.ui.widgets import ARROWS

UPDATING = "Updating…"
OUTSIDE = QPointF(-1, -1)
"""A pixel that is in no cell."""
PRESS_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)


class PageChart(Chart):
    """A chart that can mark its contents as updating or out of date. Subclasses override `draw_contents`."""

    updating_corner = 1
    """The top corner in which "Updating…" is written: 0 for the left, 1 for the right."""
    updating = False
    """What is drawn is behind the latest edit, and will catch up by itself."""
    faded = False
    """What is drawn is out of date, until the user asks for it again."""
    contents_height: float | None = None
    """In text heights, for a chart that is just as tall as its header and its contents need."""

    def sizeHint(self) -> QSize:
        # It takes the room that is left. Asking for more would make the page scroll.
        return QSize(self.minimumSize())

    def draw_contents(self, sketch: Sketch) -> None:
        raise NotImplementedError

    def draw(self, sketch: Sketch) -> None:
        self.draw_contents(sketch)
        if self.updating:
            corner = sketch.mapping.window[self.updating_corner], sketch.mapping.window[3]
            sketch.text(corner, UPDATING, self.theme.warning, anchor=(self.updating_corner, 0), backed=True)
        if self.faded:
            veil = QColor(self.theme.paper)
            veil.setAlphaF(0.68)
            sketch.painter.fillRect(sketch.mapping.rect, veil)

    def _lay_out(self) -> None:
        if self.contents_height:
            header_height = self._header.height(self.theme, self.width())
            self.setFixedHeight(round(header_height + self.contents_height * self.theme.text_px))
        super()._lay_out()


class SessionChart(PageChart):
    """A chart of the session's model, in which points can be selected."""

    def __init__(self, session: Session, name: str, *, axes: bool = False) -> None:
        self.session = session
        super().__init__(session.theme, name, axes=axes)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def select(self, point: int | None, event: QMouseEvent) -> None:
        select_clicked(self.session, point, event)


def select_clicked(session: Session, point: int | None, event: QMouseEvent) -> None:
    """Select a clicked point, or nothing. With Ctrl or Shift, add it to the selection or take it out."""
    chosen = set() if point is None else {point}
    if event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier):
        chosen ^= set(session.project.view.selection)
    session.navigate(selection=tuple(sorted(chosen)))


class StudyChart(PageChart):
    """A chart of a study. It takes the arrow keys, Enter and Space."""

    def __init__(self, theme: Theme, name: str, *, axes: bool = True) -> None:
        super().__init__(theme, name, axes=axes)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def step(self, across: int, up: int) -> None:
        """Handle an arrow key. Each argument is −1, 0 or 1."""

    def press(self) -> None:
        """Handle Enter or Space."""

    def event(self, event: QEvent) -> bool:
        # Elsewhere in the window the arrows nudge the selected points.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride and event.key() in ARROWS:
            event.accept()
            return True
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self.redraw()
        return bool(super().event(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS:
            self.step(*ARROWS[Qt.Key(event.key())])
        elif event.key() in PRESS_KEYS:
            self.press()
        else:
            event.ignore()


class CellChart(StudyChart):
    """A chart of cells. The pointer or the arrow keys point at one, and a click or Enter is a `press` on it."""

    def __init__(self, theme: Theme, name: str, *, axes: bool = True) -> None:
        super().__init__(theme, name, axes=axes)
        self.setMouseTracking(True)

    def hover(self, pixel: QPointF) -> None:
        """Point at the cell at this pixel, or at none if there is none."""
        raise NotImplementedError

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.hover(event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.hover(event.position())
        if event.button() == Qt.MouseButton.LeftButton:
            self.press()

    def leaveEvent(self, event: QEvent) -> None:
        self.hover(OUTSIDE)
