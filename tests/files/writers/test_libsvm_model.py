"""LIBSVM's own svm-scale and svm-predict must give our predictions from the files that we save."""

import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest

from svmstudio.core.calibrating import calibrated
from svmstudio.core.calibration import Threshold
from svmstudio.core.dataset import Dataset
from svmstudio.core.defaults import rederived
from svmstudio.core.errors import SaveError, SettingError
from svmstudio.core.fitting import fit
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.formulations.epsilon_svr import EpsilonSVR
from svmstudio.core.formulations.nu_svc import NuClassification
from svmstudio.core.formulations.nu_svr import NuRegression
from svmstudio.core.formulations.one_class import OneClass
from svmstudio.core.kernels.laplacian import Laplacian
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.logistic import Logistic
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.kernels.sigmoid import Sigmoid
from svmstudio.core.kernels.typed import typed_kernel
from svmstudio.core.settings import Settings
from svmstudio.core.tuning.splits import holding_out
from svmstudio.files.writers.points import libsvm_labels, write_points_libsvm
from svmstudio.files.writers.saved_models import save_model
from svmstudio.project.samples import SAMPLES
from tests.degenerate import DEGENERATE
from tests.sparse_data import wide_data
from tests.texts import text_data

needs_libsvm = pytest.mark.skipif(not shutil.which("svm-predict"), reason="LIBSVM's tools are not installed")


def in_odd_units(data):
    return holding_out(replace(data, x=data.x * [1000, 0.01] + [5000, 3]), 0.5, 0)


def scaled(data, kind, *arguments):
    return data, rederived(Settings(*arguments), data, kind)


MOONS = holding_out(SAMPLES["moons"].generate(120, 0.3), 0.5, 0)
CLUSTERS = holding_out(SAMPLES["five_clusters"].generate(120, 1.2), 0.5, 0)
CLOUD = holding_out(SAMPLES["cloud"].generate(120), 0.5, 0)
WAVE = replace(MOONS, task="regress", y=np.sin(MOONS.x.sum(axis=1)))
SEPARABLE = SAMPLES["separable"].generate(30)
# The last feature is constant in the training rows only.
CONSTANT = replace(MOONS, x=np.column_stack([MOONS.x, 7 + MOONS.test * MOONS.x[:, 0]]), feature_names=("a", "b", "c"))
CASES = {
    "RBF": (MOONS, Settings(RBF(2.0), CSVC(cost=10))),
    "linear": (MOONS, Settings(Linear())),
    "polynomial": (MOONS, Settings(Polynomial(0.5, 4, 1.5))),
    "sigmoid": (MOONS, Settings(Sigmoid(0.1, -0.2))),
    "typed, but a polynomial": (MOONS, Settings(typed_kernel("(2 + dot(x, z)/3)^2")())),
    "k = 3, with weights": (MOONS, Settings(RBF(), CSVC(slack_exponent=3, class_weights=(1.0, 4.0)))),
    "ν": (MOONS, Settings(RBF(), NuClassification(0.4))),
    "far from the origin": (replace(SEPARABLE, x=SEPARABLE.x + 1e8), Settings(Linear(), CSVC(hard_margin=True))),
    "on the boundary": (
        Dataset.of([[0.1], [0.7]], [0, 1]).adding([[0.4]], [1], test=True),
        Settings(Linear(), CSVC(hard_margin=True)),
    ),
    "f = 0 everywhere": (DEGENERATE["three features"], Settings(Linear(), CSVC(trade_off="budget", budget=100))),
    "some constant machines": (
        DEGENERATE["a class held out"],
        Settings(Linear(), CSVC(trade_off="budget", budget=100)),
    ),
    "range scaling": scaled(in_odd_units(MOONS), "range"),
    "standard scaling": scaled(in_odd_units(MOONS), "standard", Polynomial()),
    "a constant feature": scaled(CONSTANT, "range"),
    "sparse": scaled(holding_out(wide_data(30_000), 0.2, 0), "range", Linear()),
    "several classes": scaled(in_odd_units(CLUSTERS), "standard"),
    "several, linear and far": (replace(CLUSTERS, x=CLUSTERS.x + 1e8), Settings(Linear())),
    "an empty class": (CLUSTERS.taking(CLUSTERS.y != 1), Settings()),
    "two of five classes": (CLUSTERS.taking(CLUSTERS.y % 2 == 1), Settings(multiclass="ovr")),
    "numbered classes": (replace(CLUSTERS, class_names=("7", "-2", "0", "30", "4")), Settings()),
    "regression": scaled(in_odd_units(WAVE), "range", RBF(), EpsilonSVR(cost=3, epsilon=0.05)),
    "regression by ν": (WAVE, Settings(RBF(), NuRegression(cost=3, nu=0.4))),
    "no support vector": (WAVE, Settings(RBF(), EpsilonSVR(epsilon=5))),
    "novelty": (CLOUD, Settings(RBF(), OneClass(nu=0.2))),
    "novelty, scaled": scaled(in_odd_units(CLOUD), "standard", RBF(), OneClass(nu=0.2)),
}


def libsvm_output(folder, data, *options):
    """Return the lines that svm-predict writes for the data, split into words."""
    points = folder / "points"
    write_points_libsvm(points, replace(data, test=np.zeros(len(data), bool)))
    if (folder / "a.range").exists():
        points.write_bytes(subprocess.check_output(["svm-scale", "-r", "a.range", "points"], cwd=folder))
    subprocess.run(["svm-predict", "-q", *options, "points", "a.model", "out"], cwd=folder, check=True)
    return [line.split() for line in (folder / "out").read_text("utf-8").splitlines()]


def labels_of(data, classes):
    return np.array(libsvm_labels(data), dtype=float)[classes]


@needs_libsvm
@pytest.mark.parametrize("case", CASES)
def test_svm_predict_gives_our_predictions(case, tmp_path):
    data, settings = CASES[case]
    model = fit(data, settings)
    save_model(tmp_path / "a.model", data, model)
    assert (tmp_path / "a.range").exists() == (settings.scaling.kind != "none")
    ours = model.predict(data.x)
    theirs = np.array(libsvm_output(tmp_path, data), dtype=float)[:, 0]
    assert theirs == pytest.approx(ours if data.task == "regress" else labels_of(data, ours), abs=1e-5)


@needs_libsvm
@pytest.mark.parametrize(("data", "level"), [(MOONS, None), (MOONS, 0.8), (CLUSTERS, None)])
def test_svm_predict_gives_our_probabilities_and_keeps_a_threshold(data, level, tmp_path):
    model = calibrated(fit(data, Settings()), data, Settings())
    save_model(tmp_path / "a.model", data, model, level)
    theirs = np.array(libsvm_output(tmp_path, data, "-b", "1")[1:], dtype=float)[:, 1:]
    # LIBSVM couples several classes by an iteration that stops early.
    assert theirs == pytest.approx(model.predict_proba(data.x), abs=5e-3 if data.is_multiclass else 1e-5)
    if level:
        classes = Threshold(model.calibration.sigmoids[0], level).classes(model.decision_function(data.x))
        assert not np.array_equal(classes, model.predict(data.x))
        assert np.array_equal(np.array(libsvm_output(tmp_path, data), dtype=float)[:, 0], labels_of(data, classes))


@pytest.mark.parametrize(
    ("names", "line", "note"),
    [
        (("0", "1"), "label 0 1", None),
        (("4", "2"), "label 4 2", None),
        (("−1", "+1"), "label -1 1", None),
        (("cat", "dog"), "label -1 1", "The label -1 is “cat”, 1 is “dog”."),
        (("0.5", "1"), "label -1 1", "The label -1 is “0.5”, 1 is “1”."),
    ],
)
def test_classes_keep_their_whole_numbers_and_others_are_explained(names, line, note, tmp_path):
    data = replace(MOONS, class_names=names)
    assert save_model(tmp_path / "a.model", data, fit(data, Settings())) == ([note] if note else [])
    assert line in (tmp_path / "a.model").read_text("utf-8").splitlines()


@pytest.mark.parametrize(
    ("data", "settings", "reason"),
    [
        (MOONS, Settings(Laplacian()), "Laplacian kernel"),
        (MOONS, Settings(Logistic(0.1)), "logistic kernel"),
        (MOONS, Settings(typed_kernel("1/(1 + norm(x - z)^2)")()), "typed kernel"),
        (MOONS, Settings(Linear(), feature_map="quadratic"), "feature map"),
        (CLUSTERS, Settings(multiclass="ovr"), "one-vs-rest"),
        (text_data(), Settings(Linear()), "vocabulary"),
        (MOONS, Settings(Linear(), CSVC(hard_margin=True)), "no solution"),
    ],
)
def test_what_the_format_cannot_hold_is_refused_with_the_reason(data, settings, reason, tmp_path):
    with pytest.raises(SettingError, match=reason):
        save_model(tmp_path / "a.model", data, fit(data, settings))
    assert not list(tmp_path.iterdir())


def test_a_range_file_from_before_is_kept_and_pointed_out(tmp_path):
    (tmp_path / "a.range").write_text("mine")
    assert "a.range is from before" in save_model(tmp_path / "a.model", MOONS, fit(MOONS, Settings()))[0]
    assert (tmp_path / "a.range").read_text("utf-8") == "mine"


@pytest.mark.parametrize(("blocked", "kept"), [("a.range", "a.model"), ("a.model", "a.range")])
def test_neither_file_is_replaced_unless_both_can_be(blocked, kept, tmp_path):
    data, settings = CASES["range scaling"]
    (tmp_path / blocked).mkdir()
    (tmp_path / kept).write_text("old")
    with pytest.raises(SaveError, match=blocked):
        save_model(tmp_path / "a.model", data, fit(data, settings))
    assert (tmp_path / kept).read_text("utf-8") == "old"
    assert len(list(tmp_path.iterdir())) == 2
