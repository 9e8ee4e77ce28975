"""Each exported script is run, and its decision values are compared with ours."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import SettingError
from svmstudio.core.fitting import fit
from svmstudio.core.kernels import Kernel
from svmstudio.core.scaling import Scaling
from svmstudio.core.settings import Settings
from svmstudio.core.tuning.splits import holding_out
from svmstudio.files.writers.scripts import parts
from svmstudio.files.writers.scripts.with_qpsolvers import qpsolvers_script
from svmstudio.files.writers.scripts.with_sklearn import sklearn_script
from svmstudio.project.samples import SAMPLES
from tests.files.projects import AWKWARD_TEXT

LINEAR = Kernel("linear")
MOONS = SAMPLES["moons"].generate(60, 0.25)
SEPARABLE = SAMPLES["separable"].generate(30)
UNEVEN = holding_out(SAMPLES["imbalanced"].generate(60), 0.25, 0)
RAW = replace(MOONS, x=MOONS.x * [1000, 0.01] + [5000, 3])
_t = np.linspace(0, 6, 40)
WAVE = Dataset.of(_t[:, None], np.sin(_t) + np.random.default_rng(0).normal(0, 0.2, 40), task="regress")

CASES = {
    "linear": (MOONS, Settings(LINEAR)),
    "rbf": (MOONS, Settings(Kernel("rbf", 2.0), cost=10)),
    "poly": (MOONS, Settings(Kernel("poly", 0.5, 3, 1.0))),
    "standard scaling": (RAW, Settings(scaling=Scaling.derived("standard", RAW.x))),
    "scaling from before an edit": (RAW, Settings(LINEAR, scaling=Scaling.derived("range", RAW.x[:20]))),
    "squares": (MOONS, Settings(LINEAR, feature_map="squares")),
    "circle": (MOONS, Settings(LINEAR, feature_map="circle")),
    "quadratic": (RAW, Settings(LINEAR, scaling=Scaling.derived("range", RAW.x), feature_map="quadratic")),
    "weights and held-out rows": (UNEVEN, Settings(class_weights=(0.5, 4.0))),
    "balanced": (UNEVEN, Settings(LINEAR, balanced=True)),
    "hard": (SEPARABLE, Settings(LINEAR, hard_margin=True)),
    "hard ignores k and weights": (SEPARABLE, Settings(hard_margin=True, slack_exponent=3, class_weights=(1, 9))),
    "hard, tiny gap": (replace(SEPARABLE, x=SEPARABLE.x / 1000), Settings(LINEAR, hard_margin=True)),
    "hard, far from the origin": (replace(SEPARABLE, x=SEPARABLE.x + 1000), Settings(LINEAR, hard_margin=True)),
    "no free support vector": (MOONS, Settings(LINEAR, cost=0.001)),
    "k = 2": (UNEVEN, Settings(slack_exponent=2, cost=3, class_weights=(1.0, 2.0))),
    "penalty": (MOONS, Settings(trade_off="penalty", cost=0.2)),
    "budget": (MOONS, Settings(trade_off="budget", budget=12)),
    "budget of nothing": (SEPARABLE, Settings(LINEAR, trade_off="budget", budget=0)),
    "budget that allows β = 0": (MOONS, Settings(trade_off="budget", budget=1000)),
    "regression": (holding_out(WAVE, 0.2, 0), Settings(cost=3, epsilon=0.15)),
    "regression, linear": (WAVE, Settings(LINEAR, epsilon=0)),
    "regression, k = 2": (WAVE, Settings(slack_exponent=2)),
    "regression, all inside the tube": (WAVE, Settings(epsilon=5)),
}


def solved(data, settings):
    model = fit(data, settings)
    assert model.solved, model.message
    return model.solution


def run(script):
    names = {}
    exec(script, names)
    return names


@pytest.mark.parametrize(("writer", "tolerance"), [(sklearn_script, 1e-4), (qpsolvers_script, 1e-6)])
@pytest.mark.parametrize("case", CASES)
def test_the_script_reproduces_our_decision_values(case, writer, tolerance):
    data, settings = CASES[case]
    solution = solved(data, settings)
    script = writer(data, solution)
    names = run(script)
    assert names["f"] == pytest.approx(solution.function(data.x), abs=tolerance)
    assert names["intercept"] == pytest.approx(solution.function.intercept, rel=tolerance, abs=tolerance)
    assert len(script.splitlines()) < len(data) + 60


@pytest.mark.parametrize("name", ["sigmoid", "logistic"])
def test_indefinite_kernels_go_to_scikit_learn_with_a_warning_and_are_refused_by_qpsolvers(name):
    solution = solved(MOONS, Settings(Kernel(name, 0.1, coef0=-0.2)))
    script = sklearn_script(MOONS, solution)
    assert "not positive semi-definite" in script
    assert run(script)["f"] == pytest.approx(solution.f, abs=1e-4)
    with pytest.raises(SettingError, match="convex"):
        qpsolvers_script(MOONS, solution)


@pytest.mark.parametrize("name", ["sigmoid", "logistic"])
def test_qpsolvers_takes_those_kernels_where_they_are_definite(name):
    data = Dataset.of(np.eye(4), [1, 1, -1, -1])
    solution = solved(data, Settings(Kernel(name, 0.7, coef0=-0.2), cost=50))
    assert run(qpsolvers_script(data, solution))["f"] == pytest.approx(solution.f, abs=1e-6)


@pytest.mark.parametrize("writer", [sklearn_script, qpsolvers_script])
def test_what_a_library_cannot_express_is_refused(writer, monkeypatch):
    with pytest.raises(SettingError, match="k = 3"):
        writer(MOONS, solved(MOONS, Settings(slack_exponent=3)))
    monkeypatch.setattr(parts, "MOST_DENSE_ROWS", 50)
    with pytest.raises(SettingError, match="60 × 60"):
        writer(MOONS, solved(MOONS, Settings(slack_exponent=2)))


@pytest.mark.parametrize("text", [*AWKWARD_TEXT, "\nraise SystemExit #", "\0\r\x0c"])
def test_names_stay_text(text):
    data = replace(SEPARABLE, feature_names=(text, "b"), class_names=(text, "c"))
    names = run(qpsolvers_script(data, solved(data, Settings(LINEAR))))
    assert (names["features"], names["classes"]) == ([text, "b"], {-1: text, 1: "c"})


def test_the_saved_script_runs_on_its_own_and_reports(tmp_path):
    data = replace(UNEVEN, feature_names=("μ", "長さ"))
    solution = solved(data, Settings())
    (tmp_path / "fit.py").write_text(qpsolvers_script(data, solution), "utf-8")
    done = subprocess.run([sys.executable, "fit.py"], cwd=tmp_path, capture_output=True, text=True, check=True)
    report = dict(line.split(": ") for line in done.stdout.splitlines())
    assert done.stderr == ""
    assert int(report["Support vectors"]) == solution.n_support
    assert float(report["Largest difference from SVM Studio's f(x)"]) < 1e-6
    assert float(report["Held-out accuracy"]) == np.mean(np.sign(solution.f[data.test]) == data.y[data.test])
