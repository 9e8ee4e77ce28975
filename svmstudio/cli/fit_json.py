"""The result of `svmstudio fit` as one object of strict JSON."""

import json
import math
from typing import Any

import numpy as np

from svmstudio.analysis.messages import verdict_sentence
from svmstudio.analysis.pages.testing import repeat_sentence
from svmstudio.cli.fit_result import FitResult
from svmstudio.core.metrics import Confusion

# Each JSON key, with the attribute of the Solution that it holds.
_SOLUTION_KEYS = {
    "mu": "mu", "f": "f", "intercept": "intercept", "intercept_interval": "intercept_interval", "weights": "weights",
    "margin_width": "width", "dual_objective": "dual_objective", "primal_objective": "primal_objective",
    "kkt_violation": "violation", "n_support": "n_support", "n_bound": "n_bound", "errors": "errors",
    "mu_unique": "mu_unique",
}  # fmt: skip


def json_text(result: FitResult) -> str:
    return json.dumps(_plain(_record(result)))


def _record(result: FitResult) -> dict[str, Any]:
    data = result.opened.project.data
    settings = result.opened.project.settings
    machine = result.machine
    solution = machine.solution
    record: dict[str, Any] = {
        "status": machine.verdict.value,
        "message": verdict_sentence(machine),
        "n": len(data),
        "skipped": result.opened.skipped,
        "features": data.feature_names,
        "feature_means": data.x.mean(axis=0),
        "classes": data.class_names if data.task == "classify" else None,
        "scale": settings.scaling.kind,
        "kernel": settings.kernel.name,
        "gamma": settings.gamma,
        "C": solution.cost if solution else settings.formulation.stated_cost,
        "y": data.targets,
        **{key: getattr(solution, name) if solution else None for key, name in _SOLUTION_KEYS.items()},
        "slack_sum": float(solution.slack.sum()) if solution else None,
        "solve_seconds": machine.solve_seconds,
        "choices": result.opened.choices,
    }
    for key, rows in result.scored.items():
        correct = Confusion.of(rows.targets, rows.f).correct if rows.f is not None and data.task == "classify" else None
        record[key] = {"n": len(rows.targets), "correct": correct, "f": rows.f}
        if rows.repeated:
            record[key]["repeated"] = rows.repeated
            record["choices"] += (repeat_sentence(rows.repeated, len(rows.targets)),)
    if data.test.any():
        record["held_out"]["rows"] = np.flatnonzero(data.test) + 1
    if result.wants_exact:
        record["exact"] = _exact_record(result)
    return record


def _exact_record(result: FitResult) -> dict[str, Any] | None:
    exact = result.exact
    if exact is None:
        return None
    return {
        "mu": [str(mu) for mu in exact.mu],
        "weights": None if exact.weights is None else [str(weight) for weight in exact.weights],
        "intercept": str(exact.intercept),
    }


def _plain(value: Any) -> Any:
    """Return the value in plain Python types, with 0 for −0, and None for what JSON has no number for."""
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist())
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float):
        return value + 0.0 if math.isfinite(value) else None
    return value
