from dataclasses import replace
from functools import reduce

import pytest

from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import SettingError
from svmstudio.project.classes import renamed_class
from svmstudio.project.editing import blank_homework
from svmstudio.project.project import Project
from svmstudio.project.typed_points import added_typed
from tests.files.readers.samples import imported


def typed(*rows, start=None):
    return reduce(added_typed, rows, start or blank_homework())


@pytest.mark.parametrize("rows", [("3 4 Red", "2 1 Blue", "1 4 red"), ("2 1 no", "3 4 yes", "1 4 NO")])
def test_typed_rows_give_what_a_file_of_them_gives(rows):
    data = typed(*rows).data
    read = imported("\n".join(("x1 x2 y", *rows))).data
    assert (data.class_names, data.y.tolist(), data.x.tolist()) == (read.class_names, read.y.tolist(), read.x.tolist())


def test_a_class_named_after_a_colour_is_drawn_in_it_and_a_third_name_adds_a_class():
    project = typed("3 4 Red", "2 1 Blue", "0, 0, dark green")
    assert [look[:2] for look in project.looks] == [("Red", "red"), ("Blue", "blue"), ("dark green", "dark green")]
    assert project.data.y.tolist() == [0, 1, 2]


def test_a_side_that_the_user_named_stays():
    project = typed("1 1 Blue", "2 2 Red", start=renamed_class(blank_homework(), 1, "Blue"))
    assert (project.data.class_names, project.data.y.tolist()) == (("Red", "Blue"), [1, 0])


@pytest.mark.parametrize("row", ["0.5 2 -1", "(0.5, 2, -1)", "0,5; 2; −1", "1/2 sqrt(4) -", "(1/2, 2) -1.0"])
def test_the_spellings_of_a_signed_point(row):
    data = typed(row).data
    assert (data.x.tolist(), data.y.tolist(), data.class_names) == ([[0.5, 2]], [0], Dataset.class_names)


def test_classes_that_are_numbers_are_typed_by_name():
    start = Project(replace(Dataset.empty(), class_names=("1", "2")))
    assert typed("0 0 1", "0 0 2", "0 0 +1", start=start).data.y.tolist() == [0, 1, 1]


@pytest.mark.parametrize("row", ["3 4", "3 Red", "1 2 3 Red", "1 2 3", "1 2 pi", "Red"])
def test_a_wrong_count_of_coordinates_never_makes_a_class(row):
    with pytest.raises(SettingError, match="the 2 coordinates"):
        typed(row)
