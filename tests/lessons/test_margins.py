"""What the lessons from hyperplanes to the soft margin claim besides numbers."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from svmstudio.analysis.scenes import as_project
from svmstudio.core.errors import StudioError
from svmstudio.core.findings import Verdict
from svmstudio.core.fitting import fit_machine
from svmstudio.lessons.catalogue import build_lesson


def scene(lesson, number, step=0):
    return as_project(build_lesson(lesson).scenes[number - 1], step)


def solved(project):
    return fit_machine(project.data, project.settings).solution


def test_the_notes_that_name_places_on_the_line_are_on_it():
    written = build_lesson("hyperplanes").scenes
    places = [label.place for each in written[1:3] for label in each.labels]
    assert solved(as_project(written[1])).function(np.array(places)) == pytest.approx([0, 0, 0], abs=1e-7)


def test_the_shifted_line_is_where_logistic_regression_gives_nine_tenths():
    project = scene("hyperplanes", 7, 2)
    (line,) = project.view.candidates
    on_line = [(-(line.intercept + line.weights[1] * up) / line.weights[0], up) for up in (-2, 2)]
    model = LogisticRegression(C=1e9, tol=1e-10).fit(project.data.x, project.data.targets)
    assert model.predict_proba(on_line)[:, 1] == pytest.approx([0.9, 0.9], abs=1e-3)


def test_the_three_lines_separate_the_classes_and_disagree_about_the_new_point():
    project = scene("many_lines", 1, 2)
    (new_point,) = build_lesson("many_lines").scenes[0].labels_at(2)
    lines = project.view.candidates
    assert all((project.data.targets * (project.data.x @ line.weights + line.intercept) > 0).all() for line in lines)
    assert {np.sign(np.dot(new_point.place, line.weights) + line.intercept) for line in lines} == {-1, 1}


def test_the_support_vectors_alone_give_the_same_solution():
    before, after = (solved(scene("dual", 4, step)) for step in (0, 1))
    assert after.mu == pytest.approx(before.mu[before.mu > 0])
    assert [*after.weights, after.intercept] == pytest.approx([*before.weights, before.intercept])


def test_the_stray_point_leaves_no_hard_margin_and_needs_a_budget():
    project = scene("slack", 1)
    assert fit_machine(project.data, project.settings).verdict is Verdict.NOT_SEPARABLE
    with pytest.raises(StudioError, match="budget"):
        solved(scene("slack", 4).with_formulation(budget=2.49))


def test_each_labelled_slack_is_of_the_kind_that_its_step_names():
    labelled = [label.points[0] - 1 for label in build_lesson("slack").scenes[2].labels_at(2)]
    outside, inside, misclassified = solved(scene("slack", 3)).slack[labelled]
    assert outside == 0 < round(inside, 6) < 1 < misclassified


def test_each_labelled_multiplier_is_of_the_kind_that_its_step_names():
    labelled = [label.points[0] - 1 for label in build_lesson("cost").scenes[2].labels_at(2)]
    unused, free, bound = solved(scene("cost", 3)).mu[labelled]
    assert unused == 0 < free < bound == 1


def test_a_smaller_cost_accepts_an_error_for_a_wider_margin_and_more_support_vectors():
    large, small = (solved(scene("cost", 1, step)) for step in (0, 1))
    assert (large.errors, small.errors) == (0, 1)
    assert small.width > large.width
    large, small = (solved(scene("cost", 5, step)) for step in (0, 1))
    assert small.n_support > large.n_support


def test_squared_slack_lifts_the_outlier_above_the_bound():
    plain, squared = (solved(scene("cost", 6, step)) for step in (0, 1))
    assert squared.mu[-1] > plain.mu[-1] == 1
    assert squared.mu == pytest.approx(2 * squared.slack, abs=1e-7)
