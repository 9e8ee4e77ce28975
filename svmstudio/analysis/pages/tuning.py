"""The Tuning page: a cross-validation, and what the window and the command line say about it."""

import math
from collections.abc import Callable, Iterator

from svmstudio.analysis.frame import Frame
from svmstudio.analysis.pages.path import present_cost
from svmstudio.core.formulations.base import COST
from svmstudio.core.numbers import show
from svmstudio.core.tuning.grid import Cell, Grid, Search
from svmstudio.project.project import Project

NO_SCORES = "No setting reached the optimum in every fold. Scale the features, or choose another kernel."


def search_grid(project: Project, cancelled: Callable[[], bool]) -> Iterator[Search]:
    """Cross-validate the grid that the project's view asks for, and yield the scores so far."""
    from svmstudio.core.tuning.cross_validation import cross_validate

    tuning = project.view.tuning
    grid = Grid.suited_to(project.data, project.settings, tuning.over_gamma, tuning.shift)
    return cross_validate(project.data, project.settings, grid, tuning.folds, tuning.seed, cancelled)


def present_value(frame: Frame) -> float | None:
    """Return the tuned parameter's value in the model on the canvas, or None if it has no one value yet."""
    formulation = frame.project.settings.formulation
    if formulation.tuned_parameter is not COST:
        return formulation.values[formulation.tuned_parameter.name]
    # Under a budget, each machine of several classes has a C of its own.
    return formulation.stated_cost if frame.project.data.is_multiclass else present_cost(frame)


def no_score_reason(search: Search) -> str:
    if search.grid.is_over_cost:
        return "a fold did not reach the optimum"
    return "this ν gives no boundary in a fold, or the optimum was not reached"


def score_text(search: Search, cell: Cell) -> str:
    # Tied scores can differ in the last bit, and must not round apart.
    score = float(f"{search.scores[cell]:.12g}")
    return show(score, 3) if search.score.is_error or math.isnan(score) else f"{score:.1%}"


def cell_sentence(search: Search, cell: Cell) -> str:
    grid = search.grid
    place = f"{grid.parameter.symbol} = {show(grid.values[cell[0]], 3)}"
    if grid.gammas:
        place += f", γ = {show(grid.gammas[cell[1]], 3)}"
    if search.unsolved[cell]:
        return f"{place}: no score, as {no_score_reason(search)}."
    if math.isnan(search.scores[cell]):
        return f"{place}: not tried yet."
    return f"{place}: mean {search.score.name} {score_text(search, cell)}."


def best_sentence(search: Search) -> str:
    if search.best is None:
        return NO_SCORES if search.progress == 1 else ""
    opening = "Best" if search.progress == 1 else "Best so far"
    return f"{opening} at {cell_sentence(search, search.best)}"


def edge_sentence(search: Search) -> str:
    """Return a warning if the best cell is on the grid's edge and the score is still improving there."""
    suggestions = [
        f"{'larger' if direction > 0 else 'smaller'} {symbol}"
        for symbol, direction in zip(("C", "γ"), search.improving_edge, strict=True)
        if direction
    ]
    return f"That is the grid's edge: a {' or a '.join(suggestions)} may do better." if suggestions else ""
