"""The solution as a function of C."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from svmstudio.core.arrays import Matrix, Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.findings import State
from svmstudio.core.formulations.base import COST, CostForm
from svmstudio.core.settings import Settings
from svmstudio.core.tuning.axes import with_tuned

# Each point changes state about three times, and each change takes a solve to find.
MOST_LOCATED = 1000


def has_cost(settings: Settings) -> bool:
    """Return whether there is a path over C: the formulation has a C, or its solution is that of some C."""
    return settings.cost_form.has_trade_off


def on_path(settings: Settings, cost: float) -> Settings:
    """Return the path's settings at this C. ν-SVR keeps its ν, while ν-SVC, which has no C, becomes C-SVC."""
    return with_tuned(settings, cost) if settings.formulation.tuned_parameter is COST else settings.with_cost(cost)


def has_fixed_loss(settings: Settings) -> bool:
    """Return whether only C changes along the path. In ν-SVR, the tube's ε changes with it."""
    return isinstance(on_path(settings, 1.0).formulation, CostForm)


@dataclass(frozen=True)
class StateChange:
    """A point changes state. Any point with μ = 0 counts as OUTSIDE."""

    cost: float
    row: int
    before: State
    after: State
    share: float
    """The point's μ/C there."""
    support: int
    """The number of support vectors just above this cost."""
    errors: int


@dataclass(frozen=True, eq=False)
class CostPath:
    """The arrays have an entry for each of `costs`, which is NaN where no solution passed the KKT check."""

    data: Dataset
    """The training rows."""
    settings: Settings
    costs: Vector
    shares: NDArray[np.floating]
    """By cost and row: μ over the row's own C. In regression it has the sign of μ − μ*."""
    widths: Vector
    support: Vector
    errors: Vector
    hard_cost: float | None
    """The least C from which the solution is the hard margin's, if there is one."""
    changes: tuple[StateChange, ...] | None = None
    """By rising cost. None until they are found, and with too many points, an indefinite kernel or a changing ε."""
    solved_steps: int = 0
    progress: float = 0.0

    @property
    def unsolved(self) -> int:
        """How many of the costs tried so far have no solution."""
        return int(np.isnan(self.support[: self.solved_steps]).sum())

    @cached_property
    def changes_by_row(self) -> dict[int, list[StateChange]]:
        found: dict[int, list[StateChange]] = {}
        for change in self.changes or ():
            found.setdefault(change.row, []).append(change)
        return found

    def counts(self) -> Matrix:
        """Return rows of C, support vectors and errors, by rising C. With the changes known, they step exactly."""
        rows = np.column_stack([self.costs, self.support, self.errors])
        if not self.changes:
            return rows
        rows = np.vstack([rows, [(change.cost, change.support, change.errors) for change in self.changes]])
        steps = np.repeat(rows[np.argsort(rows[:, 0], kind="stable")], 2, axis=0)
        return np.column_stack([steps[1:, 0], steps[:-1, 1:]])

    def share_curve(self, row: int) -> Matrix:
        """Return rows of C and μ/C for one point, with a corner at each of its changes."""
        corners = [(change.cost, change.share) for change in self.changes_by_row.get(row, ())]
        curve = np.vstack([np.column_stack([self.costs, self.shares[:, row]]), *corners])
        return curve[np.argsort(curve[:, 0], kind="stable")]
