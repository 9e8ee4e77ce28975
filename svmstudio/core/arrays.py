"""Names for the array shapes that the package passes around, and a way to work on long arrays in pieces."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]
Matrix = NDArray[np.float64]
Mask = NDArray[np.bool_]
Indices = NDArray[np.int64]
Rows = Indices | slice
ALL = slice(None)

MACHINE_EPSILON = float(np.finfo(np.float64).eps)
CHUNK_ENTRIES = 60_000
FEWEST_CHUNK_ROWS = 8


def chunks(count: int, width: int) -> Iterator[slice]:
    """Split `count` rows of this width into pieces that stay in the processor's cache."""
    step = max(CHUNK_ENTRIES // max(width, 1), FEWEST_CHUNK_ROWS)
    return (slice(start, min(start + step, count)) for start in range(0, count, step))
