"""The table of multipliers, one row a point: exact as CSV, and rounded for print as LaTeX."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from svmstudio.analysis.class_wording import machine_title
from svmstudio.analysis.wording import VERDICT_TITLES, model_summary, state_titles
from svmstudio.core.arrays import Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.features import is_sparse
from svmstudio.core.findings import State
from svmstudio.core.model import Machine, Model, Solution
from svmstudio.files.atomic import write_atomically
from svmstudio.files.writers import latex
from svmstudio.files.writers.csv_table import Cell, text_cell, write_csv
from svmstudio.project.machines import machine_project
from svmstudio.project.notation import in_notation
from svmstudio.project.project import Project

# What fits on a page. Past this, the features are left out.
_MOST_PRINTED_FEATURES = 3


class _SolutionColumn(NamedTuple):
    name: str
    tex: str
    values: Vector
    """One for each point, and NaN where it has none."""


def write_table_csv(path: Path, project: Project, model: Model) -> None:
    """Save each point's features and its part in the solution. A value that does not exist is left empty.

    With several classes, each of the model's machines has a line for each of its points, with its name and their class.
    Sparse features are left out, since they are too many for a column each.
    """
    data = project.data
    machines = list(_machines(project, model))
    has_own_costs = any(_has_own_costs(own.data, solution) for own, solution, _ in machines)
    names = () if is_sparse(data.x) else data.shown_names
    rows: list[list[Cell]] = []
    for own, solution, machine in machines:
        columns = _solution_columns(own, solution, has_own_costs)
        points = own.data.points() if names else np.empty((len(own.data), 0))
        numbers = np.column_stack([points, *(column.values for column in columns)]).tolist()
        starts: list[list[Cell]] = [[point] for point in own.data.ids.tolist()]
        if machine.sides:
            name = machine_title(data, machine.sides)
            classes = data.y[machine.rows].tolist()
            starts = [[name, *start, text_cell(data.class_names[k])] for start, k in zip(starts, classes, strict=True)]
        for start, values, state in zip(starts, numbers, _states(own, solution), strict=True):
            rows.append([*start, *(value if math.isfinite(value) else None for value in values), state])
    first_names = ["machine", "point", "class"] if data.is_multiclass else ["point"]
    write_csv(path, [*first_names, *names, *(column.name for column in columns), "state"], rows)


def write_table_latex(path: Path, project: Project, model: Model) -> None:
    """Save a fragment for `\\input` with a table for each machine, and below each a line that says whose it is."""
    machines = list(_machines(project, model))
    lines = [latex.package_comment(max(len(own.data) for own, _, _ in machines))]
    for own, solution, machine in machines:
        name = f"{machine_title(project.data, machine.sides)}. " if machine.sides else ""
        caption = f"{name}{model_summary(own.settings)}. {VERDICT_TITLES[machine.verdict]}, with "
        lines += _latex_table(own, solution, caption)
    write_atomically(path, "".join(f"{line}\n" for line in lines).encode("ascii"))


def _machines(project: Project, model: Model) -> Iterator[tuple[Project, Solution, Machine]]:
    """Yield each solved machine, after its own problem and its solution."""
    for machine in model.machines:
        assert machine.solution is not None
        own = machine_project(project, machine.sides) if machine.sides else project
        yield own, machine.solution, machine


def _latex_table(project: Project, solution: Solution, caption: str) -> list[str]:
    data = project.data
    features = zip(data.shown_names, data.points().T, strict=True) if data.p <= _MOST_PRINTED_FEATURES else ()
    columns = [(latex.escape(name), values) for name, values in features]
    solution_columns = _solution_columns(project, solution, _has_own_costs(data, solution))
    columns += [(f"${column.tex}$", column.values) for column in solution_columns]
    header = [r"\#", *(heading for heading, _ in columns), "state"]
    rows = [
        [str(point), *(f"${latex.number(values[row])}$" for _, values in columns), latex.escape(state)]
        for row, (point, state) in enumerate(zip(data.ids.tolist(), _states(project, solution), strict=True))
    ]
    intercept = latex.escape(in_notation("β₀", project.view.notation))
    caption = latex.escape(caption) + f"{intercept} $= {latex.number(solution.intercept)}$."
    return latex.centred_table(header, rows, {len(header) - 1}, caption)


def _has_own_costs(data: Dataset, solution: Solution) -> bool:
    """Return whether the points' bounds say more than the settings do, as with class weights."""
    return bool(np.any(solution.bounds[~data.test] != solution.cost))


def _solution_columns(project: Project, solution: Solution, has_own_costs: bool) -> list[_SolutionColumn]:
    """Return y, the multiplier, each point's own C if they differ, f, the margin or the residual, and the slack."""
    data = project.data
    mu = "mu" if project.view.notation == "statistics" else "alpha"

    def of_training_rows(values: Vector) -> Vector:
        # Adding 0.0 turns −0.0 into 0.0.
        return np.where(data.test, np.nan, values + 0.0)

    multiplier = _SolutionColumn(mu, f"\\{mu}", of_training_rows(solution.mu))
    f = _SolutionColumn("f", "f", solution.f)
    slack = _SolutionColumn("xi", r"\xi", of_training_rows(solution.slack))
    if data.task == "novelty":
        return [multiplier, f, slack]
    if data.task == "classify":
        margin = _SolutionColumn("y*f", r"y \cdot f", data.targets * solution.f)
    else:
        multiplier = _SolutionColumn(f"{mu}-{mu}*", f"\\{mu} - \\{mu}^*", of_training_rows(solution.mu))
        margin = _SolutionColumn("y-f", "y - f", data.targets - solution.f)
    columns = [_SolutionColumn("y", "y", data.targets), multiplier]
    if has_own_costs:
        columns.append(_SolutionColumn("C", "C_i", of_training_rows(solution.bounds)))
    return [*columns, f, margin, slack]


def _states(project: Project, solution: Solution) -> list[str]:
    titles = state_titles(project.data, project.settings)
    return [titles[State(state)] for state in solution.states.tolist()]
