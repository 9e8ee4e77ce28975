"""What the lessons' captions claim besides numbers. The numbers are checked in the window."""

import subprocess
import sys

import numpy as np
import pytest

from svmstudio.analysis.scenes import as_project
from svmstudio.core.baselines import discriminant, logistic_regression
from svmstudio.core.findings import Verdict
from svmstudio.core.fitting import fit_machine
from svmstudio.lessons.catalogue import CLAIM, LESSONS, build_lesson
from svmstudio.lessons.digits import DIGIT_SUPPORT_VECTORS, MISREAD_DIGITS
from svmstudio.ui.pages.registry import PAGES


def scene(lesson, number, step=0):
    return as_project(build_lesson(lesson).scenes[number - 1], step)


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
    code = "[build_lesson(name) for name, lesson in LESSONS.items() if not lesson.counts_words]"
    assert not {"qpsolvers", "scipy"} & set(modules_loaded_by(code))


@pytest.mark.parametrize("name", LESSONS)
def test_each_lesson_has_something_to_try_and_a_question(name):
    lesson = build_lesson(name)
    assert not any(CLAIM.search(each.caption) for each in lesson.scenes)
    assert any(each.suggestion for each in lesson.scenes)
    assert any(each.question for each in lesson.scenes)
    assert {each.view.page for each in lesson.scenes} <= {None, *PAGES}


def test_no_line_separates_the_circle():
    project = scene("lifting", 2)
    assert fit_machine(project.data, project.settings).verdict is Verdict.NOT_SEPARABLE


def test_a_small_cost_gives_up_the_inner_class_and_a_large_one_wins_it_back():
    assert solved(scene("lifting", 6)).f.min() > 0
    assert solved(scene("lifting", 6).with_formulation(cost=1e4)).errors == 0


def test_the_kernel_gives_the_same_boundary_as_its_map():
    assert solved(scene("kernel_trick", 3)).f == pytest.approx(solved(scene("kernel_trick", 1)).f, abs=1e-7)


def test_raising_gamma_perfects_training_while_the_test_score_peaks():
    projects = [scene("overfitting", 2).with_kernel(gamma=gamma) for gamma in (0.01, 0.7, 100)]
    training = [solved(p).errors for p in projects]
    test = [wrong_on_test(p).sum() for p in projects]
    assert training[0] > training[1] > training[2] == 0
    assert test[0] > test[1] < test[2]


def test_the_final_test_points_are_in_no_earlier_scene():
    *earlier, final = build_lesson("overfitting").scenes
    seen = {tuple(x) for each in earlier for x in each.state_at(len(each.steps)).data.points()}
    assert [tuple(x) not in seen for x in final.data.points()] == final.data.test.tolist()


def test_the_gallery_has_an_invalid_sigmoid_and_an_rbf_that_keeps_every_point():
    sigmoid = scene("gallery", 5)
    assert fit_machine(sigmoid.data, sigmoid.settings).verdict is Verdict.STATIONARY
    assert solved(sigmoid).errors > solved(scene("gallery", 1)).errors
    narrow = scene("gallery", 6)
    assert solved(narrow).n_support == len(narrow.data)


def test_a_far_point_moves_lda_most_and_the_svm_not_at_all():
    project = scene("losses", 4)
    moved = scene("losses", 4, step=1)

    def turn(line_of):
        a, b = (line_of(p) / np.linalg.norm(line_of(p)) for p in (project, moved))
        return np.linalg.norm(a - b)

    lda, logistic = (
        turn(lambda p, method=method: method(p.data.x, p.data.targets)[0])
        for method in (discriminant, logistic_regression)
    )
    assert turn(lambda p: solved(p).weights) < 1e-9 < logistic < lda / 10


def test_a_wider_tube_is_flatter_and_has_fewer_support_vectors():
    narrow = solved(scene("regression", 3))
    wide = solved(scene("regression", 3, step=1))
    assert wide.norm < narrow.norm
    assert wide.n_support < narrow.n_support


def test_the_listed_digits_are_the_support_vectors():
    project = scene("digits", 2)
    assert tuple(project.data.ids[solved(project).mu > 0]) == DIGIT_SUPPORT_VECTORS


def test_the_support_vectors_alone_misread_the_same_digits():
    for project in (scene("digits", 4), scene("digits", 6)):
        assert tuple(project.data.ids[project.data.test][wrong_on_test(project)]) == MISREAD_DIGITS
