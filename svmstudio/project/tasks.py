"""The edit that changes what is learnt from the points: classes, a value or novelty."""

from dataclasses import replace

import numpy as np

from svmstudio.core.dataset import NOVELTY_CLASSES, Dataset, Task
from svmstudio.core.defaults import for_other_features, suited_to, with_kernel
from svmstudio.core.errors import SettingError
from svmstudio.core.features import MOST_DENSE_COLUMNS
from svmstudio.core.formulations.one_class import OneClass
from svmstudio.core.formulations.registry import formulations_for
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.settings import Settings
from svmstudio.core.source_rows import LabelThreshold, SourceColumn
from svmstudio.core.tuning.splits import with_novel_returned
from svmstudio.project import editing
from svmstudio.project.project import Project, is_drawn_whole
from svmstudio.project.view import View

TASK_TITLES: dict[Task, str] = {"classify": "Classification", "regress": "Regression", "novelty": "Novelty"}
# A frontier that leaves out half of the points, as the usual ν = 0.5 does, would not look like one round the cloud.
CLICKED_ONE_CLASS = OneClass(nu=0.2)

_NO_TARGET = "No feature here can be the value to predict. Choose its column in Edit ▸ Prepare data."


def blank_novelty() -> Project:
    return Project(Dataset.empty("novelty"), Settings(RBF(0.2), CLICKED_ONE_CLASS), title="Novelty detection")


def choose_task(project: Project, task: Task) -> Project:
    """Return the project with the same points, learning something else. On a plane, they stay where they are."""
    old = project.data
    if task == old.task:
        return project
    if not len(old):
        blank = {"classify": editing.blank, "regress": editing.blank_regression, "novelty": blank_novelty}[task]()
        return replace(project, data=blank.data, settings=blank.settings, view=_fresh(project.view))
    if (whole := with_novel_returned(old)) is not old:
        project = project.with_new_split(whole)
        old = project.data
    data = _as_regression(old, project.view) if task == "regress" else _as_classes(old, task)
    return replace(project, data=data, settings=_settings_for(data, project), view=_view_for(data, project))


def what_changed(before: Dataset, after: Dataset) -> str:
    """Return a sentence on what became of the points when the task changed, or "" if there is nothing to say."""
    if not len(after) or before.task == after.task:
        return ""
    if after.task == "novelty":
        return "The points now have no labels. Undo brings the labels back."
    if after.task == "regress":
        return f"The value to predict is now {after.target_name}."
    if before.task == "regress" and after.p == before.p:
        return f"The classes are now {before.target_name} above its median, and the rest."
    return "The points are now in one class. Add some of another." if after.y.all() else ""


def _as_regression(data: Dataset, view: View) -> Dataset:
    """Return the data with a target: a label that was split, the feature drawn upwards, or the last complete number."""
    was_split = data.source.threshold is not None
    data = replace(data, source=replace(data.source, threshold=None))
    numbers = data.source.column_at(data.target_name, data.ids)
    if was_split and numbers.categories is None and not np.isnan(numbers.values).any():
        return replace(data, task="regress", y=numbers.values, class_names=Dataset.class_names)
    if data.bag:
        raise SettingError("A word cannot be the value to predict. Choose its column in Edit ▸ Prepare data.")
    if data.p == 1:
        return replace(data, task="regress", y=data.y.astype(np.float64), class_names=Dataset.class_names)
    if data.p > MOST_DENSE_COLUMNS:
        raise SettingError(_NO_TARGET)
    measured = [
        columns[0]
        for name, columns in data.source_columns().items()
        if not data.categorical_named(name) and name not in data.missing.names
    ]
    if not measured or data.image_shape:
        raise SettingError(_NO_TARGET)
    target = view.axes[1] if data.p == 2 and view.axes[1] in measured else measured[-1]
    return replace(
        data.with_features(tuple(j for j in range(data.p) if j != target)),
        task="regress",
        y=data.columns((target,))[:, 0].copy(),
        target_name=data.feature_names[target],
        class_names=Dataset.class_names,
    )


def _as_classes(data: Dataset, task: Task) -> Dataset:
    """Return the data for classes or for novelty. Over one feature, a regression's target becomes the second."""
    labels = np.ones(len(data), np.int64)
    names = NOVELTY_CLASSES if task == "novelty" else Dataset.class_names
    if data.task == "regress" and data.p == 1 and not data.bag:
        points = np.column_stack([data.points(), data.y])
        data = replace(data, x=points, feature_names=(*data.feature_names, data.target_name))
    elif data.task == "regress" and task == "classify":
        return _split_at_median(data)
    elif data.task == "novelty" and not data.y.all():
        labels = data.y
        names = data.class_names
    source = replace(data.source, threshold=None)
    return replace(data, task=task, y=labels, class_names=names, target_name=Dataset.target_name, source=source)


def _split_at_median(data: Dataset) -> Dataset:
    """Return a regression's points in two classes. The targets are kept, so that they can be split elsewhere."""
    own = data.y[~data.from_test_file]
    threshold = LabelThreshold(float(np.median(own if len(own) else data.y)), is_median=True)
    source = data.source.with_columns(data.ids, [SourceColumn(data.target_name, data.y)])
    return replace(
        data,
        task="classify",
        y=threshold.classes(data.y).astype(np.int64),
        class_names=threshold.class_names(data.target_name),
        source=replace(source, threshold=threshold),
    )


def _settings_for(data: Dataset, project: Project) -> Settings:
    """Keep the kernel and the kind of scaling. Only a local kernel, though, draws a closed frontier round a cloud."""
    is_novelty = data.task == "novelty"
    formulation = CLICKED_ONE_CLASS if is_novelty else formulations_for(data.task)[0].suited_to(data)
    settings = replace(project.settings, formulation=formulation)
    if data.p != project.data.p:
        settings = for_other_features(settings, project.data, data) if data.training_count else suited_to(data)
    return with_kernel(settings, RBF, data) if is_novelty and not settings.kernel.is_local else settings


def _view_for(data: Dataset, project: Project) -> View:
    view = _fresh(project.view).with_kept_renumbered(project.data, data)
    view = replace(view, projection="features" if is_drawn_whole(data) else "margin")
    old = project.view
    keeps_places = is_drawn_whole(data) and old.projection == "features" and old.axes == view.axes
    return replace(view, window=old.window) if keeps_places and data.p + project.data.p > 2 else view


def _fresh(view: View) -> View:
    return replace(view.for_other_features(), machine=None, class_looks=())
