"""The option --probabilities, and what `svmstudio fit` then prints."""

import argparse
from dataclasses import replace
from typing import Any

from svmstudio.analysis.probabilities import calibration_text, calibration_warning, threshold_text
from svmstudio.analysis.probability_analyst import calibrated_rows
from svmstudio.cli.fit_result import FitResult
from svmstudio.cli.progress import terminal_progress
from svmstudio.core.arrays import Matrix, Vector
from svmstudio.core.calibration import Threshold
from svmstudio.core.errors import SettingError, StudioError
from svmstudio.core.numbers import show, show_fixed
from svmstudio.core.reliability import reliability
from svmstudio.project.project import Project
from svmstudio.project.view import Probabilities


def add_probabilities_option(group: argparse._ActionsContainer, effect: str) -> None:
    group.add_argument(
        "--probabilities", action="store_true", help=f"{effect}, by Platt's sigmoid on cross-validated f"
    )


def with_probabilities_option(project: Project, args: argparse.Namespace) -> Project:
    if args.probabilities and project.data.task != "classify":
        raise SettingError("--probabilities is for classes. Regression and novelty detection have none.")
    if args.probabilities and not project.view.probabilities:
        return project.with_view(probabilities=Probabilities())
    return project


def with_calibration(result: FitResult) -> FitResult:
    """Return the result with a calibrated model, or with a line on why it has none. A project's threshold is used."""
    from svmstudio.core.calibrating import calibrated

    project = result.opened.project
    if not result.model.solved:
        return _with_choice(result, "There are no probabilities, because the model is not solved.")
    try:
        with terminal_progress("Calibrating"):
            model = calibrated(result.model, project.data, project.settings)
    except StudioError as error:
        return _with_choice(result, str(error))
    assert model.calibration is not None
    result = replace(result, model=model)
    if warning := calibration_warning(model.calibration):
        result = _with_choice(result, warning)
    if not project.threshold:
        return result
    threshold = Threshold(model.calibration.sigmoids[0], project.threshold)
    scored = {
        key: rows if rows.f is None else replace(rows, predicted=threshold.classes(rows.f))
        for key, rows in result.scored.items()
    }
    choice = f"Test rows are scored at the project's threshold: {threshold_text(threshold.level)}."
    return _with_choice(replace(result, scored=scored), choice)


def probability_entries(result: FitResult) -> list[tuple[str, str]]:
    """Return the report's lines, each with its name."""
    calibration = result.model.calibration
    if not calibration:
        return [("Calibration", "none: see below")] if result.opened.project.has_probabilities else []
    entries = [("Calibration", f"{calibration_text(calibration)}, from {calibration.folds} folds")]
    if calibration.class_count == 2:
        entries.append(("", f"A = {show(calibration.sigmoids[0].a, 6)}, B = {show(calibration.sigmoids[0].b, 6)}"))
    validated = calibration.probabilities(calibration.validation_f)
    found = {"cross-validated": reliability(validated, result.opened.project.data.training.y)}
    for key, rows in result.scored.items():
        if rows.f is not None and len(rows.y):
            found[key.replace("_", " ")] = reliability(calibration.probabilities(rows.f), rows.y)
    scores = (f"{show_fixed(each.brier_score)} {name}" for name, each in found.items())
    return [*entries, ("Brier score", ", ".join(scores)), ("", "Use --json for every row's probabilities.")]


def add_probability_keys(record: dict[str, Any], result: FitResult) -> None:
    """Add the keys to the JSON record of a fit. They are null where there is no calibration."""
    project = result.opened.project
    calibration = result.model.calibration

    def probabilities(f: Vector | None) -> Matrix | None:
        return calibration.probabilities(f) if calibration and f is not None else None

    record["calibration"] = None
    record["probabilities"] = None
    if calibration:
        sigmoids = [{"A": sigmoid.a, "B": sigmoid.b} for sigmoid in calibration.sigmoids]
        record["calibration"] = {"folds": calibration.folds, "sigmoids": sigmoids, "threshold": project.threshold}
        record["probabilities"] = calibrated_rows(project, result.model, calibration).probabilities
    for key, rows in result.scored.items():
        record[key]["probabilities"] = probabilities(rows.f)


def _with_choice(result: FitResult, sentence: str) -> FitResult:
    return replace(result, opened=replace(result.opened, choices=(*result.opened.choices, sentence)))
