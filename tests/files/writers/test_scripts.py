"""Each exported script is run, and its decision values are compared with ours."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array

from svmstudio.core.dataset import Dataset
from svmstudio.core.defaults import suited_to
from svmstudio.core.errors import SettingError
from svmstudio.core.feature_maps import PRESET_MAPS
from svmstudio.core.fitting import fit
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.formulations.epsilon_svr import EpsilonSVR
from svmstudio.core.formulations.nu_svc import NuClassification
from svmstudio.core.formulations.nu_svr import NuRegression
from svmstudio.core.formulations.one_class import OneClass
from svmstudio.core.formulations.registry import FORMULATIONS
from svmstudio.core.kernels.laplacian import Laplacian
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.logistic import Logistic
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.core.kernels.sigmoid import Sigmoid
from svmstudio.core.kernels.typed import typed_kernel
from svmstudio.core.scaling import Scaling
from svmstudio.core.settings import Settings
from svmstudio.core.tuning.splits import holding_out
from svmstudio.files.writers.scripts import parts
from svmstudio.files.writers.scripts.with_qpsolvers import qpsolvers_script
from svmstudio.files.writers.scripts.with_sklearn import sklearn_script
from svmstudio.project.samples import SAMPLES
from tests.extensions import EXTRA_FORMULATIONS, EXTRA_KERNELS
from tests.files.projects import AWKWARD_TEXT
from tests.sparse_data import wide_data, word_counts

LINEAR = Linear()
MOONS = SAMPLES["moons"].generate(60, 0.25)
SEPARABLE = SAMPLES["separable"].generate(30)
UNEVEN = holding_out(SAMPLES["imbalanced"].generate(60), 0.25, 0)
RAW = replace(MOONS, x=MOONS.x * [1000, 0.01] + [5000, 3])
_t = np.linspace(0, 6, 40)
WAVE = Dataset.of(_t[:, None], np.sin(_t) + np.random.default_rng(0).normal(0, 0.2, 40), task="regress")
WIDE = Dataset.of(np.random.default_rng(0).normal(size=(20, 12)), [0, 1] * 10)
CLOUD = SAMPLES["cloud"].generate(40)
CLUSTERS = holding_out(SAMPLES["five_clusters"].generate(48, 0.8), 0.25, 0)
HARD = CSVC(hard_margin=True)
WRITERS = [(sklearn_script, 1e-4), (qpsolvers_script, 1e-6)]
BY_FEATURE = "sum(min(abs(x), abs(z))) + pi x1 z1 + dot(x/norm(x), z/norm(z))"

SPREAD_OUT = holding_out(wide_data(30_000), 0.2, 0)
SPARSE = Dataset.of(*word_counts(20, 10, 3))
CASES = {
    "linear": (MOONS, Settings(LINEAR)),
    "rbf": (MOONS, Settings(RBF(2.0), CSVC(cost=10))),
    "poly": (MOONS, Settings(Polynomial(0.5, 3, 1.0))),
    "laplacian": (MOONS, Settings(Laplacian(2.0), CSVC(cost=10))),
    "typed kernel": (MOONS, Settings(typed_kernel("(1 + gamma*norm(x - z))^-d")(0.5, 2))),
    "typed kernel in coordinates": (MOONS, Settings(typed_kernel(BY_FEATURE)())),
    "sparse points": (Dataset.of(csr_array(MOONS.x), MOONS.y), Settings()),
    "sparse and wide": (SPREAD_OUT, Settings(LINEAR, scaling=Scaling.derived("range", SPREAD_OUT.x))),
    "sparse, Laplacian": (SPARSE, Settings(Laplacian(0.2))),
    "sparse and centred": (SPARSE, suited_to(SPARSE, Polynomial, "range")),
    "standard scaling": (RAW, Settings(scaling=Scaling.derived("standard", RAW.x))),
    "scaling from before an edit": (RAW, Settings(LINEAR, scaling=Scaling.derived("range", RAW.x[:20]))),
    **{f"{name} map": (MOONS, Settings(LINEAR, feature_map=name)) for name in PRESET_MAPS},
    "typed map": (MOONS, Settings(LINEAR, feature_map="1, -x1^2, abs(x2)/3, max(x1, 0) sin(pi x2), 2^-x1")),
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
    "ν": (UNEVEN, Settings(RBF(), NuClassification(0.15))),
    "ν, linear": (MOONS, Settings(LINEAR, NuClassification(0.5))),
    "the greatest ν": (MOONS, Settings(RBF(), NuClassification(1.0))),
    "ν in regression": (WAVE, Settings(RBF(), NuRegression(cost=3, nu=0.4))),
    "one class": (holding_out(CLOUD, 0.2, 0), Settings(RBF(0.3), OneClass(nu=0.15))),
    "one class, linear": (replace(CLOUD, x=CLOUD.x + 4), Settings(LINEAR, OneClass(nu=0.25))),
    "one class, Laplacian": (CLOUD, Settings(Laplacian(0.3), OneClass(nu=0.3))),
}


def solved(data, settings):
    model = fit(data, settings)
    assert model.solved, model.worst.finding
    return model


def run(script):
    names = {}
    exec(script, names)
    return names


@pytest.mark.parametrize(("writer", "tolerance"), WRITERS)
@pytest.mark.parametrize("case", CASES)
def test_the_script_reproduces_our_decision_values(case, writer, tolerance):
    data, settings = CASES[case]
    model = solved(data, settings)
    solution = model.worst.solution
    script = writer(data, model)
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
    labels = rng.normal(size=6) if formulation.task == "regress" else [0, 1] * 3
    training = Dataset.of(np.eye(6) + rng.normal(0, 0.03, (6, 6)), labels, task=formulation.task)
    data = training.adding(rng.normal(0, 0.5, (6, 6)), labels, test=True)
    model = solved(data, Settings(kernel().with_gamma(0.7), formulation.suited_to(data)))
    solution = model.worst.solution
    assert np.ptp(solution.f[data.test]) > 0.01
    assert run(writer(data, model))["f"] == pytest.approx(solution.f, abs=tolerance)


@pytest.mark.parametrize(("writer", "tolerance"), WRITERS)
def test_a_typed_kernel_in_coordinates_is_reproduced_on_sparse_points(writer, tolerance):
    data = Dataset.of(csr_array(MOONS.x), MOONS.y)
    model = solved(data, Settings(typed_kernel(BY_FEATURE)()))
    assert run(writer(data, model))["f"] == pytest.approx(model.worst.solution.f, abs=tolerance)


def test_a_map_of_many_coordinates_is_reproduced():
    model = solved(WIDE, Settings(LINEAR, feature_map="quadratic"))
    solution = model.worst.solution
    names = run(qpsolvers_script(WIDE, model))
    assert names["Z"] == pytest.approx(solution.function.settings.fitted_space(WIDE.x))


@pytest.mark.filterwarnings("error")
def test_a_kernel_whose_exp_overflows_gives_its_limit_with_no_warning():
    names = {"np": np, "Z": np.array([[100.0], [-100.0]]), "train": slice(None)}
    exec(parts.kernel_matrix(MOONS, Settings(Logistic())), names)
    assert names["K"].tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize("kernel", [Sigmoid, Logistic])
def test_indefinite_kernels_go_to_scikit_learn_with_a_warning_and_are_refused_by_qpsolvers(kernel):
    model = solved(MOONS, Settings(kernel(0.1, coef0=-0.2)))
    solution = model.worst.solution
    script = sklearn_script(MOONS, model)
    assert "not positive semi-definite" in script
    assert run(script)["f"] == pytest.approx(solution.f, abs=1e-4)
    with pytest.raises(SettingError, match="convex"):
        qpsolvers_script(MOONS, model)


@pytest.mark.parametrize("kernel", [Sigmoid, Logistic])
def test_qpsolvers_takes_those_kernels_where_they_are_definite(kernel):
    data = Dataset.of(np.eye(4), [1, 1, 0, 0])
    model = solved(data, Settings(kernel(0.7, coef0=-0.2), CSVC(cost=50)))
    solution = model.worst.solution
    assert run(qpsolvers_script(data, model))["f"] == pytest.approx(solution.f, abs=1e-6)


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
    model = solved(data, Settings())
    solution = model.worst.solution
    (tmp_path / "fit.py").write_text(qpsolvers_script(data, model), "utf-8")
    done = subprocess.run([sys.executable, "fit.py"], cwd=tmp_path, capture_output=True, text=True, check=True)
    report = dict(line.split(": ") for line in done.stdout.splitlines())
    assert done.stderr == ""
    assert int(report["Support vectors"]) == solution.n_support
    assert float(report["Largest difference from SVM Studio's f(x)"]) < 1e-6
    assert float(report["Held-out accuracy"]) == np.mean(np.sign(solution.f[data.test]) == data.targets[data.test])


@pytest.mark.parametrize("writer", [sklearn_script, qpsolvers_script])
@pytest.mark.parametrize("rule", ["ovo", "ovr"])
@pytest.mark.parametrize(
    "formulation",
    [
        CSVC(),
        HARD,
        CSVC(balanced=True),
        CSVC(class_weights=(1, 3, 0.5), slack_exponent=2),
        CSVC(trade_off="budget", budget=3),
        NuClassification(0.3),
    ],
)
def test_the_script_of_several_classes_reproduces_every_machine_and_the_vote(formulation, rule, writer):
    model = solved(CLUSTERS, Settings(RBF(1.0), formulation, multiclass=rule))
    names = run(writer(CLUSTERS, model))
    assert names["f"] == pytest.approx(model.decision_function(CLUSTERS.x), abs=1e-3)
    assert np.array_equal(names["predicted"], model.predict(CLUSTERS.x))


@pytest.mark.parametrize("writer", [sklearn_script, qpsolvers_script])
@pytest.mark.parametrize("rule", ["ovo", "ovr"])
@pytest.mark.parametrize("present", [(1, 3), (0, 2, 4)])
def test_a_class_with_no_point_is_never_predicted_by_the_script(present, rule, writer):
    data = CLUSTERS.taking(np.isin(CLUSTERS.y, present))
    model = solved(data, Settings(RBF(), multiclass=rule))
    assert np.array_equal(run(writer(data, model))["predicted"], model.predict(data.x))


def test_scikit_learn_gets_nu_itself_and_refuses_one_class_with_every_point_at_the_bound():
    assert "NuSVC(" in sklearn_script(MOONS, solved(MOONS, Settings(RBF(), NuClassification(0.4))))
    with pytest.raises(SettingError, match="ν = 1"):
        sklearn_script(CLOUD, solved(CLOUD, Settings(RBF(), OneClass(nu=1))))


@pytest.mark.parametrize(("cost", "is_interval"), [(0.01, True), (10, False)])
def test_the_script_says_when_scikit_learn_may_take_another_intercept(cost, is_interval):
    data = Dataset.of([[0], [1], [3], [4]], [0, 0, 1, 1])
    script = sklearn_script(data, solved(data, Settings(Linear()).with_cost(cost)))
    assert ("interval of intercepts" in script) == is_interval
