"""One machine of several classes as a two-class project, on which every two-class view works."""

from collections import deque
from dataclasses import replace

from svmstudio.core.dataset import Dataset
from svmstudio.core.features import take_rows
from svmstudio.core.multiclass import (
    REST_NAME,
    Sides,
    machine_sides,
    rows_of_machine,
    two_class_data,
    two_class_settings,
)
from svmstudio.project.class_looks import ClassLook
from svmstudio.project.project import Project
from svmstudio.project.view import Probabilities

_recent: deque[tuple[Dataset, Sides, Dataset]] = deque(maxlen=3)
"""The last few results of `_machine_data`, after their arguments."""


def binary_sides(project: Project) -> Sides:
    """Return the chosen machine, or else the first. While there is no machine, the first two classes."""
    if project.view.machine or not project.data.is_multiclass:
        return project.view.machine or Sides(0, 1)
    return next(iter(machine_sides(project.data, project.settings)), Sides(0, 1))


def side_looks(project: Project, sides: Sides) -> tuple[ClassLook, ...]:
    """Return how a machine's −1 side and its +1 side are drawn."""
    positive = project.looks[sides.positive]
    if sides.negative is not None:
        return project.looks[sides.negative], positive
    colour = "brown" if positive.colour.endswith("grey") else "grey"
    return ClassLook(REST_NAME, colour, "circle" if positive.shape == "hexagon" else "hexagon"), positive


def machine_project(project: Project, sides: Sides) -> Project:
    """Return one machine's problem, shown as the project is. The points keep their numbers."""
    data = _machine_data(project.data, sides)
    view = replace(project.view, machine=None, class_looks=side_looks(project, sides), truth=None)
    if view.probabilities:
        # A threshold is for a project of two classes, and not for one machine of several.
        view = replace(view, probabilities=Probabilities())
    settings = two_class_settings(project.data, project.settings, sides)
    return Project(data, settings, view, project.title).with_data(data)


def binary_project(project: Project) -> Project:
    """Return the problem that two-class views show, which is the project itself unless there are several classes."""
    return machine_project(project, binary_sides(project)) if project.data.is_multiclass else project


def _machine_data(data: Dataset, sides: Sides) -> Dataset:
    """Return one machine's rows. Views tell what has changed by identity, so unchanged parts stay the same objects."""
    earlier = [(whole, own) for whole, each, own in _recent if each == sides and _has_same_rows(whole, data)]
    for whole, own in earlier:
        if whole is data:
            return own
    if earlier and not (data.missing or data.categorical):
        own = replace(earlier[0][1], x=take_rows(data.x, rows_of_machine(data, sides)))
    else:
        own = two_class_data(data, sides)
    _recent.appendleft((data, sides, own))
    return own


def _has_same_rows(first: Dataset, second: Dataset) -> bool:
    is_shared = first.y is second.y and first.ids is second.ids and first.test is second.test
    return is_shared and (first.class_names, first.shown_names) == (second.class_names, second.shown_names)
