"""Solves along C, and finds the costs at which points change state."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import lapack

from svmstudio.core import kkt
from svmstudio.core.arrays import Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.dual import Dual
from svmstudio.core.errors import DataError
from svmstudio.core.features import MOST_DENSE_COLUMNS, used_columns
from svmstudio.core.findings import State
from svmstudio.core.machine.fitter import MachineFitter, cost_of_hard_margin
from svmstudio.core.model import Solution
from svmstudio.core.settings import Settings
from svmstudio.core.solver.gram import Gram
from svmstudio.core.tuning.path import MOST_LOCATED, CostPath, StateChange, has_fixed_loss, on_path
from svmstudio.core.tuning.time_limit import TimeLimit

STEPS = 161
STEPS_FOR_MANY_POINTS = 41
# Where a change cannot be computed outright, it is bisected to this part of C: the four digits that are shown.
PRECISION = 1e-4
# Below this reciprocal condition number, the free multipliers' slopes have too few true digits to follow.
WELL_POSED = 1e-11
# The chart is stretched to the hard margin, or to the present C, by this factor at most.
FURTHEST_STRETCH = 1e4
SAMPLE_ROWS = 200


def trace_path(data: Dataset, settings: Settings, cancelled: Callable[[], bool] | None = None) -> Iterator[CostPath]:
    """Yield the path of the training rows as it fills in. Unless it is cancelled, the last one is complete."""
    if settings.formulation.missing_points(data):
        raise DataError("There are too few training points for a path.")
    tracer = _Tracer(*_narrowed(data.training, settings), TimeLimit(len(data), cancelled))
    few = len(tracer.data) <= MOST_LOCATED
    capped = settings.cost_form.slack_exponent == 1
    is_loss_fixed = has_fixed_loss(settings)
    hard_cost = cost_of_hard_margin(tracer.data, tracer.settings) if capped else None
    costs = np.geomspace(*tracer.cost_range(hard_cost), STEPS if few else STEPS_FOR_MANY_POINTS)
    widths, support, errors = np.full((3, len(costs)), np.nan)
    shares = np.full((len(costs), len(tracer.data)), np.nan, dtype=np.float32 if capped else np.float64)
    path = CostPath(data.training, settings, costs, shares, widths, support, errors, hard_cost)
    points = []
    for step, cost in enumerate(costs.tolist()):
        point = tracer.point_at(cost)
        if tracer.time_limit.cancelled:
            return
        if point:
            solution = point.solution
            shares[step] = solution.mu / solution.bounds
            widths[step] = solution.width or np.nan
            support[step] = solution.n_support
            errors[step] = solution.errors
            is_hard = solution.n_support and not solution.n_bound and solution.norm
            if is_hard and capped and is_loss_fixed and not path.hard_cost:
                path = replace(path, hard_cost=cost * float(np.max(np.abs(solution.mu) / solution.bounds)))
        if few:
            points.append(point)
        yield replace(path, solved_steps=step + 1, progress=(step + 1) / len(costs) / (3 if few else 1))
    path = replace(path, solved_steps=len(costs), progress=1.0)
    # With an indefinite kernel, neighbouring costs can end at unrelated KKT points, so there is no path to follow.
    if not (few and is_loss_fixed) or any(point and point.solution.norm is None for point in points):
        yield path
        return
    changes: list[StateChange] = []
    for step, (left, right) in enumerate(pairwise(points)):
        if left and right:
            changes += tracer.changes_between(left, right)
        if tracer.time_limit.cancelled:
            return
        yield replace(path, progress=(1 + 2 * step / len(costs)) / 3)
    yield replace(path, changes=tuple(changes))


def _narrowed(data: Dataset, settings: Settings) -> tuple[Dataset, Settings]:
    """Return a wide linear problem without its empty features, for which every solution would keep a weight."""
    if data.p <= MOST_DENSE_COLUMNS or data.bag or not settings.is_plain_linear:
        return data, settings
    used = np.union1d([0], used_columns(data.x))
    return data.with_features(used), replace(settings, scaling=settings.scaling.taking(used))


@dataclass(frozen=True, eq=False)
class _LinearRange:
    """The costs between which no point changes state, and μ is a straight line in C."""

    low: float
    high: float


class _PathPoint:
    """The solution at one cost."""

    def __init__(self, solution: Solution, dual: Dual, gram: Gram) -> None:
        self.solution = solution
        self.cost = solution.cost
        self._dual = dual
        self._gram = gram
        self.states: NDArray[np.int8] = np.where(solution.mu == 0, np.int8(State.OUTSIDE), solution.states)

    @cached_property
    def linear_range(self) -> _LinearRange | None:
        """None where the KKT equations do not settle it: k > 1, no free multiplier, or a degenerate solution."""
        solution = self.solution
        dual = self._dual
        is_free = self.states == State.FREE
        if dual.exponent != 1 or not 0 < np.count_nonzero(is_free) <= MOST_LOCATED:
            return None
        signs = 1.0 if dual.signs is None else dual.signs
        if (slopes := self._slopes(solution.mu * signs, is_free)) is None:
            return None
        mu = solution.mu
        mu_slope = slopes[0] * signs
        f_slope = slopes[1][~is_free]
        # The values of f at which a point changes state: the tube's edges, or its margin and the boundary.
        y = dual.p + dual.offset
        levels = [y - dual.epsilon, y + dual.epsilon] if dual.signs is None else [y, 0 * y]
        gaps = (np.array(levels) - solution.f)[:, ~is_free]
        if np.any(np.abs(gaps) <= kkt.ON_MARGIN * dual.unit):
            return None
        bound = np.sign(mu) * dual.weights
        with np.errstate(all="ignore"):
            to_zero = -mu / mu_slope
            to_bound = (bound * self.cost - mu) / (mu_slope - bound)
            steps = np.concatenate([to_zero[is_free], to_bound[is_free], (gaps / f_slope).ravel()])
        down = steps.max(where=steps <= 0, initial=-self.cost)
        up = steps.min(where=steps >= 0, initial=math.inf)
        return _LinearRange(self.cost + float(down), self.cost + float(up))

    def share(self, row: int) -> float:
        return float(self.solution.mu[row] / self.solution.bounds[row])

    def _slopes(self, a: Vector, is_free: NDArray[np.bool_]) -> tuple[Vector, Vector] | None:
        """Return da/dC and df/dC: bound multipliers grow with C, while f stays put at the free ones and Σa at 0."""
        free = np.flatnonzero(is_free)
        slope = np.where(is_free, 0, a / self.cost)
        block = self._gram.block(free)
        size = float(np.abs(block).max()) or 1.0
        system = np.ones((len(free) + 1, len(free) + 1))
        system[:-1, :-1] = block / size
        system[-1, -1] = 0
        factors, pivots, singular = lapack.dgetrf(system)
        if singular or not lapack.dgecon(factors, np.abs(system).sum(axis=0).max())[0] > WELL_POSED:
            return None
        answer = lapack.dgetrs(factors, pivots, -np.append(self._gram.product(slope)[free] / size, slope.sum()))[0]
        slope[free] = answer[:-1]
        return slope, self._gram.product(slope) + size * answer[-1]


class _Tracer:
    def __init__(self, data: Dataset, settings: Settings, time_limit: TimeLimit) -> None:
        self.data = data
        self.time_limit = time_limit
        self.settings = settings
        self._quick = MachineFitter(diagnose=False)
        self._thorough = MachineFitter()
        self._dual = settings.cost_form.with_cost(1).dual(data)
        with np.errstate(all="ignore"):
            points = settings.fitted_space(data.x)
            self._gram = Gram.of(settings.kernel, points, lambda: None, sums_to_zero=self._dual.sums_to_zero)
            if self._gram.overflows:
                settings.check_kernel_values(points, data.ids)
                raise DataError("The numbers in this problem are too large for floating point: scale the features.")

    def point_at(self, cost: float) -> _PathPoint | None:
        """Return the solution that the window shows at this cost, or None if none passes the KKT check."""
        point = self._fitted(self._quick, cost)
        if not has_fixed_loss(self.settings):
            return point
        # Only a degenerate solution has other optimal multipliers, among which the window shows those of least norm.
        return (
            self._fitted(self._thorough, cost)
            if point and self._dual.exponent == 1 and not point.linear_range
            else point
        )

    def cost_range(self, hard_cost: float | None) -> tuple[float, float]:
        """Return costs from where every multiplier is at its bound to where little is left to change."""
        dual = self._dual
        block = self._gram.block(np.arange(0, len(self.data), math.ceil(len(self.data) / SAMPLE_ROWS)))
        variance = abs(float(block.diagonal().mean() - block.mean())) or 1.0
        natural = float(np.clip(dual.unit ** (2 - dual.exponent) / variance, 1e-250, 1e250))
        low = 0.2 * natural / float(dual.weights.sum())
        high = 1e3 * natural
        if hard_cost and hard_cost < FURTHEST_STRETCH * high:
            low = min(low, hard_cost / 10)
            high = 4 * hard_cost
        stated = self.settings.formulation.stated_cost
        if stated is None or stated == math.inf:
            return low, high
        cost = min(max(stated, low / FURTHEST_STRETCH), high * FURTHEST_STRETCH)
        return min(low, cost / 1.5), max(high, 1.5 * cost)

    def changes_between(self, left: _PathPoint, right: _PathPoint) -> Iterator[StateChange]:
        """Yield the changes in order. A change is placed once the linear ranges on its two sides meet."""
        rows = np.flatnonzero(left.states != right.states)
        before = left.linear_range
        after = right.linear_range
        low = before.high if before else left.cost
        high = after.low if after else right.cost
        if not len(rows) and (low >= high or not (before or after)):
            return
        if low > high * (1 + PRECISION):
            # The linear ranges overlap although the states differ, so one of them is spoilt by rounding.
            before = None
            after = None
            low = left.cost
            high = right.cost
        if high <= low * (1 + PRECISION):
            estimate = low if before else (low + high) / 2
            cost = min(max(high if after else estimate, left.cost), right.cost)
            for row in rows.tolist():
                states = State(left.states[row]), State(right.states[row])
                # On the side where the point is not free, μ/C is exactly 0 or ±1.
                share = (right if states[0] is State.FREE or states[1] is State.OUTSIDE else left).share(row)
                yield StateChange(cost, row, *states, share, right.solution.n_support, right.solution.errors)
            return
        if bool(before) != bool(after):
            probe = low * (1 + PRECISION / 2) if before else high / (1 + PRECISION / 2)
        else:
            probe = math.sqrt(low) * math.sqrt(high)
        if middle := self.point_at(probe):
            yield from self.changes_between(left, middle)
            yield from self.changes_between(middle, right)

    def _fitted(self, fitter: MachineFitter, cost: float) -> _PathPoint | None:
        self.time_limit.renew()
        machine = fitter.fit(self.data, on_path(self.settings, cost), should_stop=self.time_limit)
        return _PathPoint(machine.solution, self._dual, self._gram) if machine.solution and machine.solved else None
