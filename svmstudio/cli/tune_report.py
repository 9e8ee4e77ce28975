"""The result of `svmstudio tune`, as a report for people and as a JSON record."""

import math
from typing import Any

import numpy as np

from svmstudio.analysis.pages.tuning import (
    NO_SCORES,
    best_sentence,
    edge_sentence,
    no_score_reason,
    place_text,
    tie_sentence,
    value_texts,
)
from svmstudio.analysis.score_wording import guess_sentence, score_text, score_title
from svmstudio.cli.data_options import OpenedFile
from svmstudio.core.formulations.base import COST
from svmstudio.core.settings import Settings
from svmstudio.core.tuning.axes import value_of
from svmstudio.core.tuning.grid import Cell, Search
from svmstudio.project.project import Project


def search_record(search: Search, settings: Settings) -> dict[str, Any]:
    grid = search.grid

    def entry(cell: Cell) -> dict[str, Any]:
        own = grid.settings_at(cell, settings)
        tuned = own.formulation.tuned_parameter
        values = {tuned: value_of(own, tuned)}
        values |= {axis.parameter: axis.values[place] for axis, place in zip(grid.axes, cell, strict=True)}
        is_scored = not search.unsolved[cell]
        return {
            **{"C" if parameter == COST else parameter.name: value for parameter, value in values.items()},
            "gamma": own.gamma,
            "score": float(search.scores[cell]) if is_scored else None,
            "spread": None if math.isnan(spread := search.spread(cell)) else spread,
        }

    def scored(cell: Cell) -> dict[str, Any]:
        # No one γ gave this score. The best entry keeps the γ to fit all the training rows with.
        return entry(cell) | {"gamma": None} if search.fold_gammas else entry(cell)

    has_folds = search.validation.method != "set"
    return {
        "folds": [None if fold < 0 else fold for fold in search.folds.tolist()] if has_folds else None,
        "fold_gammas": list(search.fold_gammas) or None,
        "grid": [scored(cell) for cell in np.ndindex(grid.shape)],
        "best": None if search.best is None else entry(search.best),
        "measure": search.score.key,
        "baseline": search.baseline,
        "scale": settings.scaling.kind,
    }


def search_report(search: Search, opened: OpenedFile, *, is_usual_grid: bool) -> str:
    lines = [*_heading(search, opened.project), ""]
    for others in np.ndindex(search.grid.shape[2:]):
        title = place_text(search.grid, (0, 0, *others), range(2, len(search.grid.axes)))
        lines += [*filter(None, [title]), *_table(search, others), ""]
    return "\n".join([*lines, *_conclusion(search, opened.project, is_usual_grid), "", *opened.choices])


def _heading(search: Search, project: Project) -> list[str]:
    data = project.data
    validation = search.validation
    rows = f"{data.training_count:,} rows"
    if validation.method == "folds":
        heading = [f"Mean {search.score.name} over {validation.folds} folds of {rows}, with seed {validation.seed}."]
    elif validation.method == "loo":
        heading = [f"Leave-one-out {search.score.name} of {rows}."]
    else:
        count = np.count_nonzero(search.folds == 0)
        heading = [f"{score_title(search.score)} on {count:,} validation rows, after training on {rows}."]
    if data.is_multiclass:
        rule = "one-vs-one" if project.settings.multiclass == "ovo" else "one-vs-rest"
        heading.append(f"Each row is scored by the class that the {rule} machines choose.")
    learnt = {
        "Scaling is fitted": project.settings.scaling.kind != "none",
        "Missing values are filled": bool(data.missing),
        "γ is derived": bool(search.fold_gammas),
    }
    where = "from the training rows" if validation.method == "set" else "inside each fold"
    return heading + [f"{what} {where}." for what, applies in learnt.items() if applies]


def _table(search: Search, others: Cell) -> list[str]:
    """Return the lines of one table: the first axis across, the second rising upwards, and a star on the best."""
    across, *up = search.grid.axes[:2]
    corner = " \\ ".join(axis.parameter.symbol for axis in (*up, across))
    rows = [[corner, *(f"{text} " for text in value_texts(across))]]
    for row in reversed(up[0].rising) if up else [0]:
        cells = ((column, row, *others)[: len(search.grid.axes)] for column in range(len(across.values)))
        scores = (score_text(search.score, search.scores[cell]) + " *"[cell == search.best] for cell in cells)
        rows.append([value_texts(up[0])[row] if up else "", *scores])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [" ".join(map(str.rjust, row, widths)).rstrip() for row in rows]


def _conclusion(search: Search, project: Project, is_usual_grid: bool) -> list[str]:
    if search.best is None:
        return [NO_SCORES]
    lines = [f"* {best_sentence(search, with_spread=False)}"]
    if not math.isnan(spread := search.spread(search.best)):
        lines.append(f"Its standard deviation over the folds is {score_text(search.score, spread)}.")
    lines += filter(None, [tie_sentence(search), guess_sentence(project.data, search.score, search.baseline)])
    if search.unsolved.any():
        lines.append(f"— No score: {no_score_reason(search)}.")
    if edge := edge_sentence(search):
        lines.append(f"{edge} Move the grid with --shift." if is_usual_grid else edge)
    return lines
