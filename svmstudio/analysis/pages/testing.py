"""The Testing page: a model's values on its training points and on the held-out ones."""

from dataclasses import dataclass

import numpy as np

from svmstudio.analysis.shown_problem import ShownProblem
from svmstudio.core.arrays import Indices, Matrix, Vector
from svmstudio.core.calibration import Threshold
from svmstudio.core.dataset import Dataset
from svmstudio.core.metrics import Roc, predicted_classes, roc_of_solution
from svmstudio.core.tuning.splits import held_out_count, repeated_test_count
from svmstudio.project.project import Project

# Corners of a ROC curve that are closer than this part of the chart cannot be told apart.
FINEST_STEP = 1e-3


@dataclass(frozen=True, eq=False)
class ScoredRows:
    """The targets and the values f of either the training rows or the held-out ones."""

    data: Dataset
    held_out: bool
    targets: Vector
    f: Vector
    threshold: Threshold | None = None

    @property
    def predicted(self) -> Indices:
        """Each row's class: by the threshold if one is in force, and otherwise by the sign of f."""
        return self.threshold.classes(self.f) if self.threshold else predicted_classes(self.f)

    @property
    def name(self) -> str:
        return "Test" if self.held_out else "Training"

    @property
    def has_classes(self) -> bool:
        """Whether there are rows with classes to score. In novelty detection, some must be labelled novel."""
        if self.data.task == "novelty":
            return bool(np.any(self.targets < 0))
        return self.data.task == "classify" and len(self.targets) > 0


def scored_rows(problem: ShownProblem, threshold: Threshold | None = None) -> list[ScoredRows]:
    """Return the training rows and then the held-out rows, or nothing if there is no solution."""
    if not problem.solution:
        return []
    data = problem.data
    f = problem.solution.f
    return [
        ScoredRows(data, held_out, data.targets[data.test == held_out], f[data.test == held_out], threshold)
        for held_out in (False, True)
    ]


def repeat_sentence(repeated: int, total: int) -> str:
    """Return a warning that so many of the test rows repeat training rows, or "" if none does."""
    if not repeated:
        return ""
    if repeated == total:
        return "Every test row repeats a training row, so the score says nothing about new data."
    verb = "repeats a training row" if repeated == 1 else "repeat training rows"
    return f"{repeated:,} of the {total:,} test rows {verb}, so the score may be optimistic."


def repeat_warning(data: Dataset) -> str:
    """Return the `repeat_sentence` on the data's own test rows."""
    return repeat_sentence(repeated_test_count(data), int(data.test.sum()))


def origin_sentence(data: Dataset) -> str:
    """Return where the test points come from, if any come from a test file."""
    if not data.test_files:
        return ""
    parts = [f"{len(ids):,} from {name}" for name, ids in data.test_files.items()]
    if held_out := held_out_count(data):
        parts.append(f"{held_out:,} held out")
    return f"Test points: {', '.join(parts)}."


def validation_sentence(project: Project) -> str:
    """Return a reminder, if some test points are the validation set by which models are chosen."""
    validation = project.view.tuning.validation
    if not validation.rows_of_set(project.data).any():
        return ""
    points = f"The points from {validation.source}" if validation.source else "The held-out points"
    return f"{points} are the validation set, so the score of a model that was tuned on them is optimistic."


def shown_percent(project: Project) -> int:
    """Return the percentage that is held out, apart from test files, or else the one that the project last used."""
    data = project.data
    percent = project.view.hold_out.percent
    held_out = held_out_count(data)
    total = len(data) - len(data.test_files.ids)
    # Each class's share is rounded, so a split may be half a point a class away from the percentage that made it.
    if held_out and abs(held_out - percent * total / 100) > len(data.class_names) / 2:
        return min(max(round(100 * held_out / total), 1), 99)
    return percent


def roc_outline(targets: Vector, f: Vector) -> tuple[Matrix, float] | None:
    """Return the corners of the ROC curve that can be told apart, and the area under it. None with only one class."""
    curve = roc_of_solution(targets, f)
    return (corners_of(curve), curve.area) if curve else None


def corners_of(curve: Roc) -> Matrix:
    """Return the corners that can be told apart on a chart."""
    corners = np.column_stack([curve.false_positive_rates, curve.true_positive_rates])
    kept = np.diff(corners.sum(axis=1) // FINEST_STEP, prepend=-1) > 0
    # Both ends of a long step are kept.
    kept[:-1] |= kept[1:]
    return np.vstack([corners[kept], (1, 1)])
