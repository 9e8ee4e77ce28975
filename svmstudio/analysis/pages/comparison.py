"""The kept models, the pinned one and the present one, scored on the same points."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

from svmstudio.analysis.pages.assessment import Assessment, Part, assess, assess_guess, score_of
from svmstudio.analysis.report_table import ReportCell, ReportTable, ShownNumber
from svmstudio.analysis.score_wording import guess_title, score_cell, score_text, score_title, validation_title
from svmstudio.analysis.wording import SCALING_PHRASES, model_summary
from svmstudio.core.tuning.recipe import LearningMethod, Recipe
from svmstudio.project.kept_models import pinned_recipe
from svmstudio.project.project import Project

RIVAL_TITLES: dict[LearningMethod, str] = {"logistic": "Logistic regression", "lda": "LDA"}


@dataclass(frozen=True)
class Contender:
    """A row of the comparison."""

    recipe: Recipe
    name: str
    is_kept: bool
    is_present: bool


@dataclass(frozen=True, eq=False)
class Comparison:
    assessments: Mapping[Recipe, Assessment]
    guess: Assessment
    progress: float


def contenders(project: Project) -> list[Contender]:
    """Return the kept models, and then the pinned and the present one unless they are kept."""
    view = project.view
    present = Recipe.of(project.settings)
    found = {each.recipe: each.name or recipe_title(each.recipe, project) for each in view.kept}
    kept = set(found)
    if (pinned := pinned_recipe(project)) and pinned != present:
        found.setdefault(pinned, f"Pinned: {recipe_title(pinned, project)}")
    found.setdefault(present, f"Present: {recipe_title(present, project)}")
    return [Contender(recipe, name, recipe in kept, recipe == present) for recipe, name in found.items()]


def recipe_title(recipe: Recipe, project: Project) -> str:
    """Return a model's settings in a few words. Its scaling and its rule are named if they are not the project's."""
    if recipe.method != "svm":
        return RIVAL_TITLES[recipe.method]
    phrases = [model_summary(recipe.settings).replace(" kernel", "", 1)]
    if recipe.scale != project.settings.scaling.kind:
        phrases.append(SCALING_PHRASES[recipe.scale] or "not scaled")
    if project.data.is_multiclass and recipe.settings.multiclass != project.settings.multiclass:
        phrases.append("one-vs-one" if recipe.settings.multiclass == "ovo" else "one-vs-rest")
    return ", ".join(phrases)


def compare(
    project: Project, recipes: list[Recipe], known: Mapping[Recipe, Assessment], cancelled: Callable[[], bool]
) -> Iterator[Comparison]:
    """Assess each model that is not `known` already, and yield all the results so far."""
    waiting = [recipe for recipe in recipes if recipe not in known]
    found = Comparison(dict(known), assess_guess(project), 0.0 if waiting else 1.0)
    yield found
    for index, recipe in enumerate(waiting):
        for assessment in assess(project, recipe, cancelled):
            progress = (index + assessment.progress) / len(waiting)
            found = replace(found, assessments={**found.assessments, recipe: assessment}, progress=progress)
            yield found
        if cancelled():
            return


def part_titles(project: Project) -> dict[Part, str]:
    """Return the parts of the data that can be scored, each with its heading."""
    data = project.data
    validation = project.view.tuning.validation
    titles: dict[Part, str] = {"training": "Training"}
    if data.task != "novelty" or not data.y.all():
        titles["validated"] = validation_title(validation)
    if (data.test & ~validation.rows_of_set(data)).any():
        titles["test"] = "Test"
    return titles


def comparison_table(
    project: Project, rows: list[Contender], comparison: Comparison | None, *, joins_spread: bool = False
) -> ReportTable:
    """Return a row for each model, and one for the constant guess. With `joins_spread`, the SD has no column."""
    score = score_of(project)
    titles = part_titles(project)
    has_own_spread = project.view.tuning.method == "folds" and not joins_spread

    def cells(name: str, found: Assessment | None) -> list[ReportCell]:
        row: list[ReportCell] = [f"{name} (stationary)" if found and found.is_stationary else name]
        for part in titles:
            scored = found.parts.get(part) if found else None
            value, spread = (scored.value, scored.spread) if scored else (math.nan, math.nan)
            row.append(ShownNumber(value, score_text(score, value, spread if joins_spread else math.nan)))
            row += [score_cell(score, spread)] if part == "validated" and has_own_spread else []
        return [*row, found.support if found else None]

    header = ["Model"]
    for part, title in titles.items():
        header += [title, "SD"] if part == "validated" and has_own_spread else [title]
    table = [cells(each.name, comparison.assessments.get(each.recipe) if comparison else None) for each in rows]
    table.append(cells(guess_title(project.data), comparison.guess if comparison else None))
    scaling = SCALING_PHRASES[project.settings.scaling.kind]
    title = ", ".join(filter(None, (f"{score_title(score)} of each model", scaling)))
    return ReportTable(title, [*header, "SVs" if joins_spread else "Support vectors"], table)
