"""A convex quadratic programme, solved in fractions by the primal active-set method."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from svmstudio.core.exact.elimination import Rows, TooLongError, row_echelon_form, solve_linear
from svmstudio.core.exact.rationals import ZERO, dot

# A step on m unknowns counts as m³, and as no less than a step on a dozen. The total is a second or two.
MOST_WORK = 1_200_000
LEAST_STEP_WORK = 12**3


@dataclass(frozen=True)
class RationalBounds:
    """A lower and an upper bound on each variable."""

    lower: Sequence[Fraction]
    upper: Sequence[Fraction | None]
    """None where there is no upper bound."""

    def can_fall(self, i: int, value: Fraction) -> bool:
        return value > self.lower[i]

    def can_rise(self, i: int, value: Fraction) -> bool:
        upper = self.upper[i]
        return upper is None or value < upper

    def is_free(self, i: int, value: Fraction) -> bool:
        return self.can_fall(i, value) and self.can_rise(i, value)

    def clip(self, i: int, value: Fraction) -> Fraction:
        upper = self.upper[i]
        return max(self.lower[i], value if upper is None else min(value, upper))


def minimise(
    hessian_row: Callable[[int], Sequence[Fraction]],
    linear: Sequence[Fraction],
    equalities: Rows,
    bounds: RationalBounds,
    start: Sequence[Fraction],
) -> list[Fraction] | None:
    """Return the z within the bounds that minimises ½zᵀHz − linearᵀz, or None where there is no minimum.

    `start` lies within the bounds, and equalities·z keeps the value that it has there. H may be singular.
    A start with the right active set costs one linear solve. Ties go to the lowest index, against cycling.
    """
    z = list(start)
    count = len(start)
    free_first = sorted(range(count), key=lambda i: not bounds.is_free(i, z[i]))
    table, pivots = row_echelon_form([[row[i] for i in free_first] for row in equalities], count)
    columns = {i: [row[place] for row in table[: len(pivots)]] for place, i in enumerate(free_first)}
    # With the pivots among the moving variables the equalities have full rank, so their multipliers are unique.
    moving = sorted({free_first[place] for place in pivots} | {i for i in range(count) if bounds.is_free(i, z[i])})
    gradient = _updated_gradient([-value for value in linear], hessian_row, dict(enumerate(z)))
    work = 0
    while True:
        work += max(len(moving) ** 3, LEAST_STEP_WORK)
        if work > MOST_WORK:
            raise TooLongError
        direction, multipliers = step_direction(hessian_row, gradient, columns, moving)
        length, blocking = longest_step(bounds, z, direction)
        reaches_minimum = multipliers is not None and (length is None or length >= 1)
        if not reaches_minimum:
            if length is None:
                return None
            direction = {i: length * step for i, step in direction.items()}
            moving.remove(blocking)
        z = [value + direction.get(i, 0) for i, value in enumerate(z)]
        gradient = _updated_gradient(gradient, hessian_row, direction)
        if reaches_minimum and multipliers is not None:
            slopes = (gradient[i] + dot(columns[i], multipliers) for i in range(count))
            released = _first_improving_variable(bounds, z, slopes)
            if released is None:
                return z
            moving = sorted([*moving, released])


def _first_improving_variable(bounds: RationalBounds, z: list[Fraction], slopes: Iterable[Fraction]) -> int | None:
    """Return the first variable that is free to move against its slope of the Lagrangian."""
    for i, slope in enumerate(slopes):
        if (slope < 0 and bounds.can_rise(i, z[i])) or (slope > 0 and bounds.can_fall(i, z[i])):
            return i
    return None


def _updated_gradient(
    gradient: list[Fraction], hessian_row: Callable[[int], Sequence[Fraction]], steps: dict[int, Fraction]
) -> list[Fraction]:
    """Return the gradient after the variables have moved by these steps."""
    for i, step in steps.items():
        if step:
            gradient = [slope + step * h if h else slope for slope, h in zip(gradient, hessian_row(i), strict=True)]
    return gradient


def step_direction(
    hessian_row: Callable[[int], Sequence[Fraction]],
    gradient: list[Fraction],
    columns: dict[int, list[Fraction]],
    moving: list[int],
) -> tuple[dict[int, Fraction], list[Fraction] | None]:
    """Return the step to the minimum over the moving variables, with the equalities' multipliers there.

    Where there is no such minimum, return a direction along which the objective falls without limit, and None.
    """
    constraints = list(zip(*(columns[i] for i in moving), strict=True))
    padding = [ZERO] * len(constraints)
    matrix = [[*(hessian_row(i)[j] for j in moving), *columns[i]] for i in moving]
    right = [-gradient[i] for i in moving] + padding
    solutions = solve_linear(matrix + [[*row, *padding] for row in constraints], right)
    if solutions.particular is not None:
        return dict(zip(moving, solutions.particular, strict=False)), solutions.particular[len(moving) :]
    ray = next(vector for vector in solutions.null_space if dot(vector, right))
    sign = 1 if dot(ray, right) > 0 else -1
    return {i: sign * step for i, step in zip(moving, ray, strict=False)}, None


def longest_step(
    bounds: RationalBounds, z: list[Fraction], direction: dict[int, Fraction]
) -> tuple[Fraction | None, int]:
    """Return how far z can move along the direction, and the variable that stops it."""
    ahead = ((i, step, bounds.upper[i] if step > 0 else bounds.lower[i]) for i, step in direction.items() if step)
    stops = [((bound - z[i]) / step, i) for i, step, bound in ahead if bound is not None]
    return min(stops) if stops else (None, -1)
