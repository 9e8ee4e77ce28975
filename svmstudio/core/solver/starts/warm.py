"""A start from the last solution, after an edit or a change of cost."""

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import MACHINE_EPSILON, Indices, Vector
from svmstudio.core.dual import Dual
from svmstudio.core.features import Features
from svmstudio.core.kernels.base import Kernel
from svmstudio.core.kkt import is_balanced
from svmstudio.core.solver.gram import Gram
from svmstudio.core.solver.state import SolverState, rebalanced

# Up to this many moved points are followed row by row. More are cheaper to recompute.
FEW_MOVED = 32


def warm_start(
    old: SolverState, source: Indices | None, kernel: Kernel, points: Features, dual: Dual
) -> SolverState | None:
    """Return the old multipliers carried over to an edited problem, or None if they would not help.

    `source` gives each row's old row, or −1 for a new one, and is None if the rows are the same. `old` is used up.
    """
    gram = old.gram
    same_kernel = kernel is gram.kernel or kernel == gram.kernel
    same_shape = _is_same_kind(old.dual, dual) and features.is_like(gram.points, points)
    if not (same_shape and serves_as_start(old, kernel)):
        return None
    changed = _changed_rows(gram.points, points, source)
    if len(changed) > max(FEW_MOVED, points.shape[0] // 2):
        return None
    a = old.a
    u = old.u
    costs = old.dual.costs
    if source is not None:
        a = a[source]
        a[source < 0] = 0
        costs = costs[source]
    is_edited = source is not None or len(changed) > 0
    if not same_kernel or len(changed) > FEW_MOVED or (is_edited and kernel.is_linear):
        gram = Gram.of(kernel, points, gram.poll, sums_to_zero=dual.sums_to_zero)
        u = gram.product(a)
    elif is_edited:
        # Take the terms of the points that moved or went out of u, and put the moved ones back at their new places.
        gone = changed if source is None else _gone_rows(old.a, source, changed)
        if len(gone):
            u = u - gram.times(gone, old.a[gone])
        u = u if source is None else u[source]
        rows = gram.edit(points, changed, source, old.free())
        u = u + a[changed] @ rows
        u[changed] = rows @ a
    if dual is old.dual:
        return SolverState(gram, dual, a, u, old.drift)
    return at_new_bounds(gram, dual, a, u, costs, old.dual.cost, old.drift)


def serves_as_start(old: SolverState, kernel: Kernel) -> bool:
    """Return whether the old solution's kernel is this one, or near enough for its multipliers to help."""
    last = old.gram.kernel
    return kernel is last or kernel == last or last.is_near(kernel)


def at_new_bounds(
    gram: Gram, dual: Dual, a: Vector, u: Vector, old_costs: Vector, old_cost: float, drift: float
) -> SolverState:
    """Return feasible multipliers for `dual` from those for other costs: what was at its bound stays at it."""
    capped = ((np.abs(a) == old_costs) & (a != 0)).nonzero()[0]
    # Where no multiplier is held back by C, a greater one changes nothing.
    is_unaffected = dual.is_hard or (dual.cost > old_cost and dual.exponent == 1 and not len(capped))
    ratio = 1.0 if is_unaffected else dual.cost / old_cost
    a = ratio * a
    u = ratio * u
    wanted = a.copy()
    if dual.exponent == 1:
        wanted[capped] = np.copysign(dual.costs[capped], a[capped])
    return moved_towards(gram, dual, a, u, wanted, u, ratio * drift)


def moved_towards(gram: Gram, dual: Dual, a: Vector, u: Vector, wanted: Vector, f: Vector, drift: float) -> SolverState:
    """Return feasible multipliers near `wanted`. u is K·a, and is used up. By f, those that lose least give way."""
    wanted = np.minimum(np.maximum(wanted, dual.low), dual.high)
    if not is_balanced(dual, wanted):
        wanted = rebalanced(dual, wanted, dual.p - f)
    # Scaling a bound misses the new one by a rounding error, which needs no row of K.
    rows = (np.abs(wanted - a) > 2 * MACHINE_EPSILON * np.abs(a)).nonzero()[0]
    if len(rows):
        u += gram.times(rows, wanted[rows] - a[rows])
    return SolverState(gram, dual, wanted, u, drift)


def _is_same_kind(old: Dual, new: Dual) -> bool:
    """Return whether the duals are alike enough for one's solution to be a start for the other."""
    if old is new:
        return True
    same_box = old.is_hard == new.is_hard and (old.signs is None) == (new.signs is None)
    return same_box and (old.exponent > 1) == (new.exponent > 1) and old.sums_to_zero == new.sums_to_zero


def _changed_rows(old: Features, new: Features, source: Indices | None) -> Indices:
    """Return the rows that are new or have moved."""
    if source is None and old is new:
        return np.empty(0, np.int64)
    differs = np.zeros(new.shape[0], bool) if source is None else source < 0
    differs[features.differing_rows(old if source is None else features.take_rows(old, source), new)] = True
    return differs.nonzero()[0]


def _gone_rows(a: Vector, source: Indices, changed: Indices) -> Indices:
    """Return the old support vectors that are no longer where they were."""
    stayed = np.ones(len(source), bool)
    stayed[changed] = False
    gone = a != 0
    gone[source[stayed]] = False
    rows: Indices = gone.nonzero()[0]
    return rows
