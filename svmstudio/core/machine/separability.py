"""Proofs that no hard margin exists.

A proof is a direction d for the multipliers along which the dual grows without end: it keeps their signs, Σd = 0,
Σdᵢh(xᵢ) = 0, and the objective gains. For two classes it says that a weighted mean of each class is the same point.

That depends only on the span of the features h, so not on the data's units or on a polynomial's γ. It is looked for
among monomials of standardised points, which are far better conditioned than K.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, groupby

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import MACHINE_EPSILON, Indices, Matrix, Vector
from svmstudio.core.dual import Dual
from svmstudio.core.exact.elimination import TooLongError, solve_linear
from svmstudio.core.exact.rationals import as_typed
from svmstudio.core.feature_maps import is_typed, map_monomials
from svmstudio.core.features import Features
from svmstudio.core.settings import Settings

# A sum is 0 if it is a smaller part of its terms' sizes. That allows for the rounding of some hundred terms.
CANCELLED = 1e-13
# A weight that is a smaller part of the largest one is left by rounding, and is no part of a proof.
NEGLIGIBLE_WEIGHT = 1e-11
# Non-negative least squares takes about m²n multiplications, for m equations in n > m weights. This is a second or two.
MOST_WORK = 2e9
MOST_VALUES = 20_000_000
# Fractions are quick enough for a drag up to this many points.
MOST_EXACT_POINTS = 24


def proof_of_no_hard_margin(x: Features, settings: Settings, dual: Dual, a: Vector) -> Vector | None:
    """Return the direction d, with an entry for each row, or None if none is found. A hard margin may then exist.

    `x` is in the data's own units. The solver's multipliers `a` say which rows to try first.
    """
    if is_typed(settings.feature_map):
        # Its coordinates need not be monomials, so they take the place of the features.
        x = settings.fitted_space(x)
        settings = Settings(settings.kernel)
    proof = _from_equal_points(x, dual)
    if proof is not None or settings.kernel.polynomial_weights() is None:
        return proof
    support = a.nonzero()[0]
    training = dual.training.nonzero()[0]
    for rows in (support, training) if 1 < len(support) < len(training) else (training,):
        candidates = _candidates(x, settings, dual, rows)
        weights = None if candidates is None else _proven_weights(candidates)
        if candidates and weights is not None:
            return np.bincount(candidates.rows, weights * candidates.signs, len(a)).astype(np.float64)
    return None


def _from_equal_points(x: Features, dual: Dual) -> Vector | None:
    """Return the proof by two rows in one place that ask for different values of f. It holds for every kernel."""
    groups = features.duplicate_groups(x)
    if groups is None:
        return None
    least_f, greatest_f = dual.f_bounds(np.zeros(len(groups)))
    ceilings = np.full(len(groups), np.inf)
    np.minimum.at(ceilings, groups, greatest_f)
    excess = least_f - ceilings[groups]
    above = int(excess.argmax())
    if not excess[above] > _target_rounding(dual):
        return None
    proof = np.zeros(len(groups))
    proof[above] = 1
    proof[np.where(groups == groups[above], greatest_f, np.inf).argmin()] = -1
    return proof


def _target_rounding(dual: Dual) -> float:
    return 4 * MACHINE_EPSILON * (float(np.abs(dual.p[dual.training]).max()) + abs(dual.offset) + dual.epsilon)


@dataclass(frozen=True, eq=False)
class _Candidates:
    """The rows that a proof may use, each with a sign. A row whose multiplier may take either sign occurs twice."""

    rows: Indices
    signs: Vector
    gains: Vector
    """What a unit of weight adds to the objective."""
    gain_rounding: float
    points: Matrix
    monomials: list[tuple[int, ...]]
    """The features that each one multiplies, by rising degree. With a constant they span h."""
    can_shift: bool
    """Whether they span the same functions from any origin."""

    def equations(self, chosen: Indices, origin: Vector) -> tuple[Matrix, Matrix]:
        """Return the chosen candidates' signed monomials as columns, and how far the data's rounding may move each."""
        points = self.points[chosen]
        z = points - origin if self.can_shift else points
        units = np.maximum(np.abs(z).max(axis=0), 1e-300)
        values = self._monomials_of(z / units)
        errors = self._monomials_of((np.abs(z) + MACHINE_EPSILON * np.abs(points)) / units) - np.abs(values)
        return values * self.signs[chosen], np.where(np.isfinite(errors), errors, 0.0)

    def _monomials_of(self, z: Matrix) -> Matrix:
        blocks = [z.T[np.array(list(same))].prod(axis=1) for _, same in groupby(self.monomials, len)]
        return np.vstack([np.ones(len(z)), *blocks])


def _candidates(x: Features, settings: Settings, dual: Dual, rows: Indices) -> _Candidates | None:
    """Return these rows as candidates, or None if there are too many monomials."""
    weights = settings.kernel.polynomial_weights() or ()
    degrees = [degree for degree, weight in enumerate(weights) if degree and weight]
    can_shift = degrees == list(range(1, len(weights)))
    points = features.take_rows(x, rows)
    points = points if can_shift else settings.scaling.apply(points)
    low, high = features.column_ranges(points)
    varying = np.flatnonzero(high > low if can_shift else (high != 0) | (low != 0))
    count = sum(math.comb(len(varying) + degree - 1, degree) for degree in degrees)
    values = count * len(rows)
    if not len(varying) or values * degrees[-1] > MOST_VALUES or values * min(count, len(rows)) > MOST_WORK:
        return None
    columns = features.dense(features.take_columns(points, varying))
    if settings.feature_map == "none":
        monomials = [each for degree in degrees for each in combinations_with_replacement(range(len(varying)), degree)]
    else:
        mapped = map_monomials(settings.feature_map, len(varying))
        monomials = sorted((each.features for each in mapped if each.features), key=len)
    if can_shift and len(monomials[-1]) > 1:
        monomials = _without_redundant(monomials, columns)
    if dual.signs is None:
        signs = np.repeat([1.0, -1.0], len(rows))
        rows = np.tile(rows, 2)
        columns = np.tile(columns, (2, 1))
    else:
        signs = dual.signs[rows]
    gains = signs * dual.p[rows] - dual.epsilon
    return _Candidates(rows, signs, gains, _target_rounding(dual), columns, monomials, can_shift)


def _without_redundant(monomials: list[tuple[int, ...]], points: Matrix) -> list[tuple[int, ...]]:
    """Leave out the monomials that categories make exact combinations of the others, as x² is of x for a 0/1 feature.

    Their equations hold whenever the others do, but would keep the system from being square.
    """
    highest_powers = [len(np.unique(column)) - 1 for column in points.T]
    group_sum = np.zeros(len(points))
    for j in np.flatnonzero(np.isin(points, (0, 1)).all(axis=0)):
        group_sum = points[:, j] if (group_sum * points[:, j]).any() else group_sum + points[:, j]
        if group_sum.all():
            # The last feature of a one-hot group is 1 minus the others.
            highest_powers[j] = 0
    is_nonzero = (points != 0).astype(np.float64)
    occur_together = is_nonzero.T @ is_nonzero > 0
    return [
        monomial
        for monomial in monomials
        if all(monomial.count(j) <= highest_powers[j] for j in monomial)
        and all(occur_together[pair] for pair in combinations(set(monomial), 2))
    ]


def _proven_weights(candidates: _Candidates) -> Vector | None:
    """Return a weight for each candidate, at most one more of them above 0 than there are equations, or None."""
    # Loading scipy.optimize takes a quarter of a second, and few problems come this far.
    from scipy.optimize import nnls

    everyone = np.arange(len(candidates.rows))
    equations, _ = candidates.equations(everyone, np.median(candidates.points, axis=0))
    # Each equation is scaled by its typical term, which a few distant points do not decide.
    sizes = np.median(np.abs(equations), axis=1, keepdims=True)
    sizes = np.maximum(np.where(sizes > 0, sizes, np.abs(equations).max(axis=1, keepdims=True)), 1e-100)
    system = np.vstack([equations / sizes, candidates.gains / (np.abs(candidates.gains).max() or 1.0)])
    lengths = np.linalg.norm(system, axis=0)
    try:
        found = nnls(system / lengths, np.append(np.zeros(len(equations)), 1.0), maxiter=10 * sum(system.shape))[0]
    except RuntimeError:
        return None
    chosen = np.flatnonzero(found > NEGLIGIBLE_WEIGHT * found.max())
    refined = _checked(candidates, chosen, (found / lengths)[chosen]) if len(chosen) > 1 else None
    if refined is None:
        return None
    weights = np.zeros(len(everyone))
    weights[chosen] = refined
    return weights


def _checked(candidates: _Candidates, chosen: Indices, weights: Vector) -> Vector | None:
    """Return the weights, refined, if they are a proof. The points are measured from the heaviest of them."""
    equations, errors = candidates.equations(chosen, candidates.points[chosen[weights.argmax()]])
    is_used = equations.any(axis=1)
    equations = equations[is_used]
    tolerances = CANCELLED * np.abs(equations) + errors[is_used]
    gains = candidates.gains[chosen]
    # Each equation is scaled by what it may be off by, so that least squares spreads the error as it is allowed.
    sizes = np.vstack([tolerances / CANCELLED, np.abs(gains)]) @ weights
    if not np.all((sizes > 0) & (sizes < np.inf)):
        return None
    terms = np.vstack([equations, gains]) * weights / sizes[:, None]
    correction, _, _, singular_values = np.linalg.lstsq(terms, np.append(-terms[:-1].sum(axis=1), 0), rcond=1e-14)
    weights = np.asarray(weights * (1 + correction), dtype=np.float64)
    gains_enough = gains @ weights > candidates.gain_rounding * weights.sum()
    if not (weights.min() > 0 and np.all(np.abs(equations @ weights) <= tolerances @ weights) and gains_enough):
        return None
    if len(candidates.monomials[-1]) == 1:
        # Moving each coordinate by its own rounding makes the equations exact (Oettli and Prager).
        return weights
    # Higher powers cannot be moved one by one, and they nearly cancel even among points that can be separated.
    # A square system is a proof if errors of that size could not take any weight to 0.
    is_square = len(terms) == len(chosen)
    is_stable = is_square and CANCELLED * math.sqrt(len(terms)) < 0.1 * singular_values[-1]
    return weights if is_stable or _holds_in_fractions(candidates, chosen) else None


def _holds_in_fractions(candidates: _Candidates, chosen: Indices) -> bool:
    """Return whether positive weights on the chosen candidates meet the equations exactly, for the numbers as typed."""
    if len(chosen) > MOST_EXACT_POINTS or len(candidates.monomials) > 20 * MOST_EXACT_POINTS:
        return False
    points = [[as_typed(value) for value in point] for point in candidates.points[chosen].tolist()]
    signs = [Fraction(sign) for sign in candidates.signs[chosen].tolist()]
    equations = [
        [sign * math.prod(point[j] for j in monomial) for sign, point in zip(signs, points, strict=True)]
        for monomial in [(), *candidates.monomials]
    ]
    total = [Fraction(1)] * len(chosen)
    try:
        weights = solve_linear([*equations, total], [Fraction(0)] * len(equations) + [Fraction(1)]).particular
    except TooLongError:
        return False
    return weights is not None and min(weights) > 0
