"""The scores by which cross-validation compares models."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmstudio.core.dataset import Task


@dataclass(frozen=True)
class Score:
    name: str
    of: Callable[[NDArray[Any], NDArray[Any]], float]
    """The score of one fold, from its actual and its predicted classes or values."""
    is_error: bool = False
    """An error is better when it is lower. Any other score is a share from 0 to 1, and better when it is higher."""


def _accuracy(actual: NDArray[Any], predicted: NDArray[Any]) -> float:
    return float(np.mean(actual == predicted))


def _balanced_accuracy(actual: NDArray[Any], predicted: NDArray[Any]) -> float:
    return float(np.mean([np.mean(predicted[actual == label] == label) for label in np.unique(actual)]))


def _squared_error(actual: NDArray[Any], predicted: NDArray[Any]) -> float:
    with np.errstate(over="ignore"):
        return float(np.mean((actual - predicted) ** 2))


ACCURACY = Score("accuracy", _accuracy)
BALANCED_ACCURACY = Score("balanced accuracy", _balanced_accuracy)
SQUARED_ERROR = Score("squared error", _squared_error, is_error=True)

# Novel rows are rare, so plain accuracy would favour a model that flags nothing.
USUAL_SCORES: dict[Task, Score] = {"classify": ACCURACY, "regress": SQUARED_ERROR, "novelty": BALANCED_ACCURACY}
