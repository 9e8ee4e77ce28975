"""The table of multipliers, one row a point: exact as CSV, and rounded for print as LaTeX."""

import math
from pathlib import Path

import numpy as np

from svmstudio.analysis.wording import VERDICT_TITLES, model_summary, state_titles
from svmstudio.core.arrays import Vector
from svmstudio.core.model import Solution, State, Verdict
from svmstudio.files.atomic import write_atomically
from svmstudio.files.writers import latex
from svmstudio.files.writers.csv_table import Cell, write_csv
from svmstudio.project.notation import in_notation
from svmstudio.project.project import Project

# What fits on a page: past these, the features are left out and the table breaks across pages.
MOST_PRINTED_FEATURES = 3
MOST_ROWS_ON_A_PAGE = 40


def write_table_csv(path: Path, project: Project, solution: Solution) -> None:
    """Save each point's features and its part in the solution. A value that does not exist is left empty."""
    data, columns = project.data, _columns(project, solution)
    numbers = np.column_stack([data.x, *(values for _, _, values in columns)])

    def cells(values: Vector) -> list[Cell]:
        return [value if math.isfinite(value) else None for value in values.tolist()]

    rows = zip(data.ids.tolist(), numbers, _states(project, solution), strict=True)
    write_csv(
        path,
        ["point", *data.feature_names, *(name for name, _, _ in columns), "state"],
        ([point, *cells(values), state] for point, values, state in rows),
    )


def write_table_latex(path: Path, project: Project, solution: Solution, verdict: Verdict) -> None:
    """Save a fragment for `\\input`, with a line below the table that says which model it belongs to."""
    data = project.data
    features = zip(data.feature_names, data.x.T, strict=True) if data.p <= MOST_PRINTED_FEATURES else ()
    columns = [(latex.escape(name), values) for name, values in features]
    columns += [(f"${symbol}$", values) for _, symbol, values in _columns(project, solution)]
    body = [
        [str(point), *(f"${latex.number(values[row])}$" for _, values in columns), latex.escape(state)]
        for row, (point, state) in enumerate(zip(data.ids.tolist(), _states(project, solution), strict=True))
    ]
    header, *rows = (" & ".join(cells) + r" \\" for cells in [[r"\#", *(name for name, _ in columns), "state"], *body])
    long = len(data) > MOST_ROWS_ON_A_PAGE
    environment = "longtable" if long else "tabular"
    intercept = latex.escape(in_notation("β₀", project.view.notation))
    lines = [
        r"% Needs \usepackage{longtable}." if long else "% Needs no package.",
        r"\begin{center}",
        rf"\begin{{{environment}}}{{{'r' * (len(columns) + 1)}l}}",
        rf"\hline {header} \hline" + (r" \endhead" if long else ""),
        *rows,
        r"\hline",
        rf"\end{{{environment}}}\par\smallskip",
        latex.escape(f"{model_summary(data, project.settings)}. {VERDICT_TITLES[verdict]}, with ")
        + f"{intercept} $= {latex.number(solution.intercept)}$.",
        r"\end{center}",
    ]
    write_atomically(path, "".join(f"{line}\n" for line in lines).encode("ascii"))


def _columns(project: Project, solution: Solution) -> list[tuple[str, str, Vector]]:
    """Return each column's plain name, its LaTeX and its values, which are NaN where there is none."""
    data = project.data
    mu = "mu" if project.view.notation == "statistics" else "alpha"

    def fitted(values: Vector) -> Vector:
        return np.where(data.test, np.nan, values + 0.0)

    if data.task == "classify":
        multiplier = (mu, f"\\{mu}", fitted(solution.mu))
        margin = ("y*f", r"y \cdot f", data.y * solution.f)
    else:
        multiplier = (f"{mu}-{mu}*", f"\\{mu} - \\{mu}^*", fitted(solution.mu))
        margin = ("y-f", "y - f", data.y - solution.f)
    weighted = np.any(solution.bounds[~data.test] != solution.cost)
    own_cost = [("C", "C_i", fitted(solution.bounds))] if weighted else []
    slack = ("xi", r"\xi", fitted(solution.slack))
    return [("y", "y", data.y), multiplier, *own_cost, ("f", "f", solution.f), margin, slack]


def _states(project: Project, solution: Solution) -> list[str]:
    titles = state_titles(project.data, project.settings)
    return [titles[State(state)] for state in solution.states.tolist()]
