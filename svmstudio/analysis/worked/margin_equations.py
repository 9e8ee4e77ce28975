"""The equations that a set of support vectors must meet, and their solution by substitution."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from svmstudio.analysis.worked.document import Equations, SheetBlock, equations, paragraph
from svmstudio.analysis.worked.dual import equality_signs, multiplier_symbol, quadratic_form
from svmstudio.analysis.worked.number_format import NumberFormat, sum_of_terms
from svmstudio.analysis.worked.statement import write_input
from svmstudio.core.exact.elimination import solve_linear, substitutions
from svmstudio.core.exact.problem import ExactMultipliers, ExactProblem
from svmstudio.core.exact.rationals import ONE, ZERO, as_typed
from svmstudio.core.exact.trials import tolerance_of

# With more unknown multipliers than this, the substitution is not written out.
MOST_SUBSTITUTED = 6


@dataclass(frozen=True)
class MarginEquations:
    """An equation for each constraint that holds with equality, and Σμy = 0.

    The unknowns are those constraints' multipliers (a = μ − μ* in regression), and then β₀.
    """

    problem: ExactProblem
    free: tuple[int, ...]
    at_bound: tuple[int, ...]

    @classmethod
    def of_solution(cls, found: ExactMultipliers) -> Self:
        return cls._with_rest_fixed(found, found.free)

    @classmethod
    def of_all_on_margins(cls, found: ExactMultipliers) -> Self:
        """Return the equations of every point on a margin, whatever its multiplier is."""
        constraints = found.problem.constraints
        tight = [j for j, intercept in enumerate(found.tight_intercepts) if intercept == found.intercept]
        # With ε = 0, both of a point's constraints are the same equation.
        return cls._with_rest_fixed(found, list({constraints[j].point: j for j in tight}.values()))

    @classmethod
    def _with_rest_fixed(cls, found: ExactMultipliers, free: Sequence[int]) -> Self:
        constraints = found.problem.constraints
        points = {constraints[j].point for j in free}
        at_bound = (j for j, mu in enumerate(found.mu) if mu and constraints[j].point not in points)
        return cls(found.problem, tuple(free), tuple(at_bound))

    @property
    def points(self) -> list[int]:
        return [self.problem.constraints[j].point for j in self.free]

    def written(self, numbers: NumberFormat) -> Equations:
        """Return the equations as they are first written down, with a symbol for each multiplier at the bound."""
        problem = self.problem
        known = self._known_multipliers()
        support = sorted([*self.points, *known])
        form = quadratic_form(problem, numbers)
        rows = [
            (f"Point {problem.data.ids[i]}", self._written_row(j, form[i], support, numbers))
            for j, i in zip(self.free, self.points, strict=True)
        ]
        rows += [("At the bound", f"{multiplier_symbol(problem, i)} = {numbers.found(mu)}") for i, mu in known.items()]
        signs = equality_signs(problem)
        balance = sum_of_terms((write_input(signs[i]), multiplier_symbol(problem, i)) for i in support)
        return equations(*rows, ("Constraint", f"{balance} = 0"))

    def substitution(self, numbers: NumberFormat) -> Iterator[SheetBlock]:
        """Yield each equation in turn, once the earlier ones have been substituted into it."""
        if len(self.free) > MOST_SUBSTITUTED:
            yield paragraph(f"Gaussian elimination solves these {len(self.free) + 1} linear equations.")
            return
        symbols = self._symbols()
        labels = ["From the constraint", *(f"From point {self.problem.data.ids[i]}" for i in self.points)]
        reduced = substitutions(self._rows(), tolerance_of(self.problem))
        rows = []
        for label, (*coefficients, right) in zip(labels, reduced, strict=True):
            present = [k for k, value in enumerate(coefficients) if value]
            if len(present) <= 1:
                sign = -1 if any(value < 0 for value in coefficients) else 1
                left = sum_of_terms((numbers.found(sign * coefficients[k]), symbols[k]) for k in present)
                rows.append((label, f"{left} = {numbers.found(sign * right)}"))
                continue
            *others, last = present
            terms = [(numbers.found(-coefficients[k] / coefficients[last]), symbols[k]) for k in others]
            constant = numbers.found(right / coefficients[last])
            rows.append((label, f"{symbols[last]} = {sum_of_terms([*terms, (constant, '')])}"))
        known = "Put in the multipliers at the bound. " if self.at_bound else ""
        yield paragraph(f"{known}Solve each equation for one unknown, and substitute that into those after it:")
        yield equations(*rows)

    def general_solution(self, found: ExactMultipliers, numbers: NumberFormat) -> Iterator[SheetBlock]:
        """Yield every solution of a singular system, and the choice that gives the multipliers that were found."""
        symbols = self._symbols()
        rows = self._rows()
        # With the unknowns reversed, the first multipliers are left as parameters, as in the substitution.
        solved = solve_linear([row[-2::-1] for row in rows], [row[-1] for row in rows])
        assert solved.particular is not None
        constants = solved.particular[::-1]
        backwards = (vector[::-1] for vector in solved.null_space)
        directions = {next(k for k, value in enumerate(vector) if value): vector for vector in backwards}
        parameters = sorted(directions)
        names = " and ".join(f"${symbols[k]}$" for k in parameters)
        yield paragraph(
            f"The system is singular: only {len(rows) - len(parameters)} of its {len(rows)} equations are independent. "
            f"It leaves {names} open, and fixes the rest:"
        )

        def in_parameters(k: int) -> str:
            terms = ((numbers.found(directions[parameter][k]), symbols[parameter]) for parameter in parameters)
            return sum_of_terms([(numbers.found(constants[k]), ""), *terms])

        yield equations(*(f"{symbol} = {in_parameters(k)}" for k, symbol in enumerate(symbols) if k not in parameters))
        allowed = "Every choice that keeps each multiplier within its bounds"
        if len(parameters) == 1 and (ends := self._parameter_range(found, constants, directions[parameters[0]])):
            low, high = map(numbers.found, ends)
            allowed = f"The multipliers stay within their bounds for ${low} ≤ {symbols[parameters[0]]} ≤ {high}$"
            allowed += ". Every such choice"
        chosen = (f"${symbols[k]} = {numbers.found(found.per_point[self.points[k]])}$" for k in parameters)
        yield paragraph(
            f"{allowed} is optimal and just as right, because all give the same $f$. "
            f"We take the multipliers of least norm, with {' and '.join(chosen)}:"
        )

    def _parameter_range(
        self, found: ExactMultipliers, constants: list[Fraction], direction: list[Fraction]
    ) -> tuple[Fraction, Fraction] | None:
        """Return the least and the greatest t for which constants + t·direction keeps within the bounds, if any."""
        problem = self.problem
        signs = equality_signs(problem)
        lows: list[Fraction] = []
        highs: list[Fraction] = []
        for point, constant, step in zip(self.points, constants, direction, strict=False):
            sides = {
                constraint.sign * signs[point]: problem.bounds.upper[j]
                for j, constraint in enumerate(problem.constraints)
                if constraint.point == point and found.tight_intercepts[j] == found.intercept
            }
            for side in (1, -1) if step else ():
                if (size := sides.get(side, ZERO)) is not None:
                    (highs if side * step > 0 else lows).append((side * size - constant) / step)
        return (max(lows), min(highs)) if lows and highs else None

    def _symbols(self) -> list[str]:
        return [*(multiplier_symbol(self.problem, i) for i in self.points), "β₀"]

    def _known_multipliers(self) -> dict[int, Fraction]:
        """Return the multiplier of each point that is at the bound."""
        problem = self.problem
        signs = equality_signs(problem)
        constraints = ((problem.constraints[j], problem.costs[j]) for j in self.at_bound)
        return {each.point: each.sign * signs[each.point] * cost for each, cost in constraints}

    def _rows(self) -> list[list[Fraction]]:
        """Return Σμy = 0 and then each point's equation, as the unknowns' coefficients followed by the right side."""
        problem = self.problem
        signs = [Fraction(sign) for sign in equality_signs(problem)]
        form = quadratic_form(problem, NumberFormat(exact=True))
        known = self._known_multipliers()
        full_rows = [(signs, ZERO, ZERO)]
        for j, i in zip(self.free, self.points, strict=True):
            full_rows.append((self._with_ridge(j, form[i]), signs[i], signs[i] * problem.constraints[j].target))
        return [
            [*(row[i] for i in self.points), of_intercept, right - sum(row[i] * mu for i, mu in known.items())]
            for row, of_intercept, right in full_rows
        ]

    def _with_ridge(self, j: int, matrix_row: list[Fraction]) -> list[Fraction]:
        """Return the row of constraint j, with the 1/(2C) that k = 2 adds to the diagonal."""
        row = list(matrix_row)
        if self.problem.exponent == 2:
            row[self.problem.constraints[j].point] += 1 / (2 * self.problem.costs[j])
        return row

    def _written_row(self, j: int, matrix_row: list[Fraction], support: list[int], numbers: NumberFormat) -> str:
        """Return the equation of the free constraint j. `matrix_row` is its point's row of H, or of K in regression."""
        problem = self.problem
        classify = problem.data.task == "classify"
        constraint = problem.constraints[j]
        coefficients = self._with_ridge(j, matrix_row)
        terms = [(numbers.given(coefficients[i]), multiplier_symbol(problem, i)) for i in support]
        if not problem.is_quadratic:
            k = as_typed(problem.exponent)
            symbol = multiplier_symbol(problem, constraint.point)
            size = symbol if classify else f"|{symbol}|"
            slack = f"({size}/{numbers.given(k * problem.costs[j])})^{{{write_input(1 / (k - 1))}}}"
            terms.append(("1" if classify else write_input(constraint.sign), slack))
        terms.append((write_input(constraint.sign) if classify else "1", "β₀"))
        return f"{sum_of_terms(terms)} = {write_input(ONE if classify else constraint.target)}"
