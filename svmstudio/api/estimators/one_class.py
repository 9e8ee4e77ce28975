"""The novelty detector `OneClassSVM`."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import OutlierMixin

from svmstudio.api.estimators.base import Samples, SupportVectorEstimator, weighted
from svmstudio.api.estimators.kernel_choice import GammaChoice, KernelChoice
from svmstudio.core.arrays import Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.features import Features
from svmstudio.core.formulations.one_class import OneClass
from svmstudio.core.metrics import predicted_signs


class OneClassSVM(OutlierMixin, SupportVectorEstimator):  # type: ignore[misc]
    """Novelty detection in which at most a share ν of the training rows are novel, solved to a KKT violation of 1e-8.

    It has the parameters and the fitted attributes of `sklearn.svm.OneClassSVM`, and the further kernels, attributes
    and `warm_start` of `svmstudio.SVC`.
    """

    n_iter_: int
    offset_: Vector

    def __init__(
        self,
        *,
        kernel: KernelChoice = "rbf",
        degree: int = 3,
        gamma: GammaChoice = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        nu: float = 0.5,
        shrinking: bool = True,
        cache_size: float = 200,
        verbose: bool | int = False,
        max_iter: int = -1,
        warm_start: bool = False,
    ) -> None:
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.tol = tol
        self.nu = nu
        self.shrinking = shrinking
        self.cache_size = cache_size
        self.verbose = verbose
        self.max_iter = max_iter
        self.warm_start = warm_start

    def fit(self, X: Samples, y: object = None, sample_weight: ArrayLike | None = None) -> Self:
        """Fit the model, ignoring `y`. A row of weight 2 counts as two equal rows, and one of weight 0 is left out."""
        self._fit(X, None, sample_weight)
        self.offset_ = -self.intercept_
        return self

    def decision_function(self, X: Samples) -> Vector:
        """Return f at each row. It is negative where the row is novel."""
        return self._decision_values(X)[:, 0]

    def score_samples(self, X: Samples) -> Vector:
        """Return f + ρ at each row."""
        return self.decision_function(X) + self.offset_

    def predict(self, X: Samples) -> NDArray[np.intp]:
        """Return −1 for a novel row, and +1 for one on or within the frontier."""
        return predicted_signs(self.decision_function(X)).astype(np.intp)

    def _dataset(self, points: Features, y: Any, weights: Vector | None) -> Dataset:
        return weighted(Dataset.unlabelled(points, self._feature_names(points)), weights)

    def _formulation(self) -> OneClass:
        return OneClass(nu=self.nu)
