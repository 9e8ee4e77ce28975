"""What the two classifiers share: labels, class weights, votes and probabilities.

With over two classes, scikit-learn's f for a pair is positive for the earlier class, and the core's for the later.
"""

from abc import abstractmethod
from dataclasses import replace
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets

from svmstudio.api.estimators.base import Samples, SupportVectorEstimator, core_fit, weighted
from svmstudio.api.estimators.parameter_rules import PROBABILITY_NOT_SET
from svmstudio.api.estimators.targets import checked_targets
from svmstudio.core.arrays import Indices, Matrix, Vector
from svmstudio.core.calibrating import Calibrator
from svmstudio.core.calibration import TWO_CLASSES
from svmstudio.core.dataset import Dataset
from svmstudio.core.features import Features
from svmstudio.core.metrics import predicted_classes
from svmstudio.core.model import Model
from svmstudio.core.multiclass import by_other_class, class_scores, count_votes
from svmstudio.core.settings import Settings

ClassWeights: TypeAlias = dict[Any, float] | Literal["balanced"] | None


def _offers_probabilities(classifier: "SupportVectorClassifier") -> bool:
    if not classifier._wants_probabilities:
        raise AttributeError("predict_proba is not available when probability=False")
    return True


class SupportVectorClassifier(ClassifierMixin, SupportVectorEstimator):  # type: ignore[misc]
    probability: bool | str
    class_weight: ClassWeights
    decision_function_shape: Literal["ovr", "ovo"]
    break_ties: bool
    random_state: int | np.random.RandomState | None

    classes_: NDArray[Any]
    class_weight_: Vector
    n_iter_: NDArray[np.int32]

    @abstractmethod
    def _row_factors(self, classes: Indices) -> Vector:
        """Return the part of each row's class weight that the formulation does not apply itself."""

    def fit(self, X: Samples, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit the model. A row of weight 2 counts as two equal rows, and one of weight 0 is left out."""
        self._fit(X, y, sample_weight)
        return self

    def decision_function(self, X: Samples) -> NDArray[np.float64]:
        """Return f at each row. With over two classes, a score for each class, or with "ovo" the f of each pair."""
        f = self._decision_values(X)
        if len(self.classes_) == 2:
            return f[:, 0]
        if self.decision_function_shape == "ovo":
            return self._by_machine(f) + self._intercepts_without_machine()
        # A class with no machine scores below any other, but not −∞.
        return np.maximum(class_scores(f, self._core.model.sides, len(self.classes_)), -1.0)

    def predict(self, X: Samples) -> NDArray[Any]:
        """Return the class of each row. A tie of votes goes to the earliest class, unless `break_ties` is set."""
        model = core_fit(self).model
        if self.break_ties and self.decision_function_shape == "ovo":
            raise ValueError("break_ties must be False when decision_function_shape is 'ovo'")
        if len(self.classes_) == 2:
            winners = predicted_classes(self._decision_values(X)[:, 0])
        elif self.break_ties:
            winners = self.decision_function(X).argmax(axis=1)
        else:
            winners = count_votes(self._decision_values(X), model.sides, model.class_count).winners
        return self.classes_.take(winners)

    @available_if(_offers_probabilities)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Samples) -> Matrix:
        """Return each class's probability, by Platt's sigmoid. The likeliest class need not be the predicted one."""
        calibration = core_fit(self).model.calibration
        if not calibration:
            raise NotFittedError("predict_proba is not available when fitted with probability=False")
        return calibration.probabilities(self._decision_values(X))

    @available_if(_offers_probabilities)  # type: ignore[untyped-decorator]
    def predict_log_proba(self, X: Samples) -> Matrix:
        """Return the logarithm of `predict_proba`."""
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(self.predict_proba(X)))

    @property
    def probA_(self) -> Vector:
        """For each pair of classes, the A in P(the earlier class) = 1 / (1 + exp(A·f + B)), with f positive for it."""
        calibration = core_fit(self).model.calibration
        return self._by_pair(np.array([each.a for each in calibration.sigmoids])) if calibration else np.empty(0)

    @property
    def probB_(self) -> Vector:
        """For each pair of classes, the B that goes with `probA_`."""
        calibration = core_fit(self).model.calibration
        return self._by_pair(np.array([-each.b for each in calibration.sigmoids])) if calibration else np.empty(0)

    @property
    def _wants_probabilities(self) -> bool:
        return bool(self.probability) and self.probability != PROBABILITY_NOT_SET

    def _dataset(self, points: Features, y: Any, weights: Vector | None) -> Dataset:
        labels = checked_targets(type(self).__name__, y, points.shape[0])
        # scikit-learn's check takes a tenth of a small fit's time, and has nothing to say of a few whole numbers.
        if labels.dtype.kind not in "biuf" or (labels % 1).any() or 2 * len(np.unique(labels)) > len(labels):
            check_classification_targets(labels)
        self.classes_, classes = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("The number of classes has to be greater than one; got 1 class")
        self.class_weight_ = self._class_weights(labels, classes, weights)
        if self.class_weight:
            weights = self._row_factors(classes) * (1.0 if weights is None else weights)
        if weights is not None and len(np.unique(classes[weights > 0])) < 2:
            raise ValueError("Invalid input - all samples with positive weights belong to the same class.")
        names = tuple(map(str, self.classes_.tolist()))
        return weighted(Dataset.of(points, classes, self._feature_names(points), class_names=names), weights)

    def _class_weights(self, labels: NDArray[Any], classes: Indices, weights: Vector | None) -> Vector:
        if not self.class_weight:
            return np.ones(len(self.classes_))
        if self.class_weight == "balanced":
            totals = np.bincount(classes, weights)
            mean = totals.sum() / np.count_nonzero(totals)
            return np.asarray(mean / np.where(totals > 0, totals, mean))
        factors: Vector = compute_class_weight(self.class_weight, classes=self.classes_, y=labels)
        if not np.all((factors >= 0) & np.isfinite(factors)):
            raise ValueError(f"Each class weight must be a number, 0 or greater. Got {self.class_weight!r} instead.")
        return factors

    def _completed(self, model: Model, data: Dataset, settings: Settings) -> Model:
        if not self._wants_probabilities:
            return model
        source = self.random_state
        seed = source.randint(2**31 - 1) if isinstance(source, np.random.RandomState) else source or 0
        return replace(model, calibration=Calibrator(data, settings, seed=int(seed), allows_lone=True).run())

    def _support(self) -> tuple[Indices, NDArray[np.int32], Matrix]:
        """The support vectors are sorted by class. Each has a coefficient against every class but its own, in order."""
        model, data, _ = self._core
        count = len(self.classes_)
        support, table = by_other_class(model.function.terms(), data.y, np.array(model.sides or [TWO_CLASSES]), count)
        return support, np.bincount(data.y[support], minlength=count).astype(np.int32), -table if count == 2 else table

    def _intercepts(self) -> Vector:
        own = super()._intercepts()
        return own if len(self.classes_) == 2 else self._by_machine(own) + self._intercepts_without_machine()

    def _intercepts_without_machine(self) -> Vector:
        """A class whose rows all have the weight 0 has no machines. Its pairs get a constant f, and it loses each."""
        has_rows = (self._core.data.class_totals > 0).astype(np.float64)
        earlier, later = np.triu_indices(len(self.classes_), 1)
        return np.asarray(has_rows[earlier] - has_rows[later])

    def _set_iterations(self, counts: NDArray[np.int32]) -> None:
        self.n_iter_ = self._by_pair(counts)

    def _by_machine(self, values: Matrix) -> Matrix:
        return values if len(self.classes_) == 2 else self._by_pair(0.0 - values)

    def _by_row(self, values: list[NDArray[Any]], absent: float) -> NDArray[Any]:
        if len(self.classes_) == 2:
            return super()._by_row(values, absent)
        model, data, _ = self._core
        table = np.full((len(data), len(values)), absent, values[0].dtype)
        for column, (machine, own) in enumerate(zip(model.machines, values, strict=True)):
            table[machine.rows, column] = own
        return self._by_pair(table, absent)

    def _by_pair(self, values: NDArray[Any], absent: float = 0) -> NDArray[Any]:
        """Return values whose last axis follows the machines, with `absent` put in for each pair that has none."""
        count = len(self.classes_)
        pair_count = count * (count - 1) // 2
        if values.shape[-1] == pair_count:
            return values
        earlier, later = np.array(self._core.model.sides).T
        table = np.full((*values.shape[:-1], pair_count), absent, values.dtype)
        table[..., earlier * (2 * count - earlier - 3) // 2 + later - 1] = values
        return table
