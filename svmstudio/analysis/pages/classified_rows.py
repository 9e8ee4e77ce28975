"""The Testing page's results by class: which rows are taken for which class, and each class's ROC curve."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from svmstudio.analysis.pages.testing import ScoredRows, roc_outline
from svmstudio.analysis.wording import class_title
from svmstudio.core.arrays import Indices, Mask, Matrix
from svmstudio.core.dataset import Dataset
from svmstudio.core.metrics import ConfusionMatrix, regression_errors
from svmstudio.core.model import Model
from svmstudio.core.multiclass import class_scores, count_votes
from svmstudio.core.numbers import show
from svmstudio.project.class_looks import listed_classes

MatrixCell = tuple[int, int]
"""An actual class and a predicted one."""


@dataclass(frozen=True, eq=False)
class ClassifiedRows:
    """The predicted classes of either the training rows or the held-out ones."""

    data: Dataset
    held_out: bool
    predicted: Indices
    scores: Matrix
    """By row and class: the higher, the more the model favours that class. −∞ for a class that it never predicts."""

    @classmethod
    def of_one_machine(cls, rows: ScoredRows) -> Self:
        return cls(rows.data, rows.held_out, rows.predicted, np.column_stack([-rows.f, rows.f]))

    def __len__(self) -> int:
        return len(self.predicted)

    @property
    def name(self) -> str:
        return "Test" if self.held_out else "Training"

    @cached_property
    def actual(self) -> Indices:
        return self.data.y.compress(self.data.test == self.held_out)

    @cached_property
    def confusion(self) -> ConfusionMatrix:
        return ConfusionMatrix.of(self.actual, self.predicted, len(self.data.class_names))

    @property
    def class_order(self) -> list[int]:
        """The classes as the tables list them. Of two, +1 or the novel one comes first."""
        return [0, 1] if self.data.task == "novelty" else listed_classes(len(self.data.class_names))

    @cached_property
    def class_titles(self) -> list[str]:
        data = self.data
        if data.task == "classify" and not data.is_multiclass:
            return [class_title(data, sign) for sign in (-1, 1)]
        return list(data.class_names)

    @cached_property
    def curves(self) -> list[tuple[Matrix, float] | None]:
        """For each class against the rest: the `roc_outline`, if the rows have both and the class has a score."""
        return [
            roc_outline(np.where(self.actual == label, 1.0, -1.0), scores) if np.isfinite(scores).all() else None
            for label, scores in enumerate(self.scores.T)
        ]

    def points_in(self, cell: MatrixCell) -> Indices:
        """Return the numbers of the points in one cell of the confusion matrix."""
        return self._ids.compress((self.actual == cell[0]) & (self.predicted == cell[1]))

    def cell_of(self, points: tuple[int, ...]) -> MatrixCell | None:
        """Return the cell that holds exactly these points, if there is one."""
        place = int(np.searchsorted(self._ids, points[0])) if points else len(self)
        if place == len(self):
            return None
        cell = int(self.actual[place]), int(self.predicted[place])
        return cell if np.array_equal(self.points_in(cell), points) else None

    def cell_sentence(self, cell: MatrixCell) -> str:
        count = int(self.confusion.counts[cell])
        actual, predicted = (self.class_titles[label] for label in cell)
        return f"Actual {actual}, predicted {predicted}: {count:,} {self.name.lower()} point{'' if count == 1 else 's'}"

    @cached_property
    def _ids(self) -> Indices:
        return self.data.ids.compress(self.data.test == self.held_out)


def voted_rows(data: Dataset, model: Model) -> list[ClassifiedRows]:
    """Return the training rows and then the held-out rows, as the machines of several classes vote on them."""
    f = model.decision_function(data.x)
    winners = count_votes(f, model.sides, model.class_count).winners
    scores = class_scores(f, model.sides, model.class_count)
    parts = [(held_out, data.test == held_out) for held_out in (False, True)]
    return [ClassifiedRows(data, held_out, winners[rows], scores[rows]) for held_out, rows in parts]


def flagged_text(predicted: Indices) -> str:
    """Return the share of these rows that novelty detection takes for novel."""
    return f"{np.mean(predicted == 0):.1%} flagged"


def scores_by_source(test_rows: ClassifiedRows | ScoredRows) -> str:
    """Return the score of each test file and of the held-out points, or "" unless there are several such sources."""
    data = test_rows.data
    sources = dict(data.test_files.items())
    if not sources:
        return ""
    ids = data.ids[data.test]
    chosen = [(name, np.isin(ids, points)) for name, points in sources.items()]
    chosen.append(("Held out", ~data.from_test_file[data.test]))
    scores = [f"{name}: {_score_text(test_rows, rows)}." for name, rows in chosen if rows.any()]
    return " ".join(scores) if len(scores) > 1 else ""


def _score_text(part: ClassifiedRows | ScoredRows, rows: Mask) -> str:
    if isinstance(part, ScoredRows):
        errors = regression_errors(part.targets[rows], part.f[rows])
        return f"RMS error {show(errors.root_mean_squared if errors else None)}"
    if part.data.task == "novelty":
        return flagged_text(part.predicted[rows])
    right = int(np.count_nonzero(part.actual[rows] == part.predicted[rows]))
    return f"{right / rows.sum():.1%} right ({right:,} of {rows.sum():,})"
