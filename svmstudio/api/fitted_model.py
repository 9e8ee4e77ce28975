"""The model of a project, which predicts from rows in the file's own units and words."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmstudio.analysis.class_wording import model_sentence, model_title
from svmstudio.api.errors import plain_errors, warn_caller
from svmstudio.api.tables import RawRows, table_to_predict
from svmstudio.api.threads import ONE_THREAD
from svmstudio.core.arrays import Matrix, Vector
from svmstudio.core.calibrating import calibrated
from svmstudio.core.dataset import Dataset
from svmstudio.core.formulations.base import COST
from svmstudio.core.model import Model, Solution
from svmstudio.files.predicting import Predictions, predict_table
from svmstudio.files.readers.classes import class_values
from svmstudio.project.project import Project


class FittedModel:
    """With over two classes, the arrays have an entry or a column for each machine, in the order of `fit --json`."""

    def __init__(self, project: Project, model: Model) -> None:
        self._project = project
        self._model = model

    def __repr__(self) -> str:
        return f"<{model_title(self._project)}: {self.status_}>"

    @property
    def status_(self) -> str:
        """The verdict, such as "optimal" or "not_separable"."""
        return self._model.verdict.value

    @property
    def parameters(self) -> dict[str, Any]:
        """The kernel, the scaling and the other settings, under scikit-learn's names where it has them."""
        settings = self._project.settings
        formulation = settings.formulation
        values: dict[str, Any] = dict(formulation.values)
        if values.pop(COST.name, None):
            values = {"C": formulation.stated_cost or self._solutions()[0].cost, **values}
        data = self._project.data
        if set(weights := settings.cost_form.weights_by_class(data)) - {1}:
            values["class_weight"] = dict(zip(self.classes_.tolist(), map(float, weights), strict=True))
        if data.is_multiclass:
            values["multiclass"] = settings.multiclass
        kernel = {"kernel": settings.kernel.formula or settings.kernel.name, **settings.kernel.values}
        return {**kernel, **values, "scaling": settings.scaling.kind, "feature_map": settings.feature_map}

    @property
    def classes_(self) -> NDArray[Any]:
        """The classes, in the order of `predict_proba`. Of two, the second is +1."""
        if self._project.data.task == "regress":
            raise AttributeError("A regression has no classes.")
        return classes_of_data(self._project.data)

    @property
    def mu_(self) -> NDArray[np.float64]:
        """The multiplier μ of each row of X, or μ − μ* in regression. It is 0 for a test row."""
        solutions = self._solutions()
        if not self._model.class_count:
            return solutions[0].mu.copy()
        mu = np.zeros((len(self._project.data), len(solutions)))
        for column, (machine, solution) in enumerate(zip(self._model.machines, solutions, strict=True)):
            mu[machine.rows, column] = solution.mu
        return mu

    @property
    def support_(self) -> NDArray[np.int64]:
        """The rows of X that are support vectors."""
        self._solutions()
        return self._model.function.rows.copy()

    @property
    def coef_(self) -> Matrix:
        """A linear model's β, with a row for each machine: in the data's own units, or over a map's coordinates."""
        weights = [solution.weights for solution in self._solutions() if solution.weights is not None]
        if not weights:
            raise AttributeError("coef_ is only available when using a linear kernel")
        return np.array(weights)

    @property
    def intercept_(self) -> Vector:
        return np.array([solution.intercept for solution in self._solutions()])

    @property
    def kkt_(self) -> dict[str, float]:
        """The residual of each KKT condition, by its name. With several machines, the largest of any."""
        self._solutions()
        return self._model.residuals

    def predict(self, rows: RawRows) -> NDArray[Any]:
        """Return each row's class, or its value. In novelty detection the classes are "normal" and "novel"."""
        has_threshold = self._project.threshold is not None
        predicted = self._predictions(rows, self._calibrated if has_threshold else self._model).predicted
        return predicted if self._project.data.task == "regress" else self.classes_[predicted]

    def decision_function(self, rows: RawRows) -> NDArray[np.float64]:
        """Return f at each row."""
        return self._predictions(rows, self._model).f

    def predict_proba(self, rows: RawRows) -> Matrix:
        """Return the probability of each of `classes_`. The first call fits Platt's sigmoid by cross-validation."""
        probabilities = self._predictions(rows, self._calibrated).probabilities
        assert probabilities is not None
        return probabilities

    @cached_property
    def _calibrated(self) -> Model:
        self._solutions()
        with plain_errors(), ONE_THREAD.held():
            return calibrated(self._model, self._project.data, self._project.settings)

    def _solutions(self) -> list[Solution]:
        if not self._model.solved:
            raise ValueError(f"This model has no solution. {model_sentence(self._model, self._project.data)}")
        return self._model.solutions

    def _predictions(self, rows: RawRows, model: Model) -> Predictions:
        self._solutions()
        data = self._project.data
        with plain_errors():
            table = table_to_predict(rows, data)
            found = predict_table(table, data, model, self._project.threshold)
        if len(found.rows) < len(table):
            raise ValueError(f"Some rows cannot be predicted. {' '.join(found.notes)} Fill them in, or drop them.")
        if found.notes:
            warn_caller(" ".join(found.notes))
        return found


def classes_of_data(data: Dataset) -> NDArray[Any]:
    """Return the classes as numbers where they all are, and otherwise as their names."""
    return np.array(class_values(data.class_names))
