"""Starts for many small duals on the same points, such as the machines of several classes.

Solved one by one, such duals spend their time in Python, between small QPs. Here K is computed once, in single
precision, and every dual takes an SMO step in the same few array operations. That finds most of each active set. The
usual steps then finish each dual, and its verdict owes nothing to this start.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from svmstudio.core.arrays import Indices, Vector
from svmstudio.core.dual import Dual
from svmstudio.core.reductions import largest
from svmstudio.core.solver.gram import Gram

Singles = NDArray[np.float32]

# Fewer duals share too little of each array operation.
FEWEST_DUALS = 4
# This many entries of K take about as long as the start saves on one dual.
MOST_ENTRIES_PER_DUAL = 1_000_000
# K takes 100 MB at this size.
MOST_POINTS = 5000
# Rows of K are fetched in runs of this many neighbouring points, which is far quicker than entry by entry.
RUN = 32
# K is computed in strips of this many rows, on one side of its diagonal.
STRIP = 128
# The steps end once all but a share of the duals have a smaller violation. That is looked at after every few steps.
AIM = 0.05
UNFINISHED_SHARE = 0.25
STEPS_BETWEEN_LOOKS = 8
# They also end after this many steps for each variable of a dual, since SMO crawls where K is ill-conditioned.
MOST_STEPS_PER_VARIABLE = 0.75
# A dual that is left with a greater violation and with more free multipliers is quicker to solve from nothing.
LARGE_VIOLATION = 0.5
MANY_FREE = 60
# Single precision cannot tell a smaller curvature from 0. K is scaled so that its largest entry is 1.
LEAST_CURVATURE = 1e-6


class PlacedDual(NamedTuple):
    dual: Dual
    points: Indices
    """The point of each variable. It is quickest where these lie in a few stretches of neighbouring points."""


def can_share_start(duals: Sequence[Dual], point_count: int) -> bool:
    """Return whether `shared_starts` can take these duals, and would save time."""
    if len(duals) < FEWEST_DUALS or point_count > min(MOST_POINTS, math.sqrt(MOST_ENTRIES_PER_DUAL * len(duals))):
        return False
    return all(dual.exponent == 1 and dual.signs is not None and dual.groups.is_one_zero_sum for dual in duals)


def shared_starts(gram: Gram, duals: Sequence[PlacedDual]) -> list[Vector | None]:
    """Return feasible multipliers near each dual's optimum, or None. K is positive semi-definite."""
    scale = largest(gram.sizes) ** 2 or 1.0
    steps = _JointSteps(_single_precision_kernel(gram, scale), scale, duals)
    most_steps = MOST_STEPS_PER_VARIABLE * np.mean([len(each.points) for each in duals])
    for _ in range(int(most_steps / STEPS_BETWEEN_LOOKS) + 1):
        gram.poll()
        for _ in range(STEPS_BETWEEN_LOOKS):
            violations = steps.take()
        if np.count_nonzero(violations > AIM) <= UNFINISHED_SHARE * len(duals):
            break
    is_useful = (violations <= LARGE_VIOLATION) | (steps.free_counts() <= MANY_FREE)
    return [a if useful else None for a, useful in zip(steps.multipliers(), is_useful, strict=True)]


def _single_precision_kernel(gram: Gram, scale: float) -> Singles:
    """Return K/scale, with columns of zeros to fill the last run."""
    count = len(gram)
    kernel = np.empty((count, count + -count % RUN), np.float32)
    kernel[:, count:] = 0
    for start in range(0, count, STRIP):
        gram.poll()
        strip = slice(start, min(start + STRIP, count))
        np.multiply(gram.rows(strip, slice(strip.stop)), 1 / scale, out=kernel[strip, : strip.stop])
        kernel[:start, strip] = kernel[strip, :start].T
    return kernel


class _JointSteps:
    """Each dual is one row of the arrays, which holds every run that has a point of its own.

    The other points of those runs have the box [0, 0], so they are never chosen.
    """

    def __init__(self, kernel: Singles, scale: float, duals: Sequence[PlacedDual]) -> None:
        self._scale = scale
        self._runs_per_row = kernel.shape[1] // RUN
        self._kernel_runs = kernel.reshape(-1, RUN)
        has_run = np.zeros((len(duals), self._runs_per_row), bool)
        owners = np.repeat(np.arange(len(duals)), [len(each.points) for each in duals])
        points = np.concatenate([each.points for each in duals])
        has_run[owners, points // RUN] = True
        self._runs = np.argsort(~has_run, axis=1, kind="stable")[:, : has_run.sum(axis=1).max()]
        shape = (len(duals), self._runs.shape[1] * RUN)
        self._row_starts = np.arange(shape[0]) * shape[1]
        runs_before = has_run.cumsum(axis=1)[owners, points // RUN] - 1
        self._places = self._row_starts[owners] + runs_before * RUN + points % RUN
        """Where each variable is in the flattened arrays."""
        self._ends = np.cumsum([len(each.points) for each in duals])

        def laid_out(values: Sequence[NDArray[Any]]) -> NDArray[Any]:
            flat = np.concatenate(values)
            array = np.zeros(shape[0] * shape[1], flat.dtype)
            array[self._places] = flat
            return array

        self._points = laid_out([points])
        self._low = laid_out([each.dual.low for each in duals])
        self._high = laid_out([each.dual.high for each in duals])
        self._a = np.zeros(len(self._low))
        self._residual = laid_out([each.dual.p for each in duals]).astype(np.float32).reshape(shape)
        """p − K·a."""
        self._cannot_rise = np.where(self._high > 0, 0, np.inf).astype(np.float32).reshape(shape)
        self._cannot_fall = np.where(self._low < 0, 0, np.inf).astype(np.float32).reshape(shape)

    def take(self) -> Vector:
        """Take the best step along each dual's most violating pair, and return the violations before it."""
        rising = self._residual - self._cannot_rise
        falling = self._residual + self._cannot_fall
        i = rising.argmax(axis=1) + self._row_starts
        j = falling.argmin(axis=1) + self._row_starts
        violations: Vector = np.maximum(rising.take(i) - falling.take(j), 0, dtype=np.float64)
        difference = self._kernel_rows(i)
        difference -= self._kernel_rows(j)
        curvature = np.maximum(difference.take(i) - difference.take(j), LEAST_CURVATURE)
        a = self._a
        room_to_rise = self._high[i] - a[i]
        room_to_fall = a[j] - self._low[j]
        step = np.minimum(violations / curvature / self._scale, np.minimum(room_to_rise, room_to_fall))
        a[i] = np.where(step < room_to_rise, a[i] + step, self._high[i])
        a[j] = np.where(step < room_to_fall, a[j] - step, self._low[j])
        moved = np.concatenate([i, j])
        self._cannot_rise.put(moved, np.where(a[moved] < self._high[moved], 0, np.inf))
        self._cannot_fall.put(moved, np.where(a[moved] > self._low[moved], 0, np.inf))
        difference *= (step * self._scale).astype(np.float32)[:, None]
        self._residual -= difference
        return violations

    def free_counts(self) -> Indices:
        counts: Indices = np.count_nonzero(self._cannot_rise + self._cannot_fall == 0, axis=1)
        return counts

    def multipliers(self) -> list[Vector]:
        return np.split(self._a[self._places], self._ends[:-1])

    def _kernel_rows(self, places: Indices) -> Singles:
        """Return, for each dual, the row of K for its variable at this place."""
        runs = self._runs + self._points[places, None] * self._runs_per_row
        rows: Singles = self._kernel_runs.take(runs, axis=0)
        return rows.reshape(self._residual.shape)
