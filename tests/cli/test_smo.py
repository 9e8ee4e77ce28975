import json

import pytest

from svmstudio.cli.main import main

LINEAR = ["--kernel", "linear", "--scale", "none"]


@pytest.fixture
def five(tmp_path):
    path = tmp_path / "five.csv"
    path.write_text("a,b,y\n2,2,1\n3,1,1\n1,0,1\n0,1,-1\n2,1,-1\n")
    return str(path)


def record(capsys, *arguments, command="smo"):
    assert main([command, *arguments, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_given_pairs_take_one_step_each_and_stay_unfinished(five, capsys):
    found = record(capsys, five, *LINEAR, "-C", "3/4", "--pair", "1,4", "--pair", "3,5")
    second = found["steps"][1]
    assert [second[key] for key in ("i", "j", "eta", "low", "high")] == [3, 5, 2, 0, 0.75]
    assert second["mu"] == found["mu"] == pytest.approx([0.4, 0, 0.75, 0.4, 0.75])
    assert second["dual_objective"] == found["dual_objective"] == pytest.approx(2.2375)
    assert found["status"] == "unfinished"


def test_the_report_writes_the_steps_in_fractions(five, capsys):
    main(["smo", five, *LINEAR, "-C", "3/4", "--pair", "1,4", "--pair", "3,5"])
    report = capsys.readouterr().out
    assert "not the solution" in report.splitlines()[0]
    assert "η = K₃₃ + K₅₅ − 2K₃₅ = 1 + 5 − 2·2 = 2" in report
    assert "unclipped = μ₅ + y₅(E₃ − E₅)/η = 0 − (−16/5)/2 = 8/5" in report
    assert "μ₅′ = 3/4  (clipped to H)" in report


def test_the_report_says_what_squared_slack_adds_to_k(five, capsys):
    main(["smo", five, *LINEAR, "-C", "1", "--slack-exponent", "2", "--pair", "3,5"])
    assert "= 3/2 + 11/2 − 2·2 = 3  (Kᵢᵢ and Kⱼⱼ include 1/(2C), also in E)" in capsys.readouterr().out


@pytest.mark.parametrize("options", [[], ["--pair", "2,4", "--rule", "random"]])
def test_left_to_choose_it_reaches_the_fit(five, capsys, options):
    found = record(capsys, five, "-C", "10", *options)
    assert (found["status"], found["kkt_violation"] <= 1e-6) == ("converged", True)
    assert found["mu"] == pytest.approx(record(capsys, five, "-C", "10", command="fit")["mu"], abs=1e-4)


def test_an_end_short_of_the_optimum_is_named(five, capsys):
    assert record(capsys, five, "--most-steps", "1")["status"] == "step_limit"
    assert record(capsys, five, *LINEAR, "-C", "inf")["status"] == "unbounded"
    assert record(capsys, five, *LINEAR, "-C", "inf", "--pair", "1,4")["steps"][0]["high"] is None


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--pair", "1,6"], "no point 6"), (["--pair", "0,1"], "no point 0"), (["--nu", "0.5"], "set by ν")],
)
def test_bad_input_names_its_cause(five, capsys, options, cause):
    assert main(["smo", five, *options]) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(("pair", "cause"), [("2,2", "two different points"), ("1", "not a pair")])
def test_a_malformed_pair_is_refused(five, capsys, pair, cause):
    with pytest.raises(SystemExit):
        main(["smo", five, "--pair", pair])
    assert cause in capsys.readouterr().err
