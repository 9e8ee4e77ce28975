"""Logistic regression and linear discriminant analysis, to set beside the SVM.

For two classes, the labels y are ±1. For any number, the classes are numbered from 0, and each has a row.
The weights and the intercepts are in the data's units. `poll` is called often, and may raise to stop the work.
"""

from collections.abc import Callable

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import Indices, Matrix, Vector
from svmstudio.core.features import Features
from svmstudio.core.scaling import Scaling

ClassPlanes = tuple[Matrix, Vector]
"""Weights by feature and class, and an intercept for each class. The class with the highest value is predicted."""
WeightsAndIntercept = tuple[Vector, float]

# On separable data the likelihood has no maximum. This ridge, on standardised features, gives the line a limit.
RIDGE = 1e-6
NEWTON_STEPS = 100
LEAST_STEP = 1e-10
LEAST_GRADIENT = 1e-7
# With more features, no matrix of features by features is built.
MOST_DIRECT_FEATURES = 300
SPARSE_SHARE = 0.25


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
    weights, intercepts = class_discriminants(x, (y > 0).astype(np.int64))
    return weights[:, 1] - weights[:, 0], float(intercepts[1] - intercepts[0])


def class_discriminants(x: Features, classes: Indices, poll: Callable[[], None] = lambda: None) -> ClassPlanes:
    """Return LDA's discriminant for each class. With many features, it takes the covariance's pseudo-inverse."""
    scaling, z = _standardised(x)
    count, width = z.shape
    members = np.eye(classes.max() + 1)[classes]
    sizes = members.sum(axis=0)
    means = np.asarray(z.T @ members) / sizes
    centre = means @ sizes / count
    offsets = means - centre[:, None]
    if width <= max(min(count - len(sizes), MOST_DIRECT_FEATURES), 2):
        within = features.dense(z) - means.T[classes]
        weights = np.linalg.solve(within.T @ within / count + RIDGE**2 * np.eye(width), offsets)
    else:
        weights = count * _by_least_squares(z, means, members, offsets, poll)
    intercepts = np.log(sizes / count) - ((means + centre[:, None]) * weights).sum(axis=0) / 2
    return _unscaled(scaling, weights, intercepts)


def class_log_odds(x: Features, classes: Indices, poll: Callable[[], None] = lambda: None) -> ClassPlanes:
    """Return multinomial logistic regression's log-probability of each class, but for a term that they share."""
    from scipy.optimize import minimize
    from scipy.special import log_softmax, softmax

    members = np.eye(classes.max() + 1)[classes]
    if members.shape[1] == 2 and x.shape[1] <= MOST_DIRECT_FEATURES:
        weights, intercept = logistic_regression(features.dense(x), 2.0 * classes - 1)
        return np.column_stack([0 * weights, weights]), np.array([0, intercept])
    scaling, z = _standardised(x)
    shape = (z.shape[1] + 1, members.shape[1])
    chances: dict[bytes, Matrix] = {}

    def scores(theta: Vector) -> Matrix:
        poll()
        planes = theta.reshape(shape)
        return np.asarray(z @ planes[:-1] + planes[-1])

    def gathered(by_row: Matrix) -> Vector:
        return np.vstack([z.T @ by_row, by_row.sum(axis=0)]).ravel()

    def loss_and_gradient(theta: Vector) -> tuple[float, Vector]:
        logarithms = log_softmax(scores(theta), axis=1)
        loss = RIDGE * theta @ theta / 2 - (members * logarithms).sum()
        return float(loss), gathered(np.exp(logarithms) - members) + RIDGE * theta

    def hessian_times(theta: Vector, direction: Vector) -> Vector:
        if (key := theta.tobytes()) not in chances:
            chances.clear()
            chances[key] = softmax(scores(theta), axis=1)
        weighted = chances[key] * scores(direction)
        return gathered(weighted - chances[key] * weighted.sum(axis=1, keepdims=True)) + RIDGE * direction

    start = np.zeros(shape).ravel()
    found = minimize(loss_and_gradient, start, method="trust-ncg", jac=True, hessp=hessian_times, tol=LEAST_GRADIENT)
    planes = found.x.reshape(shape)
    return _unscaled(scaling, planes[:-1], planes[-1])


def _standardised(x: Features) -> tuple[Scaling, Features]:
    """Many features that are mostly 0 stay unscaled, however they are stored, or the rarest would count most."""
    from scipy.sparse import csr_array

    is_mostly_zero = np.count_nonzero(features.stored_values(x)) < SPARSE_SHARE * x.shape[0] * x.shape[1]
    x = (
        features.as_features(csr_array(x))
        if x.shape[1] > MOST_DIRECT_FEATURES and is_mostly_zero
        else features.dense(x)
    )
    scaling = Scaling.derived("none" if features.is_sparse(x) else "standard", x)
    return scaling, scaling.apply(x)


def _unscaled(scaling: Scaling, weights: Matrix, intercepts: Vector) -> ClassPlanes:
    planes = [scaling.unscaled(own, float(intercept)) for own, intercept in zip(weights.T, intercepts, strict=True)]
    return np.column_stack([own for own, _ in planes]), np.array([intercept for _, intercept in planes])


def _by_least_squares(z: Features, means: Matrix, members: Matrix, offsets: Matrix, poll: Callable[[], None]) -> Matrix:
    """Return (WᵀW)⁺·offsets = W⁺(Wᵀ)⁺·offsets, where W holds the rows less their class's mean. W is never built."""
    from scipy.sparse.linalg import LinearOperator, lsqr

    def times(vector: Vector) -> Vector:
        poll()
        return np.asarray(z @ vector - members @ (vector @ means))

    def transposed_times(vector: Vector) -> Vector:
        poll()
        return np.asarray(z.T @ vector - means @ (vector @ members))

    def solved(operator: "LinearOperator[np.float64]", target: Vector) -> Vector:
        return np.asarray(lsqr(operator, target, atol=1e-10, btol=1e-10, iter_lim=10 * min(z.shape))[0])

    within = LinearOperator(z.shape, times, transposed_times, dtype=np.float64)
    return np.column_stack([solved(within, solved(within.T, offset)) for offset in offsets.T])
