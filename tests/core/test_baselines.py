import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression

from svmstudio.core.baselines import discriminant, logistic_regression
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
