import csv
from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array

from svmstudio.core.dataset import Dataset
from svmstudio.files.readers.building import build_dataset
from svmstudio.files.readers.choices import guess_choices
from svmstudio.files.readers.reading import read_table
from svmstudio.files.writers.points import write_points_csv, write_points_libsvm
from tests.files.projects import AWKWARD_TEXT
from tests.files.readers.samples import without_source

POINTS = Dataset.of([[0.1, 0], [1 / 3, 0], [-1e-30, 0], [1.234, 0], [2, 0], [1e22, 0]], [1, 0, 0, 1, 1, 0])


def read_back(path, task="classify"):
    table = read_table(path)
    return without_source(build_dataset(table, guess_choices(table, task=task)).data)


def test_clicked_points_come_back_exactly(tmp_path):
    write_points_csv(tmp_path / "a.csv", POINTS)
    assert read_back(tmp_path / "a.csv") == POINTS
    assert (tmp_path / "a.csv").read_text("utf-8-sig").splitlines()[:3:2] == ["x1,x2,y", "0.3333333333333333,0,-1"]


@pytest.mark.parametrize("names", [("a", "b"), ("b", "a"), ("0", "1"), ("4", "2"), ("=x", "-y"), ("yes", "no")])
def test_classes_keep_their_signs_and_names(tmp_path, names):
    data = replace(POINTS, class_names=names, target_name="kind")
    write_points_csv(tmp_path / "a.csv", data)
    assert read_back(tmp_path / "a.csv") == data


@pytest.mark.parametrize("text", AWKWARD_TEXT[:-1])
def test_names_come_back_and_are_never_formulas(tmp_path, text):
    data = replace(POINTS, feature_names=(text, "b"), class_names=("other", text))
    write_points_csv(tmp_path / "a.csv", data)
    assert read_back(tmp_path / "a.csv") == data
    header, *rows = csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    assert not any(cell[0] in "=+-@" for cell in [*header, *(row[-1] for row in rows)])


@pytest.mark.parametrize("task", ["classify", "regress"])
@pytest.mark.parametrize("names", ["User ID,b,y", "2019,2020,7", "#,b,y", "Unnamed: 0,b,y", "C#4,C#5,D#6", "NA,inf,0"])
def test_names_that_would_mislead_the_reader_come_back(tmp_path, names, task):
    *features, target = names.split(",")
    data = Dataset.of_targets(POINTS.x, POINTS.targets, tuple(features), task, target_name=target)
    write_points_csv(tmp_path / "a.csv", data)
    assert read_back(tmp_path / "a.csv", task) == data


def test_a_class_in_quotes_keeps_its_sign(tmp_path):
    data = replace(POINTS, class_names=("'z'", "b"))
    write_points_csv(tmp_path / "a.csv", data)
    assert read_back(tmp_path / "a.csv") == data


@pytest.mark.parametrize(("writer", "name"), [(write_points_csv, "a.csv"), (write_points_libsvm, "a.libsvm")])
@pytest.mark.parametrize("task", ["classify", "regress"])
@pytest.mark.parametrize("p", [1, 2, 6])
def test_random_points_come_back_exactly(tmp_path, writer, name, task, p):
    rng = np.random.default_rng(p)
    x = rng.normal(size=(30, p)) * (rng.random((30, p)) < 0.5)
    x[:, -1] *= p == 1
    data = Dataset.of(x, rng.choice([0, 1], 30) if task == "classify" else rng.normal(size=30), task=task)
    writer(tmp_path / name, data)
    back = read_back(tmp_path / name, task)
    assert np.array_equal(back.x, data.x)
    assert np.array_equal(back.y, data.y)


@pytest.mark.parametrize(("names", "first"), [(("0", "1"), "1 "), (("4", "2"), "+1 "), (("no", "yes"), "+1 ")])
def test_two_classes_keep_their_numbers_in_libsvm_if_that_keeps_their_signs(tmp_path, names, first):
    write_points_libsvm(tmp_path / "a.libsvm", replace(POINTS, class_names=names))
    assert (tmp_path / "a.libsvm").read_text("utf-8").startswith(first)
    assert np.array_equal(read_back(tmp_path / "a.libsvm").y, POINTS.y)


@pytest.mark.parametrize("writer", [write_points_csv, write_points_libsvm])
def test_sparse_points_are_written_as_dense_ones_are(tmp_path, writer):
    writer(tmp_path / "dense", POINTS)
    writer(tmp_path / "sparse", Dataset.of(csr_array(POINTS.x), POINTS.y))
    assert (tmp_path / "sparse").read_bytes() == (tmp_path / "dense").read_bytes()
