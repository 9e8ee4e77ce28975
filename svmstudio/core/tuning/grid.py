"""The settings that tuning tries, and their scores."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from svmstudio.core.arrays import Indices, Mask, Matrix, Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.defaults import ORDINARY_SIZES, default_gamma
from svmstudio.core.errors import SettingError
from svmstudio.core.formulations.base import COST
from svmstudio.core.formulations.nu_svc import greatest_nu
from svmstudio.core.parameters import Parameter
from svmstudio.core.settings import Settings
from svmstudio.core.tuning.scores import Score

STEPS = 10
COST_DECADES = (-2, 3)
GAMMA_DECADES = (-2, 2)
NU_SHARES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.75, 0.9)
"""The values of ν, as shares of the greatest that the data allows."""
MOST_SHIFT = 50
# Scores that agree this well differ only by the order of a sum, or by the solver's tolerance.
TIE = 1e-9

Cell = tuple[int, int]
"""A place among the values of C or ν, and one among the γs."""


def check_shift(shift: Cell) -> None:
    if max(map(abs, shift)) > MOST_SHIFT:
        raise SettingError(f"The grid can be moved by at most {MOST_SHIFT} decades.")


def target_decades(data: Dataset) -> int:
    """Return how far the usual costs must move to suit the data. In regression, C is in the target's units."""
    spread = data.target_spread
    return 0 if ORDINARY_SIZES[0] <= spread <= ORDINARY_SIZES[1] else round(math.log10(spread))


def with_tuned(settings: Settings, value: float) -> Settings:
    """Return the settings with this value in effect for the formulation's `tuned_parameter`."""
    return replace(settings, formulation=settings.formulation.with_tuned(value))


def without_tuned_value(settings: Settings) -> Settings:
    """Return the settings with the tuned parameter reset, and whatever else cannot change a fit at a given value."""
    plain = settings.without_cost()
    formulation = settings.formulation
    return plain if formulation.has_trade_off else replace(plain, formulation=formulation.with_tuned(1.0))


def nu_values(data: Dataset, settings: Settings, shares: tuple[float, ...]) -> tuple[float, ...]:
    """Return these shares of the greatest ν that every machine allows, rounded to two digits."""
    greatest = greatest_nu(data, settings.multiclass) if data.task == "classify" else 1.0
    return tuple(float(f"{share * greatest:.2g}") for share in shares)


@dataclass(frozen=True)
class Grid:
    values: tuple[float, ...]
    """Of the `parameter`. They rise, as the γs do."""
    gammas: tuple[float, ...] = ()
    """Empty for a search over the `parameter` alone."""
    parameter: Parameter = COST
    """The formulation's `tuned_parameter`: C or ν."""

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
        """Return the usual grid, moved by `shift` decades. It does not depend on the settings' own C, ν and γ.

        The values of ν span all that the data allows, so they do not move.
        """
        check_shift(shift)
        parameter = settings.formulation.tuned_parameter
        if parameter is COST:
            offset = target_decades(data) if in_target_units else 0
            low, high = (decade + offset + shift[0] for decade in COST_DECADES)
            values = tuple(np.logspace(low, high, STEPS).tolist())
        else:
            values = nu_values(data, settings, NU_SHARES)
        grid = cls(values, parameter=parameter)
        if not over_gamma or settings.gamma is None:
            return grid
        return grid.about(default_gamma(type(settings.kernel), settings.scaling, data) * 10.0 ** shift[1])

    def about(self, gamma: float) -> Self:
        """Return the grid with its γs centred on this one."""
        return replace(self, gammas=tuple(gamma * factor for factor in np.logspace(*GAMMA_DECADES, STEPS).tolist()))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.values), len(self.gammas) or 1

    @property
    def is_over_cost(self) -> bool:
        return self.parameter == COST

    @property
    def simplest_first(self) -> list[int]:
        """The places among the `values`, from the simplest model on: by rising C, or by falling ν."""
        columns = list(range(len(self.values)))
        return columns if self.is_over_cost else columns[::-1]

    def shift_to(self, value: float, gamma: float) -> Cell:
        """Along C and γ: the decades from the grid's middle to this value if it is outside the grid, else 0."""
        return _decades_off(self.values, value) if self.is_over_cost else 0, _decades_off(self.gammas, gamma)

    def settings_at(self, cell: Cell, settings: Settings) -> Settings:
        settings = with_tuned(settings, self.values[cell[0]])
        return settings.with_kernel_values(gamma=self.gammas[cell[1]]) if self.gammas else settings


@dataclass(frozen=True, eq=False)
class Search:
    """A cross-validation, finished or under way."""

    grid: Grid
    folds: Indices
    """Each row's fold, from 0; −1 for a held-out row."""
    score: Score
    scores: Matrix
    """By cell: the mean of the folds' scores. NaN where there is none."""
    unsolved: Mask
    """Cells in which some fold has no solution that passed the KKT check. They have no score."""
    progress: float
    fold_gammas: tuple[float, ...] = ()
    """The γ of each fold so far, where the folds derive their own."""

    @property
    def merits(self) -> Matrix:
        """The scores, signed so that higher is better."""
        return -self.scores if self.score.is_error else self.scores

    @property
    def best(self) -> Cell | None:
        """The best cell so far. Ties go to the simpler model: the smaller C or larger ν, and then the smaller γ."""
        if np.isnan(self.scores).all():
            return None
        top = np.nanmax(self.merits)
        columns = self.grid.simplest_first
        place, row = np.argwhere(self.merits[columns] >= top - TIE * abs(top))[0].tolist()
        return columns[place], row

    @property
    def improving_edge(self) -> Cell:
        """Along C and γ: −1 or +1 where the score is still improving at that edge of the grid, else 0."""
        if (best := self.best) is None:
            return 0, 0
        along_cost = _rising_end(self.merits[:, best[1]], best[0]) if self.grid.is_over_cost else 0
        return along_cost, _rising_end(self.merits[best[0]], best[1])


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
