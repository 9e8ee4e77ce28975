"""Each exported script is run, and its decision values are compared with ours."""

import subprocess
import sys
from dataclasses import replace
from typing import get_args

import numpy as np
import pytest
from scipy.sparse import csr_array

from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import SettingError
from svmstudio.core.feature_maps import FeatureMap
from svmstudio.core.fitting import fit_machine
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.formulations.epsilon_svr import EpsilonSVR
from svmstudio.core.formulations.registry import FORMULATIONS
from svmstudio.core.kernels.laplacian import Laplacian
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.logistic import Logistic
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.core.kernels.sigmoid import Sigmoid
from svmstudio.core.scaling import Scaling
from svmstudio.core.settings import Settings
from svmstudio.core.tuning.splits import holding_out
from svmstudio.files.writers.scripts import parts
from svmstudio.files.writers.scripts.with_qpsolvers import qpsolvers_script
from svmstudio.files.writers.scripts.with_sklearn import sklearn_script
from svmstudio.project.samples import SAMPLES
from tests.extensions import EXTRA_FORMULATIONS, EXTRA_KERNELS
from tests.files.projects import AWKWARD_TEXT

LINEAR = Linear()
MOONS = SAMPLES["moons"].generate(60, 0.25)
SEPARABLE = SAMPLES["separable"].generate(30)
UNEVEN = holding_out(SAMPLES["imbalanced"].generate(60), 0.25, 0)
RAW = replace(MOONS, x=MOONS.x * [1000, 0.01] + [5000, 3])
_t = np.linspace(0, 6, 40)
WAVE = Dataset.of(_t[:, None], np.sin(_t) + np.random.default_rng(0).normal(0, 0.2, 40), task="regress")
WIDE = Dataset.of(np.random.default_rng(0).normal(size=(20, 12)), [0, 1] * 10)
HARD = CSVC(hard_margin=True)
WRITERS = [(sklearn_script, 1e-4), (qpsolvers_script, 1e-6)]

CASES = {
    "linear": (MOONS, Settings(LINEAR)),
    "rbf": (MOONS, Settings(RBF(2.0), CSVC(cost=10))),
    "poly": (MOONS, Settings(Polynomial(0.5, 3, 1.0))),
    "laplacian": (MOONS, Settings(Laplacian(2.0), CSVC(cost=10))),
    "sparse points": (Dataset.of(csr_array(MOONS.x), MOONS.y), Settings()),
    "standard scaling": (RAW, Settings(scaling=Scaling.derived("standard", RAW.x))),
    "scaling from before an edit": (RAW, Settings(LINEAR, scaling=Scaling.derived("range", RAW.x[:20]))),
    **{f"{name} map": (MOONS, Settings(LINEAR, feature_map=name)) for name in get_args(FeatureMap)},
    "scaled, then mapped": (RAW, Settings(LINEAR, scaling=Scaling.derived("range", RAW.x), feature_map="quadratic")),
    "weights and held-out rows": (UNEVEN, Settings(RBF(), CSVC(class_weights=(0.5, 4.0)))),
    "balanced": (UNEVEN, Settings(LINEAR, CSVC(balanced=True))),
    "hard": (SEPARABLE, Settings(LINEAR, HARD)),
    "hard ignores k and weights": (SEPARABLE, Settings(RBF(), replace(HARD, slack_exponent=3, class_weights=(1, 9)))),
    "hard, tiny gap": (replace(SEPARABLE, x=SEPARABLE.x / 1000), Settings(LINEAR, HARD)),
    "hard, far from the origin": (replace(SEPARABLE, x=SEPARABLE.x + 1000), Settings(LINEAR, HARD)),
    "no free support vector": (MOONS, Settings(LINEAR, CSVC(cost=0.001))),
    "k = 2": (UNEVEN, Settings(RBF(), CSVC(slack_exponent=2, cost=3, class_weights=(1.0, 2.0)))),
    "penalty": (MOONS, Settings(RBF(), CSVC(trade_off="penalty", cost=0.2))),
    "budget": (MOONS, Settings(RBF(), CSVC(trade_off="budget", budget=12))),
    "budget of nothing": (SEPARABLE, Settings(LINEAR, CSVC(trade_off="budget", budget=0))),
    "budget that allows β = 0": (MOONS, Settings(RBF(), CSVC(trade_off="budget", budget=1000))),
    "regression": (holding_out(WAVE, 0.2, 0), Settings(RBF(), EpsilonSVR(cost=3, epsilon=0.15))),
    "regression, linear": (WAVE, Settings(LINEAR, EpsilonSVR(epsilon=0))),
    "regression, k = 2": (WAVE, Settings(RBF(), EpsilonSVR(slack_exponent=2))),
    "regression, all inside the tube": (WAVE, Settings(RBF(), EpsilonSVR(epsilon=5))),
}


def solved(data, settings):
    machine = fit_machine(data, settings)
    assert machine.solved, machine.finding
    return machine.solution


def run(script):
    names = {}
    exec(script, names)
    return names


@pytest.mark.parametrize(("writer", "tolerance"), WRITERS)
@pytest.mark.parametrize("case", CASES)
def test_the_script_reproduces_our_decision_values(case, writer, tolerance):
    data, settings = CASES[case]
    solution = solved(data, settings)
    script = writer(data, solution)
    names = run(script)
    assert names["f"] == pytest.approx(solution.function(data.x), abs=tolerance)
    assert names["intercept"] == pytest.approx(solution.function.intercept, rel=tolerance, abs=tolerance)
    assert len(script.splitlines()) < len(data) + 60


@pytest.mark.parametrize(("writer", "tolerance"), WRITERS)
@pytest.mark.parametrize("formulation", [*FORMULATIONS.values(), *EXTRA_FORMULATIONS])
@pytest.mark.parametrize("kernel", [*KERNELS.values(), *EXTRA_KERNELS])
def test_every_kernel_and_formulation_is_reproduced(kernel, formulation, writer, tolerance):
    # The training points are so nearly orthogonal that every kernel is definite on them. The held-out ones are not.
    rng = np.random.default_rng(0)
    labels = [0, 1] * 3 if formulation.task == "classify" else rng.normal(size=6)
    training = Dataset.of(np.eye(6) + rng.normal(0, 0.03, (6, 6)), labels, task=formulation.task)
    data = training.adding(rng.normal(0, 0.5, (6, 6)), labels, test=True)
    solution = solved(data, Settings(kernel().with_gamma(0.7), formulation.suited_to(data)))
    assert np.ptp(solution.f[data.test]) > 0.01
    assert run(writer(data, solution))["f"] == pytest.approx(solution.f, abs=tolerance)


def test_a_map_of_many_coordinates_is_reproduced():
    solution = solved(WIDE, Settings(LINEAR, feature_map="quadratic"))
    names = run(qpsolvers_script(WIDE, solution))
    assert names["Z"] == pytest.approx(solution.function.settings.fitted_space(WIDE.x))


@pytest.mark.filterwarnings("error")
def test_a_kernel_whose_exp_overflows_gives_its_limit_with_no_warning():
    names = {"np": np, "Z": np.array([[100.0], [-100.0]]), "train": slice(None)}
    exec(parts.kernel_matrix(Logistic()), names)
    assert names["K"].tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize("kernel", [Sigmoid, Logistic])
def test_indefinite_kernels_go_to_scikit_learn_with_a_warning_and_are_refused_by_qpsolvers(kernel):
    solution = solved(MOONS, Settings(kernel(0.1, coef0=-0.2)))
    script = sklearn_script(MOONS, solution)
    assert "not positive semi-definite" in script
    assert run(script)["f"] == pytest.approx(solution.f, abs=1e-4)
    with pytest.raises(SettingError, match="convex"):
        qpsolvers_script(MOONS, solution)


@pytest.mark.parametrize("kernel", [Sigmoid, Logistic])
def test_qpsolvers_takes_those_kernels_where_they_are_definite(kernel):
    data = Dataset.of(np.eye(4), [1, 1, 0, 0])
    solution = solved(data, Settings(kernel(0.7, coef0=-0.2), CSVC(cost=50)))
    assert run(qpsolvers_script(data, solution))["f"] == pytest.approx(solution.f, abs=1e-6)


@pytest.mark.parametrize("writer", [sklearn_script, qpsolvers_script])
def test_what_a_library_cannot_express_is_refused(writer, monkeypatch):
    with pytest.raises(SettingError, match="k = 3"):
        writer(MOONS, solved(MOONS, Settings(RBF(), CSVC(slack_exponent=3))))
    monkeypatch.setattr(parts, "MOST_DENSE_ROWS", 50)
    with pytest.raises(SettingError, match="60 × 60"):
        writer(MOONS, solved(MOONS, Settings(RBF(), CSVC(slack_exponent=2))))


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
    assert float(report["Held-out accuracy"]) == np.mean(np.sign(solution.f[data.test]) == data.targets[data.test])
