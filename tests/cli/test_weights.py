"""`--feature-names` and `--save-weights`, and the commands on a wide sparse file."""

import csv
import json

import numpy as np
import pytest

from svmstudio.cli.main import main
from tests.sparse_data import libsvm_text, spread_out, word_counts

POINTS = "+1 1:2 3:1\n+1 1:3\n-1 2:2 3:1\n-1 2:1\n"
LINEAR = ("--kernel", "linear", "--scale", "none")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "points").write_text(POINTS, "utf-8")
    (tmp_path / "names").write_text("1\tcash\n2\tlunch\n3\t=today\n4\tprize\n")

    def run(*arguments, code=0):
        assert main(list(arguments)) == code
        printed = capsys.readouterr()
        return printed.err if code else printed.out

    return run


def saved_rows(path):
    return list(csv.reader(path.read_text("utf-8-sig").splitlines()))


def test_the_names_reach_the_json_the_report_and_the_project_and_test_files_still_match(run):
    named = ("fit", "points", *LINEAR, "--feature-names", "names", "--test", "points")
    result = json.loads(run(*named, "--json", "--save", "named.svmproj"))
    assert result["features"] == ["cash", "lunch", "=today"]
    assert result["test"]["correct"] == 4
    assert "Most positive    cash" in run(*named)
    assert json.loads(run("fit", "named.svmproj", "--json"))["features"] == result["features"]
    assert json.loads(run("predict", "named.svmproj", "points", "--json"))["f"] == pytest.approx(result["test"]["f"])


def test_the_saved_weights_are_those_of_the_json(run, tmp_path):
    result = json.loads(run("fit", "points", *LINEAR, "--feature-names", "names", "--save-weights", "w.csv", "--json"))
    header, *rows = saved_rows(tmp_path / "w.csv")
    assert header == ["#", "Feature", "β"]
    assert [row[1] for row in rows] == ["cash", "lunch", "'=today", "intercept β₀"]
    assert [float(row[2]) for row in rows] == [*result["weights"], result["intercept"]]
    assert "--kernel linear" in run("fit", "points", "--save-weights", "w.csv", code=2)


def test_several_machines_have_a_column_each(run, tmp_path):
    (tmp_path / "points").write_text(POINTS + "2 3:4\n2 3:5\n", "utf-8")
    result = json.loads(run("fit", "points", *LINEAR, "--save-weights", "w.csv", "--json"))
    header, *rows = saved_rows(tmp_path / "w.csv")
    assert len(header) == 5
    assert np.array([row[2:] for row in rows[:-1]], float).T.tolist() == [
        each["weights"] for each in result["machines"]
    ]


def test_a_wide_file_is_fitted_narrowed_tuned_and_predicted(run, tmp_path):
    x, y = word_counts(20, 40, 6)
    (tmp_path / "narrow").write_text(libsvm_text(x, y), "utf-8")
    (tmp_path / "wide").write_text(libsvm_text(spread_out(x, 39_001), y), "utf-8")
    narrow, wide = (json.loads(run("fit", name, *LINEAR, "--json")) for name in ("narrow", "wide"))
    assert wide["weights"][::1000] == pytest.approx(narrow["weights"])
    assert json.loads(run("predict", "wide", "wide", *LINEAR, "--json"))["f"] == pytest.approx(narrow["f"])
    chosen = json.loads(run("fit", "wide", *LINEAR, "--features", "1-2,x1001", "--test", "wide", "--json"))
    assert chosen["features"] == ["x1", "x2", "x1001"]
    assert chosen["test"]["f"] == pytest.approx(chosen["f"])
    narrow, wide = (json.loads(run("tune", name, *LINEAR, "--folds", "2", "--json")) for name in ("narrow", "wide"))
    assert wide["best"] == pytest.approx(narrow["best"])


@pytest.mark.parametrize(
    "points",
    [POINTS, "2,0,1,yes\n3,0,0,yes\n0,2,1,no\n0,1,0,no\n", POINTS + "-1 2:1 50000:1\n"],
    ids=["libsvm", "csv", "wide"],
)
def test_features_are_chosen_by_the_names_from_a_second_file(run, tmp_path, points):
    (tmp_path / "points").write_text(points, "utf-8")
    (tmp_path / "names").write_text("1\tcash\n2\tlunch\n3\ttoday\n")
    named = ("fit", "points", *LINEAR, "--feature-names", "names")
    by_number = json.loads(run(*named, "--features", "1,3", "--json"))
    run(*named, "--save", "named.svmproj")
    for source in (named, ("fit", "named.svmproj")):
        by_name = json.loads(run(*source, "--features", "cash,today", "--json"))
        assert by_name["features"] == ["cash", "today"]
        assert by_name["weights"] == pytest.approx(by_number["weights"])
    assert "“lunch”" in run(*named, "--features", "dinner", code=2)
