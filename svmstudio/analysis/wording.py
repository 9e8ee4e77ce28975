"""The model and its points, in words. Texts are in the default notation."""

import math
import textwrap

import numpy as np

from svmstudio.core.dataset import Dataset
from svmstudio.core.expression.printing import TEXT, written
from svmstudio.core.feature_maps import map_title
from svmstudio.core.findings import Reason, State, Verdict
from svmstudio.core.formulations.base import SLACK_EXPONENT
from svmstudio.core.kernels.base import Kernel
from svmstudio.core.metrics import predicted_signs
from svmstudio.core.model import Machine, Solution
from svmstudio.core.numbers import show, show_fixed
from svmstudio.core.scaling import ScaleKind
from svmstudio.core.settings import Settings

# Slack up to this is rounding error, and is described as 0.
NEGLIGIBLE_SLACK = 1e-7
HIDDEN = "The answer is hidden."
NO_VALUE = "f has no value here"
NO_VALUE_AT_PROBE = "The typed formula has no value at the probe, so nothing is predicted there."
CANCELLED = "Cancelled before there was an answer."
SCALING_PHRASES: dict[ScaleKind, str] = {
    "none": "",
    "standard": "features standardised",
    "range": "features scaled to ±1",
}
VERDICT_TITLES = {
    Verdict.OPTIMAL: "Optimal",
    Verdict.OPTIMAL_TO_ROUNDING: "Optimal to rounding",
    Verdict.STATIONARY: "Stationary",
    Verdict.NOT_SEPARABLE: "Not separable",
    Verdict.STOPPED: "Stopped",
    Verdict.PREVIEW: "Preview",
    Verdict.NEEDS_POINTS: "Needs points",
}
_NOVELTY_STATES = {
    State.OUTSIDE: "inside",
    State.TOUCHING: "on edge",
    State.FREE: "free",
    State.BOUND: "bound",
    State.MISCLASSIFIED: "novel",
    State.HELD_OUT: "test",
}
# A typed kernel is cut to this many characters where a model is named in one line.
LONGEST_FORMULA = 70


def verdict_title(machine: Machine) -> str:
    """Return the window's heading for a verdict. Two reasons, in which nothing was interrupted, have their own."""
    own_titles = {Reason.NU_OUT_OF_RANGE: "ν out of range", Reason.UNFINISHED: "Unfinished"}
    return own_titles.get(machine.finding.reason) or VERDICT_TITLES[machine.verdict]


def label_text(label: float) -> str:
    return "+1" if label > 0 else "−1"


def predicted_class_title(data: Dataset, f: float) -> str:
    return class_title(data, float(predicted_signs(np.array(f))))


def novelty_text(f: float) -> str:
    return "novel" if f < 0 else "normal"


def class_title(data: Dataset, label: float) -> str:
    """Return "+1", with the data's own name for that class unless the two names are just the signs."""
    name = data.class_names[int(label > 0)]
    sign = label_text(label)
    if [each.replace("−", "-").lstrip("+").removesuffix(".0") for each in data.class_names] == ["-1", "1"]:
        return sign
    return f"{sign} “{name}”" if name.isdigit() else f"{sign} ({name})"


def kernel_formula(kernel: Kernel) -> str:
    """Return K(x, x′) with the present numbers."""
    return written(kernel.expression, TEXT, kernel.values)


def model_summary(settings: Settings) -> str:
    """Return one line that names everything which shapes the fit."""
    kernel = settings.kernel
    mapped = settings.feature_map != "none"
    parts = [f"Linear on {map_title(settings.feature_map)}" if mapped else f"{kernel.title} kernel"]
    if kernel.formula and not mapped:
        parts = [f"K = {textwrap.shorten(written(kernel.expression, TEXT), LONGEST_FORMULA, placeholder=' …')}"]
    if settings.scaling.kind != "none":
        parts.append(SCALING_PHRASES[settings.scaling.kind])
    values = kernel.values
    parts += [f"{each.name} {values[each.name]}" for each in kernel.parameters if each.is_whole]
    parts += [f"{each.symbol} = {show(values[each.name], 3)}" for each in kernel.parameters if not each.is_whole]
    return ", ".join(parts + settings.formulation.summary())


def equivalent_values(solution: Solution) -> str:
    """Return what the fit found of its equivalent problem, such as "C = 2.5". It is "" if all of that was given."""
    stated = solution.function.settings.formulation
    values = solution.cost_form.values
    found = [each for each in solution.cost_form.parameters if each not in (*stated.parameters, SLACK_EXPONENT)]
    return ", ".join(f"{each.symbol} = {show(values[each.name])}" for each in found)


def state_titles(data: Dataset, settings: Settings) -> dict[State, str]:
    if data.task == "novelty":
        return _NOVELTY_STATES
    regress = data.task == "regress"
    capped = settings.cost_form.slack_exponent == 1
    return {
        State.OUTSIDE: "in tube" if regress else "outside",
        State.TOUCHING: "on edge" if regress else "on margin",
        State.FREE: "free",
        State.BOUND: "bound" if capped else "has slack",
        State.MISCLASSIFIED: "wrong",
        State.HELD_OUT: "test",
    }


def explain_multiplier(data: Dataset, solution: Solution, row: int) -> str:
    """Return why this point has its multiplier."""
    name = f"Point {data.ids[row]}"
    if data.task == "novelty":
        return f"{name} {_why_in_one_class(solution, row)}"
    state = State(solution.states[row])
    y = float(data.targets[row])
    f, mu, slack, cost = (float(values[row]) for values in (solution.f, solution.mu, solution.slack, solution.bounds))
    exponent = solution.cost_form.exponent
    regress = data.task == "regress"
    place = f"y − f = {show_fixed(y - f)}" if regress else f"y·f = {show_fixed(y * f)}"
    margin = "H₊₁" if y > 0 else "H₋₁"
    edge = "the tube's edge" if regress else margin
    symbol = "μ*" if mu < 0 else "μ"
    bound = "C" if cost == solution.cost else "its own C"
    if state is State.HELD_OUT:
        return f"{name} is held out for testing, so it has no μ and does not affect the fit. It has {place}."
    if state is State.OUTSIDE:
        where = "inside the tube" if regress else "outside the margin"
        return f"{name} is {where} ({place}), so its constraint is inactive and μ = 0. It is not a support vector."
    if state is State.TOUCHING:
        return f"{name} lies on {edge} ({place}), but its μ is 0, so it is not a support vector."
    if state is State.FREE:
        limits = f"{symbol} > 0" if math.isinf(cost) else f"0 < {symbol} < {bound}"
        return f"{name} is a free support vector: {symbol} = {show(abs(mu))}. As {limits}, it lies on {edge}: {place}."
    if exponent != 1:
        return f"{name} has slack ξ = {show(slack)} ({place}), so {symbol} = kCξᵏ⁻¹ = {show(abs(mu))}."
    at_bound = f"{symbol} = {bound} = {show(cost)}"
    if not slack > NEGLIGIBLE_SLACK:
        return f"{name} is a bound support vector that lies on {edge} ({place}): {at_bound}."
    if regress:
        where = "outside the tube"
    elif state is State.MISCLASSIFIED:
        where = "misclassified"
    else:
        where = "inside the margin"
    return f"{name} is {where} ({place}, ξ = {show(slack)}), so it is a bound support vector: {at_bound}."


def _why_in_one_class(solution: Solution, row: int) -> str:
    f = float(solution.f[row])
    place = f"f = {show_fixed(f)}"
    mu = show(float(solution.mu[row]))
    return {
        State.HELD_OUT: f"is a test point: it has no μ and does not affect the fit. It is {novelty_text(f)}: {place}.",
        State.OUTSIDE: f"is inside the frontier ({place}), so μ = 0. It is not a support vector.",
        State.TOUCHING: "lies on the frontier (f = 0), but its μ is 0, so it is not a support vector.",
        State.FREE: f"has 0 < μ < 1, so it must lie on the frontier (f = 0), and is not novel. Its μ is {mu}.",
        State.BOUND: "is on the frontier (f = 0), so it is not novel, and its μ is at the bound, 1.",
        State.MISCLASSIFIED: f"is novel: it is outside the frontier ({place}). Its slack ξ = {show(-f)} forces μ = 1.",
    }[State(solution.states[row])]
