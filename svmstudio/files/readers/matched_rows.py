"""The rows of a test file or of a file to predict, and how they join a model or a project that may be narrower."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmstudio.core import features
from svmstudio.core.arrays import Indices, Matrix, Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.decision import DecisionFunction
from svmstudio.core.settings import Settings
from svmstudio.files.readers.limits import check_shape
from svmstudio.project.project import Project


@dataclass(frozen=True, eq=False)
class MatchedRows:
    """The usable rows of a test file, or of a file to predict."""

    x: Matrix
    """The data's features, then the `extra_features`."""
    y: NDArray[Any] | None
    """Class indices or values, as in `Dataset.y`. None for a file that was read without labels."""
    lines: Indices
    """Where each row is in the file."""
    skipped: int
    notes: tuple[str, ...]
    extra_features: tuple[str, ...] = ()
    """What a LIBSVM file has beyond the data's features. The data is 0 there, which still adds to distances."""
    other_classes: str = ""
    """A list of the classes whose rows were left out, because the data has neither."""

    def decision_values(self, data: Dataset, function: DecisionFunction) -> Vector:
        """Return f at these rows, for a function that was fitted to this data."""
        if self.extra_features:
            settings = self._widened(function.settings)
            support = settings.fitted_space(self._padded(data.points(function.rows)))
            function = DecisionFunction(settings, function.rows, support, function.coefficients, function.intercept)
        return function(self.x)

    def added_to(self, project: Project) -> Project:
        """Return the project with these labelled rows as held-out points. Its fit stays as it is."""
        assert self.y is not None
        data = project.data
        if not self.extra_features:
            return project.with_data(data.adding(self.x, self.y, test=True))
        check_shape(len(data) + len(self.x), self.x.shape[1])
        x = features.stored_like(self._padded(data.points()), data.x)
        data = replace(data, x=x, feature_names=data.feature_names + self.extra_features, image_shape=None)
        view = replace(
            project.view, probe=None, candidates=(), pinned=None, truth=None, projection="margin", window=None
        )
        return replace(
            project, data=data.adding(self.x, self.y, test=True), settings=self._widened(project.settings), view=view
        )

    def _padded(self, x: Matrix) -> Matrix:
        return np.pad(x, ((0, 0), (0, len(self.extra_features))))

    def _widened(self, settings: Settings) -> Settings:
        """Return the settings with the extra features left unscaled, and with γ fixed."""
        scaling = settings.scaling
        count = len(self.extra_features)
        if scaling.kind != "none":
            scaling = replace(scaling, centre=scaling.centre + (0.0,) * count, spread=scaling.spread + (1.0,) * count)
        return replace(settings, scaling=scaling, gamma_is_derived=False)
