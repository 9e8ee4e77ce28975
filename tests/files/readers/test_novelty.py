import pytest

from svmstudio.core.dataset import NOVELTY_CLASSES
from svmstudio.core.errors import DataError
from svmstudio.files.readers.matching import match_table
from svmstudio.files.readers.pasted_rows import fitting_rows
from svmstudio.files.readers.preview import ImportOptions, preview
from svmstudio.files.readers.reading import read_table, read_text
from svmstudio.files.writers.points import write_points_csv
from svmstudio.project.project import Project
from svmstudio.project.samples import SAMPLES
from svmstudio.project.tasks import choose_task
from tests.files.readers.samples import imported, without_source


def with_column(name, cells):
    return f"a,b,{name}\n" + "".join(f"{row}.5,{row * row},{cell}\n" for row, cell in enumerate(cells))


def novelty(text, **choices):
    return imported(text, task="novelty", **choices).data


@pytest.mark.parametrize(
    ("text", "features"),
    [
        ("x,y\n1,2\n2,1\n3,1\n", ("x", "y")),
        ("1.5,2,0\n2,1,1\n3,1,0\n", ("x1", "x2", "x3")),
        (with_column("y", [0.5, 1.5, 7.1]), ("a", "b", "y")),
        (with_column("smoker", [0, 1, 0]), ("a", "b", "smoker")),
        ("mass\n1\n2\n4\n", ("mass",)),
    ],
)
def test_no_column_is_a_label_for_its_place(text, features):
    data = novelty(text)
    assert (data.feature_names, data.y.tolist(), data.class_names) == (features, [1, 1, 1], NOVELTY_CLASSES)
    assert data.target_name not in features


@pytest.mark.parametrize(
    ("name", "cells", "choices", "y"),
    [
        ("label", ["dos", "normal", "probe"], {}, [0, 1, 0]),
        ("class", ["outlier", "x", "outlier"], {}, [0, 1, 0]),
        ("is_anomaly", [1, 0, 1], {}, [0, 1, 0]),
        ("y", [-1, 1, -1], {}, [0, 1, 0]),
        ("label", [0, 0, 1], {}, [1, 1, 0]),
        ("label", ["a", "b", "c"], {}, [1, 1, 1]),
        ("label", ["a", "?", "b"], {"positive": "a"}, [1, 1, 0]),
        ("state", ["a", "b", "c"], {"positive": "b"}, [0, 1, 0]),
        ("state", ["a", "b", "c"], {"negative": "b"}, [1, 0, 1]),
    ],
)
def test_a_label_says_which_rows_are_novel(name, cells, choices, y):
    data = novelty(with_column(name, cells), **choices)
    assert (data.feature_names, data.y.tolist()) == (("a", "b"), y)


def test_only_a_class_that_the_user_chose_sets_the_novel_rows_aside():
    text = with_column("label", ["normal", "dos", "normal"])
    assert not novelty(text).test.any()
    assert novelty(text, positive="normal").from_test_file.tolist() == [False, True, False]
    _, picked = preview(read_text(text), ImportOptions("novelty", classes=(None, "dos")))
    assert picked.from_test_file.tolist() == [True, False, True]


def test_nothing_is_learnt_from_rows_that_are_set_aside():
    text = "a,b,label\n1,1,ok\n3,2,ok\n?,3,ok\n90,4,bad\n99,5,bad\n"
    assert novelty(text, positive="ok", missing="fill").point(2)[0] == 2
    with pytest.raises(DataError, match="No normal row"):
        novelty("a,b,label\n?,3,ok\n90,4,bad\n99,5,bad\n", positive="ok")


def test_rows_that_are_set_aside_are_saved_so_and_are_fitted_in_another_task(tmp_path):
    data = novelty(with_column("label", ["a", "b", "a", "b"]), positive="a")
    write_points_csv(tmp_path / "points.csv", data)
    for choices in ({}, {"positive": "normal"}):
        assert novelty((tmp_path / "points.csv").read_text("utf-8-sig"), **choices).test_files == data.test_files
    classes = choose_task(Project.opening(data), "classify").data
    assert (classes.training.y.tolist(), classes.test_files.names) == ([1, 0, 1, 0], ())


def test_a_normal_class_that_no_column_has_is_refused():
    with pytest.raises(DataError, match="No column has the class “fine”"):
        novelty("a,b\n1,2\n2,3\n", positive="fine")


@pytest.mark.parametrize(
    ("training", "test", "y"),
    [
        ("a,b\n1,2\n2,3\n", "b,a\n1,2\n2,3\n", None),
        ("a,b\n1,2\n2,3\n", with_column("sex", ["f", "m", "f"]), None),
        ("a,b\n1,2\n2,3\n", with_column("outlier", [1, 1, 0]), [0, 0, 1]),
        ("a,b\n1,2\n2,3\n", with_column("state", ["normal", "bent", "bent"]), [1, 0, 0]),
        ("1.5,2\n2,3\n", "1,2,-1\n2,3,1\n3,3,-1\n", [0, 1, 0]),
        (with_column("label", [7, 7, 7]), with_column("label", [7, 3, 3, 4]), [1, 0, 0, 0]),
        (with_column("label", [7, 7, 7]), with_column("label", [3, 3, 4]), [0, 0, 0]),
    ],
)
def test_a_test_file_may_have_labels_or_none(training, test, y):
    rows = match_table(read_text(test), novelty(training), labelled=True)
    assert rows.has_labels == (y is not None)
    assert rows.y.tolist() == (y or [1] * len(rows.x))


def test_pasted_rows_are_normal_unless_they_say_otherwise():
    data = SAMPLES["cloud"].generate()
    assert fitting_rows(read_text("1.5\t2\n3\t4\n"), data, 0).y.tolist() == [1, 1]
    assert fitting_rows(read_text("1.5\t2\tnovel\n3\t4\tnormal\n"), data, 0).y.tolist() == [0, 1]
    assert fitting_rows(read_text("1.5\t2\t0.3\n3\t4\t0.7\n"), data, 0) is None


def test_saved_points_read_back(tmp_path):
    data = SAMPLES["cloud"].generate()
    write_points_csv(tmp_path / "points", data)
    assert without_source(preview(read_table(tmp_path / "points"), ImportOptions())[1]) == data
    write_points_csv(tmp_path / "points", data.taking(data.y == 1))
    assert read_table(tmp_path / "points").names == data.feature_names
