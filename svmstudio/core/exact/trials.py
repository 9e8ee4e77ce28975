"""The search for the support vectors as a person makes it: try a set, solve its equations, and reject or accept it.

The changes from one set to the next are those of the primal active-set method, so the search comes to an end.
"""

from dataclasses import dataclass
from fractions import Fraction

from svmstudio.core.exact.active_set import longest_step, step_direction
from svmstudio.core.exact.elimination import TooLongError, solve_linear
from svmstudio.core.exact.problem import ExactMultipliers, ExactProblem
from svmstudio.core.exact.rationals import ZERO

MOST_TRIALS = 120
# Where the kernel's values are rounded, a condition that fails by less than this holds.
ROUNDED_TOLERANCE = Fraction(1, 10**9)


@dataclass(frozen=True, eq=False)
class Trial:
    """One guess, and what comes of it. Its numbers are indices of the problem's constraints."""

    free: tuple[int, ...]
    """These are taken to hold with equality, and their multipliers are the unknowns."""
    at_bound: tuple[int, ...]
    """These have μ = C. All the others have μ = 0."""
    solved: ExactMultipliers | None
    """The solution of the equations, which may break the bounds. None if they contradict each other."""
    intercept: Fraction | None
    """None where no equation fixes β₀."""
    to_zero: tuple[int, ...] = ()
    to_bound: tuple[int, ...] = ()
    to_free: tuple[int, ...] = ()
    """These three are what the next trial changes."""

    @property
    def is_accepted(self) -> bool:
        return not (self.to_zero or self.to_bound or self.to_free)


def search_support_vectors(problem: ExactProblem) -> list[Trial]:
    """Return the trials, of which the last is accepted, or none if there are too many.

    The dual is a convex quadratic programme, and has a solution.
    """
    trials = []
    present = ExactMultipliers(problem, [ZERO] * len(problem.signs))
    try:
        free = _first_guess(problem)
        for _ in range(MOST_TRIALS):
            trial, present = _try_set(present, free) if free else (_try_without_free(present), present)
            trials.append(trial)
            if trial.is_accepted:
                return trials
            free = sorted({*free, *trial.to_free} - {*trial.to_zero, *trial.to_bound})
            if len(free) == 1 and not problem.bounds.is_free(free[0], present.mu[free[0]]):
                free = []
    except TooLongError:
        pass
    return []


def squared_distance(problem: ExactProblem, i: int, j: int) -> Fraction:
    """Return the squared distance between two points in the kernel's feature space."""
    row = problem.space.kernel_row
    return row(i)[i] + row(j)[j] - 2 * row(i)[j]


def closest_opposite_pair(problem: ExactProblem) -> tuple[int, int]:
    """Return the two points of different classes that lie closest together in the kernel's feature space."""
    signs = problem.signs
    pairs = ((i, j) for i in range(len(signs)) for j in range(i + 1, len(signs)) if signs[i] != signs[j])
    return min(pairs, key=lambda pair: squared_distance(problem, *pair))


def limiting_constraints(found: ExactMultipliers) -> tuple[int, int]:
    """Return the constraints that put the greatest lower bound on β₀, and the least upper bound."""
    problem = found.problem
    lower: list[int] = []
    upper: list[int] = []
    # Those with μ > 0 come first, so that a tie in regression never makes both of a point's multipliers positive.
    for j in sorted(range(len(found.mu)), key=lambda j: not found.mu[j]):
        if problem.bounds.can_rise(j, found.mu[j]):
            (lower if problem.signs[j] > 0 else upper).append(j)
        if problem.bounds.can_fall(j, found.mu[j]):
            (upper if problem.signs[j] > 0 else lower).append(j)
    limit = found.tight_intercepts.__getitem__
    return max(lower or upper, key=limit), min(upper or lower, key=limit)


def _first_guess(problem: ExactProblem) -> list[int]:
    """Return every point if the boundary is curved and all can lie on the margins, and otherwise the closest pair."""
    if problem.data.task != "classify":
        return []
    every = list(range(len(problem.signs)))
    if not problem.settings.is_plain_linear:
        signs = list(map(Fraction, problem.signs))
        equations = [[*problem.hessian_row(j), signs[j]] for j in every] + [[*signs, ZERO]]
        if not solve_linear(equations, [ZERO] * len(equations)).null_space:
            return every
    return list(closest_opposite_pair(problem))


def _try_set(present: ExactMultipliers, free: list[int]) -> tuple[Trial, ExactMultipliers]:
    """Return the trial of this set, and the multipliers as far towards its solution as their bounds allow."""
    problem = present.problem
    gradient = [-sign * tight for sign, tight in zip(problem.signs, present.tight_intercepts, strict=True)]
    columns = {j: [Fraction(problem.signs[j])] for j in free}
    direction, intercepts = step_direction(problem.hessian_row, gradient, columns, free)

    def moved(share: Fraction | int) -> ExactMultipliers:
        return ExactMultipliers(problem, [mu + share * direction.get(j, 0) for j, mu in enumerate(present.mu)])

    solved = moved(1) if intercepts else None
    intercept = intercepts[0] if intercepts else None
    stated = tuple(free), tuple(j for j, mu in enumerate(present.mu) if mu and j not in free), solved, intercept
    length, _ = longest_step(problem.bounds, present.mu, direction)
    if solved and intercept is not None and (length is None or length >= 1):
        return Trial(*stated, to_free=_worst_violator(solved, intercept)), solved
    if length is None:
        raise TooLongError
    stopped = moved(length)
    to_zero = tuple(j for j in free if direction[j] < 0 and not stopped.mu[j])
    to_bound = tuple(j for j in free if direction[j] > 0 and stopped.mu[j] == problem.bounds.upper[j])
    return Trial(*stated, to_zero, to_bound), stopped


def _try_without_free(present: ExactMultipliers) -> Trial:
    least, greatest = present.intercept_interval
    conflict = sorted(limiting_constraints(present)) if least > greatest + tolerance_of(present.problem) else ()
    return Trial((), tuple(j for j, mu in enumerate(present.mu) if mu), present, None, to_free=tuple(conflict))


def _worst_violator(solved: ExactMultipliers, intercept: Fraction) -> tuple[int, ...]:
    """Return the constraint whose KKT condition fails by most, if any fails."""
    problem = solved.problem

    def violation(j: int) -> Fraction:
        gap = problem.signs[j] * (intercept - solved.tight_intercepts[j])
        may_move = problem.bounds.can_fall if gap > 0 else problem.bounds.can_rise
        return abs(gap) if may_move(j, solved.mu[j]) else ZERO

    worst = max(range(len(solved.mu)), key=lambda j: (violation(j), solved.mu[j]))
    return (worst,) if violation(worst) > tolerance_of(problem) else ()


def tolerance_of(problem: ExactProblem) -> Fraction:
    """Return by how much a KKT condition may fail, and still hold."""
    return ZERO if problem.space.is_rational else ROUNDED_TOLERANCE
