"""The Testing page, in the real window."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QFileDialog

from svmstudio.files.writers.points import write_points_csv
from svmstudio.project.project import Project
from svmstudio.project.samples import SAMPLES
from tests.dialogs import choose_file, showing
from tests.ui.pages.charts import svg_of_page

MOONS = SAMPLES["moons"].generate(30, 0.6)


def test_holding_out_loading_a_test_file_and_predicting_a_file(user, tmp_path):
    data = replace(MOONS, class_names=("=calm", "<b>wild"))
    user.open(Project(data))
    page = user.page("testing")
    user.type(page.share, "40")
    split = user.project.data
    f = user.solution.f
    right = np.sign(f) == split.targets
    assert split.test.sum() == 12
    assert f"Test: {right[split.test].mean():.1%} of 12" in svg_of_page(page)
    user.session.undo()

    fresh = replace(SAMPLES["moons"].generate(9, seed=5), class_names=data.class_names)
    write_points_csv(tmp_path / "test.csv", fresh)
    page.load_button.click()
    choose_file(user.window, tmp_path / "test.csv")
    user.settle()
    assert np.array_equal(user.project.data.x[user.project.data.test], fresh.x)
    assert (page.share.text(), page.origins.text()) == ("25", "Test points: 9 from test.csv.")
    f = user.solution.f[-9:]

    np.savetxt(tmp_path / "rows.csv", fresh.x[:, ::-1], delimiter=",", header="x2,x1", comments="")
    page.predict_button.click()
    choose_file(user.window, tmp_path / "rows.csv")
    choose_file(user.window, tmp_path / "out.csv")
    user.settle()
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert [float(row["f(x)"]) for row in rows] == pytest.approx(f)
    assert ["wild" in row["predicted y"] for row in rows] == (f >= 0).tolist()

    kept = user.project
    (tmp_path / "bad.csv").write_text("height,y\n1,2\n")
    page.load_test_file(tmp_path / "bad.csv")
    user.settle()
    assert "bad.csv" in page.note.text()
    (tmp_path / "bad.csv").write_text("x2,height\n1,2\n")
    page.predict_file(tmp_path / "bad.csv")
    user.settle()
    assert "no column “x1”" in page.note.text()
    assert not showing(user.window, QFileDialog)
    assert user.project is kept


def load(user, page, path):
    page.load_test_file(path)
    user.settle()
    return user.project.data


def test_a_test_file_stays_apart_under_any_split(user, tmp_path):
    fresh = SAMPLES["moons"].generate(9, seed=5)
    write_points_csv(tmp_path / "test.csv", fresh)
    user.open(Project(MOONS))
    page = user.page("testing")
    load(user, page, tmp_path / "test.csv")
    user.type(page.share, "40")
    user.type(page.seed, "3")
    data = load(user, page, tmp_path / "test.csv")
    assert (len(data), data.test[:30].sum(), data.test[30:].all()) == (39, 12, True)
    assert page.origins.text() == "Test points: 9 from test.csv, 12 held out."
    assert "in place of the 9" in page.note.text()
    return_held_out, train_on_all, _ = page.clear_button.menu().actions()
    return_held_out.trigger()
    user.settle()
    assert (user.project.data.test.sum(), page.note.isVisible()) == (9, False)
    train_on_all.trigger()
    assert len(user.project.data.training) == 39


def test_a_file_that_is_its_own_test_file_offers_its_other_arrays(user, tmp_path):
    fresh = SAMPLES["moons"].generate(9, seed=5)
    np.savez(tmp_path / "both.npz", X=MOONS.x, y=MOONS.targets, Xval=fresh.x, yval=fresh.targets)
    user.open(Project(MOONS))
    page = user.page("testing")
    data = load(user, page, tmp_path / "both.npz")
    assert np.array_equal(data.x[data.test], fresh.x)
    assert (page.sheets.isVisible(), page.sheets.currentText()) == (True, "Test on Xval, yval")
    assert not page.warning.isVisible()
    page.sheets.setCurrentIndex(0)
    user.settle()
    assert user.project.data.test.sum() == 30
    assert "Every test row repeats a training row" in page.warning.text()


def test_the_share_and_the_seed_belong_to_the_project(user):
    user.open(Project(MOONS))
    page = user.page("testing")
    user.type(page.share, "50")
    user.type(page.seed, "4")
    lesson = user.project
    for project, shown in [(Project(MOONS), ("25", "0")), (lesson, ("50", "4"))]:
        user.open(project)
        user.page("testing")
        assert (page.share.text(), page.seed.text()) == shown


def test_two_test_files_of_one_name_are_both_kept_and_each_replaces_itself(user, tmp_path):
    def load_from(folder, points):
        (tmp_path / folder).mkdir(exist_ok=True)
        write_points_csv(tmp_path / folder / "test.csv", points)
        tags = load(user, user.page("testing"), tmp_path / folder / "test.csv").test_files
        return dict(zip(tags.names, tags.counts, strict=True))

    moons = SAMPLES["moons"]
    user.open(Project(MOONS))
    load_from("a", moons.generate(9, seed=5))
    assert load_from("b", moons.generate(7, seed=6)) == {"test.csv": 9, "test.csv (2)": 7}
    rewritten = moons.generate(6, seed=7)
    assert load_from("b", rewritten) == {"test.csv": 9, "test.csv (2)": 6}
    user.open(user.project)
    assert load_from("b", rewritten.without(np.array([0]))) == {"test.csv": 9, "test.csv (2)": 5}


def test_several_classes_take_test_labels_from_a_second_file_and_predict_a_file(user, tmp_path):
    sample = SAMPLES["three_clusters"]
    user.open(Project(sample.generate(), sample.settings))
    page = user.page("testing")
    (tmp_path / "rows.csv").write_text("x1,x2\n-2,-1\n2,-1\n0,2\n")
    (tmp_path / "labels.csv").write_text("kind\nA\nC\nC\n")
    load(user, page, tmp_path / "rows.csv")
    assert "no labels" in page.note.text()
    page.labels_button.click()
    choose_file(user.window, tmp_path / "labels.csv")
    user.settle()
    assert user.project.data.y[user.project.data.test].tolist() == [0, 2, 2]
    assert not page.labels_button.isVisible()
    page.predict_file(tmp_path / "rows.csv")
    choose_file(user.window, tmp_path / "out.csv")
    user.settle()
    rows = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert [row["predicted y"] for row in rows] == ["A", "B", "C"]
