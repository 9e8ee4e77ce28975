"""A start for the linear kernel on few features, from an interior-point method.

Working sets find the support vectors a few at a time, which is slow where K has a low rank. Mehrotra's
predictor-corrector method moves every multiplier at once, and takes 10 to 20 steps whatever C is. Each step solves for
β and the intercepts only, so it costs one product XᵀDX.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from svmstudio.core import features
from svmstudio.core.arrays import Matrix, Vector
from svmstudio.core.dual import Dual
from svmstudio.core.kernels.rows import Poll
from svmstudio.core.kkt import is_balanced
from svmstudio.core.solver.gram import Gram
from svmstudio.core.solver.state import SolverState, balance_among, rebalanced

# The method pays from this many rows, with this many for each feature, and up to this many features.
FEWEST_ROWS = 100
ROWS_PER_FEATURE = 4
MOST_FEATURES = 400
MOST_FURTHER_FREE = 100
MOST_STEPS = 60
# The steps end when the mean product of a bound's distance and its multiplier is this small, in units of |a|·f.
AIM = 1e-6
# A step goes this share of the way to the nearest bound.
STEP_SHARE = 0.99


class _Direction(NamedTuple):
    coefficients: Vector
    distances: Matrix
    prices: Matrix
    length: float
    """How far it can be followed before a distance or a price reaches 0."""


def interior_start(gram: Gram, dual: Dual) -> SolverState | None:
    """Return a start with nearly every multiplier at its final bound, or None where this method does not help."""
    if not (gram.kernel.is_linear and dual.is_capped) or gram.centre is None or features.is_sparse(gram.points):
        return None
    count = np.count_nonzero(dual.training)
    width = gram.points.shape[1]
    if count < FEWEST_ROWS or width > min(MOST_FEATURES, count // ROWS_PER_FEATURE):
        return None
    a = _rounded_optimum(features.dense(gram.points) - gram.centre, dual, gram.poll)
    if a is None:
        return None
    state = SolverState.at(gram, dual, a)
    free = state.free().nonzero()[0]
    # Where μ is far from unique, as where β = 0, this method leaves most of it free, which makes later steps slow.
    if len(free) > width + MOST_FURTHER_FREE:
        return None
    if balance_among(state, free) and is_balanced(dual, state.a):
        return state
    return SolverState.at(gram, dual, rebalanced(dual, a, dual.p - state.u))


def _rounded_optimum(columns: Matrix, dual: Dual, poll: Poll) -> Vector | None:
    """Return multipliers in the box, whose sums still miss the totals slightly. K is `columns`·`columns`ᵀ."""
    rows = dual.training.nonzero()[0]
    if dual.signs is None:
        # Each row has one variable for a ≥ 0 and one for a ≤ 0.
        signs = np.repeat([1.0, -1.0], len(rows))
        rows = np.tile(rows, 2)
    else:
        signs = dual.signs[rows]
    groups = dual.groups.matrix(np.ones(len(dual.p)))
    terms = np.concatenate([columns.T, groups]).take(rows, axis=1) * signs
    path = _CentralPath(terms, signs * dual.p[rows] - dual.epsilon, dual.costs[rows], dual)
    for _ in range(MOST_STEPS):
        poll()
        if not path.step():
            break
        if path.gap() <= AIM * dual.unit * float(path.distances[0].mean()):
            return np.bincount(rows, signs * path.rounded(), len(dual.p)).astype(np.float64)
    return None


class _CentralPath:
    """The variables are μ = |a|, from 0 to their costs. Each bound has a distance and a price.

    A price is the bound's own Lagrange multiplier. `terms` has a column for each variable, so that `terms`·μ is β
    followed by the groups' sums.
    """

    def __init__(self, terms: Matrix, targets: Vector, costs: Vector, dual: Dual) -> None:
        self._terms = terms
        self._targets = targets
        self._costs = costs
        self._unit = dual.unit
        weight_count = len(terms) - len(dual.groups.totals)
        self._is_weight = (np.arange(len(terms)) < weight_count).astype(np.float64)
        self._totals = np.concatenate([np.zeros(weight_count), dual.groups.totals])
        self._coefficients = np.zeros(len(terms))
        """β, followed by the intercepts."""
        self.distances = np.array([costs, costs]) / 2
        self._prices = np.maximum([-targets, targets], 0) + dual.unit

    def gap(self) -> float:
        return float(np.vdot(self.distances, self._prices)) / self.distances.size

    def step(self) -> bool:
        """Take one predictor and one corrector, and return False if floating point cannot."""
        distances = self.distances
        prices = self._prices
        ratios = prices / distances
        mobility = 1 / (ratios[0] + ratios[1])
        weighted = self._terms * np.sqrt(mobility)
        factor, failed = lapack.dpotrf(weighted @ weighted.T + np.diag(self._is_weight))
        if failed:
            return False
        shortfall = self._targets - self._coefficients @ self._terms
        wanted = self._is_weight * self._coefficients + self._totals

        def direction(next_prices: Matrix | None) -> _Direction:
            """Return Newton's direction. `next_prices` are those wanted at the present distances; None means 0."""
            force = shortfall if next_prices is None else shortfall + next_prices[0] - next_prices[1]
            coefficients = lapack.dpotrs(factor, self._terms @ (distances[0] + mobility * force) - wanted)[0]
            move = mobility * (force - coefficients @ self._terms)
            moves = np.array([move, -move])
            changes = -prices - ratios * moves
            if next_prices is not None:
                changes += next_prices
            fastest = -min(float((moves / distances).min()), float((changes / prices).min()))
            return _Direction(coefficients, moves, changes, 1 / max(fastest, STEP_SHARE))

        gap = self.gap()
        predictor = direction(None)
        length = min(predictor.length, 1.0)
        reached = np.vdot(distances + length * predictor.distances, prices + length * predictor.prices) / prices.size
        corrector = direction((gap * (reached / gap) ** 3 - predictor.distances * predictor.prices) / distances)
        length = STEP_SHARE * corrector.length
        self._coefficients += length * corrector.coefficients
        self.distances += length * corrector.distances
        self._prices += length * corrector.prices
        return bool(np.isfinite(self._coefficients.sum()))

    def rounded(self) -> Vector:
        """Return μ, on each bound whose price is greater than its distance."""
        is_held = self._prices * float(self.distances[0].mean()) > self.distances * self._unit
        return np.where(is_held[0], 0.0, np.where(is_held[1], self._costs, np.minimum(self.distances[0], self._costs)))
