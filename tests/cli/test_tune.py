import json

import numpy as np
import pytest
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.svm import SVC

from svmstudio.cli.main import main
from svmstudio.core.dataset import Dataset
from svmstudio.project.samples import SAMPLES

MOONS = SAMPLES["moons"].generate(41, 0.5)


@pytest.fixture
def tune(tmp_path, capsys):
    def run(*options, data=MOONS):
        path = tmp_path / "points.csv"
        np.savetxt(path, np.column_stack([data.x, data.targets]), delimiter=",")
        status = main(["tune", str(path), *options])
        return status, *capsys.readouterr()

    return run


def test_the_json_can_be_reproduced_from_its_folds(tune):
    status, out, _ = tune("--json", "--folds", "3", "--seed", "4")
    record = json.loads(out)
    best = record["best"]
    assert (status, len(record["grid"]), set(record["folds"])) == (0, 100, {0, 1, 2})
    assert best in record["grid"]
    assert best["score"] == pytest.approx(max(entry["score"] for entry in record["grid"]))
    peer = SVC(C=best["C"], gamma=best["gamma"], tol=1e-6)
    assert cross_val_score(peer, MOONS.x, MOONS.y, cv=PredefinedSplit(record["folds"])).mean() == pytest.approx(
        best["score"]
    )


def test_a_search_over_c_alone(tune):
    linear = json.loads(tune("--json", "--kernel", "linear", "--hold-out", "0.25")[1])
    assert [entry["gamma"] for entry in linear["grid"]] == [None] * 10
    assert linear["folds"].count(None) == 10
    fixed = json.loads(tune("--json", "--cost-only", "--gamma", "2", "--shift", "-1", "0")[1])
    assert [entry["gamma"] for entry in fixed["grid"]] == [2] * 10
    assert fixed["grid"][0]["C"] == pytest.approx(1e-3)


def test_the_costs_are_the_stated_ones_whatever_the_target(tune):
    prices = Dataset.of(np.arange(10)[:, None], 1e5 * np.sin(np.arange(10)), task="regress")
    record = json.loads(tune("--json", "--task", "regress", "--cost-only", data=prices)[1])
    assert [entry["C"] for entry in record["grid"]] == pytest.approx(np.logspace(-2, 3, 10))
    assert "--shift 5 0" in record["choices"][-1]


def test_the_report_marks_the_best_cell(tune):
    status, out, _ = tune("--task", "regress", "--cost-only", data=SAMPLES["wave"].generate())
    assert status == 0
    assert "Mean squared error over 5 folds of 50 rows" in out
    assert out.count("*") == 2


@pytest.mark.parametrize(
    ("options", "cause"),
    [(("--folds", "21"), "fewer than the 21 folds"), (("--folds", "1"), "2 folds"), (("--seed", "-1"), "seed")],
)
def test_bad_input_names_its_cause(tune, options, cause):
    status, out, err = tune(*options)
    assert (status, out) == (2, "")
    assert cause in err


def test_the_gammas_that_the_folds_derive_are_the_ones_reported(tune):
    data = SAMPLES["moons"].generate(40)
    record = json.loads(tune("--json", "--cost-only", "--scale", "none", data=data)[1])
    folds = np.array(record["folds"])
    assert record["fold_gammas"] == pytest.approx([0.5 / data.x[folds != fold].var() for fold in range(5)])
    assert [entry["gamma"] for entry in record["grid"]] == [None] * 10
    assert record["best"]["gamma"] == pytest.approx(0.5 / data.x.var())


def test_nu_takes_the_place_of_c(tune):
    record = json.loads(tune("--json", "--nu", "0.5", "--cost-only")[1])
    assert [("nu" in entry, "C" in entry) for entry in record["grid"]] == [(True, False)] * 10
    assert "Best at ν = " in tune("--nu", "0.5")[1]


def test_only_the_listed_values_are_searched_in_their_order_with_c_slowest(tune, tmp_path):
    options = "--kernel", "poly", "--degrees", "3,2", "--costs", "10,2^-1", "--values", "coef0=1", "--gamma", "0.5"
    record = json.loads(tune("--json", *options, "--score", "auc", "-o", str(tmp_path / "grid.csv"))[1])
    cells = [(entry["C"], entry["degree"], entry["gamma"]) for entry in record["grid"]]
    assert cells == [(10, 3, 0.5), (10, 2, 0.5), (0.5, 3, 0.5), (0.5, 2, 0.5)]
    peer = SVC(kernel="poly", C=10, degree=2, gamma=0.5, coef0=1, tol=1e-8)
    areas = cross_val_score(peer, MOONS.x, MOONS.y, cv=PredefinedSplit(record["folds"]), scoring="roc_auc")
    assert [record["grid"][1][key] for key in ("score", "spread")] == pytest.approx([areas.mean(), areas.std(ddof=1)])
    assert (tmp_path / "grid.csv").read_text("utf-8-sig").splitlines()[0] == "C,d,r,AUC,SD,"
    assert tune(*options, "--gammas", "1,2")[1].count("γ \\ C") == 2
    assert [entry["nu"] for entry in json.loads(tune("--json", "--nus", "0.3 to 0.5 by 0.1")[1])["grid"]] == [
        0.3,
        0.4,
        0.5,
    ]


def test_a_validation_file_takes_the_place_of_the_folds(tune, tmp_path):
    others = SAMPLES["moons"].generate(30, 0.9)
    np.savetxt(tmp_path / "check.csv", np.column_stack([others.x, others.targets]), delimiter=",")
    record = json.loads(tune("--json", "--sigmas", "0.5", "--validation", str(tmp_path / "check.csv"))[1])
    assert record["best"]["score"] == SVC(gamma=2).fit(MOONS.x, MOONS.y).score(others.x, others.y)
    assert (record["folds"], record["baseline"], record["best"]["gamma"]) == (None, 0.5, 2)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--costs 0,1", "--costs: C must be a positive"),
        ("--kernel linear --gammas 1", "no parameter “gamma”"),
        ("--gammas 1 --sigmas 1", "already"),
        ("--score squared-error", "does not suit"),
        ("--folds 3 --validation other.csv", "place of the folds"),
        ("--costs 1 --shift 1 0", "usual grid"),
        ("--values 1,2", "name and its values"),
        ("-o table.pdf", "must end in"),
    ],
)
def test_options_that_cannot_work_name_their_cause(tune, options, cause):
    status, out, err = tune(*options.split())
    assert (status, out) == (2, "")
    assert cause in err
