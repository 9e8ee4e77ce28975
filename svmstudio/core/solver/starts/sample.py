"""A start from the solution of a sample, which says which rows end at their bounds."""

import math

import numpy as np

from svmstudio.core.arrays import Vector
from svmstudio.core.dual import Dual
from svmstudio.core.kkt import is_balanced
from svmstudio.core.solver.control import SolveControl
from svmstudio.core.solver.descent import descend
from svmstudio.core.solver.gram import Gram
from svmstudio.core.solver.state import SolverState, rebalanced

# Above this many rows, a sample of one row in SAMPLE_RATIO is solved first, at that many times the cost.
SAMPLE_ABOVE = 600
SAMPLE_RATIO = 4
# The sample is solved only to this violation, in this many steps at most.
SAMPLE_AIM = 0.1
SAMPLE_STEPS = 60
# A sample in which most rows are support vectors, and this part of those are free, says nothing about which end at C.
MOSTLY_FREE = 0.7
# The ranking is in doubt for this many places about its cut, times √(rows × the sample's free support vectors).
DOUBTFUL_BAND = 1.6


def sample_start(gram: Gram, dual: Dual, control: SolveControl) -> SolverState:
    """Return feasible multipliers. They are all 0 where that is feasible and a sample does not help."""
    zeros = np.zeros(len(gram))
    if any(dual.groups.totals):
        return SolverState.at(gram, dual, rebalanced(dual, zeros, _rough_residual(gram, dual, control)))
    return _from_sample(gram, dual, control) or SolverState(gram, dual, zeros, zeros.copy())


def _rough_residual(gram: Gram, dual: Dual, control: SolveControl) -> Vector:
    """Return an estimate of p − K·a for totals other than 0, which says which rows to put at their bounds first.

    In a small problem a is shared equally within each group. In a large one it is a sample's solution.
    """
    training = dual.training.nonzero()[0]
    if len(training) <= SAMPLE_ABOVE:
        counts = dual.groups.sums(dual.training.astype(np.float64))
        shares = [total / count for total, count in zip(dual.groups.totals, counts, strict=True)]
        return dual.p - gram.product(np.where(dual.training, dual.groups.spread(shares), 0.0))
    rng = np.random.default_rng(0)
    members = dual.groups.among(training)
    rows = np.sort(np.concatenate([rng.choice(each, -(-len(each) // SAMPLE_RATIO), replace=False) for each in members]))
    sample_dual = dual.taking(rows, list(dual.groups.totals)).at_cost(SAMPLE_RATIO * dual.cost)
    sample = sample_start(gram.taking(rows), sample_dual, control)
    descend(sample, SAMPLE_AIM * dual.unit, control, SAMPLE_STEPS, whole=False)
    support = sample.a.nonzero()[0]
    return dual.p - gram.times(rows[support], sample.a[support])


def _from_sample(gram: Gram, dual: Dual, control: SolveControl) -> SolverState | None:
    """Return a start for a large problem whose totals are 0, or None where a sample does not help.

    Most support vectors of a large problem end at C. A sample's solution says how many, and ranks the points.
    """
    training = dual.training.nonzero()[0]
    if len(training) <= SAMPLE_ABOVE or not dual.is_capped:
        return None
    rows = np.sort(np.random.default_rng(0).choice(training, len(training) // SAMPLE_RATIO, replace=False))
    sample_dual = dual.taking(rows, list(dual.groups.totals)).at_cost(SAMPLE_RATIO * dual.cost)
    sample = (_from_sample if len(rows) > SAMPLE_ABOVE else sample_start)(gram.taking(rows), sample_dual, control)
    if sample is None:
        return None
    descend(sample, SAMPLE_AIM * dual.unit, control, SAMPLE_STEPS, whole=False)
    support = sample.a.nonzero()[0]
    free_count = int(np.count_nonzero(sample.free()))
    if len(support) > len(rows) / 2 and free_count > MOSTLY_FREE * len(support):
        return None
    residual = dual.p - gram.times(rows[support], sample.a[support])
    a, places_from_cut = _worst_at_bounds(dual, residual, float(np.abs(sample.a).sum()) / 2)
    state = SolverState.at(gram, dual, a if is_balanced(dual, a) else rebalanced(dual, a, residual))
    # The guess is wrong mainly near the margins. Solving those rows first keeps the others where they are.
    band = (places_from_cut < DOUBTFUL_BAND * math.sqrt(len(training) * max(free_count, 3))).nonzero()[0]
    if 2 * len(band) < len(training):
        part = state.part(band)
        descend(part, SAMPLE_AIM * dual.unit, control, whole=False)
        state.assign(band, part.a)
    return state


def _worst_at_bounds(dual: Dual, residual: Vector, total: float) -> tuple[Vector, Vector]:
    """Return multipliers with the largest residuals of each sign at their bounds, up to this Σ|a| on each side.

    Also return how many places each row is from the cut in that ranking.
    """
    a = np.zeros(len(residual))
    places_from_cut = np.full(len(residual), np.inf)
    for sign, bound in ((1, dual.high), (-1, dual.low)):
        ranked = (bound != 0).nonzero()[0]
        ranked = ranked[np.argsort(-sign * residual[ranked])]
        taken = ranked[np.cumsum(np.abs(bound[ranked])) <= total]
        a[taken] = bound[taken]
        places_from_cut[ranked] = np.minimum(places_from_cut[ranked], np.abs(np.arange(len(ranked)) - len(taken)))
    return a, places_from_cut
