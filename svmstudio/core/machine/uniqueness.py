"""Whether other multipliers are optimal too, and the ones of least norm.

f is unique. So two optimal a differ only on the margin's points, by a d with Σd = 0 and Σdᵢh(xᵢ) = 0. With Q an
orthonormal basis for those points' features and a constant, that is Qᵀd = 0.
"""

import math
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
from scipy.linalg import lapack

from svmstudio.core import features, kkt
from svmstudio.core.arrays import Indices, Matrix, Vector
from svmstudio.core.features import Features
from svmstudio.core.kernels.rows import Poll
from svmstudio.core.solver.gram import Gram, double_centred
from svmstudio.core.solver.state import SolverState

# Features that are dependent to this relative precision are dependent: typed decimals miss by 1e-16.
RANK = 1e-11
# The same for the eigenvalues of K, which carry the square of the features' condition.
KERNEL_RANK = 1e-13
CLEARLY_INDEPENDENT = 1e-10
# Larger bases are costly, and uniqueness is then left undetermined.
LARGEST_BASIS = 500
MOST_MONOMIALS = 300
# Sparse rows that would have more values as a dense array go by K, which is quicker.
MOST_DENSE_VALUES = 200_000
# The projection is done when Qᵀa is kept to this part of ‖a‖.
PROJECTED = 1e-14
NEWTON_STEPS = 60
# The projection of a vector of signs onto a cone is rounding noise below this, and a direction above state.
NO_DIRECTION = 1e-7
# A projected multiplier this close to a bound, relative to the largest, is on state.
SNAP = 1e-11


@dataclass(frozen=True, eq=False)
class MarginRows:
    """The rows that lie on their margin, and the range that each one's a has there."""

    rows: Indices
    low: Vector
    high: Vector


def margin_of(state: SolverState) -> MarginRows:
    dual = state.dual
    near = max(kkt.ON_MARGIN * dual.unit, 2 * state.violation())
    # Where f hardly varies, everything is near the margin in absolute terms.
    noise = max(8 * state.violation(), 8 * state.rounding(), 1e-15 * dual.unit)
    near = min(near, max(kkt.ON_MARGIN * float(np.ptp(state.u)), noise))
    residual = dual.p - dual.groups.spread(state.intercepts()) - state.u
    free = state.free()
    high = np.where((np.abs(residual - dual.epsilon) <= near) | (free & (state.a > 0)), dual.high, 0.0)
    low = np.where((np.abs(residual + dual.epsilon) <= near) | (free & (state.a < 0)), dual.low, 0.0)
    rows = ((low < high) & (low <= state.a) & (state.a <= high)).nonzero()[0]
    return MarginRows(rows, low[rows], high[rows])


def least_norm(state: SolverState) -> tuple[bool | None, SolverState]:
    """Return whether an optimal solution's multipliers are unique (None if undetermined), and those of least norm."""
    if state.dual.exponent > 1:
        return True, state
    margin = margin_of(state)
    a = state.a[margin.rows]
    if len(a) < 2:
        return True, state
    is_unique: bool | None
    shortest: Vector | None
    if state.gram.kernel.is_strictly_definite or _are_independent_sparse_rows(state.gram, margin.rows):
        is_unique, shortest = _shared_among_duplicates(features.take_rows(state.gram.points, margin.rows), a, margin)
    else:
        basis = margin_basis(state.gram, margin.rows)
        if basis is None:
            return None, state
        is_unique = _is_unique(basis, a, margin, state.gram.poll)
        shortest = None if is_unique else _project(basis, a, np.zeros(len(a)), margin.low, margin.high, state.gram.poll)
    if is_unique or shortest is None:
        return is_unique, state
    for bound in (margin.low, margin.high, np.zeros(len(a))):
        np.copyto(shortest, bound, where=np.abs(shortest - bound) <= SNAP * np.abs(shortest).max())
    shown = state.copy()
    shown.assign(margin.rows, shortest)
    shown.refresh()
    return False, shown


def _are_independent_sparse_rows(gram: Gram, rows: Indices) -> bool:
    """Return whether the distinct ones of these rows are clearly independent, as texts usually are."""
    if not gram.is_sparse_and_linear or len(rows) > LARGEST_BASIS:
        return False
    groups = features.duplicate_groups(features.take_rows(gram.points, rows))
    block = gram.block(rows if groups is None else rows[np.unique(groups, return_index=True)[1]])
    # A constant feature stands for the intercept. There is a factor only if every eigenvalue exceeds what is taken off.
    size = float(block.max())
    block += size / len(block)
    np.fill_diagonal(block, block.diagonal() - CLEARLY_INDEPENDENT * size)
    return not lapack.dpotrf(block.T, lower=True, clean=False, overwrite_a=True)[1]


def margin_basis(gram: Gram, rows: Indices) -> Matrix | None:
    """Return Q for these rows, or None if that is too costly.

    A polynomial kernel's comes from its monomials, which are far better conditioned than K.
    """
    weights = gram.kernel.polynomial_weights()
    chosen = features.without_empty_columns(features.take_rows(gram.points, rows))
    width = chosen.shape[1]
    degree = len(weights) - 1 if weights else 0
    is_short = gram.kernel.is_linear or math.comb(width + degree, degree) <= MOST_MONOMIALS
    is_small = not features.is_sparse(chosen) or len(rows) * width <= MOST_DENSE_VALUES
    # `_monomials` gives those of every degree or of the highest alone, which does not suit 1 + ⟨x, x′⟩².
    has_no_gap = weights is not None and (all(weights[1:]) or not any(weights[:-1]))
    if weights and has_no_gap and is_short and width and is_small:
        if min(len(rows), width) > LARGEST_BASIS:
            return None
        columns = _monomials(features.dense(chosen), degree, homogeneous=degree > 1 and not any(weights[:-1]))
        vectors, values, _ = np.linalg.svd(columns, full_matrices=False)
        return vectors[:, values > RANK * values[0]]
    if len(rows) > LARGEST_BASIS:
        return None
    block = gram.block(rows)
    size = float(np.abs(block).max()) or 1.0
    values, vectors = np.linalg.eigh(double_centred(block) + size / len(rows))
    return vectors[:, np.abs(values) > KERNEL_RANK * size]


def _monomials(points: Matrix, degree: int, *, homogeneous: bool) -> Matrix:
    """Return columns of like size that span the polynomial kernel's features and a constant."""
    if not homogeneous:
        # All polynomials up to a degree are the same set from any origin. Differences within rounding are none.
        size = np.abs(points).max(axis=0)
        points = points - points[0]
        points = points[:, np.abs(points).max(axis=0) > 1e-15 * size]
    points = points / np.maximum(np.abs(points).max(axis=0), 1e-300)
    if not homogeneous:
        points = np.column_stack([points, np.ones(len(points))])
    if degree == 1:
        return points
    columns = [
        points[:, powers].prod(axis=1) for powers in combinations_with_replacement(range(points.shape[1]), degree)
    ]
    return np.column_stack([*columns, np.ones(len(points))])


def _shared_among_duplicates(points: Features, a: Vector, margin: MarginRows) -> tuple[bool, Vector]:
    """Return whether a is unique, and the a of least norm, where only points in one place can trade weight."""
    group = features.duplicate_groups(points)
    if group is None:
        return True, a
    total = np.bincount(group, a)[group]
    can_rise = a < margin.high
    can_fall = a > margin.low
    trades = (np.bincount(group, can_rise) > 0) & (np.bincount(group, can_fall) > 0) & (np.bincount(group) > 1)
    carries = np.where(total > 0, margin.high > 0, margin.low < 0)
    shared = np.where(carries, total / np.maximum(np.bincount(group, carries)[group], 1), 0.0)
    return not trades.any(), np.where(trades[group], shared, a)


def _is_unique(basis: Matrix, a: Vector, margin: MarginRows, poll: Poll) -> bool | None:
    """Return whether a is unique, or None if that stays undetermined.

    It is, unless some d ≠ 0 with Qᵀd = 0 moves the multipliers that are at a bound only inwards.
    """
    if basis.shape[1] == len(a):
        return True
    inward = (a == margin.low).astype(np.float64) - (a == margin.high)
    free = basis[inward == 0]
    if len(free) > basis.shape[1] or (len(free) and np.linalg.svd(free, compute_uv=False)[-1] <= RANK):
        return False
    low = np.where(inward > 0, 0.0, -np.inf)
    high = np.where(inward < 0, 0.0, np.inf)
    direction = _project(basis, np.zeros(len(a)), inward, low, high, poll)
    return None if direction is None else bool(np.abs(direction).max() <= NO_DIRECTION)


def _project(basis: Matrix, feasible: Vector, point: Vector, low: Vector, high: Vector, poll: Poll) -> Vector | None:
    """Return the a nearest `point` that is in the box and has Qᵀa = Qᵀ·feasible, or None if it is not found.

    It is clip(point + Qλ), where λ maximises a concave, piecewise quadratic dual. Newton's method finds that λ.
    """
    size = float(np.linalg.norm(feasible) + np.linalg.norm(point))
    unclipped = point + basis @ ((feasible - point) @ basis)
    for _ in range(NEWTON_STEPS):
        poll()
        a = np.clip(unclipped, low, high)
        residual = (feasible - a) @ basis
        error = float(np.linalg.norm(residual))
        if error <= PROJECTED * size:
            return a
        inside = basis[a == unclipped]
        ridge = max(1e-4 * error / size, 1e-13) * np.eye(basis.shape[1])
        direction = basis @ np.linalg.solve(inside.T @ inside + ridge, residual)
        unclipped = unclipped + _best_length(unclipped, direction, feasible, low, high) * direction
    return None


def _best_length(start: Vector, direction: Vector, feasible: Vector, low: Vector, high: Vector) -> float:
    """Return where the dual's slope along a direction reaches 0. It is linear between the clips' corners."""

    def slope(length: float) -> float:
        return float((feasible - np.clip(start + length * direction, low, high)) @ direction)

    first = slope(0)
    full = slope(1)
    if full >= -1e-9 * first:
        return 1.0
    corners = np.concatenate([(low - start) / direction, (high - start) / direction])
    lengths = np.concatenate([[0], np.sort(corners[(corners > 0) & (corners < 1)]), [1]])
    before = 0
    after = len(lengths) - 1
    while after - before > 1:
        middle = (before + after) // 2
        if (value := slope(lengths[middle])) > 0:
            before = middle
            first = value
        else:
            after = middle
            full = value
    return float(lengths[before] + (lengths[after] - lengths[before]) * first / (first - full)) if first > full else 1.0
