"""The results: the multipliers, f, the width, and each point's state."""

import math
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations_with_replacement

from svmstudio.analysis.worked.document import SheetBlock, equations, paragraph, table
from svmstudio.analysis.worked.dual import fitted_point, multiplier_symbol
from svmstudio.analysis.worked.number_format import NumberFormat, as_factor, monomial, sum_of_terms, vector
from svmstudio.analysis.worked.statement import fitted_symbol, point_letter, write_factor, write_input, write_label
from svmstudio.analysis.worked.support_search import final_equations, intercept_limits
from svmstudio.analysis.worked.working import WorkedAnswer, WorkedSolution
from svmstudio.core.exact.problem import ExactMultipliers, ExactProblem
from svmstudio.core.exact.rationals import ZERO, Surd, as_typed, dot
from svmstudio.core.feature_maps import is_typed, map_monomials, typed_coordinates

# A polynomial with more terms than a quartic in two features is better left as a sum over the support vectors.
MOST_MONOMIALS = 15

POSITION_NAMES = {
    "classify": ("outside the margin", "on the margin", "inside the margin"),
    "regress": ("inside the tube", "on the tube’s edge", "outside the tube"),
}

Coefficients = dict[tuple[int, ...], Surd]
"""The coefficient of each product of features."""


def multipliers_answer(working: WorkedSolution) -> WorkedAnswer:
    remark = ", or any others with the same $f$" if working.solution.mu_unique is False else ""
    return WorkedAnswer("The multipliers", _multipliers(working), f"${multiplier_vector(working)}${remark}")


def function_answer(working: WorkedSolution) -> WorkedAnswer:
    found = working.found
    heading = "$β$, $β₀$ and $f$" if working.problem.settings.kernel.is_linear else "$β₀$ and $f$"
    low, high = map(working.numbers.found, _f_values_without_noise(found, [*found.intercept_interval], working.numbers))
    interval = f", where $β₀$ may be anything from ${low}$ to ${high}$" if low != high and not found.free else ""
    result = f"$f(x) = {_forms_of_f(found, working.numbers)[-1]}${interval}"
    return WorkedAnswer(heading, _decision_function(found, working.numbers), result)


def width_answer(working: WorkedSolution) -> WorkedAnswer:
    found = working.found
    classify = working.problem.data.task == "classify"
    result = "there is none"
    if working.is_convex and not classify:
        result = f"$‖β‖ = {working.numbers.with_decimal(Surd.root(max(found.norm_squared, ZERO)))}$"
    elif working.is_convex and _has_weights(working):
        result = f"$2/‖β‖ = {working.numbers.with_decimal(Surd.root(4 / found.norm_squared))}$"
    return WorkedAnswer("The margin’s width" if classify else "The length of $β$", _width(working), result)


def points_answer(working: WorkedSolution) -> WorkedAnswer:
    found = working.found
    numbers = working.numbers
    result = f"$f = {vector(map(numbers.found, _f_values_without_noise(found, found.f, numbers)))}$"
    if working.problem.cost is None:
        return WorkedAnswer("Each point", _point_table(found, numbers), result)
    total_slack = sum(_f_values_without_noise(found, found.slack, numbers), ZERO)
    result += f", $∑ξ_{{i}} = {numbers.found(total_slack)}$"
    return WorkedAnswer("Each point and its slack", _point_table(found, numbers), result)


def multiplier_vector(working: WorkedSolution) -> str:
    symbol = "μ" if working.problem.data.task == "classify" else "a"
    return f"{symbol} = {vector(map(working.numbers.found, working.found.per_point))}"


def written_intercept(found: ExactMultipliers, numbers: NumberFormat) -> str:
    return numbers.found(*_f_values_without_noise(found, [found.intercept], numbers))


def _multipliers(working: WorkedSolution) -> Iterator[SheetBlock]:
    """Yield the solving of the equations, and the value of each multiplier."""
    found = working.found
    problem = working.problem
    numbers = working.numbers
    system = final_equations(working)
    is_ambiguous = working.solution.mu_unique is False
    if not system.free:
        yield paragraph("No multiplier is free, so there is no equation to solve.")
    elif is_ambiguous and working.is_exact and working.is_convex:
        yield from system.substitution(numbers)
        yield from system.general_solution(found, numbers)
    elif is_ambiguous:
        yield paragraph(
            "The equations are singular, so other multipliers are optimal too, and just as right: "
            "all give the same $f$. These have the least norm:"
        )
    elif problem.is_quadratic and working.solution.mu_unique:
        yield from system.substitution(numbers)
        yield paragraph("Working back from the last line gives the multipliers:")
    else:
        yield paragraph("Solving the equations numerically gives the multipliers:")
    values = [
        f"{multiplier_symbol(problem, i)} = {numbers.with_decimal(Surd(mu))}"
        for i, mu in enumerate(found.per_point)
        if mu
    ]
    if zero := [multiplier_symbol(problem, i) for i, mu in enumerate(found.per_point) if not mu]:
        values.append(" = ".join([*zero, "0"]))
    yield equations(*values)


def _decision_function(found: ExactMultipliers, numbers: NumberFormat) -> Iterator[SheetBlock]:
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
        point = fitted_symbol(settings)
        terms = sum_of_terms((a, fitted_point(problem.space, i, numbers)) for i, a in support)
        yield equations(f"β = ∑{coefficient}{point} = {terms} = {vector(map(numbers.surd, found.fitted_weights))}")
    if found.free:
        constraint = problem.constraints[found.free[0]]
        number = problem.data.ids[constraint.point]
        f_at_point = found.f[constraint.point]
        kernel_sum = found.kernel_sums[constraint.point]
        f_text, negated = map(numbers.found, _f_values_without_noise(found, [f_at_point, -kernel_sum], numbers))
        kind = "support vector" if problem.bounds.upper[0] is None else "free support vector"
        known = _known_f(problem, constraint.sign)
        yield paragraph(f"Point {number} is a {kind}, so $f = {known} = {f_text}$ there. With $j = {number}$:")
        row = problem.space.kernel_row(constraint.point)
        products = " + ".join(f"{as_factor(a)}·{as_factor(numbers.given(row[i]))}" for i, a in support)
        steps = dict.fromkeys([f"{f_text} − ({products})", sum_of_terms([(f_text, ""), (negated, "")]), intercept])
        yield equations(f"β₀ = f(x_{{j}}) − ∑{coefficient}K_{{ij}} = {' = '.join(steps)}")
    elif low == high:
        yield paragraph(
            f"No support vector is free. {intercept_limits(found, numbers)} That leaves only $β₀ = {intercept}$."
        )
    else:
        yield paragraph(
            f"No support vector is free, so no equation fixes $β₀$. {intercept_limits(found, numbers)} They allow any "
            f"${low} ≤ β₀ ≤ {high}$, and each is right. We take the midpoint, $β₀ = {intercept}$."
        )
    yield equations(*(f"f(x) = {form}" for form in _forms_of_f(found, numbers)))
    if settings.is_plain_linear and x != "x":
        unscaled: Coefficients = {(j,): Surd(weight) for j, weight in enumerate(found.weights)}
        unscaled[()] = Surd(found.intercept + found.intercept_shift)
        yield paragraph(f"In the data’s own units, $f(x) = {_write_polynomial(unscaled, 'x', numbers)}$.")


def _known_f(problem: ExactProblem, side: int) -> str:
    """Return the f of a support vector that is not at the bound. In regression, `side` is +1 above the tube."""
    if problem.data.task == "classify":
        return "y" if problem.exponent == 1 else "y(1 − ξ)"
    return f"y {'−' if side > 0 else '+'} {'ε' if problem.exponent == 1 else '(ε + ξ)'}"


def _forms_of_f(found: ExactMultipliers, numbers: NumberFormat) -> list[str]:
    """Return f as a sum over the support vectors, or multiplied out, or both."""
    problem = found.problem
    settings = problem.settings
    x = point_letter(settings)
    support = [(i, numbers.found(a)) for i, a in enumerate(found.coefficients) if a]
    intercept = written_intercept(found, numbers)
    forms = []
    if not settings.kernel.is_linear:
        forms.append(
            sum_of_terms(
                [*((a, f"K({x}, {fitted_point(problem.space, i, numbers)})") for i, a in support), (intercept, "")]
            )
        )
    if is_typed(settings.feature_map):
        coordinates = (write_factor(each, x) for each in typed_coordinates(settings.feature_map))
        forms.append(
            sum_of_terms([*zip(map(numbers.surd, found.fitted_weights), coordinates, strict=True), (intercept, "")])
        )
    elif polynomial := _multiplied_out(found):
        forms.append(_write_polynomial(polynomial, x, numbers))
    return forms


def _squared(number: str) -> str:
    return f"{number}^{{2}}" if number.replace(".", "").isdecimal() else f"({number})^{{2}}"


def _has_weights(working: WorkedSolution) -> bool:
    return working.found.norm_squared > 0 and bool(working.numbers.exact or working.solution.norm)


def _width(working: WorkedSolution) -> Iterator[SheetBlock]:
    """Yield ‖β‖, and for a classifier the width of the margin."""
    found = working.found
    numbers = working.numbers
    settings = found.problem.settings
    classify = found.problem.data.task == "classify"
    if not working.is_convex:
        yield paragraph("The kernel is not positive semi-definite on these points, so $β$ has no length to measure.")
        return
    if not _has_weights(working):
        consequence = ": there is no boundary and no width" if classify else ""
        yield paragraph(f"Here $β = 0$, so $f$ is constant{consequence}.")
        return
    form = "∑∑H_{ij}μ_{i}μ_{j}" if classify else "∑∑K_{ij}a_{i}a_{j}"
    if settings.kernel.is_linear:
        form = " + ".join(_squared(numbers.surd(weight)) for weight in found.fitted_weights)
    elif classify and found.problem.cost is None:
        yield paragraph("Multiply each support vector’s equation by its $μ$, and add them. $β₀$ cancels, and leaves:")
        form += f" = ∑μ_{{i}} = {sum_of_terms((numbers.found(mu), '') for mu in found.mu)}"
    elif classify:
        yield paragraph("Row $i$ of $H$, times $μ$, is $y_{i}(f(x_{i}) − β₀)$. So:")
        pairs = zip(found.mu, found.problem.signs, found.kernel_sums, strict=True)
        terms = (f"{numbers.found(mu)}·{as_factor(numbers.found(y * total))}" for mu, y, total in pairs if mu)
        form += f" = {' + '.join(terms)}"
    rows = [("", f"‖β‖^{{2}} = {form} = {numbers.found(found.norm_squared)}")]
    if classify:
        rows.append(("Full width", f"2/‖β‖ = {numbers.with_decimal(Surd.root(4 / found.norm_squared))}"))
        rows.append(("Half-width", f"M = 1/‖β‖ = {numbers.with_decimal(Surd.root(1 / found.norm_squared))}"))
    else:
        rows.append(("", f"‖β‖ = {numbers.with_decimal(Surd.root(found.norm_squared))}"))
    yield equations(*rows)
    if not settings.is_in_own_units:
        yield paragraph(
            "These lengths are in the feature space, after any scaling. They cannot be measured on the figure."
        )


def _point_table(found: ExactMultipliers, numbers: NumberFormat) -> Iterator[SheetBlock]:
    """Yield the table of each point's multiplier, f, slack and state."""
    problem = found.problem
    data = problem.data
    classify = data.task == "classify"
    is_soft = problem.cost is not None
    f = _f_values_without_noise(found, found.f, numbers)
    gaps = _f_values_without_noise(found, margin_gaps(found), numbers)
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
    return f"{position}, not a support vector" if gap == 0 else position


def margin_gaps(found: ExactMultipliers) -> list[Fraction]:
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
