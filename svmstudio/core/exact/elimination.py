"""Linear equations in fractions, singular ones included."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from svmstudio.core.errors import StudioError
from svmstudio.core.exact.rationals import ONE, ZERO

Rows = Sequence[Sequence[Fraction | int]]

# About 1,500 digits. Nobody can use a longer fraction, and each further digit costs more time.
MOST_BITS = 5000


class TooLongError(StudioError):
    """The exact answer would take too many digits or steps."""

    def __init__(self) -> None:
        super().__init__("The exact fractions grow too long. Use fewer points, or coordinates with fewer digits.")


@dataclass(frozen=True)
class LinearSolutions:
    particular: list[Fraction] | None
    """One solution, or None where the equations contradict each other."""
    null_space: list[list[Fraction]]


def row_echelon_form(rows: Rows, unknowns: int) -> tuple[list[list[Fraction]], list[int]]:
    """Return the reduced row echelon form and its pivot columns, which are among the first `unknowns`.

    Bareiss's elimination stays in whole numbers, which spares a greatest common divisor at every step.
    """
    scales = [math.lcm(*(entry.denominator for entry in column)) for column in zip(*rows, strict=True)]
    table = [[int(entry * scale) for entry, scale in zip(row, scales, strict=True)] for row in rows]
    pivots: list[int] = []
    previous_pivot = 1
    for column in range(unknowns):
        rank = len(pivots)
        source = next((i for i in range(rank, len(table)) if table[i][column]), None)
        if source is None:
            continue
        pivot_row = table[source]
        table[source] = table[rank]
        table[rank] = pivot_row
        pivot = pivot_row[column]
        if pivot.bit_length() > MOST_BITS:
            raise TooLongError
        for i, row in enumerate(table):
            if i != rank:
                pairs = zip(row, pivot_row, strict=True)
                table[i] = [(a * pivot - b * row[column]) // previous_pivot for a, b in pairs]
        previous_pivot = pivot
        pivots.append(column)
    # Undo the scaling of the columns, and make each pivot 1.
    units = [scales[column] for column in pivots] + [1] * (len(table) - len(pivots))
    echelon = [
        [
            Fraction(entry * unit, previous_pivot * scale) if entry else ZERO
            for entry, scale in zip(row, scales, strict=True)
        ]
        for row, unit in zip(table, units, strict=True)
    ]
    return echelon, pivots


def solve_linear(matrix: Rows, right: Sequence[Fraction]) -> LinearSolutions:
    """Return every z with matrix·z = right."""
    unknowns = len(matrix[0])
    table, pivots = row_echelon_form([[*row, value] for row, value in zip(matrix, right, strict=True)], unknowns)

    def column_of(column: int) -> list[Fraction]:
        at_pivots = {pivot: row[column] for pivot, row in zip(pivots, table, strict=False)}
        return [at_pivots.get(j, ZERO) for j in range(unknowns)]

    null_space = [
        [ONE if j == free_column else -entry for j, entry in enumerate(column_of(free_column))]
        for free_column in range(unknowns)
        if free_column not in pivots
    ]
    consistent = not any(row[unknowns] for row in table[len(pivots) :])
    return LinearSolutions(column_of(unknowns) if consistent else None, null_space)


def substitutions(equations: Rows, negligible: Fraction = ZERO) -> list[list[Fraction]]:
    """Return each equation once the earlier ones, each solved for its last unknown, are substituted into it.

    An equation is its coefficients followed by its right side. An entry no larger than `negligible` becomes 0.
    """
    done: list[list[Fraction]] = []
    for equation in equations:
        row = [Fraction(entry) for entry in equation]
        for earlier in done:
            if any(earlier[:-1]):
                last = max(k for k, entry in enumerate(earlier[:-1]) if entry)
                factor = row[last] / earlier[last]
                row = [a - factor * b for a, b in zip(row, earlier, strict=True)]
        done.append([entry if abs(entry) > negligible else ZERO for entry in row])
    return done
