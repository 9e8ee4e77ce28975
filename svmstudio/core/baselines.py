"""Two other linear classifiers, to set beside the SVM.

Each takes labels y of ±1, and returns (weights, intercept) in the data's units.
"""

import numpy as np

from svmstudio.core.arrays import Matrix, Vector
from svmstudio.core.scaling import Scaling

WeightsAndIntercept = tuple[Vector, float]

# On separable data the likelihood has no maximum. This ridge, on standardised features, gives the line a limit.
RIDGE = 1e-6
NEWTON_STEPS = 100
LEAST_STEP = 1e-10


def logistic_regression(x: Matrix, y: Vector) -> WeightsAndIntercept:
    """Return the maximum-likelihood log-odds, by damped Newton steps.

    A label between −1 and +1 is soft: the point counts as +1 with the weight (1 + y)/2, and as −1 with the rest.
    """
    scaling = Scaling.derived("standard", x)
    z = np.column_stack([scaling.apply(x), np.ones(len(x))])
    ridge = RIDGE * np.eye(z.shape[1])

    def loss(theta: Vector) -> float:
        log_odds = z @ theta
        misfit = (1 + y) @ np.logaddexp(0, -log_odds) + (1 - y) @ np.logaddexp(0, log_odds)
        return float(misfit + theta @ ridge @ theta) / 2

    theta = np.zeros(z.shape[1])
    for _ in range(NEWTON_STEPS):
        expected = np.tanh(z @ theta / 2)
        step = np.linalg.solve((z.T * (1 - expected**2) / 4) @ z + ridge, z.T @ (y - expected) / 2 - ridge @ theta)
        before = loss(theta)
        while loss(theta + step) > before:
            step /= 2
        theta = theta + step
        if np.abs(step).max() <= LEAST_STEP:
            break
    return scaling.unscaled(theta[:-1], float(theta[-1]))


def discriminant(x: Matrix, y: Vector) -> WeightsAndIntercept:
    """Return the log-odds of two Gaussians with one covariance, the priors being the classes' shares."""
    scaling = Scaling.derived("standard", x)
    z = scaling.apply(x)
    positive = y > 0
    plus = z[positive].mean(axis=0)
    minus = z[~positive].mean(axis=0)
    within = z - np.where(positive[:, None], plus, minus)
    weights = np.linalg.solve(within.T @ within / len(z) + RIDGE**2 * np.eye(z.shape[1]), plus - minus)
    prior = np.log(positive.sum() / (~positive).sum())
    return scaling.unscaled(weights, float(prior - weights @ (plus + minus) / 2))
