"""What `figure`, `show` and `save` are given: an estimator, a loaded project, or that project's model."""

from dataclasses import replace
from typing import Any, TypeAlias

from svmstudio.api.fitted_model import FittedModel
from svmstudio.api.projects import StudioProject
from svmstudio.core.model import Model
from svmstudio.files.readers.table import column_names
from svmstudio.project.project import Project, opening_view

AnyModel: TypeAlias = Any
"""A fitted estimator, perhaps in a pipeline or a search, or a project from `load`, or its `model`."""


def project_of(subject: AnyModel) -> Project:
    """Return the project, without fitting anything."""
    return subject._project if isinstance(subject, StudioProject) else project_and_model(subject)[0]


def project_and_model(subject: AnyModel, *, allows_transformed: bool = False) -> tuple[Project, Model]:
    if isinstance(subject, StudioProject):
        subject = subject.model
    if isinstance(subject, FittedModel):
        return subject._project, subject._model
    # Imported here, since a project needs no scikit-learn.
    from svmstudio.api.estimators.wrappers import fit_inside

    model, data, settings = fit_inside(subject, allows_transformed=allows_transformed)
    if data.target_name in data.feature_names:
        # A data frame's features may well be x and y.
        data = replace(data, target_name=column_names([*data.feature_names, "target"])[-1])
    return Project(data, settings, opening_view(data)), model


def check_unweighted(project: Project, remedy: str) -> None:
    """Refuse a model whose rows have weights of their own, which a project cannot hold."""
    if project.data.weights is not None:
        raise ValueError(f"A project has no sample weights, so it would hold another model than this one. {remedy}")
