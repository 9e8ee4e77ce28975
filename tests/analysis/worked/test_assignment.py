import numpy as np
import pytest

from svmstudio.analysis.worked.assignment import AssignedProblem, Assignment, version_names, versions_of
from svmstudio.core.errors import SettingError
from svmstudio.core.fitting import fit_machine
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.settings import Settings
from svmstudio.project.project import Project
from svmstudio.project.sheet_questions import USUAL_QUESTIONS, SheetQuestions
from tests.core.exact.problems import HARD, XOR, points

DECIMALS = [[0.21, 0.55, 1], [0.6, 0.33, -1], [0.1, 0.9, 1], [0.85, 0.2, -1]]


def problems_of(source, names, seed=0):
    assignment = Assignment((AssignedProblem(source, USUAL_QUESTIONS),), versions=names, seed=seed)
    return [version.projects[0] for version in versions_of(assignment)]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (" 3 ", ("1", "2", "3")),
        ("", ()),
        ("Left, Right,", ("Left", "Right")),
        ("Group 1, Left\r\n\r\nGroup 2,\tRight\n", ("Group 1, Left", "Group 2, Right")),
        ("20231234,", ("20231234",)),
    ],
)
def test_versions_are_a_number_or_names(text, names):
    assert version_names(text) == names


@pytest.mark.parametrize(
    ("text", "cause"), [("0", "1 to 500"), ("-2", "1 to 500"), ("20231234", "comma"), ("Left; left", "Two versions")]
)
def test_bad_versions_are_refused(text, cause):
    with pytest.raises(SettingError, match=cause):
        version_names(text)


def test_a_version_depends_on_its_name_and_the_seed_alone():
    left, right = problems_of("hard", ("Left", "Right"))
    assert left.data != right.data
    assert problems_of("hard", ("right",)) == [right]
    assert problems_of("hard", ("Right",), seed=1) != [right]
    assert "exercise" not in right.title


@pytest.mark.parametrize(
    "own", [Project(points(DECIMALS), HARD), Project(points(XOR), Settings(Polynomial(1, 2, 1), HARD.formulation))]
)
def test_versions_of_the_lecturers_own_problem_differ_and_can_be_solved(own):
    versions = problems_of(own, version_names("8"))
    assert len({frozenset(map(tuple, each.data.x.tolist())) for each in versions}) == 8
    for each in versions:
        assert fit_machine(each.data, each.settings).solved
        assert sorted(each.data.y) == sorted(own.data.y)
        assert np.array_equal(each.data.x, each.data.x.round(2))


def test_a_kind_of_exercise_that_is_listed_twice_gives_two_problems():
    problem = AssignedProblem("soft", USUAL_QUESTIONS)
    ((first, second),) = (version.projects for version in versions_of(Assignment((problem, problem), seed=3)))
    assert (first.title, second.title) == ("Soft margin, exercise 3", "Soft margin, exercise 4")


def test_a_handout_does_not_print_the_seed_that_opens_its_solution():
    (version,) = versions_of(Assignment((AssignedProblem("soft", USUAL_QUESTIONS),), seed=3), is_handout=True)
    assert version.projects[0].title == "Soft margin"


def test_a_version_chooses_its_own_pairs_of_smo():
    problem = AssignedProblem("smo", SheetQuestions(("smo",), smo_pairs=((1, 3), (2, 4))))
    (version,) = versions_of(Assignment((problem,), versions=("Left",)))
    assert version.projects[0].view.questions == SheetQuestions(("smo",), smo_steps=2)
