"""One model, with its trade-off between margin and slack stated in each form."""

import math

import numpy as np

from svmstudio.analysis.class_wording import machine_title
from svmstudio.analysis.frame import Frame, FrameStatus
from svmstudio.analysis.shown_problem import ShownProblem
from svmstudio.core.errors import SettingError
from svmstudio.core.findings import State
from svmstudio.core.formulations.base import TRADE_OFF_TITLES, CostForm, Formulation, TradeOff
from svmstudio.core.formulations.nu import NU
from svmstudio.core.formulations.nu_svc import greatest_nu
from svmstudio.core.formulations.registry import formulation_named, formulations_for
from svmstudio.core.model import Solution
from svmstudio.core.multiclass import Sides
from svmstudio.project.project import Project

# The search for a budget's C ends within about this part of the C that the budget was taken from.
SAME_COST = 1e-6
# A hard margin is restated at this many times its largest μ, a C at which every support vector is free.
HARD_MARGIN_ROOM = 2.0
# Beyond this many times the largest μ, a C would give a ν too small to solve with. Any such C gives the same model.
MOST_ROOM = 1e3
_TIPS = {
    "cost": "Minimise ½‖β‖² + C Σξ. C is the cost of one unit of slack.",
    "cost_without_half": "Minimise ‖β‖² + γ′ Σξ, without the ½. In a text that keeps the ½, γ′ is C itself.",
    "penalty": "Minimise the total loss plus λ‖β‖², so C = 1/(2λ). In regression it is (λ/2)‖β‖², so C = 1/λ.",
    "budget": "Find the widest margin whose total slack Σξ is at most t. The larger C is, the less slack is used.",
}


def forms_of(project: Project) -> dict[str, str]:
    """Return the title of each form on offer. A form is a `TradeOff`, or the name of a further formulation."""
    usual, *others = formulations_for(project.data.task)
    forms = {str(form): title for form, title in TRADE_OFF_TITLES.items() if usual.has_trade_off}
    if project.settings.cost_form.hard_margin:
        forms = {"cost": forms["cost"]}
    for kind in others if usual.has_trade_off else (usual, *others):
        forms[kind.name] = f"{NU.title} ({kind.title})" if kind.parameter(NU.name) else kind.title
    return forms


def form_of(formulation: Formulation) -> str:
    if not (formulation.has_trade_off and type(formulation) is formulations_for(formulation.task)[0]):
        return formulation.name
    return "cost" if formulation.cost_form.hard_margin else formulation.cost_form.trade_off


def form_tip(form: str) -> str:
    return _TIPS.get(form) or formulation_named(form).parameters[-1].meaning


def nu_form_of(project: Project) -> type[Formulation]:
    """Return the formulation that has a ν for this project's task."""
    return next(kind for kind in formulations_for(project.data.task) if kind.parameter(NU.name))


def values_of(formulation: Formulation, problem: ShownProblem) -> dict[str, float | None]:
    """Return the trade-off in each form of the cost, and as ν. None where that takes a solution which is lacking."""
    found = nu_and_cost(problem)
    values: dict[str, float | None] = {NU.name: formulation.values.get(NU.name, found[0] if found else None)}
    stated = formulation.cost_form
    is_found = not formulation.has_trade_off and formulation.stated_cost is None
    if is_found and problem.solution:
        stated = problem.solution.cost_form
    is_known = stated.has_trade_off and not (is_found and problem.solution is None)
    return values | {form: value_in(form, stated, problem) if is_known else None for form in TRADE_OFF_TITLES}


def nu_and_cost(problem: ShownProblem) -> tuple[float, float] | None:
    """Return the ν = Σ|μ|/(Cn) that has the problem's solution, and that C. None where no ν has it."""
    solution = problem.solution
    if not solution or not solution.norm or not _has_a_nu(problem):
        return None
    return _nu_and_cost_of(solution)


def _nu_and_cost_of(solution: Solution) -> tuple[float, float]:
    sizes = np.abs(solution.mu)
    room = HARD_MARGIN_ROOM if math.isinf(solution.cost) else MOST_ROOM
    cost = min(solution.cost, room * float(sizes.max()))
    bound_sum = cost * int(np.count_nonzero(solution.states != State.HELD_OUT))
    return (min(float(sizes.sum()) / bound_sum, 1.0) if bound_sum else 0.0), cost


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


def switched(frame: Frame, form: str) -> Project:
    """Return the project with its trade-off stated in another form, and the same model wherever a solution tells it."""
    project = frame.project
    formulation = project.settings.formulation
    if form == form_of(formulation):
        return project
    kept = _kept_machine(frame)
    if form not in TRADE_OFF_TITLES:
        restated = _as_further_formulation(project, kept, formulation_named(form))
    elif form_of(formulation) in TRADE_OFF_TITLES:
        restated = _restated(project, kept, form)
    else:
        restated = _as_cost_form(kept, form)
    return _with_formulation(project, restated)


def _with_formulation(project: Project, formulation: Formulation) -> Project:
    """Return the project with this formulation. The hulls, which are the picture of ν-SVC, come and go with it."""
    has_nu = formulation.parameter(NU.name) is not None
    if project.data.task == "classify" and has_nu != (NU.name in project.settings.formulation.values):
        project = project.with_layer("hulls", has_nu)
    return project.with_settings(formulation=formulation)


def what_is_lost(frame: Frame, form: str) -> str:
    """Return why a switch to this form changes the model that is on show, or "" if it does not."""
    present = form_of(frame.project.settings.formulation)
    kept = _kept_machine(frame)
    solution = kept.current_solution
    are_costs = {form, present} <= TRADE_OFF_TITLES.keys()
    if form == present or not solution or (are_costs and "budget" not in (form, present)):
        return ""
    if not (are_costs or _has_a_nu(kept.problem)):
        return "This form has no class weights and no slack exponent, so the model has changed."
    if frame.project.data.is_multiclass:
        machine = machine_title(kept.project.data, Sides(0, 1))
        return f"All machines share one value. It was taken from {machine}, so the others may have changed."
    free = solution.cost_form.coefficients(kept.problem.data, solution.mu)[solution.states == State.FREE]
    if form == nu_form_of(frame.project).name and not ((free > 0).any() and (free < 0).any()):
        return "One side has no free support vector, so this ν has several optimal models. The middle one is shown."
    return ""


def with_value(frame: Frame, form: str, value: float) -> Project:
    """Return the project with a soft margin whose trade-off is this value in this form, which is a cost's or a ν."""
    if form not in TRADE_OFF_TITLES:
        return switched(frame, form).with_formulation(nu=value)
    project = frame.project if frame.project.settings.formulation.has_trade_off else switched(frame, form)
    soft = project.settings.cost_form.with_values(trade_off=form, hard_margin=False)
    return project.with_settings(formulation=soft.with_stated_value(value))


def _kept_machine(frame: Frame) -> Frame:
    """Return the machine that a switch keeps. If none is chosen it has the largest ν, which is useful for them all."""
    if not (frame.shows_whole_model and frame.model and frame.status is FrameStatus.CURRENT):
        return frame.binary
    nus = {each.sides: _nu_and_cost_of(each.solution)[0] for each in frame.model.machines if each.solution}
    return frame.with_project(frame.project.with_view(machine=max(nus, key=nus.__getitem__))).binary


def _has_a_nu(problem: ShownProblem) -> bool:
    return problem.cost_form.exponent == 1 and not problem.cost_form.is_weighted(problem.data)


def _as_further_formulation(project: Project, frame: Frame, kind: type[Formulation]) -> Formulation:
    data = project.data
    stated = project.settings.formulation
    values = {"cost": stated.stated_cost} if stated.stated_cost and math.isfinite(stated.stated_cost) else {}
    if kind.parameter(NU.name) and frame.current_solution and (found := nu_and_cost(frame.problem)):
        nu, cost = found
        greatest = greatest_nu(data, project.settings.multiclass) if data.task == "classify" else 1.0
        values = {NU.name: min(nu, greatest), "cost": cost}
    return kind.suited_to(data).with_values(**{name: value for name, value in values.items() if kind.parameter(name)})


def _as_cost_form(frame: Frame, form: TradeOff) -> CostForm:
    """Return a further formulation's equivalent cost form or, without a solution, one that suits the data."""
    if solution := frame.current_solution:
        budget = solution.cost_form.total_slack(frame.problem.data, solution.slack)
        return solution.cost_form.with_values(trade_off=form, budget=budget)
    stated = frame.project.settings.formulation
    suited = stated.cost_form.suited_to(frame.project.data)
    return suited.with_values(trade_off=form, cost=stated.stated_cost or suited.cost)


def _restated(project: Project, frame: Frame, form: TradeOff) -> CostForm:
    data = frame.project.data
    stated = project.settings.cost_form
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
        return restated.with_values(budget=solution.cost_form.total_slack(data, solution.slack))
    if math.isclose(solution.cost, stated.cost, rel_tol=SAME_COST):
        return restated
    if solution.cost < math.inf:
        return restated.with_values(cost=solution.cost)
    # A budget of 0 is the hard margin, which k = 1 reaches at any C that is no less than the largest μ.
    bounds = stated.cost * solution.cost_form.row_weights(data)
    reaches_hard_margin = stated.exponent == 1 and np.all(np.abs(solution.mu) <= bounds)
    return restated if reaches_hard_margin else restated.with_values(hard_margin=True)
