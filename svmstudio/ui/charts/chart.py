"""The base of every plot: pyqtgraph's view and two axes, with the contents drawn afresh from present state."""

from collections.abc import Callable, Sequence

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QFrame, QGraphicsItem, QGraphicsView, QSizePolicy

from svmstudio.core.arrays import Vector
from svmstudio.project.view import Extent
from svmstudio.ui.charts.axis import Axis
from svmstudio.ui.charts.header import ChartHeader
from svmstudio.ui.charts.sketch import Mapping, Sketch
from svmstudio.ui.theme import Theme

Ticks = Sequence[tuple[float, str]]
LEFT_MARGIN = 4
BOTTOM_MARGIN = 3


class _ContentsItem(QGraphicsItem):
    def __init__(self, paint: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._paint = paint
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, 32768, 32768)

    def paint(self, painter: QPainter, *_: object) -> None:
        self._paint(painter)


class Chart(pg.GraphicsView):  # type: ignore[misc]
    """Subclasses override `draw`, and call `redraw` when their state changes. Scene and widget pixels coincide."""

    def __init__(self, theme: Theme, name: str, *, axes: bool = True) -> None:
        # A PlotWidget would also build menus and buttons that are never shown, and take several times as long.
        super().__init__()
        self.across = Axis("bottom", theme)
        self.up = Axis("left", theme)
        self.theme = theme
        self._has_axes = axes
        self._vector = False
        self._header = ChartHeader()
        self._axes_set: object = None
        self._other_headers: tuple[ChartHeader, ...] = ()
        self._mapping = Mapping((0, 1, 0, 1), QRectF())
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setAcceptDrops(False)
        self.setMinimumSize(120, 100)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        for axis in (self.across, self.up):
            axis.setVisible(axes)
            self.scene().addItem(axis)
        self._contents = _ContentsItem(self._paint_contents)
        self.scene().addItem(self._contents)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.restyle(theme)

    @property
    def mapping(self) -> Mapping:
        return self._mapping

    @property
    def heading(self) -> str:
        return self._header.heading

    def draw(self, sketch: Sketch) -> None:
        """Draw the contents. They are clipped to the plot."""

    def redraw(self) -> None:
        """Repaint the contents. The axes and the header repaint by themselves when they change."""
        self.viewport().update(self.mapping.rect.toRect())

    def restyle(self, theme: Theme) -> None:
        self.theme = theme
        self.setBackground(theme.paper)
        self.across.restyle(theme)
        self.up.restyle(theme)
        self._lay_out()

    def set_window(self, window: Extent) -> None:
        if window != self._mapping.window:
            self._mapping = Mapping(window, self._mapping.rect)
            self.across.setRange(*window[:2])
            self.up.setRange(*window[2:])
            self.viewport().update()

    def set_axes(self, across: str, up: str, ticks: tuple[Ticks | None, Ticks | None] = (None, None)) -> None:
        """Name the axes, and size them for the window that is set. `ticks` replaces an axis's numbers."""
        axes = self.across, self.up
        scales = [(axis.logarithmic, axis.limits) for axis in axes]
        wanted = across, up, [named if named is None else list(named) for named in ticks], self._mapping.window, scales
        if wanted == self._axes_set:
            return
        self._axes_set = wanted
        for axis, title, named in zip(axes, (across, up), ticks, strict=True):
            axis.title = title
            axis.setTicks(None if named is None else [list(named)])
            axis.make_room()
        self._lay_out()

    def set_header(self, header: ChartHeader) -> None:
        if header != self._header:
            self._header = header
            self._lay_out()

    def units_at(self, position: QPointF) -> Vector:
        point: Vector = self.mapping.to_units((position.x(), position.y()))[0]
        return point

    def render_to(self, painter: QPainter) -> None:
        """Draw the whole chart at its own size, from the painter's origin, as vectors and real text."""
        area = QRectF(0, 0, self.width(), self.height())
        painter.fillRect(area, QColor(self.theme.paper))
        self._vector = True
        try:
            self.scene().render(painter, area, area)
        finally:
            self._vector = False

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.mapping.rect.toRect()
        if not area.contains(event.rect()):
            super().paintEvent(event)
            return
        # Only the contents changed, as in every frame of a drag, so the axes and the header need no painting.
        with QPainter(self.viewport()) as painter:
            painter.fillRect(area, QColor(self.theme.paper))
            self._paint_contents(painter, header=False)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        # pyqtgraph calls this from its own constructor too.
        if "_contents" in self.__dict__:
            self._lay_out()

    # pyqtgraph's own mouse handling is off: it drops quick moves, and its hit tests are slow.
    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _lay_out(self) -> None:
        edge = round(12 * self.theme.scale) if self._has_axes else 3
        top = round(max(header.height(self.theme, self.width()) for header in (self._header, *self._other_headers)))
        side = self.up.maximumWidth() if self.up.isVisible() else 0
        foot = self.across.maximumHeight() if self.across.isVisible() else 0
        left = LEFT_MARGIN + side
        width = max(self.width() - left - edge, 0)
        height = max(self.height() - top - foot - BOTTOM_MARGIN, 0)
        self.up.setGeometry(LEFT_MARGIN, top, side, height)
        self.across.setGeometry(left, top + height, width, foot)
        self._mapping = Mapping(self._mapping.window, QRectF(left, top, width, height))
        self.viewport().update()

    def _paint_contents(self, painter: QPainter, *, header: bool = True) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        mapping = self.mapping
        sketch = Sketch(painter, mapping, self.theme, vector=self._vector)
        if header:
            self._header.draw(sketch, self.width())
        painter.save()
        painter.setClipRect(mapping.rect.toRect(), Qt.ClipOperation.IntersectClip)
        try:
            self.draw(sketch)
        finally:
            painter.restore()
        if self._has_axes:
            painter.setPen(QPen(QColor(self.theme.rule), 1))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(mapping.rect.adjusted(0.5, 0.5, -0.5, -0.5))
