"""The regressors `SVR` and `NuSVR`."""

import math
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin

from svmstudio.api.estimators.base import Samples, SupportVectorEstimator, weighted
from svmstudio.api.estimators.kernel_choice import GammaChoice, KernelChoice
from svmstudio.api.estimators.parameter_rules import ParameterError
from svmstudio.api.estimators.targets import checked_targets
from svmstudio.core.arrays import Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.features import Features
from svmstudio.core.formulations.epsilon_svr import EpsilonSVR
from svmstudio.core.formulations.nu_svr import NuRegression


class SupportVectorRegressor(RegressorMixin, SupportVectorEstimator):  # type: ignore[misc]
    n_iter_: int

    def fit(self, X: Samples, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit the model. A row of weight 2 counts as two equal rows, and one of weight 0 is left out."""
        self._fit(X, y, sample_weight)
        return self

    def predict(self, X: Samples) -> Vector:
        """Return f at each row."""
        return self._decision_values(X)[:, 0]

    def _dataset(self, points: Features, y: Any, weights: Vector | None) -> Dataset:
        targets = checked_targets(type(self).__name__, y, points.shape[0]).astype(np.float64)
        return weighted(Dataset.of(points, targets, self._feature_names(points), "regress"), weights)


class SVR(SupportVectorRegressor):
    """Support vector regression with a tube of half-width ε, solved until the KKT conditions hold to 1e-8.

    It has the parameters and the fitted attributes of `sklearn.svm.SVR`, and the further kernels, attributes,
    `slack_exponent` and `warm_start` of `svmstudio.SVC`. With `C=inf`, every point must lie within the tube.
    """

    def __init__(
        self,
        *,
        kernel: KernelChoice = "rbf",
        degree: int = 3,
        gamma: GammaChoice = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        C: float = 1.0,
        epsilon: float = 0.1,
        shrinking: bool = True,
        cache_size: float = 200,
        verbose: bool | int = False,
        max_iter: int = -1,
        slack_exponent: float = 1.0,
        warm_start: bool = False,
    ) -> None:
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.tol = tol
        self.C = C
        self.epsilon = epsilon
        self.shrinking = shrinking
        self.cache_size = cache_size
        self.verbose = verbose
        self.max_iter = max_iter
        self.slack_exponent = slack_exponent
        self.warm_start = warm_start

    def _formulation(self) -> EpsilonSVR:
        soft = EpsilonSVR(epsilon=self.epsilon, slack_exponent=self.slack_exponent)
        return soft.with_values(hard_margin=True) if math.isinf(self.C) else soft.with_cost(self.C)


class NuSVR(SupportVectorRegressor):
    """Support vector regression in which ν sets the tube's width, solved until the KKT conditions hold to 1e-8.

    It has the parameters and the fitted attributes of `sklearn.svm.NuSVR`, and the further kernels, attributes and
    `warm_start` of `svmstudio.SVC`.
    """

    def __init__(
        self,
        *,
        nu: float = 0.5,
        C: float = 1.0,
        kernel: KernelChoice = "rbf",
        degree: int = 3,
        gamma: GammaChoice = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        tol: float = 1e-3,
        cache_size: float = 200,
        verbose: bool | int = False,
        max_iter: int = -1,
        warm_start: bool = False,
    ) -> None:
        self.nu = nu
        self.C = C
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.shrinking = shrinking
        self.tol = tol
        self.cache_size = cache_size
        self.verbose = verbose
        self.max_iter = max_iter
        self.warm_start = warm_start

    def _formulation(self) -> NuRegression:
        if math.isinf(self.C):
            raise ParameterError("The 'C' parameter of NuSVR must be finite. For a tube with no slack, use SVR(C=inf).")
        return NuRegression(self.C, self.nu)
