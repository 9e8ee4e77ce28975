"""The fit inside an estimator, a search or a pipeline. A pipeline's scaler becomes the model's own scaling."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import svmstudio
from svmstudio.api.errors import warn_caller
from svmstudio.api.estimators.base import CoreFit, SupportVectorEstimator, core_fit
from svmstudio.core import features
from svmstudio.core.dataset import Dataset
from svmstudio.core.long_vector import frozen_vector
from svmstudio.core.model import Machine
from svmstudio.core.scaling import Scaling
from svmstudio.core.settings import Settings
from svmstudio.files.readers.table import column_names


def fit_inside(estimator: Any, *, allows_transformed: bool = False) -> CoreFit:
    """Return the fit in the units that the estimator was given. Raise a TypeError or a ValueError if there is none.

    With `allows_transformed`, a pipeline whose steps are no scaling of ours gives the fit in the features they make.
    """
    if hasattr(estimator, "best_estimator_"):
        return fit_inside(estimator.best_estimator_, allows_transformed=allows_transformed)
    if isinstance(estimator, Pipeline):
        return _fit_of_pipeline(estimator, allows_transformed)
    if not isinstance(estimator, SupportVectorEstimator):
        kind = type(estimator)
        is_replaced = kind.__module__.startswith("sklearn.") and kind.__name__ in svmstudio.__all__
        advice = f" That is scikit-learn's: import {kind.__name__} from svmstudio." if is_replaced else ""
        raise TypeError(
            f"This needs a fitted estimator of SVM Studio, or a project from load(), but got {kind.__name__}.{advice}"
        )
    fit = core_fit(estimator)
    if not fit.has_points:
        raise ValueError(
            "With a precomputed or callable kernel, the model has neither points nor a formula. "
            'Give the kernel by its name, or as a formula such as "(1 + dot(x, z))^2".'
        )
    if getattr(estimator, "break_ties", False) and fit.data.is_multiclass:
        warn_caller(
            "break_ties belongs to the estimator alone. In a figure, the window or a saved model, a tie of votes goes "
            "to the earliest class, so those rows may be predicted differently."
        )
    return fit


def _fit_of_pipeline(pipeline: Any, allows_transformed: bool) -> CoreFit:
    model, data, settings = fit_inside(pipeline[-1], allows_transformed=allows_transformed)
    steps = [step for _, step in pipeline.steps[:-1] if step not in (None, "passthrough")]
    if not steps:
        return CoreFit(model, data, settings)
    scaling = _scaling_of(steps[0]) if len(steps) == 1 and settings.scaling.kind == "none" else None
    if scaling is None and allows_transformed:
        return CoreFit(model, replace(data, feature_names=_transformed_names(pipeline, data)), settings)
    if scaling is None:
        raise ValueError(
            "Of a pipeline's steps, only one StandardScaler or MinMaxScaler((-1, 1)) can become part of the model. "
            "Pass its last step, pipeline[-1], to use the model in the transformed features."
        )
    x = steps[0].inverse_transform(features.dense(data.x).copy() if scaling.is_centred else data.x.copy())
    names = tuple(getattr(steps[0], "feature_names_in_", ())) or data.feature_names
    data = replace(data, x=features.as_features(x), feature_names=names)
    settings = replace(settings, scaling=scaling)
    return CoreFit(replace(model, machines=tuple(_scaled(each, settings) for each in model.machines)), data, settings)


def _transformed_names(pipeline: Any, data: Dataset) -> tuple[str, ...]:
    """Return names for the features that the last step sees, which say that they are not in the user's units."""
    try:
        names = list(pipeline[:-1].get_feature_names_out())
    except AttributeError:
        # Not every transformer names its output.
        names = list(data.feature_names)
    # A ColumnTransformer puts the name of its step in front.
    short = [name.partition("__")[2] or name for name in names]
    return tuple(column_names(f"{name} (transformed)" for name in (short if len(set(short)) == len(names) else names)))


def _scaling_of(step: Any) -> Scaling | None:
    if type(step) is StandardScaler and step.with_std:
        centre = step.mean_ if step.with_mean else np.zeros(len(step.scale_))
        return Scaling("standard", frozen_vector(centre), frozen_vector(step.scale_))
    if type(step) is MinMaxScaler and tuple(step.feature_range) == (-1, 1) and not step.clip:
        return Scaling("range", frozen_vector(-step.min_ / step.scale_), frozen_vector(1 / step.scale_))
    return None


def _scaled(machine: Machine, settings: Settings) -> Machine:
    """Return a machine that was fitted to scaled points as one that does the scaling itself."""
    solution = machine.solution
    assert solution is not None
    function = replace(solution.function, settings=replace(solution.function.settings, scaling=settings.scaling))
    solution = replace(solution, function=function)
    if solution.weights is not None:
        weights, shift = settings.scaling.unscaled(solution.weights, 0.0)
        low, high = solution.intercept_interval
        interval = (low + shift, high + shift)
        solution = replace(solution, weights=weights, intercept=solution.intercept + shift, intercept_interval=interval)
    return replace(machine, solution=solution)
