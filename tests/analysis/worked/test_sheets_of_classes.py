"""Sheets of a project whose classes have their own names and looks."""

import pytest

from svmstudio.analysis.worked.assignment import AssignedProblem, Assignment, versions_of
from svmstudio.analysis.worked.illustration import with_sheet_view
from svmstudio.analysis.worked.sheets import MOST_POINTS
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import DataError
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.multiclass import Sides
from svmstudio.core.settings import Settings
from svmstudio.project.class_looks import ClassLook
from svmstudio.project.project import Project

LOOKS = (ClassLook("A", "red", "square"), ClassLook("B", "blue", "hexagon"), ClassLook("C", "green", "circle"))


def project_of(*counts):
    labels = [label for label, count in enumerate(counts) for _ in range(count)]
    looks = LOOKS[: len(counts)]
    rows = [[2 * label, index] for index, label in enumerate(labels)]
    data = Dataset.of(rows, labels, class_names=tuple(look.name for look in looks))
    return Project(data, Settings(Linear(), CSVC())).with_view(class_looks=looks)


@pytest.mark.parametrize("versions", [(), ("Ann", "Bo")])
@pytest.mark.parametrize(
    ("project", "looks"),
    [
        (project_of(2, 2), LOOKS[:2]),
        (project_of(2, 2, 2), LOOKS[:2]),
        (project_of(2, 2, 2).with_view(machine=Sides(1, 2)), LOOKS[1:]),
    ],
)
def test_a_class_looks_the_same_on_a_sheet_as_on_the_canvas(project, looks, versions):
    assignment = Assignment((AssignedProblem(project, project.view.questions),), versions=versions)
    for version in versions_of(assignment):
        assert with_sheet_view(version.projects[0], answers=True).looks == looks


def test_a_refusal_names_the_machine_whose_points_it_counts():
    project = project_of(MOST_POINTS - 1, 2, 1)
    with pytest.raises(DataError, match=f"the machine A vs B has {MOST_POINTS + 1} with 2"):
        Assignment.of_project(project)
    Assignment.of_project(project.with_view(machine=Sides(1, 2)))
