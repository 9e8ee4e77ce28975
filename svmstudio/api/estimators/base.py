"""What the five estimators share: checking the input, calling the core, and reading the result."""

import math
from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from svmstudio.analysis.messages import verdict_sentence
from svmstudio.api.estimators.kernel_choice import (
    GammaChoice,
    KernelChoice,
    called_kernel,
    gamma_value,
    kernel_kind,
    kernel_with,
    row_count,
)
from svmstudio.api.estimators.outcome import check_outcome, refusal
from svmstudio.api.estimators.parameter_rules import check_parameters
from svmstudio.api.threads import ONE_THREAD
from svmstudio.core import features
from svmstudio.core.arrays import Indices, Matrix, Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import StudioError
from svmstudio.core.features import Features
from svmstudio.core.findings import State
from svmstudio.core.fitting import Fitter
from svmstudio.core.formulations.base import Formulation
from svmstudio.core.kernels.base import Kernel
from svmstudio.core.kernels.given_matrix import GivenMatrix
from svmstudio.core.kernels.precomputed import Precomputed
from svmstudio.core.model import Model, Solution
from svmstudio.core.settings import Settings

Samples: TypeAlias = Any
"""An array, a data frame or a sparse matrix. With a callable kernel, anything that it takes."""

_STATE_NAMES = np.array([state.name.lower() for state in State])
_PRIVATE_FITTED = ("_core", "_fitter", "_kernel_function", "_training_samples")


class CoreFit(NamedTuple):
    """A fitted estimator in the core's terms."""

    model: Model
    data: Dataset
    settings: Settings

    @property
    def has_points(self) -> bool:
        """False for a precomputed or callable kernel, where the data holds only the rows' indices."""
        return not isinstance(self.settings.kernel, Precomputed)

    @property
    def solutions(self) -> list[Solution]:
        return self.model.solutions


def core_fit(estimator: "SupportVectorEstimator") -> CoreFit:
    """Return the core's model, data and settings. Raise a NotFittedError if there are none."""
    if not estimator.__sklearn_is_fitted__():
        check_is_fitted(estimator)
    return estimator._core


class SupportVectorEstimator(BaseEstimator, ABC):  # type: ignore[misc]
    kernel: KernelChoice
    degree: int
    gamma: GammaChoice
    coef0: float
    verbose: bool | int
    max_iter: int
    warm_start: bool

    n_features_in_: int
    feature_names_in_: NDArray[Any]
    shape_fit_: tuple[int, ...]
    support_: NDArray[np.int32]
    support_vectors_: Any
    n_support_: NDArray[np.int32]
    dual_coef_: Any
    intercept_: Vector
    fit_status_: int
    status_: str
    """The verdict: "optimal", "optimal_to_rounding", "stationary" or "stopped"."""

    _core: CoreFit

    @abstractmethod
    def _dataset(self, points: Features, y: Any, weights: Vector | None) -> Dataset:
        """Return the points with their labels. `weights` are the sample weights, which are 0 or greater."""

    @abstractmethod
    def _formulation(self) -> Formulation: ...

    def __sklearn_is_fitted__(self) -> bool:
        return "_core" in vars(self)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == Precomputed.name
        tags.input_tags.sparse = self.kernel != Precomputed.name
        return tags

    def __getstate__(self) -> dict[str, Any]:
        """Leave out the warm start, with its cache of K."""
        return {name: value for name, value in super().__getstate__().items() if name != "_fitter"}

    @property
    def coef_(self) -> Any:
        """β for the linear kernel, with a row for each machine. It is sparse if X was."""
        core = core_fit(self)
        if not core.settings.kernel.is_linear:
            raise AttributeError("coef_ is only available when using a linear kernel")
        planes = [solution.weights for solution in core.solutions if solution.weights is not None]
        weights = self._stored_like_support(self._by_machine(np.column_stack(planes)).T)
        features.stored_values(weights).flags.writeable = False
        return weights

    @property
    def mu_(self) -> NDArray[np.float64]:
        """Each training row's multiplier μ, or μ − μ* in regression. With over two classes, a column for each pair."""
        return self._by_row([solution.mu for solution in core_fit(self).solutions], 0.0)

    @property
    def slack_(self) -> NDArray[np.float64]:
        """Each training row's slack ξ, in the shape of `mu_`."""
        return self._by_row([solution.slack for solution in core_fit(self).solutions], 0.0)

    @property
    def states_(self) -> NDArray[np.str_]:
        """Where each training row stands in the KKT conditions, such as "free" or "bound", in the shape of `mu_`."""
        states = self._by_row([solution.states for solution in core_fit(self).solutions], int(State.HELD_OUT))
        return np.asarray(_STATE_NAMES[states])

    @property
    def kkt_(self) -> dict[str, float]:
        """The residual of each KKT condition, by its name. With over two classes, the largest of any pair."""
        return core_fit(self).model.residuals

    def _fit(self, X: Samples, y: Any, sample_weight: ArrayLike | None) -> None:
        """Fit, and set the fitted attributes. After an error or Ctrl+C, the estimator is unfitted."""
        fitter = getattr(self, "_fitter", None)
        self._forget_fit()
        try:
            check_parameters(type(self).__name__, vars(self))
            fitter = fitter if fitter and self.warm_start else Fitter(diagnose=False)
            X, data, settings = self._problem(X, y, sample_weight)
            with ONE_THREAD.held():
                model = fitter.fit(data, settings, step_limit=None if self.max_iter < 0 else self.max_iter)
                check_outcome(model, data, self.max_iter, is_hard=settings.formulation.stated_cost == math.inf)
                self._core = CoreFit(self._completed(model, data, settings), data, settings)
            self._set_fitted_attributes(X)
        except BaseException as error:
            self._forget_fit()
            if isinstance(error, StudioError):
                raise ValueError(refusal(error)) from None
            raise
        if isinstance(settings.kernel, Precomputed):
            settings.kernel.given.release()
        if self.warm_start:
            self._fitter = fitter
        if self.verbose:
            print(f"[SVM Studio] {model.support_count} support vectors. {verdict_sentence(model.worst)}")

    def _forget_fit(self) -> None:
        for name in list(vars(self)):
            if name in _PRIVATE_FITTED or (name.endswith("_") and not name.startswith("_")):
                delattr(self, name)

    def _problem(self, X: Samples, y: Any, sample_weight: ArrayLike | None) -> tuple[Samples, Dataset, Settings]:
        """Return the checked X, and the problem for the core."""
        if callable(self.kernel):
            self._kernel_function = self.kernel
            self._training_samples = X
        elif self.kernel == Precomputed.name and sparse.issparse(X):
            raise TypeError("Sparse precomputed kernels are not supported.")
        else:
            X = self._checked_samples(X, reset=True)
        count = row_count(X)
        weights = _checked_weights(sample_weight, count)
        kernel: Kernel
        if callable(self.kernel) or self.kernel == Precomputed.name:
            data = self._dataset(np.arange(count, dtype=np.float64)[:, None], y, weights)
            k = called_kernel(self.kernel, X, X) if callable(self.kernel) else X
            if k.shape != (count, count):
                raise ValueError(f"Precomputed matrix must be a square matrix. Input is a {count}x{k.shape[1]} matrix.")
            kernel = Precomputed(GivenMatrix(k))
            self._gamma = 0.0
        else:
            kind = kernel_kind(type(self).__name__, self.kernel)
            data = self._dataset(
                features.stored_suitably(features.as_sparse(X) if sparse.issparse(X) else X), y, weights
            )
            if isinstance(name := getattr(y, "name", None), str) and name.strip():
                data = replace(data, target_name=name)
            self._gamma = gamma_value(self.gamma, data.x, weights)
            kernel = kernel_with(kind, self._gamma, self.degree, self.coef0)
        return X, data, Settings(kernel, self._formulation())

    def _checked_samples(self, X: Samples, *, reset: bool, finite: bool = True) -> Samples:
        """Return X as floats. A plain array skips scikit-learn's checks, which take a tenth of a small fit's time."""
        is_plain = type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and X.size
        is_plain = is_plain and (not finite or np.isfinite(X).all())
        if is_plain and reset:
            self.n_features_in_ = X.shape[1]
        if is_plain and X.shape[1] == self.n_features_in_ and not hasattr(self, "feature_names_in_"):
            return X
        # A precomputed K keeps its precision, which says how far from definite rounding may have made it.
        dtype = (np.float64, np.float32) if self.kernel == Precomputed.name else np.float64
        return validate_data(self, X, accept_sparse="csr", dtype=dtype, reset=reset, ensure_all_finite=finite)

    def _feature_names(self, points: Features) -> tuple[str, ...] | None:
        """Return the names of a data frame's columns, if the points are its rows."""
        names = getattr(self, "feature_names_in_", ())
        return tuple(names) if len(names) == points.shape[1] else None

    def _completed(self, model: Model, data: Dataset, settings: Settings) -> Model:
        """Return the model with anything that is learnt after the fit."""
        return model

    def _set_fitted_attributes(self, X: Samples) -> None:
        model = self._core.model
        support, self.n_support_, coefficients = self._support()
        self.support_ = support.astype(np.int32)
        self.support_vectors_ = X[support] if self._core.has_points else np.empty((0, 0))
        self.dual_coef_ = self._stored_like_support(coefficients)
        self.intercept_ = self._intercepts()
        self.shape_fit_ = tuple(X.shape) if hasattr(X, "shape") else (len(X),)
        self.fit_status_ = int(not model.solved)
        self.status_ = model.verdict.value if model.solved else "stopped"
        # A solve that is optimal from its start still counts as one iteration, as scikit-learn expects.
        self._set_iterations(np.array([max(machine.step_count, 1) for machine in model.machines], dtype=np.int32))

    def _support(self) -> tuple[Indices, NDArray[np.int32], Matrix]:
        """Return `support_`, `n_support_` and a dense `dual_coef_`."""
        function = self._core.solutions[0].function
        return function.rows, np.array([len(function.rows)], dtype=np.int32), function.coefficients[None].copy()

    def _intercepts(self) -> Vector:
        return np.array([solution.intercept for solution in self._core.solutions])

    def _set_iterations(self, counts: NDArray[np.int32]) -> None:
        self.n_iter_: Any = counts.item()

    def _by_machine(self, values: Matrix) -> Matrix:
        """Return columns of f or of β, which follow the core's machines, in scikit-learn's order and signs."""
        return values

    def _by_row(self, values: list[NDArray[Any]], absent: float) -> NDArray[Any]:
        """Return the machines' values for each training row, with `absent` where a row is not one of a machine's."""
        return values[0].copy()

    def _stored_like_support(self, values: Matrix) -> Any:
        return type(self.support_vectors_)(values) if features.is_sparse(self.support_vectors_) else values

    def _decision_values(self, X: Samples) -> Matrix:
        """Return f with a column for each of the core's machines."""
        core = core_fit(self)
        function = core.model.function
        if "_kernel_function" in vars(self):
            f = function.of_kernel_values(called_kernel(self._kernel_function, X, self._training_samples))
        elif not core.has_points:
            # To look for NaN and infinity in K takes longer than to predict, and any that matter show in f.
            f = function.of_kernel_values(features.dense(self._checked_samples(X, reset=False, finite=False)))
            if not np.isfinite(f).all():
                self._checked_samples(X, reset=False)
        else:
            X = self._checked_samples(X, reset=False)
            f = function(features.as_sparse(X) if sparse.issparse(X) else X)
        if np.isnan(f).any():
            row = np.isnan(f).any(axis=1).argmax()
            raise ValueError(f"The kernel has no value at row {row} of X, or one that is too large for floating point.")
        return f


def _checked_weights(sample_weight: ArrayLike | None, count: int) -> Vector | None:
    """Return a weight for each row. A negative one counts as 0, as it does in scikit-learn."""
    if sample_weight is None:
        return None
    given = np.full(count, sample_weight) if np.isscalar(sample_weight) else sample_weight
    weights: Vector = check_array(given, ensure_2d=False, dtype=np.float64, input_name="sample_weight")
    if weights.shape != (count,):
        raise ValueError(f"sample_weight has the shape {weights.shape}, but X has {count} samples.")
    if not (weights > 0).any():
        raise ValueError("Invalid input - all samples have zero or negative weights.")
    return np.maximum(weights, 0.0)


def weighted(data: Dataset, weights: Vector | None) -> Dataset:
    """Return the data with these weights. A row whose weight is 0 is held out."""
    if weights is None:
        return data
    counted = np.where(weights > 0, weights, 1.0)
    return replace(data, test=weights == 0, weights=None if (counted == 1).all() else counted)
