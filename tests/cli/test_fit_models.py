"""`fit` with several classes, with ν and for novelty detection, against scikit-learn."""

import json

import numpy as np
import pytest
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC, NuSVR, OneClassSVM

from svmstudio.cli.main import main
from svmstudio.files.writers.points import write_points_csv
from svmstudio.project.samples import SAMPLES

TRAINING = SAMPLES["three_clusters"].generate(45, 1.0)
FRESH = SAMPLES["three_clusters"].generate(30, 1.0, seed=1)
CLOUD = SAMPLES["cloud"].generate(60)


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {"train": TRAINING, "test": FRESH, "cloud": CLOUD, "normal": CLOUD.taking(CLOUD.y == 1)}
    for name, data in (files | {"wave": SAMPLES["wave"].generate()}).items():
        write_points_csv(tmp_path / name, data)

    def run(command):
        status = main([*command.split(), "--gamma", "0.5", "--scale", "none"])
        out, err = capsys.readouterr()
        assert status == (2 if err else 0)
        return err or (json.loads(out) if "--json" in command else out)

    return run


@pytest.mark.parametrize(
    ("options", "peer"),
    [
        ("", SVC(gamma=0.5)),
        ("--multiclass ovr", OneVsRestClassifier(SVC(gamma=0.5))),
        ("--class-weights 1,20,0.1", SVC(gamma=0.5, class_weight={1: 20, 2: 0.1})),
        ("--class-weights c=0.1,B=20", SVC(gamma=0.5, class_weight={1: 20, 2: 0.1})),
    ],
)
def test_several_classes_are_predicted_as_scikit_learn_does(run, options, peer):
    result = run(f"fit train --test test --json {options}")
    peer.fit(TRAINING.x, TRAINING.y)
    assert (result["status"], result["classes"]) == ("optimal", ["A", "B", "C"])
    assert result["errors"] == np.sum(peer.predict(TRAINING.x) != TRAINING.y)
    assert result["test"]["predicted"] == ["ABC"[index] for index in peer.predict(FRESH.x)]
    assert result["test"]["correct"] == np.sum(peer.predict(FRESH.x) == FRESH.y)


def test_each_machine_is_the_fit_of_its_two_classes(run):
    machine = run("fit train --test test --nu 0.4 --json")["machines"][1]
    alone = run("fit train --test test --nu 0.4 --json --negative A --positive C")
    assert machine.keys() - alone.keys() == {"rows"}
    assert (machine["classes"], machine["rows"]) == (["A", "C"], (np.flatnonzero(TRAINING.y != 1) + 1).tolist())
    for key in ("C", "nu", "mu", "y", "f", "intercept"):
        assert machine[key] == pytest.approx(alone[key])
    assert machine["test"]["f"] == pytest.approx(alone["test"]["f"])


def test_the_report_lists_the_machines_and_the_confusions(run):
    lines = [line.split() for line in run("fit train --hold-out 0.2").splitlines()]
    assert [line[:4] for line in lines if line[1:2] == ["vs"]] == [
        [a, "vs", b, "Optimal"] for a, b in ("AB", "AC", "BC")
    ]
    confusions = lines[lines.index(["A", "B", "C"]) + 1 :][:3]
    assert [sum(map(int, counts)) for _, *counts in confusions] == [3, 3, 3]


def test_one_machine_with_no_solution_gives_the_verdict_and_no_predictions(run):
    result = run("fit train --test test --kernel linear -C inf --json")
    assert (result["status"], result["errors"], result["test"]["correct"]) == ("not_separable", None, None)
    assert run("fit train --test test --kernel linear -C inf").startswith("Not separable. B vs C")


def test_nu_in_regression_reports_the_tube_that_it_found(run):
    result = run("fit wave --task regress --nu 0.4 -C 2 --json")
    data = SAMPLES["wave"].generate()
    peer = NuSVR(nu=0.4, C=2, gamma=0.5, tol=1e-9).fit(data.x, data.y)
    assert result["f"] == pytest.approx(peer.predict(data.x), abs=1e-4)
    same = run(f"fit wave --task regress --epsilon {result['epsilon']} -C 2 --json")
    assert (same["nu"], same["f"]) == (None, pytest.approx(result["f"], abs=1e-6))


def test_a_chosen_normal_class_is_fitted_alone_and_the_rest_stay_test_rows(run):
    is_normal = TRAINING.y == 1
    peer = OneClassSVM(nu=0.1, gamma=0.5, tol=1e-9).fit(TRAINING.x[is_normal])
    result = run("fit train --task novelty --nu 0.1 --positive B --json")
    assert result["f"] == pytest.approx(peer.decision_function(TRAINING.x), abs=1e-5)
    novel_rows = (np.flatnonzero(~is_normal) + 1).tolist()
    assert result["held_out"]["rows"] == novel_rows
    assert run("fit train --task novelty --positive B --hold-out 0 --json")["held_out"]["rows"] == novel_rows
    report = run("fit train --task novelty --positive B --hold-out 0.2")
    assert "of 33 predicted novel" in report
    assert "area under the ROC curve" in report
    assert "Only normal rows are fitted" in report
    assert "Set aside" not in report


def test_nu_svr_refuses_only_an_infinite_cost(run):
    assert "not -C inf." in run("fit wave --task regress --nu 0.4 -C inf")


def test_novelty_is_scored_on_a_test_file_with_or_without_labels(run):
    peer = OneClassSVM(nu=0.1, gamma=0.5, tol=1e-9).fit(CLOUD.x[CLOUD.y == 1])
    f = peer.decision_function(CLOUD.x)
    test = run("fit normal --task novelty --nu 0.1 --test cloud --json")["test"]
    assert test["f"] == pytest.approx(f, abs=1e-5)
    assert (test["novel"], test["correct"]) == (np.sum(f < -1e-5), np.sum((f >= -1e-5) == CLOUD.y))
    assert run("fit normal --task novelty --test normal --json")["test"]["correct"] is None
    assert "ROC curve 1" in run("fit normal --task novelty --nu 0.1 --test cloud")
    assert "novel classes are: “A”, “C”" in run("fit normal --task novelty --test test --positive B")


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("fit train --class-weights 1,2", "3 factors in the order “A”, “B”, “C”"),
        ("fit train --class-weights D=2", "“D”, which is no class"),
        ("fit train --nu 0.3 -C 2", "not -C"),
        ("fit normal --task novelty -C 2", "Set ν instead"),
        ("fit normal --task novelty --class-weights balanced", "no classes"),
        ("fit train --test normal", "--test-labels"),
        ("fit train --test-labels test", "--test"),
        ("worksheet train -o sheet.md", "one machine"),
    ],
)
def test_a_refusal_names_its_cause(run, command, words):
    assert words in run(command)
