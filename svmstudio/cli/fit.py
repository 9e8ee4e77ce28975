"""`svmstudio fit`: the solution as a short report, or as JSON."""

import argparse
import json
import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from svmstudio.analysis.wording import VERDICT_TITLES, model_summary
from svmstudio.cli.options import Opened, add_model_arguments, opened_from, reading_from
from svmstudio.core.arrays import Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import DataError
from svmstudio.core.fitting import fit
from svmstudio.core.metrics import Confusion, regression_errors
from svmstudio.core.model import Model, Solution, Verdict
from svmstudio.core.numbers import show
from svmstudio.files.phrases import counted, listed
from svmstudio.files.readers.matching import Matched, read_matching

if TYPE_CHECKING:
    from svmstudio.core.exact.solving import ExactSolution

_MOST_LISTED = 12
_SOLUTION_KEYS = {
    "mu": "mu", "f": "f", "intercept": "intercept", "intercept_interval": "intercept_interval", "weights": "weights",
    "margin_width": "width", "dual_objective": "dual_objective", "primal_objective": "primal_objective",
    "kkt_violation": "violation", "n_support": "n_support", "n_bound": "n_bound", "errors": "errors",
    "mu_unique": "mu_unique",
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class _Scored:
    """Rows that were predicted but not fitted. `f` is None where there is no solution."""

    y: Vector
    f: Vector | None


@dataclass(frozen=True, eq=False)
class _Outcome:
    opened: Opened
    model: Model
    scored: dict[str, _Scored]
    exact: "ExactSolution | None"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_arguments(parser)
    add = parser.add_argument_group("output").add_argument
    add("--test", type=Path, metavar="FILE", help="labelled rows to score, read with FILE's columns and classes")
    add("--test-sheet", metavar="SHEET", help="the test file's sheet")
    add("--exact", action="store_true", help="also give the solution in fractions, where it is rational")
    add("--json", action="store_true", help="print one JSON object instead of the report")


def run(args: argparse.Namespace) -> int:
    opened = opened_from(args)
    data, settings = opened.project.data, opened.project.settings
    test = _read_test(args, opened) if args.test else None
    model = fit(data, settings)
    if model.verdict == Verdict.NEEDS_POINTS:
        needed = "points of both classes" if data.task == "classify" else "more points"
        raise DataError(f"{args.file.name}: A fit needs {needed}. Add some, or check the label (--label).")
    solution, scored, exact = model.solution, {}, None
    if data.test.any():
        scored["held_out"] = _Scored(data.y[data.test], solution.f[data.test] if solution else None)
    if test and test.y is not None:
        scored["test"] = _Scored(test.y, test.decision_values(data, solution.function) if solution else None)
        opened = replace(opened, choices=(*opened.choices, *(f"{args.test.name}: {note}" for note in test.notes)))
    if args.exact and solution and model.solved:
        from svmstudio.core.exact.solving import solve_exactly

        exact = solve_exactly(data, settings, solution)
    outcome = _Outcome(opened, model, scored, exact)
    print(json.dumps(_strict(_record(outcome, args.exact))) if args.json else "\n".join(_report(outcome, args.exact)))
    return 0


def _read_test(args: argparse.Namespace, opened: Opened) -> Matched:
    data, reading = opened.project.data, replace(reading_from(args), sheet=args.test_sheet)
    test = read_matching(
        args.test, data, labelled=True, fill=args.missing == "fill", layout=opened.layout, reading=reading
    )
    if test.other_classes and opened.layout and None in (args.positive, args.negative):
        raise DataError(
            f"{args.test.name} has classes that {args.file.name} has not: {test.other_classes}. "
            "Correct them, or leave their rows out by giving --positive and --negative."
        )
    return test


def _record(outcome: _Outcome, with_exact: bool) -> dict[str, Any]:
    data, settings = outcome.opened.project.data, outcome.opened.project.settings
    model, solution, exact = outcome.model, outcome.model.solution, outcome.exact
    given_cost = None if settings.hard_margin or settings.trade_off == "budget" else settings.cost
    record = {
        "status": model.verdict.value,
        "message": model.message,
        "n": len(data),
        "skipped": outcome.opened.skipped,
        "features": data.feature_names,
        "feature_means": data.x.mean(axis=0),
        "classes": data.class_names if data.task == "classify" else None,
        "scale": settings.scaling.kind,
        "kernel": settings.kernel.name,
        "gamma": None if settings.kernel.name == "linear" else settings.kernel.gamma,
        "C": solution.cost if solution else given_cost,
        "y": data.y,
        **{key: getattr(solution, name) if solution else None for key, name in _SOLUTION_KEYS.items()},
        "slack_sum": float(solution.slack.sum()) if solution else None,
        "solve_seconds": model.solve_seconds,
        "choices": outcome.opened.choices,
    }
    for key, rows in outcome.scored.items():
        correct = Confusion.of(rows.y, rows.f).correct if rows.f is not None and data.task == "classify" else None
        record[key] = {"n": len(rows.y), "correct": correct, "f": rows.f}
    if data.test.any():
        record["held_out"] = {**record["held_out"], "rows": np.flatnonzero(data.test) + 1}
    if with_exact:
        record["exact"] = exact and {
            "mu": [str(mu) for mu in exact.mu],
            "weights": exact.weights and [str(weight) for weight in exact.weights],
            "intercept": str(exact.intercept),
        }
    return record


def _strict(value: Any) -> Any:
    """Return the value in plain Python types, with None for what JSON has no number for."""
    if isinstance(value, np.ndarray | np.generic):
        return _strict(value.tolist())
    if isinstance(value, dict):
        return {key: _strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(item) for item in value]
    if isinstance(value, float):
        return value + 0.0 if math.isfinite(value) else None
    return value


def _report(outcome: _Outcome, with_exact: bool) -> list[str]:
    data, model = outcome.opened.project.data, outcome.model
    title = VERDICT_TITLES[model.verdict]
    entries = [
        ("Data", f"{counted(len(data), 'point')}; {counted(data.p, 'feature')}: {listed(data.feature_names)}"),
        ("Model", model_summary(data, outcome.opened.project.settings)),
    ]
    if model.solution:
        entries += _solution_entries(data, model.solution, outcome.exact)
    entries += [(key.replace("_", " ").capitalize(), _score_text(data, rows)) for key, rows in outcome.scored.items()]
    if with_exact and not outcome.exact:
        entries.append(("Fractions", "none: they need a small, solved problem with a linear or polynomial kernel"))
    lines = [f"{title}. {model.message}", "", *(f"{name:<17}{text}" for name, text in entries)]
    if model.solution:
        lines += ["", *_support_table(data, model.solution, outcome.exact)]
        lines += [f"\n{note.text}" for note in model.solution.notes]
    return [*lines, "", "Choices made", *(f"  {choice}" for choice in outcome.opened.choices)]


def _solution_entries(data: Dataset, solution: Solution, exact: "ExactSolution | None") -> list[tuple[str, str]]:
    entries = [("C", show(solution.cost, 6))] if solution.function.settings.trade_off == "budget" else []
    if solution.weights is not None:
        weights = map(str, exact.weights) if exact and exact.weights else (show(w, 6) for w in solution.weights)
        entries.append(("β", f"({listed(weights, _MOST_LISTED)})"))
    low, high = (show(end, 6) for end in solution.intercept_interval)
    interval = f", or anything from {low} to {high}" if low != high else ""
    wrong = "misclassified" if data.task == "classify" else "outside the tube"
    return [
        *entries,
        ("β₀", f"{exact.intercept if exact else show(solution.intercept, 6)}{interval}"),
        *([("Margin width", show(solution.width, 6))] if data.task == "classify" else []),
        ("Objectives", f"primal {show(solution.primal_objective, 8)}, dual {show(solution.dual_objective, 8)}"),
        ("KKT violation", show(solution.violation, 2)),
        ("Support vectors", f"{solution.n_support:,}, with {solution.n_bound:,} at the bound"),
        ("Training", f"{solution.errors:,} of {len(data.training):,} {wrong}, Σξ = {show(solution.slack.sum(), 6)}"),
    ]


def _score_text(data: Dataset, rows: _Scored) -> str:
    if rows.f is None:
        return "not scored, as there is no solution"
    if data.task == "regress" and (errors := regression_errors(rows.y, rows.f)):
        return f"RMSE {show(errors.root_mean_squared)}, R² {show(errors.r_squared)} on {counted(errors.count, 'row')}"
    confusion = Confusion.of(rows.y, rows.f)
    return f"{confusion.correct:,} of {confusion.total:,} correct ({confusion.accuracy:.1%})"


def _support_table(data: Dataset, solution: Solution, exact: "ExactSolution | None") -> list[str]:
    rows = np.flatnonzero(solution.mu)
    if not 0 < len(rows) <= _MOST_LISTED:
        return ["Use --json for every point's μ and f."]
    cells = [
        (data.ids[i], show(data.y[i]), str(exact.mu[i]) if exact else show(solution.mu[i], 6), show(solution.f[i], 6))
        for i in rows
    ]
    return ["{:>7} {:>10} {:>14} {:>12}".format(*row) for row in [("Point", "y", "μ", "f"), *cells]]
