"""How the support vectors are found: each set that is tried, and why it is rejected or accepted."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from svmstudio.analysis.worked.document import SheetBlock, equations, paragraph
from svmstudio.analysis.worked.dual import class_average, multiplier_symbol
from svmstudio.analysis.worked.margin_equations import MOST_SUBSTITUTED, MarginEquations
from svmstudio.analysis.worked.number_format import NumberFormat
from svmstudio.analysis.worked.working import WorkedAnswer, WorkedSolution
from svmstudio.core.exact.problem import ExactMultipliers, ExactProblem
from svmstudio.core.exact.rationals import ONE, ZERO, Surd, as_typed
from svmstudio.core.exact.trials import Trial, limiting_constraints, squared_distance

# So many rejected trials are written with their equations, and so many at all.
TRIALS_IN_FULL = 3
TRIALS_WRITTEN = 10


def support_answer(working: WorkedSolution) -> WorkedAnswer:
    support = [i for i, mu in enumerate(working.found.per_point) if mu]
    result = working.problem.describe_points(support) if support else "none"
    if working.solution.mu_unique is False:
        result += " (with other optimal multipliers, some differ)"
    return WorkedAnswer("The support vectors", _search(working), result)


def final_equations(working: WorkedSolution) -> MarginEquations:
    """Return the equations that give the multipliers. Where those are not unique, the system is singular."""
    if working.is_exact and working.solution.mu_unique is False and working.is_convex:
        return MarginEquations.of_all_on_margins(working.found)
    if working.trials and working.solution.mu_unique:
        return _equations_of(working.problem, working.trials[-1])
    return MarginEquations.of_solution(working.found)


def intercept_limits(found: ExactMultipliers, numbers: NumberFormat) -> str:
    """Return in words the two KKT conditions that limit β₀ most, where no equation fixes it."""
    problem = found.problem
    clauses = [
        f"{_points(problem, [j])}, with ${_size(problem)} = {'C' if found.mu[j] else '0'}$, "
        f"needs ${_requirement(problem, j, is_at_bound=bool(found.mu[j]))}$, "
        f"so $β₀ {relation} {numbers.briefly(found.tight_intercepts[j], ONE)}$"
        for j, relation in zip(limiting_constraints(found), "≥≤", strict=True)
    ]
    return f"The strictest KKT conditions are these: {clauses[0]}; and {clauses[1]}."


def _search(working: WorkedSolution) -> Iterator[SheetBlock]:
    problem = working.problem
    numbers = working.numbers
    trials = working.trials
    final = final_equations(working)
    yield paragraph(_method(problem))
    if problem.data.task == "regress":
        yield paragraph("A support vector lies above $f$ where $a > 0$, and below it where $a < 0$.")
    if trials:
        yield paragraph(_first_guess(problem, trials[0], numbers))
    else:
        yield paragraph(f"{_why_no_search(working)} The set below is the solver’s, and the KKT conditions confirm it.")
    for number, trial in enumerate(trials, 1):
        if number <= TRIALS_WRITTEN or trial.is_accepted:
            yield from _trial(problem, trial, number, numbers)
        elif number == TRIALS_WRITTEN + 1:
            yield paragraph(f"The same rules lead on, one change after another, to trial {len(trials)}.")
    if final.free and not (trials and final == _equations_of(problem, trials[-1])):
        yield paragraph(_why_other_equations(working, final))
        yield final.written(numbers)
    yield paragraph(_conclusion(working))
    if problem.cost is None and problem.data.task == "classify" and problem.settings.is_plain_linear:
        yield from _geometry(working)


def _method(problem: ExactProblem) -> str:
    classify = problem.data.task == "classify"
    size = _size(problem)
    edge = "yf(x) = 1" if classify else "|y − f(x)| = ε"
    matrix = "H" if classify else "K"
    if problem.exponent > 1:
        ridge = ", with $1/(2C)$ added on the diagonal" if problem.exponent == 2 else ""
        return (
            f"A support vector has ${edge} {'−' if classify else '+'} ξ$, where ${size} = kCξ^{{k − 1}}$. "
            f"That is an equation from its row of ${matrix}${ridge}. Every other point has ${size} = 0$ and no slack."
        )
    clear = "yf(x) ≥ 1" if classify else "|y − f(x)| ≤ ε"
    row = f"${edge}$, which is an equation from its row of ${matrix}$"
    if problem.cost is None:
        return f"A support vector has ${size} > 0$ and {row}. Every other point has ${size} = 0$ and ${clear}$."
    short = "yf(x) ≤ 1" if classify else "|y − f(x)| ≥ ε"
    return (
        f"A free support vector has $0 < {size} < C$ and {row}. A bound one has ${size} = C$ and ${short}$. "
        f"Every other point has ${size} = 0$ and ${clear}$."
    )


def _first_guess(problem: ExactProblem, first: Trial, numbers: NumberFormat) -> str:
    plan = "Try a set of support vectors, solve its equations, and reject it if any of these conditions fails."
    if not first.free:
        return f"{plan} The simplest guess is that there are none, so that $f$ is the constant $β₀$."
    if len(first.free) > 2:
        return f"{plan} A curved boundary often needs most of the points, so start with all of them."
    i, j = (problem.data.ids[k] for k in first.free)
    distance = numbers.briefly(squared_distance(problem, *first.free))
    return (
        f"{plan} The closest points of different classes are the likeliest, so start with those: "
        f"points {i} and {j}, whose squared distance $K_{{ii}} + K_{{jj}} − 2K_{{ij}} = {distance}$ is the least."
    )


def _why_no_search(working: WorkedSolution) -> str:
    if not working.problem.is_quadratic:
        return "With this exponent the equations are not linear, so they cannot be solved by hand."
    if not working.is_convex:
        return "The kernel is not positive semi-definite here, so several sets may meet these conditions."
    return "Trying one set after another would take too long to write out."


def _trial(problem: ExactProblem, trial: Trial, number: int, numbers: NumberFormat) -> Iterator[SheetBlock]:
    role = "" if problem.bounds.upper[0] is None else " free"
    parts = [f"{_points(problem, trial.free)}{role}"] if trial.free else []
    if trial.at_bound:
        parts.append(f"{_points(problem, trial.at_bound)} at the bound")
    title = f"Trial {number}: {', with '.join(parts) or 'no support vector'}."
    outcome = _outcome(problem, trial, numbers)
    is_in_full = trial.is_accepted or (number <= TRIALS_IN_FULL and len(trial.free) <= MOST_SUBSTITUTED)
    if trial.free and is_in_full:
        yield paragraph("", lead=title)
        yield _equations_of(problem, trial).written(numbers)
        yield paragraph(outcome)
    else:
        yield paragraph(outcome, lead=title)


def _outcome(problem: ExactProblem, trial: Trial, numbers: NumberFormat) -> str:
    """Return what the trial's equations give, whether it is rejected, and what is tried next."""
    solved = trial.solved
    leaving = (*trial.to_zero, *trial.to_bound)
    verdict = "Accept this set." if trial.is_accepted else f"Reject this set, and {_changes(problem, trial)}."
    if solved is None:
        return (
            "The system is singular, and its equations contradict each other. So $L_{D}$ keeps rising until a "
            f"multiplier meets a bound, which happens first at {_points(problem, leaving)}. {verdict}"
        )
    if trial.intercept is None:
        consequence = "Both can hold." if trial.is_accepted else "They cannot both hold."
        return f"No equation fixes $β₀$. {intercept_limits(solved, numbers)} {consequence} {verdict}"
    quoted = trial.free if len(trial.free) <= MOST_SUBSTITUTED else leaving
    values = [_multiplier_value(solved, j, numbers) for j in quoted] + [
        f"$β₀ = {numbers.briefly(trial.intercept, ONE)}$"
    ]
    given = f"The equations give {', '.join(values)}."
    if leaving:
        outside = [j for j in quoted if problem.bounds.clip(j, solved.mu[j]) != solved.mu[j]]
        faults = [_bound_fault(problem, j, is_above=solved.mu[j] > 0) for j in outside]
        first = f" On the way to these values, a bound is met first at {_points(problem, leaving)}."
        return f"{given} But {' and '.join(faults)}.{first if len(outside) > len(leaving) else ''} {verdict}"
    if trial.to_free:
        j = trial.to_free[0]
        needed = _requirement(problem, j, is_at_bound=bool(solved.mu[j]))
        found = _margin_value(solved, trial.intercept, j, numbers)
        held = "C" if solved.mu[j] else "0"
        fault = f"has ${found}$, but with ${_size(problem)} = {held}$ it needs ${needed}$"
        return f"{given} Then {_points(problem, [j])} {fault}. {verdict}"
    return f"{given} Every multiplier is within its bounds. {_others_hold(trial, solved, numbers)} {verdict}"


def _others_hold(trial: Trial, solved: ExactMultipliers, numbers: NumberFormat) -> str:
    """Return the check of the points that have no equation."""
    problem = solved.problem
    assert trial.intercept is not None
    taken = {problem.constraints[j].point for j in trial.free}
    others = {each.point: j for j, each in enumerate(problem.constraints) if each.point not in taken}
    if not others:
        return "There is no other point to check."
    values = (
        f"${_margin_value(solved, trial.intercept, j, numbers)}$ at {_points(problem, [j])}" for j in others.values()
    )
    return f"The other points meet their conditions, with {', '.join(values)}."


def _changes(problem: ExactProblem, trial: Trial) -> str:
    verb = "add" if problem.bounds.upper[0] is None else "free"
    changes = (("drop {}", trial.to_zero), ("put {} at the bound", trial.to_bound), (f"{verb} {{}}", trial.to_free))
    return ", and ".join(phrase.format(_points(problem, changed)) for phrase, changed in changes if changed)


def _bound_fault(problem: ExactProblem, j: int, *, is_above: bool) -> str:
    symbol = multiplier_symbol(problem, problem.constraints[j].point)
    if problem.data.task == "classify":
        return f"${symbol}$ is above $C$" if is_above else f"${symbol}$ is negative"
    return f"$|{symbol}|$ is above $C$" if is_above else f"${symbol}$ has the wrong sign for its edge of the tube"


def _why_other_equations(working: WorkedSolution, final: MarginEquations) -> str:
    edge = "a margin" if working.problem.data.task == "classify" else "the tube’s edge"
    if working.trials and working.solution.mu_unique is False:
        return (
            f"With this $f$, {_points(working.problem, final.free)} all lie on {edge}, so any of them may be a "
            "support vector. To find every optimal solution, take the equations of them all:"
        )
    return "The free support vectors give these equations:"


def _conclusion(working: WorkedSolution) -> str:
    problem = working.problem
    found = working.found
    kinds = {
        "free" if problem.bounds.upper[0] is not None else "": found.free,
        "bound": [j for j, mu in enumerate(found.mu) if mu and j not in found.free],
    }
    named = [f"{_points(problem, each)}{f' ({kind})' if kind else ''}" for kind, each in kinds.items() if each]
    if not named:
        return "So there is no support vector."
    opening = "With the multipliers of least norm," if working.solution.mu_unique is False else "So"
    return f"{opening} the support vectors are {', and '.join(named)}."


def _geometry(working: WorkedSolution) -> Iterator[SheetBlock]:
    """Yield the closest points of the two convex hulls, which confirm a hard margin on the figure."""
    found = working.found
    weights = [2 * mu / sum(found.mu, ZERO) for mu in found.mu]
    yield paragraph(
        "The geometry agrees. The boundary is the perpendicular bisector of the shortest segment between the two "
        "classes’ convex hulls, and the support vectors are the points that its ends are made of:"
    )
    yield equations(*(class_average(working.problem, weights, sign, working.numbers) for sign in (1, -1)))
    if found.norm_squared > 0:
        length = working.numbers.with_decimal(Surd.root(4 / found.norm_squared))
        yield paragraph(f"The segment’s length, ${length}$, is the margin’s full width.")


def _equations_of(problem: ExactProblem, trial: Trial) -> MarginEquations:
    return MarginEquations(problem, trial.free, trial.at_bound)


def _points(problem: ExactProblem, constraints: Iterable[int]) -> str:
    return problem.describe_points([problem.constraints[j].point for j in constraints])


def _size(problem: ExactProblem) -> str:
    return "μ" if problem.data.task == "classify" else "|a|"


def _multiplier_value(solved: ExactMultipliers, j: int, numbers: NumberFormat) -> str:
    point = solved.problem.constraints[j].point
    return f"${multiplier_symbol(solved.problem, point)} = {numbers.briefly(solved.per_point[point])}$"


def _requirement(problem: ExactProblem, j: int, *, is_at_bound: bool) -> str:
    """Return the KKT condition of a constraint whose multiplier is 0, or is at the bound."""
    if problem.data.task == "classify":
        return "yf ≤ 1" if is_at_bound else "yf ≥ 1"
    is_upper_edge = problem.signs[j] > 0
    return f"y − f {'≥' if is_upper_edge == is_at_bound else '≤'} {'ε' if is_upper_edge else '−ε'}"


def _margin_value(solved: ExactMultipliers, intercept: Fraction, j: int, numbers: NumberFormat) -> str:
    problem = solved.problem
    point = problem.constraints[j].point
    f = solved.kernel_sums[point] + intercept
    if problem.data.task == "classify":
        return f"yf = {numbers.briefly(problem.signs[j] * f, ONE)}"
    return f"y − f = {numbers.briefly(as_typed(problem.data.targets[point]) - f, ONE)}"
