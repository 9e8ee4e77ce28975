"""`svmstudio tune`: cross-validation over C and γ, as a table or as JSON."""

import argparse
import json
import time
from collections import deque
from typing import Any

import numpy as np

from svmstudio.analysis.pages.tuning import NO_SCORES, best_sentence, edge_sentence, measure_name, score_text
from svmstudio.cli.options import Opened, add_model_arguments, opened_from
from svmstudio.core.numbers import show
from svmstudio.core.tuning.cross_validation import cross_validate
from svmstudio.core.tuning.grid import Cell, Grid, Search, target_decades


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_arguments(parser)
    add = parser.add_argument_group("tuning").add_argument
    add("--folds", type=int, metavar="K", help="default: 5")
    add("--seed", type=int, metavar="N", help="which rows go in which fold; default: 0")
    add("--cost-only", action="store_true", help="search C alone, and keep γ; else --gamma centres the search")
    add("--shift", type=int, nargs=2, metavar=("C", "γ"), help="move the grid by so many decades; default: 0 0")
    add("--json", action="store_true", help="print one JSON object instead of the report")


def run(args: argparse.Namespace) -> int:
    opened = opened_from(args)
    data, settings, saved = opened.project.data, opened.project.settings, opened.project.view.tuning
    folds, seed = saved.folds if args.folds is None else args.folds, saved.seed if args.seed is None else args.seed
    cost_shift, gamma_shift = args.shift or saved.shift
    # A project's own shift counts from the window's grid, which is in the target's units.
    as_saved, over_gamma = any(saved.shift) and not args.shift, saved.over_gamma and not args.cost_only
    grid = Grid.suited_to(data, settings, over_gamma, (cost_shift, gamma_shift), in_target_units=as_saved)
    choices = _choices(opened)
    if grid.gammas and args.gamma is not None:
        grid = grid.about(settings.kernel.gamma * 10.0**gamma_shift)
    start = time.perf_counter()
    (search,) = deque(cross_validate(data, settings, grid, folds, seed), maxlen=1)
    seconds = time.perf_counter() - start
    if not args.json:
        heading = f"Mean {measure_name(search)} over {folds} folds of {len(data.training):,} rows, with seed {seed}."
        scaled = ["Scaling is fitted inside each fold."] if settings.scaling.kind != "none" else []
        print(heading, *scaled, "", *_table(search), "", *_verdict(search), "", *choices, sep="\n")
        return 0

    def entry(cell: Cell) -> dict[str, Any]:
        kernel = grid.settings_at(cell, settings).kernel
        return {
            "C": grid.costs[cell[0]],
            "gamma": None if kernel.name == "linear" else kernel.gamma,
            "score": None if search.unsolved[cell] else float(search.scores[cell]),
        }

    record = {
        "folds": [None if fold < 0 else fold for fold in search.folds.tolist()],
        "grid": [entry((column, row)) for column, row in np.ndindex(grid.shape)],
        "best": search.best and entry(search.best),
        "scale": settings.scaling.kind,
        "solve_seconds": seconds,
        "choices": choices,
    }
    print(json.dumps(record, allow_nan=False))
    return 0


def _choices(opened: Opened) -> list[str]:
    decades = target_decades(opened.project.data)
    advice = f"C is in the target's units, which are far from order 1: --shift {decades} 0 suits them."
    return [*opened.choices, *([advice] if decades else [])]


def _table(search: Search) -> list[str]:
    grid, best = search.grid, search.best
    rows = [["γ \\ C" if grid.gammas else "C", *(f"{show(cost, 3)} " for cost in grid.costs)]]
    for row in reversed(range(grid.shape[1])):
        cells = ((column, row) for column in range(grid.shape[0]))
        scores = (score_text(search, cell) + ("*" if cell == best else " ") for cell in cells)
        rows.append([show(grid.gammas[row], 3) if grid.gammas else "", *scores])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [" ".join(map(str.rjust, row, widths)).rstrip() for row in rows]


def _verdict(search: Search) -> list[str]:
    if search.best is None:
        return [NO_SCORES]
    lines = [f"* {best_sentence(search)}"]
    if search.unsolved.any():
        lines.append("— No score: a fold did not reach the optimum.")
    if edge := edge_sentence(search):
        lines.append(f"{edge} Move the grid with --shift.")
    return lines
