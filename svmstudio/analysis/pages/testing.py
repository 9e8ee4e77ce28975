"""The Testing page: a model's values on its training points and on the held-out ones."""

from dataclasses import dataclass

import numpy as np

from svmstudio.analysis.shown_problem import ShownProblem
from svmstudio.core.arrays import Matrix, Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.kkt import ON_MARGIN
from svmstudio.core.metrics import roc

# Corners of a ROC curve that are closer than this part of the chart cannot be told apart.
FINEST_STEP = 1e-3


@dataclass(frozen=True, eq=False)
class ScoredRows:
    """The targets and the values f of either the training rows or the held-out ones."""

    data: Dataset
    held_out: bool
    targets: Vector
    f: Vector

    @property
    def name(self) -> str:
        return "Test" if self.held_out else "Training"


def scored_rows(problem: ShownProblem) -> list[ScoredRows]:
    """Return the training rows and then the held-out rows, or nothing if there is no solution."""
    if not problem.solution:
        return []
    data = problem.data
    return [
        ScoredRows(data, held_out, data.targets[data.test == held_out], problem.solution.f[data.test == held_out])
        for held_out in (False, True)
    ]


def roc_outline(rows: ScoredRows) -> tuple[Matrix, float] | None:
    """Return the corners of the ROC curve that can be told apart, and the area under it. None with only one class."""
    largest = float(np.abs(rows.f).max(initial=0))
    curve = roc(rows.targets, rows.f, ON_MARGIN * min(largest, 1))
    if not curve:
        return None
    corners = np.column_stack([curve.false_positive_rates, curve.true_positive_rates])
    kept = np.diff(corners.sum(axis=1) // FINEST_STEP, prepend=-1) > 0
    # Both ends of a long step are kept.
    kept[:-1] |= kept[1:]
    return np.vstack([corners[kept], (1, 1)]), curve.area
