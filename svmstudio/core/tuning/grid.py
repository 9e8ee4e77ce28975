"""The settings that tuning tries, and their scores."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from svmstudio.core.arrays import Indices, Mask, Matrix, Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.defaults import ORDINARY_SIZES, default_gamma
from svmstudio.core.errors import SettingError
from svmstudio.core.settings import Settings

STEPS = 10
COST_DECADES = (-2, 3)
GAMMA_DECADES = (-2, 2)
MOST_SHIFT = 50
# Scores that agree this well differ only by the order of a sum, or by the solver's tolerance.
TIE = 1e-9

Cell = tuple[int, int]
"""A place among the costs, and one among the γs."""


def check_shift(shift: Cell) -> None:
    if max(map(abs, shift)) > MOST_SHIFT:
        raise SettingError(f"The grid can be moved by at most {MOST_SHIFT} decades.")


def target_decades(data: Dataset) -> int:
    """Return how far the usual costs must move to suit the data. In regression, C is in the target's units."""
    spread = data.target_spread
    return 0 if ORDINARY_SIZES[0] <= spread <= ORDINARY_SIZES[1] else round(math.log10(spread))


@dataclass(frozen=True)
class Grid:
    costs: tuple[float, ...]
    """Rising, as the γs are."""
    gammas: tuple[float, ...] = ()
    """Empty for a search over C alone."""

    @classmethod
    def suited_to(
        cls,
        data: Dataset,
        settings: Settings,
        over_gamma: bool = True,
        shift: Cell = (0, 0),
        *,
        in_target_units: bool = True,
    ) -> Self:
        """Return the usual grid, moved by `shift` decades. It does not depend on the settings' own C and γ."""
        check_shift(shift)
        offset = target_decades(data) if in_target_units else 0
        low, high = (decade + offset + shift[0] for decade in COST_DECADES)
        costs = tuple(np.logspace(low, high, STEPS).tolist())
        if not over_gamma or settings.gamma is None:
            return cls(costs)
        return cls(costs).about(default_gamma(type(settings.kernel), settings.scaling, data) * 10.0 ** shift[1])

    def about(self, gamma: float) -> Self:
        """Return the grid with its γs centred on this one."""
        return replace(self, gammas=tuple(gamma * factor for factor in np.logspace(*GAMMA_DECADES, STEPS).tolist()))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.costs), len(self.gammas) or 1

    def shift_to(self, cost: float, gamma: float) -> Cell:
        """Along C and γ: the decades from the grid's middle to this value if it is outside the grid, else 0."""
        return _decades_off(self.costs, cost), _decades_off(self.gammas, gamma)

    def settings_at(self, cell: Cell, settings: Settings) -> Settings:
        settings = settings.with_cost(self.costs[cell[0]])
        return settings.with_kernel_values(gamma=self.gammas[cell[1]]) if self.gammas else settings


@dataclass(frozen=True, eq=False)
class Search:
    """A cross-validation, finished or under way."""

    grid: Grid
    folds: Indices
    """Each row's fold, from 0; −1 for a held-out row."""
    regression: bool
    scores: Matrix
    """By cell: the mean of the folds' accuracies, or of their mean squared errors. NaN where there is none."""
    unsolved: Mask
    """Cells in which some fold did not pass the KKT check. They have no score."""
    progress: float
    fold_gammas: tuple[float, ...] = ()
    """The γ of each fold so far, where the folds derive their own."""

    @property
    def merits(self) -> Matrix:
        """The scores, signed so that higher is better."""
        return -self.scores if self.regression else self.scores

    @property
    def best(self) -> Cell | None:
        """The best cell so far. Ties go to the simpler model: the smaller C, and then the smaller γ."""
        if np.isnan(self.scores).all():
            return None
        top = np.nanmax(self.merits)
        column, row = np.argwhere(self.merits >= top - TIE * abs(top))[0].tolist()
        return column, row

    @property
    def improving_edge(self) -> Cell:
        """Along C and γ: −1 or +1 where the score is still improving at that edge of the grid, else 0."""
        if (best := self.best) is None:
            return 0, 0
        return _rising_end(self.merits[:, best[1]], best[0]), _rising_end(self.merits[best[0]], best[1])


def _decades_off(values: tuple[float, ...], value: float) -> int:
    if not values or value == math.inf:
        return 0
    low = math.log10(values[0])
    high = math.log10(values[-1])
    distance = math.log10(value) - (low + high) / 2
    return round(distance) if abs(distance) > (high - low) / 2 * STEPS / (STEPS - 1) else 0


def _rising_end(merits: Vector, best: int) -> int:
    if len(merits) < 2 or 0 < best < len(merits) - 1:
        return 0
    end = 1 if best else -1
    return end if merits[best] - merits[best - end] > TIE * abs(merits[best]) else 0
