"""The Formulation page: one model with its trade-off between margin and slack stated in each form."""

import math

import numpy as np

from svmstudio.analysis.frame import Frame
from svmstudio.analysis.shown_problem import ShownProblem
from svmstudio.core.errors import SettingError
from svmstudio.core.formulations.base import CostForm, TradeOff
from svmstudio.project.project import Project

# The search for a budget's C ends within about this part of the C that the budget was taken from.
SAME_COST = 1e-6


def value_in(form: TradeOff, stated: CostForm, problem: ShownProblem) -> float | None:
    """Return the stated trade-off in this form, or None where that takes a solution which the problem lacks."""
    if stated.hard_margin:
        return 0.0 if form == "budget" else stated.cost_as(form, math.inf)
    if form == stated.trade_off or "budget" not in (form, stated.trade_off):
        return stated.with_values(trade_off=form).stated_value
    solution = problem.solution
    if not solution:
        return None
    if form == "budget":
        return solution.cost_form.total_slack(problem.data, solution.slack)
    return stated.cost_as(form, solution.cost)


def switched(frame: Frame, form: TradeOff) -> Project:
    """Return the project with its trade-off stated in another form, and the same model."""
    return frame.project.with_settings(formulation=_restated(frame, form))


def with_value(project: Project, form: TradeOff, value: float) -> Project:
    """Return the project with a soft margin whose trade-off is this value in this form."""
    soft = project.settings.cost_form.with_values(trade_off=form, hard_margin=False)
    return project.with_settings(formulation=soft.with_stated_value(value))


def _restated(frame: Frame, form: TradeOff) -> CostForm:
    data = frame.project.data
    stated = frame.project.settings.cost_form
    restated = stated.with_values(trade_off=form)
    if stated.hard_margin or restated.is_budgeted == stated.is_budgeted:
        return restated
    if frame.is_hidden or frame.is_behind:
        wait = "Show the answer" if frame.is_hidden else "Wait for it"
        raise SettingError(f"C and the budget t are related through the solution. {wait}, or type a value.")
    solution = frame.current_solution
    if not solution:
        return restated
    if form == "budget":
        return restated.with_values(budget=stated.total_slack(data, solution.slack))
    if math.isclose(solution.cost, stated.cost, rel_tol=SAME_COST):
        return restated
    if solution.cost < math.inf:
        return restated.with_values(cost=solution.cost)
    # A budget of 0 is the hard margin, which k = 1 reaches at any C that is no less than the largest μ.
    reaches_hard_margin = stated.exponent == 1 and np.all(np.abs(solution.mu) <= restated.dual(data).costs)
    return restated if reaches_hard_margin else restated.with_values(hard_margin=True)
