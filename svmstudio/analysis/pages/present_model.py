"""The Tuning page's scores and learning curve of the model on the canvas, and what is said about them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from svmstudio.analysis.pages.assessment import Assessment, PartScore, assess, assess_guess
from svmstudio.analysis.report_table import ReportCell, ReportTable, ShownNumber
from svmstudio.analysis.score_wording import guess_title, score_cell, score_title, validation_title
from svmstudio.core.dataset import Dataset
from svmstudio.core.numbers import show
from svmstudio.core.phrases import counted
from svmstudio.core.tuning.grid import spread_of
from svmstudio.core.tuning.learning_curve import LearningCurve, learning_curve
from svmstudio.core.tuning.recipe import Recipe
from svmstudio.project.notation import Notation, in_notation
from svmstudio.project.project import Project


@dataclass(frozen=True, eq=False)
class PresentScores:
    data: Dataset
    model: Assessment
    guess: Assessment

    @property
    def progress(self) -> float:
        return self.model.progress

    @property
    def lines(self) -> list[tuple[str, PartScore]]:
        """The scores to set side by side, each with its name."""
        model = self.model
        named = (
            ("Training", model.parts.get("training")),
            (validation_title(model.validation), model.parts.get("validated")),
            (guess_title(self.data), self.guess.parts.get("validated")),
        )
        return [(name, part) for name, part in named if part]

    @property
    def bound(self) -> int | None:
        """The most errors that leave-one-out can make while all else is held fixed: the support vectors."""
        model = self.model
        applies = model.validation.method == "loo" and self.data.task == "classify" and not model.is_stationary
        return model.support if applies and "validated" in model.parts else None


def score_present(project: Project, cancelled: Callable[[], bool]) -> Iterator[PresentScores]:
    guess = assess_guess(project)
    for found in assess(project, Recipe.of(project.settings), cancelled):
        yield PresentScores(project.data, found, guess)


def present_curve(project: Project, cancelled: Callable[[], bool]) -> Iterator[LearningCurve]:
    return learning_curve(project.data, project.settings, project.view.tuning.validation, cancelled)


def present_sentences(scores: PresentScores, notation: Notation) -> list[str]:
    """Return what the chart does not show: the errors, the bound, the refits and the capacity."""
    model = scores.model
    if "validated" not in model.parts:
        return [model.failure] if model.failure else []
    count = model.scored_count
    sentences = []
    if scores.data.task != "regress":
        where = "in the validation set" if model.validation.method == "set" else "when they are left out"
        errors = len(model.wrong)
        sentences.append(f"Misclassified {where}: {errors:,} of {counted(count, 'point')} ({errors / count:.1%}).")
    if (bound := scores.bound) is not None:
        sentences.append(
            f"The leave-one-out bound is the number of support vectors: {bound:,} of {count:,} ({bound / count:.1%})."
        )
    if model.validation.method == "loo":
        sentences.append(_refit_sentence(model))
    if model.squared_norm is not None and model.squared_radius is not None:
        factors = f"{show(model.squared_radius, 3)} × {show(model.squared_norm, 3)}"
        sentences.append(
            f"R²‖β‖² = {factors} = {show(model.squared_radius * model.squared_norm, 3)}, where R is the radius of the "
            "smallest ball round the points in the feature space. With a hard margin, it measures capacity."
        )
    if model.is_stationary:
        sentences.append("The kernel is indefinite, so each fit is stationary and not proved optimal.")
    return [in_notation(sentence, notation) for sentence in sentences]


def _refit_sentence(model: Assessment) -> str:
    if model.refitted <= (model.support or 0) and model.refitted < model.scored_count:
        return f"Only {counted(model.refitted, 'refit')}: leaving out a point with μ = 0 changes nothing."
    if model.refitted == model.support:
        return "Every point is a support vector, so each was refitted."
    return (
        f"{counted(model.refitted, 'refit')}: here even a point with μ = 0 can matter, through the scaling, the "
        "weights, ν or β₀. The bound takes those as fixed."
    )


def present_table(scores: PresentScores) -> ReportTable:
    model = scores.model
    score = model.score
    rows: list[list[ReportCell]] = []
    for name, part in scores.lines:
        rows.append([name, score_cell(score, part.value)])
        if len(part.folds) > 1:
            rows.append(["SD over the folds", score_cell(score, part.spread)])
            rows += [[f"Fold {number}", score_cell(score, value)] for number, value in enumerate(part.folds, 1)]
    rows.append(["Support vectors", model.support])
    if (bound := scores.bound) is not None:
        for name, count in (("Leave-one-out error rate", len(model.wrong)), ("Leave-one-out bound", bound)):
            rows.append([name, ShownNumber(count / model.scored_count, f"{count / model.scored_count:.1%}")])
    if model.squared_norm is not None and model.squared_radius is not None:
        rows += [["R²", model.squared_radius], ["R² × squared norm", model.squared_radius * model.squared_norm]]
    if model.wrong:
        rows.append(["Misclassified points", ", ".join(map(str, model.wrong))])
    return ReportTable(score_title(score), ["", "Value"], rows)


def curve_table(curve: LearningCurve) -> ReportTable:
    has_spread = curve.validation.method == "folds"
    rows = []
    for place, size in enumerate(curve.sizes.tolist()):
        row: list[ReportCell] = [size]
        for folds in (curve.training[place], curve.validated[place]):
            values = [float(np.mean(folds)), spread_of(folds)][: 1 + has_spread]
            row += [score_cell(curve.score, value) for value in values]
        rows.append([*row, score_cell(curve.score, curve.baseline)])
    spread = ["SD"] if has_spread else []
    header = ["Training points", "Training", *spread, validation_title(curve.validation), *spread, "Constant guess"]
    return ReportTable(f"Learning curve of the {curve.score.name}", header, rows)
