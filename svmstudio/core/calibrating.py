"""Fitting Platt's sigmoids to decision values from cross-validation."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import Mask, Matrix
from svmstudio.core.calibration import TWO_CLASSES, Calibration, PlattSigmoid
from svmstudio.core.dataset import Dataset
from svmstudio.core.defaults import gamma_follows, learnt_from_training
from svmstudio.core.errors import DataError
from svmstudio.core.fitting import Fitter
from svmstudio.core.formulations.base import CostForm
from svmstudio.core.formulations.nu import NuRangeError
from svmstudio.core.model import Model
from svmstudio.core.multiclass import Sides, machine_sides, rows_of_machine
from svmstudio.core.settings import Settings
from svmstudio.core.solver.budget import BudgetError
from svmstudio.core.tuning.splits import stratified_folds
from svmstudio.core.tuning.sweep import ParameterSweep
from svmstudio.core.tuning.trends import Trends

FOLDS = 5


def calibrated(model: Model, data: Dataset, settings: Settings, *, folds: int = FOLDS, seed: int = 0) -> Model:
    """Return the model of this data and these settings with a calibration, so that it has `predict_proba`."""
    return replace(model, calibration=Calibrator(data, settings, folds=folds, seed=seed).run())


class Calibrator:
    """Cross-validates one problem on its training rows. It can be stopped, and keeps the folds that are done."""

    def __init__(
        self, data: Dataset, settings: Settings, *, folds: int = FOLDS, seed: int = 0, allows_lone: bool = False
    ) -> None:
        """Raise a DataError if the data cannot have probabilities.

        With `allows_lone`, a class may have a single point. That point is then in the training rows of every fold.
        """
        self._data = data.training
        _check_classes(self._data, allows_lone)
        self._is_lone = np.bincount(self._data.y)[self._data.y] == 1
        self._settings = replace(settings, gamma_is_derived=gamma_follows(settings, data), scaling_is_automatic=False)
        self._folds = min(folds, len(self._data))
        self._numbers = stratified_folds(self._data, self._folds, seed)
        self._sides = machine_sides(self._data, settings) if data.is_multiclass else [TWO_CLASSES]
        self._f = np.empty((len(self._data), len(self._sides)))
        self._finished_folds = 0
        self._fitter = Fitter(diagnose=False)
        self._sweep: ParameterSweep | None = None
        self._trends = Trends()

    def run(
        self, should_stop: Callable[[], bool] = lambda: False, on_progress: Callable[[float], None] | None = None
    ) -> Calibration | None:
        """Return the calibration, or None if it was stopped. `on_progress` is told the share of folds that is done.

        A fold whose model fails its KKT check raises a DataError.
        """
        # A sweep keeps the `should_stop` that it was made with.
        self._sweep = None
        while self._finished_folds < self._folds:
            if on_progress:
                on_progress(self._finished_folds / self._folds)
            f = None if should_stop() else self._values_of_fold(self._finished_folds, should_stop)
            if f is None:
                return None
            self._f[self._numbers == self._finished_folds] = f
            self._finished_folds += 1
        sigmoids = tuple(self._sigmoid(sides, f) for sides, f in zip(self._sides, self._f.T, strict=True))
        return Calibration(sigmoids, tuple(self._sides), len(self._data.class_names), self._folds, self._f)

    def _values_of_fold(self, fold: int, should_stop: Callable[[], bool]) -> Matrix | None:
        """Return f at the fold's rows, from a model that has learnt nothing from them."""
        left_out = self._numbers == fold
        data, settings = learnt_from_training(replace(self._data, test=left_out & ~self._is_lone), self._settings)
        f = self._swept_values(data, settings, left_out, should_stop)
        if f is None:
            model = self._fit(data, settings, should_stop)
            if model.worst.can_resume:
                return None
            f = model.decision_function(features.take_rows(data.x, left_out)) if model.solved else None
        if f is None or not np.isfinite(f).all():
            raise DataError(
                f"There are no probabilities, because fold {fold + 1} of the {self._folds} in cross-validation has no "
                "solution that passes the KKT check. Try a smaller C, or scale the features."
            )
        return f.reshape(len(f), -1)

    def _swept_values(
        self, data: Dataset, settings: Settings, left_out: Mask, should_stop: Callable[[], bool]
    ) -> Matrix | None:
        """Return f as tuning finds it, in half the time of a whole model. None if that way gives none."""
        formulation = settings.formulation
        if data.is_multiclass or not isinstance(formulation, CostForm) or formulation.is_budgeted:
            # These need machines on their own rows, or another try with another budget or ν.
            return None
        if not (self._sweep and self._sweep.suits(data, settings)):
            self._sweep = ParameterSweep(data, settings, should_stop, is_timed=False)
        (model,) = self._sweep.over([formulation], data.test, self._trends)
        return model.f[left_out] if model else None

    def _fit(self, data: Dataset, settings: Settings, should_stop: Callable[[], bool]) -> Model:
        """Fit a fold. It gets its share of a budget if that is enough, and the nearest ν that suits its classes."""
        own = settings
        if isinstance(settings.formulation, CostForm) and settings.formulation.is_budgeted:
            own = settings.with_formulation_values(budget=settings.formulation.budget * float(np.mean(~data.test)))
        try:
            return self._fitter.fit(data, own, should_stop=should_stop)
        except BudgetError:
            return self._fitter.fit(data, settings, should_stop=should_stop)
        except NuRangeError as error:
            if error.nearest is None:
                raise DataError(
                    "There are no probabilities, because no ν gives a boundary in one fold of cross-validation. "
                    "Use C in place of ν."
                ) from error
            return self._fitter.fit(data, settings.with_formulation_values(nu=error.nearest), should_stop=should_stop)

    def _sigmoid(self, sides: Sides, f: Matrix) -> PlattSigmoid:
        rows = rows_of_machine(self._data, sides)
        return PlattSigmoid.fitted(f[rows], np.where(self._data.y[rows] == sides.positive, 1.0, -1.0))


def _check_classes(training: Dataset, allows_lone: bool) -> None:
    """Every fold must keep a point of each class. Folds are stratified, so two points of a class are enough."""
    if training.task != "classify":
        raise DataError("Probabilities are for classes. Regression and novelty detection have none.")
    counts = np.bincount(training.y, minlength=len(training.class_names))
    if np.count_nonzero(counts) < 2:
        raise DataError("Probabilities need training points of at least two classes.")
    lone = [name for name, count in zip(training.class_names, counts, strict=True) if count == 1]
    if lone and not allows_lone:
        raise DataError(
            f"Probabilities need at least 2 training points of each class, for cross-validation. Class {lone[0]} has 1."
        )
