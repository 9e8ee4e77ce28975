"""The first KKT condition that an answer breaks.

Each sentence quotes only the answer's own numbers, so it gives nothing of the solution away.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from svmstudio.core.exact.elimination import solve_linear
from svmstudio.core.exact.problem import ExactMultipliers, ExactProblem
from svmstudio.core.exact.rationals import ZERO, as_typed, dot
from svmstudio.core.exact.typed_number import TypedNumber

ShowNumber = Callable[[Fraction], str]


@dataclass(frozen=True)
class KKTViolation:
    condition: str
    reason: str
    point: int | None = None
    """The number of the point at which it fails."""

    @property
    def headline(self) -> str:
        return f"{self.condition} fails" + ("" if self.point is None else f" at point {self.point}")


def first_free(problem: ExactProblem, typed: Sequence[TypedNumber]) -> int | None:
    """Return the first constraint whose typed multiplier is surely free. By hand, β₀ is taken from there."""
    box = problem.box
    return next((j for j, mu in enumerate(typed) if box.is_free(j, mu.low) and box.is_free(j, mu.high)), None)


def multiplier_violations(
    problem: ExactProblem, typed: Sequence[TypedNumber], noise: Fraction, show: ShowNumber
) -> Iterator[KKTViolation]:
    """Yield what a multiplier for each constraint breaks by more than its rounding, and `noise` in f, can explain."""
    answer = ExactMultipliers(problem, [mu.value for mu in typed])
    box = problem.box
    for j, mu in enumerate(typed):
        if mu.high < 0:
            reason = f"μ = {show(mu.value)} is negative. Type μ itself, not μ·y."
            yield KKTViolation("Dual feasibility", reason, _number(problem, j))
        elif (upper := box.upper[j]) is not None and mu.low > upper:
            yield KKTViolation("Dual feasibility", f"μ = {show(mu.value)} is above its bound C.", _number(problem, j))
    radii = [mu.radius for mu in typed]
    if abs(total := sum(answer.coefficients, ZERO)) > sum(radii) + noise * sum(answer.mu):
        yield KKTViolation("Stationarity", f"{_balance(problem)} = {show(total)}, but it must be 0.")
        return

    anchor = first_free(problem, typed)
    tight = answer.tight_intercepts
    intercept = answer.intercept if anchor is None else tight[anchor]
    sources = [tight.index(end) for end in answer.interval] if anchor is None else [anchor]
    origin = "midway between its limits" if anchor is None else f"from point {_number(problem, anchor)}"
    prefix = f"Your μ gives β₀ = {show(intercept + answer.shift)} ({origin}). Then"

    def allowance(j: int) -> Fraction:
        def between(source: int) -> Fraction:
            here, there = (problem.space.kernel_row(problem.constraints[each].point) for each in (j, source))
            moved = dot(radii, [abs(here[each.point] - there[each.point]) for each in problem.constraints])
            return moved + sum(
                problem.implied_slack(i, typed[i].high) - problem.implied_slack(i, typed[i].low) for i in (j, source)
            )

        return noise + max(map(between, sources))

    gaps = [sign * (intercept - at) for sign, at in zip(problem.signs, tight, strict=True)]
    standings = [
        _standing(problem, j, answer.sums[each.point] + intercept, show) for j, each in enumerate(problem.constraints)
    ]
    short = [j for j, gap in enumerate(gaps) if gap < 0 and box.can_rise(j, typed[j].high) and -gap > allowance(j)]
    loose = [j for j, gap in enumerate(gaps) if gap > 0 and box.can_fall(j, typed[j].low) and gap > allowance(j)]
    for j in short + loose:
        stated = f"{prefix} {standings[j]} here"
        size = show(typed[j].value)
        edge = _edge(problem)
        if problem.exponent > 1:
            reason = f"{stated}, and μ = {size} is not kCξᵏ⁻¹ for the slack that this leaves."
            yield KKTViolation("Stationarity", reason, _number(problem, j))
        elif j in loose:
            reason = f"{stated}, clear of {edge}, so μ must be 0, not {size}."
            yield KKTViolation("Complementary slackness", reason, _number(problem, j))
        elif problem.cost is None:
            yield KKTViolation("Primal feasibility", f"{stated}, {_requirement(problem)}.", _number(problem, j))
        else:
            reason = f"{stated}, so ξ > 0 and μ must equal C, not {size}."
            yield KKTViolation("Complementary slackness", reason, _number(problem, j))


def hyperplane_violation(
    problem: ExactProblem, weights: Sequence[TypedNumber], intercept: TypedNumber, show: ShowNumber
) -> KKTViolation:
    """Return why this hyperplane, which is in the data's own units and is not optimal, has no multipliers."""
    space = problem.space
    constraints = problem.constraints
    beta = [weight.value for weight in weights]
    x = [[value + centre for value, centre in zip(point, space.centre, strict=True)] for point in space.points]
    f = [intercept.value + dot(beta, x[each.point]) for each in constraints]
    gaps = [each.sign * (value - each.target) for each, value in zip(constraints, f, strict=True)]
    radii = [weight.radius for weight in weights]
    allowances = [intercept.radius + dot(radii, map(abs, x[each.point])) for each in constraints]
    # Rounding must not be blamed while a real fault is there to name; but failing that, the digits are all we have.
    inside = [j for j, gap in enumerate(gaps) if gap < -allowances[j]] if problem.cost is None else []
    inside = inside or [j for j, gap in enumerate(gaps) if gap < 0]
    if problem.cost is None and inside:
        reason = f"Here {_standing(problem, inside[0], f[inside[0]], show)}, {_requirement(problem)}."
        return KKTViolation("Primal feasibility", reason, _number(problem, inside[0]))
    if problem.exponent > 1:
        return KKTViolation(
            "Stationarity", f"With μ = kCξᵏ⁻¹ from your slacks, {_stationarity(problem)} do not both hold."
        )

    on_edge = [j for j, gap in enumerate(gaps) if not gap]
    for sign in (1, -1):
        side = [j for j, each in enumerate(constraints) if each.sign == sign]
        if any(beta) and all(gaps[j] > 0 for j in side):
            nearest = min(side, key=gaps.__getitem__)
            reason = (
                f"Even here, the nearest on its side, {_standing(problem, nearest, f[nearest], show)}, clear of "
                f"{_edge(problem)}. So every μ on that side is 0, and {_balance(problem)} = 0 would make β = 0."
            )
            return KKTViolation("Complementary slackness", reason, _number(problem, nearest))

    # Each row is one equation in the multipliers: Σ sign·μ = 0, then each coordinate of β.
    rows: list[list[Fraction]] = [[Fraction(sign) for sign in problem.signs]]
    rows += [
        [each.sign * factor * space.points[each.point][i] for each in constraints]
        for i, factor in enumerate(space.factors)
    ]
    rest = [
        value - sum(row[j] * problem.costs[j] for j in inside) for row, value in zip(rows, [ZERO, *beta], strict=True)
    ]
    needed = solve_linear([[row[j] for j in on_edge] for row in rows], rest)
    if needed.particular and not needed.null_space:
        for j, mu in zip(on_edge, needed.particular, strict=True):
            if problem.box.clip(j, mu) != mu:
                reason = f"Your β needs μ = {show(mu)} here, which is {'negative' if mu < 0 else 'above C'}."
                return KKTViolation("Dual feasibility", reason, _number(problem, j))
    free = f"only {_listed(problem, on_edge)} on {_edge(problem)}" if on_edge else f"no point on {_edge(problem)}"
    bound = f", and μ = C for the slack at {_listed(problem, inside)}" if inside else ""
    return KKTViolation("Stationarity", f"With {free}{bound}, no allowed μ gives both {_stationarity(problem)}.")


def _number(problem: ExactProblem, j: int) -> int:
    return int(problem.data.ids[problem.constraints[j].point])


def _listed(problem: ExactProblem, constraints: list[int]) -> str:
    return problem.listed([problem.constraints[j].point for j in constraints])


def _standing(problem: ExactProblem, j: int, f: Fraction, show: ShowNumber) -> str:
    if problem.data.task == "classify":
        margin = problem.signs[j] * f
        if margin != 1 and show(margin) == "1":
            return f"y·f = 1 {'+' if margin > 1 else '−'} {show(abs(margin - 1))}"
        return f"y·f = {show(margin)}"
    each = problem.constraints[j]
    return f"y − f = {show(each.target + each.sign * as_typed(problem.settings.epsilon) - f)}"


def _edge(problem: ExactProblem) -> str:
    return "the margin" if problem.data.task == "classify" else "the tube’s edge"


def _requirement(problem: ExactProblem) -> str:
    return "but it must be at least 1" if problem.data.task == "classify" else "but it must be within ±ε"


def _balance(problem: ExactProblem) -> str:
    return "Σμy" if problem.data.task == "classify" else "Σ(μ − μ*)"


def _stationarity(problem: ExactProblem) -> str:
    return f"β = {_balance(problem)}x and {_balance(problem)} = 0"
