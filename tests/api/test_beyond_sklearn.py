"""What the estimators do that scikit-learn's do not."""

import ast
import math
import pickle
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.datasets import make_blobs, make_moons
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from threadpoolctl import threadpool_info, threadpool_limits

import svmstudio
from svmstudio import SVC, SVR, NuSVC, NuSVR, OneClassSVM
from svmstudio.api.estimators.base import core_fit
from svmstudio.core.calibrating import calibrated
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import SettingError
from svmstudio.core.fitting import fit
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.settings import Settings
from svmstudio.core.solver.control import SolveControl
from svmstudio.core.two_cores import has_second_core
from svmstudio.project.project import Project

pytestmark = pytest.mark.filterwarnings("error")

X, Y = make_moons(80, noise=0.3, random_state=0)
BLOBS, CLASSES = make_blobs(60, centers=3, cluster_std=2, random_state=0)
LINE = [[0], [2], [3]]
EACH = [SVC(), NuSVC(nu=0.75), SVR(), NuSVR(), OneClassSVM()]


def outputs(model, x=X):
    return getattr(model, "decision_function", model.predict)(x)


def test_import_is_instant_and_an_estimator_needs_no_qt():
    program = (
        "import sys, svmstudio; assert not {'numpy', 'sklearn'} & set(sys.modules);"
        "svmstudio.SVC().fit([[0], [1]], [0, 1]); assert 'PySide6' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_every_public_name_has_a_type():
    package = Path(svmstudio.__file__).parent
    stub = ast.parse((package / "__init__.pyi").read_bytes())
    typed = {name.name: node.module for node in stub.body if isinstance(node, ast.ImportFrom) for name in node.names}
    assert typed == {name: getattr(svmstudio, name).__module__ for name in svmstudio.__all__}
    assert set(typed) <= set(dir(svmstudio))
    assert (package / "py.typed").exists()


def test_the_hard_margin_with_each_rows_state():
    model = SVC(kernel="linear", C=math.inf).fit(LINE, ["no", "yes", "yes"])
    assert model.status_ == "optimal"
    assert model.mu_ == pytest.approx([0.5, 0.5, 0])
    assert model.states_.tolist() == ["free", "free", "outside"]
    assert model.slack_.tolist() == [0, 0, 0]
    assert "Complementary slackness" in model.kkt_
    assert max(model.kkt_.values()) < 1e-12


def test_the_slack_exponent_sets_mu_from_the_slack():
    for model in (SVC(C=3, slack_exponent=2), SVR(C=3, slack_exponent=2)):
        model.fit(X, Y)
        assert np.abs(model.mu_) == pytest.approx(2 * 3 * model.slack_, abs=1e-6)
        assert model.slack_.max() > 0.1


def test_several_classes_have_a_column_for_each_pair():
    model = SVC(gamma=0.2).fit(BLOBS, CLASSES)
    is_in_pair = CLASSES != 1
    pair = SVC(gamma=0.2).fit(BLOBS[is_in_pair], CLASSES[is_in_pair])
    assert model.mu_.shape == model.states_.shape == model.slack_.shape == (60, 3)
    assert model.mu_[is_in_pair, 1] == pytest.approx(pair.mu_, abs=1e-7)
    assert set(model.states_[~is_in_pair, 1]) == {"held_out"}


def test_the_model_and_its_probabilities_are_the_windows():
    data = Dataset.of(BLOBS, CLASSES, class_names=("0", "1", "2"))
    settings = Settings(RBF(0.2))
    expected = calibrated(fit(data, settings), data, settings)
    model = SVC(gamma=0.2, probability=True).fit(BLOBS, CLASSES)
    assert core_fit(model)[1:] == (data, settings)
    assert model.predict_proba(X) == pytest.approx(expected.predict_proba(X), abs=1e-9)
    assert not np.allclose(clone(model).set_params(random_state=1).fit(BLOBS, CLASSES).probA_, model.probA_)


def test_the_sigmoids_have_libsvms_signs():
    model = SVC(probability=True).fit(X, Y)
    of_first_class = 1 / (1 + np.exp(model.probA_ * -model.decision_function(X) + model.probB_))
    assert model.predict_proba(X)[:, 0] == pytest.approx(of_first_class)


def test_a_class_of_one_row_has_probabilities():
    model = SVC(probability=True).fit(BLOBS, [3, *CLASSES[1:]])
    assert model.predict_proba(X).sum(axis=1) == pytest.approx(np.ones(80))


@pytest.mark.parametrize("storage", [np.array, sparse.csr_array])
@pytest.mark.parametrize("model", [*EACH, SVC(class_weight="balanced", slack_exponent=2), NuSVC(class_weight={0: 1.5})])
def test_a_weight_is_a_number_of_copies(model, storage):
    x = np.maximum(X, 0)
    counts = np.random.default_rng(0).integers(0, 4, 80)
    weighted = clone(model).fit(storage(x), Y, sample_weight=counts)
    repeated = clone(model).fit(x.repeat(counts, axis=0), Y.repeat(counts))
    assert outputs(weighted) == pytest.approx(outputs(repeated), abs=1e-6)
    assert set(weighted.states_[counts == 0]) == {"held_out"}
    assert weighted.support_vectors_.shape == (len(weighted.support_), 2)
    assert counts[weighted.support_].all()


def test_the_scale_of_gamma_counts_the_weights_of_wide_sparse_rows():
    x = sparse.random_array((30, 600), density=0.02, random_state=0).tocsr()
    counts = np.arange(30) % 3
    model = OneClassSVM().fit(x, sample_weight=counts)
    assert core_fit(model).settings.gamma == pytest.approx(1 / (600 * x.toarray().repeat(counts, axis=0).var()))


@pytest.mark.parametrize("size", [1e-9, 1e6])
@pytest.mark.parametrize("model", [NuSVC(), OneClassSVM()])
def test_with_nu_the_size_of_the_weights_changes_no_prediction(model, size):
    assert np.array_equal(clone(model).fit(X, Y, np.full(80, size)).predict(X), clone(model).fit(X, Y).predict(X))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("model", [SVC(kernel="linear"), SVR(), NuSVR(), OneClassSVM(kernel="poly")])
def test_weights_may_span_twenty_orders_of_magnitude(model, seed):
    weights = 10 ** np.random.default_rng(seed).uniform(-20, 0, 80)
    assert clone(model).fit(X, Y, weights).status_ == "optimal"


def test_nu_svc_heeds_class_weights():
    expected = NuSVC(gamma=1).fit(X, Y, 1.0 + Y).decision_function(X)
    assert NuSVC(gamma=1, class_weight={1: 2}).fit(X, Y).decision_function(X) == pytest.approx(expected)


@pytest.mark.parametrize("absent", range(3))
def test_a_class_of_weight_zero_keeps_its_columns_and_is_never_predicted(absent):
    model = SVC(kernel="linear", class_weight={absent: 0}, probability=True).fit(BLOBS, CLASSES)
    rest = SVC(kernel="linear").fit(BLOBS[absent != CLASSES], CLASSES[absent != CLASSES])
    assert np.array_equal(model.predict(BLOBS), rest.predict(BLOBS))
    assert np.array_equal(model.decision_function(BLOBS).argmax(axis=1), rest.predict(BLOBS))
    assert not model.predict_proba(BLOBS)[:, absent].any()
    f = model.set_params(decision_function_shape="ovo").decision_function(BLOBS)
    assert f == pytest.approx(BLOBS @ model.coef_.T + model.intercept_)
    assert f[:, 2 - absent] == pytest.approx(-rest.decision_function(BLOBS))
    assert model.mu_[absent != CLASSES, 2 - absent] == pytest.approx(rest.mu_)


@pytest.mark.parametrize("kernel", ["rbf", "linear", lambda a, b: (1 + a @ b.T) ** 2])
@pytest.mark.parametrize("model", EACH)
def test_a_warm_start_gives_the_cold_answer(model, kernel):
    warm = clone(model).set_params(kernel=kernel, warm_start=True)
    x = BLOBS / 3
    fits = [(x, CLASSES, None), (x, CLASSES, 1 + CLASSES / 4), (x[:50], CLASSES[:50], None), (X + 1, Y, None)]
    for arguments in [*fits, (X + 1, 1 - Y, None)]:
        cold = clone(warm).fit(*arguments)
        assert outputs(warm.fit(*arguments)) == pytest.approx(outputs(cold), abs=1e-6)


def test_a_warm_start_saves_steps_and_is_not_pickled():
    warm = SVC(C=100, warm_start=True).fit(X, Y).set_params(C=101).fit(X, Y)
    cold = SVC(C=101).fit(X, Y)
    assert warm.n_iter_ < cold.n_iter_
    assert len(pickle.dumps(warm)) < 1.1 * len(pickle.dumps(cold))
    assert pickle.loads(pickle.dumps(warm)).fit(X, Y).n_iter_ == cold.n_iter_


def test_max_iter_warns_at_the_callers_line_and_leaves_a_model_that_can_carry_on():
    model = SVC(C=100, max_iter=1, warm_start=True)
    with pytest.warns(ConvergenceWarning, match=r"terminated early \(max_iter=1\), at a KKT violation") as caught:
        model.fit(X, Y)
    assert caught[0].filename == __file__
    assert (model.status_, model.fit_status_, model.n_iter_.tolist()) == ("stopped", 1, [1])
    assert model.predict(X).shape == (80,)
    assert max(model.kkt_.values()) > 1e-3
    assert model.set_params(max_iter=-1).fit(X, Y).status_ == "optimal"


def test_an_indefinite_kernel_warns():
    for model, x in ((SVC(kernel="sigmoid"), X), (SVC(kernel="precomputed"), np.tanh(X @ X.T))):
        with pytest.warns(ConvergenceWarning, match="not positive semi-definite"):
            assert model.fit(x, Y).status_ == "stationary"


@pytest.mark.parametrize(
    ("model", "x", "y", "cause"),
    [
        (SVC(kernel="linear", C=math.inf), X, Y, "No hard margin exists.*Use a finite C"),
        (SVC(kernel="linear", C=math.inf), [[0], [2], [1], [9]], list("aabc"), "Classes a and b: No hard margin"),
        (SVR(kernel="linear", C=math.inf), X, Y, "keeps every point within ε"),
        (NuSVR(C=math.inf), X, Y, "must be finite"),
        (NuSVC(kernel="linear", nu=0.05), X, Y, r"Choose ν from 0\.\d+ up to 1"),
        (NuSVC(nu=0.9), LINE, [0, 1, 1], r"Choose ν up to 0\.666"),
        (NuSVC(nu=0.3, max_iter=0), X, Y, "terminated early .* before there was a model"),
        (SVC(kernel="poly", gamma=1e90), X, Y, "too large for floating point"),
        (SVC(kernel="rfb"), X, Y, "must be one of 'linear'.*Got 'rfb'"),
        (SVC(kernel="log(dot(x, z))"), X, Y, "no value for point"),
        (SVC(kernel="precomputed"), [[1, 0], [1, 1]], [0, 1], r"symmetric, but K\[0, 1\] is 0 and K\[1, 0\] is 1"),
        (SVC(kernel=lambda a, b: a), X, Y, r"shape \(80, 80\)"),
        (SVC(C=0), X, Y, "'C' parameter of SVC must be a positive number"),
        (SVC(C=math.nan), X, Y, "'C' parameter"),
        (SVR(gamma="large"), X, Y, "'gamma' parameter of SVR"),
        (SVC(class_weight={0: -1}), X, Y, "class weight must be"),
        (SVC(), X, X[:, 0], "Unknown label type"),
    ],
)
def test_a_fit_with_no_model_raises_with_the_cause(model, x, y, cause):
    with pytest.raises(ValueError, match=cause):
        model.fit(x, y)
    with pytest.raises(NotFittedError):
        model.predict(x)


def test_a_row_at_which_the_kernel_has_no_value_gets_no_class():
    model = SVC(kernel="sqrt(x1) * sqrt(z1)").fit(LINE, [0, 1, 1])
    with pytest.raises(ValueError, match="no value at row 1"):
        model.predict([[1], [-1]])


@pytest.mark.parametrize(("limit", "library", "expected"), [(2, None, True), (1, "blas", False), (1, None, False)])
def test_a_fit_has_a_second_core_only_where_other_libraries_would(second_core, monkeypatch, limit, library, expected):
    seen = set()
    monkeypatch.setattr(SolveControl, "poll", lambda _: seen.add(has_second_core()))
    with threadpool_limits(2), threadpool_limits(limit, library):
        if library and not any(each["user_api"] == library for each in threadpool_info()):
            pytest.skip("threadpoolctl cannot limit this BLAS.")
        SVC().fit(BLOBS, CLASSES)
    assert seen == {expected}


def test_ctrl_c_ends_a_fit_and_leaves_nothing_stale(monkeypatch):
    model = SVC(warm_start=True).fit(X, Y)
    with threadpool_limits(2), monkeypatch.context() as patch:
        before = threadpool_info()
        patch.setattr(SolveControl, "poll", lambda _: signal.raise_signal(signal.SIGINT))
        with pytest.raises(KeyboardInterrupt):
            model.fit(BLOBS, CLASSES)
        assert threadpool_info() == before
    assert not hasattr(model, "classes_")
    assert not hasattr(model, "mu_")
    assert model.fit(BLOBS, CLASSES).status_ == "optimal"


def test_a_project_still_has_at_most_thirty_classes():
    _, data, settings = core_fit(SVC().fit(np.arange(62.0)[:, None], np.arange(62) // 2))
    with pytest.raises(SettingError, match="at most 30 classes"):
        Project(data, settings)
