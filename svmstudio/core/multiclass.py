"""Several classes as two-class problems: which machines there are, what each is fitted to, and how they vote."""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from svmstudio.core.arrays import Indices, Mask, Matrix, Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.metrics import is_predicted_positive
from svmstudio.core.settings import Settings

REST_NAME = "the rest"
# f is good to 1e-8. A point on the margin of two machines has f = −1 in both, so the digits beyond must not decide.
TRUE_DECIMALS = 7


class Sides(NamedTuple):
    """The classes that one machine separates, as indices into the data's class names."""

    negative: int | None
    """None for all the other classes together."""
    positive: int


def machine_sides(data: Dataset, settings: Settings) -> list[Sides]:
    """Return the machines in order: the pairs (0, 1), (0, 2), …, (1, 2), …, or each class against the rest.

    A class with no training point has no machine, and is never predicted.
    """
    counts = np.bincount(data.y[~data.test], minlength=len(data.class_names))
    present = np.flatnonzero(counts).tolist()
    if settings.multiclass == "ovr" and len(present) > 2:
        return [Sides(None, label) for label in present]
    return [Sides(*pair) for pair in combinations(present, 2)]


def rows_of_machine(data: Dataset, sides: Sides) -> Indices:
    """Return the rows that a machine is fitted to or tested on."""
    if sides.negative is None:
        return np.arange(len(data))
    return np.flatnonzero((data.y == sides.negative) | (data.y == sides.positive))


def two_class_data(data: Dataset, sides: Sides) -> Dataset:
    """Return one machine's rows, with its two sides as the classes. The points keep their numbers."""
    rows = data if sides.negative is None else data.taking(rows_of_machine(data, sides))
    negative_name = REST_NAME if sides.negative is None else data.class_names[sides.negative]
    names = (negative_name, data.class_names[sides.positive])
    return replace(rows, y=(rows.y == sides.positive).astype(np.int64), class_names=names)


def two_class_settings(data: Dataset, settings: Settings, sides: Sides) -> Settings:
    """Return one machine's settings. All machines share the scaling and the kernel, and differ in the class weights.

    Against the rest, a class has its own weight and the rest have 1; balanced weights balance those two sides.
    """
    formulation = settings.formulation
    if not isinstance(formulation, CSVC) or (formulation.class_weights == (1, 1) and not formulation.balanced):
        return settings
    if sides.negative is None and formulation.balanced:
        return settings.with_formulation_values(class_weights=(1.0, 1.0))
    weights = formulation.weights_by_class(data)
    negative = 1.0 if sides.negative is None else weights[sides.negative]
    return settings.with_formulation_values(class_weights=(negative, weights[sides.positive]), balanced=False)


@dataclass(frozen=True, eq=False)
class Votes:
    """What the machines together say of some points."""

    scores: Matrix
    """By point and class: the number of votes, or in one-vs-rest the class's f. −∞ for a class with no machine."""
    is_undecided: Mask
    """Where the most votes are tied, or where no machine or several claim the point for their own class."""

    @property
    def winners(self) -> Indices:
        """Each point's predicted class. A tie goes to the earliest class, as in LIBSVM."""
        winners: Indices = self.scores.argmax(axis=1)
        return winners


def count_votes(f: Matrix, machines: list[Sides], class_count: int) -> Votes:
    """Return the votes, from decision values with a row for each point and a column for each machine."""
    is_positive = is_predicted_positive(f)
    # NumPy is several times faster along the long axis, which is that of the points.
    scores = np.full((len(f), class_count), -np.inf, order="F")
    positives = [sides.positive for sides in machines]
    negatives = [sides.negative for sides in machines if sides.negative is not None]
    if not negatives:
        scores[:, positives] = f.round(TRUE_DECIMALS)
        return Votes(scores, is_positive.sum(axis=1) != 1)
    # Single precision holds a count exactly, and is twice as quick.
    classes = np.eye(class_count, dtype=np.float32)
    swings = (classes[positives] - classes[negatives]).T @ is_positive.T.astype(np.float32)
    votes = swings.T + classes[negatives].sum(axis=0)
    present = sorted({*positives, *negatives})
    scores[:, present] = votes[:, present]
    return Votes(scores, (scores == scores.max(axis=1, keepdims=True)).sum(axis=1) > 1)


def class_scores(f: Matrix, machines: list[Sides], class_count: int) -> Matrix:
    """Return a score for each point and class, by which points can be ranked: scikit-learn's `decision_function`.

    In one-vs-one it is the votes, plus the sum of the class's f squeezed between −⅓ and ⅓ so that it only breaks ties.
    """
    scores = count_votes(f, machines, class_count).scores
    negatives = [sides.negative for sides in machines if sides.negative is not None]
    if not negatives:
        return scores
    classes = np.eye(class_count)
    sums = f @ (classes[[sides.positive for sides in machines]] - classes[negatives])
    ranked: Matrix = scores + sums / (3 * (np.abs(sums) + 1))
    return ranked


def by_other_class(
    terms: tuple[Indices, Indices, Vector], classes: Indices, pairs: Indices, class_count: int
) -> tuple[Indices, Matrix]:
    """Return the support vectors sorted by class, and their coefficients in −f as LIBSVM lays them out.

    That is a column for each support vector, with its coefficient against every class but its own, in order.
    `terms` has each term's row, machine and coefficient, `classes` each row's class, and `pairs` each machine's sides.
    """
    rows, machines, coefficients = terms
    support = np.unique(rows)
    support = support[np.argsort(classes[support], kind="stable")]
    places = np.empty(len(classes), np.int64)
    places[support] = np.arange(len(support))
    earlier, later = pairs[machines].T
    table = np.zeros((class_count - 1, len(support)))
    table[np.where(classes[rows] == earlier, later - 1, earlier), places[rows]] = -coefficients
    return support, table
