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
    bounds = problem.bounds
    return next((j for j, mu in enumerate(typed) if bounds.is_free(j, mu.low) and bounds.is_free(j, mu.high)), None)


def multiplier_violations(
    problem: ExactProblem, typed: Sequence[TypedNumber], noise: Fraction, show: ShowNumber
) -> Iterator[KKTViolation]:
    """Yield the conditions that the multipliers violate, one μ being given for each constraint.

    A violation counts only if it is larger than the rounding of the typed digits, plus `noise` in f, can explain.
    """
    answer = ExactMultipliers(problem, [mu.value for mu in typed])
    bounds = problem.bounds
    for j, mu in enumerate(typed):
        if mu.high < 0:
            reason = f"μ = {show(mu.value)} is negative. Type μ itself, not μ·y."
            yield KKTViolation("Dual feasibility", reason, _point_number(problem, j))
        elif (upper := bounds.upper[j]) is not None and mu.low > upper:
            yield KKTViolation(
                "Dual feasibility", f"μ = {show(mu.value)} is above its bound C.", _point_number(problem, j)
            )
    radii = [mu.radius for mu in typed]
    if abs(total := sum(answer.coefficients, ZERO)) > sum(radii) + noise * sum(answer.mu):
        yield KKTViolation("Stationarity", f"{_equality_sum(problem)} = {show(total)}, but it must be 0.")
        return

    free_constraint = first_free(problem, typed)
    tight = answer.tight_intercepts
    intercept = answer.intercept if free_constraint is None else tight[free_constraint]
    sources = [tight.index(end) for end in answer.intercept_interval] if free_constraint is None else [free_constraint]
    origin = (
        "midway between its limits"
        if free_constraint is None
        else f"from point {_point_number(problem, free_constraint)}"
    )
    prefix = f"Your μ gives β₀ = {show(intercept + answer.intercept_shift)} ({origin}). Then"

    def rounding_allowance(j: int) -> Fraction:
        return noise + max(_rounding_effect(problem, typed, j, source) for source in sources)

    gaps = [sign * (intercept - at) for sign, at in zip(problem.signs, tight, strict=True)]
    margins = [
        _state_margin(problem, j, answer.kernel_sums[constraint.point] + intercept, show)
        for j, constraint in enumerate(problem.constraints)
    ]
    violated = [
        j
        for j, gap in enumerate(gaps)
        if gap < 0 and bounds.can_rise(j, typed[j].high) and -gap > rounding_allowance(j)
    ]
    inactive = [
        j for j, gap in enumerate(gaps) if gap > 0 and bounds.can_fall(j, typed[j].low) and gap > rounding_allowance(j)
    ]
    for j in violated + inactive:
        stated = f"{prefix} {margins[j]} here"
        size = show(typed[j].value)
        edge = _edge_name(problem)
        if problem.exponent > 1:
            reason = f"{stated}, and μ = {size} is not kCξᵏ⁻¹ for the slack that this leaves."
            yield KKTViolation("Stationarity", reason, _point_number(problem, j))
        elif j in inactive:
            reason = f"{stated}, clear of {edge}, so μ must be 0, not {size}."
            yield KKTViolation("Complementary slackness", reason, _point_number(problem, j))
        elif problem.cost is None:
            yield KKTViolation("Primal feasibility", f"{stated}, {_requirement(problem)}.", _point_number(problem, j))
        else:
            reason = f"{stated}, so ξ > 0 and μ must equal C, not {size}."
            yield KKTViolation("Complementary slackness", reason, _point_number(problem, j))


def _rounding_effect(problem: ExactProblem, typed: Sequence[TypedNumber], j: int, source: int) -> Fraction:
    """Return the most that rounding μ can change constraint j's gap, when β₀ is taken from constraint `source`."""
    row = problem.space.kernel_row(problem.constraints[j].point)
    source_row = problem.space.kernel_row(problem.constraints[source].point)
    differences = [abs(row[constraint.point] - source_row[constraint.point]) for constraint in problem.constraints]
    through_kernel = dot([mu.radius for mu in typed], differences)
    through_slack = sum(
        problem.implied_slack(i, typed[i].high) - problem.implied_slack(i, typed[i].low) for i in (j, source)
    )
    return through_kernel + through_slack


def hyperplane_violation(
    problem: ExactProblem, weights: Sequence[TypedNumber], intercept: TypedNumber, show: ShowNumber
) -> KKTViolation:
    """Return why this hyperplane, which is in the data's own units and is not optimal, has no multipliers."""
    space = problem.space
    constraints = problem.constraints
    beta = [weight.value for weight in weights]
    x = [[value + centre for value, centre in zip(point, space.centre, strict=True)] for point in space.points]
    f = [intercept.value + dot(beta, x[constraint.point]) for constraint in constraints]
    gaps = [constraint.sign * (value - constraint.target) for constraint, value in zip(constraints, f, strict=True)]
    radii = [weight.radius for weight in weights]
    allowances = [intercept.radius + dot(radii, map(abs, x[constraint.point])) for constraint in constraints]
    # Prefer a violation that rounding cannot explain. If there is none, take the digits as exact.
    inside = [j for j, gap in enumerate(gaps) if gap < -allowances[j]] if problem.cost is None else []
    inside = inside or [j for j, gap in enumerate(gaps) if gap < 0]
    if problem.cost is None and inside:
        reason = f"Here {_state_margin(problem, inside[0], f[inside[0]], show)}, {_requirement(problem)}."
        return KKTViolation("Primal feasibility", reason, _point_number(problem, inside[0]))
    if problem.exponent > 1:
        return KKTViolation(
            "Stationarity", f"With μ = kCξᵏ⁻¹ from your slacks, {_stationarity(problem)} do not both hold."
        )

    on_edge = [j for j, gap in enumerate(gaps) if not gap]
    for sign in (1, -1):
        side = [j for j, constraint in enumerate(constraints) if constraint.sign == sign]
        if any(beta) and all(gaps[j] > 0 for j in side):
            nearest = min(side, key=gaps.__getitem__)
            reason = (
                f"Even here, the nearest on its side, {_state_margin(problem, nearest, f[nearest], show)}, clear of "
                f"{_edge_name(problem)}. So every μ on that side is 0, "
                f"and {_equality_sum(problem)} = 0 would make β = 0."
            )
            return KKTViolation("Complementary slackness", reason, _point_number(problem, nearest))

    return _stationarity_violation(problem, beta, on_edge, inside, show)


def _stationarity_violation(
    problem: ExactProblem, beta: list[Fraction], on_edge: list[int], inside: list[int], show: ShowNumber
) -> KKTViolation:
    """Return why no allowed μ gives this β, where μ = C at the constraints `inside` and is unknown `on_edge`."""
    space = problem.space
    constraints = problem.constraints
    # Each row is one equation in the multipliers: Σ sign·μ = 0, then each coordinate of β.
    rows: list[list[Fraction]] = [[Fraction(sign) for sign in problem.signs]]
    rows += [
        [constraint.sign * factor * space.points[constraint.point][i] for constraint in constraints]
        for i, factor in enumerate(space.factors)
    ]
    rest = [
        value - sum(row[j] * problem.costs[j] for j in inside) for row, value in zip(rows, [ZERO, *beta], strict=True)
    ]
    needed = solve_linear([[row[j] for j in on_edge] for row in rows], rest)
    if needed.particular and not needed.null_space:
        for j, mu in zip(on_edge, needed.particular, strict=True):
            if problem.bounds.clip(j, mu) != mu:
                reason = f"Your β needs μ = {show(mu)} here, which is {'negative' if mu < 0 else 'above C'}."
                return KKTViolation("Dual feasibility", reason, _point_number(problem, j))
    free = (
        f"only {_describe_points(problem, on_edge)} on {_edge_name(problem)}"
        if on_edge
        else f"no point on {_edge_name(problem)}"
    )
    bound = f", and μ = C for the slack at {_describe_points(problem, inside)}" if inside else ""
    return KKTViolation("Stationarity", f"With {free}{bound}, no allowed μ gives both {_stationarity(problem)}.")


def _point_number(problem: ExactProblem, j: int) -> int:
    return int(problem.data.ids[problem.constraints[j].point])


def _describe_points(problem: ExactProblem, constraints: list[int]) -> str:
    return problem.describe_points([problem.constraints[j].point for j in constraints])


def _state_margin(problem: ExactProblem, j: int, f: Fraction, show: ShowNumber) -> str:
    """Return "y·f = …", or "y − f = …" in regression, at constraint j's point."""
    if problem.data.task == "classify":
        margin = problem.signs[j] * f
        if margin != 1 and show(margin) == "1":
            return f"y·f = 1 {'+' if margin > 1 else '−'} {show(abs(margin - 1))}"
        return f"y·f = {show(margin)}"
    constraint = problem.constraints[j]
    return f"y − f = {show(constraint.target + constraint.sign * as_typed(problem.cost_form.tube) - f)}"


def _edge_name(problem: ExactProblem) -> str:
    return "the margin" if problem.data.task == "classify" else "the tube’s edge"


def _requirement(problem: ExactProblem) -> str:
    return "but it must be at least 1" if problem.data.task == "classify" else "but it must be within ±ε"


def _equality_sum(problem: ExactProblem) -> str:
    return "Σμy" if problem.data.task == "classify" else "Σ(μ − μ*)"


def _stationarity(problem: ExactProblem) -> str:
    return f"β = {_equality_sum(problem)}x and {_equality_sum(problem)} = 0"
