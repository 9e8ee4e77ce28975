"""SMO in floats, from μ = 0: the multipliers, and the steps that led to them."""

import math
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import SettingError
from svmstudio.core.formulations.base import CostForm
from svmstudio.core.settings import Settings
from svmstudio.core.smo.rules import RULES, PairCandidates, PairRule
from svmstudio.core.smo.step import PairPoint, SmoPair
from svmstudio.core.solver.gram import Gram
from svmstudio.core.solver.state import SolverState

# Rows of K are kept up to this many entries in all, which take 160 MB.
KEPT_ENTRIES = 20_000_000
# K's diagonal is taken from blocks of this many rows.
DIAGONAL_BLOCK = 64


def why_not_smo(data: Dataset, settings: Settings) -> str:
    """Return why SMO's steps cannot be taken on this problem of one machine, or "" if they can."""
    formulation = settings.formulation
    if data.task != "classify":
        task = "a regression" if data.task == "regress" else "novelty detection"
        return f"These steps of SMO are for two classes, and this is {task}."
    if not isinstance(formulation, CostForm) or formulation.is_budgeted:
        stated = "a budget" if isinstance(formulation, CostForm) else formulation.tuned_parameter.symbol
        return f"SMO needs a cost C or a hard margin, and here the trade-off is set by {stated}."
    if formulation.exponent not in (1, 2):
        return "SMO needs a slack exponent k of 1 or 2. With any other, the dual along a pair is not a parabola."
    if formulation.missing_points(data):
        return "SMO needs training points of both classes."
    return ""


class TakenStep(NamedTuple):
    """A pair of rows, with their multipliers and L_D after the step."""

    i: int
    j: int
    mu_i: float
    mu_j: float
    dual_objective: float


class SmoSolver:
    """Rows are those of the data. A held-out row keeps μ = 0."""

    def __init__(self, data: Dataset, settings: Settings) -> None:
        if reason := why_not_smo(data, settings):
            raise SettingError(reason)
        self.dual = settings.cost_form.dual(data)
        with np.errstate(all="ignore"):
            self.gram = Gram.of(settings.kernel, settings.fitted_space(data.x), lambda: None, sums_to_zero=True)
            if self.gram.overflows:
                settings.check_kernel_values(self.gram.points, data.ids)
                raise SettingError("The kernel's values are too large for floating point. Scale the features.")
        self.steps: list[TakenStep] = []
        self.state = self.state_after(0)
        self._kernel_row = lru_cache(max(KEPT_ENTRIES // len(data), 2))(self._compute_row)
        # What the slack exponent 2 adds to K's diagonal.
        self._ridge = np.zeros(len(data))
        if self.dual.exponent == 2:
            np.divide(0.5, self.dual.costs, out=self._ridge, where=self.dual.training)

    @property
    def mu(self) -> Vector:
        return np.abs(self.state.a)

    @property
    def dual_objective(self) -> float:
        return self.objective_after(len(self.steps))

    def objective_after(self, count: int) -> float:
        """Return L_D after the first `count` steps."""
        return self.steps[count - 1].dual_objective if count else 0.0

    @np.errstate(all="ignore")
    def state_after(self, count: int) -> SolverState:
        """Return the multipliers after the first `count` steps, with K·a computed afresh."""
        latest = {row: mu for i, j, mu_i, mu_j, _ in self.steps[:count] for row, mu in ((i, mu_i), (j, mu_j))}
        mu = np.zeros(len(self.gram))
        mu[list(latest)] = list(latest.values())
        state = SolverState(self.gram, self.dual, mu * self.dual.p + 0.0, np.zeros(len(mu)))
        if mu.any():
            state.refresh()
        return state

    def go_back(self, count: int) -> None:
        """Forget all but the first `count` steps."""
        del self.steps[count:]
        self.state = self.state_after(count)

    def pair(self, i: int, j: int, state: SolverState | None = None) -> SmoPair[float]:
        """Return the pair of these two training rows, at the present multipliers or in another state."""
        state = state or self.state
        row_i = self._kernel_row(i)
        k_ii = row_i.item(i) + self._ridge.item(i)
        k_jj = self._kernel_row(j).item(j) + self._ridge.item(j)
        return SmoPair(self._point(i, state), self._point(j, state), k_ii, k_jj, row_i.item(j))

    def about_origin(self, pair: SmoPair[float], state: SolverState) -> SmoPair[float]:
        """Return the pair with K and E as they are written by hand. The steps centre the data of a linear kernel."""
        weights = self.gram.weights(state.a)
        if weights is None or self.gram.centre is None:
            return pair
        shift = float(weights @ self.gram.centre)
        rows = np.array([pair.i.row, pair.j.row])
        points = features.take_rows(self.gram.points, rows)
        (k_ii, k_ij), (_, k_jj) = (self.gram.kernel.matrix(points, points) + np.diag(self._ridge[rows])).tolist()
        i, j = (point._replace(error=point.error + shift) for point in (pair.i, pair.j))
        return replace(pair, i=i, j=j, k_ii=k_ii, k_jj=k_jj, k_ij=k_ij)

    def next_pair(self, rule: PairRule, tolerance: float) -> SmoPair[float] | None:
        """Return the rule's next pair. None means that KKT holds, or that floating point can take no further step."""
        rows = self.choose_after(len(self.steps), self.state, rule, tolerance)
        pair = self.pair(*rows) if rows else None
        return pair if pair and (pair.can_step or pair.best is None) else None

    def choose_after(self, count: int, state: SolverState, rule: PairRule, tolerance: float) -> tuple[int, int] | None:
        """Return the rows that the rule chooses in the state after `count` steps, or None if KKT holds there."""
        lower, upper = state.intercept_bounds()
        if not lower[lower.argmax()] - upper[upper.argmin()] > tolerance:
            return None
        last_row = self.steps[count - 1].i if count else -1
        return RULES[rule].choose(PairCandidates(lower, upper, tolerance, self._etas, count, last_row))

    def take(self, pair: SmoPair[float], mu_j: float) -> None:
        """Move μⱼ to this place on the segment of a pair of the present multipliers."""
        state = self.state
        multipliers = pair.multipliers_at(mu_j)
        for point, mu in zip((pair.i, pair.j), multipliers, strict=True):
            state.u += point.label * (mu - point.mu) * self._kernel_row(point.row)
            state.a[point.row] = point.label * mu + 0.0
        rows = np.array([pair.i.row, pair.j.row])
        state.least_f[rows], state.greatest_f[rows] = self.dual.f_bounds(state.a[rows], rows)
        self.steps.append(TakenStep(pair.i.row, pair.j.row, *multipliers, self.dual_objective + pair.gain(mu_j)))

    def take_next(self, rule: PairRule, tolerance: float) -> bool:
        """Take the best step on the rule's next pair, and return whether there was one to take."""
        pair = self.next_pair(rule, tolerance)
        if pair is None or pair.best is None:
            return False
        self.take(pair, pair.best)
        return True

    def _point(self, row: int, state: SolverState) -> PairPoint[float]:
        label = int(self.dual.p.item(row))
        a = state.a.item(row)
        bound = self.dual.costs.item(row) if self.dual.is_capped else None
        return PairPoint(row, label, abs(a), bound, state.u.item(row) + self._ridge.item(row) * a - label)

    def _compute_row(self, row: int) -> Vector:
        values: Vector = self.gram.rows(np.array([row]))[0]
        return values

    def _etas(self, row: int) -> Vector:
        return self._diagonal + (self._diagonal.item(row) - 2 * self._kernel_row(row))

    @cached_property
    def _diagonal(self) -> Vector:
        blocks = np.array_split(np.arange(len(self.gram)), math.ceil(len(self.gram) / DIAGONAL_BLOCK))
        diagonal: Vector = np.concatenate([self.gram.block(rows).diagonal() for rows in blocks]) + self._ridge
        return diagonal
