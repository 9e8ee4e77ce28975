"""Clipping polygons."""

import numpy as np

from svmstudio.analysis.polygons import clipped


def test_clipping_keeps_the_part_on_one_side():
    squares = np.array([[(0, 0), (2, 0), (2, 2), (0, 2)]], float) + np.array([0, 5, -5])[:, None, None]
    kept = clipped(squares, np.array([-1.0, -1.0]), 3)
    x = kept[..., 0]
    y = kept[..., 1]
    assert ((x * np.roll(y, -1, axis=1) - y * np.roll(x, -1, axis=1)).sum(axis=1) / 2).tolist() == [3.5, 4]
