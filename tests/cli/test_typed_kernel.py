import json
import shlex

import pytest

from svmstudio.cli.main import main


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "p.csv").write_text("a,b,y\n1,1,-1\n2,0.5,-1\n0.5,3,-1\n4,4,1\n5,2,1\n6,5,1\n")

    def run(command):
        try:
            status = main(shlex.split(command))
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        return err if status else json.loads(out) if "--json" in command else out

    return run


def test_a_typed_rbf_is_the_built_in_one(run):
    typed = run("fit p.csv --kernel-formula 'exp(−γ‖x − z‖²)' --json")
    built_in = run("fit p.csv --json")
    assert (typed["kernel"], typed["kernel_formula"], typed["definite"]) == ("typed", "exp(−γ‖x − z‖²)", True)
    for key in ("gamma", "mu", "least_eigenvalue"):
        assert typed[key] == pytest.approx(built_in[key])


def test_the_report_gives_the_verdict_and_the_map(run):
    assert "h(x) = (2, x₁, x₂)" in run("fit p.csv --kernel-formula 'r + x·z' --coef0 2^2")
    assert "Not valid: disproved" in run("fit p.csv --kernel-formula '-norm(x - z)'")


def test_a_slip_has_carets_under_it(run):
    assert run("fit p.csv --kernel-formula 'exp(-gama)'").endswith("gamma?\n  exp(-gama)\n       ^^^^\n")
    assert "not both" in run("fit p.csv --kernel-formula x·z --kernel rbf")


@pytest.mark.parametrize("command", ["fit", "smo", "tune --folds 2"])
def test_each_command_names_points_with_no_value(run, command):
    assert "no value for point" in run(f"{command} p.csv --kernel-formula 'log(x·z - 5)'")


def test_gamma_is_tuned(run):
    typed = run("tune p.csv --folds 1+2 --kernel-formula 'exp(-gamma*norm(x - z)^2)' --json")
    assert typed["grid"] == run("tune p.csv --folds 3 --json")["grid"]


@pytest.mark.usefixtures("qapp")
def test_a_sheet_states_the_formula(run, tmp_path):
    run("worksheet p.csv --kernel-formula 'sum(min(x, z)) + pi x1 z1/norm(x)/norm(z)' -o sheet.tex")
    sheet = (tmp_path / "sheet.tex").read_text(encoding="utf-8")
    assert r"\sum(\text{min}(x, x')) + (\pi x_{1}x'_{1}/\Vert x\Vert)/\Vert x'\Vert" in sheet


@pytest.mark.usefixtures("qapp")
def test_numeric_options_take_arithmetic(run):
    record = run("fit p.csv -C 2√2 --gamma '1/(2*0.1^2)' --class-weights 'max(1,2),2^2' --json")
    assert (record["C"], record["gamma"]) == (pytest.approx(8**0.5), 50)
    assert "1024 × 400" in run("render p.csv -o p.svg --size 2^10x20^2 --zoom 10^2")
