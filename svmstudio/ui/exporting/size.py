"""The size and the format of an exported figure."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from svmstudio.core.errors import SettingError

KINDS = {"PNG image": ".png", "SVG drawing": ".svg", "PDF document": ".pdf"}
# The least room, at 100%, in which the legend and the axes leave space for a plot.
LEAST_LAYOUT = (300, 240)
# 256 MB as an image.
MOST_PIXELS = 8000
ZOOMS = (0.5, 10.0)
# At 100%, text and markers look right in about this much room.
USUAL_LAYOUT = (800, 500)


@dataclass(frozen=True)
class FigureSize:
    """Pixels for PNG. In SVG and PDF, 96 of them make an inch."""

    width: int
    height: int
    zoom: float = 1.0
    """The factor on text, lines and markers, against their size on screen."""

    def __post_init__(self) -> None:
        if not (0 < self.width <= MOST_PIXELS and 0 < self.height <= MOST_PIXELS):
            raise SettingError(f"A figure's width and height can each be from 1 to {MOST_PIXELS:,} pixels.")
        if not ZOOMS[0] <= self.zoom <= ZOOMS[1]:
            raise SettingError(f"The zoom must be from {ZOOMS[0]:.0%} to {ZOOMS[1]:.0%}.")

    @classmethod
    def fitted(cls, width: int, height: int) -> Self:
        """Return this size with the zoom at which a large figure reads like an ordinary one."""
        return cls(width, height, max(1.0, min(width / USUAL_LAYOUT[0], height / USUAL_LAYOUT[1], ZOOMS[1])))

    def layout(self) -> tuple[int, int]:
        """Return the size that a plot is laid out at, before it is zoomed."""
        width, height = (math.ceil(side / self.zoom - 1e-9) for side in (self.width, self.height))
        if width < LEAST_LAYOUT[0] or height < LEAST_LAYOUT[1]:
            least = " × ".join(str(math.ceil(side * self.zoom)) for side in LEAST_LAYOUT)
            raise SettingError(f"At a zoom of {self.zoom:.0%} a figure needs at least {least} pixels.")
        return width, height


def figure_kind(path: Path) -> str:
    """Return the path's suffix, or refuse one that names no format."""
    if path.suffix.lower() not in KINDS.values():
        raise SettingError(f"“{path.name}” names no format. End it in .png, .svg or .pdf.")
    return path.suffix.lower()
