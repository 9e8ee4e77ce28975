from dataclasses import replace

import numpy as np
import pytest

from svmstudio.analysis.pages.comparison import contenders
from svmstudio.core.dataset import MOST_CLASSES, Dataset
from svmstudio.core.errors import SettingError
from svmstudio.core.multiclass import Sides
from svmstudio.project import classes, editing, kept_models
from svmstudio.project.class_looks import looks_for
from svmstudio.project.project import Project

TWO = Project(Dataset.of_targets([[0, 0], [1, 1], [2, 0]], [1, -1, 1])).with_formulation(class_weights=(2.0, 5.0))


def by_point(project):
    """Return each point's colour, shape and weight, which no edit of another class may change."""
    weights = project.settings.formulation.weights_by_class(project.data)
    return [(*project.looks[label][1:], weights[label]) for label in project.data.y]


def test_adding_and_removing_a_class_leaves_the_others_as_they_were():
    three = classes.added_class(TWO)
    assert three.data.class_names == ("A", "B", "C")
    assert by_point(three) == by_point(TWO)
    assert classes.removed_class(three, 2).data.targets.tolist() == [1, -1, 1]
    assert by_point(classes.removed_class(three, 2)) == by_point(TWO)
    without_first = classes.removed_class(classes.added_class(three), 0)
    assert (without_first.data.ids.tolist(), by_point(without_first)) == ([2], by_point(TWO)[1:2])


def test_the_pinned_model_is_compared_with_each_weight_on_its_own_class():
    def check(project):
        pinned, _ = contenders(project.with_formulation(cost=9.0))
        assert kept_models.is_pinned(project, pinned.recipe)
        assert by_point(kept_models.using(project, pinned.recipe)) == by_point(project)

    three = classes.added_class(editing.pinned(TWO))
    check(three)
    three = editing.pinned(classes.relabelled(three, [2], 2).with_formulation(class_weights=(2.0, 3.0, 4.0)))
    two = classes.removed_class(three, 0)
    check(two)
    check(classes.renamed_class(two, 0, "A"))


def test_thirty_classes_differ_in_name_colour_and_shape():
    project = TWO
    for _ in range(MOST_CLASSES - 2):
        project = classes.added_class(project)
    for looks in (project.looks, looks_for(tuple(f"red {index}" for index in range(MOST_CLASSES)))):
        assert [len(set(part)) for part in zip(*looks, strict=True)] == [MOST_CLASSES] * 3
    with pytest.raises(SettingError, match="at most 30"):
        classes.added_class(project)


@pytest.mark.parametrize(
    ("names", "colours"),
    [
        (("Blue", "Red"), ["blue", "red"]),
        (("other", "ORANGE"), ["blue", "orange"]),
        (("Fred", "redTeam", "dark_greens"), ["blue", "red", "dark green"]),
        (("red and blue", "x", "y"), ["blue", "orange", "green"]),
    ],
)
def test_a_class_named_after_a_colour_has_it(names, colours):
    assert [look.colour for look in looks_for(names)] == colours


def test_renaming_takes_the_colour_from_another_class_and_refuses_a_clash():
    three = classes.added_class(TWO)
    assert [look.colour for look in classes.renamed_class(three, 2, " Blue ").looks] == ["green", "orange", "blue"]
    for name in ("A", " "):
        with pytest.raises(SettingError):
            classes.renamed_class(three, 2, name)


def test_a_typed_class_is_found_by_its_name():
    data = replace(TWO.data, class_names=("sea bird", "1", "-1"))
    assert classes.typed_class(data, "Sea bird") == 0
    assert [classes.typed_class(data, text) for text in ("+1", "−1")] == [1, 2]
    with pytest.raises(SettingError, match="sea bird, 1, -1"):
        classes.typed_class(data, "gull")


def test_a_machine_is_no_longer_chosen_once_it_is_gone():
    project = editing.added(classes.added_class(TWO), [5, 5], 2).with_view(machine=Sides(0, 2))
    assert project.view.machine == Sides(0, 2)
    assert editing.deleted(project, np.array([3])).view.machine is None
    assert project.with_settings(multiclass="ovr").view.machine is None
