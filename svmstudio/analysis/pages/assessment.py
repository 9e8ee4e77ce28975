"""One model's training, cross-validated and test scores, beside those of a constant guess."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from svmstudio.analysis.class_wording import model_sentence
from svmstudio.analysis.pages.testing import corners_of
from svmstudio.core.arrays import Mask, Matrix
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import DataError, StudioError
from svmstudio.core.findings import Verdict
from svmstudio.core.model import Model
from svmstudio.core.settings import Settings
from svmstudio.core.tuning.grid import Grid, spread_of
from svmstudio.core.tuning.recipe import Recipe
from svmstudio.core.tuning.scores import SHARE_FLAGGED, RowPredictions, Score, score_for
from svmstudio.core.tuning.time_limit import TimeLimit
from svmstudio.core.tuning.validation import Folds, Validation
from svmstudio.project.project import Project

Part = Literal["training", "validated", "test"]
# The mean of several classes' ROC curves is taken at this many false positive rates.
MEAN_CURVE_POINTS = 401


@dataclass(frozen=True, eq=False)
class PartScore:
    """A score on some rows."""

    folds: tuple[float, ...]
    """Each fold's score. There is just one unless the rows were scored by k folds."""
    curve: Matrix | None = None
    """The corners of the ROC curve of all the rows together. Of several classes, it is the mean of their curves."""
    area: float = math.nan

    @property
    def value(self) -> float:
        return float(np.mean(self.folds))

    @property
    def spread(self) -> float:
        return spread_of(np.array(self.folds))


@dataclass(frozen=True, eq=False)
class Assessment:
    score: Score
    validation: Validation
    parts: dict[Part, PartScore] = field(default_factory=dict)
    support: int | None = None
    """How many points are a support vector of any machine."""
    is_stationary: bool = False
    failure: str = ""
    """Why a part is missing. It may hold the names of classes."""
    scored_count: int = 0
    """How many rows were left out, in turn or as the validation set."""
    wrong: tuple[int, ...] = ()
    """The numbers of the points that were misclassified while they were left out."""
    refitted: int = 0
    """How many points leave-one-out fitted a model without."""
    squared_norm: float | None = None
    squared_radius: float | None = None
    """That of the smallest ball round the training points. It comes with leave-one-out of two classes."""
    progress: float = 0.0


def score_of(project: Project) -> Score:
    data = project.data
    is_unlabelled = data.task == "novelty" and data.y.all()
    return SHARE_FLAGGED if is_unlabelled else score_for(data.task, project.view.tuning.score)


def assess_guess(project: Project) -> Assessment:
    """Return the scores of always guessing the commonest class, or the mean."""
    found = _with_split_scores(project, RowPredictions.guessed(project.data))
    try:
        baseline = Folds(project.data, project.settings, found.validation).baseline
    except StudioError:
        return replace(found, progress=1)
    return replace(found, parts=found.parts | {"validated": PartScore((baseline,))}, progress=1)


def assess(project: Project, recipe: Recipe, cancelled: Callable[[], bool]) -> Iterator[Assessment]:
    """Yield the model's assessment as it fills. Unless it is cancelled, the last one is complete."""
    steps = _svm_steps if recipe.method == "svm" else _rival_steps
    found = Assessment(score_of(project), project.view.tuning.validation)
    try:
        for step in steps(project, recipe, cancelled):
            found = step
            yield found
    except StudioError as error:
        found = replace(found, failure=str(error))
    if not cancelled():
        yield replace(found, progress=1)


def _svm_steps(project: Project, recipe: Recipe, cancelled: Callable[[], bool]) -> Iterator[Assessment]:
    from svmstudio.core.fitting import Fitter
    from svmstudio.core.tuning.capacity import squared_radius
    from svmstudio.core.tuning.fold_fits import FoldFits

    data = project.data
    settings = recipe.settings_for(data, project.settings.scaling)
    # With several classes, each point is in about as many machines as there are classes.
    time_limit = TimeLimit(len(data) * (len(data.class_names) - 1), cancelled)
    model = Fitter().fit(data, settings, should_stop=time_limit)
    if not model.solved:
        if model.worst.can_resume:
            raise DataError("It took too long, and was given up.")
        raise DataError(model_sentence(model, data, project.view.notation))
    found = _with_split_scores(project, _model_predictions(model, data))
    found = replace(found, support=model.support_count, is_stationary=model.verdict is Verdict.STATIONARY)
    yield found
    folds = Folds(data, settings, found.validation)
    fits = FoldFits(folds, Grid(), cancelled)
    by_part: dict[int, RowPredictions] = {}
    for result in fits.results():
        if result and not result.predictions:
            raise DataError("Without some of the points it has no solution that passes the KKT check.")
        if result and result.predictions:
            by_part[result.part] = result.predictions
        yield replace(found, progress=0.99 * fits.progress)
    if cancelled():
        return
    predictions = [by_part[part] for part in sorted(by_part)]
    found = replace(_with_validated(found, folds, predictions), refitted=fits.refitted)
    solution = model.worst.solution
    is_one_machine = data.task == "classify" and len(model.machines) == 1
    if folds.method == "loo" and is_one_machine and solution and solution.norm is not None:
        time_limit.renew()
        found = replace(found, squared_norm=solution.norm**2, squared_radius=squared_radius(data, settings, time_limit))
    yield found


def _rival_steps(project: Project, recipe: Recipe, cancelled: Callable[[], bool]) -> Iterator[Assessment]:
    from svmstudio.core.tuning.rivals import rival_folds, rival_predictions

    found = _with_split_scores(project, rival_predictions(recipe.method, project.data, cancelled))
    yield found
    folds = Folds(project.data, Settings(), found.validation)
    predictions = []
    for fold_predictions in rival_folds(recipe.method, folds, cancelled):
        if cancelled():
            return
        predictions.append(fold_predictions)
        yield replace(found, progress=0.99 * len(predictions) / folds.count)
    yield _with_validated(found, folds, [RowPredictions.joined(predictions)] if folds.method == "loo" else predictions)


def _model_predictions(model: Model, data: Dataset) -> RowPredictions:
    solution = model.worst.solution
    if solution and not model.class_count:
        return RowPredictions.of(data, solution.f[:, None])
    return RowPredictions.of(data, model.decision_function(data.x), model.sides)


def _with_split_scores(project: Project, predictions: RowPredictions) -> Assessment:
    """Return an assessment with the training and the test score. A validation set is no part of the test rows."""
    data = project.data
    score = score_of(project)
    validation = project.view.tuning.validation
    rows: dict[Part, Mask] = {"training": ~data.test, "test": data.test & ~validation.rows_of_set(data)}
    parts = {part: _part_score(score, [predictions.taking(own)]) for part, own in rows.items() if own.any()}
    return Assessment(score, validation, parts)


def _with_validated(found: Assessment, folds: Folds, predictions: list[RowPredictions]) -> Assessment:
    """Return the assessment with the predictions of each of the `scored_parts`."""
    ids = np.concatenate([folds.data.ids[rows] for rows in folds.scored_parts()])
    joined = RowPredictions.joined(predictions)
    wrong = () if joined.task == "regress" else tuple(np.sort(ids[joined.actual != joined.predicted]).tolist())
    parts: dict[Part, PartScore] = {**found.parts, "validated": _part_score(found.score, predictions)}
    return replace(found, parts=parts, wrong=wrong, scored_count=len(ids))


def _part_score(score: Score, folds: list[RowPredictions]) -> PartScore:
    scores = tuple(map(score.of, folds))
    curves = RowPredictions.joined(folds).curves()
    if len(curves) < 2:
        return PartScore(scores, corners_of(curves[0]), curves[0].area) if curves else PartScore(scores)
    across = np.linspace(0, 1, MEAN_CURVE_POINTS)
    up = np.mean([np.interp(across, each.false_positive_rates, each.true_positive_rates) for each in curves], axis=0)
    corners = np.vstack([(0, 0), np.column_stack([across, up])])
    return PartScore(scores, corners, float(np.mean([each.area for each in curves])))
