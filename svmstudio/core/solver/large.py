"""QPs with hundreds or thousands of variables, too many to give DAQP whole.

Few of them meet a bound. Once that active set is known, the rest is a linear system, solved here with one Cholesky
factor or by conjugate gradients. It is guessed by block pivoting: hold whatever leaves its box, and release whatever
pulls back in. Where that guess does not help, DAQP decides among the rows that are in doubt.
"""

from typing import Protocol

import numpy as np
from scipy.linalg import blas, lapack

from svmstudio.core.arrays import Indices, Matrix, Vector, chunks
from svmstudio.core.kernels.rows import Poll
from svmstudio.core.solver.block import KernelBlock
from svmstudio.core.solver.qp import BoxQP, QPSolution, solve_box

# Pivoting can cycle. After this many passes nothing more is released, so that it must end.
RELEASING_PASSES = 6
MOST_PASSES = 16
# DAQP is given the rows at a bound, and in each round some more that left their box, up to a size that is quick.
DAQP_ROUNDS = 6
ADDED_PER_ROUND = 64
MOST_FOR_DAQP = 300
# Conjugate gradients cut the residual by this factor. The next step of the outer loop takes it further.
REDUCTION = 1e-3
# In all passes together. Beyond this a factor would have been quicker.
MOST_ITERATIONS = 300
# Where the low-rank approximation is exact, this part of Kᵢᵢ keeps Woodbury's identity from cancelling.
LEAST_MISSED = 1e-9


class EqualitySystem(Protocol):
    def holding(self, rows: Indices, values: Vector) -> QPSolution | None:
        """Return the best step that has these values at these rows, and no other bounds."""


def solve_by_pivoting(system: EqualitySystem, qp: BoxQP, poll: Poll, longest: float = np.inf) -> QPSolution | None:
    """Return the best step inside the box, or None if the guess of the active set does not settle.

    It is given up as soon as a guess leads to a step of over `longest` times the box's width.
    """
    longest_step = longest * float((qp.high - qp.low).max())
    # −1 where a row is held at its lower bound, and +1 at its upper.
    side = ((qp.high == 0) & (qp.gradient >= 0)).astype(np.int8) - ((qp.low == 0) & (qp.gradient <= 0))
    for count in range(MOST_PASSES):
        poll()
        held = side.nonzero()[0]
        solution = system.holding(held, np.where(side > 0, qp.high, qp.low)[held]) if len(held) < len(side) else None
        if solution is None or np.abs(solution.step).max() > longest_step:
            return None
        guess = side + (solution.step > qp.high) - (solution.step < qp.low)
        if count < RELEASING_PASSES:
            guess[side * solution.bound_multipliers < 0] = 0
        if not np.count_nonzero(guess != side):
            return QPSolution(solution.step, side.astype(np.float64))
        side = guess
    return None


def _equalities(qp: BoxQP) -> tuple[Matrix, Vector]:
    """Return E and t of the constraints E·d = t."""
    if qp.groups is None:
        return np.empty((0, len(qp.gradient))), np.empty(0)
    return qp.groups.matrix(np.ones(len(qp.gradient))), np.array(qp.groups.totals)


class Factor(Protocol):
    """An L with LLᵀ = H."""

    is_usable: bool

    def forward(self, rows: Matrix) -> Matrix:
        """Return L⁻¹v for each row v."""

    def backward(self, z: Vector) -> Vector:
        """Return L⁻ᵀz."""


class DenseFactor:
    def __init__(self, hessian: Matrix) -> None:
        self._lower, failed = lapack.dpotrf(hessian.T, lower=True, clean=False)
        self.is_usable = not failed

    def forward(self, rows: Matrix) -> Matrix:
        if len(rows) == 1:
            return np.array([blas.dtrsv(self._lower, rows[0], lower=True)])
        solved: Matrix = blas.dtrsm(1.0, self._lower, rows.T, lower=True).T
        return solved

    def backward(self, z: Vector) -> Vector:
        step: Vector = blas.dtrsv(self._lower, z, lower=True, trans=True)
        return step


class CholeskySystem:
    """With H = LLᵀ and d = L⁻ᵀz, the objective is a distance in z, and each held row is one more linear condition."""

    def __init__(self, factor: Factor, qp: BoxQP, poll: Poll) -> None:
        self._qp = qp
        self._poll = poll
        self._factor = factor
        # The best z is the projection of L⁻¹g onto the equalities, whose normals Gram–Schmidt makes orthonormal.
        self._best: Vector = factor.forward(qp.gradient[None])[0]
        self._normals: list[Vector] = []
        for row, total in zip(*_equalities(qp), strict=True):
            normal = factor.forward(row[None])[0]
            for earlier in self._normals:
                overlap = earlier @ normal
                normal -= overlap * earlier
                total -= overlap * (earlier @ self._best)
            length = np.sqrt(normal @ normal)
            normal /= length
            self._best = self._best + normal * (total / length - normal @ self._best)
            self._normals.append(normal)
        self._unbounded = self._factor.backward(self._best)
        self._conditions = np.empty((0, len(qp.gradient)))
        self._places = np.full(len(qp.gradient), -1)

    def holding(self, rows: Indices, values: Vector) -> QPSolution | None:
        bound_multipliers = np.zeros(len(self._best))
        if not len(rows):
            return QPSolution(self._unbounded, bound_multipliers)
        conditions = self._conditions_of(rows)
        overshoot = self._unbounded[rows] - values
        _, multipliers, failed = lapack.dposv((conditions @ conditions.T).T, overshoot, overwrite_a=True)
        if failed:
            return None
        step = self._factor.backward(self._best - multipliers @ conditions)
        step[rows] = values
        bound_multipliers[rows] = multipliers
        return QPSolution(step, bound_multipliers)

    def solve_with_daqp(self, violation: float) -> QPSolution | None:
        """Return the best step, from DAQP's solution of the QP in only those rows that may meet a bound."""
        qp = self._qp
        step = self._unbounded
        in_doubt = (qp.low == 0) | (qp.high == 0)
        for _ in range(DAQP_ROUNDS):
            self._poll()
            overshoot = np.where(in_doubt, 0, np.maximum(qp.low - step, step - qp.high))
            in_doubt |= overshoot > max(np.sort(overshoot)[-ADDED_PER_ROUND], 0)
            rows = in_doubt.nonzero()[0]
            if not 0 < len(rows) <= min(MOST_FOR_DAQP, len(step) - len(self._normals)):
                return None
            conditions = self._conditions_of(rows)
            _, hessian, failed = lapack.dposv(conditions @ conditions.T, np.eye(len(rows)))
            reduced = BoxQP(hessian @ self._unbounded[rows], qp.low[rows], qp.high[rows], None)
            solution = None if failed else solve_box((hessian + hessian.T) / 2, reduced, violation)
            if solution is None:
                return None
            step = self._factor.backward(self._best - solution.bound_multipliers @ conditions)
            bound_multipliers = np.zeros(len(step))
            step[rows], bound_multipliers[rows] = solution
            if np.all(in_doubt | ((qp.low <= step) & (step <= qp.high))):
                return QPSolution(step, bound_multipliers)
        return None

    def _conditions_of(self, rows: Indices) -> Matrix:
        """Return, for each row, the direction in z along which its d changes while the equalities hold."""
        new = rows[self._places[rows] < 0]
        if len(new):
            directions = np.zeros((len(new), len(self._best)))
            directions[np.arange(len(new)), new] = 1
            for part in chunks(len(new), len(self._best) // 4):
                self._poll()
                directions[part] = self._factor.forward(directions[part])
            for normal in self._normals:
                directions -= (directions @ normal)[:, None] * normal
            self._places[new] = len(self._conditions) + np.arange(len(new))
            self._conditions = np.concatenate([self._conditions, directions])
        conditions: Matrix = self._conditions[self._places[rows]]
        return conditions


class ConjugateGradientSystem:
    """Projected conjugate gradients for H = K + diag(addition). K is needed only as a product.

    Nyström's approximation UUᵀ holds K's few large eigenvalues, which would otherwise take an iteration each. With the
    rest of H's diagonal it is the preconditioner, and Woodbury's identity inverts it.
    """

    def __init__(self, block: KernelBlock, addition: Vector, qp: BoxQP, poll: Poll) -> None:
        self._block = block
        self._addition = addition
        self._qp = qp
        self._poll = poll
        self._low_rank = block.nystrom_factor()
        missed = block.diagonal - np.einsum("ij,ij->i", self._low_rank, self._low_rank)
        self._diagonal = np.maximum(missed, LEAST_MISSED * block.diagonal) + addition
        self._last_step = np.zeros(len(addition))
        self._small_enough = 0.0
        self._iterations = 0

    def holding(self, rows: Indices, values: Vector) -> QPSolution | None:
        inverse_diagonal = 1 / self._diagonal
        inverse_diagonal[rows] = 0
        weighted = self._low_rank * np.sqrt(inverse_diagonal)[:, None]
        capacitance, failed = lapack.dpotrf(weighted.T @ weighted + np.eye(weighted.shape[1]))
        if failed:
            return None

        def preconditioned(residual: Vector) -> Vector:
            inner: Vector = lapack.dpotrs(capacitance, (inverse_diagonal * residual) @ self._low_rank)[0]
            solved: Vector = inverse_diagonal * (residual - self._low_rank @ inner)
            return solved

        # Row g of `corrections` is the cheapest step that raises group g's sum by 1, and no other group's.
        equalities, totals = _equalities(self._qp)
        directions = np.array([preconditioned(row) for row in equalities])
        _, corrections, failed = lapack.dposv(directions @ equalities.T, directions)
        if failed:
            return None
        step = self._last_step.copy()
        step[rows] = values
        step += (totals - equalities @ step) @ corrections
        residual = self._qp.gradient - self._times(step)
        direction = np.zeros(len(step))
        last_size = np.inf
        while self._iterations < MOST_ITERATIONS:
            residual -= (corrections @ residual) @ equalities
            scaled = preconditioned(residual)
            scaled -= (equalities @ scaled) @ corrections
            size = float(residual @ scaled)
            self._small_enough = self._small_enough or REDUCTION**2 * size
            if size <= self._small_enough:
                self._last_step = step
                return QPSolution(step, residual)
            direction = scaled + size / last_size * direction
            last_size = size
            product = self._times(direction)
            length = size / (direction @ product)
            step += length * direction
            residual -= length * product
        return None

    def _times(self, d: Vector) -> Vector:
        self._poll()
        self._iterations += 1
        return self._block.times(d) + self._addition * d
