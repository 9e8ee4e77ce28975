"""A problem as it is set on a sheet, and its solution in the numbers that the sheet writes."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Self

from svmstudio.analysis.worked.document import SheetBlock
from svmstudio.analysis.worked.number_format import DIGITS, NumberFormat
from svmstudio.core.exact.problem import ExactMultipliers, ExactProblem
from svmstudio.core.exact.solving import is_stated_in_fractions, rounded_multipliers, solve_exactly
from svmstudio.core.exact.trials import Trial, search_support_vectors, squared_distance
from svmstudio.core.model import Solution
from svmstudio.project.project import Project

# A fraction with more digits than this above or below the line would not fit a table's column.
LONGEST_FRACTION = 24
# Where the data has decimals, a person writes a fraction with more digits than this as a decimal.
LONGEST_FRACTION_OF_DECIMALS = 4
MOST_KERNEL_DIGITS = 12


@dataclass(frozen=True)
class WorkedAnswer:
    heading: str
    blocks: Iterable[SheetBlock]
    result: str
    """The final answer alone, for a key. Its formulas stand between dollar signs."""


@dataclass(frozen=True, eq=False)
class WorkedSolution:
    """A solved problem."""

    project: Project
    solution: Solution
    found: ExactMultipliers
    is_exact: bool
    """Whether `found` was verified in fractions, even if the sheet rounds it."""
    numbers: NumberFormat

    @classmethod
    def of(cls, project: Project, solution: Solution) -> Self:
        if exact := solve_exactly(project.data, project.settings, solution):
            found = exact.multipliers
        else:
            problem = ExactProblem.solved_by(project.data, project.settings, solution)
            found = rounded_multipliers(problem, project.data, solution)
        numbers = format_for(found.problem, [*found.mu, *found.f] if exact else None)
        return cls(project, solution, found, exact is not None, numbers)

    @property
    def problem(self) -> ExactProblem:
        return self.found.problem

    @property
    def is_convex(self) -> bool:
        return self.solution.norm is not None

    @cached_property
    def trials(self) -> list[Trial]:
        """The search for the support vectors. It is empty where it cannot be made by hand."""
        return search_support_vectors(self.problem) if self.is_convex and self.problem.is_quadratic else []

    @property
    def why_rounded(self) -> str:
        """The reason for rounding, as a clause."""
        problem = self.problem
        # The C that meets a budget can be irrational, so only an exact solution shows that it is not.
        has_rational_cost = self.is_exact or problem.cost_form.trade_off != "budget"
        is_rational = is_stated_in_fractions(self.project.settings) and problem.space.is_rational
        if is_rational and problem.is_quadratic and has_rational_cost:
            return "the exact fractions are too long to read"
        return "this problem cannot be solved in fractions"


def format_for(problem: ExactProblem, results: Iterable[Fraction] | None) -> NumberFormat:
    """Return fractions if a person would write these exact results so, and otherwise decimals."""
    rows = [problem.space.kernel_row(i) for i in range(len(problem.data))]
    has_decimals = any(value != round(value) for value in problem.data.points().flat)
    longest = LONGEST_FRACTION_OF_DECIMALS if has_decimals else LONGEST_FRACTION
    if results is not None and problem.space.is_rational:
        kernel_values = (value for row in rows for value in row)
        if is_short(results, longest) and is_short(kernel_values, longest + 1):
            return NumberFormat(True)
    return NumberFormat(False, _kernel_digits(problem, rows))


def is_short(values: Iterable[Fraction], digits: int) -> bool:
    return all(max(abs(value.numerator), value.denominator) < 10**digits for value in values)


def _kernel_digits(problem: ExactProblem, rows: list[list[Fraction]]) -> int:
    """Return the digits of K that leave two or three in a usual distance between points, which is a difference."""
    pairs = ((i, j) for i in range(len(rows)) for j in range(i))
    distances = sorted(distance for pair in pairs if (distance := squared_distance(problem, *pair)) > 0)
    if not distances:
        return DIGITS
    ratio = max(abs(value) for row in rows for value in row) / distances[len(distances) // 2]
    cancelled = math.floor(math.log10(ratio.numerator) - math.log10(ratio.denominator))
    return min(DIGITS + max(cancelled, 0), MOST_KERNEL_DIGITS)
