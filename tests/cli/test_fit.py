import json

import numpy as np
import pytest

from svmstudio.cli.main import main
from svmstudio.core.dataset import Dataset
from svmstudio.files.project.project_file import write_project
from svmstudio.project.project import Project

PAIR = "x1,x2,y\n3,0,1\n1,0,-1\n"
XOR = "x1,x2,y\n-1,-1,-1\n-1,1,1\n1,-1,1\n1,1,-1\n"
LINE = "x,t\n0,0\n1,1.1\n2,2\n"
MANY = "a,b,y\n" + "".join(f"{n},{1000 * (n % 7)},{'yes' if n > 13 else 'no'}\n" for n in range(20))


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    """Runs `svmstudio fit` on some text, and returns its status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def running(text, options, name="data.csv"):
        if text is not None:
            (tmp_path / name).write_text(text, "utf-8")
        try:
            status = main(["fit", name, *options.split()])
        except SystemExit as refusal:
            status = refusal.code
        return status, *capsys.readouterr()

    return running


@pytest.fixture
def result(run):
    def parsed(text, options="", name="data.csv"):
        status, output, errors = run(text, f"{options} --json", name)
        assert (status, errors) == (0, "")
        return json.loads(output, parse_constant=pytest.fail)

    return parsed


def test_a_hard_margin_in_floats_and_in_fractions(result):
    found = result(PAIR, "--kernel linear -C inf --exact")
    assert (found["status"], found["C"], found["n_support"], found["y"]) == ("optimal", None, 2, [1, -1])
    assert [*found["weights"], found["intercept"], found["margin_width"]] == pytest.approx([1, 0, -2, 2])
    assert found["exact"] == {"mu": ["1/2", "1/2"], "weights": ["1", "0"], "intercept": "-2"}


def test_no_solution_is_a_verdict_with_nulls(result, tmp_path):
    (tmp_path / "test.csv").write_text(PAIR, "utf-8")
    found = result(XOR, "--kernel linear -C inf --exact --test test.csv")
    assert (found["status"], found["mu"], found["exact"]) == ("not_separable", None, None)
    assert found["test"] == {"n": 2, "correct": None, "f": None}


@pytest.mark.parametrize(
    ("text", "options", "cost"),
    [
        (PAIR, "-C 1/8", 0.125),
        (PAIR, "--penalty 2", 0.25),
        (PAIR, "--kernel linear --budget 0.5", 0.375),
        (LINE, "--task regress --penalty 2", 0.5),
        (LINE, "--task regress", 0.8178562764),
    ],
)
def test_the_cost_in_effect(result, text, options, cost):
    assert result(text, options)["C"] == pytest.approx(cost, rel=1e-5)


def test_gamma_follows_the_scaling_and_the_kernel(result):
    assert (result(MANY)["scale"], result(MANY)["gamma"]) == ("standard", pytest.approx(0.5))
    assert result(MANY, "--scale none")["gamma"] < 1e-6
    assert result(MANY, "--kernel poly")["gamma"] == 1


def test_class_weights_bound_each_class(result):
    assert max(result(MANY, "-C 0.01 --class-weights 1,5")["mu"][14:]) > 0.01
    assert max(result(MANY, "-C 0.01 --class-weights balanced")["mu"]) == pytest.approx(0.01 * 20 / 12)


def test_an_explicit_map_equals_its_kernel(result):
    assert result(XOR, "--feature-map quadratic")["f"] == pytest.approx(result(XOR, "--kernel poly --degree 2")["f"])


def test_held_out_rows_are_scored_but_not_fitted(result):
    found = result(MANY, "--hold-out 30% --kernel linear")
    assert found["held_out"]["n"] == 6
    assert [found["mu"][row - 1] for row in found["held_out"]["rows"]] == [0] * 6


def test_a_test_file_is_scored_and_a_stray_class_is_refused(result, run, tmp_path):
    (tmp_path / "test.csv").write_text("y,x2,x1\n1,5,4\n1,0,0\n")
    assert result(PAIR, "--kernel linear -C inf --test test.csv")["test"] == {
        "n": 2,
        "correct": 1,
        "f": pytest.approx([2, -2]),
    }
    (tmp_path / "test.csv").write_text(PAIR + "1,1,11\n", "utf-8")
    assert "“11”" in run(PAIR, "--test test.csv")[2]


def test_options_override_a_project(result, run, tmp_path):
    project = Project(Dataset.of([[3, 0], [1, 0]], [1, 0])).with_kernel(gamma=7.0).with_formulation(cost=3.0)
    write_project(tmp_path / "p.svmproj", project)
    same, other = (result(None, options, "p.svmproj") for options in ("--kernel rbf", "-C 2 --features x1"))
    assert (same["C"], same["gamma"], other["C"], other["gamma"], other["features"]) == (3, 7, 2, 7, ["x1"])
    assert result(None, "--label x1", "p.svmproj")["classes"] == ["1", "3"]
    assert "--sheet" in run(None, "--sheet 1", "p.svmproj")[2]


def test_the_report_states_the_choices(run):
    status, output, _ = run("Title\n" + MANY + "?,1,no\n", "--kernel linear")
    assert status == 0
    for words in ("Optimal", "“yes” is +1", "line 1 “Title”", "Skipped 1 row", "standardised", "Margin width"):
        assert words in output


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        (None, "", "data.csv: No such file"),
        ("x,y\n1,1\n2,1\n", "", "both classes"),
        (PAIR, "-C 0", "positive"),
        (PAIR, "-C nan", "not a number"),
        (PAIR, "--penalty 0", "positive"),
        (PAIR, "-C 1 --budget 1", "not allowed"),
        (PAIR, "--epsilon 1", "--task regress"),
        (PAIR, "--class-weights 2", "two factors"),
        (PAIR, "--label z", "no column “z”"),
        (PAIR, "--feature-map circle --kernel rbf", "linear kernel"),
        (LINE, "--task regress --positive 1", "no classes"),
    ],
)
def test_bad_input_exits_with_a_message(run, text, options, words):
    status, output, errors = run(text, options)
    assert (status, output) == (2, "")
    assert words in errors


def test_a_value_may_begin_with_a_minus(result):
    assert result("x,y\n1,+ve\n2,-ve\n", "--positive -ve")["y"] == [-1, 1]
    runs = [result(XOR, f"--kernel poly --coef0 {value}")["f"] for value in ("-0.5", "-1/2", "-5e-1")]
    assert runs[0] == runs[1] == runs[2]


def test_gamma_may_be_asked_for_by_its_name(result):
    assert result(XOR, "--kernel POLY --gamma scale")["gamma"] == 0.5


@pytest.mark.parametrize(
    ("options", "cause"),
    [("--gamma -1", "--gamma: γ"), ("--task regress --epsilon -1", "--epsilon: ε"), ("--label 2-3", "one column")],
)
def test_a_refusal_names_its_option(run, options, cause):
    status, _, errors = run(PAIR, options)
    assert status == 2
    assert cause in errors


def test_fractions_in_a_file_stay_exact(result):
    exact = result("x,y\n1/3,-1\n2/3,1\n", "--kernel linear -C inf --exact")["exact"]
    assert exact == {"mu": ["18", "18"], "weights": ["6"], "intercept": "-3"}


def test_test_rows_that_repeat_training_rows_are_counted(run, result, tmp_path):
    (tmp_path / "test.csv").write_text("x1,x2,y\n3,0,1\n1,0,1\n5,5,1\n")
    assert "1 of the 3 test rows repeats a training row" in run(PAIR, "--test test.csv")[1]
    assert result(PAIR, "--test data.csv")["test"]["repeated"] == 2
    assert result(PAIR + "3,0,1\n1,0,-1\n", "--hold-out 50%")["held_out"]["repeated"] == 2


def test_a_file_that_is_its_own_test_file_is_scored_on_its_other_arrays(result, tmp_path):
    np.savez(tmp_path / "both.npz", X=[[0, 0], [1, 0], [4, 4]], y=[0, 0, 1], Xval=[[0, 1], [5, 5]], yval=[0, 1])
    assert result(None, "--test both.npz", "both.npz")["test"]["n"] == 2
    assert result(None, "--test both.npz --test-sheet 1", "both.npz")["test"]["repeated"] == 3
