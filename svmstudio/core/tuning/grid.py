"""The settings that a search tries, and their scores."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
from numpy.typing import NDArray

from svmstudio.core.arrays import Indices, Mask
from svmstudio.core.errors import SettingError
from svmstudio.core.formulations.nu import NU
from svmstudio.core.settings import Settings
from svmstudio.core.tuning.axes import SearchAxis, with_value
from svmstudio.core.tuning.scores import Score
from svmstudio.core.tuning.validation import Validation

MOST_CELLS = 5000
MOST_SHIFT = 50
# Scores that agree this well differ only by the order of a sum, or by the solver's tolerance.
TIE = 1e-9

Cell = tuple[int, ...]
"""A place among the values of each axis."""


def check_shift(shift: tuple[int, int]) -> None:
    if max(map(abs, shift)) > MOST_SHIFT:
        raise SettingError(f"The grid can be moved by at most {MOST_SHIFT} decades.")


@dataclass(frozen=True)
class Grid:
    """Every combination of the axes' values. With no axes it has one cell: the model as it is."""

    axes: tuple[SearchAxis, ...] = ()

    def __post_init__(self) -> None:
        if (count := math.prod(self.shape)) > MOST_CELLS:
            raise SettingError(f"That makes {count:,} combinations, and the most is {MOST_CELLS:,}. Use fewer values.")

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(axis.values) for axis in self.axes)

    @property
    def simplest_first(self) -> list[Cell]:
        """All the cells, from the simplest model on. The first axis counts most."""
        return list(product(*(axis.simplest_first for axis in self.axes)))

    def settings_at(self, cell: Cell, settings: Settings) -> Settings:
        for axis, place in zip(self.axes, cell, strict=True):
            settings = with_value(settings, axis.parameter, axis.values[place])
        return settings


@dataclass(frozen=True, eq=False)
class Search:
    """The scores of a grid, finished or under way."""

    grid: Grid
    validation: Validation
    folds: Indices
    """Each row's fold, from 0; −1 for a row that is never scored."""
    score: Score
    baseline: float
    """The score of always guessing the commonest class, or the mean."""
    fold_scores: NDArray[np.float64]
    """By cell, and then by fold; NaN where there is none. Leave-one-out and a validation set count as one fold."""
    unsolved: Mask
    """Cells in which some fold has no solution that passed the KKT check. They have no score."""
    progress: float
    fold_gammas: tuple[float, ...] = ()
    """The γ of each fold so far, where the folds derive their own."""

    @cached_property
    def scores(self) -> NDArray[np.float64]:
        """By cell: the mean of the folds' scores. NaN where there is none."""
        return np.asarray(self.fold_scores.mean(axis=-1))

    def spread(self, cell: Cell) -> float:
        return spread_of(self.fold_scores[cell])

    @property
    def merits(self) -> NDArray[np.float64]:
        """The scores, signed so that higher is better."""
        return -self.scores if self.score.is_error else self.scores

    @cached_property
    def top_cells(self) -> list[Cell]:
        """The cells with the best score so far, from the simplest model on: the smallest C, then the smallest γ."""
        merits = self.merits
        if np.isnan(merits).all():
            return []
        top = np.nanmax(merits)
        return [cell for cell in self.grid.simplest_first if merits[cell] >= top - TIE * abs(top)]

    @property
    def best(self) -> Cell | None:
        return self.top_cells[0] if self.top_cells else None

    @property
    def improving_edge(self) -> tuple[int, ...]:
        """For each axis: −1 or +1 where the score is still improving at its least or its greatest value, else 0."""
        return tuple(self._improving_end(index) for index in range(len(self.grid.axes)))

    def _improving_end(self, index: int) -> int:
        axis = self.grid.axes[index]
        best = self.best
        rising = axis.rising
        # The usual values of ν already span all that the data allows.
        if best is None or len(rising) < 2 or best[index] not in (rising[0], rising[-1]) or axis.parameter == NU:
            return 0
        end = 1 if best[index] == rising[-1] else -1
        neighbour = (*best[:index], rising[-2 if end > 0 else 1], *best[index + 1 :])
        is_at_limit = axis.values[best[index]] in (axis.parameter.lowest, axis.parameter.highest)
        is_improving = self.merits[best] - self.merits[neighbour] > TIE * abs(self.merits[best])
        return end if is_improving and not is_at_limit else 0


def spread_of(fold_scores: NDArray[np.float64]) -> float:
    """Return the sample standard deviation of the folds' scores, or NaN with only one fold."""
    with np.errstate(over="ignore", invalid="ignore"):
        return float(fold_scores.std(ddof=1)) if len(fold_scores) > 1 else math.nan
