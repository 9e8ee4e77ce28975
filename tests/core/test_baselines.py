import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import softmax
from sklearn.datasets import make_blobs
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression

from svmstudio.core import baselines
from svmstudio.core.baselines import class_discriminants, class_log_odds, discriminant, logistic_regression
from svmstudio.project.samples import SAMPLES


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (logistic_regression, LogisticRegression(C=1e12, tol=1e-10, max_iter=10_000)),
        (discriminant, LinearDiscriminantAnalysis(solver="lsqr")),
    ],
)
def test_baselines_agree_with_scikit_learn(ours, theirs):
    data = SAMPLES["imbalanced"].generate(200, 1.5)
    weights, intercept = ours(data.x, data.targets)
    theirs.fit(data.x, data.targets)
    assert [*weights, intercept] == pytest.approx([*theirs.coef_[0], theirs.intercept_[0]], rel=1e-4)


@pytest.mark.parametrize("method", [logistic_regression, discriminant])
def test_two_points_are_parted_in_the_middle(method):
    weights, intercept = method(np.array([[0.0, 1], [4, 1]]), np.array([-1.0, 1]))
    assert -(intercept + weights[1]) / weights[0] == pytest.approx(2)


@pytest.mark.parametrize("stored", [np.asarray, csr_array])
@pytest.mark.parametrize("most_direct", [300, 0])
@pytest.mark.parametrize("sizes", [[70, 40], [50, 30, 40]])
def test_any_number_of_classes_and_features_gives_scikit_learns_probabilities(monkeypatch, stored, most_direct, sizes):
    monkeypatch.setattr(baselines, "MOST_DIRECT_FEATURES", most_direct)
    x, y = make_blobs(sizes, n_features=5, cluster_std=12, random_state=0)
    peers = LogisticRegression(C=1e12, tol=1e-10, max_iter=10_000), LinearDiscriminantAnalysis(solver="lsqr")
    for ours, theirs in zip((class_log_odds, class_discriminants), peers, strict=True):
        weights, intercepts = ours(stored(x), y)
        assert softmax(x @ weights + intercepts, axis=1) == pytest.approx(theirs.fit(x, y).predict_proba(x), abs=1e-4)


def test_lda_with_more_features_than_points_takes_the_pseudo_inverse():
    x, y = make_blobs([6, 7, 8], n_features=50, random_state=0)
    x = (x - x.mean(axis=0)) / x.std(axis=0)
    means = np.array([x[y == label].mean(axis=0) for label in range(3)])
    within = x - means[y]
    expected = np.linalg.pinv(within.T @ within / len(x), rcond=1e-10) @ means.T
    assert class_discriminants(x, y)[0] == pytest.approx(expected, rel=1e-5, abs=1e-6)


@pytest.mark.parametrize("method", [class_log_odds, class_discriminants])
def test_wide_counts_give_one_model_however_they_are_stored(method):
    x = np.random.default_rng(0).poisson(0.1, (20, 400)).astype(float)
    y = np.arange(20) % 2
    assert method(x, y)[0] == pytest.approx(method(csr_array(x), y)[0])


def test_lda_is_the_same_with_a_feature_for_every_category_as_with_one_left_out():
    rng = np.random.default_rng(0)
    x = np.column_stack([rng.normal(size=60), np.eye(3)[rng.integers(3, size=60)]])
    y = np.where(x[:, 0] + x[:, 1] + rng.normal(size=60) > 0, 1.0, -1.0)
    weights, intercept = discriminant(x, y)
    expected = LinearDiscriminantAnalysis(solver="lsqr").fit(x[:, :3], y).decision_function(x[:, :3])
    assert x @ weights + intercept == pytest.approx(expected, abs=1e-6)
