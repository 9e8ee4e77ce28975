"""The last steps: the multipliers, f, the width, each point's state, and the KKT checks."""

import math
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations_with_replacement

from svmstudio.analysis.worked.document import SheetBlock, SheetTable, equations, paragraph, table
from svmstudio.analysis.worked.dual import fitted_point, multiplier_symbol
from svmstudio.analysis.worked.number_format import NumberFormat, monomial, sum_of_terms, vector
from svmstudio.analysis.worked.statement import point_letter, write_factor, write_input, write_label
from svmstudio.core.exact.problem import ExactMultipliers
from svmstudio.core.exact.rationals import ZERO, Surd, as_typed, dot
from svmstudio.core.feature_maps import is_typed, map_monomials, typed_coordinates
from svmstudio.core.model import Solution

# A polynomial with more terms than a quartic in two features is better left as a sum over the support vectors.
MOST_MONOMIALS = 15

POSITION_NAMES = {
    "classify": ("outside the margin", "on the margin", "inside the margin"),
    "regress": ("inside the tube", "on the tube’s edge", "outside the tube"),
}

Coefficients = dict[tuple[int, ...], Surd]
"""The coefficient of each product of features."""


def multipliers(found: ExactMultipliers, solution: Solution, numbers: NumberFormat) -> Iterator[SheetBlock]:
    """Yield the value of each multiplier."""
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
    """Yield the working for β, β₀ and f."""
    problem = found.problem
    settings = found.problem.settings
    x = point_letter(found.problem.settings)
    coefficient = "μ_{i}y_{i}" if problem.data.task == "classify" else "a_{i}"
    support = [(i, numbers.found(a)) for i, a in enumerate(found.coefficients) if a]
    low, high, intercept = map(
        numbers.found, _f_values_without_noise(found, [*found.intercept_interval, found.intercept], numbers)
    )
    if settings.kernel.is_linear:
        point = f"{x}_{{i}}" if settings.feature_map == "none" else f"h({x}_{{i}})"
        terms = sum_of_terms((a, fitted_point(problem, i, numbers)) for i, a in support)
        yield equations(f"β = ∑{coefficient}{point} = {terms} = {vector(map(numbers.surd, found.fitted_weights))}")
    if found.free:
        constraint = problem.constraints[found.free[0]]
        number = problem.data.ids[constraint.point]
        f_at_point = found.f[constraint.point]
        kernel_sum = found.kernel_sums[constraint.point]
        f_text, negated = map(numbers.found, _f_values_without_noise(found, [f_at_point, -kernel_sum], numbers))
        yield paragraph(
            f"Point {number} is a free support vector, which fixes its $f$ at ${f_text}$. So, with $j = {number}$:"
        )
        steps = dict.fromkeys([sum_of_terms([(f_text, ""), (negated, "")]), intercept])
        yield equations(f"β₀ = f(x_{{j}}) − ∑{coefficient}K_{{ij}} = {' = '.join(steps)}")
    elif low == high:
        yield paragraph(f"No support vector is free, but the KKT inequalities leave only $β₀ = {intercept}$.")
    else:
        yield paragraph(
            f"No support vector is free, so no equation fixes $β₀$. The KKT inequalities allow any "
            f"${low} ≤ β₀ ≤ {high}$, and each is right. We take the midpoint, $β₀ = {intercept}$."
        )
    forms = []
    if not settings.kernel.is_linear:
        forms.append(
            sum_of_terms([*((a, f"K({x}, {fitted_point(problem, i, numbers)})") for i, a in support), (intercept, "")])
        )
    if is_typed(settings.feature_map):
        coordinates = (write_factor(each, x) for each in typed_coordinates(settings.feature_map))
        forms.append(
            sum_of_terms([*zip(map(numbers.surd, found.fitted_weights), coordinates, strict=True), (intercept, "")])
        )
    elif polynomial := _multiplied_out(found):
        forms.append(_write_polynomial(polynomial, x, numbers))
    yield equations(*(f"f(x) = {form}" for form in forms))
    if settings.is_plain_linear and x != "x":
        unscaled: Coefficients = {(j,): Surd(weight) for j, weight in enumerate(found.weights)}
        unscaled[()] = Surd(found.intercept + found.intercept_shift)
        yield paragraph(f"In the data’s own units, $f(x) = {_write_polynomial(unscaled, 'x', numbers)}$.")


def width(found: ExactMultipliers, solution: Solution, numbers: NumberFormat) -> Iterator[SheetBlock]:
    """Yield ‖β‖, and for a classifier the width of the margin."""
    settings = found.problem.settings
    classify = found.problem.data.task == "classify"
    if solution.norm is None:
        yield paragraph("The kernel is not positive semi-definite on these points, so $β$ has no length to measure.")
        return
    if found.norm_squared <= 0 or not (numbers.exact or solution.norm):
        consequence = ": there is no boundary and no width" if classify else ""
        yield paragraph(f"Here $β = 0$, so $f$ is constant{consequence}.")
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
    """Yield the table of each point's multiplier, f, slack and state."""
    problem = found.problem
    data = problem.data
    classify = data.task == "classify"
    is_soft = problem.cost is not None
    f = _f_values_without_noise(found, found.f, numbers)
    gaps = _f_values_without_noise(found, _gaps(found), numbers)
    rows = []
    for i, y in enumerate(data.targets):
        # A point of a regression has two constraints. The tighter one decides its state.
        gap, j = min((gaps[j], j) for j, constraint in enumerate(problem.constraints) if constraint.point == i)
        margin_or_residual = int(y) * f[i] if classify else as_typed(y) - f[i]
        values = [found.per_point[i], f[i], *_f_values_without_noise(found, [margin_or_residual], numbers)]
        if is_soft:
            values.append(max(ZERO, -gap))
        label = write_label(y) if classify else write_input(y)
        cells = [f"${text}$" for text in (label, *map(numbers.found, values))]
        rows.append([str(data.ids[i]), *cells, _state_of(found, j, gap, f[i])])
    header = ["Point", "$y$"]
    header += ["$μ$", "$f(x)$", "$yf(x)$"] if classify else ["$a$", "$f(x)$", "$y − f(x)$"]
    if is_soft:
        header.append("$ξ$")
        yield paragraph(f"The slack is $ξ = \\text{{max}}(0, {'1 − yf(x)' if classify else '|y − f(x)| − ε'})$.")
    yield table([*header, "State"], rows, text_columns=(len(header),))
    if is_soft:
        total_slack = sum((max(ZERO, -gap) for gap in gaps), ZERO)
        yield paragraph(f"The total slack is $∑ξ_{{i}} = {numbers.found(total_slack)}$.")


def _state_of(found: ExactMultipliers, j: int, gap: Fraction, f: Fraction) -> str:
    """Return, in words, where the point of constraint j lies and whether it is a support vector."""
    problem = found.problem
    constraint = problem.constraints[j]
    clear, on_edge, violating = POSITION_NAMES[problem.data.task]
    if problem.data.task == "classify" and (f >= 0) != (constraint.sign > 0):
        position = "misclassified"
    elif gap == 0:
        position = on_edge
    else:
        position = clear if gap > 0 else violating
    if found.per_point[constraint.point]:
        kind = "bound support vector" if found.mu[j] == problem.bounds.upper[j] else "support vector"
        return f"{kind}, {position}"
    return f"{position}, not needed" if gap == 0 else position


def exact_checks(found: ExactMultipliers, convex: bool, numbers: NumberFormat) -> SheetTable:
    """Return each KKT condition with the numbers that confirm it, from a solution that was verified in fractions."""
    problem = found.problem
    write = numbers.found
    classify = problem.data.task == "classify"
    is_soft = problem.cost is not None
    is_bounded = problem.bounds.upper[0] is not None
    size = "μ" if classify else "|a|"
    gap = "yf − 1" if classify else "ε − |y − f|"
    if is_soft:
        gap += " + ξ"
    size_range = f"0 ≤ {size} ≤ C" if is_bounded else f"0 ≤ {size}"
    room = [value + xi for value, xi in zip(_gaps(found), found.slack, strict=True)]
    sizes = [abs(mu) for mu in found.per_point]

    def largest(products: list[Fraction]) -> str:
        return f"largest is ${write(max(map(abs, products)))}$"

    rows = [
        ["Dual feasibility", f"${size_range}$", f"from ${write(min(sizes))}$ to ${write(max(sizes))}$"],
        ["Stationarity", f"$∑{'μy' if classify else 'a'} = 0$", _equality_check(found, numbers)],
        [
            "Primal feasibility",
            f"${gap} ≥ 0$",
            "by the definition of $ξ$" if is_soft else f"least is ${write(min(room))}$",
        ],
        [
            "Complementary slackness",
            f"${size}({gap}) = 0$",
            largest([mu * r for mu, r in zip(found.mu, room, strict=True)]),
        ],
    ]
    terms = list(zip(problem.costs, found.mu, found.slack, strict=True))
    if is_bounded:
        rows.append(
            ["Slack only at the bound", f"$(C − {size})ξ = 0$", largest([(c - mu) * xi for c, mu, xi in terms])]
        )
    elif is_soft:
        rows.append(["Stationarity", f"${size} − 2Cξ = 0$", largest([mu - 2 * c * xi for c, mu, xi in terms])])
    if convex:
        both = f"${write(found.primal_objective)} = {write(found.dual_objective)}$"
        rows.append(["No duality gap", r"$\text{primal} = L_{D}$", both])
    return table(["Condition", "Required", "Found"], rows, text_columns=(0, 1, 2))


def _equality_check(found: ExactMultipliers, numbers: NumberFormat) -> str:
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


def _multiplied_out(found: ExactMultipliers) -> Coefficients:
    """Return f as a polynomial in the scaled features. It is empty where f is none, or has too many terms."""
    settings = found.problem.settings
    feature_count = found.problem.data.p
    power_weights = settings.kernel.polynomial_weights(as_typed)
    if settings.kernel.is_linear:
        coordinates = zip(map_monomials(settings.feature_map, feature_count), found.fitted_weights, strict=True)
        terms = {
            coordinate.features: Surd.root(Fraction(coordinate.factor * weight.radicand), weight.coefficient)
            for coordinate, weight in coordinates
        }
    elif power_weights and math.comb(feature_count + len(power_weights) - 1, feature_count) <= MOST_MONOMIALS:
        terms = _expanded_powers(found, power_weights)
    else:
        return {}
    # The coefficients sum to 0, so any constant coordinate adds nothing to β₀.
    terms.pop((), None)
    return terms | {(): Surd(found.intercept)}


def _expanded_powers(found: ExactMultipliers, power_weights: tuple[Fraction, ...]) -> Coefficients:
    """Expand Σᵢ aᵢ Σₖ wₖ⟨x, xᵢ⟩ᵏ for k ≥ 1 by the multinomial theorem, with the highest powers first."""
    space = found.problem.space
    terms: Coefficients = {}
    for degree in range(len(power_weights) - 1, 0, -1):
        for features in combinations_with_replacement(range(found.problem.data.p), degree):
            multinomial = math.factorial(degree) // math.prod(map(math.factorial, Counter(features).values()))
            moment = dot(found.coefficients, [math.prod(point[j] for j in features) for point in space.points])
            radicand = Fraction(math.prod(space.factors[j] for j in features))
            terms[features] = Surd.root(radicand, multinomial * power_weights[degree] * moment)
    return terms


def _write_polynomial(polynomial: Coefficients, letter: str, numbers: NumberFormat) -> str:
    return sum_of_terms((numbers.surd(value), monomial(letter, powers)) for powers, value in polynomial.items())
