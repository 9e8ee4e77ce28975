"""How f changed from one cell of a grid to the next in the last fold, which foretells the same change in this one."""

from collections.abc import Hashable
from typing import NamedTuple, Self

import numpy as np

from svmstudio.core.arrays import Vector
from svmstudio.core.solver.state import SolverState

# A trend is a better start than the last cell alone where the number of support vectors changed by this many for each
# free one, and by some more. With many free ones, the folds differ too much.
CHANGE_PER_FREE = 4
LEAST_CHANGE = 15
MOST_FREE = 100
# The first cell would start cold, which is worse unless few are at the bound, or more than this many are free.
MOST_FREE_AT_FIRST = 300
# The trends take at most 32 MB.
MOST_VALUES = 4_000_000


class Trend(NamedTuple):
    change: Vector | float
    """Of f. For the first cell it is f itself."""
    free_count: int
    """How many multipliers were free afterwards."""

    @classmethod
    def steady(cls, state: SolverState) -> Self | None:
        """Return the trend of a solution that is expected to stay as it is, if that will save steps."""
        free_count = int(np.count_nonzero(state.free()))
        return cls(0.0, free_count) if free_count <= MOST_FREE else None


class Trends:
    def __init__(self) -> None:
        self._by_key: dict[Hashable, Trend] = {}

    def take(self, key: Hashable) -> Trend | None:
        return self._by_key.pop(key, None)

    def add(self, key: Hashable, last: SolverState | None, state: SolverState) -> None:
        """Keep the change from the `last` solution to this one, if it will save steps."""
        free_count = int(np.count_nonzero(state.free()))
        support_count = int(np.count_nonzero(state.a))
        if last:
            change = abs(support_count - int(np.count_nonzero(last.a)))
            is_useful = free_count <= MOST_FREE and change > CHANGE_PER_FREE * free_count + LEAST_CHANGE
        else:
            is_useful = free_count <= MOST_FREE_AT_FIRST and support_count - free_count > LEAST_CHANGE
        if is_useful and len(self._by_key) * len(state.a) < MOST_VALUES:
            self._by_key[key] = Trend(state.f() - (last.f() if last else 0.0), free_count)
