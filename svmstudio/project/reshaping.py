"""The edit that gives a project's points another label, other features or other classes."""

from contextlib import suppress
from dataclasses import replace

from svmstudio.core.dataset import Dataset
from svmstudio.core.defaults import for_other_features, formulation_after_split, learnt_from_training, with_kernel
from svmstudio.core.errors import SettingError
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.settings import Settings
from svmstudio.project.kept_models import with_weights_by_name
from svmstudio.project.project import Project


def with_other_columns(project: Project, data: Dataset) -> Project:
    """Return the project with this data, and with as much of its model and its view as still suits."""
    old = project.data
    fresh = Project.opening(data)
    view = project.view.with_kept_renumbered(old, data)
    has_same_label = (data.task, data.target_name, data.class_names) == (old.task, old.target_name, old.class_names)
    if not has_same_label:
        view = replace(view, machine=None, class_looks=(), pinned=None, candidates=(), truth=None, window=None)
        view = view.with_kept_changed(lambda each: with_weights_by_name(each, old, data))
    if data.feature_names != old.feature_names or data.task != old.task:
        layers = view.layers | (fresh.view.layers - type(view)().layers)
        view = replace(view.for_other_features(), projection=fresh.view.projection, layers=layers)
    if data.bag and not old.bag:
        view = replace(view, page=fresh.view.page)
    settings = fresh.settings
    # A preset map may not suit so many features, and what suits numbers does not suit words.
    with suppress(SettingError):
        kept = _kept_settings(project, data, fresh.settings, has_same_label)
        kept.check_suits(data)
        settings = kept if bool(data.bag) == bool(old.bag) else fresh.settings
    return replace(project, data=data, settings=settings, view=view).with_data(data)


def _kept_settings(project: Project, data: Dataset, fresh: Settings, has_same_label: bool) -> Settings:
    settings = for_other_features(project.settings, project.data, data)
    if data.task != project.data.task:
        formulation = fresh.formulation
    else:
        formulation = formulation_after_split(settings.formulation, project.data, data)
    if isinstance(formulation, CSVC) and not has_same_label:
        formulation = formulation.with_values(class_weights=CSVC.class_weights)
    settings = learnt_from_training(data, replace(settings, formulation=formulation))[1]
    becomes_novelty = data.task == "novelty" != project.data.task
    return with_kernel(settings, RBF, data) if becomes_novelty and not settings.kernel.is_local else settings
