"""The model and its points, in words. Texts are in the default notation."""

import math

import numpy as np

from svmstudio.core.dataset import Dataset
from svmstudio.core.kernels import Kernel, KernelName
from svmstudio.core.metrics import predicted_labels
from svmstudio.core.model import Solution, State, Verdict
from svmstudio.core.numbers import show, show_fixed
from svmstudio.core.scaling import ScaleKind
from svmstudio.core.settings import Settings

# Slack up to this is rounding error, and is described as 0.
NEGLIGIBLE_SLACK = 1e-7
HIDDEN = "The answer is hidden."
CANCELLED = "Cancelled before there was an answer."
KERNEL_TITLES: dict[KernelName, str] = {
    "linear": "Linear",
    "poly": "Polynomial",
    "rbf": "RBF",
    "sigmoid": "Sigmoid",
    "logistic": "Logistic",
}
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
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def label_text(label: float) -> str:
    return "+1" if label > 0 else "−1"


def predicted_label_text(f: float) -> str:
    return label_text(float(predicted_labels(np.array(f))))


def class_title(data: Dataset, label: float) -> str:
    """Return "+1", with the data's own name for that class unless the two names are just the signs."""
    name = data.class_names[int(label > 0)]
    sign = label_text(label)
    if [each.replace("−", "-").lstrip("+").removesuffix(".0") for each in data.class_names] == ["-1", "1"]:
        return sign
    return f"{sign} “{name}”" if name.isdigit() else f"{sign} ({name})"


def kernel_formula(kernel: Kernel) -> str:
    """Return K(x, x′) with the present numbers."""
    gamma = "" if kernel.gamma == 1 else show(kernel.gamma, 3) + " "
    offset = f" {'+' if kernel.coef0 > 0 else '−'} {show(abs(kernel.coef0), 3)}" if kernel.coef0 else ""
    argument = f"{gamma}⟨x, x′⟩{offset}"
    return {
        "linear": "⟨x, x′⟩",
        "poly": f"({argument}){str(kernel.degree).translate(_SUPERSCRIPTS)}",
        "rbf": f"exp(−{gamma}‖x − x′‖²)",
        "sigmoid": f"tanh({argument})",
        "logistic": f"1 / (1 + exp(−({argument})))",
    }[kernel.name]


def model_summary(data: Dataset, settings: Settings) -> str:
    """Return one line that names everything which shapes the fit."""
    kernel = settings.kernel
    mapped = settings.feature_map != "none"
    parts = [f"Linear on the {settings.feature_map} map" if mapped else f"{KERNEL_TITLES[kernel.name]} kernel"]
    if settings.scaling.kind != "none":
        parts.append(SCALING_PHRASES[settings.scaling.kind])
    if kernel.name == "poly":
        parts.append(f"degree {kernel.degree}")
    if kernel.name != "linear":
        parts.append(f"γ = {show(kernel.gamma, 3)}")
    if kernel.name not in ("linear", "rbf"):
        parts.append(f"r = {show(kernel.coef0, 3)}")
    if data.task == "regress":
        parts.append(f"ε = {show(settings.epsilon, 3)}")
    if settings.hard_margin:
        return ", ".join([*parts, "hard margin"])
    budgeted = settings.trade_off == "budget"
    parts.append(f"budget t = {show(settings.budget, 3)}" if budgeted else f"C = {show(settings.cost, 3)}")
    if settings.slack_exponent != 1:
        parts.append(f"k = {show(settings.slack_exponent, 3)}")
    if data.task == "classify" and settings.asks_for_weights:
        parts.append("classes weighted")
    return ", ".join(parts)


def state_titles(data: Dataset, settings: Settings) -> dict[State, str]:
    regress = data.task == "regress"
    capped = settings.slack_exponent == 1
    return {
        State.OUTSIDE: "in tube" if regress else "outside",
        State.TOUCHING: "on edge" if regress else "on margin",
        State.FREE: "free",
        State.BOUND: "at C" if capped else "has slack",
        State.MISCLASSIFIED: "wrong",
        State.HELD_OUT: "test",
    }


def explain_multiplier(data: Dataset, solution: Solution, row: int) -> str:
    """Return why this point has its multiplier."""
    name = f"Point {data.ids[row]}"
    state = State(solution.states[row])
    y = float(data.y[row])
    f, mu, slack, cost = (float(values[row]) for values in (solution.f, solution.mu, solution.slack, solution.bounds))
    exponent = solution.function.settings.slack_exponent
    regress = data.task == "regress"
    place = f"y − f = {show_fixed(y - f)}" if regress else f"y·f = {show_fixed(y * f)}"
    margin = "H₊₁" if y > 0 else "H₋₁"
    edge = "the tube's edge" if regress else margin
    symbol = "μ*" if mu < 0 else "μ"
    bound = "C" if cost == solution.cost else "its own C"
    if state is State.HELD_OUT:
        return f"{name} is held out for testing, so it has no μ and does not shape the fit. It has {place}."
    if state is State.OUTSIDE:
        where = "inside the tube" if regress else "outside the margin"
        return f"{name} is {where} ({place}), so its constraint is idle and μ must be 0. The fit does not need it."
    if state is State.TOUCHING:
        return f"{name} lies on {edge} ({place}), but other points already hold that in place, so μ = 0."
    if state is State.FREE:
        limits = f"{symbol} > 0" if math.isinf(cost) else f"0 < {symbol} < {bound}"
        return f"{name} has {limits}, so it must lie on {edge}: {place}. It pushes with {symbol} = {show(abs(mu))}."
    if exponent != 1:
        return f"{name} has slack ξ = {show(slack)} ({place}), so {symbol} = kCξᵏ⁻¹ = {show(abs(mu))}."
    if not slack > NEGLIGIBLE_SLACK:
        return f"{name} is on {edge} ({place}), and pushes as hard as it may: {symbol} = {bound} = {show(cost)}."
    if regress:
        where = "outside the tube"
    elif state is State.MISCLASSIFIED:
        where = "misclassified"
    else:
        where = "inside the margin"
    return f"{name} is {where} ({place}). Its slack ξ = {show(slack)} forces {symbol} = {bound} = {show(cost)}."
