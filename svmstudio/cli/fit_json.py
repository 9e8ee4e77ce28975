"""The result of `svmstudio fit` as one object of strict JSON."""

import json
import math
from typing import Any

import numpy as np

from svmstudio.analysis.class_wording import model_sentence
from svmstudio.analysis.pages.testing import repeat_sentence
from svmstudio.cli.fit_result import FitResult, UnfittedRows
from svmstudio.cli.probabilities import add_probability_keys
from svmstudio.core.dataset import Dataset
from svmstudio.core.feature_names import NumberedNames
from svmstudio.core.formulations.epsilon_svr import EPSILON
from svmstudio.core.formulations.nu import NU
from svmstudio.core.validity.mercer import MOST_POINTS, definiteness

# Each JSON key, with the attribute of the Solution that it holds.
_SOLUTION_KEYS = {
    "mu": "mu", "f": "f", "intercept": "intercept", "intercept_interval": "intercept_interval", "weights": "weights",
    "margin_width": "width", "dual_objective": "dual_objective", "primal_objective": "primal_objective",
    "kkt_violation": "violation", "n_support": "n_support", "n_bound": "n_bound", "errors": "errors",
    "mu_unique": "mu_unique",
}  # fmt: skip


def json_text(result: FitResult) -> str:
    record = _record(result)
    if result.opened.project.has_probabilities:
        add_probability_keys(record, result)
    return strict_json(record)


def strict_json(record: dict[str, Any]) -> str:
    return json.dumps(_plain(record))


def _record(result: FitResult, *, with_eigenvalue: bool = True) -> dict[str, Any]:
    data = result.opened.project.data
    settings = result.opened.project.settings
    kernel_matrix = definiteness(data, settings, with_eigenvalue=with_eigenvalue)
    machine = result.model.worst
    solution = None if data.is_multiclass else machine.solution
    in_effect = settings.formulation.values | (solution.cost_form.values if solution else {})
    record: dict[str, Any] = {
        "status": machine.verdict.value,
        "message": model_sentence(result.model, data),
        "n": len(data),
        "skipped": result.opened.skipped,
        "features": data.shown_names,
        "feature_means": data.x.mean(axis=0),
        "classes": data.class_names if data.task == "classify" else None,
        "scale": settings.scaling.kind,
        "kernel": settings.kernel.name,
        **({"kernel_formula": settings.kernel.formula} if settings.kernel.formula else {}),
        "gamma": settings.gamma,
        "definite": kernel_matrix.is_definite,
        "least_eigenvalue": kernel_matrix.least_eigenvalue,
        "C": solution.cost if solution else settings.formulation.stated_cost,
        "epsilon": in_effect.get(EPSILON.name),
        "nu": in_effect.get(NU.name),
        "y": data.y if data.is_multiclass else data.targets,
        **{key: getattr(solution, name) if solution else None for key, name in _SOLUTION_KEYS.items()},
        "slack_sum": float(solution.slack.sum()) if solution else None,
        "solve_seconds": result.model.solve_seconds,
        "choices": result.opened.choices,
    }
    for key, rows in result.scored.items():
        record[key] = _scored_record(rows, data)
        if rows.repeated:
            record[key]["repeated"] = rows.repeated
            record["choices"] += (repeat_sentence(rows.repeated, len(rows.y)),)
    if "held_out" in record:
        record["held_out"]["rows"] = np.flatnonzero(data.test) + 1
    if result.wants_exact:
        record["exact"] = _exact_record(result)
    return record | _machines_record(result) if data.is_multiclass else record


def _machines_record(result: FitResult) -> dict[str, Any]:
    """Return the keys that several classes add or change."""
    # The eigenvalues of all the machines together may take as long as those of one large matrix.
    is_quick = sum(each.opened.project.data.training_count**2 for each in result.of_each_machine) <= MOST_POINTS**2
    machines: list[dict[str, Any]] = [
        _record(each, with_eigenvalue=is_quick) | {"rows": None if machine.rows is None else machine.rows + 1}
        for each, machine in zip(result.of_each_machine, result.model.machines, strict=True)
    ]
    return {
        "multiclass": result.opened.project.settings.multiclass,
        "errors": result.voting_errors,
        "n_support": result.support_count,
        "kkt_violation": max(each["kkt_violation"] for each in machines) if result.model.solved else None,
        "machines": machines,
    }


def _scored_record(rows: UnfittedRows, data: Dataset) -> dict[str, Any]:
    is_scored = data.task != "regress" and rows.has_labels
    record: dict[str, Any] = {"n": len(rows.y), "correct": rows.correct if is_scored else None, "f": rows.f}
    if data.is_multiclass:
        record["predicted"] = None if rows.predicted is None else np.array(data.class_names)[rows.predicted]
    if data.task == "novelty":
        record["novel"] = None if rows.predicted is None else np.count_nonzero(rows.predicted == 0)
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
    if isinstance(value, np.ndarray) and value.dtype.kind == "f" and np.isfinite(value).all():
        return (value + 0.0).tolist()
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist())
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | NumberedNames):
        return [_plain(item) for item in value]
    if isinstance(value, float):
        return value + 0.0 if math.isfinite(value) else None
    return value
