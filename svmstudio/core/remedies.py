"""Changes of the settings that mend a failed fit. Each is tried, and is offered only if it gives a solved model."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from svmstudio.core import defaults
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import SettingError
from svmstudio.core.findings import Reason, Verdict
from svmstudio.core.fitting import Fitter
from svmstudio.core.formulations.base import COST, CostForm
from svmstudio.core.formulations.nu import NU
from svmstudio.core.kernels.base import GAMMA, Kernel
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.model import Machine, Model, Remedy
from svmstudio.core.parameters import Parameter
from svmstudio.core.settings import Settings

MOST_REMEDIES = 2
# All the trials together get this much CPU time, with more for each point. No one trial gets over half of it.
SECONDS = 1.0
SECONDS_A_POINT = 2e-4
# A hard margin with RBF exists for any distinct points, but among more than these it is too narrow to be of use.
MOST_FOR_HARD_RBF = 1000
NUMBER_LINE_MAPS = ("x1, x1^2", "x1, x1^2, x1^3")


def with_remedies(
    model: Model, data: Dataset, settings: Settings, should_stop: Callable[[], bool] = lambda: False
) -> Model:
    """Return the model with remedies for each machine that failed, or that is optimal only to rounding."""
    failed = [machine for machine in model.machines if _needs_remedy(machine)]
    if not failed:
        return model
    worst = model.worst if model.worst in failed else failed[0]
    remedies = tuple(_helpful(_ladders(worst, data, settings), data, worst, should_stop))
    machines = (replace(each, remedies=remedies) if _needs_remedy(each) else each for each in model.machines)
    return replace(model, machines=tuple(machines))


def _needs_remedy(machine: Machine) -> bool:
    has_failed = machine.verdict in (Verdict.STOPPED, Verdict.NOT_SEPARABLE, Verdict.OPTIMAL_TO_ROUNDING)
    return has_failed and not machine.can_resume


def _helpful(
    ladders: Iterator[list[Remedy]], data: Dataset, failed: Machine, should_stop: Callable[[], bool]
) -> list[Remedy]:
    """Return the first remedy of each list that helps, until there are enough or the time is up."""
    allowed = SECONDS + SECONDS_A_POINT * len(data)
    deadline = time.process_time() + allowed

    def helps(remedy: Remedy) -> bool:
        end = min(time.process_time() + allowed / 2, deadline)
        try:
            trial = Fitter(diagnose=False).fit(
                data, remedy.settings, should_stop=lambda: should_stop() or time.process_time() > end
            )
        except SettingError:
            return False
        return trial.verdict is Verdict.OPTIMAL if failed.solved else trial.solved

    found: list[Remedy] = []
    for ladder in ladders:
        if len(found) == MOST_REMEDIES or should_stop() or time.process_time() > deadline:
            break
        if remedy := next(filter(helps, ladder), None):
            found.append(remedy)
    if not (found or failed.solved or should_stop()):
        deadline = time.process_time() + allowed
        found += filter(helps, [Remedy("defaults", defaults.suited_to(data))])
    return found


def _ladders(failed: Machine, data: Dataset, settings: Settings) -> Iterator[list[Remedy]]:
    """Yield the kinds of change to try, the likeliest first. Each is a list, from its mildest value."""
    form = settings.formulation
    is_proven = failed.verdict is Verdict.NOT_SEPARABLE
    is_hard = isinstance(form, CostForm) and form.hard_margin
    if isinstance(form, CostForm) and form.is_budgeted and not failed.solved:
        yield _larger_budgets(settings, form, failed, len(data) * data.target_spread)
    if failed.finding.reason is Reason.NU_OUT_OF_RANGE:
        yield _nearest_nus(settings, failed.finding.numbers[0])
        return
    if settings.scaling.kind == "none" and not is_proven:
        yield [Remedy("scale", defaults.rederived(settings, data, "standard"))]
    if failed.solved:
        return
    if not is_proven:
        yield from _kernel_ladders(settings, data)
    elif data.p == 1 and data.task == "classify" and settings.kernel.is_linear:
        yield [Remedy("feature_map", settings.with_map(name)) for name in NUMBER_LINE_MAPS]
    if isinstance(form, CostForm) and is_hard:
        costs = dict.fromkeys([form.cost, data.target_spread])
        yield [Remedy("soft_margin", settings.with_cost(cost), COST, cost) for cost in costs]
    elif form.tuned_parameter is COST and (cost := form.stated_cost):
        costs = dict.fromkeys([cost / 100, cost / 1e4, min(cost / 1e4, data.target_spread)])
        yield [
            Remedy("lower", replace(settings, formulation=form.with_tuned(each)), COST, each)
            for each in costs
            if each > 0
        ]
    if not settings.kernel.is_strictly_definite and not (is_hard and len(data) > MOST_FOR_HARD_RBF):
        rbf = defaults.with_kernel(settings, RBF, data)
        narrower = rbf.with_kernel_values(gamma=_rounded(10 * (rbf.gamma or 1)))
        yield [Remedy("rbf_kernel", rbf), Remedy("rbf_kernel", narrower)]


def _larger_budgets(settings: Settings, form: CostForm, failed: Machine, flat: float) -> list[Remedy]:
    """Return larger budgets. `flat` is about the total slack of a constant f."""
    least = failed.finding.numbers[1] if failed.finding.reason is Reason.BUDGET_TOO_SMALL else 2 * form.budget
    budgets = [_rounded(each) for each in (1.1 * least, flat / 8, flat / 4, flat / 2, flat) if each > least]
    return [Remedy("budget", settings.with_formulation_values(budget=each), value=each) for each in budgets]


def _nearest_nus(settings: Settings, nearest: float) -> list[Remedy]:
    is_lower = nearest < settings.formulation.values[NU.name]
    values = [nearest] if is_lower else [nearest, _rounded(1.1 * nearest), _rounded(1.5 * nearest)]
    return [
        Remedy("lower" if is_lower else "raise", settings.with_formulation_values(nu=value), NU, value)
        for value in values
        if NU.allows(value)
    ]


def _kernel_ladders(settings: Settings, data: Dataset) -> Iterator[list[Remedy]]:
    """Yield lower values for each whole parameter, such as a degree, and then better conditioned values of γ."""
    kernel = settings.kernel

    def ladder(parameter: Parameter, values: list[float]) -> list[Remedy]:
        present = kernel.values[parameter.name]
        allowed = [value for value in dict.fromkeys(values) if parameter.allows(value) and value != present]
        return [
            Remedy(
                "lower" if value < present else "raise",
                settings.with_kernel_values(**{parameter.name: value}),
                parameter,
                value,
            )
            for value in allowed
        ]

    for parameter in kernel.parameters:
        if parameter.is_whole:
            value = kernel.values[parameter.name]
            yield ladder(parameter, [each for each in (value - 1, value // 2, 3, 2) if 2 <= each < value])
    if gamma := settings.gamma:
        usual = defaults.default_gamma(type(kernel) if kernel.is_local else Kernel, settings.scaling, data)
        # A local kernel's K is ill-conditioned where γ is small, and the others' where it is large.
        factor = 10 if kernel.is_local else 0.1
        furthest = max(gamma, usual) if kernel.is_local else min(gamma, usual)
        gammas = [gamma * factor, gamma * factor**2, furthest, furthest * factor, furthest * factor**2]
        yield ladder(GAMMA, [_rounded(each) for each in gammas if each != gamma])


def _rounded(value: float) -> float:
    """Return the value to two significant digits."""
    return float(f"{value:.2g}") if math.isfinite(value) else value
