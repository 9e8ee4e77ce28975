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
from svmstudio.core.decision import fitted_space
from svmstudio.core.dual import Dual
from svmstudio.core.errors import DataError
from svmstudio.core.fitting import Fitter, cost_of_hard_margin
from svmstudio.core.model import Solution, State
from svmstudio.core.settings import Settings
from svmstudio.core.solver.gram import Gram
from svmstudio.core.trade_off import with_cost
from svmstudio.core.tuning.path import MOST_LOCATED, Change, CostPath
from svmstudio.core.tuning.time_limit import TimeLimit
from svmstudio.core.verdicts import missing_points

STEPS, STEPS_FOR_MANY_POINTS = 161, 41
# Where a change cannot be computed outright, it is bisected to this part of C: the four digits that are shown.
PRECISION = 1e-4
# Below this reciprocal condition number, the free multipliers' slopes have too few true digits to follow.
WELL_POSED = 1e-11
# The chart is stretched to the hard margin, or to the present C, by this factor at most.
FURTHEST_STRETCH = 1e4
SAMPLE_ROWS = 200


def trace_path(data: Dataset, settings: Settings, cancelled: Callable[[], bool] | None = None) -> Iterator[CostPath]:
    """Yield the path of the training rows as it fills in. Unless it is cancelled, the last one is complete."""
    if model := missing_points(data):
        raise DataError(model.message)
    tracer = _Tracer(data.training, settings, TimeLimit(len(data), cancelled))
    few, capped = len(tracer.data) <= MOST_LOCATED, settings.slack_exponent == 1
    hard_cost = cost_of_hard_margin(tracer.data, settings) if capped else None
    costs = np.geomspace(*tracer.cost_range(hard_cost), STEPS if few else STEPS_FOR_MANY_POINTS)
    widths, support, errors = np.full((3, len(costs)), np.nan)
    shares = np.full((len(costs), len(tracer.data)), np.nan, dtype=np.float32 if capped else np.float64)
    path = CostPath(tracer.data, settings, costs, shares, widths, support, errors, hard_cost)
    stops = []
    for step, cost in enumerate(costs.tolist()):
        stop = tracer.stop_at(cost)
        if tracer.patience.cancelled:
            return
        if stop:
            solution = stop.solution
            shares[step] = solution.mu / solution.bounds
            widths[step], support[step], errors[step] = solution.width or np.nan, solution.n_support, solution.errors
            if capped and not path.hard_cost and solution.n_support and not solution.n_bound and solution.norm:
                path = replace(path, hard_cost=cost * float(np.max(np.abs(solution.mu) / solution.bounds)))
        if few:
            stops.append(stop)
        yield replace(path, solved_steps=step + 1, progress=(step + 1) / len(costs) / (1 + 2 * few))
    path = replace(path, solved_steps=len(costs), progress=1.0)
    # With an indefinite kernel, neighbouring costs can end at unrelated KKT points, so there is no path to follow.
    if not few or any(stop and stop.solution.norm is None for stop in stops):
        yield path
        return
    changes: list[Change] = []
    for step, (left, right) in enumerate(pairwise(stops)):
        if left and right:
            changes += tracer.changes_between(left, right)
        if tracer.patience.cancelled:
            return
        yield replace(path, progress=(1 + 2 * step / len(costs)) / 3)
    yield replace(path, changes=tuple(changes))


@dataclass(frozen=True, eq=False)
class _Stretch:
    """The costs between which no point changes state, and μ is a straight line in C."""

    low: float
    high: float


class _Stop:
    """The solution at one cost."""

    def __init__(self, solution: Solution, dual: Dual, gram: Gram) -> None:
        self.solution, self.cost, self._dual, self._gram = solution, solution.cost, dual, gram
        self.states: NDArray[np.int8] = np.where(solution.mu == 0, np.int8(State.OUTSIDE), solution.states)

    @cached_property
    def stretch(self) -> _Stretch | None:
        """None where the KKT equations do not settle it: k > 1, no free multiplier, or a degenerate solution."""
        solution, dual = self.solution, self._dual
        is_free = self.states == State.FREE
        if dual.exponent != 1 or not 0 < np.count_nonzero(is_free) <= MOST_LOCATED:
            return None
        signs = 1.0 if dual.regression else dual.y
        if (slopes := self._slopes(solution.mu * signs, is_free)) is None:
            return None
        mu, mu_slope, f_slope = solution.mu, slopes[0] * signs, slopes[1][~is_free]
        y = dual.y + dual.offset
        levels = [y - dual.epsilon, y + dual.epsilon] if dual.regression else [y, 0 * y]
        gaps = (np.array(levels) - solution.f)[:, ~is_free]
        if np.any(np.abs(gaps) <= kkt.ON_MARGIN * dual.unit):
            return None
        bound = np.sign(mu) * dual.weights
        with np.errstate(all="ignore"):
            to_zero, to_bound = -mu / mu_slope, (bound * self.cost - mu) / (mu_slope - bound)
            steps = np.concatenate([to_zero[is_free], to_bound[is_free], (gaps / f_slope).ravel()])
        down, up = steps.max(where=steps <= 0, initial=-self.cost), steps.min(where=steps >= 0, initial=math.inf)
        return _Stretch(self.cost + float(down), self.cost + float(up))

    def share(self, row: int) -> float:
        return float(self.solution.mu[row] / self.solution.bounds[row])

    def _slopes(self, a: Vector, is_free: NDArray[np.bool_]) -> tuple[Vector, Vector] | None:
        """Return da/dC and df/dC: bound multipliers grow with C, while f stays put at the free ones and Σa at 0."""
        free, slope = np.flatnonzero(is_free), np.where(is_free, 0, a / self.cost)
        block = self._gram.block(free)
        size = float(np.abs(block).max()) or 1.0
        system = np.ones((len(free) + 1, len(free) + 1))
        system[:-1, :-1], system[-1, -1] = block / size, 0
        factors, pivots, singular = lapack.dgetrf(system)
        if singular or not lapack.dgecon(factors, np.abs(system).sum(axis=0).max())[0] > WELL_POSED:
            return None
        answer = lapack.dgetrs(factors, pivots, -np.append(self._gram.product(slope)[free] / size, slope.sum()))[0]
        slope[free] = answer[:-1]
        return slope, self._gram.product(slope) + size * answer[-1]


class _Tracer:
    def __init__(self, data: Dataset, settings: Settings, patience: TimeLimit) -> None:
        self.data, self.patience, self._settings = data, patience, settings
        self._quick, self._thorough = Fitter(diagnose=False), Fitter()
        self._dual = Dual.of(data, with_cost(settings, 1))
        with np.errstate(all="ignore"):
            self._gram = Gram(settings.kernel, fitted_space(settings, data.x), lambda: None)
        if self._gram.overflows:
            raise DataError(self._quick.fit(data, settings).message)

    def stop_at(self, cost: float) -> _Stop | None:
        """Return the solution that the window shows at this cost, or None if none passes the KKT check."""
        stop = self._stop(self._quick, cost)
        # Only a degenerate solution has other optimal multipliers, among which the window shows those of least norm.
        return self._stop(self._thorough, cost) if stop and self._dual.exponent == 1 and not stop.stretch else stop

    def cost_range(self, hard_cost: float | None) -> tuple[float, float]:
        """Return costs from where every multiplier is at its bound to where little is left to change."""
        dual = self._dual
        block = self._gram.block(np.arange(0, len(self.data), math.ceil(len(self.data) / SAMPLE_ROWS)))
        variance = abs(float(block.diagonal().mean() - block.mean())) or 1.0
        natural = float(np.clip(dual.unit ** (2 - dual.exponent) / variance, 1e-250, 1e250))
        low, high = 0.2 * natural / float(dual.weights.sum()), 1e3 * natural
        if hard_cost and hard_cost < FURTHEST_STRETCH * high:
            low, high = min(low, hard_cost / 10), 4 * hard_cost
        if self._settings.hard_margin or self._settings.trade_off == "budget":
            return low, high
        cost = min(max(self._settings.cost, low / FURTHEST_STRETCH), high * FURTHEST_STRETCH)
        return min(low, cost / 1.5), max(high, 1.5 * cost)

    def changes_between(self, left: _Stop, right: _Stop) -> Iterator[Change]:
        """Yield the changes in order. A change is placed once the stretches on its two sides meet."""
        rows = np.flatnonzero(left.states != right.states)
        before, after = left.stretch, right.stretch
        low, high = before.high if before else left.cost, after.low if after else right.cost
        if not len(rows) and (low >= high or not (before or after)):
            return
        if low > high * (1 + PRECISION):
            # The stretches overlap although the states differ, so one of them is spoilt by rounding.
            before, after, low, high = None, None, left.cost, right.cost
        if high <= low * (1 + PRECISION):
            cost = min(max(high if after else low if before else (low + high) / 2, left.cost), right.cost)
            for row in rows.tolist():
                states = State(left.states[row]), State(right.states[row])
                # On the side where the point is not free, μ/C is exactly 0 or ±1.
                share = (right if states[0] is State.FREE or states[1] is State.OUTSIDE else left).share(row)
                yield Change(cost, row, *states, share, right.solution.n_support, right.solution.errors)
            return
        if bool(before) != bool(after):
            probe = low * (1 + PRECISION / 2) if before else high / (1 + PRECISION / 2)
        else:
            probe = math.sqrt(low) * math.sqrt(high)
        if middle := self.stop_at(probe):
            yield from self.changes_between(left, middle)
            yield from self.changes_between(middle, right)

    def _stop(self, fitter: Fitter, cost: float) -> _Stop | None:
        self.patience.renew()
        model = fitter.fit(self.data, with_cost(self._settings, cost), should_stop=self.patience)
        return _Stop(model.solution, self._dual, self._gram) if model.solution and model.solved else None
