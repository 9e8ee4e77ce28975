"""The estimators have scikit-learn's interface, and give its answers."""

import inspect
import pickle

import numpy as np
import pytest
from scipy import sparse
from sklearn import svm
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import make_blobs
from sklearn.ensemble import AdaBoostClassifier
from sklearn.metrics.pairwise import laplacian_kernel, rbf_kernel
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks

import svmstudio
from svmstudio import SVC, NuSVC

NAMES = ("SVC", "NuSVC", "SVR", "NuSVR", "OneClassSVM")
PROBLEMS = [("SVC", 2), ("SVC", 4), ("NuSVC", 2), ("NuSVC", 4), ("SVR", 0), ("NuSVR", 0), ("OneClassSVM", 0)]
WEIGHT_CHECKS = [f"check_sample_weight_equivalence_on_{storage}_data" for storage in ("dense", "sparse")]
RNG = np.random.default_rng(0)
X = RNG.normal(size=(60, 5)) + 0.5
NEW = RNG.normal(size=(25, 5))
VALUES = X[:, 0] + np.sin(2 * X[:, 1]) + 0.2 * RNG.normal(size=60)
WEIGHTS = RNG.uniform(0.3, 2, size=60)


def labels(class_count):
    """Return names that are not in the order of their first rows, or the values of a regression."""
    return np.array(list("dbca"))[VALUES.argsort().argsort() * class_count // 60] if class_count else VALUES


def dense(values):
    return values.toarray() if sparse.issparse(values) else values


def outputs(model, x):
    return getattr(model, "decision_function", model.predict)(x)


def assert_same(ours, theirs):
    assert type(ours) is type(theirs)
    assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype)
    assert dense(ours) == (pytest.approx(dense(theirs), abs=2e-4) if ours.dtype.kind == "f" else pytest.approx(theirs))


@pytest.mark.parametrize("name", NAMES)
def test_parameters_and_defaults_are_sklearns(name):
    ours, theirs = (dict(inspect.signature(getattr(module, name)).parameters) for module in (svmstudio, svm))
    assert [each for each in ours if each not in ("slack_exponent", "warm_start")] == list(theirs)
    # Before scikit-learn 1.9, the default of `probability` was False.
    assert all(ours[each].default == theirs[each].default for each in theirs.keys() - {"probability"})


@pytest.mark.parametrize("name", NAMES)
def test_check_estimator(name):
    results = estimator_checks.check_estimator(getattr(svmstudio, name)(), on_fail=None, on_skip=None)
    failed = {each["check_name"]: str(each["exception"]) for each in results if each["status"] == "failed"}
    assert failed.keys() == ({*WEIGHT_CHECKS, "check_class_weight_classifiers"} if name == "NuSVC" else set())
    assert all("ν = 0.5 is impossible" in message for message in failed.values())
    assert set(WEIGHT_CHECKS) <= {each["check_name"] for each in results}


@pytest.mark.parametrize("check", WEIGHT_CHECKS)
def test_nu_svc_passes_the_weight_checks_at_a_nu_that_their_classes_allow(check):
    getattr(estimator_checks, check)("NuSVC", NuSVC(nu=0.35))


@pytest.mark.parametrize("storage", [np.array, sparse.csr_matrix])
@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly"])
@pytest.mark.parametrize(("name", "class_count"), PROBLEMS)
def test_attributes_signs_and_shapes_are_sklearns(name, class_count, kernel, storage):
    options = {"kernel": kernel, "gamma": 0.3, "coef0": 1.0, "tol": 1e-9}
    if name == "SVC":
        options["class_weight"] = {"b": 2.5}
    if name in ("NuSVC", "OneClassSVM"):
        options["nu"] = 0.75
    ours, theirs = (
        getattr(module, name)(**options).fit(storage(X), labels(class_count), sample_weight=WEIGHTS)
        for module in (svmstudio, svm)
    )
    assert ours.status_ == "optimal"
    for attribute in [each for each in vars(theirs) if each.endswith("_") and each[0] != "_"] + ["n_support_"]:
        own, peer = getattr(ours, attribute), getattr(theirs, attribute)
        if attribute == "n_iter_":
            assert (type(own), np.shape(own)) == (type(peer), np.shape(peer))
        elif attribute in ("support_vectors_", "dual_coef_"):
            assert sparse.issparse(own) == sparse.issparse(peer)
            assert_same(dense(own), dense(peer))
        elif isinstance(peer, np.ndarray):
            assert_same(own, peer)
        else:
            assert own == peer
    assert hasattr(ours, "coef_") == (kernel == "linear")
    if kernel == "linear":
        assert_same(dense(ours.coef_), dense(theirs.coef_))
    assert_same(ours.predict(storage(NEW)), theirs.predict(storage(NEW)))
    for shape in ("ovr", "ovo"):
        ours.decision_function_shape = theirs.decision_function_shape = shape
        assert_same(outputs(ours, storage(NEW)), outputs(theirs, storage(NEW)))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"gamma": "auto"},
        {"class_weight": "balanced"},
        {"break_ties": True},
        {"kernel": "poly", "degree": 22, "gamma": 0.02, "coef0": 0.9},
    ],
)
def test_options_mean_what_they_do_in_sklearn(options):
    y = np.digitize(VALUES, [-0.5, 0.2, 1.5])
    ours, theirs = (module.SVC(tol=1e-9, **options).fit(X, y) for module in (svmstudio, svm))
    assert_same(ours.intercept_, theirs.intercept_)
    assert_same(ours.predict(NEW), theirs.predict(NEW))


@pytest.mark.parametrize(
    "options",
    [{"gamma": 0}, {"kernel": "poly", "degree": 0}, {"kernel": "sigmoid", "gamma": 0, "coef0": -1e-5}],
)
def test_a_constant_kernel_predicts_the_larger_class(options):
    model = SVC(**options).fit(X, np.arange(60) % 3 > 0)
    assert model.decision_function(NEW) == pytest.approx(np.ones(25))


@pytest.mark.parametrize(("name", "class_count"), PROBLEMS)
def test_a_kernel_gives_one_model_however_it_is_stated(name, class_count):
    kind = getattr(svmstudio, name)
    y = labels(class_count)
    expected = outputs(kind(kernel="laplacian", gamma=0.2).fit(X, y), NEW)
    typed = kind(kernel="exp(-gamma * sum(abs(x - z)))", gamma=0.2).fit(X, y)
    called = kind(kernel=laplacian_kernel).fit(X, y)
    given = kind(kernel="precomputed").fit(laplacian_kernel(X), y)
    for model, rows in ((typed, NEW), (called, NEW), (given, laplacian_kernel(NEW, X))):
        assert model.status_ == "optimal"
        assert outputs(pickle.loads(pickle.dumps(model)), rows) == pytest.approx(expected, abs=1e-7)


def test_a_large_precomputed_kernel_is_proved_definite_and_is_not_kept():
    x, y = make_blobs(700, centers=2, cluster_std=3, random_state=0)
    k = rbf_kernel(x, gamma=0.1)
    before = k.copy()
    model = SVC(kernel="precomputed").fit(k, y)
    assert model.status_ == "optimal"
    assert np.array_equal(k, before)
    assert len(pickle.dumps(model)) < k.nbytes / 20
    assert cross_val_score(model, k, y, cv=2) == pytest.approx(cross_val_score(SVC(gamma=0.1), x, y, cv=2))


def test_a_precomputed_kernel_of_low_rank_in_single_precision_is_optimal():
    x = X.astype(np.float32)
    for model, rows in ((SVC(kernel="precomputed"), x @ x.T), (SVC(kernel=lambda a, b: a @ b.T), x)):
        assert model.fit(rows, VALUES > 0.5).status_ == "optimal"
        expected = SVC(kernel="linear").fit(x, VALUES > 0.5).decision_function(x)
        assert model.decision_function(rows) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_a_precomputed_kernel_with_no_value_is_not_predicted(value):
    k = rbf_kernel(X)
    model = SVC(kernel="precomputed").fit(k, VALUES > 0.5)
    k[3, model.support_[0]] = value
    with pytest.raises(ValueError, match=r"NaN|infinity"):
        model.predict(k)


def test_a_model_keeps_the_kernel_function_that_it_was_fitted_with():
    model = SVC(kernel=laplacian_kernel).fit(X, VALUES > 0.5)
    before = model.decision_function(NEW)
    for other in ("rbf", rbf_kernel):
        assert np.array_equal(model.set_params(kernel=other).decision_function(NEW), before)


def test_there_is_no_limit_of_thirty_classes():
    x, y = make_blobs(140, 4, centers=35, random_state=0)
    ours, theirs = (module.SVC(tol=1e-9, decision_function_shape="ovo").fit(x, y) for module in (svmstudio, svm))
    assert_same(ours.decision_function(x), theirs.decision_function(x))


def test_in_pipelines_searches_and_ensembles():
    y = labels(2)

    def results(module):
        model = module.SVC(tol=1e-9, gamma=0.2)
        search = GridSearchCV(make_pipeline(StandardScaler(), model), {"svc__C": [0.1, 10]}, cv=3).fit(X, y)
        calibrated = CalibratedClassifierCV(model, cv=3).fit(X, y)
        boosted = AdaBoostClassifier(module.SVC(tol=1e-9, gamma=0.2, C=100), n_estimators=8).fit(X, y)
        return search.cv_results_["mean_test_score"], calibrated.predict_proba(NEW), boosted.estimator_errors_

    for ours, theirs in zip(results(svmstudio), results(svm), strict=True):
        assert_same(ours, theirs)


@pytest.mark.parametrize("name", NAMES)
def test_data_frames(name):
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame(X, columns=list("vwxyz"))
    y = labels(3 if "SVC" in name else 0)
    model = getattr(svmstudio, name)().fit(frame, pandas.Series(y), sample_weight=pandas.Series(WEIGHTS))
    assert list(model.feature_names_in_) == list("vwxyz")
    assert outputs(model, frame) == pytest.approx(outputs(getattr(svmstudio, name)().fit(X, y, WEIGHTS), X))
    with pytest.raises(ValueError, match="same order"):
        model.predict(frame[list("zyxwv")])
    with pytest.warns(UserWarning, match="does not have valid feature names"):
        model.predict(X)
    assert not hasattr(model.fit(X, y), "feature_names_in_")
