"""Checking y, with scikit-learn's errors and warnings."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.validation import assert_all_finite, column_or_1d


def checked_targets(owner: str, y: Any, count: int) -> NDArray[Any]:
    """Return y as a vector with an entry for each of `count` samples."""
    if y is None:
        raise ValueError(f"This {owner} estimator requires y to be passed, but the target y is None.")
    is_plain = type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind in "biuf" and np.isfinite(y).all()
    targets: NDArray[Any] = y if is_plain else column_or_1d(y, warn=True)
    if not is_plain:
        assert_all_finite(targets, input_name="y")
    if len(targets) != count:
        raise ValueError(f"Found input variables with inconsistent numbers of samples: {[count, len(targets)]}")
    return targets
