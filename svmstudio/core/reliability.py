"""How well probabilities agree with what happened."""

from dataclasses import dataclass

import numpy as np

from svmstudio.core.arrays import Indices, Matrix, Vector

# Fewer rows than this would leave ten bins nearly empty.
ROWS_FOR_TEN_BINS = 150
Z_95 = 1.96


@dataclass(frozen=True, eq=False)
class Reliability:
    """Rows in equally wide bins of probability. Each array has an entry for each bin that holds a row."""

    counts: Indices
    predicted: Vector
    """The mean probability."""
    observed: Vector
    """The share of the rows in which the event happened."""
    brier_score: float
    """The mean squared difference between the probability and the outcome, 1 or 0."""

    @property
    def intervals(self) -> tuple[Vector, Vector]:
        """The ends of Wilson's 95% interval for each observed share."""
        prior = Z_95**2 / self.counts
        centre = self.observed + prior / 2
        half_width = np.sqrt(prior * self.observed * (1 - self.observed) + prior**2 / 4)
        return (centre - half_width) / (1 + prior), (centre + half_width) / (1 + prior)


def reliability(probabilities: Matrix, y: Indices) -> Reliability:
    """Return the reliability for rows of the classes y. There is at least one row.

    The event is that a row is of the second class, or with over two classes that it is of its likeliest class.
    """
    claimed = probabilities.argmax(axis=1) if probabilities.shape[1] > 2 else np.ones(len(y), np.int64)
    p = probabilities[np.arange(len(y)), claimed]
    happened = y == claimed
    bin_count = 10 if len(y) >= ROWS_FOR_TEN_BINS else 5
    bins = np.digitize(p, np.arange(1, bin_count) / bin_count)
    _, places, counts = np.unique(bins, return_inverse=True, return_counts=True)
    predicted = np.bincount(places, p).astype(np.float64) / counts
    observed = np.bincount(places, happened).astype(np.float64) / counts
    return Reliability(counts, predicted, observed, float(np.mean((p - happened) ** 2)))
