"""Where a solve begins: from a sample's solution when cold, and from the last solution after an edit."""

import math

import numpy as np

from svmstudio.core.arrays import Indices, Matrix, Vector
from svmstudio.core.dual import Dual
from svmstudio.core.kernels import EPSILON, Kernel
from svmstudio.core.kkt import is_balanced
from svmstudio.core.solver.descent import descend
from svmstudio.core.solver.gram import Gram
from svmstudio.core.solver.iterate import Iterate, rebalanced
from svmstudio.core.solver.watch import Watch

# Above this many rows, a quarter of them is solved first, at four times the cost, roughly and in a few steps.
SAMPLE_ABOVE, SAMPLE_RATIO, SAMPLE_AIM, SAMPLE_STEPS = 600, 4, 0.1, 60
# A sample in which most rows support, and this part of those are free, says nothing about which end at C.
MOSTLY_FREE = 0.7
# The ranking is in doubt for this many places about its cut, times √(rows × the sample's free support vectors).
BAND = 1.6
# Beyond this factor on γ, the old multipliers are a worse start than none.
WARM_GAMMA_RATIO = 4.0
# Up to this many moved points are followed row by row. More are cheaper to recompute.
FEW_MOVED = 32


def cold_start(gram: Gram, dual: Dual, watch: Watch) -> Iterate:
    """Return a start that depends on the problem alone.

    Most support vectors of a large problem end at C. A sample's solution says how many, and ranks the points.
    """
    return _from_sample(gram, dual, watch) or Iterate(gram, dual, np.zeros(len(gram)), np.zeros(len(gram)))


def _from_sample(gram: Gram, dual: Dual, watch: Watch) -> Iterate | None:
    training = dual.training.nonzero()[0]
    if len(training) <= SAMPLE_ABOVE or dual.hard or dual.exponent > 1:
        return None
    rows = np.sort(np.random.default_rng(0).choice(training, len(training) // SAMPLE_RATIO, replace=False))
    small = gram.taking(rows), dual.taking(rows).at_cost(SAMPLE_RATIO * dual.cost)
    sample = _from_sample(*small, watch) if len(rows) > SAMPLE_ABOVE else cold_start(*small, watch)
    if sample is None:
        return None
    descend(sample, SAMPLE_AIM * dual.unit, watch, SAMPLE_STEPS, whole=False)
    support = sample.a.nonzero()[0]
    if np.count_nonzero(sample.free()) > MOSTLY_FREE * len(support) > MOSTLY_FREE * len(rows) / 2:
        return None
    residual = dual.y - gram.times(rows[support], sample.a[support])
    a, doubt = np.zeros(len(gram)), np.full(len(gram), np.inf)
    for sign, bound in ((1, dual.high), (-1, dual.low)):
        ranked = (bound != 0).nonzero()[0]
        ranked = ranked[np.argsort(-sign * residual[ranked])]
        taken = ranked[np.cumsum(np.abs(bound[ranked])) <= np.abs(sample.a).sum() / 2]
        a[taken] = bound[taken]
        doubt[ranked] = np.minimum(doubt[ranked], np.abs(np.arange(len(ranked)) - len(taken)))
    it = Iterate.at(gram, dual, a if is_balanced(a) else rebalanced(a, residual))
    # The guess is wrong mainly near the margins. Settling those rows first keeps the others from being stirred up.
    band = (doubt < BAND * math.sqrt(len(training) * max(int(sample.free().sum()), 3))).nonzero()[0]
    if 2 * len(band) < len(training):
        part = it.part(band)
        descend(part, SAMPLE_AIM * dual.unit, watch, whole=False)
        it.assign(band, part.a)
    return it


def _is_near(old: Kernel, new: Kernel) -> bool:
    """Return whether a solution for one kernel is a useful start for the other."""
    same_shape = old.name == new.name and (old.name != "poly" or old.degree == new.degree)
    return same_shape and 1 / WARM_GAMMA_RATIO <= new.gamma / old.gamma <= WARM_GAMMA_RATIO


def warm_start(old: Iterate, source: Indices | None, kernel: Kernel, points: Matrix, dual: Dual) -> Iterate | None:
    """Return the old multipliers carried over to an edited problem, or None if they would not help.

    `source` gives each row's old row, or −1 for a new one, and is None if the rows are the same. `old` is used up.
    """
    gram, was = old.gram, old.dual
    same_form = (was.hard, was.regression, was.exponent > 1) == (dual.hard, dual.regression, dual.exponent > 1)
    if not (same_form and _is_near(gram.kernel, kernel) and gram.points.shape[1] == points.shape[1]):
        return None
    changed = _changed_rows(gram.points, points, source)
    if len(changed) > max(FEW_MOVED, len(points) // 2):
        return None
    a, u, bounds = old.a, old.u, was.bounds
    if source is not None:
        a, bounds = a[source], bounds[source]
        a[source < 0] = 0
    edited = source is not None or len(changed) > 0
    if kernel != gram.kernel or len(changed) > FEW_MOVED or (edited and kernel.name == "linear"):
        gram = Gram(kernel, points, gram.poll)
        u = gram.product(a)
    elif edited:
        # Take the terms of the points that moved or went out of u, and put the moved ones back at their new places.
        gone = changed if source is None else _gone_rows(old.a, source, changed)
        if len(gone):
            u = u - gram.times(gone, old.a[gone])
        u = u if source is None else u[source]
        rows = gram.edit(points, changed, source, old.free())
        u = u + a[changed] @ rows
        u[changed] = rows @ a
    if dual is was:
        return Iterate(gram, dual, a, u, old.drift)
    return at_new_bounds(gram, dual, a, u, bounds, was.cost, old.drift)


def at_new_bounds(gram: Gram, dual: Dual, a: Vector, u: Vector, bounds: Vector, cost: float, drift: float) -> Iterate:
    """Return feasible multipliers for `dual` from those for other bounds: what was at its bound stays at it."""
    capped = ((np.abs(a) == bounds) & (a != 0)).nonzero()[0]
    # Where no multiplier is held back by C, a greater one changes nothing.
    ratio = 1.0 if dual.hard or (dual.cost > cost and dual.exponent == 1 and not len(capped)) else dual.cost / cost
    a, u = ratio * a, ratio * u
    wanted = a.copy()
    if dual.exponent == 1:
        wanted[capped] = np.copysign(dual.bounds[capped], a[capped])
    wanted = np.minimum(np.maximum(wanted, dual.low), dual.high)
    if not is_balanced(wanted):
        wanted = rebalanced(wanted, dual.y - u)
    # Scaling a bound misses the new one by a rounding error, which needs no row of K.
    rows = (np.abs(wanted - a) > 2 * EPSILON * np.abs(a)).nonzero()[0]
    if len(rows):
        u += gram.times(rows, wanted[rows] - a[rows])
    return Iterate(gram, dual, wanted, u, ratio * drift)


def _changed_rows(old: Matrix, new: Matrix, source: Indices | None) -> Indices:
    """Return the rows that are new or have moved."""
    if source is None and old is new:
        return np.empty(0, np.int64)
    differs = np.zeros(len(new), bool) if source is None else source < 0
    before = old if source is None else old.take(source, axis=0)
    differs[(before != new).ravel().nonzero()[0] // new.shape[1]] = True
    return differs.nonzero()[0]


def _gone_rows(a: Vector, source: Indices, changed: Indices) -> Indices:
    """Return the old support vectors that are no longer where they were."""
    stayed = np.ones(len(source), bool)
    stayed[changed] = False
    gone = a != 0
    gone[source[stayed]] = False
    rows: Indices = gone.nonzero()[0]
    return rows
