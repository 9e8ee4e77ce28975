"""Projects the lift's cube [−1, 1]³ to pixels."""

import numpy as np
from PySide6.QtCore import QRectF

from svmstudio.core.arrays import Matrix, Vector

HEIGHT_RATIO = 0.78
"""The cube's height on screen, for sides of 1."""


class Camera:
    """A parallel projection. Its scale does not depend on the azimuth, so the picture keeps its size as it turns."""

    def __init__(self, angles: tuple[float, float], rise: float, rect: QRectF, text_px: float) -> None:
        """`angles` are the azimuth and the elevation, in degrees."""
        sin_a, sin_e = np.sin(np.radians(angles))
        cos_a, cos_e = np.cos(np.radians(angles))
        self.rise = rise
        """The share of its height that everything has risen to."""
        self.towards = np.array([-sin_a * cos_e, -cos_a * cos_e, sin_e])
        """The unit vector from the cube to the eye."""
        self._axes = np.array([(cos_a, -sin_a, 0), (-sin_a * sin_e, -cos_a * sin_e, -cos_e), self.towards])
        projected_height = 2 * (HEIGHT_RATIO * abs(cos_e) + np.sqrt(2) * abs(sin_e))
        self._zoom = max(
            min((rect.width() - 5 * text_px) / np.sqrt(8), (rect.height() - 2.5 * text_px) / projected_height), 1
        )
        self._centre = np.array([rect.center().x() + text_px, rect.center().y() - text_px / 2, 0])

    def raised(self, places: Matrix) -> Matrix:
        """Return the places with their heights above the floor scaled by the rise."""
        return np.asarray(places * (1, 1, HEIGHT_RATIO * self.rise) + (0, 0, HEIGHT_RATIO * (self.rise - 1)))

    def project(self, places: Matrix) -> Matrix:
        """Return (pixel across, pixel down, nearness to the eye) for each place."""
        return np.asarray(self.raised(places) @ self._axes.T * self._zoom + self._centre)

    def pixels(self, places: Matrix) -> Matrix:
        return self.project(places)[..., :2]

    def side_of(self, plane: Vector) -> int:
        """Return the side of the plane that the eye is on, as +1 or −1."""
        return 1 if (plane[:3] * (self.rise, self.rise, 1 / HEIGHT_RATIO)) @ self.towards >= 0 else -1
