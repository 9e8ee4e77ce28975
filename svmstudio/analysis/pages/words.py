"""The Words page: the words that pull f each way, and the texts that are support vectors or mistakes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, Self

import numpy as np

from svmstudio.analysis.frame import Frame
from svmstudio.analysis.pages.weights import Weights, weights_of
from svmstudio.analysis.probabilities import threshold_of
from svmstudio.analysis.tally import Tally
from svmstudio.core.arrays import Indices, Mask, Vector
from svmstudio.core.calibration import Threshold
from svmstudio.core.dataset import Dataset
from svmstudio.core.metrics import is_predicted_positive, predicted_classes
from svmstudio.core.model import Model, Solution
from svmstudio.core.multiclass import Sides

TextGroup = Literal["support", "mistakes", "all"]


class StrongWords(NamedTuple):
    """The words that pull most towards one class, or one way, with the strongest first."""

    side: int
    """Of one machine, +1 or −1. Of the whole model of several classes, the class's index."""
    words: list[str]
    weights: list[float]


def word_weights(data: Dataset, solution: Solution) -> Weights | None:
    """Return each word's weight, where f is linear in the words."""
    return weights_of(data, solution) if solution.function.settings.feature_map == "none" else None


@dataclass(frozen=True)
class FittedTexts:
    """Texts, and what a model that passed the KKT check makes of them."""

    data: Dataset
    solution: Solution | None = None
    """Of the one machine that is shown."""
    model: Model | None = None
    """Of several classes, if the whole model is shown. `tally` then goes with it."""
    tally: Tally | None = None
    threshold: Threshold | None = None
    """The rule that decides between two classes, in place of the sign of f."""

    @classmethod
    def of(cls, frame: Frame) -> Self:
        """Return what the frame shows. With no solution, or a hidden one, that is the texts alone."""
        if not frame.shows_whole_model:
            problem = frame.binary.problem
            return cls(problem.data, problem.solution, threshold=threshold_of(frame))
        if frame.tally and frame.analysed_data.is_multiclass:
            return cls(frame.analysed_data, None, frame.model, frame.tally)
        return cls(frame.project.data)

    @property
    def is_solved(self) -> bool:
        return bool(self.solution or self.tally)

    @property
    def machines(self) -> dict[Sides, Solution]:
        """The solution of each machine of the whole model."""
        machines = self.model.machines if self.model else ()
        return {machine.sides: machine.solution for machine in machines if machine.sides and machine.solution}

    @property
    def sides_and_classes(self) -> tuple[object, ...]:
        """What must stay the same for an explanation by an earlier model to be put into words."""
        return self.data.task, self.data.class_names, tuple(self.machines)

    @cached_property
    def predicted(self) -> Indices | None:
        """Each row's predicted class, where there are classes and a solution."""
        if self.tally:
            return self.tally.predicted
        if not self.solution or self.data.task == "regress":
            return None
        return self.threshold.classes(self.solution.f) if self.threshold else predicted_classes(self.solution.f)

    def rows_of(self, group: TextGroup) -> Indices:
        """Return a group's rows: support vectors with the largest μ first, and mistakes with the worst first."""
        if group == "all":
            return np.arange(len(self.data))
        if self.tally:
            is_support = group == "support"
            chosen = self.tally.supports > 0 if is_support else self.tally.predicted != self.data.y
            return _ranked(chosen, -self.tally.supports if is_support else self.tally.own_scores)
        if not self.solution:
            return np.arange(0)
        if group == "support":
            return _ranked(self.solution.mu != 0, -np.abs(self.solution.mu))
        return self._mistakes(self.solution)

    def strongest_words(self, most: int) -> list[StrongWords]:
        """Return up to so many words for each side or class, or no lists where words have no weights.

        A word's pull towards one of several classes is the mean of its weights in that class's machines.
        """
        if self.solution:
            weights = word_weights(self.data, self.solution)
            return [] if weights is None else [self._strongest(side, side * weights.values, most) for side in (-1, 1)]
        pulls: dict[int, list[Vector]] = {}
        for sides, solution in self.machines.items():
            if (weights := word_weights(self.data, solution)) is None:
                return []
            pulls.setdefault(sides.positive, []).append(weights.values)
            if sides.negative is not None:
                pulls.setdefault(sides.negative, []).append(-weights.values)
        return [self._strongest(label, np.mean(pulls[label], axis=0), most) for label in sorted(pulls)]

    def _strongest(self, side: int, pulls: Vector, most: int) -> StrongWords:
        least = np.partition(pulls, -most)[-most] if len(pulls) > most else 0.0
        columns = _ranked((pulls > 0) & (pulls >= least), -pulls)[:most]
        weights = pulls[columns] * (side if self.solution else 1)
        return StrongWords(side, [self.data.feature_names[j] for j in columns], weights.tolist())

    def _mistakes(self, solution: Solution) -> Indices:
        """In regression they are the texts outside the tube. In novelty detection, those that are found novel."""
        data = self.data
        if data.task == "regress":
            errors = np.abs(data.y - solution.f)
            is_outside = np.where(data.test, errors > solution.cost_form.values["epsilon"], solution.slack > 0)
            return _ranked(is_outside, -errors)
        if data.task == "novelty":
            return _ranked(~is_predicted_positive(solution.f), solution.f)
        is_wrong = data.y != self.predicted
        if self.threshold:
            excess = self.threshold.sigmoid(solution.f) - self.threshold.level
            return _ranked(is_wrong, data.targets * excess)
        return _ranked(is_wrong, data.targets * solution.f)


def _ranked(is_chosen: Mask, keys: Vector | Indices) -> Indices:
    rows = np.flatnonzero(is_chosen)
    return rows[np.argsort(keys[rows], kind="stable")]
