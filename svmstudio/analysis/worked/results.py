"""The last steps: the multipliers, f, the width, each point's standing, and the KKT checks."""

import math
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations_with_replacement

from svmstudio.analysis.worked.document import SheetBlock, SheetTable, equations, paragraph, table
from svmstudio.analysis.worked.dual import fitted_point, multiplier_symbol
from svmstudio.analysis.worked.number_format import NumberFormat, monomial, sum_of_terms, vector
from svmstudio.analysis.worked.statement import label_of, point_letter, typed
from svmstudio.core.exact.problem import ExactMultipliers
from svmstudio.core.exact.rationals import ZERO, Surd, as_typed, dot
from svmstudio.core.exact.space import monomials_of
from svmstudio.core.model import Solution

# A polynomial with more terms than a quartic in two features is better left as a sum over the support vectors.
MOST_MONOMIALS = 15

POSITION_NAMES = {
    "classify": ("outside the margin", "on the margin", "inside the margin"),
    "regress": ("inside the tube", "on the tube’s edge", "outside the tube"),
}

Polynomial = dict[tuple[int, ...], Surd]
"""The coefficient of each product of features."""


def multipliers(found: ExactMultipliers, solution: Solution, numbers: NumberFormat) -> Iterator[SheetBlock]:
    problem = found.problem
    values = [
        f"{multiplier_symbol(problem, i)} = {numbers.with_decimal(Surd(mu))}"
        for i, mu in enumerate(found.per_point)
        if mu
    ]
    if zero := [multiplier_symbol(problem, i) for i, mu in enumerate(found.per_point) if not mu]:
        values.append(" = ".join([*zero, "0"]))
    yield equations(*values)
    if solution.mu_unique is False:
        yield paragraph(
            "Other multipliers are optimal too, and just as right: all give the same $f$. These have the least norm."
        )


def decision_function(found: ExactMultipliers, numbers: NumberFormat) -> Iterator[SheetBlock]:
    problem = found.problem
    settings = found.problem.settings
    x = point_letter(found.problem.settings)
    share = "μ_{i}y_{i}" if problem.data.task == "classify" else "a_{i}"
    support = [(i, numbers.found(a)) for i, a in enumerate(found.coefficients) if a]
    low, high, intercept = map(
        numbers.found, _f_values_without_noise(found, [*found.intercept_interval, found.intercept], numbers)
    )
    if settings.kernel.name == "linear":
        point = f"{x}_{{i}}" if settings.feature_map == "none" else f"h({x}_{{i}})"
        terms = sum_of_terms((a, fitted_point(problem, i, numbers)) for i, a in support)
        yield equations(f"β = ∑{share}{point} = {terms} = {vector(map(numbers.surd, found.fitted_weights))}")
    if found.free:
        constraint = problem.constraints[found.free[0]]
        number = problem.data.ids[constraint.point]
        level = found.f[constraint.point]
        rest = found.kernel_sums[constraint.point]
        level_text, negated = map(numbers.found, _f_values_without_noise(found, [level, -rest], numbers))
        yield paragraph(
            f"Point {number} is a free support vector, which fixes its $f$ at ${level_text}$. So, with $j = {number}$:"
        )
        steps = dict.fromkeys([sum_of_terms([(level_text, ""), (negated, "")]), intercept])
        yield equations(f"β₀ = f(x_{{j}}) − ∑{share}K_{{ij}} = {' = '.join(steps)}")
    elif low == high:
        yield paragraph(f"No support vector is free, but the KKT inequalities leave only $β₀ = {intercept}$.")
    else:
        yield paragraph(
            f"No support vector is free, so no equation fixes $β₀$. The KKT inequalities allow any "
            f"${low} ≤ β₀ ≤ {high}$, and each is right. We take the midpoint, $β₀ = {intercept}$."
        )
    forms = []
    if settings.kernel.name != "linear":
        forms.append(
            sum_of_terms([*((a, f"K({x}, {fitted_point(problem, i, numbers)})") for i, a in support), (intercept, "")])
        )
    if polynomial := _polynomial(found):
        forms.append(_write_polynomial(polynomial, x, numbers))
    yield equations(*(f"f(x) = {form}" for form in forms))
    if settings.is_plain_linear and x != "x":
        own: Polynomial = {(j,): Surd(weight) for j, weight in enumerate(found.weights)}
        own[()] = Surd(found.intercept + found.intercept_shift)
        yield paragraph(f"In the data’s own units, $f(x) = {_write_polynomial(own, 'x', numbers)}$.")


def width(found: ExactMultipliers, solution: Solution, numbers: NumberFormat) -> Iterator[SheetBlock]:
    settings = found.problem.settings
    classify = found.problem.data.task == "classify"
    if solution.norm is None:
        yield paragraph("The kernel is not positive semi-definite on these points, so $β$ has no length to measure.")
        return
    if found.norm_squared <= 0 or not (numbers.exact or solution.norm):
        yield paragraph(f"Here $β = 0$, so $f$ is constant{': there is no boundary and no width' * classify}.")
        return
    form = "∑∑H_{ij}μ_{i}μ_{j}" if classify else "∑∑K_{ij}a_{i}a_{j}"
    rows = [("", f"‖β‖^{{2}} = {form} = {numbers.found(found.norm_squared)}")]
    if classify:
        rows.append(("Full width", f"2/‖β‖ = {numbers.with_decimal(Surd.root(4 / found.norm_squared))}"))
        rows.append(("Half-width", f"M = 1/‖β‖ = {numbers.with_decimal(Surd.root(1 / found.norm_squared))}"))
    else:
        rows.append(("", f"‖β‖ = {numbers.with_decimal(Surd.root(found.norm_squared))}"))
    yield equations(*rows)
    if not settings.is_in_own_units:
        yield paragraph("These lengths belong to the space that was fitted. They cannot be measured on the figure.")


def point_table(found: ExactMultipliers, numbers: NumberFormat) -> Iterator[SheetBlock]:
    problem = found.problem
    data = found.problem.data
    classify = data.task == "classify"
    soft = problem.cost is not None
    f = _f_values_without_noise(found, found.f, numbers)
    gaps = _f_values_without_noise(found, _gaps(found), numbers)
    rows = []
    for i, y in enumerate(data.y):
        gap, j = min((gaps[j], j) for j, constraint in enumerate(problem.constraints) if constraint.point == i)
        standing = int(y) * f[i] if classify else as_typed(y) - f[i]
        numbers = [
            found.per_point[i],
            f[i],
            *_f_values_without_noise(found, [standing], numbers),
            *[max(ZERO, -gap)] * soft,
        ]
        state = POSITION_NAMES[data.task][(gap <= 0) + (gap < 0)]
        if classify and (f[i] >= 0) != (y > 0):
            state = "misclassified"
        if found.per_point[i]:
            state = f"{'bound ' * (found.mu[j] == problem.bounds.upper[j])}support vector, {state}"
        elif not gap:
            state += ", not needed"
        label = label_of(y) if classify else typed(y)
        rows.append([str(data.ids[i]), f"${label}$", *(f"${numbers.found(number)}$" for number in values), state])
    if soft:
        yield paragraph(f"The slack is $ξ = \\text{{max}}(0, {'1 − yf(x)' if classify else '|y − f(x)| − ε'})$.")
    header = [
        "Point",
        "$y$",
        *(["$μ$", "$f(x)$", "$yf(x)$"] if classify else ["$a$", "$f(x)$", "$y − f(x)$"]),
        *["$ξ$"] * soft,
        "State",
    ]
    yield table(header, rows, text_columns=(len(header) - 1,))
    if soft:
        yield paragraph(
            f"The total slack is $∑ξ_{{i}} = {numbers.found(sum((max(ZERO, -gap) for gap in gaps), ZERO))}$."
        )


def exact_checks(found: ExactMultipliers, convex: bool, numbers: NumberFormat) -> SheetTable:
    """Return each KKT condition with the numbers that bear it out, from a solution that was verified in fractions."""
    problem = found.problem
    write = numbers.found
    classify = problem.data.task == "classify"
    soft = problem.cost is not None
    capped = problem.bounds.upper[0] is not None
    size, gap = ("μ", "yf − 1") if classify else ("|a|", "ε − |y − f|")
    gap += " + ξ" * soft
    room = [gap + xi for gap, xi in zip(_gaps(found), found.slack, strict=True)]
    sizes = [abs(mu) for mu in found.per_point]

    def largest(products: list[Fraction]) -> str:
        return f"largest is ${write(max(map(abs, products)))}$"

    rows = [
        ["Dual feasibility", f"$0 ≤ {size}{' ≤ C' * capped}$", f"from ${write(min(sizes))}$ to ${write(max(sizes))}$"],
        ["Stationarity", f"$∑{'μy' if classify else 'a'} = 0$", _balance(found, numbers)],
        [
            "Primal feasibility",
            f"${gap} ≥ 0$",
            "by the definition of $ξ$" if soft else f"least is ${write(min(room))}$",
        ],
        [
            "Complementary slackness",
            f"${size}({gap}) = 0$",
            largest([mu * r for mu, r in zip(found.mu, room, strict=True)]),
        ],
    ]
    constraint = list(zip(problem.costs, found.mu, found.slack, strict=True))
    if capped:
        rows.append(
            ["Slack only at the bound", f"$(C − {size})ξ = 0$", largest([(c - mu) * xi for c, mu, xi in constraint])]
        )
    elif soft:
        rows.append(["Stationarity", f"${size} − 2Cξ = 0$", largest([mu - 2 * c * xi for c, mu, xi in constraint])])
    if convex:
        both = f"${write(found.primal_objective)} = {write(found.dual_objective)}$"
        rows.append(["No duality gap", r"$\text{primal} = L_{D}$", both])
    return table(["Condition", "Required", "Found"], rows, text_columns=(0, 1, 2))


def _balance(found: ExactMultipliers, numbers: NumberFormat) -> str:
    plus, minus = (sum((a for a in found.coefficients if sign * a > 0), ZERO) for sign in (1, -1))
    return f"${numbers.found(plus)} − {numbers.found(-minus)} = {numbers.found(plus + minus)}$"


def _gaps(found: ExactMultipliers) -> list[Fraction]:
    """Return by how much each constraint holds without slack: y·f − 1 for a class."""
    return [
        constraint.sign * (found.f[constraint.point] - constraint.target) for constraint in found.problem.constraints
    ]


def _f_values_without_noise(found: ExactMultipliers, values: list[Fraction], numbers: NumberFormat) -> list[Fraction]:
    """Return numbers in the units of f, without the solver's noise."""
    size = max(abs(constraint.target) for constraint in found.problem.constraints)
    return [numbers.without_noise([value], size)[0] for value in values]


def _polynomial(found: ExactMultipliers) -> Polynomial:
    """Return f multiplied out in the scaled features, or nothing where it is no short polynomial."""
    space = found.problem.space
    kernel = found.problem.settings.kernel
    features = found.problem.data.p
    terms: Polynomial = {}
    if kernel.name == "linear":
        for (factor, powers), weight in zip(
            monomials_of(space.settings.feature_map, features), found.fitted_weights, strict=True
        ):
            terms[powers] = Surd.root(Fraction(factor * weight.radicand), weight.coefficient)
    elif kernel.name == "poly" and math.comb(features + kernel.degree, features) <= MOST_MONOMIALS:
        for degree in range(kernel.degree, 0, -1):
            scale = as_typed(kernel.gamma) ** degree * as_typed(kernel.coef0) ** (kernel.degree - degree)
            for powers in combinations_with_replacement(range(features), degree):
                ways = math.perm(kernel.degree, degree) // math.prod(map(math.factorial, Counter(powers).values()))
                moment = dot(found.coefficients, [math.prod(point[j] for j in powers) for point in space.points])
                terms[powers] = Surd.root(Fraction(math.prod(space.factors[j] for j in powers)), ways * scale * moment)
    else:
        return {}
    # The coefficients sum to 0, so any constant coordinate adds nothing to β₀.
    terms.pop((), None)
    return terms | {(): Surd(found.intercept)}


def _write_polynomial(polynomial: Polynomial, letter: str, numbers: NumberFormat) -> str:
    return sum_of_terms((numbers.surd(value), monomial(letter, powers)) for powers, value in polynomial.items())
