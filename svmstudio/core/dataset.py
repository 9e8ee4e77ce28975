"""Labelled points as a frozen value. An edit returns a new one and shares what it did not change."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svmstudio.core import features
from svmstudio.core.arrays import ALL, Indices, Mask, Matrix, Rows, Vector
from svmstudio.core.errors import DataError
from svmstudio.core.feature_names import names_at, numbered_names, places_of
from svmstudio.core.feature_titles import NO_TITLES, FeatureTitles
from svmstudio.core.features import Features
from svmstudio.core.point_tags import NO_TAGS, PointTags
from svmstudio.core.source_rows import NO_SOURCE, SourceRows
from svmstudio.core.text.bag_of_words import BagOfWords

Task = Literal["classify", "regress", "novelty"]

MOST_CLASSES = 30
"""The most that a project can have, each with a look of its own. Fitting has no limit."""
NOVELTY_CLASSES = ("novel", "normal")
"""The classes of novelty detection, which serve only to score it. A row without a label is normal."""

# Squared distances between values of this size still fit a float with room to spare.
LARGEST_VALUE = 1e100


@dataclass(frozen=True)
class CategoricalColumn:
    """A column of text, which has a 0/1 feature for each category of the training rows."""

    name: str
    categories: tuple[str, ...]
    features: tuple[int | None, ...]
    """Each category's feature, or None where it has none."""
    unseen: PointTags = NO_TAGS
    """The points of each category that has no feature. They are 0 in all the column's features."""

    @property
    def feature_of(self) -> dict[str, int]:
        """The categories that have a feature, with its index."""
        return {name: j for name, j in zip(self.categories, self.features, strict=True) if j is not None}


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows of features with their classes or their values, in the data's own units."""

    x: Features
    y: NDArray[Any]
    """Each row's class, as an int64 index into `class_names`. In regression, its value as a float."""
    ids: Indices
    """The point numbers that users see. They rise with the row, and survive deletions."""
    test: Mask
    """Rows that are held out: predicted, but never fitted."""
    feature_names: Sequence[str]
    """A tuple, or the `NumberedNames` of wide data."""
    task: Task = "classify"
    target_name: str = "y"
    class_names: tuple[str, ...] = ("−1", "+1")
    image_shape: tuple[int, int] | None = None
    """Rows and columns, where each point is a picture."""
    credit: str = ""
    test_files: PointTags = NO_TAGS
    """The points that came from each test file. They are test rows under any split."""
    missing: PointTags = NO_TAGS
    """For each of the `source_columns`, the points that had no value in it. `x` holds what was filled in."""
    fills_missing: bool = False
    """Whether a further file's missing values are filled. Otherwise its incomplete rows are skipped."""
    categorical: tuple[CategoricalColumn, ...] = ()
    extra_features: Sequence[str] = ()
    """The last features of LIBSVM files. A file is only as wide as its rows, so the training rows may lack these."""
    titles: FeatureTitles = NO_TITLES
    source: SourceRows = NO_SOURCE
    """What the data's files hold besides the points. It may have the cells of points that are not among these."""
    bag: BagOfWords | None = None
    """Where each point is a text: how its features, which are words, come from it."""
    weights: Vector | None = None
    """How many times each row counts in a fit, or None for once. Only the Python estimators give weights."""

    def __post_init__(self) -> None:
        if self.x.ndim != 2 or not 0 < self.x.shape[1] == len(self.feature_names):
            raise DataError("The data needs at least one feature, and a name for each.")
        if not self.y.shape == self.ids.shape == self.test.shape == (self.x.shape[0],):
            raise DataError("Each point needs one label and one number.")
        _check_size(features.stored_values(self.x))
        self._check_labels()
        if self.weights is not None and not (self.weights.shape == self.y.shape and (self.weights > 0).all()):
            raise DataError("Each point needs one positive weight.")
        if np.any(self.ids[1:] <= self.ids[:-1]) or (len(self) and not 0 < self.ids[0] <= self.ids[-1] < 2**53):
            raise DataError("Point numbers must be positive, and rise from row to row.")
        if self.image_shape and (min(self.image_shape) < 1 or self.image_shape[0] * self.image_shape[1] != self.p):
            raise DataError("A picture needs one feature for each pixel.")
        features.freeze(self.x)
        for array in (self.y, self.ids, self.test):
            array.flags.writeable = False

    def _check_labels(self) -> None:
        if self.task == "regress":
            if self.y.dtype != np.float64:
                raise DataError("The targets of a regression must be floating-point numbers.")
            _check_size(self.y)
        elif len(self.class_names) < 2 or (self.task == "novelty" and len(self.class_names) > 2):
            raise DataError("A classification has at least 2 classes, and novelty detection has 2.")
        elif self.y.dtype != np.int64 or (len(self) and not 0 <= self.y.min() <= self.y.max() < len(self.class_names)):
            raise DataError(f"Each class must be a whole number from 0 to {len(self.class_names) - 1}.")

    def check_origins(self) -> None:
        """Raise a DataError unless the tags and the categories fit the rows. Edits keep them so, unchecked."""
        one_hot = [j for column in self.categorical for j in column.features if j is not None]
        tags = [self.test_files, self.missing, *(column.unseen for column in self.categorical)]
        is_valid = (
            all(len(column.categories) == len(column.features) for column in self.categorical)
            and len(one_hot) == len({j for j in one_hot if 0 <= j < self.p})
            and all(np.isin(each.ids, self.ids).all() for each in tags)
            and self.test[self.from_test_file].all()
            and (not self.missing or self.source_columns().keys() >= set(self.missing.names))
        )
        if not is_valid:
            raise DataError("The record of test files, missing values and categories must fit the points.")

    @classmethod
    def of(
        cls,
        x: "ArrayLike | Features",
        y: ArrayLike,
        feature_names: Sequence[str] | None = None,
        task: Task = "classify",
        **details: Any,
    ) -> Self:
        """Return these points numbered from 1, none held out. `details` are further fields."""
        points = features.as_features(x)
        count, width = points.shape
        names = feature_names or numbered_names(np.arange(1, width + 1))
        ids = np.arange(1, count + 1, dtype=np.int64)
        return cls(points, _as_labels(y, task), ids, np.zeros(count, bool), names, task, **details)

    @classmethod
    def of_targets(
        cls,
        x: "ArrayLike | Features",
        targets: ArrayLike,
        feature_names: Sequence[str] | None = None,
        task: Task = "classify",
        **details: Any,
    ) -> Self:
        """As `of`, from the `targets`: −1 and +1 for two classes."""
        return cls.of(x, classes_of(targets) if task != "regress" else targets, feature_names, task, **details)

    @classmethod
    def empty(cls, task: Task = "classify") -> Self:
        """Return data with no rows: one feature for regression, and otherwise two."""
        if task == "novelty":
            return cls.unlabelled(np.empty((0, 2)))
        return cls.of(np.empty((0, 1 if task == "regress" else 2)), [], task=task)

    @classmethod
    def unlabelled(cls, x: "ArrayLike | Features", feature_names: Sequence[str] | None = None, **details: Any) -> Self:
        """Return these points for novelty detection, all of them taken as normal."""
        points = features.as_features(x)
        return cls.of(
            points, np.ones(points.shape[0]), feature_names, "novelty", class_names=NOVELTY_CLASSES, **details
        )

    def __len__(self) -> int:
        return len(self.y)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Dataset):
            return NotImplemented
        if self is other:
            return True
        pairs = ((getattr(self, field.name), getattr(other, field.name)) for field in fields(self)[1:])
        same_points = self.x is other.x or features.are_equal(self.x, other.x)
        return same_points and all(
            a is b or (np.array_equal(a, b) if np.ndarray in (type(a), type(b)) else a == b) for a, b in pairs
        )

    def __getstate__(self) -> dict[str, Any]:
        """Leave out the cached `targets`, which would cross to a worker with every edit."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @property
    def p(self) -> int:
        """The number of features."""
        return int(self.x.shape[1])

    @property
    def shown_names(self) -> Sequence[str]:
        """The features' names as users see them: with the `titles` that they gave."""
        return self.titles.shown_for(self.feature_names)

    @property
    def is_multiclass(self) -> bool:
        """Whether there are over two classes, so that no one machine fits the data."""
        return self.task == "classify" and len(self.class_names) > 2

    @cached_property
    def targets(self) -> Vector:
        """The yᵢ of the formulas: −1 for the first of two classes and +1 for the second, or a regression's values."""
        if self.task == "regress":
            return self.y
        if len(self.class_names) > 2:
            raise DataError(f"A machine separates two classes, but the data has {len(self.class_names)}.")
        signs: Vector = 2.0 * self.y - 1
        signs.flags.writeable = False
        return signs

    @property
    def target_spread(self) -> float:
        """The standard deviation of a regression's training targets. It is 1 for classes, or where they do not vary."""
        if self.task != "regress":
            return 1.0
        targets = self.y[~self.test]
        return (float(targets.std()) or 1.0) if len(targets) and np.ptp(targets) > 0 else 1.0

    @property
    def training(self) -> Self:
        """The rows that are fitted."""
        return self.taking(~self.test) if self.test.any() else self

    @property
    def training_count(self) -> int:
        """How many rows are fitted. Unlike `training`, it copies no points."""
        return int(np.count_nonzero(~self.test))

    @property
    def training_weights(self) -> Vector:
        """How many times each row counts in a fit: 0 if it is held out."""
        return np.where(self.test, 0.0, 1.0 if self.weights is None else self.weights)

    @property
    def class_totals(self) -> Vector:
        """Each class's number of training rows, with their weights."""
        return np.asarray(np.bincount(self.y, self.training_weights, len(self.class_names)), dtype=np.float64)

    @property
    def from_test_file(self) -> Mask:
        """Which rows came from a test file."""
        return np.isin(self.ids, self.test_files.ids)

    @property
    def last_id(self) -> int:
        """The highest point number, or 0 where there are no points."""
        return int(self.ids[-1]) if len(self) else 0

    def source_columns(self) -> dict[str, list[int]]:
        """Return the features of each column that was read, by its name: one for numbers, and any number for text."""
        if self.bag:
            return {self.bag.column: list(range(self.p))}
        owners = {j: column.name for column in self.categorical for j in column.feature_of.values()}
        sources: dict[str, list[int]] = {}
        for j, name in enumerate(self.feature_names):
            sources.setdefault(owners.get(j, name), []).append(j)
        return sources | {column.name: list(column.feature_of.values()) for column in self.categorical}

    def categorical_named(self, name: str) -> CategoricalColumn | None:
        return next((column for column in self.categorical if column.name == name), None)

    def points(self, rows: Rows | Mask = ALL) -> Matrix:
        """Return these rows' features as a dense array."""
        return features.dense(features.take_rows(self.x, rows))

    def point(self, row: int) -> Vector:
        point: Vector = self.points(slice(row, row + 1 or None))[0]
        return point

    def columns(self, chosen: tuple[int, ...]) -> Matrix:
        """Return these features of every row as a dense array."""
        return features.dense(features.take_columns(self.x, chosen))

    def rows_of(self, ids: ArrayLike) -> Indices:
        """Return the rows, in order, of those point numbers that exist."""
        wanted = np.unique(np.asarray(ids, dtype=np.int64))
        rows = np.searchsorted(self.ids, wanted).clip(max=len(self) - 1)
        return rows[self.ids[rows] == wanted] if len(self) else rows[:0]

    def taking(self, rows: Indices | Mask) -> Self:
        """Return only these rows, which must be in order."""
        ids = self.ids[rows]
        return replace(
            self,
            x=features.take_rows(self.x, rows),
            y=self.y[rows],
            ids=ids,
            test=self.test[rows],
            weights=None if self.weights is None else self.weights[rows],
            test_files=self.test_files.among(ids),
            missing=self.missing.among(ids),
            bag=self.bag.taking(rows) if self.bag else None,
            categorical=tuple(replace(column, unseen=column.unseen.among(ids)) for column in self.categorical),
        )

    def without(self, rows: Indices) -> Self:
        """Return the data with these rows deleted, and with nothing kept of them."""
        rest = self.taking(np.delete(np.arange(len(self)), rows))
        return replace(rest, source=self.source.among(rest.ids))

    def adding(self, x: "ArrayLike | Features", y: ArrayLike, *, test: bool = False) -> Self:
        """Return the data with new rows at the end, numbered after the last. `y` holds class indices, or values."""
        self._check_not_texts()
        points = features.as_features(x).reshape((-1, self.p))
        count = points.shape[0]
        first = self.last_id + 1
        return replace(
            self,
            x=features.appended(self.x, points),
            y=np.append(self.y, np.broadcast_to(_as_labels(y, self.task), count)),
            ids=np.append(self.ids, np.arange(first, first + count)),
            test=np.append(self.test, np.full(count, test)),
            weights=None if self.weights is None else np.append(self.weights, np.ones(count)),
            # A new point may take the number of one that has gone.
            source=self.source.among(self.ids) if self.source.ids[-1:].sum() >= first else self.source,
        )

    def moving(self, rows: Indices, x: "ArrayLike | Features") -> Self:
        """Return the data with these rows at new places. A cell that changes no longer counts as missing."""
        self._check_not_texts()
        moved = replace(self, x=features.with_rows(self.x, rows, features.as_features(x)))
        if not (self.missing or self.categorical):
            return moved
        is_changed = moved.points(np.asarray(rows)) != self.points(np.asarray(rows))
        ids = self.ids[rows]
        edited = {name: ids[is_changed[:, columns].any(axis=1)] for name, columns in self.source_columns().items()}
        categorical = tuple(
            replace(column, unseen=column.unseen.without(dict.fromkeys(column.unseen.names, edited[column.name])))
            for column in self.categorical
        )
        return replace(moved, missing=self.missing.without(edited), categorical=categorical)

    def labelling(self, rows: Indices, y: ArrayLike) -> Self:
        """Return the data with these class indices, or values, at these rows."""
        changed = _as_labels(y, self.task)
        labels = self.y.astype(changed.dtype)
        labels[rows] = changed
        return replace(self, y=labels)

    def with_features(self, columns: tuple[int, ...] | Indices) -> Self:
        """Return these features alone. Those of a text column that is not taken whole become columns of numbers."""
        self._check_not_texts()
        names = names_at(self.feature_names, columns)
        categorical, missing = self._origins_among(columns) if self.categorical or self.missing else ((), NO_TAGS)
        return replace(
            self,
            x=features.take_columns(self.x, columns),
            feature_names=names,
            image_shape=None,
            missing=missing,
            categorical=categorical,
            extra_features=names_at(self.extra_features, np.flatnonzero(places_of(names, self.extra_features) >= 0)),
        )

    def _check_not_texts(self) -> None:
        if self.bag:
            raise DataError("These points are texts. Their features come from their words, and cannot be edited.")

    def _origins_among(self, columns: tuple[int, ...] | Indices) -> tuple[tuple[CategoricalColumn, ...], PointTags]:
        """Return `categorical` and `missing` for these features alone."""
        new_index: dict[int | None, int] = {int(j): place for place, j in enumerate(columns)}
        categorical = []
        missing: dict[str, Indices] = {}
        missing_before = dict(self.missing.items())
        for name, sources in self.source_columns().items():
            taken = [j for j in sources if j in new_index]
            new_names = [self.feature_names[j] for j in taken]
            column = self.categorical_named(name)
            if column and taken and taken == sources:
                categorical.append(replace(column, features=tuple(map(new_index.get, column.features))))
                new_names = [name]
            if name in missing_before:
                missing |= dict.fromkeys(new_names, missing_before[name])
        return tuple(categorical), PointTags.of(missing)


def classes_of(signs: ArrayLike) -> Indices:
    """Return the class index of each sign: 0 for −1, and 1 for +1."""
    values = np.asarray(signs, dtype=np.float64)
    if not np.all(np.abs(values) == 1):
        raise DataError("Class labels must be +1 or −1.")
    return (values > 0).astype(np.int64)


def _as_labels(y: ArrayLike, task: Task) -> NDArray[Any]:
    """Return class indices as int64. Anything else stays a float, which a classification then refuses."""
    values = np.array(y, dtype=np.float64)
    is_whole = np.all((values == np.round(values)) & (np.abs(values) < 2**53))
    return values.astype(np.int64) if task != "regress" and is_whole else values


def _check_size(values: Vector) -> None:
    if values.size and not (values.min() >= -LARGEST_VALUE and values.max() <= LARGEST_VALUE):
        raise DataError(f"Every value must be a number between {-LARGEST_VALUE:g} and {LARGEST_VALUE:g}.")
