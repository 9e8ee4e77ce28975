import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import binomtest
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss

from svmstudio.core.reliability import reliability


@pytest.mark.parametrize(("count", "bins"), [(12, 5), (400, 10)])
def test_two_classes_agree_with_scikit_learn_and_scipy(count, bins):
    rng = np.random.default_rng(count)
    p = np.append(rng.random(count), [0, 1])
    y = (rng.random(len(p)) < p).astype(np.int64)
    found = reliability(np.column_stack([1 - p, p]), y)
    assert_allclose((found.observed, found.predicted), calibration_curve(y, p, n_bins=bins))
    assert found.brier_score == pytest.approx(brier_score_loss(y, p))
    tests = [binomtest(round(share * n), n) for share, n in zip(found.observed, found.counts, strict=True)]
    assert_allclose(np.transpose(found.intervals), [each.proportion_ci(method="wilson") for each in tests], atol=1e-4)


def test_several_classes_are_judged_by_the_likeliest():
    found = reliability(np.array([[0.7, 0.2, 0.1], [0.1, 0.2, 0.7], [0, 1, 0]]), np.array([0, 1, 1]))
    assert_allclose([found.counts, found.predicted, found.observed], [[2, 1], [0.7, 1], [0.5, 1]])
