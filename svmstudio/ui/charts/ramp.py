"""Colours for signed values."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QColor

from svmstudio.core.arrays import Matrix


def ramp(values: Matrix, negative: str, zero: str, positive: str) -> NDArray[np.uint32]:
    """Return the colours of values from −1 to 1, for `Sketch.image`."""
    levels = np.nan_to_num(values)
    colours = np.full(values.shape, 0xFF000000, np.uint32)
    stops = np.array([QColor(colour).rgb() for colour in (negative, zero, positive)])
    for shift in (16, 8, 0):
        colours |= np.rint(np.interp(levels, (-1, 0, 1), stops >> shift & 0xFF)).astype(np.uint32) << shift
    return colours
