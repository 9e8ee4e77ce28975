"""The edits of the models that are kept for comparison."""

from collections.abc import Sequence
from dataclasses import replace

from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import SettingError
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.settings import Settings
from svmstudio.core.tuning.recipe import Recipe
from svmstudio.project.project import Project
from svmstudio.project.view import KeptModel, PinnedModel


def is_kept(project: Project, recipe: Recipe) -> bool:
    return any(each.recipe == recipe for each in project.view.kept)


def keeping(project: Project, recipe: Recipe, name: str = "") -> Project:
    """Return the project with this model among the kept ones. One that is there already takes the name."""
    model = KeptModel(recipe, " ".join(name.split()))
    kept = project.view.kept
    if model.name and any(each.name == model.name and each.recipe != recipe for each in kept):
        raise SettingError(f"Another model is called “{model.name}”.")
    if is_kept(project, recipe):
        return project.with_view(kept=tuple(model if each.recipe == recipe else each for each in kept))
    return project.with_view(kept=(*kept, model))


def without_model(project: Project, recipe: Recipe) -> Project:
    return project.with_view(kept=tuple(each for each in project.view.kept if each.recipe != recipe))


def with_weights_following(settings: Settings, old_indices: Sequence[int | None]) -> Settings:
    """Return the settings in which each class has the weight of its old index. A new class has None, and weighs 1."""
    if not isinstance(settings.formulation, CSVC):
        return settings
    old: dict[int | None, float] = dict(enumerate(settings.formulation.class_weights))
    weights = tuple(old.get(index, 1.0) for index in old_indices)
    return settings.with_formulation_values(class_weights=CSVC.class_weights if set(weights) == {1} else weights)


def with_weights_by_name(settings: Settings, before: Dataset, after: Dataset) -> Settings:
    """Return the settings in which each class keeps its weight. Under wholly other names, one stays with its sign."""
    names = before.class_names
    old_indices = [names.index(name) if name in names else None for name in after.class_names]
    if after.task != "classify" or names == after.class_names or set(old_indices) == {None}:
        return settings
    return with_weights_following(settings, old_indices)


def pinned_recipe(project: Project) -> Recipe | None:
    """Return the pinned model as one for the present classes, which may have changed since it was pinned."""
    pinned = project.view.pinned
    return Recipe.of(with_weights_by_name(pinned.settings, pinned.data, project.data)) if pinned else None


def using(project: Project, recipe: Recipe) -> Project:
    """Return the project with this SVM as its model."""
    return replace(project, settings=_settings(project, recipe))


def is_pinned(project: Project, recipe: Recipe) -> bool:
    """Return whether the model's boundary is on the canvas for comparison. Logistic regression and LDA are layers."""
    return pinned_recipe(project) == recipe if recipe.method == "svm" else recipe.method in project.view.layers


def with_pin_toggled(project: Project, recipe: Recipe) -> Project:
    was_pinned = is_pinned(project, recipe)
    if recipe.method != "svm":
        return project.with_layer(recipe.method, not was_pinned)
    return project.with_view(pinned=None if was_pinned else PinnedModel(project.data, _settings(project, recipe)))


def _settings(project: Project, recipe: Recipe) -> Settings:
    return recipe.settings_for(project.data, project.settings.scaling)
