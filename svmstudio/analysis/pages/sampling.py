"""A fixed sample of the rows, for views that cannot show them all."""

import numpy as np

from svmstudio.core.arrays import Indices


def some_rows(count: int, most: int, wanted: Indices) -> Indices:
    """Return every row if there are few. Otherwise return a fixed random sample, with the wanted rows swapped in."""
    if count <= most:
        return np.arange(count)
    sample = np.random.default_rng(0).choice(count, most, replace=False)
    wanted = wanted[: most // 2]
    return np.sort(np.concatenate([wanted, sample[~np.isin(sample, wanted)]])[:most])
