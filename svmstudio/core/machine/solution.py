"""From the solver's multipliers to the `Solution` that users see."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from svmstudio.core import features, kkt
from svmstudio.core.arrays import Mask, Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.decision import DecisionFunction, Plane
from svmstudio.core.dual import Dual
from svmstudio.core.findings import State
from svmstudio.core.formulations.base import CostForm
from svmstudio.core.model import Solution
from svmstudio.core.reductions import largest, least
from svmstudio.core.settings import Settings
from svmstudio.core.solver.state import SolverState

# β is 0 if f varies by less than this, both absolutely and relative to the terms that cancel in it.
FLAT = 1e-9
# A weight whose effect on f is this small a part of the largest one's is 0, and should read so.
NO_EFFECT = 1e-11
# So is an intercept that is this small a part of f.
ROUNDING = 1e-14


@dataclass(frozen=True)
class StatedProblem:
    """The user's data and settings, and the cost form whose dual the solver was given."""

    data: Dataset
    settings: Settings
    cost_form: CostForm


def solution_of(
    state: SolverState,
    problem: StatedProblem,
    tolerance: float,
    *,
    is_definite: bool,
    is_flat: bool = False,
    is_finished: bool = True,
    intercept: float | None = None,
) -> Solution | None:
    """Return the solution with its KKT conditions checked to this tolerance, or None if a number in it overflows.

    `is_flat` says that β is known to be 0. An unfinished solution may be given its `intercept`.
    """
    dual = state.dual
    is_flat = is_flat or _has_zero_weights(state)
    u = np.zeros(len(state.a)) if is_flat else state.u
    intercepts = None if intercept is None else [intercept]
    # While the bounds on β₀ still cross widely, their midpoint is a poor estimate. The free points give a better one.
    if not (is_finished or intercepts) and (free := state.free()).any():
        intercepts = [float((state.least_f - u)[free].mean())]
    report = kkt.check_kkt(dual, state.a, u, tolerance, intercepts)
    f = problem.cost_form.decision_values(dual, report.f)
    intercept = report.intercepts[0] + dual.offset
    if not math.isfinite(report.primal_objective + report.dual_objective + intercept + f.sum()):
        return None

    # Far from the points a local kernel leaves only β₀, so rounding in it would be drawn as a bend of the boundary.
    if problem.settings.kernel.is_local and abs(intercept) <= kkt.NEGLIGIBLE_F * min(largest(np.abs(f)), dual.unit):
        intercept = 0.0

    support = features.take_rows(state.gram.points, report.support)
    function = DecisionFunction(
        problem.settings, report.support, support, state.a[report.support], intercept, feature_count=problem.data.p
    )
    if zero_below := problem.cost_form.zero_below(dual):
        function = replace(function, zero_below=zero_below)
    norm = math.sqrt(max(report.squared_norm, 0))
    weights = None
    shift = 0.0
    if plane := _linear_plane(state, intercept, is_flat):
        shift = -float(plane.weights @ plane.origin)
        function = replace(function, intercept=intercept + shift, plane=plane)
        norm = math.hypot(*plane.weights[plane.weights != 0].tolist())
        weights = plane.weights
        if problem.settings.feature_map == "none":
            weights, shift = problem.settings.scaling.unscaled(weights, shift)
    elif is_flat:
        origin = np.zeros(state.gram.points.shape[1])
        constant = float(state.u[dual.training][0])
        function = replace(function, intercept=intercept - constant, plane=Plane(origin, origin, intercept))

    mistakes = problem.cost_form.mistakes(dual, f, report)
    low, high = (_without_rounding(end + dual.offset + shift, f, dual) for end in report.intercept_intervals[0])
    return Solution(
        function=function,
        cost_form=problem.cost_form,
        mu=problem.cost_form.multipliers(state.a),
        f=f,
        slack=report.slack,
        states=_states(dual, report, None if problem.cost_form.task == "regress" else mistakes),
        cost=dual.cost,
        bounds=dual.costs,
        intercept=_without_rounding(intercept + shift, f, dual),
        intercept_interval=(low, high),
        weights=weights,
        norm=norm if is_definite else None,
        primal_objective=report.primal_objective,
        dual_objective=report.dual_objective,
        violation=report.violation if is_finished and not is_flat else state.violation(),
        conditions=problem.cost_form.conditions(dual, report),
        errors=int(np.count_nonzero(mistakes)),
    )


def _without_rounding(intercept: float, f: Vector, dual: Dual) -> float:
    """Return the intercept, or 0 if it is no more than rounding leaves of 0."""
    is_rounding = abs(intercept) <= ROUNDING * dual.unit and abs(intercept) <= ROUNDING * largest(np.abs(f))
    return 0.0 if is_rounding else intercept


def _states(dual: Dual, report: kkt.KKTReport, misclassified: Mask | None) -> NDArray[np.int8]:
    # OUTSIDE is 0 and TOUCHING is 1.
    states = report.reaches_margin.astype(np.int8)
    states[report.support] = int(State.FREE)
    states[report.bound_support] = int(State.BOUND)
    states[~dual.training] = int(State.HELD_OUT)
    if misclassified is not None:
        states[report.bound_support[misclassified[report.bound_support]]] = int(State.MISCLASSIFIED)
    return states


def _linear_plane(state: SolverState, intercept: float, is_flat: bool) -> Plane | None:
    """Return f as a plane in the fitted space, or None unless the kernel is linear."""
    gram = state.gram
    weights = gram.weights(state.a)
    if weights is None or gram.centre is None:
        return None
    used = weights.nonzero()[0]
    effect = np.abs(weights[used]) * features.column_reaches(gram.points, gram.centre)[used]
    weights[used[is_flat | (effect <= NO_EFFECT * min(effect.max(initial=0), state.dual.unit))]] = 0
    return Plane(gram.centre, weights, intercept)


def _has_zero_weights(state: SolverState) -> bool:
    """Return whether β = 0: f is constant, and through cancellation, not because C or the data is tiny."""
    training = state.dual.training
    u: Vector = state.u[training]
    if not state.dual.sums_to_zero:
        # A constant K·a is then no sign that β is 0.
        return largest(np.abs(u)) <= FLAT * state.dual.unit + 4 * state.rounding()
    variation = largest(u) - least(u)
    if variation > 2 * kkt.OPTIMAL * state.dual.unit:
        return False
    rounding = 4 * state.rounding()
    if variation > FLAT * state.dual.unit + rounding:
        return False
    longest = np.array([np.argmax(state.gram.sizes * training)])
    kernel_range = float(np.ptp(state.gram.rows(longest)[0, training]))
    return variation <= FLAT * kernel_range * float(np.abs(state.a).sum()) + rounding
