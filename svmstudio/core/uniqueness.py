"""Whether other multipliers are optimal too, and the ones of least norm.

f is unique. So two optimal a differ only on the margin's points, by a d with Σd = 0 and Σdᵢh(xᵢ) = 0. With Q an
orthonormal basis for those points' features and a constant, that is Qᵀd = 0.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from svmstudio.core import kkt
from svmstudio.core.arrays import Indices, Matrix, Vector
from svmstudio.core.solver.gram import Gram, double_centred
from svmstudio.core.solver.iterate import Iterate

# Features that are dependent to this relative precision are dependent: typed decimals miss by 1e-16.
RANK = 1e-11
# The same for the eigenvalues of K, which carry the square of the features' condition.
KERNEL_RANK = 1e-13
# Larger bases are costly, and uniqueness is then left undetermined.
LARGEST_BASIS = 500
MOST_MONOMIALS = 300
# The projection is done when Qᵀa is kept to this part of ‖a‖.
PROJECTED = 1e-14
NEWTON_STEPS = 60
# The projection of a vector of signs onto a cone is rounding noise below this, and a direction above it.
NO_DIRECTION = 1e-7
# A projected multiplier this close to a bound, relative to the largest, is on it.
SNAP = 1e-11


@dataclass(frozen=True, eq=False)
class Margin:
    """The rows that lie on their margin, and the range that each one's a has there."""

    rows: Indices
    low: Vector
    high: Vector


def margin_of(it: Iterate) -> Margin:
    dual, near = it.dual, max(kkt.ON_MARGIN * it.dual.unit, 2 * it.violation())
    # Where f hardly varies, everything is near the margin in absolute terms.
    near = min(near, max(kkt.ON_MARGIN * float(np.ptp(it.u)), 8 * it.violation(), 8 * it.rounding(), 1e-15 * dual.unit))
    residual = dual.y - kkt.midpoint(*it.fences()) - it.u
    free = it.free()
    high = np.where((np.abs(residual - dual.epsilon) <= near) | (free & (it.a > 0)), dual.high, 0.0)
    low = np.where((np.abs(residual + dual.epsilon) <= near) | (free & (it.a < 0)), dual.low, 0.0)
    rows = ((low < high) & (low <= it.a) & (it.a <= high)).nonzero()[0]
    return Margin(rows, low[rows], high[rows])


def least_norm(it: Iterate) -> tuple[bool | None, Iterate]:
    """Return whether an optimal solution's multipliers are unique (None if undetermined), and those of least norm."""
    if it.dual.exponent > 1:
        return True, it
    margin = margin_of(it)
    a = it.a[margin.rows]
    if len(a) < 2:
        return True, it
    unique: bool | None
    least: Vector | None
    if it.gram.kernel.name == "rbf":
        unique, least = _shared_among_duplicates(it.gram.points[margin.rows], a, margin)
    elif (basis := margin_basis(it.gram, margin.rows)) is None:
        return None, it
    elif unique := _is_unique(basis, a, margin, it.gram.poll):
        return True, it
    else:
        least = _project(basis, a, np.zeros(len(a)), margin.low, margin.high, it.gram.poll)
    if unique or least is None:
        return unique, it
    for bound in (margin.low, margin.high, np.zeros(len(a))):
        np.copyto(least, bound, where=np.abs(least - bound) <= SNAP * np.abs(least).max())
    shown = it.copy()
    shown.assign(margin.rows, least)
    shown.refresh()
    return False, shown


def margin_basis(gram: Gram, rows: Indices) -> Matrix | None:
    """Return Q for these rows, or None if that is too costly."""
    kernel, points = gram.kernel, gram.points[rows]
    degree = kernel.degree if kernel.name == "poly" else 1
    if kernel.name == "linear" or (
        kernel.name == "poly" and math.comb(points.shape[1] + degree, degree) <= MOST_MONOMIALS
    ):
        if min(points.shape) > LARGEST_BASIS:
            return None
        features = _monomials(points, degree, homogeneous=degree > 1 and kernel.coef0 == 0)
        vectors, values, _ = np.linalg.svd(features, full_matrices=False)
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
        size, points = np.abs(points).max(axis=0), points - points[0]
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


def _shared_among_duplicates(points: Matrix, a: Vector, margin: Margin) -> tuple[bool, Vector]:
    """RBF features of distinct points are independent, so only points in one place can trade weight."""
    if np.diff(np.sort(points[:, 0])).all():
        return True, a
    group = np.unique(points + 0.0, axis=0, return_inverse=True)[1].ravel()
    total = np.bincount(group, a)[group]
    can_rise, can_fall = a < margin.high, a > margin.low
    trades = (np.bincount(group, can_rise) > 0) & (np.bincount(group, can_fall) > 0) & (np.bincount(group) > 1)
    carries = np.where(total > 0, margin.high > 0, margin.low < 0)
    shared = np.where(carries, total / np.maximum(np.bincount(group, carries)[group], 1), 0.0)
    return not trades.any(), np.where(trades[group], shared, a)


def _is_unique(basis: Matrix, a: Vector, margin: Margin, poll: Callable[[], None]) -> bool | None:
    """μ is unique unless some d ≠ 0 with Qᵀd = 0 moves the multipliers that are at a bound only inwards."""
    if basis.shape[1] == len(a):
        return True
    inward = (a == margin.low).astype(np.float64) - (a == margin.high)
    free = basis[inward == 0]
    if len(free) > basis.shape[1] or (len(free) and np.linalg.svd(free, compute_uv=False)[-1] <= RANK):
        return False
    low, high = np.where(inward > 0, 0.0, -np.inf), np.where(inward < 0, 0.0, np.inf)
    direction = _project(basis, np.zeros(len(a)), inward, low, high, poll)
    return None if direction is None else bool(np.abs(direction).max() <= NO_DIRECTION)


def _project(
    basis: Matrix, feasible: Vector, point: Vector, low: Vector, high: Vector, poll: Callable[[], None]
) -> Vector | None:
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

    first, full = slope(0), slope(1)
    if full >= -1e-9 * first:
        return 1.0
    corners = np.concatenate([(low - start) / direction, (high - start) / direction])
    lengths = np.concatenate([[0], np.sort(corners[(corners > 0) & (corners < 1)]), [1]])
    before, after = 0, len(lengths) - 1
    while after - before > 1:
        middle = (before + after) // 2
        if (value := slope(lengths[middle])) > 0:
            before, first = middle, value
        else:
            after, full = middle, value
    return float(lengths[before] + (lengths[after] - lengths[before]) * first / (first - full)) if first > full else 1.0
