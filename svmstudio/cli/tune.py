"""`svmstudio tune`: cross-validation over C or ν, and γ, as a table or as JSON."""

import argparse
import json
import time
from collections import deque
from typing import Any

import numpy as np

from svmstudio.analysis.pages.tuning import NO_SCORES, best_sentence, edge_sentence, no_score_reason, score_text
from svmstudio.cli import argument_types
from svmstudio.cli.data_options import OpenedFile
from svmstudio.cli.options import add_shared_arguments, opened_from
from svmstudio.core.numbers import show
from svmstudio.core.settings import Settings
from svmstudio.core.tuning.cross_validation import cross_validate
from svmstudio.core.tuning.grid import Cell, Grid, Search, target_decades
from svmstudio.project.project import Project


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_shared_arguments(parser)
    add = parser.add_argument_group("tuning").add_argument
    add("--folds", type=argument_types.whole_number, metavar="K", help="default: 5")
    add("--seed", type=argument_types.whole_number, metavar="N", help="which rows go in which fold; default: 0")
    add("--cost-only", action="store_true", help="search C or ν alone, and keep γ; else --gamma centres the search")
    add(
        "--shift",
        type=argument_types.whole_number,
        nargs=2,
        metavar=("C", "γ"),
        help="move the grid by so many decades; default: 0 0",
    )
    add("--json", action="store_true", help="print one JSON object instead of the report")


def run(args: argparse.Namespace) -> int:
    opened = opened_from(args)
    data = opened.project.data
    settings = opened.project.settings
    saved = opened.project.view.tuning
    folds = saved.folds if args.folds is None else args.folds
    seed = saved.seed if args.seed is None else args.seed
    grid = _grid(opened.project, args)
    start = time.perf_counter()
    # Each result that is yielded has more cells scored, and the last has them all.
    (search,) = deque(cross_validate(data, settings, grid, folds, seed), maxlen=1)
    seconds = time.perf_counter() - start
    if args.json:
        record = {**_record(search, settings), "solve_seconds": seconds, "choices": _choices(opened)}
        print(json.dumps(record, allow_nan=False))
        return 0
    heading = [f"Mean {search.score.name} over {folds} folds of {data.training_count:,} rows, with seed {seed}."]
    if data.is_multiclass:
        rule = "one-vs-one" if settings.multiclass == "ovo" else "one-vs-rest"
        heading.append(f"Each row is scored by the class that the {rule} machines choose.")
    if settings.scaling.kind != "none":
        heading.append("Scaling is fitted inside each fold.")
    if data.missing:
        heading.append("Missing values are filled inside each fold.")
    if search.fold_gammas:
        heading.append("γ is derived inside each fold.")
    print(*heading, "", *_table(search), "", *_conclusion(search), "", *_choices(opened), sep="\n")
    return 0


def _grid(project: Project, args: argparse.Namespace) -> Grid:
    """Return the values of C or ν, and of γ, to search, from the options or else from the project."""
    saved = project.view.tuning
    cost_shift, gamma_shift = args.shift or saved.shift
    over_gamma = saved.over_gamma and not args.cost_only
    # A project's own shift counts from the window's grid, which is in the target's units.
    uses_saved_shift = any(saved.shift) and not args.shift
    grid = Grid.suited_to(
        project.data, project.settings, over_gamma, (cost_shift, gamma_shift), in_target_units=uses_saved_shift
    )
    gamma = project.settings.gamma
    if grid.gammas and gamma is not None and args.gamma is not None:
        return grid.about(gamma * 10.0**gamma_shift)
    return grid


def _record(search: Search, settings: Settings) -> dict[str, Any]:
    grid = search.grid

    def entry(cell: Cell) -> dict[str, Any]:
        return {
            "C" if grid.is_over_cost else grid.parameter.name: grid.values[cell[0]],
            "gamma": grid.settings_at(cell, settings).gamma,
            "score": None if search.unsolved[cell] else float(search.scores[cell]),
        }

    def scored(cell: Cell) -> dict[str, Any]:
        # No one γ gave this score. The best entry keeps the γ to fit all the training rows with.
        return entry(cell) | {"gamma": None} if search.fold_gammas else entry(cell)

    return {
        "folds": [None if fold < 0 else fold for fold in search.folds.tolist()],
        "fold_gammas": list(search.fold_gammas) or None,
        "grid": [scored((column, row)) for column, row in np.ndindex(grid.shape)],
        "best": entry(search.best) if search.best else None,
        "scale": settings.scaling.kind,
    }


def _choices(opened: OpenedFile) -> list[str]:
    decades = target_decades(opened.project.data)
    choices = list(opened.choices)
    if decades:
        choices.append(f"C is in the target's units, which are far from order 1: --shift {decades} 0 suits them.")
    return choices


def _table(search: Search) -> list[str]:
    """Return the lines of the table of scores, with C or ν across, the largest γ at the top, and a star on the best."""
    grid = search.grid
    best = search.best
    symbol = grid.parameter.symbol
    rows = [[f"γ \\ {symbol}" if grid.gammas else symbol, *(f"{show(value, 3)} " for value in grid.values)]]
    for row in reversed(range(grid.shape[1])):
        cells = ((column, row) for column in range(grid.shape[0]))
        scores = (score_text(search, cell) + ("*" if cell == best else " ") for cell in cells)
        rows.append([show(grid.gammas[row], 3) if grid.gammas else "", *scores])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [" ".join(map(str.rjust, row, widths)).rstrip() for row in rows]


def _conclusion(search: Search) -> list[str]:
    if search.best is None:
        return [NO_SCORES]
    lines = [f"* {best_sentence(search)}"]
    if search.unsolved.any():
        lines.append(f"— No score: {no_score_reason(search)}.")
    if edge := edge_sentence(search):
        lines.append(f"{edge} Move the grid with --shift.")
    return lines
