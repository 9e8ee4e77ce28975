"""The Tuning page's search, and what the window and the command line say about it."""

import math
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from svmstudio.analysis.frame import Frame
from svmstudio.analysis.pages.path import present_cost
from svmstudio.analysis.report_table import ReportCell, ReportTable, ShownNumber
from svmstudio.analysis.score_wording import measure_phrase, score_cell, score_text, score_title
from svmstudio.analysis.wording import model_summary
from svmstudio.core.formulations.base import COST
from svmstudio.core.formulations.nu import NU
from svmstudio.core.numbers import show
from svmstudio.core.settings import Settings
from svmstudio.core.tuning.axes import SearchAxis, stored_name, value_of
from svmstudio.core.tuning.grid import Cell, Grid, Search
from svmstudio.core.tuning.typed_values import power_of
from svmstudio.project.project import Project
from svmstudio.project.searched import grid_of

NO_SCORES = "No setting reached the optimum in every fold. Scale the features, or choose another kernel."
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def search_grid(project: Project, cancelled: Callable[[], bool]) -> Iterator[Search]:
    """Score the grid that the project's view asks for, and yield the scores so far."""
    from svmstudio.core.tuning.cross_validation import cross_validate

    return cross_validate(project.data, project.settings, grid_of(project), project.view.tuning.validation, cancelled)


def present_place(frame: Frame, grid: Grid) -> tuple[float, ...] | None:
    """Return where the model on the canvas is along each axis, or None if it has no one C yet."""
    settings = frame.project.settings
    place = []
    for axis in grid.axes:
        value = value_of(settings, axis.parameter)
        # Under a budget, each machine of several classes has a C of its own.
        if axis.parameter == COST and not frame.project.data.is_multiclass:
            value = present_cost(frame)
        if value is None:
            return None
        place.append(axis.position_of(value))
    return tuple(place)


def searched_openings(settings: Settings, grid: Grid) -> tuple[str, ...]:
    """Return how the phrases begin that give the model's own value of a parameter which the grid varies."""
    varied = {stored_name(settings, axis.parameter) for axis in grid.axes}
    parameters = (*settings.kernel.parameters, *settings.formulation.parameters)
    openings = [start for each in parameters if each.name in varied for start in (f"{each.symbol} = ", f"{each.name} ")]
    return (*openings, *(("hard margin", "budget t = ") if COST.name in varied else ()))


def held_summary(settings: Settings, grid: Grid) -> str:
    """Return the line that names the model, without the parameters that the grid varies."""
    openings = searched_openings(settings, grid)
    first, *phrases = model_summary(settings).split(", ")
    return ", ".join([first, *(phrase for phrase in phrases if not phrase.startswith(openings))])


def value_texts(axis: SearchAxis) -> list[str]:
    """Return each value with the digits that tell it apart. Powers of 2 that span far are written as powers."""
    powers = [power_of(value, 2) for value in axis.values]
    if len(powers) > 2 and None not in powers and max(abs(power or 0) for power in powers) > 4:
        return [f"2{str(power).translate(_SUPERSCRIPTS)}" for power in powers]
    texts = ([show(value, digits) for value in axis.values] for digits in range(3, 18))
    return next(each for each in texts if len(set(each)) == len(each))


def place_text(grid: Grid, cell: Cell, axes: Iterable[int] | None = None) -> str:
    """Return a cell's values, such as "C = 1, γ = 0.5", on these axes or on all."""
    indices = range(len(cell)) if axes is None else axes
    return ", ".join(f"{grid.axes[k].parameter.symbol} = {value_texts(grid.axes[k])[cell[k]]}" for k in indices)


def no_score_reason(search: Search) -> str:
    if any(axis.parameter == NU for axis in search.grid.axes):
        return "this ν gives no boundary in a fold, or the optimum was not reached"
    return "a fold did not reach the optimum"


def cell_sentence(search: Search, cell: Cell, *, with_spread: bool = True) -> str:
    place = place_text(search.grid, cell) or "The model"
    if search.unsolved[cell]:
        return f"{place}: no score, as {no_score_reason(search)}."
    if math.isnan(search.scores[cell]):
        return f"{place}: not tried yet."
    mean = "mean " if search.validation.method == "folds" else ""
    spread = search.spread(cell) if with_spread else math.nan
    return f"{place}: {mean}{search.score.name} {score_text(search.score, search.scores[cell], spread)}."


def best_sentence(search: Search, *, with_spread: bool = True) -> str:
    if search.best is None:
        return NO_SCORES if search.progress == 1 else ""
    opening = "Best" if search.progress == 1 else "Best so far"
    return f"{opening} at {cell_sentence(search, search.best, with_spread=with_spread)}"


def tie_sentence(search: Search) -> str:
    """Return which other cells have the best score, if any do."""
    others = search.top_cells[1:]
    more = f" and {len(others) - 1} more" if len(others) > 1 else ""
    return f"It ties with {place_text(search.grid, others[0])}{more}." if others else ""


def edge_sentence(search: Search) -> str:
    """Return a warning if the best cell is on the grid's edge and the score is still improving there."""
    suggestions = [
        f"{'larger' if direction > 0 else 'smaller'} {axis.parameter.symbol}"
        for axis, direction in zip(search.grid.axes, search.improving_edge, strict=True)
        if direction
    ]
    return f"That is the grid's edge: a {' or a '.join(suggestions)} may do better." if suggestions else ""


def search_table(search: Search) -> ReportTable:
    """Return a row for each cell, with the first axis slowest."""
    grid = search.grid
    score = search.score
    texts = [value_texts(axis) for axis in grid.axes]
    has_spread = search.validation.method == "folds"
    best = "best" if search.progress == 1 else "best so far"
    ranks = {cell: best if cell == search.best else "ties" for cell in search.top_cells}
    rows = []
    for cell in np.ndindex(grid.shape):
        row: list[ReportCell] = [ShownNumber(grid.axes[k].values[i], texts[k][i]) for k, i in enumerate(cell)]
        row.append(score_cell(score, float(search.scores[cell])))
        row += [score_cell(score, search.spread(cell))] if has_spread else []
        rows.append([*row, ranks.get(cell, "")])
    header = [*(axis.parameter.symbol for axis in grid.axes), score_title(score), *(["SD"] if has_spread else []), ""]
    measure = measure_phrase(score, search.validation)
    title = f"{measure[0].upper()}{measure[1:]}, where a constant guess scores {score_text(score, search.baseline)}"
    return ReportTable(title, header, rows)
