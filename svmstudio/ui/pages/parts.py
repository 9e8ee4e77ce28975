"""What the pages have in common."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent
from PySide6.QtWidgets import QScrollArea, QVBoxLayout, QWidget

from svmstudio.ui.charts.chart import Chart
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.session import Session

UPDATING = "Updating…"


class PageChart(Chart):
    """Subclasses override `draw_contents`, over which the marks for being behind are drawn."""

    mark_at = 1
    """The top corner that says when the chart is behind: 0 for the left, 1 for the right."""
    updating = False
    """What is drawn is behind the latest edit, and will catch up by itself."""
    faded = False
    """What is drawn is out of date, until the user asks for it again."""

    def sizeHint(self) -> QSize:
        # It takes the room that is left. Asking for more would make the page scroll.
        return QSize(self.minimumSize())

    def draw_contents(self, sketch: Sketch) -> None:
        raise NotImplementedError

    def draw(self, sketch: Sketch) -> None:
        self.draw_contents(sketch)
        if self.updating:
            corner = sketch.mapping.window[self.mark_at], sketch.mapping.window[3]
            sketch.text(corner, UPDATING, self.theme.warning, anchor=(self.mark_at, 0), backed=True)
        if self.faded:
            veil = QColor(self.theme.paper)
            veil.setAlphaF(0.68)
            sketch.painter.fillRect(sketch.mapping.rect, veil)


class SessionChart(PageChart):
    """A chart of the session's model."""

    def __init__(self, session: Session, name: str, *, axes: bool = False) -> None:
        self.session = session
        super().__init__(session.theme, name, axes=axes)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def select(self, point: int | None, event: QMouseEvent) -> None:
        """Select a clicked point, or nothing. With Ctrl or Shift, add it to the selection or take it out."""
        chosen = set() if point is None else {point}
        if event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier):
            chosen ^= set(self.session.project.view.selection)
        self.session.navigate(selection=tuple(sorted(chosen)))


def is_updating(session: Session) -> bool:
    """Return whether a solution on show may be behind. That holds all through a drag of points, or it would flicker."""
    then = session.committed
    now = session.project
    dragged = then.data is not now.data or then.settings is not now.settings
    return session.frame.solution is not None and (session.frame.is_behind or dragged)


def scrolling_column(page: QWidget) -> QVBoxLayout:
    """Fill a page with a column that scrolls where there is too little room."""
    area = QScrollArea(widgetResizable=True)
    body = QWidget()
    outer = QVBoxLayout(page)
    column = QVBoxLayout(body)
    for layout, top in ((outer, 0), (column, 4)):
        layout.setContentsMargins(0, top, 0, 0)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(body)
    outer.addWidget(area)
    return column
