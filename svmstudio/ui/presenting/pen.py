"""A pen that draws over the canvas, the views and the caption. Its ink is no part of the project."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, QRect, Qt
from PySide6.QtGui import (
    QColor,
    QCursor,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QRegion,
)
from PySide6.QtWidgets import QAbstractButton, QWidget

from svmstudio.core.arrays import Vector
from svmstudio.ui.presenting.control_strip import ControlStrip
from svmstudio.ui.window import Window

INK_WIDTH = 2.8
CURSOR_WIDTH = 7


@dataclass
class InkStroke:
    points: list[Vector]
    is_on_plot: bool
    """Then its points are in the axes' units, so that it stays with the data through a zoom. Others are in pixels."""


class Pen(QWidget):
    """A clear sheet over the window. It takes the mouse while the pen is on, and is hidden while it has no use."""

    def __init__(self, window: Window) -> None:
        centre = window.centralWidget()
        assert centre
        super().__init__(centre)
        self._centre = centre
        self._window = window
        self._session = window.session
        self.is_on = False
        self._ink: dict[object, list[InkStroke]] = {}
        """The strokes of each scene and view that has been drawn on."""
        self._stroke: InkStroke | None = None
        self.setAccessibleName("Pen")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.hide()
        self._session.changed.connect(self._follow)
        self._session.restyled.connect(self._follow)
        self._session.opened.connect(self._ink.clear)
        window.canvas.tool_chosen.connect(self.put_down)

    @property
    def strokes(self) -> list[InkStroke]:
        """The ink that is on show."""
        return self._ink.get(self._picture, [])

    @property
    def _picture(self) -> object:
        project = self._session.project
        view = project.view
        return project.scene, view.page, view.fills_window, view.projection, view.axes, project.data.feature_names[:2]

    def toggle(self) -> None:
        self.is_on = not self.is_on
        self._stroke = None
        self._follow()
        self._window.commands.refresh()
        if self.is_on:
            self._session.noticed.emit("Drag to draw. D turns the pen off, and Shift+D erases the ink.")
        else:
            self._window.workspace.main_part.setFocus()

    def put_down(self) -> None:
        if self.is_on:
            self.toggle()

    def erase(self) -> None:
        self._ink.pop(self._picture, None)
        self._follow()
        self._window.commands.refresh()

    def put_away(self) -> None:
        """Put the pen down and erase all ink. The start or end of a presentation moves what the ink was on."""
        self._ink.clear()
        self.put_down()
        self._follow()

    def escape(self) -> bool:
        """Put the pen down, or else erase the ink. Return whether there was either to do."""
        if self.is_on:
            self.toggle()
        elif self.strokes:
            self.erase()
        else:
            return False
        return True

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.setGeometry(self._centre.rect())
        return False

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and self._undoes_stroke(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._undoes_stroke(event):
            self.strokes.pop()
            self.update()
        else:
            event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if button := self._button_at(event.position().toPoint()):
            button.click()
        elif event.button() == Qt.MouseButton.LeftButton:
            canvas = self._window.canvas
            on_plot = canvas.isVisible() and canvas.mapping.rect.contains(event.position() - self._canvas_corner())
            self._stroke = InkStroke([], on_plot)
            self._ink.setdefault(self._picture, []).append(self._stroke)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._stroke:
            # The controls may have moved since the last change, as a scene is laid out.
            self._uncover_controls()
            return
        if self._stroke.is_on_plot:
            self._stroke.points.append(self._window.canvas.units_at(event.position() - self._canvas_corner()))
        else:
            self._stroke.points.append(np.array([event.position().x(), event.position().y()]))
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._stroke = None
        self._window.commands.refresh()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._session.theme
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(self._ink_pen(INK_WIDTH * theme.scale))
            for stroke in self.strokes:
                points = self._in_pixels(stroke)
                painter.drawPoint(points[0])
                painter.drawPolyline(points)

    def _in_pixels(self, stroke: InkStroke) -> list[QPointF]:
        if not stroke.is_on_plot:
            return [QPointF(*point) for point in stroke.points]
        corner = self._canvas_corner()
        return [QPointF(*pixel) + corner for pixel in self._window.canvas.mapping.to_pixels(np.array(stroke.points))]

    def _canvas_corner(self) -> QPointF:
        return QPointF(self._window.canvas.mapTo(self._centre, QPoint()))

    def _undoes_stroke(self, event: QEvent) -> bool:
        return isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Undo) and bool(self.strokes)

    def _button_at(self, position: QPoint) -> QAbstractButton | None:
        """Return the button under the sheet at this place. Buttons keep working while the pen is on."""
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        below = self._centre.childAt(position)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, False)
        return below if isinstance(below, QAbstractButton) else None

    def _ink_pen(self, width: float) -> QPen:
        colour = QColor(self._session.theme.bad)
        return QPen(colour, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)

    def _dot_cursor(self) -> QCursor:
        width = round(CURSOR_WIDTH * self._session.theme.scale)
        dot = QPixmap(2 * width, 2 * width)
        dot.fill(Qt.GlobalColor.transparent)
        with QPainter(dot) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(self._ink_pen(width))
            painter.drawPoint(width, width)
        return QCursor(dot)

    def _uncover_controls(self) -> None:
        """Leave the model's sliders in reach of the mouse."""
        centre = self._centre
        covered = QRegion(centre.rect())
        for strip in centre.findChildren(ControlStrip):
            if strip.isVisible():
                covered -= QRegion(QRect(strip.mapTo(centre, QPoint()), strip.size()))
        if covered != self.mask():
            self.setMask(covered)

    def _follow(self) -> None:
        if not (self.is_on or self.strokes):
            self.hide()
            return
        centre = self._centre
        centre.installEventFilter(self)
        self.setGeometry(centre.rect())
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not self.is_on)
        self.setCursor(self._dot_cursor())
        self.show()
        self.raise_()
        self._uncover_controls()
        self.update()
