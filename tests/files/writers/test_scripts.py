"""Each exported script is run, and its decision values are compared with ours."""

import runpy
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.sparse import csr_array

from svmstudio.core.calibrating import calibrated
from svmstudio.core.calibration import Threshold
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
from svmstudio.files.predicting import predict_table
from svmstudio.files.readers.building import build_dataset
from svmstudio.files.readers.choices import guess_choices
from svmstudio.files.readers.reading import read_text
from svmstudio.files.writers.scripts import parts
from svmstudio.files.writers.scripts.with_numpy import numpy_script
from svmstudio.files.writers.scripts.with_qpsolvers import qpsolvers_script
from svmstudio.files.writers.scripts.with_sklearn import sklearn_script
from svmstudio.project.samples import SAMPLES
from tests.degenerate import DEGENERATE
from tests.extensions import EXTRA_FORMULATIONS, EXTRA_KERNELS
from tests.files.projects import AWKWARD_TEXT
from tests.sparse_data import wide_data, word_counts
from tests.texts import TOPICS, text_data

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
ALL_WRITERS = [numpy_script, sklearn_script, qpsolvers_script]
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


def text_of(script):
    return "".join(script.pieces)


def run(script):
    """Return the names of the script, once it has been saved and run."""
    with TemporaryDirectory() as folder:
        script.save(Path(folder, "model.py"))
        return runpy.run_path(str(Path(folder, "model.py")), run_name="__main__")


def imported(script, folder):
    script.save(folder / "model.py")
    return SimpleNamespace(**runpy.run_path(str(folder / "model.py")))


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
    assert len(text_of(script).splitlines()) < 170


@pytest.mark.parametrize("case", CASES)
def test_the_script_for_numpy_predicts_as_we_do_with_no_fit(case, tmp_path):
    data, settings = CASES[case]
    model = solved(data, settings)
    script = numpy_script(data, model)
    module = imported(script, tmp_path)
    assert module.decision_function(data.x) == pytest.approx(model.decision_function(data.x), abs=1e-6)
    ours = model.predict(data.x)
    assert module.predict(data.x) == pytest.approx(ours if data.task == "regress" else np.array(module.classes)[ours])
    assert "sklearn" not in text_of(script)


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
    names = {"np": np}
    exec(parts.kernel_function(MOONS, Settings(Logistic())), names)
    points = np.array([[100.0], [-100.0]])
    assert names["kernel"](points, points).tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize("kernel", [Sigmoid, Logistic])
def test_indefinite_kernels_go_to_scikit_learn_with_a_warning_and_are_refused_by_qpsolvers(kernel):
    model = solved(MOONS, Settings(kernel(0.1, coef0=-0.2)))
    solution = model.worst.solution
    script = sklearn_script(MOONS, model)
    assert "not positive semi-definite" in text_of(script)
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
    assert (names["features"], names["classes"]) == ([text, "b"], [text, "c"])


def test_the_saved_script_runs_on_its_own_and_reports(tmp_path):
    data = replace(UNEVEN, feature_names=("μ", "長さ"))
    model = solved(data, Settings())
    solution = model.worst.solution
    qpsolvers_script(data, model).save(tmp_path / "fit.py")
    done = subprocess.run([sys.executable, "fit.py"], cwd=tmp_path, capture_output=True, text=True, check=True)
    report = dict(line.split(": ") for line in done.stdout.splitlines())
    assert done.stderr == ""
    assert int(report["Support vectors"]) == solution.n_support
    assert float(report["Largest difference from SVM Studio's f(x)"]) < 1e-6
    assert float(report["Held-out accuracy"]) == np.mean(np.sign(solution.f[data.test]) == data.targets[data.test])


@pytest.mark.parametrize("writer", ALL_WRITERS)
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
    assert names["decision_function"](CLUSTERS.x) == pytest.approx(model.decision_function(CLUSTERS.x), abs=1e-3)
    assert np.array_equal(names["class_indices"](names["f"]), model.predict(names["X"]))


@pytest.mark.parametrize("writer", ALL_WRITERS)
@pytest.mark.parametrize("rule", ["ovo", "ovr"])
@pytest.mark.parametrize("present", [(1, 3), (0, 2, 4)])
def test_a_class_with_no_point_is_never_predicted_by_the_script(present, rule, writer):
    data = CLUSTERS.taking(np.isin(CLUSTERS.y, present))
    model = solved(data, Settings(RBF(), multiclass=rule))
    assert run(writer(data, model))["predict"](data.x).tolist() == [data.class_names[k] for k in model.predict(data.x)]


def test_scikit_learn_gets_nu_itself_and_refuses_one_class_with_every_point_at_the_bound():
    assert "NuSVC(" in text_of(sklearn_script(MOONS, solved(MOONS, Settings(RBF(), NuClassification(0.4)))))
    with pytest.raises(SettingError, match="ν = 1"):
        sklearn_script(CLOUD, solved(CLOUD, Settings(RBF(), OneClass(nu=1))))


@pytest.mark.parametrize(("cost", "is_interval"), [(0.01, True), (10, False)])
def test_the_script_says_when_scikit_learn_may_take_another_intercept(cost, is_interval):
    data = Dataset.of([[0], [1], [3], [4]], [0, 0, 1, 1])
    script = sklearn_script(data, solved(data, Settings(Linear()).with_cost(cost)))
    assert ("interval of intercepts" in text_of(script)) == is_interval


@pytest.mark.parametrize("writer", ALL_WRITERS)
def test_large_data_goes_beside_the_script_which_may_be_renamed(writer, tmp_path, capsys):
    x = np.random.default_rng(0).normal(size=(150, 70))
    data = Dataset.of(x, np.arange(150) % 15, class_names=tuple(f"class number {k}" for k in range(15)))
    data = data.taking(data.y < (15 if writer is numpy_script else 4))
    model = solved(data, suited_to(data, scale="standard"))
    writer(data, model).save(tmp_path / "my-model.py")
    assert {path.name for path in tmp_path.iterdir()} == {"my-model.py", "my-model_data.npz"}
    lines = (tmp_path / "my-model.py").read_text("utf-8").splitlines()
    assert len(lines) < 130
    assert max(map(len, lines)) <= 130
    names = runpy.run_path(str((tmp_path / "my-model.py").rename(tmp_path / "renamed.py")))
    assert names["predict"](x).tolist() == [data.class_names[k] for k in model.predict(x)]
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("writer", ALL_WRITERS)
def test_the_free_support_vectors_of_one_class_are_not_novel(writer, tmp_path):
    model = solved(CLOUD, Settings(RBF(), OneClass(nu=0.2)))
    assert np.count_nonzero(model.decision_function(CLOUD.x) == 0) > 5
    predicted = imported(writer(CLOUD, model), tmp_path).predict(CLOUD.x)
    assert np.array_equal(predicted == "normal", model.predict(CLOUD.x))


@pytest.mark.parametrize("writer", [numpy_script, sklearn_script])
@pytest.mark.parametrize(
    ("data", "rule"), [(MOONS, "ovo"), (CLUSTERS, "ovo"), (CLUSTERS, "ovr"), (CLUSTERS.taking(CLUSTERS.y != 2), "ovo")]
)
def test_the_script_gives_our_probabilities(data, rule, writer, tmp_path):
    settings = Settings(multiclass=rule)
    model = calibrated(solved(data, settings), data, settings)
    module = imported(writer(data, model), tmp_path)
    assert module.predict_proba(data.x) == pytest.approx(model.predict_proba(data.x), abs=1e-4)


def test_the_script_keeps_a_threshold(tmp_path):
    model = calibrated(solved(MOONS, Settings()), MOONS, Settings())
    ours = Threshold(model.calibration.sigmoids[0], 0.9).classes(model.decision_function(MOONS.x))
    assert not np.array_equal(ours, model.predict(MOONS.x))
    assert np.array_equal(imported(numpy_script(MOONS, model, 0.9), tmp_path).predict(MOONS.x), 2 * ours - 1)


PETS = "coat,weight,sex,kind\n" + "".join(
    f"{('Short', 'long', 'curly')[k % 3]},{3 + k % 7 + 9 * (k % 2)},{'fm'[k % 4 > 1]},{('cat', 'dog')[k % 2]}\n"
    for k in range(24)
)


def pets(missing):
    table = read_text(PETS)
    return build_dataset(table, guess_choices(table, "classify", 3, (0, 1, 2), None, None, missing)).data


@pytest.mark.parametrize("writer", ALL_WRITERS)
@pytest.mark.parametrize("order", [(0, 1, 2, 3, 4, 5), (4, 0, 3, 1, 5, 2)])
def test_raw_rows_are_encoded_filled_and_scaled_as_we_do(order, writer, tmp_path):
    data = pets("fill").with_features(order)
    model = solved(data, suited_to(data, scale="standard"))
    rows = [
        {"coat": coat, "weight": weight, "sex": "m"} for coat in ("SHORT ", "bald", "?", None) for weight in (4, None)
    ]
    text = "".join(f"{row['coat'] or ''},{row['weight'] or ''},m\n" for row in rows)
    ours = predict_table(read_text(f"coat,weight,sex\n{text}"), data, model)
    module = imported(writer(data, model), tmp_path)
    cells = [[row[name] for name in module.columns] for row in rows]
    assert module.decision_function(cells) == pytest.approx(ours.f, abs=1e-5)
    assert module.predict(cells).tolist() == ours.labels


@pytest.mark.parametrize(
    ("row", "reason"), [(["long", None, "f"], "missing"), ([None, 4, "f"], "missing"), (["long", 4], "each of")]
)
def test_a_row_that_cannot_be_predicted_is_refused_and_not_given_a_class(row, reason, tmp_path):
    data = pets("skip")
    with pytest.raises(ValueError, match=reason):
        imported(numpy_script(data, solved(data, Settings())), tmp_path).predict([row])


@pytest.mark.parametrize("writer", ALL_WRITERS)
@pytest.mark.parametrize(
    "words", [{}, {"weighting": "counts", "has_pairs": True}, {"weighting": "presence", "drops_stop_words": True}]
)
def test_texts_are_predicted_from_their_words(words, writer, tmp_path):
    data = text_data(TOPICS, **words)
    model = solved(data, suited_to(data))
    texts = ["The salt sea and the salt waves", "a fox in the dark wood", "nothing known"]
    ours = predict_table(read_text("".join(f"sea\t{text}\n" for text in texts)), data, model)
    module = imported(writer(data, model), tmp_path)
    assert module.decision_function(texts) == pytest.approx(ours.f, abs=1e-5)
    assert module.predict(texts[1]).tolist() == ["wood"]


def test_sparse_rows_may_be_narrower_than_the_data(tmp_path):
    model = solved(SPREAD_OUT, Settings(LINEAR))
    narrow = SPREAD_OUT.x[:, :20_000]
    padded = csr_array((narrow.data, narrow.indices, narrow.indptr), shape=SPREAD_OUT.x.shape)
    module = imported(numpy_script(SPREAD_OUT, model), tmp_path)
    assert module.decision_function(narrow) == pytest.approx(model.decision_function(padded))


def test_a_constant_machine_votes_as_ours_does(tmp_path):
    data = DEGENERATE["four huge classes"]
    model = solved(data, Settings(Logistic()))
    predicted = imported(numpy_script(data, model), tmp_path).predict(data.x)
    assert predicted.tolist() == [data.class_names[k] for k in model.predict(data.x)]
