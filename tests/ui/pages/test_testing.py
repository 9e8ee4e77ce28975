"""The Testing page, in the real window."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QFileDialog

from svmstudio.files.writers.points import write_points_csv
from svmstudio.project.project import Project
from svmstudio.project.samples import SAMPLES
from tests.ui.pages.charts import svg_of_page

MOONS = SAMPLES["moons"].generate(30, 0.6)


def choose_file(user, path):
    (dialog,) = (each for each in user.window.findChildren(QFileDialog) if each.isVisible())
    dialog.selectFile(str(path))
    dialog.accept()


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
    choose_file(user, tmp_path / "test.csv")
    user.settle()
    assert np.array_equal(user.project.data.x[user.project.data.test], fresh.x)
    assert page.share.text() == "23"
    f = user.solution.f[-9:]

    np.savetxt(tmp_path / "rows.csv", fresh.x[:, ::-1], delimiter=",", header="x2,x1", comments="")
    page.predict_button.click()
    choose_file(user, tmp_path / "rows.csv")
    choose_file(user, tmp_path / "out.csv")
    user.settle()
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert [float(row["f(x)"]) for row in rows] == pytest.approx(f)
    assert ["wild" in row["predicted y"] for row in rows] == (f >= 0).tolist()

    kept = user.project
    (tmp_path / "bad.csv").write_text("height,y\n1,2\n")
    page.load_test_file(tmp_path / "bad.csv")
    user.settle()
    assert "bad.csv" in page.note.text()
    page.predict_file(tmp_path / "rows.csv", tmp_path / "rows.csv")
    assert "would replace" in page.note.text()
    assert user.project is kept
