"""What the machines of several classes together say of each point. It is computed in the worker."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from svmstudio.core.arrays import Indices, Mask, Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.features import take_rows
from svmstudio.core.findings import State
from svmstudio.core.model import Model
from svmstudio.core.multiclass import Votes

# Rows are counted in batches of this many, between which the count can be interrupted.
BATCH_ROWS = 4000


@dataclass(frozen=True, eq=False)
class Tally:
    """Each array has one entry for every row of the data that was analysed, held-out rows included."""

    predicted: Indices
    is_undecided: Mask
    own_scores: Vector
    """The votes for the row's own class, or in one-vs-rest that class's f. NaN if the class has no machine."""
    supports: Indices
    """In how many machines the row is a support vector."""
    states: NDArray[np.int8]
    """Each row's highest `State` in any machine, except that it is MISCLASSIFIED only if the vote goes wrong."""


def tally_of(model: Model, data: Dataset, should_stop: Callable[[], bool]) -> Tally | None:
    """Return the tally of a solved model of several classes, or None if it was interrupted."""
    batches: list[Votes] = []
    for start in range(0, len(data), BATCH_ROWS):
        if batches and should_stop():
            return None
        batches.append(model.votes(take_rows(data.x, slice(start, start + BATCH_ROWS))))
    scores = np.vstack([batch.scores for batch in batches])
    own_scores = scores[np.arange(len(data)), data.y]
    supports = np.zeros(len(data), np.int64)
    states = np.zeros(len(data), np.int8)
    for machine in model.machines:
        assert machine.solution is not None
        assert machine.rows is not None
        supports[machine.rows] += machine.solution.mu != 0
        states[machine.rows] = np.maximum(states[machine.rows], machine.solution.states.clip(max=State.BOUND))
    predicted = scores.argmax(axis=1)
    states[predicted != data.y] = State.MISCLASSIFIED
    states[data.test] = State.HELD_OUT
    return Tally(
        predicted,
        np.concatenate([batch.is_undecided for batch in batches]),
        np.where(np.isfinite(own_scores), own_scores, np.nan),
        supports,
        states,
    )
