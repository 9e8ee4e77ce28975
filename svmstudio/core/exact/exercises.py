"""Fresh exercises with tidy answers. The same kind and seed always give the same one."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.random import Generator

from svmstudio.core.arrays import Matrix, Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import SettingError
from svmstudio.core.exact.elimination import solve_linear
from svmstudio.core.exact.problem import ExactMultipliers, ExactProblem
from svmstudio.core.exact.rationals import ZERO
from svmstudio.core.exact.solving import solve_problem
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.settings import Settings

HARD_LINEAR = Settings(Linear(), CSVC(hard_margin=True))
LARGEST_SEED = 999_999
# More unknowns than this take too long to solve for by hand.
MOST_FREE = 4


@dataclass(frozen=True)
class Exercise:
    title: str
    data: Dataset
    settings: Settings


@dataclass(frozen=True)
class ExerciseKind:
    title: str
    draw: Callable[[Generator], tuple[Matrix, Vector, Settings]]
    is_instructive: Callable[[ExactMultipliers], bool]
    """Whether a solution shows what this kind of exercise is for."""
    denominator: int
    """The largest common denominator of μ, β and β₀ that counts as tidy."""


def _grid_points(rng: Generator, count: int, low: int, high: int) -> Matrix:
    side = high - low + 1
    return np.column_stack(np.divmod(rng.choice(side * side, count, replace=False), side)).astype(np.float64) + low


def _separable_points(rng: Generator, count: int) -> tuple[Matrix, Vector]:
    """Return grid points, with labels from a line in a random direction that has half of them on each side."""
    x = _grid_points(rng, count, 0, 5)
    angle = rng.uniform(0, 2 * math.pi)
    heights = x @ [math.cos(angle), math.sin(angle)]
    return x, np.where(heights > np.median(heights), 1.0, -1.0)


def _draw_hard(rng: Generator) -> tuple[Matrix, Vector, Settings]:
    x, y = _separable_points(rng, 6)
    return x, y, HARD_LINEAR


def _draw_soft(rng: Generator) -> tuple[Matrix, Vector, Settings]:
    x, y = _separable_points(rng, 6)
    y[0] = -y[0]
    return x, y, Settings(Linear(), CSVC(cost=float(rng.choice([0.5, 1, 2]))))


def _draw_polynomial(rng: Generator) -> tuple[Matrix, Vector, Settings]:
    x = _grid_points(rng, 5, -2, 2)
    y = np.array([1.0, 1, 1, -1, -1]) * rng.choice([-1, 1])
    return x, y, Settings(Polynomial(gamma=1, degree=2, coef0=1), CSVC(hard_margin=True))


def _needs_a_little_slack(found: ExactMultipliers) -> bool:
    return any(found.weights) and 0 < sum(map(bool, found.slack)) <= 2


def _needs_a_curve(found: ExactMultipliers) -> bool:
    return solve_problem(ExactProblem.of(found.problem.data, HARD_LINEAR, math.inf)) is None


KINDS = {
    "hard": ExerciseKind("Hard margin", _draw_hard, lambda found: all(found.weights), 10),
    "soft": ExerciseKind("Soft margin", _draw_soft, _needs_a_little_slack, 10),
    "poly": ExerciseKind("Polynomial kernel", _draw_polynomial, _needs_a_curve, 24),
}


def make_exercise(kind: str, seed: int) -> Exercise:
    """Return points on an integer grid whose one solution has small denominators."""
    if not 0 <= seed <= LARGEST_SEED:
        raise SettingError(f"The seed must be a whole number from 0 to {LARGEST_SEED}.")
    definition = KINDS[kind]
    rng = np.random.default_rng(seed)
    while True:
        x, y, settings = definition.draw(rng)
        order = np.lexsort((x[:, 1], x[:, 0], -y))
        data = Dataset.of_targets(x[order], y[order])
        found = solve_problem(ExactProblem.of(data, settings, settings.cost_form.dual_cost))
        if found and _is_tidy(found, definition.denominator) and definition.is_instructive(found):
            return Exercise(f"{definition.title}, exercise {seed}", data, settings)


def _is_tidy(found: ExactMultipliers, denominator: int) -> bool:
    """Return whether the answer is short and unique, with every point on a margin a free support vector."""
    problem = found.problem
    free = found.free
    answer: list[Fraction] = [*found.mu, found.intercept]
    if not 0 < len(free) <= MOST_FREE or math.lcm(*(value.denominator for value in answer)) > denominator:
        return False
    if found.tight_intercepts.count(found.intercept) > len(free):
        return False
    equations = [[problem.hessian_row(i)[j] for j in free] for i in free]
    equations.append([Fraction(problem.signs[j]) for j in free])
    return not solve_linear(equations, [ZERO] * len(equations)).null_space
