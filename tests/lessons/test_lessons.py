"""What the lessons' captions claim besides numbers. The numbers are checked in the window."""

import subprocess
import sys

import numpy as np
import pytest

from svmstudio.analysis.scenes import as_project
from svmstudio.core.baselines import discriminant, logistic_regression
from svmstudio.core.errors import StudioError
from svmstudio.core.findings import Verdict
from svmstudio.core.fitting import fit_machine
from svmstudio.lessons.catalogue import CLAIM, LESSONS, build_lesson
from svmstudio.lessons.on_practice import DIGIT_SUPPORT_VECTORS
from svmstudio.ui.pages.registry import PAGES


def scene(lesson, number):
    return as_project(build_lesson(list(LESSONS)[lesson - 1]).scenes[number - 1])


def solved(project):
    return fit_machine(project.data, project.settings).solution


def wrong_on_test(project):
    return ((solved(project).f >= 0) != (project.data.targets > 0))[project.data.test]


def modules_loaded_by(code):
    script = f"import sys; from svmstudio.lessons.catalogue import *; {code}; print(*sys.modules)"
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()


def test_listing_the_lessons_loads_none_of_them():
    loaded = [name for name in modules_loaded_by("list(LESSONS)") if name.startswith("svmstudio.lessons.")]
    assert loaded == ["svmstudio.lessons.catalogue"]


def test_opening_a_lesson_loads_neither_the_solver_nor_scipy():
    assert not {"qpsolvers", "scipy"} & set(modules_loaded_by("list(map(build_lesson, LESSONS))"))


@pytest.mark.parametrize("name", LESSONS)
def test_each_lesson_has_something_to_try_and_a_question(name):
    lesson = build_lesson(name)
    assert not any(CLAIM.search(each.caption) for each in lesson.scenes)
    assert any(each.suggestion for each in lesson.scenes)
    assert any(each.question for each in lesson.scenes)
    assert {each.view.page for each in lesson.scenes} <= {None, *PAGES}


def test_every_line_of_lesson_two_separates():
    project = scene(2, 1)
    for line in project.view.candidates:
        assert (project.data.targets * (project.data.x @ line.weights + line.intercept) > 0).all()


def test_the_inseparable_scenes_are_so():
    for project in (scene(5, 1), scene(7, 1)):
        assert fit_machine(project.data, project.settings).verdict is Verdict.NOT_SEPARABLE
    with pytest.raises(StudioError, match="budget"):
        solved(scene(5, 3).with_formulation(budget=1.0))


def test_the_stray_point_is_obeyed_then_overruled():
    dear = solved(scene(6, 1))
    cheap = solved(scene(6, 2))
    assert dear.slack.max() < 1e-8
    assert dear.mu[-1] > 0
    assert (cheap.mu[-1], cheap.f[-1] < 0) == (1, True)
    squared = solved(scene(6, 4))
    assert squared.mu == pytest.approx(2 * squared.slack, abs=1e-7)


def test_a_small_cost_gives_up_the_inner_class_and_a_large_one_wins_it_back():
    assert solved(scene(7, 4)).f.min() > 0
    assert solved(scene(7, 4).with_formulation(cost=1e4)).errors == 0


def test_the_kernel_gives_the_same_boundary_as_its_map():
    assert solved(scene(8, 2)).f == pytest.approx(solved(scene(8, 1)).f, abs=1e-7)


def test_raising_gamma_perfects_training_while_the_test_score_peaks():
    projects = [scene(10, 2).with_kernel(gamma=gamma) for gamma in (0.01, 0.7, 100)]
    training = [solved(p).errors for p in projects]
    test = [wrong_on_test(p).sum() for p in projects]
    assert training[0] > training[1] > training[2] == 0
    assert test[0] > test[1] < test[2]


def test_a_far_point_moves_lda_most_and_the_svm_not_at_all():
    project = scene(11, 3)
    moved = project.with_data(project.data.moving(project.data.rows_of(project.view.selection), [(2.5, 2.5)]))

    def turn(line_of):
        a, b = (line_of(p) / np.linalg.norm(line_of(p)) for p in (project, moved))
        return np.linalg.norm(a - b)

    lda, logistic = (
        turn(lambda p, method=method: method(p.data.x, p.data.targets)[0])
        for method in (discriminant, logistic_regression)
    )
    assert turn(lambda p: solved(p).weights) < 1e-9 < logistic < lda / 10


def test_a_wider_tube_is_flatter_and_has_fewer_support_vectors():
    narrow = solved(scene(12, 1))
    wide = solved(scene(12, 2))
    assert wide.norm < narrow.norm
    assert wide.n_support < narrow.n_support


def test_the_listed_digits_are_the_support_vectors():
    project = scene(13, 2)
    assert tuple(project.data.ids[solved(project).mu > 0]) == DIGIT_SUPPORT_VECTORS


def test_the_support_vectors_alone_misread_the_same_digits():
    assert (wrong_on_test(scene(13, 4)) == wrong_on_test(scene(13, 3))).all()
