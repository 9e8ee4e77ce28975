"""The last steps: the multipliers, f, the width, each point's standing, and the KKT checks."""

import math
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations_with_replacement

from svmstudio.analysis.worked.document import SheetBlock, SheetTable, equations, paragraph, table
from svmstudio.analysis.worked.dual import fitted_point, unknown
from svmstudio.analysis.worked.number_format import NumberFormat, monomial, sum_of_terms, vector
from svmstudio.analysis.worked.statement import label_of, letter_of, typed
from svmstudio.core.exact.problem import ExactMultipliers
from svmstudio.core.exact.rationals import ZERO, Surd, as_typed, dot
from svmstudio.core.exact.space import monomials_of
from svmstudio.core.model import Solution

# A polynomial with more terms than a quartic in two features is better left as a sum over the support vectors.
MOST_MONOMIALS = 15

PLACES = {
    "classify": ("outside the margin", "on the margin", "inside the margin"),
    "regress": ("inside the tube", "on the tube’s edge", "outside the tube"),
}

Polynomial = dict[tuple[int, ...], Surd]
"""The coefficient of each product of features."""


def multipliers(found: ExactMultipliers, solution: Solution, numerals: NumberFormat) -> Iterator[SheetBlock]:
    problem = found.problem
    values = [
        f"{unknown(problem, i)} = {numerals.with_decimal(Surd(mu))}" for i, mu in enumerate(found.per_point) if mu
    ]
    if resting := [unknown(problem, i) for i, mu in enumerate(found.per_point) if not mu]:
        values.append(" = ".join([*resting, "0"]))
    yield equations(*values)
    if solution.mu_unique is False:
        yield paragraph(
            "Other multipliers are optimal too, and just as right: all give the same $f$. These have the least norm."
        )


def decision_function(found: ExactMultipliers, numerals: NumberFormat) -> Iterator[SheetBlock]:
    problem = found.problem
    settings = found.problem.settings
    x = letter_of(found.problem.settings)
    share = "μ_{i}y_{i}" if problem.data.task == "classify" else "a_{i}"
    support = [(i, numerals.found(a)) for i, a in enumerate(found.coefficients) if a]
    low, high, intercept = map(numerals.found, _levels(found, [*found.interval, found.intercept], numerals))
    if settings.kernel.name == "linear":
        point = f"{x}_{{i}}" if settings.feature_map == "none" else f"h({x}_{{i}})"
        terms = sum_of_terms((a, fitted_point(problem, i, numerals)) for i, a in support)
        yield equations(f"β = ∑{share}{point} = {terms} = {vector(map(numerals.surd, found.fitted_weights))}")
    if found.free:
        each = problem.constraints[found.free[0]]
        level = found.f[each.point]
        rest = found.sums[each.point]
        level_text, negated = map(numerals.found, _levels(found, [level, -rest], numerals))
        yield paragraph(
            f"Point {problem.data.ids[each.point]} is a free support vector, which fixes its $f$ at ${level_text}$. "
            f"So, with $j = {problem.data.ids[each.point]}$:"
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
            sum_of_terms([*((a, f"K({x}, {fitted_point(problem, i, numerals)})") for i, a in support), (intercept, "")])
        )
    if polynomial := _polynomial(found):
        forms.append(_written(polynomial, x, numerals))
    yield equations(*(f"f(x) = {form}" for form in forms))
    if settings.is_plain_linear and x != "x":
        own: Polynomial = {(j,): Surd(weight) for j, weight in enumerate(found.weights)}
        own[()] = Surd(found.intercept + found.shift)
        yield paragraph(f"In the data’s own units, $f(x) = {_written(own, 'x', numerals)}$.")


def width(found: ExactMultipliers, solution: Solution, numerals: NumberFormat) -> Iterator[SheetBlock]:
    settings = found.problem.settings
    classify = found.problem.data.task == "classify"
    if solution.norm is None:
        yield paragraph("The kernel is not positive semi-definite on these points, so $β$ has no length to measure.")
        return
    if found.norm_squared <= 0 or not (numerals.exact or solution.norm):
        yield paragraph(f"Here $β = 0$, so $f$ is constant{': there is no boundary and no width' * classify}.")
        return
    form = "∑∑H_{ij}μ_{i}μ_{j}" if classify else "∑∑K_{ij}a_{i}a_{j}"
    rows = [("", f"‖β‖^{{2}} = {form} = {numerals.found(found.norm_squared)}")]
    if classify:
        rows.append(("Full width", f"2/‖β‖ = {numerals.with_decimal(Surd.root(4 / found.norm_squared))}"))
        rows.append(("Half-width", f"M = 1/‖β‖ = {numerals.with_decimal(Surd.root(1 / found.norm_squared))}"))
    else:
        rows.append(("", f"‖β‖ = {numerals.with_decimal(Surd.root(found.norm_squared))}"))
    yield equations(*rows)
    if not settings.is_in_own_units:
        yield paragraph("These lengths belong to the space that was fitted. They cannot be measured on the figure.")


def standings(found: ExactMultipliers, numerals: NumberFormat) -> Iterator[SheetBlock]:
    problem = found.problem
    data = found.problem.data
    classify = data.task == "classify"
    soft = problem.cost is not None
    f = _levels(found, found.f, numerals)
    gaps = _levels(found, _gaps(found), numerals)
    rows = []
    for i, y in enumerate(data.y):
        gap, j = min((gaps[j], j) for j, each in enumerate(problem.constraints) if each.point == i)
        standing = int(y) * f[i] if classify else as_typed(y) - f[i]
        numbers = [found.per_point[i], f[i], *_levels(found, [standing], numerals), *[max(ZERO, -gap)] * soft]
        state = PLACES[data.task][(gap <= 0) + (gap < 0)]
        if classify and (f[i] >= 0) != (y > 0):
            state = "misclassified"
        if found.per_point[i]:
            state = f"{'bound ' * (found.mu[j] == problem.box.upper[j])}support vector, {state}"
        elif not gap:
            state += ", not needed"
        label = label_of(y) if classify else typed(y)
        rows.append([str(data.ids[i]), f"${label}$", *(f"${numerals.found(number)}$" for number in numbers), state])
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
            f"The total slack is $∑ξ_{{i}} = {numerals.found(sum((max(ZERO, -gap) for gap in gaps), ZERO))}$."
        )


def exact_checks(found: ExactMultipliers, convex: bool, numerals: NumberFormat) -> SheetTable:
    """Return each KKT condition with the numbers that bear it out, from a solution that was verified in fractions."""
    problem = found.problem
    write = numerals.found
    classify = problem.data.task == "classify"
    soft = problem.cost is not None
    capped = problem.box.upper[0] is not None
    size, gap = ("μ", "yf − 1") if classify else ("|a|", "ε − |y − f|")
    gap += " + ξ" * soft
    room = [gap + xi for gap, xi in zip(_gaps(found), found.slack, strict=True)]
    sizes = [abs(mu) for mu in found.per_point]

    def largest(products: list[Fraction]) -> str:
        return f"largest is ${write(max(map(abs, products)))}$"

    rows = [
        ["Dual feasibility", f"$0 ≤ {size}{' ≤ C' * capped}$", f"from ${write(min(sizes))}$ to ${write(max(sizes))}$"],
        ["Stationarity", f"$∑{'μy' if classify else 'a'} = 0$", _balance(found, numerals)],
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
    each = list(zip(problem.costs, found.mu, found.slack, strict=True))
    if capped:
        rows.append(["Slack only at the bound", f"$(C − {size})ξ = 0$", largest([(c - mu) * xi for c, mu, xi in each])])
    elif soft:
        rows.append(["Stationarity", f"${size} − 2Cξ = 0$", largest([mu - 2 * c * xi for c, mu, xi in each])])
    if convex:
        both = f"${write(found.primal_objective)} = {write(found.dual_objective)}$"
        rows.append(["No duality gap", r"$\text{primal} = L_{D}$", both])
    return table(["Condition", "Required", "Found"], rows, text_columns=(0, 1, 2))


def _balance(found: ExactMultipliers, numerals: NumberFormat) -> str:
    plus, minus = (sum((a for a in found.coefficients if sign * a > 0), ZERO) for sign in (1, -1))
    return f"${numerals.found(plus)} − {numerals.found(-minus)} = {numerals.found(plus + minus)}$"


def _gaps(found: ExactMultipliers) -> list[Fraction]:
    """Return by how much each constraint holds without slack: y·f − 1 for a class."""
    return [each.sign * (found.f[each.point] - each.target) for each in found.problem.constraints]


def _levels(found: ExactMultipliers, values: list[Fraction], numerals: NumberFormat) -> list[Fraction]:
    """Return numbers in the units of f, without the solver's noise."""
    size = max(abs(each.target) for each in found.problem.constraints)
    return [numerals.cleaned([value], size)[0] for value in values]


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


def _written(polynomial: Polynomial, letter: str, numerals: NumberFormat) -> str:
    return sum_of_terms((numerals.surd(value), monomial(letter, powers)) for powers, value in polynomial.items())
