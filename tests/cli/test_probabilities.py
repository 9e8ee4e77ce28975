import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

from svmstudio.cli.main import main
from svmstudio.files.project.project_file import write_project
from svmstudio.files.writers.points import write_points_csv
from svmstudio.project.project import Project
from svmstudio.project.view import Probabilities
from tests.core.test_multiclass import clusters


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command, sizes=(20, 15), status=0):
        write_points_csv(tmp_path / "train.csv", clusters(sizes))
        write_points_csv(tmp_path / "test.csv", clusters(sizes, seed=1))
        assert main(command.split()) == status
        printed = capsys.readouterr()
        return json.loads(printed.out) if "--json" in command else printed.out + printed.err

    return run


def test_fit_gives_the_sigmoid_and_each_rows_probabilities(run):
    record = run("fit train.csv --probabilities --test test.csv --json")
    (sigmoid,) = record["calibration"]["sigmoids"]
    for rows in (record, record["test"]):
        p = 1 / (1 + np.exp(sigmoid["A"] * np.array(rows["f"]) + sigmoid["B"]))
        assert_allclose(rows["probabilities"], np.column_stack([1 - p, p]))
    assert f"A = −{-sigmoid['A']:.6g}" in run("fit train.csv --probabilities --test test.csv")
    assert "probabilities" not in run("fit train.csv --json")


def test_several_classes_have_a_sigmoid_for_each_machine(run):
    record = run("fit train.csv --probabilities --test test.csv --json", (9, 8, 7, 6))
    assert len(record["calibration"]["sigmoids"]) == 6
    assert np.shape(record["test"]["probabilities"]) == (30, 4)
    assert_allclose(np.sum(record["probabilities"], axis=1), 1)
    assert "pairwise coupling" in run("fit train.csv --probabilities", (9, 8, 7, 6))


def test_a_projects_threshold_is_used_and_named(run, tmp_path):
    project = Project.opening(clusters((20, 15))).with_view(probabilities=Probabilities(0.001))
    write_project(tmp_path / "saved.svmproj", project)
    record = run("fit saved.svmproj --test test.csv --json")
    assert record["test"]["correct"] == 15
    assert any("≥ 0.001" in choice for choice in record["choices"])


def test_it_says_why_there_are_none(run):
    record = run("fit train.csv --probabilities --json", (9, 1))
    assert record["probabilities"] is None
    assert "Class b has 1" in record["choices"][-1]
    assert "is for classes" in run("fit train.csv --probabilities --task novelty", status=2)


def test_a_figure_has_the_shading_and_its_legend(run, tmp_path, qapp):
    run("render train.csv --probabilities -o shaded.svg")
    figure = (tmp_path / "shaded.svg").read_text("utf-8")
    assert "P(+1) from 0 to 1" in figure
    assert "Updating" not in figure
    assert "Class b has 1" in run("render train.csv --probabilities -o shaded.svg", (9, 1))
