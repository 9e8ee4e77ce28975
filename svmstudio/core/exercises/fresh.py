"""Fresh exercises with tidy answers. The same kind and seed always give the same one."""

import math
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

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
from svmstudio.core.kernels.typed import typed_kernel
from svmstudio.core.settings import Settings
from svmstudio.core.smo.solver import SmoSolver
from svmstudio.core.validity.mercer import Standing, kernel_validity

HARD_LINEAR = Settings(Linear(), CSVC(hard_margin=True))
LARGEST_SEED = 999_999
# More unknowns than this take too long to solve for by hand.
MOST_FREE = 4
TIDY_STEPS = 3
STEP_DENOMINATOR = 20
# The first half are valid kernels. Each takes two small whole numbers.
KERNEL_FORMULAS = (
    "(dot(x, z) + {0})^2", "dot(x, z)^2 + {1}*dot(x, z)", "{1}*dot(x, z) + {0}", "dot(x, z)^3 + {0}",
    "(dot(x, z) - {0})^2", "dot(x, z)^2 - {1}*dot(x, z)", "{1}*dot(x, z) - {0}", "norm(x - z)^2 + {0}",
)  # fmt: skip


@dataclass(frozen=True)
class Exercise:
    title: str
    data: Dataset
    settings: Settings


@dataclass(frozen=True)
class ExerciseKind:
    title: str
    draw: Callable[[Generator], tuple[Matrix, Vector, Settings]]
    is_suitable: Callable[[Dataset, Settings], bool]
    """Whether a problem that was drawn has tidy answers, and shows what this kind of exercise is for."""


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


def _draw_for_smo(rng: Generator) -> tuple[Matrix, Vector, Settings]:
    settings = Settings(Linear(), CSVC(cost=float(rng.choice([0.5, 1, 2]))))
    return _grid_points(rng, 4, 0, 3), np.array([1.0, 1, -1, -1]), settings


def _draw_kernel(rng: Generator) -> tuple[Matrix, Vector, Settings]:
    formula = KERNEL_FORMULAS[rng.integers(len(KERNEL_FORMULAS))].format(rng.integers(1, 5), rng.integers(2, 5))
    return _grid_points(rng, 3, -2, 2), np.array([1.0, 1, -1]), Settings(typed_kernel(formula)(), CSVC())


def _needs_a_little_slack(found: ExactMultipliers) -> bool:
    return any(found.weights) and 0 < sum(map(bool, found.slack)) <= 2


def _needs_a_curve(found: ExactMultipliers) -> bool:
    return solve_problem(ExactProblem.of(found.problem.data, HARD_LINEAR, math.inf)) is None


def _has_tidy_solution(
    denominator: int, is_instructive: Callable[[ExactMultipliers], bool], data: Dataset, settings: Settings
) -> bool:
    """`denominator` is the largest common denominator of μ and β₀ that counts as tidy."""
    found = solve_problem(ExactProblem.of(data, settings, settings.cost_form.dual_cost))
    return found is not None and _is_tidy(found, denominator) and is_instructive(found)


def _has_tidy_steps(data: Dataset, settings: Settings) -> bool:
    """Return whether SMO's first steps have small denominators, and some but not all of them are clipped."""
    solver = SmoSolver(data, settings)
    clipped: list[bool] = []
    while len(clipped) < TIDY_STEPS and (pair := solver.next_pair("worst", 1e-8)) and pair.best is not None:
        clipped.append(pair.is_clipped)
        solver.take(pair, pair.best)
        if not np.allclose(solver.mu * STEP_DENOMINATOR, np.rint(solver.mu * STEP_DENOMINATOR)):
            return False
    return len(clipped) == TIDY_STEPS and any(clipped) and not all(clipped)


def _has_a_verdict(data: Dataset, settings: Settings) -> bool:
    return kernel_validity(data, settings).standing is not Standing.NO_COUNTER_EXAMPLE


KINDS = {
    "hard": ExerciseKind("Hard margin", _draw_hard, partial(_has_tidy_solution, 10, lambda found: all(found.weights))),
    "soft": ExerciseKind("Soft margin", _draw_soft, partial(_has_tidy_solution, 10, _needs_a_little_slack)),
    "poly": ExerciseKind("Polynomial kernel", _draw_polynomial, partial(_has_tidy_solution, 24, _needs_a_curve)),
    "smo": ExerciseKind("Steps of SMO", _draw_for_smo, _has_tidy_steps),
    "kernel": ExerciseKind("Kernel values and validity", _draw_kernel, _has_a_verdict),
}


def secret_seed() -> int:
    """Return a seed for an assignment. With one that everyone knows, a student could make the key."""
    return secrets.randbelow(LARGEST_SEED + 1)


def check_seed(seed: int) -> None:
    if not 0 <= seed <= LARGEST_SEED:
        raise SettingError(f"The seed must be a whole number from 0 to {LARGEST_SEED}.")


def make_exercise(kind: str, seed: int) -> Exercise:
    """Return points on an integer grid whose answers have small denominators."""
    check_seed(seed)
    definition = KINDS[kind]
    rng = np.random.default_rng(seed)
    while True:
        x, y, settings = definition.draw(rng)
        order = np.lexsort((x[:, 1], x[:, 0], -y))
        data = Dataset.of_targets(x[order], y[order])
        if definition.is_suitable(data, settings):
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
