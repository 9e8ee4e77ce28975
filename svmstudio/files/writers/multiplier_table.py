"""The table of multipliers, one row a point: exact as CSV, and rounded for print as LaTeX."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from svmstudio.analysis.wording import VERDICT_TITLES, model_summary, state_titles
from svmstudio.core.arrays import Vector
from svmstudio.core.findings import State, Verdict
from svmstudio.core.model import Solution
from svmstudio.files.atomic import write_atomically
from svmstudio.files.writers import latex
from svmstudio.files.writers.csv_table import Cell, write_csv
from svmstudio.project.notation import in_notation
from svmstudio.project.project import Project

# What fits on a page. Past these, the features are left out and the table breaks across pages.
_MOST_PRINTED_FEATURES = 3
_MOST_ROWS_ON_A_PAGE = 40


class _SolutionColumn(NamedTuple):
    name: str
    tex: str
    values: Vector
    """One for each point, and NaN where it has none."""


def write_table_csv(path: Path, project: Project, solution: Solution) -> None:
    """Save each point's features and its part in the solution. A value that does not exist is left empty."""
    data = project.data
    columns = _solution_columns(project, solution)
    numbers = np.column_stack([data.points(), *(column.values for column in columns)])

    def cells(values: Vector) -> list[Cell]:
        return [value if math.isfinite(value) else None for value in values.tolist()]

    rows = zip(data.ids.tolist(), numbers, _states(project, solution), strict=True)
    write_csv(
        path,
        ["point", *data.feature_names, *(column.name for column in columns), "state"],
        ([point, *cells(values), state] for point, values, state in rows),
    )


def write_table_latex(path: Path, project: Project, solution: Solution, verdict: Verdict) -> None:
    """Save a fragment for `\\input`, with a line below the table that says which model it belongs to."""
    data = project.data
    features = zip(data.feature_names, data.points().T, strict=True) if data.p <= _MOST_PRINTED_FEATURES else ()
    columns = [(latex.escape(name), values) for name, values in features]
    columns += [(f"${column.tex}$", column.values) for column in _solution_columns(project, solution)]
    header = _latex_row([r"\#", *(heading for heading, _ in columns), "state"])
    rows = [
        _latex_row([str(point), *(f"${latex.number(values[row])}$" for _, values in columns), latex.escape(state)])
        for row, (point, state) in enumerate(zip(data.ids.tolist(), _states(project, solution), strict=True))
    ]
    is_long = len(data) > _MOST_ROWS_ON_A_PAGE
    environment = "longtable" if is_long else "tabular"
    alignments = "r" * (len(columns) + 1) + "l"
    intercept = latex.escape(in_notation("β₀", project.view.notation))
    lines = [
        r"% Needs \usepackage{longtable}." if is_long else "% Needs no package.",
        r"\begin{center}",
        rf"\begin{{{environment}}}{{{alignments}}}",
        rf"\hline {header} \hline" + (r" \endhead" if is_long else ""),
        *rows,
        r"\hline",
        rf"\end{{{environment}}}\par\smallskip",
        latex.escape(f"{model_summary(project.settings)}. {VERDICT_TITLES[verdict]}, with ")
        + f"{intercept} $= {latex.number(solution.intercept)}$.",
        r"\end{center}",
    ]
    write_atomically(path, "".join(f"{line}\n" for line in lines).encode("ascii"))


def _latex_row(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"


def _solution_columns(project: Project, solution: Solution) -> list[_SolutionColumn]:
    """Return y, the multiplier, each point's own C if they differ, f, the margin or the residual, and the slack."""
    data = project.data
    mu = "mu" if project.view.notation == "statistics" else "alpha"

    def of_training_rows(values: Vector) -> Vector:
        # Adding 0.0 turns −0.0 into 0.0.
        return np.where(data.test, np.nan, values + 0.0)

    if data.task == "classify":
        multiplier = _SolutionColumn(mu, f"\\{mu}", of_training_rows(solution.mu))
        margin = _SolutionColumn("y*f", r"y \cdot f", data.targets * solution.f)
    else:
        multiplier = _SolutionColumn(f"{mu}-{mu}*", f"\\{mu} - \\{mu}^*", of_training_rows(solution.mu))
        margin = _SolutionColumn("y-f", "y - f", data.targets - solution.f)
    columns = [_SolutionColumn("y", "y", data.targets), multiplier]
    if np.any(solution.bounds[~data.test] != solution.cost):
        columns.append(_SolutionColumn("C", "C_i", of_training_rows(solution.bounds)))
    slack = _SolutionColumn("xi", r"\xi", of_training_rows(solution.slack))
    return [*columns, _SolutionColumn("f", "f", solution.f), margin, slack]


def _states(project: Project, solution: Solution) -> list[str]:
    titles = state_titles(project.data, project.settings)
    return [titles[State(state)] for state in solution.states.tolist()]
