"""What a slack exponent k > 1 adds to a step: the dual is no longer quadratic, so it is modelled and searched."""

import numpy as np

from svmstudio.core.arrays import Indices, Vector
from svmstudio.core.dual import LEAST_MULTIPLIER, Dual
from svmstudio.core.solver.state import SolverState

# Keeps the model's diagonal positive and its square finite.
CURVATURES = (1e-140, 1e140)
BISECTIONS = 30
# For k < 2, a step aims to keep at least this part of the slack that a multiplier stands for.
LEAST_SLACK_KEPT = 0.1
# A multiplier this small a part of the largest, and with this little effect on f, is lost in their rounding.
NEGLIGIBLE = 1e-13


def settle_negligible(state: SolverState, intercepts: list[float]) -> None:
    """Give the multipliers that are too small to move f the values that their slacks ask for.

    For k > 2 a real slack can ask for 1e-30 of the largest μ, which no objective can register.
    """
    dual = state.dual
    if dual.exponent <= 2:
        return
    mu = np.abs(state.a)
    f = state.u + dual.groups.spread(intercepts)
    wanted = dual.multiplier_for(dual.shortfall(f))
    wanted[wanted < LEAST_MULTIPLIER] = 0
    larger = np.maximum(mu, wanted)
    has_no_effect = larger * state.gram.sizes * state.gram.largest_size(dual.training) < NEGLIGIBLE * dual.unit
    rows = (has_no_effect & (larger < NEGLIGIBLE * mu.max()) & (larger > 0)).nonzero()[0]
    state.assign(rows, dual.sides(f)[rows] * wanted[rows] + 0.0)


def local_model(
    dual: Dual, rows: Indices, a: Vector, side: Vector, residual: Vector, violation: float
) -> tuple[Vector, Vector, Vector, Vector]:
    """Return the gradient, the curvature that the slack's cost adds, and the range of a in which to trust them.

    ξ(μ) is flat or vertical at μ = 0, where its tangent is useless. The secant to the μ that the point's
    present slack asks for is always sensible, and becomes the tangent at the optimum.
    """
    mu = np.abs(a)
    slack = side * residual
    implied_slack = dual.slack_for(mu, rows)
    # For k near 1, ξ(μ) rises very steeply just short of μ = C, which a secant down to ξ = 0 would hide.
    aim = np.maximum(slack, LEAST_SLACK_KEPT * implied_slack if dual.exponent < 2 else 0)
    wanted = np.minimum(dual.multiplier_for(aim, rows), 1e100)
    secant = (aim - implied_slack) / (wanted - mu)
    tangent = implied_slack / ((dual.exponent - 1) * mu)
    curvature = np.where(np.abs(wanted - mu) > 1e-6 * min(dual.exponent - 1, 1) * mu, secant, tangent)
    at_rest = (mu == 0) & (wanted == 0)
    curvature[at_rest] = dual.unit / dual.multiplier_for(np.full(len(a), dual.unit), rows)[at_rest]
    # No parabola shows that steep rise from below either, so μ may go only a little way up it.
    cap = dual.multiplier_for(2 * np.maximum(slack, implied_slack) + violation, rows) if dual.exponent < 2 else np.inf
    low = np.where(side > 0, 0.0, -cap)
    high = np.where(side > 0, cap, 0.0)
    return residual - side * implied_slack, np.clip(np.nan_to_num(curvature), *CURVATURES), low, high


def line_search(
    dual: Dual, rows: Indices, a: Vector, new: Vector, residual: Vector, curvature: float
) -> tuple[Vector, float]:
    """Return the best multipliers on the way from a to `new`, and roughly the objective's fall.

    `curvature` is dᵀKd for the whole change d.
    """
    change = new - a
    side = np.sign(a + new)

    def rate_of_fall(t: float) -> float:
        return float((residual - side * dual.slack_for(np.abs(a + t * change), rows)) @ change) - t * curvature

    first = rate_of_fall(0)
    if not first > 0:
        return a, 0.0
    if rate_of_fall(1) >= -0.1 * first and rate_of_fall(0.5) > 0.2 * first:
        return new, first / 2
    short = 0.0
    long = 1.0
    for _ in range(BISECTIONS):
        middle = (short + long) / 2
        if rate_of_fall(middle) > 0:
            short = middle
        else:
            long = middle
        if long - short < 0.02 * short:
            break
    return (new if long == 1 else a + short * change), short * first / 2
