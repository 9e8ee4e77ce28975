"""The edits that users make to the points and the model, as functions from one project to the next."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from svmstudio.core import features
from svmstudio.core.arrays import Indices, Matrix
from svmstudio.core.dataset import Dataset
from svmstudio.core.defaults import rederived, suited_to, with_kernel, with_typed_kernel
from svmstudio.core.errors import SettingError
from svmstudio.core.feature_maps import FeatureMap, is_typed
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.formulations.epsilon_svr import EpsilonSVR
from svmstudio.core.formulations.registry import formulations_for
from svmstudio.core.kernels.base import Kernel
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.scaling import ScaleKind
from svmstudio.core.settings import Settings
from svmstudio.project.project import Project, is_drawn_whole
from svmstudio.project.view import DEFAULT_LAYERS, PinnedModel, View

# A typed kernel is tried at once on so many values, counted over all pairs of points, and at least so many a pair.
# The fit checks the rest, in its own process.
QUICKLY_CHECKED = 400_000
FEW_VALUES = 8


def added(project: Project, x: ArrayLike, y: ArrayLike) -> Project:
    """Return the project with new points. `y` holds their class indices, or their targets."""
    return project.with_data(project.data.adding(x, y))


def first_filled(project: Project, data: Dataset) -> Project:
    """Return an empty project with its first points. A model that was chosen stays; an untouched one suits them."""
    is_untouched = project.settings in (Settings(), blank().settings, blank_regression().settings)
    settings = suited_to(data) if is_untouched else project.settings
    return replace(project, data=data, settings=settings)


def deleted(project: Project, rows: Indices) -> Project:
    return project.with_data(project.data.without(rows))


def flipped(project: Project, rows: Indices) -> Project:
    """Return the project with each of these rows in the other of the two classes."""
    return project.with_data(project.data.labelling(rows, 1 - project.data.y[rows]))


def placed(project: Project, rows: Indices, places: Matrix) -> Project:
    """Return the project with these rows at these places on a canvas that shows the data whole."""
    data = project.data
    if data.task == "regress":
        return project.with_data(data.moving(rows, places[:, :1]).labelling(rows, places[:, 1]))
    return project.with_data(data.moving(rows, features_at(project, places)))


def added_at(project: Project, places: Matrix, label: int) -> Project:
    """Return the project with new points of this class index. In regression a place's height is its target."""
    label = 1 if project.data.task == "novelty" else label
    return added(project, features_at(project, places), places[:, 1] if project.data.task == "regress" else label)


def features_at(project: Project, places: Matrix) -> Matrix:
    """Return the features of the points at these places on the canvas, in the order of the data's columns."""
    return places[:, :1] if project.data.p == 1 else places[:, np.argsort(project.view.axes)]


def cleared(project: Project) -> Project:
    """Return a blank canvas with the same axes and model. With no data, there is no scaling and a derived γ is 1."""
    if not is_drawn_whole(project.data):
        empty = Dataset.empty(project.data.task)
        settings = Settings(formulation=formulations_for(empty.task)[0]())
        project = replace(project, data=empty, settings=settings, view=project.view.for_other_features())
    data = replace(project.data.without(np.arange(len(project.data))), credit="")
    view = replace(project.view, selection=(), truth=None, projection="features", smo=project.view.smo.ending_at(0))
    if project.view.projection != "features":
        view = replace(view, window=None)
    settings = rederived(project.settings, data)
    if project.settings.scaling.kind != "none":
        settings = replace(settings, kernel=settings.kernel.with_gamma(1.0))
    return replace(project, data=data, settings=settings, view=view)


def pinned(project: Project) -> Project:
    return project.with_view(pinned=PinnedModel(project.data, project.settings))


def blank() -> Project:
    return Project(settings=Settings(gamma_is_derived=True), title="Untitled")


def blank_homework() -> Project:
    view = View(DEFAULT_LAYERS | {"numbers", "grid", "slack"}, window=(-2.0, 8.0, -2.0, 8.0), snap=True)
    return Project(settings=Settings(Linear(), CSVC(hard_margin=True)), view=view, title="Homework")


def blank_number_line() -> Project:
    """Return a homework problem whose points have one feature."""
    homework = blank_homework()
    view = replace(homework.view, window=(-5.5, 5.5, -2.5, 2.5), lift="exact")
    return replace(homework, data=Dataset.of(np.empty((0, 1)), []), view=view, title="Number line")


def blank_regression() -> Project:
    view = View(DEFAULT_LAYERS | {"slack"})
    return Project(Dataset.empty("regress"), Settings(RBF(0.2), EpsilonSVR(cost=3.0, epsilon=0.3)), view, "Regression")


def choose_kernel(project: Project, kernel: type[Kernel]) -> Project:
    return replace(project, settings=with_kernel(project.settings, kernel, project.data))


def type_kernel(project: Project, formula: str) -> Project:
    """Return the project with the kernel of this formula. It is refused if a quick look finds points with no value."""
    data = project.data
    settings = with_typed_kernel(project.settings, formula, data)
    count = min(len(data), math.isqrt(QUICKLY_CHECKED // max(features.values_per_row(data.x), FEW_VALUES)))
    points = settings.fitted_space(features.take_rows(data.x, slice(count)))
    settings.check_kernel_values(points, data.ids)
    return replace(project, settings=settings)


def choose_map(project: Project, name: FeatureMap) -> Project:
    """Return the project with this map, which the Feature space page then shows. Every point must have a value."""
    settings = project.settings
    settings = (settings if settings.kernel.is_linear else with_kernel(settings, Linear, project.data)).with_map(name)
    is_line = project.data.p == 1
    mapped = replace(project, settings=settings).with_view(lift="exact" if name != "none" or is_line else "decision")
    if is_typed(name):
        settings.fitted_points(project.data.x, project.data.ids)
    return mapped


def choose_scaling(project: Project, kind: ScaleKind) -> Project:
    if kind != "none" and not project.data.training_count:
        raise SettingError("Scaling is worked out from the points, so add some first.")
    return replace(project, settings=rederived(project.settings, project.data, kind))
