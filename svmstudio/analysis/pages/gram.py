"""The Kernel matrix page: the matrices K and H of the training points."""

from dataclasses import dataclass

import numpy as np

from svmstudio.analysis.pages.kernel_trick import kernel_trick
from svmstudio.analysis.pages.sampling import some_rows
from svmstudio.core import features
from svmstudio.core.arrays import Indices, Matrix, Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.settings import Settings

# More rows than this would leave each cell under two pixels.
MOST_ROWS = 150


@dataclass(frozen=True, eq=False)
class KernelMatrix:
    settings: Settings
    """Those that it was computed with."""
    ids: Indices
    """The points of the rows and columns: class +1 first, or by target in regression."""
    targets: Vector
    k: Matrix
    training_count: int
    """How many training points there are, shown or not."""
    trick: list[str]
    """Lines on the kernel trick, if exactly two points are selected."""

    @property
    def h(self) -> Matrix:
        return self.k * np.outer(self.targets, self.targets)


def effort_of(data: Dataset) -> float:
    """Return roughly how many elementwise operations `kernel_matrix` takes."""
    return 5 * len(data) + 10 * min(len(data), MOST_ROWS) * data.p


def kernel_matrix(data: Dataset, settings: Settings, selection: tuple[int, ...]) -> KernelMatrix:
    """Compute K for the training points or, if there are many, for a sample that includes the selected ones."""
    training = np.flatnonzero(~data.test)
    selected = data.rows_of(selection)
    rows = training[some_rows(len(training), MOST_ROWS, np.flatnonzero(np.isin(training, selected)))]
    rows = rows[np.argsort(-data.targets[rows], kind="stable")]
    with np.errstate(all="ignore"):
        points = settings.fitted_space(features.take_rows(data.x, rows))
        trick = kernel_trick(data, settings, selected) if len(selected) == 2 else []
    return KernelMatrix(
        settings, data.ids[rows], data.targets[rows], settings.kernel.matrix(points, points), len(training), trick
    )
