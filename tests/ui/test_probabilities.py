"""Probabilities and their threshold, in the real window."""

import csv

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from svmstudio.analysis.probabilities import calibrated_model, probabilities_of
from svmstudio.analysis.probability_analyst import ProbabilityStatus
from svmstudio.core.calibrating import calibrated
from svmstudio.core.dataset import Dataset
from svmstudio.core.fitting import fit
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.multiclass import Sides
from svmstudio.core.settings import Settings
from svmstudio.core.tuning.splits import holding_out
from svmstudio.project.project import Project
from svmstudio.project.view import Probabilities, View
from tests.core.test_multiclass import clusters
from tests.dialogs import choose_file
from tests.driver import wait_until
from tests.ui.pages.charts import MOVE, PRESS, RELEASE, mouse, svg_of, svg_of_page

TWO = holding_out(clusters((50, 40)), 0.4, 0)
FOUR = clusters()


def asking(data, threshold=None, **view):
    return Project(data, Settings(RBF(0.6)), View(probabilities=Probabilities(threshold), **view))


def cold_model(project):
    return calibrated(fit(project.data, project.settings), project.data, project.settings)


def contour_points(user):
    contour = probabilities_of(user.settle()).picture.contour
    return contour[~np.isnan(contour[:, 0])]


def table_columns(user):
    return {column.title: column.values for column in user.window.sidebar.solution.table.source.columns}


def predictions(user, tmp_path, points):
    np.savetxt(tmp_path / "rows.csv", points, delimiter=",", header="x1,x2", comments="")
    user.page("testing").predict_file(tmp_path / "rows.csv")
    choose_file(user.window, tmp_path / "out.csv")
    user.settle()
    return list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))


def test_they_are_off_until_asked_for_and_then_shown_everywhere(user):
    user.open(Project(TWO, Settings(RBF(0.6)), View(probe=(0.5, 0.5))))
    assert "P(+1)" not in svg_of(user.canvas)
    assert not user.window.sidebar.probabilities.isVisible()
    user.command("probabilities")
    model = cold_model(user.project)
    assert_allclose(model.predict_proba(contour_points(user)), 0.5, atol=2e-3)
    user.window.sidebar.solution.show_columns("probabilities")
    assert_allclose(table_columns(user)["P(+1)"], model.predict_proba(TWO.x)[:, 1], atol=1e-6)
    assert f"P(+1) = {model.predict_proba([[0.5, 0.5]])[0, 1]:.3f}" in svg_of(user.canvas)
    assert "P(+1) from 0 to 1" in svg_of(user.canvas)
    assert "Reliability on the test points" in svg_of_page(user.page("testing"))
    user.session.undo()
    assert "P(+1)" not in svg_of(user.canvas)
    assert "P(+1)" not in table_columns(user)
    assert "Reliability" not in svg_of_page(user.page("testing"))


def test_a_drag_does_no_calibration_and_marks_the_old_one(user):
    before = probabilities_of(user.open(asking(TWO.training, page="testing")))
    user.press(TWO.training.x[0])
    user.move((2, 2))
    wait_until(lambda: not user.session.runner.busy)
    during = probabilities_of(user.session.frame)
    assert (during.status, during.rows, during.picture) == (ProbabilityStatus.UPDATING, before.rows, before.picture)
    assert "Updating" in svg_of(user.canvas)
    wait_until(lambda: "Updating" in svg_of(user.window.sidebar.page.results.reliability))
    user.release((2, 2))
    shown = calibrated_model(user.settle())
    assert_allclose(shown.predict_proba(TWO.x), cold_model(user.project).predict_proba(TWO.x), atol=1e-6)
    assert "Reliability on cross-validated f" in svg_of_page(user.window.sidebar.page)


def test_they_are_hidden_with_the_answer(user):
    user.open(asking(TWO, 0.3, probe=(0.5, 0.5), page="testing"))
    user.command("hide_answer")
    assert probabilities_of(user.settle()) is None
    assert "P(+1) =" not in svg_of(user.canvas) + user.window.sidebar.probabilities.sentence.text()
    assert "Brier" not in svg_of_page(user.window.sidebar.page)
    assert np.isnan(table_columns(user).get("P(+1)", np.nan)).all()


def test_a_long_calibration_can_be_cancelled_and_carried_on(user):
    rng = np.random.default_rng(0)
    user.open(Project.opening(Dataset.of(rng.normal(size=(5000, 20)), rng.integers(2, size=5000))))
    summary = user.window.sidebar.probabilities
    user.command("probabilities")
    wait_until(summary.cancel_button.isVisible)
    summary.cancel_button.click()
    frame = user.settle()
    assert frame.current_solution
    assert probabilities_of(frame).status is ProbabilityStatus.CANCELLED
    summary.resume_button.click()
    assert calibrated_model(user.settle())


def test_a_class_of_one_point_is_named_and_leaves_no_old_shading(user):
    user.open(asking(clusters((9, 2))))
    data = user.project.data
    user.session.commit(user.project.with_data(data.without(np.flatnonzero(data.y)[:1])), "Delete")
    assert probabilities_of(user.settle()).picture is None
    assert "not by probability" in svg_of(user.canvas)
    assert "Class b has 1" in user.window.sidebar.probabilities.sentence.text()


def test_dragging_the_threshold_is_one_step_that_everything_follows(user, tmp_path):
    user.open(asking(TWO).with_layer("legend", False))
    results = user.page("testing").results
    mouse(results.curves, (0.1, 0.5), PRESS)
    mouse(results.curves, (0.6, 1), MOVE, RELEASE)
    threshold = user.project.threshold
    model = cold_model(user.project)
    p = model.predict_proba(TWO.x[TWO.test])[:, 1]
    assert np.any((p >= threshold) != model.predict(TWO.x[TWO.test]))
    assert_allclose(model.predict_proba(contour_points(user))[:, 1], threshold, atol=2e-3)
    assert results.matrices[1].part.predicted.tolist() == (p >= threshold).tolist()
    assert np.mean(p[TWO.y[TWO.test] == 0] >= threshold) == pytest.approx(0.6, abs=0.06)
    assert f"≥ {threshold}" in svg_of(user.canvas)
    rows = predictions(user, tmp_path, TWO.x[TWO.test])
    assert_allclose([float(row["P(b)"]) for row in rows], p, atol=1e-6)
    assert [row[f"predicted y at threshold {threshold}"] == "b" for row in rows] == (p >= threshold).tolist()
    user.session.undo()
    assert user.project.view.probabilities == Probabilities()


def test_the_legend_says_that_the_crosses_do_not_follow_a_threshold(user):
    user.open(asking(TWO, 0.9))
    assert "error at f = 0" in svg_of(user.canvas)
    user.open(asking(TWO))
    assert "error at f = 0" not in svg_of(user.canvas)


def test_the_threshold_by_keys_by_typing_and_its_reset(user):
    user.open(asking(TWO, selection=(1,)))
    results = user.page("testing").results
    summary = user.window.sidebar.probabilities
    found = results.matrices[1].part.predicted.sum()
    results.curves.setFocus()
    for _ in range(3):
        QTest.keyClick(results.curves, Qt.Key.Key_Right)
    user.settle()
    assert results.matrices[1].part.predicted.sum() == found + 3
    QTest.keyClick(results.curves, Qt.Key.Key_Delete)
    assert (user.project.threshold, user.project.data) == (None, TWO)
    user.session.undo()
    user.session.undo()
    assert user.project.threshold is None
    for typed in ("30%", "1", "abc"):
        user.type(summary.threshold, typed)
        assert user.project.threshold == 0.3
    user.session.navigate(page=None)
    assert summary.reset_button.isVisible()
    summary.reset_button.click()
    assert user.project.threshold is None


def test_escape_abandons_a_drag_of_the_threshold(user):
    user.open(asking(TWO, 0.4))
    curves = user.page("testing").results.curves
    mouse(curves, (0.6, 1), PRESS)
    assert user.project.threshold != 0.4
    user.keys("Esc", curves)
    mouse(curves, (0.7, 1), MOVE, RELEASE)
    assert user.project.threshold == 0.4


@pytest.mark.parametrize("rule", ["ovo", "ovr"])
def test_several_classes_and_one_of_their_machines(user, tmp_path, rule):
    project = asking(FOUR, 0.2, probe=(0.5, 0.5)).with_settings(multiclass=rule)
    user.open(project)
    model = cold_model(project)
    assert_allclose(model.predict_proba(contour_points(user)).max(axis=1), 0.5, atol=0.02)
    assert "Threshold" not in svg_of(user.canvas)
    assert f") = {model.predict_proba([[0.5, 0.5]]).max():.2f}" in svg_of(user.canvas)
    user.window.sidebar.solution.show_columns("probabilities")
    assert_allclose(table_columns(user)["P(c)"], model.predict_proba(FOUR.x)[:, 2], atol=1e-6)
    rows = predictions(user, tmp_path, FOUR.x)
    assert_allclose([[float(row[f"P({name})"]) for name in "abcd"] for row in rows], model.predict_proba(FOUR.x))
    sides = Sides(None, 1) if rule == "ovr" else Sides(0, 2)
    user.session.choose_machine(sides)
    f = model.decision_function(contour_points(user))[:, 1]
    assert_allclose(model.calibration.sigmoids[1](f), 0.5, atol=2e-3)
