"""The plot of the session's frame. It sets the session's viewport, and converts pixels to places and rows."""

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtGui import QResizeEvent, QShowEvent

from svmstudio.analysis.viewport import grid_step, rounded_to, zoomed
from svmstudio.core.arrays import Indices, Matrix, Vector
from svmstudio.core.dataset import LARGEST_VALUE
from svmstudio.project.view import Extent
from svmstudio.ui.canvas.plot import Plot
from svmstudio.ui.session import Session

REACH = 10
"""A press within this many pixels of a point or a handle grabs it."""


class SessionPlot(Plot):
    def __init__(self, session: Session) -> None:
        self.session = session
        super().__init__(session.theme)
        session.changed.connect(self._follow)
        session.refreshed.connect(self._follow)
        session.restyled.connect(self._follow_theme)

    def zoom(self, factor: float, pixel: ArrayLike | None = None) -> None:
        centre = self.mapping.rect.center()
        about = self.mapping.to_units((centre.x(), centre.y()) if pixel is None else pixel)[0]
        self.look_at(zoomed(self.frame.window, factor, about))

    def look_at(self, window: Extent) -> None:
        """Show this window. A number line moves only sideways, so that it stays in sight."""
        _, _, bottom, top = self.frame.window if self.frame.is_number_line else window
        self.session.navigate(window=(window[0], window[1], bottom, top))

    def rounded(self, places: Matrix) -> Matrix:
        """Return places rounded to the grid if snapping is on, and otherwise to the decimal place of one pixel."""
        viewport = self.mapping.viewport
        fine = 10.0 ** np.floor(np.log10(viewport.units_per_pixel))
        step = grid_step(viewport) if self.frame.project.view.snap else fine
        places = places * (1, 0) if self.frame.is_number_line else places
        return rounded_to(places, step).clip(-LARGEST_VALUE / 2, LARGEST_VALUE / 2)

    def place_at(self, pixels: ArrayLike) -> Matrix:
        return self.rounded(self.mapping.to_units(pixels))

    def rows_near(self, pixel: Vector, radius: float | None = None) -> Indices:
        """Return the rows within reach of a pixel, nearest first."""
        radius = radius or REACH * self.theme.scale
        points = self.frame.positions
        (left, _), (right, _) = self.mapping.to_units([pixel - radius, pixel + radius])
        rows = np.flatnonzero((points[:, 0] >= left) & (points[:, 0] <= right))
        distances = np.hypot(*(self.mapping.to_pixels(points[rows]) - pixel).T)
        return rows[np.argsort(distances, kind="stable")[: np.count_nonzero(distances <= radius)]]

    def is_dragged(self) -> bool:
        return self.session.in_gesture and not self.session.is_slow

    def status(self) -> str:
        # During a drag the frame alternates between behind and current, and the mark would flicker.
        machine = self.frame.shown.machine
        if self.session.in_gesture and machine and machine.solved:
            return "Updating…"
        return super().status()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._arranged and self.isVisible():
            self._follow()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow()

    def _follow(self) -> None:
        if self.session.frame is not self.frame:
            self.show_frame(self.session.frame)
        self.session.viewport = self.mapping.viewport
        self.redraw()

    def _follow_theme(self) -> None:
        self.restyle(self.session.theme)
        self._follow()
