"""Our own check of the KKT conditions, on which every verdict rests, and its tolerances."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from svmstudio.core.arrays import Indices, Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.decision import fitted_space
from svmstudio.core.dual import Dual
from svmstudio.core.model import Condition, State
from svmstudio.core.reductions import largest, least
from svmstudio.core.settings import Settings
from svmstudio.core.solver.gram import Gram

# Tolerances on f are in units of y·f, or of the targets' standard deviation.
# "Optimal": far below anything that can be seen, and well above the rounding of an ordinary problem.
OPTIMAL = 1e-8
# "Optimal to rounding": what LIBSVM accepts by default, and still under a pixel.
ROUGHLY_OPTIMAL = 1e-3
# A point this close to its margin is on it: ten times what an optimal solution may be off by.
ON_MARGIN = 1e-7
# K·a is recomputed, or computed with longer floats, if it may be off by more than this tenth of OPTIMAL.
TRUSTED = 1e-9
# Σμy = 0 holds to this fraction of Σμ: the rounding of a sum of 100,000 terms.
BALANCE = 1e-11
# An f this close to 0, relative to the largest, is on the boundary: its sign would depend on where the solve began.
ON_BOUNDARY = 1e-9

IN_F = "The residual is in units of f, at the worst point."
BY_DEFINITION = "ξ is taken from f, so this holds by definition."


@dataclass(frozen=True, eq=False)
class Report:
    f: Vector
    slack: Vector
    states: NDArray[np.int8]
    intercept: float
    intercept_interval: tuple[float, float]
    squared_norm: float
    primal_objective: float
    dual_objective: float
    violation: float
    conditions: tuple[Condition, ...]
    errors: int

    @property
    def holds(self) -> bool:
        return all(condition.holds for condition in self.conditions)

    def shifted(self, shift: float) -> "Report":
        """Return the report with β₀ measured from another origin."""
        low, high = self.intercept_interval
        return replace(self, intercept=self.intercept + shift, intercept_interval=(low + shift, high + shift))


def check(data: Dataset, settings: Settings, mu: Vector, intercept: float | None = None) -> Report:
    """Hold any multipliers against the KKT conditions at the settings' cost. The data has a training row.

    `intercept` is β₀ as `Solution.intercept` gives it. Without one, the β₀ that suits these multipliers best is used.
    """
    with np.errstate(all="ignore"):
        dual, points = Dual.of(data, settings), fitted_space(settings, data.x)
        a = mu if dual.regression else mu * data.y
        # Centring leaves β alone only if Σa = 0.
        gram = Gram(settings.kernel, points, lambda: None, None if is_balanced(a) else np.zeros(points.shape[1]))
        u, _ = gram.careful_product(a, dual.training, TRUSTED * dual.unit)
        shift = 0.0
        if settings.kernel.name == "linear":
            shift = in_own_units(settings, gram.weights(a), gram.centre)[1]
        given = None if intercept is None else intercept - shift - dual.offset
        return examine(dual, a, u, OPTIMAL, given).shifted(shift)


def in_own_units(settings: Settings, weights: Vector, centre: Vector | None) -> tuple[Vector, float]:
    """Return the β and the constant that give ⟨z − centre, weights⟩ from the data's own units, or a map's."""
    shift = 0.0 if centre is None else -float(weights @ centre)
    return settings.scaling.unscaled(weights, shift) if settings.feature_map == "none" else (weights, shift)


def is_balanced(a: Vector) -> bool:
    return bool(abs(a.sum()) <= BALANCE * np.abs(a).sum())


def midpoint(lowest: float, highest: float) -> float:
    """Return the β₀ between two fences, of which one is missing only if Σa ≠ 0."""
    fences = [fence for fence in (lowest, highest) if math.isfinite(fence)]
    return sum(fences) / max(len(fences), 1)


def decision_values(dual: Dual, u: Vector, intercept: float) -> Vector:
    """Return f, less the targets' offset. A point on the boundary between classes gets exactly 0."""
    f = u + intercept
    if not dual.regression:
        heights = np.abs(f)
        f[heights <= ON_BOUNDARY * min(largest(heights), 1.0)] = 0
    return f


def examine(dual: Dual, a: Vector, u: Vector, tolerance: float, intercept: float | None = None) -> Report:
    """Return the evidence on the multipliers a, given u = K·a.

    Each point fences β₀ in from one side or, if it is free, from both. The violation is how far the fences overlap.
    """
    limit, near = tolerance * dual.unit, max(tolerance, ON_MARGIN) * dual.unit
    floor, ceiling = dual.demands(a)
    lowest, highest = largest(floor - u), least(ceiling - u)
    middle = midpoint(lowest, highest)
    if intercept is None:
        intercept, violation = middle, max(lowest - highest, 0.0)
    else:
        violation = max(lowest - intercept, intercept - highest, 0.0)
    interval = (lowest, highest) if highest - lowest > limit else (middle, middle)
    f, held_out = decision_values(dual, u, intercept), ~dual.training
    shortfall = dual.shortfall(f)
    shortfall[held_out] = -dual.unit

    support = (a != 0).nonzero()[0]
    pressed = support if dual.exponent > 1 else support[np.abs(a[support]) >= dual.bounds[support]]
    # A point with no right to slack shows none for an error within the tolerance, which a large C would magnify.
    slack = np.maximum(shortfall, 0.0) * (shortfall > limit)
    earned = shortfall[pressed]
    slack[pressed] = np.where(earned > (0 if dual.exponent > 1 else ON_BOUNDARY * dual.unit), earned, 0.0)
    wrong = shortfall > near if dual.regression else ((f >= 0) != (dual.y > 0)) & dual.training
    states = (shortfall >= -near).astype(np.int8)
    states[support], states[pressed], states[held_out] = State.FREE.value, State.BOUND.value, State.HELD_OUT.value
    if not dual.regression:
        states[pressed[wrong[pressed]]] = State.MISCLASSIFIED.value

    squared_norm = float(a @ u)
    primal = squared_norm / 2 + (0.0 if dual.hard else dual.cost * dual.loss(slack))
    objective = dual.gain(a) - squared_norm / 2
    shortfall[pressed] = 0
    gap = abs(primal - objective)
    return Report(
        f + dual.offset if dual.regression else f,
        slack,
        states,
        intercept + dual.offset,
        (interval[0] + dual.offset, interval[1] + dual.offset),
        squared_norm,
        primal,
        objective,
        violation,
        _conditions(dual, a, f, support, max(largest(shortfall), 0.0), gap, limit, intercept),
        int(np.count_nonzero(wrong)),
    )


def _conditions(
    dual: Dual, a: Vector, f: Vector, support: Indices, short: float, gap: float, limit: float, intercept: float
) -> tuple[Condition, ...]:
    """Return the conditions that apply. `short` is the greatest slack of a point whose μ gives it no right to any."""
    words = _REGRESSION if dual.regression else _CLASSIFICATION
    weighted = np.count_nonzero(dual.weights == 1) < np.count_nonzero(dual.training)

    def condition(name: str, key: str, residual: float, allowed: float, remark: str = "") -> Condition:
        formula = words[key].replace("C", "Cᵢ") if weighted else words[key]
        return Condition(name, formula, residual, residual <= allowed, remark)

    outside_box = beyond = total = mismatch = 0.0
    imbalance, a = abs(float(a.sum())), a[support]
    if len(a):
        size, inside = np.abs(a), np.sign(a) * (dual.y[support] - f[support]) - dual.epsilon
        outside_box = max(0.0, largest(np.maximum(a - dual.high[support], dual.low[support] - a)))
        beyond, total = max(0.0, -least(inside)), float(size.sum())
        if dual.exponent > 1:
            mismatch = largest(np.abs(np.maximum(inside, 0) - dual.slack_for(size, support)))
    capped = not dual.hard and dual.exponent == 1
    conditions = [
        condition("Dual feasibility", "box" if capped else "sign", outside_box, 0),
        condition("Stationarity", "balance", imbalance, BALANCE * total),
        condition("Primal feasibility", "hard", short, limit, IN_F)
        if dual.hard
        else condition("Primal feasibility", "soft", 0.0, 0, BY_DEFINITION),
        condition("Complementary slackness", "hard margin" if dual.hard else "margin", beyond, limit, IN_F),
    ]
    if capped:
        conditions.append(condition("Slack only at the bound", "slack", short, limit, IN_F))
    elif not dual.hard:
        unpaid = short - largest(dual.slack_for(np.zeros(len(f))))
        conditions.append(condition("Stationarity in ξ", "power", max(mismatch, unpaid), limit, IN_F))
    # Every unit of μ can carry the tolerance into the gap, and so can what a point may be short by, at its cost.
    allowed = total * (2 * dual.exponent * limit + BALANCE * abs(intercept))
    if dual.exponent > 1:
        allowed += dual.cost * dual.loss(np.full(len(f), limit))
    return (*conditions, condition("No duality gap", "gap", gap, allowed))


_CLASSIFICATION = {
    "box": "0 ≤ μᵢ ≤ C",
    "sign": "μᵢ ≥ 0",
    "balance": "Σμᵢyᵢ = 0",
    "hard": "yᵢf(xᵢ) ≥ 1",
    "soft": "yᵢf(xᵢ) ≥ 1 − ξᵢ",
    "hard margin": "μᵢ(yᵢf(xᵢ) − 1) = 0",
    "margin": "μᵢ(yᵢf(xᵢ) − 1 + ξᵢ) = 0",
    "slack": "(C − μᵢ)ξᵢ = 0",
    "power": "μᵢ = kCξᵢᵏ⁻¹",
    "gap": "primal = dual",
}
_REGRESSION = {
    "box": "0 ≤ μᵢ, μᵢ* ≤ C",
    "sign": "μᵢ, μᵢ* ≥ 0",
    "balance": "Σ(μᵢ − μᵢ*) = 0",
    "hard": "|yᵢ − f(xᵢ)| ≤ ε",
    "soft": "|yᵢ − f(xᵢ)| ≤ ε + ξᵢ",
    "hard margin": "μᵢ(ε − yᵢ + f(xᵢ)) = 0, μᵢ* alike",
    "margin": "μᵢ(ε + ξᵢ − yᵢ + f(xᵢ)) = 0, μᵢ* alike",
    "slack": "(C − μᵢ − μᵢ*)ξᵢ = 0",
    "power": "μᵢ + μᵢ* = kCξᵢᵏ⁻¹",
    "gap": "primal = dual",
}
