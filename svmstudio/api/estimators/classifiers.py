"""The classifiers `SVC` and `NuSVC`."""

import math
from typing import Literal

import numpy as np

from svmstudio.api.estimators.classifier_base import ClassWeights, SupportVectorClassifier
from svmstudio.api.estimators.kernel_choice import GammaChoice, KernelChoice
from svmstudio.api.estimators.parameter_rules import PROBABILITY_NOT_SET
from svmstudio.core.arrays import Indices, Vector
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.formulations.nu_svc import NuClassification


class SVC(SupportVectorClassifier):
    """Support vector classification with a cost C, solved until the KKT conditions hold to 1e-8.

    It has the parameters and the fitted attributes of `sklearn.svm.SVC`. `tol`, `shrinking` and `cache_size` have no
    effect. After `fit`, it also has `status_`, `kkt_`, and `mu_`, `slack_` and `states_` for every training row.

    Parameters
    ----------
    C : float, default=1.0
        The cost of slack. `inf` is the hard margin, and raises a ValueError if the classes are not separable.
    kernel : str or callable, default="rbf"
        One of scikit-learn's kernels, "laplacian", "logistic", or a formula such as "(1 + dot(x, z))^2".
    slack_exponent : float, default=1.0
        The k in C·Σξᵏ. With 2, the loss is the squared hinge.
    warm_start : bool, default=False
        Whether `fit` starts from the last solution.
    """

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: KernelChoice = "rbf",
        degree: int = 3,
        gamma: GammaChoice = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        probability: bool | str = PROBABILITY_NOT_SET,
        tol: float = 1e-3,
        cache_size: float = 200,
        class_weight: ClassWeights = None,
        verbose: bool | int = False,
        max_iter: int = -1,
        decision_function_shape: Literal["ovr", "ovo"] = "ovr",
        break_ties: bool = False,
        random_state: int | np.random.RandomState | None = None,
        slack_exponent: float = 1.0,
        warm_start: bool = False,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.shrinking = shrinking
        self.probability = probability
        self.tol = tol
        self.cache_size = cache_size
        self.class_weight = class_weight
        self.verbose = verbose
        self.max_iter = max_iter
        self.decision_function_shape = decision_function_shape
        self.break_ties = break_ties
        self.random_state = random_state
        self.slack_exponent = slack_exponent
        self.warm_start = warm_start

    def _formulation(self) -> CSVC:
        # The rows of a class whose weight is 0 are held out, so its factor on C plays no part.
        weights = tuple(weight or 1.0 for weight in self.class_weight_.tolist())
        soft = CSVC(slack_exponent=self.slack_exponent, class_weights=weights if self.class_weight else (1.0, 1.0))
        return soft.with_values(hard_margin=True) if math.isinf(self.C) else soft.with_cost(self.C)

    def _row_factors(self, classes: Indices) -> Vector:
        return (self.class_weight_ > 0).astype(np.float64)[classes]


class NuSVC(SupportVectorClassifier):
    """Support vector classification in which ν bounds the share of margin errors, solved to a KKT violation of 1e-8.

    It has the parameters and the fitted attributes of `sklearn.svm.NuSVC`, and the further kernels, attributes and
    `warm_start` of `svmstudio.SVC`. A ν that gives no boundary raises a ValueError with the range that does.
    """

    def __init__(
        self,
        *,
        nu: float = 0.5,
        kernel: KernelChoice = "rbf",
        degree: int = 3,
        gamma: GammaChoice = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        probability: bool | str = PROBABILITY_NOT_SET,
        tol: float = 1e-3,
        cache_size: float = 200,
        class_weight: ClassWeights = None,
        verbose: bool | int = False,
        max_iter: int = -1,
        decision_function_shape: Literal["ovr", "ovo"] = "ovr",
        break_ties: bool = False,
        random_state: int | np.random.RandomState | None = None,
        warm_start: bool = False,
    ) -> None:
        self.nu = nu
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.shrinking = shrinking
        self.probability = probability
        self.tol = tol
        self.cache_size = cache_size
        self.class_weight = class_weight
        self.verbose = verbose
        self.max_iter = max_iter
        self.decision_function_shape = decision_function_shape
        self.break_ties = break_ties
        self.random_state = random_state
        self.warm_start = warm_start

    def _formulation(self) -> NuClassification:
        return NuClassification(self.nu)

    def _row_factors(self, classes: Indices) -> Vector:
        return self.class_weight_[classes]
