"""One model in other words: the trade-off in each of its forms, and the kernel's constants as others spell them."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from svmstudio.analysis.frame import Frame
from svmstudio.analysis.shown_problem import ShownProblem
from svmstudio.core import trade_off
from svmstudio.core.dual import Dual
from svmstudio.core.errors import SettingError
from svmstudio.core.kernels import Kernel, KernelName
from svmstudio.core.settings import Settings, TradeOff
from svmstudio.project.project import Project

# The search for a budget's C ends within about this part of the C that the budget was taken from.
SAME_COST = 1e-6


def value_in(form: TradeOff, settings: Settings, problem: ShownProblem) -> float | None:
    """Return the trade-off in this form, or None where that takes a solution which is not there."""
    task = problem.data.task
    solution = problem.solution
    if settings.hard_margin:
        return 0.0 if form == "budget" else trade_off.from_cost(form, task, math.inf)
    if form == settings.trade_off or "budget" not in (form, settings.trade_off):
        return trade_off.stated(replace(settings, trade_off=form), task)
    if not solution:
        return None
    return problem.total_slack(solution.slack) if form == "budget" else trade_off.from_cost(form, task, solution.cost)


def switched(frame: Frame, form: TradeOff) -> Project:
    """Return the project with its trade-off stated in another form, and the same model."""
    project = frame.project
    solution = frame.current_solution
    settings = project.settings
    restated = project.with_settings(trade_off=form)
    if settings.hard_margin or (form == "budget") == (settings.trade_off == "budget"):
        return restated
    if frame.is_hidden or frame.is_behind:
        wait = "Show the answer" if frame.is_hidden else "Wait for it"
        raise SettingError(f"C and the budget t are related through the solution. {wait}, or type a value.")
    if not solution:
        return restated
    if form == "budget":
        return restated.with_settings(budget=ShownProblem(project.data, settings).total_slack(solution.slack))
    if math.isclose(solution.cost, settings.cost, rel_tol=SAME_COST):
        return restated
    if solution.cost < math.inf:
        return restated.with_settings(cost=solution.cost)
    # A budget of 0 is the hard margin, which k = 1 reaches at any C that is no less than the largest μ.
    reached = settings.slack_exponent == 1 and np.all(np.abs(solution.mu) <= Dual.of(project.data, settings).bounds)
    return restated if reached else restated.with_settings(hard_margin=True)


def with_value(project: Project, form: TradeOff, value: float) -> Project:
    """Return the project with a soft margin whose trade-off is this value in this form."""
    settings = replace(project.settings, trade_off=form, hard_margin=False)
    return replace(project, settings=trade_off.restated(settings, project.data.task, value))


@dataclass(frozen=True)
class Spelling:
    """Another name for a kernel's constant."""

    name: str
    tip: str
    read: Callable[[Kernel], float | None]
    write: Callable[[float], dict[str, float]]
    """From a typed value to the kernel's own constants."""


def _inverse(value: float, name: str) -> float:
    if value <= 0:
        raise SettingError(f"{name} must be a positive number.")
    return 1 / value


def _sigmoid_spellings(factor: int) -> tuple[Spelling, ...]:
    times = "2" * (factor == 2)
    return (
        Spelling("C₁", f"C₁ = {times}γ.", lambda k: factor * k.gamma, lambda value: {"gamma": value / factor}),
        Spelling("C₂", f"C₂ = −{times}r.", lambda k: -factor * k.coef0, lambda value: {"coef0": 0 - value / factor}),
    )


_SIGMOID = "Some texts write the sigmoid as K = 1 / (1 + exp(C₂ − C₁⟨x, x′⟩))"
SPELLINGS: dict[KernelName, tuple[str, tuple[Spelling, ...]]] = {
    "linear": ("", ()),
    "rbf": (
        "Some texts write γ as 1/(2σ²), or as 1/C with a divisor C",
        (
            Spelling(
                "Width σ",
                "The bell's standard deviation: γ = 1/(2σ²).",
                lambda k: math.sqrt(0.5 / k.gamma),
                lambda value: {"gamma": _inverse(value, "σ") / value / 2},
            ),
            Spelling(
                "Divisor C",
                "Not the cost: the divisor in exp(−γ‖x − x′‖²/C), taking that γ as 1. "
                "For another γ, type C over γ, such as 1.5/2.",
                lambda k: 1 / k.gamma,
                lambda value: {"gamma": _inverse(value, "The divisor C")},
            ),
        ),
    ),
    "poly": (
        "Some texts write (C + ⟨x, x′⟩)ᵈ, where γ = 1 and r = C",
        (
            Spelling(
                "Constant C",
                "Not the cost: the constant in (C + ⟨x, x′⟩)ᵈ. Typing one sets r to it, and γ to 1.",
                lambda k: k.coef0 if k.gamma == 1 else None,
                lambda value: {"gamma": 1.0, "coef0": value},
            ),
        ),
    ),
    "logistic": (_SIGMOID, _sigmoid_spellings(1)),
    "sigmoid": (f"{_SIGMOID}. It gives this model at twice the cost", _sigmoid_spellings(2)),
}
"""For each kernel, a line on how else it is written, and the constants of that."""
