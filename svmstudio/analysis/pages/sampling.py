"""A fixed sample of the rows, for views that cannot show them all."""

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import Indices
from svmstudio.core.features import Features

# A statistic of this many values costs nothing, and is near enough for drawing.
SAMPLED_VALUES = 100_000


def some_rows(count: int, most: int, wanted: Indices) -> Indices:
    """Return every row if there are few. Otherwise return a fixed random sample, with the wanted rows swapped in."""
    if count <= most:
        return np.arange(count)
    sample = np.random.default_rng(0).choice(count, most, replace=False)
    wanted = wanted[: most // 2]
    return np.sort(np.concatenate([wanted, sample[~np.isin(sample, wanted)]])[:most])


def evenly_spaced_rows(x: Features) -> Features:
    """Return every row if there are few, and otherwise evenly spaced rows that hold about SAMPLED_VALUES values."""
    step = 1 + x.shape[0] * features.values_per_row(x) // SAMPLED_VALUES
    return features.take_rows(x, slice(None, None, step))
