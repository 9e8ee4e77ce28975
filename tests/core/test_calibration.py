from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from scipy.sparse import csr_array
from sklearn import svm
from sklearn.calibration import CalibratedClassifierCV
from sklearn.model_selection import PredefinedSplit
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from svmstudio.core.calibrating import Calibrator, calibrated
from svmstudio.core.calibration import PlattSigmoid, coupled
from svmstudio.core.dataset import Dataset
from svmstudio.core.defaults import suited_to
from svmstudio.core.errors import DataError
from svmstudio.core.fitting import fit
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.formulations.nu_svc import NuClassification
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.settings import Settings
from svmstudio.core.tuning.splits import holding_out, stratified_folds
from tests.core.test_multiclass import QUERIES, clusters


def with_probabilities(data, settings):
    return calibrated(fit(data, settings), data, settings)


def peer_probabilities(peer, data, queries=QUERIES):
    folds = PredefinedSplit(stratified_folds(data, 5, 0))
    return CalibratedClassifierCV(peer, cv=folds, ensemble=False).fit(data.x, data.y).predict_proba(queries)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("settings", "peer"),
    [
        (Settings(Linear(), CSVC(cost=2)), svm.SVC(kernel="linear", C=2, tol=1e-9)),
        (Settings(RBF(0.6), CSVC(balanced=True)), svm.SVC(gamma=0.6, class_weight="balanced", tol=1e-9)),
        (Settings(RBF(0.6), NuClassification(0.5)), svm.NuSVC(gamma=0.6, nu=0.5, tol=1e-9)),
    ],
)
def test_two_classes_agree_with_scikit_learn_on_the_same_folds(settings, peer, seed):
    data = clusters((41, 27), seed)
    assert_allclose(
        with_probabilities(data, settings).predict_proba(QUERIES), peer_probabilities(peer, data), atol=1e-4
    )


def test_one_against_the_rest_agrees_with_scikit_learn():
    data = clusters()
    model = with_probabilities(data, Settings(RBF(0.6), multiclass="ovr"))
    expected = peer_probabilities(OneVsRestClassifier(svm.SVC(gamma=0.6, tol=1e-9)), data)
    assert_allclose(model.predict_proba(QUERIES), expected, atol=1e-4)


def test_each_pair_has_the_sigmoid_of_its_own_rows():
    data = clusters()
    model = with_probabilities(data, Settings(RBF(0.6)))
    numbers = stratified_folds(data, 5, 0)
    f = model.decision_function(QUERIES)
    for column, pair in enumerate(combinations(range(4), 2)):
        rows = np.isin(data.y, pair)
        peer = CalibratedClassifierCV(svm.SVC(gamma=0.6, tol=1e-9), cv=PredefinedSplit(numbers[rows]), ensemble=False)
        expected = peer.fit(data.x[rows], data.y[rows]).predict_proba(QUERIES)[:, 1]
        assert_allclose(model.calibration.sigmoids[column](f[:, column]), expected, atol=1e-4)


def test_each_fold_learns_its_own_scaling_and_gamma():
    data = clusters((30, 25))
    data = replace(data, x=data.x * [1, 1000])
    peer = make_pipeline(StandardScaler(), svm.SVC(gamma="scale", tol=1e-9))
    model = with_probabilities(data, suited_to(data))
    assert_allclose(model.predict_proba(data.x), peer_probabilities(peer, data, data.x), atol=1e-4)


def test_test_rows_and_sparse_storage_change_nothing():
    data = holding_out(clusters((30, 25)), 0.3, 1)
    expected = with_probabilities(data.training, Settings()).predict_proba(QUERIES)
    for other in (data, replace(data, x=csr_array(data.x))):
        assert_allclose(with_probabilities(other, Settings()).predict_proba(QUERIES), expected, atol=1e-7)


def test_coupling_recovers_consistent_probabilities_and_minimises_the_misfit_of_others():
    rng = np.random.default_rng(0)
    earlier, later = np.triu_indices(5, 1)
    p = rng.dirichlet(np.ones(5), 20)
    assert_allclose(coupled(p[:, later] / (p[:, earlier] + p[:, later]), 5), p, atol=1e-9)
    r = rng.random(10)
    best = minimize(
        lambda p: np.sum((r * p[earlier] - (1 - r) * p[later]) ** 2),
        np.full(5, 0.2),
        constraints={"type": "eq", "fun": lambda p: p.sum() - 1},
        tol=1e-14,
    )
    assert_allclose(coupled(r[None], 5)[0], best.x, atol=1e-6)


@pytest.mark.parametrize("size", [1e-8, 1, 1e8])
def test_separated_values_get_the_smoothed_targets_at_any_scale(size):
    y = np.repeat([-1.0, 1.0], [3, 8])
    sigmoid = PlattSigmoid.fitted(size * y, y)
    assert_allclose(sigmoid(size * np.array([-1, 1])), [1 / 5, 9 / 10], atol=1e-5)
    assert sigmoid.f_at(0.9) == pytest.approx(size, rel=1e-4)


def test_values_that_differ_only_by_rounding_give_one_probability():
    y = np.repeat([-1.0, 1.0], 4)
    sigmoid = PlattSigmoid.fitted(1 + 1e-11 * y, y)
    assert (sigmoid.a, sigmoid.f_at(0.3)) == (0, None)


@pytest.mark.parametrize("rule", ["ovo", "ovr"])
@pytest.mark.parametrize("sizes", [(12, 0, 9, 2), (0, 9, 7), (2, 2)])
def test_small_and_empty_classes(sizes, rule):
    p = with_probabilities(clusters(sizes), Settings(multiclass=rule)).predict_proba(1e3 * QUERIES)
    assert_allclose(p.sum(axis=1), 1)
    assert (p > 0).all(axis=0).tolist() == [size > 0 for size in sizes]


@pytest.mark.parametrize("formulation", [NuClassification(2 * 7 / 28), CSVC(trade_off="budget", budget=5)])
def test_a_trade_off_that_suits_all_rows_is_made_to_suit_each_fold(formulation):
    model = with_probabilities(clusters((21, 7), 1), Settings(RBF(0.6), formulation))
    assert model.calibration.sigmoids[0].a < 0


@pytest.mark.parametrize(
    ("data", "settings", "message"),
    [
        (clusters((9, 1, 5)), Settings(), "at least 2 training points of each class.*Class b has 1"),
        (clusters((9, 0)), Settings(), "at least two classes"),
        (Dataset.unlabelled(QUERIES), Settings(), "are for classes"),
        (clusters((60, 60)), Settings(Linear(), CSVC(hard_margin=True)), "fold 1 of the 5.*KKT"),
        (clusters((9, 9)), Settings(Polynomial(gamma=1e90, degree=9)), "fold 1 of the 5.*KKT"),
    ],
)
def test_it_says_why_there_are_no_probabilities(data, settings, message):
    with pytest.raises(DataError, match=message):
        Calibrator(data, settings).run()


def test_a_model_without_a_calibration_says_so():
    with pytest.raises(DataError, match="no probabilities"):
        fit(clusters(), Settings()).predict_proba(QUERIES)


def test_a_stopped_calibration_carries_on_to_the_same_result():
    data = clusters()
    calibrator = Calibrator(data, Settings())
    shares = []
    assert calibrator.run(lambda: len(shares) > 2, shares.append) is None
    resumed = calibrator.run(on_progress=shares.append)
    assert shares == [0, 0.2, 0.4, 0.4, 0.6, 0.8]
    assert_allclose(resumed.validation_f, Calibrator(data, Settings()).run().validation_f, atol=1e-8)
