"""What the view of SMO says. Texts are in the default notation."""

import math

from svmstudio.analysis.smo.state import ShownStep, SmoState
from svmstudio.core.numbers import show
from svmstudio.core.phrases import counted
from svmstudio.core.smo.rules import MOST_STEPS


def step_heading(step: ShownStep) -> str:
    pair = f"i = {step.ids[0]}, j = {step.ids[1]}"
    if step.kind == "taken":
        return f"Step {step.steps_before + 1:,}: {pair}"
    return f"{'Your' if step.kind == 'picked' else 'Suggested'} pair for step {step.steps_before + 1:,}: {pair}"


def objectives_text(state: SmoState) -> str:
    """Return L_D, the primal objective and the gap between them, as far as they exist."""
    dual = f"Lᴅ = {show(state.dual_objective)}"
    if not state.has_primal:
        return dual
    if math.isinf(state.primal_objective):
        return f"{dual}, primal ∞, gap ∞"
    return f"{dual}, primal {show(state.primal_objective)}, gap {show(duality_gap(state))}"


def duality_gap(state: SmoState) -> float:
    """Return the primal objective less L_D, and 0 for what is only rounding."""
    gap = state.primal_objective - state.dual_objective
    return gap if gap > 1e-13 * state.dual_objective else 0.0


def hindrance(state: SmoState, picked: int) -> str:
    """Return why no step can be taken as things stand, if so. `picked` is how many points are selected."""
    step = state.step
    if not len(state.violators):
        return ""
    if not state.has_maximum:
        return "No hard margin exists, so Lᴅ has no maximum. Use a cost C."
    if step and step.kind == "picked":
        return _hindrance_of_pair(step)
    if picked == 2:
        return "Only this machine's training points have a multiplier."
    if state.count == MOST_STEPS:
        return f"SMO stops at {MOST_STEPS:,} steps. Scale the features, or lower C."
    return "" if state.next_pair else "Rounding allows no further step. Scale the features, or lower C."


def advice(state: SmoState, picked: int) -> str:
    """Return what to do next, where nothing hinders it."""
    step = state.step
    if not len(state.violators):
        return f"Solved in {counted(state.count, 'step')}: no point violates its KKT condition."
    if picked == 1:
        return "Now click a second point."
    if step and step.kind == "picked":
        return "Drag along the parabola, or press Best step."
    if step and step.kind == "taken" and step.can_improve:
        return "Drag again, or press Best step to finish this step."
    return f"{violators_text(state)} Click two points, or press Best step."


def violators_text(state: SmoState) -> str:
    count = len(state.violators)
    return "1 point violates its KKT condition." if count == 1 else f"{count:,} points violate the KKT conditions."


def forces_note(*, is_drawn: bool) -> str:
    """Return what the sums mean. `is_drawn` says whether the canvas can show the forces as arrows."""
    note = "Forces and torques each sum to 0 at every step, as Σμy = 0 and β = Σμyx."
    return note if is_drawn else f"{note} The canvas draws them only for two features without scaling."


def _hindrance_of_pair(step: ShownStep) -> str:
    pair = step.pair
    if pair.low == pair.high:
        return "L = H: the bounds and Σμy = 0 let neither multiplier change."
    if pair.best is None:
        return "Lᴅ has no maximum along this pair."
    return "" if step.can_improve else "No step on this pair raises Lᴅ. Pick another."
