"""The mapped space where it is a line or a plane. A click selects."""

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QMouseEvent, QResizeEvent

from svmstudio.analysis.frame import Frame
from svmstudio.analysis.pages.flat_lift import FlatLift
from svmstudio.ui.canvas.plot import Plot
from svmstudio.ui.canvas.session_plot import REACH
from svmstudio.ui.canvas.styles import header_of
from svmstudio.ui.charts.header import ChartHeader
from svmstudio.ui.charts.marks import DOTTED, Stroke
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.pages.lift_painter import MOST_STEMS
from svmstudio.ui.pages.page import is_updating
from svmstudio.ui.pages.page_chart import UPDATING, select_clicked
from svmstudio.ui.session import Session
from svmstudio.ui.theme import Theme


class FlatLiftChart(Plot):
    def __init__(self, session: Session) -> None:
        self.lift: FlatLift | None = None
        self._session = session
        self._rise = 1.0
        super().__init__(session.theme)
        self.setAccessibleName("The mapped points and the boundary")

    def show_lift(self, lift: FlatLift, rise: float) -> None:
        # As on the canvas, the view holds still during a gesture.
        is_held = self._session.in_gesture and self.lift is not None and self.lift.title == lift.title
        project = lift.project_at(rise, self.frame.window if is_held else None)
        self.lift = lift
        self._rise = rise
        self.show_frame(Frame(project))
        self.show_frame(lift.frame_of(project, self.mapping.viewport))

    def sizeHint(self) -> QSize:
        # It takes the room that is left. Asking for more would make the page scroll.
        return QSize(self.minimumSize())

    def header(self) -> ChartHeader:
        return ChartHeader(self.lift.title if self.lift else "", "", header_of(self.frame, self._session.theme).keys)

    def show_frame(self, frame: Frame) -> None:
        super().show_frame(frame)
        # The classes look as they do on the canvas, whichever machine these points belong to.
        self.theme = self._session.theme

    def restyle(self, theme: Theme) -> None:
        super().restyle(theme)
        self.theme = theme

    def status(self) -> str:
        return UPDATING if is_updating(self._session) else ""

    def draw_backdrop(self, sketch: Sketch, frame: Frame) -> None:
        super().draw_backdrop(sketch, frame)
        lift = self.lift
        if not lift or lift.floor is None:
            return
        theme = sketch.theme
        is_one_curve = self._session.project.data.p == 1
        stroke = Stroke(theme.tint(theme.ink, 0.55), 1.8) if is_one_curve else Stroke(theme.tint(theme.ink, 0.2), 1)
        sketch.curve(lift.lowered(lift.image, self._rise), stroke)
        if is_one_curve and len(frame.positions) <= MOST_STEMS:
            stem = Stroke(theme.tint(theme.ink, 0.5), 1.4, DOTTED)
            sketch.segments(lift.lowered(frame.positions, 0), frame.positions, stem)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self.lift:
            self.show_lift(self.lift, self._rise)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        distances = np.hypot(*(self.mapping.to_pixels(self.frame.positions) - event.position().toTuple()).T)
        is_near = distances.min(initial=np.inf) <= REACH * self.theme.scale
        select_clicked(self._session, int(self.frame.project.data.ids[distances.argmin()]) if is_near else None, event)
