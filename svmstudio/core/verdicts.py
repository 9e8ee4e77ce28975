"""From the solver's last multipliers to a `Model`: the verdict, its sentence and the solution."""

import math
from dataclasses import replace

import numpy as np

from svmstudio.core import kkt
from svmstudio.core.dataset import Dataset
from svmstudio.core.decision import DecisionFunction, Plane
from svmstudio.core.kernels import EPSILON
from svmstudio.core.model import Model, Remedy, Solution, Verdict
from svmstudio.core.notes import plain_notes
from svmstudio.core.numbers import show
from svmstudio.core.reductions import largest, least
from svmstudio.core.settings import Settings
from svmstudio.core.solver.descent import NARROWEST_GAP, Outcome
from svmstudio.core.solver.gram import double_centred
from svmstudio.core.solver.iterate import Iterate

# A violation within this factor of the estimated rounding is all that floating point allows.
ROUNDING_FACTOR = 30.0
# β is 0 if f varies by less than this, both absolutely and relative to the terms that cancel in it.
FLAT = 1e-9
# A weight whose effect on f is this small a part of the largest one's is 0, and should read so.
NO_EFFECT = 1e-11
# A solve that stalls this near the optimum still has a boundary worth drawing, marked as unfinished.
WORTH_DRAWING = 0.1
# Definiteness is tested on all of this many training points at most. A small sample usually refutes it at once.
MOST_TESTED = 500
QUICK_SAMPLE = 40


def missing_points(data: Dataset) -> Model | None:
    """Return what to click, if there is nothing to fit yet."""
    labels = data.y[~data.test]
    if not len(labels):
        what = "points" if data.task == "regress" else "points of both classes"
        start = "Every point is held out" if len(data) else "There are no points yet"
        return Model(Verdict.NEEDS_POINTS, f"{start}: click on the canvas to add {what}.")
    if data.task == "classify" and least(labels) == largest(labels):
        present, absent = data.class_names[:: 1 if labels[0] < 0 else -1]
        message = f"All training points are in class {present}: choose class {absent} and click to add one."
        return Model(Verdict.NEEDS_POINTS, message)
    return None


def overflowed(settings: Settings) -> Model:
    advice = "scale the features" + (", or lower the degree or γ" if settings.kernel.name == "poly" else "")
    message = f"The numbers in this problem are too large for floating point: {advice}."
    return Model(Verdict.STOPPED, message, remedies=_scaling_remedy(settings) or ("rbf_kernel",))


def unfinished(it: Iterate | None, settings: Settings, *, cancelled: bool) -> Model:
    """Return the feasible multipliers that a solve has reached so far."""
    solution = (
        _solution(it, settings, kkt.OPTIMAL, definite=it.gram.kernel.always_definite, finished=False) if it else None
    )
    reached = f"the KKT error is still {show(solution.violation, 2)}" if solution else "there is no boundary yet"
    if cancelled:
        return Model(Verdict.STOPPED, f"Cancelled before the optimum: {reached}.", solution, remedies=("resume",))
    return Model(Verdict.PREVIEW, f"Still solving: {reached}.", solution)


def judge(it: Iterate, outcome: Outcome, settings: Settings, *, flat: bool = False) -> Model:
    """Return the model for multipliers whose u can be trusted. The verdict comes from the KKT check alone."""
    if outcome is Outcome.PAUSED:
        return unfinished(it, settings, cancelled=False)
    if outcome is Outcome.UNBOUNDED:
        return _unbounded(it, settings)
    definite, tolerance = is_definite(it), accepted_tolerance(it)
    if tolerance is None or (tolerance > kkt.OPTIMAL and not definite):
        return _stalled(it, settings)
    solution = _solution(it, settings, tolerance, definite=bool(definite), flat=flat)
    if not solution or not all(condition.holds for condition in solution.conditions):
        return _stalled(it, settings)
    notes = plain_notes(solution, definite, regression=it.dual.regression, allowed_flat=flat)
    solution = replace(solution, notes=notes) if notes else solution
    if not definite:
        doubt = "may not be" if definite is None else "is not"
        message = f"The KKT conditions hold, but the kernel {doubt} positive semi-definite on this data"
        return Model(Verdict.STATIONARY, f"{message}, so a better solution may exist.", solution)
    if tolerance > kkt.OPTIMAL:
        error = show(tolerance * it.dual.unit, 2)
        message = f"The KKT conditions hold to {error}, and floating point allows no better at this scale and C."
        return Model(Verdict.OPTIMAL_TO_ROUNDING, message, solution, remedies=_scaling_remedy(settings))
    return Model(Verdict.OPTIMAL, "Every KKT condition holds: no solution is better.", solution)


def accepted_tolerance(it: Iterate) -> float | None:
    """Return the tolerance to which the multipliers are optimal, or None if they cannot be called so."""
    lowest, highest = it.fences()
    unit, coarseness = it.dual.unit, EPSILON * abs(kkt.midpoint(lowest, highest))
    violation, doubt = max(lowest - highest, 0.0), it.drift + coarseness
    if doubt > kkt.OPTIMAL * unit:
        # Rounding matters only at points that are near their fences, and is in proportion to their size.
        blur = (it.drift * it.gram.sizes / it.gram.size(it.dual.training) + coarseness) / 2
        doubt = largest(it.floor - it.u + blur) - least(it.ceiling - it.u - blur) - violation
    if violation <= kkt.OPTIMAL * unit and doubt <= kkt.OPTIMAL * unit:
        return kkt.OPTIMAL
    if violation + doubt <= kkt.ROUGHLY_OPTIMAL * unit and violation <= ROUNDING_FACTOR * (it.rounding() + coarseness):
        return max((violation + doubt) / unit, 2 * kkt.OPTIMAL)
    return None


def is_definite(it: Iterate) -> bool | None:
    """Return whether the double-centred K of the training rows is positive semi-definite; None if undetermined."""
    if it.gram.kernel.always_definite:
        return True
    training = it.dual.training.nonzero()[0]
    for most in (QUICK_SAMPLE, MOST_TESTED):
        rows = training[:: math.ceil(len(training) / most)]
        block = it.gram.block(rows)
        rounding = 8 * EPSILON * len(rows) * float(np.abs(block).max())
        if np.linalg.eigvalsh(double_centred(block))[0] < -rounding:
            return False
        if len(rows) == len(training):
            return True
    return None


def _unbounded(it: Iterate, settings: Settings) -> Model:
    remedies: tuple[Remedy, ...] = ("soft_margin",) if settings.kernel.name == "rbf" else ("soft_margin", "rbf_kernel")
    size = np.abs(it.a)
    if not it.dual.hard:
        message = "The kernel is not positive semi-definite on this data, and with k > 1 its μ grow without limit"
        return Model(Verdict.STOPPED, f"{message}: lower k or C.", remedies=("smaller_cost", "rbf_kernel"))
    if it.a @ it.u < -((NARROWEST_GAP * float(it.gram.sizes.max() * size.sum())) ** 2):
        message = "The kernel is not positive semi-definite on this data, and without a cost its dual has no maximum."
        return Model(Verdict.STOPPED, message, remedies=remedies)
    if it.dual.regression:
        message = f"No fit with this kernel keeps every point within ε = {show(it.dual.epsilon)}: widen the tube"
        return Model(Verdict.NOT_SEPARABLE, f"{message} or allow slack.", remedies=remedies)
    space = "" if settings.is_plain_linear else " in the feature space"
    message = (
        f"No hard margin exists: the classes' convex hulls{space} share a point, "
        "or their gap is under a millionth of the data's size."
    )
    witness = size / np.where(it.a > 0, size[it.a > 0].sum(), size[it.a < 0].sum())
    return Model(Verdict.NOT_SEPARABLE, message, witness=witness, remedies=remedies)


def _stalled(it: Iterate, settings: Settings) -> Model:
    error = max(it.violation(), it.drift)
    if not math.isfinite(error):
        return overflowed(settings)
    softer: Remedy = "larger_budget" if settings.trade_off == "budget" else "smaller_cost"
    remedies = (*_scaling_remedy(settings), "soft_margin" if settings.hard_margin else softer)
    advice = {
        "scale": "scale the features",
        "soft_margin": "allow a soft margin",
        "smaller_cost": "lower C",
        "larger_budget": "raise the budget",
    }
    blurred = ROUNDING_FACTOR * it.rounding() > min(error, kkt.ROUGHLY_OPTIMAL * it.dual.unit)
    cause = "rounding swamps numbers of this size" if blurred else "the problem is too ill-conditioned"
    message = f"Stopped at a KKT error of {show(error, 2)}, because {cause}: "
    message += " or ".join(advice[name] for name in remedies) + "."
    reached = unfinished(it, settings, cancelled=False).solution if error <= WORTH_DRAWING * it.dual.unit else None
    return Model(Verdict.STOPPED, message, reached, remedies=remedies)


def _scaling_remedy(settings: Settings) -> tuple[Remedy, ...]:
    return ("scale",) if settings.scaling.kind == "none" else ()


def _is_flat(it: Iterate) -> bool:
    """Return whether β = 0: f is constant, and through cancellation, not because C or the data is tiny."""
    training = it.dual.training
    u = it.u[training]
    variation = largest(u) - least(u)
    if variation > 2 * kkt.OPTIMAL * it.dual.unit:
        return False
    rounding = 4 * it.rounding()
    if variation > FLAT * it.dual.unit + rounding:
        return False
    kernel_range = float(np.ptp(it.gram.rows(np.array([np.argmax(it.gram.sizes * training)]))[0, training]))
    return variation <= FLAT * kernel_range * float(np.abs(it.a).sum()) + rounding


def _solution(
    it: Iterate, settings: Settings, tolerance: float, *, definite: bool, flat: bool = False, finished: bool = True
) -> Solution | None:
    dual, gram, a = it.dual, it.gram, it.a
    flat = flat or _is_flat(it)
    u, intercept = np.zeros(len(a)) if flat else it.u, None
    # While the fences still cross widely, their midpoint is a poor β₀. The free points give a better one.
    if not finished and (free := it.free()).any():
        intercept = float((it.floor - u)[free].mean())
    report = kkt.examine(dual, a, u, tolerance, intercept)
    if not math.isfinite(report.primal_objective + report.dual_objective + report.intercept + report.f.sum()):
        return None
    rows, origin = (a != 0).nonzero()[0], np.zeros(gram.points.shape[1])
    function = DecisionFunction(settings, rows, gram.points.take(rows, axis=0), a[rows], report.intercept)
    weights, norm = None, math.sqrt(max(report.squared_norm, 0))
    if gram.kernel.name == "linear" and gram.centre is not None:
        fitted = np.zeros_like(origin) if flat else gram.weights(a)
        effect = np.abs(fitted) * np.abs(gram.points - gram.centre).max(axis=0)
        fitted[effect <= NO_EFFECT * min(effect.max(), dual.unit)] = 0
        plane = Plane(gram.centre, fitted, report.intercept)
        function = replace(function, intercept=report.intercept - float(fitted @ gram.centre), plane=plane)
        weights, shift = kkt.in_own_units(settings, fitted, gram.centre)
        report, norm = report.shifted(shift), math.hypot(*fitted)
    elif flat:
        level = float(it.u[dual.training][0])
        function = replace(function, intercept=report.intercept - level, plane=Plane(origin, origin, report.intercept))
    return Solution(
        function=function,
        mu=a.copy() if dual.regression else np.abs(a),
        f=report.f,
        slack=report.slack,
        states=report.states,
        cost=dual.cost,
        bounds=dual.bounds,
        intercept=report.intercept,
        intercept_interval=report.intercept_interval,
        weights=weights,
        norm=norm if definite else None,
        primal_objective=report.primal_objective,
        dual_objective=report.dual_objective,
        violation=report.violation if finished and not flat else it.violation(),
        conditions=report.conditions,
        errors=report.errors,
    )
