"""Judge a typed answer. It is right if some optimal answer rounds to it."""

import math
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from svmstudio.core.dataset import Dataset
from svmstudio.core.decision import DecisionFunction
from svmstudio.core.errors import DataError, SettingError
from svmstudio.core.exact.active_set import RationalBounds
from svmstudio.core.exact.elimination import TooLongError
from svmstudio.core.exact.problem import MOST_POINTS, MOST_VALUES, ExactMultipliers, ExactProblem, is_small
from svmstudio.core.exact.rationals import ZERO, Surd, show_exactly, to_float
from svmstudio.core.exact.solving import rounded_multipliers, solve_exactly
from svmstudio.core.exact.typed_number import Interval, TypedNumber, scale_between
from svmstudio.core.exact.violations import (
    KKTViolation,
    ShowNumber,
    first_free,
    hyperplane_violation,
    multiplier_violations,
)
from svmstudio.core.findings import Verdict
from svmstudio.core.model import Machine
from svmstudio.core.numbers import show
from svmstudio.core.settings import Settings

# Where there is no exact solution, the solver's is trusted to this share of its largest number, and f to this much.
FLOAT_NOISE = Fraction(1, 10**7)
# A line at another scale is right if it is off by no more than its last digits, and this share of its size.
MOST_ROUNDING_AT_OWN_SCALE = Fraction(1, 100)

TOO_LARGE = f"Answers are checked for up to {MOST_POINTS} training points and {MOST_VALUES:,} values. Use fewer."
NOT_FOR_NOVELTY = "Answers are checked for classes and for regression, not for novelty detection."

_GLYPHS = {Fraction(unicodedata.numeric(glyph)).limit_denominator(10): glyph for glyph in "½⅓⅔¼¾⅕⅙⅛"}


@dataclass(frozen=True, eq=False)
class Judgement:
    correct: bool
    headline: str
    reason: str
    point: int | None
    """The number of the point at which a condition fails."""
    function: DecisionFunction | None
    """The f of the typed answer, to draw. A width has none."""


@dataclass(frozen=True, eq=False)
class _Reference:
    """The solution that an answer is compared with."""

    problem: ExactProblem
    best: ExactMultipliers | None
    """None where there is no hard margin."""
    noise: Fraction
    """The relative error of `best`: 0 if it is exact."""

    def widened(self, ends: list[Interval]) -> list[Interval]:
        """Return the intervals with room for the reference's own error."""
        margin = self.noise * max(abs(end) for pair in ends for end in pair)
        return [(low - margin, high + margin) for low, high in ends]

    def show_for(self, typed: Sequence[TypedNumber]) -> ShowNumber:
        """Return how to quote numbers: as fractions only where both the problem and the answer are in fractions."""
        if self.problem.space.is_rational and not any(entry.radius for entry in typed):
            return show_exactly
        return lambda value: show(to_float(value), 6)


def check_multipliers(data: Dataset, settings: Settings, machine: Machine, texts: Sequence[str]) -> Judgement:
    """Judge μ (μ − μ* in regression), typed for each training row."""
    reference = _reference(data, settings, machine)
    problem = reference.problem
    entries = _read_vector(texts)
    values = problem.split([entry.value for entry in entries])
    typed = []
    for constraint, value in zip(problem.constraints, values, strict=True):
        entry = entries[constraint.point]
        # In regression, a nonzero μ − μ* belongs to one of the point's two constraints, and the other's μ is exactly 0.
        is_unused = value == 0 and entry.value != 0
        typed.append(TypedNumber(value, ZERO if is_unused else entry.radius))
    answer = ExactMultipliers(problem, values)
    free_constraint = first_free(problem, typed)
    function = _decision_function_of(
        data, answer, answer.intercept if free_constraint is None else answer.tight_intercepts[free_constraint]
    )
    show_number = reference.show_for(entries)
    taken_exactly = [TypedNumber(value) for value in values]
    exact_violation = next(multiplier_violations(problem, taken_exactly, reference.noise, show_number), None)
    if exact_violation is None or _rounds_from_an_optimum(reference, typed):
        return _correct(exact_violation is None and not reference.noise, function)
    violation = next(multiplier_violations(problem, typed, reference.noise, show_number), None)
    if violation is None:
        reason = f"{exact_violation.reason} Rounding cannot explain it: check your last digits."
        violation = replace(exact_violation, reason=reason)
    return _incorrect(violation, function)


def check_hyperplane(
    data: Dataset, settings: Settings, machine: Machine, weight_texts: Sequence[str], intercept_text: str
) -> Judgement:
    """Judge β and β₀, typed in the data's own units."""
    if not settings.is_plain_linear:
        raise SettingError("β can be typed only for the linear kernel with no explicit map. Type μ instead.")
    reference = _reference(data, settings, machine)
    weights = _read_vector(weight_texts)
    intercept = TypedNumber.read(intercept_text)
    typed = [*weights, intercept]
    line = Settings(settings.kernel)
    normal = np.array([[float(weight.value) for weight in weights]])
    function = DecisionFunction(line, np.zeros(1, np.int64), normal, np.ones(1), float(intercept.value))
    if best := reference.best:
        low, high = sorted(end + best.intercept_shift for end in best.intercept_interval)
        optimal_ranges = reference.widened([*((weight, weight) for weight in best.weights), (low, high)])
        if all(entry.meets(*ends) for entry, ends in zip(typed, optimal_ranges, strict=True)):
            unrounded = all(
                least <= entry.value <= most for entry, (least, most) in zip(typed, optimal_ranges, strict=True)
            )
            return _correct(unrounded and not reference.noise, function)
        if any(best.weights) and (scales := _scales(typed, optimal_ranges)):
            return _correct_at_another_scale(scales, reference.problem, function)
    violation = hyperplane_violation(reference.problem, weights, intercept, reference.show_for(typed))
    return _incorrect(violation, function)


def check_width(data: Dataset, settings: Settings, machine: Machine, text: str) -> Judgement:
    """Judge the margin's full width 2/‖β‖, in the space that is fitted."""
    reference = _reference(data, settings, machine)
    typed = TypedNumber.read(text)
    best = reference.best
    if best and machine.solution and machine.solution.norm is None:
        raise DataError("The kernel is not positive semi-definite on these points, so the margin has no width.")
    if not (best and machine.solution and machine.solution.norm and best.norm_squared > 0):
        reason = "Look again at whether these points have a boundary with a margin at all."
        return Judgement(False, "No number is right", reason, None, None)

    def is_root_of(square: Fraction) -> bool:
        ((low, high),) = reference.widened([(square, square)])
        return typed.value > 0 and max(typed.low, ZERO) ** 2 <= high and low <= typed.high**2

    norm_squared = best.norm_squared
    if is_root_of(4 / norm_squared):
        return Judgement(True, "Correct", "That is 2/‖β‖, the distance from H₋₁ to H₊₁.", None, None)
    slips = (
        (1 / norm_squared, "That is half the width", "1/‖β‖ is the distance from the boundary to one margin."),
        (16 / norm_squared, "That is twice the width", "Each margin lies 1/‖β‖ from the boundary."),
        (norm_squared, "That is ‖β‖", "The longer β is, the narrower the margin."),
        (4 / norm_squared**2, "That is 2/‖β‖²", "Take the root of ‖β‖² first."),
    )
    hints = ((headline, hint) for square, headline, hint in slips if is_root_of(square))
    headline, hint = next(hints, ("That is not the width", "Check your β, at the scale where the margins are f = ±1."))
    return Judgement(False, headline, f"{hint} The full width, from H₋₁ to H₊₁, is 2/‖β‖.", None, None)


def _read_vector(texts: Sequence[str]) -> list[TypedNumber]:
    """Read μ or β. Zeros alone are exact: they have no significant digit, and any small answer would round to them."""
    entries = [TypedNumber.read(text) for text in texts]
    return entries if any(entry.value for entry in entries) else [TypedNumber(ZERO) for _ in entries]


def _reference(data: Dataset, settings: Settings, machine: Machine) -> _Reference:
    if data.task == "novelty":
        raise DataError(NOT_FOR_NOVELTY)
    if not is_small(data):
        raise DataError(TOO_LARGE)
    if machine.verdict == Verdict.NOT_SEPARABLE:
        problem = ExactProblem.of(data, settings, math.inf)
        return _Reference(problem, None, ZERO if problem.space.is_rational else FLOAT_NOISE)
    if not (machine.solved and machine.solution):
        raise DataError("There is no solution to check the answer against.")
    if exact := solve_exactly(data, settings, machine.solution):
        return _Reference(exact.multipliers.problem, exact.multipliers, ZERO)
    problem = ExactProblem.solved_by(data, settings, machine.solution)
    return _Reference(problem, rounded_multipliers(problem, data, machine.solution), FLOAT_NOISE)


def _rounds_from_an_optimum(reference: _Reference, typed: list[TypedNumber]) -> bool:
    """Return whether some optimal μ rounds to the typed numbers."""
    problem = reference.problem
    best = reference.best
    if best is None:
        return False
    optimal_ranges = reference.widened([(mu, mu) for mu in best.mu])
    if all(entry.meets(*ends) for entry, ends in zip(typed, optimal_ranges, strict=True)):
        return True
    lower = [problem.bounds.clip(j, mu.low) for j, mu in enumerate(typed)]
    upper = [problem.bounds.clip(j, mu.high) for j, mu in enumerate(typed)]
    if problem.exponent > 1 or not all(mu.meets(low, high) for mu, low, high in zip(typed, lower, upper, strict=True)):
        return False
    # μ need not be unique. If any optimum rounds to the answer, then the best μ that rounds to it is one.
    with suppress(TooLongError):
        if best_match := problem.optimum([mu.value for mu in typed], RationalBounds(lower, upper)):
            low, high = ExactMultipliers(problem, best_match).intercept_interval
            return low <= high + reference.noise
    return False


def _scales(typed: list[TypedNumber], optimal_ranges: list[Interval]) -> Interval | None:
    """Return the factors s for which the answer is s times an optimum, if there are any."""
    # At a scale of the student's own, few digits could pass for almost any line, so rounding explains only so much.
    largest_weight = max(abs(weight.value) for weight in typed[:-1])
    limited = [
        TypedNumber(entry.value, min(entry.radius, MOST_ROUNDING_AT_OWN_SCALE * max(largest_weight, abs(entry.value))))
        for entry in typed
    ]
    taken_exactly = [TypedNumber(entry.value) for entry in typed]
    return scale_between(taken_exactly, optimal_ranges) or scale_between(limited, optimal_ranges)


def _correct_at_another_scale(scales: Interval, problem: ExactProblem, function: DecisionFunction) -> Judgement:
    factor = _inverse_text(scales)
    if problem.data.task != "classify":
        reason = f"A regression’s f is a prediction, so its scale matters. Multiply β and β₀ by {factor}."
        return Judgement(False, "The scale is wrong", reason, None, function)
    reason = (
        f"Any nonzero multiple of β and β₀ gives the same boundary. Multiply yours by {factor} for the canonical "
        "scale, at which the margins are f = ±1, the width is 2/‖β‖, and β = Σμyx."
    )
    if scales[0] < 0:
        reason += " As they stand, your signs make f positive on the side of class −1."
    return Judgement(True, "Correct boundary, at another scale", reason, None, function)


def _inverse_text(scales: Interval) -> str:
    """Return what the answer must be multiplied by: a simple fraction or a root if one will do."""
    low, high = sorted(abs(1 / scale) for scale in scales)
    sign = "−" if scales[0] < 0 else ""
    middle = (low + high) / 2
    simple = middle.limit_denominator(max(round(10 / middle), 10))
    square = (middle**2).limit_denominator(max(round(10 / middle**2), 10))
    is_narrow = high - low < middle * FLOAT_NOISE
    if is_narrow and simple**2 != square and abs(square / middle**2 - 1) < FLOAT_NOISE:
        root = Surd.root(square)
        top, bottom = root.coefficient.as_integer_ratio()
        return f"{sign}{top if top > 1 else ''}√{root.radicand}{f'/{bottom}' if bottom > 1 else ''}"
    factor = simple if low <= simple <= high else middle
    return ("" if is_narrow else "about ") + sign + (_GLYPHS.get(factor) or show_exactly(factor))


def _decision_function_of(data: Dataset, answer: ExactMultipliers, intercept: Fraction) -> DecisionFunction:
    settings = answer.problem.settings
    coefficients = np.array([float(a) for a in answer.coefficients])
    support = settings.fitted_space(answer.problem.data.points())
    return DecisionFunction(settings, np.flatnonzero(~data.test), support, coefficients, to_float(intercept))


def _correct(exactly: bool, function: DecisionFunction) -> Judgement:
    reason = (
        "Every KKT condition holds exactly." if exactly else "An optimal answer rounds to the digits that you typed."
    )
    return Judgement(True, "Correct", reason, None, function)


def _incorrect(violation: KKTViolation, function: DecisionFunction) -> Judgement:
    return Judgement(False, violation.headline, violation.reason, violation.point, function)
