"""The weights of a linear model as a table: named, in a chosen order, and narrowed by a search."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from svmstudio.analysis.class_wording import machine_title
from svmstudio.analysis.projection import feature_title
from svmstudio.analysis.report_table import ReportCell, ReportTable
from svmstudio.analysis.wording import class_title
from svmstudio.core.arrays import Indices, Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import SettingError
from svmstudio.core.expression.printing import TEXT, written
from svmstudio.core.feature_maps import map_expressions
from svmstudio.core.feature_names import NumberedNames
from svmstudio.core.features import MOST_DENSE_COLUMNS
from svmstudio.core.model import Model, Solution
from svmstudio.project.notation import Notation, in_notation

WeightColumn = Literal["number", "name", "weight", "scaled", "size"]

TITLES: dict[WeightColumn, str] = {
    "number": "#",
    "name": "Feature",
    "weight": "β",
    "scaled": "Scaled β",
    "size": "Size",
}
_INTERCEPT = "intercept β₀"
# Comparing one name takes about as long as this many elementwise operations.
_EFFORT_PER_NAME = 200


@dataclass(frozen=True, eq=False)
class Weights:
    """f(x) = intercept + Σ βⱼxⱼ, over the data's features in their own units, or over the coordinates of a map."""

    names: Sequence[str]
    values: Vector
    intercept: float
    scaled: Vector | None = None
    """The weights of the scaled features, where there is scaling and no map."""

    @property
    def comparable(self) -> Vector:
        """The weights in the space that was fitted, whose sizes do not depend on the features' units."""
        return self.values if self.scaled is None else self.scaled

    @cached_property
    def largest(self) -> float:
        return float(np.abs(self.comparable).max())

    @property
    def columns(self) -> tuple[WeightColumn, ...]:
        return tuple(column for column in TITLES if column != "scaled" or self.scaled is not None)

    @property
    def lists_zeros(self) -> bool:
        """Whether the weights that are 0 have rows. Wide data has too many, so only a search finds them."""
        return len(self.values) <= MOST_DENSE_COLUMNS

    @property
    def effort(self) -> float:
        return _EFFORT_PER_NAME * len(self.values)

    def cell(self, feature: int, column: WeightColumn) -> ReportCell:
        if column == "number":
            return feature + 1
        if column == "name":
            return self.names[feature]
        value = float((self.values if column == "weight" else self.comparable)[feature]) + 0.0
        return abs(value) if column == "size" else value


@dataclass(frozen=True)
class WeightOrder:
    column: WeightColumn = "size"
    descending: bool = True
    search: str = ""


class ListedWeights(NamedTuple):
    features: Indices
    """The feature in each row, from the top."""
    total: int
    """How many features there are, listed or not."""


def weights_of(data: Dataset, solution: Solution) -> Weights | None:
    """Return the weights of a solution for this data, or None unless its kernel has degree 1."""
    function = solution.function
    settings = function.settings
    plane = function.as_plane
    if plane is None:
        return None
    values = solution.weights
    intercept = solution.intercept
    if values is None:
        values, intercept = settings.scaling.unscaled(plane.weights, plane.height)
    is_scaled = settings.scaling.kind != "none"
    if settings.feature_map != "none":
        formulas = (written(each, TEXT) for each in map_expressions(settings.feature_map, data.p))
        return Weights(tuple(formulas), values, intercept)
    names = tuple(map(feature_title, data.shown_names)) if data.p <= 2 else data.shown_names
    return Weights(names, values, intercept, plane.weights if is_scaled else None)


def arranged(weights: Weights, order: WeightOrder) -> ListedWeights:
    """Return the rows of the table. A name that is just what was searched for comes first."""
    wanted = order.search.strip().casefold()
    if wanted:
        rows = np.flatnonzero([wanted in name.casefold() for name in weights.names])
    else:
        rows = np.arange(len(weights.values)) if weights.lists_zeros else np.flatnonzero(weights.values)
    keys = _sort_keys(weights, order.column, rows)
    rows = rows[np.argsort(-keys if order.descending else keys, kind="stable")]
    if wanted:
        rows = rows[np.argsort([weights.names[j].casefold() != wanted for j in rows.tolist()], kind="stable")]
    return ListedWeights(rows, len(weights.values))


def _sort_keys(weights: Weights, column: WeightColumn, rows: Indices) -> Vector | Indices:
    if column == "number":
        return rows
    if column != "name":
        values = (weights.values if column == "weight" else weights.comparable)[rows]
        return np.abs(values) if column == "size" else values
    if isinstance(weights.names, NumberedNames):
        return weights.names.numbers[rows]
    keys = [_natural_key(weights.names[j]) for j in rows.tolist()]
    return np.argsort(sorted(range(len(keys)), key=keys.__getitem__))


def _natural_key(name: str) -> tuple[str, int, str]:
    """Return a key that ignores case, and puts x2 before x10."""
    stem = name.rstrip("0123456789")
    return stem.casefold(), len(name) - len(stem), name


def strongest(weights: Weights, sign: int, count: int) -> list[str]:
    """Return the names of up to so many features whose weights have this sign, the largest first."""
    signed = sign * weights.comparable
    rows = np.flatnonzero(signed > 0)
    return [weights.names[j] for j in rows[np.argsort(-signed[rows], kind="stable")[:count]].tolist()]


def pull_titles(data: Dataset) -> tuple[str, str]:
    """Return what a negative weight and a positive weight pull towards."""
    if data.task == "regress":
        return f"lower {data.target_name}", f"higher {data.target_name}"
    return ("novel", "normal") if data.task == "novelty" else (class_title(data, -1), class_title(data, 1))


@dataclass(frozen=True, eq=False)
class _Rows:
    """The cells are made only as they are read, since there may be millions."""

    weights: Weights
    features: Indices
    columns: Sequence[WeightColumn]
    last: Sequence[Sequence[ReportCell]]

    def __len__(self) -> int:
        return len(self.features) + len(self.last)

    def __iter__(self) -> Iterator[Sequence[ReportCell]]:
        for feature in self.features.tolist():
            yield [self.weights.cell(feature, column) for column in self.columns]
        yield from self.last


def weight_table(weights: Weights, features: Indices, notation: Notation, *, with_intercept: bool) -> ReportTable:
    """Return these features' rows for a report. The bars are left out, since the numbers say the same."""
    columns = [column for column in weights.columns if column != "size"]
    cells: dict[WeightColumn, ReportCell] = {"name": in_notation(_INTERCEPT, notation), "weight": weights.intercept}
    last = [[cells.get(column) for column in columns]] if with_intercept else []
    header = [in_notation(TITLES[column], notation) for column in columns]
    return ReportTable("Weights", header, _Rows(weights, features, columns, last))


def model_weight_table(data: Dataset, model: Model) -> ReportTable:
    """Return all of a linear model's weights in the features' order. Several machines have a column each."""
    found = [each for machine in model.machines if machine.solution and (each := weights_of(data, machine.solution))]
    if not (model.solved and found):
        raise SettingError("The fit found no solution, so there are no weights to save. Fit it first, to see why.")
    features = np.flatnonzero(np.any([each.values for each in found], axis=0) | found[0].lists_zeros)
    if not data.is_multiclass:
        return weight_table(found[0], features, "statistics", with_intercept=True)
    rows: list[list[ReportCell]] = [
        [j + 1, found[0].names[j], *(each.cell(j, "weight") for each in found)] for j in features.tolist()
    ]
    rows.append([None, _INTERCEPT, *(each.intercept for each in found)])
    return ReportTable("Weights", ["#", "Feature", *(machine_title(data, sides) for sides in model.sides)], rows)
